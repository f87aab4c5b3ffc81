"""Marking and misconceptions. The comments derive each expected value."""

import random
from decimal import Decimal
from itertools import starmap
from typing import get_args
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solver import Model, answer_key, check_answers, evaluate, solve
from solver.document.schema import ValueTopic
from solver.examples import example
from solver.exercises import shared_solutions
from solver.exercises.endpoint import handle_check, load_marker
from solver.exercises.marking import ExerciseMarker
from solver.exercises.misconceptions import MISCONCEPTIONS
from solver.model import source_cache
from solver.model.sized_cache import SizedCache
from tests.solver.documents import (
    build_document,
    build_model,
    generate_small_document,
    post_request,
)

ALL_TOPICS_EXERCISE = {"ask": list(get_args(ValueTopic)), "sweeps": 2}
# At γ = 1/2, with π(go|B) = 3/4:   P^π = [[0, 1, 0], [1/4, 0, 3/4], 0],   R^π = (2, 7, 0).
# v_π: A = 2 + B/2 and B = 7 + A/8, so A = 88/15 and B = 116/15.   v*: B = 8 and A = 6.
# Sweeps of evaluation: (2, 7), (11/2, 29/4), (45/8, 123/16).
ROWS = [("A", "on", "B", 1, 2), ("B", "go", "T", 1, 8), ("B", "back", "A", 1, 4)]
POLICY = {"B": {"go": "3/4", "back": "1/4"}}
CHAIN = build_model(ROWS, "1/2", policy=POLICY, exercise=ALL_TOPICS_EXERCISE)

CHAIN_MARKER = ExerciseMarker(CHAIN)
WRONG_ANSWERS = [
    # Sweep 1 in place: A = 2, B = 7 + 2/8. Sweep 2: A = 2 + 29/8.
    ("in-place", ("evaluation_sweeps", "A"), "45/8"),
    ("sweep-too-many", ("evaluation_sweeps", "B"), "123/16"),  # 7 + (11/2)/8
    ("sweep-too-few", ("evaluation_sweeps", "A"), "2"),
    ("no-discount", ("v_pi", "A"), "12"),  # A = 2 + B, B = 7 + A/4
    ("no-discount", ("q_pi", "B", "back"), "148/15"),  # 4 + 88/15, from the correct v
    ("no-discount", ("v_star", "A"), "inf"),  # The cycle has reward 6.
    ("first-reward-discounted", ("v_pi", "A"), "2.93"),  # A = (2 + B)/2, B = (7 + A/4)/2: 44/15
    ("terminal-twice", ("v_star", "B"), "12"),  # 8 + 8/2
    ("terminal-twice", ("v_pi", "T"), "8"),
    ("transposed", ("P_pi", "A", "B"), "1/4"),
    ("transposed", ("v_pi", "A"), "46/15"),  # A = 2 + B/8, B = 7 + A/2
    ("best-for-average", ("v_pi", "B"), "8.00"),
    ("best-for-average", ("evaluation_sweeps", "A"), "6.00"),  # 2 + max(8, 4)/2
    ("average-for-best", ("v_star", "A"), "5.87"),
    ("uniform", ("R_pi", "B"), "6"),  # (8 + 4)/2
    ("no-future", ("q_star", "B", "back"), "4"),
    ("wrong-direction", ("v_star", "B"), "20/3"),  # B = 4 + A/2, A = 2 + B/2
    ("no-discount", ("best_actions", "B"), "back"),  # 4 + 6 > 8
]


def mark_answer(exercise_model, cell, text):
    [mark] = check_answers(exercise_model, {cell: text}).values()
    return mark


def get_misconception_codes(mark):
    return [misconception.code for misconception in mark.slips]


@pytest.mark.parametrize(("code", "cell", "text"), WRONG_ANSWERS)
def test_wrong_answer_identifies_misconception(code, cell, text):
    mark = mark_answer(CHAIN, cell, text)
    assert mark.verdict == "wrong"
    assert code in get_misconception_codes(mark)


