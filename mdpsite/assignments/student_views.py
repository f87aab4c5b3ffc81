"""The students' API. A key is accepted only in a header."""

from http import HTTPStatus
from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mdpsite.assignments import responses, schema, store, students, submissions
from mdpsite.assignments.limits import MAX_SUBMISSION_BYTES
from mdpsite.server import keys
from mdpsite.server.rate_limits import ROW_OVERHEAD_BYTES, SUBMISSION_STORAGE_LIMIT
from mdpsite.server.request_parsing import (
    KEY_ERROR_STATUSES,
    NEW_KEY_PARAMETER,
    get_bearer_key,
    get_new_key,
    parse_small_body,
)
from solver.api.openapi import describe_responses, register_schema

STUDENT_KEY_AUTH: list[Any] = [{"studentKey": []}]
STUDENT_KEY_DESCRIPTION = "the student's key"


class EnrolmentView(APIView):
    @extend_schema(
        operation_id="enrolStudent",
        summary="Join an assignment, and get a key and a variant.",
        request={"application/json": register_schema(schema.EnrolmentRequest)},
        parameters=[NEW_KEY_PARAMETER],
        responses=describe_responses(
            register_schema(schema.EnrolmentResponse), 400, 403, 404, 409, 413, 429, 503, status=201
        ),
    )
    def post(self, request: Request, id: str) -> Response:
        fields = parse_small_body(schema.EnrolmentRequest, request)
        key = get_new_key(request) or keys.generate_token()
        SUBMISSION_STORAGE_LIMIT.check_usage(request)
        with store.lock_assignment(id) as assignment:
            student = students.enrol_student(assignment, fields, key)
        SUBMISSION_STORAGE_LIMIT.record_usage(request, ROW_OVERHEAD_BYTES)
        work = responses.build_work_response(student, responses.get_student_disclosure(student))
        return Response({"student_key": key, **work}, HTTPStatus.CREATED)


class WorkView(APIView):
    @extend_schema(
        operation_id="studentWork",
        summary="Get the student's variant, latest submission, and released results.",
        auth=STUDENT_KEY_AUTH,
        responses=describe_responses(
            register_schema(schema.StudentWorkResponse), *KEY_ERROR_STATUSES
        ),
    )
    def get(self, request: Request, id: str) -> Response:
        key = get_bearer_key(request, STUDENT_KEY_DESCRIPTION)
        student = students.authorize_student(store.get_assignment(id), key)
        students.record_start(student)
        submissions.mark_deferred_submissions(student.submissions.all(), timeout_seconds=1)
        disclosure = responses.get_student_disclosure(student)
        return Response(responses.build_work_response(student, disclosure))


class SubmissionsView(APIView):
    @extend_schema(
        operation_id="submitWork",
        summary="Submit answers or a drawing. Unreadable work is refused, and uses no attempt.",
        auth=STUDENT_KEY_AUTH,
        request={"application/json": register_schema(schema.SubmissionRequest)},
        responses=describe_responses(
            register_schema(schema.SubmissionResponse),
            *(400, 413, 429, *KEY_ERROR_STATUSES),
            status=201,
        ),
    )
    def post(self, request: Request, id: str) -> Response:
        received_at = timezone.now()
        key = get_bearer_key(request, STUDENT_KEY_DESCRIPTION)
        SUBMISSION_STORAGE_LIMIT.check_usage(request)
        fields = parse_small_body(schema.SubmissionRequest, request, MAX_SUBMISSION_BYTES)
        submission = submissions.submit_work(id, key, fields, received_at)
        size_bytes = len(submission.work) + len(submission.marking or b"") + ROW_OVERHEAD_BYTES
        SUBMISSION_STORAGE_LIMIT.record_usage(request, size_bytes)
        disclosure = responses.get_student_disclosure(submission.student)
        body = responses.build_submission_response(submission, disclosure)
        return Response(body, HTTPStatus.CREATED)
