"""Relative value iteration: undiscounted sweeps, minus the value of a reference state.

    d_k = B h_k − h_k        h_{k+1} = h_k + τ d_k, minus its entry for the reference

Whatever h_k is, every state's optimal gain lies between the least and the greatest entry of d_k.
With τ = 1, d_k may cycle indefinitely on a periodic model. A τ below 1 is the aperiodicity
transformation, P → (1 − τ) I + τ P and r → τ r, under which d_k always tends to the gain
(Puterman, Markov Decision Processes, sections 8.5 and 9.4).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from solver.model.sparse_matrix import Floats, Indices, Mask
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.bellman import compute_action_values, maximize_by_state
from solver.numerics.end_components import find_end_components
from solver.numerics.markov_chain import find_communicating_classes


class Sweep(NamedTuple):
    """h_k and d_k, and the q of each row under h_k."""

    values: Floats
    differences: Floats
    q: Floats


def iterate_relative_sweeps(
    mdp: SparseMDP, values: Floats, reference: int | None, step_size: float
) -> Iterator[Sweep]:
    """Yield sweeps indefinitely. `step_size` is τ; `reference` None is the terminal sink."""
    sink_value = 0.0
    while True:
        offset = sink_value if reference is None else values[reference]
        values, sink_value = values - offset, sink_value - offset
        q = compute_action_values(mdp, values) + sink_value * mdp.terminal_rows
        differences = maximize_by_state(mdp, q) - values
        yield Sweep(values, differences, q)
        values = values + step_size * differences


def compute_optimal_periods(mdp: SparseMDP, ties: Mask) -> Indices:
    """Return the period of each maximal end component of the optimal rows `ties`."""
    cycle_rows = find_end_components(mdp, ties).rows
    # Only the support matters, so the weights need not sum to 1.
    chain = mdp.apply_stochastic_policy((cycle_rows | mdp.terminal_rows) * 1.0)
    classes = find_communicating_classes(chain)
    return classes.periods[np.unique(classes.labels[~chain.terminal_rows])]
