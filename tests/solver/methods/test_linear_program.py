"""The linear program, against hand calculations, enumeration and policy iteration."""

import itertools
import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import solver
from solver import Model, ModelError, linear_program
from solver.diagnostics import TooLargeError
from solver.document.numbers import to_fraction
from solver.examples import example, list_examples
from solver.model.sparse_matrix import to_fractions
from solver.numerics.bellman import compute_advantages
from solver.numerics.linear_system import solve_reward_process
from tests.solver import oracle
from tests.solver.documents import (
    build_document,
    build_model,
    build_slippery_grid,
    generate_small_document,
    generate_sparse_document,
    get_note_codes,
    load_example_model,
    post_request,
)
from tests.solver.seeds import list_seeds

RACING = example("racing-car")["model"]
NEARLY_ONE = f"{10**20 - 1}/{10**20}"


def to_state_fractions(program, numbers):
    return program.model.by_state([to_fraction(number) for number in numbers])


def has_proper_optimal_policy(model_document):
    """Check by enumeration. A policy is proper if its total is finite with reward 1 per step."""
    table, optimum = (
        oracle.build_action_table(model_document),
        oracle.compute_optimal_values(model_document),
    )
    unit_reward_transitions = [
        {**transition, "reward": 1} for transition in model_document["transitions"]
    ]
    step_count_document = {
        **model_document,
        "states": [{"name": state} for state in table],
        "transitions": unit_reward_transitions,
    }
    policies = [
        {state: {action: 1} for state, action in zip(table, choice, strict=True)}
        for choice in itertools.product(*table.values())
    ]
    return any(
        math.inf not in oracle.compute_policy_values(step_count_document, policy).values()
        and oracle.compute_policy_values(model_document, policy) == optimum
        for policy in policies
    )


def test_racing_car_matches_hand_calculation():
    """The policy is fast if cool, else slow. From t = 1 each has probability 1/2, and γ = 1/2."""
    status, response = post_request("program", RACING)
    assert status == 200
    assert response["values"]["exact"] == ["7/2", "5/2", "0"]
    assert response["visits"]["exact"] == ["3/2", "1/2", "0"]
    assert [
        (row["action"], row["slack"]["exact"], row["tight"], row["occupation"]["exact"])
        for row in response["rows"]
    ] == [
        ("slow", "3/4", False, "0"),
        ("fast", "0", True, "3/2"),
        ("slow", "0", True, "1/2"),
        ("fast", "25/2", False, "0"),
        (None, "0", True, "0"),
    ]
    assert (
        response["primal"]["optimum"]
        == response["dual"]["optimum"]
        == {"value": 3.5, "exact": "7/2"}
    )
    assert response["policy"] == {"cool": "fast", "warm": "slow"}
    assert [note["states"] for note in response["notes"]] == [["overheated"]]
    assert response["rows"][0]["inequality"] == r"v(\text{cool}) \geq 1 + 0.5\,v(\text{cool})"
    assert (
        r"x(\text{overheated}) = 0.5\,x(\text{warm}, \text{fast})" in response["written"]["latex"]
    )


def test_undiscounted_visits_are_expected_visit_counts():
    """The optimal policy visits each class once, with return −2 − 2 + 10."""
    program = linear_program(load_example_model("student-mdp"))
    assert program.visits.tolist() == [1, 1, 1, 0, 1]
    assert (program.dual_objective, program.corrections) == (6, 0)


@pytest.mark.parametrize(
    "name",
    [entry["name"] for entry in list_examples() if "rules" not in example(entry["name"])["model"]],
)
def test_highs_agrees_with_policy_iteration_on_the_gallery(name):
    model_document = example(name)["model"]
    input_model = Model.from_document(
        {**model_document, "discount": 0.9} if model_document["discount"] == 1 else model_document
    )
    program = linear_program(input_model)
    assert program.corrections == 0
    assert program.values.astype(float) == pytest.approx(
        solver.policy_iteration(input_model).values[-1]
    )
    assert program.primal_objective == program.dual_objective


