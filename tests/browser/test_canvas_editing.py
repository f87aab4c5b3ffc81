"""Selecting, moving, reshaping and copying canvas elements, and moving the viewport."""

import pytest
from playwright.sync_api import expect

from tests.browser.app_page import open_document, open_student_mdp
from tests.browser.canvas import WAIT_FOR_FRAME, Canvas


def approximate_point(x, y):
    return pytest.approx((x, y), abs=1.5)


def boxes_overlap(first, second):
    return all(
        first[axis] < second[axis] + second[dimension]
        and second[axis] < first[axis] + first[dimension]
        for axis, dimension in (("x", "width"), ("y", "height"))
    )


@pytest.fixture
def canvas(page):
    """A canvas with an action from A to B, and a transition without an action from B to C."""
    canvas = Canvas.open_empty(page)
    canvas.add_state((200, 300), "A")
    canvas.connect_states("A", (500, 300), "go -1", "B")
    canvas.connect_states("B", (500, 600), "+2", "C")
    canvas.press_keys("Escape")
    return canvas


def test_select_move_and_align_states(canvas, page):
    canvas.start_drag(canvas.get_state("C"), (795, 304))
    expect(canvas.root.locator("polyline")).to_have_count(1)
    page.mouse.up()
    assert canvas.get_center(canvas.get_state("C")) == approximate_point(800, 300)

    canvas.drag((100, 180), (570, 420))
    expect(canvas.selected_elements).to_have_count(4)
    canvas.drag(canvas.get_state("A"), (200, 500))
    assert canvas.get_center(canvas.get_state("B")) == approximate_point(500, 500)

    page.keyboard.down("Shift")
    canvas.click(canvas.get_state("C"))
    canvas.click(canvas.get_state("A"))
    page.keyboard.up("Shift")
    page.get_by_role("toolbar").get_by_label("Align in a row").click()
    assert [round(canvas.get_center(canvas.get_state(name))[1]) for name in "ABC"] == [
        500,
        400,
        400,
    ]


def test_drag_at_viewport_edge_pans_canvas(canvas, page):
    canvas.start_drag(canvas.get_state("A"), (5, 300))
    page.wait_for_function(
        "(state) => state.getBoundingClientRect().x > 600",
        arg=canvas.get_state("B").element_handle(),
    )
    page.mouse.move(200, 300)
    page.mouse.up()
    assert canvas.get_center(canvas.get_state("A")) == approximate_point(200, 300)


def test_drawing_stays_in_viewport_after_resize(page):
    open_student_mdp(page)
    page.set_viewport_size({"width": 700, "height": 1100})
    for name in ("Facebook", "Class 1", "Class 3", "Sleep"):
        expect(Canvas(page).get_state(name)).to_be_in_viewport(ratio=0.99)


def test_selection_toolbar_does_not_overlap_labels(page):
    open_student_mdp(page)
    canvas = Canvas(page)
    for name in ("Facebook", "Class 1", "Class 3"):
        canvas.click(canvas.get_state(name))
        expect(canvas.get_state(name)).to_have_attribute("aria-pressed", "true")
        bar = page.get_by_role("toolbar", name="Selection").bounding_box()
        labels = [label.bounding_box() for label in canvas.root.locator("[data-part=label]").all()]
        assert labels
        assert not [label for label in labels if boxes_overlap(label, bar)]


def test_reshape_and_reconnect_arrows(canvas, page):
    dot, arrow = canvas.get_action_dot("A", "go"), canvas.get_arrow("B", "C")
    label = canvas.get_part(dot, "label")
    canvas.drag(label, (350, 180))
    assert canvas.get_center(label) == approximate_point(350, 180)
    x, y = canvas.get_center(dot)
    canvas.drag_by(canvas.get_midpoint(canvas.get_part(dot, "stem")), 0, 80)
    assert canvas.get_center(dot) == approximate_point(x, y + 80)
    x, y = canvas.get_midpoint(arrow)
    canvas.drag_by((x, y), 120, 0)
    assert canvas.get_midpoint(arrow) == approximate_point(x + 120, y)

    page.mouse.click(*canvas.get_midpoint(arrow), button="right")
    page.get_by_role("toolbar").get_by_label("Reset the layout").click()
    assert canvas.get_midpoint(arrow) == approximate_point(x, y)

    x, y = canvas.get_center(canvas.get_part(arrow, "label"))
    canvas.press_keys("Control+ArrowRight")
    assert canvas.get_center(canvas.get_part(arrow, "label")) == approximate_point(x + 10, y)

    canvas.drag(canvas.get_part(arrow, "tail"), canvas.get_state("A"))
    canvas.expect_arrows("A to B", "A to C")
    canvas.drag(canvas.get_part(canvas.get_arrow("A", "C"), "head"), (800, 600))
    canvas.submit_labels("D")
    canvas.click(dot)
    canvas.drag(canvas.get_part(dot, "tail"), canvas.get_state("C"))
    canvas.expect_arrows("C to B, action go", "A to D, probability 1, reward +2")


def test_copy_and_paste_within_and_across_tabs(canvas, page):
    canvas.drag((100, 180), (570, 500))
    canvas.press_keys("Control+d")
    canvas.expect_arrows("A to B", "B to C", "A 2 to B 2, action go")
    canvas.press_keys("Control+x")
    canvas.expect_states("A", "B", "C")

    other_canvas = Canvas(page.context.new_page())
    other_canvas.page.goto("/")
    other_canvas.get_state("A").wait_for()
    other_canvas.press_keys("Alt+n")
    other_canvas.expect_states()
    other_canvas.page.mouse.move(450, 250)
    other_canvas.press_keys("Control+v", "Control+v")
    assert other_canvas.get_center(other_canvas.get_state("A 2")) == approximate_point(300, 250)
    other_canvas.expect_states("A 2", "B 2", "A 3", "B 3")
    other_canvas.expect_values({"A 2": "−1", "A 3": "−1"})


def test_pan_and_zoom_viewport(canvas, page):
    first, second = canvas.get_state("A"), canvas.get_state("B")
    page.keyboard.down("Space")
    canvas.drag(first, (260, 340))
    page.keyboard.up("Space")
    assert canvas.get_center(second) == approximate_point(560, 340)

    page.mouse.wheel(60, 40)
    page.evaluate(WAIT_FOR_FRAME)
    assert canvas.get_center(first) == approximate_point(200, 300)

    page.mouse.move(200, 300)
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    page.evaluate(WAIT_FOR_FRAME)
    assert canvas.get_center(first) == approximate_point(200, 300)
    assert canvas.get_center(second)[0] > 540

    page.mouse.wheel(3000, 0)
    expect(first).not_to_be_in_viewport()
    canvas.press_keys("f")
    for name in "ABC":
        expect(canvas.get_state(name)).to_be_in_viewport(ratio=1)


def test_drawing_is_fitted_to_viewport_on_open(page):
    open_document(page, [{"name": "Far"}], [], layout={"states": {"Far": {"x": 5000, "y": 5000}}})
    expect(Canvas(page).get_state("Far")).to_be_in_viewport(ratio=1)
