"""Concurrent migrations, connection settings and the health of a read-only database."""

from concurrent.futures import ThreadPoolExecutor

import pytest

# Every process waits until all have started, and the first migration then takes 0.3 s longer.
MIGRATE_SCRIPT = """
import os, pathlib, time
from django.core.management import call_command
from django.db.migrations.executor import MigrationExecutor

directory = pathlib.Path({directory!r})
(directory / str(os.getpid())).touch()
while len(list(directory.iterdir())) < 2:
    time.sleep(0.01)
apply_migration = MigrationExecutor.apply_migration

def apply_slowly(*args, **kwargs):
    MigrationExecutor.apply_migration = apply_migration
    time.sleep(0.3)
    return apply_migration(*args, **kwargs)

MigrationExecutor.apply_migration = apply_slowly
call_command("migrate", verbosity=0, skip_checks=True)
"""
HEALTH_SCRIPT = """
from django.db import connection
from django.test import Client

if connection.vendor == "sqlite":
    for name in ("fullfsync", "synchronous"):
        print(*connection.cursor().execute(f"PRAGMA {{name}}").fetchone())
print(Client().get("/api/health/").json()["database"])
connection.cursor().execute({statement!r})
print(Client().get("/api/health/").json()["database"])
"""
READ_ONLY_STATEMENTS = {
    "sqlite": "PRAGMA query_only = ON",
    "postgresql": "SET default_transaction_read_only = on",
}


@pytest.mark.slow
def test_concurrent_migrations_apply_once_and_read_only_database_is_reported(
    empty_database, tmp_path
):
    statement = READ_ONLY_STATEMENTS[empty_database.kind]
    script = MIGRATE_SCRIPT.format(directory=str(tmp_path))
    scripts = [script, script + HEALTH_SCRIPT.format(statement=statement)]
    with ThreadPoolExecutor(2) as executor:
        _, output = executor.map(empty_database.run_script, scripts)
    migrations = empty_database.execute("SELECT app, name FROM django_migrations")
    assert migrations.count(("diagrams", "0001_initial")) == 1

    # SQLite's commits flush the drive's cache: `fullfsync` is on, and `synchronous` is 2, or FULL.
    pragmas = ["1", "2"] if empty_database.kind == "sqlite" else []
    assert output.split() == [*pragmas, "ok", "read-only"]
