"""Every endpoint and export format treats rules as it treats the transitions that they generate."""

import json

import pytest
from pydantic import TypeAdapter

import solver
from solver import Model
from solver.endpoints import ENDPOINTS, handle_request
from solver.examples import example
from solver.formats.registry import FORMATS, WRITABLE_FORMATS
from solver.methods.sensitivity import policy_map, sweep
from solver.model import source_cache
from solver.model.source_cache import WORKER_CAPACITY_BYTES, SizedCache
from solver.reports.endpoint import export_file
from solver.reports.registry import REPORT_FORMATS

pytestmark = pytest.mark.usefixtures("server_limits")

SETTINGS = {
    "format": "mdp",
    "version": 1,
    "discount": 0.5,
    "parameters": {
        "p": {"value": 0.5, "min": 0.25, "max": 0.75},
        "r": {"value": 4, "min": 0, "max": 8},
    },
    "horizon": {"stages": 2},
    "episodes": [{"steps": [{"from": "x=0", "action": "jump", "to": "x=2", "reward": 4}]}],
}
RULES_DOCUMENT = SETTINGS | {
    "rules": """state x in 0..2
        start x == 0
        terminal x == 2
        action pace in {walk, jump}
        random success ~ bernoulli(if(pace == walk, 1, p))
        next x = if(pace == walk, x + 1, 2*success)
        reward if(pace == walk, 1, r*success)""",
    "states": [],
    "transitions": [],
}
LISTED_DOCUMENT = SETTINGS | {
    "states": [{"name": "x=0", "start": True}, {"name": "x=1"}, {"name": "x=2", "terminal": True}],
    "transitions": [
        {"from": f"x={x}", "action": action, "to": f"x={target}", "probability": p, "reward": r}
        for x in (0, 1)
        for action, target, p, r in [
            ("walk", x + 1, 1, 1),
            ("jump", 0, "1 - p", 0),
            ("jump", 2, "p", "r"),
        ]
    ],
}
# These responses describe the rules themselves, so the listed document has no equal one.
RULE_SPECIFIC_ENDPOINTS = {
    "definition",
    "generate",
    "grid",
    "state_charts",
    "expressions",
    "rename_parameter",
    "delete_parameter",
    "extract_parameter",
}
CAR_RENTAL_CACHE = SizedCache(WORKER_CAPACITY_BYTES)
MODEL_ENDPOINTS = [
    name for name, endpoint in ENDPOINTS.items() if "model" in endpoint.request.__annotations__
]


@pytest.fixture(autouse=True)
def _sample_coarsely(monkeypatch):
    """Each point of a sweep or a policy map generates the model anew."""
    monkeypatch.setattr(policy_map, "GRID_INTERVALS", policy_map.COARSE_STEP)
    monkeypatch.setattr(sweep, "SWEEP_INTERVALS", 4)


def post_document(name, document, state):
    """Send `document` to endpoint `name`, with the required fields and a short run."""
    schema, (first_parameter, second_parameter) = ENDPOINTS[name].request, document["parameters"]
    fields = {
        "model": document,
        "state": state,
        "parameter": first_parameter,
        "x": first_parameter,
        "y": second_parameter,
        "algorithm": "value_iteration",
        "learner": "q_learning",
        "learners": ["q_learning", "sarsa"],
        "of": "optimal",
        "property": {"targets": [state], "optimum": "max"},
        "epsilon": 0.5,
        "seed": 1,
        "episodes": 2,
        "cutoff": 5,
        "answers": [],
        "name": second_parameter,
        "new_name": "renamed",
        "path": ["discount"],
    }
    keys = {*schema.__required_keys__, "seed", "episodes", "cutoff"} & schema.__annotations__.keys()
    status, body = handle_request(name, json.dumps({key: fields.get(key) for key in keys}).encode())
    return status, json.loads(body)


def export_document(document, format_name):
    return export_file(json.dumps({"model": document, "format": format_name}).encode())


