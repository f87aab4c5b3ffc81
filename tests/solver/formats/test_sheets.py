"""Spreadsheets and pasted matrices parse to the expected model, or report the invalid line."""

import io
from datetime import date
from fractions import Fraction

import numpy as np
import pytest
from openpyxl import Workbook

import solver
from solver.diagnostics import ModelError, TooLargeError
from solver.formats.files import import_model
from solver.formats.results import RecoverableModelError

P = np.array([[0.5, 0.25, 0.25], [0, 0.1, 0.9], [1, 0, 0]])
R = np.array([2, 0, -1.5])
EXPECTED_VALUES = np.linalg.solve(np.eye(3) - 0.9 * P, R)
LABELLED_MATRIX = ",sun,fog,rain,reward\nsun,0.5,0.25,0.25,2\nfog,0,0.1,0.9,0\nrain,1,0,0,-1.5\n"
UNLABELLED_MATRIX = "0.5,0.25,0.25,2\n0,0.1,0.9,0\n1,0,0,-1.5\n"
WEATHER_STATES, NUMBERED_STATES = ("sun", "fog", "rain"), ("0", "1", "2")
TABLE_HEADER = "from,action,to,probability,reward\n"


def parse_model(text, filename="pasted.txt", discount=None):
    return import_model(text.encode() if isinstance(text, str) else text, filename, discount).model


def join_messages(diagnostics):
    return "\n".join(diagnostic["message"] for diagnostic in diagnostics)


def capture_error(text, filename="pasted.txt"):
    with pytest.raises(ModelError) as raised:
        parse_model(text, filename)
    return raised.value


def rename_states(text, names):
    for old, new in zip(WEATHER_STATES, names, strict=True):
        text = text.replace(old, new)
    return text


def build_workbook(*sheets, formats=(), merged=()):
    workbook, buffer = Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
    for coordinate in formats:
        sheet[coordinate].number_format = "0%"
    for cell_range in merged:
        sheet.merge_cells(cell_range)
    workbook.save(buffer)
    return buffer.getvalue()


