"""What other programs write is read as the intended model. Expected values come from NumPy."""

import json

import numpy as np
import pytest

import solver
from tests.solver.formats.test_sheets import capture_error, join_messages, parse_model

P = np.array([[0.8, 0.2], [0.4, 0.6]])
P_AS_DICTIONARY = {"good": {"good": 0.8, "worn": 0.2}, "worn": {"good": 0.4, "worn": 0.6}}
NAMES, NUMBERS = ("good", "worn"), ("0", "1")
TRANSITIONS = [
    ("good", "good", "0.8"),
    ("good", "worn", "0.2"),
    ("worn", "good", "0.4"),
    ("worn", "worn", "0.6"),
]
RECORDS = [{"from": s, "to": t, "probability": float(p)} for s, t, p in TRANSITIONS]


def format_transitions(template):
    return "".join(template.format(*transition) + "\n" for transition in TRANSITIONS)


def format_matrix(header, first, second):
    return f"{header}\n{first},0.8,0.2\n{second},0.4,0.6\n"


CHAINS = {
    "R's row numbers and names": (
        '"","s","good","worn"\n"1","good",.8,.2\n"2","worn",.4,.6',
        NAMES,
    ),
    "R's row numbers only": (format_matrix(",good,worn", 1, 2), NAMES),
    "R's write.table": ('"s" "good" "worn"\n"1" "good" .8 .2\n"2" "worn" .4 .6', NAMES),
    "R's write.table of rows": (
        "from to p\n" + "".join(f"{i} {' '.join(m)}\n" for i, m in enumerate(TRANSITIONS, 1)),
        NAMES,
    ),
    "R's valid names": (format_matrix(",Off.sick,X2nd", "Off sick", "2nd"), ("Off sick", "2nd")),
    "R's unique names": (format_matrix(",A.,A..1", "A+", "A-"), ("A+", "A-")),
    "R's default names": (format_matrix(",V1,V2", 1, 2), ("1", "2")),
    "R's print": ("> P\n     good worn\n[1,]  0.8  0.2\n[2,]  0.4  0.6", NAMES),
    "R's print of row names": ("     [,1] [,2]\ngood  0.8  0.2\nworn  0.4  0.6", NAMES),
    "R's print of a table": (
        "      to\nfrom   good worn\n  good  0.8  0.2\n  worn  0.4  0.6",
        NAMES,
    ),
    "R's matrix by columns": ("P <- matrix(c(.8, .4,\n .2, .6), nrow = 2)", NUMBERS),
    "R's matrix by rows": ("matrix(c(.8, .2, .4, .6), 2, 2, byrow = TRUE)", NUMBERS),
    "R's rbind": ("P <- rbind(c(.8, .2),\n c(.4, .6))", NUMBERS),
    "R's dimnames": (
        (
            'matrix(c(.2, .8, .6, .4), 2, byrow = TRUE,\n dimnames = list(c("good", "worn"),'
            ' c("worn", "good")))'
        ),
        NAMES,
    ),
    "R's dimnames by variable": (
        's <- c("good", "worn")\nP <- matrix(data = c(.8, .4, .2, .6), 2, dimnames = list(s, s))',
        NAMES,
    ),
    "R's rownames": (
        'P <- rbind(c(.8, .2), c(.4, .6))\nrownames(P) <- colnames(P) <- c("good", "worn")',
        NAMES,
    ),
    "R's dput": ("structure(c(0.8, 0.4, 0.2, 0.6), dim = c(2L, 2L))", NUMBERS),
    "R's prompts": ("> P\n     [,1] [,2]\n[1,]  0.8  0.2\n[2,]  0.4  0.6\n> ", NUMBERS),
    "knitr": ("##      good worn\n## [1,]  0.8  0.2\n## [2,]  0.4  0.6", NAMES),
    "markovchain": (
        (
            "M\n A 2 - dimensional discrete Markov Chain:\n good, worn"
            "\n The transition matrix  (by rows)  is defined as follows: \n good worn\ngood .8 .2"
            "\nworn .4 .6"
        ),
        NAMES,
    ),
    "MATLAB's display": (">> P\n\nP =\n\n    0.8000    0.2000\n    0.4000    0.6000\n", NUMBERS),
    "MATLAB's column vector": ("P = [.8 .2; .4 .6];\nR = [1 2]';", NUMBERS),
    "Octave's save": (
        "# name: P\n# type: matrix\n# rows: 2\n# columns: 2\n .8 .2\n .4 .6",
        NUMBERS,
    ),
    "IPython": ("In [3]: P\nOut[3]:\narray([[0.8, 0.2],\n       [0.4, 0.6]])", NUMBERS),
    "NumPy's dtype": ("np.array(\n  [[0.8, 0.2], [0.4, 0.6]],\n  dtype=float,\n)", NUMBERS),
    "NumPy's savetxt": ("# good,worn\n0.8,0.2\n0.4,0.6", NAMES),
    "a list of states": ("states = ['good', 'worn']\nP = [[[.8, .2], [.4, .6]]]", NAMES),
    "named arrays in JSON": (json.dumps({"states": NAMES, "P": P.tolist()}), NAMES),
    "negative noise": (
        "from,to,p\n" + format_transitions("{},{},{}") + "good,worn,-5.6e-17",
        NAMES,
    ),
    "numbered arrows": (format_transitions("1. {} -> {}: {}"), NAMES),
    "conditional probabilities": (format_transitions("P({} -> {}) = {}"), NAMES),
    "state descriptions": (
        "stateDiagram\nA : good\nB : worn\nA-->A: .8\nA-->B: .2\nB-->A: .4\nB-->B: .6",
        NAMES,
    ),
    "pandas' reset index": (",index,good,worn\n0,good,.8,.2\n1,worn,.4,.6", NAMES),
    "pandas' print": ("to    good  worn\nfrom\ngood   0.8   0.2\nworn   0.4   0.6", NAMES),
    "pandas' print without names": ("     0    1\n0  0.8  0.2\n1  0.4  0.6", NUMBERS),
    "pandas' two indices": (",state,worn,good\n0,good,.2,.8\n1,worn,.6,.4", NAMES),
    "pandas' floats": ("phase,1.0,0.0\n0,.2,.8\n1,.6,.4", NUMBERS),
    "pandas' records": (json.dumps(RECORDS), NAMES),
    "pandas' columns": (
        json.dumps({k: dict(enumerate(r[k] for r in RECORDS)) for k in RECORDS[0]}),
        NAMES,
    ),
    "pandas' split": (json.dumps({"columns": NAMES, "index": NAMES, "data": P.tolist()}), NAMES),
    "NumPy's line break": ("P = np.array(\n    [[0.8, 0.2],\n     [0.4, 0.6]])", NUMBERS),
    "MATLAB's writetable": (format_matrix("Row,InUse,x2nd", "in use", "2nd"), ("in use", "2nd")),
    "from and to": (",To worn,To good\nFrom good,.2,.8\nFrom worn,.6,.4", NAMES),
    "von and nach": (";nach good;nach worn\nvon good;0,8;0,2\nvon worn;0,4;0,6", NAMES),
    "labelled columns as sources": (",From good,From worn\nTo good,.8,.4\nTo worn,.2,.6", NAMES),
    "a corner with columns as sources": ("to \\ from,good,worn\ngood,.8,.4\nworn,.2,.6", NAMES),
    "a two-cell title": ("Machine,week 3\n" + format_transitions("{},{},{}"), NAMES),
    "a two-cell title above a matrix": ("Machine,2024\n.8,.2\n.4,.6", NUMBERS),
    "a count column": ("from,to,count\ngood,good,8\ngood,worn,2\nworn,good,2\nworn,worn,3", NAMES),
    "counts beside probabilities": ("from,to,p,n\n" + format_transitions("{},{},{},7"), NAMES),
    "full width": (format_transitions("{}，{}，{}").replace("0.", "０．"), NAMES),
    "a dictionary": (json.dumps(P_AS_DICTIONARY), NAMES),
    "a Python dictionary": (f"P = {P_AS_DICTIONARY}", NAMES),
    "a dictionary with actions": (
        json.dumps({s: {"run": row} for s, row in P_AS_DICTIONARY.items()}),
        NAMES,
    ),
    "arrays in JSON": (json.dumps({"P": P.tolist(), "gamma": 0.9}), NUMBERS),
    "arrows": (format_transitions("{} -> {}: {}"), NAMES),
    "arrows without a colon": ("Machine\n" + format_transitions("{} → {} {}"), NAMES),
    "a state diagram": (
        "```mermaid\nstateDiagram-v2\n[*] --> good\n"
        + format_transitions("{} --> {} : {}")
        + "```",
        NAMES,
    ),
    "a flowchart": (
        'flowchart LR\nA((good)) -->|0.8| A\nA -- 0.2 --> B[worn]\nB -->|"0.4"| A;\nB -->|60%| B',
        NAMES,
    ),
    "PRISM's DTMC": ("2 4\n0 0 0.8\n0 1 0.2\n1 0 0.4\n1 1 0.6", NUMBERS),
    "PRISM's MDP": ("2 2 4\n0 0 0 0.8 a\n0 0 1 0.2 a\n1 0 0 0.4\n1 0 1 0.6", NUMBERS),
    "MRMC": ("STATES 2\nTRANSITIONS 4\n1 1 0.8\n1 2 0.2\n2 1 0.4\n2 2 0.6", ("1", "2")),
}


