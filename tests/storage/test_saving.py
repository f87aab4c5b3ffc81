"""Saves are atomic and serialised, and preserve the model's exact JSON text."""

import base64
import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.api.models import build_chain
from tests.servers import suspend_processes
from tests.storage.diagram_client import (
    DiagramClient,
    build_auth_headers,
    build_model,
    get_error_codes,
)

# An unsolvable model, whose text would change if it were parsed and serialised again.
IRREGULAR_JSON = r"""{ "transitions": [{"to": "nowhere", "from": "a\u0000b", "probability": 0.10},
  {"from": "", "to": "🎲 \ud83c\udfb2 \"}, \\", "probability": "1/", "reward": 1E+400}],
  "version": 1, "format": "mdp", "discount": 0.90000000000000000001,
  "states": [{"name": "a\u0000b", "reward": -0.0}, {"name": "a\u0000b", "reward": 1.0}],
  "title": "\u0000'; --\n\u2028", "policy": {"2": {"z": 123456789012345678901234567890}, "1": {}},
  "layout": {"model": {"revision": null}} }"""


def test_save_updates_diagram_and_stale_revision_is_rejected(site):
    owner = DiagramClient(site.api)
    assert owner.link == f"{site.hosts[0].url}/d/{owner.id}"
    assert owner.save_model(build_model("second")).json() == {"revision": 2}
    for owner.revision in (1, 3, 0, 10**30):
        assert get_error_codes(owner.save_model(build_model("stale"))) == (409, "stale-revision")
    diagram = site.hosts[-1].client.get(owner.api_path).json()
    assert diagram == {"model": build_model("second"), "revision": 2, "frozen": False}


def test_exactly_one_of_20_concurrent_saves_succeeds(site):
    owner = DiagramClient(site.api)
    barrier = threading.Barrier(20)

    def save_revision(number, revision):
        api = site.hosts[number % len(site.hosts)].client
        body = {"model": build_model(f"{revision}: {number}"), "revision": revision}
        barrier.wait()
        return api.put(owner.api_path, json=body, headers=build_auth_headers(owner.key)).status_code

    with ThreadPoolExecutor(20) as executor:
        for revision in (1, 2):
            statuses = list(executor.map(save_revision, range(20), [revision] * 20))
            assert sorted(statuses) == [200] + [409] * 19
            assert owner.get_diagram()["model"] == build_model(f"{revision}: {statuses.index(200)}")
    assert [entry["revision"] for entry in owner.list_revisions()] == [3, 2, 1]


@pytest.mark.parametrize("padding", [0, 100_000], ids=["validated inline", "validated in a worker"])
def test_unsolvable_model_round_trips_byte_for_byte(site, padding):
    text = IRREGULAR_JSON.replace("{ ", "{" + " " * padding, 1)
    assert site.api.post("/api/solve/", content=f'{{"model": {text}}}').status_code == 400
    owner = DiagramClient(site.api)
    save_response = owner.send_request(
        "PUT", content=f' {{"revision" :1,\n"mod\\u0065l":\t{text} }}'
    )
    assert save_response.status_code == 200, save_response.text
    assert site.api.get(owner.api_path).text == (
        f'{{"model": {text}, "revision": 2, "frozen": false}}'
    )
    assert owner.send_request("GET", "revisions/2/").text == f'{{"model": {text}, "revision": 2}}'


@pytest.mark.parametrize(
    ("model", "codes"),
    [
        (json.dumps({**build_chain(2), "version": 2, "new": True}), ["newer-version"]),
        (json.dumps({**build_chain(2), "titel": "", "states": 3}), ["bad-shape", "unknown-key"]),
        (json.dumps({**build_chain(2000), "titel": ""}), ["unknown-key"]),
        (json.dumps({**build_chain(2), "layout": {"x": float("nan")}}), ["bad-json"]),
        (json.dumps(build_model("half a character: \ud83c")), ["bad-json"]),
        ("[" * 10_000, ["bad-json"]),
        ("null", ["bad-shape"]),
    ],
    ids=["newer", "two errors", "large", "NaN", "surrogate", "deep", "null"],
)
def test_schema_violation_is_rejected_with_problem_codes(site, model, codes):
    owner = DiagramClient(site.api)
    create_response = site.api.post("/api/diagrams/", content=f'{{"model": {model}}}')
    save_response = owner.send_request("PUT", content=f'{{"model": {model}, "revision": 1}}')
    assert get_error_codes(create_response) == get_error_codes(save_response) == (400, *codes)
    assert owner.get_diagram()["revision"] == 1


def test_large_save_uses_worker_and_does_not_block_small_saves(sqlite_site):
    large, small = DiagramClient(sqlite_site.api), DiagramClient(sqlite_site.api)
    workers = sqlite_site.hosts[0].list_descendants()
    with ThreadPoolExecutor() as executor, suspend_processes(workers):
        pending_save = executor.submit(large.save_model, build_chain(1000))
        assert {small.save_model(build_chain(3)).status_code for _ in range(10)} == {200}
        assert not pending_save.done()
    assert pending_save.result().json() == {"revision": 2}


def test_save_requires_revision(site):
    assert get_error_codes(
        DiagramClient(site.api).send_request("PUT", json={"model": build_chain(2)})
    ) == (400, "missing-key")


def test_conditional_get_returns_304_until_model_changes(site):
    owner = DiagramClient(site.api)
    conditional_headers = {"If-None-Match": site.api.get(owner.api_path).headers["etag"]}
    assert site.hosts[-1].client.get(owner.api_path, headers=conditional_headers).status_code == 304
    owner.save_model(build_model("second"))
    response = site.api.get(owner.api_path, headers=conditional_headers)
    assert response.json()["model"] == build_model("second")
    assert "no-cache" in response.headers["cache-control"]


def test_history_is_limited_to_50_restorable_revisions(site):
    owner = DiagramClient(site.api)
    for revision in range(2, 56):
        owner.save_model(build_model(f"number {revision}"))
    history = owner.list_revisions()
    assert len(history) == 50
    assert [(entry["revision"], entry["title"], entry["states"]) for entry in history[::49]] == [
        (55, "number 55", 2),
        (1, "first", 2),
    ]
    pruned_number = min({*range(1, 56)} - {entry["revision"] for entry in history})
    for number in (pruned_number, 10**30):
        assert get_error_codes(owner.send_request("GET", f"revisions/{number}/")) == (
            404,
            "no-such-revision",
        )
    owner.save_model(owner.send_request("GET", "revisions/1/").json()["model"])
    assert owner.get_diagram() == {"model": build_model("first"), "revision": 56, "frozen": False}


def test_history_is_bounded_in_bytes(site):
    incompressible = base64.b64encode(random.Random(0).randbytes(4 * 2**20 + 1000)).decode()
    large = {**build_chain(2), "layout": {"noise": incompressible}}
    owner = DiagramClient(site.api)
    for model in (large, large, build_model("small")):
        owner.save_model(model)
    [current, large_revision, first] = owner.list_revisions()
    assert (current["title"], first["title"]) == ("small", "first")
    assert (
        owner.send_request("GET", f"revisions/{large_revision['revision']}/").json()["model"]
        == large
    )
    owner.send_request("DELETE")
