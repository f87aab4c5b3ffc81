"""The production settings in docs/deployment.md."""

import re

from tests.servers import NO_SOLVERS, REPOSITORY_ROOT
from tests.storage.databases import Sqlite
from tests.storage.diagram_client import build_model

DEPLOYMENT_DOCS = (REPOSITORY_ROOT / "docs" / "deployment.md").read_text()
SETTINGS = dict(re.findall(r"^(MDPBOARD_H\w+)=(.*)$", DEPLOYMENT_DOCS, re.MULTILINE))


def test_settings_pass_deploy_check_and_migrations_are_current(tmp_path):
    script = """
from django.core.management import call_command
call_command("check", "--deploy", "--fail-level=WARNING")
call_command("makemigrations", "--check")
"""
    assert "no issues (2 silenced)" in Sqlite(tmp_path).run_script(script, **SETTINGS)


def test_https_links_and_redirects_and_usage_stored_at_shutdown(start_server):
    server = start_server(env=SETTINGS | NO_SOLVERS)
    api = server.client
    http_headers = {"Host": "mdp.example.edu"}
    https_headers = {**http_headers, "X-Forwarded-Proto": "https"}
    response = api.post(
        "/api/diagrams/", json={"model": build_model("first")}, headers=https_headers
    )
    assert response.json()["url"].startswith("https://mdp.example.edu/d/")
    assert "max-age=31536000" in response.headers["strict-transport-security"]
    assert (
        api.get("/d/ID", headers=http_headers).headers["location"] == "https://mdp.example.edu/d/ID"
    )
    assert api.get("/", headers={**https_headers, "Host": "other.example"}).status_code == 400

    # The link was counted in memory, less than a flush interval ago.
    server.stop()
    assert (1,) in Sqlite(server.data_directory).execute("SELECT total FROM server_usagecounter")
