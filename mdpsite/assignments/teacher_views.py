"""The teacher's API. The teacher key is accepted only in the Authorization header."""

from collections.abc import Callable, Iterable
from http import HTTPStatus
from typing import Any, TypeVar

from django.http import StreamingHttpResponse
from django.urls import reverse
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mdpsite.assignments import grades, jobs, responses, schedule, schema, store, students
from mdpsite.assignments.class_list import list_students
from mdpsite.assignments.limits import MAX_CLASS_LIST_BYTES
from mdpsite.assignments.models import Assignment, Student, Submission
from mdpsite.assignments.results import ClassResults
from mdpsite.assignments.submissions import mark_deferred_submissions
from mdpsite.server import keys
from mdpsite.server.rate_limits import ROW_OVERHEAD_BYTES, STORAGE_LIMIT, charge_new_link
from mdpsite.server.request_parsing import (
    KEY_ERROR_STATUSES,
    NEW_KEY_PARAMETER,
    get_bearer_key,
    get_new_key,
    parse_small_body,
)
from mdpsite.server.transactions import open_write_transaction
from mdpsite.workers.pool import POOL
from solver.api.errors import ApiError
from solver.api.openapi import describe_errors, describe_responses, register_schema
from solver.diagnostics import format_list
from solver.priority import Priority

Handler = TypeVar("Handler", bound=Callable[..., Any])

TEACHER_KEY_AUTH: list[Any] = [{"teacherKey": []}]
# How long a request for results spends on deferred marking.
RESULTS_MARKING_SECONDS = 1


def describe_operation(
    name: str, summary: str, body: type | None = None, response: type | None = None, **options: Any
) -> Callable[[Handler], Handler]:
    """Return the OpenAPI decorator of an operation that needs the teacher key."""
    return extend_schema(
        operation_id=name,
        summary=summary,
        auth=TEACHER_KEY_AUTH,
        request={"application/json": register_schema(body)} if body else None,
        responses=describe_responses(
            register_schema(response) if response else None,
            *(400, 413, 429, *KEY_ERROR_STATUSES),
            status=200 if response else 204,
        ),
        **options,
    )


class AssignmentsView(APIView):
    @extend_schema(
        operation_id="createAssignment",
        summary="Solve every variant of the model's exercise, and publish it as an assignment.",
        request={"application/json": register_schema(schema.CreateAssignmentRequest)},
        responses=describe_responses(
            register_schema(schema.CreateAssignmentResponse), 400, 413, 429, 503, status=201
        ),
    )
    def post(self, request: Request) -> Response:
        priority = Priority.VIEW.adjust_for_size(request.body)
        prepared = POOL.run_job(priority, jobs.prepare_assignment, request.body)
        class_list = list_students(prepared.request)
        charge_new_link(request, prepared.size_bytes + len(class_list) * ROW_OVERHEAD_BYTES)
        store.delete_expired_assignments()
        with open_write_transaction():
            assignment, key = store.create_assignment(prepared, has_class_list=bool(class_list))
            issued_keys = students.issue_personal_keys(assignment, class_list)
        url = _build_assignment_url(request, assignment)
        body: schema.CreateAssignmentResponse = {
            "id": assignment.id,
            "teacher_key": key,
            "url": url,
            "teacher_url": f"{url}/teacher#key={key}",
            "expires_at": assignment.expires_at,
            "notes": prepared.notes,
            "personal_links": _build_personal_links(url, issued_keys),
        }
        return Response(body, HTTPStatus.CREATED)


