"""`compare_models` on models whose relation is known from how they were built."""

import copy
import random
from fractions import Fraction

import numpy as np
import pytest

from solver import Model, compare_models
from tests.solver.documents import build_document, build_model, generate_probabilities
from tests.solver.seeds import list_seeds

SEEDS = list_seeds(20)
DICE_ROWS = [
    ("in", "stay", "in", "2/3", 4),
    ("in", "stay", "end", "1/3", 4),
    ("in", "quit", "end", 1, 10),
]
CAR_ROWS = [
    ("cool", "slow", "cool", 1, 1),
    ("cool", "fast", "cool", 0.5, 2),
    ("cool", "fast", "warm", 0.5, 2),
    ("warm", "slow", "cool", 0.5, 1),
    ("warm", "slow", "warm", 0.5, 1),
    ("warm", "fast", "overheated", 1, -10),
]


def generate_document(rng):
    """Generate a model whose states are all reachable, and whose actions have distinct rewards."""
    size = rng.randint(2, 7)
    rewards, rows = iter(rng.sample(range(1, 100), 3 * size)), []
    for state in range(size):
        for action in "abc"[: rng.randint(1, 3)]:
            targets = list({state + 1, *rng.sample(range(size + 1), 2)})
            reward = next(rewards)
            for target, p in zip(targets, generate_probabilities(rng, len(targets)), strict=True):
                rows.append((f"s{state}", action, f"s{target}", p, reward))
    states = [{"name": f"s{state}", "start": state == 0} for state in range(size + 1)]
    return build_document(rows, 0.9, states)


def rename_and_shuffle(document, rng):
    document = copy.deepcopy(document)
    rng.shuffle(document["states"])
    rng.shuffle(document["transitions"])
    names = {state["name"]: f"t{index}" for index, state in enumerate(document["states"])}
    actions = dict(zip("abc", rng.sample("xyz", 3), strict=True))
    for state in document["states"]:
        state["name"] = names[state["name"]]
    for row in document["transitions"]:
        row.update({key: names[row[key]] for key in ("from", "to")}, action=actions[row["action"]])
    return document


def split_state(document, name):
    """Add a copy of state `name`, which takes a third of each probability of entering it."""
    rows = document["transitions"]
    rows = rows + [{**row, "from": "copy"} for row in rows if row["from"] == name]
    split_rows = [
        {**row, "to": target, "probability": str(Fraction(row["probability"]) * ratio)}
        for row in rows
        for target, ratio in (
            [(name, Fraction(2, 3)), ("copy", Fraction(1, 3))]
            if row["to"] == name
            else [(row["to"], 1)]
        )
    ]
    return {
        **document,
        "states": [*document["states"], {"name": "copy"}],
        "transitions": split_rows,
    }


def compare_documents(expected, actual):
    return compare_models(Model.from_document(expected), Model.from_document(actual))


@pytest.mark.parametrize("seed", SEEDS)
def test_renamed_reordered_and_split_models_are_equivalent(seed):
    rng = random.Random(seed)
    document = generate_document(rng)
    variant = rename_and_shuffle(split_state(document, rng.choice(document["states"])["name"]), rng)
    for result in (compare_documents(document, variant), compare_documents(variant, document)):
        assert (result.equivalent, result.counterexample, result.score) == (True, None, 1)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("field", ["reward", "probability"])
def test_perturbation_is_located_by_the_actual_names(seed, field):
    rng = random.Random(seed)
    document = generate_document(rng)
    variant = rename_and_shuffle(document, rng)
    row = rng.choice([row for row in variant["transitions"] if Fraction(row["probability"]) < 1])
    if field == "reward":
        row["reward"] += 1e-9
    else:
        sibling = next(
            other
            for other in variant["transitions"]
            if other is not row and (other["from"], other["action"]) == (row["from"], row["action"])
        )
        for entry, change in ((row, 1), (sibling, -1)):
            entry[field] = str(Fraction(entry[field]) + Fraction(change, 10**9))
    result = compare_documents(document, variant)
    assert not result.equivalent
    assert result.counterexample.startswith(f"In state {row['from']}, ")
    assert f"action {row['action']} " in result.counterexample
    assert field[:-1] in result.counterexample
    action_count = len({(row["from"], row["action"]) for row in document["transitions"]})
    assert result.score == pytest.approx(1 - (0.5 if field == "reward" else 0.25) / action_count)


