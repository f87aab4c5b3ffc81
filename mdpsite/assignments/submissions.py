"""Accepts and marks submissions.

A submission is marked before it is stored, so that unreadable input is refused without using an
attempt. If no worker is free, it is stored unmarked, and a later read marks it. Either way it is
acknowledged only after the commit, and its time is that of its arrival.
"""

import hashlib
import time
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from datetime import datetime
from http import HTTPStatus
from typing import Any

from django.db.models import QuerySet

from mdpsite.assignments import jobs, schedule, store, students
from mdpsite.assignments.compression import compress_json, decompress_json
from mdpsite.assignments.models import Reference, Student, Submission, Variant
from mdpsite.assignments.schema import SubmissionRequest
from mdpsite.server.transactions import open_write_transaction, release_pooled_connection
from mdpsite.workers.pool import POOL
from solver.api.errors import ApiError
from solver.assignments.schema import Marking
from solver.diagnostics import ModelError, TooLargeError, make_diagnostic
from solver.document.validation import serialize_json, validate_document
from solver.priority import Priority

# Marking is deferred after this long in the workers' queue.
QUEUE_TIMEOUT_SECONDS = 3
# Deferred markings are committed this many at a time.
MARKING_BATCH_SIZE = 32
TRANSIENT_STATUSES = (HTTPStatus.SERVICE_UNAVAILABLE, HTTPStatus.REQUEST_TIMEOUT)

# The compressed reference document, parameters of the variant, and work.
MarkingInputs = tuple[bytes, bytes, bytes]


def submit_work(
    assignment_id: str, key: str, request: SubmissionRequest, received_at: datetime
) -> Submission:
    """Store `request` durably, or return the earlier submission that it repeats.

    Raises:
        ApiError: The key is wrong, or the student could not submit at `received_at`.
        ModelError: The work is unreadable. Nothing was stored.
    """
    student = students.authorize_student(store.get_assignment(assignment_id), key)
    submission = _build_submission(student, request, received_at)
    if original := _find_duplicate_or_validate(student, submission):
        return original
    [inputs] = _load_marking_inputs([submission])
    if marking := _request_marking(inputs, QUEUE_TIMEOUT_SECONDS):
        if marking["problems"]:
            raise ModelError(marking["problems"])
        submission.marking, submission.summary = _compress_marking(marking)
    with store.lock_assignment(assignment_id) as assignment:
        # Another request may have committed during the marking.
        student = submission.student = students.authorize_student(assignment, key)
        if original := _find_duplicate_or_validate(student, submission):
            return original
        submission.save()
        students.record_start(student)
        if student.corrections:
            # The teacher's corrections were of the previous submission.
            student.corrections = None
            student.save()
    return submission


def get_latest_submission(student: Student) -> Submission | None:
    """Return the submission that counts: the last to arrive."""
    return student.submissions.order_by("submitted_at", "pk").last()


def mark_deferred_submissions(submissions: QuerySet[Submission], timeout_seconds: float) -> int:
    """Mark the unmarked `submissions` on all workers, until the timeout or a full queue.

    They are taken in the order of the students' ids. Return the number that were marked.
    """
    end_time = time.monotonic() + timeout_seconds
    unmarked = submissions.filter(marking=None).select_related("student")
    unmarked = unmarked.order_by("student__normalized_id", "submitted_at", "pk")
    marked_count, skipped_students = 0, set[int]()
    while batch := list(unmarked.exclude(student__in=skipped_students)[:MARKING_BATCH_SIZE]):
        markings, previous_count = _mark_batch(batch, end_time), marked_count
        with open_write_transaction():
            for submission, marking in zip(batch, markings, strict=True):
                # A student's later markings may need this one's credits.
                if marking is None:
                    skipped_students.add(submission.student_id)
                elif submission.student_id not in skipped_students:
                    _store_deferred_marking(submission, marking)
                    marked_count += 1
        if marked_count == previous_count or time.monotonic() >= end_time:
            break
    return marked_count


def _mark_batch(batch: list[Submission], end_time: float) -> list[Marking | None]:
    all_inputs = _load_marking_inputs(batch)
    # One more thread than workers, so that no worker idles between two jobs.
    with ThreadPoolExecutor(POOL.scheduler.worker_count + 1) as executor:
        futures = [
            executor.submit(copy_context().run, _request_deferred_marking, inputs, end_time)
            for inputs in all_inputs
        ]
    return [future.result() for future in futures]


def _request_deferred_marking(inputs: MarkingInputs, end_time: float) -> Marking | None:
    """Wait for a worker until the monotonic `end_time`. Invalid work is marked as unreadable."""
    if (remaining_seconds := end_time - time.monotonic()) <= 0:
        return None
    try:
        return _request_marking(inputs, remaining_seconds)
    except ModelError as error:
        return {
            "credits": {},
            "marks": [],
            "mistakes": [],
            "counterexample": None,
            "problems": error.problems,
        }


