"""The HTTP paths, fields and problem codes of version 1 still exist. Additions pass."""

import re
import tomllib
from pathlib import Path

import pytest

from tests.servers import REPOSITORY_ROOT

VERSION_1 = Path(__file__).parent / "version-1"
RELEASED_API = tomllib.loads((VERSION_1 / "http.toml").read_text())
# This note reported that a file's start distribution was dropped, which no longer happens.
RETIRED_CODES = {"start-distribution"}


def expand_entries(entries, prefix=""):
    """Yield the dotted path of each field in `entries`, and `path=value` for enumerations."""
    for entry in entries.split():
        if "=" in entry:
            field, values = entry.split("=")
            yield from (f"{prefix}{field}={value}" for value in values.split("|"))
        elif ":" in entry:
            field, name = entry.split(":")
            yield from expand_entries(RELEASED_API["objects"][name], f"{prefix}{field}.")
        else:
            yield prefix + entry


def flatten_schema(schema, path, components):
    """Yield the same paths for a JSON Schema, with references resolved in `components`."""
    if not isinstance(schema, dict):
        return
    yield path
    for value in schema.get("enum", [schema["const"]] if "const" in schema else []):
        yield f"{path}={value}"
    for field, child in schema.get("properties", {}).items():
        yield from flatten_schema(child, f"{path}.{field}", components)
    children = [schema.get("items"), schema.get("additionalProperties")]
    for keyword in ("anyOf", "oneOf", "allOf", "prefixItems"):
        children += schema.get(keyword, [])
    if "$ref" in schema:
        children.append(components[schema["$ref"].rpartition("/")[2]])
    for child in children:
        yield from flatten_schema(child, path, components)


def flatten_operation(operation, components):
    for parameter in operation.get("parameters", []):
        yield f"{parameter['in']}.{parameter['name']}"
    bodies = {"request": operation.get("requestBody", {}), **operation["responses"]}
    for name, body in bodies.items():
        yield name
        for media_type in body.get("content", {}).values():
            yield from flatten_schema(media_type.get("schema"), name, components)


@pytest.fixture(scope="module")
def operation_fields(server):
    """The field paths of each operation in the served schema, by "METHOD /path/"."""
    schema = server.client.get("/api/schema/").json()
    components = schema["components"]["schemas"]
    return {
        f"{method.upper()} {re.sub(r'{.*?}', '*', path)}": set(
            flatten_operation(operation, components)
        )
        for path, operations in schema["paths"].items()
        for method, operation in operations.items()
    }


@pytest.mark.parametrize("operation", RELEASED_API["operations"])
def test_operation_keeps_request_and_response_fields(operation, operation_fields):
    expected_fields = set(expand_entries(RELEASED_API["operations"][operation]))
    assert expected_fields - operation_fields[operation] == set()


def test_page_paths_are_served(api):
    body = {"model": api.get("/api/examples/racing-car/").json()["model"]}
    diagram_id = api.post("/api/diagrams/", json=body).json()["id"]
    room = api.post("/api/rooms/", json=body).json()
    paths = ["/", "/examples/racing-car", "/join", "/api/docs/"]
    paths += [f"/d/{diagram_id}{suffix}" for suffix in ("", "/embed", "/exercise")]
    paths += [f"/r/{room['id']}", f"/r/{room['code']}"]
    status_codes = {path: api.get(path, follow_redirects=True).status_code for path in paths}
    assert status_codes == dict.fromkeys(paths, 200)


def test_problem_note_and_slip_codes_occur_in_source():
    """The schema does not enumerate the codes, so this searches the string literals."""
    literals = {
        literal
        for package in ("solver", "mdpsite")
        for file in (REPOSITORY_ROOT / package).rglob("*.py")
        for literal in re.findall(r'"([\w-]+)"', file.read_text("utf-8"))
    }
    assert set((VERSION_1 / "codes.txt").read_text().split()) - literals == RETIRED_CODES
