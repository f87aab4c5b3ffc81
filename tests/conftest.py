"""Fixtures for tests that use a server process or a browser."""

import gc
import os
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect

from solver.limits import LIMITS
from tests.browser.charts import disable_plots
from tests.browser.contexts import ContextPool
from tests.chromium import resolve_chromium_path
from tests.servers import INSECURE_HOST, Server

# OpenBLAS threads busy-wait for each other, which stalls layout tests when the cores are shared.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

CHROMIUM_ARGUMENTS = [
    "--disable-gpu",
    # Each context has one renderer process, which its pages share. See contexts.py.
    "--process-per-site",
    "--renderer-process-limit=1",
    "--in-process-gpu",
    f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1",
    # A test's page closes before V8's optimising compilers repay their CPU time.
    "--js-flags=--no-turbofan --no-maglev --no-flush-bytecode --min-semi-space-size=32",
]

# No test inspects pixels, and rasterising them takes a quarter of the browser's CPU time. Without
# memory for tiles, Chromium skips only that step, which leaves screenshots blank.
IS_PARALLEL_RUN = "PYTEST_XDIST_WORKER" in os.environ
if IS_PARALLEL_RUN:
    CHROMIUM_ARGUMENTS.append("--force-gpu-mem-available-mb=0")

# An assertion returns as soon as it holds, so a long timeout only prevents failures under load.
expect.set_options(timeout=20_000)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        is_browser_test = item.path.parent.name == "browser"
        # A test that races with a browser, or with a server's processes, is rerun once.
        if is_browser_test or {"browser", "start_server"} & set(getattr(item, "fixturenames", ())):
            item.add_marker(pytest.mark.flaky(reruns=1))
        # A module's tests run in one process, so that its fixtures are built once.
        if not is_browser_test and not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.path.stem))


def pytest_collection_finish():
    """Exempt the imported modules and the collected tests from each full garbage collection."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Take screenshots on failure only. Playwright's option takes them after every test."""
    try:
        return (yield)
    except Exception:
        if "context_pool" in item.funcargs and not IS_PARALLEL_RUN:
            for index, page in enumerate(item.funcargs["context_pool"].list_pages()):
                with suppress(Error):
                    page.screenshot(path=f"test-results/{item.originalname}-{index}.png")
        raise


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The session-wide server. A traceback in its log fails the session."""
    # Each solver process imports and warms up its own libraries, and two suffice for one test.
    server = Server(tmp_path_factory.mktemp("server"), env={"MDPBOARD_SOLVERS": "2"}).start()
    yield server
    server.stop()
    assert "Traceback" not in server.log, server.log


@pytest.fixture
def api(server):
    """An httpx client of the shared server."""
    return server.client


@pytest.fixture
def start_server(tmp_path_factory):
    """A factory of per-test servers: `start_server("--workers", "2", env={...})`."""
    with ExitStack() as exit_stack:

        def launch_server(*options, env=(), **kwargs):
            # A solver process takes seconds to start, and few tests need more than one.
            env = {"MDPBOARD_SOLVERS": "1", **dict(env)}
            server = Server(tmp_path_factory.mktemp("server"), *options, env=env, **kwargs)
            server.start()
            exit_stack.callback(server.stop)
            return server

        yield launch_server


@pytest.fixture
def server_limits(monkeypatch):
    """Apply the server's default limits to the library in this process."""
    for limit in LIMITS:
        monkeypatch.setattr(limit, "most", limit.server_default)


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args, playwright):
    executable_path = resolve_chromium_path(playwright)
    return {
        **browser_type_launch_args,
        "executable_path": executable_path,
        "args": CHROMIUM_ARGUMENTS,
    }


@pytest.fixture(scope="session")
def base_url(server):
    return server.url


@pytest.fixture(scope="session")
def browser_context_args(browser_context_args):
    # Without a GPU, each frame of the saving indicator's rotation takes CPU time.
    viewport = {"width": 1440, "height": 900}
    return {**browser_context_args, "viewport": viewport, "reduced_motion": "reduce"}


@pytest.fixture
def page_errors():
    """Uncaught errors, CSP violations and requests to external hosts. Any entry fails the test."""
    page_errors = []
    yield page_errors
    assert not page_errors


@pytest.fixture(scope="session")
def context_pool(browser, browser_context_args):
    return ContextPool(browser, browser_context_args)


@pytest.fixture
def new_context(context_pool, page_errors, request):
    """A factory of contexts that report to `page_errors`. Each simulated user needs one context.

    Charts are empty, unless the test is marked `charts` or passes `has_charts=True`.
    """
    has_charts_marker = request.node.get_closest_marker("charts") is not None

    def record_external_request(request):
        url = urlsplit(request.url)
        if url.scheme in ("http", "https") and url.hostname not in ("127.0.0.1", INSECURE_HOST):
            page_errors.append(f"request to {request.url}")

    def record_error(event):
        page_errors.append(event.error.stack or event.error.message)

    def acquire_context(*, has_charts=has_charts_marker, **options):
        listeners = {"weberror": record_error, "request": record_external_request}
        if not has_charts:
            listeners["page"] = disable_plots
        return exit_stack.enter_context(context_pool.acquire(listeners, **options))

    with ExitStack() as exit_stack:
        yield acquire_context
