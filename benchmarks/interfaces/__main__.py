"""Times every feature through each interface that offers it, on a small and a large input.

Run `python -m benchmarks.interfaces [--small | --large] [WORD ...]`. With words, only the features
whose name contains one are timed.

A cell has the wall time of the small and of the large input, in milliseconds. Every request has an
input that the server has not seen, so no cache helps. A command's time includes starting Python.
The page's time runs from opening a link, or choosing a file, until the result and its charts are
drawn and no request is pending. Each output must equal the known one, or else that of Python.
"""

import argparse
import itertools
import math
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import httpx
from playwright.sync_api import Error as PlaywrightError

from benchmarks.browser import launch_page
from benchmarks.interfaces import analyses, files, teaching
from benchmarks.interfaces.calls import Call, Case, Deferred, Session
from benchmarks.table import print_header, print_row
from solver import ModelError
from solver.numerics.kernel_cache import KERNEL_SETS
from solver.numerics.kernel_loader import compile_kernels
from tests.browser.classroom import RequestTracker

CaseBuilder = Callable[[int, int], Case]

INTERFACES = {"python": "Python", "http": "HTTP", "command": "Command", "page": "Page"}
# A command prints six significant digits.
RELATIVE_TOLERANCE = 1e-5
# Python and HTTP take the median over this many small inputs, which discards their imports.
SMALL_REPETITIONS = 3
PAGE_TIMEOUT_MS = 120_000
LEARNERS = {
    "TD(0)": "td",
    "Q-learning": "q_learning",
    "Dyna-Q": "dyna_q",
    "Prioritised sweeping": "prioritised_sweeping",
}

# The builder of each feature's cases, with its small and its large size.
FEATURES: dict[str, tuple[CaseBuilder, int, int]] = {
    "Solve": (analyses.build_solve_case, 10, 5000),
    "Matrices": (analyses.build_matrices_case, 10, 1000),
    "Value iteration": (partial(analyses.build_iteration_case, "value_iteration"), 10, 1000),
    "Policy iteration": (partial(analyses.build_iteration_case, "policy_iteration"), 10, 1000),
    "Finite horizon": (analyses.build_horizon_case, 10, 1000),
    "Fitted value iteration": (analyses.build_fit_case, 10, 1000),
    "Linear program": (analyses.build_program_case, 10, 300),
    "Average reward": (analyses.build_average_case, 10, 1000),
    "Thresholds of γ": (analyses.build_discounts_case, 5, 15),
    "Chain analysis": (analyses.build_chain_case, 10, 2000),
    "1,000 returns": (analyses.build_returns_case, 10, 1000),
    **{
        f"{name}, 1,000 episodes": (partial(analyses.build_learner_case, method), 10, 1000)
        for name, method in LEARNERS.items()
    },
    "Thresholds of a parameter": (analyses.build_thresholds_case, 2, 5),
    "Policy map": (analyses.build_policy_map_case, 2, 3),
    "Formulas": (analyses.build_formulas_case, 2, 5),
    "Rules, solved": (analyses.build_rules_case, 3, 150),
    "PRISM model, expected reward": (analyses.build_prism_case, 3, 150),
    "Bounded reachability": (analyses.build_bounded_case, 3, 150),
    **{
        f"Import .{extension}": (partial(files.build_import_case, extension), 10, 2000)
        for extension in ("csv", "dot", "npz")
    },
    "Export .csv": (files.build_export_case, 10, 2000),
    "Model from a log": (files.build_log_case, 1000, 200_000),
    "Replay of episodes": (files.build_replay_case, 100, 10_000),
    "Save and open": (teaching.build_sharing_case, 10, 5000),
    "Lesson, first slide": (teaching.build_lesson_case, 2, 50),
    "Marking an exercise": (teaching.build_marking_case, 4, 50),
    "Assignment": (teaching.build_assignment_case, 4, 50),
    "Model comparison": (teaching.build_comparison_case, 10, 100),
}


def time_call(call: Call, session: Session) -> tuple[float, Any]:
    """Return the seconds that the job of `call` takes, and its output."""
    job = call(session)
    start_time = time.perf_counter()
    output = job()
    seconds = time.perf_counter() - start_time
    return seconds, output.get_output() if isinstance(output, Deferred) else output


