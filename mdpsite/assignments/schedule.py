"""Deadlines, the release of feedback and solutions, and expiry."""

from datetime import datetime, timedelta
from http import HTTPStatus

from django.db.models import Max

from mdpsite.assignments.limits import MAX_ATTEMPTS
from mdpsite.assignments.models import Assignment, Student
from solver.api.errors import ApiError
from solver.diagnostics import format_count


def get_student_deadline(student: Student) -> datetime | None:
    """An extension never shortens the deadline, and has no effect if there is none."""
    deadline = student.assignment.deadline
    return deadline and max(deadline, student.extension or deadline)


def get_final_deadline(assignment: Assignment) -> datetime | None:
    """Return the latest deadline of any student."""
    if assignment.deadline is None:
        return None
    extension = assignment.students.aggregate(latest=Max("extension"))["latest"]
    return max(assignment.deadline, extension or assignment.deadline)


def compute_expiry(assignment: Assignment) -> datetime:
    start = max(assignment.created_at, get_final_deadline(assignment) or assignment.created_at)
    return start + timedelta(days=assignment.retention_days)


def are_solutions_released(assignment: Assignment, now: datetime) -> bool:
    """Solutions wait for every extension, since a classmate could pass them on."""
    if assignment.solution_release != "after_deadline":
        return assignment.solution_release == "now"
    return _has_passed(assignment.deadline, now) and _has_passed(
        get_final_deadline(assignment), now
    )


def is_feedback_released(student: Student, now: datetime) -> bool:
    if student.assignment.feedback_release != "after_deadline":
        return student.assignment.feedback_release == "now"
    return _has_passed(get_student_deadline(student), now)


def find_submission_error(student: Student, now: datetime) -> ApiError | None:
    """Return the error for a submission that arrives at `now`, or None if it is accepted."""
    assignment = student.assignment
    if _has_passed(get_student_deadline(student), now):
        message = "The deadline has passed. Only your teacher can extend it."
        return ApiError(HTTPStatus.FORBIDDEN, "deadline-passed", message)
    if assignment.solution_release == "now":
        message = "Your teacher has released the solutions, so this assignment is closed."
        return ApiError(HTTPStatus.FORBIDDEN, "closed", message)
    max_attempts = assignment.max_attempts or MAX_ATTEMPTS
    if count_attempts(student) >= max_attempts or student.submissions.count() >= MAX_ATTEMPTS:
        message = f"You have used your {format_count(max_attempts, 'attempt')}."
        return ApiError(HTTPStatus.FORBIDDEN, "no-attempts-left", message)
    return None


def count_attempts(student: Student) -> int:
    return student.submissions.filter(uses_attempt=True).count()


def _has_passed(deadline: datetime | None, now: datetime) -> bool:
    return deadline is not None and now > deadline
