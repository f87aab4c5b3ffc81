"""Tests grid expansion against textbook values, grid validation, and mismatch detection."""

import json
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import solver
from solver.examples import example, list_examples
from tests.solver.core.test_known_answers import check_case
from tests.solver.documents import FUZZ_FACTOR, post_request

FIGURES = {
    path.stem: json.loads(path.read_text("utf-8"))
    for path in sorted((Path(__file__).parent / "figures").glob("*.json"))
}


def build_grid_document(*rows, policy=None, **grid_options):
    head = {"format": "mdp", "version": 1, "discount": 0.9, "states": [], "transitions": []}
    return {
        **head,
        "grid": {"map": list(rows), **grid_options},
        **({"policy": policy} if policy else {}),
    }


def expand_grid(model, **options):
    status, response = post_request("grid", model, **options)
    assert status == 200, response
    return response["model"]


def get_outcomes(model, state, action):
    return {
        (row["to"], row["probability"], row.get("reward", "0"))
        for row in expand_grid(model)["transitions"]
        if (row["from"], row["action"]) == (state, action)
    }


@pytest.mark.parametrize("name", FIGURES)
def test_example_grid_matches_published_values(name):
    case = FIGURES[name]
    check_case({**example(case["example"])["model"], **case["changes"]}, case["expect"])


def test_every_example_grid_has_reference_values():
    grids = {
        entry["name"] for entry in list_examples() if "grid" in example(entry["name"])["model"]
    }
    assert grids == {case["example"] for case in FIGURES.values()}


def test_parameter_changes_match_example_descriptions():
    zhao, cliff = example("zhao-5x5")["model"], example("cliff-walking")["model"]
    assert post_request("solve", zhao)[1]["optimal"]["actions"]["r4c1"] == ["right"]
    assert (
        "right"
        not in post_request("solve", {**zhao, "discount": 0.5})[1]["optimal"]["actions"]["r4c1"]
    )
    assert post_request("solve", cliff)[1]["policy"]["values"]["r4c1"] == -17
    slippery = expand_grid(cliff, grid={**cliff["grid"], "slip": 0.2})
    assert post_request("solve", slippery)[1]["optimal"]["actions"]["r3c5"] == ["up"]


def test_model_loads_from_grid_without_transitions():
    model = solver.Model.from_document(build_grid_document("S.G"))
    assert solver.solve(model).values == pytest.approx([0.9, 1, 0])
    assert [state["name"] for state in model.document["states"]] == ["r1c1", "r1c2", "r1c3"]


@pytest.mark.parametrize(
    ("goals_pay", "values"), [("on_entry", [10, 0]), ("as_value", [-1 + 9, 10])]
)
def test_goal_reward_is_counted_once(goals_pay, values):
    model = build_grid_document("SG", rewards={"step": -1, "goal": 10}, goals_pay=goals_pay)
    assert list(post_request("solve", model)[1]["optimal"]["values"].values()) == pytest.approx(
        values
    )


def test_slips_are_perpendicular_and_equal_outcomes_merge():
    model = build_grid_document("..", ".#", slip="20%", stay=True, rewards={"bump": -2})
    assert get_outcomes(model, "r1c1", "up") == {("r1c1", "0.9", "-2"), ("r1c2", "0.1", "0")}
    assert get_outcomes(model, "r1c2", "down") == {("r1c2", "0.9", "-2"), ("r1c1", "0.1", "0")}
    assert get_outcomes(model, "r1c1", "stay") == {("r1c1", "1", "0")}


def test_bump_reward_defaults_to_current_cell_reward():
    assert get_outcomes(build_grid_document("T."), "r1c1", "up") == {("r1c1", "1", "1")}


def test_cell_reward_overrides_kind_reward():
    model = build_grid_document("GSG", cell_rewards={"r1c3": "1/3"})
    assert get_outcomes(model, "r1c2", "left") == {("r1c1", "1", "1")}
    assert get_outcomes(model, "r1c2", "right") == {("r1c3", "1", "1/3")}


def test_cliff_redirects_uniformly_to_start_cells():
    assert get_outcomes(build_grid_document("SCS"), "r1c1", "right") == {
        ("r1c1", "0.5", "-100"),
        ("r1c3", "0.5", "-100"),
    }


@pytest.mark.parametrize(
    ("model", "messages"),
    [
        (
            build_grid_document("..", ".", "?."),
            ["Row 2 of the grid is 1 long", "Row 3 of the grid has “?”"],
        ),
        (build_grid_document(), ["has no state"]),
        (build_grid_document("#C"), ["has no state"]),
        (build_grid_document(".C"), ["needs a start"]),
        (
            build_grid_document(".", slip=2, rewards={"step": "x"}),
            ["step reward, “x”, is not", "slip is 2"],
        ),
        (
            build_grid_document(".#", cell_rewards={"r1c2": 1, "a": 1}),
            ["r1c2, which is a wall", "r1c1 to r1c2"],
        ),
        (
            build_grid_document("G#", jumps={"r1c1": {"to": "r1c2"}}),
            ["starts at r1c1", "lands on r1c2"],
        ),
        (build_grid_document(".", slipp=0), ["Did you mean “slip”?"]),
        (build_grid_document(".", rewards={"goals": 1}), ["Did you mean “goal”?"]),
        (build_grid_document(".", stay="yes"), ["must be true or false"]),
    ],
)
@pytest.mark.parametrize("name", ["grid", "solve"])
def test_invalid_grid_reports_all_problems(name, model, messages):
    status, response = post_request(name, model)
    assert status == 400
    for problem, message in zip(response["problems"], messages, strict=True):
        assert message in problem["message"]
        assert problem["path"][0] == "grid"


