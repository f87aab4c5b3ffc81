"""Parsing properties, and evaluating their conditions and bounds on drawn and rule models."""

import numpy as np
import pytest
from flint import fmpq

from solver import Model, ModelError
from solver.document.expressions.tree import Name
from solver.model.conditions import evaluate_constant, evaluate_step_bound
from solver.prism.properties import Cumulative, Property, Until, parse_property
from tests.solver.prism.models import select_states

RULES = """
state x in 0..n
state weather in {sun, rain}
let is_far = x >= n - 1
let half = x / 2
next x = min(x + 1, n)
start x == 0 and weather == sun
"""


@pytest.fixture(scope="module")
def rule_model() -> Model:
    return Model.from_rules(RULES, 1, parameters={"n": 3})


def parse_until(text: str) -> Until:
    path = parse_property(text).path
    assert isinstance(path, Until)
    return path


def test_each_form_parses_to_its_parts() -> None:
    goal, k = Name('"goal"'), Name("k")
    assert parse_property('P=? [F "goal"]') == Property(
        "P", None, None, None, Until(None, goal, None)
    )
    assert parse_property('"name": P max =?[a U<=k"goal"];') == Property(
        "P", "max", None, None, Until(Name("a"), goal, k)
    )
    assert parse_property('R{"time"}min=? [C<=k]') == Property(
        "R", "min", None, "time", Cumulative(k)
    )
    assert parse_property('R{2}=? [F "goal"]').reward_structure == 2
    assert parse_until("P=? [F<=k (Up)]") == Until(None, Name("Up"), k)
    threshold = parse_property("P>=p [F a]").threshold
    assert threshold
    assert (threshold.relation, threshold.value) == (">=", Name("p"))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('P=? [G "safe"]', "G (always)"),
        ("P=? [X x=1]", "X (next)"),
        ("P=? [a W b]", "W (weak until)"),
        ("P=? [a R b]", "R (release)"),
        ("S=? [x=1]", "S (steady state)"),
        ("R=? [S]", "S (steady state)"),
        ("R=? [I=5]", "I (instantaneous reward)"),
        ("Rmax=? [C]", "C without a bound"),
        ("P=? [F>=3 a]", "lower bound"),
        ("P=? [F[1,2] a]", "lower bound"),
        ('P=? [F{"time"}<=3 a]', "reward bound"),
        ('filter(max, P=? [F a], "init")', "filter"),
        ("multi(Pmax=? [F a], P>0 [F b])", "multi"),
        ("P=? [F P>0.5 [F a]]", "inside a property"),
        ("P=? [F a U b]", "inside a path formula"),
        ("R=? [a U b]", "U in a reward property"),
        ("R=? [F<=3 a]", "F with a bound"),
        ("E [F a]", "E (for some path)"),
    ],
)
def test_other_operators_are_rejected_by_name(text: str, name: str) -> None:
    with pytest.raises(ModelError) as raised:
        parse_property(text)
    [problem] = raised.value.problems
    assert (problem["code"], problem["path"]) == ("unsupported", ["property"])
    assert name in problem["message"]


@pytest.mark.parametrize(
    ("text", "fragment"),
    [
        ("", "incomplete"),
        ('P=? [F "G" &]', "“]” is unexpected"),
        ("P=? [F x==1]", "Write = to compare"),
        ("P=? [F abs(x)=1]", "“abs” is not a function"),
        ("P=? [F pow(x)=1]", "takes 2 arguments"),
        ("P=? [F a=>b=>c]", "ambiguous"),
        ("P=? [F -x^2=1]", "ambiguous"),
        ("P=? [F 2^x^2=1]", "ambiguous"),
    ],
)
def test_syntax_errors_name_their_cause(text: str, fragment: str) -> None:
    with pytest.raises(ModelError, match=fragment):
        parse_property(text)


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("x=0", ["x=0, weather=sun", "x=0, weather=rain"]),
        ("x=n & weather!=sun", ["x=3, weather=rain"]),
        ("is_far & !weather=rain & half<1.5", ["x=2, weather=sun"]),
        ('"init"', ["x=0, weather=sun"]),
        ('"x=1, weather=rain" | false', ["x=1, weather=rain"]),
        ("x>0 & 3/x=3 & (weather=sun <=> true)", ["x=1, weather=sun"]),
        ("!(x=2 => weather=sun)", ["x=2, weather=rain"]),
    ],
)
def test_conditions_use_the_names_of_rules(
    rule_model: Model, condition: str, expected: list[str]
) -> None:
    assert select_states(rule_model, condition) == expected


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("22/7", fmpq(22, 7)),
        ("1-2-3+n", -1),
        ("12/2/3*n", 6),
        ("round(-1.5) + round(2.5)", 2),
        ("floor(log(125, 5)) + ceil(log(9, 2))", 7),
        ("mod(-1, n) + func(max, 1, 5, 2)", 7),
        ("pow(9, 0.5) + (-2)^2 + -(2^2)", 3),
        ("(n=1 ? 10 : n=3 ? 30 : 1/0)", 30),
        ("(" + "".join(f"n*7<={i} ? {i} : " for i in range(400)) + "0)", 21),
        ("+".join(["1"] * 2000), 2000),
    ],
    ids=lambda value: str(value)[:30],
)
def test_constant_expressions(rule_model: Model, expression: str, expected: fmpq) -> None:
    threshold = parse_property(f"R<={expression} [C<=1]").threshold
    assert threshold
    assert evaluate_constant(rule_model, threshold.value) == expected


def test_step_bounds_are_constant_integers(rule_model: Model) -> None:
    def read_bound(text: str) -> int:
        bound = parse_until(f"P=? [F{text} true]").step_bound
        assert bound
        return evaluate_step_bound(rule_model, bound)

    assert [read_bound("<=2*n"), read_bound("<n"), read_bound("<=0")] == [6, 2, 0]
    for text, fragment in ("<=1/2", "not 0.5"), ("<=-1", "not -1"), ("<=x", "must be constant"):
        with pytest.raises(ModelError, match=fragment):
            read_bound(text)


@pytest.mark.parametrize(
    ("condition", "fragment"),
    [
        ('"goal"', "no label or state “goal”. Its labels are"),
        ("wether=sun", "Did you mean “weather”"),
        ("x", "must be a condition, but it is a number"),
        ('"init"+1=1', "must be a number"),
        ("1/x=1", "divides by zero, in state x=0, weather=sun"),
        ("mod(x, -2)=1", "divisor below 1"),
        ("!" * 500 + "true", "nests over"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_invalid_conditions_name_their_cause(
    rule_model: Model, condition: str, fragment: str
) -> None:
    with pytest.raises(ModelError, match=fragment):
        select_states(rule_model, condition)


def test_labels_of_a_drawn_model_and_of_arrays() -> None:
    drawn = Model.from_document(
        {
            "format": "mdp",
            "version": 1,
            "discount": 1,
            "states": [{"name": "a", "start": True}, {"name": "b"}, {"name": "c"}],
            "transitions": [{"from": "a", "to": "b"}, {"from": "b", "to": "c"}],
            "labels": {"late": ["b", "c"]},
        }
    )
    assert select_states(drawn, '"late" & !"deadlock" | "init"') == ["a", "b"]
    assert select_states(Model.from_arrays(np.eye(3), [0, 0, 0], 0.9), '"1"') == ["1"]
