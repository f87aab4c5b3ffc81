"""Prioritised sweeping: plan backwards from the estimates that changed, largest error first.

    Q(s,a) ← Q(s,a) + α · (Σ p̂(s',r|s,a) · (r + γ · max Q(s',·)) − Q(s,a))

p̂ is the observed frequency of each outcome, so Q converges to q* in a stochastic model too. After
an update in s, each pair that has led to s is queued if its error exceeds θ. The pair just taken
is always updated first, where the book's box queues it like any other.

Sutton and Barto, Reinforcement Learning, section 8.4.
"""

from collections.abc import Sequence
from typing import Any

from solver.core.sampling.experience import MAX_ITERATIONS, NO_INDEX, Experience, get_step
from solver.core.sampling.kernels import kernel
from solver.core.sampling.structs import (
    MAX_COUNT,
    Integers,
    Scalar,
    Scalars,
    create_integers,
    create_scalars,
    reserve_items,
)
from solver.methods.learning.algorithms.actions import take_exploring_step
from solver.methods.learning.algorithms.list_pool import ListPool, append_item, get_item
from solver.methods.learning.algorithms.tables import (
    OBSERVED,
    PLANNED,
    Table,
    get_best_value,
    record_target_source,
    update_estimate,
)
from solver.methods.learning.learner import Learner
from solver.methods.learning.task import Task

OUTCOMES_PER_UPDATE = 2


class SweepingModel(ListPool):
    """The count of each observed step, and a priority queue of rows.

    List `row` has a step and then its count, for each distinct outcome of that row. List
    `row_count` + s has the rows that have led to the state s.

    Attributes:
        priorities: By row. It is `threshold` if the row is not queued.
        winners: A tournament tree. Node i has the children 2i and 2i + 1, and holds the row of the
            highest priority below it. The leaves start at `row_count`.
        next_values: The best estimate after each outcome of the latest update, before that update.
    """

    priorities: Scalars
    winners: Integers
    next_values: Scalars
    row_count: int
    planning: int
    threshold: Scalar

    def __init__(self, task: Task, learner: Learner, table: Table) -> None:
        self.row_count, self.planning = len(task.actions), min(learner.planning, MAX_COUNT)
        super().__init__(self.row_count + len(task.states))
        self.threshold = learner.threshold if task.is_exact else float(learner.threshold)
        self.priorities = create_scalars([self.threshold], is_exact=task.is_exact) * self.row_count
        self.winners = create_integers(range(self.row_count)) * 2
        for node in range(self.row_count - 1, 0, -1):
            self.winners[node] = min(self.winners[2 * node : 2 * node + 2])
        self.next_values = create_scalars(is_exact=task.is_exact)

    def prepare_iterations(self) -> None:
        super().prepare_iterations()
        reserve_items(self.next_values, self.item_count + MAX_ITERATIONS)

    def get_terms(self, table: Table, experience: Experience) -> Sequence[Any]:
        row = experience.step_rows[table.step]
        outcomes = [get_outcome(self, row, index) for index in range(self.lengths[row] // 2)]
        return [
            (count, experience.step_rewards[step], self.next_values[index])
            for index, (step, count) in enumerate(outcomes)
        ]


@kernel
def advance_prioritised_sweeping(
    table: Table, experience: Experience, model: SweepingModel
) -> None:
    if table.pending_count == 0:
        step = take_exploring_step(table, experience)
        count_step(model, experience, step)
        update_and_queue_predecessors(table, experience, model, step, OBSERVED)
        table.pending_count = model.planning
    elif model.priorities[model.winners[1]] > model.threshold:
        step = find_likeliest_step(model, model.winners[1])
        update_and_queue_predecessors(table, experience, model, step, PLANNED)
        table.pending_count -= 1
    else:
        table.pending_count = 0


@kernel
def update_and_queue_predecessors(
    table: Table, experience: Experience, model: SweepingModel, step: int, kind: int
) -> None:
    state, row, _, next_state = get_step(experience, step)
    for index in range(model.lengths[row] // 2):
        outcome_state = experience.step_next_states[get_outcome(model, row, index)[0]]
        model.next_values[index] = get_best_value(table, outcome_state)
    record_target_source(table, kind, step, NO_INDEX, get_best_value(table, next_state))
    update_estimate(table, row, compute_target(table, experience, model, row))
    set_priority(model, row, model.threshold)
    for index in range(model.lengths[model.row_count + state]):
        predecessor = get_item(model, model.row_count + state, index)
        target = compute_target(table, experience, model, predecessor)
        priority = abs(target - table.estimates[predecessor])
        if priority > model.priorities[predecessor]:
            set_priority(model, predecessor, priority)


@kernel
def compute_target(table: Table, experience: Experience, model: SweepingModel, row: int) -> Scalar:
    total, total_count, outcome_count = table.discount * 0, 0, model.lengths[row] // 2
    for index in range(outcome_count):
        step, count = get_outcome(model, row, index)
        next_value = get_best_value(table, experience.step_next_states[step])
        total += count * (experience.step_rewards[step] + table.discount * next_value)
        total_count += count
    table.extra_work += 1 + outcome_count / OUTCOMES_PER_UPDATE
    return total / total_count


@kernel
def get_outcome(model: SweepingModel, row: int, index: int) -> tuple[int, int]:
    """Return a step of `row`, and its count."""
    slot = model.starts[row] + 2 * index
    return model.items[slot], model.items[slot + 1]


@kernel
def count_step(model: SweepingModel, experience: Experience, step: int) -> None:
    _, row, reward, next_state = get_step(experience, step)
    is_predecessor = False
    for index in range(model.lengths[row] // 2):
        other_step = get_outcome(model, row, index)[0]
        if experience.step_next_states[other_step] == next_state:
            if experience.step_rewards[other_step] == reward:
                model.items[model.starts[row] + 2 * index + 1] += 1
                return
            is_predecessor = True
    append_item(model, row, step)
    append_item(model, row, 1)
    if not is_predecessor:
        append_item(model, model.row_count + next_state, row)


@kernel
def find_likeliest_step(model: SweepingModel, row: int) -> int:
    likeliest_step, max_count = NO_INDEX, 0
    for index in range(model.lengths[row] // 2):
        step, count = get_outcome(model, row, index)
        if count > max_count:
            likeliest_step, max_count = step, count
    return likeliest_step


@kernel
def set_priority(model: SweepingModel, row: int, priority: Scalar) -> None:
    """Among equal priorities, the first row wins."""
    priorities, winners = model.priorities, model.winners
    priorities[row] = priority
    node = (model.row_count + row) // 2
    while node:
        first, second = winners[2 * node], winners[2 * node + 1]
        if second < first:
            first, second = second, first
        winners[node] = second if priorities[second] > priorities[first] else first
        node //= 2
