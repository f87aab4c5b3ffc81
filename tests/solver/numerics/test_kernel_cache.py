"""Tests where the compiled kernels are cached, and that no small model waits for the compiler."""

import os
import shutil
import subprocess
import sys
import tempfile
from unittest.mock import Mock

import psutil
import pytest
from filelock import FileLock

from solver.numerics import kernel_cache, kernel_loader
from tests.servers import REPOSITORY_ROOT, has_exited, wait_until

# 300 states with a reward of 1 a step at γ = 0.9 are worth 10 each.
SOLVE_SCRIPT = """
import sys, numpy, psutil, solver
P = numpy.roll(numpy.eye(300), 1, axis=1)[None]
result = solver.solve(solver.Model.from_arrays(P, numpy.ones((300, 1)), 0.9))
assert abs(result.values - 10).max() <= result.error_bound <= 1e-6
print("numba" in sys.modules, *(child.pid for child in psutil.Process().children()))
"""
WARM_UP_SCRIPT = """
import sys, solver.endpoints
solver.endpoints.warm_up()
print("numba" in sys.modules)
"""
find_cache_directory = kernel_cache.find_cache_directory.__wrapped__


def run_script(script, cache_root):
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(cache_root)}
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, env=environment, cwd=REPOSITORY_ROOT, text=True).split()


@pytest.fixture
def unwritable_path(tmp_path, monkeypatch):
    """Point the configured and the user's cache below a file, where even root cannot write."""
    path = tmp_path / "file"
    path.touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(path))
    monkeypatch.setattr(kernel_cache, "user_cache_path", lambda *_, **__: path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return path


def test_digest_depends_on_every_source_but_not_on_its_location(tmp_path):
    sources = kernel_cache.PACKAGE_DIRECTORY / "numerics/compiled"
    copy = shutil.copytree(sources, tmp_path / "compiled")
    digests = [kernel_cache.compute_kernel_digest(copy)]
    assert digests == [kernel_cache.compute_kernel_digest(sources)]
    for source in copy.glob("*.py"):
        source.write_bytes(source.read_bytes() + b"\n")
        digests.append(kernel_cache.compute_kernel_digest(copy))
    assert len(set(digests)) == len(digests) > 10


@pytest.mark.usefixtures("unwritable_path")
def test_temporary_directory_is_used_only_while_it_is_private(tmp_path):
    root = find_cache_directory().parent
    assert root == tmp_path / f"mdpboard-cache-{os.getuid()}"
    root.chmod(0o777)
    assert find_cache_directory() is None


def test_kernels_run_without_any_cache(unwritable_path):
    script = (
        "import numpy; from solver.numerics import kernel_cache\n"
        "kernel_cache.find_cache_directory = lambda *_: None\n"
        f"{SOLVE_SCRIPT}"
        "from solver.numerics.compiled.packed_mdp import find_min_max\n"
        "print(*find_min_max(numpy.array([2.0, 1.0])))"
    )
    assert run_script(script, unwritable_path) == ["False", "1.0", "2.0"]


@pytest.mark.slow
def test_compiler_outlives_the_solve_and_its_cache_serves_only_float_solves(tmp_path):
    kernel_loader.compile_kernels()
    complete_directory = kernel_cache.find_cache_directory()
    directory = tmp_path / complete_directory.name
    directory.mkdir()
    # Holding the lock simulates another process that is compiling.
    with FileLock(directory / "lock"):
        has_numba, compiler_pid = run_script(SOLVE_SCRIPT, tmp_path)
        compiler = psutil.Process(int(compiler_pid))
        assert has_numba == "False"
        assert not has_exited(compiler)
        assert os.getsid(compiler.pid) == compiler.pid
        ignore = shutil.ignore_patterns("lock")
        shutil.copytree(complete_directory, directory, ignore=ignore, dirs_exist_ok=True)
    modification_times = {path: path.stat().st_mtime_ns for path in directory.glob("*.nb?")}

    wait_until(lambda: has_exited(compiler))
    # Even with a complete cache, exact solves and importing the handlers do not import numba.
    assert run_script(WARM_UP_SCRIPT + SOLVE_SCRIPT, tmp_path) == ["False", "True"]
    assert {path: path.stat().st_mtime_ns for path in directory.glob("*.nb?")} == modification_times


@pytest.mark.parametrize(("state_count", "waits"), [(25_000, False), (25_001, True)])
def test_only_very_large_models_wait_for_the_compiler(state_count, waits, tmp_path, monkeypatch):
    start_compiler = Mock()
    monkeypatch.setattr(kernel_loader, "_start_compiler", start_compiler)
    monkeypatch.setattr(kernel_loader, "_loaded_sets", set())
    monkeypatch.setattr(kernel_loader, "compile_kernels", Mock())
    monkeypatch.setattr(kernel_loader, "find_cache_directory", lambda _: tmp_path)
    kernel_loader.request_kernels(state_count)
    start_compiler.assert_called_once()
    assert start_compiler.return_value.wait.called == waits