def _store_deferred_marking(submission: Submission, marking: Marking) -> None:
    if marking["problems"]:
        marking["credits"] = _merge_earlier_credits(submission, marking["credits"])
    compressed_marking, summary = _compress_marking(marking)
    Submission.objects.filter(pk=submission.pk).update(
        marking=compressed_marking, summary=summary, uses_attempt=not marking["problems"]
    )


def _merge_earlier_credits(submission: Submission, earned: dict[str, float]) -> dict[str, float]:
    """Keep the previous submission's credits, as if the unreadable one had been refused at once."""
    earlier = submission.student.submissions.filter(submitted_at__lt=submission.submitted_at)
    previous = earlier.order_by("submitted_at", "pk").last()
    prior = decompress_json(previous.summary)["credits"] if previous and previous.summary else {}
    return {topic: max(earned.get(topic, 0), prior.get(topic, 0)) for topic in earned | prior}


def _build_submission(
    student: Student, request: SubmissionRequest, received_at: datetime
) -> Submission:
    field = "model" if student.assignment.is_drawing else "answers"
    if request.keys() - {"request_id"} != {field}:
        message = f"A submission to this assignment has “{field}”, and no other work."
        raise ModelError([make_diagnostic("bad-shape", message, path=[field])])
    work: dict[str, Any]
    if field == "model":
        work = {"model": validate_document(request["model"])}
        # Moving a state does not make a new attempt.
        content = serialize_json({**work["model"], "layout": None})
    else:
        texts = {
            (answer["topic"], answer["state"], answer.get("column", "")): answer["text"].strip()
            for answer in request["answers"]
        }
        answers = [
            {"topic": topic, "state": state, "column": column, "text": text}
            for (topic, state, column), text in sorted(texts.items())
            if text
        ]
        if not answers:
            message = "There is no answer to submit."
            raise ModelError([make_diagnostic("no-answers", message, path=[field])])
        work = {"answers": answers}
        content = serialize_json(answers)
    return Submission(
        student=student,
        request_id=request.get("request_id", ""),
        submitted_at=received_at,
        work=compress_json(work),
        work_digest=hashlib.sha256(content).hexdigest(),
    )


def _find_duplicate_or_validate(student: Student, submission: Submission) -> Submission | None:
    """Return the submission that `submission` repeats. If it is new, raise unless it is allowed.

    A repeat has the same work as the latest submission, or as one with the same `request_id`.
    """
    latest = get_latest_submission(student)
    if latest and latest.work_digest == submission.work_digest:
        return latest
    same_requests = student.submissions.filter(
        request_id=submission.request_id, work_digest=submission.work_digest
    )
    if latest and submission.request_id and (original := same_requests.first()):
        return original
    if error := schedule.find_submission_error(student, submission.submitted_at):
        raise error
    return None


def _load_marking_inputs(submissions: list[Submission]) -> list[MarkingInputs]:
    """Return the inputs of `submissions`, which are all to one assignment."""
    variant_ids = [submission.student.variant_id for submission in submissions]
    parameters = dict(Variant.objects.filter(pk__in=variant_ids).values_list("pk", "parameters"))
    references = Reference.objects.filter(assignment=submissions[0].student.assignment_id)
    reference = references.values_list("document", flat=True).first()
    if reference is None or not parameters:
        raise ApiError(HTTPStatus.NOT_FOUND, "not-found", store.ASSIGNMENT_NOT_FOUND_MESSAGE)
    release_pooled_connection()
    return [
        (bytes(reference), bytes(parameters[variant_id]), bytes(submission.work))
        for submission, variant_id in zip(submissions, variant_ids, strict=True)
    ]


def _request_marking(inputs: MarkingInputs, queue_timeout_seconds: float) -> Marking | None:
    """Mark `inputs` in a worker. Return None if the failure is transient.

    Raises:
        ModelError: The work is invalid, or marking it exceeds a limit.
    """
    try:
        return POOL.run_job(
            Priority.EDIT, jobs.mark_work, *inputs, queue_timeout_seconds=queue_timeout_seconds
        )
    except ApiError as error:
        if error.status_code in TRANSIENT_STATUSES:
            return None
        raise TooLargeError.from_message(str(error.detail)) from None


def _compress_marking(marking: Marking) -> tuple[bytes, bytes]:
    """Return the compressed `marking`, and its small summary for the class's results."""
    summary = {"credits": marking["credits"], "mistakes": marking["mistakes"]}
    return compress_json(marking), compress_json(summary)
