"""A brute-force reference for a model's values, independent of the solver's code.

It enumerates every deterministic policy, and computes recurrent classes and their average
rewards in the standard library's fractions.
"""

import itertools
import math
from fractions import Fraction

UNDEFINED = "undefined"


def build_action_table(document):
    """Return {state: {action: (expected one-step reward, {next state: probability})}}."""
    state_rewards = {
        state["name"]: Fraction(state.get("reward", 0)) for state in document["states"]
    }
    table = {state: {} for state in state_rewards}
    for row in document["transitions"]:
        state, probability = row["from"], Fraction(row["probability"])
        reward, successors = table[state].get(row["action"], (state_rewards[state], {}))
        if probability:
            successors[row["to"]] = successors.get(row["to"], 0) + probability
        table[state][row["action"]] = (reward + probability * Fraction(row["reward"]), successors)
    return {
        state: actions or {None: (state_rewards[state], {})} for state, actions in table.items()
    }


def compute_policy_values(document, policy):
    chain = {}
    for state, actions in build_action_table(document).items():
        reward, successors = 0, {}
        for action, weight in policy.get(
            state, dict.fromkeys(actions, f"1/{len(actions)}")
        ).items():
            if probability_weight := Fraction(weight):
                reward += probability_weight * actions[action][0]
                for target, probability in actions[action][1].items():
                    successors[target] = (
                        successors.get(target, 0) + probability_weight * probability
                    )
        chain[state] = (reward, successors)
    return compute_chain_values(chain, Fraction(document["discount"]))


def compute_optimal_values(document):
    table, discount = build_action_table(document), Fraction(document["discount"])
    outcomes = [
        compute_chain_values(dict(zip(table, rows, strict=True)), discount)
        for rows in itertools.product(*(actions.values() for actions in table.values()))
    ]
    select_best = max if document.get("objective", "max") == "max" else min
    return {
        state: select_best((v[state] for v in outcomes if v[state] != UNDEFINED), default=UNDEFINED)
        for state in table
    }


def compute_action_values(document, values):
    discount = Fraction(document["discount"])

    def compute_q(reward, successors):
        next_values = [values[target] for target in successors]
        if UNDEFINED in next_values or (math.inf in next_values and -math.inf in next_values):
            return UNDEFINED
        return reward + discount * sum(p * values[target] for target, p in successors.items())

    return {
        state: {action: compute_q(*row) for action, row in actions.items()}
        for state, actions in build_action_table(document).items()
        if None not in actions
    }


def compute_chain_values(chain, discount):
    values = compute_recurrent_values(chain) if discount == 1 else {}
    remaining_states = [state for state in chain if state not in values]
    system = [
        [(s == t) - (t in chain[s][1] and discount * chain[s][1][t]) for t in remaining_states]
        for s in remaining_states
    ]
    return values | dict(
        zip(
            remaining_states,
            solve_linear_system(system, [chain[s][0] for s in remaining_states]),
            strict=True,
        )
    )


def compute_recurrent_values(chain):
    """Return the values of recurrent states, and of the states that they make non-finite."""
    reachable = {state: {state, *successors} for state, (_, successors) in chain.items()}
    for _ in chain:
        reachable = {
            state: set().union(*(reachable[t] for t in descendants))
            for state, descendants in reachable.items()
        }
    recurrent_values = {
        state: compute_class_value(chain, sorted(descendants))
        for state, descendants in reachable.items()
        if chain[state][1] and all(state in reachable[other] for other in descendants)
    }
    values = dict(recurrent_values)
    for state, descendants in reachable.items():
        if class_values := {
            recurrent_values[other] for other in descendants if other in recurrent_values
        } - {0}:
            values[state] = class_values.pop() if len(class_values) == 1 else UNDEFINED
    return values


def compute_class_value(chain, members):
    if all(chain[state][0] == 0 for state in members):
        return Fraction(0)
    balance = [[(s == t) - chain[s][1].get(t, 0) for s in members] for t in members[1:]]
    stationary = solve_linear_system([[1] * len(members), *balance], [1] + [0] * len(balance))
    average = sum(
        probability_weight * chain[s][0]
        for probability_weight, s in zip(stationary, members, strict=True)
    )
    return math.copysign(math.inf, average) if average else UNDEFINED


def solve_linear_system(matrix, constants):
    """Gauss-Jordan elimination. It skips zeros, and leaves each eliminated column as it is."""
    rows = [
        [*map(Fraction, row), Fraction(constant)]
        for row, constant in zip(matrix, constants, strict=True)
    ]
    for column in range(len(rows)):
        pivot_row = next(index for index in range(column, len(rows)) if rows[index][column])
        rows[column], rows[pivot_row] = rows[pivot_row], rows[column]
        pivot = rows[column]
        nonzero_columns = [index for index in range(column + 1, len(pivot)) if pivot[index]]
        for index in nonzero_columns:
            pivot[index] /= pivot[column]
        for row in rows:
            if row is not pivot and row[column]:
                for index in nonzero_columns:
                    row[index] -= row[column] * pivot[index]
    return [row[-1] for row in rows]
