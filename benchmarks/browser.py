"""Launches a server and a browser page for the page benchmarks, and checks its values."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Locator, Page, sync_playwright

from tests.chromium import resolve_chromium_path
from tests.servers import Server


@contextmanager
def launch_page() -> Iterator[Page]:
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        server = Server(Path(directory)).start()
        try:
            browser = playwright.chromium.launch(executable_path=resolve_chromium_path(playwright))
            yield browser.new_page(base_url=server.url, viewport={"width": 1440, "height": 900})
        finally:
            server.stop()


def check_displayed_value(element: Locator, expected: float) -> None:
    """Assert that the state or cell `element` shows `expected`, to two decimal places."""
    label = element.get_attribute("aria-label") or ""
    actual = float(label.rpartition(", value ")[2].replace("−", "-"))
    assert abs(actual - expected) <= 0.005 + 1e-9, f"The page shows {label!r}, not {expected}."
