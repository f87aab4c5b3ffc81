"""The page requests only what is on screen, and the class benchmark sends the same requests."""

from playwright.sync_api import expect

from benchmarks.page_requests import build_request_bodies
from tests.browser.app_page import SET_HIDDEN, expect_values, get_messages
from tests.browser.canvas import Canvas


def test_only_results_on_screen_are_requested(page):
    requests = []
    page.on("request", lambda request: request.method == "POST" and requests.append(request))

    def take_bodies():
        bodies = [(request.url.split("/")[-2], request.post_data_json) for request in requests]
        requests.clear()
        assert len(bodies) == len(dict(bodies))
        return dict(bodies)

    def set_reward(reward):
        canvas.edit_label(canvas.get_action_dot("Class 1", "Study"), f"Study {reward}")

    page.set_viewport_size({"width": 1440, "height": 760})
    with page.expect_response("**/api/trace/"):
        page.goto("/examples/student-mdp?state=Class 1")
    canvas, chart = Canvas(page), page.get_by_role("figure", name="Each state’s value")
    chart_boundary = page.locator(".result-boundary:not(.results)", has=chart)
    expect(page.locator(".threshold-mark")).to_have_count(2)
    expect(chart).not_to_be_in_viewport()
    requests.clear()

    # The marks are the last request after an edit, so the chart's would precede them.
    with page.expect_response("**/api/discounts/"):
        set_reward(-3)
    # By hand: v(Class 1) = −31/13.
    expect_values(page, {"Class 1": "−2.38"})
    bodies = take_bodies()
    assert bodies.keys() == {"solve", "equation", "matrices", "discounts"}
    expect(chart_boundary).to_have_attribute("data-stale", "true")
    expect(get_messages(page).locator(".result-status")).to_have_count(0)

    chart.scroll_into_view_if_needed()
    expect(chart_boundary).to_have_attribute("data-stale", "false")
    assert bodies | take_bodies() == build_request_bodies(bodies["solve"]["model"], "Class 1")

    page.evaluate(SET_HIDDEN, True)
    set_reward(-2)
    expect(get_messages(page)).to_contain_text("out of date: the model has changed")
    assert take_bodies() == {}
    page.evaluate(SET_HIDDEN, False)
    expect_values(page, {"Class 1": "−1.31"})
