"""Equations and matrices, linked to the canvas. Expected values are hand-computed."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.app_page import (
    expect_values,
    get_button,
    get_equation,
    get_matrix_row,
    get_state,
    open_document,
    open_student_mdp,
    serve_listed_gambler,
)
from tests.browser.canvas import Canvas

RECORD_COPIES = """() => {
  window.copied = undefined;
  const setData = DataTransfer.prototype.setData;
  DataTransfer.prototype.setData = function (type, text) {
    window.copied = text;
    setData.call(this, type, text);
  };
}"""


def expect_derivation(page, *tex_terms):
    """Expect `tex_terms` as the TeX source of the terms below the symbolic equation."""
    sources = get_equation(page).locator(".braced annotation")
    expect(sources).to_have_text([re.compile(re.escape(tex_term)) for tex_term in tex_terms])


def get_highlight(page, element):
    return page.locator(f'[data-highlight-id="{element.get_attribute("data-id")}"]')


def copy_text(page, scope, format_name):
    page.evaluate(RECORD_COPIES)
    get_button(scope, f"Copy {format_name}").click()
    return page.wait_for_function("() => window.copied").json_value()


def test_matrices_and_equations_track_canvas_and_policy(page):
    open_student_mdp(page)
    canvas, row = Canvas(page), get_matrix_row(page, "Class 3")
    to_class_1, to_class_2 = (canvas.get_arrow("Class 3", f"Class {n}") for n in (1, 2))
    row.nth(1).hover()
    expect(get_highlight(page, to_class_2)).to_have_count(1)
    expect(get_highlight(page, to_class_1)).to_have_count(0)
    row.first.get_by_text("1/10").focus()
    expect(get_highlight(page, to_class_1)).to_have_count(1)
    canvas.get_action_dot("Class 3", "Pub").hover()
    expect(page.locator('.system [data-highlighted="true"]')).to_have_text(["1/10", "1/5", "1/5"])
    expect(page.get_by_text("Sleep is terminal. Nothing follows")).to_be_visible()

    namespace = {}
    exec(copy_text(page, page, "NumPy"), namespace)
    np.testing.assert_allclose(namespace["v"] * 13, [-17, 35, 96, -30, 0], atol=1e-9)
    get_button(page, "Show I − γP").click()
    expect(row).to_have_text(["−1/10", "−1/5", "4/5", "0", "−1/2", "11/2", "96/13"])
    assert r"-\frac{1}{10} & -\frac{1}{5} & \frac{4}{5} & 0" in copy_text(page, page, "LaTeX")

    get_state(page, "Class 3").click()
    sum_terms = r"\frac{11}{2}", r"\frac{49}{26}", r"\frac{96}{13} \approx 7.38"
    expect_derivation(page, r"10 + 1 \cdot 0", r"1 + 1 \cdot \frac{49}{13}", *sum_terms)
    page.get_by_label("Policy slider for Study").press("End")
    expect_derivation(page, r"10 + 1 \cdot 0", "10", "0", "10")
    expect(row).to_have_text(["0", "0", "1", "0", "−1", "10", "10"])

    get_button(page, "Make greedy").click()
    expect_values(page, {"Class 1": "6", "Class 2": "8", "Facebook": "6"})
    expect(page.get_by_text("now greedy in Class 1, Class 2 and Facebook.")).to_be_visible()
    get_button(page, "Make greedy").click()
    expect(page.get_by_text("The policy is already optimal")).to_be_visible()
    get_button(page.get_by_role("complementary"), "Pub").click()
    outcomes = r"\frac{1}{5} \cdot 6", r"\frac{2}{5} \cdot 8", r"\frac{2}{5} \cdot 10"
    expect_derivation(page, *outcomes, "1", r"\frac{42}{5}", r"\frac{47}{5} = 9.4")
    expect(page.get_by_text("The policy never takes this action.")).to_be_visible()


def test_grid_matrix_is_heat_map_until_panel_is_widened(page):
    page.goto("/examples/grid-4x3?values=optimal")
    expect(get_matrix_row(page, "(3,3)").last).to_have_text("0.92")
    heat_map = page.get_by_role("figure", name="Heat map")
    heat_map.locator("svg").first.scroll_into_view_if_needed()
    cell_width = heat_map.locator("svg").first.bounding_box()["width"] / 11
    heat_map.locator("svg").first.hover(position={"x": 1.5 * cell_width, "y": 0.5 * cell_width})
    expect(heat_map).to_contain_text("(1,3) → (2,3): 4/5")
    expect(get_highlight(page, get_state(page, "(2,3)"))).to_have_count(1)
    get_state(page, "(1,1)").hover()
    expect(heat_map.locator("[data-highlighted]")).to_have_count(3)

    get_button(page, "Widen the panel").click()
    expect(heat_map).to_have_count(0)
    expect(page.get_by_role("columnheader", name="(4,1)")).to_be_visible()
    expect(get_matrix_row(page, "(3,3)").last.locator("annotation")).to_have_text("0.92")


@pytest.mark.slow
def test_small_values_keep_precision_and_many_actions_collapse(page):
    serve_listed_gambler(page)
    page.goto("/examples/gambler?values=optimal")
    # Bold play doubles 1 up to 64, so v(1) = 0.4⁶ · v(64), and v(64) is about 0.504.
    expect(get_matrix_row(page, "1").last).to_have_text("0.0021")
    page.goto("/examples/gambler?values=optimal&state=50")
    expect(get_equation(page).locator('[data-highlighted="true"]').first).to_contain_text(
        "stake 50"
    )
    expect(get_button(page, "45 more")).to_be_visible()


@pytest.mark.slow
def test_equation_handles_many_outcomes_infinite_values_and_tex_like_names(page):
    terminals = [{"name": f"t{n}", "terminal": True} for n in range(49)]
    tex_like_name = r"\frac{50% <b>$^~"
    rows = [{"from": "A", "action": "go", "to": terminal["name"]} for terminal in terminals]
    rows += [{"from": "A", "action": "go", "to": tex_like_name, "probability": 0.51}]
    rows += [{"from": tex_like_name, "to": tex_like_name, "reward": -1}]
    open_document(page, [{"name": "A"}, {"name": tex_like_name}, *terminals], rows, discount=1)
    panel = page.get_by_role("complementary")
    get_button(panel, "A").first.click()
    get_button(panel, "go").click()
    likeliest_terms = [r"\frac{1}{100} \cdot 0"] * 4 + [r"\frac{51}{100} \cdot (-\infty)"]
    expect_derivation(page, *likeliest_terms, r"\cdots", "0", r"(-\infty)", r"-\infty")
    expect(get_equation(page).get_by_title(tex_like_name)).to_be_visible()
    get_button(page, "45 more").click()
    expect(get_equation(page).locator(".braced")).to_have_count(53)

    page.get_by_role("tab", name="Model").click()
    get_button(page, "Show the definition").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.locator(".katex-html").nth(1)).to_contain_text(tex_like_name)
    expect(page.locator(".katex-error")).to_have_count(0)
    assert r"\text{A} & \text{go} & \text{t0} & 0.01 & 0" in copy_text(page, dialog, "LaTeX")
