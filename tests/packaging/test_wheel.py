"""The wheel contains the whole app. For speed, it uses this environment's dependencies."""

import re
import subprocess
import sys
import zipfile

import pytest
from uv import find_uv_bin

from tests.api.models import assert_solves
from tests.servers import REPOSITORY_ROOT


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    output_directory = tmp_path_factory.mktemp("wheel")
    build_command = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target",
        "wheel",
        "--directory",
        output_directory,
    ]
    subprocess.run(build_command, cwd=REPOSITORY_ROOT, check=True)
    [wheel] = output_directory.glob("*.whl")
    return wheel


def test_wheel_contains_only_mdpsite_and_solver(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {
        "mdpsite",
        "solver",
    }
    assert "solver/py.typed" in names


@pytest.mark.parametrize("directory", ["solver", "mdpsite", "docs", "templates"])
def test_wheel_contains_every_file_of(directory, wheel):
    """Grammars, examples, templates and pictures are read at run time, like the modules."""
    source_paths = {
        path.relative_to(REPOSITORY_ROOT).as_posix().removeprefix("mdpsite/")
        for path in (REPOSITORY_ROOT / directory).rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(wheel) as archive:
        packed_paths = {name.removeprefix("mdpsite/") for name in archive.namelist()}
    assert source_paths
    assert source_paths - packed_paths == set()


@pytest.mark.slow
def test_installed_command_serves_app_outside_checkout(wheel, tmp_path, start_server):
    target = tmp_path / "installed"
    options = ["--quiet", "--no-cache", "--no-deps", "--no-index", "--python", sys.executable]
    subprocess.run(
        [find_uv_bin(), "pip", "install", *options, "--target", target, wheel], check=True
    )

    client = start_server(
        command=[target / "bin" / "mdpboard"],
        cwd=tmp_path,
        env={"PYTHONPATH": str(target), "PATH": ""},
    ).client

    assert_solves(client)
    assert client.get("/api/examples/student-mdp/").status_code == 200
    assert "Open the whiteboard" in client.get("/nowhere").text
    for page in ("/", "/api/docs/", "/manual/tutorial"):
        assets = re.findall(r'"(/static/[^"]+)"', client.get(page).text)
        assert {client.get(asset).status_code for asset in assets} == {200}