def test_every_misconception_has_test_case():
    assert {misconception.code for misconception in MISCONCEPTIONS} == {
        misconception for misconception, _, _ in WRONG_ANSWERS
    }


def test_mark_lists_exactly_the_matching_misconceptions():
    assert get_misconception_codes(mark_answer(CHAIN, ("evaluation_sweeps", "A"), "45/8")) == [
        "in-place",
        "sweep-too-many",
    ]
    assert get_misconception_codes(mark_answer(CHAIN, ("v_pi", "A"), "46/15")) == ["transposed"]
    assert get_misconception_codes(mark_answer(CHAIN, ("v_pi", "A"), "3")) == []


def test_terminal_state_worth_zero_is_not_asked_but_its_answer_is_marked():
    questions = post_request("exercise", CHAIN.document)[1]["questions"]
    assert len(questions) == len(ALL_TOPICS_EXERCISE["ask"])
    assert {row["state"] for question in questions for row in question["rows"]} == {"A", "B"}
    key_cells = [
        cell for worked_answer in answer_key(CHAIN) for cell in worked_answer.expected_values
    ]
    assert {cell.state for cell in key_cells} == {"A", "B"}
    assert mark_answer(CHAIN, ("v_star", "T"), "0").verdict == "right"


@pytest.mark.parametrize(("reward", "asked_states"), [(10, ["A", "T"]), (0, ["T"])])
def test_terminal_state_is_asked_if_it_has_a_reward_or_is_the_only_row(reward, asked_states):
    document = build_document(
        [("A", "", "T")],
        states=[{"name": "A"}, {"name": "T", "reward": reward}],
        exercise={"ask": ["v_pi"], "states": asked_states},
    )
    [question] = post_request("exercise", document)[1]["questions"]
    assert [row["state"] for row in question["rows"]] == asked_states


@pytest.mark.parametrize(
    ("key", "text", "expected_text"),
    [
        (
            "rules",
            "# v* is 10.\nstate x in 0..1\nreward 1  # So 1/(1 - 0.9).",
            "state x in 0..1\nreward 1",
        ),
        (
            "prism",
            "dtmc // v* is 0.\nmodule m x : bool; [] true -> true; endmodule",
            "dtmc\nmodule m x : bool; [] true -> true; endmodule",
        ),
    ],
)
def test_worksheet_has_source_text_without_comments(key, text, expected_text):
    document = build_document([], **{key: text})
    assert post_request("exercise", document)[1]["source_text"] == expected_text


def test_double_counted_terminal_reward_is_detected():
    states = [{"name": "A"}, {"name": "T", "reward": 10}]
    terminal_model = build_model([("A", "", "T", 1, -1)], "1/2", states=states)
    assert mark_answer(terminal_model, ("v_pi", "A"), "4").verdict == "right"  # −1 + 10/2
    assert get_misconception_codes(mark_answer(terminal_model, ("v_pi", "A"), "14")) == [
        "terminal-twice"
    ]  # −1 + 10 + 10/2


@pytest.mark.parametrize(
    ("cell", "verdict", "texts"),
    [
        (("v_pi", "A"), "right", ["88/15", "176/30", "5.87", "5,87", "≈ 5.867", "5.8667"]),
        (("v_pi", "A"), "imprecise", ["5.9", "6"]),
        (("v_pi", "A"), "wrong", ["5.86", "5.870", "587/100", "5.8", "inf", "undefined"]),
        (("v_pi", "A"), "unreadable", ["six", "1/0", "5,867", "1e999"]),
        (("evaluation_sweeps", "A"), "right", ["5.5", "5.50"]),
        (("P_pi", "B", "T"), "right", ["75%", ".75"]),
        (("P_pi", "A", "T"), "right", ["0", "-0"]),
    ],
)
def test_tolerance_depends_on_decimal_places(cell, verdict, texts):
    assert [mark_answer(CHAIN, cell, text).verdict for text in texts] == [verdict] * len(texts)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(
    st.fractions(-99, 99, max_denominator=999), st.sampled_from([2, 4, 5]), st.sampled_from(".,")
)
def test_rounded_value_is_accepted_and_two_unit_error_is_rejected(
    value, decimal_places, decimal_separator
):
    exercise_model, unit = (
        build_model([("A", "", "T", 1, str(value))]),
        Decimal(10) ** -decimal_places,
    )
    rounded = (Decimal(value.numerator) / value.denominator).quantize(unit)
    texts = [
        f"{rounded + offset * unit:f}".replace(".", decimal_separator) for offset in (0, 2, -2)
    ]
    verdicts = [
        mark_answer(exercise_model, ("v_pi", "A"), text).verdict for text in (str(value), *texts)
    ]
    assert verdicts == ["right", "right", "wrong", "wrong"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from([*"012-−/.,%e=≈∞ ²٣\0", "inf", "minus", "e400"]), max_size=6))
