"""Measures the latency from an edit to rendered values. Run: python -m benchmarks.edit"""

import statistics
from collections.abc import Callable

import numpy as np
from playwright.sync_api import Page

from benchmarks.browser import check_displayed_value, launch_page
from benchmarks.drag import open_lattice
from tests.browser.app_page import get_state, open_student_mdp, submit_field

EDIT_COUNT = 20
PAUSE_MS = 700

# Measures from the key press to the first task after the state's new value is painted.
TIME_NEXT_EDIT = """(state) => {
  window.timing = new Promise((resolve) => {
    let start;
    addEventListener("keydown", (key) => (start = key.timeStamp), { capture: true, once: true });
    const observer = new MutationObserver(() => {
      if (state.ariaLabel.includes("outdated")) return;
      observer.disconnect();
      const request = performance.getEntriesByName(`${origin}/api/solve/`).at(-1);
      const channel = new MessageChannel();
      channel.port1.onmessage = () => resolve([performance.now() - start, request.duration]);
      requestAnimationFrame(() => channel.port2.postMessage(null));
    });
    observer.observe(state, { attributeFilter: ["aria-label"] });
  });
}"""


def edit_discount(page: Page, edit_index: int) -> float:
    """Enter a discount that differs from the previous one, and return it."""
    discount = 0.8 if edit_index % 2 else 0.9
    submit_field(page, "Discount", str(discount))
    return discount


def move_slider(page: Page, edit_index: int) -> float:
    """Move the slider of α down from 0.8 by a tenth of its range, or back, and return α."""
    slider = page.get_by_role("region", name="Parameters").get_by_role("slider").first
    slider.press("PageUp" if edit_index % 2 else "PageDown")
    return 0.8 if edit_index % 2 else 0.7


def compute_lattice_value(discount: float) -> float:
    """Every step has the reward −1, and no state is terminal."""
    return -1 / (1 - discount)


def compute_student_value(discount: float) -> float:
    """Return v_π(Class 3) for the uniform policy, with the states Class 1 to 3 and Facebook."""
    P = np.array([[0, 0.5, 0, 0.5], [0, 0, 0.5, 0], [0.1, 0.2, 0.2, 0], [0.5, 0, 0, 0.5]])
    return float(np.linalg.solve(np.eye(4) - discount * P, [-1.5, -1, 5.5, -0.5])[2])


def compute_robot_value(alpha: float) -> float:
    """Return v*(high). The robot searches for 2 and recharges when low: v(low) = 0.9 v(high)."""
    return 2 / (1 - 0.9 * (alpha + 0.9 * (1 - alpha)))


def measure_edits(
    page: Page,
    model_name: str,
    state_name: str,
    compute_value: Callable[[float], float],
    apply_edit: Callable[[Page, int], float] = edit_discount,
) -> None:
    """Time calls of `apply_edit`, with the panel and its chart visible.

    After each, the state must show `compute_value` of the number that `apply_edit` returns.
    """
    page.locator(".js-line").first.wait_for(state="attached")
    state, timings = get_state(page, state_name), []
    for edit_index in range(EDIT_COUNT):
        page.wait_for_timeout(PAUSE_MS)
        state.evaluate(TIME_NEXT_EDIT)
        expected_value = compute_value(apply_edit(page, edit_index))
        timings.append(page.evaluate("timing"))
        check_displayed_value(state, expected_value)
    total_times, request_times = zip(*timings, strict=True)
    print(
        f"{model_name}: median {statistics.median(total_times):.0f} ms,"
        f" slowest {max(total_times):.0f} ms;"
        f" the request's median is {statistics.median(request_times):.0f} ms"
    )


if __name__ == "__main__":
    with launch_page() as page:
        open_lattice(page)
        measure_edits(page, "100 states", "s44", compute_lattice_value)
        open_student_mdp(page)
        measure_edits(page, "Student MDP", "Class 3", compute_student_value)
        page.goto("/examples/recycling-robot")
        measure_edits(
            page, "A slider of the recycling robot", "high", compute_robot_value, move_slider
        )
