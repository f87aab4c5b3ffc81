"""Builds every response that a student can receive, field by field.

Feedback and solutions are added only here, and only if the `Disclosure` allows them.
"""

from dataclasses import dataclass
from typing import cast

from django.utils import timezone

from mdpsite.assignments import schedule
from mdpsite.assignments.compression import decompress_json
from mdpsite.assignments.models import Assignment, Student, Submission
from mdpsite.assignments.results import compute_scores, sum_scores
from mdpsite.assignments.schema import (
    Admission,
    AssignmentResponse,
    Release,
    StudentWorkResponse,
    SubmissionFeedback,
    SubmissionResponse,
)
from mdpsite.assignments.submissions import get_latest_submission
from solver.assignments.schema import Marking, VariantStatement


@dataclass(frozen=True)
class Disclosure:
    includes_feedback: bool
    includes_solutions: bool


TEACHER_DISCLOSURE = Disclosure(includes_feedback=True, includes_solutions=True)


def get_student_disclosure(student: Student) -> Disclosure:
    now = timezone.now()
    return Disclosure(
        includes_feedback=schedule.is_feedback_released(student, now),
        includes_solutions=schedule.are_solutions_released(student.assignment, now),
    )


def build_assignment_response(assignment: Assignment) -> AssignmentResponse:
    return {
        "title": assignment.title,
        "questions": assignment.questions,
        "max_score": sum_scores([question["points"] for question in assignment.questions]),
        "deadline": assignment.deadline,
        "max_attempts": assignment.max_attempts,
        "feedback_release": cast(Release, assignment.feedback_release),
        "solution_release": cast(Release, assignment.solution_release),
        "admission": cast(Admission, assignment.admission),
        "retention_days": assignment.retention_days,
        "expires_at": assignment.expires_at,
    }


def build_work_response(student: Student, disclosure: Disclosure) -> StudentWorkResponse:
    submission, variant = get_latest_submission(student), student.variant
    error = schedule.find_submission_error(student, timezone.now())
    statement: VariantStatement = decompress_json(variant.statement)
    return {
        **statement,
        "assignment": build_assignment_response(student.assignment),
        "student_id": student.student_id,
        "name": student.name,
        "deadline": schedule.get_student_deadline(student),
        "closed_reason": str(error.detail) if error else None,
        "submission": build_submission_response(submission, disclosure) if submission else None,
        "submitted_work": decompress_json(submission.work) if submission else None,
        "solutions": decompress_json(variant.solutions) if disclosure.includes_solutions else None,
    }


def build_submission_response(submission: Submission, disclosure: Disclosure) -> SubmissionResponse:
    marking: Marking | None = decompress_json(submission.marking) if submission.marking else None
    student, feedback = submission.student, None
    # Feedback on a submission that used no attempt would amount to an extra attempt.
    if marking and disclosure.includes_feedback and _is_feedback_earned(submission, disclosure):
        feedback = _build_feedback(student, marking)
    return {
        "receipt": submission.receipt,
        "submitted_at": submission.submitted_at,
        "attempts_used": schedule.count_attempts(student),
        "is_marked": marking is not None,
        "problems": marking["problems"] if marking else [],
        "feedback": feedback,
    }


def _is_feedback_earned(submission: Submission, disclosure: Disclosure) -> bool:
    return (
        submission.uses_attempt
        or disclosure.includes_solutions
        or schedule.find_submission_error(submission.student, timezone.now()) is not None
    )


def _build_feedback(student: Student, marking: Marking) -> SubmissionFeedback:
    scores = compute_scores(student, marking["credits"])
    return {
        "score": sum_scores(list(scores.values())),
        "scores": scores,
        "marks": marking["marks"],
        "counterexample": marking["counterexample"],
    }
