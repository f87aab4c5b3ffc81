"""The gain g and the bias h of a Markov reward process, which may be periodic or multichain.

With P* the Cesàro limit of the powers of P, they are the unique solution of

    g = P* r        g + h = r + P h        P* h = 0

(Puterman, Markov Decision Processes, section 8.2). A terminal state's row of P is empty, as if it
led to a zero-reward sink, so its gain is 0 and its bias is its reward.

P* is dense, and is never formed. Each closed class has one reference state, and every solve uses
the sparse system of the chain in which the reference states are absorbing.
"""

from functools import cached_property

import numpy as np

from solver.model.sparse_matrix import Numbers, zeros_like
from solver.model.sparse_mdp import SparseMDP
from solver.numerics import markov_chain


class ChainEvaluator:
    """The class structure of a chain, computed once and used for any reward vector."""

    def __init__(self, chain: SparseMDP) -> None:
        self.chain = chain
        self.classes = markov_chain.find_communicating_classes(chain)
        self.recurrent = self.classes.recurrent & ~chain.terminal_rows
        self.reference_states = (
            markov_chain.select_reference_states(chain, self.classes) & self.recurrent
        )
        self.absorbing_system = markov_chain.build_absorbing_system(chain, self.reference_states)

    def compute_gain_and_bias(self, rewards: Numbers) -> tuple[Numbers, Numbers]:
        gain = self._apply_limiting_matrix(rewards)
        totals = self._compute_total_to_reference(rewards - gain)
        return gain, totals - self._apply_limiting_matrix(totals)

    def _compute_total_to_reference(self, rewards: Numbers) -> Numbers:
        """Return the expected sum of `rewards` until a reference state or termination."""
        return self.absorbing_system.solve(np.where(self.reference_states, rewards * 0, rewards))

    def _apply_limiting_matrix(self, numbers: Numbers) -> Numbers:
        """Return P* x: each class's stationary mean, weighted by the absorption probabilities."""
        if not self.recurrent.any():
            return zeros_like(numbers, len(numbers))
        means: Numbers = self.classes.sum_by_class(self._stationary_probabilities * numbers)[
            self.classes.labels
        ]
        class_means = means[self.classes.recurrent]
        if (class_means == class_means[0]).all():
            return np.full(len(numbers), class_means[0])
        transient_means = self.absorbing_system.solve(
            np.where(self.reference_states, means, means * 0)
        )
        return np.where(self.classes.recurrent, means, transient_means)

    @cached_property
    def _stationary_probabilities(self) -> Numbers:
        chain, reference_states = self.chain, self.reference_states
        if (self.recurrent == reference_states).all():
            return markov_chain.build_indicator(chain, reference_states)
        return markov_chain.compute_visit_frequencies(
            chain, self.classes, reference_states, self.absorbing_system
        )
