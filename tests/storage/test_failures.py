"""Acknowledged writes survive a killed server, a database crash and a full disk."""

import base64
import contextlib
import random
import signal
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

from tests.servers import NO_SOLVERS, create_client, wait_until
from tests.storage.assignment_client import TeacherClient
from tests.storage.databases import Sqlite
from tests.storage.diagram_client import DiagramClient, build_model, get_error_codes

UNAVAILABLE = (503, "database-unavailable")


def save_until_disconnected(owner):
    # With at most 50 revisions, none is pruned.
    with contextlib.suppress(httpx.TransportError):
        while owner.revision < 50:
            owner.save_model(build_model(f"number {owner.revision + 1}")).raise_for_status()


def submit_until_disconnected(student):
    """Submit "1", "2" and so on, and return the receipts."""
    receipts = []
    with contextlib.suppress(httpx.TransportError):
        while len(receipts) < 50:
            response = student.submit_value(str(len(receipts) + 1)).raise_for_status()
            receipts.append(response.json()["receipt"])
    return receipts


def test_acknowledged_saves_and_submissions_survive_sigkill(site):
    server = site.hosts[-1]
    teacher, expired = TeacherClient(site.api, student_ids=list("abcd")), TeacherClient(site.api)
    students = teacher.list_linked_students()
    expired_row = f"assignments_assignment WHERE id = '{expired.body['id']}'"
    expired.set_expired(site.database)

    with create_client(server.url) as api, ThreadPoolExecutor(8) as executor:
        owners = [DiagramClient(api, build_model("number 1")) for _ in range(4)]
        for student in students:
            student.api = api
        saves = executor.map(save_until_disconnected, owners)
        submissions = executor.map(submit_until_disconnected, students)
        wait_until(lambda: min(owner.revision for owner in owners) > 5)
        server.stop(signal.SIGKILL)
        try:
            list(saves)
            all_receipts = list(submissions)
        finally:
            server.start()
    assert any(owner.revision < 50 for owner in owners), "the kill came too late"
    assert any(all_receipts), "the kill came too early"

    for owner in owners:
        owner.api = server.client
        acknowledged, diagram = owner.revision, owner.get_diagram()
        # The last write may have been committed without its response arriving.
        assert diagram["revision"] in (acknowledged, acknowledged + 1)
        assert diagram["model"] == build_model(f"number {diagram['revision']}")
        titles = [entry["title"] for entry in reversed(owner.list_revisions())]
        assert titles == [f"number {n + 1}" for n in range(diagram["revision"])]
        owner.revision = diagram["revision"]
        assert owner.save_model(build_model("afterwards")).status_code == 200
    stored_rows = site.database.execute("SELECT receipt FROM assignments_submission")
    for row, receipts in zip(teacher.read_grades(), all_receipts, strict=True):
        assert int(row["attempts"]) in (len(receipts), len(receipts) + 1)
        assert set(receipts) <= {receipt for [receipt] in stored_rows}
    # A server that starts also deletes what has expired.
    wait_until(lambda: not site.database.execute(f"SELECT 1 FROM {expired_row}"))


def test_backup_of_running_server_can_be_restored(site, empty_database, start_server, tmp_path):
    owner = DiagramClient(site.api)
    owner.save_model(build_model("backed up"))
    history = owner.list_revisions()
    site.database.create_backup(tmp_path / "backup")
    owner.save_model(build_model("too late"))
    stale_etag_headers = {"If-None-Match": site.api.get(owner.api_path).headers["etag"]}

    empty_database.restore_backup(tmp_path / "backup")
    owner.api, owner.revision = start_server(env=empty_database.env | NO_SOLVERS).client, 2
    assert owner.get_diagram()["model"] == build_model("backed up")
    assert owner.list_revisions() == history
    assert owner.save_model(build_model("another third")).json() == {"revision": 3}
    assert owner.api.get(owner.api_path, headers=stale_etag_headers).status_code == 200


def test_backup_rejects_existing_file_and_empty_data_directory(tmp_path):
    database, file = Sqlite(tmp_path), tmp_path / "backup"
    with pytest.raises(AssertionError, match="no such table"):
        database.create_backup(file)
    assert not file.exists()
    file.write_text("last night's")
    with pytest.raises(AssertionError, match="exists already"):
        database.create_backup(file)
    assert file.read_text() == "last night's"


@pytest.mark.parametrize("database_kind", ["postgresql"])
def test_database_crash_returns_503_until_restart(site):
    owner = DiagramClient(site.api)
    owner.save_model(build_model("second"))
    site.database.cluster.crash()
    try:
        with ThreadPoolExecutor() as executor:
            page = executor.submit(site.api.get, owner.link)
            assert get_error_codes(owner.save_model(build_model("lost"))) == UNAVAILABLE
        assert page.result().status_code == 503
        assert "cannot use its database" in page.result().text
        assert site.api.get("/").status_code == 200
    finally:
        site.database.cluster.start()
    for host in site.hosts:
        wait_until(lambda api=host.client: api.get(owner.api_path).is_success)
    assert owner.get_diagram()["model"] == build_model("second")
    assert owner.key not in site.hosts[0].log


@pytest.mark.skipif(not psutil.LINUX, reason="Only Linux can limit a running process's files.")
def test_full_disk_or_deleted_database_returns_503(start_server, tmp_path):
    database = Sqlite(tmp_path)
    server = start_server(env=database.env | NO_SOLVERS)
    owner, process = DiagramClient(server.client), psutil.Process(server.process.pid)
    large_model = {
        **build_model("large"),
        "description": base64.b64encode(random.Random(0).randbytes(23_000)).decode(),
    }

    assert server.client.get("/api/health/").json()["database"] == "ok"
    original_limit = process.rlimit(psutil.RLIMIT_FSIZE)
    # This is the size of SQLite's shared memory file, which a read needs.
    process.rlimit(psutil.RLIMIT_FSIZE, (32_768, original_limit[1]))
    assert get_error_codes(owner.save_model(large_model)) == UNAVAILABLE
    assert owner.get_diagram()["model"] == build_model("first")
    process.rlimit(psutil.RLIMIT_FSIZE, original_limit)
    assert owner.save_model(large_model).json() == {"revision": 2}

    for file in tmp_path.glob("mdpboard.sqlite3*"):
        file.unlink()
    # Not 404, which would tell the owner's browser that the diagram was deleted.
    assert get_error_codes(owner.send_request("GET")) == UNAVAILABLE
    assert "The database failed: no such table" in server.log
    health = server.client.get("/api/health/")
    assert (health.status_code, health.json()["database"]) == (503, "unavailable")
    assert "Traceback" not in server.log
    assert owner.key not in server.log