MATRICES = {
    "named": (LABELLED_MATRIX, WEATHER_STATES),
    "a corner": ("From \\ To" + LABELLED_MATRIX, WEATHER_STATES),
    "a corner that heads a table": ("State" + LABELLED_MATRIX, WEATHER_STATES),
    "no corner, as R prints it": (LABELLED_MATRIX[1:].replace(",", "   "), WEATHER_STATES),
    "German": (
        "Wetter, Mai;;\r\n;;\r\n" + LABELLED_MATRIX.replace(",", ";").replace(".", ","),
        WEATHER_STATES,
    ),
    "UTF-16": (LABELLED_MATRIX.replace(",", "\t").encode("utf-16"), WEATHER_STATES),
    "Windows": (LABELLED_MATRIX.replace("sun", "été").encode("cp1252"), ("été", "fog", "rain")),
    "a margin": (
        "Weather\n" + "".join(f",,{row}\n" for row in LABELLED_MATRIX.split()),
        WEATHER_STATES,
    ),
    "details and a footer": (f"Exported,today\n{LABELLED_MATRIX}\nSource: the sky", WEATHER_STATES),
    "blanks and dashes": (
        LABELLED_MATRIX.replace("fog,0", "fog,").replace("1,0,0", "1,-,–"),
        WEATHER_STATES,
    ),
    "other order and case": (
        ",Reward,Rain,Sun,Fog\nsun,2,1/4,1/2,1/4\nfog,,90%,,10%\nrain,−1.5,,1",
        WEATHER_STATES,
    ),
    "per cent, with totals": (
        (
            ",sun,fog,rain,Total,R\nsun,50,25,25,100,2\nfog,0,10,90,100,0\nrain,100,0,0,100,-1.5\n"
            "Total,150,35,115,300"
        ),
        WEATHER_STATES,
    ),
    "states that look like headings": (
        rename_states(LABELLED_MATRIX, ("S", "to", "R")),
        ("S", "to", "R"),
    ),
    "states called gamma": (
        rename_states(LABELLED_MATRIX, ("a", "b", "gamma")),
        ("a", "b", "gamma"),
    ),
    "numbered": (rename_states(LABELLED_MATRIX, "123"), ("1", "2", "3")),
    "column names": ("sun,fog,rain,reward\n" + UNLABELLED_MATRIX, WEATHER_STATES),
    "a header that looks like data": ("0,1,2,reward\n" + UNLABELLED_MATRIX, NUMBERED_STATES),
    "row names": (LABELLED_MATRIX.partition("\n")[2], WEATHER_STATES),
    "row numbers": (rename_states(LABELLED_MATRIX.partition("\n")[2], "123"), ("1", "2", "3")),
    "columns in reverse": (
        "\n".join(",".join(r.split(",")[::-1]) for r in LABELLED_MATRIX.split()),
        WEATHER_STATES,
    ),
    "a year for a title": ("2024\n" + LABELLED_MATRIX, WEATHER_STATES),
    "decimal commas and spaces": (
        UNLABELLED_MATRIX.replace(",", " ").replace(".", ","),
        NUMBERED_STATES,
    ),
    "R's display": (
        "  [,1] [,2] [,3] [,4]\n[1,] .5 .25 .25 2\n[2,] 0 .1 .9 0\n[3,] 1 0 0 -1.5",
        NUMBERED_STATES,
    ),
    "a notebook's output": (f"Out[3]:\n{np.c_[P, R]!r}", NUMBERED_STATES),
    "captions": (
        ",,To\n," + LABELLED_MATRIX.replace("\n", "\n,").replace("\n,sun", "\nFrom,sun"),
        WEATHER_STATES,
    ),
    "no names": (UNLABELLED_MATRIX, NUMBERED_STATES),
    "savetxt": (
        "\n".join(" ".join(f"{x:.18e}" for x in row) for row in np.c_[P, R]),
        NUMBERED_STATES,
    ),
    "MATLAB's display": (
        "P =\n\n  " + UNLABELLED_MATRIX.replace(",", "    ").replace("\n", "\n  "),
        NUMBERED_STATES,
    ),
    "a list": (str(np.c_[P, R].tolist()), NUMBERED_STATES),
    "NumPy's str": (str(np.c_[P, R]), NUMBERED_STATES),
    "NumPy's repr": (repr(np.c_[P, R].astype("float64")), NUMBERED_STATES),
    "wrapped": (np.array2string(np.c_[P, R], max_line_width=14), NUMBERED_STATES),
    "fractions": (str([[Fraction(str(x)) for x in row] for row in np.c_[P, R]]), NUMBERED_STATES),
    "a script": (
        f"import numpy as np\n# Weather\nP = np.{P!r}\nR = {list(R)}  # a day\ngamma = 0.9",
        NUMBERED_STATES,
    ),
    "MATLAB": (
        "P = [1/2 .25, ...\n .25; 0 .1 .9 % fog\n 1 0 0];\nR = [2; 0; -1.5];",
        NUMBERED_STATES,
    ),
    "xlsx": (
        build_workbook([["Read me"]], [row.split(",") for row in LABELLED_MATRIX.split()]),
        WEATHER_STATES,
    ),
}


@pytest.mark.parametrize("variant", MATRICES)
def test_matrix_variants_yield_same_states_and_values(variant):
    text, states = MATRICES[variant]
    model = parse_model(text, f"weather.{'xlsx' if variant == 'xlsx' else 'txt'}")
    assert model.states == states
    assert solver.solve(model).values == pytest.approx(EXPECTED_VALUES)


