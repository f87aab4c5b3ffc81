"""Dyna-Q: Q-learning that also replays recorded transitions after each real step.

A replay samples a visited state, an action taken there, and one of that action's recorded outcomes.
The book stores only the last outcome, because it assumes a deterministic model, where the two
agree. In a stochastic model, sampling from all outcomes lets Q converge to q*.

Sutton and Barto, Reinforcement Learning, section 8.2.
"""

from solver.core.sampling.experience import Experience, draw_below
from solver.core.sampling.kernels import kernel
from solver.core.sampling.structs import MAX_COUNT
from solver.methods.learning.algorithms.actions import take_exploring_step
from solver.methods.learning.algorithms.list_pool import ListPool, append_item, get_item
from solver.methods.learning.algorithms.q_learning import update_towards_best_action
from solver.methods.learning.algorithms.tables import OBSERVED, PLANNED, Table
from solver.methods.learning.learner import Learner
from solver.methods.learning.task import Task


class ObservedSteps(ListPool):
    """Every step so far, as a tree of lists.

    The list `root_key` has the keys of the visited states, which start at `row_count`. A state's
    list has its tried rows, and a row's list has its steps.
    """

    row_count: int
    root_key: int
    planning: int

    def __init__(self, task: Task, learner: Learner, table: Table) -> None:
        self.row_count, self.root_key = len(task.actions), len(task.actions) + len(task.states)
        self.planning = min(learner.planning, MAX_COUNT)
        super().__init__(self.root_key + 1)


@kernel
def advance_dyna_q(table: Table, experience: Experience, model: ObservedSteps) -> None:
    if table.pending_count:
        table.pending_count -= 1
        update_towards_best_action(table, experience, sample_step(model, experience), PLANNED)
    else:
        step = take_exploring_step(table, experience)
        record_step(model, experience, step)
        update_towards_best_action(table, experience, step, OBSERVED)
        table.pending_count = model.planning


@kernel
def record_step(model: ObservedSteps, experience: Experience, step: int) -> None:
    state_key, row = model.row_count + experience.step_states[step], experience.step_rows[step]
    if model.lengths[state_key] == 0:
        append_item(model, model.root_key, state_key)
    if model.lengths[row] == 0:
        append_item(model, state_key, row)
    append_item(model, row, step)


@kernel
def sample_step(model: ObservedSteps, experience: Experience) -> int:
    item = model.root_key
    for _ in range(3):
        item = get_item(model, item, draw_below(experience, model.lengths[item]))
    return item
