"""Relative value iteration, against hand calculations and enumerated gains."""

import numpy as np
import pytest

import solver
from solver import Model
from tests.solver.documents import (
    build_document,
    build_model,
    generate_small_document,
    get_note_codes,
    post_request,
)
from tests.solver.methods import average_oracle
from tests.solver.seeds import list_seeds

PERIODIC_ROWS = [("A", "", "B", 1, 3), ("B", "", "A", 1, 1)]
# The stationary probabilities are 1/3 and 2/3, so the gain is 2.
APERIODIC_ROWS = [("A", "", "B", 1, 6), ("B", "", "A", 0.5, 0), ("B", "", "B", 0.5, 0)]


def test_first_sweeps_match_hand_calculation():
    trace = solver.relative_value_iteration(build_model(APERIODIC_ROWS), 2)
    assert trace.values.tolist() == [[0, 0], [0, -6], [0, -3]]
    assert (trace.lower.tolist(), trace.upper.tolist()) == ([0, 0, 1.5], [6, 3, 3])
    assert trace.summary == "Stopped at sweep 2, still 1 from the exact gain."
    shifted_trace = solver.relative_value_iteration(
        build_model(APERIODIC_ROWS), 1, reference="B", initial={"B": 2}
    )
    assert shifted_trace.values.tolist() == [[-2, 0], [7, 0]]


def test_periodic_model_converges_only_with_damping():
    undamped_trace = solver.relative_value_iteration(build_model(PERIODIC_ROWS), damped=False)
    assert (
        set(undamped_trace.spans),
        undamped_trace.converged,
        get_note_codes(undamped_trace),
    ) == ({2}, False, ["periodic"])
    default_trace = solver.relative_value_iteration(build_model(PERIODIC_ROWS))
    assert (
        default_trace.values[-1].tolist(),
        default_trace.converged,
        get_note_codes(default_trace),
    ) == (
        [0, -1],
        True,
        ["damped"],
    )


def test_several_gains_give_nonzero_span_and_note():
    trace = solver.relative_value_iteration(build_model([*APERIODIC_ROWS, ("C", "", "C", 1, 5)]))
    assert trace.differences[-1] == pytest.approx([2, 2, 5], abs=1e-6)
    assert get_note_codes(trace) == ["several-gains"]
    assert "the span tends to 3, not 0" in trace.notes[0]["message"]


def test_default_reference_is_terminal_sink_only_if_gain_is_zero():
    exit_row = ("A", "leave", "End", 1, 1)
    recurrent_response = post_request("relative", build_document([*APERIODIC_ROWS, exit_row]))[1]
    assert recurrent_response["reference"] == "A"
    assert recurrent_response["values"][-1][:2] == pytest.approx([0, -4], abs=1e-5)
    assert recurrent_response["equations"][1].endswith(r"d_k(s) - d_k(\text{A})")
    episodic_response = post_request(
        "relative", build_document([*APERIODIC_ROWS, exit_row], objective="min")
    )[1]
    assert episodic_response["reference"] is None
    assert episodic_response["values"][-1] == pytest.approx([1, 1, 0], abs=1e-5)
    assert r"\min_{a}" in episodic_response["equations"][0]


def test_bounds_contain_enumerated_gains_and_differences_converge():
    damping_choices = set()
    for seed in list_seeds(24):
        model_document = generate_small_document(seed, "1/2")
        gains = [
            float(gain)
            for gain, _ in average_oracle.compute_optimal_gain_and_bias(model_document).values()
        ]
        trace = solver.relative_value_iteration(Model.from_document(model_document))
        assert trace.lower.max() <= min(gains) + 1e-9
        assert trace.upper.min() >= max(gains) - 1e-9
        assert trace.differences[-1] == pytest.approx(gains, abs=1e-6)
        damping_choices.add(trace.run.damped)
    assert damping_choices == {True, False}


def test_endpoints_return_values_steps_and_valid_charts():
    cost_document = build_document([*APERIODIC_ROWS, ("A", "rest", "A", 1, 3)], objective="min")
    response = post_request("relative", cost_document, sweeps=2)[1]
    assert response["values"] == [[0, 0], [0, -3], [0, -4.5]]
    steps = post_request("relative_steps", cost_document, first=1, count=2, q=True)[1]["steps"]
    assert [step["actions"]["A"] for step in steps] == [["", "rest"], [""]]
    assert steps[1]["q"]["A"] == {"": 1.5, "rest": 3}
    figures = solver.relative_value_iteration(Model.from_document(cost_document), 2).figures()
    assert np.array_equal(figures["bounds"].data[0].y, response["upper"])

    status, error_response = post_request("relative", cost_document, reference="Z")
    assert (status, error_response["problems"][0]["path"]) == (400, ["reference"])
    assert post_request("relative", cost_document, sweeps=10**9)[0] == 413
    assert post_request("relative_steps", cost_document, first=10**9)[0] == 413
