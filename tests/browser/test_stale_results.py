"""A number on screen belongs to the model on screen, or is marked as stale with the reason."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.app_page import (
    advance_run,
    expect_values,
    get_button,
    get_messages,
    submit_field,
)
from tests.browser.canvas import Canvas
from tests.browser.classroom import SIMILAR_LEARNERS
from tests.browser.persistence import SharedDiagram
from tests.servers import wait_until

# Returns each text with a digit that is displayed as a current result. Inputs are excluded: the
# settings, and the model's own numbers on the drawing. With `includeSolution` false, so is whatever
# comes from the solution alone, which is outside the innermost boundaries of the Values tab.
LIST_CURRENT_NUMBERS = """(includeSolution) => {
  const isFaded = (element) => {
    if (!element) return false;
    const { opacity, fillOpacity } = getComputedStyle(element);
    return opacity < 0.5 || fillOpacity < 0.5 || isFaded(element.parentElement);
  };
  const containers = [".result-boundary:not(:has(.result-boundary))"];
  if (includeSolution) containers.push(".result-boundary");
  if (includeSolution || document.querySelector(".caption .button")) {
    containers.push("main .value", "main .computed");
  }
  return [...document.querySelectorAll(`:is(${containers}), :is(${containers}) *`)]
    .filter((element) => !element.closest(".run-settings") && element.checkVisibility())
    .filter((element) => !isFaded(element))
    .flatMap((element) => [...element.childNodes])
    .filter((node) => node.nodeType === Node.TEXT_NODE && /\\d/.test(node.data))
    .map((node) => node.data);
}"""
SOLVE_PATH = "/api/solve/"
UNREACHABLE_MESSAGE = "The server cannot be reached."


class Network:
    """Holds or fails the page's requests to the solver."""

    def __init__(self, page):
        self.page = page
        self.is_intercepted = lambda _url: False
        self.is_failing = False
        self.held_routes = []
        page.route("**/api/*/", self.handle_route)

    def handle_route(self, route):
        if route.request.method != "POST" or not self.is_intercepted(route.request.url):
            route.continue_()
        elif self.is_failing:
            route.abort()
        else:
            self.held_routes.append(route)

    def hold_requests(self, is_intercepted):
        self.is_intercepted, self.is_failing = is_intercepted, False
        self.release_routes()

    def fail_requests(self):
        self.is_failing = True
        self.release_routes()

    def restore(self):
        self.hold_requests(lambda _url: False)

    def release_routes(self):
        routes, self.held_routes = self.held_routes, []
        for route in routes:
            self.handle_route(route)


def open_tab(page, label):
    page.get_by_role("tab", name=label, exact=True).click()
    # A tab's code loads on first use.
    expect(page.get_by_role("tabpanel").locator("> *").first).to_be_attached()


def iterate_registered_views(page):
    """Open each tab, algorithm and analysis that the page offers, and yield its label."""
    panel = page.get_by_role("tabpanel")
    for tab_label in page.get_by_role("tab").all_inner_texts():
        open_tab(page, tab_label)
        algorithms = panel.get_by_role("combobox", name=re.compile("^(Algorithm|Method)$"))
        analyses = panel.get_by_role("combobox", name="Analysis")
        if algorithms.count():
            for label in algorithms.locator("option").all_inner_texts():
                if label in SIMILAR_LEARNERS:
                    continue
                algorithms.select_option(label=label)
                advance_run(page)
                expect(get_button(page, "Back to values")).to_be_visible()
                advance_run(page)
                yield label
            get_button(page, "Back to values").click()
        elif analyses.count():
            for label in analyses.locator("option").all_inner_texts():
                analyses.select_option(label=label)
                wait_until_current(page)
                # An analysis's toggle buttons put its columns on the drawing.
                columns = panel.locator(".results button[aria-pressed=false]")
                if columns.count():
                    columns.first.click()
                yield label
        elif panel.locator(".result-boundary").count():
            yield tab_label


def wait_until_current(page):
    page.wait_for_function(f"() => ({LIST_CURRENT_NUMBERS})(false).length > 0")
    expect(page.locator(".results .section").first).to_be_visible()
    expect(page.locator(".results .chart:not(:has(.main-svg))")).to_have_count(0)
    # A section that is scrolled away stays stale.
    outdated = ":is([data-stale=true], [aria-busy=true]):not([data-on-screen=false] *)"
    expect(page.locator(f"{outdated}, .result-status")).to_have_count(0)


