"""Data stored by version 1 must load in every release. Never regenerate these fixtures."""

import json
from pathlib import Path

import solver
from tests.servers import NO_SOLVERS
from tests.storage.diagram_client import build_auth_headers

FIXTURE_DIRECTORY = Path(__file__).with_name("version-1")
DICE, CORRIDOR = FIXTURE_DIRECTORY / "dice.mdp.json", FIXTURE_DIRECTORY / "corridor.mdp.json"
BACKUPS = {
    "sqlite": FIXTURE_DIRECTORY / "mdpboard.sqlite3",
    "postgresql": FIXTURE_DIRECTORY / "postgresql.dump",
}

DICE_ID, DICE_KEY = "jBWnTmHVJxWFg4oFHXtplo", "pktfSVpP0VXuBoEBdoqo3a"
FROZEN_CORRIDOR_ID = "U2yhH5Y3Kcd1WdP3HcO55j"

# The backups have no rooms, so this adds one in the tables of version 1.
ADD_ROOM_SCRIPT = """
import gzip
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

apps = MigrationExecutor(connection).migrate([("classroom", "0001_initial")]).apps
expiry = "2900-01-01T00:00:00Z"
for name, fields in [
    ("Room", {"id": "old", "expires_at": expiry, "view": "{}"}),
    ("ShownModel", {"room_id": "old", "packed": gzip.compress(b'{"title": "Live"}')}),
    ("Headcount", {"room_id": "old", "followers": 7, "lapses_at": expiry}),
    ("Headcount", {"room_id": "old", "followers": 5, "lapses_at": "2001-01-01T00:00:00Z"}),
]:
    apps.get_model("classroom", name).objects.create(**fields)
"""


def test_version_1_documents_have_unchanged_values():
    dice = solver.load(DICE)
    # Always staying has value 4 / (1 − 0.9 · 2/3). The policy has v = (4 + 0.6 v) / 2 + 9 / 2.
    assert list(solver.solve(dice).values) == [10, 0]
    assert list(solver.evaluate(dice).values) == [65 / 7, 0]
    assert list(solver.solve(solver.load(CORRIDOR)).values) == [4, 8, 0]


def test_version_1_database_preserves_links_keys_history_and_rooms(empty_database, start_server):
    database = empty_database
    database.restore_backup(BACKUPS[database.kind])
    database.run_script(ADD_ROOM_SCRIPT)
    api = start_server(env=database.env | NO_SOLVERS).client
    dice, corridor = json.loads(DICE.read_bytes()), json.loads(CORRIDOR.read_bytes())
    url, key = f"/api/diagrams/{DICE_ID}/", build_auth_headers(DICE_KEY)

    assert dice["title"] in api.get(f"/d/{DICE_ID}").text
    assert api.get(url).json() == {"model": dice, "revision": 2, "frozen": False}
    frozen = api.get(f"/api/diagrams/{FROZEN_CORRIDOR_ID}/").json()
    assert frozen == {"model": corridor, "revision": 1, "frozen": True}
    assert api.get(f"{url}revisions/1/", headers=key).json()["model"]["title"] == "first"
    save_response = api.put(url, json={"model": corridor, "revision": 2}, headers=key)
    assert save_response.json() == {"revision": 3}
    history = api.get(f"{url}revisions/", headers=key).json()
    assert history[1]["states"] == len(dice["states"])

    lesson = {"slides": [{"model": dice}]}
    lesson_id = api.post("/api/lessons/", json={"lesson": lesson}).json()["id"]
    assert api.get(f"/api/lessons/{lesson_id}/").json()["lesson"] == lesson
    assert api.get(f"/api/lessons/{DICE_ID}/").status_code == 404

    assert api.get("/api/rooms/old/").json()["present"] == 7
    assert api.get("/api/rooms/old/model/").json()["model"] == {"title": "Live"}
