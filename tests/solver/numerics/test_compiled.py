"""Tests the compiled float solver against its error bound."""

from fractions import Fraction

import numpy as np
import pytest
from numba.core.event import install_recorder
from quantecon.markov import DiscreteDP
from scipy import sparse

from benchmarks.large.case import build_case, shuffle_states
from benchmarks.large.families import FAMILIES, standard
from solver import Model, evaluate, solve
from solver.model.sparse_matrix import SparseMatrix
from solver.model.sparse_mdp import SparseMDP
from solver.numerics import float_solver
from solver.numerics.compiled import solve as compiled
from solver.numerics.compiled.packed_mdp import LONG_ROW_LENGTH
from solver.numerics.compiled.solve import compute_discounted_values
from solver.numerics.kernel_loader import compile_kernels


def build_case_model(case, discount):
    return Model.from_pairs(case.P, case.rewards, discount, states=case.states)


def generate_small_case(family, rng):
    """Generate a case that fractions solve quickly. A dense one still has long rows."""
    return FAMILIES[family](LONG_ROW_LENGTH + 4 if family == "dense" else 25, rng)


def add_terminal_states(case, rng):
    """Make a random tenth of the states terminal, each with a state reward."""
    terminal_rows = (rng.random(len(case.first_row) - 1) < 0.1)[case.states]
    P = sparse.diags_array(~terminal_rows, dtype=float) @ case.P
    return case._replace(P=P, rewards=np.where(terminal_rows, case.states % 7 - 3, case.rewards))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("seed", "discount"), [(0, 0), (1, 0.9), (2, 0.999), (3, 0.99999)])
def test_error_bound_covers_distance_to_exact_values(family, seed, discount):
    """Several tolerances exercise both the truncation error and the rounding error."""
    rng = np.random.default_rng(seed)
    case = shuffle_states(generate_small_case(family, rng), rng)
    model = build_case_model(add_terminal_states(case, rng) if seed % 2 else case, discount)
    exact_values = solve(model.in_fractions).exact.values()
    for tolerance in (1e-1, 1e-6, 0):
        values, _, truncation_error, rounding_error = compute_discounted_values(
            model.mdp, tolerance
        )
        error = max(
            abs(Fraction(value) - exact) for value, exact in zip(values, exact_values, strict=True)
        )
        assert error <= truncation_error + rounding_error


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("discount", [0.95, 0.999])
def test_values_and_policy_match_quantecon(family, discount):
    rng = np.random.default_rng(1)
    case = shuffle_states(FAMILIES[family](100 if family == "dense" else 400, rng), rng)
    actions = np.arange(len(case.rewards)) - case.first_row[case.states]
    expected_values = (
        DiscreteDP(case.rewards, case.P, discount, case.states, actions)
        .solve("pi", max_iter=9999)
        .v
    )
    model = build_case_model(case, discount)
    result = solve(model)
    assert result.exact is None
    # Check the sweeps directly, since the fallback to direct solves would mask their failure.
    assert compute_discounted_values(model.mdp, 1e-6).truncation_error <= 1e-6
    assert np.abs(result.values - expected_values).max() - 1e-9 <= result.error_bound <= 1e-6
    assert evaluate(model, result.choice).values == pytest.approx(expected_values, abs=3e-6)


