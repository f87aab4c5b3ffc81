"""Tests that `choice` earns the reported values, where rounded q cannot rank the actions."""

import random
from fractions import Fraction

import pytest

from solver import Model, solve
from tests.solver import oracle
from tests.solver.documents import build_document


def solve_padded(rows, discount, state_count):
    """Solve `rows` with terminal states added, up to `state_count` states."""
    document = build_document(rows, discount)
    padding = [{"name": f"pad{index}"} for index in range(state_count - len(document["states"]))]
    return solve(Model.from_document({**document, "states": document["states"] + padding}))


@pytest.mark.parametrize("state_count", [1, 300, 1600])
def test_reward_difference_below_float_spacing_decides_the_choice(state_count):
    rows = [("s", "worse", "s", 1, 1), ("s", "better", "s", 1, "1.00000005")]
    assert solve_padded(rows, "0.999999999", state_count).choice["s"] == "better"


@pytest.mark.parametrize("state_count", [5, 300])
@pytest.mark.parametrize("exponent", [3, 6, 9, 12])
@pytest.mark.parametrize("discounted", [True, False])
def test_choice_earns_values_within_error_bound(state_count, exponent, discounted):
    """Episodes last 10^`exponent` steps, and rewards differ by about the values' float spacing."""
    exit_probability = Fraction(1, 10**exponent)
    discount = str(1 - exit_probability) if discounted else 1
    for seed in range(3):
        rng, rows = random.Random(seed), []
        for state in "xyz":
            for action in "ab":
                reward = str(1 + Fraction(rng.randint(0, 9), 10 ** (17 - exponent)))
                stay_probability = 1 if discounted else 1 - exit_probability
                rows.append((state, action, rng.choice("xyz"), str(stay_probability), reward))
                rows.append((state, action, "end", str(1 - stay_probability), reward))
        result, document = solve_padded(rows, discount, state_count), build_document(rows, discount)
        policy = {state: {action: 1} for state, action in result.choice.items()}
        choice_values = oracle.compute_policy_values(document, policy)
        optimal_values = oracle.compute_optimal_values(document)

        assert result.error_bound <= max(1e-6, 1e-15 * 10**exponent)
        for state in "xyz":
            value = (result.exact or {}).get(state) or result.values[result.states.index(state)]
            assert abs(choice_values[state] - Fraction(value)) <= result.error_bound, seed
            assert optimal_values[state] - choice_values[state] <= result.error_bound, seed
            assert result.choice[state] in result.actions[state]
