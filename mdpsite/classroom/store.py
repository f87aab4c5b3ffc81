"""Database access for rooms. Each write verifies the key and commits under the row lock."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from http import HTTPStatus

from django.db.models import QuerySet
from django.utils import timezone

from mdpsite.classroom import presence
from mdpsite.classroom.codes import generate_code
from mdpsite.classroom.models import BroadcastModel, Room, RoomLesson
from mdpsite.classroom.notifications import notify_room_change
from mdpsite.classroom.room_update import RoomUpdate
from mdpsite.classroom.schema import Poll, RoomState
from mdpsite.diagrams.kinds import LESSON
from mdpsite.diagrams.models import Diagram
from mdpsite.server import keys
from mdpsite.server.transactions import open_write_transaction
from solver.api.errors import ApiError

# Measured from the presenter's last change.
ROOM_TTL = timedelta(hours=12)
ROOM_NOT_FOUND_MESSAGE = (
    "There is no room at this link. Its presenter may have closed it, or it may have expired."
)


def query_open_rooms() -> QuerySet[Room]:
    return Room.objects.filter(expires_at__gt=timezone.now())


def get_room(room_id: str, rooms: QuerySet[Room] | None = None) -> Room:
    if room := (query_open_rooms() if rooms is None else rooms).filter(id=room_id).first():
        return room
    raise ApiError(HTTPStatus.NOT_FOUND, "not-found", ROOM_NOT_FOUND_MESSAGE)


def create_room(update: RoomUpdate) -> tuple[Room, str]:
    """Create a room, and return it with its key. Also delete the expired rooms."""
    assert update.model is not None
    Room.objects.filter(expires_at__lte=timezone.now()).delete()
    key = keys.generate_token()
    fields = {
        "key_digest": keys.hash_key(key),
        "expires_at": timezone.now() + ROOM_TTL,
        "view": update.view,
    }
    with open_write_transaction():
        created = False
        while not created:
            room, created = Room.objects.get_or_create(
                code=_generate_unreserved_code(), defaults=fields
            )
        BroadcastModel.objects.create(room=room, packed=update.model.packed)
    return room, key


def update_room(room_id: str, key: str, update: RoomUpdate) -> Room:
    with edit_room(room_id, key) as room:
        room.view = update.view
        if update.model:
            packed = update.model.packed
            outdated_model = BroadcastModel.objects.filter(room=room).exclude(packed=packed)
            room.model_revision += outdated_model.update(packed=packed)
        if update.lesson_id:
            _record_lesson(room, update.lesson_id)
    return room


def find_presented_lesson(**room_fields: str) -> str | None:
    """Return the id of the lesson of the room with the given `room_id` or `code`, if it had one."""
    return RoomLesson.objects.filter(**room_fields).values_list("lesson_id", flat=True).first()


def close_room(room_id: str, key: str) -> None:
    with lock_room(room_id) as room:
        authorize_presenter(room, key).delete()
        notify_room_change()


def build_room_state(room: Room) -> RoomState:
    """Return the room's public state."""
    question = load_question(room)
    if question and question["phase"] == "open":
        question["answered"] = room.votes.count()
    return {
        "version": room.version,
        "view": json.loads(room.view),
        "model_revision": room.model_revision,
        "code": room.code,
        "present": presence.count_subscribers(room.id),
        "question": question,
        "ended": False,
    }


def load_question(room: Room) -> Poll | None:
    question: Poll | None = json.loads(room.question)
    return question


def authorize_presenter(room: Room, key: str) -> Room:
    """Return `room` if `key` is its presenter key; otherwise raise a 403 error."""
    if not keys.verify_key(key, room.key_digest):
        message = "This is not the presenter's key. Only the presenter can control the room."
        raise ApiError(HTTPStatus.FORBIDDEN, "wrong-key", message)
    return room


@contextmanager
def lock_room(room_id: str) -> Iterator[Room]:
    with open_write_transaction():
        yield get_room(room_id, query_open_rooms().select_for_update())


@contextmanager
def edit_room(room_id: str, key: str) -> Iterator[Room]:
    """Yield the locked room after verifying `key`, then save it with a new version and expiry."""
    with lock_room(room_id) as room:
        yield authorize_presenter(room, key)
        room.version += 1
        room.expires_at = timezone.now() + ROOM_TTL
        room.save()
        notify_room_change()


def _generate_unreserved_code() -> str:
    """Skip the codes of ended rooms that still lead to a lesson."""
    while find_presented_lesson(code=(code := generate_code())):
        pass
    return code


def _record_lesson(room: Room, lesson_id: str) -> None:
    """Ignore an unknown `lesson_id`: a lesson's deletion must not stop its presentation."""
    lessons = Diagram.objects.select_for_update().filter(id=lesson_id, kind=LESSON.name)
    if lesson := lessons.first():
        RoomLesson.objects.update_or_create(
            room_id=room.id, defaults={"code": room.code, "lesson": lesson}
        )
