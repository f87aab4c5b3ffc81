"""α and ε as functions of a count: constants, or expressions such as "1/n" and "0.99^k"."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from numbers import Real
from typing import Any, Literal

import numpy as np
from flint import fmpq

from solver.core.sampling.structs import Scalar
from solver.diagnostics import ModelError, make_diagnostic, quote_text
from solver.document.expressions.evaluation import COMPARATORS, RING_OPERATORS, evaluate_expression
from solver.document.expressions.rational import RationalArithmetic
from solver.document.expressions.tree import Expression, find_names
from solver.document.literals import parse_text
from solver.document.numbers import NumberError, to_fraction
from solver.methods.learning.task import InexactError, Task
from solver.model.sparse_matrix import Floats

ScheduleKey = Literal["alpha", "epsilon"]

# n counts the updates of an estimate, and k the episodes. Both start at 1.
VARIABLES: dict[ScheduleKey, tuple[str, ...]] = {"alpha": ("n", "k"), "epsilon": ("k",)}
RULES: dict[ScheduleKey, str] = {
    "alpha": "α must be above 0 and at most 1, or a formula in either n or k, such as “1/n”",
    "epsilon": "ε must be between 0 and 1, or a formula in k, such as “1/k”",
}
# Floats are evaluated in blocks of this many counts.
BLOCK_SIZE = 1024
# A schedule's limit is its value at LIMIT_COUNT, or 0 if that is below MIN_LIMIT. A logarithmic
# decay is far from 0 at any finite count, so it is detected at infinity.
LIMIT_COUNT, MIN_LIMIT = 1e100, 1e-9

ARRAY_OPERATORS: dict[str, Callable[..., Any]] = {
    **RING_OPERATORS,
    **COMPARATORS,
    "/": np.divide,
    "^": np.power,
    "min": lambda *operands: reduce(np.minimum, operands),
    "max": lambda *operands: reduce(np.maximum, operands),
    **{name: getattr(np, name) for name in ("abs", "floor", "ceil", "mod", "exp", "log", "sqrt")},
}


class ArrayArithmetic:
    """Elementwise arithmetic in floats. An undefined operation gives nan."""

    def convert_constant(self, constant: fmpq) -> Floats:
        return np.array(float(constant))

    def apply_operator(self, symbol: str, operands: Sequence[Floats]) -> Floats:
        return np.asarray(ARRAY_OPERATORS[symbol](*operands), dtype=float)

    def select_branch(
        self, condition: Floats, if_true: Callable[[], Floats], if_false: Callable[[], Floats]
    ) -> Floats:
        return np.where(condition, if_true(), if_false())


@dataclass(frozen=True)
class Schedule:
    """The validated value of the setting `key`.

    Raises:
        ModelError: `setting` does not parse, has an unknown name, or starts out of range.
    """

    key: ScheduleKey
    setting: Scalar | str

    def __post_init__(self) -> None:
        try:
            is_valid = isinstance(self.setting, Real | str) and self._has_valid_start()
        except (NumberError, OverflowError):
            is_valid = False
        if not is_valid:
            raise self.make_error(f"{RULES[self.key]}, not {quote_text(self.setting)}.")

    @cached_property
    def expression(self) -> Expression | None:
        return parse_text(self.setting) if isinstance(self.setting, str) else None

    @cached_property
    def variables(self) -> list[str]:
        return find_names(self.expression) if self.expression else []

    @property
    def limit(self) -> float:
        """The value that the schedule tends to."""
        value, value_at_infinity = self.evaluate_floats(np.array([LIMIT_COUNT, np.inf])).tolist()
        is_positive = value >= MIN_LIMIT and value_at_infinity != 0
        return min(value, 1.0) if is_positive or not self.variables else 0.0

    def evaluate_floats(self, counts: Floats) -> Floats:
        if self.expression is None:
            return np.full(len(counts), float(self.setting))
        with np.errstate(all="ignore"):
            variables = dict.fromkeys(self.variables, counts)
            values = evaluate_expression(self.expression, variables, ArrayArithmetic())
        return np.broadcast_to(values, counts.shape)

    def make_error(self, message: str) -> ModelError:
        return ModelError([make_diagnostic("bad-setting", message, path=[self.key])])

    def make_range_error(self, count: int, value: float) -> ModelError:
        return self.make_error(
            f"“{self.key}” must stay between 0 and 1, but {quote_text(self.setting)} "
            f"is {value:.4g} at {self.variables[0]} = {count:,}."
        )

    def _has_valid_start(self) -> bool:
        if len(self.variables) > 1 or not set(self.variables) <= set(VARIABLES[self.key]):
            return False
        [value] = self.evaluate_floats(np.ones(1))
        return bool(0 < value <= 1 or (value == 0 and self.key == "epsilon"))


class ScheduleValues(dict[int, Scalar]):
    """A schedule's value by count, in the number type of `task`, computed on first use."""

    def __init__(self, schedule: Schedule, task: Task) -> None:
        self.schedule, self._task = schedule, task

    def __missing__(self, count: int) -> Scalar:
        schedule = self.schedule
        counts = range(count, count + (1 if self._task.is_exact else BLOCK_SIZE))
        values: list[float] = schedule.evaluate_floats(np.array(counts, dtype=float)).tolist()
        if not 0 <= values[0] <= 1:
            raise schedule.make_range_error(count, values[0])
        if self._task.is_exact:
            self[count] = self._evaluate_fraction(count)
        else:
            self.update(pair for pair in zip(counts, values, strict=True) if 0 <= pair[1] <= 1)
        return self[count]

    def _evaluate_fraction(self, count: int) -> Scalar:
        schedule, arithmetic = self.schedule, RationalArithmetic()
        if not isinstance(schedule.setting, str):
            return self._task.convert_number(schedule.setting)
        assert schedule.expression
        try:
            variables = dict.fromkeys(schedule.variables, fmpq(count))
            value = evaluate_expression(schedule.expression, variables, arithmetic)
        except NumberError:
            raise InexactError from None
        if not arithmetic.is_exact:
            raise InexactError
        return to_fraction(value)
