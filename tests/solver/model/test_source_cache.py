"""A worker builds a model once, within a bound on memory, and no request affects another."""

from unittest.mock import Mock

import networkx as nx
import pytest

import solver
from solver import Model, ModelError
from solver.core import solving
from solver.examples import example
from solver.model import source_cache
from solver.model.sized_cache import SizedCache
from solver.model.source_cache import WORKER_CAPACITY_BYTES
from solver.rules import generator
from tests.solver.documents import build_document, post_request

# With one state, v = E[r·a] / (1 − γ).
RULES_DOCUMENT = {
    "format": "mdp",
    "version": 1,
    "title": "Loop",
    "discount": 0.5,
    "parameters": {"r": {"value": 1}},
    "rules": "state x in 0..0\naction a in 1..3\nreward r*a",
    "states": [],
    "transitions": [],
}


@pytest.fixture(autouse=True)
def enable_cache(monkeypatch):
    monkeypatch.setattr(source_cache, "CACHE", SizedCache(WORKER_CAPACITY_BYTES))


@pytest.fixture(params=["listed", "arrays"])
def generate_model(request, monkeypatch):
    """A spy on the generator, whose result is in each of its two forms."""
    if request.param == "arrays":
        monkeypatch.setattr(generator, "MAX_LISTED_TRANSITIONS", 0)
    spy = Mock(wraps=source_cache.generate_model)
    monkeypatch.setattr(source_cache, "generate_model", spy)
    return spy


def evaluate_rules(**changes):
    return solver.evaluate(Model.from_document(RULES_DOCUMENT | changes)).values[0]


def test_only_the_text_and_the_parameters_cause_a_generation(generate_model):
    assert evaluate_rules() == pytest.approx(4)
    assert evaluate_rules(discount=0.75) == pytest.approx(8)
    assert evaluate_rules(policy={"x=0": {"a=3": 1}}) == pytest.approx(6)
    assert evaluate_rules(title="Other") == pytest.approx(4)
    with pytest.raises(ModelError, match="between 0 and 1"):
        evaluate_rules(discount=2)
    assert generate_model.call_count == 1
    assert evaluate_rules(parameters={"r": {"value": 5}}) == pytest.approx(20)
    assert evaluate_rules(rules="state x in 0..0\nreward r") == pytest.approx(2)
    assert generate_model.call_count == 3


@pytest.mark.usefixtures("generate_model")
@pytest.mark.parametrize("name", ["template-walk", "grid-4x3", "student-mdp"])
def test_mutating_a_model_does_not_affect_the_next(name, monkeypatch):
    def describe_model(model):
        values = list(solver.solve(model).values)
        return repr([model.document, model.listed_document, model.notes, model.weights, values])

    document = example(name)["model"]
    with monkeypatch.context() as patch:
        patch.setattr(source_cache, "CACHE", SizedCache())
        expected = describe_model(Model.from_document(document))
    for _ in range(3):
        model = Model.from_document(document)
        assert describe_model(model) == expected
        model.listed_document["transitions"][0]["reward"] = 99
        model.document["states"].clear()
        model.notes.append({})
        for array in model.mdp.rewards, model.mdp.transitions.entries, model.weights:
            array[:] = 0


def test_listed_document_is_built_once(monkeypatch):
    monkeypatch.setattr(source_cache, "build_graph", spy := Mock(wraps=source_cache.build_graph))
    models = [Model.from_document(example("student-mdp")["model"]) for _ in range(2)]
    assert spy.call_count == 1
    with pytest.raises(nx.NetworkXError, match="Frozen"):
        models[0].graph.remove_node("Facebook")


ROWS = [("A", "stay", "A", 1, 1), *[("A", "go", "B", 0.33, 3)] * 3, ("A", "quit", "B")]
# The value of this reward depends on the commas in the settings.
AMBIGUOUS_ROW = ("A", "pay", "B", 1, "1,000")
SETTINGS = [
    {},
    {"discount": 0.75, "title": "Other"},
    {"policy": {"A": {"stay": 1}}},
    {"policy": {"A": {"stay": 0.33, "go": 0.33, "quit": 0.33}}},
    {"policy": {"A": {"fly": 1}, "B": {"go": 1}, "C": {}}, "discount": 2},
    {"policy": {"A": {"stay": "0,5", "go": "0,5"}}},
    {"discount": "0,5"},
    {"discount": "sqrt(1/2)"},
    {"discount": True},
    {"objective": "min"},
]


@pytest.mark.parametrize("rows", [ROWS, [*ROWS, AMBIGUOUS_ROW]])
def test_response_does_not_depend_on_earlier_requests(rows, monkeypatch):
    document = build_document(rows, 0.5)
    documents = [document | settings for settings in SETTINGS]
    monkeypatch.setattr(source_cache, "CACHE", SizedCache())
    expected = [post_request("solve", entry, weights=True) for entry in documents]
    for first_document in documents:
        monkeypatch.setattr(source_cache, "CACHE", SizedCache(WORKER_CAPACITY_BYTES))
        post_request("solve", first_document)
        assert [post_request("solve", entry, weights=True) for entry in documents] == expected


def test_new_policy_reuses_the_graph_and_the_optimal_values(monkeypatch):
    monkeypatch.setattr(source_cache, "build_graph", build := Mock(wraps=source_cache.build_graph))
    monkeypatch.setattr(solving, "solve_mdp", solve := Mock(wraps=solving.solve_mdp))
    document = build_document(ROWS, 0.5)
    for action, expected in ("stay", "2"), ("go", "3"), ("stay", "2"):
        document["policy"] = {"A": {action: 1}}
        assert post_request("solve", document)[1]["policy"]["exact"]["A"] == expected
        graph = Model.from_document(document).graph
        assert graph["A"]["A", action] == graph.pred["A", action]["A"] == {"weight": 1}
    assert (build.call_count, solve.call_count) == (1, 3)


def test_cached_rows_do_not_hide_a_schema_error():
    assert post_request("solve", build_document([("A", "go", "B", 1)]))[0] == 200
    status, response = post_request("solve", build_document([("A", "go", "B", True)]))
    assert (status, response["problems"][0]["code"]) == (400, "bad-number")


def test_least_recently_used_entries_are_evicted_to_stay_within_capacity():
    cache, built_keys = SizedCache(10), []
    for key in b"aaaa", b"bbbb", b"aaaa", b"cccc", b"larger than 10", b"aaaa", b"cccc", b"bbbb":
        assert cache.get_or_build(key, lambda key=key: built_keys.append(key) or key, len) == key
        assert cache.byte_count <= 10
    assert built_keys == [b"aaaa", b"bbbb", b"cccc", b"larger than 10", b"bbbb"]
