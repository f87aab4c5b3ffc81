"""The flat MDP record that compiled code takes, and vector primitives."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.model.sparse_matrix import Floats
from solver.numerics.compiled.caching import compiled, inlined, kernel, vectorised

# Unsigned, so that numba omits the check for negative indices.
UnsignedIndices = NDArray[np.uint32]

UNROLLED_LENGTH = 8
LONG_ROW_LENGTH = 32


class PackedMDP(NamedTuple):
    """A `SparseMDP` as a flat tuple. If `ordered`, each row's columns strictly increase."""

    first_row: UnsignedIndices
    starts: UnsignedIndices
    columns: UnsignedIndices
    entries: Floats
    rewards: Floats
    discount: float
    max_row_length: int
    ordered: bool


@inlined
def has_long_rows(mdp: PackedMDP) -> bool:
    return len(mdp.entries) >= LONG_ROW_LENGTH * len(mdp.rewards)


@inlined
def multiply_row(
    columns: UnsignedIndices, entries: Floats, start: int, end: int, values: Floats
) -> float:
    """Return Σ p · v over the entries from `start` up to `end`.

    The first loop has a constant bound, so LLVM unrolls it, which halves the cost of a short row.
    """
    total, first = 0.0, np.uint64(start)
    length = np.uint64(end) - first
    for step in range(UNROLLED_LENGTH):
        if step == length:
            return total
        total += entries[first + np.uint64(step)] * values[columns[first + np.uint64(step)]]
    index = first + np.uint64(UNROLLED_LENGTH)
    while index < end:
        total += entries[index] * values[columns[index]]
        index += np.uint64(1)
    return total


@vectorised
def multiply_long_row(
    columns: UnsignedIndices, entries: Floats, start: int, end: int, ordered: bool, values: Floats
) -> float:
    """Like `multiply_row`, in SIMD. Contiguous columns need no indirect indexing."""
    total, first, length = 0.0, np.uint64(start), np.uint64(end) - np.uint64(start)
    offset = np.uint64(columns[first] if length else 0)
    if ordered and length and columns[end - 1] + np.uint64(1) == offset + length:
        for step in range(length):
            total += entries[first + step] * values[offset + step]
    else:
        for step in range(length):
            total += entries[first + step] * values[columns[first + step]]
    return total


@vectorised
def compute_dot_product(first: Floats, second: Floats) -> float:
    total = 0.0
    for index in range(len(first)):
        total += first[index] * second[index]
    return total


@compiled
def gather_elements(array: NDArray[Any], indices: UnsignedIndices) -> NDArray[Any]:
    """Return `array[indices]`. numba takes far longer to compile that expression."""
    elements = np.empty(len(indices), array.dtype)
    for position in range(len(indices)):
        elements[position] = array[indices[position]]
    return elements


@kernel
def find_min_max(values: Floats) -> tuple[float, float]:
    low = high = values[0]
    for value in values:
        low, high = min(low, value), max(high, value)
    return low, high
