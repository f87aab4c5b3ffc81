"""Opening a model in the editor from the command line and from Python."""

import re
import subprocess
import sys

import psutil
import pytest
from playwright.sync_api import expect

from tests.servers import (
    MDPBOARD_COMMAND,
    REPOSITORY_ROOT,
    get_clean_environment,
    has_exited,
    wait_until,
)

NOTEBOOK_SCRIPT = """
import solver
editor = solver.Model.from_arrays([[1]], [2], 0.5).edit(browser=False)
print(editor.url, flush=True)
while input():
    print(editor.current_model().title, flush=True)
"""


def test_open_command_loads_invalid_model_in_running_server(page, server, tmp_path):
    file = tmp_path / "coin.csv"
    file.write_text("from,to,probability\nheads,heads,0.5\nheads,tails,0.2\n")
    result = subprocess.run(
        [*MDPBOARD_COMMAND, "open", file, "--port", str(server.port), "--no-browser"],
        cwd=REPOSITORY_ROOT,
        env=get_clean_environment() | {"MDPBOARD_DATA": str(server.data_directory)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert "0.7" in result.stderr
    page.goto(re.search(r"http\S+", result.stdout)[0])
    expect(page.locator("[aria-label^='State heads']")).to_be_visible()
    expect(page.get_by_text("add up to 0.7").first).to_be_visible()


@pytest.mark.slow
def test_python_editor_returns_edits_and_exits_with_parent_process(page, tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", NOTEBOOK_SCRIPT],
        cwd=REPOSITORY_ROOT,
        env=get_clean_environment() | {"TMPDIR": str(tmp_path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:

        def read_title():
            print("title?", file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        page.goto(process.stdout.readline().strip())
        expect(page.locator("[aria-label^='State 0']")).to_contain_text("4")
        page.get_by_role("heading", level=1).get_by_role("button").click()
        page.keyboard.type("Loop\n")
        wait_until(lambda: read_title() == "Loop")
        child_processes = psutil.Process(process.pid).children(recursive=True)
        page.close()
        process.kill()
    assert child_processes
    wait_until(lambda: all(map(has_exited, child_processes)), timeout=20)
