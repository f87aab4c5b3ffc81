"""Expected SARSA: average over the next action, instead of sampling it.

    Q(s,a) ← Q(s,a) + α · (r + γ · Σ π(a'|s') · Q(s',a') − Q(s,a)),  where π is ε-greedy for Q

The greedy actions tie, so the sum is (1 − ε) · max Q(s',·) + ε · mean Q(s',·). With decreasing step
sizes, Q converges to the values of the best ε-greedy policy. At ε = 0 this is Q-learning.

Sutton and Barto, Reinforcement Learning, section 6.6.
"""

from collections.abc import Sequence
from typing import Any

from solver.core.sampling.experience import NO_INDEX, Experience, get_step
from solver.core.sampling.kernels import kernel
from solver.core.sampling.structs import Scalar
from solver.methods.learning.algorithms.actions import take_exploring_step
from solver.methods.learning.algorithms.tables import (
    OBSERVED,
    Memory,
    Table,
    get_best_value,
    record_target_source,
    update_estimate,
)


class Expectation(Memory):
    """The terms of the latest expected value."""

    epsilon: Scalar = 0.0
    best: Scalar = 0.0
    mean: Scalar = 0.0

    def get_terms(self, table: Table, experience: Experience) -> Sequence[Any]:
        return self.epsilon, self.best, self.mean


@kernel
def advance_expected_sarsa(table: Table, experience: Experience, terms: Expectation) -> None:
    step = take_exploring_step(table, experience)
    _, row, reward, next_state = get_step(experience, step)
    start, end = table.first_row[next_state], table.first_row[next_state + 1]
    total = table.discount * 0
    for next_row in range(start, end):
        total += table.estimates[next_row]
    best, mean = get_best_value(table, next_state), total / (end - start)
    next_value = best + table.epsilon * (mean - best)
    update_estimate(table, row, reward + table.discount * next_value)
    record_target_source(table, OBSERVED, step, NO_INDEX, next_value)
    terms.epsilon, terms.best, terms.mean = table.epsilon, best, mean
