"""Limits the rows and the work of one generation. Each step is charged before it runs."""

from solver import limits
from solver.diagnostics import TooLargeError

# The unit of work is one int64 operation. The budget is this multiple of the row limit.
WORK_PER_ROW = 50
# The costs of one operation on fractions in Python, and of one row of a sort.
SCALAR_COST, SORT_COST = 250, 4


class RowLimitError(Exception):
    """A table exceeds the `max_rows` of an attempt to generate a small model."""


class Budget:
    def __init__(self, max_rows: int | None = None) -> None:
        self._max_rows = max_rows
        # The largest `row_count` since a caller last reset this.
        self.peak_rows = 0
        self._remaining_work = WORK_PER_ROW * limits.GENERATED_TRANSITIONS.most

    def check_rows(self, row_count: int, noun: str) -> None:
        """Raise if a table of `row_count` rows, which `noun` describes, is too large to build."""
        self.peak_rows = max(self.peak_rows, row_count)
        if self._max_rows is not None and row_count > self._max_rows:
            raise RowLimitError
        limits.GENERATED_TRANSITIONS.check_count(
            row_count, f"The rules give at least {{}} {noun}", ["rules"]
        )

    def charge_work(self, amount: int) -> None:
        self._remaining_work -= amount
        if self._remaining_work < 0:
            raise self._make_work_error()

    def _make_work_error(self) -> TooLargeError | RowLimitError:
        if self._max_rows is not None:
            return RowLimitError()
        message = "The rules need too many operations for a model of this size."
        return limits.GENERATED_TRANSITIONS.make_error(message, ["rules"])
