"""Submissions and grades under load, and while no worker is free."""

import csv
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

import pytest

from tests.servers import suspend_processes
from tests.storage.assignment_client import (
    VALUES_BY_PROBABILITY,
    TeacherClient,
    format_time_from_now,
)
from tests.storage.diagram_client import build_auth_headers

# More than a batch of deferred markings, and than a process has pooled connections.
STUDENT_COUNT = 40
CONCURRENT_REQUEST_COUNT = 20


@pytest.mark.slow
def test_class_submits_concurrently_to_both_hosts_and_is_graded(site):
    teacher = TeacherClient(site.api, student_ids=[f"s{n:02}" for n in range(STUDENT_COUNT)])
    students = teacher.list_linked_students()
    for student in students[6:]:
        student.api = site.hosts[-1].client

    def submit_answer(student, value):
        return student.submit_value(value).raise_for_status().json()["receipt"]

    with ThreadPoolExecutor(CONCURRENT_REQUEST_COUNT) as executor:
        values = cycle(VALUES_BY_PROBABILITY.values())
        receipts = list(executor.map(submit_answer, students, values))
    assert [(row["attempts"], row["score"], row["receipt"]) for row in teacher.read_grades()] == [
        ("1", "5", receipt) for receipt in receipts
    ]


def test_submissions_are_stored_and_grades_are_served_while_no_worker_is_free(site):
    teacher = TeacherClient(site.api, max_attempts=2, feedback_release="now")
    ada, bob, cy, _ = map(teacher.enrol_student, ["ada", "bob", "cy", "di"])
    assert bob.submit_value("17.39").status_code == cy.submit_value("400/17").status_code == 201

    teacher.api = ada.api = bob.api = site.hosts[-1].client
    for response in ada.submit_value("400/29"), bob.submit_value("17..39"):
        assert (response.status_code, response.json()["is_marked"]) == (201, False)
    assert teacher.get_results()["unmarked_count"] == 2
    assert [
        (row["status"], row["score"], list(row.values())[-1]) for row in teacher.read_grades()
    ] == [*[("not marked yet", "", "")] * 2, ("marked", "5", "5"), ("not submitted", "0", "0")]
    canvas_rows = teacher.read_grades(layout="canvas")
    assert [row["Dice"] for row in canvas_rows[1:]] == ["", "", "5", ""]

    teacher.api = ada.api = bob.api = site.api
    unreadable = bob.get_work()["submission"]
    assert (unreadable["attempts_used"], unreadable["feedback"]) == (1, None)
    assert unreadable["problems"][0]["code"] == "unreadable"
    teacher.fetch_json("PATCH", json={"deadline": format_time_from_now(seconds=0)})
    # Bob's unreadable submission does not cost him his earlier mark.
    assert teacher.get_scores() == {"ada": "5", "bob": "5", "cy": "5", "di": "0"}


def test_grades_are_streamed_while_marking_is_slow(sqlite_site):
    teacher = TeacherClient(sqlite_site.api, student_ids=["ada", "bob"])
    ada, bob = teacher.list_linked_students()
    bob.api = sqlite_site.hosts[-1].client
    assert ada.submit_value("400/29").status_code == bob.submit_value("400/23").status_code == 201

    url, headers = f"{teacher.api_path}grades.csv", build_auth_headers(teacher.key)
    request = sqlite_site.api.build_request("GET", url, headers=headers, timeout=20)
    with suspend_processes(sqlite_site.hosts[0].list_descendants()):
        rows = csv.DictReader(sqlite_site.api.send(request, stream=True).iter_lines())
        assert next(rows)["score"] == "5"
    assert [(row["student_id"], row["score"]) for row in rows] == [("bob", "5")]
