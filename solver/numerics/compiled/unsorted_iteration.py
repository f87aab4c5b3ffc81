"""Modified policy iteration in the states' given order, which has almost no set-up cost."""

import math

import numpy as np

from solver.model.sparse_matrix import Floats
from solver.numerics.bellman import EPSILON
from solver.numerics.compiled.backup import Summary, allocate_row_bounds
from solver.numerics.compiled.caching import jitable, kernel
from solver.numerics.compiled.certificate import Certificate, centre_values, certify_backup
from solver.numerics.compiled.evaluation import evaluate_policy
from solver.numerics.compiled.krylov import allocate_vectors
from solver.numerics.compiled.packed_mdp import PackedMDP, UnsignedIndices
from solver.numerics.compiled.sweeps import Sweep
from solver.numerics.compiled.system import allocate_system, load_policy
from solver.numerics.compiled.threads import back_up

MAX_ROUNDS = 32
# While more than this fraction of the states switches, evaluations have the smaller sweep limit.
SETTLED_SWITCH_RATIO, UNSETTLED_SWEEP_LIMIT, SETTLED_SWEEP_LIMIT = 0.002, 12, 48
# An evaluation shrinks the changes by the fraction of states that switched, within this range.
MIN_TARGET_RATIO, MAX_TARGET_RATIO = 0.02, 0.2
# Sorting pays if a sweep shrinks the logarithm of the changes by less than this, on average.
MIN_SWEEP_RATE = 0.21
# The progress that may be missing at first, since sorting needlessly costs more than sorting late.
INITIAL_SURPLUS = 1.5
# Sorting gains less when rows are long, and when discounting alone ends the sweeps soon.
MIN_LONG_ROW_SWEEP_RATE, MAX_SHORT_HORIZON = 0.02, 25
# In this many rounds, the switch count or the error must at least halve.
CHECK_INTERVAL = 4


@kernel
def initialise_values(mdp: PackedMDP, values: Floats, policy: UnsignedIndices) -> tuple[float, int]:
    """Back up a constant lower bound on v*, which needs no transitions.

    Return the largest change, and the number of states that changed.
    """
    first_row, starts, _, _, rewards, discount, _, _ = mdp
    low, high = np.inf, -np.inf
    for state in range(np.uint64(len(policy))):
        best_reward, best_row = -np.inf, first_row[state]
        for row in range(first_row[state], first_row[state + np.uint64(1)]):
            reward = rewards[row] * (1 - discount * (starts[row] == starts[row + np.uint64(1)]))
            best_row = np.uint32(row) if reward > best_reward else best_row
            best_reward = max(best_reward, reward)
        values[state], policy[state] = best_reward, best_row
        low, high = min(low, best_reward), max(high, best_reward)
    changed_count = 0
    for index in range(len(policy)):
        values[index] -= low
        changed_count += values[index] > 0
    values[-1] = low
    return high - low, changed_count


@jitable
def iterate_unsorted(
    mdp: PackedMDP, values: Floats, policy: UnsignedIndices, span: float, tolerance: float
) -> tuple[bool, Certificate]:
    """Improve `values` and `policy`, whose last backup had changes within a range of `span`.

    Return whether they converged before progress became slow, and their last certificate.
    """
    state_count, discount = len(policy), mdp.discount
    system, bounds = allocate_system(mdp), allocate_row_bounds(mdp)
    vectors, no_workspace = allocate_vectors(len(values)), np.empty(0)
    min_rate = MIN_LONG_ROW_SWEEP_RATE if system.has_long_rows else MIN_SWEEP_RATE
    is_long_horizon = MAX_SHORT_HORIZON * (1 - discount) < 1
    certificate = Certificate(0.0, np.inf, 0.0, tolerance)
    switch_count, checked_switch_count, checked_span = state_count, state_count, span
    surplus_progress = INITIAL_SURPLUS
    for round_index in range(MAX_ROUNDS):
        # An absorbing state fixes the gain, so it leaves no constant to deflate.
        feedback = 0.0 if load_policy(mdp, policy, system, state_count) else discount / state_count
        target_change, sweep_limit = _plan_evaluation(span, switch_count / state_count)
        sweep_count, ratio = evaluate_policy(
            Sweep(system, state_count, feedback, no_workspace),
            values,
            vectors,
            max(target_change, certificate.allowed_error * (1 - discount)),
            sweep_limit,
        )
        surplus_progress += -math.log(max(ratio, EPSILON)) - min_rate * sweep_count
        if is_long_horizon and sweep_count >= sweep_limit and not surplus_progress >= 0:
            break
        summary = back_up(mdp, values, policy, bounds)
        certificate = certify_backup(mdp, summary, values[-1], tolerance)
        if _has_converged(certificate, summary, values[-1], tolerance):
            return True, certificate
        if certificate.rounding_error > tolerance / 4:
            centre_values(mdp, values, summary.min_value, summary.max_value)
        span, switch_count = summary.max_change - summary.min_change, summary.switch_count
        if round_index % CHECK_INTERVAL == 0:
            has_progressed = 2 * switch_count < checked_switch_count or 2 * span < checked_span
            if round_index and not has_progressed:
                break
            checked_switch_count, checked_span = switch_count, span
    return False, certificate


@jitable
def _plan_evaluation(span: float, switch_ratio: float) -> tuple[float, int]:
    """Return the target change and the sweep limit. While states switch, accuracy is wasted."""
    target_ratio = (
        min(max(switch_ratio, MIN_TARGET_RATIO), MAX_TARGET_RATIO) if switch_ratio else 0.0
    )
    is_settled = switch_ratio <= SETTLED_SWITCH_RATIO
    return target_ratio * span / 2, SETTLED_SWEEP_LIMIT if is_settled else UNSETTLED_SWEEP_LIMIT


@jitable
def _has_converged(
    certificate: Certificate, summary: Summary, gain: float, tolerance: float
) -> bool:
    """Return True if the bound meets `tolerance`, or neither iterating nor centring improves it."""
    _, truncation_error, rounding_error, allowed_error = certificate
    is_centred = summary.min_value <= abs(gain) and summary.max_value >= -abs(gain)
    return truncation_error <= allowed_error and (is_centred or 2 * rounding_error <= tolerance)
