"""Removes the rows that can enter a trap: a set of states that has no goal and cannot be left.

The fixed-point loops for end components and almost-sure reachability would do the same, but with
one pass over the whole model for each trap in a sequence. Local searches find the small traps
(Chatterjee and Henzinger, Faster and dynamic algorithms for maximal end-component decomposition,
2011), and so each further pass removes a large one.
"""

import numpy as np

from solver.model.sparse_matrix import Mask, compute_offsets
from solver.model.sparse_mdp import SparseMDP

# Most models reach the fixed point within this many passes, which cost less than local searches.
PLAIN_PASSES = 3
# A search visits at most this many transitions for each pass so far.
WORK_PER_PASS = 8


def prune_traps(
    mdp: SparseMDP, rows: Mask, removed_rows: Mask, goals: Mask, pass_count: int
) -> Mask:
    """Remove from `rows` those that can enter a small trap from outside it, repeatedly.

    Args:
        mdp: The MDP.
        rows: The mask of rows that remain.
        removed_rows: The rows that the last pass removed, whose states may now be in a trap.
        goals: The states that are in no trap.
        pass_count: The number of passes so far. The size of the traps sought grows with it.
    """
    if pass_count <= PLAIN_PASSES:
        return _prune_dead_ends(mdp, rows, goals)
    search = _TrapSearch(mdp, rows, goals, max_work=WORK_PER_PASS * pass_count)
    pending_states = np.flatnonzero(mdp.to_state_mask(removed_rows)).tolist()
    while pending_states:
        pending_states += search.remove_rows_into(search.find_trap(pending_states.pop()))
    return _prune_dead_ends(mdp, np.array(search.is_row_active), goals)


class _TrapSearch:
    """The graph of the active rows, in lists, since the searches visit one state at a time."""

    def __init__(self, mdp: SparseMDP, rows: Mask, goals: Mask, max_work: int) -> None:
        matrix = mdp.transitions
        self.is_row_active: list[bool] = rows.tolist()
        self._max_work, self._is_goal = max_work, goals.tolist()
        self._is_trapped = [False] * mdp.state_count
        self._first_row, self._row_states = mdp.first_row.tolist(), mdp.row_states.tolist()
        self._starts, self._columns = matrix.starts.tolist(), matrix.columns.tolist()
        incoming = matrix.transpose()
        self._incoming_starts = incoming.starts.tolist()
        self._incoming_rows = incoming.columns.tolist()

    def find_trap(self, start: int) -> set[int]:
        """Return the states reachable from `start` if they are a small new trap, or else none."""
        if self._is_trapped[start]:
            return set()
        reached, stack, work = {start}, [start], 0
        while stack:
            state = stack.pop()
            first_row, end_row = self._first_row[state : state + 2]
            work += self._starts[end_row] - self._starts[first_row]
            if self._is_goal[state] or work > self._max_work:
                return set()
            for row in range(first_row, end_row):
                if self.is_row_active[row]:
                    successors = {*self._columns[self._starts[row] : self._starts[row + 1]]}
                    stack += successors - reached
                    reached |= successors
        return reached

    def remove_rows_into(self, trap: set[int]) -> list[int]:
        """Deactivate the rows that enter `trap` from outside it, and return their states."""
        sources = []
        for state in trap:
            self._is_trapped[state] = True
            start, end = self._incoming_starts[state : state + 2]
            for row in self._incoming_rows[start:end]:
                if self.is_row_active[row] and self._row_states[row] not in trap:
                    self.is_row_active[row] = False
                    sources.append(self._row_states[row])
        return sources


def _prune_dead_ends(mdp: SparseMDP, rows: Mask, goals: Mask) -> Mask:
    """Prune the traps of one state, by counting each state's rows that leave it."""
    matrix = mdp.transitions
    edge_mask = rows[matrix.rows] & (matrix.columns != mdp.row_states[matrix.rows])
    out_degrees = (
        np.bincount(
            mdp.row_states[matrix.find_rows_with_entries(edge_mask)], minlength=mdp.state_count
        )
        + goals
    )
    targets = matrix.columns[edge_mask]
    in_degrees = np.bincount(targets, minlength=mdp.state_count)
    dead_ends = np.flatnonzero((out_degrees == 0) & (in_degrees > 0)).tolist()
    if not dead_ends:
        return rows
    incoming_rows = matrix.rows[edge_mask][np.argsort(targets, kind="stable")].tolist()
    starts, row_states = compute_offsets(in_degrees).tolist(), mdp.row_states.tolist()
    is_row_active, remaining_degrees = rows.tolist(), out_degrees.tolist()
    while dead_ends:
        state = dead_ends.pop()
        for row in incoming_rows[starts[state] : starts[state + 1]]:
            if is_row_active[row]:
                is_row_active[row] = False
                remaining_degrees[row_states[row]] -= 1
                if remaining_degrees[row_states[row]] == 0:
                    dead_ends.append(row_states[row])
    return np.array(is_row_active)
