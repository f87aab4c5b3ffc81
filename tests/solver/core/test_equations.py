"""Tests equations, matrices and LaTeX definitions against textbooks and hand calculations."""

import math
from fractions import Fraction

import numpy as np
import pytest

import solver
from solver.examples import example
from tests.solver.documents import (
    build_document,
    build_model,
    build_slippery_grid,
    generate_small_document,
    load_example_model,
    post_request,
)

STUDENT = example("student-mdp")["model"]


def index_terms_by_action(equation):
    return {term.action: term for term in equation.terms}


def test_expectation_equation_matches_silver_class_3():
    # Lecture 2: 7.4 = 0.5 · (1 + 0.2 · −1.3 + 0.4 · 2.7 + 0.4 · 7.4) + 0.5 · 10
    equation = solver.bellman_equation(
        solver.evaluate(load_example_model("student-mdp")), "Class 3"
    )
    pub = index_terms_by_action(equation)["Pub"]
    assert [
        (successor.state, successor.probability, successor.value) for successor in pub.successors
    ] == [
        ("Class 1", Fraction(1, 5), Fraction(-17, 13)),
        ("Class 2", Fraction(2, 5), Fraction(35, 13)),
        ("Class 3", Fraction(2, 5), Fraction(96, 13)),
    ]
    assert (pub.weight, pub.reward, pub.future, pub.q) == (
        Fraction(1, 2),
        1,
        Fraction(49, 13),
        Fraction(62, 13),
    )
    assert (equation.reward, equation.future, equation.value) == (
        Fraction(11, 2),
        Fraction(49, 26),
        Fraction(96, 13),
    )


def test_optimality_equation_matches_russell_norvig_grid():
    # Russell and Norvig's utilities: U(1,1) = −0.04 + 0.8 · 0.762 + 0.1 · 0.655 + 0.1 · 0.705
    equation = solver.bellman_equation(solver.solve(load_example_model("grid-4x3")), "(1,1)")
    up = index_terms_by_action(equation)["up"]
    assert {successor.state: round(float(successor.value), 3) for successor in up.successors} == {
        "(1,2)": 0.762,
        "(2,1)": 0.655,
        "(1,1)": 0.705,
    }
    assert [term.action for term in equation.terms if term.best] == ["up"]
    assert (equation.operator, equation.reward, equation.value) == ("max", Fraction(-1, 25), up.q)


def test_zero_weight_action_with_infinite_q_does_not_affect_value():
    result = solver.evaluate(
        load_example_model("student-mdp"), {"Facebook": "Facebook", "Class 1": "Study"}
    )
    equation = solver.bellman_equation(result, "Class 1")
    facebook = index_terms_by_action(equation)["Facebook"]
    assert (facebook.weight, facebook.q) == (0, -math.inf)
    # With v(1) = v(2) − 2, v(2) = v(3)/2 − 1 and v(3) = 5.5 + v(1)/10 + v(2)/5 + v(3)/5.
    assert equation.reward + equation.future == equation.value == Fraction(11, 13)


def test_backup_handles_costs_ties_and_terminal_rewards():
    rows = [("A", name, "T", 1, cost) for name, cost in (("x", 5), ("y", 1), ("z", 1))]
    states = [{"name": "A", "reward": 2}, {"name": "T", "reward": 7, "terminal": True}]
    costs = build_model(rows, 0.5, states=states, objective="min")
    equation = solver.backup(costs, "A", [0, 10], optimal=True)
    assert [(term.q, term.best) for term in equation.terms] == [(12, False), (8, True), (8, True)]
    assert (equation.operator, equation.reward, equation.future) == ("min", 3, 5)
    terminal = solver.backup(costs, "T", [0, 10])
    assert (terminal.terms, terminal.value) == ((), 7)


@pytest.mark.parametrize("seed", range(15))
def test_equation_holds_in_exact_arithmetic(seed):
    random_model = solver.Model.from_document(generate_small_document(seed, 0.9))
    for result in solver.evaluate(random_model), solver.solve(random_model):
        for state in random_model.states:
            equation = solver.bellman_equation(result, state)
            assert equation.reward + equation.future == result.exact[state]


def test_equation_endpoint_backs_up_values_and_rejects_unknown_states():
    _, response = post_request(
        "equation", STUDENT, state="Class 1", of="optimal", values={"Class 2": 8}
    )
    assert [term["q"]["value"] for term in response["terms"]] == [-1, 6]
    for invalid_options in {"state": "Bar"}, {"state": "Sleep", "values": {"Bar": 1}}:
        status, error_response = post_request("equation", STUDENT, **invalid_options)
        assert (status, error_response["problems"][0]["message"]) == (
            400,
            "There is no state “Bar”.",
        )


def test_matrices_sum_transitions_with_same_target():
    rows = [("A", "x", "A", "1/3", 3), ("A", "x", "T"), ("A", "y", "T", 1, 5)]
    matrices = solver.matrices(build_model(rows, 0.5))
    np.testing.assert_allclose(matrices.P_pi, [[1 / 6, 5 / 6], [0, 0]])
    np.testing.assert_allclose(matrices.system, [[11 / 12, -5 / 12], [0, 1]])
    _, response = post_request("matrices", build_document(rows, 0.5), sparse=True)
    sparse = response["sparse"]
    assert (sparse["rows"], sparse["columns"], response["R_pi"]) == ([0, 0, 1], [0, 1, 1], [3, 0])
    assert sparse["exact_system"] == ["11/12", "-5/12", "1"]


@pytest.mark.usefixtures("server_limits")
def test_matrices_endpoint_requires_sparse_format_for_2500_states():
    chain = build_document([(str(state), "", str(state + 1)) for state in range(2499)])
    assert post_request("matrices", chain)[0] == 413
    sparse = post_request("matrices", chain, sparse=True)[1]["sparse"]
    assert len(sparse["rows"]) == 2500 + 2499
    assert set(np.bincount(sparse["rows"], sparse["P_pi"]).round(9)) == {0, 1}


def test_definition_escapes_names_and_uses_normalized_probabilities():
    rows = [("s_1", "a&b", "s_1", "1/3", 3), ("s_1", "a&b", r"50% \end{x}", None, "1e-5")]
    latex = solver.write_out(build_model(rows, 0.95)).latex
    escaped_name = r"\text{50\% \textbackslash{}end\{x\}}"
    assert rf"\mathcal{{S}} = \{{s_{{1}},\ {escaped_name}\}}" in latex
    assert rf"s_{{1}} & \text{{a\&b}} & {escaped_name} & 2/3 & 1 \times 10^{{-5}}" in latex
    assert r"s_{1} & \text{a\&b} & 150001/150000" in latex
    assert r"\gamma = 0.95" in latex


def test_definition_omits_actions_of_reward_process_and_rejects_large_model():
    assert r"\mathcal{A}" not in solver.write_out(load_example_model("student-mrp")).latex
    assert post_request("definition", build_slippery_grid(20, 0.9))[0] == 413
