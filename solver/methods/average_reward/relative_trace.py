"""A recorded run of relative value iteration, compared with the exact gain."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from solver.core.plotting import convert_to_plotly
from solver.core.stepping import recorder
from solver.core.stepping.step import Initial, Step
from solver.diagnostics import Diagnostic, ModelError, format_list, make_diagnostic, quote_text
from solver.methods.average_reward.charts import RelativeTraceData, build_relative_charts
from solver.methods.average_reward.relative_iteration import (
    Sweep,
    compute_optimal_periods,
    iterate_relative_sweeps,
)
from solver.methods.average_reward.result import (
    OptimalAverageResult,
    average_reward,
    format_gain,
    remove_discount,
)
from solver.model.model import Model
from solver.model.sparse_matrix import Floats, Indices
from solver.model.state_mappings import read_initial_values
from solver.numerics.bellman import find_greedy_rows
from solver.type_errors import report_type_errors

DAMPED_STEP_SIZE = 1 / 2
# With a constant gain, differences within this tolerance of it have a span of at most 1e-6.
GAIN_TOLERANCE = recorder.CONVERGENCE_TOLERANCE / 2


@dataclass(frozen=True, eq=False)
class RelativeRun:
    """The settings of relative value iteration. `damped` uses the step size τ = 1/2.

    `reference` names the state whose value is fixed at 0. If it is None, the terminal sink is used,
    or the first state if the model has no terminal states.
    """

    model: Model = field(repr=False)
    damped: bool = False
    reference: str | None = None
    initial: Initial | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.reference is not None and self.reference not in self.model.states:
            message = f"The reference {quote_text(self.reference)} is not one of the states."
            raise ModelError([make_diagnostic("unknown-state", message, path=["reference"])])

    def iterate_sweeps(self) -> Iterator[Sweep]:
        """Yield sweeps 0, 1, ... indefinitely."""
        sign = self.model.sign
        return (
            Sweep(*(sign * part + 0.0 for part in sweep))
            for sweep in self._iterate_maximization_sweeps()
        )

    def iterate_steps(self, first: int = 0) -> Iterator[Step]:
        """Yield the sweeps as display steps, starting at sweep `first`."""
        model, mdp = self.model, remove_discount(self.model.maximization_mdp.in_floats)
        title = "Relative value iteration" + ", damped" * self.damped
        description = "relative values" + " and their greedy policy" * model.has_choices
        for number, sweep in islice(enumerate(self.iterate_sweeps()), first, None):
            greedy = find_greedy_rows(mdp, model.sign * sweep.values)
            caption = f"{title}, sweep {number:,}: {description}."
            yield Step(caption, sweep.values, sweep.q, greedy, q_description="the lookahead q")

    def _iterate_maximization_sweeps(self) -> Iterator[Sweep]:
        model = self.model
        start = model.sign * read_initial_values(model, self.initial or {}, "initial").astype(float)
        default_reference = None if model.terminal.any() else 0
        reference = (
            default_reference if self.reference is None else model.states.index(self.reference)
        )
        step_size = DAMPED_STEP_SIZE if self.damped else 1
        return iterate_relative_sweeps(
            remove_discount(model.maximization_mdp.in_floats), start, reference, step_size
        )


@dataclass(frozen=True, eq=False)
class RelativeTrace:
    """A recorded run of relative value iteration.

    Row k of `values` is h_k. Row k of `differences` is B h_k − h_k, which estimates `target.gain`.
    """

    run: RelativeRun
    values: Floats = field(repr=False)
    differences: Floats = field(repr=False)
    target: OptimalAverageResult = field(repr=False)
    # The period of each end component of the optimal actions.
    periods: Indices = field(repr=False)

    @property
    def states(self) -> tuple[str, ...]:
        return self.target.states

    @property
    def sweeps(self) -> int:
        return len(self.values) - 1

    @cached_property
    def lower(self) -> Floats:
        """For each sweep, a lower bound on every state's optimal gain."""
        has_terminals = self.run.model.terminal.any()
        return np.asarray(self.differences.min(axis=1, initial=0 if has_terminals else np.inf))

    @cached_property
    def upper(self) -> Floats:
        """For each sweep, an upper bound on every state's optimal gain."""
        has_terminals = self.run.model.terminal.any()
        return np.asarray(self.differences.max(axis=1, initial=0 if has_terminals else -np.inf))

    @property
    def spans(self) -> Floats:
        return self.upper - self.lower

    @cached_property
    def errors(self) -> Floats:
        """For each sweep, ‖`differences` − gain‖∞."""
        return np.asarray(np.abs(self.differences - self.target.gain).max(axis=1))

    @property
    def converged(self) -> bool:
        """Whether the last differences are within 1e-6 of the exact gains."""
        return bool(self.errors[-1] <= recorder.CONVERGENCE_TOLERANCE)

    @property
    def summary(self) -> str:
        """A sentence that says why the run stopped."""
        last_sweep_text = f"sweep {self.sweeps:,}"
        if not self.converged:
            return f"Stopped at {last_sweep_text}, still {self.errors[-1]:.3g} from the exact gain."
        if self.target.has_one_gain:
            gain = format_gain(self.target.raw_gain_and_bias[0][0])
            return f"At {last_sweep_text} both bounds are within 1e-6 of the gain, {gain}."
        return f"At {last_sweep_text} each state’s difference is within 1e-6 of its own gain."

    @property
    def notes(self) -> list[Diagnostic]:
        """Notes on periodicity and damping, and on the method's limits for multichain models."""
        return [*self._generate_period_notes(), *self._generate_class_notes()]

    @property
    def chart_data(self) -> RelativeTraceData:
        return RelativeTraceData(
            sweeps=self.sweeps,
            lower=self.lower,
            upper=self.upper,
            spans=self.spans,
            errors=self.errors,
            gain=self.target.gain,
            has_one_gain=self.target.has_one_gain,
        )

    def figures(self) -> dict[str, Any]:
        """Return the Plotly figures "bounds" and "span", by name."""
        return convert_to_plotly(build_relative_charts(self.chart_data))

    def _generate_period_notes(self) -> Iterator[Diagnostic]:
        periods = [str(period) for period in np.unique(self.periods) if period > 1]
        cause = periods and f"The optimal policy is periodic, with period {format_list(periods)}"
        if self.run.damped:
            reason = f"{cause}, so undamped sweeps may oscillate. " if cause else ""
            yield make_diagnostic(
                "damped",
                f"{reason}Each sweep goes only half of the way. That is the aperiodicity "
                "transformation, which has the same best actions and the same bias.",
            )
        elif cause and not self.converged:
            message = f"{cause}, so undamped sweeps may oscillate. Damped sweeps converge."
            yield make_diagnostic("periodic", message)

    def _generate_class_notes(self) -> Iterator[Diagnostic]:
        gain = self.target.gain
        if not self.target.has_one_gain:
            yield make_diagnostic(
                "several-gains",
                f"The gain depends on the start, so the span tends to {np.ptp(gain):.6g}, not 0, "
                "and the relative values diverge. Their greedy actions need not be optimal.",
            )
        elif len(self.periods) + self.run.model.terminal.any() > 1:
            yield make_diagnostic(
                "several-classes",
                "The best actions form several closed classes, so the relative values need "
                "not tend to the bias plus a constant.",
            )