def test_random_text_is_never_accepted_and_never_raises(tokens):
    # These tokens lack the digits to spell 88/15 or 5.87.
    marks = CHAIN_MARKER.mark_answers({("v_pi", "A"): "".join(tokens)})
    assert "right" not in [mark.verdict for mark in marks.values()]


def test_rounding_tie_is_accepted_in_both_directions():
    one_eighth_model = build_model([("A", "", "T", 1, "1/8")])
    verdicts = [
        mark_answer(one_eighth_model, ("v_pi", "A"), text).verdict
        for text in ("0.12", "0.13", "0.14")
    ]
    assert verdicts == ["right", "right", "wrong"]


def test_infinity_and_undefined_spellings_are_parsed():
    loops = [("up", "", "up", 1, 1), ("down", "", "down", 1, -1)]
    unbounded_model = build_model([*loops, ("both", "", "up", 0.5), ("both", "", "down", 0.5)], 1)
    spellings = {
        "up": ["inf", "+∞", "Infinity", r"\infty"],
        "down": ["-inf", "− ∞", "minus infinity"],
        "both": ["Undefined", "NaN", "does not exist"],
    }
    marker = ExerciseMarker(unbounded_model)
    for expected_state, texts in spellings.items():
        for text in texts:
            marks = marker.mark_answers({("v_pi", state): text for state in spellings})
            assert {cell.state: mark.verdict for cell, mark in marks.items()} == {
                state: "right" if state == expected_state else "wrong" for state in spellings
            }


@pytest.mark.parametrize(
    ("choices", "expected_wrong_states"),
    [
        ({"A": "leave", "B": "over"}, []),
        ({"A": "over"}, []),
        ({"S": "in", "A": "over", "B": "over"}, ["A", "B"]),
    ],
)
def test_tied_actions_are_accepted_unless_they_form_closed_cycle(choices, expected_wrong_states):
    exit_transitions = [(state, "leave", "T", 1, 5) for state in "SAB"]
    cycle_transitions = [("S", "in", "A"), ("A", "over", "B"), ("B", "over", "A")]
    tied_model = build_model(
        exit_transitions + cycle_transitions, 1, exercise={"ask": ["best_actions"]}
    )
    marks = check_answers(tied_model, {("best_actions", state): a for state, a in choices.items()})
    assert [
        cell.state for cell, mark in marks.items() if mark.verdict != "right"
    ] == expected_wrong_states


