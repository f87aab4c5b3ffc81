"""Recorded episodes give the answers of their exercises through the page."""

import pytest
from playwright.sync_api import expect

from solver.examples import example
from tests.browser.app_page import (
    expect_values,
    get_button,
    get_field,
    get_row_cells,
    read_estimates,
    run_command,
    select_option,
    submit_field,
)
from tests.browser.canvas import Canvas
from tests.browser.persistence import SharedDiagram, expect_save_state
from tests.browser.transfers import paste_into_table, paste_text
from tests.servers import wait_until
from tests.solver.episodes import samples

COURSE_VALUES = {"A": "−10", "B": "3", "C": "4", "D": "10", "E": "3"}


def expect_estimates(page, expected):
    wait_until(lambda: [read_estimates(page).get(f"V({state})") for state in "ABCDE"] == expected)


def expect_counts(page, transition, expected):
    expect(get_row_cells(page, "Transition counts", transition)).to_have_text(expected)


@pytest.mark.slow
def test_pasted_episodes_give_the_course_answers_and_can_be_edited(page):
    page.goto("/")
    expect(get_button(page, "Menu")).to_be_visible()
    paste_text(page, samples.SIDE_BY_SIDE.replace("-", "−"))
    expect(page.get_by_role("dialog")).to_contain_text("4 recorded episodes, with 12 steps")
    submit_field(page, "Discount to open with", "1")
    get_button(page, "Open as a new diagram").click()
    expect_values(page, COURSE_VALUES)
    expect(page.get_by_role("main")).to_contain_text("3/4")
    expect_counts(page, "C, east → D", ["3/4"])

    page.get_by_role("tab", name="Learn").click()
    select_option(page, "Method", "Monte Carlo")
    expect_estimates(page, ["−10", "8", "4", "10", "−2"])
    select_option(page, "Method", "TD(0)")
    submit_field(page, "Step size α", "1/2")
    expect_estimates(page, ["−5", "−1", "25/16", "35/4", "7/4"])

    run_command(page, "Enter recorded episodes")
    text = get_field(page, "Episodes").input_value()
    get_field(page, "Episodes").fill(f"{text}\nEpisode 5\nC, east, A, oops")
    expect(page.get_by_role("list", name="Problems")).to_contain_text("Line 24")
    expect(get_button(page, "Draw the estimated model")).to_be_disabled()
    get_field(page, "Episodes").fill(f"{text}\nEpisode 5\nC, east, A, -1")
    expect(page.get_by_role("list", name="Notes")).to_contain_text("5 recorded episodes")
    get_button(page, "Draw the estimated model").click()
    expect_counts(page, "C, east → D", ["3/5"])
    expect_values(page, {"C": "1"})

    canvas = Canvas(page)
    canvas.edit_label(canvas.get_action_dot("C", "east"), "right -1")
    expect_counts(page, "C, right → D", ["3/5"])
    expect_save_state(page, "Saved")
    page.reload()
    expect_counts(page, "C, right → D", ["3/5"])


def test_episodes_are_compared_with_a_known_model(page):
    page.goto("/examples/racing-car?tab=table&values=optimal")
    expect_values(page, {"cool": "3.5"})
    paste_into_table(page, "Episode 1\ncool, fast, 2, warm, slow, 1, cool, fast, 2, cool")
    get_button(page, "Save beside this model").click()
    # v(cool) = 2 + (v(cool) + v(warm))/4, and v(warm) = 1 + v(cool)/2.
    expect(get_row_cells(page, "Estimated values", "cool")).to_have_text(["18/5", "7/2"])
    expect(get_row_cells(page, "Estimated values", "overheated").first).to_have_text("not visited")
    expect_counts(page, "warm, slow → cool", ["1/1", "0.5"])
    get_button(page, "Estimated").click()
    expect_values(page, {"cool": "3.6"})
    get_button(page, "Open the estimated model").click()
    expect_counts(page, "warm, slow → cool", ["1/1"])
    expect(page.get_by_role("main").get_by_text("overheated")).to_have_count(0)


def test_ambiguous_columns_are_asked_about_and_a_log_is_counted(page):
    page.goto("/examples/recorded-episodes")
    expect_values(page, COURSE_VALUES)
    expect_counts(page, "C, east → D", ["3/4"])
    get_button(page, "Edit").click()
    get_field(page, "Episodes").fill("0, 1, 1, 0\n1, 0, 0, 1")
    expect(page.get_by_role("list", name="Problems")).to_contain_text("could be")
    page.get_by_role("combobox", name="Role of column 3").select_option(label="Reward")
    expect(page.get_by_role("combobox", name="Role of column 4")).to_have_value("to")
    get_field(page, "Episodes").fill(samples.LOG_TEXTS["known headings"])
    expect(page.get_by_role("list", name="Notes")).to_contain_text("with 5 steps")
    get_button(page, "Draw the estimated model").click()
    for transition, expected in ("good → good", "1/3"), ("worn → broken", "1/2"):
        expect_counts(page, transition, [expected])


def test_shared_episodes_are_projected_and_load_in_python(page, api, capsys):
    link = SharedDiagram(api, example("recorded-episodes")["model"]).view_link
    page.goto(f"{link}?tab=analyse&analysis=episodes&column=estimated")
    expect(get_row_cells(page, "Estimated values", "C")).to_have_text(["4"])
    expect(get_button(page, "Edit")).to_have_count(0)
    get_button(page, "Share").click()
    page.get_by_text("Embed it, or load").click()
    code = page.get_by_role("region", name="Load it in Python").locator("pre").inner_text()
    exec(code, {})
    assert capsys.readouterr().out == "[-10.   3.   4.  10.   3.   0.]\n"
    page.keyboard.press("Escape")
    get_button(page, "Present").click()
    expect(page.get_by_role("list", name="Episode 4")).to_contain_text("C, east, A, −1")