MAPS = st.integers(1, 4).flatmap(
    lambda width: st.lists(st.text("..#SGPXTC", min_size=width, max_size=width), max_size=4)
)
CELLS = st.sampled_from(["r1c1", "r2c1", "r1c2", "r1c1", "r9c9", "r0c1", "r1c1\n"])
GRID_OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "slip": st.sampled_from([0, 0.2, "2/3", 1, "101%", "some"]),
        "stay": st.booleans(),
        "names": st.sampled_from(["x_y", "index"]),
        "jumps": st.dictionaries(CELLS, st.fixed_dictionaries({"to": CELLS}), max_size=1),
        "cell_rewards": st.dictionaries(CELLS, st.sampled_from([3, "-1/2", "x"]), max_size=1),
    },
)


@settings(derandomize=True, max_examples=150 * FUZZ_FACTOR, deadline=None)
@given(MAPS, GRID_OPTIONS)
def test_random_grid_expands_to_valid_distributions_or_is_rejected(rows, grid_options):
    status, response = post_request("grid", build_grid_document(*rows, **grid_options))
    if status != 200:
        assert {problem["path"][0] for problem in response["problems"]} == {"grid"}
        return
    cells, model, sums = "".join(rows), response["model"], Counter()
    names = {state["name"] for state in model["states"]}
    for row in model["transitions"]:
        assert {row["from"], row["to"]} <= names
        sums[row["from"], row["action"]] += Fraction(row["probability"])
    assert len(names) == sum(cell not in "#C" for cell in cells)
    actions = sum(cell in ".SXT" for cell in cells) * (5 if grid_options.get("stay") else 4)
    assert list(sums.values()) == [1] * actions


def test_oversized_grid_is_rejected_before_expansion():
    assert post_request("solve", build_grid_document(*["." * 10_001] * 1000))[0] == 413


def test_mismatch_between_grid_and_transitions_is_reported():
    model = expand_grid(build_grid_document("S.G"))
    rows = [{**model["transitions"][0], "reward": 5}, *model["transitions"][1:]]
    for change, states in [
        ({"transitions": rows}, ["r1c1"]),
        ({"grid": {"map": ["S.P"]}}, ["r1c2"]),
    ]:
        [problem] = post_request("solve", {**model, **change})[1]["problems"]
        assert (problem["code"], problem["states"]) == ("grid-mismatch", states)
    del model["grid"]
    assert post_request("solve", {**model, "transitions": rows})[0] == 200


def test_grid_comparison_ignores_row_order_and_number_format():
    model = expand_grid(build_grid_document("S.G", slip=0.2))
    rows = [
        {"reward": 0, **row, "probability": float(row["probability"])}
        for row in reversed(model["transitions"])
    ]
    assert (
        post_request("solve", {**model, "states": model["states"][::-1], "transitions": rows})[0]
        == 200
    )


def test_grid_replacement_preserves_valid_policy_entries():
    policy = {
        "(1,1)": {"right": 1, "stay": 0},
        "(2,1)": {"stay": 1},
        "(3,1)": {"up": 1},
        "(4,1)": {"up": 1},
    }
    model = build_grid_document("....", names="x_y", stay=True, policy=policy)
    updated_document = expand_grid(model, grid={"map": ["..#G", "...."], "names": "x_y"})
    assert updated_document["policy"] == {"(1,2)": {"right": 1}}
    assert post_request("solve", updated_document)[0] == 200


@pytest.mark.parametrize(
    ("previous_map", "expected_unchanged"), [("....", ["r1c1", "r1c2"]), ("..?.", [])]
)
def test_changes_only_omits_the_states_that_an_edit_cannot_affect(previous_map, expected_unchanged):
    policy = {"r1c1": {"up": 1}, "r1c3": {"left": 1}} if expected_unchanged else None
    document, grid = build_grid_document(previous_map, policy=policy), {"map": ["...G"]}
    complete = post_request("grid", document, grid=grid)[1]["model"]
    response = post_request("grid", document, grid=grid, changes_only=True)[1]
    assert response["unchanged_states"] == expected_unchanged
    assert response["model"]["states"] == complete["states"]
    assert response["model"]["policy"] == ({"r1c3": {"left": 1}} if policy else {})
    assert response["model"]["transitions"] == [
        row for row in complete["transitions"] if row["from"] not in expected_unchanged
    ]
