"""Compares the solver with exhaustive policy enumeration, on seeded random models."""

import math
import os
from fractions import Fraction
from functools import cache

import pytest

from solver.numerics import positive_gain, precision, traps
from tests.solver import oracle
from tests.solver.documents import generate_small_document, post_request

MODEL_COUNT = int(os.environ.get("ORACLE_MODELS", "80"))
NONFINITE_NAMES = {math.inf: "inf", -math.inf: "-inf", oracle.UNDEFINED: "undefined"}


@pytest.fixture(params=["fractions", "floats"])
def arithmetic(request, monkeypatch):
    if request.param == "floats":
        monkeypatch.setattr(precision, "MAX_EXACT_STATES", 0)
        monkeypatch.setattr(positive_gain, "MIN_WARM_START_STATES", 0)
        monkeypatch.setattr(traps, "PLAIN_PASSES", 0)
    return request.param


def is_close(value, best, margin):
    """Return True if `value` equals `best`, or is finite and within `margin` of it."""
    return value == best or (value not in NONFINITE_NAMES and abs(value - best) <= margin)


def check_values(result, expected, q):
    bound = result["error_bound"]
    assert bound <= 1e-6
    for state, value in expected.items():
        if value in NONFINITE_NAMES:
            assert result["values"][state] == NONFINITE_NAMES[value]
        elif result["exact"] is None:
            assert abs(Fraction(result["values"][state]) - value) <= bound
        else:
            assert (result["exact"][state], result["values"][state]) == (str(value), float(value))
    for state, state_q in q.items():
        expected_q = {
            action: NONFINITE_NAMES.get(value) or float(value) for action, value in state_q.items()
        }
        assert result["q"][state] == pytest.approx(expected_q, abs=1e-6)


@cache
def solve_by_enumeration(seed, discount):
    """Return a random document, its policy's values and its optimal values."""
    document = generate_small_document(seed, discount)
    policy_values = oracle.compute_policy_values(document, document["policy"])
    return document, policy_values, oracle.compute_optimal_values(document)


def check_model(document, policy_values, best):
    status, response = post_request("solve", document)
    assert status == 200
    check_values(
        response["policy"], policy_values, oracle.compute_action_values(document, policy_values)
    )
    q = oracle.compute_action_values(document, best)
    optimal = response["optimal"]
    check_values(optimal, best, q)

    choice = {state: {action: 1} for state, action in optimal["choice"].items()}
    choice_values = oracle.compute_policy_values(document, choice)
    best_infinity = math.inf if document["objective"] == "max" else -math.inf
    for state in q:
        assert optimal["choice"][state] in optimal["actions"][state]
        # A single policy cannot always attain both inf and -inf, from different states.
        if best[state] not in NONFINITE_NAMES or best[state] == best_infinity:
            bound = optimal["error_bound"]
            assert is_close(choice_values[state], best[state], 2 * bound)
            if optimal["exact"] is None and best[state] not in NONFINITE_NAMES:
                assert abs(choice_values[state] - Fraction(optimal["values"][state])) <= bound
            ties = {action for action, value in q[state].items() if value == best[state]}
            assert ties <= {*optimal["actions"][state]}
            assert all(
                is_close(q[state][a], best[state], 8 * bound) for a in optimal["actions"][state]
            )
    if any(value in NONFINITE_NAMES for value in [*best.values(), *policy_values.values()]):
        assert any(note["code"].endswith("-loop") and note["states"] for note in response["notes"])
    return response


@pytest.mark.parametrize("discount", ["0", "9/10", "999999/1000000", "1"])
def test_solve_matches_policy_enumeration(discount, arithmetic):
    covered_cases = set()
    for seed in range(MODEL_COUNT if discount == "1" else MODEL_COUNT // 5):
        try:
            optimal = check_model(*solve_by_enumeration(seed, discount))["optimal"]
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
        covered_cases |= {"floats" if optimal["exact"] is None else "fractions"}
        covered_cases |= {value for value in optimal["values"].values() if isinstance(value, str)}
    assert covered_cases >= {arithmetic, *(NONFINITE_NAMES.values() if discount == "1" else ())}
