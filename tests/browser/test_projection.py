"""Projection mode. Expected values are from Silver, and from Russell and Norvig."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.app_page import (
    expect_values,
    get_button,
    get_equation,
    get_field,
    get_room_panel,
    get_state,
    open_student_mdp,
    press_keys,
    read_drafts,
    submit_field,
    switch_to_example,
)
from tests.browser.classroom import RequestTracker, stop_projection
from tests.browser.layout import FIND_OVERLAPS, FIND_SMALL_TEXT, WAIT_FOR_LAYOUT
from tests.browser.persistence import SharedDiagram, expect_discount

GRAPHS = [
    "student-mdp",
    "student-mrp",
    "recycling-robot",
    "racing-car",
    "forest",
    "random-walk",
    "inventory",
    "tsitsiklis-van-roy",
]
GRIDS = ["grid-4x3", "grid-5x5", "zhao-5x5", "cliff-walking"]
GRID_4X3_NAMES = [f"({x},{y})" for y in (3, 2, 1) for x in (1, 2, 3, 4) if (x, y) != (2, 2)]


def start_projection(page, *keys):
    get_button(page, "Present").click()
    expect(page.get_by_role("group", name="Projection controls")).to_be_attached()
    press_keys(page, *keys)
    expect(get_equation(page).locator(".katex").first).to_be_attached()
    page.evaluate(WAIT_FOR_LAYOUT)


def iterate_examples(page, api, names):
    """Open each of the examples `names` in the editor on a full HD screen, and yield its name."""
    page.set_viewport_size({"width": 1920, "height": 1080})
    page.goto("/examples/dice-game?panel=false")
    expect(get_state(page, "in")).to_be_visible()
    for name in names:
        stop_projection(page)
        switch_to_example(page, name, api.get(f"/api/examples/{name}/").json()["model"]["title"])
        expect(page.get_by_label(re.compile("^State .*, value ")).first).to_be_visible()
        yield name


@pytest.mark.charts
@pytest.mark.slow
def test_textbook_models_have_no_text_under_24_px_and_no_overlaps(page, api):
    violations = {}
    for name in iterate_examples(page, api, GRAPHS + GRIDS):
        # An example that opens on a run shows no equation until "x" ends the run.
        start_projection(page, "x")
        violations[name] = page.evaluate(FIND_SMALL_TEXT, 24)
        if name in GRAPHS:
            violations[name] += page.evaluate(FIND_OVERLAPS)
        press_keys(page, "c")
        expect(page.locator(".projection .plot .xtick").first).to_be_attached()
        page.evaluate(WAIT_FOR_LAYOUT)
        violations[f"{name}, with a chart"] = page.evaluate(FIND_SMALL_TEXT, 24)
        if name in GRAPHS:
            violations[f"{name}, with a chart"] += page.evaluate(FIND_OVERLAPS)
    assert {name: entries for name, entries in violations.items() if entries} == {}

    # The longest equation has four actions and decimal values.
    page.goto("/examples/grid-4x3?panel=false&values=policy&sweep=3")
    start_projection(page)
    assert page.evaluate(FIND_SMALL_TEXT, 24) == []
    expect(page.locator(".cell-labels text:not(.cell-reward)")).to_have_text(GRID_4X3_NAMES)
    press_keys(page, "m")
    matrices = page.get_by_role("table", name="Matrices and values")
    expect(matrices.locator(".column-names th")).to_have_text(GRID_4X3_NAMES)
    expect(matrices.get_by_role("rowheader")).to_have_text(GRID_4X3_NAMES)
    page.evaluate(WAIT_FOR_LAYOUT)
    assert page.evaluate(FIND_SMALL_TEXT, 24) == []
    press_keys(page, "-", "-", "-")
    page.evaluate(WAIT_FOR_LAYOUT)
    assert page.evaluate(FIND_SMALL_TEXT, 24)


def find_small_text_beside_panes(page, requests):
    """Project each analysis and a room, and return the violations of each that has any."""
    start_projection(page)
    press_keys(page, "a")
    pane = page.get_by_label("Beside the diagram")
    buttons = pane.get_by_role("group", name="Analysis").get_by_role("button")
    expect(buttons.first).to_be_attached()
    violations = {}
    for label in buttons.all_inner_texts():
        expect(buttons.get_by_text(label, exact=True)).to_have_attribute("aria-pressed", "true")
        expect(pane.locator(".section, .unsolved").first).to_be_visible()
        expect(pane.locator(".chart:not(:has(.main-svg))")).to_have_count(0)
        requests.wait_until_idle()
        page.evaluate(WAIT_FOR_LAYOUT)
        violations[label] = page.evaluate(FIND_SMALL_TEXT, 24)
        press_keys(page, "a")
    press_keys(page, "l")
    expect(get_room_panel(page)).to_contain_text("0 here")
    requests.wait_until_idle()
    page.evaluate(WAIT_FOR_LAYOUT)
    violations["Room"] = page.evaluate(FIND_SMALL_TEXT, 24)
    press_keys(page, "c")
    expect(pane.locator(".main-svg").first).to_be_visible()
    page.evaluate(WAIT_FOR_LAYOUT)
    violations["Room and chart"] = page.evaluate(FIND_SMALL_TEXT, 24)
    press_keys(page, "c")
    get_button(page, "Close the room").click()
    get_button(page, "Yes, close it for everyone").click()
    expect(get_room_panel(page)).to_have_count(0)
    return {label: entries for label, entries in violations.items() if entries}


@pytest.mark.charts
@pytest.mark.slow
def test_no_text_is_under_24_px_beside_an_analysis_or_a_room(page, api):
    """These are the tallest and the widest graph and grid."""
    names = ["student-mdp", "random-walk", "grid-4x3", "cliff-walking"]
    requests = RequestTracker(page)
    for name in iterate_examples(page, api, names):
        assert find_small_text_beside_panes(page, requests) == {}, name


@pytest.mark.charts
def test_presenter_keys_step_hide_and_reveal_values(page):
    open_student_mdp(page)
    press_keys(page, "p")
    expect(get_equation(page)).to_contain_text("Class 1")
    expect(get_button(page, "Undo")).to_have_count(0)
    assert page.evaluate("document.fullscreenElement !== null")
    initial_box = get_state(page, "Sleep").locator(".body").bounding_box()

    press_keys(page, "o", "PageDown", "ArrowRight", "Space", "ArrowDown")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Value iteration, sweep 3")
    expect_values(page, {"Class 1": "6", "Facebook": "−1"})
    expect(get_equation(page)).to_contain_text("−2+1⋅8")
    press_keys(page, "b")
    expect(page.get_by_label("Blank screen")).to_be_visible()
    # The first key press only dismisses the blank screen.
    press_keys(page, "PageUp", "PageUp")
    expect_values(page, {"Class 1": "−1", "Class 2": "8"})
    press_keys(page, "s", "PageDown")
    expect_values(page, {"Class 1": "6"})
    expect(get_equation(page)).to_contain_text("−2+1⋅8")
    assert get_state(page, "Sleep").locator(".body").bounding_box() == initial_box

    press_keys(page, "x", "h", "c")
    side_pane = page.get_by_label("Beside the diagram")
    expect(side_pane).to_contain_text("waits until all values are revealed")
    expect_values(page, {"Class 1": "hidden", "Class 3": "hidden"})
    expect(page.locator(".best, .worse, .equation-line")).to_have_count(0)
    fills = page.locator(".body").evaluate_all("all => all.map((e) => getComputedStyle(e).fill)")
    assert len(set(fills)) == 1
    get_state(page, "Class 3").click()
    press_keys(page, "r")
    expect_values(page, {"Class 1": "6", "Class 2": "hidden", "Class 3": "10"})
    expect(page.locator(".action.best")).to_have_count(2)
    press_keys(page, "o", "m")
    values = ["−17/13", "?", "96/13", "?", "?"]
    expect(side_pane.locator("td.value")).to_have_text(values)
    press_keys(page, "h", "c")
    expect(side_pane.locator(".plot")).to_contain_text("Facebook")


def test_edits_during_projection_are_not_saved(page, api):
    diagram = SharedDiagram(api)
    diagram.open_as_owner(page)
    saved_diagram, drafts = diagram.fetch_current(), read_drafts(page)
    start_projection(page)
    press_keys(page, "o")
    page.get_by_label("Action Pub of Class 3").click()
    submit_field(page, "Reward of Pub", "5")
    submit_field(page, "Probability of reaching Class 3", "0.1")
    expect(page.get_by_label("Transition from Class 3 to Class 2")).to_have_attribute(
        "aria-label", re.compile("probability 0.6")
    )
    submit_field(page, "Discount", "0")
    submit_field(page, "Reward of Pub", "11")
    expect_values(page, {"Class 3": "11"})
    assert (diagram.fetch_current(), read_drafts(page)) == (saved_diagram, drafts)

    # Uncommitted input is also discarded.
    page.get_by_role("textbox", name="Reward of Pub").fill("99")
    page.evaluate("document.exitFullscreen()")
    expect_values(page, {"Class 3": "7.38"})
    expect_discount(page, "1")
    expect(get_button(page, "Undo")).to_be_disabled()
    assert (diagram.fetch_current(), read_drafts(page)) == (saved_diagram, drafts)


def test_late_end_of_full_screen_does_not_close_the_next_projection(page):
    open_student_mdp(page)
    start_projection(page)
    page.wait_for_function("() => document.fullscreenElement")
    page.evaluate("document.exitFullscreen = async () => undefined; 0")
    press_keys(page, "Escape")
    start_projection(page)
    page.evaluate("""new Promise((resolve) => {
      Document.prototype.exitFullscreen.call(document).then(() => setTimeout(resolve, 200));
    })""")
    expect(get_equation(page)).to_be_visible()


def test_browser_back_ends_the_projection(page):
    open_student_mdp(page)
    start_projection(page)
    page.go_back()
    expect(page.locator(".projection")).to_have_count(0)
    expect(page).to_have_url("/examples/student-mdp")
    expect_values(page, {"Class 3": "7.38"})


def test_viewer_can_change_grid_slip_during_projection(page, api):
    diagram = SharedDiagram(api, api.get("/api/examples/grid-4x3/").json()["model"])
    page.goto(f"{diagram.view_link}?values=optimal")
    expect_values(page, {"(3,3)": "0.92"})
    start_projection(page)
    press_keys(page, "g")
    submit_field(page, "Slip", "0")
    # One deterministic step to the goal: 1 − 0.04.
    expect_values(page, {"(3,3)": "0.96"})

    # A rejected edit leaves the heading, and its message can be dismissed.
    submit_field(page, "Slip", "7")
    expect(page.get_by_role("alert")).to_contain_text("slip")
    expect(page.get_by_role("heading", level=1)).to_contain_text("optimal values")
    get_button(page, "Dismiss").click()
    expect(page.get_by_role("alert")).to_have_count(0)

    # After an edit, the clicker's keys are shortcuts again.
    submit_field(page, "Slip", "0")
    press_keys(page, ".", "b", "h")
    expect_values(page, {"(3,3)": "hidden"})
    expect(get_field(page, "Slip")).to_have_value("0")
    page.get_by_role("slider", name="Discount slider").click()
    discount = get_field(page, "Discount").input_value()
    press_keys(page, "ArrowRight")
    expect(page.get_by_role("heading", level=1)).to_contain_text("sweep 0")
    expect(get_field(page, "Discount")).to_have_value(discount)

    press_keys(page, "Escape", "Escape")
    expect(get_button(page, "Edit a copy")).to_be_visible()
    expect_values(page, {"(3,3)": "0.92"})
