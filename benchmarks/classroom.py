"""Measures a class's latency under load. Run: python -m benchmarks.classroom [--help]

Each student edits one reward of a separate model every three seconds, and sends what the page sends
(`page_requests.py`): the values, and then whatever is on screen. The next edit cancels pending
requests, and a refused request is not repeated. Every student has the side panel open:

- half see the edited state's equation and the matrices, with the chart scrolled away;
- a quarter have a tall window, and see the chart too;
- a quarter see the charts of the Iterate tab.

The γ slider's marks are requested after the page's adaptive pause, or at once after the one edit in
twenty that is followed by pointing at the slider. With --everything, each edit requests the
matrices, the chart and the whole analysis of γ, whatever is on screen.

One student in ten saves each edit to a shared diagram. Another client repeatedly posts the largest
allowed model. The server has its default settings, and shares its CPUs with these clients.
"""

import argparse
import asyncio
import gc
import math
import os
import random
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson
import psutil
import uvloop

from benchmarks.page_requests import (
    BROWSER_HEADERS,
    CHART_DELAY_SECONDS,
    MIN_MARKS_DELAY_SECONDS,
    build_request_bodies,
    compute_marks_delay,
)
from benchmarks.table import print_header, print_row
from mdpsite.server.startup import raise_open_file_limit
from solver import endpoints, examples, limits
from tests.servers import Server
from tests.solver.documents import build_document, generate_sparse_document

STUDENT_COUNT = 300
EDIT_INTERVAL_SECONDS = 3
TIMEOUT_SECONDS = 120
MAX_STUDENT_STATES = 25
# The endpoints of what is on screen. The students take these layouts in turn.
PANEL_LAYOUTS = (
    ("equation", "matrices"),
    ("equation", "matrices", "trace"),
    ("equation", "matrices"),
    ("trace",),
)
SLIDER_USE_PROBABILITY = 1 / 20
VERIFICATION_PROBABILITY = 1 / 100
# Longer than the interval at which an idle solver process loads its compiled code.
IDLE_SECONDS = 6
# Threads of the solver processes with at least this niceness use only spare CPU time.
BACKGROUND_NICENESS = 10
LABELS = {
    "solve": "Values",
    "save": "Saves",
    "equation": "Equations",
    "matrices": "Matrices",
    "trace": "Charts",
    "discounts": "The γ slider's marks",
    "largest": "The largest model",
}


@dataclass
class RequestStats:
    latencies: list[float] = field(default_factory=list)
    outcomes: Counter[str] = field(default_factory=Counter)


class Client:
    """A minimal HTTP client that reuses connections like a browser and needs little CPU time."""

    def __init__(self, port: int, stats_by_label: dict[str, RequestStats]) -> None:
        self.port = port
        self.stats_by_label = stats_by_label
        self.idle_connections: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []

    async def send_request(
        self, label: str, request_line: str, body: bytes, auth_header: str = ""
    ) -> bytes:
        start_time, stats = time.perf_counter(), self.stats_by_label[label]
        self.idle_connections = [
            connection for connection in self.idle_connections if not connection[0].at_eof()
        ]
        reader, writer = (
            self.idle_connections.pop()
            if self.idle_connections
            else await asyncio.open_connection("127.0.0.1", self.port)
        )
        head = f"{request_line} HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}\r\n"
        head += f"{BROWSER_HEADERS}{auth_header}\r\n"
        try:
            writer.write(head.encode() + body)
            response_head = (await reader.readuntil(b"\r\n\r\n")).lower()
            response_body = await reader.readexactly(
                int(response_head.split(b"content-length:")[1].split()[0])
            )
        except asyncio.CancelledError:
            writer.close()
            stats.outcomes["cancelled"] += 1
            raise
        except (asyncio.IncompleteReadError, ConnectionError):
            # The server closed the idle connection concurrently. Retry, as a browser does.
            stats.outcomes["reconnected"] += 1
            return await self.send_request(label, request_line, body, auth_header)
        self.idle_connections.append((reader, writer))
        stats.outcomes[response_head.split()[1].decode()] += 1
        stats.latencies.append(1000 * (time.perf_counter() - start_time))
        return response_body

    async def call_endpoint(self, name: str, model: dict[str, Any], **options: object) -> None:
        await self.send_request(
            name, f"POST /api/{name}/", orjson.dumps({"model": model, **options})
        )


