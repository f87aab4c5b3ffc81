"""Gain and bias, against enumeration, textbooks and closed forms."""

import random
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from scipy.sparse import csr_array

import solver
from solver import Model
from solver.examples import example
from solver.numerics import precision
from tests.solver import oracle
from tests.solver.documents import (
    build_document,
    build_model,
    build_slippery_grid,
    generate_small_document,
    generate_sparse_document,
    post_request,
)
from tests.solver.methods import average_oracle
from tests.solver.seeds import list_seeds


def generate_periodic_document(seed):
    """Deterministic transitions and few distinct rewards give periodic cycles with tied gains."""
    rng = random.Random(seed)
    names = "ABCDE"[: rng.randint(2, 5)]
    rows = [
        (name, action, rng.choice(names), 1, rng.choice([0, 1, 1, 2]))
        for name in names
        for action in "ab"[: rng.choice([1, 2, 2])]
    ]
    return build_document(rows, policy={}, objective=rng.choice(["max", "min"]))


def assert_gain_and_bias(response, expected):
    assert response["error_bound"] <= 1e-6
    for term, name in enumerate(("gain", "bias")):
        expected_values = [expected[state][term] for state in response["states"]]
        if exact := response[name]["exact"]:
            assert exact == [str(value) for value in expected_values]
        else:
            errors = (
                np.array([Fraction(value) for value in response[name]["values"]]) - expected_values
            )
            assert abs(errors).max() <= response["error_bound"]


@cache
def generate_solved_case(seed):
    """Return a document, with the gain and bias of its policy and of its optimum."""
    document = (
        generate_periodic_document(seed) if seed % 2 else generate_small_document(seed, "1/2")
    )
    policy_terms = average_oracle.compute_gain_and_bias(document, document["policy"])
    return document, policy_terms, average_oracle.compute_optimal_gain_and_bias(document)


def assert_matches_oracle(model_document, policy_terms, optimum):
    assert_gain_and_bias(post_request("average", model_document, of="policy")[1], policy_terms)
    response = post_request("average", model_document)[1]
    assert_gain_and_bias(response, optimum)
    assert response["actions"] == average_oracle.find_optimal_actions(model_document, optimum)
    chosen_policy = {state: {action: 1} for state, action in response["choice"].items()}
    assert average_oracle.compute_gain_and_bias(model_document, chosen_policy) == optimum
    return response


@pytest.mark.parametrize("arithmetic", ["fractions", "floats"])
def test_gain_bias_actions_and_choice_match_enumeration(arithmetic, monkeypatch):
    if arithmetic == "floats":
        monkeypatch.setattr(precision, "MAX_EXACT_STATES", 0)
    observed_cases = set()
    for seed in list_seeds(40):
        try:
            response = assert_matches_oracle(*generate_solved_case(seed))
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
        assert (response["gain"]["exact"] is None) == (arithmetic == "floats")
        observed_cases |= {note["code"] for note in response["notes"]}
        observed_cases |= {"multichain"} if np.ptp(response["gain"]["values"]) > 0.01 else set()
    assert observed_cases == {"tie-loses-bias", "multichain"}


def test_policy_bias_equals_finite_total_reward():
    compared_count = 0
    for seed in range(40):
        model_document = generate_small_document(seed, 1)
        result = solver.evaluate_average(Model.from_document(model_document))
        for state, total in oracle.compute_policy_values(
            model_document, model_document["policy"]
        ).items():
            if isinstance(total, Fraction):
                assert (result.exact_gain[state], result.exact_bias[state]) == (0, total)
                compared_count += total != 0
    assert compared_count > 10


def test_equal_gains_are_resolved_by_bias():
    """The cycle pays 0, 8, 0, 8, ..., whose bias is 2 less than that of 4, 4, 4, ..."""
    two_cycle_model = build_model(
        [("A", "round", "B", 1, 0), ("A", "stay", "A", 1, 4), ("B", "back", "A", 1, 8)]
    )
    optimum = solver.average_reward(two_cycle_model)
    assert (optimum.gain.tolist(), optimum.bias.tolist()) == ([4, 4], [0, 4])
    assert (optimum.actions["A"], optimum.choice["A"]) == (["round", "stay"], "stay")
    assert [(note["code"], note["states"]) for note in optimum.notes] == [("tie-loses-bias", ["A"])]
    assert solver.evaluate_average(two_cycle_model, {"A": "round"}).bias.tolist() == [-2, 2]


@pytest.mark.parametrize(
    ("extra_rows", "summary", "equation_count"),
    [
        ([], "is −2 a step from every state.", 1),
        ([("A", "on", "End", 0, 0)], "is −2 a step from every state that is not terminal.", 2),
        ([("B", "on", "B", 1, "1/3")], "depends on the start: it runs from −2 to 1/3 a step.", 2),
    ],
)
def test_summary_and_equation_count_depend_on_gain_structure(extra_rows, summary, equation_count):
    rows = [("A", "on", "A", 1, -2), *extra_rows]
    response = post_request("average", build_document(rows))[1]
    assert (response["summary"], len(response["equations"])) == (
        f"The gain {summary}",
        equation_count,
    )


