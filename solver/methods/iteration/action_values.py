"""The q-values from which each sweep computed its values.

Sweep k computes q_k(s,a) = r(s,a) + γ Σ p(s'|s,a) v_{k−1}(s'). Value iteration then sets
v_k(s) = max_a q_k(s,a), and policy evaluation v_k(s) = Σ_a π(a|s) q_k(s,a). In place, a state
that precedes s contributes v_k(s') instead. The one-step lookahead from v_k is the synchronous
q_{k+1}.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise

import numpy as np

from solver.methods.iteration.run import Run
from solver.model.sparse_matrix import Floats, Indices, Mask
from solver.numerics.bellman import compute_action_values, find_greedy_rows
from solver.numerics.sweeps import build_stacked_mdp


@dataclass(frozen=True)
class SweepState:
    """Each state's value after its latest backup, with that backup's q-values.

    Attributes:
        values: v_k, by state.
        sweep_indices: k, by state. It differs between states partway through a sweep.
        q: q_k, by row. q_0(s,a) is v_0(s).
        best_rows: The rows whose q_k is best, up to rounding error. None is best at k = 0.
    """

    values: Floats
    sweep_indices: Indices
    q: Floats
    best_rows: Mask


def iterate_sweep_states(run: Run, first: int) -> Iterator[SweepState]:
    """Yield the state of value iteration or policy evaluation after each sweep from `first` on."""
    model, is_in_place = run.model, run.order == "in_place"
    mdp = model.maximization_mdp.in_floats
    backup_mdp = build_stacked_mdp(mdp) if is_in_place else mdp
    value_pairs = pairwise(chain([run.start.astype(float)], run.iterate_sweeps()))
    for sweep, (previous, values) in islice(enumerate(value_pairs), first, None):
        if sweep == 0:
            q, best_rows = values[mdp.row_states], np.zeros(len(mdp.rewards), dtype=bool)
        else:
            inputs = model.sign * (np.concatenate((values, previous)) if is_in_place else previous)
            q = model.sign * compute_action_values(backup_mdp, inputs) + 0.0
            best_rows = find_greedy_rows(backup_mdp, inputs)
        yield SweepState(values, np.full(len(values), sweep), q, best_rows)


def merge_sweep_states(
    old: SweepState, new: SweepState, updated_count: int, row_states: Indices
) -> SweepState:
    """Return `old` with its first `updated_count` states backed up as in `new`."""
    is_updated = np.arange(len(old.values)) < updated_count
    is_row_updated = is_updated[row_states]
    return SweepState(
        np.where(is_updated, new.values, old.values),
        np.where(is_updated, new.sweep_indices, old.sweep_indices),
        np.where(is_row_updated, new.q, old.q),
        np.where(is_row_updated, new.best_rows, old.best_rows),
    )
