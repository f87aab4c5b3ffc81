"""Evaluates the updates of enabled commands: their probabilities, and their effects on keys."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from solver.document.numbers import ZERO
from solver.prism.binding import Term
from solver.prism.composition import Assignment, Command
from solver.prism.constants import format_scalar
from solver.prism.evaluation import StateTable
from solver.prism.syntax import SourceError
from solver.prism.tabulation import Batch, Lookup, Tabulator
from solver.rules.columns import Array

# PRISM's own tolerance on the sum of a command's probabilities, and the rounding of floats.
SUM_TOLERANCE, FLOAT_TOLERANCE = 1.000001e-5, 1e-14
INVALID_OFFSET = -1


class Branches(NamedTuple):
    """The updates of positive probability of some enabled commands, in the commands' order.

    Attributes:
        parents: The index of each branch's command among the enabled commands.
        deltas: What each branch adds to its state's key.
    """

    parents: Array
    probabilities: Array
    deltas: Array


class UpdateTables:
    """The updates of `commands`. Probabilities are floats, or else the context's scalars."""

    def __init__(
        self, tabulator: Tabulator, commands: Sequence[Command], *, uses_floats: bool
    ) -> None:
        self._tabulator, self._uses_floats = tabulator, uses_floats
        self._updates = [update for command in commands for update in command.updates]
        self._commands = [command for command in commands for _ in command.updates]
        self._update_counts = np.array([len(entry.updates) for entry in commands], dtype=np.int64)
        self._update_ends = self._update_counts.cumsum()
        self._probabilities = Lookup(
            tabulator,
            [update.probability for update in self._updates],
            lambda term: term,
            self._evaluate_probability,
            float if uses_floats else object,
        )
        self._prepare_assignments()

    def evaluate_branches(self, batch: Batch, rows: Array, commands: Array) -> Branches:
        """Return the branches of the command `commands[i]` in the state `rows[i]`, for all i.

        Raises:
            SourceError: The probabilities are not a distribution, or a value is out of range.
        """
        parents, updates = self._expand_ranges(self._update_ends, self._update_counts, commands)
        rows = rows[parents]
        probabilities = self._probabilities.get_values(batch, rows, updates)
        probabilities = self._normalize_probabilities(batch, rows, updates, parents, probabilities)
        if not (is_positive := probabilities.astype(bool)).all():
            parents, updates, rows, probabilities = (
                array[is_positive] for array in (parents, updates, rows, probabilities)
            )
        return Branches(parents, probabilities, self._compute_deltas(batch, rows, updates))

    def _prepare_assignments(self) -> None:
        """An update clears its variables' bits, sets the constant ones, and looks up the rest."""
        tabulator, fields = self._tabulator, self._tabulator.encoding.fields
        shape = (tabulator.encoding.word_count, len(self._updates))
        cleared, constants = ([[0] * shape[1] for _ in range(shape[0])] for _ in range(2))
        self._assignments: list[Assignment] = []
        offsets: dict[Assignment, int] = {}
        counts = []
        for index, update in enumerate(self._updates):
            start = len(self._assignments)
            for assignment in update.assignments:
                if assignment not in offsets:
                    offsets[assignment] = self._evaluate_constant_offset(assignment)
                field = fields[assignment.variable]
                cleared[field.word][index] |= field.mask << field.shift
                if offsets[assignment] == INVALID_OFFSET:
                    self._assignments.append(assignment)
                else:
                    constants[field.word][index] |= offsets[assignment] << field.shift
            counts.append(len(self._assignments) - start)
        self._cleared_bits = np.array(cleared, dtype=np.int64)
        self._constant_bits = np.array(constants, dtype=np.int64)
        self._assignment_counts = np.array(counts, dtype=np.int64)
        self._assignment_ends = self._assignment_counts.cumsum()
        targets = [fields[assignment.variable] for assignment in self._assignments]
        self._words = np.array([field.word for field in targets], dtype=np.int64)
        self._shifts = np.array([field.shift for field in targets], dtype=np.int64)
        self._offsets = Lookup(
            tabulator, self._assignments, lambda entry: entry.value, self._evaluate_offset, np.int64
        )

    def _evaluate_constant_offset(self, assignment: Assignment) -> int:
        is_constant = assignment.value.names.isdisjoint(self._tabulator.encoding.fields)
        if is_constant and (support := self._tabulator.find_support(assignment.value)):
            return int(self._evaluate_offset(assignment, support.table)[0])
        return INVALID_OFFSET

    def _evaluate_offset(self, assignment: Assignment, table: StateTable) -> Array:
        values = self._tabulator.encoding.fields[assignment.variable].values
        column, undefined, _ = table.evaluate_term(assignment.value)
        integers, invalid = table.arithmetic.to_integers(column)
        invalid = invalid | undefined | (integers < values.start) | (integers >= values.stop)
        return np.where(invalid, INVALID_OFFSET, integers - values.start)

    def _evaluate_probability(self, term: Term, table: StateTable) -> Array:
        """Return the probability in each row, or NaN where it is undefined or negative."""
        column, undefined, _ = table.evaluate_term(term)
        arithmetic = table.arithmetic
        if self._uses_floats:
            values = column.to_floats()
            return np.where(undefined | (values < 0), math.nan, values)
        zero = table.context.get_constant_column(ZERO)
        is_negative = arithmetic.to_mask(arithmetic.apply_operator("<", [column, zero]))
        return np.where(undefined | is_negative, math.nan, arithmetic.to_scalars(column))

    def _expand_ranges(self, ends: Array, counts: Array, items: Array) -> tuple[Array, Array]:
        """Concatenate the index ranges of `items`. Return the item positions and indices."""
        lengths = counts[items]
        stops = lengths.cumsum()
        self._tabulator.context.budget.charge_work(4 * int(stops[-1]) if len(stops) else 0)
        positions = np.arange(len(items)).repeat(lengths)
        return positions, np.arange(len(positions)) + (ends[items] - stops)[positions]

    def _normalize_probabilities(
        self,
        batch: Batch,
        rows: Array,
        updates: Array,
        parents: Array,
        probabilities: Array,
    ) -> Array:
        if self._uses_floats:
            totals = np.bincount(parents, probabilities)
            deviations = abs(totals - 1)
            if deviations.max(initial=0) <= FLOAT_TOLERANCE:
                return probabilities
        is_invalid = np.array([value != value for value in probabilities.tolist()], dtype=bool)
        for branch in np.flatnonzero(is_invalid)[:1]:
            row, update = rows[branch], updates[branch]
            term = self._updates[update].probability
            raise self._make_error(batch, row, update, term, "a probability", "which is negative")
        if not self._uses_floats:
            totals = np.add.reduceat(probabilities, np.flatnonzero(np.diff(parents, prepend=-1)))
            deviations = np.array([_measure_deviation(total) for total in totals])
        for command in np.flatnonzero(deviations > SUM_TOLERANCE)[:1]:
            branch, total = np.searchsorted(parents, command), totals[command]
            text = f"{total:.12g}" if self._uses_floats else format_scalar(total)
            state = self._tabulator.encoding.format_state_name(batch.keys, rows[branch])
            message = f"the probabilities sum to {text}, not 1, in state {state}."
            raise SourceError(message, self._commands[updates[branch]].span, "bad-sum")
        return np.asarray(probabilities / totals[parents]) if deviations.any() else probabilities

    def _compute_deltas(self, batch: Batch, rows: Array, updates: Array) -> Array:
        deltas: Array = self._constant_bits.take(updates, axis=1)
        deltas -= batch.keys.take(rows, axis=1) & self._cleared_bits.take(updates, axis=1)
        branches, indices = self._expand_ranges(
            self._assignment_ends, self._assignment_counts, updates
        )
        offsets = self._offsets.get_values(batch, rows[branches], indices)
        if offsets.min(initial=0) == INVALID_OFFSET:
            branch = branches[offsets.argmin()]
            assignment = self._assignments[indices[offsets.argmin()]]
            values = self._tabulator.encoding.fields[assignment.variable].values
            subject = f"the new value of {assignment.variable}"
            cause = f"which is not an integer in {values[0]}..{values[-1]}"
            raise self._make_error(
                batch, rows[branch], updates[branch], assignment.value, subject, cause
            )
        if len(deltas) > 1:
            branches += self._words[indices] * len(rows)
        np.add.at(deltas.reshape(-1), branches, offsets << self._shifts[indices])
        return deltas

    def _make_error(
        self, batch: Batch, row: int, update: int, term: Term, subject: str, cause: str
    ) -> SourceError:
        """Explain why `term` is invalid in the state `row`: it is undefined, or else `cause`."""
        table = self._tabulator.select_states(batch, np.array([row]))
        column, _, reason = table.evaluate_term(term)
        predicate = reason or f"is {format_scalar(column.get_scalars(np.array([0]))[0])}, {cause}"
        state = self._tabulator.encoding.format_state_name(batch.keys, row)
        return SourceError(f"{subject} {predicate}, in state {state}.", self._commands[update].span)


def _measure_deviation(total: Any) -> float:
    if not (difference := total - 1):
        return 0
    return float(min(abs(difference), fmpq(1))) if isinstance(difference, fmpq) else math.inf
