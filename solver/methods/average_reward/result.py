"""The average reward per step (gain) and the total deviation from it (bias)."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import TypeVar

import numpy as np
from flint import fmpq

from solver.core.solution_notes import generate_tolerance_notes
from solver.core.solving import DEFAULT_TOLERANCE, check_tolerance, is_convertible_to_fractions
from solver.diagnostics import Diagnostic, TooLargeError, format_list, make_diagnostic
from solver.document.numbers import format_number, to_fraction
from solver.methods.average_reward.optimum import solve_average_reward
from solver.methods.average_reward.policy_iteration import PolicyAssessment
from solver.model.model import Model, PolicyInput
from solver.model.sparse_matrix import Floats, Numbers
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.float_solver import compute_float_spacing
from solver.numerics.linear_system import FloatPrecisionError
from solver.numerics.precision import MAX_FALLBACK_STATES
from solver.type_errors import report_type_errors

ResultType = TypeVar("ResultType", bound="AverageResult")

# In characters.
MAX_EXACT_GAIN_LENGTH = 9


@dataclass(frozen=True, eq=False)
class AverageResult:
    """The gain and the bias of each state under a policy.

    Attributes:
        gain: The long-run average reward per step, in state order.
        bias: The expected total of reward minus gain, in state order.
        error_bound: A bound on the error of both; 0 if they were computed in fractions.
        notes: Diagnostics on the result.
    """

    model: Model
    gain: Floats
    bias: Floats
    error_bound: float
    notes: tuple[Diagnostic, ...]
    # Fractions or floats, as computed.
    raw_gain_and_bias: tuple[Numbers, Numbers] = field(repr=False)
    assessment: PolicyAssessment = field(repr=False)

    @property
    def states(self) -> tuple[str, ...]:
        return self.model.states

    @cached_property
    def exact_gain(self) -> dict[str, Fraction] | None:
        """The gain by state as fractions, or None if floats were used."""
        return self._to_fractions(self.raw_gain_and_bias[0])

    @cached_property
    def exact_bias(self) -> dict[str, Fraction] | None:
        """The bias by state as fractions, or None if floats were used."""
        return self._to_fractions(self.raw_gain_and_bias[1])

    @property
    def has_one_gain(self) -> bool:
        """Whether every state has the same gain, within the error bound."""
        return self._are_gains_equal(self.raw_gain_and_bias[0])

    @property
    def summary(self) -> str:
        """The gain, in a sentence."""
        gain = self.raw_gain_and_bias[0]
        if gain.dtype != object:
            gain = np.where(abs(gain) <= self.assessment.solution.gain_error, 0, gain)
        if self.has_one_gain:
            termination_text = ", as every episode ends" * self.assessment.is_proper
            return f"The gain is {format_gain(gain[0])} a step from every state{termination_text}."
        is_nonterminal = ~self.model.terminal
        low, high = format_gain(gain[is_nonterminal].min()), format_gain(gain[is_nonterminal].max())
        if self._are_gains_equal(gain[is_nonterminal]):
            return f"The gain is {low} a step from every state that is not terminal."
        return f"The gain depends on the start: it runs from {low} to {high} a step."

    def _are_gains_equal(self, gains: Numbers) -> bool:
        return bool(gains.max() - gains.min() <= 2 * self.assessment.solution.gain_error)

    def _to_fractions(self, numbers: Numbers) -> dict[str, Fraction] | None:
        exact = numbers.dtype == object
        return self.model.by_state([to_fraction(number) for number in numbers]) if exact else None


@dataclass(frozen=True, eq=False)
class OptimalAverageResult(AverageResult):
    """The optimal gain, the optimal bias among gain-optimal policies, and their actions."""

    @cached_property
    def actions(self) -> dict[str, list[str]]:
        """For each non-terminal state, every action that preserves gain and bias if taken once."""
        return self.model.get_action_names(self.assessment.ties)

    @cached_property
    def choice(self) -> dict[str, str]:
        """One of `actions` per non-terminal state, forming a policy that attains gain and bias."""
        chosen_actions = self.model.get_action_names(
            self.model.mdp.to_row_mask(self.assessment.policy)
        )
        return {state: action for state, (action,) in chosen_actions.items()}


@report_type_errors
def average_reward(model: Model, tolerance: float = DEFAULT_TOLERANCE) -> OptimalAverageResult:
    """Compute the optimal gain g and bias h by multichain policy iteration.

        g(s) = max_a Σ p(s'|s,a) g(s')
        g(s) + h(s) = max_a [ r(s,a) + Σ p(s'|s,a) h(s') ],  over the actions that attain g(s)

    h is the best bias among the gain-optimal policies. A terminal state has gain 0 and bias R(s).

    The total reward of n steps is about n·g + h, on average over a period. If every episode ends, g
    is 0 and h is the total reward. An action in `actions` can lose bias if a policy keeps returning
    to it, which a note reports; `choice` never does.

    Args:
        model: The model, which may be periodic or multichain. Its discount is ignored.
        tolerance: The requested error bound. A note reports a larger `error_bound`.

    Returns:
        `gain`, `bias`, `error_bound`, every optimal action, and a bias-optimal `choice`.

    Raises:
        ModelError: `tolerance` is invalid, a bias overflows, or floats are too imprecise and the
            model is too large for fractions.

    >>> import solver.examples
    >>> result = average_reward(Model.from_document(solver.examples.example("racing-car")["model"]))
    >>> result.gain, result.bias
    (array([1.5, 1.5, 0. ]), array([ 0.5, -0.5,  0. ]))
    """
    model, assessment = _solve_with_fallback(model, tolerance, optimal=True)
    result = _build_result(OptimalAverageResult, model, assessment, model.sign, tolerance)
    return replace(result, notes=(*_generate_tie_notes(model, assessment), *result.notes))


@report_type_errors
def evaluate_average(
    model: Model, policy: PolicyInput | None = None, tolerance: float = DEFAULT_TOLERANCE
) -> AverageResult:
    """Compute the gain g and bias h of a policy.

    They solve g = P* r, g + h = r + P h and P* h = 0, where P* is the Cesàro limit of P^t.

    Args:
        model: The model. Its discount is ignored.
        policy: A policy as accepted by `evaluate`; by default the model's policy.
        tolerance: The requested error bound. A note reports a larger `error_bound`.

    Returns:
        An `AverageResult`.

    Raises:
        ModelError: `policy` or `tolerance` is invalid, a bias overflows, or floats are too
            imprecise and the model is too large for fractions.

    >>> model = Model.from_arrays([[0, 1], [1, 0]], [3, 1], discount=1)
    >>> result = evaluate_average(model)
    >>> result.gain, result.bias
    (array([2., 2.]), array([ 0.5, -0.5]))
    """
    if policy is not None:
        model = model.with_policy(policy)
    model, assessment = _solve_with_fallback(model, tolerance, optimal=False)
    return _build_result(AverageResult, model, assessment, 1, tolerance)


def format_gain(gain: fmpq | float) -> str:
    """Format `gain` exactly if that is short, and otherwise to 6 significant digits."""
    if not isinstance(gain, fmpq) or len(text := format_number(gain)) > MAX_EXACT_GAIN_LENGTH:
        text = f"{float(gain):.6g}"
    return text.replace("-", "−")


def remove_discount(mdp: SparseMDP) -> SparseMDP:
    return replace(mdp, discount=fmpq(1) if mdp.exact else 1.0)


def _solve_with_fallback(
    model: Model, tolerance: float, *, optimal: bool
) -> tuple[Model, PolicyAssessment]:
    """Return the model and its final policy, converting to fractions if floats are imprecise."""
    check_tolerance(tolerance)
    mdp = remove_discount(model.maximization_mdp if optimal else model.chain)
    is_convertible = is_convertible_to_fractions(model)
    with suppress(FloatPrecisionError):
        assessment = solve_average_reward(mdp, tolerance)
        if not is_convertible or assessment.error_bound <= tolerance:
            return model, assessment
    if is_convertible:
        return _solve_with_fallback(model.in_fractions, tolerance, optimal=optimal)
    raise TooLargeError.from_message(
        "The gain and bias cannot be computed in float64: the model mixes too slowly, or its gains "
        "differ by less than the rounding error. Exact fractions are used for up to "
        f"{MAX_FALLBACK_STATES:,} states."
    )


def _build_result(
    result_type: type[ResultType],
    model: Model,
    assessment: PolicyAssessment,
    sign: int,
    tolerance: float,
) -> ResultType:
    gain_and_bias = sign * assessment.solution.gain, sign * assessment.solution.bias
    try:
        # Adding 0 turns -0.0 into 0.0.
        gain, bias = (numbers.astype(float) + 0.0 for numbers in gain_and_bias)
    except OverflowError:
        raise TooLargeError.from_message(
            "Some biases are beyond 1e308, the largest float."
        ) from None
    error_bound = assessment.error_bound
    if model.is_irrational:
        gain_and_bias = gain, bias
        error_bound = max(error_bound, *map(compute_float_spacing, gain_and_bias))
    notes = tuple(generate_tolerance_notes(error_bound, tolerance))
    return result_type(model, gain, bias, error_bound, notes, gain_and_bias, assessment)


def _generate_tie_notes(model: Model, assessment: PolicyAssessment) -> Iterator[Diagnostic]:
    if np.any(assessment.bias_losing_rows):
        states = model.get_state_names(model.mdp.to_state_mask(assessment.bias_losing_rows))
        message = (
            f"In {format_list(states)}, a tied action loses nothing when it is taken once, "
            "but gives a worse bias in a policy that keeps coming back to it. "
            "The chosen actions do not."
        )
        yield make_diagnostic("tie-loses-bias", message, states)
