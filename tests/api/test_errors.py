"""Every invalid request gets an error response with a list of problems."""

import json

import pytest

from solver.endpoints import ENDPOINTS
from tests.api.models import assert_solves, build_chain


def assert_error_response(response, status):
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/json"
    diagnostics = response.json()["problems"]
    assert diagnostics
    assert all({"code", "message", "states", "path"} <= problem.keys() for problem in diagnostics)
    return diagnostics


@pytest.mark.parametrize("endpoint_name", ENDPOINTS)
def test_malformed_body_returns_400(api, endpoint_name):
    bodies = [b"", b"{", b"[]", b"null", b"{}", b"\xff\xfe", b"a=1", b"[" * 100_000]
    for body in [*bodies, b'{"model": NaN}', b'{"model": "\\ud800"}']:
        assert_error_response(api.post(f"/api/{endpoint_name}/", content=body), 400)


def test_error_lists_every_model_problem_with_its_states(api):
    model = build_chain(3)
    model["transitions"][0]["probability"] = 0.5
    model["transitions"][1]["probability"] = 0.7
    diagnostics = assert_error_response(api.post("/api/solve/", json={"model": model}), 400)
    assert [problem["states"] for problem in diagnostics] == [["s0"], ["s1"]]


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Content-Type": "application/x-www-form-urlencoded"},
        {"Content-Type": "multipart/form-data"},
        {"Content-Type": "text/plain; charset=unheard-of"},
        {"Accept": "text/html"},
    ],
)
def test_content_type_and_accept_headers_are_ignored(api, headers):
    response = api.post(
        "/api/solve/", content=json.dumps({"model": build_chain(2)}), headers=headers
    )
    assert response.json()["policy"]["values"] == {"s0": 1, "s1": 0}


@pytest.mark.parametrize(
    ("method", "path", "status", "expected_message"),
    [
        ("GET", "/api/solve/", 405, "takes POST, not GET"),
        ("DELETE", "/api/examples/", 405, "takes GET, not DELETE"),
        ("POST", "/api/schema/", 405, "takes GET, not POST"),
        ("POST", "/api/docs/", 405, "takes GET, not POST"),
        ("POST", "/api/solve", 404, "Did you mean “/api/solve/”?"),
        ("GET", "/api/nothing/", 404, "nothing at “/api/nothing/”"),
        ("GET", "/api/examples/nothing/", 404, "no example called “nothing”"),
        ("GET", "/api/examples/%00/", 404, "no example called"),
    ],
)
def test_wrong_path_or_method_returns_specific_message(api, method, path, status, expected_message):
    [problem] = assert_error_response(api.request(method, path), status)
    assert expected_message in problem["message"]


def test_body_size_limit_is_32_mb(api):
    max_size_body = json.dumps({"model": build_chain(2)}).encode().rjust(32 * 2**20)
    assert api.post("/api/solve/", content=max_size_body).status_code == 200
    chunked_body = iter([max_size_body, max_size_body])
    for body in (max_size_body + b" ", chunked_body):
        [problem] = assert_error_response(api.post("/api/solve/", content=body), 413)
        assert "limit of 32 MB" in problem["message"]
    assert_solves(api)


def test_malformed_host_returns_400(api):
    assert_error_response(api.get("/api/examples/", headers={"Host": "no such_host"}), 400)
