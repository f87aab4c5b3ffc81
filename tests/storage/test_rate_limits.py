"""Rate limits per client address, and their log messages."""

import random
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

from tests.api.models import assert_solves
from tests.servers import Server, create_client, wait_until
from tests.storage.assignment_client import TeacherClient
from tests.storage.diagram_client import (
    DiagramClient,
    build_auth_headers,
    build_model,
    get_error_codes,
)

RATE_LIMITED = (429, "rate-limit")
PROXY = "127.0.0.2"


def create_client_at(address, base_url):
    transport = httpx.HTTPTransport(local_address=address, verify=False)
    return create_client(base_url, transport=transport)


def post_diagram(api, forwarded_for):
    headers = {"X-Forwarded-For": forwarded_for}
    return api.post("/api/diagrams/", json={"model": build_model("new")}, headers=headers)


def build_model_of_size(kilobytes):
    return {
        **build_model("large"),
        "description": random.Random(0).randbytes(kilobytes * 1000).hex(),
    }


@pytest.fixture(scope="module")
def limited_server(tmp_path_factory):
    """It trusts PROXY. Each test uses client addresses of its own."""
    settings = {
        "LINKS_AN_HOUR": "4",
        "WRONG_CODES_AN_HOUR": "2",
        "STORED_MB_A_DAY": "0.5",
        "LOG_REQUESTS": "1",
        "SOLVERS": "1",
    }
    env = {f"MDPBOARD_{name}": value for name, value in settings.items()}
    server = Server(tmp_path_factory.mktemp("limited"), env=env | {"FORWARDED_ALLOW_IPS": PROXY})
    yield server.start()
    server.stop()


@pytest.fixture
def proxy_client(limited_server):
    if not psutil.LINUX:
        pytest.skip("Only Linux has several loopback addresses.")
    with create_client_at(PROXY, limited_server.url) as client:
        yield client


def test_limits_ignore_forged_address_and_apply_only_to_new_links_and_codes(limited_server):
    server = limited_server
    api = server.client
    owner = DiagramClient(api)
    room = api.post("/api/rooms/", json={"model": build_model("live")}).json()
    teacher = TeacherClient(api)

    responses = [post_diagram(api, f"192.0.2.{number}") for number in range(3)]
    assert [response.status_code for response in responses] == [201, 429, 429]
    assert get_error_codes(responses[-1]) == RATE_LIMITED
    assert 0 < int(responses[-1].headers["Retry-After"]) <= 3600
    codes = [room["code"], "AAAAAA", room["code"], "CCCCCC", room["code"]]
    assert [api.get(f"/join?code={code}").status_code for code in codes] == [
        302,
        404,
        302,
        404,
        429,
    ]

    assert owner.save_model(build_model("second")).is_success
    assert api.get(room["url"]).is_success
    assert_solves(api)
    assert teacher.enrol_student("ada").submit_value("1").status_code == 201

    assert server.log.count("127.0.0.1 has reached the rate limit on new diagrams and rooms") == 1
    assert "PUT /api/diagrams/<" in server.log
    assert not any(secret in server.log for secret in (owner.id, owner.key, room["id"]))


def test_storage_limit_counts_net_growth_and_exempts_view_updates(proxy_client):
    api = proxy_client
    owner = DiagramClient(api)
    room = api.post("/api/rooms/", json={"model": build_model("live")}).json()

    # These saves total 0.55 MB, but only the 50 retained revisions count.
    assert all(owner.save_model(build_model_of_size(6)).is_success for _ in range(75))
    assert owner.save_model(build_model_of_size(200)).is_success
    assert get_error_codes(owner.save_model(build_model("refused"))) == RATE_LIMITED
    assert get_error_codes(post_diagram(api, PROXY)) == RATE_LIMITED

    assert owner.get_diagram()["model"] == build_model_of_size(200)
    request_options = {
        "json": {"view": {"sweep": 1}},
        "headers": build_auth_headers(room["presenter_key"]),
    }
    assert api.put(f"/api/rooms/{room['id']}/", **request_options).is_success


def test_limit_uses_address_appended_by_trusted_proxy(proxy_client):
    for first, same_network in [("192.0.2.101", "192.0.2.101"), ("2001:db8::1", "2001:db8::2")]:
        for _ in range(4):
            assert post_diagram(proxy_client, f"198.51.100.1, {first}").status_code == 201
        response = post_diagram(proxy_client, f"198.51.100.2, {same_network}")
        assert get_error_codes(response) == RATE_LIMITED


@pytest.mark.skipif(not psutil.LINUX, reason="Only Linux has several loopback addresses.")
def test_web_processes_share_one_count(site):
    execute = site.database.execute
    execute("INSERT INTO server_usagecounter VALUES ('expired', 1, '2020-01-01 00:00:00')")
    earlier_rows = execute("SELECT digest FROM server_usagecounter")

    def read_new_counters():
        rows = execute("SELECT total, digest FROM server_usagecounter ORDER BY total")
        return [(total, digest) for total, digest in rows if (digest,) not in earlier_rows]

    # No other test uses this address, so its counters start at 0.
    first, second = (create_client_at("127.0.0.3", host.url) for host in site.hosts)
    with first, second, ThreadPoolExecutor(24) as executor:
        # More concurrent requests than a process has pooled connections.
        responses = list(executor.map(post_diagram, [first, second] * 12, [""] * 24))
        assert [response.status_code for response in responses] == [201] * 24
        digest = wait_until(lambda: dict(read_new_counters()).get(24))
        assert read_new_counters()[-1][0] > 24 * 500
        assert not execute("SELECT 1 FROM server_usagecounter WHERE digest = 'expired'")
        assert b"127.0.0.3" not in site.database.dump_bytes()

        # The default limit is 3,000 links an hour, and a process caches a total for up to 1 s.
        execute(f"UPDATE server_usagecounter SET total = 3000 WHERE digest = '{digest}'")
        for api in first, second:
            wait_until(lambda api=api: post_diagram(api, "").status_code == 429, timeout=10)
