"""Monte Carlo prediction: sample a whole episode, then update its states in reverse.

    V(s) ← V(s) + α · (G − V(s)),  where G is the return from the first visit to s, or from each

With α = 1/n, V(s) is the mean of its returns, and converges to v_π(s). A truncated episode
has only a partial return, which biases the estimates.

Sutton and Barto, Reinforcement Learning, section 5.1.
"""

from solver.core.sampling.experience import NO_INDEX, Experience, get_step, take_policy_step
from solver.core.sampling.kernels import kernel
from solver.core.sampling.structs import Integers, Scalar, Scalars, create_integers, create_scalars
from solver.methods.learning.algorithms.tables import (
    RETURN,
    Memory,
    Table,
    record_target_source,
    update_estimate,
)
from solver.methods.learning.learner import Learner
from solver.methods.learning.task import Task


class EpisodeReturns(Memory):
    """The state of the backward pass.

    Attributes:
        first_visits: The time of each entry's first visit, or NO_INDEX.
        final_rewards: By state, the R(s) of a terminal state, and otherwise 0.
        G: The return that follows the latest pending step.
    """

    first_visits: Integers
    final_rewards: Scalars
    every_visit: bool
    G: Scalar = 0.0

    def __init__(self, task: Task, learner: Learner, table: Table) -> None:
        self.first_visits = create_integers([NO_INDEX]) * len(table.estimates)
        zero, states = task.convert_number(0), range(len(task.states))
        rewards = (task.final_rewards.get(state, zero) for state in states)
        self.final_rewards = create_scalars(rewards, is_exact=task.is_exact)
        self.every_visit = bool(learner.every_visit)


@kernel
def advance_monte_carlo(table: Table, experience: Experience, returns: EpisodeReturns) -> None:
    if experience.is_finished:
        update_towards_return(table, experience, returns)
    else:
        state = experience.step_states[take_policy_step(experience)]
        record_visit(table, experience, returns, state)


@kernel
def record_visit(table: Table, experience: Experience, returns: EpisodeReturns, entry: int) -> None:
    if returns.first_visits[entry] == NO_INDEX:
        returns.first_visits[entry] = experience.time - 1
    returns.G = returns.final_rewards[experience.state]
    table.pending_count += 1


@kernel
def update_towards_return(table: Table, experience: Experience, returns: EpisodeReturns) -> None:
    """Extend the return by the latest pending step, and update its entry if the visit counts."""
    table.pending_count -= 1
    time = experience.start_time + table.pending_count
    step, next_return = experience.history[time], returns.G
    state, row, reward, _ = get_step(experience, step)
    entry = row if table.is_control else state
    returns.G = reward + table.discount * next_return
    is_first_visit = returns.first_visits[entry] == time
    if is_first_visit:
        returns.first_visits[entry] = NO_INDEX
    if is_first_visit or returns.every_visit:
        update_estimate(table, entry, returns.G)
        record_target_source(table, RETURN, step, NO_INDEX, next_return)