@pytest.mark.parametrize(
    "text",
    [
        (
            f"{TABLE_HEADER}A,x,A,50,5\nA,x,B,50,5\nA,y,B,100,10\nB,x,A,80,-1\nB,x,B,20,-1\n"
            "B,y,A,10,2\nB,y,B,90,2\nTotal,,,400,22\nDiscount: 0.99\nFrom the manual"
        ),
        "P = [[[.5,.5],[.8,.2]], [[0,1],[.1,.9]]]\nR = [[5,10],[-1,2]]\ngamma = 0.99",
        (
            "Robot (γ = 0,99)\nstate;action;A;B;reward\n"
            "A;x;0,5;0,5;5\nA;y;;1;10\nB;x;0,8;0,2;-1\nB;y;0,1;0,9;2"
        ),
        (
            "s,a,s',p,r\n1.0,0,1.0,.2,-1\n1,0,0,.8,-1\n1,1,0,.1,2\n1,1,1,.9,2\n0,0,0,.5,5\n"
            "0,0,1,.5,5\n0,1,1,1,10\ndiscount,0.99"
        ),
    ],
)
def test_actions_and_adjacent_discount_are_parsed(text):
    assert solver.solve(parse_model(text)).values == pytest.approx([392.2991, 386.1607], abs=1e-4)
    assert parse_model(text, discount="1/2").discount == 0.5


def test_assumptions_are_reported_as_notes():
    assert join_messages(parse_model(UNLABELLED_MATRIX).notes) == (
        "This was read as a 3×3 matrix, whose states are numbered 0 to 2. "
        "Its last column holds their rewards.\nThe file gives no discount, so γ = 0.9 is used."
    )
    assert join_messages(parse_model(LABELLED_MATRIX, discount=0.5).notes) == ""
    shop = parse_model("at;milk;till\ndoor;1;0\nmilk;0.5;0.5", discount=1)
    assert shop.get_state_names(shop.terminal) == ["till"]
    assert "a row but no column for door" in join_messages(shop.notes)
    assert parse_model("0,1\n0.5,0.5\n0,1").states == ("0", "1")
    for cycle in ("0,1\n1,0", "0,1,2\n0,1,0\n0,0,1\n1,0,0"):
        assert parse_model(cycle).document["transitions"][0] == {
            "from": "0",
            "to": "1",
            "probability": "1",
        }


def test_column_stochastic_matrix_error_includes_transpose():
    error = capture_error(str(np.c_[P.T, R].tolist()))
    assert error.problems[0]["message"].startswith("The columns sum to 1 and the rows do not.")
    transposed_document = error.transpose_document()
    assert solver.solve(solver.Model.from_document(transposed_document)).values == pytest.approx(
        EXPECTED_VALUES
    )
    for change in error.problems[0]["fixes"][0]["changes"]:
        _, index, end = change["path"]
        error.document["transitions"][index][end] = change["value"]
    assert error.document == transposed_document


