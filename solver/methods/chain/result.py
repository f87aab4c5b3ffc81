"""The Markov chain that a policy induces: its classes and limiting behaviour."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Literal

import numpy as np
from flint import fmpq

from solver.core.solving import DEFAULT_TOLERANCE, is_convertible_to_fractions, solve
from solver.diagnostics import ModelError, TooLargeError, format_count, format_list, make_diagnostic
from solver.methods.chain import matrices
from solver.methods.chain.tables import build_number_column
from solver.model.model import Model
from solver.model.sparse_matrix import Indices, Numbers
from solver.model.sparse_mdp import SparseMDP
from solver.notebook.tables import MAX_HTML_ROWS, Column, Table, render_html
from solver.numerics import markov_chain
from solver.numerics.bellman import EPSILON
from solver.numerics.chain_limits import compute_absorption_probabilities, compute_chain_limits
from solver.numerics.linear_system import FloatPrecisionError
from solver.numerics.precision import MAX_EXACT_STATES, is_exact_solve_feasible
from solver.type_errors import report_type_errors

MAX_STEPS = 10_000
# Work is measured in steps × transitions.
MAX_WORK, MAX_EXACT_WORK = 2 * 10**8, 50_000
MAX_EXACT_STEPS = 100
MAX_MATRIX_STATES = 500


@dataclass(frozen=True)
class ChainClass:
    """A communicating class. An absorbing class is a recurrent class of one state.

    `period` is None for a state that is never revisited. `probability` is that of absorption into
    the class from the start distribution.
    """

    states: list[str]
    kind: Literal["absorbing", "recurrent", "transient"]
    period: int | None
    probability: fmpq | float = field(repr=False)
    label: int = field(repr=False)

    @property
    def name(self) -> str:
        """The class's only state, or its first state in braces."""
        return f"{{{self.states[0]}, …}}" if self.states[1:] else self.states[0]


