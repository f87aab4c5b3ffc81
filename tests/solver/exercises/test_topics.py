"""The topics beyond values. Answers are from textbooks, or derived in the comments."""

import json
from fractions import Fraction
from typing import get_args

import pytest

from solver import Model, ModelError, answer_key, check_answers
from solver.assignments.statement import build_worksheet_statement
from solver.document.schema import Topic, ValueTopic
from solver.examples import example
from solver.exercises.marking import ExerciseMarker
from solver.exercises.redaction import strip_solutions
from tests.solver.documents import build_document, generate_small_document, post_request

OZ, WALK, DICE = (example(name)["model"] for name in ("land-of-oz", "drunkards-walk", "dice-game"))
# Stopping everywhere gives v = (1, 0). One improvement gives (1, 8), and the next (4, 8).
DETOUR = build_document(
    [("A", "stop", "T", 1, 1), ("A", "on", "B"), ("B", "stop", "T"), ("B", "on", "T", 1, 8)],
    "1/2",
    policy={"A": {"stop": 1}, "B": {"stop": 1}},
)
# From S, "safe" reaches G with 1/2 + 1/2 · 1/2 through M, and "bold" with 1/4.
ROUTES = build_document(
    [
        *[("S", "safe", "G", "1/2"), ("S", "safe", "M", "1/2")],
        *[("S", "bold", "G", "1/4"), ("S", "bold", "F", "3/4")],
        *[("M", "", "G", "1/2"), ("M", "", "F", "1/2")],
    ]
)


def build_recording(*episodes, discount=1):
    """Each episode is text of the form "state action next reward; ..."."""
    keys = ("from", "action", "to", "reward")
    records = [
        {"steps": [dict(zip(keys, step.split(), strict=True)) for step in episode.split(";")]}
        for episode in episodes
    ]
    return build_document([("X", "", "Y")], discount, episodes=records)


CS188 = build_recording(
    *["B east C -1; C east D -1; D exit x 10"] * 2,
    "E north C -1; C east D -1; D exit x 10",
    "E north C -1; C east A -1; A exit x -10",
)
# At α = 1/2, Q(B, good) = 4 and Q(B, bad) = 0 before A's step, after which "bad" is taken.
EXPLORATION = build_recording("B good x 8", "A go B 0; B bad x 0")
# The returns from A are 3 and 2.
REVISIT = build_recording("A go A 1; A go x 2")


def add_topic(document, topic, **counts):
    return {**document, "exercise": {"ask": [topic], **counts}}


def add_question(document, kind, **settings):
    return {**document, "exercise": {"questions": [{"id": "q", "kind": kind, **settings}]}}


def mark_answer(document, row, text):
    topic = document["exercise"].get("ask", ["q"])[0]
    cell = (topic, *row.split("|"))
    [mark] = check_answers(Model.from_document(document), {cell: text}).values()
    return mark.verdict, [misconception.code for misconception in mark.slips]


REACH_MAX = add_question(ROUTES, "reachability", targets=["G"], optimum="max")
MONTE_CARLO = add_question(CS188, "episodes", method="monte_carlo")
TD = add_question(CS188, "episodes", method="td", alpha="1/2")
FINAL_REWARDS = {**DETOUR, "horizon": {"stages": 1, "final_rewards": {"B": 6}}}
DURATION = add_question(
    DICE,
    "number",
    prompt="How many rounds does staying last if p = {p}? {other}",
    solution={
        "answer": "1/(1 - p)",
        "explanation": "It is geometric with {p}.",
        "mistakes": [{"answer": "1/p", "name": "Wrong event"}],
    },
)
OPINION = add_question(
    DICE,
    "choice",
    prompt="Is it finite?",
    choices=["Yes", "No", "Only if p < {p}"],
    solution={"answer": "Yes", "mistakes": [{"answer": "No", "name": "Loop"}]},
)

