"""Drawing models with the mouse, and editing their labels."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.app_page import get_button, get_messages, submit_field
from tests.browser.canvas import Canvas

COUNT_GESTURES = """
window.gestures = 0;
addEventListener("pointerdown", () => gestures++, true);
addEventListener("mousedown", (event) => { if (event.detail === 2) gestures-- }, true);
"""


@pytest.fixture
def canvas(page):
    return Canvas.open_empty(page)


def test_student_mdp_is_drawn_in_eleven_gestures(canvas, page):
    """Expected values are from Silver's second lecture."""
    page.evaluate(COUNT_GESTURES)
    canvas.add_state((160, 500), "Class 1")
    canvas.connect_states("Class 1", (500, 500), "Study -2", "Class 2")
    canvas.connect_states("Class 2", (840, 500), "Study -2", "Class 3")
    canvas.connect_states("Class 3", (840, 220), "Study +10", "Sleep")
    canvas.connect_states("Class 2", "Sleep", "Sleep")
    canvas.connect_states("Class 1", (160, 220), "Facebook -1", "Facebook")
    canvas.add_self_loop("Facebook", "Facebook -1")
    canvas.connect_states("Facebook", "Class 1", "Quit")
    canvas.connect_states("Class 3", "Class 1", "Pub 0.2 +1")
    for target in ("Class 2", "Class 3"):
        canvas.drag(canvas.get_action_dot("Class 3", "Pub"), canvas.get_state(target))
        canvas.submit_labels("0.4")
    submit_field(page, "Discount", "1")
    canvas.expect_values({"Class 1": "−1.31", "Class 3": "7.38"})
    assert page.evaluate("gestures") == 11

    page.get_by_role("button", name="Optimal", exact=True).click()
    canvas.expect_values({"Class 1": "6", "Class 2": "8", "Class 3": "10", "Facebook": "6"})


def test_hints_and_controls_appear_as_the_model_grows(page):
    canvas = Canvas.open_empty(page, has_panel=True)
    tabs, messages = page.get_by_role("tab"), get_messages(page)
    expect(messages).to_contain_text("Double-click to add a state")
    canvas.add_state((250, 450), "A")
    expect(messages).to_contain_text("Drag from a state’s rim")
    expect(tabs).to_have_text(["Values", "Table", "Model"])

    canvas.connect_states("A", (600, 280), "go", "B")
    expect(messages).to_contain_text("Every value is 0")
    expect(tabs).to_have_count(6)
    expect(get_button(page, "Optimal")).to_have_count(0)

    canvas.connect_states("A", (600, 620), "quit +2", "C")
    get_button(page, "Optimal").click()
    canvas.expect_values({"A": "2"})
    expect(messages).to_be_empty()


def test_probability_labels_create_markov_chain(canvas, page):
    """Expected value: 10 + (0.7 * 8 + 0.3 * 5) / 2."""
    canvas.add_state((250, 450), "s1 +10")
    canvas.connect_states("s1", (600, 280), "0.7", "s2 +8")
    canvas.connect_states("s1", (600, 620), "0.3", "s3 +5")
    submit_field(page, "Discount", "0.5")
    canvas.expect_arrows("s1 to s2, probability 0.7", "s1 to s3, probability 0.3")
    canvas.expect_values({"s1": "13.55"})

    canvas.click(canvas.get_state("s2"))
    page.get_by_role("toolbar", name="Selection").get_by_label("Terminal state").click()
    canvas.click(canvas.get_state("s1"))
    canvas.press_keys("i")
    expect(canvas.get_element("State s2, terminal")).to_be_visible()
    expect(canvas.get_element("State s1, start")).to_be_visible()
    canvas.edit_label(canvas.get_part(canvas.get_arrow("s1", "s3"), "label"), "30% -10")
    canvas.expect_values({"s1": "10.55"})


def test_action_labels_group_outcomes_and_rewards(canvas, page):
    canvas.add_state((250, 450), "A")
    canvas.connect_states("A", (650, 300), "go p=1 -2", "B")
    canvas.connect_states("A", (650, 620), "go", "C")
    canvas.connect_states("A", "B", "order 2")
    canvas.press_keys("2")
    canvas.expect_arrows(
        "A to B, action go, probability 0.5, reward −2",
        "A to C, action go, probability 0.5, reward −2",
        "A to B, action order 2",
    )

    canvas.edit_label(canvas.get_action_dot("A", "go"), "order 2")
    expect(page.get_by_role("alert")).to_have_text(
        "State A already has an action called “order 2”."
    )
    canvas.click((200, 700))
    expect(canvas.label_input).to_be_focused()
    canvas.label_input.fill("walk +4")
    canvas.click((200, 700))
    canvas.expect_values({"A": "2"})


def test_gesture_and_label_entry_are_one_undo_step(canvas, page):
    canvas.add_state((250, 450), "A")
    canvas.connect_states("A", (600, 450), "go -1", "B")
    canvas.press_keys("Control+z")
    canvas.expect_states("A")
    canvas.press_keys("Control+Shift+z")
    canvas.expect_arrows("A to B, action go")

    canvas.connect_states("B", (600, 700), "on")
    canvas.press_keys("Escape")
    for start in (canvas.get_state("B"), canvas.get_rim_point("B", towards=(900, 450))):
        canvas.start_drag(start, (850, 250))
        canvas.press_keys("Escape")
        page.mouse.up()
    canvas.expect_states("A", "B")
    assert canvas.get_center(canvas.get_state("B")) == pytest.approx((600, 450), abs=1)

    canvas.click(canvas.get_state("B"))
    canvas.press_keys("Delete")
    canvas.expect_arrows()
    canvas.press_keys("Control+z", "Control+z", "Control+z")
    canvas.expect_states()


def test_toolbar_tools_create_states_actions_arrows_and_notes(canvas, page):
    tools = page.get_by_role("group", name="Tools")
    tools.get_by_role("button", name="State").click()
    canvas.click((250, 450))
    page.mouse.dblclick(650, 450)
    canvas.submit_labels("B")
    canvas.expect_states("s1", "B")

    tools.get_by_role("button", name="Action").click()
    canvas.drag(canvas.get_state("s1"), canvas.get_state("B"))
    canvas.submit_labels("1")
    canvas.press_keys("3")
    tools.get_by_role("button", name="Transition").click()
    canvas.click(canvas.get_state("B"))
    canvas.click(canvas.get_state("s1"))
    canvas.submit_labels("+5")
    canvas.expect_arrows("s1 to B, action 1", "B to s1, probability 1, reward +5")

    tools.get_by_role("button", name="Note").click()
    canvas.click((450, 200))
    page.keyboard.type("Two")
    canvas.press_keys("Shift+Enter")
    canvas.submit_labels("lines")
    note = canvas.root.get_by_label(re.compile("^Note Two"))
    canvas.drag(note, (500, 680))
    assert canvas.get_center(note) == pytest.approx((500, 680), abs=1)
    expect(note.locator("text")).to_have_text(["Two", "lines"])
