"""An ambiguous file is not solved until a reading is chosen. Values are computed by hand."""

import io
import json

import pytest
from openpyxl import load_workbook

import solver
from solver.endpoints import call_endpoint
from solver.formats.files import export_model
from solver.formats.import_endpoint import import_file
from tests.solver.documents import build_model
from tests.solver.formats.test_sheets import build_workbook, capture_error, parse_model

HEADER = "from,to,probability,reward\n"
FIRST_SHEET = [["from", "to", "reward"], ["A", "A", 1]]
SECOND_SHEET = [["from", "to", "reward"], ["A", "A", 3]]


@pytest.fixture
def load_file(tmp_path):
    def load_content(content, choices=None, discount="1/2"):
        path = tmp_path / "model"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return solver.load(path, discount, choices=choices)

    return load_content


# The content, the choices that it needs, and then v* of its first state at γ = 1/2.
AMBIGUOUS_FILES = {
    "unknown heading as cost": ("from,action,to,fee\nA,x,A,2\nA,y,A,9", {"column:4": "cost"}, 4),
    "unknown heading as reward": (
        "from,action,to,fee\nA,x,A,2\nA,y,A,9",
        {"column:4": "reward"},
        18,
    ),
    "unknown language": (
        "da,verso,premio\nA,A,3",
        {"column:1": "from", "column:2": "to", "column:3": "reward"},
        6,
    ),
    "unknown setting": ("beta,0.5\nfrom,to,reward\nA,A,3", {"setting:beta": "ignore"}, 6),
    "renamed matrix row": (",sun,fog,reward\nsun,0,1,0\nmist,0,1,4", {"state:fog": "merge"}, 4),
    "misspelt node": (
        "digraph { working -> broken [reward=3]; broken -> wroking }",
        {"state:wroking": "merge"},
        4,
    ),
    "action and probability": ("A -> A: wait 1", {"label:wait 1": "probability"}, 0),
    "action and reward": ('digraph { A -> A [label="wait 1"] }', {"label:wait 1": "reward"}, 2),
    "blank heading": ("from,,to\nA,3,A", {"column:2": "reward"}, 6),
    "unknown flag": ("s,a,s',p,r,over\nA,x,A,1,3,True", {"column:6": "terminal"}, 3),
    "reward and cost": (
        "from,to,reward,cost\nA,A,1,2",
        {"column:3": "ignore", "column:4": "cost"},
        4,
    ),
    "action or state first": (
        "0,0,1,1,2\n0,1,1,1,0\n1,0,0,1,1\n1,1,0,1,0",
        {
            f"column:{i}": role
            for i, role in enumerate(["action", "from", "to", "probability", "reward"], 1)
        },
        8 / 3,
    ),
    "letter case": (HEADER + "busy,Busy,1,2\nbusy,busy,0,2", {"state:Busy": "merge"}, 4),
    "letter case kept": (HEADER + "busy,Busy,1,2\nbusy,busy,0,2", {"state:Busy": "keep"}, 2),
    "typing error": (HEADER + "working,wroking,1,2", {"state:wroking": "merge"}, 4),
    "leading zero": (HEADER + "1,01,1,2", {"state:01": "merge"}, 4),
    "separator": (HEADER + "off sick,off_sick,1,2", {"state:off_sick": "merge"}, 4),
    "arrows": ("working -> wroking: +2", {"state:wroking": "merge"}, 4),
    "action": ("from,action,to,r\nA,Go,A,1\nA,go,A,3", {"action:go": "merge"}, 4),
    "counts": (",A,B,reward\nA,5,5,3\nB,0,7,0", {"entries": "counts"}, 4),
    "abbreviated row": (",sunny,fog,r\nsun,.5,.5,3\nfog,0,1,0", {"state:sunny": "merge"}, 4),
    "unnamed counts": ("5;5\n0;7", {"entries": "counts"}, 0),
    "transposed": (",A,B,reward\nA,.5,0,3\nB,.5,1,0", {"orientation": "columns"}, 4),
    "transposed percentages": (",A,B,reward\nA,50,0,3\nB,50,100,0", {"orientation": "columns"}, 4),
    "unknown matrix column": (",A,B,fee\nA,.5,.5,3\nB,0,1,0", {"column:fee": "cost"}, 4),
    "R as a reward": (",S,I,R\nS,.5,.5,0\nI,0,0,1", {"column:R": "reward"}, 1 / 3),
    "unmatched headings": (",Sunny,Rainy,r\nsun,.5,.5,3\nrain,0,1,0", {"headings": "rows"}, 4),
    "row numbers": (",1,2,reward\n0,.5,.5,3\n1,0,1,0", {"first-column": "numbers"}, 4),
    "sheets": (build_workbook(FIRST_SHEET, SECOND_SHEET), {"sheet": "Sheet2"}, 6),
}


