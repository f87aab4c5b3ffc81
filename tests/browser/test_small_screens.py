"""The embed, the title and the printed key in narrow viewports."""

import pytest
from playwright.sync_api import expect

from tests.browser.app_page import expect_values, get_button, get_state, open_student_mdp
from tests.browser.persistence import store_example

# A4 less its margins, in CSS pixels.
PRINTED_WIDTH = 673
MEASURE_TEXT = """(element) => {
  const range = new Range();
  range.selectNodeContents(element);
  const { width, height } = range.getBoundingClientRect();
  return { width, height, availableWidth: element.clientWidth };
}"""


def test_embed_shows_cliff_values_on_phone_and_pans_and_zooms(new_context, api):
    page = new_context(has_touch=True).new_page()
    page.set_viewport_size({"width": 360, "height": 480})
    page.goto(f"{store_example(api, 'cliff-walking')['url']}/embed?values=optimal")
    start_value = page.locator(".cell.start .value")
    # Sutton and Barto, example 6.6: the shortest path takes 13 steps.
    expect(start_value).to_have_text("−13")
    assert start_value.bounding_box()["height"] >= 11

    page.goto(f"{store_example(api, 'student-mdp')['url']}/embed")
    expect_values(page, {"Class 3": "7.38"})
    body = get_state(page, "Class 2").locator(".body")
    fitted_box = body.bounding_box()
    get_button(page, "Zoom in").tap()
    expect(page.get_by_role("application")).to_have_css("touch-action", "none")
    zoomed_box = body.bounding_box()
    assert zoomed_box["width"] == pytest.approx(1.5 * fitted_box["width"], rel=0.02)

    cdp_session = page.context.new_cdp_session(page)

    def perform_touch_gesture(*frames):
        event_types = ["touchStart", *["touchMove"] * (len(frames) - 1), "touchEnd"]
        for event_type, xs in zip(event_types, [*frames, []], strict=True):
            points = [{"x": x, "y": 200, "id": index} for index, x in enumerate(xs)]
            cdp_session.send(
                "Input.dispatchTouchEvent", {"type": event_type, "touchPoints": points}
            )
            page.evaluate("new Promise(requestAnimationFrame)")

    perform_touch_gesture([100], [130], [160], [200])
    assert body.bounding_box()["x"] - zoomed_box["x"] == pytest.approx(100, abs=31)
    get_button(page, "Zoom to fit").click()
    expect(page.get_by_role("application")).to_have_css("touch-action", "pan-x pan-y")
    perform_touch_gesture([140, 220], [120, 240], [100, 260])
    assert body.bounding_box()["width"] == pytest.approx(2 * fitted_box["width"], rel=0.02)


def test_title_is_whole_on_tablet(new_context):
    page = new_context(has_touch=True).new_page()
    page.set_viewport_size({"width": 768, "height": 1024})
    open_student_mdp(page)
    title = page.get_by_role("heading", level=1).locator("span").evaluate(MEASURE_TEXT)
    assert title["width"] <= title["availableWidth"] + 1


def test_printed_key_keeps_each_probability_on_one_line(page, api):
    exercise = store_example(api, "grid-4x4", frozen=True, exercise={"ask": ["P_pi"]})
    page.set_viewport_size({"width": PRINTED_WIDTH, "height": 1000})
    page.goto(f"/d/{exercise['id']}/exercise?answers")
    page.emulate_media(media="print")
    cells = page.locator(".cell-matrix .solution")
    quarter = cells.filter(has_text="0.25").first.evaluate(MEASURE_TEXT)
    assert quarter["height"] == cells.first.evaluate(MEASURE_TEXT)["height"]
    assert quarter["width"] <= quarter["availableWidth"]
