"""Tests each limit in docs/limits.md against a running server."""

import io
import json

import numpy as np
import pytest
from openpyxl import Workbook

from solver import Model, ModelError, limits
from tests.api.models import build_chain
from tests.servers import REPOSITORY_ROOT, Server

LOWERED_LIMITS = {
    "STATES": 40,
    "TRANSITIONS": 60,
    "GENERATED_TRANSITIONS": 1000,
    "PRISM_STATES": 6,
    "PRISM_CHARACTERS": 80,
    "SWEEPS": 200,
    "SWEEP_VALUES": 1000,
    "EPISODES": 50,
    "MOVES": 300,
    "MATRIX_ENTRIES": 400,
    "TEXT_CHARACTERS": 500,
    "EXPRESSION_CHARACTERS": 9,
    "NPZ_MB": 1,
    "XLSX_MB": 1,
}


@pytest.fixture(scope="module")
def limited_api(tmp_path_factory):
    env = {f"MDPBOARD_MAX_{name}": str(maximum) for name, maximum in LOWERED_LIMITS.items()}
    server = Server(
        tmp_path_factory.mktemp("limited"), env={"MDPBOARD_SOLVERS": "1", **env}
    ).start()
    yield server.client
    server.stop()


def build_json_request(name, model, **options):
    return name, {"json": {"model": model, **options}}


def build_upload_request(filename, data):
    return "import", {"files": {"file": (filename, data)}}


def build_parallel_actions(count):
    rows = [{"from": "s0", "action": str(index), "to": "s1"} for index in range(count)]
    return {**build_chain(2), "transitions": rows}


def build_corridor(cell_count):
    return {**build_chain(0), "grid": {"map": ["." * cell_count]}}


def build_rules_request(outcome_count):
    rules = f"state x in 0..1\nrandom d ~ uniform(1, {outcome_count})\nnext x = mod(x + d, 2)"
    return build_json_request("solve", {**build_chain(0), "rules": rules})


def build_prism_request(state_count, length=0):
    text = f"module m x : [1..{state_count}]; endmodule init true endinit".ljust(length)
    return build_json_request("solve", {**build_chain(0), "prism": text})


def build_trace_request(states, count):
    return build_json_request(
        "trace", build_chain(states), algorithm="value_iteration", sweeps=count
    )


def build_npz_request(**arrays_by_name):
    np.savez_compressed(file := io.BytesIO(), **arrays_by_name)
    return build_upload_request("a.npz", file.getvalue())


def build_xlsx_request(padding):
    workbook = Workbook()
    workbook.active.append(["from", "to", "note"])
    for index in range(padding):
        workbook.active.append([f"s{index}", "end", str(index) * 15_000])
    workbook.save(file := io.BytesIO())
    return build_upload_request("a.xlsx", file.getvalue())


def build_uniform_matrix_request(size):
    return build_upload_request("a.csv", (",".join([f"1/{size}"] * size) + "\n") * size)


# The limit's name, a request builder, the largest valid size and an invalid size.
CASES = [
    ("STATES", lambda n: build_json_request("solve", build_chain(n)), 40, 41),
    (
        "STATES",
        lambda n: build_json_request("diagrams", {**build_chain(n), "title": " " * 40_000}),
        40,
        41,
    ),
    ("STATES", lambda n: build_json_request("grid", build_corridor(n)), 15, 41),
    (
        "STATES",
        lambda n: build_upload_request("a.mdp", f"states: {n}\nactions: 1\nT: * identity"),
        40,
        41,
    ),
    ("TRANSITIONS", lambda n: build_json_request("layout", build_parallel_actions(n)), 60, 61),
    ("TRANSITIONS", lambda n: build_json_request("solve", build_corridor(n)), 15, 16),
    ("TRANSITIONS", lambda n: build_upload_request("a.csv", "from,to\n" + "a,b\n" * n), 60, 101),
    (
        "TRANSITIONS",
        lambda n: build_upload_request("a.dot", "digraph {" + "a->b;" * n + "}"),
        60,
        61,
    ),
    ("TRANSITIONS", lambda n: build_npz_request(P=np.full((n, n), 1 / n)), 7, 8),
    ("TRANSITIONS", build_uniform_matrix_request, 7, 8),
    ("GENERATED_TRANSITIONS", build_rules_request, 500, 501),
    ("PRISM_STATES", build_prism_request, 6, 7),
    ("PRISM_CHARACTERS", lambda n: build_prism_request(2, n), 80, 81),
    ("SWEEPS", lambda n: build_trace_request(2, n), 200, 201),
    (
        "SWEEPS",
        lambda n: build_json_request("horizon", {**build_chain(2), "horizon": {"stages": n}}),
        20,
        21,
    ),
    ("SWEEPS", lambda n: build_json_request("fit", build_chain(2), iterations=n), 10, 11),
    ("SWEEP_VALUES", lambda n: build_trace_request(10, n), 100, 101),
    ("EPISODES", lambda n: build_json_request("returns", build_chain(2), episodes=n), 50, 51),
    (
        "MOVES",
        lambda n: build_json_request("updates", build_chain(2), learner="td", first=n),
        0,
        601,
    ),
    ("MATRIX_ENTRIES", lambda n: build_json_request("matrices", build_chain(n)), 20, 21),
    (
        "MATRIX_ENTRIES",
        lambda n: build_upload_request("a.csv", ("0," * (n - 1) + "1\n") * n),
        20,
        21,
    ),
    ("MATRIX_ENTRIES", lambda n: build_upload_request("a.txt", str(np.eye(n).tolist())), 18, 21),
    (
        "TEXT_CHARACTERS",
        lambda n: build_upload_request("a.dot", "digraph {a->b}".ljust(n)),
        500,
        501,
    ),
    (
        "EXPRESSION_CHARACTERS",
        lambda n: build_json_request("solve", {**build_chain(2), "discount": "1 - 1/2".ljust(n)}),
        9,
        10,
    ),
    ("NPZ_MB", lambda n: build_npz_request(P=np.eye(2), padding=np.zeros(n)), 130_000, 132_000),
    ("XLSX_MB", build_xlsx_request, 30, 40),
]


