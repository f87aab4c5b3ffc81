"""The view of a model without actions or rewards. Expected values are Grinstead and Snell's."""

import pytest
from playwright.sync_api import expect

from solver.examples import example
from tests.browser.app_page import (
    expect_values,
    get_button,
    get_field,
    get_messages,
    get_row_cells,
    get_state,
    join_as_student,
    press_keys,
    submit_field,
)

OZ_STATIONARY = {"rain": "0.4", "nice": "0.2", "snow": "0.4"}


def expect_matrix(page, table, rows):
    for name, row in rows.items():
        expect(get_row_cells(page, table, name)).to_have_text(row.split())


@pytest.mark.slow
def test_land_of_oz_opens_as_chain_until_it_has_a_reward(page):
    page.goto("/examples/land-of-oz?values=optimal")
    expect_values(page, OZ_STATIONARY)
    expect(get_messages(page)).to_contain_text("Stationary distribution")
    expect_matrix(page, "Stationary distribution", {"rain": "2/5", "nice": "1/5"})
    get_button(page, "Higher power").click()
    square = {"rain": "7/16 3/16 3/8", "nice": "3/8 1/4 3/8", "snow": "3/8 3/16 7/16"}
    expect_matrix(page, "Transition matrix", square)
    get_button(page, "Classes, absorption and first passage").click()
    expect(page.get_by_role("list", name="Classes")).to_contain_text("recurrent, aperiodic")
    passage_times = {"rain": "0 4 10/3", "nice": "8/3 0 8/3", "snow": "10/3 4 0"}
    expect_matrix(page, "First-passage times", passage_times)
    expect_matrix(page, "Return times", {"Return": "5/2 5 5/2"})
    expect(page.get_by_role("table", name="Distribution")).to_have_count(0)
    page.get_by_text("Linear system: first-passage").click()
    page.get_by_label("Passage to").select_option(label="nice")
    expect(page.get_by_role("group", name="First-passage")).to_contain_text("r(nice)")
    expect(page.locator("body")).not_to_contain_text("γ")
    expect(get_button(page, "Optimal")).to_have_count(0)

    get_button(page, "Next step").click()
    expect_values(page, {"rain": "1", "nice": "0"})
    page.get_by_role("tab", name="Iterate").click()
    get_button(page, "One step later").click()
    expect_values(page, {"rain": "0.5", "nice": "0.25"})
    get_button(page, "Stationary distribution").click()
    expect_values(page, OZ_STATIONARY)

    page.get_by_role("tab", name="Values").click()
    get_state(page, "nice").click()
    submit_field(page, "Reward of the state", "1")
    submit_field(page, "Discount", "0")
    expect_values(page, {"rain": "0", "nice": "1"})
    expect(page.get_by_role("table", name="Matrices and values")).to_be_visible()
    submit_field(page, "Reward of the state", "")
    expect_values(page, OZ_STATIONARY)
    expect(get_field(page, "Discount")).to_have_count(0)


def test_drunkards_walk_has_fundamental_matrix_and_exports(page):
    page.goto("/examples/drunkards-walk?tab=analyse")
    expect_values(page, {"0": "0.5", "2": "0", "4": "0.5"})
    expect(get_messages(page)).to_contain_text("one of many")
    expect_matrix(page, "Fundamental matrix", {"1": "3/2 1 1/2", "2": "1 2 1", "3": "1/2 1 3/2"})
    get_button(page, "Steps").click()
    expect_values(page, {"1": "3", "2": "4"})

    page.get_by_role("tab", name="Iterate").click()
    algorithms = page.get_by_label("Algorithm", exact=True)
    expect(algorithms).to_contain_text("Fitted")
    expect(algorithms).not_to_contain_text("Policy evaluation")

    get_button(page, "Menu").click()
    page.get_by_role("menuitem", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Stationary distribution as CSV").click()
    assert download.value.path().read_text().split()[:3] == ["state,probability", "0,0.5", "1,0"]


def test_embed_on_phone_shows_stationary_distribution(page):
    response = page.request.post("/api/diagrams/", data={"model": example("land-of-oz")["model"]})
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(f"/d/{response.json()['id']}/embed")
    expect_values(page, OZ_STATIONARY)
    expect(page.locator("body")).not_to_contain_text("γ")


@pytest.mark.slow
def test_projection_steps_chain_and_polls_its_probability(page, context):
    page.goto("/examples/land-of-oz")
    expect_values(page, OZ_STATIONARY)
    get_button(page, "Present").click()
    heading = page.get_by_role("heading", level=1)
    expect(heading).to_contain_text("Stationary distribution")
    expect(page.locator(".projection")).not_to_contain_text("γ")
    student = join_as_student(page, context)
    expect_values(student, OZ_STATIONARY)
    press_keys(page, "PageDown", "PageDown", "PageDown")
    expect(heading).to_contain_text("Distribution after 2 steps")
    expect_values(student, {"rain": "0.44", "nice": "0.19"})
    expect(student.locator("body")).not_to_contain_text("γ")

    page.get_by_label("State to ask about").select_option(label="nice")
    get_button(page, "Ask for its probability").click()
    expect(student.get_by_text("What will the probability of nice be after 2")).to_be_visible()
    expect_values(student, {"rain": "hidden", "nice": "hidden"})
    get_button(page, "Reveal").click()
    expect(student.locator("body")).to_contain_text("It is 0.1875")
