"""Tests one step of policy improvement."""

import numpy as np
import pytest

import solver
from tests.solver.documents import (
    build_model,
    build_slippery_grid,
    generate_small_document,
    load_example_model,
)
from tests.solver.seeds import list_seeds


def apply_improvement(model):
    step = solver.improve(model)
    return model.with_policy(model.document.get("policy", {}) | step.changes), step


def test_one_step_from_uniform_policy_is_optimal_in_4x4_grid():
    # Sutton and Barto, figure 4.1. The optimal value is minus the distance to a corner.
    greedy, _ = apply_improvement(load_example_model("grid-4x4"))
    distances = [min(row + column, 6 - row - column) for row in range(4) for column in range(4)]
    assert (-solver.evaluate(greedy).values).tolist() == distances
    second_step = solver.improve(greedy)
    assert second_step.changes == {}
    assert "already optimal" in second_step.summary


def test_improve_applies_exactly_one_step():
    rows = [("A", "stop", "T", 1, 1), ("A", "on", "B"), ("B", "stop", "T"), ("B", "on", "T", 1, 9)]
    improved_model, first_step = apply_improvement(
        build_model(rows, policy={"A": {"stop": 1}, "B": {"stop": 1}})
    )
    assert (first_step.changes, solver.improve(improved_model).changes) == (
        {"B": "on"},
        {"A": "on"},
    )


@pytest.mark.parametrize("policy", [{"go": 1}, {"go": 0.25, "wait": 0.75}])
def test_improve_does_not_switch_to_tied_improper_action(policy):
    rows = [("A", "wait", "A"), ("A", "go", "T", 1, 1)]
    assert solver.improve(build_model(rows, 1, policy={"A": policy})).changes == {}


@pytest.mark.parametrize(
    "rows",
    [
        [("A", "stuck", "A", 1, -1), ("A", "better", "A", 0.5, -1), ("A", "better", "T")],
        [("A", "stuck", "T", 1, -1), ("A", "better", "A")],
    ],
    ids=["every q is -inf", "a zero-reward cycle ties with a costly exit"],
)
def test_improve_changes_suboptimal_greedy_policy_at_discount_1(rows):
    step = solver.improve(build_model(rows, 1, policy={"A": {"stuck": 1}}))
    assert step.changes == {"A": "better"}
    assert "γ = 1" in step.summary


def test_improve_minimizes_costs():
    rows = [("A", "expensive", "T", 1, 5), ("A", "cheap", "T", 1, 1)]
    assert solver.improve(build_model(rows, objective="min")).changes == {"A": "cheap"}


def test_improve_ignores_rounding_error():
    grid = solver.Model.from_document(build_slippery_grid(17, 0.9))
    optimal = solver.solve(grid)
    assert optimal.exact is None
    assert solver.improve(grid.with_policy(optimal.choice)).changes == {}


@pytest.mark.parametrize("discount", [0.9, 1])
def test_repeated_improvement_is_monotone_and_reaches_optimum(discount):
    for seed in list_seeds(24):
        current = solver.Model.from_document(generate_small_document(seed, discount))
        new_values = solver.evaluate(current).values
        for _ in range(20):
            current, step = apply_improvement(current)
            if not step.changes:
                break
            old_values, new_values = new_values, solver.evaluate(current).values
            finite = np.isfinite(old_values)
            assert (current.sign * new_values >= current.sign * old_values)[finite].all(), seed
        np.testing.assert_array_equal(new_values, solver.solve(current).values, str(seed))
