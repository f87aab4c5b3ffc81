"""A learning run, with the error of its estimates measured at intervals."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Unpack

import numpy as np

from solver.core.plotting import convert_to_plotly
from solver.core.sampling.environment import DEFAULT_EPISODES, Environment, SamplingOptions
from solver.core.sampling.messages import format_sample, make_budget_note, make_cutoff_note
from solver.core.sampling.simulator import Simulator
from solver.core.sampling.validation import check_integer
from solver.core.solving import solve_mdp
from solver.diagnostics import Diagnostic, TooLargeError, format_count, format_list, make_diagnostic
from solver.methods.learning.algorithms.tables import Weights
from solver.methods.learning.charts import LearningData, build_learning_charts
from solver.methods.learning.greedy import find_greedy_route, select_greedy_rows, to_state_values
from solver.methods.learning.learner import Learner
from solver.methods.learning.measurement import measure_sampled_run
from solver.methods.learning.messages import format_error_summary, make_divergence_note
from solver.methods.learning.options import MONTE_CARLO_METHODS
from solver.methods.learning.sources import SampledSource
from solver.methods.learning.target import Target, compute_target
from solver.methods.learning.task import Task
from solver.methods.learning.training import Training
from solver.model.model import Model
from solver.model.sparse_matrix import Floats, Indices, Mask
from solver.type_errors import report_type_errors


@dataclass(frozen=True, eq=False)
class Learning:
    """The result of a learning run.

    Attributes:
        target: The exact values that the estimates are compared with.
        estimates: V by state in prediction, or Q by row in control.
        measured: The episode counts at which `errors` and `at_start` were measured.
        errors: The root mean square error against `target`.
        at_start: The estimated start value.
        returns: Each episode's discounted return.
        ended: Whether each episode terminated before the cutoff.
        ends: The cumulative update count at the end of each episode.
        route: In control, the greedy policy's likeliest path from the likeliest start state.
        optimal_first: In control, whether each episode's first action was optimal.
        weights: A linear method's weights, by action ("" in prediction) and feature.
        runs: The number of runs, with consecutive seeds, that `errors`, `at_start`, `returns` and
            `optimal_first` are means over. The other attributes describe the first run.
    """

    learner: Learner
    environment: Environment = field(repr=False)
    target: Target = field(repr=False)
    estimates: Floats = field(repr=False)
    visited: Mask = field(repr=False)
    measured: Indices = field(repr=False)
    errors: Floats = field(repr=False)
    at_start: Floats = field(repr=False)
    returns: Floats = field(repr=False)
    ended: Mask = field(repr=False)
    ends: list[int] = field(repr=False)
    route: list[str] = field(repr=False)
    stopped_early: bool
    optimal_first: Floats = field(repr=False)
    weights: Weights = field(repr=False)
    runs: int
    requested_runs: int = field(repr=False)

    @property
    def episodes(self) -> int:
        return len(self.returns)

    @property
    def updates(self) -> int:
        return self.ends[-1]

    @property
    def cut_off(self) -> int:
        return int(np.count_nonzero(~self.ended))

    @property
    def error(self) -> float:
        return float(self.errors[-1])

    @property
    def values(self) -> Floats:
        """V, or in control each state's best Q, in the order of the states."""
        return to_state_values(self.environment.model, self.learner, self.estimates)

    @property
    def q(self) -> dict[str, dict[str, float]]:
        """Q, by state and action. It is empty in prediction."""
        return (
            self.environment.model.by_action(self.estimates.tolist())
            if self.learner.is_control
            else {}
        )

    @property
    def exact_at_start(self) -> float:
        """The exact value that `at_start` estimates."""
        return self.environment.average_over_starts(
            to_state_values(self.environment.model, self.learner, self.target.exact)
        )

    @cached_property
    def greedy_value(self) -> float | None:
        """The exact start value of the policy that takes the first greedy action.

        It is None in prediction, after divergence, or if it cannot be computed in floats.
        """
        if not self.learner.is_control or np.isnan(self.estimates).any():
            return None
        model = self.environment.model
        try:
            solution = solve_mdp(
                model.mdp.apply_deterministic_policy(select_greedy_rows(model, self.estimates))
            )
            return self.environment.average_over_starts(solution.values.to_floats())
        except TooLargeError:
            return None

    @property
    def summary(self) -> str:
        summary = format_error_summary(self.episodes, self.updates, self.target.name, self.error)
        if self.runs > 1:
            summary = (
                f"{summary} That is the mean of {self.runs:,} runs; the rest is from the first."
            )
        if self.greedy_value is None:
            return summary
        optimal_value = self._optimal_start_value
        return (
            f"{summary} Its greedy policy has the value {format_sample(self.greedy_value)} "
            f"at the start, where the optimum is {format_sample(optimal_value)}."
        )

    @property
    def notes(self) -> list[Diagnostic]:
        return [*self._generate_run_notes(), *self._generate_error_notes()]

    @property
    def chart_data(self) -> LearningData:
        return LearningData(
            learner=self.learner,
            seed=self.environment.seed,
            episodes=self.episodes,
            measured=self.measured,
            errors=self.errors,
            at_start=self.at_start,
            exact_at_start=self.exact_at_start,
            returns=self.returns,
            optimal_first=self.optimal_first if self.learner.is_control else None,
            runs=self.runs,
        )

    def figures(self, *others: "Learning") -> dict[str, Any]:
        """Return the Plotly figures "error" and "start", which also show the runs `others`.

        Control adds "returns" and, for a mean over several runs, "first_action".
        """
        return convert_to_plotly(build_learning_charts([run.chart_data for run in (self, *others)]))

    @property
    def _optimal_start_value(self) -> float:
        return self.environment.average_over_starts(self.environment.exact_result.values)

    def _generate_run_notes(self) -> Iterator[Diagnostic]:
        if self.stopped_early:
            yield make_budget_note(self.episodes)
        if self.runs < self.requested_runs:
            message = (
                f"Only {self.runs:,} of the {self.requested_runs:,} runs fit in the limit of work. "
                "With fewer episodes, more of them fit."
            )
            yield make_diagnostic("stopped-early", message, path=["runs"])
        if self.cut_off:
            consequence = (
                "Monte Carlo learns from their unfinished returns, which biases its estimates."
                if self.learner.method in MONTE_CARLO_METHODS
                else "The estimate of the state reached stands for the rest, as after any step."
            )
            yield make_cutoff_note(
                self.cut_off, self.episodes, self.environment.max_steps, consequence
            )
        if not np.isfinite(self.estimates).all():
            yield make_divergence_note(self.learner)
        if not math.isfinite(self.greedy_value or 0) and math.isfinite(self._optimal_start_value):
            message = (
                "The greedy policy can cycle without terminating, because some estimates have not "
                "converged. The learner leaves the cycle, as it explores and updates them."
            )
            yield make_diagnostic("greedy-loops", message, path=["episodes"])

    def _generate_error_notes(self) -> Iterator[Diagnostic]:
        target = self.target
        if not target.known:
            message = f"The {target.name} could not be found for this model, so no error is shown."
            yield make_diagnostic("no-target", message)
        elif states := self._get_entry_states(target.reachable & ~target.compared):
            message = (
                f"The error leaves out exact values that are not finite, in {format_list(states)}."
            )
            yield make_diagnostic("not-finite", message, states, ["discount"])
        if states := self._get_entry_states(~target.reachable):
            message = (
                f"The error leaves out {format_list(states)}, "
                "which no episode reaches before its end."
            )
            yield make_diagnostic("unreachable", message, states)
        unvisited = target.compared & ~self.visited
        if not self.weights and (states := self._get_entry_states(unvisited)):
            count = int(unvisited.sum())
            verb = "was" if count == 1 else "were"
            subject = (
                f"{format_count(count, 'action')} {verb} never tried, in {format_list(states)}"
                if self.learner.is_control
                else f"{format_list(states)} {verb} never visited"
            )
            message = f"{subject}. The error counts such estimates at their initial value."
            yield make_diagnostic("never-visited", message, states)

    def _get_entry_states(self, entries: Mask) -> list[str]:
        model = self.environment.model
        states = model.mdp.to_state_mask(entries) if self.learner.is_control else entries
        return model.get_state_names(states & ~model.terminal)


