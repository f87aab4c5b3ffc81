"""The commands, environment variables and database names of version 1 still exist."""

import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from typer.testing import CliRunner

from mdpsite.command import app
from tests.servers import MDPBOARD_COMMAND, REPOSITORY_ROOT, get_clean_environment

COMMAND_OPTIONS = {
    "": "solve convert open manage --host --port --workers --browser --no-browser --version -h",
    "solve": "FILE --discount --json",
    "convert": "IN OUT --discount",
    "open": "FILE --discount --port --browser --no-browser",
    "manage backup": "file",
    "manage replace_key": "link",
}
PREFIXED_VARIABLES = (
    "DATA DEBUG HOSTS HTTPS LOG_REQUESTS SECRET_KEY SOLVERS QUEUE TIME_LIMIT LINKS_AN_HOUR "
    "STORED_MB_A_DAY WRONG_CODES_AN_HOUR MAX_REQUEST_MB MAX_STATES MAX_TRANSITIONS MAX_SWEEPS "
    "MAX_SWEEP_VALUES MAX_EPISODES MAX_MOVES MAX_MATRIX_ENTRIES MAX_TEXT_CHARACTERS MAX_NPZ_MB "
    "MAX_XLSX_MB"
)
PRINT_VARIABLES_READ = """
import os
get_item = type(os.environ).__getitem__
type(os.environ).__getitem__ = lambda self, name: print(name) or get_item(self, name)
import mdpsite.settings
"""
TABLE_COLUMNS = {
    "diagrams_diagram": "id key_digest frozen",
    "diagrams_revision": "id diagram_id number saved_at title description states packed",
    "classroom_room": (
        "id code key_digest expires_at version model_revision questions_asked view question"
    ),
    "classroom_vote": "id room_id voter answer",
}
DUMP_FIELDS = {
    "diagrams.diagram": "key_digest frozen",
    "diagrams.revision": "diagram number saved_at title description states packed",
}
QUESTION_FIELDS = "number kind state prompt choices phase answered spread truth right"


def run_process(command, data_directory):
    """Return the standard output of `command`, run with `data_directory` as MDPBOARD_DATA."""
    environment = get_clean_environment() | {"MDPBOARD_DATA": str(data_directory)}
    return subprocess.check_output(command, cwd=REPOSITORY_ROOT, env=environment, text=True)


@pytest.fixture
def database(server):
    uri = (server.data_directory / "mdpboard.sqlite3").as_uri()
    with closing(sqlite3.connect(f"{uri}?mode=ro", uri=True)) as connection:
        yield connection


@pytest.fixture
def document(api):
    return api.get("/api/examples/racing-car/").json()["model"]


@pytest.mark.parametrize("command", COMMAND_OPTIONS)
def test_command_help_lists_options(command, tmp_path):
    arguments = [*command.split(), "--help"]
    if command.startswith("manage"):
        help_text = run_process([*MDPBOARD_COMMAND, *arguments], tmp_path)
    else:
        help_text = CliRunner().invoke(app, arguments).stdout
    assert set(COMMAND_OPTIONS[command].split()) - set(re.findall(r"[\w-]+", help_text)) == set()


def test_settings_read_environment_variables(tmp_path):
    expected_names = {f"MDPBOARD_{name}" for name in PREFIXED_VARIABLES.split()}
    expected_names |= {"DATABASE_URL", "FORWARDED_ALLOW_IPS"}
    output = run_process([sys.executable, "-c", PRINT_VARIABLES_READ], tmp_path)
    assert expected_names - set(output.split()) == set()


@pytest.mark.parametrize("table", TABLE_COLUMNS)
def test_table_keeps_columns(table, database):
    columns = {
        name for [name] in database.execute("SELECT name FROM pragma_table_info(?)", [table])
    }
    assert set(TABLE_COLUMNS[table].split()) - columns == set()


def test_dumpdata_keeps_model_and_field_names(server, api, document):
    api.post("/api/diagrams/", json={"model": document}).raise_for_status()
    dump = run_process(
        [*MDPBOARD_COMMAND, "manage", "dumpdata", "diagrams", "--skip-checks"],
        server.data_directory,
    )
    fields_by_model = {row["model"]: row["fields"].keys() for row in json.loads(dump)}
    for model, fields in DUMP_FIELDS.items():
        assert set(fields.split()) - fields_by_model[model] == set()


def test_stored_question_keeps_field_names(api, database, document):
    room = api.post("/api/rooms/", json={"model": document}).json()
    api.post(
        f"/api/rooms/{room['id']}/question/",
        json={"kind": "value", "state": "cool"},
        headers={"Authorization": f"Bearer {room['presenter_key']}"},
    ).raise_for_status()
    [[question]] = database.execute(
        "SELECT question FROM classroom_room WHERE id = ?", [room["id"]]
    )
    assert set(QUESTION_FIELDS.split()) - json.loads(question).keys() == set()
