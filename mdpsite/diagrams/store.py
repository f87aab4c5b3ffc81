"""Database access for diagrams and lessons. Each write verifies the key under the row lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from http import HTTPStatus

from django.db.models import QuerySet
from django.db.models.functions import Coalesce, Length

from mdpsite.diagrams.compression import CompressedContent
from mdpsite.diagrams.kinds import Kind
from mdpsite.diagrams.models import Diagram, Revision
from mdpsite.diagrams.retention import RevisionInfo, select_revisions_to_prune
from mdpsite.server import keys
from mdpsite.server.transactions import open_write_transaction
from solver.api.errors import ApiError

CONTENT_COLUMNS = ("packed", "public_packed")


def create_diagram(kind: Kind, content: CompressedContent, *, frozen: bool) -> tuple[Revision, str]:
    """Create a diagram or lesson, and return its first revision and its edit key."""
    key = keys.generate_token()
    with open_write_transaction():
        diagram = Diagram.objects.create(
            kind=kind.name, key_digest=keys.hash_key(key), frozen=frozen
        )
        return diagram.revisions.create(number=1, **asdict(content)), key


def get_current_revision(kind: Kind, diagram_id: str, *, with_content: bool) -> Revision:
    """Return the latest revision, without a key. A single query avoids races with saves."""
    revisions = Revision.objects.filter(diagram_id=diagram_id, diagram__kind=kind.name)
    revisions = revisions.select_related("diagram")
    if revision := (revisions if with_content else revisions.defer(*CONTENT_COLUMNS)).first():
        return revision
    raise _make_not_found_error(kind)


def get_authorized_diagram(
    kind: Kind, diagram_id: str, key: str, diagrams: QuerySet[Diagram] | None = None
) -> Diagram:
    """Return the diagram if `key` is valid. `diagrams` is the query set to search."""
    diagrams = Diagram.objects.all() if diagrams is None else diagrams
    diagram = diagrams.filter(id=diagram_id, kind=kind.name).first()
    if diagram is None:
        raise _make_not_found_error(kind)
    if not keys.verify_key(key, diagram.key_digest):
        message = f"This is not the {kind.name}'s edit key. It may have been replaced."
        raise ApiError(HTTPStatus.FORBIDDEN, "wrong-key", message)
    return diagram


def get_editable_diagram(kind: Kind, diagram_id: str, key: str) -> Diagram:
    """Return the diagram if `key` is valid and the diagram is not frozen."""
    return _require_unfrozen(get_authorized_diagram(kind, diagram_id, key))


def save_revision(
    kind: Kind, diagram_id: str, key: str, content: CompressedContent, *, base_revision: int
) -> tuple[int, int]:
    """Add a revision if `base_revision` is current. Return its number and the net bytes added."""
    with _lock_diagram(kind, diagram_id, key) as diagram:
        revisions = _require_unfrozen(diagram).revisions
        size = Length("packed") + Coalesce(Length("public_packed"), 0)
        history = [*map(RevisionInfo._make, revisions.values_list("number", "saved_at", size))]
        latest_number = max(history).number
        if base_revision != latest_number:
            message = (
                f"The {kind.name} is at revision {latest_number}, and this save is based on "
                f"revision {base_revision}. Nothing was changed."
            )
            raise ApiError(HTTPStatus.CONFLICT, "stale-revision", message)
        revision = revisions.create(number=latest_number + 1, **asdict(content))
        history.append(RevisionInfo(revision.number, revision.saved_at, content.size_bytes))
        if pruned_numbers := select_revisions_to_prune(history):
            revisions.filter(number__in=pruned_numbers).delete()
    freed_bytes = sum(entry.size_bytes for entry in history if entry.number in pruned_numbers)
    return revision.number, content.size_bytes - freed_bytes


def replace_key(kind: Kind, diagram_id: str, key: str, new_key: str | None = None) -> str:
    """Revoke `key`, and return its replacement: `new_key`, or a generated key if that is None.

    With `new_key` the call is idempotent, so a client can repeat it after a lost response.
    """
    try:
        with _lock_diagram(kind, diagram_id, key) as diagram:
            return keys.issue_key(_require_unfrozen(diagram), new_key)
    except ApiError:
        if new_key is None:
            raise
        # Succeeds only if an earlier call has already set `new_key`.
        get_editable_diagram(kind, diagram_id, new_key)
        return new_key


def delete_diagram(kind: Kind, diagram_id: str, key: str) -> None:
    with _lock_diagram(kind, diagram_id, key) as diagram:
        diagram.delete()


@contextmanager
def _lock_diagram(kind: Kind, diagram_id: str, key: str) -> Iterator[Diagram]:
    """PostgreSQL locks the row. SQLite locks the database file when the transaction begins."""
    with open_write_transaction():
        yield get_authorized_diagram(kind, diagram_id, key, Diagram.objects.select_for_update())


def _make_not_found_error(kind: Kind) -> ApiError:
    message = (
        f"There is no {kind.name} at this link. Its owner may have deleted it, or the link may "
        "have been cut short or mistyped."
    )
    return ApiError(HTTPStatus.NOT_FOUND, "not-found", message)


def _require_unfrozen(diagram: Diagram) -> Diagram:
    if diagram.frozen:
        message = f"This {diagram.kind} is frozen. Its key can only delete it."
        raise ApiError(HTTPStatus.FORBIDDEN, "frozen", message)
    return diagram
