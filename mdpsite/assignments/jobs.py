"""The jobs that run in solver workers.

The web process imports this module to name them, so NumPy is imported only inside the functions.
"""

from dataclasses import dataclass

from mdpsite.assignments.compression import compress_json, decompress_json
from mdpsite.assignments.limits import MAX_ASSIGNMENT_BYTES
from mdpsite.assignments.schema import CreateAssignmentRequest
from solver.assignments.schema import Marking
from solver.diagnostics import Diagnostic, TooLargeError
from solver.document.overrides import override_parameters
from solver.document.validation import parse_json, validate_document, validate_schema
from solver.limits import to_megabytes


@dataclass(frozen=True)
class PreparedAssignment:
    """A solved assignment in its storage format.

    Attributes:
        request: The validated request, without its model.
        outline: The compressed title and questions.
        reference: The compressed document.
        variants: The compressed columns of each `Variant` row.
        notes: The groups of variants that have the same answers.
    """

    request: CreateAssignmentRequest
    outline: bytes
    reference: bytes
    variants: list[dict[str, bytes]]
    notes: list[Diagnostic]

    @property
    def size_bytes(self) -> int:
        columns = (column for variant in self.variants for column in variant.values())
        return len(self.reference) + sum(map(len, columns))


def prepare_assignment(body: bytes) -> PreparedAssignment:
    """Validate the request `body` and solve every variant, or raise ModelError."""
    from solver.assignments.variants import solve_variants

    request = validate_schema(CreateAssignmentRequest, parse_json(body))
    document = validate_document(request.pop("model"))  # type: ignore[misc]
    solved = solve_variants(document)
    prepared = PreparedAssignment(
        request,
        outline=compress_json({"title": document.get("title", ""), "questions": solved.questions}),
        reference=compress_json(document),
        variants=[
            {
                "parameters": compress_json(variant.parameters),
                "statement": compress_json(variant.statement),
                "solutions": compress_json(variant.solutions),
            }
            for variant in solved.variants
        ],
        notes=solved.notes,
    )
    if prepared.size_bytes > MAX_ASSIGNMENT_BYTES:
        raise TooLargeError.from_message(
            f"The variants take {to_megabytes(prepared.size_bytes)} MB compressed, and the limit "
            f"is {to_megabytes(MAX_ASSIGNMENT_BYTES)} MB. List fewer values to vary."
        )
    return prepared


def mark_work(reference: bytes, parameters: bytes, work: bytes) -> Marking:
    """Mark `work` against the variant of `reference` with `parameters`. All three are compressed.

    Raises:
        ModelError: `work` has an answer that is not asked for, or is an invalid drawing.
    """
    from solver.assignments.marking import mark_answers, mark_drawing

    document = override_parameters(decompress_json(reference), decompress_json(parameters))
    fields = decompress_json(work)
    if "model" in fields:
        return mark_drawing(document, fields["model"])
    return mark_answers(document, fields["answers"])