# A document, "row|column", the correct answer, a wrong one and its misconception.
CASES = [
    (add_topic(DETOUR, "improved_policy"), "A", "stop", "on", "optimal-for-improved"),
    (
        add_topic(DETOUR, "improved_policy", improvements=2),
        "A",
        "on",
        "stop",
        "improvement-too-few",
    ),
    (add_topic(DETOUR, "improved_policy"), "B", "on", "stop", "wrong-direction"),
    (add_topic(DETOUR, "improved_values"), "A", "1", "4", "optimal-for-improved"),
    (add_topic(DETOUR, "improved_values", improvements=9), "A", "4", "8", "no-discount"),
    (add_topic(DETOUR, "horizon_values", stages=1), "A", "1", "4", "stage-too-many"),
    (add_topic(DETOUR, "horizon_actions", stages=1), "A", "stop", "on", "infinite-horizon"),
    (add_topic(DETOUR, "horizon_actions", stages=2), "A", "on", "stop", "stage-too-few"),
    (add_topic(FINAL_REWARDS, "horizon_values"), "A", "3", "1", "no-final-rewards"),
    (add_topic(OZ, "distribution"), "nice", "3/16", "3/8", "transposed"),
    (add_topic(OZ, "distribution"), "nice", "0.19", "1/4", "step-too-few"),
    (add_topic(OZ, "distribution"), "nice", "3/16", "1/5", "stationary-for-finite"),
    (add_topic(OZ, "transition_power"), "rain|rain", "7/16", "1/4", "entrywise-power"),
    (add_topic(OZ, "transition_power", steps=1), "rain|rain", "1/2", "7/16", "step-too-many"),
    (add_topic(OZ, "stationary"), "nice", "0.2", "0.33", "right-eigenvector"),
    (add_topic(WALK, "stationary"), "4", "1/2", "1", "unweighted-classes"),
    (add_topic(OZ, "return_times"), "nice", "5", "1/5", "probability-for-time"),
    (add_topic(OZ, "first_passage_times"), "rain|nice", "4", "8/3", "transposed"),
    (add_topic(OZ, "first_passage_times"), "nice|nice", "0", "5", "return-for-passage"),
    (add_topic(WALK, "return_times"), "2", "inf", "0", "probability-for-time"),
    (
        add_topic(WALK, "state_classes"),
        "2",
        "transient",
        "recurrent but not absorbing",
        "possible-return",
    ),
    (add_topic(WALK, "fundamental_matrix"), "1|1", "3/2", "1/2", "start-not-counted"),
    (add_topic(WALK, "fundamental_matrix"), "1|2", "1", "-1/2", "not-inverted"),
    (add_topic(WALK, "absorption_times"), "2", "4", "3", "step-not-counted"),
    (add_topic(WALK, "absorption_probabilities"), "1|0", "3/4", "1/2", "one-step-only"),
    (REACH_MAX, "S", "3/4", "1/4", "wrong-direction"),
    (REACH_MAX, "S", "3/4", "1/2", "average-for-best"),
    (add_question(ROUTES, "reachability", targets=["G"]), "S", "1/2", "3/4", "best-for-average"),
    (
        add_question(ROUTES, "property", property='Pmax=? [!"M" U "G"]'),
        "S",
        "1/2",
        "3/4",
        "avoid-ignored",
    ),
    (
        add_question(WALK, "reachability", targets=["4"], within=2),
        "2",
        "1/4",
        "1/2",
        "bound-ignored",
    ),
    (add_question(WALK, "reachability", targets=["0", "4"], measure="steps"), "1", "3", "7", None),
    (add_question(ROUTES, "property", property='P>=0.5 [F "G"]'), "S", "false", "true", None),
    (add_question(DICE, "thresholds", parameter="p"), "p", "3/5", "1/2", None),
    # Without the future, 4 for staying ties with the payout.
    (add_question(DICE, "thresholds", parameter="payout"), "payout", "12", "4", "no-future"),
    (add_question(DETOUR, "thresholds", parameter="γ"), "γ", "1/8", "1/2", None),
    (MONTE_CARLO, "B", "8", "3", "model-for-return"),
    (add_question(REVISIT, "episodes", method="monte_carlo"), "A", "3", "2.5", "every-visit"),
    (TD, "D", "35/4", "10", "no-step-size"),
    (TD, "C", "25/16", "7", None),
    (
        add_question(CS188, "episodes", method="estimated_values"),
        "E",
        "3",
        "-2",
        "return-for-bootstrap",
    ),
    (
        add_question(CS188, "episodes", method="estimated_transitions"),
        "C|east → D",
        "3/4",
        "1/2",
        "equal-outcomes",
    ),
    (
        add_question(EXPLORATION, "episodes", method="estimated_transitions"),
        "B|bad → x",
        "1",
        "1/2",
        "all-actions-counted",
    ),
    (
        add_question(EXPLORATION, "episodes", method="sarsa", alpha=0.5),
        "A|go",
        "0",
        "2",
        "max-for-next-action",
    ),
    (
        add_question(EXPLORATION, "episodes", method="q_learning", alpha=0.5),
        "A|go",
        "2",
        "0",
        "next-action-for-max",
    ),
    (DURATION, "", "3", "1.5", "q-mistake-1"),
    (OPINION, "", "Yes", "No", "q-mistake-1"),
]


