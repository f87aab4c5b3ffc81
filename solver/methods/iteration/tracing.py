"""The iterative algorithms, each recorded as a trace."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from solver.core.result import OptimalResult, Result
from solver.core.solving import evaluate, solve
from solver.core.stepping.recorder import CONVERGENCE_TOLERANCE, record_run
from solver.core.stepping.step import Initial
from solver.methods.iteration.options import Order
from solver.methods.iteration.result import Trace, compute_max_errors
from solver.methods.iteration.run import DEFAULT_DEPTH, Run
from solver.model.model import Model
from solver.model.sparse_matrix import Floats
from solver.numerics.bellman import compute_action_values, find_greedy_rows, maximize_by_state
from solver.type_errors import report_type_errors

# Sweeps are repeated in fractions only if the relative error in floats is at most this.
EXACT_CHECK_TOLERANCE = 1e-12
MAX_EXACT_PRODUCTS = 500_000


@report_type_errors
def value_iteration(
    model: Model,
    sweeps: int | None = None,
    *,
    order: Order = "synchronous",
    initial: Initial | None = None,
) -> Trace:
    """Run value iteration, and record every sweep.

        v_{k+1}(s) = max_a [ r(s,a) + γ Σ p(s'|s,a) v_k(s') ]

    At γ < 1, ‖v_k − v*‖∞ ≤ γ^k ‖v_0 − v*‖∞. At γ = 1 the run need not converge to v*, and the
    trace's `notes` then say so.

    A terminal state is swept like any other, so it has its R(s) from sweep 1. Without `sweeps`, a
    run also stops at 100 sweeps if some exact values are not finite, at 1,000,000 sweeps × states,
    or at 100,000 passes. A synchronous sweep is one pass, and an in-place sweep takes one for each
    state in the longest chain of dependent states.

    Args:
        model: The model. For the objective "min", min replaces max.
        sweeps: The number of sweeps. If None, stop within 1e-6 of v*, at a fixed point, or after at
            most 10,000 sweeps.
        order: "synchronous", or "in_place" to use each new value at once.
        initial: v_0 by state name; omitted states are 0.

    Returns:
        A `Trace` whose row k is v_k.

    Raises:
        ModelError: A setting is invalid, or `sweeps` exceeds the limit.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("student-mdp")["model"])
    >>> trace = value_iteration(model)
    >>> trace.values[:, 0]
    array([ 0., -1., -1.,  6.,  6.])
    >>> trace.summary
    'Exact from sweep 4.'
    """
    return record_traces([Run(model, "value_iteration", order, initial)], sweeps)[0]


@report_type_errors
def policy_evaluation(
    model: Model,
    sweeps: int | None = None,
    *,
    order: Order = "synchronous",
    initial: Initial | None = None,
) -> Trace:
    """Run iterative evaluation of the model's policy π, and record every sweep.

        v_{k+1} = R^π + γ P^π v_k

    At γ < 1, ‖v_k − v_π‖∞ ≤ γ^k ‖v_0 − v_π‖∞.

    Args:
        model: The model, with its policy.
        sweeps: The number of sweeps. If None, stop as `value_iteration` does.
        order: "synchronous", or "in_place" to use each new value at once.
        initial: v_0 by state name; omitted states are 0.

    Returns:
        A `Trace` whose row k is v_k.

    Raises:
        ModelError: A setting is invalid, or `sweeps` exceeds the limit.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("grid-4x4")["model"])
    >>> policy_evaluation(model, sweeps=1, order="in_place").values[1, :4]
    array([ 0.    , -1.    , -1.25  , -1.3125])
    """
    return record_traces([Run(model, "policy_evaluation", order, initial)], sweeps)[0]


@report_type_errors
def policy_iteration(model: Model, sweeps: int | None = None) -> Trace:
    """Alternate exact evaluation and greedy improvement, starting from the model's policy.

    A state switches to its first greedy action, and only for a strict improvement, so the run
    terminates.

    At γ = 1 an improper initial policy is replaced, with a note. Where no policy terminates, it is
    kept if its value is finite, and otherwise replaced by an optimal one. An improvement can close
    a cycle of positive gain, whose values are infinite. If no greedy action improves, states with
    negative values switch to a zero-reward cycle if they have one.

    Args:
        model: The model, with its initial policy.
        sweeps: The number of improvements. If None, run to convergence. The last row is repeated if
            the run terminates sooner.

    Returns:
        A `Trace` whose row k is the exact values of policy k.

    Raises:
        ModelError: `sweeps` is negative or exceeds the limit.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("student-mdp")["model"])
    >>> policy_iteration(model).values[:, 2].round(2)
    array([ 7.38, 10.  ])
    """
    return record_traces([Run(model, "policy_iteration")], sweeps)[0]


@report_type_errors
def truncated_policy_iteration(
    model: Model,
    sweeps: int | None = None,
    *,
    depth: int = DEFAULT_DEPTH,
    order: Order = "synchronous",
    initial: Initial | None = None,
) -> Trace:
    """Run truncated (modified) policy iteration, and record every round.

    v_{k+1} = (B_π)^depth v_k, where π is greedy for v_k. At γ < 1 it converges to v*.

    Args:
        model: The model.
        sweeps: The number of rounds. If None, stop as `value_iteration` does.
        depth: The evaluation sweeps per round, from 1 to 1,000. 1 gives value iteration.
        order: "synchronous", or "in_place" to use each new value at once.
        initial: v_0 by state name; omitted states are 0.

    Returns:
        A `Trace` whose row k is v_k.

    Raises:
        ModelError: A setting is invalid, or `sweeps` exceeds the limit.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("student-mdp")["model"])
    >>> truncated_policy_iteration(model, depth=1).values[:, 0]
    array([ 0., -1., -1.,  6.,  6.])
    """
    run = Run(model, "truncated_policy_iteration", order, initial, depth)
    return record_traces([run], sweeps)[0]


@report_type_errors
def compare(
    model: Model, *, depth: int = DEFAULT_DEPTH, initial: Initial | None = None
) -> list[Trace]:
    """Run four algorithms on one model, to compare their convergence.

    Args:
        model: The model.
        depth: The sweeps per round of truncated policy iteration.
        initial: v_0 by state name; omitted states are 0.

    Returns:
        The traces of synchronous value iteration, in-place value iteration, truncated policy
        iteration and policy iteration.

    Raises:
        ModelError: `depth` or `initial` is invalid.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("student-mdp")["model"])
    >>> compare(model)[-1].summary
    'Exact from policy 1.'
    """
    runs = [
        Run(model, "value_iteration", "synchronous", initial),
        Run(model, "value_iteration", "in_place", initial),
        Run(model, "truncated_policy_iteration", "synchronous", initial, depth),
        Run(model, "policy_iteration"),
    ]
    return record_traces(runs)


def record_traces(runs: Sequence[Run], sweeps: int | None = None) -> list[Trace]:
    """Record `runs`, which must share their exact values, so that these are computed once."""
    optimal = solve(runs[0].model)
    target = optimal if runs[0].optimises else evaluate(optimal.model)
    return [_record_trace(run, target, optimal, sweeps) for run in runs]


def _record_trace(run: Run, target: Result, optimal: OptimalResult, sweeps: int | None) -> Trace:
    values = record_run(run.iterate_rows(), target.values, sweeps, run.passes_per_row)
    exact_from = _find_first_exact_sweep(run, values, target)
    return Trace(
        run, values, target, exact_from, _find_first_optimal_sweep(values, target, optimal)
    )


def _find_first_exact_sweep(run: Run, values: Floats, target: Result) -> int | None:
    """Verify in fractions: floats cannot represent 13.55, and reach any limit by rounding."""
    exact = target.extended_values
    if not exact.exact or exact.nonfinite.any():
        return None
    is_close = (
        compute_max_errors(values, target.values) <= EXACT_CHECK_TOLERANCE * np.abs(values).max()
    )
    first = int(is_close.argmax())
    product_count = len(run.model.mdp.transitions.entries) + run.passes_per_row * values.shape[1]
    if not is_close[-1] or first * run.sweeps_per_row * product_count > MAX_EXACT_PRODUCTS:
        return None
    if run.algorithm == "policy_iteration":
        exact_row = run.model.sign * next(islice(run.iterate_stages(), first, None)).values.finite
    else:
        exact_row = next(islice(run.iterate_sweeps(exact=True), first * run.sweeps_per_row, None))
    return first if exact_row.dtype == object and (exact_row == exact.finite).all() else None


def _find_first_optimal_sweep(values: Floats, target: Result, optimal: OptimalResult) -> int | None:
    model, optimal_rows = optimal.model, optimal.best_rows
    mdp = model.maximization_mdp.in_floats
    # At γ = 1, optimal actions that are greedy for wrong values may be improper and miss v*.
    has_wrong_limit = (
        mdp.discount == 1 and compute_max_errors(values[-1], target.values) > CONVERGENCE_TOLERANCE
    )
    if (
        optimal_rows.all()
        or not np.isfinite(optimal.values).all()
        or (has_wrong_limit and target is optimal)
    ):
        return None
    # A sweep's greedy actions are optimal if its errors' span is under the smallest action gap.
    q = compute_action_values(mdp, model.sign * np.nan_to_num(target.values, posinf=0, neginf=0))
    max_q = maximize_by_state(mdp, q)[mdp.row_states]
    gap = (max_q - q)[~optimal_rows].min() if np.isfinite(target.values).all() else 0
    with np.errstate(invalid="ignore"):
        spans = np.ptp(values - target.values, axis=1)
    uncertain_sweeps = np.flatnonzero(~(2 * spans < gap))
    for sweep in uncertain_sweeps[::-1].tolist():
        if (find_greedy_rows(mdp, model.sign * values[sweep]) & ~optimal_rows).any():
            return sweep + 1 if sweep + 1 < len(values) else None
    return 0