@pytest.mark.parametrize("variant", CHAINS)
def test_chain_has_expected_states_and_matrix(variant):
    text, states = CHAINS[variant]
    model = parse_model(text)
    assert model.states == states
    assert np.asarray(solver.matrices(model).P_pi, float) == pytest.approx(P)


@pytest.mark.parametrize(
    "header",
    [
        "State;Action;Next state;Probability;Cost;;Discount;0,5",
        "State;Action;Next state;Probability;Cost;Discount;0,5",
        "Machine;γ = 0,5\nfrom;action;to;p;cost",
        "Objective;minimise;gamma;0,5\nfrom;action;to;p;reward",
        "折扣因子：0.5\n状态;动作;下一状态;概率;成本（元）",
        "Factor de descuento;0,5\nde;acción;a;probabilidad;coste",
        "Diskontfaktor\n0,5\nZustand;Aktion;Folgezustand;Wahrscheinlichkeit;Kosten in €",
        "Facteur d’actualisation;=;0,5\nÉtat;Action;État suivant;Probabilité;Coût (€)",
    ],
)
def test_costs_and_discount_are_read_in_five_languages(header):
    model = parse_model(f"{header}\nA;bus;A;1;2\nA;taxi;A;1;9")
    assert solver.solve(model).exact["A"] == 4