@pytest.mark.parametrize(("document", "row", "correct", "wrong", "code"), CASES)
def test_topic_has_marks_misconceptions_and_derivation(document, row, correct, wrong, code):
    assert mark_answer(document, row, correct) == ("right", [])
    verdict, codes = mark_answer(document, row, wrong)
    assert verdict in ("wrong", "imprecise")
    assert code in codes if code else not codes
    status, response = post_request("key", document)
    assert status == 200
    [worked_answer] = response["questions"]
    assert worked_answer["derivation"] or document is OPINION
    assert post_request("exercise", document)[0] == 200


@pytest.mark.parametrize("document", [DURATION, OPINION])
def test_worksheet_does_not_depend_on_the_solutions(document):
    assert post_request("exercise", strip_solutions(document)) == post_request("exercise", document)


@pytest.mark.parametrize(
    ("document", "expected_rows"),
    [
        (add_topic(DETOUR, "improved_values"), "AB"),
        (add_topic(DETOUR, "horizon_values"), "AB"),
        (REACH_MAX, "SM"),
        (add_topic(DETOUR, "state_classes"), "AB"),
        (add_topic(DETOUR, "transition_power"), "AB"),
        (add_topic(DETOUR, "return_times"), "AB"),
        (add_topic(DETOUR, "first_passage_times"), "AB"),
        (add_topic(DETOUR, "distribution"), "ABT"),
        (add_topic(DETOUR, "stationary"), "ABT"),
    ],
)
def test_terminal_state_is_asked_only_if_its_answer_is_not_trivial(document, expected_rows):
    [question] = post_request("exercise", document)[1]["questions"]
    assert {row["state"] for row in question["rows"]} == set(expected_rows)


@pytest.mark.parametrize("seed", range(4))
def test_answer_key_of_random_model_is_marked_right(seed):
    document, mark_count = generate_small_document(seed, ["1/2", "1"][seed % 2]), 0
    for topic in sorted(set(get_args(Topic)) - set(get_args(ValueTopic))):
        model = Model.from_document(add_topic(document, topic))
        try:
            [worked_answer] = answer_key(model)
        except ModelError as error:
            code = error.problems[0]["code"]
        else:
            code = None
            answers = {cell: str(value) for cell, value in worked_answer.expected_values.items()}
            answers |= {(topic, state): option for state, option in worked_answer.choice.items()}
            marker = ExerciseMarker(model)
            assert {mark.verdict for mark in marker.mark_answers(answers).values()} == {"right"}
            wrong_answers = dict.fromkeys(worked_answer.expected_values, "777.77")
            assert all(
                mark.verdict == "wrong" for mark in marker.mark_answers(wrong_answers).values()
            )
            mark_count += len(answers)
        assert code in (None, "nothing-to-ask", "no-answer")
    assert mark_count


@pytest.mark.parametrize("topic", ["P_pi", "R_pi", "v_pi"])
def test_prompt_mentions_the_policy_only_if_there_is_a_choice_of_actions(topic):
    for document, has_choices in ((OZ, False), (DETOUR, True)):
        [question] = post_request("exercise", add_topic(document, topic))[1]["questions"]
        assert ("policy" in question["prompt"]) == has_choices


def test_derivation_substitutes_the_numbers():
    def list_formulas(document):
        return [line.tex for line in answer_key(Model.from_document(document))[0].derivation]

    assert (
        r"v_{0}(\text{A}) = \max\left\{1 + \frac{1}{2} \left(1 \cdot 0\right),\; "
        r"\frac{1}{2} \left(1 \cdot 8\right)\right\} = 4"
    ) in list_formulas(add_topic(DETOUR, "horizon_values", stages=2))
    assert (
        r"x(\text{M}) = \frac{1}{2} \, x(\text{G}) + \frac{1}{2} \, x(\text{F}) = \frac{1}{2}"
    ) in list_formulas(REACH_MAX)