class AssignmentView(APIView):
    @extend_schema(
        operation_id="assignment",
        summary="Get an assignment's title and settings. This needs no key.",
        responses=describe_responses(register_schema(schema.AssignmentResponse), 404, 503),
    )
    def get(self, request: Request, id: str) -> Response:
        return Response(responses.build_assignment_response(store.get_assignment(id)))

    @describe_operation(
        "updateAssignment",
        "Change the deadline, the attempts, the releases, the admission or the retention.",
        schema.AssignmentSettingsRequest,
        schema.AssignmentResponse,
    )
    def patch(self, request: Request, id: str) -> Response:
        key = _get_key(request)
        changes = parse_small_body(schema.AssignmentSettingsRequest, request)
        with store.edit_assignment(id, key) as assignment:
            store.apply_settings(assignment, changes)
        return Response(responses.build_assignment_response(assignment))

    @describe_operation("deleteAssignment", "Delete an assignment with all names and answers.")
    def delete(self, request: Request, id: str) -> Response:
        with store.edit_assignment(id, _get_key(request)) as assignment:
            assignment.delete()
        store.truncate_write_ahead_log()
        return Response(status=HTTPStatus.NO_CONTENT)


class TeacherKeyView(APIView):
    @describe_operation(
        "replaceTeacherKey",
        "Get a new teacher key. The old one stops working.",
        response=schema.TeacherKeyResponse,
        parameters=[NEW_KEY_PARAMETER],
    )
    def post(self, request: Request, id: str) -> Response:
        key, new_key = _get_key(request), get_new_key(request)
        with store.lock_assignment(id) as assignment:
            # A repeat after a lost response finds `new_key` already set.
            if not (new_key and keys.verify_key(new_key, assignment.key_digest)):
                new_key = keys.issue_key(store.authorize_teacher(assignment, key), new_key)
        return Response({"teacher_key": new_key})


class PersonalLinksView(APIView):
    @describe_operation(
        "issuePersonalLinks",
        "Get a new personal link for each id, and enrol new ids. Their old keys stop working.",
        schema.ClassListRequest,
        schema.PersonalLinksResponse,
    )
    def post(self, request: Request, id: str) -> Response:
        key = _get_key(request)
        fields = parse_small_body(schema.ClassListRequest, request, MAX_CLASS_LIST_BYTES)
        if not (class_list := list_students(fields)):
            message = "List at least one student, in “student_ids” or “class_list”."
            raise ApiError(HTTPStatus.BAD_REQUEST, "bad-student", message)
        STORAGE_LIMIT.check_usage(request)
        with store.edit_assignment(id, key) as assignment:
            issued_keys = students.issue_personal_keys(assignment, class_list)
        STORAGE_LIMIT.record_usage(request, len(issued_keys) * ROW_OVERHEAD_BYTES)
        url = _build_assignment_url(request, assignment)
        return Response({"personal_links": _build_personal_links(url, issued_keys)})


class ResultsView(APIView):
    @describe_operation(
        "classResults",
        "Get every student's score, and the statistics of each question.",
        response=schema.ClassResultsResponse,
    )
    def get(self, request: Request, id: str) -> Response:
        assignment = _get_authorized_assignment(request, id)
        submissions = Submission.objects.filter(student__assignment=assignment)
        mark_deferred_submissions(submissions, RESULTS_MARKING_SECONDS)
        results = ClassResults(assignment)
        body: schema.ClassResultsResponse = {
            "assignment": responses.build_assignment_response(assignment),
            "are_solutions_released": schedule.are_solutions_released(assignment, timezone.now()),
            "marked_count": results.marked_count,
            "unmarked_count": results.unmarked_count,
            "statistics": results.compute_statistics(),
            "students": results.list_results(),
        }
        return Response(body)


