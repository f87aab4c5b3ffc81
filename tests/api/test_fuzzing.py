"""Fuzzes every operation with seeded valid and invalid requests from Schemathesis."""

import os
from contextlib import suppress

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode, checks

from solver.examples import example

FUZZED_REQUEST_COUNT = int(os.environ.get("FUZZED_REQUESTS", "0"))
MODELS = [{**example(name)["model"], "discount": 0.9} for name in ("racing-car", "zhao-2x2")]
CHECKS = [
    checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
SETTINGS = settings(
    max_examples=FUZZED_REQUEST_COUNT or 2,
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


@pytest.fixture(scope="module")
def operations(server):
    """Generated documents are slow and rarely solvable, so requests also use example models."""
    schema = server.client.get("/api/schema/").json()
    for name, component in schema["components"]["schemas"].items():
        if name.endswith("Request") and (model_schema := component["properties"].get("model")):
            example_schema = {"enum": MODELS}
            component["properties"]["model"] = (
                {"anyOf": [example_schema, model_schema]}
                if FUZZED_REQUEST_COUNT
                else example_schema
            )
    schema["components"]["schemas"]["Slide"]["properties"]["model"] = {"enum": MODELS}
    # A room's stream never ends.
    del schema["paths"]["/api/rooms/{id}/events/"]
    return [result.ok() for result in schemathesis.openapi.from_dict(schema).get_all_operations()]


def create_resource(client, path):
    """Create the resource at `path` and return its id and key, so requests get past 404 and 401."""
    if path.startswith("/api/diagrams/"):
        diagram = client.post("/api/diagrams/", json={"model": MODELS[0]}).json()
        return diagram["id"], diagram["edit_key"]
    if path.startswith("/api/lessons/"):
        body = {"lesson": {"slides": [{"model": MODELS[0]}]}}
        lesson = client.post("/api/lessons/", json=body).json()
        return lesson["id"], lesson["edit_key"]
    if path.startswith("/api/assignments/"):
        body = {"model": MODELS[0], "student_ids": ["first"]}
        assignment = client.post("/api/assignments/", json=body).json()
        if path.endswith(("{id}/work/", "{id}/submissions/")):
            return assignment["id"], assignment["personal_links"][0]["student_key"]
        return assignment["id"], assignment["teacher_key"]
    room = client.post("/api/rooms/", json={"model": MODELS[0], "view": {}}).json()
    return room["id"], room["presenter_key"]


def has_invalid_requests(operation):
    """Any string is a valid id or name, and Hypothesis takes seconds to find that out."""
    return bool(operation.body or operation.query or "{number}" in operation.path)


def fuzz_operation(server, operation, mode):
    """Return the set of response statuses."""
    statuses = set()
    credentials = (
        create_resource(server.client, operation.path) if "{id}" in operation.path else None
    )

    @SETTINGS
    @given(operation.as_strategy(mode), st.integers(0, 4))
    def send_request(case, auth_choice):
        headers = {}
        if credentials and auth_choice < 4:
            case.path_parameters["id"] = credentials[0]
            headers["Authorization"] = f"Bearer {credentials[1]}"
        response = case.call(base_url=server.url, headers=headers, timeout=60)
        case.validate_response(response, checks=CHECKS)
        statuses.add(response.status_code)

    # An optional string in the query has no invalid values either.
    with suppress(Unsatisfiable):
        send_request()
    return statuses


@pytest.mark.parametrize("mode", GenerationMode)
@pytest.mark.slow
def test_responses_conform_to_openapi_schema(server, operations, mode):
    statuses = [
        fuzz_operation(server, operation, mode)
        for operation in operations
        if mode == GenerationMode.POSITIVE or has_invalid_requests(operation)
    ]
    expected = 200 if mode == GenerationMode.POSITIVE else 400
    assert (
        sum(expected in operation_statuses for operation_statuses in statuses) > len(statuses) / 2
    )
