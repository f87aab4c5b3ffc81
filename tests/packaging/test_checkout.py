"""A checkout serves the app through manage.py, and rebuilds the page when its sources change."""

import os
import re
import signal
import subprocess
import sys

import httpx
import pytest

from mdpsite import frontend
from tests.api.models import assert_solves
from tests.servers import (
    REPOSITORY_ROOT,
    create_client,
    find_free_port,
    get_clean_environment,
    wait_until,
)
from tests.storage.room_client import RoomClient


def try_get_page(client):
    try:
        return client.get("/")
    except httpx.ConnectError:
        return None


@pytest.mark.slow
def test_runserver_serves_page_api_and_event_stream(tmp_path):
    manage, port = [sys.executable, REPOSITORY_ROOT / "manage.py"], find_free_port()
    environment = get_clean_environment() | {
        "MDPBOARD_DATA": str(tmp_path),
        "MDPBOARD_SOLVERS": "1",
    }
    subprocess.run([*manage, "migrate", "--skip-checks"], env=environment, check=True)
    with (
        subprocess.Popen(
            [*manage, "runserver", str(port)], env=environment, start_new_session=True
        ) as process,
        create_client(f"http://127.0.0.1:{port}") as client,
    ):
        try:
            page = wait_until(lambda: try_get_page(client))
            script = re.search(r'src="(/static/[^"]+)"', page.text)[1]
            assert client.get(script).status_code == 200
            assert_solves(client)
            assert client.get("/api/site/").json()["loopback_only"]
            room = RoomClient(client)
            with room.open_stream() as stream:
                stream.read_until(lambda event: event["present"] == 1)
                room.update_view({"sweep": 1})
                stream.read_until_view({"sweep": 1})
                room.send_request("DELETE")
                assert list(stream)[-1]["ended"]
        finally:
            os.killpg(process.pid, signal.SIGINT)


@pytest.fixture
def npm_commands(tmp_path, monkeypatch):
    """The npm commands that `build_page` runs on a minimal frontend, recorded by a stub."""
    commands = []
    for directory in ("frontend/node_modules", "page"):
        (tmp_path / directory).mkdir(parents=True)
    (tmp_path / "frontend/package-lock.json").touch()
    monkeypatch.setattr(frontend, "SOURCE_DIRECTORY", tmp_path / "frontend")
    monkeypatch.setattr(frontend, "OUTPUT_DIRECTORY", tmp_path / "page")
    monkeypatch.setattr(frontend, "_run_npm", lambda command, *_: commands.append(command))
    frontend.build_page()
    assert commands == ["ci", "run"]
    commands.clear()
    return commands


@pytest.mark.parametrize(
    ("changed_file", "expected"),
    [
        ("main.tsx", ["run"]),
        ("package-lock.json", ["ci", "run"]),
        ("edits.test.ts", []),
        ("node_modules/cache", []),
    ],
)
def test_build_reruns_only_stale_steps(npm_commands, changed_file, expected):
    (frontend.SOURCE_DIRECTORY / changed_file).write_text("changed")
    frontend.build_page()
    frontend.build_page()
    assert npm_commands == expected
