"""Symbolic values, against course answers and ordinary solves at sampled parameter values."""

import random
import re
from fractions import Fraction

import pytest

from solver import Model, evaluate, solve, solve_symbolic
from tests.solver.documents import (
    build_dice_document,
    build_document,
    build_model,
    generate_parametric_document,
    load_example_model,
    post_request,
)
from tests.solver.seeds import list_seeds


def evaluate_in_python(formula, values):
    """Evaluate with Python's own parser and fractions, independently of the solver's."""
    source = re.sub(r"\d+", r"Fraction(\g<0>)", formula).replace("^", "**")
    return eval(source, {"Fraction": Fraction}, values)


def test_gamblers_ruin():
    result = solve_symbolic(load_example_model("gamblers-ruin"))
    assert result.values == {"0": "0", "1": "p^2/(1 - p + p^2)", "2": "p/(1 - p + p^2)", "3": "1"}
    assert result.P_pi["1"] == {"0": "1 - p", "2": "p"}
    assert r"v_\pi(\text{1}) &= \frac{p^{2}}{1 - p + p^{2}}" in result.latex


def test_dice_game_optimum_has_its_intervals():
    status, response = post_request("symbolic", build_dice_document(), of="optimal")
    assert (status, response["values"]["in"], response["choice"]) == (
        200,
        "4/(1 - p)",
        {"in": "stay"},
    )
    bounds = [(entry["low"]["exact"], entry["high"]["exact"]) for entry in response["intervals"]]
    assert (response["parameters"], bounds) == (["p", "payout"], [("3/5", "19/20"), ("0", "12")])


def test_formulas_are_in_lowest_terms_and_discount_may_be_a_parameter():
    rows = [("a", "", "a", "p", "1/2"), ("a", "", "b", None, "1/2"), ("b", "", "b", 1, "1/2")]
    model = build_model(rows, "γ", parameters={"γ": {"value": 0.9}, "p": {"value": 0.5}})
    assert solve_symbolic(model).values == {"a": "1/(2 - 2*γ)", "b": "1/(2 - 2*γ)"}


def test_interval_of_a_policy_that_never_ends_stops_where_its_value_is_beaten():
    rows = [("s", "wait", "s"), ("s", "leave", "end", 1, "r")]
    result = solve_symbolic(build_model(rows, 1, parameters={"r": {"value": -1}}), optimal=True)
    assert (result.values["s"], result.intervals[0].text) == ("0", "-∞ < r < 0")


def test_model_without_parameters_gives_fractions():
    assert solve_symbolic(load_example_model("student-mdp")).values["Class 3"] == "96/13"
    assert solve_symbolic(build_model([("s", "", "s", 1, -1)], 1)).values == {"s": "-inf"}


@pytest.mark.parametrize("discount", [1, "z"])
@pytest.mark.parametrize("seed", list_seeds(8))
def test_formulas_match_ordinary_solves(seed, discount):
    model = Model.from_document(generate_parametric_document(seed, discount, "xyz"))
    rng, formulas = random.Random(seed), solve_symbolic(model).values
    for _ in range(2):
        # These ranges stay on the current branches of min and max.
        values = {name: Fraction(rng.randint(1, 49), 101) for name in "xyz"}
        exact = evaluate(model.with_parameters(**values)).exact
        assert exact == {state: evaluate_in_python(formulas[state], values) for state in exact}
    optimum = solve_symbolic(model, optimal=True)
    for interval in optimum.intervals:
        low, high = Fraction(interval.low.value), Fraction(interval.high.value)
        for ratio in (Fraction(1, 1001), Fraction(1000, 1001)) if low < high else ():
            values = model.parameters | {
                interval.parameter: (low + ratio * (high - low)).limit_denominator(10**9)
            }
            exact = solve(model.with_parameters(**{name: values[name] for name in "xyz"})).exact
            assert exact == {
                state: evaluate_in_python(optimum.values[state], values) for state in exact
            }


@pytest.mark.parametrize(
    ("reward", "status", "cause"),
    [
        ("exp(p)", 400, "applies exp"),
        ("sqrt(2)", 400, "irrational"),
        ("(1 + p)^100", 413, "degree over"),
    ],
)
def test_unsupported_expression_is_named(reward, status, cause):
    document = build_document([("s", "", "end", 1, reward)], parameters={"p": {"value": 1}})
    actual_status, response = post_request("symbolic", document)
    message = response["problems"][0]["message"]
    assert (actual_status, cause in message, reward in message) == (status, True, True)


def test_work_limit_refuses_large_formulas(monkeypatch):
    monkeypatch.setattr("solver.methods.symbolic.algorithm.MAX_WORK", 100)
    status, response = post_request("symbolic", load_example_model("gamblers-ruin").document)
    assert (status, "work limit" in response["problems"][0]["message"]) == (413, True)