@dataclass(frozen=True, eq=False)
class ChainAnalysis:
    """The classes and limiting behaviour of a Markov chain.

    Arrays are in state order. They contain flint fractions for small models, and else floats.
    An infinite time is the float `inf` in both. The dense matrices are computed on first use, and
    raise TooLargeError beyond MAX_MATRIX_STATES states.

    Attributes:
        classes: The closed classes by decreasing probability, then the transient ones.
        long_run: The limiting average distribution from `start`, which is a stationary one.
        stationary: Each state's stationary probability within its own class.
        steps_to_absorption: The expected number of steps until a closed class is entered.
        error_bound: A bound on the absolute error of the limiting and absorption probabilities, and
            on the relative error of `steps_to_absorption`. It is 0 in fractions.
    """

    model: Model
    classes: list[ChainClass]
    start: Numbers
    long_run: Numbers
    stationary: Numbers
    steps_to_absorption: Numbers
    error_bound: float
    chain: SparseMDP = field(repr=False)
    # The row of each state under an optimal policy, or None for the model's policy.
    policy_rows: Indices | None = field(repr=False)
    partition: markov_chain.CommunicatingClasses = field(repr=False)

    @property
    def closed_classes(self) -> list[ChainClass]:
        return [chain_class for chain_class in self.classes if chain_class.kind != "transient"]

    @property
    def transient_states(self) -> list[str]:
        return self.model.get_state_names(~self.partition.recurrent)

    @property
    def summary(self) -> str:
        """Whether the stationary distribution is unique, and whether it is a limit."""
        closed_classes = self.closed_classes
        if len(self.classes) == 1:
            uniqueness = "The chain is irreducible, so its stationary distribution is unique."
        elif len(closed_classes) == 1:
            uniqueness = "The chain has one closed class, so its stationary distribution is unique."
        else:
            uniqueness = (
                f"The chain has {len(closed_classes):,} closed classes, so it has many stationary "
                "distributions. This one depends on the start: it weights each class by the "
                "probability of absorption in it."
            )
        periods = {closed.period or 1 for closed in closed_classes if closed.probability > 0} - {1}
        if not periods:
            return f"{uniqueness} The distribution after t steps converges to it."
        return (
            f"{uniqueness} With period {format_list(list(map(str, sorted(periods))))}, the "
            "distribution after t steps need not converge, but its average over time does."
        )

    def absorption(self, closed: ChainClass) -> Numbers:
        """Return each state's probability of absorption into the class `closed`."""
        if closed.kind == "transient":
            return self.start * 0
        with _report_precision_errors():
            probabilities = compute_absorption_probabilities(
                self.chain, self.partition, closed.label
            )
        return np.asarray(self.model.round_if_irrational(probabilities))

    @property
    def max_steps(self) -> int:
        return min(MAX_STEPS, MAX_WORK // (len(self.chain.transitions.entries) + 1))

    def after(self, steps: int) -> Numbers:
        """Return the distribution after `steps` steps.

        It is in floats beyond 100 steps, or beyond 50,000 steps × transitions.

        Raises:
            ModelError: `steps` is negative or exceeds `max_steps`.
        """
        _check_step_count(steps, self.max_steps)
        chain, start = self.chain, self.start
        work = steps * len(chain.transitions.entries)
        if start.dtype != object or steps > MAX_EXACT_STEPS or work > MAX_EXACT_WORK:
            chain, start = chain.in_floats, start.astype(float)
        return next(islice(markov_chain.iterate_distributions(chain, start), steps, None))

    @cached_property
    def transition_matrix(self) -> Numbers:
        """The dense matrix P, in which a terminal state is absorbing."""
        self._check_matrix_size()
        matrix = matrices.build_transition_matrix(self.chain)
        return np.asarray(self.model.round_if_irrational(matrix))

    def compute_power(self, steps: int) -> Numbers:
        """Return Pⁿ for n = `steps`.

        It is in floats if its denominators could exceed 600 digits, or fewer beyond 31 states.

        Raises:
            ModelError: `steps` is negative or exceeds MAX_STEPS.
        """
        _check_step_count(steps, MAX_STEPS)
        return matrices.compute_matrix_power(self.transition_matrix, steps)

    @cached_property
    def first_passage_times(self) -> Numbers:
        """The expected steps from state i to state j, at [i, j], with 0 on the diagonal.

        An entry is infinite if the chain can avoid j for ever from i. The times are fractions for
        up to 64 states.
        """
        self._check_matrix_size()
        with _report_precision_errors():
            try:
                times = matrices.compute_first_passage_times(self.chain)
            except FloatPrecisionError:
                # The time to a rarely visited state can be huge even if the chain mixes quickly.
                if not _has_exact_fallback(self.model, matrices.MAX_EXACT_PASSAGE_STATES):
                    raise
                exact_chain = _build_chain(self.model.in_fractions, self.policy_rows)
                times = matrices.compute_first_passage_times(exact_chain).astype(float)
        return np.asarray(self.model.round_if_irrational(times))

    @cached_property
    def return_times(self) -> Numbers:
        """Each state's expected steps to return, 1/π(s). It is infinite for a transient state."""
        recurrent = self.partition.recurrent
        times = np.full(len(recurrent), math.inf, dtype=self.stationary.dtype)
        if times.dtype == object:
            times[recurrent] = 1 / self.stationary[recurrent]
            with _report_precision_errors():
                times.astype(float)  # Raises OverflowError if a fraction exceeds float64.
            return times
        # The error bound of π is absolute, so 1/π(s) could be far off where π(s) is small.
        passage_times = np.nan_to_num(self.first_passage_times.astype(float), posinf=0)
        times[recurrent] = 1 + (self.transition_matrix * passage_times.T).sum(axis=1)[recurrent]
        return times

    @cached_property
    def fundamental_matrix(self) -> Numbers:
        """N = (I − Q)⁻¹: the expected visits to j from i, over `transient_states` only."""
        self._check_matrix_size()
        # Not `transition_matrix`: rounding an irrational model's P can make I − Q singular.
        matrix = matrices.build_transition_matrix(self.chain)
        visits = matrices.compute_fundamental_matrix(matrix, ~self.partition.recurrent)
        return np.asarray(self.model.round_if_irrational(visits))

    def _check_matrix_size(self) -> None:
        if (state_count := self.chain.state_count) > MAX_MATRIX_STATES:
            raise TooLargeError.from_message(
                f"A chain's dense matrices are computed for up to {MAX_MATRIX_STATES} states, "
                f"not {state_count:,}.",
                ["states"],
            )

    def build_table(self, max_rows: int | None = None) -> Table:
        """Tabulate the class and the stationary probability of the first `max_rows` states."""
        model, states = self.model, self.model.states[:max_rows]
        descriptions = {
            chain_class.label: chain_class.kind
            + f", period {chain_class.period}" * ((chain_class.period or 1) > 1)
            for chain_class in self.classes
        }
        labels = self.partition.labels[:max_rows].tolist()
        columns = [
            Column("State", states),
            Column("Class", [descriptions[label] for label in labels]),
            build_number_column("Stationary", self.long_run[:max_rows]),
        ]
        prefix = f"{model.title}: " if model.title else ""
        caption = f"{prefix}{format_count(len(model.states), 'state')}. {self.summary}"
        return Table(caption, columns, len(model.states) - len(states))

    def _repr_html_(self) -> str:
        return render_html(self.build_table(MAX_HTML_ROWS), ())


@report_type_errors
def analyse_chain(model: Model, *, optimal: bool = False) -> ChainAnalysis:
    """Classify the states of a policy's Markov chain P, and compute its limiting behaviour.

    The long-run distribution is lim (1/n) Σ_{t<n} μ P^t for the start distribution μ. It exists for
    periodic and multichain P too. Terminal states are absorbing. A small model is analysed in
    fractions if it is a document, or if floats give an error bound above 1e-6.

    With several closed classes, `long_run` weights the stationary distribution of each by the
    probability of absorption in it from μ.

    Args:
        model: The model.
        optimal: Use an optimal policy instead of the model's policy.

    Returns:
        The `classes`, `long_run` and `stationary` distributions, `steps_to_absorption`, their
        `error_bound`, `first_passage_times`, `return_times`, the `fundamental_matrix`, and the
        methods `after`, `absorption` and `compute_power`.

    Raises:
        ModelError: The chain is too large for fractions and has a hitting time of over 1e9 steps,
            so that its results cannot be computed in float64.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("student-mdp")["model"])
    >>> chain = analyse_chain(model, optimal=True)
    >>> chain.classes[0]
    ChainClass(states=['Sleep'], kind='absorbing', period=1)
    >>> chain.steps_to_absorption
    array([3, 2, 1, 4, 0], dtype=object)
    """
    if not _has_exact_fallback(model, MAX_EXACT_STATES):
        return _analyse_policy_chain(model, optimal, force_exact=False)
    with suppress(TooLargeError):
        analysis = _analyse_policy_chain(model, optimal, force_exact=False)
        if analysis.error_bound <= DEFAULT_TOLERANCE:
            return analysis
    return _analyse_policy_chain(model.in_fractions, optimal, force_exact=True)


def _has_exact_fallback(model: Model, max_states: int) -> bool:
    is_convertible = model.mdp.exact or is_convertible_to_fractions(model)
    return is_convertible and len(model.states) <= max_states


def _build_chain(model: Model, policy_rows: Indices | None) -> SparseMDP:
    return model.chain if policy_rows is None else model.mdp.apply_deterministic_policy(policy_rows)


def _analyse_policy_chain(model: Model, optimal: bool, *, force_exact: bool) -> ChainAnalysis:
    policy_rows = solve(model).chosen_rows if optimal else None
    chain = _build_chain(model, policy_rows)
    if not force_exact and not is_exact_solve_feasible(chain):
        chain = chain.in_floats
    start = model.start_distribution if chain.exact else model.start_distribution.astype(float)
    partition = markov_chain.find_communicating_classes(chain)
    with _report_precision_errors():
        limits = compute_chain_limits(chain, partition, start)
        limits.hitting_times.astype(float)  # Raises OverflowError if a fraction exceeds float64.
    return ChainAnalysis(
        model,
        _build_classes(model, partition, model.round_if_irrational(limits.class_probabilities)),
        model.round_if_irrational(start),
        model.round_if_irrational(limits.stationary * limits.class_probabilities[partition.labels]),
        model.round_if_irrational(limits.stationary),
        model.round_if_irrational(limits.hitting_times),
        max(limits.error_bound, EPSILON) if model.is_irrational else limits.error_bound,
        chain,
        policy_rows,
        partition,
    )


def _check_step_count(steps: int, max_steps: int) -> None:
    if steps < 0:
        raise ModelError([make_diagnostic("bad-steps", f"steps must be at least 0, not {steps}.")])
    if steps > max_steps:
        message = f"For this chain, steps must be at most {max_steps:,}, not {steps:,}."
        raise TooLargeError.from_message(message, ["steps"])


@contextmanager
def _report_precision_errors() -> Iterator[None]:
    try:
        yield
    except (FloatPrecisionError, OverflowError):
        message = "This chain mixes too slowly for its results to be computed in float64."
        raise TooLargeError.from_message(message) from None


def _build_classes(
    model: Model, partition: markov_chain.CommunicatingClasses, class_probabilities: Numbers
) -> list[ChainClass]:
    members: dict[int, list[str]] = {}
    for state, label in zip(model.states, partition.labels.tolist(), strict=True):
        members.setdefault(label, []).append(state)
    is_closed = partition.closed
    classes = [
        ChainClass(
            states,
            "transient" if not is_closed[label] else "recurrent" if states[1:] else "absorbing",
            int(partition.periods[label]) or None,
            class_probabilities[label],
            label,
        )
        for label, states in members.items()
    ]
    return sorted(
        classes, key=lambda chain_class: (chain_class.kind == "transient", -chain_class.probability)
    )
