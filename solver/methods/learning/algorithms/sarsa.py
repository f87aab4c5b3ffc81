"""SARSA: learn the values of the ε-greedy policy that is being followed.

    Q(s,a) ← Q(s,a) + α · (r + γ · Q(s',a') − Q(s,a)),  where a' is the action taken next

With a fixed ε the target includes the cost of exploration, so Q estimates the values of the best
ε-greedy policy, not q*. Where a recording lacks a', the best action stands in for it.

Sutton and Barto, Reinforcement Learning, section 6.4.
"""

from solver.core.sampling.experience import Experience, get_step
from solver.core.sampling.kernels import kernel
from solver.methods.learning.algorithms.actions import get_chosen_value, take_step_and_choose_next
from solver.methods.learning.algorithms.tables import (
    OBSERVED,
    Memory,
    Table,
    record_target_source,
    update_estimate,
)


@kernel
def advance_sarsa(table: Table, experience: Experience, _: Memory) -> None:
    step = take_step_and_choose_next(table, experience)
    _state, row, reward, next_state = get_step(experience, step)
    next_value = get_chosen_value(table, next_state)
    update_estimate(table, row, reward + table.discount * next_value)
    record_target_source(table, OBSERVED, step, table.chosen_row, next_value)
