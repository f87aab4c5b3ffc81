"""The mdpboard command: startup, shutdown and startup errors."""

import subprocess
import sys

import psutil
import pytest

from tests.api.models import assert_solves
from tests.servers import (
    MDPBOARD_COMMAND,
    NO_SOLVERS,
    REPOSITORY_ROOT,
    get_clean_environment,
    has_exited,
    wait_until,
)


def run_command(*command, **settings):
    environment = get_clean_environment() | settings
    return subprocess.run(
        command, cwd=REPOSITORY_ROOT, env=environment, capture_output=True, text=True, check=False
    )


def test_help_imports_no_slow_module():
    result = run_command(sys.executable, "-X", "importtime", "-m", "mdpsite", "--help")
    imported_modules = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "--no-browser" in result.stdout
    assert "typer" in imported_modules
    assert not imported_modules & {"django", "numpy", "pydantic", "rich", "uvicorn"}


def test_version_option_prints_version():
    assert run_command(*MDPBOARD_COMMAND, "--version").stdout.startswith("mdpboard 0.")


def test_port_in_use_reports_error(server):
    result = run_command(*MDPBOARD_COMMAND, "--port", str(server.port))
    assert result.returncode == 1
    assert f"Port {server.port} is in use" in result.stderr
    assert f"--port {server.port + 1}" in result.stderr


def test_request_threads_are_started_before_a_burst(server):
    # The default queue size is 400.
    wait_until(lambda: psutil.Process(server.process.pid).num_threads() > 400, timeout=20)


def test_invalid_data_directory_reports_error(tmp_path):
    (tmp_path / "file").touch()
    result = run_command(
        *MDPBOARD_COMMAND, "--port", "0", MDPBOARD_DATA=str(tmp_path / "file" / "data")
    )
    assert result.returncode == 1
    assert "MDPBOARD_DATA" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("MDPBOARD_MAX_STATES", "lots", "must be a whole number above 0, not 'lots'"),
        ("MDPBOARD_SOLVERS", "2.5", "must be a whole number of at least 0, not '2.5'"),
        ("MDPBOARD_TIME_LIMIT", "nan", "must be a number of at least 0, not 'nan'"),
    ],
)
def test_invalid_number_in_setting_reports_its_variable(tmp_path, name, text, expected):
    settings = {"MDPBOARD_DATA": str(tmp_path), name: text}
    result = run_command(*MDPBOARD_COMMAND, "--no-browser", "--port", "0", **settings)
    assert result.returncode == 1
    assert result.stderr.endswith(f"A setting is invalid: {name} {expected}.\n")
    assert "Traceback" not in result.stderr


@pytest.mark.slow
def test_no_process_outlives_two_web_processes_and_restart_reuses_secret_key(start_server):
    server = start_server("--workers", "2")
    assert_solves(server.client)
    # Two web processes, a solver and on Linux a fork server for each, and the resource tracker.
    wait_until(lambda: len(server.list_descendants()) == (7 if sys.platform == "linux" else 5))
    descendants, key_file = server.list_descendants(), server.data_directory / "secret-key"
    key = key_file.read_text()

    server.process.kill()
    server.process.wait()
    wait_until(lambda: all(map(has_exited, descendants)), timeout=10)

    # test_pool.py sends SIGINT to a server with solvers.
    env = NO_SOLVERS | {"MDPBOARD_DATA": str(server.data_directory)}
    restarted = start_server("--workers", "2", env=env)
    descendants = restarted.list_descendants()
    assert restarted.stop() == 0
    wait_until(lambda: all(map(has_exited, descendants)), timeout=20)
    assert key_file.read_text() == key
    assert len(key) >= 50
    assert key_file.stat().st_mode & 0o077 == 0
