"""Gain, bias and relative value iteration. Expected values are hand-computed."""

import pytest
from playwright.sync_api import expect

from tests.browser.app_page import (
    expect_values,
    get_button,
    get_messages,
    get_row_cells,
    join_as_student,
    submit_field,
)


def get_sweep_figure(page):
    return page.get_by_role("figure", name="This sweep")


@pytest.mark.slow
def test_infinite_values_link_to_gain_bias_and_relative_iteration(page, new_context):
    page.goto("/examples/racing-car")
    submit_field(page, "Discount", "1")
    expect_values(page, {"cool": "∞"})
    get_button(page, "Show the average reward").click()
    expect_values(page, {"cool": "1", "warm": "1", "overheated": "0"})

    # The policy (cool: fast, warm: slow) spends half of the time in each state, with rewards 2 and
    # 1.
    get_button(page, "Optimal").click()
    expect(get_row_cells(page, "Gain and bias", "cool")).to_have_text(["3/2", "1/2"])
    expect(page.locator(".action.best")).to_have_count(2)

    get_button(page, "Present").click()
    student = join_as_student(page, new_context())
    expect(student.get_by_text("The gain is 1.5 a step")).to_be_visible()
    page.keyboard.press("PageDown")
    expect_values(student, {"cool": "0.5", "warm": "−0.5"})
    expect(page.get_by_role("banner")).not_to_contain_text("γ")

    page.keyboard.press("PageDown")
    expect(get_sweep_figure(page)).to_contain_text("0 ≤ gain ≤ 2")
    page.keyboard.press("PageDown")
    for screen in page, student:
        expect_values(screen, {"cool": "0", "warm": "−1"})
        expect(get_sweep_figure(screen)).to_contain_text("0 ≤ gain ≤ 1.5")
    page.keyboard.press("h")
    for screen in page, student:
        expect(get_sweep_figure(screen)).to_contain_text("? ≤ gain ≤ ?")


def test_relative_value_iteration_oscillates_on_cycle_unless_damped(page):
    page.goto("/examples/four-state-cycle?tab=analyse&analysis=average")
    get_button(page, "Relative value iteration").click()
    expect(page.get_by_role("list", name="Notes")).to_contain_text("period 4")
    get_button(page, "Next step").click()
    expect(get_messages(page)).to_contain_text("damped, sweep 1")
    expect_values(page, {"s_1": "0", "s_4": "0.5"})
    expect(page.get_by_text("sweep 1: 0 ≤ gain ≤ 0.5")).to_be_visible()

    page.get_by_role("combobox", name="Damping").select_option(label="Never")
    submit_field(page, "Reference state", "s_4")
    expect_values(page, {"s_1": "−1", "s_4": "0"})
    expect(page.get_by_text("still 0.75 from the exact gain")).to_be_visible()
    expect(page.locator(".katex-error")).to_have_count(0)
    get_button(page, "Back to values").click()
    expect(get_messages(page)).to_contain_text("Bias")
