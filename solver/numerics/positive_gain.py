"""Finds cycles with positive gain (average reward), which make an undiscounted value infinite."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from solver.model.sparse_matrix import Indices, Mask
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.bellman import bound_rounding_error, compute_advantages
from solver.numerics.end_components import EndComponents, find_end_components
from solver.numerics.linear_system import FloatPrecisionError
from solver.numerics.policy_iteration import (
    ImproperPolicyError,
    build_initial_policy,
    run_policy_iteration,
)
from solver.numerics.precision import MIN_WARM_START_STATES, check_exact_fallback
from solver.numerics.reachability import build_partial_policy, extend_policy
from solver.numerics.zero_gain import ZeroGainComponents, find_zero_gain_components

TRIAL_DISCOUNTS = (1 - 1e-3, 1 - 1e-6, 1 - 1e-9, 1 - 1e-12)


class GainAnalysis(NamedTuple):
    """A positive-gain cycle in each end component that has one, and some zero-gain components."""

    positive_rows: Mask
    zero_gain: ZeroGainComponents


def analyse_gains(mdp: SparseMDP, components: EndComponents) -> GainAnalysis:
    """Decide which of `components` contain a cycle of positive gain.

    Raises:
        TooLargeError: Floats cannot decide a component, and it is too large for fractions.
    """
    labels = components.labels[mdp.row_states]
    positive_rows, negative_rows = (
        components.rows & rows for rows in (mdp.rewards > 0, mdp.rewards < 0)
    )
    mixed_sign_rows = components.rows & np.isin(
        labels, np.intersect1d(labels[positive_rows], labels[negative_rows])
    )
    search = _CycleSearch(mdp, labels, mixed_sign_rows)
    if mdp.state_count >= MIN_WARM_START_STATES or not mdp.exact:
        with suppress(FloatPrecisionError):
            search.search_in_floats()
    search.search_in_fractions()
    cycle_rows = _find_cycles_through(mdp, components.rows, positive_rows & ~mixed_sign_rows)
    cycle_rows |= _find_cycles_through(mdp, search.zero_gain.rows, search.cycle_rows)
    return GainAnalysis(cycle_rows, search.zero_gain)


def _find_cycles_through(mdp: SparseMDP, neutral_rows: Mask, gaining_rows: Mask) -> Mask:
    """Complete `gaining_rows` to cycles with `neutral_rows`, which must not reduce the gain."""
    if not gaining_rows.any():
        return gaining_rows.copy()
    policy = extend_policy(mdp, neutral_rows, build_partial_policy(mdp, gaining_rows))
    return find_end_components(mdp, mdp.to_row_mask(policy)).rows


class _CycleSearch:
    """The search of the end components that have rewards of both signs, all at once.

    `labels` has each row's component. `cycle_rows` omits the rows that cross `zero_gain`.
    """

    def __init__(self, mdp: SparseMDP, labels: Indices, undecided_rows: Mask) -> None:
        self.mdp, self.labels, self.undecided_rows = mdp, labels, undecided_rows
        self.cycle_rows = np.zeros(len(mdp.rewards), dtype=bool)
        self.zero_gain = ZeroGainComponents.create_empty(mdp)

    def search_in_floats(self) -> None:
        """Search for values that certify each component's result despite rounding error.

        For any values, a cycle's gain is the mean of its advantages. So its gain is positive if
        they are all positive, and no cycle's is if all are negative. As γ → 1, the advantages of
        the discounted optimal policy converge to the optimal gain.
        """
        for discount in TRIAL_DISCOUNTS:
            while self.undecided_rows.any() and self._try_discount(discount):
                pass

    def search_in_fractions(self) -> None:
        """From stopping everywhere, policy iteration creates a cycle iff one has positive gain."""
        for label in np.unique(self.labels[self.undecided_rows]):
            component = self.mdp.restrict_to_rows(
                self.undecided_rows & (self.labels == label), may_stop=True
            )
            check_exact_fallback(component.mdp)
            try:
                run_policy_iteration(component.mdp, component.mdp.first_row[:-1])
            except ImproperPolicyError as error:
                self.cycle_rows[component.original_rows[error.rows]] = True

    def _try_discount(self, discount: float) -> bool:
        """Decide what `discount` can. Return True if zero-gain components were collapsed."""
        reduction = self.zero_gain.collapse_components(self.mdp, self.undecided_rows)
        rows, labels = reduction.original_rows, self.labels[reduction.original_rows]
        if not len(rows):
            self.undecided_rows = np.zeros_like(self.undecided_rows)
            return False
        mdp = reduction.mdp.in_floats
        optimum = run_policy_iteration(replace(mdp, discount=discount), build_initial_policy(mdp))
        policy_rows = mdp.to_row_mask(optimum.policy)
        advantages = compute_advantages(mdp, optimum.values)
        rounding_error = bound_rounding_error(mdp, optimum.values) + mdp.reward_error
        cycle_rows = find_end_components(mdp, policy_rows & (advantages > rounding_error)).rows
        self.cycle_rows[rows[cycle_rows]] = True
        undecided_labels = np.setdiff1d(labels[~(advantages < -rounding_error)], labels[cycle_rows])
        self.undecided_rows = self.undecided_rows & np.isin(self.labels, undecided_labels)
        if not self.mdp.exact or not len(undecided_labels):
            return False

        # A row of the optimal policy has an advantage of (1 − γ) Pv, so it is within this margin.
        margin = 2 * (1 - discount) * np.abs(optimum.values).max() + rounding_error
        is_undecided = np.isin(labels, undecided_labels)
        for candidate_rows in (advantages >= -margin, policy_rows):
            components = find_zero_gain_components(reduction.mdp, candidate_rows & is_undecided)
            if components:
                self.zero_gain = self.zero_gain.add_components(self.mdp, reduction, components)
                return True
        return False
