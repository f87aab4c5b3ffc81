"""Writes and history require the current edit key, and the server never exposes a key."""

import hashlib
import math
import re

import pytest

from tests.storage.diagram_client import (
    DiagramClient,
    build_auth_headers,
    build_model,
    get_error_codes,
)

AUTHENTICATED_ENDPOINTS = [
    ("PUT", ""),
    ("DELETE", ""),
    ("POST", "key/"),
    ("GET", "revisions/"),
    ("GET", "revisions/1/"),
]


def collect_errors(owner, headers, query=""):
    """Return the set of (status, code) errors from the endpoints that require a key."""
    body = {"model": build_model("intruded"), "revision": owner.revision}
    return {
        get_error_codes(
            owner.api.request(method, owner.api_path + path + query, json=body, headers=headers)
        )
        for method, path in AUTHENTICATED_ENDPOINTS
    }


def test_ids_and_keys_have_at_least_128_bits(site):
    owners = [DiagramClient(site.api) for _ in range(25)]
    for tokens in ({owner.id for owner in owners}, {owner.key for owner in owners}):
        assert len(tokens) == 25
        assert min(map(len, tokens)) * math.log2(len(set("".join(tokens)))) >= 128


def test_missing_wrong_or_revoked_key_is_rejected(site):
    owner = DiagramClient(site.api)
    revoked_key, owner.key = owner.key, owner.send_request("POST", "key/").json()["edit_key"]
    digest = hashlib.sha256(owner.key.encode()).hexdigest()

    for headers in ({}, {"Authorization": "Bearer"}, {"Authorization": f"Basic {owner.key}"}):
        assert collect_errors(owner, headers, f"?key={owner.key}") == {(401, "no-key")}
    for key in (revoked_key, DiagramClient(site.api).key, owner.id, owner.key[:-1], digest):
        assert collect_errors(owner, build_auth_headers(key)) == {(403, "wrong-key")}
    assert collect_errors(owner, {"Authorization": "Bearer clé".encode()}) == {(403, "wrong-key")}

    assert owner.get_diagram() == {"model": build_model("first"), "revision": 1, "frozen": False}
    assert owner.save_model(build_model("second")).status_code == 200


def test_frozen_diagram_allows_only_deletion(site):
    owner = DiagramClient(site.api, frozen=True)
    assert get_error_codes(owner.save_model(build_model("second"))) == (403, "frozen")
    assert get_error_codes(owner.send_request("POST", "key/")) == (403, "frozen")
    assert owner.get_diagram() == {"model": build_model("first"), "revision": 1, "frozen": True}
    assert owner.send_request("DELETE").status_code == 204


def test_delete_removes_revisions_and_preserves_other_diagrams(site):
    owner, other = DiagramClient(site.api, build_model("to be forgotten")), DiagramClient(site.api)
    owner.save_model(build_model("second"))
    assert owner.send_request("DELETE").status_code == 204
    assert get_error_codes(site.api.get(owner.api_path)) == (404, "not-found")
    assert collect_errors(owner, build_auth_headers(owner.key)) == {(404, "not-found")}
    assert other.get_diagram()["revision"] == 1
    rows = site.database.execute("SELECT diagram_id, title FROM diagrams_revision")
    assert (other.id, "first") in rows
    assert not any(owner.id in row or "to be forgotten" in row for row in rows)


def test_key_is_absent_from_logs_responses_and_database(site):
    owner = DiagramClient(site.api)
    first_key, replacement = owner.key, owner.send_request("POST", "key/")
    assert replacement.headers["cache-control"] == "no-store"
    owner.key = replacement.json()["edit_key"]
    responses = [
        owner.save_model(build_model("second")),
        owner.send_request("PUT", content="{"),
        owner.send_request("PATCH"),
        *(
            owner.send_request("GET", path)
            for path in ("", "revisions/", "revisions/1/", "nowhere/")
        ),
        *(site.api.get(owner.link + path) for path in ("", "/embed")),
        site.api.delete(owner.api_path, headers=build_auth_headers(first_key)),
    ]
    exposed_text = "".join(f"{response.headers.raw} {response.text}" for response in responses)
    exposed_text += "".join(host.log for host in site.hosts)
    database_dump = site.database.dump_bytes()
    for key in (first_key, owner.key):
        assert key not in exposed_text
        assert key.encode() not in database_dump
    digest = hashlib.sha256(owner.key.encode()).hexdigest()
    assert digest.encode() in database_dump
    assert digest not in exposed_text


def test_replace_key_command_issues_new_key(sqlite_site):
    owner = DiagramClient(sqlite_site.api)
    output = sqlite_site.database.run_manage("replace_key", f"{owner.link}/embed?tab=values")
    assert get_error_codes(owner.save_model(build_model("second"))) == (403, "wrong-key")
    [owner.key] = re.findall(rf"^{owner.link}#key=(\w+)$", output)
    assert owner.save_model(build_model("second")).status_code == 200
    with pytest.raises(AssertionError, match="has no diagram “unknown”"):
        sqlite_site.database.run_manage("replace_key", "unknown")


def test_replacement_with_client_key_is_idempotent_and_needs_current_key(site):
    owner = DiagramClient(site.api)
    old_key, new_key = owner.key, "0123456789abcdef" * 2

    def request_replacement(key, replacement):
        headers = {**build_auth_headers(key), "New-Edit-Key": replacement}
        return site.api.post(f"{owner.api_path}key/", headers=headers)

    for invalid_key in ("", "a" * 21, "a" * 65, "a-" * 16):
        assert get_error_codes(request_replacement(old_key, invalid_key)) == (400, "bad-key")
    assert get_error_codes(request_replacement("wrong", new_key)) == (403, "wrong-key")
    for _ in range(2):
        assert request_replacement(old_key, new_key).json() == {"edit_key": new_key}
    assert get_error_codes(request_replacement(old_key, "b" * 32)) == (403, "wrong-key")
    assert collect_errors(owner, build_auth_headers(old_key)) == {(403, "wrong-key")}
    owner.key = new_key
    assert owner.save_model(build_model("edited")).status_code == 200
