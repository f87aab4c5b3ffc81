"""The exact values that a learner estimates, and the error of its estimates."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import norm

from solver.core.sampling.environment import Environment
from solver.core.solving import evaluate, solve_mdp
from solver.diagnostics import TooLargeError
from solver.document.numbers import read_number
from solver.methods.learning.epsilon_greedy import (
    build_exploration_mdp,
    count_exploration_transitions,
)
from solver.methods.learning.learner import Learner
from solver.methods.learning.options import ON_POLICY_METHODS
from solver.methods.learning.schedule import Schedule
from solver.methods.learning.task import Task
from solver.model.model import Model
from solver.model.sparse_matrix import Floats, Mask
from solver.numerics.precision import is_exact_solve_feasible
from solver.numerics.solution import compute_extended_q

# The limits on the transitions of the exploration MDP, in fractions and in floats.
MAX_EXACT_TRANSITIONS, MAX_TRANSITIONS = 50_000, 20_000_000


@dataclass(frozen=True)
class Target:
    """`exact` and the masks are by state in prediction, and by row in control.

    `reachable` marks the estimates that episodes can update. If `exact` could not be computed, it
    is all nan and `known` is False.
    """

    name: str
    exact: Floats
    reachable: Mask
    known: bool = True

    @cached_property
    def compared(self) -> Mask:
        return self.reachable & np.isfinite(self.exact)

    def compute_error(self, estimates: Floats) -> float:
        """Return the root mean square error of `estimates`, or nan if no entry is compared."""
        errors = estimates[self.compared] - self.exact[self.compared]
        if not len(errors):
            return math.nan
        if not np.isfinite(errors).all():
            return math.inf
        # SciPy's norm scales the errors first, so that their squares do not overflow.
        return float(norm(errors / math.sqrt(len(errors)), check_finite=False))


def compute_target(environment: Environment, learner: Learner) -> Target:
    """Return what `learner` estimates from sampled episodes. A decaying ε counts as its limit."""
    model, mdp = environment.model, environment.model.mdp
    if not learner.is_control:
        return Target("v_π", environment.exact_result.values, environment.reachable)
    reachable = environment.reachable[mdp.row_states]
    epsilon = Schedule("epsilon", learner.epsilon).limit
    is_exploration_valued = learner.method in {*ON_POLICY_METHODS, "expected_sarsa"}
    if not (is_exploration_valued and epsilon and model.has_choices):
        return Target("q*", environment.exact_result.extended_q.to_floats(), reachable)
    name = "q of the best ε-greedy policy"
    if count_exploration_transitions(mdp) <= MAX_TRANSITIONS:
        with suppress(TooLargeError):
            return Target(name, compute_epsilon_greedy_q(model, epsilon), reachable)
    return Target(name, np.full(len(reachable), np.nan), reachable, known=False)


def compute_replay_target(model: Model, task: Task, learner: Learner, visited: Mask) -> Target:
    """Return the exact values of `model` for the `visited` entries of `task`, matched by name.

    A recording's actions do not depend on Q, so an on-policy method estimates q_π.
    """
    if learner.method in ON_POLICY_METHODS:
        name, exact = "q_π", evaluate(model).extended_q.to_floats()
    else:
        target = compute_target(Environment(model, learner.behaviour), learner)
        name, exact = target.name, target.exact
    if not learner.is_control:
        padding = np.full(len(task.states) - len(exact), np.nan)
        return Target(name, np.concatenate((exact, padding)), visited)
    q = model.by_action(exact.tolist())
    entries = zip(task.row_states, task.actions, strict=True)
    matched = [q.get(task.states[state], {}).get(action, math.nan) for state, action in entries]
    return Target(name, np.array(matched), visited)


def compute_epsilon_greedy_q(model: Model, epsilon: float) -> Floats:
    """Return q by row, when later actions follow the best ε-greedy policy."""
    mdp = model.maximization_mdp
    # At γ = 1, rounding could turn a zero-gain cycle into a positive-gain one.
    prefers_fractions = is_exact_solve_feasible(mdp) or (mdp.exact and mdp.discount == 1)
    if prefers_fractions and count_exploration_transitions(mdp) <= MAX_EXACT_TRANSITIONS:
        solution = solve_mdp(build_exploration_mdp(mdp, read_number(float(epsilon)).value))
    else:
        solution = solve_mdp(build_exploration_mdp(mdp.in_floats, float(epsilon)))
    return model.sign * compute_extended_q(mdp, solution.values).to_floats() + 0.0
