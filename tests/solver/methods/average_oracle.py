"""Gain and bias by enumeration, independent of the solver's code and method.

It uses no class structure. As γ tends to 1, the discounted value is g / (1 − γ) + h + o(1). One
exact solve at a γ very near 1 therefore determines both, as the nearest fractions with small
denominators.
"""

import itertools
from fractions import Fraction

from tests.solver import oracle

DISCOUNT_GAP = Fraction(1, 10**60)
MAX_DENOMINATOR = 10**20


def compute_gain_and_bias(document, policy):
    """Return {state: (gain, bias)} for `policy`, which has weights by state and action."""
    values = oracle.compute_policy_values({**document, "discount": 1 - DISCOUNT_GAP}, policy)
    return {state: _extract_leading_terms(value) for state, value in values.items()}


def compute_optimal_gain_and_bias(document):
    """Return each state's lexicographically best (gain, bias) over deterministic policies."""
    table = oracle.build_action_table(document)
    outcomes = [
        compute_gain_and_bias(
            document, {state: {a: 1} for state, a in zip(table, choice, strict=True)}
        )
        for choice in itertools.product(*table.values())
    ]
    select_best = max if document.get("objective", "max") == "max" else min
    return {state: select_best(pairs[state] for pairs in outcomes) for state in table}


def find_optimal_actions(document, optimal_terms):
    """Return the actions that preserve the gain and the bias if taken once."""

    def preserves_terms(state, reward, successors):
        gain, bias = (
            sum(p * optimal_terms[next_state][term] for next_state, p in successors.items())
            for term in (0, 1)
        )
        return (gain, reward + bias - gain) == optimal_terms[state]

    return {
        state: [action for action, row in state_actions.items() if preserves_terms(state, *row)]
        for state, state_actions in oracle.build_action_table(document).items()
        if None not in state_actions
    }


def _extract_leading_terms(value):
    gain = (value * DISCOUNT_GAP).limit_denominator(MAX_DENOMINATOR)
    return gain, (value - gain / DISCOUNT_GAP).limit_denominator(MAX_DENOMINATOR)
