"""The in-place editor's fields, its questions, and completing an unfinished action."""

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import find_serious_violations
from tests.browser.app_page import get_button, get_field
from tests.browser.canvas import Canvas


@pytest.fixture
def canvas(page):
    """A canvas with the unconnected states A, B and C."""
    canvas = Canvas.open_empty(page)
    for name, position in {"A": (250, 450), "B": (650, 280), "C": (650, 620)}.items():
        canvas.add_state(position, name)
    return canvas


def expect_fields(page, *texts):
    for label, text in zip(("Action name", "Probability", "Reward"), texts, strict=True):
        expect(page.locator(".label-editor").get_by_label(label)).to_have_value(text)


def get_question(page, text):
    return page.get_by_role("group", name=f"What does “{text}” mean?")


def test_text_that_could_be_name_or_number_is_asked_about(canvas, page):
    canvas.connect_states("A", "B", "wait 1")
    expect(get_question(page, "wait 1").get_by_role("button")).to_have_text(
        ["1 Action “wait”, reward 1", "2 Action “wait”, probability 1", "3 Action “wait 1”"]
    )
    assert find_serious_violations(page) == []
    # Neither a second Enter nor a click on the canvas chooses a reading.
    canvas.press_keys("Enter")
    canvas.click((150, 750))
    expect(get_question(page, "wait 1")).to_be_focused()
    canvas.press_keys("1")
    canvas.expect_values({"A": "1"})

    canvas.connect_states("B", "C", "search 0.8 2")
    get_button(page, "1 Action “search”, probability 0.8, reward 2").click()
    canvas.expect_arrows("A to B, action wait", "B to C, action search, probability 0.8, reward +2")

    canvas.connect_states("C", "A", "0..7")
    expect(get_question(page, "0..7")).to_be_focused()
    canvas.press_keys("Escape", "ArrowLeft", "Backspace", "Enter")
    expect(canvas.get_element("Transition from C to A, probability 0.7")).to_be_attached()

    canvas.connect_states("C", "B")
    page.keyboard.type("1-p")
    canvas.press_keys("Tab", "1")
    expect_fields(page, "", "1-p", "")
    with page.expect_request(lambda request: '"probability":"1-p"' in (request.post_data or "")):
        canvas.press_keys("Enter")


def test_edit_changes_only_the_edited_field(canvas, page):
    canvas.connect_states("A", "B")
    page.keyboard.type("Pass 1/2 +10")
    expect_fields(page, "Pass 1/2 +10", "1/2", "+10")
    canvas.press_keys("Tab")
    expect_fields(page, "Pass", "1/2", "+10")
    page.keyboard.type("1\n")
    canvas.edit_label(canvas.get_action_dot("A", "Pass"), "Graduate")
    expect(canvas.get_action_dot("A", "Graduate")).to_be_attached()
    canvas.expect_values({"A": "10"})

    canvas.connect_states("B", "C")
    for text in ("search", "0.6", "2"):
        page.keyboard.type(text)
        canvas.press_keys("Tab")
    canvas.drag(canvas.get_action_dot("B", "search"), canvas.get_state("A"))
    canvas.submit_labels("0.4 -3")
    page.mouse.dblclick(*canvas.get_center(canvas.get_part(canvas.get_arrow("B", "A"), "label")))
    expect_fields(page, "search", "0.4", "-3")
    canvas.submit_labels("2/5")
    expect(canvas.get_arrow("B", "A")).to_have_accessible_name(
        "Transition from B to A, action search, probability 2/5, reward −3"
    )

    page.mouse.dblclick(*canvas.get_center(canvas.get_state("C")))
    page.keyboard.type("Goal")
    page.locator(".label-editor").get_by_label("Reward").click()
    expect(get_field(page, "State name")).to_have_value("Goal")
    canvas.submit_labels("7")
    canvas.edit_label(canvas.get_state("Goal"), "End")
    canvas.expect_values({"End": "7"})


def test_unfinished_action_gains_outcomes(canvas, page):
    canvas.connect_states("A", "B", "search 0.2 +2")
    get_button(page, "Side panel").click()
    fixes = page.get_by_role("list", name="Problems").locator(".row").get_by_role("button")
    expect(fixes).to_have_text(["Add another transition", "Scale to 1"])
    fixes.first.click()
    canvas.click(canvas.get_state("C"))
    canvas.submit_labels("0.3")
    canvas.add_self_loop("A", "0.5")
    canvas.expect_arrows(
        "A to B, action search, probability 0.2",
        "A to C, action search, probability 0.3",
        "A to A, action search, probability 0.5",
    )
    canvas.expect_values({"A": "3.64"})  # v = 2 + 0.9 · 0.5 · v


def test_question_is_answered_by_tap_on_phone(new_context):
    page = new_context(has_touch=True).new_page()
    page.set_viewport_size({"width": 375, "height": 700})
    canvas = Canvas.open_empty(page)
    canvas.add_state((80, 300), "A")
    canvas.connect_states("A", (300, 300), "search the room 1")
    expect(page.locator(".label-editor")).to_be_in_viewport(ratio=1)
    get_button(page, "1 Action “search the room”, reward 1").tap()
    canvas.submit_labels("B")
    canvas.expect_values({"A": "1"})
