"""A presenter and a follower whose rendering is recorded, for tests of what a class can see."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.app_page import (
    advance_run,
    get_button,
    read_room_code,
    run_command,
)

RECORD_RENDERING = Path(__file__).with_name("record_rendering.js").read_text()
WAIT_FOR_FRAME = "new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))"
# All learners share their components, so one prediction, one control and one linear learner
# represent these.
SIMILAR_LEARNERS = {
    *("Monte Carlo", "TD(λ)", "n-step TD", "SARSA", "Dyna-Q", "Expected SARSA", "n-step SARSA"),
    *("Double Q-learning", "Monte Carlo control", "Prioritised sweeping", "Linear Q-learning"),
}


class RequestTracker:
    """The unfinished requests of `page`, other than event streams."""

    def __init__(self, page):
        self.page = page
        self.pending = set()
        page.on("request", self._add_request)
        page.on("requestfinished", self._remove_request)
        page.on("requestfailed", self._remove_request)

    def _add_request(self, request):
        if request.resource_type == "document":
            self.pending.clear()
        elif request.resource_type != "eventsource":
            self.pending.add(request)

    def _remove_request(self, request):
        self.pending.discard(request)

    def wait_until_idle(self):
        self.page.evaluate(WAIT_FOR_FRAME)
        while self.pending:
            next(iter(self.pending)).response()
            self.page.evaluate(WAIT_FOR_FRAME)


def stop_projection(page):
    # Escape first ends a blank screen, then closes the fields and the key list.
    while page.locator(".projection").count():
        page.keyboard.press("Escape")


class Classroom:
    """Opens a room from the editor in `presenter`, and joins it in `follower_context`."""

    def __init__(self, presenter, follower_context, api):
        self.presenter, self.follower, self.api = presenter, follower_context.new_page(), api
        self._presenter_requests = RequestTracker(presenter)
        self._follower_requests = RequestTracker(self.follower)
        run_command(presenter, "Open a room")
        code = read_room_code(presenter)
        self.follower.add_init_script(RECORD_RENDERING)
        self.follower.goto(f"/r/{code}")
        self.room_id = self.follower.url.rsplit("/", 1)[1]
        expect(self.follower.get_by_role("banner")).to_contain_text("Following live")

    def wait_until_synced(self):
        """Wait until the follower has the presenter's view, and the results for it."""
        self._presenter_requests.wait_until_idle()
        version = self.api.get(f"/api/rooms/{self.room_id}/").json()["version"]
        self.follower.wait_for_function("(version) => roomVersion >= version", arg=version)
        self._follower_requests.wait_until_idle()

    def take_records(self):
        """Return what the follower has rendered since the last call, or since it loaded."""
        self.wait_until_synced()
        return json.loads(self.follower.evaluate("takeRecords()"))

    def ask_question(self, state, kind):
        self.presenter.get_by_label("State to ask about").select_option(label=state)
        get_button(self.presenter, f"Ask for its {kind}").click()
        question = self.follower.get_by_role("region", name="Question")
        expect(question).to_contain_text(state)
        return question

    def start_projection(self):
        get_button(self.presenter, "Present").click()
        expect(self.presenter.locator(".projection .room")).to_be_attached()

    def stop_projection(self):
        stop_projection(self.presenter)

    def list_presenter_keys(self):
        """Return the projection's shortcuts that are characters, from its key list."""
        self.presenter.keyboard.press("?")
        key_list = self.presenter.get_by_role("region", name="Keys")
        expect(key_list).to_be_visible()
        keys = key_list.locator("kbd").all_inner_texts()
        self.presenter.keyboard.press("?")
        return [key.lower() for key in keys if re.fullmatch(r"[!-~]", key)]


def visit_panel_views(page, skipped_labels=()):
    """Open each tab, analysis and algorithm that the side panel lists, and yield its name.

    An algorithm is stepped twice, unless it is in `skipped_labels`. Nothing is listed here, so new
    features are visited too.
    """
    panel = page.get_by_role("complementary", name="Side panel")
    for tab in panel.get_by_role("tab").all():
        tab.click()
        expect(panel.get_by_role("tabpanel")).to_contain_text(re.compile(r"\w{3}"))
        yield tab.inner_text()
        if tab.inner_text() == "Grid":
            continue  # Its lists edit the model.
        analyses = panel.get_by_role("combobox", name="Analysis")
        for label in analyses.locator("option").all_inner_texts():
            analyses.select_option(label=label)
            yield label
        for selector in panel.locator("select:not([aria-label=Analysis])").all():
            for label in selector.locator("option").all_inner_texts():
                if label in skipped_labels:
                    continue
                selector.select_option(label=label)
                for _ in range(2):
                    advance_run(page)
                    yield label
