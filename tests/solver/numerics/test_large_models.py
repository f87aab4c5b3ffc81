"""Tests models around and above the size limit of exact arithmetic."""

import random
from fractions import Fraction
from unittest.mock import Mock

import numpy as np
import pytest
from quantecon.markov import DiscreteDP

from benchmarks.hard_models import build_random_walk
from solver import Model, evaluate, solve
from solver.numerics import policy_iteration, precision
from tests.solver.documents import (
    build_gambler_document,
    build_model,
    build_slippery_grid,
    generate_sparse_document,
)


def solve_with_quantecon(document):
    state_indices = {state["name"]: index for index, state in enumerate(document["states"])}
    pairs = {}
    for row in document["transitions"]:
        pairs.setdefault((state_indices[row["from"]], row["action"]), []).append(row)
    P, R = np.zeros((len(pairs) + 1, len(state_indices))), np.zeros(len(pairs) + 1)
    for index, rows in enumerate(pairs.values()):
        for row in rows:
            P[index, state_indices[row["to"]]] += row["probability"]
            R[index] += row["probability"] * row["reward"]
    P[-1, -1] = 1
    states = [state for state, _ in pairs] + [len(state_indices) - 1]
    problem = DiscreteDP(R, P, document["discount"], states, np.arange(len(states)))
    return problem.solve("policy_iteration").v


@pytest.mark.parametrize(("size", "exact"), [(5, True), (30, True), (200, True), (300, False)])
@pytest.mark.parametrize("discount", [0.5, 0.95, 0.999])
def test_values_match_quantecon(size, exact, discount):
    document = generate_sparse_document(size, size, discount)
    result = solve(Model.from_document(document))
    assert result.values == pytest.approx(solve_with_quantecon(document), abs=1e-6)
    assert (result.exact is not None) == exact == (result.error_bound == 0)


@pytest.mark.parametrize(
    "large_document",
    [
        generate_sparse_document(1, 60, 0.9999, scale=100),
        generate_sparse_document(2, 60, 1),
        build_slippery_grid(8, 0.999),
        build_slippery_grid(8, 1),
        build_slippery_grid(8, 1, lambda _, target: int(target == (7, 7))),
        build_gambler_document(32, min_stake=0),
    ],
)
@pytest.mark.parametrize("method", [solve, evaluate])
def test_error_bound_covers_distance_to_exact_values(large_document, method, monkeypatch):
    model = Model.from_document(large_document)
    exact_values = method(model).exact.values()
    monkeypatch.setattr(precision, "MAX_EXACT_STATES", 0)
    monkeypatch.setattr(precision, "MAX_FALLBACK_STATES", 0)
    result = method(model)
    errors = [
        abs(Fraction(value) - exact_value)
        for value, exact_value in zip(result.values, exact_values, strict=True)
    ]
    assert max(errors) <= result.error_bound <= 1e-6


def test_random_walk_absorption_time_matches_closed_form():
    size = 3000
    rows = [(str(s), "", str(s + step), 0.5, 1) for s in range(1, size) for step in (-1, 1)]
    result = evaluate(build_model(rows, 1, states=[{"name": str(s)} for s in range(size + 1)]))
    expected = np.array([state * (size - state) for state in range(size + 1)])
    assert np.abs(result.values - expected).max() <= result.error_bound <= 1e-6


@pytest.mark.parametrize("goal", [100, 260])
def test_gambler_policy_avoids_zero_stake_self_loop(goal):
    model = Model.from_document(build_gambler_document(goal, min_stake=0))
    result = solve(model)
    assert result.values[[goal // 4, goal // 2]] == pytest.approx([0.16, 0.4], abs=1e-9)
    assert result.actions[str(goal // 2)] == ["0", str(goal // 2)]
    assert evaluate(model, result.choice).values == pytest.approx(result.values, abs=1e-6)


@pytest.mark.parametrize(("bonus", "finite"), [(1.1, True), (1000, False)])
def test_mixed_reward_component_is_classified_by_gain(bonus, finite, monkeypatch):
    """Only the step (3, 3) → (3, 4) has a positive reward, and a cycle takes over 2 steps."""
    monkeypatch.setattr(precision, "MAX_FALLBACK_STATES", 0)
    rewarded_step = ((3, 3), (3, 4))
    grid = build_slippery_grid(20, 1, lambda *step: bonus if step == rewarded_step else -1)
    values = solve(Model.from_document(grid)).values[:-1]
    assert (np.isfinite(values) if finite else values == np.inf).all()


def test_large_values_add_tolerance_missed_note():
    result = solve(Model.from_document(generate_sparse_document(3, 1600, 0.9, scale=10**12)))
    assert result.error_bound > 1e-6
    assert [note["code"] for note in result.notes] == ["tolerance-missed"]


def test_large_values_get_relative_bound_without_fractions():
    def solve_grid(goal_reward):
        grid = build_slippery_grid(17, 0.99, lambda _, target: goal_reward * (target == (16, 16)))
        return solve(Model.from_document(grid))

    result = solve_grid(10**12)
    assert result.exact is None
    assert result.error_bound <= 5e-16 * 10**12
    assert result.values == pytest.approx(solve_grid(1).values * 1e12, rel=1e-10)


def test_walk_with_free_wait_takes_few_iterations(monkeypatch):
    """From stopping everywhere, plain policy iteration would switch one state per iteration."""
    size, improvement_spy = 2000, Mock(wraps=policy_iteration.improve_policy)
    monkeypatch.setattr(policy_iteration, "improve_policy", improvement_spy)
    result = solve(Model.from_document(build_random_walk(size, step="0", wait="0", goal="1")))
    expected = np.arange(size - 1) / (size - 1)
    assert np.abs(result.values[:-1] - expected).max() <= result.error_bound <= 1e-6
    assert set(result.choice.values()) == {"walk"}
    assert improvement_spy.call_count < 100


def test_walk_with_step_cost_stops_at_the_closed_form_boundary():
    """Walking k steps above the boundary is worth cost · k², which is 1 at the goal for k = 500."""
    size = 1000
    result = solve(Model.from_document(build_random_walk(size, "-0.000004", "0", "0.999996")))
    expected = 4e-6 * np.maximum(np.arange(size - 1) - (size - 501), 0) ** 2
    assert np.abs(result.values[:-1] - expected).max() <= result.error_bound + 1e-15 <= 1e-6


def test_large_frozen_lake_with_long_episodes_meets_tolerance():
    """The optimal policy almost surely reaches the goal, after an extremely long episode."""
    lake = build_slippery_grid(40, 1, lambda _, target: int(target == (39, 39)))
    rng = random.Random(1)
    holes = {state["name"] for state in lake["states"][1:-1] if rng.random() < 0.1}
    lake["transitions"] = [
        row | {"probability": "1/3"} for row in lake["transitions"] if row["from"] not in holes
    ]
    model = Model.from_document(lake)
    result = solve(model)
    assert result.error_bound <= 1e-6
    assert evaluate(model, result.choice).values == pytest.approx(result.values, abs=3e-6)
