"""Thresholds of parameters, against course answers, hand calculations and ordinary solves."""

import math
from fractions import Fraction

import pytest
from flint import fmpq

from solver import Model, ModelError, find_thresholds, solve
from tests.solver.documents import (
    build_dice_document,
    build_document,
    build_model,
    generate_parametric_document,
    load_example_model,
    post_request,
)
from tests.solver.seeds import list_seeds

UNIT_RANGE = {"x": {"value": 0.25, "min": 0, "max": 1}}


def build_choice_model(reward, **fields):
    """The action "go" earns `reward`, and "stay" earns 0."""
    rows = [("s", "stay", "end"), ("s", "go", "end", 1, reward)]
    return build_model(rows, **{"parameters": UNIT_RANGE} | fields)


def get_exact_thresholds(model, parameter="x"):
    analysis = find_thresholds(model, parameter)
    assert analysis.complete
    return [str(threshold.exact) for threshold in analysis.thresholds]


def test_four_by_three_grid_has_eight_thresholds():
    assert get_exact_thresholds(load_example_model("grid-4x3"), "r") == [
        "-40888/24785", "-258048/164965", "-9216/12605", "-36864/81445",
        "-20736/243985", "-165632/3694415", "-544/19885", "-32/1445",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("parameter", "exact", "before", "after"),
    [("p", "3/5", "quit", "stay"), ("payout", "12", "stay", "quit")],
)
def test_dice_game_thresholds(parameter, exact, before, after):
    status, response = post_request("thresholds", build_dice_document(), parameter=parameter)
    [threshold] = response["thresholds"]
    assert (status, response["complete"], threshold["exact"]) == (200, True, exact)
    assert threshold["value"] == float(Fraction(exact))
    assert threshold["changes"] == {"in": {"before": [before], "after": [after]}}


@pytest.mark.parametrize(
    ("reward", "expected"),
    [
        ("-(x - 1/3)(x - 1/3 - 1e-12)", ["1/3", "1000000000003/3000000000000"]),
        ("(x - 1/2)^2", []),
        ("x(1 - x)", []),
        ("max(0, x - 0.7)", ["7/10"]),
        ("if(x == 1/2, 1, -1)", []),
        ("mod(floor(3x), 2) - 1/2", ["1/3", "2/3"]),
        ("1/(x - 1/8)", ["1/8"]),
        ("2x^2 - 1", ["None"]),
    ],
)
def test_thresholds_are_sign_changes_of_the_reward(reward, expected):
    assert get_exact_thresholds(build_choice_model(reward)) == expected


def test_discount_parameter_matches_hand_calculation():
    model = load_example_model("student-mdp", discount="x", parameters=UNIT_RANGE)
    first, second = find_thresholds(model, "x").thresholds
    assert (first.exact, second.exact) == (Fraction(1, 5), None)
    assert -2 - 2 * second.value + 10 * second.value**2 == pytest.approx(-1 / (1 - second.value**2))


def test_loop_with_positive_gain_at_discount_one_is_a_threshold():
    # Around the loop the reward is 4x - 1, and leaving is best while that is negative.
    rows = [("a", "loop", "b", 1, "4x"), ("b", "", "a", 1, -1), ("a", "leave", "end", 1, 5)]
    assert get_exact_thresholds(build_model(rows, 1, parameters=UNIT_RANGE)) == ["1/4"]


@pytest.mark.parametrize("discount", [1, 0.9, "x"])
@pytest.mark.parametrize("seed", list_seeds(10))
def test_thresholds_match_ordinary_solves(seed, discount):
    model = Model.from_document(generate_parametric_document(seed, discount))
    analysis, epsilon = find_thresholds(model, "x"), Fraction(1, 10**11)
    assert analysis.complete
    pending = list(analysis.thresholds)
    points = [Fraction(k, 7) + epsilon for k in range(1, 7)] + [1 - epsilon]
    for threshold in pending:
        centre = Fraction(threshold.value).limit_denominator(10**13)
        points += (centre - epsilon, centre + epsilon)
    expected = solve(model.with_parameters(x=epsilon)).actions
    for point in sorted(points):
        while pending and pending[0].value < point:
            for state, change in pending.pop(0).changes.items():
                assert expected[state] == change["before"] != change["after"]
                expected[state] = change["after"]
        assert solve(model.with_parameters(x=point)).actions == expected, point


