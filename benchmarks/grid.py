"""Measures load and repaint times of a slippery 50×50 grid. Run: python -m benchmarks.grid"""

import statistics
from typing import Any

from playwright.sync_api import Page

import solver
from benchmarks.browser import check_displayed_value, launch_page
from tests.browser.app_page import get_button, open_document
from tests.solver.documents import build_document

RUN_COUNT = 7
SIDE_LENGTH = 50
DISCOUNT = 0.99
PAUSE_MS = 3000

# `waitForValues()` resolves to the time at which the first cell's new value has been painted.
INSTALL_TIMERS = """
window.longestTask = 0;
new PerformanceObserver((tasks) => {
  longestTask = Math.max(longestTask, ...tasks.getEntries().map(({ duration }) => duration));
}).observe({ type: "longtask" });
addEventListener("pointerup", (event) => (window.releaseTime = event.timeStamp));
window.waitForValues = () => new Promise((resolve) => {
  const readValue = () => document.querySelector("[data-cell]")?.ariaLabel.match(/, value .*/)?.[0];
  const oldValue = readValue();
  const pollValue = () => readValue() && readValue() !== oldValue
    ? setTimeout(() => resolve(performance.now()))
    : requestAnimationFrame(pollValue);
  pollValue();
});
window.opened = waitForValues();
"""


def print_timings(label: str, timings: list[list[float]]) -> None:
    total_times, task_times = zip(*timings, strict=True)
    print(
        f"{label}: median {statistics.median(total_times):.0f} ms,"
        f" slowest {max(total_times):.0f} ms;"
        f" the tab's longest task {max(task_times):.0f} ms"
    )


def measure_reload(page: Page) -> list[float]:
    page.wait_for_timeout(PAUSE_MS)
    page.reload()
    timing: list[float] = page.evaluate("async () => [await opened, longestTask]")
    return timing


def measure_stroke(page: Page, brush: str) -> list[float]:
    get_button(page, brush).click()
    page.wait_for_timeout(PAUSE_MS)
    page.evaluate("() => { longestTask = 0; window.painted = waitForValues(); }")
    page.locator("[data-cell=r1c2]").click()
    timing: list[float] = page.evaluate("async () => [await painted - releaseTime, longestTask]")
    return timing


def build_grid(has_second_goal: bool) -> dict[str, Any]:
    rows = [
        ("SG" if has_second_goal else "S.") + "." * (SIDE_LENGTH - 2),
        *["." * SIDE_LENGTH] * (SIDE_LENGTH - 2),
        "." * (SIDE_LENGTH - 1) + "G",
    ]
    return {"map": rows, "slip": 0.2, "rewards": {"step": -0.04}}


def check_first_value(page: Page, has_second_goal: bool) -> None:
    """Check that the first cell shows the library's value."""
    document = build_document([], DISCOUNT, [], grid=build_grid(has_second_goal))
    expected = solver.evaluate(solver.Model.from_document(document)).values[0]
    check_displayed_value(page.locator("[data-cell=r1c1]"), expected)


if __name__ == "__main__":
    with launch_page() as page:
        page.add_init_script(INSTALL_TIMERS)
        open_document(page, [], [], grid=build_grid(has_second_goal=False), discount=DISCOUNT)
        print_timings("From a reload to values", [measure_reload(page) for _ in range(RUN_COUNT)])
        strokes = []
        for run in range(RUN_COUNT):
            has_second_goal = run % 2 == 0
            strokes.append(measure_stroke(page, "Goal" if has_second_goal else "Erase"))
            check_first_value(page, has_second_goal)
        print_timings("From a stroke to values", strokes)
