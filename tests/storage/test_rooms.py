"""Creating, joining, updating and subscribing to a room, across processes and hosts."""

import signal
from contextlib import ExitStack

import psutil

from tests.api.models import build_chain
from tests.servers import create_client, wait_until
from tests.storage.diagram_client import build_auth_headers, build_model, get_error_codes
from tests.storage.room_client import RoomClient


def test_subscribers_on_all_hosts_receive_current_state_and_updates(site):
    room = RoomClient(site.api, view={"sweep": 0})
    with ExitStack() as stack:
        streams = [stack.enter_context(room.open_stream(host.client)) for host in site.hosts * 4]
        presenter_stream = stack.enter_context(room.open_stream(query="?presenter=true"))
        assert streams[0].headers["content-type"] == "text/event-stream"
        assert all(stream.read_event()["view"] == {"sweep": 0} for stream in streams)
        presenter_stream.read_until(lambda event: event["present"] == len(streams))

        for sweep in range(1, 4):
            view = {"sweep": sweep, "selected": "a\nb\0 γ"}
            room.update_view(view)
            with room.open_stream(site.hosts[-1].client, "?presenter=true") as late_stream:
                assert late_stream.read_event()["view"] == view
        assert {stream.read_until_view(view)["version"] for stream in streams} == {4}

        with room.open_stream():
            presenter_stream.read_until(lambda event: event["present"] == len(streams) + 1)
        presenter_stream.read_until(lambda event: event["present"] == len(streams))

        assert room.send_request("DELETE").status_code == 204
        assert all(list(stream)[-1]["ended"] for stream in streams)
    for path in ("", "events/", "model/"):
        assert get_error_codes(site.api.get(room.api_path + path)) == (404, "not-found")


def test_model_revision_increments_only_when_model_changes(site):
    room, api = RoomClient(site.api), site.hosts[-1].client
    first = api.get(f"{room.api_path}model/")
    assert first.json() == {"model": build_model("first"), "model_revision": 1}
    conditional_headers = {"If-None-Match": first.headers["etag"]}

    assert room.update_view({}, model=build_model("first"))["model_revision"] == 1
    assert api.get(f"{room.api_path}model/", headers=conditional_headers).status_code == 304
    assert room.update_view({}, model=build_chain(1000))["model_revision"] == 2
    assert api.get(f"{room.api_path}model/", headers=conditional_headers).json()[
        "model"
    ] == build_chain(1000)


def test_presenter_key_is_required_and_not_stored(site):
    room, other = RoomClient(site.api), RoomClient(site.api)
    room.send_request("POST", "question/", kind="value", state="a")
    initial_state = site.api.get(room.api_path).json()
    for method, path, body in [
        ("PUT", "", {"view": {"sweep": 9}}),
        ("DELETE", "", None),
        ("POST", "question/", {"kind": "value", "state": "b"}),
        ("GET", "question/", None),
        ("POST", "question/close/", None),
        ("POST", "question/reveal/", {"truth": ["1"]}),
        ("DELETE", "question/", None),
    ]:
        for headers, expected_error in [
            ({}, (401, "no-key")),
            (build_auth_headers(other.key), (403, "wrong-key")),
        ]:
            response = site.api.request(method, room.api_path + path, json=body, headers=headers)
            assert get_error_codes(response) == expected_error
    assert site.api.get(room.api_path).json() == initial_state
    database_dump = site.database.dump_bytes()
    assert room.id.encode() in database_dump
    assert room.key.encode() not in database_dump


def test_invalid_update_is_rejected_atomically(site):
    room = RoomClient(site.api, view={"sweep": 1})
    assert get_error_codes(room.send_request("PUT", view=[2])) == (400, "bad-shape")
    assert get_error_codes(room.send_request("PUT", view={"note": "x" * 64_000})) == (
        400,
        "view-too-large",
    )
    assert room.send_request("PUT", view={"sweep": 2}, model={"format": "mdp"}).status_code == 400
    invalid_json_response = site.api.put(
        room.api_path, content='{"view": {"a": NaN}}', headers=build_auth_headers(room.key)
    )
    assert get_error_codes(invalid_json_response) == (400, "bad-json")
    assert site.api.get(room.api_path).json()["view"] == {"sweep": 1}


def test_room_code_is_normalized_before_lookup(site):
    room, api = RoomClient(site.api), site.hosts[-1].client
    site.database.execute(f"UPDATE classroom_room SET code = '0158V2' WHERE id = '{room.id}'")
    for url in ("/r/0158V2", "/r/olsbuz", "/join?code=+oI5-8v2+"):
        assert api.get(url).headers["location"] == f"/r/{room.id}"
    assert "Live room" in api.get(f"/r/{room.id}").text
    assert 'name="code"' in api.get("/join").text
    assert "A code has 6" in api.get("/join?code=0158V").text
    unknown = api.get("/join", params={"code": '"><AAAAAA'})
    assert unknown.status_code == 404
    assert "No open room" in unknown.text
    assert "<AAAAAA" not in unknown.text


def test_expired_room_ends_streams_and_is_deleted_on_next_create(site):
    room = RoomClient(site.api)
    with room.open_stream() as stream:
        stream.read_event()
        expire_statement = "UPDATE classroom_room SET expires_at = '2020-01-01 00:00:00'"
        site.database.execute(f"{expire_statement} WHERE id = '{room.id}'")
        assert list(stream)[-1]["ended"]
    assert get_error_codes(room.send_request("PUT", view={})) == (404, "not-found")
    assert site.api.get(f"/r/{room.code}").status_code == 404
    assert "may have expired" in site.api.get(f"/r/{room.id}").text

    model_count_query = f"SELECT count(*) FROM classroom_broadcastmodel WHERE room_id = '{room.id}'"
    assert site.database.execute(model_count_query) == [(1,)]
    RoomClient(site.api)
    assert site.database.execute(model_count_query) == [(0,)]


def test_streams_hold_no_thread_or_connection_and_room_survives_restart(site):
    server = site.hosts[-1]
    process, room = psutil.Process(server.process.pid), RoomClient(server.client, view={"sweep": 2})
    room.send_request("POST", "question/", kind="value", state="s0")
    room.submit_answer(1, "3/2")
    earlier_log = server.log
    with create_client(server.url) as api:
        with ExitStack() as stack:
            streams = [stack.enter_context(room.open_stream(api)) for _ in range(40)]
            streams[0].read_until(lambda event: event["present"] == 40)
            # Earlier requests have left idle threads, and pooled connections.
            wait_until(lambda: process.num_threads() < 40, timeout=10)
            assert len(process.net_connections()) + len(process.open_files()) < 40 + 30

            server.process.send_signal(signal.SIGTERM)
            # An aborted stream, unlike a cleanly closed one, would raise an exception.
            assert not any(event["ended"] for stream in streams for event in stream)
        server.process.wait(timeout=30)
        server.stop()
        shutdown_log = server.log.removeprefix(earlier_log)

        server.start()
        assert "ERROR" not in shutdown_log
        with room.open_stream(api) as stream:
            state = stream.read_event()
    assert (state["view"], state["question"]["answered"]) == ({"sweep": 2}, 1)
    assert state["present"] <= 1
