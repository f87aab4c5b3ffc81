"""A CSR matrix of floats or exact fractions. SciPy's sparse matrices do not support fractions."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray
from scipy.sparse import csr_array

# Either float64, or objects that are flint fractions.
Numbers = NDArray[Any]
Floats = NDArray[np.float64]
Indices = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]

MIN_DENSE_ENTRIES = 100_000
# Up to this size, a product in NumPy takes less time than the dispatch in SciPy.
MAX_NUMPY_ENTRIES = 2_000


def zeros_like(numbers: Numbers, shape: int | tuple[int, int]) -> Numbers:
    """Return zeros of the given `shape`, with the number type of `numbers`."""
    return np.full(shape, fmpq(0)) if numbers.dtype == object else np.zeros(shape)


def to_fractions(floats: Floats) -> Numbers:
    """Convert each float to a fraction, exactly."""
    return np.array([fmpq(*entry.as_integer_ratio()) for entry in floats.tolist()], dtype=object)


def compute_offsets(counts: Indices) -> Indices:
    """Return the start offsets of consecutive segments of lengths `counts`, then their total."""
    return np.concatenate(([0], np.cumsum(counts)))


def expand_offsets(starts: Indices) -> Indices:
    """Return the segment index of each position, given the segments' `starts`."""
    return np.repeat(np.arange(len(starts) - 1), starts[1:] - starts[:-1])


def bound_cancellation_error(terms: Floats, segments: Indices) -> float:
    """Bound the extra rounding error in any segment's sum due to `terms` of mixed sign."""
    cancelled = np.bincount(segments, np.abs(terms)) - np.abs(np.bincount(segments, terms))
    return float((2 * (np.bincount(segments) + 4) * np.finfo(float).eps * cancelled).max())


@dataclass(frozen=True)
class SparseMatrix:
    """A CSR matrix. Duplicate entries in a row are summed.

    If `ordered` is True, each row's columns strictly increase, so there are no duplicates.
    """

    starts: Indices
    columns: Indices
    entries: Numbers
    width: int
    ordered: bool = False

    @property
    def height(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def row_lengths(self) -> Indices:
        return self.starts[1:] - self.starts[:-1]

    @cached_property
    def max_row_length(self) -> int:
        return int(self.row_lengths.max())

    @cached_property
    def rows(self) -> Indices:
        """The row of each entry."""
        return expand_offsets(self.starts)

    @cached_property
    def scipy(self) -> "csr_array[np.float64, tuple[int, int]]":
        """A SciPy matrix of floats. It is a copy unless `ordered`, as SciPy sorts in place."""
        copy, index_dtype = not self.ordered, self.columns.dtype
        entries = self.entries.astype(float, copy=copy)
        columns = self.columns.astype(index_dtype, copy=copy)
        parts = entries, columns, self.starts.astype(index_dtype)
        return csr_array(parts, shape=(self.height, self.width))

    @cached_property
    def _dense(self) -> Floats | None:
        """A dense copy, if the matrix is large and so full that BLAS multiplies faster."""
        is_full = self.ordered and len(self.entries) >= max(
            MIN_DENSE_ENTRIES, self.height * self.width * 3 // 4
        )
        return self.scipy.toarray() if is_full else None

    def __matmul__(self, vector: Numbers) -> Numbers:
        if self.entries.dtype != object:
            if vector.ndim == 1 and 0 < len(self.entries) <= MAX_NUMPY_ENTRIES:
                with np.errstate(invalid="ignore", over="ignore"):
                    return np.bincount(self.rows, self.entries * vector[self.columns], self.height)
            # In a dense product, a missing entry times infinity would be NaN.
            if self._dense is not None and np.isfinite(vector).all():
                return np.asarray(self._dense @ vector)
            return self.scipy @ vector
        # With one denominator for the vector, the sums need no gcd of long numbers.
        numerators, denominator = fmpq_mat(len(vector), 1, vector.tolist()).numer_denom()
        products = self.entries * np.array(numerators.entries(), dtype=object)[self.columns]
        sums = zeros_like(products, self.height)
        np.add.at(sums, self.rows, products)
        return np.asarray(sums / denominator)

    def find_rows_with_columns(self, columns: Mask) -> Mask:
        """Return the mask of rows with an entry in the mask `columns`."""
        return self.find_rows_with_entries(columns[self.columns])

    def find_rows_with_entries(self, entries: Mask) -> Mask:
        """Return the mask of rows that contain an entry in the mask `entries`."""
        return np.bincount(self.rows[entries], minlength=self.height) > 0

    def take_rows(self, rows: Indices) -> "SparseMatrix":
        """Return the matrix of `rows`, where the index -1 selects an empty row."""
        lengths = np.where(rows < 0, 0, self.row_lengths[rows])
        starts = compute_offsets(lengths)
        entry_indices = np.repeat(self.starts[rows] - starts[:-1], lengths) + np.arange(starts[-1])
        return SparseMatrix(
            starts, self.columns[entry_indices], self.entries[entry_indices], self.width
        )

    def transpose(self) -> "SparseMatrix":
        order = np.argsort(self.columns, kind="stable")
        starts = compute_offsets(np.bincount(self.columns, minlength=self.width))
        return SparseMatrix(starts, self.rows[order], self.entries[order], self.height)

    def to_floats(self) -> "SparseMatrix":
        return replace(self, entries=self.entries.astype(float))

    def to_dense(self) -> Numbers:
        dense = zeros_like(self.entries, (self.height, self.width))
        np.add.at(dense, (self.rows, self.columns), self.entries)
        return dense
