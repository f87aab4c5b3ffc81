"""Finite horizon and fitted value iteration, in the Iterate tab and on the canvas."""

import pytest
from playwright.sync_api import expect

from tests.browser.app_page import (
    expect_values,
    get_button,
    get_field,
    get_row_cells,
    get_state,
    run_command,
    submit_field,
)


@pytest.mark.slow
def test_stage_table_updates_with_horizon_settings(page):
    page.goto("/examples/inventory")
    empty_row = get_row_cells(page, "Stages", "empty")
    expect(empty_row.nth(2)).to_have_text("19/8order 2")
    expect(empty_row.nth(3)).to_have_text("0wait")
    expect(page.get_by_text("Stage 0: 4 decisions left")).to_be_visible()
    get_button(page, "Stage 3").click()
    expect_values(page, {"empty": "0", "one": "5.25", "two": "7"})

    # With a final reward of 10, "order 2" has the value −2 + 1/2 + 10/4.
    submit_field(page, "Final reward of two", "lots")
    expect(page.get_by_role("list", name="Problems")).to_contain_text("the final reward, “lots”")
    submit_field(page, "Final reward of two", "10")
    expect(empty_row.nth(3)).to_have_text("1order 2")
    submit_field(page, "Stages", "9")
    expect(page.get_by_text("Stage 8: 1 decision left")).to_be_visible()
    get_button(page, "Earlier stages").click()
    expect(page.get_by_text("Stage 4: 5 decisions left")).to_be_visible()

    get_state(page, "two").click()
    page.keyboard.press("F2")
    page.keyboard.press("Control+a")
    page.keyboard.type("full\n")
    expect(get_field(page, "Final reward of full")).to_have_value("10")
    get_button(page, "Stage Final").click()
    expect_values(page, {"one": "1", "full": "10"})


@pytest.mark.charts
def test_fitted_iteration_diverges_until_features_change(page):
    page.goto("/examples/tsitsiklis-van-roy")
    expect(page.get_by_text("Diverges: each step is 1.08 times")).to_be_visible()
    expect(page.get_by_text("Iteration 0: fitted values (diverging)")).to_be_visible()
    run_command(page, "Next step")
    expect_values(page, {"s1": "1.08", "s2": "2.16"})
    expect(page.get_by_role("list", name="Weights")).to_contain_text("feature 1: 1.08")
    s2_row = get_row_cells(page, "Fitted and exact values", "s2")
    expect(s2_row).to_have_text(["", "", "2.16", "0", "−0.22"])
    page.get_by_label("Show", exact=True).select_option(label="Bellman residuals")
    expect_values(page, {"s1": "0.86", "s2": "−0.22"})
    expect(page.locator(".js-plotly-plot")).to_have_count(2)

    submit_field(page, "Features of s2", "1 1")
    expect(page.get_by_role("list", name="Problems")).to_contain_text("only 1 of the 2 features")
    submit_field(page, "Features of s2", "1,2")
    expect(get_button(page, "Use the number 1.2")).to_be_visible()
    get_button(page, "Use the 2 features 1 and 2").click()
    expect(get_field(page, "Features of s2")).to_have_value("1 2")
    submit_field(page, "Features of s2", "1")
    expect(page.get_by_text("to the exact values.")).to_be_visible()

    # The states have equal y coordinates, so the polynomial features include x but not y.
    page.get_by_label("Features", exact=True).select_option(label="Polynomial in position")
    page.get_by_label("Degree").select_option(label="1")
    expect(page.get_by_role("list", name="Weights").get_by_role("listitem")).to_contain_text(
        ["1: 1.8", "x:"]
    )
