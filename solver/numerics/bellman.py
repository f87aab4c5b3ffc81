"""The Bellman backup, q(s,a) = r(s,a) + γ Σ p(s'|s,a) v(s'), and its rounding error."""

import numpy as np

from solver.model.sparse_matrix import Floats, Indices, Mask, Numbers, zeros_like
from solver.model.sparse_mdp import SparseMDP

EPSILON = float(np.finfo(float).eps)
# An absolute error term for underflow, which a relative bound does not cover.
UNDERFLOW_MARGIN = 1e-290
# Up to this many actions a state, a scattered maximum is several times faster than `reduceat`.
MAX_SCATTERED_ACTIONS = 8
# With fewer rows, its fixed cost is higher than all of `reduceat`.
MIN_SCATTERED_ROWS = 500


def compute_action_values(mdp: SparseMDP, values: Numbers) -> Numbers:
    """Return q(s,a) = r(s,a) + γ Σ p(s'|s,a) v(s') for each row, where v is `values`."""
    q: Numbers = mdp.rewards + (mdp.transitions @ values) * mdp.discount
    return q


def maximize_by_state(mdp: SparseMDP, q: Numbers) -> Numbers:
    """Return max_a q(s,a) for each state."""
    is_scattered = MIN_SCATTERED_ROWS <= len(q) <= MAX_SCATTERED_ACTIONS * mdp.state_count
    if not is_scattered or q.dtype != float or q.ndim > 1:
        return np.maximum.reduceat(q, mdp.first_row[:-1])
    maxima = q[mdp.first_row[:-1]]
    with np.errstate(invalid="ignore"):
        np.maximum.at(maxima, mdp.row_states, q)
    return maxima


def find_best_rows(mdp: SparseMDP, q: Numbers, margin: Numbers | float = 0) -> Mask:
    """Return the mask of rows whose `q` is within `margin` of their state's maximum."""
    best: Mask = q + margin >= maximize_by_state(mdp, q)[mdp.row_states]
    return best


def find_greedy_policy(mdp: SparseMDP, q: Numbers) -> Indices:
    """Return each state's first row that maximises `q`."""
    return mdp.find_first_rows(find_best_rows(mdp, q))


def find_greedy_rows(mdp: SparseMDP, values: Numbers) -> Mask:
    """Return the mask of rows that are greedy for `values`, up to rounding error."""
    return find_best_rows(
        mdp, compute_action_values(mdp, values), 2 * bound_rounding_error(mdp, values)
    )


def compute_advantages(mdp: SparseMDP, values: Numbers) -> Numbers:
    """Return the advantage q(s,a) − v(s) of each row, where v is `values`."""
    advantages: Numbers = compute_action_values(mdp, values) - values[mdp.row_states]
    return advantages


def bound_rounding_error(mdp: SparseMDP, values: Numbers) -> Numbers:
    """Bound the rounding error in each row's q or advantage. It is 0 for fractions.

    The error in a sum of k products is at most k · ε/2 times the sum of their magnitudes (Higham,
    Accuracy and Stability of Numerical Algorithms, section 3.1). The extra terms cover the other
    three operations, and the rounding of the model's numbers to floats.
    """
    if mdp.exact:
        return zeros_like(mdp.rewards, len(mdp.rewards))
    magnitudes = np.abs(mdp.rewards) + mdp.transitions @ np.abs(values)
    magnitudes += np.abs(values)[mdp.row_states]
    relative_errors = (mdp.transitions.row_lengths + 8) * (EPSILON / 2)
    error_bounds: Floats = relative_errors * magnitudes + UNDERFLOW_MARGIN
    return error_bounds
