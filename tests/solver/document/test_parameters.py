"""Parameters in documents, requests and commands, against hand calculations."""

import json
import math
from fractions import Fraction

import numpy as np
import pytest
from typer.testing import CliRunner

from mdpsite.command import app
from solver import Model, ModelError, backward_induction, evaluate, load, solve
from tests.solver.documents import build_dice_document, build_document, build_model, post_request

GRID = {"map": ["S.G", ".CP"], "slip": "1 - a", "rewards": {"step": "-c", "goal": "2*5"}}


def get_problems(document):
    with pytest.raises(ModelError) as error:
        Model.from_document(document)
    return error.value.problems


def test_dice_game_follows_its_parameters():
    model = Model.from_document(build_dice_document())
    assert model.parameters == {"p": Fraction(2, 3), "payout": 10, "q": Fraction(1, 3)}
    assert solve(model).exact["in"] == 12
    for value in ("3/4", Fraction(3, 4), np.float64(0.75)):
        changed = model.with_parameters(p=value)
        assert (changed.parameters["q"], solve(changed).exact["in"]) == (Fraction(1, 4), 16)
    assert model.document == build_dice_document()
    with pytest.raises(ModelError, match=r"no parameter “P”\. It has p, payout and q"):
        model.with_parameters(P=1)


def test_value_with_thousands_of_digits_is_a_model_error():
    with pytest.raises(ModelError, match="The value of p is longer than 1000 characters"):
        Model.from_document(build_dice_document()).with_parameters(p=10**5000)


def test_every_number_may_be_an_expression():
    model = build_model(
        [("A", "x", "B", "1", "2k"), ("A", "y", "B")],
        "1/k",
        states=[{"name": "A", "start": "1/k"}, {"name": "B", "reward": "k^2", "start": True}],
        policy={"A": {"x": "1/k", "y": "1 - 1/k"}},
        horizon={"stages": 1, "final_rewards": {"A": "k"}},
        parameters={"k": {"value": 4}},
    )
    assert evaluate(model).exact == {"A": 8 / 4 + 16 / 4, "B": 16}
    assert list(map(float, model.start_distribution)) == [0.25, 0.75]
    assert backward_induction(model).values.tolist() == [[8, 16], [4, 0]]


def test_grid_settings_stay_formulas_in_the_generated_transitions():
    parameters = {"a": {"value": 1}, "c": {"value": 1}}
    model = build_model([], grid=GRID, parameters=parameters).with_parameters(a=0.7, c=3)
    numeric_grid = {**GRID, "slip": 0.3, "rewards": {"step": -3, "goal": 10}}
    assert solve(model).exact == solve(build_model([], grid=numeric_grid)).exact
    with pytest.raises(ModelError, match="slip is “1 - a”, which is -1 when a = 2"):
        model.with_parameters(a=2)


def test_irrational_model_does_not_claim_to_be_exact():
    document = build_document([("A", "", "A", "exp(-1)", 1), ("A", "", "B", "1 - exp(-1)", 1)], 1)
    status, response = post_request("solve", document, weights=True)
    assert (status, response["optimal"]["exact"]) == (200, None)
    assert response["optimal"]["values"]["A"] == pytest.approx(1 / (1 - math.exp(-1)))
    assert post_request("matrices", document)[1]["exact"] is None
    assert "exact" not in post_request("equation", document, state="A")[1]["value"]
    assert "irrational" in [note["code"] for note in response["notes"]]


@pytest.mark.parametrize(
    ("values", "code", "message"),
    [
        ({"p": 1.25}, "negative-probability", "“q”, which is -0.25 when q = -0.25 and p = 1.25"),
        ({"q": 0.34}, "bad-sum", "not 1, when p = 2/3 and q = 0.34: they are “p” and “q”"),
        ({"p": "1 - q"}, "parameter-cycle", "depends on itself: p → q → p"),
        ({"payout": "1/(3p-2)"}, "bad-number", "“1/(3p-2)”, divides by zero, when p = 2/3"),
        ({"payout": "2P"}, "unknown-name", "uses “P”, which is not a parameter. Did you mean “p”?"),
    ],
)
def test_invalid_value_gives_one_problem_that_names_it(values, code, message):
    status, response = post_request("solve", build_dice_document(), parameters=values)
    [problem] = response["problems"]
    assert (status, problem["code"]) == (400, code)
    assert message in problem["message"]


@pytest.mark.parametrize(
    "parameters",
    [
        {"2x": {"value": 1}},
        {"min": {"value": 1}},
        {"x": {"value": 1, "min": 2, "max": 2}},
        {"x": {"value": 1, "step": 0}},
    ],
)
def test_invalid_declaration_is_a_problem(parameters):
    [problem] = get_problems(build_document([("A", "", "A")], parameters=parameters))
    assert problem["code"] == "bad-parameter"


