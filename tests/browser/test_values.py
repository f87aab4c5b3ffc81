"""Values update with the model. Expected values are from Silver's lectures or hand-computed."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.app_page import (
    expect_values,
    get_button,
    get_field,
    get_matrix_row,
    get_messages,
    get_state,
    open_document,
    open_student_mdp,
    run_command,
    submit_field,
)


@pytest.mark.charts
def test_first_visit_shows_solved_student_mdp(page):
    page.goto("/")
    expect_values(page, {"Class 1": "−1.31", "Class 3": "7.38"})
    expect(page.get_by_text("Double-click to add a state.")).to_be_visible()
    expect(get_button(page, "This policy uniform")).to_have_attribute("aria-pressed", "true")
    row = get_matrix_row(page, "Class 3")
    expect(row).to_have_text(["1/10", "1/5", "1/5", "0", "1/2", "11/2", "96/13"])

    page.get_by_label("Number format").select_option("Decimals")
    page.get_by_label("Decimal places").select_option("4")
    expect(row).to_have_text(["0.1", "0.2", "0.2", "0", "0.5", "5.5", "7.3846"])
    expect_values(page, {"Class 3": "7.3846"})

    get_button(page, "Optimal").click()
    expect_values(page, {"Class 1": "6", "Class 2": "8", "Class 3": "10", "Facebook": "6"})
    expect(row).to_have_text(["0", "0", "0", "0", "1", "10", "10"])

    page.get_by_role("tab", name="Iterate").click()
    expect(page.get_by_role("heading", name="Value iteration")).to_be_visible()
    for chart in ("Each state’s value", "The error"):
        page.get_by_role("figure", name=chart).locator(".js-line").first.wait_for(state="attached")

    page.get_by_role("tab", name="Model").click()
    get_button(page, "Minimise costs").click()
    expect_values(page, {"Class 1": "−∞"})


def test_panel_edits_selected_element(page):
    open_student_mdp(page)
    get_state(page, "Class 3").click()
    expect(page.get_by_role("complementary")).to_contain_text("62/13")

    page.get_by_label("Policy slider for Study").press("End")
    expect(get_field(page, "Policy for Pub")).to_have_value("0")
    expect_values(page, {"Class 1": "0", "Class 2": "4", "Class 3": "10", "Facebook": "−1"})
    expect(get_button(page, "This policy")).to_be_visible()

    page.get_by_label("Discount slider").press("Home")
    submit_field(page, "Policy for Study", "1/3")
    expect(get_field(page, "Policy for Pub")).to_have_value("2/3")
    expect_values(page, {"Class 3": "4"})

    submit_field(page, "Name of the state", "Sleep")
    expect(page.get_by_role("alert")).to_contain_text("already a state called “Sleep”")
    submit_field(page, "Name of the state", "constructor")
    # Selecting another element commits the focused field's text.
    get_field(page, "Reward of the state").fill("3")
    get_state(page, "Class 2").click()
    expect_values(page, {"constructor": "7", "Class 2": "−1"})

    page.get_by_role("complementary").get_by_role("button", name="Study", exact=True).click()
    submit_field(page, "Reward of the action", "5")
    expect_values(page, {"Class 2": "2.5"})
    page.keyboard.press("Control+z")
    expect_values(page, {"Class 2": "−1"})


def test_problems_replace_values_until_fixed(page):
    open_document(
        page,
        [{"name": "A", "reward": 3}, {"name": "B"}],
        [{"from": "A", "to": to, "probability": 0.5} for to in "AB"],
    )
    expect_values(page, {"A": "4"})
    get_state(page, "A").click()
    get_button(page, "no action").click()
    submit_field(page, "Probability of reaching A", "0.75")

    expect(get_messages(page)).to_contain_text("1 problem")
    expect(get_state(page, "A")).not_to_have_attribute("aria-label", re.compile("value"))
    expect(get_matrix_row(page, "A")).to_have_count(0)

    get_state(page, "B").click()
    page.get_by_role("list", name="Problems").get_by_role("button", name="add up to").click()
    expect(page.get_by_label("Transition from A to B")).to_have_attribute("aria-pressed", "true")
    get_button(page, "Scale to 1").click()
    # v = 3 + 0.5 · 0.6 · v
    expect(get_matrix_row(page, "A")).to_have_text(["3/5", "2/5", "3", "30/7"])


def test_stale_request_is_aborted_and_network_failure_is_retried(page):
    open_student_mdp(page)
    pending_requests = []
    page.route("**/api/solve/", lambda route: pending_requests.append(route.request), times=1)
    submit_field(page, "Discount", "0.5")
    expect(get_state(page, "Class 3")).to_have_attribute("aria-label", re.compile("outdated"))
    with page.expect_event("requestfailed", lambda request: request == pending_requests[0]):
        submit_field(page, "Discount", "0")
    expect_values(page, {"Class 3": "5.5"})

    page.route("**/api/solve/", lambda route: route.abort())
    submit_field(page, "Discount", "1")
    expect(get_messages(page)).to_contain_text("The server cannot be reached")
    expect(get_state(page, "Class 3")).to_have_attribute("aria-label", re.compile("outdated"))
    page.unroute("**/api/solve/")
    expect_values(page, {"Class 3": "7.38"})
    expect(get_messages(page)).to_be_empty()


def test_busy_response_is_reported_and_retried(page):
    open_student_mdp(page)
    expect(page.get_by_role("table", name="Matrices and values")).to_be_visible()
    busy_response = {"problems": [{"code": "busy", "message": "The server is too busy."}]}
    page.route("**/api/matrices/", lambda route: route.fulfill(status=503, json=busy_response))
    submit_field(page, "Discount", "0")
    expect_values(page, {"Class 3": "5.5"})
    expect(get_messages(page)).to_contain_text("The server is too busy. Values are out of date")
    get_button(page, "Present").click()
    expect(get_button(page, "More")).to_be_attached()
    page.keyboard.press("m")
    expect(page.get_by_role("alert")).to_have_text("The server is too busy. Trying again…")
    page.unroute("**/api/matrices/")
    expect(page.get_by_role("alert")).to_have_count(0)
    get_button(page, "Leave").click()
    expect(get_messages(page)).to_be_empty()


def test_layout_and_title_edits_send_no_solve_request(page):
    open_student_mdp(page)
    request_bodies = []
    page.on(
        "request",
        lambda request: (
            request.url.endswith("/solve/") and request_bodies.append(request.post_data_json)
        ),
    )
    initial_box = get_state(page, "Class 2").bounding_box()
    get_state(page, "Class 2").drag_to(
        page.get_by_role("main"), target_position={"x": 500, "y": 300}
    )
    assert get_state(page, "Class 2").bounding_box() != initial_box
    run_command(page, "Tidy")
    page.get_by_role("tab", name="Model").click()
    submit_field(page, "Title", "Moved")
    submit_field(page, "Discount", "0")
    expect_values(page, {"Class 3": "5.5"})
    assert [body["model"]["discount"] for body in request_bodies] == ["0"]


def test_long_chain_matrix_is_paginated(page):
    names = [f"s{index}" for index in range(60)]
    transitions = [{"from": a, "to": b, "reward": 1} for a, b in pairwise(names)]
    open_document(page, [{"name": name} for name in names], transitions, discount=1)
    expect(get_matrix_row(page, "s0")).to_have_text(["1 → s1", "1", "59"])
    expect(page.get_by_role("list", name="Notes")).to_contain_text("s59")
    run_command(page, "s57")
    expect(page.get_by_text("States 51–60 of 60")).to_be_visible()
    expect(get_matrix_row(page, "s57")).to_have_text(["1 → s58", "1", "2"])
    expect(get_state(page, "s57")).to_be_in_viewport()
