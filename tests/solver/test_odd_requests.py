"""Seeded fuzzing. Every endpoint must return its response schema or an error with diagnostics.

A request field takes the values listed for its name. If none are listed, or they do not fit its
type, its values are derived from its JSON schema, so a new endpoint needs no edit here.

`ODD_REQUESTS=2000 ./test -k odd_requests` runs longer.
"""

import json
import math
import os
import random
from contextlib import suppress
from copy import deepcopy
from functools import cache
from typing import Annotated, Literal, NotRequired

import pytest
from pydantic import Field, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from solver import Model
from solver.core.solving import solve_mdp
from solver.diagnostics import ErrorResponse
from solver.endpoints import ENDPOINTS, handle_request
from solver.formats.import_endpoint import import_file
from solver.methods.learning.options import METHOD_NAMES
from solver.model.sparse_matrix import to_fractions
from solver.schema import ModelRequest
from tests.solver.documents import build_document, post_request

REQUEST_COUNT = int(os.environ.get("ODD_REQUESTS", "15"))

NUMBERS = [0, -1, 1e100, -1e100, 1e-300, 5e-324, "1e-400", "-1e-400", 10**30, "1/3", 1e15, -0.0]
DISCOUNTS = [0, 1, 1, 1, 0.5, 0.9, "1e-400", 1e-300, f"{10**20 - 1}/{10**20}", 1 - 1e-14, 0.999999]
PROBABILITIES = [0.5, "1/3", 0, 1e-300, "1e-400", 1e-17]
NAMES = ["A", "B", "<b>&", "a\\b_{$", "0", "😀", "two\nlines", "%s {0}", "\x00", "inf"]
INVALID_VALUES = [
    *(None, True, "", " ", "nan", "1,500", "1/0", [], {}, [[]], {"": None}, "A", -1, 0, 1.5),
    *(float("nan"), float("inf"), 1e308, 2**63, 10**400, -(10**400)),
]
TOPICS = ["P_pi", "R_pi", "evaluation_sweeps", "v_pi", "q_pi", "iteration_sweeps", "v_star"]
ALGORITHMS = ["value_iteration", "policy_evaluation", "policy_iteration"]
LEARNERS = list(METHOD_NAMES)
PARAMETER_ENDPOINTS = {
    *("thresholds", "symbolic", "parameter_sweep", "policy_map", "tornado"),
    *("expressions", "rename_parameter", "delete_parameter"),
}
RULES_ENDPOINTS = {"generate", "state_charts"}


def generate_document(rng):
    names = rng.sample(NAMES, rng.randint(1, 4))

    def generate_number():
        return rng.choice(NUMBERS) if rng.random() < 0.3 else rng.randint(-2, 2)

    transitions = []
    for name in names:
        for action in rng.sample(["", "go", "<i>"], rng.randint(0, 2)):
            for probability_field in [{"probability": rng.choice(PROBABILITIES)}, {}][
                rng.randint(0, 1) :
            ]:
                transition = {"from": name, "action": action, "to": rng.choice(names)}
                transitions.append({**transition, **probability_field, "reward": generate_number()})
    return {
        "format": "mdp",
        "version": 1,
        "discount": rng.choice(DISCOUNTS),
        "objective": rng.choice(["max", "min"]),
        "states": [{"name": name, "reward": rng.choice([0, generate_number()])} for name in names],
        "transitions": transitions,
        "policy": {
            transition_entry["from"]: {transition_entry["action"]: 1}
            for transition_entry in transitions[:1]
        },
        "horizon": {"stages": rng.randint(1, 3), "final_rewards": {names[0]: generate_number()}},
        "fitting": {
            "features": rng.choice(["one_hot", "constant", "polynomial", "groups", "typed"]),
            "degree": 2,
            "groups": {name: rng.choice("xy") for name in names},
            "vectors": {name: [generate_number(), generate_number()] for name in names},
            "initial": {names[0]: generate_number()},
        },
        "episodes": [{"steps": [{"from": name, "to": names[0], "reward": 1} for name in names]}],
        "exercise": {"ask": [*TOPICS, "q_star", "best_actions"], "sweeps": 2},
    }


