"""Times solving and importing large documents over HTTP. Run: python -m benchmarks.documents

A solve is timed three times and an import once. Each is given as a multiple of a reference:
`json.loads` of the same bytes for a solve, and the import of JSON for another format. Every value
is verified against value iteration in SciPy, on arrays that are built from the generator's rows.
"""

import json
import random
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import httpx
import numpy as np
from scipy.sparse import csr_array

from benchmarks.table import print_header, print_row
from solver import Model
from solver.formats.files import export_model
from solver.numerics.kernel_loader import compile_kernels
from tests.servers import Server
from tests.solver.documents import build_document, build_slippery_grid

Result = TypeVar("Result")
Document = dict[str, Any]
Timings = dict[str, list[float]]

STATE_COUNT = 10_000
RUN_COUNT = 3
DISCOUNT, NEXT_DISCOUNT = 0.95, 0.9
TOLERANCE = 1e-6
FORMATS = ("json", "csv", "mdp", "dot")
# A worker loads the compiled solver in the background.
WARM_UP_SECONDS = 3


def build_grid(_: random.Random) -> Document:
    document: Document = build_slippery_grid(round(STATE_COUNT**0.5), DISCOUNT)
    return document


def build_random_sparse(rng: random.Random) -> Document:
    """Measured data: every probability and reward is a different float."""
    rows = []
    for state in range(STATE_COUNT):
        for action in ("repair", "wait"):
            weights = [rng.random() for _ in range(4)]
            for weight in weights:
                target, probability = f"s{rng.randrange(STATE_COUNT)}", weight / sum(weights)
                rows.append((f"s{state}", action, target, probability, rng.gauss(0, 1)))
    states = [{"name": f"s{state}"} for state in range(STATE_COUNT)]
    document: Document = build_document(rows, DISCOUNT, states)
    return document


def build_drawn(rng: random.Random) -> Document:
    """As the editor saves it: numbers as text, many of them fractions, and positions."""
    names, rows = [f"Room {state}" for state in range(STATE_COUNT)], []
    for state, name in enumerate(names):
        for action in ("walk", "run", "rest"):
            total, reward = rng.choice([3, 4, 6, 10]), str(rng.randint(-5, 5))
            numerator = rng.randrange(1, total)
            for count in numerator, total - numerator:
                target = names[(state + rng.randint(-20, 20)) % STATE_COUNT]
                rows.append((name, action, target, f"{count}/{total}", reward))
    positions = {name: {"x": rng.uniform(0, 3e4), "y": rng.uniform(0, 3e4)} for name in names}
    states = [{"name": name} for name in names]
    document: Document = build_document(rows, DISCOUNT, states, layout={"states": positions})
    return document


DOCUMENT_BUILDERS = {"grid": build_grid, "random sparse": build_random_sparse, "drawn": build_drawn}


def compute_optimal_values(document: Document, discount: float) -> np.ndarray:
    """Return v* by value iteration. Transitions must be ordered by state."""
    indices = {state["name"]: index for index, state in enumerate(document["states"])}
    pairs: dict[tuple[int, str], int] = {}
    rows, columns, probabilities, rewards = [], [], [], []
    for row in document["transitions"]:
        rows.append(pairs.setdefault((indices[row["from"]], row.get("action")), len(pairs)))
        columns.append(indices[row["to"]])
        probabilities.append(parse_number(row.get("probability", 1)))
        rewards.append(parse_number(row.get("reward", 0)))
    P = csr_array((probabilities, (rows, columns)), kind=(len(pairs), len(indices)))
    R = np.bincount(rows, np.multiply(probabilities, rewards))
    states, first_rows = np.unique([state for state, _ in pairs], return_index=True)
    values, change = np.zeros(len(indices)), np.inf
    while change > TOLERANCE * (1 - discount) / 10:
        backed_up_values = np.maximum.reduceat(R + discount * (P @ values), first_rows)
        change, values[states] = np.abs(backed_up_values - values[states]).max(), backed_up_values
    return values


def parse_number(literal: float | str) -> float:
    return float(Fraction(literal) if "/" in str(literal) else literal)


def check_values(actual: Any, expected: np.ndarray, description: str) -> None:
    if not np.allclose(actual, expected, rtol=0, atol=TOLERANCE):
        sys.exit(f"Wrong values: {description}.")


def record_time(times: list[float], function: Callable[[], Result]) -> Result:
    start = time.perf_counter()
    result = function()
    times.append(time.perf_counter() - start)
    return result


def measure_solves(client: httpx.Client, document: Document, timings: Timings) -> None:
    expected = {
        gamma: compute_optimal_values(document, gamma) for gamma in (DISCOUNT, NEXT_DISCOUNT)
    }
    state = document["states"][0]["name"]
    for run in range(RUN_COUNT):
        # An unused parameter makes the model new to the server.
        model = document | {"parameters": {"run": {"value": run}}}
        for column, gamma in ("first", DISCOUNT), ("next", NEXT_DISCOUNT):
            body = json.dumps({"model": model | {"discount": gamma}}).encode()
            record_time(timings["loads"], partial(json.loads, body))
            response = record_time(timings[column], partial(client.post, "solve/", content=body))
            values = response.raise_for_status().json()["optimal"]["values"]
            check_values([*values.values()], expected[gamma], f"solve at γ = {gamma}")
        body = json.dumps({"model": model, "state": state, "of": "optimal"}).encode()
        response = record_time(timings["equation"], partial(client.post, "equation/", content=body))
        check_values(response.json()["value"]["value"], expected[DISCOUNT][0], "equation")


def measure_imports(client: httpx.Client, document: Document, timings: Timings) -> None:
    model = Model.from_document(document)
    expected = np.sort(compute_optimal_values(document, DISCOUNT))
    for name in FORMATS:
        files = {"file": (f"model.{name}", export_model(model, name).data)}
        response = record_time(timings[name], partial(client.post, "import/", files=files))
        # A format may rename and reorder the states.
        values = compute_optimal_values(response.raise_for_status().json()["model"], DISCOUNT)
        check_values(np.sort(values), expected, f"import of {name}")


def format_cells(timings: Timings, reference: str, *columns: str) -> Iterator[str]:
    reference_time = statistics.median(timings[reference])
    yield f"{1e3 * reference_time:,.0f} ms"
    for column in columns:
        yield f"{statistics.median(timings[column]) / reference_time:.1f}×"


def main(client: httpx.Client) -> None:
    solve_headings = "`json.loads`", "First solve", "Solve at another γ", "Equation"
    print_header("Document", "Transitions", *solve_headings, "Import of JSON", "CSV", ".mdp", "DOT")
    for kind, build_model in DOCUMENT_BUILDERS.items():
        document = build_model(random.Random(kind))
        timings: Timings = defaultdict(list)
        measure_solves(client, document, timings)
        measure_imports(client, document, timings)
        cells = [
            *format_cells(timings, "loads", "first", "next", "equation"),
            *format_cells(timings, *FORMATS),
        ]
        print_row(kind, f"{len(document['transitions']):,}", *cells)


if __name__ == "__main__":
    compile_kernels()
    with tempfile.TemporaryDirectory() as directory:
        server = Server(Path(directory)).start()
        try:
            time.sleep(WARM_UP_SECONDS)
            with httpx.Client(base_url=f"{server.url}/api/", timeout=120, trust_env=False) as api:
                main(api)
        finally:
            server.stop()
