"""The chain under a policy, against closed forms and QuantEcon."""

from fractions import Fraction

import numpy as np
import pytest
from plotly.graph_objects import Figure
from quantecon import MarkovChain

from solver import Model, analyse_chain
from solver.examples import example
from solver.model.sparse_matrix import to_fractions
from solver.numerics import precision
from tests.solver.documents import (
    build_document,
    build_model,
    generate_small_document,
    generate_sparse_document,
    post_request,
)
from tests.solver.seeds import list_seeds


def build_ruin_document(goal, start):
    rows = [(str(k), "", str(k + d), p) for k in range(1, goal) for d, p in ((1, 0.4), (-1, 0.6))]
    return build_document(
        rows, states=[{"name": str(k), "start": k == start} for k in range(goal + 1)]
    )


@pytest.mark.parametrize("goal", [6, 400])
def test_gamblers_ruin_matches_closed_form(goal):
    response = post_request("chain", build_ruin_document(goal, goal - 1), steps=2)[1]
    odds = Fraction(3, 2)
    win_probabilities = [(odds**k - 1) / (odds**goal - 1) for k in range(goal + 1)]
    expected_durations = [5 * (k - goal * win) for k, win in enumerate(win_probabilities)]
    win_class, loss_class, transient_class = response["classes"]
    assert (win_class["states"], win_class["kind"], loss_class["states"]) == (
        [str(goal)],
        "absorbing",
        ["0"],
    )
    assert (transient_class["kind"], transient_class["period"], transient_class["absorption"]) == (
        "transient",
        2,
        None,
    )
    for column, expected in (
        (win_class["absorption"], win_probabilities),
        (response["steps_to_absorption"], expected_durations),
        (
            response["long_run"],
            [1 - win_probabilities[-2], *[0] * (goal - 1), win_probabilities[-2]],
        ),
    ):
        assert column["values"] == pytest.approx([float(value) for value in expected], abs=1e-8)
        assert column["exact"] == ([str(value) for value in expected] if goal == 6 else None)
    assert response["distribution"]["values"][-4:] == pytest.approx([0.36, 0, 0.24, 0.4])
    assert "depends on the start" in response["summary"]
    assert Figure(response["charts"]["distribution"]).data[-1].y[:3] == pytest.approx([0, 0.4, 0.4])


@pytest.mark.parametrize(
    "model_document",
    [generate_small_document(seed, 0.5) for seed in list_seeds(40)]
    + [generate_sparse_document(1, 300, 0.5)],
)
def test_chains_agree_with_quantecon(model_document):
    analysis = analyse_chain(Model.from_document(model_document))
    P = np.array(post_request("matrices", model_document)[1]["P_pi"])
    P += np.diag(P.sum(axis=1) == 0)
    reference_chain, start = MarkovChain(P), analysis.start.astype(float)
    members = [
        [analysis.model.states.index(name) for name in chain_class.states]
        for chain_class in analysis.classes
    ]
    assert sorted(members) == sorted(
        indices.tolist() for indices in reference_chain.communication_classes
    )
    # The lazy chain has the same limiting distribution, and is aperiodic.
    limit = np.linalg.matrix_power((P + np.eye(len(P))) / 2, 2**20)
    recurrent = [indices.tolist() for indices in reference_chain.recurrent_classes]
    for chain_class, states in zip(analysis.classes, members, strict=True):
        assert (chain_class.kind != "transient") == (states in recurrent)
        assert analysis.absorption(chain_class).astype(float) == pytest.approx(
            limit[:, states].sum(axis=1), abs=1e-8
        )
        if states in recurrent:
            assert chain_class.period == MarkovChain(P[np.ix_(states, states)]).period
    assert analysis.long_run.astype(float) == pytest.approx(start @ limit, abs=1e-8)
    assert analysis.after(7).astype(float) == pytest.approx(start @ np.linalg.matrix_power(P, 7))


def test_periodic_chain_has_cesaro_limit_but_no_limiting_distribution():
    rows = [("A", "", "B"), ("B", "", "A", "1/3"), ("B", "", "C"), ("C", "", "B")]
    analysis = analyse_chain(build_model(rows))
    assert [str(probability) for probability in analysis.long_run] == ["1/6", "1/2", "1/3"]
    assert analysis.after(1001) == pytest.approx([1 / 9, 2 / 3, 2 / 9])
    assert "With period 2" in analysis.summary


def test_long_queue_with_negligible_first_state_has_geometric_distribution():
    state_count = 2000
    rows = [
        (str(k), "", str(min(max(k + d, 0), state_count - 1)), p)
        for k in range(state_count)
        for d, p in ((1, 0.75), (-1, 0.25))
    ]
    assert analyse_chain(build_model(rows)).long_run[-3:] == pytest.approx([2 / 27, 2 / 9, 2 / 3])


def test_optimal_chain_starts_uniformly_in_nonterminal_states():
    rows = [("A", "stop", "end", 1, 1), ("A", "on", "B"), ("B", "", "end", 1, 5)]
    response = post_request("chain", build_document(rows), of="optimal")[1]
    assert response["distribution"]["exact"] == ["1/2", "1/2", "0"]
    assert response["steps_to_absorption"]["exact"] == ["2", "1", "0"]


def test_excess_steps_and_slow_mixing_return_413():
    assert post_request("chain", example("weather")["model"], steps=10_001)[0] == 413
    slow_mixing_rows = [
        (str(k), "", str(max(k + d, 0)), p) for k in range(300) for d, p in ((1, 0.1), (-1, 0.9))
    ]
    low_probability_rows = [
        (str(k), "", *to) for k in range(8) for to in ((str(k + 1), "1e-90"), ("0",))
    ]
    for rows in (slow_mixing_rows, low_probability_rows):
        status, response = post_request("chain", build_document(rows))
        assert status == 413
        assert "mixes too slowly" in response["problems"][0]["message"]


@pytest.mark.parametrize("rate", [1e-10, 1e-15])
def test_stiff_array_chain_falls_back_to_fractions(rate):
    P = np.array([[[1 - rate, rate], [3 * rate, 1 - 3 * rate]]])
    analysis = analyse_chain(Model.from_arrays(P, np.zeros((2, 1)), 0.9))
    assert analysis.long_run.astype(float) == pytest.approx([3 / 4, 1 / 4], abs=1e-12)
    assert analysis.error_bound == 0


@pytest.mark.parametrize(
    "document",
    [
        build_ruin_document(40, 30),
        generate_sparse_document(1, 40, 0.9),
        *(generate_small_document(seed, "1") for seed in range(20)),
    ],
)
def test_error_bound_covers_distance_to_exact_results(document, monkeypatch):
    model = Model.from_document(document)
    exact = analyse_chain(model)
    monkeypatch.setattr(precision, "MAX_EXACT_STATES", 0)
    analysis = analyse_chain(model)

    def compute_errors(floats, fractions):
        return np.abs(to_fractions(floats) - fractions).astype(float)

    assert 0 < analysis.error_bound <= 1e-9
    for name in ("long_run", "stationary"):
        errors = compute_errors(getattr(analysis, name), getattr(exact, name))
        assert errors.max() <= analysis.error_bound
    closed = exact.classes[0]
    errors = compute_errors(analysis.absorption(closed), exact.absorption(closed))
    assert errors.max() <= analysis.error_bound
    errors = compute_errors(analysis.steps_to_absorption, exact.steps_to_absorption)
    assert (errors <= analysis.error_bound * exact.steps_to_absorption.astype(float)).all()
