"""Models whose episodes can last far beyond 1e15 steps, against closed forms and fractions."""

import random
from fractions import Fraction

import numpy as np
import pytest

from benchmarks.hard_models import generate_random_grid
from solver import Model, evaluate, solve
from solver.numerics import precision
from solver.numerics.long_episodes import solve_long_episodes
from solver.numerics.policy_iteration import build_initial_policy, run_policy_iteration
from tests.solver.documents import FUZZ_FACTOR, build_document, build_model


@pytest.fixture(autouse=True)
def _without_exact_fallback(monkeypatch):
    monkeypatch.setattr(precision, "MAX_FALLBACK_STATES", 0)


def build_grid(side, cells, step=0, discount=1, slip="0.2"):
    rows = ["".join(cells.get((row, column), ".") for column in range(side)) for row in range(side)]
    grid = {"map": rows, "slip": slip, "slip_to": "any", "rewards": {"step": step}}
    return Model.from_document({**build_document([], discount, []), "grid": grid})


@pytest.mark.parametrize(("kind", "expected"), [("G", 1), ("P", -1)])
def test_the_only_terminal_is_reached_however_long_it_can_be_avoided(kind, expected):
    result = solve(build_grid(24, {(0, 0): kind}))
    assert result.error_bound < 1e-9
    assert np.abs(result.values[1:] - expected).max() <= result.error_bound


def test_a_grid_with_many_targets_and_goals_gets_a_relative_bound():
    result = solve(Model.from_document(generate_random_grid(18)))
    assert result.values.max() > 1e15
    assert result.error_bound <= 1e-9 * result.values.max()


def test_a_walk_against_the_drift_has_its_closed_form():
    size, down, up = 300, Fraction(1, 4), Fraction(3, 4)
    rows = [
        (str(state), action, str(min(state + offset, size)), str(probability), 1)
        for state in range(1, size + 1)
        for action, probabilities in {"give up": (up, down), "resist": (down, up)}.items()
        for offset, probability in zip((-1, 1), probabilities, strict=True)
    ]
    model = build_model(rows, 1)
    # The expected time from k to k − 1 is (1 + up × the time from k + 1 to k) / down.
    times = [1 / down]
    while len(times) < size:
        times.append((1 + up * times[-1]) / down)
    for result in (solve(model), evaluate(model, dict.fromkeys(model.states[:size], "resist"))):
        assert abs(Fraction(result.values[size - 1]) - sum(times)) <= result.error_bound
        assert result.error_bound <= 1e-9 * sum(times)


@pytest.mark.parametrize("seed", range(6 * FUZZ_FACTOR))
def test_the_bound_covers_the_exact_values_and_the_policy(seed):
    rng = random.Random(seed)
    positions = rng.sample([(row, column) for row in range(9) for column in range(9)], 3)
    cells = dict(zip(positions, rng.choice(["TGP", "TG#", "GP#", "TPX"]), strict=True))
    discount = rng.choice([1, 1, "1 - 1e-20"])
    mdp = build_grid(9, cells, rng.choice([0, "-0.04"]), discount, slip="0.004").mdp
    optimum = solve_long_episodes(mdp, build_initial_policy(mdp))
    chain = mdp.apply_deterministic_policy(optimum.policy)
    for exact_mdp, policy in ((mdp, optimum.policy), (chain, np.arange(mdp.state_count))):
        exact_values = run_policy_iteration(exact_mdp, policy).values.astype(float)
        assert np.abs(optimum.values - exact_values).max() <= optimum.error_bound
    assert optimum.error_bound <= 1e-9 * np.abs(optimum.values).max()
