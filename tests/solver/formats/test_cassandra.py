"""Parsing of Cassandra's .mdp and .pomdp formats."""

import pytest

from solver import ModelError, solve
from solver.formats.files import import_model

PREAMBLE = "discount: 0.5\nvalues: reward\nstates: a b\nactions: L R\n"


def import_text(text):
    return import_model(text.encode(), "pasted.txt" if PREAMBLE in text else "model.pomdp")


def solve_text(text):
    return solve(import_text(text).model).values.tolist()


@pytest.mark.parametrize(
    "entries",
    [
        "T: L : a : a 1\nT: L : b : b 1.0\nT: R : * : b 1\nR: R : a : b 3\nR: L : b : * 1",
        "T: L identity\nT: R\n0 1\n0 1\nR: R\n0 3\n0 0\nR: L : b\n1 1 # A comment",
        "T:*:*:* 0.5 T:0:0 1 0 T:*:1 0 1 T:1:0:0 0 T:1:0:1 1 R:*:*:*:* 0 R:1:0:*:* 3 R:0:1:1:* 1",
        (
            "start: b\nT: * uniform\nT: * : * reset\nT: L : a\n1 0\nR: * : * : * 3\nR: L : a 0\n"
            "R: * : b : * 1"
        ),
    ],
)
def test_later_entries_rows_matrices_and_wildcards_override_earlier_ones(entries):
    # v(b) = 1 / (1 − 0.5) = 2, and v(a) = 3 + 0.5 · v(b) = 4.
    assert solve_text(PREAMBLE + entries) == [4, 2]


def test_costs_are_minimised():
    text = PREAMBLE.replace("reward", "cost") + "T: * identity R: L : * : * 1 R: R : * : * 5"
    assert solve_text(text) == [2, 2]


@pytest.mark.parametrize(
    "rewards",
    ["R: * : * : * : dim 4\nR: * : * : * : lit 8", "R: * : * : *\n4 8", "R: * : *\n4 8\n4 8"],
)
def test_rewards_are_averaged_over_the_observations_of_the_next_state(rewards):
    text = f"{PREAMBLE}observations: dim lit\nT: * : * : b 1\nO: * uniform\nO: * : b 0.75 0.25\n"
    assert solve_text(text + rewards) == [10, 10]
    assert import_text(text + rewards).model.notes[0]["code"] == "observations-dropped"


@pytest.mark.parametrize(
    ("start", "start_states"),
    [
        ("start: 1", "b"),
        ("start: 1 0", "a"),
        ("start include: a b", "ab"),
        ("start exclude: a", "b"),
        ("start: uniform", ""),
        ("start:\n0.9 0.1", "ab"),
    ],
)
def test_start_statement_sets_start_states(start, start_states):
    document, model = import_text(f"{PREAMBLE}{start}\nT: * identity")
    assert [state["name"] for state in document["states"] if state.get("start")] == list(
        start_states
    )
    assert not model.notes


@pytest.mark.usefixtures("server_limits")
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            PREAMBLE + "T: up : a : a 1\nT: L\n1 0 0\nR: L : a : a one\nQ: 1",
            ["5: “up” is not one of the actions", "6: expected 4", "8: “one”", "9: “Q:”"],
        ),
        (PREAMBLE + "T: * identity\nT: L : a : b 0.2", ["Line 6: In state a"]),
        (PREAMBLE + "observations: 2\nT: * identity\nR: L : a : a : 0 1", ["add up to 0, not 1"]),
        ("discount: 0.9\nstates: 2", ["“actions:”"]),
        ("hello", ["Line 1: expected an entry"]),
        ("states: 999999999999\nactions: 1", ["the limit is 25,000 states"]),
        ("states: 20000\nactions: 9\nT: * uniform", ["over 1,000,000 entries"]),
    ],
)
def test_errors_report_line_and_cause(text, expected):
    with pytest.raises(ModelError) as raised:
        import_text(text)
    for problem, fragment in zip(raised.value.problems, expected, strict=True):
        assert fragment in problem["message"]


def test_wildcard_expansion_is_limited_by_default():
    with pytest.raises(ModelError, match="over 200,000,000 entries"):
        import_model(b"states: 50000\nactions: 9\nT: * uniform", "vast.mdp")


@pytest.mark.parametrize(
    "entries",
    [
        "T: * identity R: * : a : * - 1 R: * : b : * + 2",
        "T\n: *\nidentity R # A comment\n: *\n: a\n: * -\n1 R: * : b + 2 + 2",
        "T: * : a reset T: * : b : b 1 R: * : a -1 R: * : b 2 start\nexclude\n: b",
    ],
)
def test_whitespace_between_tokens_is_insignificant(entries):
    assert solve_text(PREAMBLE + entries) == [-2, 4]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PREAMBLE + "T: * : a : b 1\nR: * : b : * 5", "Line 6: this reward would be lost"),
        (PREAMBLE + "start exclude: a b\nT: * identity", "Line 5: .* leaves no start state"),
        (PREAMBLE + "start: 0.3 0.3\nT: * identity", "add up to 0.6"),
        (PREAMBLE + "T: * identity R: * : a : * 1 -", "“-” is not a number"),
        ("states: 1 2\nactions: go\nT: go : 0 : 1 1", "“0” is not one of the states"),
    ],
)
def test_input_that_would_change_meaning_is_rejected(text, cause):
    with pytest.raises(ModelError, match=cause):
        import_text(text)