@pytest.mark.parametrize(
    ("rows", "fields", "expected"),
    [
        ([("A", "", "A", "x"), ("A", "", "B", "1-x")], {}, ["0.5", "0", "1"]),
        (
            [("A", "", "A", "x"), ("A", "", "B", "x"), ("A", "", "C", "1-2x")],
            {},
            ["0.5", "0", "0.5"],
        ),
        ([("A", "", "A", "x"), ("A", "", "B", 0.3)], {}, ["0.7", "0", "1"]),
        ([("A", "", "A", 1, "x"), ("B", "", "A", 1, 40)], {}, ["1", "-100", "100"]),
        ([("A", "", "A")], {"discount": "x"}, ["0.9", "0", "1"]),
        ([], {"grid": {"map": ["SG"], "slip": "x"}}, ["0.2", "0", "1"]),
    ],
)
def test_unknown_name_has_a_fix_that_makes_the_model_valid(rows, fields, expected):
    document = build_document(rows) | fields
    problem = get_problems(document)[0]
    [fix] = problem["fixes"]
    assert (problem["parameter"], fix["label"]) == ("x", "Add a slider for x")
    definition = {change["path"][2]: change["value"] for change in fix["changes"]}
    assert [definition[key] for key in ("value", "min", "max")] == expected
    assert "x" in Model.from_document(document | {"parameters": {"x": definition}}).parameters


def test_expressions_endpoint_describes_an_incomplete_model():
    document = build_dice_document(discount="g^2")
    status, response = post_request("expressions", document, parameters={"p": 0.25}, texts=["2q"])
    p, _, q = response["parameters"]
    assert (status, p["value"], p["max"], p["derived"], p["use_count"]) == (
        200,
        0.25,
        0.95,
        False,
        2,
    )
    assert (q["exact"], q["derived"], q["min"]) == ("3/4", True, None)
    assert response["expressions"]["1 - p"]["text"] == "1 − p"
    assert response["expressions"]["2q"]["exact"] == "3/2"
    assert response["expressions"]["g^2"] == {
        "value": None, "exact": None, "tex": "g^{2}", "text": "g²", "names": ["g"],
    }  # fmt: skip
    assert [problem["parameter"] for problem in response["problems"]] == ["g"]


def test_rename_updates_uses_and_rejects_collisions():
    renamed = post_request("rename_parameter", build_dice_document(), name="p", new_name="α")[1]
    assert Model.from_document(renamed["model"]).with_parameters(α=0).parameters["q"] == 1
    assert list(renamed["model"]["parameters"]) == ["α", "payout", "q"]
    for name, new_name in (("p", "q"), ("p", "a b"), ("x", "y")):
        assert (
            post_request("rename_parameter", build_dice_document(), name=name, new_name=new_name)[0]
            == 400
        )


@pytest.mark.parametrize(
    ("value", "reward", "expected_text", "expected_value"),
    [
        (-0.5, "r", "-0.5", "-1/2"),
        (0.25, "1 - r", "1 - 0.25", "3/4"),
        (-3, "r^2", "(-3)^2", "9"),
        ("2/3", "1/r", "1/(2/3)", "3/2"),
        (5, "2r + r(1 + r)", "2(5) + (5)(1 + 5)", "40"),
        (500, "max(1,r)", "max(1,(500))", "500"),
        ("1 + 1", "3*r", "3*(1 + 1)", "6"),
    ],
)
def test_deleted_parameter_is_substituted(value, reward, expected_text, expected_value):
    document = build_document([("A", "", "B", 1, reward)])
    document["parameters"] = {"r": {"value": value}}
    edited = post_request("delete_parameter", document, name="r")[1]["model"]
    assert "parameters" not in edited
    assert edited["transitions"][0]["reward"] == expected_text
    assert solve(Model.from_document(edited)).exact["A"] == Fraction(expected_value)


def test_substituted_value_has_no_decimal_point_among_decimal_commas():
    document = build_document([("A", "", "B", 1, "r"), ("B", "", "C", 1, "0,25")])
    document["parameters"] = {"r": {"value": 0.5}}
    edited = post_request("delete_parameter", document, name="r")[1]["model"]
    assert edited["transitions"][0]["reward"] == "1/2"


def test_deleted_parameter_is_substituted_in_rules():
    rules = "state x in 0..n\nnext x = min(x + 1, n)\nreward 2n\nterminal x == n"
    document = build_dice_document() | {"states": [], "transitions": [], "rules": rules}
    document["parameters"] = {"n": {"value": 3}}
    edited = post_request("delete_parameter", document, name="n")[1]["model"]
    assert (
        edited["rules"] == "state x in 0..3\nnext x = min(x + 1, 3)\nreward 2(3)\nterminal x == 3"
    )
    assert solve(Model.from_document(edited)).exact["x=0"] == 18


def test_delete_keeps_derived_formulas_and_rejects_invalid_values():
    document = build_dice_document()
    edited = post_request("delete_parameter", document, name="q")[1]["model"]
    assert solve(Model.from_document(edited).with_parameters(p="3/4")).exact["in"] == 16
    assert post_request("delete_parameter", document, name="x")[0] == 400
    document["parameters"] |= {"p": {"value": "p + 1"}, "unused": {"value": "1 +"}}
    assert post_request("delete_parameter", document, name="p")[0] == 400
    assert post_request("delete_parameter", document, name="unused")[0] == 200


