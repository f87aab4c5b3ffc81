"""Tables of plain text, and their HTML rendering for notebooks."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from solver.diagnostics import Diagnostic

MAX_HTML_ROWS, MAX_NOTES, MAX_TEXT_LENGTH = 30, 5, 400
# Without these classes, Jupyter typesets any text between two dollar signs.
MATHJAX_IGNORE_CLASSES = "tex2jax_ignore mathjax_ignore"


@dataclass(frozen=True)
class Column:
    heading: str
    cells: Sequence[str]
    numeric: bool = False


@dataclass(frozen=True)
class Table:
    """The first rows of a table, and the number of rows omitted after them."""

    caption: str
    columns: Sequence[Column]
    omitted_row_count: int = 0


def render_html(table: Table, notes: Sequence[Diagnostic]) -> str:
    """Render `table`, followed by up to MAX_NOTES `notes`. All text is escaped."""
    head = "".join(_render_cell("th", column, column.heading) for column in table.columns)
    cells = [
        [_render_cell("td", column, text) for text in column.cells] for column in table.columns
    ]
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in zip(*cells, strict=True))
    footer = [f"… and {table.omitted_row_count:,} more rows."] if table.omitted_row_count else []
    footer += [f"Note: {note['message']}" for note in notes[:MAX_NOTES]]
    if len(notes) > MAX_NOTES:
        footer.append(f"… and {len(notes) - MAX_NOTES:,} more notes.")
    return (
        f'<div class="{MATHJAX_IGNORE_CLASSES}"><p>{_render_text(table.caption)}</p>'
        f'<table style="margin-left: 0"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
        f"{''.join(f'<p>{_render_text(line)}</p>' for line in footer)}</div>"
    )


def _render_cell(tag: str, column: Column, text: str) -> str:
    alignment = "right" if column.numeric else "left"
    return f'<{tag} style="text-align: {alignment}">{_render_text(text)}</{tag}>'


def _render_text(text: str) -> str:
    return escape(text[:MAX_TEXT_LENGTH] + "…" * (len(text) > MAX_TEXT_LENGTH))