def test_an_incomplete_copy_of_a_state_loses_credit():
    document = build_document(CAR_ROWS)
    variant = split_state(document, "warm")
    for action in ("fast", "slow"):
        variant["transitions"] = [
            row
            for row in variant["transitions"]
            if (row["from"], row["action"]) != ("copy", action)
        ]
        result = compare_documents(document, variant)
        assert "copy" in result.counterexample
        assert result.score < 1


def test_a_transition_of_probability_zero_is_ignored():
    rows = [*DICE_ROWS, ("in", "quit", "in", 0, 5)]
    assert compare_models(build_model(DICE_ROWS), build_model(rows)).equivalent


def test_reward_conventions_are_equivalent():
    on_states = build_model(
        [("a", "go", "a", 0.5), ("a", "go", "won", 0.5)],
        states=[{"name": "a", "reward": -1}, {"name": "won", "reward": 10}],
    )
    # -1 + 0.9 × 0.5 × 10 = 3.5
    with_absorbing_state = build_model(
        [("x", "try", "x", 0.5, 0), ("x", "try", "z", 0.5, 7), ("z", "wait", "z", 1, 0)]
    )
    assert compare_models(on_states, with_absorbing_state).equivalent


@pytest.mark.parametrize(
    ("rows", "expected_message"),
    [
        (CAR_ROWS[:3], "Nothing further happens from state warm, but something should."),
        (CAR_ROWS[1:], "State cool lacks an action."),
        (
            [*CAR_ROWS, ("warm", "stop", "cool", 1, 0)],
            "State warm has too many actions: check action stop.",
        ),
        (
            [*CAR_ROWS, ("overheated", "wait", "overheated", 1, -3)],
            "The process should end in state overheated.",
        ),
        (
            [*CAR_ROWS[:5], ("warm", "fast", "cool", 1, -10)],
            "In state warm, action fast does not lead to the right states.",
        ),
        (
            [*CAR_ROWS[:1], ("cool", "fast", "cool", 1, 1), *CAR_ROWS[3:]],
            "Two actions of state cool have the same effect, but should not.",
        ),
    ],
)
def test_structural_mistakes_are_named(rows, expected_message):
    result = compare_models(build_model(CAR_ROWS), build_model(rows))
    assert result.counterexample == expected_message
    assert 0.4 < result.score < 1


@pytest.mark.parametrize(
    ("changes", "word"),
    [
        ({"discount": 0.5}, "discount"),
        ({"objective": "min"}, "objective"),
        ({"states": [{"name": "in"}, {"name": "end", "start": True}]}, "start"),
    ],
)
def test_settings_must_match(changes, word):
    document = build_document(DICE_ROWS)
    result = compare_documents(document, document | changes)
    assert not result.equivalent
    assert word in result.counterexample
    assert result.score < 1


def test_states_that_the_start_cannot_reach_count_only_without_a_start():
    rows = [*DICE_ROWS, ("lobby", "enter", "in", 1, -1)]
    states = [{"name": "in", "start": True}, {"name": "end"}, {"name": "lobby"}]
    with_start = build_model(rows, states=states), build_model(DICE_ROWS, states=states[:2])
    assert compare_models(*with_start).equivalent
    result = compare_models(build_model(rows), build_model(DICE_ROWS))
    assert result.counterexample == "A state is missing."


def test_an_empty_drawing_earns_nothing():
    assert compare_models(build_model(CAR_ROWS), build_model([], states=[{"name": "a"}])).score == 0


def test_one_mistake_in_a_uniform_corridor_is_located():
    rows = [(f"c{index}", "go", f"c{index + 1}", 1, -1) for index in range(20)]
    mistaken_rows = [*rows[:12], ("c12", "go", "c13", 1, -2), *rows[13:]]
    result = compare_models(build_model(rows), build_model(mistaken_rows))
    assert result.counterexample == "In state c12, the expected reward of action go is not right."


def test_floats_and_fractions_compare_to_twelve_digits():
    drawn = build_model([("a", None, "a", "2/3", 0.3), ("a", None, "b", "1/3", 0.3)])
    matrix = np.array([[1 - 1 / 3, 1 / 3], [0, 1]])
    assert compare_models(drawn, Model.from_arrays(matrix, [0.1 + 0.2, 0], 0.9)).equivalent
    assert not compare_models(drawn, Model.from_arrays(matrix, [0.3000001, 0], 0.9)).equivalent


def test_long_chains_are_compared():
    def build_corridor(length):
        return Model.from_arrays(np.eye(length, k=1), [*[1] * (length - 1), 0], 0.9)

    assert compare_models(build_corridor(2000), build_corridor(2000)).equivalent
    assert not compare_models(build_corridor(2000), build_corridor(1999)).equivalent