def add_parameters(model, rng):
    """Make the discount and one reward of `model` the parameters of the schemas' examples."""
    state = model["states"][0]
    parameters = {
        "γ": {"value": model["discount"], "min": 0, "max": rng.choice([1, 0.5, "1e-400"])},
        "r": {"value": state["reward"], "min": -2, "max": rng.choice([2, 1e100])},
    }
    state["reward"] = "r"
    return {**model, "discount": "γ", "parameters": parameters}


def generate_rules_document(rng):
    rules = [
        f"state x in 0..{rng.randint(0, 2)}",
        "action a in 0..x",
        f"random d ~ bernoulli({rng.choice(PROBABILITIES)})",
        "next x = max(0, x - a - d)",
        f"reward a * ({rng.choice(NUMBERS)})",
    ]
    return {
        "format": "mdp",
        "version": 1,
        "states": [],
        "transitions": [],
        "discount": rng.choice(DISCOUNTS),
        "rules": "\n".join(rules),
    }


def generate_listed_values(name, schema, rng):
    """Return one of the listed values for each known field name."""
    model = generate_document(rng)
    names = [state["name"] for state in model["states"]]
    if name in PARAMETER_ENDPOINTS:
        model = add_parameters(model, rng)
    options = {
        "model": model,
        "weights": rng.choice(["start", "uniform"]) if name.endswith("program") else True,
        "state": rng.choice(names),
        "target": names[0],
        "of": rng.choice(["policy", "optimal"]),
        "values": rng.choice([{}, {names[0]: 1e300}]) if name == "equation" else True,
        "sparse": True,
        "algorithm": rng.choice([*ALGORITHMS, "truncated_policy_iteration"]),
        "order": rng.choice(["synchronous", "in_place"]),
        "initial": {names[0]: rng.choice(NUMBERS)},
        "second": {names[-1]: rng.choice(NUMBERS)},
        "charted": names[:1],
        **{key: rng.randint(1, 4) for key in ("depth", "count")},
        **{key: rng.randint(0, 4) for key in ("sweeps", "steps", "iterations", "first")},
        "backups": True,
        "damped": len(names) > 2,
        "reference": names[-1],
        "q": True,
        "positions": {state: [rng.choice([0, 1, 1e308, -1e308]), 0] for state in names},
        "answers": [
            {"topic": topic, "state": names[0], "text": str(rng.choice(NUMBERS))}
            for topic in rng.sample(["R_pi", "evaluation_sweeps", "v_pi", "v_star"], 2)
        ],
        "text": "from,action,to,probability,reward\n" + ",".join(rng.sample(NAMES, 5)),
        "grid": {"map": ["S.#", "CPG"], "slip": rng.choice(PROBABILITIES), "rewards": {"step": -1}},
    }
    if "seed" in schema.__annotations__:
        options |= generate_sampling_values(rng, names)
    return options


@cache
def get_adapter(schema):
    return TypeAdapter(schema)


@cache
def get_json_schema(schema):
    return get_adapter(schema).json_schema()


@cache
def find_listed_fields(name, schema):
    """Return the fields of `schema` for which some listed value is valid."""
    adapter, listed_fields = get_adapter(schema), set()
    for seed in range(20):
        values = generate_listed_values(name, schema, random.Random(seed))
        request = {key: values[key] for key in schema.__annotations__ if key in values}
        try:
            adapter.validate_json(json.dumps(request))
            invalid_fields = set()
        except ValidationError as error:
            invalid_fields = {detail["loc"][0] for detail in error.errors()}
        listed_fields |= request.keys() - invalid_fields
    return listed_fields


