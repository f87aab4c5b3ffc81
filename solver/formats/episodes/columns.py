"""Parses the columns of a `StepTable`. Each distinct cell is parsed once, as logs are long."""

import unicodedata
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, NoReturn, TypeVar

import numpy as np
from flint import fmpq

from solver import limits
from solver.diagnostics import ModelError, make_diagnostic, quote_text
from solver.document.numbers import read_number
from solver.episodes.record import factorize
from solver.formats.choices import make_question, require_choice
from solver.formats.episodes.table import MAX_SAMPLE_ROWS, TIME_WORDS, Role, StepTable
from solver.formats.episodes.times import CYCLIC_TIME, is_time, rank_cyclic_times, rank_times
from solver.formats.sheets.cells import LINE_BREAK_MESSAGE
from solver.formats.sheets.names import parse_names
from solver.formats.sheets.number_cells import (
    describe_ambiguity,
    describe_number_error,
    disambiguate_number,
    infer_table_comma_role,
)
from solver.formats.sheets.vocabulary import BOOLEAN_VALUES, normalize_heading
from solver.model.sparse_matrix import Indices, Mask

Value = TypeVar("Value")

# How spreadsheets, R, pandas and Python write a missing value.
MISSING_CELLS = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "<NA>", "None", "null", "NULL"}
MISSING_MARKERS = MISSING_CELLS - {""}
MISSING_ID_OPTIONS = {"name": "An id like the others", "above": "The same id as in the row above"}
DASHES = {"-", "–", "—"}


class Column(NamedTuple, Generic[Value]):
    """Row i has `values[indices[i]]`."""

    values: list[Value]
    indices: Indices

    def find_rows(self, predicate: Callable[[Value], object]) -> Mask:
        return np.array([bool(predicate(value)) for value in self.values])[self.indices]


