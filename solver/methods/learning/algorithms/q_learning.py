"""Q-learning: act ε-greedily, but learn the values of acting greedily.

    Q(s,a) ← Q(s,a) + α · (r + γ · max Q(s',·) − Q(s,a))

With decreasing step sizes, Q converges to q* if every action is taken infinitely often.

Sutton and Barto, Reinforcement Learning, section 6.5.
"""

from solver.core.sampling.experience import Experience, get_step
from solver.core.sampling.kernels import kernel
from solver.methods.learning.algorithms.actions import take_exploring_step
from solver.methods.learning.algorithms.tables import (
    OBSERVED,
    Memory,
    Table,
    find_best_row,
    record_target_source,
    update_estimate,
)


@kernel
def advance_q_learning(table: Table, experience: Experience, _: Memory) -> None:
    update_towards_best_action(table, experience, take_exploring_step(table, experience), OBSERVED)


@kernel
def update_towards_best_action(table: Table, experience: Experience, step: int, kind: int) -> None:
    _, row, reward, next_state = get_step(experience, step)
    best_row = find_best_row(table, table.estimates, next_state)
    next_value = table.estimates[best_row]
    update_estimate(table, row, reward + table.discount * next_value)
    record_target_source(table, kind, step, best_row, next_value)
