"""Classifies each state's value at γ = 1 as finite, infinite or undefined.

Zero-reward end components must already be collapsed into terminal rows, so that every remaining
cycle has positive gain, has negative gain, or oscillates with gain 0.
"""

from dataclasses import dataclass

import numpy as np

from solver.model.sparse_matrix import Floats, Mask
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.end_components import find_end_components
from solver.numerics.positive_gain import analyse_gains
from solver.numerics.reachability import compute_distances_to, find_almost_sure_set
from solver.numerics.zero_gain import ZeroGainComponents


@dataclass(frozen=True)
class ValueClassification:
    """`nonfinite` is 0, inf, -inf or nan for each state. The masks are of rows."""

    nonfinite: Floats
    # Rows with which a state can attain its value; all its rows if the value is undefined.
    viable_rows: Mask
    positive_gain_rows: Mask
    negative_gain_rows: Mask
    oscillating_rows: Mask
    zero_gain: ZeroGainComponents | None = None


def classify_states(mdp: SparseMDP) -> ValueClassification:
    """Classify each state by the best total reward that is defined.

    A total exceeds -inf only if the policy almost surely reaches a terminal row or a positive-gain
    cycle, and is inf if it can reach such a cycle. Otherwise it is -inf if the policy almost surely
    reaches a terminal row or a negative-gain cycle. If neither holds, it is undefined.
    """
    no_rows = ~mdp.all_rows
    components, positive_rows, zero_gain = None, no_rows, None
    # Without a positive reward, every cycle has negative gain, and one graph search often suffices.
    if (mdp.rewards[~mdp.terminal_rows] > 0).any():
        components = find_end_components(mdp, mdp.all_rows)
        if not components.rows.any():
            all_finite = np.zeros(mdp.state_count)
            return ValueClassification(all_finite, mdp.all_rows, no_rows, no_rows, no_rows)
        positive_rows, zero_gain = analyse_gains(mdp, components)
    bounded_below, viable_rows = find_almost_sure_set(
        mdp, mdp.to_state_mask(mdp.terminal_rows | positive_rows)
    )
    unbounded = np.isfinite(
        compute_distances_to(mdp, viable_rows, mdp.to_state_mask(positive_rows))
    )
    nonfinite = np.where(unbounded, np.inf, 0.0)
    if bounded_below.all():
        return ValueClassification(
            nonfinite, viable_rows, positive_rows, no_rows, no_rows, zero_gain
        )

    components = components or find_end_components(mdp, mdp.all_rows)
    negative_rows = analyse_gains(mdp.with_rewards(-mdp.rewards), components).positive_rows
    defined_states, defined_rows = find_almost_sure_set(
        mdp, mdp.to_state_mask(mdp.terminal_rows | negative_rows)
    )
    nonfinite = np.where(bounded_below, nonfinite, np.where(defined_states, -np.inf, np.nan))
    minus_infinity_rows = (nonfinite == -np.inf)[mdp.row_states]
    undefined_rows = np.isnan(nonfinite)[mdp.row_states]
    viable_rows = viable_rows | (minus_infinity_rows & defined_rows) | undefined_rows
    return ValueClassification(
        nonfinite,
        viable_rows,
        positive_rows,
        negative_rows & minus_infinity_rows,
        components.rows & undefined_rows,
        zero_gain,
    )