@pytest.mark.parametrize(("name", "build_request", "valid_size", "invalid_size"), CASES)
def test_limit_is_configurable_and_error_names_its_variable(
    limited_api, name, build_request, valid_size, invalid_size
):
    path, content = build_request(valid_size)
    valid_response = limited_api.post(f"/api/{path}/", **content)
    assert valid_response.is_success, valid_response.text

    invalid_response = limited_api.post(f"/api/{path}/", **build_request(invalid_size)[1])
    assert invalid_response.status_code == 413, invalid_response.text
    [problem] = invalid_response.json()["problems"]
    assert problem["message"].endswith(f"can raise MDPBOARD_MAX_{name}.")


def test_simulation_stops_early_at_step_limit(limited_api):
    body = limited_api.post("/api/returns/", json={"model": build_chain(40), "episodes": 50}).json()
    assert "stopped-early" in [note["code"] for note in body["notes"]]


def test_library_accepts_model_above_server_limit(api):
    model = build_chain(25_001)
    [problem] = api.post("/api/solve/", json={"model": model}).json()["problems"]
    assert problem["message"].startswith(
        "The model has 25,001 states, and this server's limit is 25,000."
    )
    assert len(Model.from_document(model).states) == 25_001


def test_library_limit_error_names_python_attribute(monkeypatch):
    monkeypatch.setattr(limits.STATES, "most", 2)
    with pytest.raises(ModelError, match=r"the limit is 2\. .* solver\.limits\.STATES\.most"):
        Model.from_document(build_chain(3))


@pytest.mark.parametrize(
    ("discount", "cause"),
    [
        ('"0.' + "1" * 199 + '"', "longer than 200 characters"),
        ('"1e-999999999"', "exponent beyond ±400"),
        ("1e101", "the limit is 1e100"),
        ("9" * 5000, "number out of range"),
        ("[" * 1000, "nested over 200 deep"),
    ],
    ids=["digits", "exponent", "size", "digits in JSON", "nesting"],
)
def test_oversized_number_or_nesting_returns_400(api, discount, cause):
    body = json.dumps({"model": build_chain(2)}).replace('"1/2"', discount)
    response = api.post("/api/solve/", content=body)
    assert response.status_code == 400
    assert cause in response.json()["problems"][0]["message"]


@pytest.mark.parametrize("row", [{"from": "s0", "to": "nowhere"}, {"form": "s0", "to": "s1"}])
def test_validation_stops_after_1000_problems(api, row):
    model = {**build_chain(2), "transitions": [row] * 3000}
    *problems, last = api.post("/api/solve/", json={"model": model}).json()["problems"]
    assert (len(problems), last["code"]) == (1000, "unchecked")


def test_docs_list_every_limit():
    page = (REPOSITORY_ROOT / "docs/limits.md").read_text()
    for limit in limits.LIMITS:
        library_cell = f"{limit.most:,} " if limit.most != limit.server_default else ""
        assert (
            f"| {limit.server_default:,} | {library_cell}| `{limit.environment_variable}` |" in page
        )
    # test_response_size.py covers RESPONSE_MB, which depends on the size of the request.
    tested_names = {"RESPONSE_MB", *(name for name, *_ in CASES)}
    assert tested_names == {limit.name for limit in limits.LIMITS}
