"""Sampled returns. The mean of n returns has standard error σ / √n, and converges to v_π."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Unpack

import numpy as np

from solver.core.plotting import convert_to_plotly
from solver.core.sampling.environment import (
    DEFAULT_EPISODES,
    EPISODE_START_COST,
    Environment,
    SamplingOptions,
)
from solver.core.sampling.messages import format_sample, make_budget_note, make_cutoff_note
from solver.core.sampling.simulator import Simulator
from solver.core.sampling.validation import check_integer
from solver.diagnostics import Diagnostic, format_count, make_diagnostic
from solver.methods.simulation.charts import ReturnsData, build_returns_charts
from solver.model.model import Model
from solver.model.sparse_matrix import Floats, Mask
from solver.type_errors import report_type_errors


@dataclass(frozen=True, eq=False)
class Returns:
    """Each episode's discounted return, and whether it `ended` or was truncated."""

    returns: Floats
    ended: Mask = field(repr=False)
    environment: Environment = field(repr=False)
    stopped_early: bool

    @property
    def episodes(self) -> int:
        return len(self.returns)

    @property
    def cut_off(self) -> int:
        return int(np.count_nonzero(~self.ended))

    @cached_property
    def means(self) -> Floats:
        """The mean of the first 1, 2, ... returns."""
        means: Floats = self.returns[0] + np.cumsum(self.returns - self.returns[0]) / self._counts
        return means

    @cached_property
    def standard_errors(self) -> Floats:
        """The standard error of each of `means`, by Welford's stable method. The first is nan."""
        previous_means = np.concatenate((self.means[:1], self.means[:-1]))
        squares = np.cumsum(np.abs((self.returns - previous_means) * (self.returns - self.means)))
        with np.errstate(invalid="ignore"):
            errors: Floats = np.sqrt(squares / (self._counts - 1) / self._counts)
        return errors

    @property
    def mean(self) -> float:
        return float(self.means[-1])

    @property
    def standard_error(self) -> float:
        return float(self.standard_errors[-1])

    @property
    def exact(self) -> float:
        """The exact start value, to which the mean converges if no episode is truncated."""
        return self.environment.average_over_starts(self.environment.exact_result.values)

    @cached_property
    def exact_to_cutoff(self) -> float:
        """The expected return up to the cutoff, to which the mean converges."""
        environment, model = self.environment, self.environment.model
        chain = model.mdp.in_floats.apply_stochastic_policy(environment.weights)
        values = np.where(model.terminal, chain.rewards, 0.0)
        for _ in range(environment.max_steps):
            values = chain.rewards + chain.discount * (chain.transitions @ values)
        return environment.average_over_starts(values)

    @property
    def summary(self) -> str:
        if self.episodes == 1:
            mean_text = f"The one return is {format_sample(self.mean)}."
        else:
            mean_text = (
                f"The mean of {format_count(self.episodes, 'return')} "
                f"is {format_sample(self.mean)}, "
                f"with a standard error of {self.standard_error:.2g}."
            )
        return f"{mean_text} The exact value is {format_sample(self.exact)}."

    @property
    def notes(self) -> list[Diagnostic]:
        notes = [make_budget_note(self.episodes)] if self.stopped_early else []
        if self.environment.model.has_mean_rewards:
            message = (
                "In this large model, each transition pays the mean of its rewards. The mean "
                "return is unchanged, but the spread of the returns differs."
            )
            notes.append(make_diagnostic("mean-rewards", message))
        if self.cut_off:
            truncated_value, exact = format_sample(self.exact_to_cutoff), format_sample(self.exact)
            consequence = (
                f"So the mean converges to {truncated_value}, "
                f"the expected return up to then, not to {exact}."
                if truncated_value != exact
                else "What would follow is worth too little to show in the exact value."
            )
            notes.append(
                make_cutoff_note(
                    self.cut_off, self.episodes, self.environment.max_steps, consequence
                )
            )
        if not np.isfinite(self.exact):
            message = "At γ = 1 the start has no finite value, so no mean of returns can find it."
            notes.append(make_diagnostic("not-finite", message, path=["discount"]))
        return notes

    @property
    def chart_data(self) -> ReturnsData:
        return ReturnsData(
            episodes=self.episodes,
            returns=self.returns,
            mean=self.mean,
            means=self.means,
            standard_errors=self.standard_errors,
            exact=self.exact,
            exact_to_cutoff=self.exact_to_cutoff if self.cut_off else None,
        )

    def figures(self) -> dict[str, Any]:
        """Return the Plotly figures "histogram" and "mean", by name."""
        return convert_to_plotly(build_returns_charts(self.chart_data))

    @property
    def _counts(self) -> Floats:
        return np.arange(1.0, self.episodes + 1)


@report_type_errors
def sample_returns(
    model: Model,
    episodes: int = DEFAULT_EPISODES,
    *,
    optimal: bool = False,
    **sampling: Unpack[SamplingOptions],
) -> Returns:
    """Estimate the start value by the mean discounted return of independent episodes.

    The mean is an unbiased estimate of the expected return up to the cutoff. Its standard error
    is σ / √n for n episodes.

    A truncated return omits the later rewards, so the mean then converges to `exact_to_cutoff`
    instead of `exact`.

    Args:
        model: The model.
        episodes: n. Fewer are run, with a note, if `budget` is exhausted.
        optimal: Follow an optimal policy instead of the model's policy.
        **sampling: `seed`, `start`, `anywhere`, `cutoff` and `budget`; see `SamplingOptions`.

    Returns:
        The `returns`, their `mean` and `standard_error`, and the `exact` value.

    Raises:
        ModelError: `episodes` or a sampling option is invalid.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("random-walk")["model"])
    >>> sample = sample_returns(model, 2000, seed=1)
    >>> sample.exact, abs(sample.mean - sample.exact) < 3 * sample.standard_error
    (0.5, True)
    """
    check_integer("episodes", episodes, 1)
    environment = Environment(model, "optimal" if optimal else "policy", **sampling)
    simulator, returns, ended, work = Simulator(environment), [], [], 0
    for number in range(1, episodes + 1):
        simulator.run_episode(number)
        returns.append(simulator.episode_return)
        ended.append(simulator.has_terminated)
        if (work := work + EPISODE_START_COST + simulator.time) > environment.budget:
            break
    return Returns(np.array(returns), np.array(ended), environment, len(returns) < episodes)