def test_extracted_parameter_keeps_the_values_and_the_sum():
    document = build_document([("A", "", "A", 0.7, 3), ("A", "", "B", 0.2), ("A", "", "C", 0.1, 1)])
    grid_document = post_request("grid", build_document([], grid={"map": ["SP"]}))[1]["model"]
    for source, path, name in (
        (document, ["transitions", 0, "probability"], "p"),
        (document, ["transitions", 1, "reward"], "r"),
        (document, ["discount"], "γ"),
        (grid_document, ["grid", "rewards", "pit"], "r"),
    ):
        response = post_request("extract_parameter", source, path=path)[1]
        model, expected = Model.from_document(response["model"]), solve(Model.from_document(source))
        assert (response["name"], solve(model).exact) == (name, expected.exact)
        assert solve(model.with_parameters(**{name: 0.1})).exact != expected.exact
    for path in ([], ["title"], ["transitions", 9, "reward"], ["transitions", -1, "reward"]):
        assert post_request("extract_parameter", document, path=path)[0] == 400


def test_extracted_start_probability_keeps_the_sum():
    states = [{"name": name, "start": p} for name, p in zip("ABC", (0.7, 0.2, 0.1), strict=True)]
    document = build_document([("A", "", "B"), ("B", "", "C")], states=states)
    edited = post_request("extract_parameter", document, path=["states", 0, "start"])[1]["model"]
    starts = Model.from_document(edited).with_parameters(p=0.4).start_distribution
    assert list(map(str, starts)) == ["2/5", "2/5", "1/5"]


def build_exercise(expression, placeholder, bound):
    """Return an exercise that refers to one parameter in each kind of field."""
    solution = {
        "answer": f"4/(1 - {expression})",
        "tolerance": f"{expression}/100",
        "explanation": f"It continues with {placeholder}, not {{q}}.",
        "mistakes": [{"answer": f"4/{expression}", "name": "p", "explanation": placeholder}],
    }
    choice = {"choices": [placeholder, "p"], "solution": {"answer": placeholder}}
    return {
        "vary": {"payout": [f"10*{expression}", 12]},
        "questions": [
            {"id": "p", "kind": "number", "prompt": f"Is p {placeholder}?", "solution": solution},
            {"id": "choice", "kind": "choice", "prompt": "Which?", **choice},
            {"id": "bound", "kind": "property", "property": f'P>={bound} [F "p"]'},
            {"id": "td", "kind": "episodes", "method": "td", "alpha": f"1 - {expression}"},
        ],
        "draw": {"description": f"Stay with {placeholder}."},
    }


def test_rename_updates_the_exercise():
    exercise, expected = build_exercise("p", "{p}", "p"), build_exercise("win", "{win}", "win")
    for entry, name in (exercise, "p"), (expected, "win"):
        entry["vary"][name] = [0.5]
        entry["questions"].append({"id": "t", "kind": "thresholds", "parameter": name})
    document = build_dice_document(exercise=exercise)
    response = post_request("rename_parameter", document, name="p", new_name="win")[1]
    assert response["model"]["exercise"] == expected


def test_deleted_parameter_is_substituted_in_the_exercise():
    exercise = build_exercise("p", "{p}", "p")
    exercise["vary"]["p"] = [0.5]
    response = post_request("delete_parameter", build_dice_document(exercise=exercise), name="p")[1]
    assert response["model"]["exercise"] == build_exercise("(2/3)", "2/3", "(2/3)")


@pytest.mark.parametrize(
    ("name", "question", "field"),
    [
        ("p", {"kind": "thresholds", "parameter": "p"}, "parameter"),
        ("q", {"kind": "number", "prompt": "It ends with {q}."}, "prompt"),
    ],
)
def test_delete_rejects_a_use_in_the_exercise_that_no_number_replaces(name, question, field):
    document = build_dice_document(exercise={"questions": [{"id": "1", **question}]})
    status, response = post_request("delete_parameter", document, name=name)
    assert (status, response["problems"][0]["path"]) == (400, ["exercise", "questions", 0, field])


def test_load_and_command_line_override_parameters(tmp_path):
    path = tmp_path / "dice.json"
    path.write_text(json.dumps(build_dice_document()))
    assert solve(load(path, parameters={"p": "1/2"})).exact["in"] == 10
    result = CliRunner().invoke(
        app, ["solve", str(path), "--json", "--set", "p=3/4", "--set", "payout=1"]
    )
    assert json.loads(result.stdout)["optimal"]["exact"]["in"] == "16"
    assert CliRunner().invoke(app, ["solve", str(path), "--set", "p"]).exit_code == 2
    assert CliRunner().invoke(app, ["solve", str(path), "--set", "z=1"]).exit_code == 1
