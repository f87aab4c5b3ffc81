"""Invalid, unsupported and oversized PRISM models get an error that names the cause."""

import re
from contextlib import suppress
from random import Random

import pytest

from solver import ModelError, limits
from solver.diagnostics import TooLargeError
from solver.formats.files import import_model
from solver.formats.results import RecoverableModelError
from solver.prism.properties import parse_property
from tests.solver.documents import FUZZ_FACTOR
from tests.solver.prism.models import WALK, build_model
from tests.solver.prism.random_models import RandomModel


def wrap_commands(commands: str, rest: str = "") -> str:
    return f"dtmc\nmodule m x : [0..2];\n{commands}\nendmodule\n{rest}"


@pytest.mark.parametrize(
    ("commands", "rest", "message"),
    [
        (
            "[] true -> (x'=x+1);",
            "",
            "Line 3: the new value of x is 3, which is not an integer in 0..2, in state x=2.",
        ),
        ("[] true -> (x'=1/2);", "", "is 0.5, which is not an integer"),
        ("[] true -> 0.5 : true + 0.4 : true;", "", "Line 3: the probabilities sum to 0.9, not 1"),
        ("[] true -> -1 : true + 2 : true;", "", "a probability is -1, which is negative"),
        ("[] true -> 1/x : true;", "", "a probability divides by zero, in state x=0"),
        ("[] 1/x=1 -> true;", "", "the guard divides by zero, in state x=0"),
        ("[] x -> true;", "", "a guard must be a condition"),
        ("[] true -> (x'=true);", "", "the value of x' must be a number"),
        ("[] true -> (x'=1) & (x'=2);", "", "assigned twice"),
        ("[] true -> (y'=1);", "", "“y” is assigned, but it is not a variable"),
        ("[] xx=1 -> true;", "", "Did you mean “x”?"),
        ("[] true -> true\n[] true -> true;", "", "semicolon missing after line 3"),
        ("y : [3..1];", "", "the range 3..1, which is empty"),
        ("y : [0..x];", "", "cannot use the variable “x”"),
        ("y : [0..1e12];", "", "32-bit integer"),
        ("y : [0..1] init 5;", "", "is 5, outside 0..1"),
        ("y : bool init true;", "init true endinit", "also an “init” block"),
        ("", "init x>5 endinit", "holds in no state"),
        ("", "module n [] true -> (x'=1); endmodule", "belongs to the module m"),
        ("", "module n = m [a=b] endmodule", "must rename every variable"),
        ("", "module n = k [x=y] endmodule", "no module “k”"),
        ("", "formula a = b; formula b = a;", "depends on itself"),
        ("", "const a = b; const b = a;", "depends on itself"),
        ("", "const x = 1;", "“x” is declared twice"),
        ("", "const n = 1/2;", "must be an integer"),
        ("", "const int N;", "Line 5: the constant “N” has no value"),
        ("", 'label "init" = true;', "is built in"),
        ("", "rewards true : 1/x; endrewards", "the reward divides by zero, in state x=0"),
        ("", "system m || m endsystem", "exactly once"),
        ("", "mdp", "two types"),
        (
            "[a] true -> (g'=true);",
            "global g : bool; module n [a] true -> (g'=false); endmodule",
            "two modules assign “g”",
        ),
    ],
)
def test_a_mistake_is_located_and_the_text_is_kept(commands, rest, message):
    text = wrap_commands(commands, rest)
    with pytest.raises(RecoverableModelError, match=re.escape(message)) as raised:
        build_model(text)
    assert raised.value.document["prism"] == text
    assert raised.value.problems[0]["span"]["line"] >= 2


