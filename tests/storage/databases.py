"""SQLite and PostgreSQL test databases, with the backup and restore steps of docs/deployment.md."""

import os
import secrets
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import psycopg

from tests.servers import MDPBOARD_COMMAND, REPOSITORY_ROOT, find_free_port, get_clean_environment

INITDB = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=shutil.which("initdb"))


def run_command(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


class Database:
    """A test database. `env` holds the environment variables that make a server use it."""

    def run_manage(self, *arguments, **env):
        env = {**get_clean_environment(), **self.env, **env}
        return run_command(*MDPBOARD_COMMAND, "manage", *arguments, env=env, cwd=REPOSITORY_ROOT)

    def run_script(self, script, **env):
        """Run the Python `script` with Django set up, and return its output."""
        return self.run_manage("shell", "--no-imports", "--verbosity=0", "--command", script, **env)

    def execute(self, statement):
        with closing(self.connect()) as connection:
            cursor = connection.execute(statement)
            return cursor.description and cursor.fetchall()


class Sqlite(Database):
    kind = "sqlite"

    def __init__(self, directory):
        self.file = directory / "mdpboard.sqlite3"
        self.env = {"MDPBOARD_DATA": str(directory), "MDPBOARD_SOLVERS": "1"}

    def connect(self):
        return sqlite3.connect(self.file, isolation_level=None, timeout=20)

    def create_backup(self, file):
        self.run_manage("backup", file)

    def restore_backup(self, file):
        shutil.copy(file, self.file)

    def dump_bytes(self):
        return b"".join(file.read_bytes() for file in self.file.parent.iterdir())


class Postgresql(Database):
    kind = "postgresql"

    def __init__(self, directory, cluster):
        self.cluster = cluster
        name = f"test_{secrets.token_hex(4)}"
        cluster.run_client("createdb", "--maintenance-db", f"{cluster.url}/postgres", name)
        self.url = f"{cluster.url}/{name}"
        self.env = {
            "MDPBOARD_DATA": str(directory),
            "MDPBOARD_SOLVERS": "1",
            "DATABASE_URL": self.url,
        }

    def connect(self):
        return psycopg.connect(self.url, autocommit=True)

    def create_backup(self, file):
        self.cluster.run_client("pg_dump", "--format=custom", "--file", file, self.url)

    def restore_backup(self, file):
        options = ["--no-owner", "--single-transaction", "--dbname", self.url]
        self.cluster.run_client("pg_restore", *options, file)

    def dump_bytes(self):
        return self.cluster.run_client("pg_dump", self.url).encode()


class Cluster:
    """A temporary PostgreSQL server on loopback."""

    def __init__(self):
        self._bin_directory = Path(INITDB).resolve().parent
        # PostgreSQL cannot run as root, and other users cannot access pytest's temporary
        # directories.
        self._user = "nobody" if os.geteuid() == 0 else None
        self._directory = Path(tempfile.mkdtemp(prefix="mdpboard-postgresql-"))
        password = secrets.token_hex(8)
        (self._directory / "password").write_text(password)
        if self._user:
            shutil.chown(self._directory, self._user)
        self._port = find_free_port()
        self.url = f"postgres://mdpboard:{password}@127.0.0.1:{self._port}"
        options = "--username=mdpboard --pwfile=password --auth=scram-sha-256 --encoding=UTF8"
        self._run_as_owner("initdb", *options.split(), "--no-locale", "--no-sync", "data")

    def run_client(self, program, *arguments):
        return run_command(self._bin_directory / program, *arguments)

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k '' -c fsync=off -c autovacuum=off"
        self._run_as_owner("pg_ctl", "start", "--pgdata=data", "--log=log", "--options", options)

    def crash(self):
        self._run_as_owner("pg_ctl", "stop", "--pgdata=data", "--mode=immediate")

    def remove(self):
        self.crash()
        shutil.rmtree(self._directory)

    def _run_as_owner(self, program, *arguments):
        run_command(self._bin_directory / program, *arguments, user=self._user, cwd=self._directory)