@pytest.mark.parametrize("name", AMBIGUOUS_FILES)
def test_ambiguous_file_needs_exactly_its_choices(load_file, name):
    content, choices, expected = AMBIGUOUS_FILES[name]
    with pytest.raises(solver.ModelError, match="Pass choices=") as raised:
        load_file(content)
    assert [p["question"]["key"] for p in raised.value.problems if "question" in p] == [*choices]
    assert solver.solve(load_file(content, choices)).values[0] == pytest.approx(expected)


@pytest.mark.parametrize(
    "names",
    [
        ("s1", "s2"),
        ("Class A", "Class B"),
        ("sold", "cold"),
        ("A", "A-"),
        ("s", "s'"),
        ("1 11", "11 1"),
        ("win", "won"),
        ("HHTH", "HHTT"),
        ("1", "-1"),
        ("10", "100"),
    ],
)
def test_distinct_names_need_no_choice(names):
    assert parse_model("from;to\n{};{}".format(*names)).states == names


@pytest.mark.parametrize(
    "text",
    [
        "Sconto,0.5\nfrom,to,r\nA,A,3",
        "from,to,r\nA,A,3\nThe discount is 0.5",
        "beta = 0.5\n,A,B,reward\nA,1,0,3\nB,0,1,0",
    ],
)
def test_unknown_setting_can_be_the_discount(load_file, text):
    model = load_file(text, {"setting": "discount"}, discount=None)
    assert solver.solve(model).values[0] == pytest.approx(6)


def test_exported_similar_names_need_no_choice():
    rows = [("Busy", "go", "busy", 1, 0), ("Busy", "Go", "bussy", 1, 0)]
    assert parse_model(export_model(build_model(rows), "csv").data).states == (
        "Busy",
        "busy",
        "bussy",
    )


def test_discount_rate_may_be_interest(load_file):
    text = "Discount rate,25%\nfrom,to\nA,A"
    assert "interest rate" in str(capture_error(text))
    assert load_file(text, {"rate": "interest"}, None).discount == 0.8


def test_one_choice_answers_all_questions_of_its_kind(load_file):
    assert load_file("from,to\nAA,Aa\nAa,aa", {"state": "keep"}).states == ("AA", "Aa", "aa")


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        ({"colum:1": "to"}, "no choice with the key “colum:1”"),
        ({"column:1": "x"}, "must be one of"),
    ],
)
def test_invalid_choice_is_rejected(load_file, choices, expected):
    with pytest.raises(solver.ModelError, match=expected):
        load_file("from,to\nA,B", choices)


def test_hidden_sheet_is_read_only_when_chosen(load_file):
    workbook, buffer = (
        load_workbook(io.BytesIO(build_workbook(FIRST_SHEET, SECOND_SHEET))),
        io.BytesIO(),
    )
    workbook["Sheet1"].sheet_state = "hidden"
    workbook.save(buffer)
    assert solver.solve(load_file(buffer.getvalue())).values[0] == 6
    assert solver.solve(load_file(buffer.getvalue(), {"sheet": "Sheet1"})).values[0] == 2


def test_endpoints_offer_and_accept_choices():
    data = b"from,to,fee\nA,A,2"
    reply = import_file(data, "a.csv", None)
    body = json.loads(reply.data)
    assert (reply.status, "model" in body) == (400, False)
    assert (body["table"]["roles"], body["table"]["rows"]) == (
        ["from", "to", None],
        [["A", "A", "2"]],
    )
    body = json.loads(import_file(data, "a.csv", None, '{"column:3": "cost"}').data)
    assert body["model"]["objective"] == "min"
    assert import_file(data, "a.csv", None, "[1]").status == 400
    response = call_endpoint("rows", {"text": data.decode(), "choices": {"column:3": "reward"}})
    assert response["transitions"] == [{"from": "A", "to": "A", "reward": "2"}]


def test_complete_dictionary_with_equal_row_and_column_sums_asks_for_orientation(load_file):
    # DataFrame.to_json() of the cycle A → B → C → A.
    content = '{"A":{"A":0,"B":0,"C":1},"B":{"A":1,"B":0,"C":0},"C":{"A":0,"B":1,"C":0}}'
    with pytest.raises(solver.ModelError, match="outer keys"):
        load_file(content)
    transitions = load_file(content, choices={"orientation": "columns"}).document["transitions"]
    assert {row["from"] + row["to"] for row in transitions} == {"AB", "BC", "CA"}
