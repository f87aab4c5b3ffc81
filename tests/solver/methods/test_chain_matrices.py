"""A chain's matrices and linear systems, against Grinstead and Snell and closed forms."""

import math

import numpy as np
import pytest

from solver import Model, ModelError, analyse_chain
from solver.examples import example
from tests.solver.documents import (
    build_document,
    build_model,
    generate_small_document,
    post_request,
)


def format_rows(matrix):
    return "; ".join(" ".join(map(str, row)) for row in matrix)


def analyse_example(name):
    return analyse_chain(Model.from_document(example(name)["model"]))


def build_cycle_rows(state_count):
    return [
        (str(state), "", str((state + offset) % state_count))
        for state in range(state_count)
        for offset in (1, -1)
    ]


def test_land_of_oz_matches_textbook():
    analysis = analyse_example("land-of-oz")
    assert format_rows([analysis.long_run, analysis.return_times]) == "2/5 1/5 2/5; 5/2 5 5/2"
    assert format_rows(analysis.first_passage_times) == "0 4 10/3; 8/3 0 8/3; 10/3 4 0"
    assert format_rows(analysis.compute_power(2)) == "7/16 3/16 3/8; 3/8 1/4 3/8; 3/8 3/16 7/16"
    assert format_rows(analysis.compute_power(0)) == "1 0 0; 0 1 0; 0 0 1"
    assert analysis.compute_power(10_000) == pytest.approx(np.array([[0.4, 0.2, 0.4]] * 3))
    assert analysis.fundamental_matrix.shape == (0, 0)
    assert "irreducible" in analysis.summary
    assert "2/5" in analysis._repr_html_()


def test_drunkards_walk_matches_textbook():
    analysis = analyse_example("drunkards-walk")
    assert analysis.transient_states == ["1", "2", "3"]
    assert format_rows(analysis.fundamental_matrix) == "3/2 1 1/2; 1 2 1; 1/2 1 3/2"
    assert format_rows([analysis.return_times]) == "1 inf inf inf 1"
    assert "many stationary distributions" in analysis.summary


def test_passage_time_is_finite_only_if_target_is_reached_almost_surely():
    rows = [("A", "", "A"), ("A", "", "B"), ("B", "", "C"), ("B", "", "D"), ("D", "", "C")]
    document = build_document(rows, states=[{"name": name} for name in "ABCD"])
    times = analyse_chain(Model.from_document(document)).first_passage_times
    assert format_rows(times) == "0 2 7/2 inf; inf 0 3/2 inf; inf inf 0 inf; inf inf 1 0"


@pytest.mark.parametrize("state_count", [6, 70])
def test_periodic_cycle_walk_matches_closed_form(state_count):
    states = [{"name": str(state)} for state in range(state_count)]
    document = build_document(build_cycle_rows(state_count), states=states)
    analysis = analyse_chain(Model.from_document(document))
    expected = [distance * (state_count - distance) for distance in range(state_count)]
    assert analysis.first_passage_times[0].astype(float) == pytest.approx(expected)
    assert analysis.return_times.astype(float) == pytest.approx([state_count] * state_count)


def test_ill_conditioned_passage_times_fall_back_to_fractions():
    rows = [(str(k), "", to) for k in range(70) for to in ("0", str((k + 1) % 70))][:-1]
    analysis = analyse_chain(
        Model.from_document(build_document(rows, states=[{"name": str(k)} for k in range(70)]))
    )
    # The expected number of tosses until k successive heads.
    expected = [2.0 ** (k + 1) - 2 for k in range(70)]
    assert analysis.first_passage_times[0] == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("optimal", [False, True])
