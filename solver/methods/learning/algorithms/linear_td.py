"""Semi-gradient TD(0) with linear features: V(s) = w · x(s).

    w ← w + α · (r + γ · V(s') − V(s)) · x(s)

On-policy, with decreasing step sizes, w converges to the TD fixed point. That is v_π if the
features can represent it, and otherwise has at most 1/(1 − γ) times the least mean squared error.

Sutton and Barto, Reinforcement Learning, sections 9.3 and 9.4.
"""

from solver.core.sampling.experience import Experience, get_step, take_policy_step
from solver.core.sampling.kernels import kernel
from solver.methods.learning.algorithms.linear_tables import (
    LinearWeights,
    refresh_state,
    update_weights,
)
from solver.methods.learning.algorithms.tables import OBSERVED, Table, record_target_source


@kernel
def advance_linear_td(table: Table, experience: Experience, linear: LinearWeights) -> None:
    step = take_policy_step(experience)
    state, _, reward, next_state = get_step(experience, step)
    refresh_state(table, linear, next_state)
    next_value = table.estimates[next_state]
    update_weights(table, linear, state, state, reward + table.discount * next_value)
    record_target_source(table, OBSERVED, step, next_state, next_value)
