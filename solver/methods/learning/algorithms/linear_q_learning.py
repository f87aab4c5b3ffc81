"""Semi-gradient Q-learning with linear features: Q(s,a) = w_a · x(s).

    w_a ← w_a + α · (r + γ · max Q(s',·) − Q(s,a)) · x(s)

It combines approximation, bootstrapping and off-policy learning, so there is no guarantee: the
weights can diverge even if the features can represent q*.

Sutton and Barto, Reinforcement Learning, sections 10.1 and 11.3.
"""

from solver.core.sampling.experience import Experience, get_step
from solver.core.sampling.kernels import kernel
from solver.methods.learning.algorithms.actions import take_exploring_step
from solver.methods.learning.algorithms.linear_tables import (
    LinearWeights,
    refresh_state,
    update_weights,
)
from solver.methods.learning.algorithms.tables import (
    OBSERVED,
    Table,
    find_best_row,
    record_target_source,
)


@kernel
def advance_linear_q_learning(table: Table, experience: Experience, linear: LinearWeights) -> None:
    refresh_state(table, linear, experience.state)
    step = take_exploring_step(table, experience)
    state, row, reward, next_state = get_step(experience, step)
    refresh_state(table, linear, next_state)
    best_row = find_best_row(table, table.estimates, next_state)
    next_value = table.estimates[best_row]
    update_weights(table, linear, state, row, reward + table.discount * next_value)
    record_target_source(table, OBSERVED, step, best_row, next_value)
