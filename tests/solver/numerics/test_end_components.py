"""Tests undiscounted models with cancelling rewards or many end components, in floats."""

from unittest.mock import Mock

import numpy as np
import pytest

from benchmarks.hard_models import build_grid, build_linked_cycles
from solver import Model, evaluate, solve
from solver.numerics import end_components, precision
from tests.solver.documents import build_document, build_model, build_slippery_grid, post_request


def assert_solution(model, expected_values):
    """Check the values of `model`, and that its `choice` earns them."""
    result = solve(model)
    assert result.error_bound <= 1e-6
    assert result.values == pytest.approx(expected_values, abs=result.error_bound + 1e-12)
    assert evaluate(model, result.choice).values == pytest.approx(expected_values, abs=1e-6)


@pytest.fixture
def no_exact_fallback(monkeypatch):
    monkeypatch.setattr(precision, "MAX_FALLBACK_STATES", 0)


@pytest.mark.usefixtures("no_exact_fallback")
def test_grid_with_target_and_goal_is_worth_its_best_route():
    """Entering the target pays 1 instead of −1, so a cycle through it has zero gain."""
    side, middle = 19, 9
    grid = build_grid(side, {(0, 0): "G", (middle, middle): "T"}, "1", rewards={"step": -1})
    row, column = np.divmod(np.arange(side * side), side)
    distance_to_target = np.abs(row - middle) + np.abs(column - middle)
    direct = np.where(row + column > 0, 2 - row - column, 0)
    via_target = 2 - distance_to_target + 2 - 2 * middle
    expected = np.where(distance_to_target > 0, np.maximum(direct, via_target), direct)
    assert_solution(Model.from_document(grid), expected)


@pytest.mark.usefixtures("no_exact_fallback")
def test_slippery_grid_of_potential_differences_is_worth_its_potential():
    grid = build_slippery_grid(17, 1, lambda source, target: sum(target) - sum(source))
    assert_solution(Model.from_document(grid), 32 - np.add(*np.divmod(np.arange(17 * 17), 17)))


@pytest.mark.usefixtures("no_exact_fallback")
def test_long_zero_gain_ring_is_undefined():
    ring = [(str(s), "", str((s + 1) % 2000), 1, (-1) ** s) for s in range(2000)]
    assert np.isnan(solve(build_model(ring, 1)).values).all()


def test_gain_below_float_precision_is_rejected_above_exact_size_limit(monkeypatch):
    monkeypatch.setattr(precision, "MAX_FALLBACK_STATES", 299)
    ring = [(str(s), "", str((s + 1) % 300), 1, (-1) ** s) for s in range(1, 300)]
    ring.append(("0", "", "1", 1, f"{10**30 + 1}/{10**30}"))
    status, response = post_request("solve", build_document(ring, 1))
    assert status == 413
    assert "rewards cancel" in response["problems"][0]["message"]


def test_each_component_is_classified_by_its_own_gain():
    """The first reward has too many digits for the potential to be guessed from floats."""
    rows, expected = [], {}
    for index in range(150):
        gain = ["-1", "0", "1", "1e-25", "-1e-25"][index % 5]
        a, b, c = (f"{name}{index}" for name in "abc")
        rows += [
            (a, "loop", b, 1, "0.1234567891"),
            (b, "loop", c, 1, "-0.1234567891"),
            (c, "loop", a, 1, gain),
            (a, "leave", "end", 1, index),
        ]
        expected[a] = np.inf if float(gain) > 0 else index
    result = solve(build_model(rows, 1))
    values = dict(zip(result.states, result.values, strict=True))
    assert {state: values[state] for state in expected} == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("return_reward", ["-1", "-2"])
def test_sequence_of_components_takes_few_passes(return_reward, monkeypatch):
    """Each cycle becomes an end component only after its neighbour's exit is removed."""
    size, pruning_spy = 1600, Mock(wraps=end_components.prune_traps)
    monkeypatch.setattr(end_components, "prune_traps", pruning_spy)
    expected = np.where(np.arange(size) % 2, int(return_reward), 0)
    expected[-1] = 0
    document = build_linked_cycles(size, return_reward, is_walk=True)
    assert_solution(Model.from_document(document), expected)
    assert pruning_spy.call_count < 40
