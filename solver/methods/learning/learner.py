"""A learner: a method, with its settings."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from numbers import Real
from typing import TypeAlias

from numpy.typing import ArrayLike

from solver.core.features import Positions
from solver.core.sampling.environment import BehaviourPolicy
from solver.core.sampling.structs import Scalar
from solver.core.sampling.validation import find_integer_errors
from solver.diagnostics import Diagnostic, ModelError, make_diagnostic, quote_text
from solver.methods.learning.options import METHOD_NAMES, PREDICTION_METHODS, Method
from solver.methods.learning.schedule import VARIABLES, Schedule

# A number, or an expression in a count.
Rate: TypeAlias = Scalar | str

DEFAULT_ALPHA, DEFAULT_EPSILON, DEFAULT_TRACE_DECAY, DEFAULT_PLANNING = 0.1, 0.1, 0.8, 5
DEFAULT_N_STEPS, DEFAULT_THRESHOLD = 4, 1e-4
MAX_MAGNITUDE = 1e100


@dataclass(frozen=True)
class Learner:
    """A learning method with its settings. Each method ignores those it does not use.

    A formula counts n and k from 1, and in a linear method n counts the updates of all estimates. A
    run is refused when it uses a value outside [0, 1]. Greedy actions break ties at random. A
    terminal state's estimate is always its R(s).

    Attributes:
        method: A key of `METHOD_NAMES`, such as "td" or "q_learning".
        alpha: The step size α in (0, 1], or an expression in either n, which counts the
            estimate's updates, or k, which counts the episodes. "1/n" gives sample means.
        epsilon: The probability ε of a uniformly random action, or an expression in k.
        trace_decay: λ of TD(λ). Traces start each episode at 0, and in floats are dropped below
            1e-9.
        planning: The maximum planning updates per step, in Dyna-Q and prioritised sweeping.
        initial: The initial value of every non-terminal estimate. Linear weights start at its
            least-squares fit.
        every_visit: Make Monte Carlo learn from every visit, instead of first visits.
        n_steps: The number of rewards in an n-step return.
        threshold: θ. Prioritised sweeping queues only the errors above it.
        features: Φ of a linear method, with a row for each state. The default is given by the
            document's `fitting`.
        positions: Each state's (x, y), for polynomial features.

    Raises:
        ModelError: A setting is out of range.
    """

    method: Method
    alpha: Rate = DEFAULT_ALPHA
    epsilon: Rate = DEFAULT_EPSILON
    trace_decay: Scalar = DEFAULT_TRACE_DECAY
    planning: int = DEFAULT_PLANNING
    initial: Scalar = 0.0
    every_visit: bool = False
    n_steps: int = DEFAULT_N_STEPS
    threshold: Scalar = DEFAULT_THRESHOLD
    features: ArrayLike | None = field(default=None, repr=False, hash=False)
    positions: Positions | None = field(default=None, repr=False, hash=False)

    def __post_init__(self) -> None:
        if problems := list(self._validate_settings()):
            raise ModelError(problems)

    @property
    def name(self) -> str:
        name = METHOD_NAMES[self.method]
        if self.method == "td_lambda":
            return f"TD({float(self.trace_decay):g})"
        if self.every_visit and name.startswith("Monte Carlo"):
            return f"Every-visit {name}"
        return name.replace("n-step", f"{self.n_steps}-step")

    @property
    def is_control(self) -> bool:
        """Whether the method learns a policy (control), or the model policy's values."""
        return self.method not in PREDICTION_METHODS

    @property
    def behaviour(self) -> BehaviourPolicy:
        return "exploring" if self.is_control else "policy"

    def _validate_settings(self) -> Iterator[Diagnostic]:
        if self.method not in METHOD_NAMES:
            yield self._make_problem(
                "method", f"The method must be one of {', '.join(METHOD_NAMES)}"
            )
        for schedule_key in VARIABLES:
            try:
                Schedule(schedule_key, getattr(self, schedule_key))
            except ModelError as error:
                yield from error.problems
        for key, low, high, rule in (
            ("trace_decay", 0, 1, "λ must be between 0 and 1"),
            (
                "initial",
                -MAX_MAGNITUDE,
                MAX_MAGNITUDE,
                "Estimates must start between −1e100 and 1e100",
            ),
            ("threshold", 0, MAX_MAGNITUDE, "θ must be between 0 and 1e100"),
        ):
            number = getattr(self, key)
            if not (isinstance(number, Real) and low <= float(number) <= high):
                yield self._make_problem(key, rule)
        yield from find_integer_errors("planning", self.planning, 0)
        yield from find_integer_errors("n_steps", self.n_steps, 1)

    def _make_problem(self, key: str, rule: str) -> Diagnostic:
        message = f"{rule}, not {quote_text(getattr(self, key))}."
        return make_diagnostic("bad-setting", message, path=[key])
