"""Graph algorithms on an MDP. They depend on which transitions are possible."""

from typing import TypeAlias

import numpy as np
from scipy.sparse import csc_array, csgraph, csr_array

from solver.model.sparse_matrix import Floats, Indices, Mask, compute_offsets
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.bellman import find_best_rows
from solver.numerics.traps import prune_traps

Graph: TypeAlias = "csr_array[np.float64, tuple[int, int]]"

UNASSIGNED = -1


def build_adjacency_matrix(mdp: SparseMDP, rows: Mask) -> Graph:
    """Return the state adjacency matrix of the transitions in the mask `rows`."""
    graph = _build_multigraph(mdp, rows)
    graph.sum_duplicates()
    return graph


def list_targets(mdp: SparseMDP, rows: Mask) -> Indices:
    """Return the target state of each transition of the mask `rows`."""
    return mdp.transitions.columns[np.repeat(rows, mdp.transitions.row_lengths)]


def _build_multigraph(mdp: SparseMDP, rows: Mask) -> Graph:
    return csr_array(_compress_edges(mdp, rows), shape=(mdp.state_count, mdp.state_count))


def _build_reverse_multigraph(mdp: SparseMDP, rows: Mask) -> Graph:
    return csc_array(_compress_edges(mdp, rows), shape=(mdp.state_count, mdp.state_count)).tocsr()


def _compress_edges(mdp: SparseMDP, rows: Mask) -> tuple[Floats, Indices, Indices]:
    """Build the CSR arrays directly: on small models, SciPy's conversion dominates the search."""
    starts = compute_offsets(mdp.transitions.row_lengths * rows)[mdp.first_row]
    targets = list_targets(mdp, rows)
    return np.ones(len(targets)), targets, starts.astype(targets.dtype)


def compute_distances_to(mdp: SparseMDP, rows: Mask, goals: Mask) -> Floats:
    """Return each state's shortest path length to `goals` using `rows`, or inf if unreachable."""
    if goals.all() or not goals.any():
        return np.where(goals, 0.0, np.inf)
    return _compute_shortest_paths(_build_reverse_multigraph(mdp, rows), np.flatnonzero(goals))


def compute_distances_from(mdp: SparseMDP, rows: Mask, starts: Indices) -> Floats:
    """Return each state's shortest path length from `starts` using `rows`, or inf."""
    return _compute_shortest_paths(_build_multigraph(mdp, rows), starts)


def _compute_shortest_paths(graph: Graph, starts: Indices) -> Floats:
    distances: Floats = csgraph.dijkstra(graph, indices=starts, min_only=True)
    return distances


def is_proper_policy(mdp: SparseMDP, policy: Indices) -> bool:
    """Return True if `policy` terminates with probability 1 from every state."""
    distances = compute_distances_to(mdp, mdp.to_row_mask(policy), mdp.terminal_rows[policy])
    return bool(np.isfinite(distances).all())


def build_partial_policy(mdp: SparseMDP, rows: Mask) -> Indices:
    """Return each state's first row in the mask `rows`, or UNASSIGNED if it has none."""
    return np.where(mdp.to_state_mask(rows), mdp.find_first_rows(rows), UNASSIGNED)


def fill_policy(policy: Indices, fallback: Indices) -> Indices:
    """Replace the UNASSIGNED entries of `policy` by those of `fallback`."""
    return np.where(policy == UNASSIGNED, fallback, policy)


def extend_policy(mdp: SparseMDP, rows: Mask, policy: Indices) -> Indices:
    """Assign each state that can reach an assigned state via `rows` a row that leads there.

    Every chosen row can reduce the distance, so no new recurrent class arises. Among such rows, the
    one with the least expected distance is chosen: an arbitrary one can take exponentially long.
    """
    assigned_states = policy != UNASSIGNED
    if assigned_states.all() or not assigned_states.any():
        return policy
    distances = compute_distances_to(mdp, rows, assigned_states)
    matrix = mdp.in_floats.transitions
    approaching_rows = rows & matrix.find_rows_with_entries(
        distances[matrix.columns] < distances[mdp.row_states[matrix.rows]]
    )
    if not approaching_rows.any():
        return policy
    expected_distances = matrix @ np.minimum(distances, mdp.state_count)
    best_rows = approaching_rows & find_best_rows(
        mdp, np.where(approaching_rows, -expected_distances, -np.inf)
    )
    return fill_policy(policy, build_partial_policy(mdp, best_rows))


def find_almost_sure_set(mdp: SparseMDP, goals: Mask) -> tuple[Mask, Mask]:
    """Return the states that can reach `goals` with probability 1, and the rows closed in them."""
    rows, pass_count = mdp.all_rows, 0
    while True:
        states = np.isfinite(compute_distances_to(mdp, rows, goals))
        if states.all():
            return states, rows
        closed_rows = (
            rows & states[mdp.row_states] & ~mdp.transitions.find_rows_with_columns(~states)
        )
        if np.array_equal(closed_rows, rows):
            return states, rows
        pass_count += 1
        rows = prune_traps(mdp, closed_rows, rows & ~closed_rows, goals, pass_count)
