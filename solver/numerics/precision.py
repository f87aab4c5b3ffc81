"""Chooses the arithmetic: fractions where feasible, and otherwise floats with an error bound.

The MDP must have γ < 1, or else have a proper policy and no positive-gain cycle.
"""

import math
from contextlib import suppress

import numpy as np

from solver.diagnostics import TooLargeError
from solver.model.sparse_matrix import Numbers, to_fractions
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.bellman import EPSILON, compute_advantages
from solver.numerics.float_solver import (
    MIN_DIRECT_DISCOUNT,
    Optimum,
    compute_float_spacing,
    find_starting_policy,
    solve_in_floats,
)
from solver.numerics.linear_system import FloatPrecisionError
from solver.numerics.long_episodes import solve_long_episodes
from solver.numerics.policy_iteration import (
    ImproperPolicyError,
    build_initial_policy,
    run_policy_iteration,
)

MAX_EXACT_STATES = 256
# An exact solve costs about states³ × the bits of an entry. This admits 64 bits at 200 states.
MAX_EXACT_WORK = 64 * 200**3
# Up to this size, a slow exact solve is the fallback when floats miss the tolerance.
MAX_FALLBACK_STATES = 1500
# Below this size, a warm start in floats costs as much as the exact iterations that it saves.
MIN_WARM_START_STATES = 16
MAX_REFINEMENTS = 6
# Refinement has stalled if a correction exceeds this ratio of the previous one.
STALL_RATIO = 0.5
# A bound within this many float spacings of the largest value is as good as an exact result.
MAX_SPACINGS = 2
# With very long episodes, this fraction of the largest value is preferred to a slow exact solve.
MAX_ANCHORED_BOUND = 1e-9
# Refinement converges quickly from a bound within this fraction of the largest value.
REFINABLE_BOUND = 1e-2
# Fractions grow at every stage of backward induction. These limit their bit length,
# and the total bits processed.
MAX_INDUCTION_BITS = 4_000
MAX_INDUCTION_WORK = 1_000_000_000


def compute_optimum(mdp: SparseMDP, tolerance: float) -> Optimum:
    """Compute v* and an optimal policy.

    The error bound is 0 in fractions. It exceeds `tolerance` only if the values are too large for
    floats to hold them that closely, or floats miss it and the exact fallback is unavailable.

    Raises:
        TooLargeError: Floats give no finite bound, and the exact fallback is unavailable.
    """
    if not is_exact_solve_feasible(mdp):
        # For a document, full precision costs less than parsing did, and separates near-ties.
        optimum = solve_in_floats(mdp, tolerance, 0.0 if mdp.exact else tolerance)
        if optimum and optimum.error_bound <= tolerance:
            return _snap_to_zero(mdp, optimum, tolerance)
        if anchored_optimum := _solve_with_anchors(mdp, tolerance, optimum):
            return _snap_to_zero(mdp, anchored_optimum, tolerance)
        if optimum := _refine_optimum(mdp, tolerance, optimum):
            optimum = _snap_to_zero(mdp, optimum, tolerance)
            if _is_accurate(optimum, tolerance) or not _has_exact_fallback(mdp):
                return optimum
        check_exact_fallback(mdp)
    policy = build_initial_policy(mdp)
    if mdp.state_count >= MIN_WARM_START_STATES and mdp.has_choices:
        with suppress(FloatPrecisionError, ImproperPolicyError):
            policy = run_policy_iteration(mdp.in_floats, policy).policy
    latest = run_policy_iteration(mdp, policy)
    return Optimum(latest.values, latest.policy, 0.0)


def is_exact_solve_feasible(mdp: SparseMDP) -> bool:
    if not mdp.exact or mdp.state_count > MAX_EXACT_STATES:
        return False
    entry_bits = max((entry.height_bits() for entry in mdp.transitions.entries), default=0)
    return bool(mdp.state_count**3 * (entry_bits + mdp.discount.height_bits()) <= MAX_EXACT_WORK)


def is_exact_induction_feasible(mdp: SparseMDP, final_values: Numbers, stages: int) -> bool:
    """Return True if `stages` backups from `final_values` are affordable in fractions."""
    if not mdp.exact or final_values.dtype != object or mdp.state_count > MAX_EXACT_STATES:
        return False
    probabilities = mdp.transitions.entries
    bits = stages * (_count_denominator_bits(probabilities) + mdp.discount.height_bits())
    bits += _count_denominator_bits(np.concatenate((mdp.rewards, final_values)))
    return bool(
        bits <= MAX_INDUCTION_BITS and bits * stages * len(probabilities) <= MAX_INDUCTION_WORK
    )