@pytest.mark.parametrize(
    ("text", "is_recoverable", "expected_prefixes"),
    [
        (
            TABLE_HEADER + "A,go,B,0.7,1\nA,go,A,0.4,1\n\nB,go,A,all?,0",
            True,
            ["Line 5 has the probability “all?”", "Line 2: In state A, the probabilities of go"],
        ),
        (
            TABLE_HEADER + "A,go,B,03-Jan",
            True,
            ["Line 2 has the probability “03-Jan”, which is a date"],
        ),
        (LABELLED_MATRIX.replace("0.9", "most?"), True, ["Line 3 has the probability “most?”"]),
        (LABELLED_MATRIX.replace("-1.5", "n/a"), True, ["Line 4 has the reward “n/a”"]),
        (LABELLED_MATRIX.replace("0.9", "0.8"), True, ["Line 3: In state fog, the probabilities"]),
        (
            LABELLED_MATRIX + "fog,1,0,0,0",
            False,
            ["Line 5 is a second row for “fog”, after line 3."],
        ),
        (
            LABELLED_MATRIX.replace("0.9", "0,9"),
            False,
            ["Line 3 has “0” in column 6, which has no heading"],
        ),
        (
            LABELLED_MATRIX.replace(",2", ',"1,000"').replace("0.1", '"0,1"'),
            False,
            ["Line 2 has the reward “1,000”, which could mean"],
        ),
        (",A,A\nA,0.5,0.5", False, ["Line 1 has two columns for “A”."]),
        ("0.5,0.5\n0.1,0.9\n0.2,0.8", False, ["Line 1 has 2 cells, but the rows from line 1"]),
        ("A,B,C\n0.5,0.5,0\n0,1,0", False, ["Line 2 has 3 cells, but the rows from line 2"]),
        ("A,B,C\n0.5,0.5,0\ngo,0.5,0.5", False, ["Line 1 names 3 states, but 2 unnamed rows"]),
        ("[0.5, 0.5],\n[1, 0]", False, ["Line 2 has a second P."]),
        (
            "γ = 1\ngamma: 0.5\n" + LABELLED_MATRIX,
            False,
            ["Line 2 gives the discount 0.5, and line 1"],
        ),
        ("from,to,terminal\nA,B,maybe", False, ["Line 2 has “maybe” under “terminal”."]),
        ("from,to,gamma\nA,B,1\nB,A,0", False, ["Line 3 has “0” under “discount”, unlike line 2"]),
        ("[[1, 0],\n [1]]", False, ["Line 2 has 1 number in row 2, not 2."]),
        ("[[1, 0],\n [1, 0]", False, ["Line 1 opens a bracket that is never closed."]),
        (str(np.eye(40)), False, ["Line 1 has “...” in place of entries."]),
        ("P = [[1]]\nQ = [[1]]", False, ["Line 2 has a second P."]),
        ("[" * 10_000, False, ["Line 1 has brackets nested deeper"]),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", False, ["This file is not text."]),
        ("", False, ["There are no transitions here."]),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_errors_report_line_and_cause(text, is_recoverable, expected_prefixes):
    error = capture_error(text)
    messages = str(error).splitlines()
    assert [
        message[: len(prefix)] for message, prefix in zip(messages, expected_prefixes, strict=True)
    ] == expected_prefixes
    assert isinstance(error, RecoverableModelError) == is_recoverable


def test_workbook_import_applies_number_formats_and_merged_cells():
    rows = [["From", "To", "Prob (%)", "Reward"], [1, 1, 0.75, 4], [None, 2, "=1/4", 0.1 + 0.2]]
    model = parse_model(build_workbook(rows, formats=["C2"], merged=["A2:A3"]), "book.XLSX", 0)
    assert model.states == ("1", "2")
    assert solver.solve(model).values[0] == pytest.approx(3.075)
    assert "holds a formula in C3" in join_messages(model.notes)


def test_workbook_import_reports_date_and_formula_cells():
    rows = [["from", "to", "p"], ["A", "B", date(2024, 1, 3)], ["A", date(2024, 1, 2), "=1-C2"]]
    error = capture_error(build_workbook(rows), "book.xlsx")
    first, second = str(error).splitlines()
    assert first.startswith("Line 2 has the probability “2024-01-03”, which is a date.")
    assert second.startswith("Line 3 has the probability “=1-C2”, which is a formula with no")
    assert "holds a date in C2 and B3" in join_messages(error.notes)


@pytest.mark.usefixtures("server_limits")
def test_corrupted_or_oversized_workbook_is_rejected():
    assert "damaged" in str(capture_error(build_workbook([["A"]])[:-100], "book.xlsx"))
    assert isinstance(
        capture_error(build_workbook([["A"]], formats=["ZZ9999"]), "book.xlsx"), TooLargeError
    )


@pytest.mark.parametrize(
    "text",
    [
        "from,action,to,Cost (€)\nA,bus,B,2\nA,taxi,B,9",
        ",action,B,A,cost\nA,bus,1,0,2\nA,taxi,1,0,9",
    ],
)
def test_costs_are_minimised_with_a_note(text):
    model = import_model(text.encode(), "trip.csv").model
    assert solver.solve(model).exact["A"] == 2
    assert "costs" in [note["code"] for note in model.notes]