def list_scalar_candidates(field, names):
    """Return the odd values of a JSON schema without children. Numeric bounds are included."""
    if "const" in field:
        return [field["const"]]
    numbers = {"integer": range(5), "number": [0, 1, 0.5, -1, 5e-324, 1e100]}.get(field.get("type"))
    if numbers is None:
        return {"boolean": [False, True], "string": names, "object": [{}]}.get(
            field.get("type"), [None]
        )
    low = field.get("minimum", field.get("exclusiveMinimum", -math.inf))
    high = field.get("maximum", field.get("exclusiveMaximum", math.inf))
    return [x for x in (*numbers, low, high) if low <= x <= high and math.isfinite(x)]


def derive_value(field, definitions, names, rng):
    """Return an odd value for the JSON schema `field`. Strings and keys are state `names`."""

    def derive_child(child):
        return derive_value(child, definitions, names, rng)

    match field:
        case {"$ref": reference}:
            return derive_child(definitions[reference.rpartition("/")[2]])
        case {"examples": choices} | {"enum": choices}:
            return deepcopy(rng.choice(choices))
        case {"anyOf": alternatives}:
            return derive_child(rng.choice(alternatives))
        case {"type": "array", "prefixItems": items}:
            return [derive_child(item) for item in items]
        case {"type": "array", "items": item}:
            length = max(field.get("minItems", 0), rng.randint(0, min(2, field.get("maxItems", 2))))
            return [derive_child(item) for _ in range(length)]
        case {"type": "object", "properties": properties}:
            required = field.get("required", [])
            keys = [key for key in properties if key in required or rng.random() < 0.6]
            return {key: derive_child(properties[key]) for key in keys}
        case {"type": "object", "additionalProperties": dict(item)}:
            return {rng.choice(names): derive_child(item)}
    return rng.choice(list_scalar_candidates(field, names))


def generate_request(name, schema, rng):
    values = generate_listed_values(name, schema, rng)
    names = [state["name"] for state in values["model"]["states"]]
    listed_fields = find_listed_fields(name, schema)
    if unlisted_fields := [key for key in schema.__annotations__ if key not in listed_fields]:
        json_schema = get_json_schema(schema)
        fields, definitions = json_schema["properties"], json_schema.get("$defs", {})
        values |= {
            key: derive_value(fields[key], definitions, names, rng) for key in unlisted_fields
        }
    if name in RULES_ENDPOINTS:
        values |= {"model": generate_rules_document(rng), "x": "x", "y": None, "fixed": {}}
        values |= {"values": {"x=0": rng.choice(NUMBERS)}, "actions": {"x=0": "a=0"}}
    # A short `cutoff` keeps sampling fast.
    required_fields = {*schema.__required_keys__, "cutoff"}
    request = {
        key: values[key]
        for key in schema.__annotations__
        # An override of an undeclared parameter is rejected before the handler runs.
        if key in required_fields or rng.random() < (0.1 if key == "parameters" else 0.6)
    }
    if rng.random() < 0.4:
        corrupt_entry(request, rng)
    return request


def generate_sampling_values(rng, names):
    return {
        **{key: rng.choice([1, 2, 10**30]) for key in ("seed", "number")},
        **{key: rng.randint(1, 4) for key in ("episodes", "cutoff", "planning", "runs")},
        **{key: rng.choice([0, 1, 0.1, 5e-324]) for key in ("epsilon", "trace_decay")},
        "start": rng.choice(names),
        **{key: rng.random() < 0.3 for key in ("anywhere", "every_visit")},
        "alpha": rng.choice([1, 0.5, 5e-324, "1/n", "0.5^k", "2 - n"]),
        "initial": rng.choice([0, -1, 1e100]),
        "learner": rng.choice(LEARNERS),
        "learners": rng.sample(LEARNERS, 2),
    }


def corrupt_entry(container, rng):
    """Replace or delete one entry of `container`, at any depth."""
    key = rng.choice(list(container) if isinstance(container, dict) else range(len(container)))
    if isinstance(container[key], dict | list) and container[key] and rng.random() < 0.9:
        corrupt_entry(container[key], rng)
    elif rng.random() < 0.1:
        del container[key]
    else:
        container[key] = deepcopy(rng.choice(INVALID_VALUES))


