"""Tests the public Python API."""

import gc
import inspect
import json
import pickle
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

import solver
from solver.examples import example
from tests.solver.documents import build_model, post_request


def test_import_does_not_load_heavy_dependencies():
    code = "import solver, sys; print({'django', 'numpy', 'networkx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_load_accepts_byte_order_mark_and_discount_override(tmp_path):
    path = tmp_path / "student.mdp.json"
    path.write_text(json.dumps(example("student-mdp")["model"]), "utf-8-sig")
    assert solver.solve(solver.load(path)).values.tolist() == [6, 8, 10, 6, 0]
    assert solver.solve(solver.load(path, discount=0)).values.tolist() == [-1, 0, 10, 0, 0]


def test_matrices_endpoint_returns_student_mdp_matrices():
    _, response = post_request("matrices", example("student-mdp")["model"])
    assert response["exact"]["P_pi"][2] == ["1/10", "1/5", "1/5", "0", "1/2"]
    assert response["P_pi"][4] == [0] * 5
    assert response["R_pi"] == [-1.5, -1, 5.5, -0.5, 0]
    _, optimal = post_request("matrices", example("student-mdp")["model"], of="optimal")
    assert optimal["R_pi"] == [-2, -2, 10, 0, 0]


def test_parallel_transitions_merge_into_one_edge_with_outcomes():
    graph = build_model([("A", "bet", "T", 0.25, 10), ("A", "bet", "T", 0.75, -2)]).graph
    edge = graph.edges[("A", "bet"), "T"]
    assert (edge["probability"], str(edge["outcomes"])) == (1, "((1/4, 10), (3/4, -2))")


def test_evaluate_accepts_policy_argument():
    model = build_model([("A", "x", "T", 1, 3), ("A", "y", "T", 1, 6)])
    assert solver.evaluate(model, {"A": {"x": "1/3", "y": "2/3"}}).exact["A"] == Fraction(5)


@pytest.mark.parametrize("discount", [0.9, 1])
def test_choice_breaks_ties_towards_terminal_state(discount):
    rows = [("A", "wait", "A"), ("A", "over", "B"), ("B", "over", "A"), ("B", "leave", "T")]
    assert solver.solve(build_model(rows, discount)).choice == {"A": "over", "B": "leave"}


def test_loop_note_uses_original_reward_sign_when_minimizing():
    rows = [("S", "", "A"), ("A", "", "B", 1, 3), ("B", "", "A", 1, -1)]
    (note,) = solver.solve(build_model(rows, 1, objective="min")).notes
    assert note["states"] == ["A", "B"]
    assert "average above 0 in the loop through A and B" in note["message"]
    assert note["message"].endswith("the values of S, A and B are ∞.")


def test_solve_converges_in_values_after_policy_stabilizes():
    """Value iteration that stops when the policy is stable gives 150.87 here."""
    P = {"a": [[0.5, 0.5], [0.8, 0.2]], "b": [[0, 1], [0.1, 0.9]]}
    R = {"a": [5, -1], "b": [10, 2]}
    rows = [(str(s), a, str(t), P[a][s][t], R[a][s]) for a in P for s in (0, 1) for t in (0, 1)]
    assert solver.solve(build_model(rows, 0.99)).values == pytest.approx(
        [392.2991, 386.1607], abs=1e-4
    )


def test_solve_v_pi_accepts_arrays_and_zero_rows():
    P = np.array([[0, 0.7, 0.3], [0, 0, 0], [0, 0, 0]])
    assert solver.solve_v_pi(P, [10, 8, 5], 0.5) == pytest.approx([13.55, 8, 5], abs=1e-12)


@pytest.mark.parametrize(
    ("P", "R", "gamma", "cause"),
    [
        ([[1]], [1], 1, "less than 1"),
        ([[0.5, 0.5]], [1], 0.9, "square"),
        ([[1]], [1, 2], 0.9, "1 entries"),
        ([[1], [1, 0]], [1, 2], 0.9, "rows of one length"),
        ([[1]], [float("nan")], 0.9, "R_pi must hold finite"),
        ([[0.5, 0], [0.67, 1]], [1, 2], 0.9, "Row 0 .* 0.5, not 1.\nRow 1 .* 1.67"),
        ([[1.5, -0.5], [0, 1]], [1, 2], 0.9, "negative"),
    ],
)
def test_solve_v_pi_reports_invalid_arguments(P, R, gamma, cause):
    with pytest.raises(ValueError, match=cause):
        solver.solve_v_pi(P, R, gamma)


@pytest.mark.parametrize("gc_enabled", [True, False])
def test_garbage_collector_state_is_restored_after_error(gc_enabled):
    (gc.enable if gc_enabled else gc.disable)()
    try:
        post_request("solve", example("student-mdp")["model"])
        with pytest.raises(solver.ModelError):
            solver.Model.from_document({})
        assert gc.isenabled() == gc_enabled
    finally:
        gc.enable()


def test_rounded_array_rows_are_rescaled():
    assert solver.solve_v_pi([[0.333] * 3] * 3, [3, 0, 0], 0.5) == pytest.approx([4, 1, 1])
    bandit = solver.Model.from_arrays([[[1]]] * 3, [[3, 0, 0]], 0.5)
    result = solver.evaluate(bandit, [[0.333] * 3])
    assert result.values == pytest.approx([2])
    assert [note["code"] for note in result.model.notes] == ["rescaled"]
    assert not result.model.with_policy([0]).notes
    with pytest.raises(ValueError, match="must add up to 1"):
        solver.evaluate(bandit, [[0.5, 0.49, 0]])


@pytest.mark.parametrize(
    ("invalid_call", "cause"),
    [
        (lambda m: solver.solve(m.document), "model must be of type Model, not dict"),
        (lambda m: solver.solve(m, "tight"), "tolerance must be a number, not str"),
        (lambda m: solver.value_iteration(m, sweeps="3"), "sweeps must be a whole number or None"),
        (solver.values_csv, "result must be of type Result, not Model"),
        (solver.load, "path must be text or a path"),
        (lambda m: solver.improve(m.document), r"^In improve\(\), model must be of type Model"),
        (solver.Model.from_networkx, "one of networkx's, not Model"),
    ],
)
def test_wrong_argument_type_raises_model_error_with_parameter_name(invalid_call, cause):
    with pytest.raises(solver.ModelError, match=cause):
        invalid_call(build_model([("A", "", "B")]))


def test_every_public_function_reports_type_errors():
    exports = [getattr(solver, name) for name in solver.__all__]
    functions = list(filter(inspect.isfunction, exports))
    assert functions
    assert [function for function in functions if not hasattr(function, "__wrapped__")] == []


def test_numpy_scalars_are_accepted_as_arguments():
    model = build_model([("A", "", "A", 1, 1)], 0.5)
    assert solver.solve(model, np.float32(1e-3)).values.tolist() == [2]
    assert solver.value_iteration(model, sweeps=np.int64(2)).values[-1].tolist() == [1.5]


def test_public_function_is_picklable():
    assert pickle.loads(pickle.dumps(solver.solve)) is solver.solve