@pytest.mark.parametrize(
    ("filename", "text", "name"),
    [
        ("a.sm", "// Rates.\nctmc\nmodule m x : bool; endmodule", "continuous-time"),
        ("", "stochastic\nmodule m x : bool; endmodule", "continuous-time"),
        ("a.nm", "pta\nmodule m x : clock; endmodule", "timed automaton"),
        ("a.prism", "pomdp\nobservables x endobservables", "partially observable"),
        ("a.prism", "smg\nplayer p m endplayer", "stochastic game"),
        ("a.prism", "ma\nmodule m x : bool; endmodule", "Markov automaton"),
        ("a.pm", wrap_commands("[] true -> [0.1,0.2] : true;"), "interval"),
        ("a.jani", "{}", "JANI"),
        ("", '{"jani-version": 1, "type": "mdp"}', "JANI"),
        ("a.json", '{"jani-version": 1, "type": "mdp"}', "JANI"),
    ],
)
def test_other_kinds_of_model_are_rejected_by_name(filename, text, name):
    with pytest.raises(ModelError, match=name) as raised:
        import_model(text.encode(), filename)
    assert raised.type is ModelError


def test_a_wrong_parameter_is_named():
    with pytest.raises(ModelError, match=r"no parameter “x”\. It has p, N and price"):
        build_model(WALK, x=1)
    with pytest.raises(ModelError, match=r"N is 1\.5, but must be an integer"):
        build_model(WALK, N=1.5)


COINS = "dtmc module m0 x0 : bool; [a] true -> 0.5 : (x0'=true) + 0.5 : (x0'=false); endmodule "
COINS += " ".join(f"module m{i} = m0 [x0=x{i}] endmodule" for i in range(1, 90))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (COINS, "transitions"),
        ("module m x : int; endmodule init true endinit", "combinations"),
        ("module m x : int; [] true -> (x'=2*x); [] true -> (x'=2*x+1); endmodule", "states"),
        ("module m x : int; [] true -> (x'=x+1); endmodule", "too many operations"),
    ],
    ids=lambda value: value[:20],
)
def test_an_oversized_model_is_rejected(text, message, monkeypatch):
    monkeypatch.setattr(limits.PRISM_STATES, "most", 1000)
    monkeypatch.setattr(limits.GENERATED_TRANSITIONS, "most", 20_000)
    with pytest.raises(TooLargeError, match=message):
        build_model(text)


def test_formulas_that_double_are_evaluated_once():
    formulas = "".join(f"formula f{i + 1} = max(f{i}, f{i});" for i in range(60))
    model = build_model(wrap_commands("[] f60<2 -> (x'=x+1);", f"formula f0 = x; {formulas}"))
    assert len(model.states) == 3


def test_mutated_texts_load_or_raise_a_model_error(monkeypatch):
    monkeypatch.setattr(limits.PRISM_STATES, "most", 300)
    random, loaded_count = Random(0), 0
    extras = ["1e400", "0", "-", "9999999999", "é", '"', "'", "\0", "pow(9,9999)", "/0", "true"]
    texts = [WALK.replace("N;", "N=2;", 1), *(RandomModel(seed).format_text() for seed in (1, 2))]
    for _ in range(100 * FUZZ_FACTOR):
        tokens = re.findall(r"\w+|\s+|.", random.choice(texts))
        index = random.randrange(len(tokens))
        tokens[index : index + random.randint(0, 2)] = [random.choice([*tokens, *extras * 9])]
        with suppress(ModelError):
            loaded_count += bool(build_model("".join(tokens)).states)
        words = ["P", "R", "max", "=?", ">=", "[", "]", "F", "U", "C", "<=", "x", "{", "}", *extras]
        with suppress(ModelError):
            parse_property("P=? [" * random.randint(0, 1) + " ".join(random.choices(words, k=5)))
    assert 3 * FUZZ_FACTOR < loaded_count < 70 * FUZZ_FACTOR


def test_renaming_cannot_multiply_a_text_past_the_limit(monkeypatch):
    text = f"module m x : [0..1]; [] {'+'.join('x' * 500)}=0 -> true; endmodule "
    text += "".join(f"module m{i} = m [x=x{i}] endmodule " for i in range(9))
    monkeypatch.setattr(limits.PRISM_CHARACTERS, "most", len(text))
    with pytest.raises(TooLargeError, match="renamed modules"):
        build_model(text)
