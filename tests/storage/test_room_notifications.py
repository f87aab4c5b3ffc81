"""On PostgreSQL, rooms are woken by LISTEN and NOTIFY, and lose no update when those fail."""

from contextlib import ExitStack, closing

import pytest

from tests.servers import wait_until
from tests.storage.room_client import RoomClient

pytestmark = pytest.mark.parametrize("database_kind", ["postgresql"])

LISTENERS = "pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN %'"


def wait_for_listeners(site):
    query = f"SELECT count(*) FROM {LISTENERS}"
    wait_until(lambda: site.database.execute(query) == [(len(site.hosts),)])


def test_only_committed_changes_notify(site):
    room = RoomClient(site.api)
    with closing(site.database.connect()) as connection:
        connection.execute("LISTEN mdpboard_rooms")
        room.update_view({"sweep": 1})
        assert room.send_request("POST", "question/close/").status_code == 404
        room.send_request("POST", "question/", kind="value", state="a")
        room.send_request("DELETE")
        connection.execute("NOTIFY mdpboard_rooms, 'end'")
        payloads = [entry.payload for entry in connection.notifies(timeout=20, stop_after=4)]
    assert payloads == ["", "", "", "end"]


def test_streams_lose_no_update_when_the_listener_or_the_database_fails(site):
    room = RoomClient(site.api)

    def broadcast_view(view):
        wait_until(lambda: room.send_request("PUT", view=view).is_success)
        assert all(stream.read_until_view(view) for stream in streams)

    with ExitStack() as stack:
        streams = [stack.enter_context(room.open_stream(host.client)) for host in site.hosts]
        wait_for_listeners(site)
        broadcast_view({"sweep": 1})

        site.database.execute(f"SELECT pg_terminate_backend(pid, 10000) FROM {LISTENERS}")
        broadcast_view({"sweep": 2})
        wait_for_listeners(site)

        site.database.cluster.crash()
        site.database.cluster.start()
        broadcast_view({"sweep": 3})
        wait_for_listeners(site)
    assert all("Rooms are polled until LISTEN can reconnect" in host.log for host in site.hosts)