@pytest.mark.parametrize("name", MODEL_ENDPOINTS)
def test_response_for_rules_equals_that_for_listed_transitions(name):
    status, response = post_document(name, RULES_DOCUMENT, "x=0")
    assert status == 200, response
    TypeAdapter(ENDPOINTS[name].response).validate_json(json.dumps(response))
    if name not in RULE_SPECIFIC_ENDPOINTS:
        expected = post_document(name, LISTED_DOCUMENT, "x=0")[1]
        # The rules' text, and a note on their `if`, have no counterpart.
        ignored_fields = {"notes": [], "source_text": None}
        assert response | ignored_fields == expected | ignored_fields


@pytest.mark.parametrize("format_name", WRITABLE_FORMATS)
def test_exported_rules_have_their_transitions(format_name):
    reply, file_format = export_document(RULES_DOCUMENT, format_name), FORMATS[format_name]
    if not file_format.parser:
        assert reply.data == export_document(LISTED_DOCUMENT, format_name).data
        return
    model = Model.from_document(file_format.parse_file(reply.data).document)
    # Jumping is optimal: v = 4/2 + v/4.
    assert list(solver.solve(model).values) == pytest.approx([8 / 3, 8 / 3, 0])
    assert bool(model.parameters) == (format_name == "json")


@pytest.mark.parametrize("format_name", ["json", "csv", "tsv", "dot", "mdp", "npz"])
def test_exported_grid_keeps_its_wind_slip_and_kings_moves(format_name):
    # With the wind, 5 of the 8 moves reach the goal, so each step succeeds with 1/2 + 5/16.
    grid = {"map": ["G", "S"], "moves": "king", "slip": 0.5, "slip_to": "any", "wind": [1]}
    grid["rewards"] = {"step": -1, "goal": -1}
    document = {"format": "mdp", "version": 1, "discount": 1, "states": [], "transitions": []}
    reply = export_document(document | {"grid": grid}, format_name)
    model = Model.from_document(FORMATS[format_name].parse_file(reply.data).document)
    assert solver.solve(model).values[model.states.index("r2c1")] == pytest.approx(-16 / 13)


def test_table_keeps_only_parameters_that_still_have_an_effect():
    reply = export_document(RULES_DOCUMENT | {"discount": "p"}, "csv")
    assert list(FORMATS["csv"].parse_file(reply.data).document["parameters"]) == ["p"]


@pytest.mark.parametrize("format_name", sorted(REPORT_FORMATS.keys() - {"definition-latex"}))
def test_report_for_rules_equals_that_for_listed_transitions(format_name):
    reply = export_document(RULES_DOCUMENT, format_name)
    assert (reply.status, reply.data) == (200, export_document(LISTED_DOCUMENT, format_name).data)


def test_no_endpoint_changes_a_cached_model(monkeypatch):
    monkeypatch.setattr(source_cache, "CACHE", SizedCache(WORKER_CAPACITY_BYTES))
    graph = Model.from_document(LISTED_DOCUMENT).graph
    expected = repr([graph.nodes(data=True), graph.edges(data=True)])
    for name in MODEL_ENDPOINTS:
        post_document(name, LISTED_DOCUMENT, "x=0")
        assert repr([graph.nodes(data=True), graph.edges(data=True)]) == expected, name


@pytest.fixture
def car_rental(monkeypatch):
    """Jack's car rental. It is generated only once."""
    monkeypatch.setattr(source_cache, "CACHE", CAR_RENTAL_CACHE)
    return example("car-rental")["model"]


@pytest.mark.parametrize("name", ["exercise", "check", "key", "matrices", "layout", "program"])
def test_endpoint_that_lists_transitions_rejects_large_rules(name, car_rental):
    status, response = post_document(name, car_rental, "first=10, second=10")
    assert (status, response["problems"][0]["code"]) == (413, "too-large")


@pytest.mark.parametrize("format_name", ["csv", "tsv", "dot", "mdp"])
def test_format_that_lists_transitions_rejects_large_rules(format_name, car_rental):
    reply = export_document(car_rental, format_name)
    assert reply.status == 413
    assert b"1,861,461 transitions" in reply.data
