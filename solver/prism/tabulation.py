"""Tabulates terms over all values of the variables that they read, which are their *support*.

A breadth-first search has many levels of few states. Evaluating every guard and update at each
level would cost several NumPy calls for each operator. With tables, a level costs a fixed number
of calls, whatever the number of commands. A term with a large support is evaluated directly.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from solver.prism.binding import Term
from solver.prism.encoding import Field, StateEncoding
from solver.prism.evaluation import Context, StateTable
from solver.rules.columns import Array, Column, group_rows

Item = TypeVar("Item", bound=Hashable)

# The rows of a table over several variables, and over one. The entries of all tables.
MAX_PRODUCT_ROWS, MAX_RANGE_ROWS, MAX_ENTRIES = 2**12, 2**18, 2**23


@dataclass(frozen=True)
class Support:
    """The support number `index`. Its `table` has all combinations, the first variable slowest."""

    index: int
    table: StateTable


@dataclass(frozen=True)
class Batch:
    """Some states, as `keys`. State s is the row `positions[i, s]` in the table of support i."""

    keys: Array
    positions: Array


class Tabulator:
    """Assigns supports to terms. If `is_enabled` is False, only constant terms are tabulated."""

    def __init__(self, encoding: StateEncoding, context: Context, *, is_enabled: bool) -> None:
        self.encoding, self.context, self._is_enabled = encoding, context, is_enabled
        self._supports: dict[tuple[Field, ...], Support] = {}
        self._remaining_entries = MAX_ENTRIES
        self._strides: Any = None
        self._add_support(())

    @property
    def support_count(self) -> int:
        return len(self._supports)

    def find_support(self, term: Term) -> Support | None:
        """Return the support of `term`, or None if it is too large to tabulate."""
        all_fields = self.encoding.fields
        fields = tuple(all_fields[name] for name in sorted(term.names) if name in all_fields)
        max_rows = MAX_PRODUCT_ROWS if fields[1:] else MAX_RANGE_ROWS
        if fields and not (self._is_enabled and _count_rows(fields) <= max_rows):
            return None
        if fields not in self._supports and self.reserve_entries(_count_rows(fields) * len(fields)):
            self._add_support(fields)
        return self._supports.get(fields)

    def reserve_entries(self, count: int) -> bool:
        """Reserve `count` table entries. Return False if that would exceed MAX_ENTRIES."""
        if count > self._remaining_entries:
            return False
        self._remaining_entries -= count
        return True

    def build_batch(self, keys: Array) -> Batch:
        """Locate the states `keys` in every table. No support can be added afterwards."""
        if self._strides is None:
            strides = np.zeros((len(self._supports), len(self.encoding.fields)), dtype=np.float32)
            for fields, support in self._supports.items():
                for index, field in enumerate(fields):
                    strides[support.index, field.index] = _count_rows(fields[index + 1 :])
            self._strides = strides
        self.context.budget.charge_work(keys.shape[1] * self._strides.size // 32)
        # BLAS multiplies only floats. Every position is below 2^24, so float32 is exact.
        offsets = self.encoding.decode_keys(keys).astype(np.float32)
        return Batch(keys, (self._strides @ offsets).astype(np.int64))

    def select_states(self, batch: Batch, rows: Array) -> StateTable:
        """Return the table of the states `rows` of `batch`, for direct evaluation."""
        return self.encoding.build_table(self.context, batch.keys.take(rows, axis=1))

    def _add_support(self, fields: tuple[Field, ...]) -> None:
        row_count = _count_rows(fields)

        def read_variable(name: str) -> Column:
            index = fields.index(field := self.encoding.fields[name])
            stride = _count_rows(fields[index + 1 :])
            return field.to_column(np.arange(row_count) // stride % len(field.values))

        table = StateTable(self.context, row_count, read_variable)
        self._supports[fields] = Support(len(self._supports), table)


class Lookup(Generic[Item]):
    """Gives the values of `items` in states, from tables where possible.

    Args:
        items: What to evaluate. Equal items share a table.
        get_term: The term that an item evaluates.
        evaluate: Returns an item's value in each row of a table.
    """

    def __init__(
        self,
        tabulator: Tabulator,
        items: Sequence[Item],
        get_term: Callable[[Item], Term],
        evaluate: Callable[[Item, StateTable], Array],
        dtype: Any,
    ) -> None:
        self._tabulator, self._evaluate = tabulator, evaluate
        self._direct_items: list[Item] = []
        # An item's support, the start of its table, and its index in `_direct_items` or -1.
        locations: dict[Item, tuple[int, int, int]] = {}
        tables, length = [np.zeros(1, dtype=dtype)], 1
        for item in dict.fromkeys(items):
            support = tabulator.find_support(get_term(item))
            if support and tabulator.reserve_entries(support.table.row_count):
                locations[item] = support.index, length, -1
                tables.append(evaluate(item, support.table))
                length += support.table.row_count
            else:
                locations[item] = 0, 0, len(self._direct_items)
                self._direct_items.append(item)
        self._entries = np.concatenate(tables)
        columns = np.array([locations[item] for item in items], dtype=np.int64).reshape(-1, 3)
        self._supports, self._starts, self._direct_indices = np.ascontiguousarray(columns.T)
        self._is_constant = not self._supports.any()

    def get_values(self, batch: Batch, rows: Array, indices: Array) -> Array:
        """Return, for all i, the item `indices[i]` in the state `rows[i]` of `batch`."""
        positions = self._starts[indices]
        if not self._is_constant:
            positions += batch.positions.take(self._supports[indices] * batch.keys.shape[1] + rows)
        values: Array = self._entries[positions]
        if self._direct_items:
            direct_indices = self._direct_indices[indices]
            pending = np.flatnonzero(direct_indices >= 0)
            groups = group_rows([direct_indices[pending]], len(pending))
            for group in np.split(pending[groups.order], groups.starts)[1:]:
                item = self._direct_items[direct_indices[group[0]]]
                values[group] = self._evaluate(
                    item, self._tabulator.select_states(batch, rows[group])
                )
        return values


def _count_rows(fields: Sequence[Field]) -> int:
    return math.prod(len(field.values) for field in fields)