def build_student_models(student_count: int = STUDENT_COUNT) -> list[dict[str, Any]]:
    """Return each student's model: half from the gallery, half random (9 transitions a state)."""
    gallery = [examples.example(entry["name"])["model"] for entry in examples.list_examples()]
    graph_models = [
        model
        for model in gallery
        if "grid" not in model and 0 < len(model["states"]) <= MAX_STUDENT_STATES
    ]
    sizes = range(3, MAX_STUDENT_STATES + 1)
    return [
        graph_models[seed // 2 % len(graph_models)]
        if seed % 2
        else generate_sparse_document(seed, random.Random(seed).choice(sizes), 0.9)
        for seed in range(student_count)
    ]


def build_largest_request() -> bytes:
    rng, size = random.Random(0), limits.STATES.server_default
    outcomes = limits.TRANSITIONS.server_default // size // 2
    rows = [
        (str(state), action, str(target), f"1/{outcomes}", rng.randint(-9, 9))
        for state in range(size)
        for action in "ab"
        for target in rng.sample(range(size), outcomes)
    ]
    states = [{"name": str(state)} for state in range(size)]
    return orjson.dumps({"model": build_document(rows, 0.99, states)})


@dataclass
class Simulation:
    """The settings of a run, and its records. `samples` has (endpoint, request, response)."""

    port: int
    student_count: int
    duration_seconds: float
    requests_everything: bool
    stats_by_label: dict[str, RequestStats] = field(
        default_factory=lambda: defaultdict(RequestStats)
    )
    samples: list[tuple[str, bytes, bytes]] = field(default_factory=list)

    @property
    def edits_per_student(self) -> int:
        return math.ceil(self.duration_seconds / EDIT_INTERVAL_SECONDS)


class Student:
    def __init__(self, simulation: Simulation, index: int, model: dict[str, Any]) -> None:
        self.simulation, self.model = simulation, model
        self.client = Client(simulation.port, simulation.stats_by_label)
        self.rng = random.Random(index)
        # Consecutive indices alternate between gallery and random models.
        self.panel_endpoints = PANEL_LAYOUTS[index // 2 % len(PANEL_LAYOUTS)]
        self.is_sharing = index % 10 == 0
        self.marks_duration_seconds = 0.0

    async def run_edits(self) -> None:
        next_edit_time = time.perf_counter() + self.rng.random() * EDIT_INTERVAL_SECONDS
        await asyncio.sleep(next_edit_time - time.perf_counter())
        if self.is_sharing:
            body = orjson.dumps({"model": self.model})
            diagram = orjson.loads(
                await self.client.send_request("save", "POST /api/diagrams/", body)
            )
        first, *others = self.model["transitions"]
        for revision in range(1, self.simulation.edits_per_student + 1):
            edited_transition = {**first, "reward": -self.rng.randrange(999) / 10}
            model = {**self.model, "transitions": [edited_transition, *others]}
            bodies = build_request_bodies(model, first["from"])
            await self.post_body("solve", bodies["solve"])
            details_task = asyncio.create_task(self.request_details(bodies))
            if self.is_sharing:
                await self.client.send_request(
                    "save",
                    f"PUT /api/diagrams/{diagram['id']}/",
                    orjson.dumps({"model": model, "revision": revision}),
                    f"Authorization: Bearer {diagram['edit_key']}\r\n",
                )
            next_edit_time += EDIT_INTERVAL_SECONDS
            await asyncio.sleep(next_edit_time - time.perf_counter())
            details_task.cancel()
            with suppress(asyncio.CancelledError):
                await details_task

    async def request_details(self, bodies: dict[str, dict[str, Any]]) -> None:
        names = self.panel_endpoints
        if self.simulation.requests_everything:
            names = ("matrices", "trace")
            marks = self.request_marks({"model": bodies["solve"]["model"]}, MIN_MARKS_DELAY_SECONDS)
        elif self.rng.random() < SLIDER_USE_PROBABILITY:
            marks = self.request_marks(bodies["discounts"], 0)
        else:
            delay_seconds = compute_marks_delay(self.marks_duration_seconds)
            marks = self.request_marks(bodies["discounts"], delay_seconds)
        await asyncio.gather(
            *(
                self.post_body(name, bodies[name], CHART_DELAY_SECONDS if name == "trace" else 0)
                for name in names
            ),
            marks,
        )

    async def request_marks(self, body: dict[str, Any], delay_seconds: float) -> None:
        await asyncio.sleep(delay_seconds)
        start_time = time.perf_counter()
        try:
            await self.post_body("discounts", body)
        finally:
            self.marks_duration_seconds = time.perf_counter() - start_time

    async def post_body(self, name: str, body: dict[str, Any], delay_seconds: float = 0) -> None:
        if delay_seconds:
            await asyncio.sleep(delay_seconds)
        request = orjson.dumps(body)
        response = await self.client.send_request(name, f"POST /api/{name}/", request)
        if random.random() < VERIFICATION_PROBABILITY:
            self.simulation.samples.append((name, request, response))


async def simulate_class(
    simulation: Simulation, web_process: psutil.Process, largest_request: bytes
) -> Counter[str]:
    """Run `simulation`, and return the CPU seconds that it took, by process."""

    async def post_largest_model() -> None:
        client = Client(simulation.port, simulation.stats_by_label)
        while True:
            await client.send_request("largest", "POST /api/solve/", largest_request)

    models = build_student_models(simulation.student_count)
    students = [Student(simulation, *indexed_model) for indexed_model in enumerate(models)]
    # A full collection would pause every client at once.
    gc.freeze()
    initial_cpu_seconds = measure_cpu_seconds(web_process)
    largest_task = asyncio.create_task(post_largest_model())
    async with asyncio.timeout(simulation.duration_seconds + TIMEOUT_SECONDS):
        await asyncio.gather(*(student.run_edits() for student in students))
    cpu_seconds = measure_cpu_seconds(web_process) - initial_cpu_seconds
    largest_task.cancel()
    return cpu_seconds


def measure_cpu_seconds(web_process: psutil.Process) -> Counter[str]:
    """Return the CPU time so far of this process, of `web_process` and of its solvers."""
    seconds = Counter(
        {"clients": time.process_time(), "web process": sum(web_process.cpu_times()[:2])}
    )
    for process in web_process.children(recursive=True):
        with suppress(psutil.NoSuchProcess, ProcessLookupError):
            for thread in process.threads():
                is_background = os.getpriority(os.PRIO_PROCESS, thread.id) >= BACKGROUND_NICENESS
                label = "solvers, in the background" if is_background else "solvers"
                seconds[label] += thread.user_time + thread.system_time
    return seconds


def wait_until_idle(web_process: psutil.Process) -> None:
    """Return once the solver processes have started and have loaded their compiled code."""
    previous_seconds = -math.inf
    while (seconds := measure_cpu_seconds(web_process)["solvers"]) > previous_seconds + 0.1:
        previous_seconds = seconds
        time.sleep(IDLE_SECONDS)


def verify_samples(samples: list[tuple[str, bytes, bytes]]) -> int:
    """Compare the answered `samples` with the library, which caches nothing. Return their count."""
    verified_count = 0
    for name, request, response in samples:
        actual = orjson.loads(response)
        # The search for marks has a time limit, so an incomplete result is not reproducible.
        if "problems" not in actual and actual.get("complete_to", 1) == 1:
            expected = orjson.loads(endpoints.handle_request(name, request)[1])
            assert actual == expected, f"/api/{name}/ gave another response to {request!r}"
            verified_count += 1
    return verified_count


def print_report(simulation: Simulation, cpu_seconds: Counter[str]) -> None:
    print_header("Request", "Median", "p95", "Answered", "Refused", "Cancelled by the next edit")
    for name, label in LABELS.items():
        stats = simulation.stats_by_label[name]
        outcomes, latencies = stats.outcomes, sorted(stats.latencies)
        assert outcomes.keys() <= {"200", "201", "503", "cancelled", "reconnected"}, outcomes
        if outcomes:
            median, p95 = (
                f"{latencies[len(latencies) * percent // 100]:,.0f} ms" if latencies else ""
                for percent in (50, 95)
            )
            counts = outcomes["200"] + outcomes["201"], outcomes["503"], outcomes["cancelled"]
            print_row(label, median, p95, *(f"{n:,}" for n in counts))
    edit_count = simulation.student_count * simulation.edits_per_student
    costs = [f"{label} {1000 * total / edit_count:.1f} ms" for label, total in cpu_seconds.items()]
    print(f"\nCPU time for each edit: {'; '.join(costs)}.")
    print(f"{verify_samples(simulation.samples)} sampled responses equal the library's.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--students", type=int, default=STUDENT_COUNT)
    parser.add_argument("--seconds", type=float, default=30, help="how long the students edit")
    parser.add_argument("--everything", action="store_true", help="ignore what is on screen")
    options = parser.parse_args()
    raise_open_file_limit()
    largest_request = build_largest_request()
    with tempfile.TemporaryDirectory() as directory:
        server = Server(Path(directory)).start()
        try:
            web_process = psutil.Process(server.process.pid)
            wait_until_idle(web_process)
            simulation = Simulation(
                server.port, options.students, options.seconds, options.everything
            )
            cpu_seconds = uvloop.run(simulate_class(simulation, web_process, largest_request))
        finally:
            server.stop()
    print_report(simulation, cpu_seconds)


if __name__ == "__main__":
    main()
