"""Parses a grid's map into the kind and the state name of each cell."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from solver import limits
from solver.diagnostics import ModelError, format_list, make_diagnostic, quote_text
from solver.document.schema import Grid

CellKind = Literal["floor", "wall", "start", "goal", "pit", "penalty", "target", "cliff"]

CELL_KINDS: dict[str, CellKind] = {
    ".": "floor",
    "#": "wall",
    "S": "start",
    "G": "goal",
    "P": "pit",
    "X": "penalty",
    "T": "target",
    "C": "cliff",
}
ADDRESS_PATTERN = re.compile(r"r([1-9][0-9]{0,7})c([1-9][0-9]{0,7})")


class Cell(NamedTuple):
    """A position in the map, 1-based from the top left."""

    row: int
    column: int


@dataclass(frozen=True)
class GridMap:
    """Each cell's kind and state name, in row-major order. Walls and cliffs are not states."""

    kinds: dict[Cell, CellKind]
    states: dict[Cell, str]

    def find_cell(self, address: str) -> Cell | None:
        """Return the cell at an `address` such as "r2c3", or None if it is not in the map."""
        parts = ADDRESS_PATTERN.fullmatch(address)
        cell = Cell(int(parts[1]), int(parts[2])) if parts else None
        return cell if cell in self.kinds else None

    def find_cells_of_kind(self, kind: CellKind) -> list[Cell]:
        return [cell for cell, cell_kind in self.kinds.items() if cell_kind == kind]

    def is_terminal(self, cell: Cell) -> bool:
        return self.kinds[cell] in ("goal", "pit")


def read_grid_map(grid: Grid) -> GridMap:
    """Parse the map of `grid`, or raise ModelError with all its problems."""
    rows = grid["map"]
    cell_count = sum(max(len(row), 1) for row in rows)
    limits.STATES.check_count(cell_count, "The grid has {} cells", ["grid", "map"])
    problems = [
        make_diagnostic(
            "bad-grid", f"Row {index + 1} of the grid {error}.", path=["grid", "map", index]
        )
        for index, row in enumerate(rows)
        for error in _find_row_errors(row, len(rows[0]))
    ]
    if problems:
        raise ModelError(problems)
    kinds = {
        Cell(row, column): CELL_KINDS[symbol]
        for row, symbols in enumerate(rows, 1)
        for column, symbol in enumerate(symbols, 1)
    }
    states = {
        cell: _format_state_name(grid, cell)
        for cell in kinds
        if kinds[cell] not in ("wall", "cliff")
    }
    if not states:
        message = "The grid has no state: it needs a cell that is not a wall or a cliff."
        raise ModelError([make_diagnostic("bad-grid", message, path=["grid", "map"])])
    return GridMap(kinds, states)


def _find_row_errors(row: str, width: int) -> list[str]:
    errors = []
    if len(row) != width:
        errors.append(f"is {len(row)} long, but the first is {width}")
    if unknown_symbols := sorted(set(row) - set(CELL_KINDS)):
        legend = ", ".join(f"{symbol} {kind}" for symbol, kind in CELL_KINDS.items())
        errors.append(
            f"has {format_list([quote_text(symbol) for symbol in unknown_symbols])}. Use: {legend}"
        )
    return errors


def _format_state_name(grid: Grid, cell: Cell) -> str:
    match grid.get("names", "row_column"):
        case "row_column":
            return f"r{cell.row}c{cell.column}"
        case "x_y":
            return f"({cell.column},{len(grid['map']) + 1 - cell.row})"
        case "index":
            return str((cell.row - 1) * len(grid["map"][0]) + cell.column - 1)
