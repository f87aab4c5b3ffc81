"""Students: enrolment, keys, and the teacher's changes. Writes need the assignment's lock."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from http import HTTPStatus

from django.utils import timezone

from mdpsite.assignments import store
from mdpsite.assignments.compression import compress_json, decompress_json
from mdpsite.assignments.limits import MAX_NAME_LENGTH, MAX_STUDENTS
from mdpsite.assignments.models import Assignment, Student
from mdpsite.assignments.schema import EnrolmentRequest, StudentUpdateRequest
from mdpsite.server import keys
from solver.api.errors import ApiError
from solver.diagnostics import TooLargeError, quote_text


def enrol_student(assignment: Assignment, request: EnrolmentRequest, key: str) -> Student:
    """Give the requested id to the holder of `key`. A repeat with the same `key` succeeds."""
    student_id = _clean_text(request["student_id"], "student id")
    name = _clean_text(request["name"], "name")
    digest = keys.hash_key(key)
    student = assignment.students.filter(normalized_id=_normalize_id(student_id)).first()
    if student and student.key_digest == digest:
        return student
    if assignment.admission == "personal_links":
        message = "This assignment opens only from your personal link. Ask your teacher for it."
        raise ApiError(HTTPStatus.FORBIDDEN, "personal-link-needed", message)
    if student is None and assignment.admission == "class_list":
        message = f"The id {quote_text(student_id)} is not on the class list."
        raise ApiError(HTTPStatus.FORBIDDEN, "not-on-class-list", message)
    if student and student.started_at:
        message = (
            f"The id {quote_text(student_id)} is taken. If it is yours, use the browser in which "
            "you started, or ask your teacher for a personal link."
        )
        raise ApiError(HTTPStatus.CONFLICT, "id-taken", message)
    if assignment.students.filter(key_digest=digest).exists():
        message = "This key belongs to a student with another id."
        raise ApiError(HTTPStatus.CONFLICT, "key-taken", message)
    student = student or _build_students(assignment, [student_id])[0]
    student.name = student.name or name
    student.key_digest, student.started_at = digest, timezone.now()
    student.save()
    return student


def issue_personal_keys(
    assignment: Assignment, class_list: Sequence[tuple[str, str]]
) -> list[tuple[Student, str]]:
    """Give each (id, name) of `class_list` a new key that revokes the old one, or enrol it."""
    cleaned_ids = [_clean_text(student_id, "student id") for student_id, _ in class_list]
    normalized_ids = [_normalize_id(student_id) for student_id in cleaned_ids]
    for normalized_id, count in Counter(normalized_ids).items():
        if count > 1:
            message = f"The class list has the id {quote_text(normalized_id)} {count} times."
            raise ApiError(HTTPStatus.BAD_REQUEST, "duplicate-id", message)
    known_students = {student.normalized_id: student for student in assignment.students.all()}
    new_students = _build_students(
        assignment, [each for each in cleaned_ids if _normalize_id(each) not in known_students]
    )
    students = known_students | {student.normalized_id: student for student in new_students}
    issued_keys = []
    for (_, name), normalized_id in zip(class_list, normalized_ids, strict=True):
        student, key = students[normalized_id], keys.generate_token()
        student.key_digest = keys.hash_key(key)
        if name.strip():
            student.name = _clean_text(name, "name")
        student.save()
        issued_keys.append((student, key))
    return issued_keys


def authorize_student(assignment: Assignment, key: str) -> Student:
    """Return the student whose key is `key`; otherwise raise a 403 error."""
    if student := assignment.students.filter(key_digest=keys.hash_key(key)).first():
        return student
    message = "This is not a student's key for this assignment. It may have been replaced."
    raise ApiError(HTTPStatus.FORBIDDEN, "wrong-key", message)


def record_start(student: Student) -> None:
    """Record the first use of a personal link, after which nobody else can claim the id."""
    if student.started_at is None:
        student.started_at = timezone.now()
        Student.objects.filter(pk=student.pk).update(started_at=student.started_at)


def get_student(assignment: Assignment, number: int) -> Student:
    if student := assignment.students.filter(pk=number).first():
        return student
    message = "This assignment has no such student. They may have been removed."
    raise ApiError(HTTPStatus.NOT_FOUND, "no-such-student", message)


def load_corrections(student: Student) -> dict[str, float]:
    return decompress_json(student.corrections) if student.corrections else {}


def update_student(student: Student, changes: StudentUpdateRequest) -> None:
    """Apply the teacher's extension and corrections."""
    assignment = student.assignment
    extension = changes.get("extension")
    if extension and not (assignment.deadline and extension > assignment.deadline):
        message = "An extension must be later than the assignment's deadline."
        raise ApiError(HTTPStatus.BAD_REQUEST, "bad-extension", message)
    corrections = load_corrections(student) | changes.get("corrections", {})
    max_points = {question["topic"]: question["points"] for question in assignment.questions}
    for topic, points in corrections.items():
        if topic not in max_points:
            message = f"The assignment has no question {quote_text(topic)}."
            raise ApiError(HTTPStatus.BAD_REQUEST, "not-asked", message)
        if points is not None and points > max_points[topic]:
            message = f"This question is worth at most {max_points[topic]:g}, not {points:g}."
            raise ApiError(HTTPStatus.BAD_REQUEST, "bad-correction", message)
    student.extension = changes.get("extension", student.extension)
    student.corrections = compress_json(
        {topic: points for topic, points in corrections.items() if points is not None}
    )
    student.save()
    store.apply_settings(assignment, {})


def reset_student(student: Student) -> None:
    """Delete the student's submissions and corrections. The variant and the key stay."""
    student.submissions.all().delete()
    student.corrections = None
    student.save()


def _build_students(assignment: Assignment, student_ids: Sequence[str]) -> list[Student]:
    """Return unsaved students. Variants are assigned round-robin, so they are used equally."""
    student_count = assignment.students.count()
    if student_count + len(student_ids) > MAX_STUDENTS:
        raise TooLargeError.from_message(f"An assignment takes at most {MAX_STUDENTS:,} students.")
    variant_ids = list(assignment.variants.order_by("pk").values_list("pk", flat=True))
    return [
        Student(
            assignment=assignment,
            variant_id=variant_ids[index % len(variant_ids)],
            student_id=student_id,
            normalized_id=_normalize_id(student_id),
        )
        for index, student_id in enumerate(student_ids, student_count)
    ]


def _clean_text(text: str, field_name: str) -> str:
    line = " ".join(text.split())
    if not line or any(unicodedata.category(character) == "Cc" for character in line):
        message = f"A {field_name} must not be empty, or contain a control character."
        raise ApiError(HTTPStatus.BAD_REQUEST, "bad-student", message)
    if len(line) > MAX_NAME_LENGTH:
        message = f"The {field_name} {quote_text(line)} is over {MAX_NAME_LENGTH} characters long."
        raise ApiError(HTTPStatus.BAD_REQUEST, "bad-student", message)
    return line


def _normalize_id(student_id: str) -> str:
    """Ids that differ only in case or character width are the same id."""
    return unicodedata.normalize("NFKC", student_id).casefold()
