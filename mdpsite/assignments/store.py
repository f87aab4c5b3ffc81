"""Database access for assignments. Each write verifies its key and commits under the row lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from django.conf import settings
from django.db import connection
from django.utils import timezone

from mdpsite.assignments import schedule
from mdpsite.assignments.jobs import PreparedAssignment
from mdpsite.assignments.models import Assignment, Reference, Variant
from mdpsite.assignments.schema import AssignmentSettingsRequest
from mdpsite.server import keys
from mdpsite.server.transactions import open_write_transaction
from solver.api.errors import ApiError

ASSIGNMENT_NOT_FOUND_MESSAGE = (
    "There is no assignment at this link. Its teacher may have deleted it, it may have expired, "
    "or the link may have been cut short."
)


def create_assignment(
    prepared: PreparedAssignment, *, has_class_list: bool
) -> tuple[Assignment, str]:
    """Create an assignment, and return it with its teacher key. Call it in a transaction."""
    key, request, now = keys.generate_token(), prepared.request, timezone.now()
    assignment = Assignment(
        key_digest=keys.hash_key(key),
        outline=prepared.outline,
        created_at=now,
        expires_at=now,
        admission="class_list" if has_class_list else "open",
        retention_days=settings.ASSIGNMENT_RETENTION_DAYS,
    )
    apply_settings(assignment, request)
    Reference.objects.create(assignment=assignment, document=prepared.reference)
    Variant.objects.bulk_create(
        Variant(assignment=assignment, **columns) for columns in prepared.variants
    )
    return assignment, key


def get_assignment(assignment_id: str, *, for_update: bool = False) -> Assignment:
    assignments = Assignment.objects.select_for_update() if for_update else Assignment.objects
    if assignment := assignments.filter(id=assignment_id, expires_at__gt=timezone.now()).first():
        return assignment
    raise ApiError(HTTPStatus.NOT_FOUND, "not-found", ASSIGNMENT_NOT_FOUND_MESSAGE)


@contextmanager
def lock_assignment(assignment_id: str) -> Iterator[Assignment]:
    with open_write_transaction():
        yield get_assignment(assignment_id, for_update=True)


def authorize_teacher(assignment: Assignment, key: str) -> Assignment:
    """Return `assignment` if `key` is its teacher key; otherwise raise a 403 error."""
    if not keys.verify_key(key, assignment.key_digest):
        message = "This is not the assignment's teacher key. It may have been replaced."
        raise ApiError(HTTPStatus.FORBIDDEN, "wrong-key", message)
    return assignment


@contextmanager
def edit_assignment(assignment_id: str, key: str) -> Iterator[Assignment]:
    """Yield the locked assignment after verifying the teacher `key`."""
    with lock_assignment(assignment_id) as assignment:
        yield authorize_teacher(assignment, key)


def apply_settings(assignment: Assignment, changes: AssignmentSettingsRequest) -> None:
    """Save the settings in `changes`, and the expiry that follows from all deadlines."""
    for name, value in changes.items():
        if name in AssignmentSettingsRequest.__annotations__:
            setattr(assignment, name, value)
    assignment.expires_at = schedule.compute_expiry(assignment)
    if assignment.expires_at <= timezone.now():
        message = (
            f"With this change the assignment would have expired on "
            f"{assignment.expires_at:%Y-%m-%d}. Keep its data for more days, or delete it."
        )
        raise ApiError(HTTPStatus.BAD_REQUEST, "bad-retention", message)
    assignment.save()


def delete_expired_assignments() -> None:
    if Assignment.objects.filter(expires_at__lte=timezone.now()).delete()[0]:
        truncate_write_ahead_log()


def truncate_write_ahead_log() -> None:
    """On SQLite, remove the copies of deleted rows that the log still holds."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