def test_large_shortest_path_grid_meets_tolerance():
    side = 60
    cell = np.arange(side * side)
    neighbours = np.stack(
        [np.where(cell % side, cell - 1, cell), np.where(cell >= side, cell - side, cell)], 1
    )
    targets = np.stack([neighbours, np.stack([cell, cell], 1)], 2)
    result = solve(
        build_case_model(build_case(targets, [0.8, 0.2], -1.0 * np.stack([cell > 0] * 2, 1)), 1)
    )
    steps = (cell % side + cell // side) / 0.8
    assert np.abs(result.values + steps).max() <= result.error_bound <= 1e-6


def test_unattainable_tolerance_adds_note():
    result = solve(
        build_case_model(standard.generate_random_sparse(20_000, np.random.default_rng(0)), 0.999),
        1e-14,
    )
    assert result.error_bound > 1e-14
    assert [note["code"] for note in result.notes] == ["tolerance-missed"]


def test_large_penalty_on_unused_action_does_not_force_exact_fallback():
    case = standard.generate_random_sparse(50, np.random.default_rng(0))
    case.rewards[::4] = -1e15
    assert solve(build_case_model(case, 0.99)).exact is None


@pytest.mark.parametrize("family", FAMILIES)
def test_threaded_solve_agrees_with_serial_solve_and_compiles_nothing(family, monkeypatch):
    case = FAMILIES[family](100 if family == "dense" else 400, np.random.default_rng(2))
    mdp = build_case_model(case, 0.99).mdp
    serial = compute_discounted_values(mdp, 1e-6)
    monkeypatch.setattr(compiled, "MIN_THREADED_WORK", 0)
    with install_recorder("numba:compile") as recorder:
        first, second = (compute_discounted_values(mdp, 1e-6) for _ in range(2))
    assert not recorder.buffer
    assert first.truncation_error + first.rounding_error <= 1e-6
    assert first.values == pytest.approx(serial.values, abs=2e-6)
    assert np.array_equal(first.values, second.values)


def test_long_rows_do_not_hide_terminal_row_with_negative_reward():
    """Stopping for -9.9 beats paying about 1 a step for ever, though its reward is smaller."""
    case = standard.generate_dense(60, np.random.default_rng(0))
    stopping_rows = np.arange(len(case.rewards)) % 300 == 4
    P = sparse.diags_array(~stopping_rows, dtype=float) @ case.P
    rewards = np.where(stopping_rows, -9.9, -1 - case.rewards / 100)
    transitions = SparseMatrix(P.indptr, P.indices, P.data, 60)
    mdp = SparseMDP(case.first_row, transitions, rewards, 0.9)
    values = compute_discounted_values(mdp, 1e-9).values
    expected_values = np.zeros(60)
    for _ in range(300):
        expected_values = (rewards + 0.9 * (P @ expected_values)).reshape(60, 5).max(axis=1)
    assert values[0] == -9.9
    assert values == pytest.approx(expected_values, abs=1e-8)


@pytest.mark.parametrize("family", FAMILIES)
def test_shortest_path_bound_covers_distance_to_exact_values(family):
    rng = np.random.default_rng(3)
    case = generate_small_case(family, rng)
    # Each step ends the episode in the first state with a small probability.
    to_first_state = np.eye(1, case.P.shape[1]).repeat(len(case.rewards), axis=0)
    P = sparse.csr_array((0.96875 * case.P + 0.03125 * to_first_state) * (case.states > 0)[:, None])
    rewards = np.where(case.states > 0, case.rewards - case.rewards.max() - 0.1, 3)
    model = build_case_model(case._replace(P=P, rewards=rewards), 1)
    compile_kernels()
    optimum = float_solver._solve_shortest_paths(model.mdp, 1e-2)  # noqa: SLF001
    exact_values = solve(model.in_fractions).exact.values()
    errors = [abs(Fraction(a) - b) for a, b in zip(optimum.values, exact_values, strict=True)]
    assert max(errors) <= optimum.error_bound <= 1e-2


def test_sorted_iteration_does_not_cycle_between_policies():
    """With a horizon of 1e5 steps, a small residual still hides a large error in the values."""
    for seed in range(40):
        rng = np.random.default_rng(seed)
        targets = np.arange(90)[:, None, None] + rng.integers(-2, 3, size=(90, 3, 3))
        probabilities = rng.dirichlet(np.ones(3), size=(90, 3))
        case = build_case(targets % 90, probabilities, rng.normal(size=(90, 3)))
        mdp = build_case_model(case, 0.99999).mdp
        assert compute_discounted_values(mdp, 1e-2).truncation_error <= 1e-2
