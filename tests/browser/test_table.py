"""The table editor: keyboard entry, pasting, and synchronisation with the canvas."""

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import expect_accessible
from tests.browser.app_page import (
    expect_values,
    get_button,
    get_field,
    get_state,
    open_document,
    press_keys,
    serve_listed_gambler,
)
from tests.browser.transfers import paste_into_table

TABLE_TOGGLE = "Show as a table"
ROBOT_TSV = """Recycling robot
State\tAction\tNext state\tReward\tProb
high\tsearch\thigh\t2\t0,8
high\tsearch\tlow\t2\t20%
low\trecharge\thigh\t\t1
"""


def get_cells(page, row_number):
    return (
        page.get_by_role("grid")
        .locator(f'[aria-rowindex="{row_number + 1}"]')
        .get_by_role("gridcell")
    )


def get_selected_rows(page):
    return page.get_by_role("grid").get_by_role("row", selected=True)


def type_cells(page, *cells):
    for cell in cells[:-1]:
        page.keyboard.type(cell)
        page.keyboard.press("Tab")
    page.keyboard.type(cells[-1] + "\n")


def open_table_tab(page):
    page.goto("/examples/student-mdp?tab=table")
    expect_values(page, {"Class 3": "7.38"})


def test_model_is_entered_with_keyboard_only(page):
    open_table_tab(page)
    get_button(page, "New").click()
    get_button(page, "Add a row").press("Enter")
    type_cells(page, "s", "", "t", "0.7", "4")
    type_cells(page, "s", "", "oops")
    expect(get_cells(page, 2)).to_have_text(["s", "", "oops", "0.3", "", ""])
    expect_values(page, {"s": "2.8", "oops": "0"})

    press_keys(page, "ArrowUp", "ArrowRight", "ArrowRight", "u", "Enter")
    expect(get_state(page, "oops")).to_have_count(0)
    press_keys(page, "ArrowUp", "Enter", "Backspace", "Enter")
    expect(page.get_by_text("A transition needs both states.")).to_be_visible()
    press_keys(page, "Escape", "Escape", "Tab")
    expect(page.get_by_role("grid")).not_to_be_focused()

    get_button(page, "States").click()
    page.get_by_role("grid").focus()
    press_keys(page, "Control+Home", "ArrowDown", "ArrowDown", "ArrowRight")
    press_keys(page, "1", "0", "Tab", "Space")
    expect(get_cells(page, 3)).to_have_text(["u", "10", "yes", "no", "10"])
    expect_values(page, {"s": "5.5"})  # 0.7 · 4 + 0.3 · 0.9 · 10
    press_keys(page, "Control+z", "Control+z")
    expect_values(page, {"s": "2.8"})


def test_selection_problems_and_deletion_sync_with_canvas(page):
    open_table_tab(page)
    get_state(page, "Class 3").click()
    expect(get_selected_rows(page)).to_have_count(4)
    get_cells(page, 8).nth(3).click()
    page.keyboard.type("0.7\n")
    expect(page.locator('[role="gridcell"][aria-invalid="true"]')).to_have_text(
        ["0.7", "0.4", "0.4"]
    )
    get_button(page, "Scale to 1").click()
    expect(get_cells(page, 8).nth(3)).to_have_text("7/15")

    get_field(page, "Filter").fill("action:pub")
    expect(page.get_by_text("3 of 10 rows")).to_be_visible()
    page.get_by_role("grid").press("Control+a")
    press_keys(page, "Control+x")
    expect_values(page, {"Class 3": "10"})
    press_keys(page, "Control+v")
    expect(get_selected_rows(page)).to_have_count(3)
    expect(get_cells(page, 1)).to_contain_text(["Class 3", "Pub", "Class 1", "7/15", "1"])
    get_cells(page, 1).first.click()
    press_keys(page, "Shift+ArrowDown", "Shift+ArrowDown", "Delete")
    expect_values(page, {"Class 3": "10"})


def test_pasted_rows_are_added_or_rejected_atomically(page):
    open_table_tab(page)
    alert = page.get_by_role("alert")
    paste_into_table(page, ROBOT_TSV + "low\twait\n")
    expect(alert).to_have_text("Nothing was pasted.Line 6 has no state under “to”.")
    paste_into_table(page, ROBOT_TSV)
    expect(alert).to_contain_text("Added 3 rows.Line 1 was left out: “Recycling robot”.")
    expect_values(page, {"Class 3": "7.38", "high": "∞"})
    get_button(page, "Keep only these").click()
    expect(get_state(page, "Class 3")).to_have_count(0)
    get_field(page, "Discount").fill("0.9")
    press_keys(page, "Enter")
    expect_values(page, {"high": "16.95", "low": "15.25"})
    for _ in range(3):
        get_button(page, "Undo").click()
    expect(page.get_by_role("grid")).to_have_attribute("aria-rowcount", "12")