def _count_denominator_bits(fractions: Numbers) -> int:
    """Return the bit length of the common denominator of `fractions`."""
    return math.lcm(*{int(fraction.q) for fraction in fractions}).bit_length()


def check_exact_fallback(mdp: SparseMDP) -> None:
    """Raise TooLargeError unless `mdp` is in fractions and within MAX_FALLBACK_STATES."""
    if not _has_exact_fallback(mdp):
        raise TooLargeError.from_message(
            "The values cannot be computed in float64: the model has cycles whose rewards cancel "
            "almost exactly, or its expected number of steps is too large. Exact fractions are "
            f"limited to {MAX_FALLBACK_STATES:,} states. Try a smaller discount.",
            ["discount"],
        )


def _has_exact_fallback(mdp: SparseMDP) -> bool:
    return mdp.exact and mdp.state_count <= MAX_FALLBACK_STATES


def _solve_with_anchors(mdp: SparseMDP, tolerance: float, first: Optimum | None) -> Optimum | None:
    """Return the solution for long episodes, if `first` is too coarse to refine and it is tight."""
    if float(mdp.discount) < MIN_DIRECT_DISCOUNT or _is_within(first, tolerance, REFINABLE_BOUND):
        return None
    with suppress(FloatPrecisionError):
        optimum = solve_long_episodes(mdp, find_starting_policy(mdp))
        if _is_within(optimum, tolerance, MAX_ANCHORED_BOUND):
            return optimum
    return None


def _is_within(optimum: Optimum | None, tolerance: float, relative_bound: float) -> bool:
    """Return True if the bound meets `tolerance`, or `relative_bound` × the largest value."""
    return optimum is not None and optimum.error_bound <= max(
        tolerance, relative_bound * float(np.abs(optimum.values).max())
    )


def _is_accurate(optimum: Optimum, tolerance: float) -> bool:
    """Return True if the bound meets `tolerance`, or is due to the size of the values alone."""
    return _is_within(optimum, tolerance, MAX_SPACINGS * EPSILON)


def _refine_optimum(mdp: SparseMDP, tolerance: float, first: Optimum | None) -> Optimum | None:
    """Refine `first` while its bound exceeds `tolerance`. Return None if that stays infinite.

    The error is the v* of the MDP whose rewards are the advantages. These are small and computed in
    fractions, so each refinement gains about as many digits as the first solve.
    """
    best = correction = first
    total: Numbers | int = 0
    for refinement_index in range(MAX_REFINEMENTS if mdp.exact else 0):
        if best is None or correction is None or best.error_bound <= tolerance:
            break
        # Rounding the total to floats would bring back a residual of the same size each time.
        total = total + to_fractions(correction.values)
        previous_size = np.abs(correction.values).max()
        error_mdp = mdp.with_rewards(compute_advantages(mdp, total))
        if (correction := solve_in_floats(error_mdp, tolerance, 0.0, correction.policy)) is None:
            break
        values = (total + to_fractions(correction.values)).astype(float)
        error_bound = correction.error_bound + compute_float_spacing(values)
        if error_bound <= best.error_bound:
            best = Optimum(values, correction.policy, error_bound)
        if correction.error_bound <= tolerance / 2 and _is_accurate(best, tolerance):
            break
        if refinement_index > 0 and np.abs(correction.values).max() > STALL_RATIO * previous_size:
            break
    return best if best is not None and math.isfinite(best.error_bound) else None


def _snap_to_zero(mdp: SparseMDP, optimum: Optimum, tolerance: float) -> Optimum:
    """Set a document's values within the bound of 0, such as -3e-14, to 0, and widen the bound."""
    if not mdp.exact or 2 * optimum.error_bound > tolerance:
        return optimum
    negligible_values = np.where(np.abs(optimum.values) <= optimum.error_bound, optimum.values, 0)
    return Optimum(
        optimum.values - negligible_values,
        optimum.policy,
        optimum.error_bound + np.abs(negligible_values).max().item(),
    )
