"""Finds the enabled commands of many states at once.

A guard is split into conjuncts. For each support, a table holds the bit set of the commands that
its conjuncts disable, so the disabled commands of a state are a union of a few table entries.
"""

from collections.abc import Sequence

import numpy as np

from solver.prism.binding import Term
from solver.prism.composition import Command
from solver.prism.syntax import SourceError
from solver.prism.tabulation import Batch, Tabulator
from solver.rules.columns import Array

WORD = np.dtype("<u8")
WORD_BITS = 64
# The cost of skipping a conjunct that has no table, in the units of a `Budget`.
CONJUNCT_COST = 200


class GuardTables:
    """The guards of `commands`."""

    def __init__(self, tabulator: Tabulator, commands: Sequence[Command]) -> None:
        self._tabulator, self._commands = tabulator, commands
        self._word_count = len(commands) // WORD_BITS + 1
        self._tables = {0: np.zeros((self._word_count, 1), dtype=WORD)}
        commands_by_conjunct: dict[Term, list[int]] = {}
        for index, command in enumerate(commands):
            for conjunct in command.guard.iter_conjuncts():
                commands_by_conjunct.setdefault(conjunct, []).append(index)
        self._direct_conjuncts = [
            (conjunct, np.array(indices))
            for conjunct, indices in commands_by_conjunct.items()
            if not self._tabulate_conjunct(conjunct, indices)
        ]
        self._supports = np.array(list(self._tables))
        lengths = [table.shape[1] for table in self._tables.values()]
        self._starts = np.cumsum([0, *lengths])[:-1, None]
        self._entries = np.concatenate(list(self._tables.values()), axis=1)
        self._tables.clear()

    @property
    def entries_per_state(self) -> int:
        """The number of 8-byte entries that `find_enabled` allocates for each state."""
        return self._word_count * (len(self._supports) + WORD_BITS // 8)

    def find_enabled(self, batch: Batch) -> tuple[Array, Array]:
        """Return the sorted pairs of a state's row in `batch` and a command that it enables.

        Raises:
            SourceError: A guard is undefined in a state.
        """
        count = len(self._commands)
        entries = self._entries.take(batch.positions[self._supports] + self._starts, axis=1)
        words = np.ascontiguousarray(~np.bitwise_or.reduce(entries, axis=1).T, dtype=WORD)
        bits = np.unpackbits(words.view(np.uint8), axis=1, count=count, bitorder="little")
        enabled = bits.view(bool)
        if self._direct_conjuncts:
            self._apply_direct_conjuncts(batch, enabled)
        pairs = enabled.ravel().nonzero()[0]
        rows = pairs // max(count, 1)
        return rows, pairs - rows * count

    def _tabulate_conjunct(self, conjunct: Term, indices: list[int]) -> bool:
        if not (support := self._tabulator.find_support(conjunct)):
            return False
        table = support.table
        if support.index not in self._tables:
            if not self._tabulator.reserve_entries(self._word_count * table.row_count):
                return False
            self._tables[support.index] = np.zeros((self._word_count, table.row_count), dtype=WORD)
        column, _, reason = table.evaluate_term(conjunct)
        if reason:
            return False
        words: dict[int, int] = {}
        for index in indices:
            words[index // WORD_BITS] = words.get(index // WORD_BITS, 0) | 1 << index % WORD_BITS
        is_false = ~table.arithmetic.to_mask(column)
        table.context.budget.charge_work(len(words) * table.row_count)
        for word, bits in words.items():
            self._tables[support.index][word] |= is_false * WORD.type(bits)
        return True

    def _apply_direct_conjuncts(self, batch: Batch, enabled: Array) -> None:
        tabulator, failures = self._tabulator, []
        candidates = np.asarray(enabled.any(axis=0))
        for conjunct, indices in self._direct_conjuncts:
            tabulator.context.budget.charge_work(CONJUNCT_COST)
            if not candidates[indices].any():
                continue
            tabulator.context.budget.charge_work(len(enabled) * len(indices))
            rows = np.flatnonzero(enabled[:, indices].any(axis=1))
            table = tabulator.select_states(batch, rows)
            column, undefined, reason = table.evaluate_term(conjunct)
            enabled[rows[~(table.arithmetic.to_mask(column) | undefined), None], indices] = False
            if reason:
                failures.append((rows[undefined], indices, reason))
        # A conjunct may be undefined where another one is false.
        for rows, indices, reason in failures:
            for row, index in np.argwhere(enabled[rows[:, None], indices])[:1]:
                state = tabulator.encoding.format_state_name(batch.keys, rows[row])
                span = self._commands[indices[index]].span
                raise SourceError(f"the guard {reason}, in state {state}.", span)