@pytest.mark.slow
def test_dense_model_opens_in_table_and_small_model_can_toggle(page):
    serve_listed_gambler(page)
    page.goto("/examples/gambler")
    expect(page.get_by_role("main").get_by_role("grid")).to_have_attribute("aria-rowcount", "5002")
    assert page.get_by_role("grid").get_by_role("row").count() < 60
    expect(get_button(page, TABLE_TOGGLE)).to_be_disabled()
    get_button(page, "Optimal").click()
    page.get_by_role("grid").press("Control+End")
    expect(get_cells(page, 5000).first).to_be_in_viewport()
    get_field(page, "Filter").fill("from:50 action:stake 50")
    expect(get_cells(page, 1)).to_have_text(
        ["50", "stake 50", "100", "0.4", "1", "0.4, best", "1", "0.4"]
    )

    get_button(page, "Examples").click()
    page.get_by_role("link", name="Student MDP").click()
    expect_values(page, {"Class 3": "7.38"})
    page.get_by_role("tab", name="Table").click()
    get_button(page, TABLE_TOGGLE).click()
    expect(get_cells(page, 10)).to_contain_text(["Class 3", "Pub", "Class 3"])
    expect(get_button(page, "Transition")).to_be_disabled()
    get_button(page, TABLE_TOGGLE).click()
    expect(get_state(page, "Sleep")).to_be_in_viewport()


def test_table_has_no_serious_accessibility_violations(page):
    open_table_tab(page)
    paste_into_table(page, "from\tto\tprobability\nDream\tSleep\tsome")
    expect(get_cells(page, 11).nth(3)).to_have_attribute("aria-invalid", "true")
    press_keys(page, "F2")
    expect_accessible(page)
    press_keys(page, "Escape", "Control+z", "Alt+t")
    get_button(page, "States").click()
    expect(get_cells(page, 1).nth(4)).to_have_text("−17/13")
    expect_accessible(page)


def test_cells_are_overwritten_completed_and_never_truncated(page):
    """The recycling robot's search has q = 1000/59 at γ = 0.9."""
    transitions = [
        {"from": "high", "action": "search", "to": "high", "probability": 0.5, "reward": 1},
        {"from": "high", "action": "search", "to": "low", "probability": 0.5, "reward": 1},
        {"from": "low", "action": "recharge", "to": "high"},
    ]
    open_document(page, [{"name": "high"}, {"name": "low"}], transitions, discount=0.9)
    page.get_by_role("tab", name="Table").click()
    expect(get_button(page, "Delete the selected rows")).to_be_disabled()

    get_cells(page, 1).nth(3).click()
    expect(get_button(page, "Delete the selected rows")).to_be_enabled()
    paste_into_table(page, "1\n1\n1\n1\n")
    expect(page.get_by_text("Nothing was pasted. The block has 4 rows")).to_be_visible()
    paste_into_table(page, "0.8\t2\r\n0.2\t2\r\n")
    expect(get_cells(page, 1)).to_have_text(["high", "search", "high", "0.8", "2", "1000/59"])
    numbers = page.locator('[role="gridcell"][data-kind="number"] > span')
    assert numbers.evaluate_all("all => all.every((n) => n.scrollWidth <= n.clientWidth)")
    expect(get_cells(page, 1).last).to_be_in_viewport(ratio=0.99)
    press_keys(page, "Control+z")
    expect(get_cells(page, 2)).to_contain_text(["high", "search", "low", "0.5", "1"])

    get_cells(page, 3).first.click()
    paste_into_table(page, "low\twait\tlow\t0.25\t4")
    get_button(page, "Paste over the cells instead").click()
    expect(page.get_by_role("grid")).to_have_attribute("aria-rowcount", "5")
    get_cells(page, 3).nth(3).click()
    get_button(page, "Add another transition").click()
    expect(get_cells(page, 4).first).to_have_text("low")
    type_cells(page, "high")
    expect(get_cells(page, 4)).to_contain_text(["low", "wait", "high", "0.75"])
