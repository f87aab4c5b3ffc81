"""Finds the browser for tests and benchmarks."""

import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Playwright

CHROMIUM_EXECUTABLES = [
    # The headless shell opens a page much faster than the full browser.
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
]


def resolve_chromium_path(playwright: Playwright) -> str | None:
    """Return the system's Chromium, or else None for Playwright's, installing it if necessary."""
    executable_path = next(filter(None, map(shutil.which, CHROMIUM_EXECUTABLES)), None)
    if not executable_path and not Path(playwright.chromium.executable_path).exists():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    return executable_path
