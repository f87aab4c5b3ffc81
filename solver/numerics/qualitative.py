"""Where the probability of reaching a set of states is exactly 0 or 1, from the graph alone.

See Baier and Katoen, Principles of Model Checking, section 10.6.1. The targets must be terminal.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from solver.model.sparse_matrix import Indices, Mask
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.end_components import find_end_components
from solver.numerics.reachability import (
    build_partial_policy,
    compute_distances_to,
    extend_policy,
    fill_policy,
    find_almost_sure_set,
)


@dataclass(frozen=True)
class QualitativeSets:
    """The states whose maximum probability of reaching `targets`, or else minimum, is 0 or 1."""

    mdp: SparseMDP
    targets: Mask
    is_maximum: bool

    @cached_property
    def zero_states(self) -> Mask:
        if self.is_maximum or self.is_chain:
            return ~self._find_predecessors(self.targets)
        mdp = self.mdp
        final_rows = find_end_components(mdp, mdp.all_rows).rows | mdp.terminal_rows
        return find_almost_sure_set(mdp, mdp.to_state_mask(final_rows) & ~self.targets)[0]

    @cached_property
    def one_states(self) -> Mask:
        if self.is_maximum and not self.is_chain:
            return find_almost_sure_set(self.mdp, self.targets)[0]
        return ~self._find_predecessors(self.zero_states)

    def find_closed_rows(self, states: Mask) -> Mask:
        """Return the mask of rows that start in `states` and cannot leave them."""
        mdp = self.mdp
        return states[mdp.row_states] & ~mdp.transitions.find_rows_with_columns(~states)

    def build_policy(self) -> Indices:
        """Return a policy that attains each probability of 0 or 1, and any minimum below 1."""
        mdp, policy = self.mdp, self.mdp.first_row[:-1]
        if self.is_chain:
            return policy
        if self.is_maximum:
            start = build_partial_policy(mdp, self.targets[mdp.row_states])
            rows = self.find_closed_rows(self.one_states)
        else:
            start = build_partial_policy(mdp, self.find_closed_rows(self.zero_states))
            rows = mdp.all_rows
        return fill_policy(extend_policy(mdp, rows, start), policy)

    def find_bounded_sets(self, step_count: int) -> tuple[Mask, Mask]:
        """Return the states whose probability within `step_count` steps is 0, and those with 1."""
        mdp = self.mdp
        edges = replace(mdp.transitions, entries=np.ones(len(mdp.transitions.columns)))
        combine = np.logical_or if self.is_maximum else np.logical_and
        possible = certain = self.targets
        for _ in range(min(step_count, mdp.state_count)):
            row_masks = edges @ possible > 0, (edges @ ~certain == 0) & ~mdp.terminal_rows
            possible, certain = (
                self.targets | combine.reduceat(rows, mdp.first_row[:-1]) for rows in row_masks
            )
        return ~possible, certain

    @property
    def is_chain(self) -> bool:
        return not self.mdp.has_choices

    def _find_predecessors(self, states: Mask) -> Mask:
        return np.isfinite(compute_distances_to(self.mdp, self.mdp.all_rows, states))
