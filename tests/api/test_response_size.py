"""Long names cannot make a response exceed its limit, and do not prevent solving."""

import tracemalloc

import orjson
import pytest

from solver import endpoints, limits
from solver.formats.import_endpoint import import_file
from solver.reports.endpoint import export_file
from tests.solver.documents import build_document


def build_cycle(name_length, state_count=10):
    names = [str(index).ljust(name_length, "x") for index in range(state_count)]
    rows = [(name, "go", names[index - 1], 1, 1) for index, name in enumerate(names)]
    return build_document(rows, 0.9, [{"name": name} for name in names])


@pytest.fixture(autouse=True)
def limit_responses_to_1_mb(monkeypatch):
    monkeypatch.setattr(limits.RESPONSE_MB, "most", 1)


def assert_too_large(status, body):
    [problem] = orjson.loads(body)["problems"]
    assert (status, problem["code"]) == (413, "too-large")
    assert "The response would exceed" in problem["message"]


@pytest.mark.parametrize(
    ("name", "options", "model_fields"),
    [
        ("horizon", {}, {"horizon": {"stages": 200}}),
        ("steps", {"algorithm": "value_iteration", "count": 100, "q": True}, {}),
        ("relative_steps", {"count": 100, "q": True}, {}),
        ("updates", {"learner": "q_learning", "count": 100}, {}),
        ("episode", {"cutoff": 1000}, {}),
    ],
)
def test_oversized_response_is_rejected_before_it_is_encoded(name, options, model_fields):
    def build_body(name_length):
        return orjson.dumps({"model": build_cycle(name_length) | model_fields, **options})

    assert endpoints.handle_request(name, build_body(2))[0] == 200
    body = build_body(20_000)
    tracemalloc.start()
    try:
        response = endpoints.handle_request(name, body)
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()

    assert_too_large(*response)
    # Each of these responses would take at least 40 MB.
    assert peak_bytes < 25 * 2**20


def test_model_with_long_names_solves_and_exports_whatever_the_limit():
    model = build_cycle(100_000)

    status, body = endpoints.handle_request(
        "solve", orjson.dumps({"model": model, "weights": True})
    )
    export = export_file(orjson.dumps({"model": model, "format": "json"}))

    assert (status, export.status) == (200, 200)
    assert list(orjson.loads(body)["optimal"]["exact"].values()) == ["10"] * 10
    assert import_file(export.data, "model.json", None).status == 200


def test_import_of_dense_matrix_with_long_names_is_rejected():
    names = [f"s{index}".ljust(1000, "x") for index in range(50)]
    rows = [["", *names], *([name, *["0.02"] * 50] for name in names)]

    reply = import_file("\n".join(map(",".join, rows)).encode(), "matrix.csv", None)

    assert_too_large(reply.status, reply.data)


def test_export_of_generated_model_is_limited():
    model = build_document([], 0.9, []) | {"grid": {"map": ["." * 45] * 45, "slip": 0.2}}

    reply = export_file(orjson.dumps({"model": model, "format": "json"}))

    assert_too_large(reply.status, reply.data)
