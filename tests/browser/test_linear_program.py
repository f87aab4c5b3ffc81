"""The linear program in the tab, the projection and a room. Expected values are hand-computed."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.app_page import expect_values, get_button, get_state, join_as_student

VISITS = {"cool": "1.5", "warm": "0.5", "overheated": "0"}


@pytest.mark.slow
def test_linear_program_is_shown_in_tab_projection_and_room(page, new_context):
    page.goto("/examples/racing-car?tab=analyse&analysis=program&column=occupation")
    expect_values(page, VISITS)
    expect(page.get_by_role("main")).to_contain_text("x = 1.5")
    for program in "Primal", "Dual":
        expect(page.get_by_role("figure", name=program)).to_contain_text("optimum 7/2")
    constraints = page.get_by_role("list", name="Constraints").get_by_role("listitem")
    expect(constraints).to_contain_text(["slowslack 3/4x = 0", "fasttightx = 3/2"])
    get_button(page, "With this model’s numbers").click()
    expect(page.get_by_role("dialog").locator(".katex").last).to_contain_text("overheated")
    expect(page.locator(".katex-error")).to_have_count(0)
    get_button(page, "Close").click()

    get_button(page, "Present").click()
    heading = page.get_by_role("heading", level=1)
    expect(heading).to_contain_text("Occupation measure")
    student = join_as_student(page, new_context())
    expect_values(student, VISITS)
    page.keyboard.press("PageDown")
    expect(student.get_by_role("main")).to_contain_text("slack = 12.5")
    expect(student.get_by_role("figure", name="Dual")).to_contain_text("optimum 7/2")

    page.keyboard.press("h")
    for screen in page, student:
        expect(get_state(screen, "cool")).to_have_attribute("aria-label", re.compile("hidden"))
        expect(screen.locator("body")).not_to_contain_text(re.compile(r"7/2|12\.5|tight"))
    page.keyboard.press("h")

    # Other analyses are broadcast likewise, and PageDown advances the chain by one step.
    get_button(page, "Markov chain").click()
    page.keyboard.press("PageDown")
    expect(heading).to_contain_text("after 1 step")
    expect_values(student, {"cool": "1", "warm": "0"})
    page.keyboard.press("a")
    expect_values(student, VISITS)
    page.keyboard.press("x")
    expect(heading).to_contain_text("the policy’s values")


def test_average_reward_program_shows_frequencies(page):
    # Going fast when cool and slowly when warm alternates at random, and earns 2 or 1.
    page.goto("/examples/racing-car?tab=analyse&analysis=average")
    get_button(page, "As a linear program").click()
    expect_values(page, {"cool": "0.5", "warm": "0.5", "overheated": "0"})
    for program in "Primal", "Dual":
        expect(page.get_by_role("figure", name=program)).to_contain_text("optimum 3/2")
    expect(page.get_by_role("list", name="Notes")).to_contain_text("multichain")
    get_button(page, "x by action").click()
    expect(page.get_by_role("main")).to_contain_text("x = 0.5")
    get_button(page, "With this model’s numbers").click()
    expect(page.get_by_role("dialog").locator(".katex").last).to_contain_text("y(overheated)")
    expect(page.locator(".katex-error")).to_have_count(0)
    get_button(page, "Close").click()
    page.get_by_label("Criterion").select_option(label="Discounted total")
    expect(page.get_by_role("figure", name="Dual")).to_contain_text("optimum 7/2")