@report_type_errors
def learn(
    model: Model,
    learner: Learner,
    episodes: int = DEFAULT_EPISODES,
    *,
    runs: int = 1,
    **sampling: Unpack[SamplingOptions],
) -> Learning:
    """Run a learner, and measure its estimates against the exact values.

    The target is v_π in prediction, the q of the best ε-greedy policy for Monte Carlo control and
    the SARSA methods, and otherwise q*. The error is the root mean square over reachable, finite
    targets.

    A decaying ε counts as its limit, so the target is q* if ε tends to 0. An estimate that was
    never updated counts at its initial value. At the cutoff, an update bootstraps from the state
    reached, as after any step; Monte Carlo has only the partial return, which biases it.

    Args:
        model: The model.
        learner: The method and its settings.
        episodes: The number of episodes.
        runs: The number of independent runs that the curves are averaged over.
        **sampling: `seed`, `start`, `anywhere`, `cutoff` and `budget`; see `SamplingOptions`.

    Returns:
        A `Learning`, with the estimates and their error over time.

    Raises:
        ModelError: `episodes`, `runs` or a sampling option is invalid.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("random-walk")["model"])
    >>> run = learn(model, Learner("td", alpha=0.05, initial=0.5), episodes=200)
    >>> run.target.name, round(float(run.errors[0]), 3), run.error < 0.1
    ('v_π', 0.236, True)
    """
    environment = Environment(model, learner.behaviour, **sampling)
    return run_learner(Simulator(environment), learner, episodes, runs)


def run_learner(simulator: Simulator, learner: Learner, episodes: int, runs: int = 1) -> Learning:
    """Run `learner`. Calls that share `simulator` share its outcomes and exact solution."""
    check_integer("episodes", episodes, 1)
    check_integer("runs", runs, 1)
    environment = simulator.environment
    target, task = compute_target(environment, learner), Task.from_environment(environment)
    source = SampledSource(simulator, task)
    training = Training(source, learner)
    curves = [measure_sampled_run(training, source, target, episodes)]
    # Later runs use what the first left of the budget, and count only if they finish within it.
    remaining_budget = environment.budget - training.work
    while len(curves) < runs and remaining_budget > 0:
        source = SampledSource(simulator, task, seed_offset=len(curves))
        source.budget, repetition = remaining_budget, Training(source, learner)
        run_curves = measure_sampled_run(repetition, source, target, episodes)
        if repetition.episode == episodes:
            curves.append(run_curves)
        remaining_budget -= repetition.work + len(target.exact)
    first_run = curves[0]
    with np.errstate(all="ignore"):
        errors, at_start, returns, optimal_first = (
            np.mean([getattr(run, name) for run in curves], axis=0)
            for name in ("errors", "at_start", "returns", "optimal_first")
        )
    return Learning(
        learner,
        environment,
        target,
        training.get_estimates(),
        training.get_visited_mask(),
        first_run.measured,
        errors,
        at_start,
        returns,
        first_run.ended,
        first_run.ends,
        find_greedy_route(training.table, environment),
        stopped_early=training.episode < episodes,
        optimal_first=optimal_first,
        weights=training.memory.get_named_weights(),
        runs=len(curves),
        requested_runs=runs,
    )
