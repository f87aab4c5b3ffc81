"""TD(0) prediction: after each step, bootstrap from the next state's estimate.

    V(s) ← V(s) + α · (r + γ · V(s') − V(s))

With decreasing step sizes, such as α = 1/n, V converges to v_π in states visited infinitely often.

Sutton and Barto, Reinforcement Learning, section 6.1.
"""

from solver.core.sampling.experience import Experience, get_step, take_policy_step
from solver.core.sampling.kernels import kernel
from solver.methods.learning.algorithms.tables import (
    OBSERVED,
    Memory,
    Table,
    record_target_source,
    update_estimate,
)


@kernel
def advance_td(table: Table, experience: Experience, _: Memory) -> None:
    step = take_policy_step(experience)
    state, _row, reward, next_state = get_step(experience, step)
    next_value = table.estimates[next_state]
    update_estimate(table, state, reward + table.discount * next_value)
    record_target_source(table, OBSERVED, step, next_state, next_value)
