"""Traces: convergence detection, notes and charts."""

import json
from pathlib import Path

import numpy as np
import pytest

from solver import Model, policy_evaluation, value_iteration
from solver.examples import example
from tests.solver.documents import (
    build_document,
    build_model,
    build_slippery_grid,
    load_example_model,
    post_request,
)

CYCLE = [("A", "", "B", 1, 1), ("B", "", "A", 1, 1)]


def load_case(name):
    path = Path(__file__).parents[1] / "cases" / f"{name}.json"
    return Model.from_document(json.loads(path.read_text("utf-8"))["model"])


def test_cycle_converges_at_rate_gamma():
    """The error is 10 · 0.9^k, which falls below 1e-6 at k = 153."""
    trace = value_iteration(build_model(CYCLE))
    assert (trace.sweeps, trace.converged, trace.exact_from) == (153, True, None)
    error, change, bound = trace.figures()["error"].data
    assert error.y == pytest.approx(10 * 0.9 ** np.arange(154))
    assert bound.y == pytest.approx(error.y)
    assert change.y[1:] == pytest.approx(0.9 ** np.arange(153))


def test_float_convergence_is_not_reported_as_exact():
    trace = value_iteration(build_model(CYCLE, 0.5), sweeps=200)
    assert (trace.values[-1].tolist(), trace.exact_from) == ([2, 2], None)


def test_exact_convergence_is_detected_despite_rounding():
    trace = policy_evaluation(build_model([("A", "", "B", 1, 0.1), ("B", "", "T", 1, 0.2)], 1))
    assert trace.summary == "Exact from sweep 2."


def test_undiscounted_error_chart_has_markers_and_no_bound():
    chart = value_iteration(load_example_model("student-mdp")).figures()["error"]
    assert [line.name for line in chart.data] == ["true error", "change"]
    assert [mark.name for mark in chart.layout.shapes] == [
        "greedy policy optimal from sweep 2",
        "exact from sweep 4",
    ]
    assert chart.layout.yaxis.type == "log"


def test_optimal_from_matches_sutton_barto():
    """Sutton and Barto, Figure 4.1."""
    assert policy_evaluation(load_case("sb-gridworld-4x4")).optimal_from == 3


def test_convergence_to_other_fixed_point_has_note():
    trace = value_iteration(load_case("undiscounted-deferred-bill"))
    assert (trace.values[-1, 0], trace.converged, trace.optimal_from) == (1, False, None)
    assert trace.notes[0]["code"] == "settled-elsewhere"


def test_reaching_sweep_limit_has_note():
    trace = value_iteration(load_case("undiscounted-slow-chain"))
    assert (trace.converged, trace.notes[0]["code"]) == (False, "unfinished")


def test_sweeps_are_recorded_when_exact_values_are_infinite():
    trace = value_iteration(build_model(CYCLE, 1))
    assert trace.values[7].tolist() == [7, 7]
    assert [note["code"] for note in trace.notes] == ["no-limit", "gaining-loop"]
    assert len(trace.figures()["values"].data) == 2


def test_costs_are_minimised():
    rows = [("A", "expensive", "T", 1, 5), ("A", "cheap", "A", 1, 1)]
    trace = value_iteration(build_model(rows, 0.5, objective="min"), sweeps=2)
    assert trace.values[:, 0].tolist() == [0, 1, 1.5]


def test_sweeps_over_limit_return_413():
    status, response = post_request(
        "trace", build_document(CYCLE), algorithm="value_iteration", sweeps=10**9
    )
    assert (status, response["problems"][0]["path"]) == (413, ["sweeps"])


def test_state_names_are_html_escaped_in_charts():
    (state, *_) = value_iteration(build_model([("<b>&", "", "T", 1, 1)])).figures()["values"].data
    assert state.name == "&lt;b&gt;&amp;"


def test_long_trace_chart_is_downsampled():
    trace = policy_evaluation(Model.from_document(build_slippery_grid(10, 0.999)))
    lines = trace.figures()["values"].data
    assert trace.sweeps > 1000
    assert len(lines) == 16
    assert len(lines[0].x) <= 400
    assert lines[0].x[-1] == trace.sweeps


def test_chart_labels_every_line_and_includes_requested_states():
    grid = example("grid-4x4")["model"]
    charted_state = Model.from_document(grid).states[6]
    _, response = post_request(
        "trace", grid, algorithm="policy_evaluation", charted=[charted_state]
    )
    chart = response["charts"]["values"]
    names = [line["name"] for line in chart["data"] if "exact" not in line["name"]]
    assert charted_state in names
    assert sorted(label["text"] for label in chart["layout"]["annotations"]) == sorted(names)
