"""Expressions, sliders, their thresholds, and the analyses of parameters.

In the dice game, staying is worth 4/(1 − p) and quitting `payout`, so at a payout of 10 the best
action changes at p = 3/5. The uniform policy is worth (4 + payout)/(2 − p).
"""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import find_serious_violations
from tests.browser.app_page import (
    expect_values,
    get_button,
    get_field,
    get_messages,
    get_slider,
    get_state,
    join_as_student,
    open_student_mdp,
    read_drafts,
    run_command,
    submit_field,
)
from tests.browser.canvas import Canvas
from tests.browser.persistence import SharedDiagram

THRESHOLD_OF_P = "p = 3/5: in switches from quit to stay"


@pytest.fixture
def dice_game(api):
    return SharedDiagram(api, api.get("/api/examples/dice-game/").json()["model"])


def open_dice_game(page):
    page.goto("/examples/dice-game?values=optimal")
    expect_values(page, {"in": "12"})
    return Canvas(page)


def get_label(canvas, text):
    return canvas.root.locator("text").filter(has_text=re.compile(f"^{re.escape(text)}$"))


def select_analysis(page, label):
    page.get_by_role("tab", name="Analyse").click()
    page.get_by_role("combobox", name="Analysis").select_option(label=label)


def test_drawn_dice_game_has_threshold_at_three_fifths(page):
    canvas = Canvas.open_empty(page)
    canvas.add_state((250, 400), "in")
    canvas.add_state((700, 400), "end")
    submit_field(page, "Discount", "1")
    canvas.connect_states("in", "end", "quit +10")
    expect(page.get_by_role("region", name="Parameters")).to_have_count(0)
    for probability in ("p", "1-p"):
        if probability == "p":
            x, y = canvas.get_center(canvas.get_state("in"))
            canvas.drag(canvas.get_rim_point("in", towards=(x, y - 1)), (x, y - 130), (x, y))
        else:
            canvas.drag(canvas.get_rim_point("in", towards=(700, 400)), canvas.get_state("end"))
        for text, key in (("stay", "Tab"), (probability, "Tab"), ("4", "Enter")):
            expect(canvas.label_input).to_be_focused()
            page.keyboard.insert_text(text)
            page.keyboard.press(key)

    page.get_by_role("main").get_by_role("button", name="Add a slider for p").click()
    expect(get_label(canvas, "1 − p")).to_be_visible()
    mark = get_button(page, THRESHOLD_OF_P)
    mark.hover()
    expect(page.get_by_role("tooltip")).to_have_text(THRESHOLD_OF_P)
    mark.click()
    expect(get_field(page, "Value of p")).to_have_value("3/5")
    get_button(page, "Optimal").click()
    get_slider(page, "p").fill("0.8")
    canvas.expect_values({"in": "20"})
    assert find_serious_violations(page) == []

    get_button(page, "Undo").click()
    canvas.expect_values({"in": "10"})


def test_formulas_are_typeset_exported_and_evaluated(page):
    canvas = open_dice_game(page)
    expect(get_label(canvas, "1 − p")).to_be_visible()
    run_command(page, "Export")
    for button, expected in (("TikZ", "$1 - p$"), ("SVG", 'font-style="italic"')):
        with page.expect_download() as download:
            page.get_by_role("dialog").get_by_role("button", name=re.compile(button)).first.click()
        assert expected in Path(download.value.path()).read_text()
    page.keyboard.press("Escape")

    get_button(page, "Layers").click()
    page.get_by_role("menuitemcheckbox", name="Show the values of formulas").click()
    page.keyboard.press("Escape")
    expect(get_label(canvas, "1/3")).to_be_visible()
    get_slider(page, "p").fill("0.75")
    expect(get_label(canvas, "0.25")).to_be_visible()
    expect(get_label(canvas, "quit +10")).to_be_visible()