def check_output(output: Any, expected: Any) -> None:
    if isinstance(expected, list | dict):
        is_equal = output == expected
    else:
        is_equal = math.isclose(float(output), float(expected), rel_tol=RELATIVE_TOLERANCE)
    assert is_equal, f"the output is {output!r:.200}, not {expected!r:.200}"


def measure_feature(
    build_case: Callable[[], Case], repetition_count: int, session: Session
) -> tuple[str, dict[str, str], list[str]]:
    """Return the size of the cases, the cell of each interface, and a message for each failure."""
    seconds_by_interface: dict[str, list[float]] = defaultdict(list)
    failures = {}
    for interfaces in [*[("http",)] * repetition_count, ("command", "page")]:
        case = build_case()
        expected = case.expected
        needs_python = "http" in interfaces or expected is None
        for interface in ("python", *interfaces) if needs_python else interfaces:
            if call := getattr(case, interface):
                try:
                    seconds, output = time_call(call, session)
                    expected = output if expected is None and interface == "python" else expected
                    check_output(output, expected)
                    seconds_by_interface[interface].append(seconds)
                except (
                    AssertionError,
                    LookupError,
                    TypeError,
                    ModelError,
                    PlaywrightError,
                ) as error:
                    failures[interface] = f"{INTERFACES[interface]}: {error!r:.400}"
    cells = {
        interface: f"{1000 * statistics.median(samples):,.0f}"
        for interface, samples in seconds_by_interface.items()
    }
    return case.size, cells | dict.fromkeys(failures, "failed"), list(failures.values())


def warm_up(session: Session) -> None:
    """Load the machine code here and in the server, and the page's code in the browser."""
    for kernel_set in KERNEL_SETS:
        compile_kernels(kernel_set)
    for case in analyses.build_learner_case("td", 300, 0), analyses.build_returns_case(300, 0):
        time_call(case.http, session)
    time_call(analyses.build_iteration_case("value_iteration", 10, 0).page, session)


def print_table(names: list[str], size_indices: list[int], session: Session) -> list[str]:
    """Print a row for each feature in `names`, and return the failures."""
    print_header("Feature", "Input", *INTERFACES.values())
    failures = []
    for name in names:
        build_case, *sizes = FEATURES[name]
        results = []
        for index in size_indices:
            seeds = itertools.count(1000 * list(FEATURES).index(name) + 100 * index + 1)
            size, cells, messages = measure_feature(
                partial(next, map(partial(build_case, sizes[index]), seeds)),
                1 if index else SMALL_REPETITIONS,
                session,
            )
            results.append({"size": size, **cells})
            failures += (f"{name}, {size}, {message}" for message in messages)
        size_texts = [result["size"] for result in results]
        sizes_cell = " / ".join([*(text.split()[0] for text in size_texts[:-1]), size_texts[-1]])
        row = (" / ".join(cells[key] for cells in results if key in cells) for key in INTERFACES)
        print_row(name, sizes_cell, *row)
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD")
    group = parser.add_mutually_exclusive_group()
    for index, flag in enumerate(("--small", "--large")):
        group.add_argument(flag, dest="size_indices", action="store_const", const=[index])
    options = parser.parse_args()
    words = [word.lower() for word in options.words] or [""]
    names = [name for name in FEATURES if any(word in name.lower() for word in words)]
    if not names:
        parser.error(f"no feature matches. They are: {'; '.join(FEATURES)}")
    with tempfile.TemporaryDirectory() as directory, launch_page() as page:
        page.set_default_timeout(PAGE_TIMEOUT_MS)
        page.goto("/examples/student-mdp")
        base_url = httpx.URL(page.url).join("/")
        with httpx.Client(base_url=base_url, timeout=60, trust_env=False) as client:
            session = Session(client, page, RequestTracker(page), Path(directory))
            warm_up(session)
            failures = print_table(names, options.size_indices or [0, 1], session)
    sys.exit("\n".join(failures) or 0)


main()
