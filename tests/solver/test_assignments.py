"""Variants, statements and marking. In the dice game, always staying is worth 4/(1 − p)."""

import json

import pytest

from solver import ModelError
from solver.assignments.marking import mark_answers, mark_drawing
from solver.assignments.variants import solve_variants
from solver.diagnostics import TooLargeError
from tests.api.models import build_dice_game, build_drawn_dice_game


def list_messages(document):
    with pytest.raises(ModelError) as caught:
        solve_variants(document)
    return [problem["message"] for problem in caught.value.problems]


def test_every_combination_is_solved():
    solved = solve_variants(
        build_dice_game(ask=["v_star"], vary={"p": ["1/2", 0.8], "payout": [9, 30]})
    )
    assert [
        (*variant.parameters.values(), variant.solutions[0]["figures"][0]["amount"]["value"])
        for variant in solved.variants
    ] == [("1/2", "9", 9), ("1/2", "30", 30), ("0.8", "9", 20), ("0.8", "30", 30)]
    assert [note["message"] for note in solved.notes] == [
        "The variants “p = 1/2, payout = 30” and “p = 0.8, payout = 30” have the same answers."
    ]


def test_invalid_and_identical_variants_are_all_reported():
    *invalid, identical = list_messages(
        build_dice_game(ask=["v_star"], vary={"p": ["0.5", "1.2", "1/2", "x y z ("]})
    )
    assert {message.split(":")[0] for message in invalid} == {
        "In the variant “p = 1.2”",
        "In the variant “p = x y z (”",
    }
    assert identical.startswith("The variants “p = 0.5” and “p = 1/2” are identical")


@pytest.mark.parametrize(
    ("exercise", "expected_text"),
    [
        ({"ask": ["v_star"], "vary": {"z": [1, 2]}}, "no parameter “z”"),
        ({"ask": ["v_star"], "points": {"v_pi": 2}}, "points for “v_pi”"),
        ({"ask": ["v_star"], "draw": {"description": "A game."}}, "no other question"),
        ({"draw": {"description": "A game."}, "vary": {"p": [0.5, 0.6]}}, "same description"),
    ],
)
def test_invalid_exercise_is_rejected(exercise, expected_text):
    [message] = list_messages(build_dice_game(**exercise))
    assert expected_text in message


def test_too_many_variants_are_rejected_before_solving():
    values = list(range(100_000))
    with pytest.raises(TooLargeError, match="over 200 variants"):
        solve_variants(build_dice_game(ask=["v_star"], vary={"p": values, "payout": values}))


def test_statement_omits_whatever_could_give_an_answer():
    document = build_dice_game(ask=["best_actions"], vary={"p": ["0.71", "0.83"]})
    statement = solve_variants(document).variants[0].statement
    assert statement["model"]["parameters"]["p"] == {"value": "0.71"}
    assert statement["model"]["layout"] == {"states": document["layout"]["states"]}
    assert [w["value"] for w in statement["worksheet"]["weights"]["policy"]["in"].values()] == [
        0.5,
        0.5,
    ]
    assert not any(text in json.dumps(statement) for text in ("0.83", "SECRET"))


def test_statement_includes_what_the_questions_and_the_teacher_call_for():
    document = build_dice_game(ask=["v_pi"], include_description=True, include_notes=True)
    model = solve_variants(document).variants[0].statement["model"]
    assert [model[key] for key in ("policy", "description")] == [
        {"in": {"stay": 1}},
        "SECRET description",
    ]
    assert model["layout"]["notes"] == document["layout"]["notes"]


@pytest.mark.parametrize(
    ("includes_discount", "settings"), [(True, {"discount": "1", "objective": "max"}), (False, {})]
)
def test_drawing_statement_holds_only_words(includes_discount, settings):
    question = {
        "description": "It goes on with {p}. {other}",
        "include_discount": includes_discount,
    }
    solved = solve_variants(build_dice_game(draw=question, vary={"p": ["2/3"]}))
    assert solved.variants[0].statement == {
        "drawing_task": {"description": "It goes on with 2/3. {other}", "needs_start": True}
        | settings
    }


def test_drawing_variants_with_the_same_model_are_noted():
    document = build_dice_game(draw={"description": "{unused}"}, vary={"unused": [1, 2]})
    document["parameters"]["unused"] = {"value": 0}
    assert [note["code"] for note in solve_variants(document).notes] == ["duplicate-variant"]


def test_credit_is_the_fraction_of_right_cells():
    answers = [
        {"topic": "q_star", "state": "in", "column": "stay", "text": "16"},
        {"topic": "v_star", "state": "in", "text": "1..6"},
    ]
    marking = mark_answers(build_dice_game(ask=["v_star", "q_star"]), answers)
    assert marking["credits"] == {"v_star": 0, "q_star": 0.5}
    [problem] = marking["problems"]
    assert problem["path"] == ["answers", "v_star", "in", ""]
    assert problem["message"].startswith("In question 1 (in): “1..6” is not a number")


@pytest.mark.parametrize(
    ("texts", "expected_credit"), [({"end": "0"}, 0), ({"in": "16", "end": "0"}, 1)]
)
def test_answer_for_a_terminal_state_earns_nothing(texts, expected_credit):
    answers = [{"topic": "v_star", "state": state, "text": text} for state, text in texts.items()]
    marking = mark_answers(build_dice_game(ask=["v_star"]), answers)
    assert marking["credits"] == {"v_star": expected_credit}


def test_start_state_is_ignored_if_the_reference_has_none():
    reference = build_dice_game()
    del reference["states"][0]["start"]
    assert mark_drawing(reference, build_drawn_dice_game("3/4"))["credits"] == {"drawing": 1}


def test_statement_omits_a_parameter_that_only_a_solution_uses():
    question = {"id": "rounds", "kind": "number", "prompt": "How long is a game, if q = {q}?"}
    document = build_dice_game(questions=[question | {"solution": {"answer": "long"}}])
    document["parameters"] |= {
        "long": {"value": "1/q"},
        "q": {"value": "one - p"},
        "one": {"value": 1},
    }
    [variant] = solve_variants(document).variants
    assert list(variant.statement["model"]["parameters"]) == ["p", "payout", "q", "one"]
    assert variant.solutions[0]["figures"][0]["amount"]["value"] == 4


@pytest.mark.parametrize(
    "source",
    [
        {"rules": "# SECRET\nstate x in 0..1  # SECRET\nreward x\n"},
        {"prism": "dtmc // SECRET\nmodule m\nx : [0..1];\n[] true -> (x'=1);\nendmodule"},
    ],
)
def test_comments_in_source_text_do_not_reach_students(source):
    document = {"format": "mdp", "version": 1, "discount": 0.5, "states": [], "transitions": []}
    [variant] = solve_variants({**document, **source, "exercise": {"ask": ["v_pi"]}}).variants
    assert variant.statement["model"].keys() >= source.keys()
    assert "SECRET" not in json.dumps(variant.statement)