class GradesView(APIView):
    @extend_schema(
        operation_id="grades",
        summary="Download the grades as CSV. Deferred submissions are marked as it is sent.",
        auth=TEACHER_KEY_AUTH,
        parameters=[
            OpenApiParameter("layout", enum=["plain", "canvas"], default="plain"),
            OpenApiParameter(
                "id_column",
                enum=list(grades.CANVAS_ID_COLUMNS),
                default="sis_user_id",
                description="The column of Canvas's layout that holds the student ids.",
            ),
        ],
        responses={
            (200, "text/csv"): OpenApiTypes.STR,
            **describe_errors(400, *KEY_ERROR_STATUSES),
        },
    )
    def get(self, request: Request, id: str) -> StreamingHttpResponse:
        assignment = _get_authorized_assignment(request, id)
        layout = _get_query_choice(request, "layout", ["plain", "canvas"], "plain")
        id_column = _get_query_choice(request, "id_column", grades.CANVAS_ID_COLUMNS, "sis_user_id")
        outline = responses.build_assignment_response(assignment)
        rows = grades.iterate_marked_results(assignment)
        return StreamingHttpResponse(
            grades.write_canvas_grades(outline, rows, id_column)
            if layout == "canvas"
            else grades.write_plain_grades(outline, rows),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": 'attachment; filename="grades.csv"'},
        )


class StudentView(APIView):
    @describe_operation(
        "studentDetail", "Get one student's work.", response=schema.StudentDetailResponse
    )
    def get(self, request: Request, id: str, number: int) -> Response:
        student = students.get_student(_get_authorized_assignment(request, id), number)
        mark_deferred_submissions(student.submissions.all(), RESULTS_MARKING_SECONDS)
        return Response(_build_student_detail(student))

    @describe_operation(
        "updateStudent",
        "Extend a student's deadline, or correct their marks.",
        schema.StudentUpdateRequest,
        schema.StudentDetailResponse,
    )
    def patch(self, request: Request, id: str, number: int) -> Response:
        key, changes = _get_key(request), parse_small_body(schema.StudentUpdateRequest, request)
        with store.edit_assignment(id, key) as assignment:
            student = students.get_student(assignment, number)
            students.update_student(student, changes)
            return Response(_build_student_detail(student))

    @describe_operation("removeStudent", "Delete a student with all their work, and free the id.")
    def delete(self, request: Request, id: str, number: int) -> Response:
        with store.edit_assignment(id, _get_key(request)) as assignment:
            students.get_student(assignment, number).delete()
        store.truncate_write_ahead_log()
        return Response(status=HTTPStatus.NO_CONTENT)


class StudentSubmissionsView(APIView):
    @describe_operation("resetStudent", "Delete a student's submissions, to restore the attempts.")
    def delete(self, request: Request, id: str, number: int) -> Response:
        with store.edit_assignment(id, _get_key(request)) as assignment:
            students.reset_student(students.get_student(assignment, number))
        store.truncate_write_ahead_log()
        return Response(status=HTTPStatus.NO_CONTENT)


def _get_key(request: Request) -> str:
    return get_bearer_key(request, "the assignment's teacher key")


def _get_authorized_assignment(request: Request, assignment_id: str) -> Assignment:
    key = _get_key(request)
    return store.authorize_teacher(store.get_assignment(assignment_id), key)


def _get_query_choice(request: Request, name: str, choices: Iterable[str], default: str) -> str:
    if (value := request.query_params.get(name, default)) in choices:
        return value
    message = f"“{name}” must be one of {format_list(list(choices))}."
    raise ApiError(HTTPStatus.BAD_REQUEST, "bad-shape", message)


def _build_student_detail(student: Student) -> schema.StudentDetailResponse:
    return {
        "result": ClassResults(student.assignment, [student]).list_results()[0],
        "work": responses.build_work_response(student, responses.TEACHER_DISCLOSURE),
    }


def _build_assignment_url(request: Request, assignment: Assignment) -> str:
    return request.build_absolute_uri(reverse("assignment", args=[assignment.id]))


def _build_personal_links(
    url: str, issued_keys: Iterable[tuple[Student, str]]
) -> list[schema.PersonalLink]:
    """The key is in the fragment, which a browser never sends, so it reaches no access log."""
    return [
        {
            "student_id": student.student_id,
            "name": student.name,
            "student_key": key,
            "url": f"{url}#key={key}",
        }
        for student, key in issued_keys
    ]
