"""Commands, themes, small viewports and the initial bundle size."""

import gzip
import re

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import expect_accessible
from tests.browser.app_page import (
    expect_values,
    get_button,
    get_state,
    open_student_mdp,
    run_command,
    submit_field,
)


@pytest.mark.slow
def test_commands_run_from_menu_shortcut_and_palette_and_appear_in_help(page):
    open_student_mdp(page)
    names = page.get_by_role("table").get_by_role("rowheader")
    page.keyboard.press("o")
    expect_values(page, {"Class 1": "6"})
    get_button(page, "Set the policy").click()
    page.get_by_role("menuitem", name="Make the policy optimal").click()
    expect(get_button(page, "This policy")).to_have_attribute("aria-pressed", "true")
    expect_values(page, {"Class 1": "6"})

    page.get_by_role("tab", name="Model").click()
    submit_field(page, "Position of Sleep", "4")
    submit_field(page, "Position of Class 3", "1")
    page.get_by_role("tab", name="Values").click()
    expect(names).to_have_text(["Class 3", "Class 1", "Class 2", "Sleep", "Facebook"])
    run_command(page, "Order states by name")
    expect(names).to_have_text(["Class 1", "Class 2", "Class 3", "Facebook", "Sleep"])

    # A menu omits the commands that do not apply: here, those of a grid and of a selection.
    get_button(page, "Menu").click()
    expect(page.get_by_role("menuitem", name="Grid", exact=True)).to_have_count(0)
    page.get_by_role("menuitem", name="Arrange").click()
    arrange_menu = page.get_by_role("menu", name="Arrange")
    expect(arrange_menu.get_by_role("menuitem")).to_have_text(["TidyShiftT"])
    page.keyboard.press("Escape")

    get_button(page, "Layers").click()
    page.get_by_role("menuitemcheckbox", name="Show q-values").click()
    expect(page.get_by_role("main")).to_contain_text("9.4")
    page.keyboard.press("Escape")
    expect(get_button(page, "Layers")).to_be_focused()

    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Show the optimal valuesO")
    page.keyboard.press("Escape")
    expect(get_button(page, "Layers")).to_be_focused()

    run_command(page, "Dark theme")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 22, 28)")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 22, 28)")


@pytest.mark.charts
@pytest.mark.slow
def test_page_has_no_serious_accessibility_violations(page):
    open_student_mdp(page)

    def assert_accessible(ready_locator):
        expect(ready_locator.first).to_be_attached()
        expect_accessible(page)

    get_state(page, "Class 3").click()
    assert_accessible(page.locator(".js-line"))
    get_button(page, "Pub").click()
    submit_field(page, "Probability of reaching Class 1", "0.9")
    assert_accessible(get_button(page, "Scale to 1"))
    page.get_by_role("tab", name="Model").click()
    get_button(page, "Menu").click()
    assert_accessible(page.get_by_role("menu"))
    page.keyboard.press("Escape")
    for key, content in (("Control+k", "option"), ("?", "term"), ("e", "listitem")):
        expect(get_button(page, "Menu")).to_be_focused()
        page.keyboard.press(key)
        assert_accessible(page.get_by_role("dialog").get_by_role(content))
        page.keyboard.press("Escape")


@pytest.mark.parametrize(
    ("width", "height", "has_drawing_tools"), [(360, 740, False), (820, 1180, True)]
)
@pytest.mark.slow
def test_drawing_and_controls_fit_phone_and_tablet_viewports(
    new_context, width, height, has_drawing_tools
):
    page = new_context(has_touch=True, is_mobile=True).new_page()
    page.set_viewport_size({"width": width, "height": height})
    open_student_mdp(page)
    expect(get_button(page, "State")).to_be_visible(visible=has_drawing_tools)
    for control in page.get_by_role("button").filter(visible=True).all():
        expect(control).to_be_in_viewport(ratio=0.99)

    get_button(page, "Optimal").tap()
    get_button(page, "Side panel").tap()
    expect(page.get_by_role("tab", name="Values")).to_be_in_viewport(ratio=0.99)
    page.get_by_role("table").scroll_into_view_if_needed()
    expect(page.get_by_role("table")).to_be_in_viewport()
    for name in ("Class 1", "Class 2", "Class 3", "Facebook", "Sleep"):
        # A trial tap fails if a toolbar or the panel covers the state.
        get_state(page, name).tap(trial=True)

    get_button(page, "Menu").tap()
    page.get_by_role("menuitem", name="View").tap()
    expect(page.get_by_role("menuitem", name="Zoom in")).to_be_in_viewport(ratio=0.99)


def test_initial_bundle_size_is_within_budget(api):
    names = re.findall(r'"(/static/[^"]+\.js)"', api.get("/").text)
    assert 50_000 < sum(len(gzip.compress(api.get(name).content)) for name in names) < 220_000
