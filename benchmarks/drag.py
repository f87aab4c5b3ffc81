"""Measures drag latency in a graph of 100 states. Run: python -m benchmarks.drag"""

import statistics

from playwright.sync_api import Page

from benchmarks.browser import launch_page
from benchmarks.table import print_header, print_row
from tests.browser.app_page import open_document
from tests.browser.canvas import Canvas

SIDE_LENGTH = 10
STEP_COUNT = 120

# Measures from the pointer event to the first task after the next frame is painted.
RECORD_STEP_TIMES = """
window.steps = [];
addEventListener("pointermove", (event) => {
  if (!event.buttons) return;
  const start = performance.now();
  const channel = new MessageChannel();
  channel.port1.onmessage = () => steps.push(performance.now() - start);
  requestAnimationFrame(() => channel.port2.postMessage(null));
}, true);
"""


def open_lattice(page: Page) -> None:
    """Open a lattice in which each state has two actions and three labelled outcomes."""

    def format_name(row: int, column: int) -> str:
        return f"s{min(row, SIDE_LENGTH - 1) * SIDE_LENGTH + min(column, SIDE_LENGTH - 1)}"

    cells = [(row, column) for row in range(SIDE_LENGTH) for column in range(SIDE_LENGTH)]
    transitions = [
        {
            "from": format_name(row, column),
            "action": action,
            "to": target,
            "probability": p,
            "reward": -1,
        }
        for row, column in cells
        for action, target, p in [
            ("right", format_name(row, column + 1), 1),
            ("down", format_name(row + 1, column), 0.8),
            ("down", format_name(row + 1, column + 1), 0.2),
        ]
    ]
    positions = {
        format_name(row, column): {"x": 300 * column, "y": 300 * row} for row, column in cells
    }
    open_document(
        page, [{"name": name} for name in positions], transitions, layout={"states": positions}
    )


def measure_drag(page: Page) -> None:
    open_lattice(page)
    canvas = Canvas(page)
    canvas.get_element("State s44, value −2").wait_for()
    x, y = canvas.get_center(canvas.get_state("s44"))
    canvas.start_drag((x, y), (x + 10, y))
    page.evaluate(RECORD_STEP_TIMES)
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    for step in range(STEP_COUNT):
        page.mouse.move(x + abs(step % 80 - 40), y + step / 4)
    metrics = session.send("Performance.getMetrics")["metrics"]
    ms_per_step = {metric["name"]: 1000 * metric["value"] / STEP_COUNT for metric in metrics}
    if canvas.get_center(canvas.get_state("s44"))[1] < y + STEP_COUNT / 8:
        raise SystemExit("The state did not follow the pointer.")
    step_times = page.evaluate("steps")
    median, p95 = statistics.median(step_times), statistics.quantiles(step_times, n=20)[-1]
    durations_ms = median, p95, ms_per_step["TaskDuration"], ms_per_step["ScriptDuration"]
    print_header("Drag", "Median", "p95", "CPU time of the page's thread", "In scripts")
    print_row(f"{len(step_times)} steps", *(f"{duration:.1f} ms" for duration in durations_ms))


if __name__ == "__main__":
    with launch_page() as page:
        measure_drag(page)
