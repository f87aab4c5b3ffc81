"""Truncated policy iteration: evaluate each greedy policy with only m sweeps.

With m = 1 this is value iteration, and as m grows it approaches policy iteration. At γ < 1 it
converges to v*, although a round may increase the error (Puterman, Markov Decision Processes,
section 6.5, where it is called modified policy iteration).
"""

from collections.abc import Iterator
from itertools import islice

from solver.model.sparse_matrix import Numbers
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.bellman import find_greedy_rows
from solver.numerics.sweeps import SweepIterator


def iterate_truncated_sweeps(
    mdp: SparseMDP, values: Numbers, sweeps: SweepIterator, depth: int
) -> Iterator[Numbers]:
    """Yield `values`, then the values after each sweep. A round is `depth` sweeps."""
    yield values
    while True:
        policy = mdp.find_first_rows(find_greedy_rows(mdp, values))
        evaluation = list(
            islice(sweeps(mdp.apply_deterministic_policy(policy), values), 1, depth + 1)
        )
        yield from evaluation
        values = evaluation[-1]