@pytest.mark.parametrize("discount", ["9/10", 1])
def test_answer_key_is_accepted_and_actions_pass_iff_optimal(discount):
    for seed in range(6):
        document = generate_small_document(seed, discount)
        exercise_model = Model.from_document({**document, "exercise": ALL_TOPICS_EXERCISE})
        if not exercise_model.has_choices:
            continue
        *numeric_answers, action_answer = answer_key(exercise_model)
        answers = {
            cell: str(value)
            for worked_answer in numeric_answers
            for cell, value in worked_answer.expected_values.items()
        }
        answers |= {
            ("best_actions", state): action for state, action in action_answer.choice.items()
        }
        marker = ExerciseMarker(exercise_model)
        assert {mark.verdict for mark in marker.mark_answers(answers).values()} == {"right"}
        wrong_answers = {
            cell: "777.77"
            for worked_answer in numeric_answers
            for cell in worked_answer.expected_values
        }
        assert {mark.verdict for mark in marker.mark_answers(wrong_answers).values()} == {"wrong"}

        ties = {
            state: random.Random(seed).choice(actions)
            for state, actions in action_answer.actions.items()
        }
        marks = marker.mark_answers({("best_actions", s): a for s, a in ties.items()})
        # If both +inf and -inf are reachable, no single policy need attain v* in every state.
        attainable = (
            solve(exercise_model).values,
            evaluate(exercise_model, action_answer.choice).values,
        )
        attains_optimum = str(evaluate(exercise_model, ties).values) in map(str, attainable)
        assert all(mark.verdict == "right" for mark in marks.values()) == attains_optimum, seed


def test_large_model_requires_state_subset_and_is_marked_in_floats():
    cycle = [(f"s{index}", "", f"s{(index + 1) % 700}", 1, 1) for index in range(700)]
    status, response = post_request("exercise", build_document(cycle))
    assert (status, response["problems"][0]["path"]) == (413, ["exercise", "states"])
    subset_model = build_model(
        cycle, exercise={"ask": ["v_pi", "evaluation_sweeps"], "states": ["s3"]}
    )
    assert mark_answer(subset_model, ("v_pi", "s3"), "10").verdict == "right"  # 1 / (1 − 0.9)
    assert mark_answer(subset_model, ("evaluation_sweeps", "s3"), "1.9").verdict == "right"
    assert get_misconception_codes(mark_answer(subset_model, ("v_pi", "s3"), "9")) == [
        "first-reward-discounted"
    ]


@pytest.mark.parametrize(
    ("exercise", "expected_text"),
    [
        ({"ask": ["v"]}, "v_pi"),
        ({"ask": []}, "ask"),
        ({"ask": ["v_pi"], "sweeps": 0}, "sweeps"),
        ({"ask": ["v_pi"], "states": ["Z"]}, "asks about “Z”"),
        ({"ask": ["best_actions"], "states": ["A"]}, "a choice of actions"),
        ({"ask": ["v_star"]}, "does not ask for “v_pi / A”"),
    ],
)
def test_invalid_exercise_is_rejected_with_cause(exercise, expected_text):
    answers = [{"topic": "v_pi", "state": "A", "text": "1"}]
    status, response = post_request(
        "check", build_document(ROWS, exercise=exercise), answers=answers
    )
    assert status == 400
    assert expected_text in response["problems"][0]["message"]


def test_questions_and_misconceptions_solve_each_distinct_process_once(monkeypatch):
    solve_mdp = Mock(wraps=shared_solutions.solve_mdp)
    monkeypatch.setattr(shared_solutions, "solve_mdp", solve_mdp)
    check_answers(CHAIN, {("v_star", "A"): "77"})
    call_count = solve_mdp.call_count
    check_answers(CHAIN, {("v_star", "A"): "77", ("q_star", "A", "on"): "77"})
    assert solve_mdp.call_count == 2 * call_count > 0


def test_worker_reuses_a_marker_only_for_the_same_document(monkeypatch):
    monkeypatch.setattr(source_cache, "CACHE", SizedCache(source_cache.WORKER_CAPACITY_BYTES))

    def build_game(probability):
        model = example("dice-game")["model"] | {"exercise": {"ask": ["v_star"]}}
        model["parameters"]["p"]["value"] = probability
        return model

    def get_verdict(probability, text):
        answers = [{"topic": "v_star", "state": "in", "text": text}]
        response = handle_check({"model": build_game(probability), "answers": answers})
        return response["marks"][0]["verdict"]

    # Staying is worth 4/(1 − p).
    submissions = [("2/3", "16"), ("3/4", "16"), ("2/3", "12"), ("3/4", "12")]
    assert list(starmap(get_verdict, submissions)) == ["wrong", "right", "right", "wrong"]
    assert load_marker(build_game("2/3")) is load_marker(build_game("2/3"))
