"""TD(λ) prediction, with accumulating traces: each error also corrects the states before it.

    z ← γ · λ · z,  then  z(s) ← z(s) + 1
    δ = r + γ · V(s') − V(s)
    V(x) ← V(x) + α · δ · z(x),  for every state x

λ = 0 is TD(0). A trace can exceed 1 in a state that is soon revisited, so a large α can diverge.

Sutton and Barto, Reinforcement Learning, section 12.2.
"""

from solver.core.sampling.experience import Experience, get_step, take_policy_step
from solver.core.sampling.kernels import kernel
from solver.core.sampling.structs import Integers, Scalar, Scalars, create_integers, create_scalars
from solver.methods.learning.algorithms.tables import (
    OBSERVED,
    Memory,
    Table,
    count_update,
    get_step_size,
    record_target_source,
)
from solver.methods.learning.learner import Learner
from solver.methods.learning.task import Task

# Smaller traces are dropped, so that the cost of a step does not grow with the model.
MIN_TRACE = 1e-9
TRACES_PER_UPDATE = 8


class Traces(Memory):
    """The trace `z` of each state. It is 0, except in the first `count` of `states`."""

    z: Scalars
    states: Integers
    decay: Scalar
    min_trace: float
    count: int = 0

    def __init__(self, task: Task, learner: Learner, table: Table) -> None:
        self.z = create_scalars([task.convert_number(0)], is_exact=task.is_exact) * len(task.states)
        self.states = create_integers([0]) * len(task.states)
        self.decay = task.discount * task.convert_number(learner.trace_decay)
        self.min_trace = 0 if task.is_exact else MIN_TRACE

    def get_traces(self) -> dict[int, Scalar]:
        return {state: self.z[state] for state in self.states[: self.count]}


@kernel
def advance_td_lambda(table: Table, experience: Experience, traces: Traces) -> None:
    V, z, visits = table.estimates, traces.z, table.visits
    is_first_step = experience.time == experience.start_time
    decay_traces(traces, traces.decay * 0 if is_first_step else traces.decay)
    step = take_policy_step(experience)
    state, _, reward, next_state = get_step(experience, step)
    if z[state] == 0:
        traces.states[traces.count] = state
        traces.count += 1
    z[state] += 1
    visits[state] += 1

    old, next_value = V[state], V[next_state]
    target = reward + table.discount * next_value
    error = target - old
    for index in range(traces.count):
        x = traces.states[index]
        V[x] += get_step_size(table, visits[x]) * error * z[x]

    table.extra_work += traces.count / TRACES_PER_UPDATE
    count_update(table, target, get_step_size(table, visits[state]), old, V[state])
    record_target_source(table, OBSERVED, step, next_state, next_value)


@kernel
def decay_traces(traces: Traces, factor: Scalar) -> None:
    z, states, count = traces.z, traces.states, 0
    for index in range(traces.count):
        state = states[index]
        z[state] *= factor
        if z[state] > traces.min_trace:
            states[count] = state
            count += 1
        else:
            z[state] *= 0
    traces.count = count
