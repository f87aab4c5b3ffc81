"""One state's Bellman equation, with every number that goes into it.

    q(s,a) = r(s,a) + γ Σ p(s'|s,a) v(s'),  where r(s,a) = R(s) + Σ p · r
    v(s) = Σ π(a|s) q(s,a)   in the expectation equation
    v(s) = max q(s,a)        in the optimality equation (min, for costs)

Sutton and Barto, Reinforcement Learning, sections 3.5 and 3.6.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from flint import fmpq

from solver.core.result import OptimalResult, Result
from solver.core.state_lookup import find_state_index
from solver.diagnostics import ModelError, make_diagnostic
from solver.document.numbers import to_fraction
from solver.model.model import Model
from solver.type_errors import report_type_errors

# A fraction, unless any operand was a float. Infinite and undefined (nan) values are floats.
Number = Fraction | float


@dataclass(frozen=True)
class Successor:
    """A state that an action may lead to, with p(s'|s,a) and v(s')."""

    state: str
    probability: Number
    value: Number


@dataclass(frozen=True)
class Term:
    """One action's equation: `q` = `reward` + `future`, where `future` = γ · `next_value`.

    `weight` is π(a|s). In an optimality equation it is 1 for one of the `best` actions.
    """

    action: str
    weight: Number
    reward: Number
    successors: tuple[Successor, ...]
    next_value: Number
    future: Number
    q: Number
    best: bool = False


@dataclass(frozen=True)
class Equation:
    """One state's Bellman equation with its numbers substituted: `value` = `reward` + `future`.

    Attributes:
        state: The state's name.
        operator: How the terms combine: "sum" weighted by the policy, "max" or "min".
        discount: γ.
        terms: One per action. A terminal state has none.
        reward: The expected immediate reward.
        future: γ times the expected value of the next state.
        value: The state's value.
    """

    state: str
    operator: Literal["sum", "max", "min"]
    discount: Number
    terms: tuple[Term, ...]
    reward: Number
    future: Number
    value: Number


@report_type_errors
def backup(model: Model, state: str, values: Iterable[Number], optimal: bool = False) -> Equation:
    """Compute one Bellman backup of a state: q(s,a) = r(s,a) + γ Σ p(s'|s,a) v(s').

    Args:
        model: The model.
        state: The name of s.
        values: v, in the order of `model.states`.
        optimal: Whether to take the best q, instead of the mean under the model's policy.

    Returns:
        The equation, with every intermediate term.

    Raises:
        ModelError: `state` is unknown, or `values` has the wrong length.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("student-mdp")["model"])
    >>> equation = backup(model, "Class 1", [-1, 8, 10, -1, 0], optimal=True)
    >>> {term.action: int(term.q) for term in equation.terms}, int(equation.value)
    ({'Facebook': -2, 'Study': 6}, 6)
    """
    terms = _build_terms(model, state, list(values))
    if optimal:
        defined_terms = [term for term in terms if not math.isnan(term.q)] or terms
        best_term = max(defined_terms, key=lambda term: model.sign * term.q)
        tied_actions = [term.action for term in terms if term.q == best_term.q]
        terms = _mark_best_terms(terms, best_term.action, tied_actions)
    return _build_equation(model, state, terms, optimal)


@report_type_errors
def bellman_equation(result: Result, state: str) -> Equation:
    """Return the Bellman equation that a state's value satisfies, with its numbers substituted.

    Args:
        result: From `solve` for the optimality equation, or from `evaluate` for the expectation
            equation.
        state: The state's name.

    Raises:
        ModelError: `state` is unknown.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("student-mdp")["model"])
    >>> equation = bellman_equation(solver.evaluate(model), "Class 3")
    >>> print(equation.reward, "+", equation.future, "=", equation.value)
    11/2 + 49/26 = 96/13
    """
    model, exact = result.model, result.exact or {}
    values: dict[str, Number] = {**model.by_state(result.values.tolist()), **exact}
    terms = _build_terms(model, state, list(values.values()))
    optimal = isinstance(result, OptimalResult)
    if isinstance(result, OptimalResult) and state in result.choice:
        # The solver's choice accounts for float error, and avoids improper policies among ties.
        terms = _mark_best_terms(terms, result.choice[state], result.actions[state])
    return replace(_build_equation(model, state, terms, optimal), value=values[state])


def _build_terms(model: Model, state: str, values: list[Number]) -> list[Term]:
    index, first_row = find_state_index(model, state, []), model.mdp.first_row
    if len(values) != len(model.states):
        message = (
            f"There must be {len(model.states)} values, one for each state, not {len(values)}."
        )
        raise ModelError([make_diagnostic("bad-shape", message)])
    exact_model = _get_exact_model(model)
    return [
        _build_term(exact_model, row, values)
        for row in range(first_row[index], first_row[index + 1])
    ]


def _get_exact_model(model: Model) -> Model:
    """A model of rounded numbers stays in floats, so that its equations claim no exactness."""
    return model if model.is_irrational else model.in_fractions


def _to_number(model: Model, number: fmpq | float) -> Number:
    number = model.round_if_irrational(number)
    return to_fraction(number) if isinstance(number, fmpq) else float(number)


def _build_term(model: Model, row: int, values: list[Number]) -> Term:
    matrix = model.mdp.transitions
    row_slice = slice(matrix.starts[row], matrix.starts[row + 1])
    successors = tuple(
        Successor(model.states[column], _to_number(model, probability), values[column])
        for column, probability in zip(
            matrix.columns[row_slice], matrix.entries[row_slice], strict=True
        )
    )
    weight = _to_number(model, model.weights[row])
    reward = _to_number(model, model.mdp.rewards[row])
    next_value = _sum_numbers(successor.probability * successor.value for successor in successors)
    future = _to_number(model, model.mdp.discount) * next_value
    return Term(model.actions[row], weight, reward, successors, next_value, future, reward + future)


def _mark_best_terms(terms: list[Term], choice: str, best_actions: list[str]) -> list[Term]:
    return [
        replace(term, weight=Fraction(term.action == choice), best=term.action in best_actions)
        for term in terms
    ]


def _build_equation(model: Model, state: str, terms: list[Term], optimal: bool) -> Equation:
    # An action with weight 0 contributes nothing, even if its q is infinite.
    active_terms = [term for term in terms if term.weight]
    return Equation(
        state,
        operator=model.objective if optimal else "sum",
        discount=_to_number(model, _get_exact_model(model).mdp.discount),
        terms=tuple(term for term in terms if term.successors),
        reward=_sum_numbers(term.weight * term.reward for term in active_terms),
        future=_sum_numbers(term.weight * term.future for term in active_terms),
        value=_sum_numbers(term.weight * term.q for term in active_terms),
    )


def _sum_numbers(numbers: Iterable[Number]) -> Number:
    return sum(numbers, Fraction(0))
