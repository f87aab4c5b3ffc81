"""Tests models with published, hand-calculated or enumerated values. Each case cites its source."""

import json
from pathlib import Path

import pytest

from tests.solver.documents import post_request

CASES = sorted((Path(__file__).parents[1] / "cases").glob("*.json"))
FIELDS = {
    "v_pi": ("policy", "values"),
    "v_star": ("optimal", "values"),
    "q_star": ("optimal", "q"),
    "optimal_actions": ("optimal", "actions"),
    "exact_v_pi": ("policy", "exact"),
    "exact_v_star": ("optimal", "exact"),
}


def assert_matches(actual, expected, tolerance):
    if isinstance(expected, dict):
        for key, part in expected.items():
            assert_matches(actual[key], part, tolerance)
    elif isinstance(expected, list):
        assert sorted(actual) == sorted(expected)
    else:
        assert actual == pytest.approx(expected, abs=tolerance)


def check_case(model, expectations):
    _, response = post_request("solve", model)
    for expected in expectations:
        quantity, expected_values = expected["quantity"], expected["values"]
        if quantity in ("problems", "notes"):
            assert {
                state for diagnostic in response[quantity] for state in diagnostic["states"]
            } >= {*expected_values}
        elif quantity == "v_k":
            algorithm = "policy_evaluation" if expected["of"] == "policy" else "value_iteration"
            _, trace = post_request("trace", model, algorithm=algorithm, sweeps=expected["k"])
            row = dict(zip(trace["states"], trace["values"][-1], strict=True))
            assert_matches(row, expected_values, expected["tolerance"])
        else:
            part, field = FIELDS[quantity]
            assert_matches(response[part][field], expected_values, expected["tolerance"])


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_solve_matches_reference_values(path):
    case = json.loads(path.read_text("utf-8"))
    check_case(case["model"], case["expect"])
