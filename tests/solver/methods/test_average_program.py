"""The linear program for average reward, against a textbook's answer and against HiGHS."""

import numpy as np
import pytest
from flint import fmpq
from scipy.optimize import linprog

from solver import Model, solve_average_program
from tests.solver.documents import (
    build_document,
    build_model,
    generate_small_document,
    generate_sparse_document,
    get_note_codes,
    post_request,
)
from tests.solver.seeds import list_seeds

# Hillier and Lieberman's machine maintenance, with costs in thousands.
MAINTENANCE_ROWS = [
    *[("0", "wait", to, p, 0) for to, p in (("1", "7/8"), ("2", "1/16"), ("3", "1/16"))],
    *[("1", "wait", to, p, 1) for to, p in (("1", "3/4"), ("2", "1/8"), ("3", "1/8"))],
    *[("2", "wait", to, "1/2", 3) for to in "23"],
    ("2", "overhaul", "1", 1, 4),
    *[(state, "replace", "0", 1, 6) for state in "123"],
]
# "grab" exceeds the bias equation, but leads to the class with the lower gain.
MULTICHAIN_DOCUMENT = build_document(
    [
        ("s", "grab", "poor", 1, 10),
        ("s", "invest", "rich", 1, 0),
        ("poor", "stay", "poor", 1, 1),
        ("rich", "stay", "rich", 1, 3),
    ]
)


def test_machine_maintenance_matches_stationary_distribution_by_hand():
    """Overhauling in 2 gives π = (2, 15, 2, 2)/21, at a cost of (15 + 8 + 12)/21."""
    program = solve_average_program(build_model(MAINTENANCE_ROWS, objective="min"))
    assert program.model.by_action((21 * program.occupation).tolist()) == {
        "0": {"wait": 2},
        "1": {"wait": 15, "replace": 0},
        "2": {"wait": 0, "overhaul": 2, "replace": 0},
        "3": {"replace": 2},
    }
    assert program.primal_objective == program.dual_objective == fmpq(5, 3)
    assert (program.is_multichain, program.notes) == (False, [])
    latex = program.written().latex
    assert r"g + h(\text{2}) \leq 4 + h(\text{1})" in latex
    assert r"x(\text{3}, \text{replace}) = 1" in latex.replace(" \\\\\n& \\quad", "")


def test_multichain_response_matches_hand_calculation():
    """h = bias + 5g is the least that satisfies 3 + h(s) ≥ 10 + h(poor)."""
    response = post_request("average_program", MULTICHAIN_DOCUMENT, weights="uniform")[1]
    assert response["states"] == ["s", "poor", "rich"]
    assert response["values"]["exact"] == ["3", "1", "3"]
    assert response["relative_values"]["exact"] == ["12", "5", "15"]
    assert response["visits"]["exact"] == ["0", "1/3", "2/3"]
    assert [y["exact"] for y in response["transient_occupation"]] == ["0", "1/3", "0", "0"]
    assert response["primal"]["optimum"]["exact"] == response["dual"]["optimum"]["exact"] == "7/3"
    assert response["policy"]["s"] == "invest"


def test_unichain_dual_chooses_no_action_in_transient_state():
    program = solve_average_program(build_model([("a", "go", "b"), ("b", "stay", "b", 1, 2)]))
    assert (program.policy, get_note_codes(program)) == ({"b": "stay"}, ["unreached"])


@pytest.mark.parametrize(
    "document",
    [
        *(generate_small_document(seed, 0.9) | {"objective": "max"} for seed in list_seeds(12)),
        *(generate_small_document(25 + seed, 1) | {"objective": "min"} for seed in list_seeds(12)),
        generate_sparse_document(0, 60, 0.9),
    ],
)
def test_solutions_are_feasible_and_match_highs(document, monkeypatch):
    # The last document is over this limit, so it is solved in floats.
    monkeypatch.setattr("solver.numerics.precision.MAX_EXACT_STATES", 50)
    model = Model.from_document(document)
    program, mdp = solve_average_program(model, "uniform"), model.maximization_mdp.in_floats
    own_state = np.eye(mdp.state_count)[mdp.row_states]
    A = np.where(mdp.terminal_rows[:, None], 0, own_state - mdp.transitions.scipy.toarray())
    rewards, alpha = np.where(mdp.terminal_rows, 0, mdp.rewards), program.weights.astype(float)
    dual = linprog(
        np.append(-rewards, 0 * rewards),
        A_eq=np.block([[A.T, 0 * A.T], [own_state.T, A.T]]),
        b_eq=np.append(0 * alpha, alpha),
    )
    objectives = [float(program.primal_objective), float(program.dual_objective)]
    assert objectives == pytest.approx([-model.sign * dual.fun] * 2, abs=1e-6)

    g, h = (model.sign * v.astype(float) for v in (program.gain, program.relative_values))
    x, slack = program.occupation.astype(float), program.slack.astype(float)
    assert min((A @ g).min(), x.min(), slack.min()) >= -1e-9
    assert slack == pytest.approx(own_state @ g + A @ h - rewards, abs=1e-6)
    assert (x.sum(), x @ slack, abs(x @ A).max()) == pytest.approx((1, 0, 0), abs=1e-9)
    if program.is_multichain:
        y = program.transient_occupation.astype(float)
        assert y.min() >= 0
        assert x @ own_state + y @ A == pytest.approx(alpha, abs=1e-9)
    assert post_request("average_program", document)[0] == 200
