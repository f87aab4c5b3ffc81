"""Tables of estimates by state or by action, and their update rule.

A terminal state's R(s) is observed on arrival, so its entry is initialised to R(s). If R(s) is 0,
this is the textbook convention V(terminal) = 0.
"""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

from solver.core.sampling.experience import NO_INDEX, Experience
from solver.core.sampling.kernels import kernel
from solver.core.sampling.structs import (
    Integers,
    Scalar,
    Scalars,
    Struct,
    create_integers,
    create_scalars,
)
from solver.methods.learning.learner import Learner
from solver.methods.learning.task import Task

UpdateKind = Literal["move", "planned", "return"]
# A kernel identifies a kind by its index in `UpdateKind`. "move" follows an observed step.
OBSERVED, PLANNED, RETURN = range(3)
# The weights of a linear method, by action name ("" in prediction) and feature name.
Weights: TypeAlias = dict[str, dict[str, Scalar]]


class Table(Struct):
    """The estimates of a run, and its latest update.

    An entry is a state in prediction, and a row in control. For the objective "min", the best
    estimate is the least.

    Attributes:
        alpha: The step size of this episode, unless the run `uses_visit_counts`.
        step_sizes: Otherwise, the step size of an estimate's nth update. The largest n that has
            been used is `max_visit_count`.
        chosen_row: The next action, in a method that chooses it before the update.
        pending_count: The updates that are still due after the latest step.
        pause_count: The `update_count` at which the loop returns.
        extra_work: Work other than updates, measured in updates.
        kind: This and the following fields describe the latest update, as in `UpdateRecord`.
    """

    estimates: Scalars
    visits: Integers
    first_row: Integers
    step_sizes: Scalars
    discount: Scalar
    is_control: bool
    is_maximising: bool
    uses_visit_counts: bool = False
    alpha: Scalar = 0.0
    epsilon: Scalar = 0.0
    max_visit_count: int = 0
    chosen_row: int = NO_INDEX
    update_count: int = 0
    pending_count: int = 0
    pause_count: int = 0
    extra_work: float = 0.0
    kind: int = OBSERVED
    step: int = NO_INDEX
    next_entry: int = NO_INDEX
    next_value: Scalar = 0.0
    target: Scalar = 0.0
    step_size: Scalar = 0.0
    old: Scalar = 0.0
    new: Scalar = 0.0

    def __init__(self, task: Task, learner: Learner) -> None:
        self.entry_states = task.row_states if learner.is_control else range(len(task.states))
        initial = task.convert_number(learner.initial)
        self.estimates = create_scalars(
            (task.final_rewards.get(state, initial) for state in self.entry_states),
            is_exact=task.is_exact,
        )
        self.visits = create_integers([0]) * len(self.estimates)
        self.first_row, self.step_sizes = create_integers(task.first_row), create_scalars()
        self.discount, self.is_control = task.discount, learner.is_control
        self.is_maximising = task.objective == "max"

    def list_greedy_rows(self, state: int) -> list[int]:
        Q, best_row = self.estimates, find_best_row(self, self.estimates, state)
        later_rows = range(best_row + 1, self.first_row[state + 1])
        return [best_row, *(row for row in later_rows if Q[row] == Q[best_row])]


class Memory(Struct):
    """The settings and the state that a method needs beside its table. Some need none."""

    def __init__(self, task: Task, learner: Learner, table: Table) -> None:
        pass

    def prepare_iterations(self) -> None:
        """Allocate what MAX_ITERATIONS iterations can need."""

    def refresh_estimates(self, table: Table) -> None:
        """Bring all estimates of `table` up to date, if they are computed from weights."""

    def get_named_weights(self) -> Weights:
        return {}

    def get_traces(self) -> dict[int, Scalar]:
        return {}

    def get_terms(self, table: Table, experience: Experience) -> Sequence[Any]:
        """Return the `terms` of the latest `UpdateRecord`."""
        return ()


@kernel
def find_best_row(table: Table, Q: Scalars, state: int) -> int:
    """Return the first row of `state` that is greedy for `Q`."""
    best_row: int = table.first_row[state]
    best_value = Q[best_row]
    for row in range(best_row + 1, table.first_row[state + 1]):
        if Q[row] > best_value if table.is_maximising else Q[row] < best_value:
            best_row, best_value = row, Q[row]
    return best_row


@kernel
def get_best_value(table: Table, state: int) -> Scalar:
    value: Scalar = table.estimates[find_best_row(table, table.estimates, state)]
    return value


@kernel
def get_step_size(table: Table, visit_count: int) -> Scalar:
    if not table.uses_visit_counts:
        return table.alpha
    table.max_visit_count = max(table.max_visit_count, visit_count)
    step_size: Scalar = table.step_sizes[visit_count]
    return step_size


@kernel
def update_estimate(table: Table, entry: int, target: Scalar) -> None:
    update_entry(table, table.estimates, table.visits, entry, target)


@kernel
def update_entry(
    table: Table, estimates: Scalars, visits: Integers, entry: int, target: Scalar
) -> None:
    """Apply new = old + α · (`target` − old) to `estimates[entry]`."""
    visits[entry] += 1
    alpha, old = get_step_size(table, visits[entry]), estimates[entry]
    estimates[entry] = old + alpha * (target - old)
    count_update(table, target, alpha, old, estimates[entry])


@kernel
def count_update(table: Table, target: Scalar, alpha: Scalar, old: Scalar, new: Scalar) -> None:
    table.update_count += 1
    table.target, table.step_size, table.old, table.new = target, alpha, old, new


@kernel
def record_target_source(
    table: Table, kind: int, step: int, next_entry: int, next_value: Scalar
) -> None:
    """Record what the target of the latest update was computed from."""
    table.kind, table.step, table.next_entry, table.next_value = kind, step, next_entry, next_value
