"""The answer to a reachability question, by name."""

import operator
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from solver.core.number_formatting import format_fractions
from solver.core.properties.query import Query, read_query
from solver.core.properties.reduced_model import build_reduced_model, select_mdp
from solver.core.properties.reduction import stop_runs
from solver.core.properties.schema import Extremum, Measure, ReachQuestion
from solver.diagnostics import Diagnostic, TooLargeError, format_list, make_diagnostic
from solver.document.numbers import to_fraction
from solver.methods.reachability.algorithm import RELATIVE_TOLERANCE, QuerySolution, solve_query
from solver.model.model import Model
from solver.model.sparse_matrix import Floats, Indices, Mask
from solver.notebook.tables import MAX_HTML_ROWS, Column, Table, render_html
from solver.numerics.relative_precision import MIN_MAGNITUDE, compute_exact_optimum
from solver.type_errors import report_type_errors

RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@dataclass(frozen=True, eq=False, repr=False)
class PropertyResult:
    """The answer to a property in each state, and from the start.

    Attributes:
        model: The model that was checked.
        question: The property's text, or the `ReachQuestion`.
        query: The question, with its sets of states.
        solution: The values and policies, by index.
        original_rows: The row of `model.mdp` for each row in the policies, or -1 where runs stop.
    """

    model: Model
    question: Any
    query: Query
    solution: QuerySolution = field(repr=False)
    original_rows: Indices = field(repr=False)

    @property
    def states(self) -> tuple[str, ...]:
        return self.model.states

    @cached_property
    def numbers(self) -> Floats:
        """The probabilities or expectations in the order of `states`, also for a threshold."""
        return self.solution.values.to_floats()

    @property
    def error_bound(self) -> float:
        """A bound on the error of every finite number. It is 0 if fractions were used."""
        return self.solution.error_bound

    @cached_property
    def values(self) -> dict[str, float] | dict[str, bool]:
        """The number of each state, or for a threshold whether the state satisfies it."""
        return self.model.by_state(
            (self._verdicts if self.query.threshold else self.numbers).tolist()
        )

    @cached_property
    def value(self) -> float | bool:
        """The mean over the start, or for a threshold whether every start state satisfies it."""
        if self.query.threshold:
            return bool(self._verdicts[self._start_states].all())
        if self.exact_value is not None:
            return float(self.exact_value)
        weights = self.model.start_distribution[self._start_states].astype(float)
        with np.errstate(invalid="ignore"):
            return float(np.average(self.numbers[self._start_states], weights=weights))

    @cached_property
    def exact(self) -> dict[str, Fraction] | None:
        """The finite numbers as fractions, or None if floats were used."""
        values = self.solution.values
        if not values.exact:
            return None
        entries = zip(self.states, values.finite, values.nonfinite, strict=True)
        return {state: to_fraction(value) for state, value, nonfinite in entries if not nonfinite}

    @cached_property
    def exact_value(self) -> Fraction | None:
        """The mean of the numbers over the start, or None if it is rounded or not finite."""
        values, states = self.solution.values, self._start_states
        if not values.exact or values.nonfinite[states].any():
            return None
        return to_fraction((self.model.start_distribution[states] * values.finite[states]).sum())

    @cached_property
    def choice(self) -> dict[str, str] | list[dict[str, str]] | None:
        """An action for each non-terminal state, forming a policy that attains the numbers.

        With a bound it is a list, whose entry t applies after t steps. It is None without `min` or
        `max`. Where a run has already stopped, it has the state's first action.
        """
        if self.query.optimum is None:
            return None
        states = ~self.model.terminal
        choices = [
            self._get_action_names(policy, states) for policy in self.solution.iterate_policies()
        ]
        return choices[0] if self.query.step_bound is None else choices

    @cached_property
    def first_actions(self) -> dict[str, str]:
        """The action of `choice` at the first step, in each state where a run continues."""
        if self.query.optimum is None or not self.model.has_choices or self.query.step_bound == 0:
            return {}
        open_states = ~self.model.terminal & ~self.query.stopping_states
        return self._get_action_names(next(iter(self.solution.iterate_policies())), open_states)

    @cached_property
    def reduced_model(self) -> Model:
        """The model whose values are these numbers, as `reduce_property` describes."""
        return build_reduced_model(self.model, self.question)

    @cached_property
    def notes(self) -> list[Diagnostic]:
        """Explanations of infinite values, and of limits of float precision."""
        return [
            make_diagnostic(code, message.format(format_list(names)), names)
            for code, states, message in self._generate_conditions()
            if (names := self.model.get_state_names(states))
        ]

    def build_table(self, max_rows: int | None = None) -> Table:
        """Tabulate the first `max_rows` states, with six significant digits."""
        states = self.states[:max_rows]
        texts = [format_answer(number) for number in self.numbers[:max_rows].tolist()]
        columns = [Column("State", states), Column(self.query.measure.title(), texts, numeric=True)]
        fractions = format_fractions(self.solution.values, max_rows)
        if any("/" in fraction for fraction in fractions):
            columns.append(Column("Exact", fractions, numeric=True))
        if self.query.threshold:
            columns.append(
                Column("Holds", [*map(format_answer, self._verdicts[:max_rows].tolist())])
            )
        if actions := self.first_actions:
            heading = "Action" if self.query.step_bound is None else "First action"
            columns.append(Column(heading, [actions.get(state, "") for state in states]))
        caption = f"From the start: {format_answer(self.value)}"
        return Table(caption, columns, len(self.states) - len(states))

    def __repr__(self) -> str:
        return f"<PropertyResult: {format_answer(self.value)} from the start>"

    def _repr_html_(self) -> str:
        return render_html(self.build_table(MAX_HTML_ROWS), self.notes)

    @cached_property
    def _start_states(self) -> Mask:
        model = self.model
        return (
            model.declared_starts
            if model.declared_starts.any()
            else model.start_distribution.astype(bool)
        )

    def _get_action_names(self, policy: Indices, states: Mask) -> dict[str, str]:
        model, rows = self.model, self.original_rows[policy]
        rows = np.where(rows < 0, model.mdp.first_row[:-1], rows)[states]
        names = model.states if states.all() else model.get_state_names(states)
        return dict(zip(names, map(model.actions.__getitem__, rows.tolist()), strict=True))

    @cached_property
    def _verdicts(self) -> Mask:
        relation = self.query.threshold[0] if self.query.threshold else ">="
        verdicts: Mask = RELATIONS[relation](
            _compare_with_threshold(self.solution, self.query)[0], 0
        )
        return verdicts

    def _generate_conditions(self) -> Iterator[tuple[str, Mask, str]]:
        """Yield each note's code, its states, and its message with a field for their names."""
        query, numbers = self.query, self.numbers
        subject = {None: "The policy", "max": "Some policy", "min": "Every policy"}[query.optimum]
        subject = subject if self.model.has_choices else "The chain"
        message = f"{subject} can miss the targets from {{}}, so the expectation is infinite there."
        yield "misses-target", numbers == np.inf, message
        message = (
            "From {}, a policy can repeat a cycle of negative reward any number of times before "
            "it reaches the targets, so the minimum is −∞ and no policy attains it."
        )
        yield "negative-cycle", numbers == -np.inf, message
        if query.threshold:
            message = "The value of {} equals the bound up to rounding error, and counts as equal."
            yield "near-threshold", _compare_with_threshold(self.solution, query)[1], message
        elif query.measure == "probability" and query.step_bound is None:
            message = f"The probability from {{}} is positive, but below {MIN_MAGNITUDE:g}."
            yield "underflow", (numbers < MIN_MAGNITUDE) & ~self.solution.sets.zero_states, message