def test_puterman_two_state_model():
    """Both policies have gain −1. Their biases are 6 per step for 2 expected steps, and 11."""
    rows = [("1", "a", "1", 0.5, 5), ("1", "a", "2", 0.5, 5), ("1", "b", "2", 1, 10)]
    optimum = solver.average_reward(build_model([*rows, ("2", "a", "2", 1, -1)]))
    assert (optimum.gain.tolist(), optimum.bias.tolist(), optimum.choice["1"]) == (
        [-1, -1],
        [12, 0],
        "a",
    )


def test_howard_taxicab_matches_published_gain_and_policy():
    """Dynamic Programming and Markov Processes, chapter 5: the best gain is 13.34."""
    sixteenths = [
        [[8, 4, 4], [8, 0, 8], [4, 4, 8]],
        [[1, 12, 3], [1, 14, 1], [2, 12, 2]],
        [[4, 2, 10], [0, 0, 0], [12, 1, 3]],
    ]
    fares = [
        [[10, 4, 8], [14, 0, 18], [10, 2, 8]],
        [[8, 2, 4], [8, 16, 8], [6, 4, 2]],
        [[4, 6, 4], [0, 0, 0], [4, 0, 8]],
    ]
    taxi = Model.from_arrays(np.array(sixteenths) / 16, fares, 0.9)
    optimum = solver.average_reward(taxi)
    assert optimum.gain == pytest.approx([13.34] * 3, abs=0.005)
    assert optimum.bias - optimum.bias[2] == pytest.approx([-1.18, 12.66, 0], abs=0.005)
    assert set(optimum.choice.values()) == {"1"}
    assert solver.evaluate_average(taxi, [0, 0, 0]).gain == pytest.approx([9.2] * 3)


@pytest.mark.parametrize("name", ["grid-4x3", "student-mdp"])
def test_optimal_bias_equals_total_reward_in_episodic_models(name):
    episodic = Model.from_document({**example(name)["model"], "discount": 1})
    optimum = solver.average_reward(episodic)
    assert not optimum.gain.any()
    assert optimum.exact_bias == solver.solve(episodic).exact


def test_float_results_are_within_error_bound_of_exact_results(monkeypatch):
    multichain_model = Model.from_document(generate_sparse_document(3, 200, 0.5))
    exact = solver.average_reward(multichain_model)
    assert exact.error_bound == 0
    assert not exact.has_one_gain
    monkeypatch.setattr(precision, "MAX_EXACT_STATES", 0)
    unrefined = solver.average_reward(multichain_model)
    monkeypatch.setattr(precision, "MAX_FALLBACK_STATES", 0)
    refined = solver.average_reward(multichain_model, tolerance=1e-13)
    assert refined.error_bound < unrefined.error_bound / 10 < 1e-7
    for result in (unrefined, refined):
        assert result.choice == exact.choice
        for float_values, exact_values in (
            (result.gain, exact.exact_gain),
            (result.bias, exact.exact_bias),
        ):
            errors = [
                abs(Fraction(a) - b)
                for a, b in zip(float_values, exact_values.values(), strict=True)
            ]
            assert 0 < max(errors) <= result.error_bound


def test_large_sparse_ring_matches_closed_form():
    """One reward of n on a ring of n states: the gain is 1, and the bias a sawtooth."""
    state_count = 10_000
    states = np.arange(state_count)
    advance_matrix = csr_array((np.ones(state_count), (states, (states + 1) % state_count)))
    rewards = np.column_stack(
        (np.full(state_count, 0.5), state_count * (states == state_count - 1))
    )
    ring = Model.from_arrays(
        [csr_array((np.ones(state_count), (states, states))), advance_matrix], rewards, 0.9
    )
    optimum = solver.average_reward(ring, tolerance=1e-4)
    assert abs(optimum.gain - 1).max() <= optimum.error_bound <= 1e-4
    assert abs(optimum.bias - (states - (state_count - 1) / 2)).max() <= optimum.error_bound


def test_large_grid_bias_matches_total_reward():
    grid = Model.from_document(build_slippery_grid(20, 1))
    for result, totals in (
        (solver.average_reward(grid), solver.solve(grid)),
        (solver.evaluate_average(grid), solver.evaluate(grid)),
    ):
        assert abs(result.bias - totals.values).max() <= result.error_bound + totals.error_bound
        assert 0 < result.error_bound <= 1e-6


def build_slow_mixing_document(state_count):
    """The drift is away from the terminal state, so an episode has about 9^state_count steps."""
    rows = [(str(s), "", str(s - 1), 0.1, 1) for s in range(1, state_count)]
    return build_document(
        rows
        + [(str(s), "", str(min(s + 1, state_count - 1)), 0.9, 1) for s in range(1, state_count)]
    )


def test_ill_conditioned_model_falls_back_to_fractions_or_returns_413():
    response = post_request("average", build_slow_mixing_document(280))[1]
    assert response["gain"]["exact"] == ["0"] * 280
    assert max(response["bias"]["values"]) > 1e260
    status, error_response = post_request("average", build_slow_mixing_document(1600))
    assert (status, error_response["problems"][0]["code"]) == (413, "too-large")
