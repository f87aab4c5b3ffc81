"""The questions on a table's header and columns, for tables of transitions and of episodes."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import TypeVar, cast

from solver.diagnostics import Diagnostic, quote_text
from solver.formats.choices import get_choice, make_question, record_table, require_choice
from solver.formats.sheets.cells import Line

Role = TypeVar("Role", bound=str)

MAX_COLUMNS = 100
MAX_PREVIEW_ROWS = 6


def get_header_choice() -> str | None:
    """Return "yes" or "no" if the user has said whether the first line is a header."""
    return get_choice("header", ("yes", "no"))


def confirm_header(line: Line, row_kind: str) -> bool:
    """Ask whether `line` is a header, or else a `row_kind`, such as "transition"."""
    text = quote_text(", ".join(line.cells))
    message = f"Line {line.number}, {text}, could be a header or a {row_kind}."
    options = {"yes": "It is a header", "no": f"It is a {row_kind}"}
    return require_choice(make_question("unclear-header", message, "header", options)) == "yes"


def get_chosen_role(index: int, role_labels: Mapping[Role, str]) -> Role | None:
    """Return the key of `role_labels` that the user chose for the column `index`, or None."""
    return cast("Role | None", get_choice(f"column:{index + 1}", role_labels))


def make_role_question(
    index: int, headings: Sequence[str], cells: Sequence[str], role_labels: Mapping[Role, str]
) -> Diagnostic:
    """Return the question on the column `index`, which has `cells`. `headings` may be empty."""
    heading = headings[index] if headings else ""
    examples = quote_text(", ".join(filter(None, cells[:3])))
    description = f"is headed {quote_text(heading)}" if heading else f"begins {examples}"
    message = f"Column {index + 1} {description}. What does it hold?"
    options = {str(role): label for role, label in role_labels.items()}
    return make_question("unknown-column", message, f"column:{index + 1}", options)


def record_preview(
    headings: list[str],
    columns: Sequence[Sequence[str]],
    roles: Sequence[str | None],
    role_labels: Mapping[Role, str],
) -> None:
    """Record the first rows of `columns` with their `roles`, for the import dialog."""
    record_table(
        {
            "headings": headings,
            "rows": list(map(list, islice(zip(*columns, strict=True), MAX_PREVIEW_ROWS))),
            "roles": list(roles),
            "options": [{"value": role, "label": label} for role, label in role_labels.items()],
        }
    )
