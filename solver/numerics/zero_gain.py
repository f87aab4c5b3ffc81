"""End components whose rewards cancel: the gain is exactly 0, though the rewards are not.

Floats cannot tell such a gain from a small positive one, so it is proved in fractions, by a
potential h with r + Ph − h = 0 on each of the component's rows. Using r + Ph − h as the reward
changes no cycle's gain, and lowers every proper policy's values by h (Ng, Harada and Russell,
Policy invariance under reward transformations, 1999). The component then has zero rewards and
collapses into one state, and floats can bound the rest of the model.
"""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from flint import fmpq

from solver.model.sparse_matrix import Floats, Mask, Numbers, zeros_like
from solver.model.sparse_mdp import Reduction, SparseMDP
from solver.numerics import precision
from solver.numerics.bellman import compute_advantages
from solver.numerics.end_components import find_end_components
from solver.numerics.linear_system import solve_reward_process
from solver.numerics.reachability import UNASSIGNED, extend_policy

# An advantage below this ratio of the largest potential may be 0, and is checked in fractions.
ZERO_ADVANTAGE_RATIO = 1e-11
MAX_GUESSED_DENOMINATOR = 10**5


@dataclass(frozen=True)
class ZeroGainComponents:
    """The mask of `rows` of some end components, and a `potential` that cancels their rewards."""

    rows: Mask
    potential: Numbers

    @classmethod
    def create_empty(cls, mdp: SparseMDP) -> "ZeroGainComponents":
        return cls(np.zeros(len(mdp.rewards), dtype=bool), zeros_like(mdp.rewards, mdp.state_count))

    def collapse_components(self, mdp: SparseMDP, rows: Mask) -> Reduction:
        """Restrict `mdp` to `rows`, shape its rewards, and merge each component into one state.

        `rows` must have all of a component's rows or none. A component with no other row is
        dropped, and then no row in `rows` may enter it.
        """
        if not (self.rows & rows).any():
            return mdp.restrict_to_rows(rows)
        labels, remaining_rows = find_end_components(mdp, self.rows).labels, rows & ~self.rows
        has_exit = np.bincount(labels[mdp.row_states[remaining_rows]], minlength=len(labels)) > 0
        return mdp.with_rewards(compute_advantages(mdp, self.potential)).merge_states(
            remaining_rows,
            np.where(has_exit, np.cumsum(has_exit) - 1, -1)[labels],
            may_stop=np.zeros(mdp.state_count, dtype=bool),
        )

    def add_components(
        self, mdp: SparseMDP, reduction: Reduction, new: "ZeroGainComponents"
    ) -> "ZeroGainComponents":
        """Add the `new` components in `reduction.mdp`, a result of `collapse_components`."""
        potential = np.append(new.potential, zeros_like(new.potential, 1))[reduction.state_map]
        return ZeroGainComponents(
            self.rows | mdp.to_row_mask(reduction.original_rows[new.rows]),
            self.potential + potential,
        )


def find_zero_gain_components(mdp: SparseMDP, candidate_rows: Mask) -> ZeroGainComponents | None:
    """Return end components within `candidate_rows` that provably have zero gain, or None.

    The potential is first guessed from floats, since it usually consists of simple fractions.
    Otherwise it is solved for exactly, on components of up to MAX_FALLBACK_STATES states.

    Raises:
        FloatPrecisionError: The potential cannot be estimated in floats.
    """
    float_mdp = mdp.in_floats
    rows = find_end_components(mdp, candidate_rows).rows
    estimate = _compute_potential(float_mdp, rows)
    margin = ZERO_ADVANTAGE_RATIO * np.abs(estimate).max()
    components = find_end_components(
        mdp, rows & (np.abs(compute_advantages(float_mdp, estimate)) <= margin)
    )
    if not components.rows.any():
        return None
    guess = _guess_fractions(np.where(mdp.to_state_mask(components.rows), estimate, 0))
    if verified_components := _verify_potential(mdp, components.rows, guess):
        return verified_components
    sizes = np.bincount(components.labels)[components.labels]
    rows = components.rows & (sizes <= precision.MAX_FALLBACK_STATES)[mdp.row_states]
    return _verify_potential(mdp, rows, _compute_potential(mdp, rows))


def _compute_potential(mdp: SparseMDP, component_rows: Mask) -> Numbers:
    """Return the expected reward until its component's first state, for each state in one."""
    states = mdp.to_state_mask(component_rows)
    labels = find_end_components(mdp, component_rows).labels
    is_root = np.zeros(mdp.state_count, dtype=bool)
    is_root[np.unique(labels, return_index=True)[1]] = True
    policy = extend_policy(mdp, component_rows, np.where(is_root, mdp.first_row[:-1], UNASSIGNED))
    is_active = states & ~is_root
    chain = mdp.apply_deterministic_policy(np.where(is_active, policy, -1))
    rewards = np.where(is_active, chain.rewards, zeros_like(chain.rewards, 1))
    return solve_reward_process(replace(chain, rewards=rewards))


def _guess_fractions(estimates: Floats) -> Numbers:
    distinct_estimates, indices = np.unique(estimates, return_inverse=True)
    fractions = [
        fmpq(*Fraction(estimate).limit_denominator(MAX_GUESSED_DENOMINATOR).as_integer_ratio())
        for estimate in distinct_estimates.tolist()
    ]
    return np.array(fractions, dtype=object)[indices]


def _verify_potential(mdp: SparseMDP, rows: Mask, potential: Numbers) -> ZeroGainComponents | None:
    zero_rows = find_end_components(mdp, rows & (compute_advantages(mdp, potential) == 0)).rows
    if not zero_rows.any():
        return None
    states = mdp.to_state_mask(zero_rows)
    return ZeroGainComponents(zero_rows, np.where(states, potential, zeros_like(potential, 1)))
