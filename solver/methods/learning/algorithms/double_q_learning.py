"""Double Q-learning: one table selects the next action, and the other evaluates it.

With probability 1/2, and otherwise with the tables exchanged:

    Q₁(s,a) ← Q₁(s,a) + α · (r + γ · Q₂(s', argmax Q₁(s',·)) − Q₁(s,a))

The maximum of noisy estimates is biased upwards, but an independent estimate of the maximiser is
not. Actions are ε-greedy for the mean of the tables, which converges to q* as in Q-learning.

Sutton and Barto, Reinforcement Learning, section 6.7.
"""

from collections.abc import Sequence
from typing import Any

from solver.core.sampling.experience import Experience, draw_uniform, get_step
from solver.core.sampling.kernels import kernel
from solver.core.sampling.structs import Integers, Scalars
from solver.methods.learning.algorithms.actions import take_exploring_step
from solver.methods.learning.algorithms.tables import (
    OBSERVED,
    Memory,
    Table,
    find_best_row,
    record_target_source,
    update_entry,
)
from solver.methods.learning.learner import Learner
from solver.methods.learning.task import Task


class TablePair(Memory):
    """Q₁ and Q₂, of which the run's table holds the mean. `index` is 0 if Q₁ was updated last."""

    Q1: Scalars
    Q2: Scalars
    visits1: Integers
    visits2: Integers
    index: int = 0

    def __init__(self, task: Task, learner: Learner, table: Table) -> None:
        self.Q1, self.Q2 = table.estimates[:], table.estimates[:]
        self.visits1, self.visits2 = table.visits[:], table.visits[:]

    def get_terms(self, table: Table, experience: Experience) -> Sequence[Any]:
        return (self.index,)


@kernel
def advance_double_q_learning(table: Table, experience: Experience, pair: TablePair) -> None:
    step = take_exploring_step(table, experience)
    _, row, reward, next_state = get_step(experience, step)
    if draw_uniform(experience) < 0.5:
        pair.index, selector, visits, evaluator = 0, pair.Q1, pair.visits1, pair.Q2
    else:
        pair.index, selector, visits, evaluator = 1, pair.Q2, pair.visits2, pair.Q1
    best_row = find_best_row(table, selector, next_state)
    next_value = evaluator[best_row]
    update_entry(table, selector, visits, row, reward + table.discount * next_value)
    record_target_source(table, OBSERVED, step, best_row, next_value)
    table.estimates[row] = (pair.Q1[row] + pair.Q2[row]) / 2
    table.visits[row] += 1
