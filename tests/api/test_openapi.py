"""Responses conform to the OpenAPI schema, and its documentation page works offline."""

import json
import re

import jsonschema
import pytest
from playwright.sync_api import expect

from solver.endpoints import ENDPOINTS
from tests.storage.assignment_client import TeacherClient


@pytest.fixture(scope="module")
def schema(server):
    return server.client.get("/api/schema/").json()


def assert_matches_schema(schema, path, method, response):
    response_spec = schema["paths"][path][method]["responses"][str(response.status_code)]
    body_schema = response_spec["content"]["application/json"]["schema"]
    jsonschema.Draft202012Validator({**body_schema, "components": schema["components"]}).validate(
        response.json()
    )


@pytest.mark.parametrize("endpoint_name", ENDPOINTS)
def test_endpoint_responses_match_schema(api, schema, endpoint_name):
    path = f"/api/{endpoint_name}/"
    [example] = schema["components"]["schemas"][ENDPOINTS[endpoint_name].request.__name__][
        "examples"
    ]
    success_response, error_response = api.post(path, json=example), api.post(path, json={})
    assert (success_response.status_code, error_response.status_code) == (200, 400)
    assert_matches_schema(schema, path, "post", success_response)
    assert_matches_schema(schema, path, "post", error_response)


def test_example_responses_match_schema(api, schema):
    list_response = api.get("/api/examples/")
    assert_matches_schema(schema, "/api/examples/", "get", list_response)
    assert "student-mdp" in [entry["name"] for entry in list_response.json()]
    for entry in list_response.json():
        example = api.get(f"/api/examples/{entry['name']}/")
        assert_matches_schema(schema, "/api/examples/{name}/", "get", example)
        assert example.json().items() > entry.items()


def select_path(schema, path):
    """Return `schema` with only `path`, and the components that it refers to."""
    components, pending = {}, [schema["paths"][path]]
    while pending:
        for name in re.findall(r'"#/components/schemas/(.+?)"', json.dumps(pending.pop())):
            if name not in components:
                components[name] = schema["components"]["schemas"][name]
                pending.append(components[name])
    return schema | {"paths": {path: schema["paths"][path]}, "components": {"schemas": components}}


@pytest.mark.slow
def test_swagger_ui_executes_example_request(page, schema):
    # Swagger UI takes 8 s to resolve the whole schema.
    page.route(
        "**/api/schema/", lambda route: route.fulfill(json=select_path(schema, "/api/solve/"))
    )
    page.goto("/api/docs/")
    page.locator("[data-path='/api/solve/']").click()
    page.locator(".try-out__btn").click()
    page.locator("button.execute").click()
    expect(page.locator(".live-responses-table .response .response-col_status")).to_have_text("200")


def test_diagram_responses_match_schema(api, schema):
    examples = {
        name: schema["components"]["schemas"][name]["examples"][0]
        for name in ("ShareRequest", "SaveRequest")
    }
    create_response = api.post("/api/diagrams/", json=examples["ShareRequest"])
    assert_matches_schema(schema, "/api/diagrams/", "post", create_response)
    key = {"Authorization": f"Bearer {create_response.json()['edit_key']}"}
    for method, suffix, status in [
        ("put", "", 200),
        ("put", "", 409),
        ("get", "", 200),
        ("get", "revisions/", 200),
        ("get", "revisions/{number}/", 200),
        ("post", "key/", 200),
        ("delete", "", 403),
    ]:
        path = "/api/diagrams/{id}/" + suffix
        url = path.format(id=create_response.json()["id"], number=1)
        response = api.request(method, url, json=examples["SaveRequest"], headers=key)
        assert response.status_code == status
        assert_matches_schema(schema, path, method, response)


def test_room_responses_match_schema(api, schema):
    def call_operation(method, path, **options):
        operation = schema["paths"][path][method]
        body = operation.get("requestBody", {}).get("content", {}).get("application/json")
        body_schema = (
            body and schema["components"]["schemas"][body["schema"]["$ref"].split("/")[-1]]
        )
        url = path.format(id=options.pop("id", None))
        response = api.request(
            method, url, json=body_schema and body_schema["examples"][0], **options
        )
        assert response.is_success, response.text
        assert_matches_schema(schema, path, method, response)
        return response.json()

    call_operation("get", "/api/site/")
    room = call_operation("post", "/api/rooms/")
    key = {"Authorization": f"Bearer {room['presenter_key']}"}
    for method, suffix in [
        ("put", ""),
        ("get", "model/"),
        ("post", "question/"),
        ("post", "answers/"),
        ("get", "question/"),
        ("post", "question/close/"),
        ("post", "question/reveal/"),
        ("get", ""),
    ]:
        call_operation(method, "/api/rooms/{id}/" + suffix, id=room["id"], headers=key)


def test_assignment_responses_match_schema(api, schema):
    teacher = TeacherClient(api, feedback_release="now")
    enrolment = teacher.request_enrolment("ada")
    student = teacher.create_student_client(enrolment.json())
    submission = student.submit_value("4")
    for method, suffix, response in [
        ("post", "students/", enrolment),
        ("post", "submissions/", submission),
        ("patch", "", teacher.send_request("PATCH", json={"solution_release": "now"})),
        ("get", "work/", student.send_request("GET", "work/")),
        ("get", "results/", teacher.send_request("GET", "results/")),
        ("get", "students/{number}/", teacher.send_request("GET", teacher.get_student_path("ada"))),
        ("post", "links/", teacher.send_request("POST", "links/", json={"student_ids": ["bob"]})),
    ]:
        assert response.is_success, response.text
        assert_matches_schema(schema, "/api/assignments/{id}/" + suffix, method, response)
