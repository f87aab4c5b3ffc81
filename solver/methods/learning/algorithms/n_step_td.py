"""n-step TD prediction: wait for n rewards, then bootstrap.

    G = r₁ + γ · r₂ + … + γⁿ⁻¹ · rₙ + γⁿ · V(sₙ)
    V(s) ← V(s) + α · (G − V(s))

The last states of an episode have fewer than n rewards. n = 1 is TD(0), and an n beyond the length
of the episodes is every-visit Monte Carlo. With decreasing step sizes, V converges to v_π.

Sutton and Barto, Reinforcement Learning, section 7.1.
"""

from collections.abc import Sequence
from typing import Any

from solver.core.sampling.experience import Experience, get_step, take_policy_step
from solver.core.sampling.kernels import kernel
from solver.core.sampling.structs import MAX_COUNT, Scalar
from solver.methods.learning.algorithms.tables import (
    OBSERVED,
    Memory,
    Table,
    record_target_source,
    update_estimate,
)
from solver.methods.learning.learner import Learner
from solver.methods.learning.task import Task

REWARDS_PER_UPDATE = 16


class Window(Memory):
    """The steps of the latest return are those from `start_time` up to `end_time`."""

    n_steps: int
    start_time: int = 0
    end_time: int = 0

    def __init__(self, task: Task, learner: Learner, table: Table) -> None:
        self.n_steps = min(learner.n_steps, MAX_COUNT)

    def get_terms(self, table: Table, experience: Experience) -> Sequence[Any]:
        steps = experience.history[self.start_time : self.end_time]
        return [get_step(experience, step) for step in steps]


@kernel
def advance_n_step_td(table: Table, experience: Experience, window: Window) -> None:
    if not experience.is_finished:
        take_policy_step(experience)
        table.pending_count += 1
    if experience.is_finished or table.pending_count == window.n_steps:
        state = experience.state
        update_oldest_entry(table, experience, window, state, table.estimates[state])


@kernel
def update_oldest_entry(
    table: Table, experience: Experience, window: Window, next_entry: int, next_value: Scalar
) -> None:
    """Update the oldest pending step's entry, towards the pending rewards and `next_value`."""
    window.start_time, window.end_time = experience.time - table.pending_count, experience.time
    G = next_value
    for time in range(window.end_time - 1, window.start_time - 1, -1):
        G = experience.step_rewards[experience.history[time]] + table.discount * G
    table.extra_work += table.pending_count / REWARDS_PER_UPDATE
    table.pending_count -= 1
    step = experience.history[window.start_time]
    state, row, _, _ = get_step(experience, step)
    update_estimate(table, row if table.is_control else state, G)
    record_target_source(table, OBSERVED, step, next_entry, next_value)