def test_huge_passage_times_of_a_fast_float_chain_fall_back_to_fractions(optimal):
    """The number of tosses until k successive heads has the mean 2^(k+1) − 2."""
    P = np.eye(40, k=1) / 2
    P[:, 0] = 1 - P.sum(axis=1)
    analysis = analyse_chain(Model.from_arrays(P, np.zeros(40), 0.9), optimal=optimal)
    assert analysis.first_passage_times[0].tolist() == [2.0 ** (k + 1) - 2 for k in range(40)]
    assert analysis.return_times == pytest.approx((2 - 2.0**-39) * 2.0 ** np.arange(40))


@pytest.mark.parametrize("exponent", [33, 50])
def test_fundamental_matrix_is_accurate_for_a_tiny_irrational_probability(exponent):
    rows = [("A", "", "A"), ("A", "", "B", f"exp(-{exponent})")]
    [[visits]] = post_request("chain_matrices", build_document(rows))[1]["fundamental_matrix"]
    assert visits == {"value": pytest.approx(math.exp(exponent), rel=1e-12)}


@pytest.mark.parametrize("seed", range(15))
def test_matrices_match_series_and_float_analysis(seed):
    analysis = analyse_chain(Model.from_document(generate_small_document(seed, 0.5)))
    P = analysis.transition_matrix.astype(float)
    for target in range(len(P)):
        taboo = P * (np.arange(len(P)) != target)
        # Σ_{t < 2^k} P(T > t), by doubling.
        series, power = np.eye(len(P)), taboo
        for _ in range(24):
            series, power = series + power @ series, power @ power
        expected = np.where(power.sum(axis=1) > 1e-9, math.inf, series.sum(axis=1))
        assert float(analysis.return_times[target]) == pytest.approx(expected[target])
        expected[target] = 0
        assert analysis.first_passage_times[:, target].astype(float) == pytest.approx(expected)
    transient = ~analysis.partition.recurrent
    assert analysis.fundamental_matrix.astype(float).sum(axis=1) == pytest.approx(
        analysis.steps_to_absorption[transient].astype(float)
    )
    float_analysis = analyse_chain(Model.from_arrays(P, np.zeros(len(P)), 0.9))
    for name in ("return_times", "first_passage_times", "fundamental_matrix"):
        expected = getattr(analysis, name).astype(float)
        assert getattr(float_analysis, name) == pytest.approx(expected)


def test_endpoint_writes_out_each_system():
    response = post_request("chain_matrices", example("land-of-oz")["model"], target="nice")[1]
    assert response["first_passage_times"][0][2] == {"value": 10 / 3, "exact": "10/3"}
    assert response["systems"]["stationary"]["formulas"][2] == (
        r"\pi(\text{nice}) = \frac{1}{4}\, \pi(\text{rain}) + \frac{1}{4}\, \pi(\text{snow})"
        r" = \frac{1}{5}"
    )
    assert response["systems"]["first_passage_times"]["formulas"][1] == (
        r"m(\text{rain}, \text{nice}) = 1 + \frac{1}{2}\, m(\text{rain}, \text{nice})"
        r" + \frac{1}{4}\, m(\text{snow}, \text{nice}) = 4"
    )
    response = post_request("chain_matrices", example("drunkards-walk")["model"])[1]
    assert response["return_times"][1] == {"value": "inf"}
    assert response["systems"]["absorption"]["formulas"][1] == (
        r"b(\text{1}, \text{0}) = \frac{1}{2} + \frac{1}{2}\, b(\text{2}, \text{0}) = \frac{3}{4}"
    )
    assert response["systems"]["steps_to_absorption"]["formulas"][2].endswith("= 4")


def test_invalid_and_oversized_requests_are_rejected():
    document = example("land-of-oz")["model"]
    assert post_request("chain_matrices", document, target="hail")[0] == 400
    assert post_request("chain_matrices", document, steps=10_001)[0] == 413
    assert post_request("chain_matrices", build_document(build_cycle_rows(65)))[0] == 413
    with pytest.raises(ModelError, match="up to 500 states"):
        analyse_chain(build_model(build_cycle_rows(501))).compute_power(2)
