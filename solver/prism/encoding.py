"""Packs a state into bit fields. An array of keys has a row for each word, and a column a state.

A variable is stored as its *offset* from its lower bound. The first variable has the highest
bits, so the order of keys is the lexicographic order of states.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from flint import fmpq

from solver.diagnostics import quote_text
from solver.generation import StateVariable
from solver.prism.binding import Term
from solver.prism.constants import evaluate_scalar, format_scalar
from solver.prism.evaluation import Context, StateTable
from solver.prism.parser import INTEGERS
from solver.prism.program import Variable
from solver.prism.syntax import SourceError
from solver.rules.columns import Array, Column, ScaledColumn

WORD_BITS = 62
BOOLEAN_NAMES = ("false", "true")
# The names of neighbouring variables are joined in advance, up to this many combinations.
MAX_JOINED_NAMES = 1024


@dataclass(frozen=True)
class Field:
    """The variable number `index` has `values`, and occupies a `word` from the bit `shift`."""

    index: int
    name: str
    is_boolean: bool
    values: range
    word: int
    shift: int

    @property
    def mask(self) -> int:
        return (1 << (len(self.values) - 1).bit_length()) - 1

    def enumerate_values(self, keys: Array) -> Array:
        """Repeat each of `keys`, in which this field is clear, once for each value."""
        offsets = np.tile(np.arange(len(self.values) if keys.size else 0), keys.shape[1])
        keys = keys.repeat(len(self.values), axis=1)
        keys[self.word] |= offsets << self.shift
        return keys

    def to_column(self, offsets: Array) -> Column:
        values = self.values
        keys = offsets + values.start if values.start else offsets
        return ScaledColumn(keys, 1, max(abs(values.start), abs(values.stop)))


@dataclass(frozen=True)
class StateEncoding:
    fields: dict[str, Field]
    word_count: int

    @cached_property
    def _layout(self) -> tuple[Array, Array, Array]:
        entries = np.array(
            [(entry.word, entry.shift, entry.mask) for entry in self.fields.values()]
        )
        return entries[:, 0], entries[:, 1:2], entries[:, 2:]

    def decode_keys(self, keys: Array) -> Array:
        """Return the offsets of the states `keys`, with a row for each variable."""
        words, shifts, masks = self._layout
        offsets: Array = (keys if self.word_count == 1 else keys[words]) >> shifts
        offsets &= masks
        return offsets

    def build_table(self, context: Context, keys: Array) -> StateTable:
        """Return the table of the states `keys`."""

        def read_variable(name: str) -> Column:
            field = self.fields[name]
            return field.to_column(keys[field.word] >> field.shift & field.mask)

        return StateTable(context, keys.shape[1], read_variable)

    def list_variables(self, keys: Array) -> tuple[StateVariable, ...]:
        """Return each variable, restricted to the range of its values in the states `keys`."""
        variables = []
        for field in self.fields.values():
            offsets = keys[field.word] >> field.shift & field.mask
            low, high = int(offsets.min()), int(offsets.max())
            values: Sequence[Any] = field.values[low : high + 1]
            if field.is_boolean:
                values = BOOLEAN_NAMES[low : high + 1]
            if len(values) > len(offsets) and not field.is_boolean:
                distinct_offsets, indices = np.unique(offsets, return_inverse=True)
                values = (distinct_offsets + field.values.start).tolist()
            else:
                indices = offsets - low
            variables.append(StateVariable(field.name, values, indices.astype(np.int32)))
        return tuple(variables)

    def format_state_name(self, keys: Array, row: int) -> str:
        return next(iter(StateNames(self.list_variables(keys[:, row : row + 1]))))


def build_encoding(variables: Sequence[Variable], context: Context) -> StateEncoding:
    """Evaluate the ranges of `variables` and assign their bits, or raise SourceError."""
    fields, word, free_bits = {}, 0, WORD_BITS
    for index, variable in enumerate(variables):
        low, high = (
            read_integer(context, variable, term, "a bound")
            for term in (variable.low, variable.high)
        )
        if low > high:
            message = f"{quote_text(variable.name)} has the range {low}..{high}, which is empty."
            raise SourceError(message, variable.span)
        if (width := (high - low).bit_length()) > free_bits:
            word, free_bits = word + 1, WORD_BITS
        free_bits -= width
        values = range(low, high + 1)
        fields[variable.name] = Field(
            index, variable.name, variable.is_boolean, values, word, free_bits
        )
    return StateEncoding(fields, word + 1)


def read_integer(context: Context, variable: Variable, term: Term, role: str) -> int:
    """Return the constant `term`, which is the `role` of `variable`, or raise SourceError."""
    subject = f"{role} of {variable.name}"
    value = evaluate_scalar(context, term, subject, variable.span)
    if not (isinstance(value, fmpq) and value.q == 1 and int(value.p) in INTEGERS):
        message = f"{subject} is {format_scalar(value)}, but must be a 32-bit integer."
        raise SourceError(message, variable.span)
    return int(value.p)


@dataclass(frozen=True)
class StateNames(Sequence[str]):
    """Names such as "x=1, done=false", formatted on demand: solving needs none."""

    variables: Sequence[StateVariable]

    def __len__(self) -> int:
        return len(self.variables[0].indices)

    def __getitem__(self, index: Any) -> Any:
        return ", ".join(
            f"{entry.name}={entry.values[entry.indices[index]]}" for entry in self.variables
        )

    def __iter__(self) -> Iterator[str]:
        groups: list[list[StateVariable]] = []
        max_count, count = min(MAX_JOINED_NAMES, len(self)), 0
        for variable in self.variables:
            if not groups or (count := count * len(variable.values)) > max_count:
                groups.append([])
                count = len(variable.values)
            groups[-1].append(variable)
        return map(", ".join, zip(*map(_list_partial_names, groups), strict=True))


def _list_partial_names(variables: Sequence[StateVariable]) -> list[str]:
    bindings = ([f"{entry.name}={value}" for value in entry.values] for entry in variables)
    texts = np.array(list(map(", ".join, product(*bindings))), dtype=object)
    codes = variables[0].indices
    for entry in variables[1:]:
        codes = codes * len(entry.values) + entry.indices
    return list(texts[codes].tolist())