def expect_no_current_numbers(page, view_label, *, include_solution):
    def list_numbers():
        return page.evaluate(LIST_CURRENT_NUMBERS, include_solution)

    # The requests are held or failing, so an old number that stays current never goes away.
    try:
        wait_until(lambda: not list_numbers())
    except AssertionError:
        pytest.fail(f"{view_label} displays old numbers as current: {list_numbers()}")


@pytest.mark.charts
@pytest.mark.slow
def test_no_registered_view_displays_an_old_number_as_current(page, api):
    network = Network(page)
    entry = api.get("/api/examples/racing-car/").json()
    step = {"from": "cool", "action": "fast", "to": "warm", "reward": 2}
    entry["model"]["episodes"] = [{"steps": [step]}]
    page.route("**/api/examples/racing-car/", lambda route: route.fulfill(json=entry))
    page.goto("/examples/racing-car?layers=rewards.values.q&state=cool&episodes=20")
    expect_values(page, {"cool": "2"})
    status = get_messages(page).locator(".result-status")
    view_labels = []
    for label in iterate_registered_views(page):
        view_labels.append(label)
        wait_until_current(page)

        network.hold_requests(lambda _url: True)
        change_reward(page, len(view_labels) + 1)
        expect(status).to_contain_text("out of date: the model has changed")
        expect_no_current_numbers(page, label, include_solution=True)

        with page.expect_response(f"**{SOLVE_PATH}"):
            network.hold_requests(lambda url: not url.endswith(SOLVE_PATH))
        wait_for_held_request(page, network)
        expect(status).to_contain_text("out of date: the model has changed")
        expect_no_current_numbers(page, label, include_solution=False)

        network.fail_requests()
        expect(status).to_contain_text(f"{UNREACHABLE_MESSAGE} Values are out of date")
        expect_no_current_numbers(page, label, include_solution=False)

        network.restore()
        wait_until_current(page)
    assert {"Values", "Finite horizon", "Q-learning", "Linear program", "Episodes"} <= set(
        view_labels
    )


def wait_for_held_request(page, network):
    def get_held_routes():
        # Playwright runs route handlers only during one of its own calls.
        page.evaluate("null")
        return network.held_routes

    wait_until(get_held_routes)


def change_reward(page, reward):
    """Edit a reward, on which every result depends. The thresholds do not depend on γ."""
    canvas = Canvas(page)
    canvas.edit_label(canvas.get_action_dot("cool", "slow"), f"slow +{reward}")


@pytest.mark.charts
def test_changed_settings_are_given_as_the_reason(page):
    network = Network(page)
    page.goto("/examples/cliff-walking?tab=learn&algorithm=q_learning&episodes=20&sweep=20")
    expect(get_messages(page)).to_contain_text("after 20 episodes")
    wait_until_current(page)
    network.hold_requests(lambda _url: True)
    submit_field(page, "Step size α", "0.5")
    expect(get_messages(page)).to_contain_text("out of date: the settings have changed")
    expect_no_current_numbers(page, "Q-learning", include_solution=True)
    network.restore()
    wait_until_current(page)


def test_unreachable_server_is_reported_without_an_edit(page, api):
    diagram = SharedDiagram(api, api.get("/api/examples/racing-car/").json()["model"])
    page.goto(diagram.view_link)
    expect_values(page, {"cool": "2"})
    expect(page.get_by_text("View only live")).to_be_visible()
    page.route("**/api/**", lambda route: route.abort())
    for tab_label in ("Learn", "Iterate"):
        open_tab(page, tab_label)
        get_button(page, "Next step").click()
        expect(get_messages(page)).to_contain_text(f"{UNREACHABLE_MESSAGE} Trying again…")
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.get_by_text("View only offline")).to_be_visible()
    page.unroute("**/api/**")
    expect(get_messages(page)).to_contain_text("Policy evaluation, sweep 0")
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.get_by_text("View only live")).to_be_visible()


def test_tidy_reports_its_progress_and_failure(page):
    network = Network(page)
    page.goto("/examples/racing-car")
    expect_values(page, {"cool": "2"})
    network.hold_requests(lambda url: url.endswith("/api/layout/"))
    page.keyboard.press("Shift+T")
    expect(get_messages(page)).to_contain_text("Tidying…")
    network.fail_requests()
    expect(get_messages(page)).to_contain_text(UNREACHABLE_MESSAGE)
    expect(get_messages(page)).not_to_contain_text("Tidying…")