@pytest.mark.parametrize("discount", ["0", "1/2", "0.99", NEARLY_ONE, "1"])
def test_random_models_agree_with_enumeration(discount):
    for seed in list_seeds(36 if discount == "1" else 8):
        model_document = generate_small_document(seed, discount)
        if discount == "1" and not has_proper_optimal_policy(model_document):
            assert (
                post_request("program", model_document)[1]["problems"][0]["code"]
                == "needs-discount"
            )
            continue
        program = linear_program(
            Model.from_document(model_document), ["start", "uniform"][seed % 2]
        )
        optimum, weights = (
            oracle.compute_optimal_values(model_document),
            to_state_fractions(program, program.weights),
        )
        assert to_state_fractions(program, program.values) == optimum
        # Otherwise the solution could come from the verification step instead of HiGHS.
        assert program.corrections == 0 or discount == NEARLY_ONE
        total = sum(weights[state] * value for state, value in optimum.items())
        assert to_fraction(program.primal_objective) == to_fraction(program.dual_objective) == total

        # The dual's constraints, from the document; with equal objectives, x is then optimal.
        table = oracle.build_action_table(model_document)
        pairs = [(s, action) for s in table for action in table[s]]
        rows = zip(program.model.mdp.row_states, program.model.actions, strict=True)
        keys = [(program.model.states[state], action or None) for state, action in rows]
        x = dict(zip(keys, map(to_fraction, program.occupation), strict=True))
        assert min(x.values()) >= 0
        for state in table:
            inflow = sum(x[s, a] * table[s][a][1].get(state, 0) for s, a in pairs)
            outflow = sum(x[state, action] for action in table[state])
            assert outflow == weights[state] + Fraction(discount) * inflow
        for (state, action), slack in zip(keys, program.slack, strict=True):
            reward, successors = table[state][action]
            q = reward + Fraction(discount) * sum(p * optimum[to] for to, p in successors.items())
            assert to_fraction(slack) == abs(optimum[state] - q)
        assert program.reached.tolist() == (program.visits > 0).tolist()


@pytest.mark.parametrize("objective", ["max", "min"])
def test_occupation_measure_is_discounted_sum_of_distributions(objective):
    rng = np.random.default_rng(1)
    P, R = rng.dirichlet(np.full(30, 0.2), (3, 30)), rng.normal(size=(30, 3))
    input_model = Model.from_arrays(P, R, 0.9, objective=objective)
    program, optimum = (
        linear_program(input_model, {"0": 0.25, "7": "3/4"}),
        solver.solve(input_model, 1e-10),
    )
    assert (program.exact, program.corrections, program.policy) == (False, 0, optimum.choice)
    assert program.values == pytest.approx(optimum.values, abs=1e-9)
    chosen_actions = [int(action) for action in optimum.choice.values()]
    distribution, expected = np.eye(30)[[0, 7]].T @ [0.25, 0.75], np.zeros((30, 3))
    for step in range(400):
        expected[range(30), chosen_actions] += 0.9**step * distribution
        distribution = distribution @ P[chosen_actions, range(30)]
    assert program.occupation == pytest.approx(expected.ravel(), abs=1e-12)
    assert program.tight.tolist() == (expected.ravel() > 0).tolist()
    assert program.primal_objective == pytest.approx(program.dual_objective, abs=1e-10)
    assert (r"\leq" in program.written().latex) == (objective == "min")


def test_unreached_state_has_optimal_value_and_no_action():
    states = [{"name": "A", "start": True}, {"name": "B"}]
    input_model = build_model(
        [("A", "stay", "A", 1, 1), ("B", "go", "A"), ("B", "stay", "B", 1, 3)], 0.5, states=states
    )
    program = linear_program(input_model)
    assert to_state_fractions(program, program.values) == {"A": 2, "B": 6}
    assert (program.policy, get_note_codes(program)) == ({"A": "stay"}, ["unreached"])
    assert linear_program(input_model, "uniform").policy == {"A": "stay", "B": "stay"}