@pytest.mark.parametrize(
    "text",
    [
        "from,to,p,r\nA,A,1,2,,Discount,0.5\nB,A,1,0",
        "from,to,p,r\nB,A,1,0\nA,A,1,2,γ = 0.5",
        ",A,B,reward,,gamma\nA,1,0,2,,0.5\nB,1,0,0",
        "A -> A: 1 / +2\nB -> A\ndiscount = 0.5",
    ],
)
def test_discount_is_found_beside_any_row(text):
    assert solver.solve(parse_model(text)).exact["A"] == 4


@pytest.mark.parametrize("name", ["R", "(sale)", "No", "a"])
def test_column_that_completes_the_rows_is_a_state(name):
    model = parse_model(f",S,I,{name}\nS,0.9,0.1,0\nI,0,0.995,0.005")
    assert model.states == ("S", "I", name)


def test_termination_flag_belongs_to_the_transition():
    # State 1 is worth 10, unless the episode ends on entering it.
    table = {
        0: {0: [(0.5, 1, 4, True), (0.5, 1, 0, False)]},
        1: {0: [(1.0, 1, 1, False)], 1: [(1.0, 2, 3, True)]},
        2: {0: [(1.0, 2, 0, True)]},
    }
    rows = [(s, a, *outcome) for s in table for a in table[s] for outcome in table[s][a]]
    csv_text = "state,action,prob,next_state,reward,done\n" + "\n".join(
        ",".join(map(str, row)) for row in rows
    )
    for text in (csv_text, json.dumps(table), repr(table)):
        model = parse_model(text)
        assert model.states == ("0", "1", "2", "end")
        assert solver.solve(model).values == pytest.approx([6.5, 10, 0, 0])


def test_prism_choices_with_one_label_stay_distinct():
    model = parse_model("2 3 3\n0 0 0 1 go\n0 1 1 1 go\n1 0 1 1 go", "model.tra")
    assert [row["action"] for row in model.document["transitions"]] == ["go 0", "go 1", "go"]


@pytest.mark.parametrize(
    ("cell", "expected"), [("-3,50 €", -3.5), ("1.200,50\u00a0€", 1200.5), ("-$3.50", -3.5)]
)
def test_currency_cell_is_a_number(cell, expected):
    model = parse_model(f"from;to;reward\nA;B;{cell}")
    assert solver.solve(model).values[0] == pytest.approx(expected)


def test_float32_rounding_is_accepted():
    row = ",".join(map(str, np.float32([1, 2, 4]) / np.float32(7)))
    assert parse_model(f"{row}\n0,1,0\n0,0,1").states == ("0", "1", "2")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (b"MATLAB 5.0 MAT-file, Platform: posix\x00\x01IM\x0e", "binary MATLAB file"),
        (b"\x1f\x8b\x08,a\nb,c", "not text"),
        ('{"name": "x", "nodes": [{"id": 1}], "links": []}', "This JSON is not a model."),
        ('{"A": {"B": {"probability": 1}}}', "This JSON is not a model."),
        ("P = np.transpose([[0, 1], [1, 0]])", "outside the brackets"),
        ("from,to,p\nA,B,1\nB,A,1\n\nstate,reward\nA,5", "Line 5 begins a second table."),
        ("from,to,,Discount,#REF!\nA,B", "#REF!"),
        ("from,to,count\nA,B,-1", "cannot be negative"),
        ("2 3\n0 1 1\n1 0 1", "gives 3 transitions, but 2 follow"),
        ("# Transitions (CTMC)\n2 1\n0 1 1", "does not hold the transition probabilities"),
        ("A -> B: 1\nB -> A: 1\nA -> B -> C", "Line 3: “A -> B -> C” is not one transition"),
        ("A -> B 1\nB -> A: 1", "Line 1: the names and the label are unclear."),
        ("from,to,reward\nA,A,(3.50)", "could mean -3.50 or 3.50"),
        ('from,to,reward\nA,A,"$1,200"', "could mean"),
        ("states = ['a', 'b', 'c']\nP = [[0, 1], [1, 0]]", "2 states, but 3 are named"),
        ("f(A -> B): 1\nB -> A: 1", "Line 1: the names and the label are unclear."),
        ("beta = 0.5\nA -> B: 1\nB -> A: 1", "Line 1: “beta = 0.5” is not one transition"),
    ],
)
def test_other_content_gets_one_message(text, expected):
    problems = capture_error(text).problems
    assert len(problems) == 1
    assert expected in join_messages(problems)
