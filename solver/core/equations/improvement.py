"""One step of policy improvement: π'(s) = argmax q_π(s,a), wherever that exceeds v_π(s).

The new policy is at least as good in every state (Sutton and Barto, Reinforcement Learning,
section 4.2). Requiring a strict improvement makes this hold at γ = 1, where switching to a tied
action may make the policy improper.

At γ < 1, a policy with no strict improvement is optimal. At γ = 1 it need not be: all of a
state's q may be −∞, or a zero-reward cycle may tie with a costly exit. Such states then take an
optimal action.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

from solver.core.result import Result
from solver.core.solving import evaluate, solve
from solver.diagnostics import format_list
from solver.model.model import Model
from solver.numerics.bellman import bound_rounding_error
from solver.numerics.solution import ExtendedValues
from solver.type_errors import report_type_errors

# A sort key for extended values: undefined < −∞ < finite values < ∞.
SortKey = tuple[int, float]


@dataclass(frozen=True)
class Improvement:
    """The result of `improve`.

    Attributes:
        changes: The new action of each state that changes. It is empty if the policy is optimal.
        summary: A description of the step, for display.
    """

    changes: dict[str, str]
    summary: str


@report_type_errors
def improve(model: Model) -> Improvement:
    """Compute π'(s) = argmax_a q_π(s,a) in the states where that is strictly better than π.

    Ties keep their current weights. In floats, an improvement must exceed the error bound. At γ =
    1, a policy without a strict improvement can still be suboptimal: the states whose value is
    below v* then take an optimal action, and `summary` says so.

    Args:
        model: The model, whose policy is π.

    Returns:
        The changed actions. v_π' is at least as good as v_π in every state.

    Raises:
        ModelError: As for `evaluate`.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("student-mdp")["model"])
    >>> improve(model).changes
    {'Class 1': 'Study', 'Class 2': 'Study', 'Class 3': 'Study', 'Facebook': 'Quit'}
    """
    current = evaluate(model)
    if changes := _find_greedy_changes(current):
        return Improvement(changes, f"The policy is now greedy in {format_list(list(changes))}.")
    if model.mdp.discount == 1 and (changes := _find_optimal_changes(current)):
        return Improvement(
            changes,
            "No single action beat this policy, but at γ = 1 a loop can hide a better one. "
            f"It now acts optimally in {format_list(list(changes))}.",
        )
    return Improvement({}, "The policy is already optimal: no action beats it in any state.")


def _find_greedy_changes(current: Result) -> dict[str, str]:
    model = current.model
    q = _build_sort_keys(current.extended_q, model.sign)
    values = _build_sort_keys(current.extended_values, model.sign)
    margin = _compute_error_margin(current)
    changes = {}
    for state, (start, end) in enumerate(pairwise(model.mdp.first_row.tolist())):
        row = max(range(start, end), key=q.__getitem__)
        if _is_better(q[row], values[state], margin) and model.weights[row] != 1:
            changes[model.states[state]] = model.actions[row]
    return changes


def _find_optimal_changes(current: Result) -> dict[str, str]:
    """Return an optimal action for each state whose value is worse than v*."""
    model = current.model
    optimal = solve(model)
    values = _build_sort_keys(current.extended_values, model.sign)
    optimal_values = _build_sort_keys(optimal.extended_values, model.sign)
    margin = _compute_error_margin(current) + _compute_error_margin(optimal)
    return {
        model.states[state]: model.actions[row]
        for state, row in enumerate(optimal.chosen_rows.tolist())
        if _is_better(optimal_values[state], values[state], margin) and model.weights[row] != 1
    }


def _build_sort_keys(values: ExtendedValues, sign: int) -> list[SortKey]:
    return [
        (0, sign * finite) if nonfinite == 0
        else (-2 if math.isnan(nonfinite) else 1 if sign * nonfinite > 0 else -1, 0)
        for finite, nonfinite in zip(values.finite, values.nonfinite.tolist(), strict=True)
    ]  # fmt: skip


def _is_better(candidate: SortKey, current: SortKey, margin: float) -> bool:
    if candidate[0] != current[0]:
        return candidate[0] > current[0]
    if margin:
        return float(candidate[1]) - float(current[1]) > margin
    return candidate[1] > current[1]


def _compute_error_margin(result: Result) -> float:
    """Return the largest apparent improvement that float error could explain."""
    values = result.extended_values
    if values.exact:
        return 0
    rounding_error = bound_rounding_error(result.model.mdp.in_floats, values.finite).max()
    return 2 * (result.error_bound + float(rounding_error))
