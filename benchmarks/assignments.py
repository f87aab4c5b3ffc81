"""Measures a class handing in at the deadline. Run: python -m benchmarks.assignments

All students join at the same instant, and then all submit at the same instant, from one address.
Their answers are wrong, which is the slowest case: each is compared with every known mistake. The
server has its default settings, and the clients run on loopback and share its CPUs.
"""

import asyncio
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import orjson

from benchmarks.classroom import STUDENT_COUNT, TIMEOUT_SECONDS, Client, RequestStats
from benchmarks.table import print_header, print_row
from mdpsite.server.startup import raise_open_file_limit
from solver import examples
from tests.servers import Server, wait_until
from tests.storage.assignment_client import TeacherClient

EXERCISE = {
    "ask": ["v_pi", "iteration_sweeps", "v_star", "q_star"],
    "vary": {"α": [f"{n}/10" for n in range(1, 10)], "β": ["0.2", "0.4", "0.6"]},
}


def build_wrong_answers(worksheet: dict[str, Any]) -> list[dict[str, str]]:
    return [
        {"topic": question["topic"], "state": row["state"], "column": column, "text": "1.23"}
        for question in worksheet["questions"]
        for row in question["rows"]
        for column in row["columns"]
    ]


async def simulate_class(port: int, api_path: str) -> tuple[dict[str, RequestStats], int]:
    """Return the statistics of each kind of request, and the number of deferred markings."""
    stats_by_label: dict[str, RequestStats] = defaultdict(RequestStats)
    client = Client(port, stats_by_label)

    async def enrol_student(index: int) -> dict[str, Any]:
        body = orjson.dumps({"student_id": f"s{index}", "name": f"Student {index}"})
        return orjson.loads(await client.send_request("join", f"POST {api_path}students/", body))

    async def submit_answers(enrolment: dict[str, Any]) -> dict[str, Any]:
        body = orjson.dumps({"answers": build_wrong_answers(enrolment["worksheet"])})
        header = f"Authorization: Bearer {enrolment['student_key']}\r\n"
        request_line = f"POST {api_path}submissions/"
        return orjson.loads(await client.send_request("submit", request_line, body, header))

    enrolments = await asyncio.gather(*map(enrol_student, range(STUDENT_COUNT)))
    receipts = await asyncio.gather(*map(submit_answers, enrolments))
    return stats_by_label, sum(receipt.get("is_marked") is False for receipt in receipts)


def main() -> None:
    raise_open_file_limit()
    model = {**examples.example("recycling-robot")["model"], "exercise": EXERCISE}
    with tempfile.TemporaryDirectory() as directory:
        server = Server(Path(directory), *sys.argv[1:]).start()
        try:
            wait_until(lambda: server.client.get("/api/health/").is_success)
            start_time = time.perf_counter()
            teacher = TeacherClient(server.client, model)
            publishing_seconds = time.perf_counter() - start_time
            stats_by_label, deferred_count = asyncio.run(
                asyncio.wait_for(simulate_class(server.port, teacher.api_path), TIMEOUT_SECONDS)
            )
            start_time = time.perf_counter()
            graded_count = sum(row["receipt"] != "" for row in teacher.read_grades())
            grading_seconds = time.perf_counter() - start_time
        finally:
            server.stop()
    print_header("Request", "Median", "Slowest")
    print_row("Publishing 27 variants", f"{publishing_seconds:.2f} s", "")
    for label, stats in stats_by_label.items():
        seconds = sorted(latency / 1000 for latency in stats.latencies)
        median = seconds[len(seconds) // 2]
        print_row(f"{len(seconds)} × {label}", f"{median:.1f} s", f"{seconds[-1]:.1f} s")
    print_row(f"Grades, with {deferred_count} still to mark", f"{grading_seconds:.2f} s", "")
    if graded_count < STUDENT_COUNT:
        sys.exit(f"Only {graded_count} of {STUDENT_COUNT} submissions have a receipt.")


if __name__ == "__main__":
    main()
