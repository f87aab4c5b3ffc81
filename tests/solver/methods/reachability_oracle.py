"""Reachability by enumeration of policies and paths, in fractions. It shares no solver code.

A table is {state: {action: (reward, {next state: probability})}}, as `build_action_table` gives.
"""

import math
from fractions import Fraction
from functools import cache
from itertools import product

from tests.solver.oracle import solve_linear_system


def build_chain(table, weights):
    """Mix each state's actions by `weights`, {state: {action: probability}}."""
    chain = {}
    for state, actions in table.items():
        state_weights = weights.get(state) or dict.fromkeys(actions, Fraction(1, len(actions)))
        reward, successors = 0, {}
        for action, weight in state_weights.items():
            reward += Fraction(weight) * actions[action][0]
            for successor, probability in actions[action][1].items():
                joint_probability = Fraction(weight) * probability
                if joint_probability:
                    successors[successor] = successors.get(successor, 0) + joint_probability
        chain[state] = (reward, successors)
    return chain


def solve_on_states(chain, states, get_constant):
    matrix = [
        [(row == column) - chain[row][1].get(column, 0) for column in states] for row in states
    ]
    matrix = [list(map(Fraction, row)) for row in matrix]
    constants = [Fraction(get_constant(state)) for state in states]
    return dict(zip(states, solve_linear_system(matrix, constants), strict=True))


def evaluate_chain(chain, measure, targets, avoided):
    states = []
    for _ in chain:
        states += [
            state
            for state, (_, successors) in chain.items()
            if state not in {*states, *targets, *avoided}
            and successors.keys() & {*states, *targets}
        ]
    probabilities = {state: Fraction(state in targets) for state in chain} | solve_on_states(
        chain, states, lambda state: sum(chain[state][1].get(target, 0) for target in targets)
    )
    if measure == "probability":
        return probabilities
    certain_states = [state for state in states if probabilities[state] == 1]
    return {state: 0 if state in targets else math.inf for state in chain} | solve_on_states(
        chain, certain_states, lambda state: 1 if measure == "steps" else chain[state][0]
    )


def evaluate_choice(table, choice, *question):
    return evaluate_chain(build_chain(table, {s: {a: 1} for s, a in choice.items()}), *question)


def compute_extremum(table, extremum, *question):
    """Return each state's `extremum`, min or max, over all deterministic stationary policies."""
    results = [
        evaluate_choice(table, dict(zip(table, actions, strict=True)), *question)
        for actions in product(*table.values())
    ]
    return {state: extremum(result[state] for result in results) for state in table}


def compute_bounded_values(table, step_count, combine, targets=None, avoided=()):
    """Recurse over the paths. Without `targets`, the result is the cumulative reward.

    `combine(step, state, q)` gives the state's value from its q by action.
    """

    @cache
    def compute_value(state, step):
        if targets is not None and state in targets:
            return 1
        if step == step_count or state in avoided:
            return 0
        q = {
            action: (reward if targets is None else 0)
            + sum(p * compute_value(successor, step + 1) for successor, p in successors.items())
            for action, (reward, successors) in table[state].items()
        }
        return combine(step, state, q) if len(q) > 1 else next(iter(q.values()))

    return {state: compute_value(state, 0) for state in table}
