"""The position of a transition matrix in lines of cells."""

from collections.abc import Sequence
from typing import NamedTuple

from solver import limits
from solver.formats.sheets.cells import Line
from solver.formats.sheets.number_cells import parse_cell_value


class MatrixLayout(NamedTuple):
    """The rows of a matrix, and the column indices of its entries, names, actions and rewards.

    A heading that names a row has that row's spelling. `extra_columns` have a heading but no row.
    `is_transposed` is True if the labels say that the rows are the targets.
    """

    rows: list[Line]
    entry_columns: list[int]
    header: Line | None = None
    name_column: int | None = None
    action_column: int | None = None
    reward_column: int | None = None
    extra_columns: Sequence[int] = ()
    has_costs: bool = False
    is_transposed: bool = False

    def parse_entries(self) -> list[list[float]]:
        # Trailing blank cells are absent from the file but allocated here, so check the size.
        message = "As a matrix, rather than a row for each transition, this has {} entries"
        limits.MATRIX_ENTRIES.check_count(len(self.rows) * len(self.entry_columns), message)
        return [
            [parse_cell_value(line.get_cell(index)) or 0 for index in self.entry_columns]
            for line in self.rows
        ]
