"""Measures broadcast latency in a large room. Run: python -m benchmarks.followers [--help]

All followers connect from one address to a server with two web processes: once while it is still
starting its solvers, as after a restart, and then to a second room. The presenter's first step
follows the last join at once. Latency is measured from just before the presenter's request to the
event's arrival, and a skipped step gets the arrival time of the next received one. It runs on
SQLite, and on a temporary PostgreSQL server if that is installed.
"""

import argparse
import asyncio
import gc
import json
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import httpx
import uvloop

from benchmarks.table import print_header, print_row
from mdpsite.server.startup import raise_open_file_limit
from solver.examples import example
from tests.servers import Server
from tests.storage.databases import INITDB, Cluster, Postgresql

FOLLOWER_COUNT = 1000
STEP_INTERVAL_SECONDS = 0.25
TIMEOUT_SECONDS = 60
# Pads a view to the size of one that the page sends.
PADDING = "." * 700


class Follower(asyncio.Protocol):
    """Records timestamped chunks without parsing them, to leave the CPUs to the server."""

    def __init__(self, room_path: str) -> None:
        self.room_path = room_path
        self.chunks: list[tuple[float, bytes]] = []

    def connection_made(self, transport: asyncio.Transport) -> None:
        self.transport = transport
        transport.write(f"GET {self.room_path}events/ HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())

    def data_received(self, data: bytes) -> None:
        self.chunks.append((time.perf_counter(), data))

    def iter_states(self) -> Iterator[tuple[float, Any]]:
        """Yield the arrival time and the room's state of each event."""
        partial_line = b""
        for arrival_time, chunk in self.chunks:
            *lines, partial_line = (partial_line + chunk).split(b"\n")
            for line in lines:
                if line.startswith(b"data: "):
                    yield arrival_time, json.loads(line.removeprefix(b"data: "))


class Lecture(NamedTuple):
    join_seconds: float
    send_times: list[float]
    followers: list[Follower]
    final_state: Any


async def simulate_lecture(port: int, step_count: int) -> Lecture:
    base_url = f"http://127.0.0.1:{port}"
    async with (
        asyncio.timeout(step_count * STEP_INTERVAL_SECONDS + TIMEOUT_SECONDS),
        httpx.AsyncClient(base_url=base_url, trust_env=False, timeout=30) as api,
    ):
        request_body = {"model": example("student-mdp")["model"], "view": {"sweep": 0}}
        room = (await api.post("/api/rooms/", json=request_body)).json()
        room_path = f"/api/rooms/{room['id']}/"
        auth_headers = {"Authorization": f"Bearer {room['presenter_key']}"}

        start_time = time.perf_counter()
        followers = [Follower(room_path) for _ in range(FOLLOWER_COUNT)]
        connect = asyncio.get_running_loop().create_connection
        for follower in followers:
            await connect(lambda protocol=follower: protocol, "127.0.0.1", port)
        while not all(b"data: " in b"".join(c for _, c in f.chunks) for f in followers):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        join_seconds = time.perf_counter() - start_time

        send_times = []
        for step in range(1, step_count + 1):
            send_times.append(time.perf_counter())
            view = {"sweep": step, "padding": PADDING}
            (await api.put(room_path, json={"view": view}, headers=auth_headers)).raise_for_status()
            await asyncio.sleep(STEP_INTERVAL_SECONDS)
        await asyncio.sleep(1)
        final_state = (await api.get(room_path)).json()
    for follower in followers:
        follower.transport.close()
    return Lecture(join_seconds, send_times, followers, final_state)


def compute_latencies(lecture: Lecture) -> list[list[float]]:
    """Return each step's milliseconds to each follower. Every one must end on the final state."""
    assert lecture.final_state["present"] == FOLLOWER_COUNT, lecture.final_state
    latencies: list[list[float]] = [[] for _ in lecture.send_times]
    for follower in lecture.followers:
        states, received_count = list(follower.iter_states()), 0
        assert states[-1][1] == lecture.final_state, f"A follower ended on {states[-1][1]}."
        for arrival_time, state in states:
            assert state["view"]["sweep"] >= received_count, "A follower got an earlier step."
            for step in range(received_count, state["view"]["sweep"]):
                latencies[step].append(1000 * (arrival_time - lecture.send_times[step]))
            received_count = state["view"]["sweep"]
    return latencies


def print_lecture(label: str, lecture: Lecture) -> None:
    latencies = compute_latencies(lecture)
    all_latencies = [latency for step_latencies in latencies for latency in step_latencies]
    overall_p99, *step_p99s = (
        statistics.quantiles(sample, n=100)[-1] for sample in (all_latencies, *latencies)
    )
    worst_p99 = max(step_p99s)
    print_row(
        label,
        f"{lecture.join_seconds:.1f} s",
        f"{statistics.median(all_latencies):.0f} ms",
        f"{overall_p99:.0f} ms",
        f"{worst_p99:.0f} ms, at step {step_p99s.index(worst_p99) + 1}",
    )


def measure_lectures(database_name: str, step_count: int) -> None:
    with ExitStack() as stack:
        directory, env = Path(stack.enter_context(tempfile.TemporaryDirectory())), {}
        if database_name == "PostgreSQL":
            cluster = Cluster()
            cluster.start()
            stack.callback(cluster.remove)
            env["DATABASE_URL"] = Postgresql(directory, cluster).url
        server = Server(directory, "--workers", "2", env=env).start()
        stack.callback(server.stop)
        for phase in ("starting", "running"):
            lecture = uvloop.run(simulate_lecture(server.port, step_count))
            print_lecture(f"{database_name}, {phase}", lecture)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=6, help="how long the presenter steps")
    step_count = round(parser.parse_args().seconds / STEP_INTERVAL_SECONDS)
    raise_open_file_limit()
    # A collection would pause every follower at once.
    gc.disable()
    print_header("Server", f"{FOLLOWER_COUNT:,} join in", "Median", "p99", "p99 of the worst step")
    for database_name in ["SQLite", "PostgreSQL"] if INITDB else ["SQLite"]:
        measure_lectures(database_name, step_count)
    print(f"\nEvery follower ended on the room's state after the last of {step_count} steps.")


if __name__ == "__main__":
    main()