@report_type_errors
def relative_value_iteration(
    model: Model,
    sweeps: int | None = None,
    *,
    damped: bool | None = None,
    reference: str | None = None,
    initial: Initial | None = None,
) -> RelativeTrace:
    """Run undiscounted value iteration relative to a reference state, and record every sweep.

        d_k = B h_k − h_k        h_{k+1} = h_k + τ d_k, shifted to be 0 at the reference

    Every state's optimal gain lies between min d_k and max d_k. With damping, d_k tends to the gain
    on every model.

    In a model with terminal states, the end of an episode adds the entry 0 to those bounds. If the
    gain differs between states, the bounds do not meet and h_k diverges, which a note reports.

    Args:
        model: The model. Its discount is ignored.
        sweeps: The number of sweeps. If None, stop when d_k is within 5e-7 of the gain, or after at
            most 10,000 sweeps.
        damped: Use τ = 1/2 instead of 1. If None, damp if the optimal actions are periodic.
        reference: The state fixed at 0. The default is the first non-terminal state, or the
            terminal sink if there are terminal states and every gain is 0.
        initial: h_0 by state name; omitted states are 0.

    Returns:
        A `RelativeTrace`.

    Raises:
        ModelError: A setting is invalid, or `sweeps` exceeds the limit.

    >>> trace = relative_value_iteration(Model.from_arrays([[0, 1], [1, 0]], [3, 1], discount=1))
    >>> trace.lower, trace.upper
    (array([1., 2.]), array([3., 2.]))
    >>> trace.run.damped
    True
    """
    state_count = model.mdp.state_count
    if sweeps is not None:
        recorder.check_sweep_count(sweeps, state_count, 1)
    target = average_reward(model)
    periods = compute_optimal_periods(model.mdp.in_floats, target.assessment.ties)
    is_periodic = bool((periods > 1).any())
    if reference is None:
        reference = _choose_default_reference(target)
    run = RelativeRun(model, is_periodic if damped is None else damped, reference, initial)

    max_sweeps = (
        recorder.MAX_NONCONVERGENT_SWEEPS
        if is_periodic and not run.damped
        else recorder.MAX_AUTO_SWEEPS
    )
    last_sweep = (
        max(1, min(max_sweeps, recorder.MAX_AUTO_VALUES // state_count))
        if sweeps is None
        else sweeps
    )
    values, differences = [], []
    for sweep in islice(run.iterate_sweeps(), last_sweep + 1):
        values.append(sweep.values)
        differences.append(sweep.differences)
        if (
            sweeps is None
            and len(values) > 1
            and abs(differences[-1] - target.gain).max() <= GAIN_TOLERANCE
        ):
            break
    return RelativeTrace(run, np.array(values), np.array(differences), target, periods)


def _choose_default_reference(target: OptimalAverageResult) -> str | None:
    """Avoid the terminal sink if any gain is nonzero: relative to it, such values diverge."""
    model = target.model
    if model.terminal.any() and target.has_one_gain:
        return None
    return model.states[int(np.argmin(model.terminal))]