def format_answer(value: float | bool) -> str:
    """Format a verdict as "true" or "false", and a number to six significant digits."""
    return str(value).lower() if isinstance(value, bool) else f"{value:.6g}"


@report_type_errors
def check_property(model: Model, text: str) -> PropertyResult:
    """Check a property in PRISM's syntax, such as `Pmax=? [!"trap" U "goal"]`.

    `P` is the probability of reaching a set of states, and `R` the undiscounted expected reward
    until then, or in a number of steps. A policy that can miss the set has an infinite reward.
    Without `min` or `max` the model's policy applies, and a threshold such as `P>=1` must hold for
    every policy. Probabilities, and rewards of one sign, are exact or have a relative error of at
    most 1e-7, down to 1e-260.

    `Rmax` is infinite if any policy can miss the set, and `Rmin` only if all can. `Rmin` is −∞
    if a cycle of negative reward can be repeated first. Probabilities of exactly 0 or 1, and
    infinite rewards, follow from the graph. A model that is too ill-conditioned for floats is
    solved in fractions, or refused if it is too large for them.

    Args:
        model: The model. Its discount and objective are ignored.
        text: The property, as docs/analyses.md specifies.

    Returns:
        The `value` from the start, the `values` by state, their `error_bound`, and a `choice` of
        actions that attains them.

    Raises:
        ModelError: The property is invalid or unsupported, or the work exceeds a limit.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("gamblers-ruin")["model"])
    >>> check_property(model, 'P=? [F "3"]').exact_value
    Fraction(4, 19)
    """
    return check_question(model, text)


