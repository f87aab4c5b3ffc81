"""Converts the rows of a table, a matrix or a dictionary to transitions.

The numbers may be probabilities, percentages or counts, and a matrix may be transposed.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Literal, NamedTuple

from flint import fmpq

from solver.diagnostics import (
    Change,
    Diagnostic,
    DocumentPath,
    ModelError,
    make_diagnostic,
    quote_text,
)
from solver.document.numbers import CommaRole, format_number, read_number
from solver.document.schema import Transition
from solver.formats.choices import get_choice, make_question, offer_choice, require_choice
from solver.formats.results import COLUMN_STOCHASTIC_CODE
from solver.formats.sheets.cells import Line
from solver.formats.sheets.number_cells import (
    append_percent_sign,
    are_sums_close,
    describe_number_error,
    disambiguate_number,
    parse_cell_value,
)

Unit = Literal["probabilities", "percentages", "counts"]

MAX_FLOAT_NOISE = 1e-14
UNIT_OPTIONS = {
    "counts": "Counts: divide each by its row's total",
    "probabilities": "Probabilities",
}
ORIENTATION_OPTIONS = {
    "columns": "Transpose: each column holds the transitions from a state",
    "rows": "Each row holds the transitions from a state",
}
KEY_OPTIONS = {
    "rows": "The outer keys are left: {from: {to: probability}}",
    "columns": "The outer keys are entered, as pandas writes by default",
}


class Row(NamedTuple):
    """A line's names and unparsed numbers. A row without a `target` describes only its state."""

    line: Line
    source: str
    action: str
    target: str
    probability: str
    reward: str


class TransitionList:
    """The transitions of `rows`, with the source line of each in `line_numbers`.

    `problems` reports numeric cells that cannot be parsed. Their text is retained in the
    transition.

    Args:
        rows: Rows with a target.
        comma: The role of a comma in their numbers.
        unit: What the numbers under "probability" are, or None to infer it or ask.
    """

    def __init__(self, rows: list[Row], comma: CommaRole, unit: Unit | None = None) -> None:
        self._comma = comma
        self.transitions: list[Transition] = []
        self.line_numbers = [row.line.number for row in rows]
        self.problems: list[Diagnostic] = []
        self.notes: list[Diagnostic] = []
        self._unit = unit or self._infer_unit(rows)
        self._add_transitions(self._normalize_counts(rows) if self._unit == "counts" else rows)

    def _infer_unit(self, rows: list[Row]) -> Unit:
        if not get_choice("entries", UNIT_OPTIONS):
            if has_percentage_sums(rows):
                message = "Each row or action adds up to 100, so the numbers are percentages."
                self.notes.append(make_diagnostic("percentages", message))
                return "percentages"
            cells = {row.probability for row in rows}
            if not all(map(_is_count, cells)) or are_sums_close(1, _sum_actions(rows) or [1]):
                return "probabilities"
        message = (
            "The entries do not sum to 1 and seem to be counts of observed transitions, "
            "not probabilities."
        )
        is_counts = (
            require_choice(make_question("counts", message, "entries", UNIT_OPTIONS)) == "counts"
        )
        return "counts" if is_counts else "probabilities"

    def _normalize_counts(self, rows: list[Row]) -> list[Row]:
        """Replace each count n(s,a,s') by the estimate n(s,a,s') / n(s,a), if n(s,a) > 0."""
        counts = [self._parse_count(row) for row in rows]
        totals: dict[tuple[str, str], fmpq] = defaultdict(fmpq)
        for row, count in zip(rows, counts, strict=True):
            totals[row.source, row.action] += count
        normalized_rows = [
            row._replace(probability=format_number(count / totals[row.source, row.action]))
            for row, count in zip(rows, counts, strict=True)
            if count
        ]
        self.line_numbers = [row.line.number for row in normalized_rows]
        message = "Each count was divided by the total of its state and action."
        self.notes.append(make_diagnostic("counts", message))
        return normalized_rows

    def _parse_count(self, row: Row) -> fmpq:
        text = disambiguate_number(row.probability, self._comma)
        message = describe_number_error("count", text, allow_expression=False)
        if not message and (count := read_number(text).value) >= 0:
            return count
        message = message or f"has the count {quote_text(text)}, which cannot be negative."
        raise ModelError([row.line.make_diagnostic("bad-number", message)])

    def _add_transitions(self, rows: list[Row]) -> None:
        probabilities: dict[str, str] = {}
        rewards: dict[str, str] = {}
        for line, source, action, target, probability, reward in rows:
            transition: Transition = {"from": source, "to": target}
            if action:
                transition["action"] = action
            if probability:
                transition["probability"] = probabilities.get(probability) or (
                    self._parse_number_cell(line, "probability", probability, probabilities)
                )
            if reward:
                transition["reward"] = rewards.get(reward) or (
                    self._parse_number_cell(line, "reward", reward, rewards)
                )
            self.transitions.append(transition)

    def _parse_number_cell(self, line: Line, field: str, cell: str, cache: dict[str, str]) -> str:
        """Return the literal for `cell`, and add it to `cache` if it has no problem."""
        text, is_probability = cell, field == "probability"
        if is_probability and self._unit == "counts":
            return cell
        if is_probability and _is_negative_noise(cell):
            return "0"
        if is_probability and self._unit == "percentages":
            text = append_percent_sign(cell)
        number = disambiguate_number(text, self._comma)
        if message := describe_number_error(field, number):
            path: DocumentPath = ["transitions", len(self.transitions), field]
            self.problems.append(line.make_diagnostic("bad-number", message, path))
        else:
            cache[cell] = number
        return number