@pytest.mark.slow
def test_parameters_are_renamed_bounded_and_deleted(page):
    canvas = open_dice_game(page)
    submit_field(page, "Value of p", "1.2")
    expect(page.get_by_role("list", name="Problems")).to_contain_text(re.compile(r"1 . p.*p = 1.2"))
    submit_field(page, "Value of p", "1/2")

    get_button(page, "Edit the parameters").click()
    alerts = page.get_by_role("dialog").get_by_role("alert")
    submit_field(page, "Name of p", "payout")
    expect(alerts).to_contain_text("payout")
    submit_field(page, "Name of p", "α")
    submit_field(page, "Maximum of α", "0.5")
    expect(alerts).to_have_count(0)
    assert find_serious_violations(page) == []
    page.get_by_role("dialog").get_by_label("Value of payout").fill("payout + 1")
    page.keyboard.press("Enter")
    expect(alerts.first).to_contain_text("payout")
    page.get_by_role("dialog").get_by_label("Value of payout").fill("40α")
    page.keyboard.press("Enter")
    get_button(page, "Close").click()
    expect(get_label(canvas, "1 − α")).to_be_visible()
    expect(get_slider(page, "α")).to_have_attribute("max", "0.5")
    expect(page.get_by_role("region", name="Parameters")).to_contain_text("= 40α = 20")
    canvas.expect_values({"in": "20"})

    get_button(page, "Edit the parameters").click()
    get_button(page, "Delete payout").click()
    expect(get_field(page, "Name of payout")).to_have_count(0)
    get_button(page, "Delete α").click()
    expect(get_field(page, "Name of α")).to_have_count(0)
    get_button(page, "Close").click()
    expect(page.get_by_role("region", name="Parameters")).to_have_count(0)
    canvas.expect_values({"in": "20"})
    get_button(page, "Undo").click()
    expect(get_label(canvas, "quit +40α")).to_be_visible()


def test_table_cells_take_expressions_and_become_sliders(page):
    open_dice_game(page)
    page.get_by_role("tab", name="Table").click()
    table = page.get_by_role("grid")
    first_reward, second_reward = (
        table.get_by_role("row").filter(has_text="stay").nth(index).get_by_role("gridcell").nth(4)
        for index in (0, 1)
    )
    first_reward.click()
    page.keyboard.press("Enter")
    get_button(page, "Turn into a slider").click()
    expect(first_reward).to_have_text("r")
    expect(table).to_be_focused()
    submit_field(page, "Value of r", "7")
    # v = 2/3 · (7 + v) + 1/3 · 4
    expect_values(page, {"in": "18"})

    second_reward.click()
    page.keyboard.type("2r + k\n")
    page.get_by_role("main").get_by_role("button", name="Add a slider for k").first.click()
    submit_field(page, "Value of k", "2")
    expect_values(page, {"in": "30"})

    second_reward.click()
    page.keyboard.type("1")
    expect(get_button(page, "Turn into a slider")).to_be_visible()
    page.keyboard.press("Alt+Enter")
    expect(second_reward).to_have_text("r2")
    expect_values(page, {"in": "15"})


def test_numbers_become_sliders_in_one_step(page):
    open_student_mdp(page)
    canvas = Canvas(page)
    page.get_by_role("tab", name="Analyse").click()
    analyses = page.get_by_role("combobox", name="Analysis")
    expect(analyses).to_contain_text("As γ varies")
    expect(analyses).not_to_contain_text("Formulas")

    canvas.click(canvas.get_action_dot("Class 3", "Pub"))
    get_button(page, "Turn the reward into a slider").click()
    expect(get_field(page, "Value of r")).to_have_value("1")
    canvas.expect_labels(
        "Transition from Class 3 to ", [r"Class \d, action Pub, .*reward r"] * 3 + [r"Sleep.*"]
    )
    expect_values(page, {"Class 3": "7.38"})

    get_field(page, "Discount").click()
    get_button(page, "Turn into a slider").click()
    expect(get_field(page, "Discount")).to_have_value("γ")
    page.get_by_role("slider", name="Discount slider").fill("0")
    expect(get_field(page, "Value of γ")).to_have_value("0")
    expect_values(page, {"Class 3": "5.5"})

    submit_field(page, "Discount", "g")
    page.locator(".field-actions").get_by_text("Add a slider for g").click()
    expect(get_slider(page, "g")).to_be_visible()


def test_grid_settings_take_parameters(page):
    page.goto("/examples/grid-4x3?tab=grid&values=optimal")
    # Russell and Norvig's 4×3 world has eight thresholds of its step reward.
    marks = page.get_by_role("button", name=re.compile("^r [=≈] "))
    expect(marks).to_have_count(8)
    for mark in marks.all():
        # A trial click fails if another mark covers this one.
        mark.click(trial=True)
    submit_field(page, "Goal reward", "prize")
    get_button(page, "Add a slider for prize").click()
    expect(get_field(page, "Goal reward")).to_have_value("prize")
    submit_field(page, "Value of prize", "5")
    expect_values(page, {"(4,3)": "5"})

    get_field(page, "Slip").press("Alt+Enter")
    submit_field(page, "Value of slip", "0")
    expect_values(page, {"(3,3)": "4.96"})


