"""A test that uses `site` or `empty_database` runs on SQLite, and again on PostgreSQL."""

import os
from contextlib import ExitStack
from dataclasses import dataclass

import pytest

from tests.servers import NO_SOLVERS, Server, wait_until
from tests.storage.databases import INITDB, Cluster, Database, Postgresql, Sqlite

# Every job is rejected at once, and grades wait only briefly for marking.
OVERLOADED = NO_SOLVERS | {"MDPBOARD_TIME_LIMIT": "0.1"}


@dataclass
class Site:
    """Two servers on one database. The second has no solver, so a test can cheaply restart it."""

    database: Database
    hosts: list[Server]

    @property
    def api(self):
        return self.hosts[0].client


def run_site(database, tmp_path_factory, second_host_env=()):
    environments = [database.env, database.env | OVERLOADED | dict(second_host_env)]
    hosts = [Server(tmp_path_factory.mktemp("host"), env=env) for env in environments]
    with ExitStack() as exit_stack:
        for host in hosts:
            exit_stack.callback(host.start().stop)
        wait_until(lambda: hosts[0].client.get("/api/health/").is_success)
        yield Site(database, hosts)
    for host in hosts:
        assert "Traceback" not in host.log, host.log


@pytest.fixture(scope="session")
def cluster():
    if not INITDB:
        skip_or_fail = pytest.fail if os.environ.get("REQUIRE_POSTGRESQL") else pytest.skip
        skip_or_fail("PostgreSQL is not installed, so storage was tested on SQLite only.")
    cluster = Cluster()
    cluster.start()
    yield cluster
    cluster.remove()


@pytest.fixture(scope="session")
def sqlite_site(tmp_path_factory):
    yield from run_site(Sqlite(tmp_path_factory.mktemp("data")), tmp_path_factory)


@pytest.fixture(scope="session")
def postgresql_site(cluster, tmp_path_factory):
    """Its hosts share only the database, and not a data directory."""
    database = Postgresql(tmp_path_factory.mktemp("data"), cluster)
    second_host_env = {"MDPBOARD_DATA": str(tmp_path_factory.mktemp("data"))}
    yield from run_site(database, tmp_path_factory, second_host_env)


@pytest.fixture(params=["sqlite", "postgresql"])
def database_kind(request):
    return request.param


@pytest.fixture
def site(database_kind, request):
    return request.getfixturevalue(f"{database_kind}_site")


@pytest.fixture
def empty_database(database_kind, request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("data")
    if database_kind == "sqlite":
        return Sqlite(directory)
    return Postgresql(directory, request.getfixturevalue("cluster"))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """With `--dist=loadgroup`, only one test process starts each site."""
    for item in items:
        if item.path.parent.name == "storage":
            group = "postgresql" if "postgresql" in item.name else "sqlite"
            item.add_marker(pytest.mark.xdist_group(group))