def build_matrix_transitions(
    rows: list[Row], comma: CommaRole, may_be_by_columns: bool = False
) -> TransitionList:
    """Convert the entries of a matrix without actions, whose columns may be the distributions.

    With `may_be_by_columns`, rows are not the default: only the sums can decide the orientation.
    """
    row_sums = _sum_actions(rows)
    column_sums = _sum_probabilities((row.target, row.probability) for row in rows)
    is_row_stochastic, is_column_stochastic = (
        any(are_sums_close(total, sums) for total in (1, 100)) for sums in (row_sums, column_sums)
    )
    if is_row_stochastic or not is_column_stochastic:
        orientation = get_choice("orientation", ORIENTATION_OPTIONS)
        is_undecided = may_be_by_columns and is_row_stochastic == is_column_stochastic
        if is_undecided and not _is_symmetric(rows):
            message = "The sums do not show whether the outer keys are the states that are left."
            orientation = require_choice(
                make_question("ambiguous-orientation", message, "orientation", KEY_OPTIONS)
            )
        return TransitionList(transpose_rows(rows) if orientation == "columns" else rows, comma)
    total = round(column_sums[0])
    message = (
        f"The columns sum to {1 if total == 1 else 100} and the rows do not. A row holds the "
        "probabilities of leaving one state: transpose the matrix if yours are in its columns."
    )
    problem = make_question(COLUMN_STOCHASTIC_CODE, message, "orientation", ORIENTATION_OPTIONS)
    if orientation := offer_choice(problem):
        return TransitionList(transpose_rows(rows) if orientation == "columns" else rows, comma)
    # The problem is recoverable, so that the matrix can also be opened and transposed there.
    transition_list = TransitionList(rows, comma, "probabilities" if total == 1 else "percentages")
    changes: list[Change] = [
        {"path": ["transitions", index, end], "value": state}
        for index, row in enumerate(rows)
        for end, state in (("from", row.target), ("to", row.source))
    ]
    problem |= {"path": ["transitions"], "fixes": [{"label": "Transpose", "changes": changes}]}
    transition_list.problems.insert(0, problem)
    return transition_list


def transpose_rows(rows: list[Row]) -> list[Row]:
    return [row._replace(source=row.target, target=row.source) for row in rows]


def has_percentage_sums(rows: list[Row]) -> bool:
    # A blank would take the remainder, so its action is not complete.
    if not all(row.probability for row in rows):
        return False
    # The first state alone rules out most tables.
    first_sums = _sum_actions([row for row in rows if row.source == rows[0].source])
    return (not first_sums or are_sums_close(100, first_sums)) and are_sums_close(
        100, _sum_actions(rows)
    )


def _is_symmetric(rows: list[Row]) -> bool:
    cells = {(row.source, row.target): row.probability for row in rows}
    return all(cells.get((target, source)) == cell for (source, target), cell in cells.items())


def _is_negative_noise(cell: str) -> bool:
    """Return True for an entry such as -5e-17, which `1 - sum` leaves in float64."""
    return cell.startswith("-") and -MAX_FLOAT_NOISE < (parse_cell_value(cell) or 0) < 0


def _is_count(cell: str) -> bool:
    value = parse_cell_value(cell)
    return value is not None and value >= 0 and value.is_integer() and "%" not in cell


def _sum_actions(rows: list[Row]) -> list[float]:
    return _sum_probabilities(((row.source, row.action), row.probability) for row in rows)


def _sum_probabilities(entries: Iterable[tuple[Hashable, str]]) -> list[float]:
    """Return the nonzero sums of the cells in `entries`, grouped by key."""
    sums: dict[Hashable, float] = defaultdict(float)
    for key, cell in entries:
        sums[key] += parse_cell_value(cell) or 0
    return [total for total in sums.values() if total]
