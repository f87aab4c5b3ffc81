from django.db import models

from mdpsite.classroom.codes import CODE_LENGTH, generate_code
from mdpsite.diagrams.models import Diagram
from mdpsite.server.keys import TOKEN_LENGTH, generate_token


class Room(models.Model):
    """A live room. Only the latest state is stored, which is all that a new subscriber needs.

    `view`, `question` and `Vote.answer` are JSON text, because PostgreSQL's types reject NUL.
    """

    id = models.CharField(primary_key=True, max_length=TOKEN_LENGTH, default=generate_token)
    code = models.CharField(unique=True, max_length=CODE_LENGTH, default=generate_code)
    key_digest = models.CharField(max_length=64)
    expires_at = models.DateTimeField(db_index=True)
    version = models.PositiveIntegerField(default=1)
    model_revision = models.PositiveIntegerField(default=1)
    questions_asked = models.PositiveIntegerField(default=0)
    view = models.TextField()
    question = models.TextField(default="null")

    def __str__(self) -> str:
        return f"Room {self.code}"


class BroadcastModel(models.Model):
    """The room's model, in a separate table so that a view change does not rewrite it."""

    room = models.OneToOneField(
        Room, models.CASCADE, primary_key=True, related_name="broadcast_model"
    )
    packed = models.BinaryField()

    def __str__(self) -> str:
        return f"The model of {self.room_id}"


class RoomLesson(models.Model):
    """The shared lesson that a room presented. It outlasts the room, whose link then opens it."""

    room_id = models.CharField(primary_key=True, max_length=TOKEN_LENGTH)
    code = models.CharField(max_length=CODE_LENGTH, db_index=True)
    lesson = models.ForeignKey(Diagram, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"The lesson of {self.room_id}"


class Vote(models.Model):
    """An answer to the room's current question. The `voter` digest differs for each question."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="votes", db_index=False)
    voter = models.CharField(max_length=64)
    answer = models.TextField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["room", "voter"], name="one_vote_each"),)

    def __str__(self) -> str:
        return self.answer


class PresenceReport(models.Model):
    """A room's subscriber count in one web process. It expires unless it is refreshed."""

    # No foreign key: a report must not lock the room, and can arrive after the room is deleted.
    room_id = models.CharField(max_length=TOKEN_LENGTH, db_index=True)
    process = models.CharField(max_length=TOKEN_LENGTH)
    subscriber_count = models.PositiveIntegerField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.subscriber_count} in {self.room_id}"