def check_response(name, seed):
    request = generate_request(name, ENDPOINTS[name].request, random.Random(f"{name} {seed}"))
    status, body = handle_request(name, json.dumps(request).encode())
    # An infinity or a NaN is serialized as null, which fails validation as a number.
    response = get_adapter(
        ENDPOINTS[name].response if status == 200 else ErrorResponse
    ).validate_json(body)
    assert status == 200 or (status in (400, 413) and response["problems"])
    return status


@pytest.fixture
def short_loops(monkeypatch):
    """Shorten the loops of fixed length, except in a longer run."""
    if "ODD_REQUESTS" not in os.environ:
        monkeypatch.setattr("solver.core.stepping.recorder.MAX_AUTO_SWEEPS", 400)
        monkeypatch.setattr("solver.methods.fitted.result.MAX_VERDICT_ITERATIONS", 400)
        monkeypatch.setattr("solver.methods.sensitivity.policy_map.GRID_INTERVALS", 8)
        monkeypatch.setattr("solver.methods.sensitivity.sweep.SWEEP_INTERVALS", 10)


@pytest.mark.usefixtures("server_limits", "short_loops")
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ENDPOINTS)
def test_odd_request_returns_valid_response_or_error(name):
    assert 200 in [check_response(name, seed) for seed in range(REQUEST_COUNT)]


class Interval(TypedDict):
    low: float
    high: NotRequired[float | None]


class UnlistedRequest(ModelRequest):
    """`algorithm` has listed values, but none that is valid here."""

    algorithm: Literal["bisection", "newton"]
    targets: Annotated[list[str], Field(min_length=1)]
    sample_count: Annotated[int, Field(ge=10, le=20)]
    intervals: dict[str, Interval]
    is_strict: NotRequired[bool]


def test_values_of_unlisted_fields_are_derived_from_their_types():
    requests = [
        generate_request("unlisted", UnlistedRequest, random.Random(seed)) for seed in range(60)
    ]
    valid_requests = []
    for request in requests:
        with suppress(ValidationError):
            valid_requests.append(get_adapter(UnlistedRequest).validate_python(request))
    assert len(valid_requests) > len(requests) / 2
    assert {request["algorithm"] for request in valid_requests} == {"bisection", "newton"}
    assert {request["sample_count"] for request in valid_requests} == {10, 20}


def test_float_solutions_of_odd_models_are_within_error_bound(monkeypatch):
    models = [
        Model.from_document(generate_document(random.Random(seed)))
        for seed in range(10 * REQUEST_COUNT)
    ]
    exact_solutions = [solve_mdp(model.maximization_mdp) for model in models]
    monkeypatch.setattr("solver.numerics.precision.MAX_EXACT_STATES", 0)
    solutions = [solve_mdp(model.maximization_mdp) for model in models]
    float_pairs = [
        pair for pair in zip(exact_solutions, solutions, strict=True) if not pair[1].values.exact
    ]
    assert len(float_pairs) > REQUEST_COUNT
    for exact_solution, float_solution in float_pairs:
        errors = abs(to_fractions(float_solution.values.finite) - exact_solution.values.finite)
        assert float(errors.max()) <= float_solution.error_bound


def test_large_integer_round_trips():
    model = build_document([("A", "", "T", 1, 10**30)])
    assert post_request("grid", model) == (200, {"model": model})
    imported = import_file(json.dumps(model).encode(), "long.mdp.json", None)
    assert json.loads(imported.data)["model"] == model


@pytest.mark.filterwarnings("error")
def test_chart_range_contains_large_constant_value():
    model = build_document([("A", "", "A", 1, 1e30)], 0, fitting={"initial": {"A": 1e30}})
    status, response = post_request("fit", model)
    assert status == 200
    layouts = [chart["layout"] for chart in response["charts"].values()]
    [(low, high)] = [layout["yaxis"]["range"] for layout in layouts if layout.get("annotations")]
    assert low < 1e30 < high
