"""Stepping through the algorithms, on a graph and on a grid."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.app_page import (
    expect_values,
    get_button,
    get_field,
    get_messages,
    get_state,
    select_option,
    submit_field,
)
from tests.browser.canvas import Canvas


def click_chart(page, x_fraction):
    area = page.get_by_role("figure", name="Each state’s value").locator(".nsewdrag")
    expect(area).to_be_visible()
    box = area.bounding_box()
    area.click(position={"x": x_fraction * box["width"], "y": 5}, force=True)


@pytest.mark.charts
@pytest.mark.slow
def test_sweeps_advance_by_key_chart_click_and_playback(page):
    page.goto("/examples/student-mdp?tab=iterate&values=optimal&sweep=2")
    expect(get_messages(page)).to_contain_text("Value iteration, sweep 2: values and the actions")
    expect_values(page, {"Class 1": "−1", "Class 2": "8"})
    page.keyboard.press(".")
    expect_values(page, {"Class 1": "6", "Facebook": "−1"})
    click_chart(page, 0.27)
    expect_values(page, {"Class 2": "0", "Class 3": "10"})
    select_option(page, "q-values", "One-step lookahead")
    # One best action in each of four states, plus a tie in Facebook: −1 + 0 = 0 − 1.
    expect(page.locator(".action.best")).to_have_count(5)
    get_button(page, "Sweep").click()
    expect(get_messages(page)).to_contain_text("sweep 4")
    expect(get_button(page, "Next step")).to_be_disabled()
    expect(get_button(page, "Sweep")).to_have_attribute("aria-pressed", "false")

    get_button(page, "Back to values").click()
    select_option(page, "Step by", "Single backup")
    submit_field(page, "Initial value", "1/2")
    page.get_by_text("in every state").click()
    submit_field(page, "Initial value of Class 2", "20")
    get_button(page, "Next step").click()
    expect_values(page, {"Class 1": "0.5", "Class 2": "20"})
    get_button(page, "Next step").click()
    expect_values(page, {"Class 1": "18", "Class 2": "20"})
    expect(get_messages(page).get_by_role("figure")).to_contain_text(re.compile("Class 1.*20.*18"))
    expect(page.locator(".state:has(.highlight)")).to_contain_text("Class 1")
    Canvas(page).edit_label(get_state(page, "Class 2"), "Lab")
    expect(get_field(page, "Initial value of Lab")).to_have_value("20")
    expect_values(page, {"Class 1": "18", "Lab": "20"})
    get_button(page, "Undo").click()
    expect(get_field(page, "Initial value of Class 2")).to_have_value("20")

    submit_field(page, "Initial value", "much")
    expect(get_messages(page)).to_contain_text("The initial value, “much”")
    assert get_messages(page).inner_text().count("“much”") == 1
    expect(get_state(page, "Class 1")).not_to_have_attribute("aria-label", re.compile("value"))


def test_playback_stops_when_another_drawing_opens(page):
    page.goto("/examples/student-mrp")
    get_button(page, "Sweep").click()
    expect(get_button(page, "Sweep")).to_have_attribute("aria-pressed", "true")
    get_button(page, "Examples").click()
    page.get_by_role("link", name="Student MDP").click()
    expect(page.get_by_role("heading", name="Student MDP", level=1)).to_be_visible()
    expect(get_button(page, "Sweep")).to_have_attribute("aria-pressed", "false")


def test_policy_iteration_alternates_evaluation_and_improvement(page):
    page.goto("/examples/student-mdp?algorithm=policy_iteration&sweep=0&panel=false")
    expect(get_messages(page)).to_contain_text("evaluation: policy 0")
    expect_values(page, {"Class 3": "7.38"})
    get_button(page, "Next step").click()
    expect(get_messages(page)).to_contain_text("policy 1 is greedy")
    expect(page.locator(".action.best")).to_have_count(4)
    get_button(page, "Next step").click()
    expect_values(page, {"Class 3": "10"})
    get_button(page, "Next step").click()
    expect(get_messages(page)).to_contain_text("policy 1 is the last")
    expect(get_button(page, "Next step")).to_be_disabled()
    page.keyboard.press("x")
    expect(get_button(page, "Back to values")).to_have_count(0)
    expect_values(page, {"Class 3": "10"})


@pytest.mark.charts
@pytest.mark.slow
def test_grid_supports_in_place_sweeps_comparison_and_contraction(page):
    page.goto("/examples/grid-4x4?tab=iterate&sweep=1")
    cells = page.get_by_role("main").locator(".cell .value")
    expect(cells.nth(2)).to_have_text("−1")
    select_option(page, "Order", "In place")
    expect(cells.nth(2)).to_have_text("−1.25")

    get_button(page, "Compare").click()
    chart = page.get_by_role("figure", name="The error of each algorithm")
    expect(chart.locator(".legendtext")).to_have_count(4)
    get_button(page, "Why it converges").click()
    expect(page.get_by_text("At γ = 1 the bound is flat")).to_be_visible()
    submit_field(page, "Discount", "0.5")
    get_button(page, "Step down from 1").click()
    expect(cells.nth(2)).to_have_text("1")
    expect(page.get_by_role("definition").first).to_have_text("Monotone: no value ever rises.")