def test_custom_question_follows_parameters_and_hides_its_solution():
    response = post_request("exercise", DURATION, parameters={"p": "3/4"})[1]
    assert response["questions"][0]["prompt"].endswith("if p = 0.75? {other}")
    public_text = json.dumps([response, strip_solutions(DURATION)["exercise"]])
    assert not any(text in public_text for text in ("1/(1", "geometric", "Wrong event"))
    assert "solution" in DURATION["exercise"]["questions"][0]
    [worked_answer] = answer_key(Model.from_document(DURATION).with_parameters(p="3/4"))
    assert list(worked_answer.expected_values.values()) == [Fraction(4)]
    assert mark_answer(OPINION, "", "Only if p < 2/3") == ("wrong", [])
    assert mark_answer(OPINION, "", "Perhaps") == ("unreadable", [])


@pytest.mark.parametrize(
    ("text", "verdict"),
    [("3.1", "right"), ("29/10", "right"), ("3.11", "wrong"), ("x", "unreadable")],
)
def test_tolerance_replaces_the_rounding_rule(text, verdict):
    solution = {"answer": 3, "tolerance": "0.1"}
    document = add_question(DICE, "number", prompt="How many?", solution=solution)
    assert mark_answer(document, "", text)[0] == verdict


def test_episodes_question_lists_the_steps_and_needs_no_model():
    response = post_request("exercise", TD)[1]
    assert (response["about_model"], response["about_episodes"]) == (False, True)
    assert "Episode 4\nE, north, C, -1\nC, east, A, -1" in response["questions"][0]["listing"]


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({**DICE, "exercise": {}}, "no questions"),
        (add_topic(OZ, "fundamental_matrix"), "is transient"),
        (strip_solutions(DURATION), "has no solution"),
        (add_question(DICE, "number", prompt="?", id="v_pi"), "another id"),
        (add_question(DICE, "number", prompt="?", solution={"answer": "2z"}), "not a parameter"),
        (add_question(DICE, "number", prompt="?", solution={"answr": 1}), "Did you mean “answer”"),
        (
            add_question(DICE, "number", prompt="?", solution={"answer": 1, "tolerance": -1}),
            "negative",
        ),
        (add_question(DICE, "number", prompt="?", targets=["in"]), "cannot have “targets”"),
        (add_question(DICE, "choice", prompt="?"), "lacks “choices”"),
        (add_question(DICE, "choice", prompt="?", choices=["a", "a "]), "distinct"),
        (
            add_question(DICE, "choice", prompt="?", choices=["a", "b"], solution={"answer": "c"}),
            "not a choice",
        ),
        (add_question(DICE, "thresholds", parameter="z"), "no parameter"),
        (add_question(OZ, "thresholds", parameter="γ"), "the same for every"),
        (add_question(OZ, "reachability", targets=["hail"]), "no state"),
        (add_question(OZ, "episodes", method="monte_carlo"), "no recorded episodes"),
        (add_question(CS188, "episodes", method="td"), "needs a step size"),
        (add_question(CS188, "episodes", method="td", alpha=2), "at most 1"),
        (
            add_topic(
                {
                    **DICE,
                    "parameters": {"p": {"value": 1}, "q": {"value": 0}, "payout": {"value": 1}},
                    "policy": {"in": {"stay": 1}},
                },
                "improved_policy",
            ),
            "no finite value",
        ),
    ],
)
def test_invalid_question_is_rejected_with_its_cause(document, message):
    status, response = post_request("key", document)
    assert status == 400
    assert any(message in problem["message"] for problem in response["problems"])


def test_assignment_statement_holds_no_solution_and_no_estimated_model():
    statement = build_worksheet_statement(DURATION)
    assert "How many rounds" in statement["worksheet"]["questions"][0]["prompt"]
    assert "solution" not in json.dumps(statement)
    statement = build_worksheet_statement(TD)
    assert statement["model"]["transitions"] == []
    assert statement["worksheet"]["questions"] == post_request("exercise", TD)[1]["questions"]


def test_numbers_that_outgrow_fractions_are_marked_or_rejected():
    rare_exit = build_document([("A", "", "B", "1e-400"), ("A", "", "A"), ("B", "", "A")])
    # P² is then in floats, while the distribution is still in fractions.
    assert mark_answer(add_topic(rare_exit, "distribution"), "A", "7")[0] == "wrong"
    assert post_request("key", add_topic(rare_exit, "return_times"))[0] == 413
    irrational = build_document([("A", "", "B", "1/sqrt(2)"), ("A", "", "C")])
    document = add_question(irrational, "reachability", targets=["B"], within=1)
    assert mark_answer(document, "A", "0.707")[0] == "right"
    assert "exact" not in post_request("key", document)[1]["questions"][0]["figures"][0]["amount"]
