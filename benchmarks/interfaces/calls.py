"""A feature's call through each interface."""

import itertools
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any, NamedTuple

import httpx
import orjson
from playwright.sync_api import Page

from tests.browser.classroom import RequestTracker
from tests.servers import MDPBOARD_COMMAND

IS_RENDERED = """() => !document.querySelector(
  "[aria-busy=true], .formula:empty, .chart:not(:has(.main-svg))")"""

# Extracts the output from a JSON response: a path of keys, or a function.
Extractor = tuple[str | int, ...] | Callable[[Any], Any]
# The part of a call that is timed. It returns the output.
Job = Callable[[], Any]


@dataclass
class Session:
    """The server's client, a page of that server, and a directory for files."""

    client: httpx.Client
    page: Page
    requests: RequestTracker
    directory: Path
    _file_numbers: itertools.count = field(default_factory=itertools.count)

    def write_file(self, name: str, data: bytes) -> Path:
        path = self.directory / f"{next(self._file_numbers)}-{name}"
        path.write_bytes(data)
        return path

    def post_json(self, path: str, body: Any, key: str | None = None) -> Any:
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        return parse_response(self.client.post(path, content=orjson.dumps(body), headers=headers))

    def wait_for_response(self, path: str, action: Callable[[], object]) -> Job:
        """Perform `action`, and wait until the page has shown the response to `path`.

        Returns:
            A function that returns that response, so that copying it out is not timed.
        """
        with self.page.expect_response(lambda response: path in response.url) as event:
            action()
        self.requests.wait_until_idle()
        self.page.wait_for_function(IS_RENDERED)
        assert event.value.ok, event.value.text()
        return event.value.json


# Performs the untimed setup, such as writing a file, and returns the timed job.
Call = Callable[[Session], Job]


class Deferred(NamedTuple):
    """An output that is extracted after the timer has stopped."""

    get_output: Job


class Case(NamedTuple):
    """One input of a feature, with its call through each interface that offers the feature.

    `expected` is the output by construction or by a closed form, or None if none is known.
    """

    size: str
    expected: Any = None
    python: Call | None = None
    http: Call | None = None
    command: Call | None = None
    page: Call | None = None


def parse_response(response: httpx.Response) -> Any:
    assert response.is_success, response.text
    return orjson.loads(response.content)


def read_output(data: Any, extractor: Extractor) -> Any:
    return extractor(data) if callable(extractor) else reduce(getitem, extractor, data)


def call_endpoint(endpoint: str, body: Mapping[str, Any], extractor: Extractor) -> Call:
    def prepare_request(session: Session) -> Job:
        content = orjson.dumps(body)

        def send_request() -> Deferred:
            response = session.client.post(f"/api/{endpoint}/", content=content)
            return Deferred(lambda: read_output(parse_response(response), extractor))

        return send_request

    return prepare_request


def upload_file(name: str, data: bytes, extractor: Extractor) -> Call:
    def send_file(session: Session) -> Deferred:
        response = session.client.post("/api/import/", files={"file": (name, data)})
        return Deferred(lambda: read_output(parse_response(response), extractor))

    return lambda session: lambda: send_file(session)


def run_command(*arguments: object) -> bytes:
    """Run `mdpboard` in a new process, and return its standard output."""
    command = [*MDPBOARD_COMMAND, *map(str, arguments)]
    process = subprocess.run(command, capture_output=True, check=False)
    assert process.returncode == 0, process.stderr.decode()
    return process.stdout


def call_command(document: Any, arguments: Sequence[str], extractor: Extractor) -> Call:
    """Run the subcommand `arguments[0]` on a file of `document`, with `--json`."""

    def prepare_command(session: Session) -> Job:
        path = session.write_file("model.json", orjson.dumps(document))
        subcommand, *options = arguments
        return lambda: read_output(
            orjson.loads(run_command(subcommand, path, *options, "--json")), extractor
        )

    return prepare_command


def visit_page(session: Session, url: str, api_path: str, extractor: Extractor) -> Job:
    """Return the job that loads `url`. Its output is in the page's response from `api_path`."""
    session.page.goto("about:blank")

    def load_page() -> Deferred:
        get_response = session.wait_for_response(api_path, lambda: session.page.goto(url))
        return Deferred(lambda: read_output(get_response(), extractor))

    return load_page


def open_view(document: Any, query: str, endpoint: str, extractor: Extractor) -> Call:
    """Open a link to `document` at the view `query`, which calls `endpoint`."""

    def prepare_link(session: Session) -> Job:
        url = session.post_json("/api/diagrams/", {"model": document})["url"]
        return visit_page(session, f"{url}?{query}", f"/api/{endpoint}/", extractor)

    return prepare_link


def choose_file(name: str, data: bytes, extractor: Extractor) -> Call:
    """Choose a file in the page's dialog, which then previews it."""

    def open_dialog(session: Session) -> Job:
        page, path = session.page, session.write_file(name, data)
        session.wait_for_response("/api/solve/", lambda: page.goto("/examples/student-mdp"))
        page.keyboard.press("Alt+o")
        file_input = page.get_by_role("dialog").locator("input[type=file]")
        file_input.wait_for(state="attached")

        def submit_file() -> Deferred:
            get_response = session.wait_for_response(
                "/api/import/", lambda: file_input.set_input_files(path)
            )
            return Deferred(lambda: read_output(get_response(), extractor))

        return submit_file

    return open_dialog
