"""The iterative algorithms, against textbooks and reference loops over the document."""

import json
from fractions import Fraction
from itertools import islice, pairwise

import numpy as np
import pytest
from plotly.graph_objects import Figure

import solver
from solver import Model, Run
from solver.examples import example
from solver.methods.iteration.charts import build_convergence_charts
from tests.solver import oracle
from tests.solver.documents import (
    build_document,
    build_model,
    build_slippery_grid,
    generate_small_document,
    post_request,
)
from tests.solver.seeds import list_seeds

STUDENT = example("student-mdp")["model"]
SEEDS = list_seeds(24)


def compute_q(model_document, action, values):
    reward, successors = action
    return reward + Fraction(model_document["discount"]) * sum(
        p * values[to] for to, p in successors.items()
    )


def apply_sweep(model_document, table, values, order):
    select_best, new_values = max if model_document["objective"] == "max" else min, dict(values)
    for state, state_actions in table.items():
        input_values = new_values if order == "in_place" else values
        new_values[state] = select_best(
            compute_q(model_document, action, input_values) for action in state_actions.values()
        )
    return new_values


def build_initial_values(model_document):
    return {
        state["name"]: index * 7 % 5 - 2 for index, state in enumerate(model_document["states"])
    }


def to_float_list(values, model_document):
    ordered = (values[state["name"]] for state in model_document["states"])
    return [np.nan if value == oracle.UNDEFINED else float(value) for value in ordered]


def test_first_sweep_of_4x4_grid_in_both_orders():
    grid = example("grid-4x4")["model"]
    for order, expected_top_row in [
        ("synchronous", [0, -1, -1, -1]),
        ("in_place", [0, -1, -1.25, -1.3125]),
    ]:
        _, response = post_request(
            "trace", grid, algorithm="policy_evaluation", order=order, sweeps=1
        )
        assert [row[:4] for row in response["values"]] == [[0, 0, 0, 0], expected_top_row]


@pytest.mark.parametrize("order", ["synchronous", "in_place"])
def test_sweeps_from_initial_values_match_reference_loop(order):
    for seed in SEEDS:
        model_document = generate_small_document(seed, "9/10" if seed % 2 else 1)
        table, values = (
            oracle.build_action_table(model_document),
            build_initial_values(model_document),
        )
        trace = solver.value_iteration(
            Model.from_document(model_document), 4, order=order, initial=values
        )
        assert len(trace.values) == 5
        for row in trace.values:
            assert row == pytest.approx(to_float_list(values, model_document))
            values = apply_sweep(model_document, table, values, order)


def test_truncated_rounds_match_reference_loop():
    for seed in SEEDS:
        model_document = generate_small_document(seed, "9/10")
        select_best = max if model_document["objective"] == "max" else min
        values, input_model = (
            build_initial_values(model_document),
            Model.from_document(model_document),
        )
        for row in solver.truncated_policy_iteration(
            input_model, 3, depth=2, initial=values
        ).values:
            assert row == pytest.approx(to_float_list(values, model_document))
            greedy = {
                state: {
                    "": select_best(
                        state_actions.values(),
                        key=lambda a, v=values: compute_q(model_document, a, v),
                    )
                }
                for state, state_actions in oracle.build_action_table(model_document).items()
            }
            for _ in range(2):
                values = apply_sweep(model_document, greedy, values, "synchronous")


@pytest.mark.parametrize(("discount", "model_count"), [("9/10", 12), (1, 40)])
def test_policy_iteration_rows_are_exact_values_and_last_is_optimal(discount, model_count):
    for seed in list_seeds(model_count):
        model_document = generate_small_document(seed, discount)
        input_model = Model.from_document(model_document)
        trace = solver.policy_iteration(input_model)
        evaluations = islice(solver.steps(trace.run), 0, None, 2)
        for row, step in zip(trace.values, evaluations, strict=True):
            policy = {
                state: {
                    action: Fraction(p).limit_denominator() for action, p in state_actions.items()
                }
                for state, state_actions in input_model.by_action(step.policy.tolist()).items()
            }
            assert row == pytest.approx(
                to_float_list(oracle.compute_policy_values(model_document, policy), model_document),
                nan_ok=True,
            )
        if not trace.run.notes:
            first = to_float_list(
                oracle.compute_policy_values(model_document, model_document["policy"]),
                model_document,
            )
            assert trace.values[0] == pytest.approx(first, nan_ok=True)
        optimal = np.array(
            to_float_list(oracle.compute_optimal_values(model_document), model_document)
        )
        # A single policy need not attain both the optimal −inf values and the other optimal values.
        is_above_minus_infinity = input_model.sign * optimal > -np.inf
        assert trace.values[-1][is_above_minus_infinity] == pytest.approx(
            optimal[is_above_minus_infinity]
        ), seed
        assert trace.converged == np.isfinite(optimal).all()
        # Building the charts is slow.
        if seed % 4 == 0:
            json.dumps(build_convergence_charts(trace.chart_data), allow_nan=False)


def test_policy_iteration_starts_at_published_values_and_repeats_last_row():
    _, response = post_request("trace", STUDENT, algorithm="policy_iteration", sweeps=3)
    assert response["values"][0] == pytest.approx([-1.3, 2.7, 7.4, -2.3, 0], abs=0.05)
    assert response["values"][1:] == [[6, 8, 10, 6, 0]] * 3
    assert (response["converged"], response["notes"]) == (True, [])


