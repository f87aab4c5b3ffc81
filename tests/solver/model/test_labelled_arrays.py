"""Tests pandas labels and rounding noise in arrays."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from solver import Model, ModelError, evaluate, solve, solve_v_pi

STATES = ["sun", "rain"]
STAY = pd.DataFrame([[0.5, 0.5], [0.8, 0.2]], STATES, STATES)
MOVE = pd.DataFrame([[0, 1], [0.1, 0.9]], STATES, STATES)
REWARDS = pd.DataFrame([[5, 10], [-1, 2]], STATES, ["stay", "move"])
OPTIMAL_VALUES = [392.2991, 386.1607]
# With MOVE at γ = 0.5: v(sun) = 21 + v(rain) / 2, and v(rain) = v(sun) / 20 + 0.45 v(rain).
STATE_REWARDS, CHAIN_VALUES = pd.Series({"rain": 0, "sun": 21}), [22, 2]


@pytest.mark.parametrize(
    ("P", "R"),
    [
        ({"stay": STAY, "move": MOVE.iloc[::-1]}, REWARDS.iloc[::-1, ::-1]),
        ({"stay": STAY.iloc[:, ::-1], "move": MOVE}, REWARDS.T),
        ([STAY, MOVE], REWARDS.iloc[::-1]),
        (np.array([STAY, MOVE]), REWARDS),
    ],
)
def test_matrices_are_aligned_and_named_by_label(P, R):
    model = Model.from_arrays(P, R, 0.99)
    result = solve(model)
    assert result.values == pytest.approx(OPTIMAL_VALUES)
    assert result.choice == solve(model.in_fractions).choice == {"sun": "move", "rain": "stay"}
    for policy in (result.choice, pd.Series(result.choice).iloc[::-1], [1, 0]):
        assert evaluate(model, policy).values == pytest.approx(OPTIMAL_VALUES)


@pytest.mark.parametrize(
    ("P", "R"),
    [
        (MOVE.iloc[:, ::-1], STATE_REWARDS),
        (MOVE.reset_index(drop=True), STATE_REWARDS.to_frame()),
        (MOVE, [21, 0]),
        (MOVE, pd.Series([21, 0])),
        (MOVE.to_numpy(), pd.Series([21, 0]).sort_values()),
        (MOVE.set_axis([1, 2]).set_axis(["1", "2"], axis=1), pd.Series({2.0: 0, 1.0: 21})),
    ],
)
def test_chain_rewards_are_aligned(P, R):
    assert solve(Model.from_arrays(P, R, 0.5)).values == pytest.approx(CHAIN_VALUES)


def test_pair_rows_and_policy_system_are_aligned():
    model = Model.from_pairs(MOVE.iloc[:, ::-1], STATE_REWARDS, 0.5, states=MOVE.index)
    assert model.by_state(solve(model).values.tolist()) == pytest.approx({"sun": 22, "rain": 2})
    assert solve_v_pi(MOVE.iloc[:, ::-1], STATE_REWARDS, 0.5) == pytest.approx(CHAIN_VALUES)


def test_column_without_row_is_terminal():
    model = Model.from_arrays(STAY.loc[["sun"]], pd.Series({"rain": 4, "sun": 2}), 0.5)
    assert solve(model).values == pytest.approx([4, 4])


@pytest.mark.parametrize(
    ("P", "R", "cause"),
    [
        (MOVE, pd.Series({"sun": 1, "Rain": 2}), "differ in “Rain” and “rain”"),
        (MOVE.rename(columns={"rain": "rian"}), STATE_REWARDS, "“rian” are not among"),
        (MOVE, pd.Series([1, 2], ["sun", "sun"]), "repeat “sun”"),
        ([STAY, MOVE.iloc[::-1]], [1, 2], "no clear order"),
        (MOVE * 2, STATE_REWARDS, "In state sun"),
        (np.float32([[0.5, 0.4], [1, 0]]), [1, 2], "add up to 0.9"),
        ([[1 + 1e-6, -1e-6], [1, 0]], [1, 2], "from 0 to 1"),
    ],
)
def test_mismatches_are_rejected(P, R, cause):
    with pytest.raises(ModelError, match=cause):
        Model.from_arrays(P, R, 0.5)


@pytest.mark.parametrize("convert", [np.float32, np.float16, sparse.csr_array, np.ndarray.tolist])
def test_rounding_noise_of_narrow_floats_is_accepted(convert):
    for size in (3, 8, 18, 33, 63, 98):
        P = np.random.default_rng(size).random((size, size), dtype=np.float32)
        model = Model.from_arrays(convert(P / P.sum(axis=1, keepdims=True)), np.ones(len(P)), 0.9)
        assert (solve(model).values, model.notes) == (pytest.approx(10), [])


def test_rounding_noise_of_a_float32_policy_is_accepted():
    weights = np.random.default_rng(0).random((20, 50), dtype=np.float32)
    policy = weights / weights.sum(axis=1, keepdims=True)
    model = Model.from_arrays([np.eye(20)] * 50, np.ones(20), 0.9)
    for table in (policy, policy.tolist()):
        evaluated_model = model.with_policy(table)
        assert evaluate(evaluated_model).values == pytest.approx(10)
        assert evaluated_model.notes == []


def test_negative_remainder_from_subtraction_is_zero():
    row = [0.8, 0.2, 1 - 0.8 - 0.2]
    assert row[2] < 0
    assert solve(Model.from_arrays([row] * 3, [1, 1, 1], 0.9)).values == pytest.approx(10)
