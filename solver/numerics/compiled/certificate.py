"""The error bound that one backup proves, whichever method produced the values.

If a backup's changes lie in [low, high], a range that includes 0, then the residuals Bv − v of its
result lie in gain + γ · [low, high]. That holds for Gauss-Seidel too, since each state saw every
value either before or after its change. So v* − v lies in that range divided by 1 − γ (MacQueen,
1966; Porteus, 1971), and so does the difference to the values of the backup's policy.
"""

from typing import NamedTuple

import numpy as np

from solver.model.sparse_matrix import Floats
from solver.numerics.bellman import EPSILON
from solver.numerics.compiled.backup import Summary
from solver.numerics.compiled.caching import kernel
from solver.numerics.compiled.packed_mdp import PackedMDP


class Certificate(NamedTuple):
    """v + `offset` is within the sum of the errors of v*. Iterating reduces only the first."""

    offset: float
    truncation_error: float
    rounding_error: float
    # The truncation error that meets the tolerance, or else is no larger than the rounding error.
    allowed_error: float


@kernel
def certify_backup(mdp: PackedMDP, summary: Summary, gain: float, tolerance: float) -> Certificate:
    """Return the certificate of the values after the backup that gave `summary`."""
    low, high, min_value, max_value, _, checksum = summary
    if not np.isfinite(checksum):
        return Certificate(0.0, np.inf, 0.0, tolerance)
    offset = (gain + mdp.discount * (low + high) / 2) / (1 - mdp.discount)
    truncation_error = mdp.discount * (high - low) / 2 / (1 - mdp.discount)
    max_sum = max(abs(min_value), abs(max_value)) + max(-low, high) + abs(gain)
    rounding_error = bound_rounding_error(mdp, max_sum, max_sum + abs(offset))
    allowed_error = max(tolerance - rounding_error, rounding_error)
    return Certificate(offset, truncation_error, rounding_error, allowed_error)


@kernel
def bound_rounding_error(mdp: PackedMDP, max_sum: float, max_value: float) -> float:
    """Bound the rounding error, given a backup's largest sum and the largest value.

    A row of k entries is summed to within k · ε/2, and its probabilities sum to 1 within 3k · ε/2.
    A reward contributes only through its q, so a large penalty on an unused action adds no error.
    The term in `max_value` covers terminals and the rounding of γ, and the constant covers
    underflow. The error of one backup is amplified by 1/(1 − γ).
    """
    backup_error = EPSILON * ((2 * mdp.max_row_length + 8) * max_sum + 6 * max_value) + 1e-290
    return backup_error / (1 - mdp.discount)


@kernel
def centre_values(mdp: PackedMDP, values: Floats, low: float, high: float) -> None:
    """Centre `values` from [low, high] on 0, and adjust their gain. That reduces rounding error."""
    centre = low / 2 + high / 2
    for state in range(len(values) - 1):
        values[state] -= centre
    values[-1] += (1 - mdp.discount) * centre