@pytest.mark.charts
@pytest.mark.slow
def test_analyses_of_parameters(page):
    open_dice_game(page)
    select_analysis(page, "Formulas")
    formulas = page.get_by_role("region", name="Values", exact=True).locator("annotation")
    expect(formulas.first).to_contain_text(r"\frac{4}{1 - p}")
    expect(page.get_by_role("list", name="Intervals")).to_contain_text("0.6 < p < 0.95")
    expect(get_button(page, "Copy LaTeX")).to_be_visible()
    get_slider(page, "p").fill("0.2")
    expect(formulas.first).to_contain_text("payout")

    select_analysis(page, "As a parameter varies")
    expect(page.get_by_label("Optimal values against p").locator(".js-line").first).to_be_attached()
    page.get_by_label("Parameter", exact=True).select_option(label="payout")
    get_button(page, "payout = 5").click()
    expect(get_field(page, "Value of payout")).to_have_value("5")

    for analysis, element in (("Policy map", ".hm"), ("Tornado", ".bars")):
        select_analysis(page, analysis)
        expect(page.get_by_role("figure").locator(element).first).to_be_attached()
        # The server's marker of the current values would not follow the sliders.
        expect(page.get_by_role("figure").locator(".scatterlayer .point")).to_have_count(0)


@pytest.mark.slow
def test_links_carry_values_and_never_change_a_saved_diagram(page, new_context, dice_game):
    saved = dice_game.fetch_current()
    page.goto(f"{dice_game.view_link}?values=optimal&set=p:0.8,payout:9^9^9,unknown:1")
    expect_values(page, {"in": "20"})
    expect(get_button(page, "Edit the parameters")).to_have_count(0)
    get_slider(page, "p").fill("0.9")
    expect_values(page, {"in": "40"})
    page.reload()
    expect_values(page, {"in": "40"})
    get_button(page, "Share").click()
    page.get_by_label("Open at this view").check()
    query = "?" + get_field(page, "View link").input_value().split("?")[1]

    page.goto(f"{dice_game.view_link}/embed{query}")
    expect_values(page, {"in": "40"})
    get_slider(page, "payout").fill("20")
    get_slider(page, "p").fill("0")
    expect_values(page, {"in": "20"})

    page.goto(f"/examples/dice-game{query}")
    expect_values(page, {"in": "40"})
    assert read_drafts(page) == []

    owner = new_context().new_page()
    owner.goto(f"{dice_game.view_link}{query}#key={dice_game.key}")
    expect_values(owner, {"in": "12"})
    assert dice_game.fetch_current() == saved
    get_button(owner, "Use these values").click()
    expect_values(owner, {"in": "40"})


@pytest.mark.slow
def test_projection_and_room_move_sliders(page, new_context):
    open_dice_game(page)
    get_button(page, "Present").click()
    student = join_as_student(page, new_context())
    get_slider(page, "p").fill("0.8")
    expect_values(student, {"in": "20"})
    expect(get_field(student, "Value of p")).to_have_value("0.8")

    get_state(student, "in").click()
    get_slider(student, "p").fill("0.9")
    expect_values(student, {"in": "40"})
    expect_values(page, {"in": "20"})

    for screen in (page, student):
        expect(get_button(screen, THRESHOLD_OF_P)).to_be_attached()
    page.locator(".projection-heading h1").click()
    page.keyboard.press("h")
    for screen in (page, student):
        expect(screen.locator(".threshold-mark")).to_have_count(0)
        expect(get_slider(screen, "p")).to_be_visible()

    page.keyboard.press("Escape")
    expect(get_field(page, "Value of p")).to_have_value("2/3")
    assert read_drafts(page) == []


def test_failed_request_never_leaves_an_outdated_value_of_a_formula(page):
    page.goto("/examples/dice-game?evaluated=true")
    canvas = Canvas(page)
    expect(get_label(canvas, "1/3")).to_be_visible()
    page.route("**/api/expressions/", lambda route: route.abort())
    get_slider(page, "p").fill("0.75")
    expect(get_label(canvas, "1 − p")).to_be_visible()
    expect(get_messages(page)).to_contain_text("cannot be reached")
    page.unroute("**/api/expressions/")
    expect(get_label(canvas, "0.25")).to_be_visible()