@report_type_errors
def check_reachability(
    model: Model,
    targets: Sequence[str],
    *,
    avoid: Sequence[str] = (),
    within: int | None = None,
    measure: Measure = "probability",
    optimum: Extremum | None = None,
) -> PropertyResult:
    """Answer a question on reaching states that are given by name, as `check_property` does.

    Args:
        model: The model.
        targets: The states to reach.
        avoid: The states in which a run fails, unless they are targets.
        within: The maximum number of steps, for a probability.
        measure: The "probability" of reaching a target, or the expected "steps" or "reward".
        optimum: "min" or "max" over all policies. By default, the model's policy applies.

    Returns:
        The same record as `check_property`.

    Raises:
        ModelError: A state is unknown, an option is invalid, or the work exceeds a limit.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("gamblers-ruin")["model"])
    >>> check_reachability(model, ["0", "3"], measure="steps").exact["1"]
    Fraction(35, 19)
    """
    question: ReachQuestion = {
        "targets": _list_names(targets),
        "avoid": _list_names(avoid),
        "measure": measure,
    }
    if within is not None:
        question["within"] = within
    if optimum is not None:
        question["optimum"] = optimum
    return check_question(model, question)


def check_question(model: Model, question: Any) -> PropertyResult:
    """Answer a property's text or a `ReachQuestion`, or raise ModelError."""
    query = read_query(model, question)
    stopped = stop_runs(select_mdp(model, query, use_policy=query.optimum is None), query)
    solution = solve_query(stopped.mdp, query)
    if stopped.mdp.exact and query.threshold and _compare_with_threshold(solution, query)[1].any():
        with suppress(TooLargeError):
            solution = solve_query(stopped.mdp, query, compute_exact_optimum)
    return PropertyResult(model, question, query, solution, stopped.original_rows)


def _list_names(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _compare_with_threshold(solution: QuerySolution, query: Query) -> tuple[Floats, Mask]:
    """Return the sign of each value minus the threshold, and where rounding leaves it undecided."""
    values, bound = solution.values, query.threshold[1] if query.threshold else 0
    is_undecided = np.zeros(len(values.finite), dtype=bool)
    if values.exact:
        signs = (values.finite > bound).astype(float) - (values.finite < bound)
    elif query.measure == "probability" and bound in (0, 1):
        sets = solution.sets
        if query.step_bound is None:
            boundary_states = sets.one_states if bound else sets.zero_states
        else:
            boundary_states = sets.find_bounded_sets(query.step_bound)[int(bound)]
        signs = np.where(boundary_states, 0.0, -1.0 if bound else 1.0)
    else:
        differences = values.finite - float(bound)
        margin = min(solution.error_bound, RELATIVE_TOLERANCE * abs(float(bound)))
        is_undecided = (np.abs(differences) <= margin) & (values.nonfinite == 0) & (margin > 0)
        signs = np.where(is_undecided, 0.0, np.sign(differences))
    return np.where(values.nonfinite == 0, signs, values.nonfinite), is_undecided