def test_improper_initial_policy_is_replaced():
    improper_document = {**STUDENT, "policy": {"Facebook": {"Facebook": 1}}}
    _, response = post_request("trace", improper_document, algorithm="policy_iteration")
    assert response["notes"][0]["code"] == "start-replaced"
    assert "Facebook" in response["notes"][0]["states"]
    assert response["values"][-1] == [6, 8, 10, 6, 0]


@pytest.mark.parametrize(("reward", "expected_value"), [(0, 0), (1, "inf")])
def test_policy_iteration_prefers_better_cycle_to_termination(reward, expected_value):
    rows = [("A", "leave", "T", 1, -1), ("A", "wait", "A", 1, reward)]
    model_document = build_document(rows, 1, policy={"A": {"leave": 1}})
    assert post_request("trace", model_document, algorithm="policy_iteration")[1]["values"] == [
        [-1, 0],
        [expected_value, 0],
    ]


def test_all_algorithms_converge_on_float_model():
    traces = solver.compare(Model.from_document(build_slippery_grid(17, 0.95)))
    assert all(trace.converged for trace in traces)
    synchronous, in_place, truncated, full = (trace.sweeps for trace in traces)
    assert full < truncated < synchronous
    assert in_place <= synchronous


@pytest.mark.parametrize(("order", "expected_value"), [("synchronous", 1), ("in_place", 1.5)])
def test_backup_input_values_depend_on_order(order, expected_value):
    cycle = build_model([("A", "", "B", 1, 1), ("B", "", "A", 1, 1)], 0.5)
    run = Run(cycle, "policy_evaluation", order)
    steps = list(islice(solver.steps(run, backups=True), 6))
    assert [step.values.tolist() for step in steps[:3]] == [[0, 0], [1, 0], [1, expected_value]]
    assert (steps[2].equation.state, steps[2].equation.value) == ("B", expected_value)
    assert next(solver.steps(run, 4, backups=True)).equation == steps[4].equation


def test_steps_contain_greedy_actions():
    _, response = post_request(
        "steps", STUDENT, algorithm="value_iteration", first=1, count=2, q=True
    )
    first_step, second_step = response["steps"]
    assert first_step["q"]["Class 1"] == {"Facebook": -1, "Study": -2}
    assert (first_step["actions"]["Class 1"], second_step["actions"]["Class 1"]) == (
        ["Facebook"],
        ["Study"],
    )


def test_policy_is_fixed_within_truncated_round():
    _, response = post_request(
        "steps", STUDENT, algorithm="truncated_policy_iteration", first=1, count=3
    )
    assert [step["actions"]["Class 2"] for step in response["steps"]] == [["Sleep"]] * 2 + [
        ["Study"]
    ]


def test_contraction_bound_is_tight_on_cycle():
    cycle = build_document([("A", "", "B", 1, 1), ("B", "", "A", 1, 1)], 0.5)
    _, response = post_request("contraction", cycle, algorithm="value_iteration", second={"A": 8})
    assert response["distances"][:4] == response["bounds"][:4] == [8, 4, 2, 1]
    assert response["upper_start"] == 2
    assert [len(Figure(chart).data) for chart in response["charts"].values()] == [2, 3]


def test_values_decrease_from_upper_start_within_contraction_bound():
    for seed in SEEDS:
        input_model = Model.from_document(generate_small_document(seed, "1/2"))
        order = "in_place" if seed % 3 else "synchronous"
        runs = solver.contraction(input_model, optimal=bool(seed % 2), order=order)
        assert all(
            (new_row <= old_row + 1e-12).all() for old_row, new_row in pairwise(runs.second.values)
        )
        assert (runs.distances <= runs.bounds + 1e-12).all()
        assert (runs.first.converged, runs.second.converged) == (True, True)


def test_value_iteration_from_zeros_need_not_be_monotone():
    """The values of Class 1 are 0, −1, −1, 6."""
    _, response = post_request("contraction", STUDENT, algorithm="value_iteration")
    expected_message = "Not monotone: Class 1 falls in sweep 1, and Class 1 rises in sweep 3."
    assert (response["monotonicity"][0], response["upper_start"]) == (expected_message, None)
    assert "At γ = 1" in response["summary"]


def test_every_invalid_initial_value_is_reported():
    initial = {"Class 1": "many", "Nowhere": 1, "Class 2": "1/3"}
    status, response = post_request("trace", STUDENT, algorithm="value_iteration", initial=initial)
    paths = [problem["path"] for problem in response["problems"]]
    assert (status, paths) == (400, [["initial"], ["initial", "Class 1"]])


def test_invalid_depth_and_initial_value_are_both_reported():
    _, response = post_request(
        "trace", STUDENT, algorithm="value_iteration", depth=0, initial={"Z": 1}
    )
    assert [problem["code"] for problem in response["problems"]] == ["bad-depth", "unknown-state"]


def test_step_over_limit_returns_413():
    assert post_request("steps", STUDENT, algorithm="value_iteration", first=10**12)[0] == 413