@pytest.mark.parametrize("order", [1, -1])
def test_suboptimal_highs_basis_is_corrected(order):
    """HiGHS drops the probability 1e-12, and cannot distinguish rewards 1 and 2 beside 1e30."""
    rows = [
        ("A", "safe", "End", 1, 1),
        ("A", "bet", "Rich", "1e-12", 0),
        ("A", "bet", "End", None, 0),
        ("B", "less", "End", 1, 1),
        ("B", "more", "End", 1, 2),
        ("Rich", "cash", "End", 1, "1e30"),
    ]
    program = linear_program(build_model(rows[::order], 0.5))
    assert to_state_fractions(program, program.values) == {
        "A": 5 * 10**17,
        "B": 2,
        "Rich": 10**30,
        "End": 0,
    }
    assert "highs-corrected" in get_note_codes(program)


@pytest.mark.parametrize(("discount", "scale"), [(0.95, 1), (0.9999, 10**9), (0.9, 1e-12)])
def test_float_results_are_within_error_bounds(discount, scale):
    input_model = Model.from_document(generate_sparse_document(3, 260, discount, scale))
    program = linear_program(input_model, "uniform")
    assert not program.exact
    assert ("imprecise" in get_note_codes(program)) == (scale > 1)

    # The same basis in fractions, which no action improves on.
    chain = input_model.mdp.apply_deterministic_policy(program.vertex.basis)
    values = solve_reward_process(chain)
    assert compute_advantages(input_model.mdp, values).max() == 0
    assert (
        np.abs(to_fractions(program.values) - values).max()
        <= to_fractions(np.array([program.error_bound]))[0]
    )
    visits = solve_reward_process(
        replace(chain, transitions=chain.transitions.transpose(), rewards=program.weights)
    )
    assert float(np.abs(to_fractions(program.visits) - visits).sum()) <= program.occupation_error


def test_highs_failure_has_note():
    """As a float this γ is 1, and then the dual has no solution."""
    program = linear_program(build_model([("A", "on", "A", 1, 1)], NEARLY_ONE))
    assert (to_state_fractions(program, program.values), get_note_codes(program)) == (
        {"A": 10**20},
        ["highs-gave-up"],
    )


def test_large_program_latex_is_abridged_and_escaped():
    rows = [(f"$s{n}$", "50%", f"$s{(n + 1) % 70}$", 1, 1) for n in range(70)]
    latex = linear_program(build_model(rows)).written().latex
    assert latex.count(r"\vdots \quad \text{and 6 more}") == latex.count(r"+ \cdots") == 2
    assert r"x(\text{\$s0\$}, \text{50\%})" in latex


@pytest.mark.parametrize("weights", ["all", {"cool": -1}, {}, {"hot": 1}, {"cool": "x"}, [1, 1, 1]])
def test_invalid_weights_are_rejected(weights):
    with pytest.raises(ModelError, match="weight"):
        linear_program(Model.from_document(RACING), weights)


def test_errors_name_their_cause():
    improper_document = build_document([("A", "wait", "A", 1, 0), ("A", "leave", "End", 1, -1)], 1)
    for model_document, cause in (
        ({**RACING, "discount": 1}, "not finite"),
        (improper_document, "never terminates"),
        (build_slippery_grid(17, 1), "up to 256 states"),
    ):
        status, error_response = post_request("program", model_document)
        assert (status, error_response["problems"][0]["code"]) == (400, "needs-discount")
        assert cause in error_response["problems"][0]["message"]
    status, error_response = post_request(
        "program", build_document([], states=[{"name": str(n)} for n in range(2501)])
    )
    assert status == 413
    assert "up to 2,500 states" in error_response["problems"][0]["message"]
    ring = [(str(n), "on", str((n + 1) % 300), 1, n % 3) for n in range(300)]
    with pytest.raises(TooLargeError, match="cannot be verified in float64"):
        linear_program(build_model(ring, f"{10**14 - 1}/{10**14}"))
