"""The tables of assignments. Each binary column holds JSON, as `compression.py` writes it."""

from functools import cached_property

from django.db import models

from mdpsite.assignments.compression import decompress_json
from mdpsite.assignments.limits import MAX_NAME_LENGTH
from mdpsite.server.keys import TOKEN_LENGTH, generate_token
from solver.assignments.schema import DRAWING_TOPIC, ScoredQuestion

DIGEST_LENGTH = 64


class Assignment(models.Model):
    """An assignment's settings. A lock on its row serialises all changes to it and its students."""

    id = models.CharField(primary_key=True, max_length=TOKEN_LENGTH, default=generate_token)
    key_digest = models.CharField(max_length=DIGEST_LENGTH)
    outline = models.BinaryField()
    created_at = models.DateTimeField()
    deadline = models.DateTimeField(null=True)
    max_attempts = models.PositiveIntegerField(null=True)
    feedback_release = models.CharField(max_length=20, default="after_deadline")
    solution_release = models.CharField(max_length=20, default="after_deadline")
    admission = models.CharField(max_length=20)
    retention_days = models.PositiveIntegerField()
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Assignment {self.id}"

    @cached_property
    def title(self) -> str:
        return str(decompress_json(self.outline)["title"])

    @cached_property
    def questions(self) -> list[ScoredQuestion]:
        return list(decompress_json(self.outline)["questions"])

    @property
    def is_drawing(self) -> bool:
        return self.questions[0]["topic"] == DRAWING_TOPIC


class Reference(models.Model):
    """The teacher's whole document. Only marking reads it, and no response contains it."""

    assignment = models.OneToOneField(Assignment, models.CASCADE, primary_key=True)
    document = models.BinaryField()

    def __str__(self) -> str:
        return f"The reference of {self.assignment_id}"


class Variant(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="variants")
    parameters = models.BinaryField()
    statement = models.BinaryField()
    solutions = models.BinaryField()

    def __str__(self) -> str:
        return f"Variant {self.pk}"


class Student(models.Model):
    """`started_at` is null until a student of the class list joins or opens a personal link."""

    # The unique constraints' indices cover this column.
    assignment = models.ForeignKey(
        Assignment, models.CASCADE, related_name="students", db_index=False
    )
    variant = models.ForeignKey(Variant, models.CASCADE)
    student_id = models.CharField(max_length=MAX_NAME_LENGTH)
    normalized_id = models.TextField()
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    key_digest = models.CharField(max_length=DIGEST_LENGTH)
    started_at = models.DateTimeField(null=True)
    extension = models.DateTimeField(null=True)
    corrections = models.BinaryField(null=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["assignment", "normalized_id"], name="unique_student_id"
            ),
            models.UniqueConstraint(fields=["assignment", "key_digest"], name="unique_student_key"),
        )

    def __str__(self) -> str:
        return f"Student {self.pk}"


class Submission(models.Model):
    """`marking` and its `summary` are null until a worker has marked `work`."""

    student = models.ForeignKey(Student, models.CASCADE, related_name="submissions")
    receipt = models.CharField(max_length=TOKEN_LENGTH, default=generate_token)
    request_id = models.CharField(max_length=64, blank=True)
    submitted_at = models.DateTimeField()
    work = models.BinaryField()
    work_digest = models.CharField(max_length=DIGEST_LENGTH)
    uses_attempt = models.BooleanField(default=True)
    marking = models.BinaryField(null=True)
    summary = models.BinaryField(null=True)

    def __str__(self) -> str:
        return f"Submission {self.pk}"
