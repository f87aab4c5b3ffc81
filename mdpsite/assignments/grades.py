"""Writes grades as CSV: in a plain layout, and in the layout that Canvas imports."""

import csv
import io
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from django.conf import settings

from mdpsite.assignments.models import Assignment, Submission
from mdpsite.assignments.results import ClassResults
from mdpsite.assignments.schema import AssignmentResponse, StudentResult
from mdpsite.assignments.submissions import mark_deferred_submissions
from mdpsite.server.transactions import release_pooled_connection
from solver.formats.sheets.escaping import escape_cell

CANVAS_ID_COLUMNS = {"id": "ID", "sis_user_id": "SIS User ID", "sis_login_id": "SIS Login ID"}
# Rows are sent after this much marking, so that no proxy or client times out.
MARKING_INTERVAL_SECONDS = 3
RETRY_DELAY_SECONDS = 0.2


def iterate_marked_results(assignment: Assignment) -> Iterator[StudentResult]:
    """Yield every student's result in order of id, each once its deferred submission is marked.

    Marking continues for as long as it makes progress. If it makes none for the time that one job
    may occupy a worker, the remaining results are yielded as they are.
    """
    students = list(assignment.students.order_by("normalized_id"))
    submissions = Submission.objects.filter(student__assignment=assignment)
    progress_time = time.monotonic()
    while students:
        results = ClassResults(assignment, students).list_results()
        if time.monotonic() - progress_time <= settings.SOLVER_TIMEOUT_SECONDS:
            results = list(takewhile(lambda result: not _is_unmarked(result), results))
        release_pooled_connection()
        yield from results
        if students := students[len(results) :]:
            if mark_deferred_submissions(submissions, MARKING_INTERVAL_SECONDS):
                progress_time = time.monotonic()
            else:
                time.sleep(RETRY_DELAY_SECONDS)


def write_plain_grades(
    assignment: AssignmentResponse, results: Iterable[StudentResult]
) -> Iterator[str]:
    """Yield a header and a line for each result. No submission scores 0; an unmarked one, blank."""
    questions = assignment["questions"]
    header = [
        *("student_id", "name", "score", "max_score", "status"),
        *("attempts", "submitted_at", "receipt", "variant"),
        *(f"Q{index} {question['title']}" for index, question in enumerate(questions, 1)),
    ]
    yield _format_row(list(map(escape_cell, header)))
    for result in results:
        default_score = None if _is_unmarked(result) else 0
        submitted_at = result["submitted_at"]
        variant = ", ".join(f"{name} = {value}" for name, value in result["parameters"].items())
        yield _format_row(
            [
                _escape_id(result["student_id"]),
                escape_cell(result["name"]),
                _format_score(result["score"] or default_score),
                _format_score(assignment["max_score"]),
                _get_status(result),
                str(result["attempts_used"]),
                submitted_at.isoformat(timespec="seconds") if submitted_at else "",
                result["receipt"] or "",
                escape_cell(variant),
                *(
                    _format_score(result["scores"].get(question["topic"], default_score))
                    for question in questions
                ),
            ]
        )


def write_canvas_grades(
    assignment: AssignmentResponse, results: Iterable[StudentResult], id_column: str
) -> Iterator[str]:
    """Yield the lines of a gradebook with the ids in `id_column`, a key of CANVAS_ID_COLUMNS.

    A student with nothing marked has an empty score, so that the import sets no grade.
    """
    title = escape_cell(assignment["title"] or "MDPboard assignment")
    yield _format_row(["Student", *CANVAS_ID_COLUMNS.values(), "Section", title])
    yield _format_row(["Points Possible", "", "", "", "", _format_score(assignment["max_score"])])
    for result in results:
        name, student_id = result["name"] or result["student_id"], _escape_id(result["student_id"])
        id_cells = [student_id if column == id_column else "" for column in CANVAS_ID_COLUMNS]
        yield _format_row([escape_cell(name), *id_cells, "", _format_score(result["score"])])


def _is_unmarked(result: StudentResult) -> bool:
    return result["receipt"] is not None and result["score"] is None


def _get_status(result: StudentResult) -> str:
    if result["receipt"] is None:
        return "not submitted"
    return "not marked yet" if _is_unmarked(result) else "marked"


def _escape_id(student_id: str) -> str:
    """A gradebook matches ids exactly, so "007" is kept. Only a possible formula is escaped."""
    return student_id if student_id[0].isalnum() else escape_cell(student_id)


def _format_score(score: float | None) -> str:
    return "" if score is None else f"{score:.10g}"


def _format_row(cells: Sequence[str]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerow(cells)
    return buffer.getvalue()