def test_irrational_expression_is_sampled_and_says_so():
    analysis = find_thresholds(build_choice_model("exp(x) - 2"), "x")
    [threshold] = analysis.thresholds
    assert (analysis.complete, threshold.exact) == (False, None)
    assert threshold.above <= math.log(2) <= threshold.value < threshold.above + 1e-7
    assert "“exp(x) - 2” applies exp to a parameter, so x was only sampled" in analysis.summary


def test_irrational_constant_gives_no_exact_threshold():
    parameters = UNIT_RANGE | {"c": {"value": "sqrt(1/2)"}}
    [threshold] = find_thresholds(
        build_choice_model("x - c", parameters=parameters), "x"
    ).thresholds
    assert (threshold.exact, threshold.value) == (None, pytest.approx(math.sqrt(0.5)))


def test_invalid_part_of_the_range_is_reported():
    rows = [
        ("s", "go", "a", "x", 1),
        ("s", "go", "b", 0.3),
        ("s", "go", "c"),
        ("s", "stay", "c", 1, 0.5),
    ]
    analysis = find_thresholds(build_model(rows, parameters=UNIT_RANGE), "x")
    assert ([entry.value for entry in analysis.thresholds], analysis.invalid) == ([0.5], [(0.7, 1)])
    assert "invalid for x from 0.7 to 1" in analysis.summary


def test_parameter_that_cannot_vary_is_an_error():
    model = build_model([("s", "", "a", "x"), ("s", "", "b", 0.75)], parameters=UNIT_RANGE)
    with pytest.raises(ModelError, match="x cannot be varied over its range"):
        find_thresholds(model, "x")
    for parameter, code in (("q", "no-range"), ("z", "unknown-parameter")):
        status, response = post_request("thresholds", build_dice_document(), parameter=parameter)
        assert (status, response["problems"][0]["code"]) == (400, code)


def test_threshold_is_found_in_a_small_valid_part_of_the_range():
    document = build_dice_document()
    document["parameters"]["p"]["max"] = "1e12"
    result = find_thresholds(Model.from_document(document), "p")
    assert [threshold.exact for threshold in result.thresholds] == [Fraction(3, 5)]
    assert result.invalid == [(1, 1e12)]


def test_fractions_of_thousands_of_digits_are_serialized():
    """The goal has probability p³⁰, a fraction that is too long for `str` of an int."""
    digits = str(3**356)  # 170 digits
    rows = [("s0", "stay", "end", 1, "x")]
    for index in range(30):
        source, target = f"s{index}", f"s{index + 1}"
        rows += [(source, "go", target, f"0.{digits}", int(index == 29)), (source, "go", "end")]
    episodes = [{"steps": [{"from": "s0", "action": "stay", "to": "end", "reward": 1}]}]
    parameters = {"x": {"value": 0, "min": 0, "max": 1}}
    document = build_document(rows, 1, parameters=parameters, episodes=episodes)
    expected = str(fmpq(int(digits), 10**170) ** 30)

    [threshold] = post_request("thresholds", document, parameter="x")[1]["thresholds"]
    [interval] = post_request("symbolic", document, of="optimal")[1]["intervals"]
    known_values = post_request("estimate", document, of="optimal")[1]["known"]["exact"]
    assert threshold["exact"] == interval["high"]["exact"] == known_values["s0"] == expected


def test_summary_names_the_time_limit():
    result = find_thresholds(Model.from_document(build_dice_document()), "p", seconds=0)
    assert result.summary.startswith("The exact search reached its time limit")
