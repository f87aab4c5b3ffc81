"""Capture every picture of the manual from the real page, into docs/images/.

Run it as `python -m scripts.capture_screenshots`. It follows docs/tutorial.md step by step, and
fails if the page does not show what the tutorial says.
"""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from tests.browser.app_page import expect_values, get_button, get_field, submit_field
from tests.browser.canvas import Canvas
from tests.chromium import resolve_chromium_path
from tests.servers import REPOSITORY_ROOT, Server

OUTPUT_DIRECTORY = REPOSITORY_ROOT / "docs" / "images"
DEVICE_SCALE_FACTOR = 1.25
# Long enough for a debounced request to start, and for a transition to end.
RENDER_DELAY_MS = 1500


def save_screenshot(page: Page, name: str, box: tuple[int, int, int, int] | None = None) -> None:
    """Save the window as `name`.png, cropped to `box`: left, top, right and bottom in CSS px."""
    page.wait_for_timeout(RENDER_DELAY_MS)
    image = Image.open(io.BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
    if box:
        left, top, right, bottom = (edge * DEVICE_SCALE_FACTOR for edge in box)
        image = image.crop((left, top, right, bottom))
    # A palette of 256 colours makes the file about a third as large.
    image = image.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
    image.save(OUTPUT_DIRECTORY / f"{name}.png", optimize=True)


def wait_for_chart(page: Page) -> None:
    page.locator(".js-plotly-plot .trace").first.wait_for(state="attached")


def capture_tutorial(page: Page) -> None:
    canvas = Canvas(page)
    page.goto("/")
    wait_for_chart(page)
    get_button(page, "New").click()
    canvas.expect_states()
    page.wait_for_timeout(RENDER_DELAY_MS)
    canvas.add_state((200, 380), "in")
    canvas.add_state((640, 380), "end")

    end_state = canvas.get_state("end")
    canvas.drag(canvas.get_rim_point("in", towards=end_state), end_state)
    expect(canvas.label_input).to_be_focused()
    page.keyboard.type("quit +10")
    save_screenshot(page, "tutorial-typing", box=(40, 270, 800, 500))
    page.keyboard.press("Enter")
    canvas.add_self_loop("in", "stay 2/3 +4")
    canvas.drag(canvas.get_action_dot("in", "stay"), end_state)
    canvas.submit_labels("")

    submit_field(page, "Discount", "1")
    canvas.click(canvas.get_state("in"))
    expect_values(page, {"in": "10.5"})
    save_screenshot(page, "tutorial-values")

    get_button(page, "Optimal").click()
    expect_values(page, {"in": "12"})

    page.get_by_role("tab", name="Iterate").click()
    for expected_value in ("0", "10", "10.67", "11.11"):
        get_button(page, "Next step").click()
        expect_values(page, {"in": expected_value})
    wait_for_chart(page)
    save_screenshot(page, "tutorial-iteration")
    get_button(page, "Back to values").first.click()

    canvas.edit_label(canvas.root.get_by_text("2/3").first, "p")
    page.get_by_role("main").get_by_role("button", name="Add a slider for p").click()
    page.get_by_role("button", name="p = 3/5").hover()
    save_screenshot(page, "tutorial-slider", box=(0, 200, 868, 760))

    get_button(page, "Share").click()
    get_button(page, "Create a link").click()
    expect(get_field(page, "View link")).to_be_visible()


def capture_editor(page: Page) -> None:
    page.set_viewport_size({"width": 1440, "height": 900})
    page.goto("/examples/student-mdp")
    get_button(page, "Dismiss the hint").click()
    wait_for_chart(page)
    save_screenshot(page, "editor")


def capture_grid(page: Page) -> None:
    page.goto("/examples/grid-4x3?tab=grid&values=optimal")
    expect_values(page, {"(3,3)": "0.92"})
    save_screenshot(page, "grid")


def capture_learning(page: Page) -> None:
    page.goto("/examples/cliff-walking?tab=learn&algorithm=q_learning&against=sarsa&sweep=500")
    wait_for_chart(page)
    save_screenshot(page, "learning")


def capture_projection(page: Page) -> None:
    page.goto("/examples/student-mdp?algorithm=value_iteration&sweep=3&state=Class+2")
    expect_values(page, {"Class 1": "6"})
    get_button(page, "Present").click()
    page.locator(".projection .katex:visible").first.wait_for()
    save_screenshot(page, "projection")


def capture_worksheet(page: Page) -> None:
    page.goto("/examples/racing-car")
    get_button(page, "Share").click()
    page.get_by_role("tab", name="Homework").click()
    get_button(page, "Self-study exercise").click()
    page.get_by_role("checkbox", name="Value iteration").check()
    get_button(page, "Publish the exercise").click()
    page.goto(get_field(page, "Link for students").input_value())
    question = page.get_by_role("region", name="Value iteration")
    get_field(question, "warm").fill("7/4")
    submit_field(question, "cool", "23/8")
    expect(question).to_contain_text("Swept in place")
    question.evaluate("(element) => element.scrollIntoView({ block: 'center' })")
    bounds = question.bounding_box()
    assert bounds
    left, top = round(bounds["x"]), round(bounds["y"])
    right, bottom = left + round(bounds["width"]), top + round(bounds["height"])
    save_screenshot(page, "worksheet", box=(left - 12, top - 12, right + 12, bottom + 12))


CAPTURES = (
    capture_tutorial,
    capture_editor,
    capture_grid,
    capture_learning,
    capture_projection,
    capture_worksheet,
)


def main() -> None:
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        server = Server(Path(directory), env={"MDPBOARD_SOLVERS": "1"}).start()
        try:
            browser = playwright.chromium.launch(executable_path=resolve_chromium_path(playwright))
            for capture in CAPTURES:
                with browser.new_context(
                    base_url=server.url,
                    viewport={"width": 1280, "height": 760},
                    device_scale_factor=DEVICE_SCALE_FACTOR,
                ) as context:
                    capture(context.new_page())
        finally:
            server.stop()


if __name__ == "__main__":
    main()
