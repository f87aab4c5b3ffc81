"""The grid editor. Expected values are hand-computed or from the textbooks."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import expect_accessible
from tests.browser.app_page import expect_values, get_button, get_state, open_document, submit_field


def get_cell(page, address):
    return page.get_by_role("main").locator(f"[data-cell={address}]")


def get_cell_center(page, address):
    get_cell(page, address).hover()  # Waits until the grid is fitted and its position is stable.
    box = get_cell(page, address).locator(".tile-background").bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def drag_across_cells(page, first_address, *other_addresses, release=True):
    points = [get_cell_center(page, address) for address in other_addresses]
    page.mouse.move(**get_cell_center(page, first_address))
    page.mouse.down()
    for point in points:
        page.mouse.move(**point)
    if release:
        page.mouse.up()


def expect_cell_label(page, address, pattern):
    expect(get_cell(page, address)).to_have_attribute("aria-label", re.compile(pattern))


def open_grid(page, *rows, **grid_options):
    """Open a grid at γ = 1/2 with optimal values, which halve with each step from the goal."""
    open_document(page, [], [], grid={"map": list(rows), "rewards": {"goal": 64}, **grid_options})
    get_button(page, "Optimal").click()
    expect_cell_label(page, "r1c1", "best")


def test_painted_grid_reproduces_russell_norvig_values(page):
    page.goto("/")
    get_button(page, "New").click()
    get_button(page, "New grid world").click()
    for label, text in [("Rows", "3"), ("Columns", "4"), ("Slip", "0.2"), ("Discount", "1")]:
        submit_field(page, label, text)
    for brush, address in [("Wall", "r2c2"), ("Goal", "r1c4"), ("Pit", "r2c4"), ("Start", "r3c1")]:
        get_button(page, brush).click()
        get_cell(page, address).click()
    for kind, text in [("Step", "-0.04"), ("Goal", "1"), ("Pit", "-1")]:
        submit_field(page, f"{kind} reward", text)
    page.get_by_label("Goals and pits pay").select_option("as_value")
    page.get_by_label("Name the cells").select_option("x_y")
    expect_values(page, {"(1,1)": "0.71", "(3,3)": "0.92", "(4,1)": "0.39", "(4,2)": "−1"})
    expect_cell_label(page, "r3c3", "best left,")

    submit_field(page, "Slip", "2")
    expect(page.get_by_role("status")).to_contain_text("must be between 0 and 1")
    expect(page.get_by_role("textbox", name="Slip")).to_have_value("0.2")

    page.reload()
    get_button(page, "Optimal").click()
    expect_values(page, {"(1,1)": "0.71"})
    get_button(page, "Erase").click()
    get_cell(page, "r2c2").click()
    expect(get_state(page, "(2,2)")).to_have_attribute("aria-label", re.compile("value"))


def test_brush_stroke_renders_immediately_and_is_one_undo_step(page):
    open_grid(page, "S..G", "....", "....", "....")
    expect_cell_label(page, "r2c1", "best up or right, value 8$")
    get_button(page, "Wall").click()
    drag_across_cells(page, "r1c2", "r3c2", release=False)
    expect_cell_label(page, "r2c2", "^Wall")
    page.keyboard.press("Escape")
    page.mouse.up()
    expect_values(page, {"r2c2": "16"})

    drag_across_cells(page, "r1c2", "r3c2")
    expect_values(page, {"r1c1": "0.25"})
    page.keyboard.press("Control+z")
    expect_values(page, {"r1c1": "16", "r3c2": "8"})
    expect(get_button(page, "Undo")).to_be_disabled()

    get_button(page, "Jump").click()
    drag_across_cells(page, "r4c1", "r1c3")
    expect_values(page, {"r4c1": "42"})
    get_button(page, "Select").click()
    get_cell(page, "r4c1").click()
    submit_field(page, "Reward for the jump", "-2")
    expect_values(page, {"r4c1": "30"})


def test_strokes_are_queued_and_failed_request_is_reported(page):
    open_grid(page, "S..G", "....")
    pending_routes = []
    page.route("**/api/grid/", lambda route, _request: pending_routes.append(route), times=1)
    get_button(page, "Pit").click()
    for address in ("r2c1", "r2c2", "r2c3"):
        get_cell(page, address).click()
    expect_cell_label(page, "r2c3", "pit")
    page.keyboard.press("Control+z")
    pending_routes[0].continue_()
    expect_values(page, {"r2c1": "0", "r2c2": "0", "r2c3": "32"})
    page.keyboard.press("Control+z")
    expect_values(page, {"r2c1": "0", "r2c2": "16"})

    page.route("**/api/grid/", lambda route: route.abort())
    get_cell(page, "r1c2").click()
    expect(page.get_by_role("status")).to_contain_text("The grid is left as it was.")
    expect_values(page, {"r1c2": "32"})


def test_pending_stroke_is_saved_when_another_drawing_opens(page):
    open_grid(page, "S..G", "....")
    pending_routes = []
    page.route("**/api/grid/", lambda route, _request: pending_routes.append(route), times=1)
    get_button(page, "Pit").click()
    get_cell(page, "r2c1").click()
    get_button(page, "New").click()
    pending_routes[0].continue_()
    expect(page.get_by_role("application", name="Diagram")).to_be_visible()
    page.go_back()
    expect_cell_label(page, "r2c1", "pit")


def test_keyboard_painting_preserves_policy(page):
    open_grid(page, "S..G", "....")
    get_cell(page, "r1c1").focus()
    page.keyboard.press("a")
    page.keyboard.down("Shift")
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    page.keyboard.up("Shift")
    expect_cell_label(page, "r1c1", "policy right, start, value 16$")
    for key in ("ArrowDown", "Enter", "ArrowLeft", "ArrowUp", "n", "Enter"):
        page.keyboard.press(key)
    expect_cell_label(page, "r2c4", "policy up, value 64$")
    expect_cell_label(page, "r1c3", "penalty, policy right, value 64$")
    expect_values(page, {"r1c2": "31"})
    for key in ("w", "Enter"):
        page.keyboard.press(key)
    expect_cell_label(page, "r1c2", "policy right, value 0$")
    expect(get_cell(page, "r1c3")).to_be_focused()
    page.keyboard.press("Delete")
    expect_cell_label(page, "r1c3", "policy up or right or down or left, value")


def test_touch_input_paints_cells_and_creates_jump(new_context):
    page = new_context(has_touch=True).new_page()
    page.set_viewport_size({"width": 1024, "height": 768})
    open_grid(page, "S..G", "....")
    get_button(page, "Cliff").tap()
    touch = page.context.new_cdp_session(page)
    touch_frames = [get_cell_center(page, "r1c2")], [get_cell_center(page, "r1c3")], []
    for kind, points in zip(("touchStart", "touchMove", "touchEnd"), touch_frames, strict=True):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect_values(page, {"r1c1": "4"})
    get_button(page, "Jump").tap()
    get_cell(page, "r2c1").tap()
    get_cell(page, "r1c4").tap()
    expect_values(page, {"r2c1": "10"})


def test_edited_transitions_require_choice_to_keep_or_discard(page):
    open_grid(page, "SG")
    get_cell(page, "r1c1").click()
    get_button(page, "right").click()
    submit_field(page, "Reward of the action", "5")
    expect(get_button(page, "Keep the edits")).to_be_visible()
    page.reload()
    get_button(page, "Optimal").click()
    get_button(page, "Go back to the grid").click()
    expect_values(page, {"r1c1": "64"})
    page.keyboard.press("Control+z")
    get_button(page, "Keep the edits").click()
    expect_values(page, {"r1c1": "5"})
    expect(page.get_by_label("Action right of r1c1")).to_be_attached()


@pytest.mark.slow
def test_large_grid_request_omits_generated_transitions(page):
    open_grid(page, "SG" + "." * 48, *["." * 50] * 49, slip=0.2)
    get_button(page, "Wall").click()
    with page.expect_request("**/api/solve/") as request_info:
        drag_across_cells(page, "r2c1", "r2c50")
    model = request_info.value.post_data_json["model"]
    assert (model["grid"]["map"][1], model["transitions"]) == ("#" * 50, [])
    expect_values(page, {"r3c1": "0"})


@pytest.mark.slow
def test_grid_renders_layers_without_serious_accessibility_violations(page):
    page.goto("/examples/zhao-2x2")
    expect_cell_label(page, "r2c2", "target, policy stay, value 10$")
    get_cell(page, "r1c1").click()
    expect(page.get_by_role("heading", name="Cell r1c1")).to_be_visible()
    expect_accessible(page)
    page.get_by_role("tab", name="Grid").click()
    expect(page.get_by_label("Target reward")).to_be_visible()
    expect_accessible(page)
    for layer in ("q-values", "the policy"):
        get_button(page, "Layers").click()
        page.get_by_text(f"Show {layer}").click()
        page.keyboard.press("Escape")
    expect(get_cell(page, "r1c1").locator(".q")).to_have_text(["7.1", "8", "9", "7.1", "stay 8.1"])
    expect(get_cell(page, "r1c1").locator("path")).to_have_count(0)


def test_leaving_run_arms_no_brush_and_shrinking_reports_removed_cells(page):
    open_grid(page, "...G", "....", "S...")
    get_button(page, "Next step").click()
    expect_values(page, {"r1c1": "0"})
    page.keyboard.press("x")
    get_cell(page, "r2c2").click()
    expect_values(page, {"r1c1": "16"})
    expect(get_button(page, "Select")).to_have_attribute("aria-pressed", "true")
    expect(get_button(page, "Undo")).to_be_disabled()
    page.keyboard.press("n")
    expect(get_button(page, "Penalty")).to_have_attribute("aria-pressed", "true")

    page.get_by_role("tab", name="Grid").click()
    submit_field(page, "Rows", "2")
    submit_field(page, "Columns", "3")
    expect(page.get_by_role("alert")).to_contain_text("removed 1 start cell and 1 goal cell.")
    get_button(page, "Restore the size").click()
    expect_cell_label(page, "r3c1", "start.*value 4$")
    expect(page.get_by_role("alert")).to_have_count(0)
