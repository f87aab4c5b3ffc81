from django.db import models

from mdpsite.diagrams.compression import MAX_DESCRIPTION_LENGTH, MAX_TITLE_LENGTH
from mdpsite.diagrams.kinds import DIAGRAM
from mdpsite.server.keys import TOKEN_LENGTH, generate_token


class Diagram(models.Model):
    """A shared diagram or lesson, by `kind`. A lock on its row serialises all changes to it."""

    id = models.CharField(primary_key=True, max_length=TOKEN_LENGTH, default=generate_token)
    key_digest = models.CharField(max_length=64)
    frozen = models.BooleanField()
    kind = models.CharField(max_length=16, db_default=DIAGRAM.name)

    def __str__(self) -> str:
        return f"{self.kind.title()} {self.id}"


class Revision(models.Model):
    """An immutable saved version. The highest `number` is the diagram's current revision."""

    # The unique constraint's index covers this column.
    diagram = models.ForeignKey(Diagram, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    saved_at = models.DateTimeField(auto_now_add=True)
    title = models.CharField(max_length=MAX_TITLE_LENGTH)
    description = models.CharField(max_length=MAX_DESCRIPTION_LENGTH)
    # The number of a model's states, or of a lesson's slides. Stored dumps use this name.
    states = models.PositiveIntegerField()
    packed = models.BinaryField()
    # A lesson without its notes. It is stored, so that a read without the key never parses them.
    public_packed = models.BinaryField(null=True)

    class Meta:
        ordering = ("-number",)
        constraints = (
            models.UniqueConstraint(fields=["diagram", "number"], name="one_revision_a_number"),
        )

    def __str__(self) -> str:
        return f"Revision {self.number}"