class ColumnParser:
    """Parses the column of each role. A role without a column has only empty cells."""

    def __init__(self, table: StepTable, roles: Sequence[Role]) -> None:
        self._table, self._roles = table, roles

    def parse_names(self, role: Role) -> Column[str]:
        """Return the names under `role`, with "" for a missing one."""
        cells, indices = self._get_cells(role)
        if role in ("from", "to"):
            limits.STATES.check_count(len(cells), "The episodes have {} states")
        for cell in cells:
            if "\n" in cell and not self._table.has_episode_headings:
                self._reject_cell(role, cell, "bad-row", LINE_BREAK_MESSAGE)
        names = parse_names(cells)
        missing_cells = {""}
        if "to" not in self._roles:
            # "None" is an ordinary name too, for example of the action that does nothing.
            missing_cells = MISSING_CELLS - {"None"}
        elif role == "to":
            missing_cells = {""} | MISSING_CELLS - set(self._get_cells("from").values)
        values, new_indices = factorize(
            [
                "" if cell in missing_cells else unicodedata.normalize("NFC", names[cell])
                for cell in cells
            ]
        )
        return Column(values, new_indices[indices])

    @property
    def _reward_role(self) -> Role:
        return "cost" if "cost" in self._roles else "reward"

    def find_unknown_rewards(self) -> Mask:
        """Return the mask of rows whose reward is marked as missing, unlike a blank for 0."""
        return self._get_cells(self._reward_role).find_rows(MISSING_MARKERS.__contains__)

    def parse_rewards(self) -> Column[fmpq | None]:
        """Return the rewards or costs, with None for a missing one."""
        role = self._reward_role
        cells, indices = self._get_cells(role)
        limits.TRANSITIONS.check_count(len(cells), "The episodes have {} distinct rewards")
        comma = infer_table_comma_role(cells)
        rewards: list[fmpq | None] = []
        for cell in cells:
            if cell in MISSING_CELLS or cell in DASHES:
                rewards.append(None)
                continue
            if message := describe_ambiguity(role, cell, comma):
                self._reject_cell(role, cell, "ambiguous-number", message)
            text = disambiguate_number(cell, comma)
            if message := describe_number_error(role, text, allow_expression=False):
                self._reject_cell(role, cell, "bad-number", message)
            rewards.append(read_number(text).value)
        values, new_indices = factorize(rewards)
        return Column(values, new_indices[indices])

    def parse_flags(self, role: Role) -> Mask:
        column = self._get_cells(role)
        for cell in column.values:
            if cell and cell.lower() not in BOOLEAN_VALUES:
                message = f"has {quote_text(cell)} under {quote_text(role)}. Write yes or no."
                self._reject_cell(role, cell, "bad-row", message)
        return column.find_rows(lambda cell: BOOLEAN_VALUES.get(cell.lower()))

    def parse_ids(self) -> Indices | None:
        """Number the ids by first occurrence. An empty cell repeats the id above it."""
        ids = None
        for index in self._find_columns("episode"):
            column = self._normalize_ids(self._factorize_column(index))
            row_numbers = np.arange(len(column.indices))
            filled_ids = column.indices[np.maximum.accumulate(row_numbers * column.find_rows(bool))]
            ids = (
                filled_ids
                if ids is None
                else factorize((ids * len(filled_ids) + filled_ids).tolist())[1]
            )
        return ids

    def _normalize_ids(self, column: Column[str]) -> Column[str]:
        """Merge ids that differ only in character width, and ask about one such as "NA"."""
        names = [unicodedata.normalize("NFKC", cell) for cell in column.values]
        for marker in sorted(MISSING_MARKERS.intersection(names)):
            message = f"Some rows have the id {quote_text(marker)}. What does it mean?"
            question = make_question("missing-id", message, f"id:{marker}", MISSING_ID_OPTIONS)
            if require_choice(question) == "above":
                names = ["" if name == marker else name for name in names]
        values, indices = factorize(names)
        return Column(values, indices[column.indices])

    def parse_times(self) -> Indices | None:
        """Return the rank of each row in time, or None if the rows' order is all that is known."""
        headings = [normalize_heading(heading) for heading in self._table.header]
        indices = self._find_columns("time")
        if headings:
            indices.sort(key=lambda i: [*TIME_WORDS, headings[i]].index(headings[i]))
        times = None
        for index in indices:
            cells, cell_indices = self._list_times(index)
            if all(map(CYCLIC_TIME.fullmatch, cells)):
                return self._parse_cyclic_times(cells, cell_indices) if len(indices) == 1 else None
            if (ranks := rank_times(cells)) is None:
                self._reject_times(index, cells)
            ranks = ranks[cell_indices]
            combined_ranks = ranks if times is None else times * len(cells) + ranks
            times = (
                combined_ranks
                if times is None
                else np.unique(combined_ranks, return_inverse=True)[1]
            )
        return times

    def _parse_cyclic_times(self, cells: list[str], indices: Indices) -> Indices | None:
        ids = self.parse_ids()
        ranks = rank_cyclic_times(cells, indices, np.zeros_like(indices) if ids is None else ids)
        return None if ranks is None else np.unique(ranks, return_inverse=True)[1]

    def _list_times(self, index: int) -> Column[str]:
        """Return the time column `index`. Timestamps rarely repeat, so they are not factorised."""
        cells = self._table.columns[index]
        if len(set(cells[:MAX_SAMPLE_ROWS])) < MAX_SAMPLE_ROWS:
            return self._factorize_column(index)
        return Column(list(map(str.strip, cells)), np.arange(len(cells)))

    def _find_columns(self, role: Role) -> list[int]:
        return [index for index, other in enumerate(self._roles) if other == role]

    def _get_cells(self, role: Role) -> Column[str]:
        if role in self._roles:
            return self._factorize_column(self._roles.index(role))
        return Column([""], np.zeros(len(self._table.line_numbers), np.intp))

    def _factorize_column(self, index: int) -> Column[str]:
        raw_cells, indices = factorize(self._table.columns[index])
        if (stripped_cells := list(map(str.strip, raw_cells))) == raw_cells:
            return Column(raw_cells, indices)
        cells, new_indices = factorize(stripped_cells)
        return Column(cells, new_indices[indices])

    def _reject_times(self, index: int, cells: list[str]) -> NoReturn:
        cell = next((cell for cell in cells if not is_time(cell)), cells[-1])
        message = (
            f"has the time {quote_text(cell)}, which cannot be ordered among the others. "
            "Write all times as numbers, or as dates such as 2024-03-31."
        )
        self._reject_cell(index, cell, "bad-time", message)

    def _reject_cell(self, column: Role | int, cell: str, code: str, message: str) -> NoReturn:
        cells = self._table.columns[
            column if isinstance(column, int) else self._roles.index(column)
        ]
        line_number = self._table.line_numbers[list(map(str.strip, cells)).index(cell)]
        raise ModelError([make_diagnostic(code, f"Line {line_number} {message}")])
