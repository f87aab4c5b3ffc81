"""Pasted rows parse to the same transitions in every variant, or report the invalid line."""

import pytest

from solver.diagnostics import ModelError
from solver.document.numbers import read_number
from solver.endpoints import call_endpoint

ROWS = [
    ("high", "search", "high", "0.8", "2"),
    ("high", "search", "low", "0.2", "2"),
    ("low", "search", "low", "0.6", "2"),
    ("low", "search", "high", "0.4", "-3"),
    ("low", "recharge", "high", "1", "0"),
]
HEADER = ("from", "action", "to", "probability", "reward")


def format_table(rows, separator="\t", order=range(5)):
    return "".join(separator.join(row[i] for i in order) + "\n" for row in rows)


def parse_rows(text):
    return call_endpoint("rows", {"text": text})


def normalize_transitions(transitions):
    return [
        [row[name] for name in HEADER[:3]] + [read_number(row[n]).value for n in HEADER[3:]]
        for row in transitions
    ]


def get_messages(diagnostics):
    return [diagnostic["message"] for diagnostic in diagnostics]


CANONICAL_TABLE = format_table([HEADER, *ROWS])
TABLE_VARIANTS = {
    "tabs": CANONICAL_TABLE,
    "commas": CANONICAL_TABLE.replace("\t", ","),
    "spaces": CANONICAL_TABLE.replace("\t", "   "),
    "quoted": "".join('"' + '","'.join(row) + '"\n' for row in [HEADER, *ROWS]),
    "a German spreadsheet": "\ufeffRobot, week 3;;;;\r\n;;;;\r\n"
    + CANONICAL_TABLE.replace("\t", ";").replace(".", ",").replace("\n", "\r\n"),
    "padding and blank rows": CANONICAL_TABLE.replace("\t", "\u00a0\t ").replace(
        "\n", "\t\n\t\t\n"
    ),
    "a margin and no header": "Robot\n" + format_table(ROWS).replace("\n", "\n\t").join(["\t", ""]),
    "percentages": CANONICAL_TABLE.replace("0.8", "80%").replace("0.2", "20 %").replace("-", "−"),
    "a heading in per cent": CANONICAL_TABLE.replace("probability", "Prob. (%)")
    .replace("\t1\t", "\t100\t")
    .replace("0.8", "80")
    .replace("0.2", "20")
    .replace("0.6", "60%")
    .replace("0.4", "2/5"),
    "symbols": format_table([("s", "a", "s′", "p(s′|s,a)", "R"), *ROWS]),
    "other names and order": format_table(
        [("State", "ACTION", "Next_State", "Prob", "Reward (€)"), *ROWS], order=(4, 2, 0, 3, 1)
    ),
    "a repeated header": format_table([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "an index": "".join(f"{i or ''},{','.join(row)}\n" for i, row in enumerate([HEADER, *ROWS])),
    "a comment on a blank row": CANONICAL_TABLE.replace(
        "reward\n", "reward\tnote\n\t\t\t\t\tfirst\n"
    ),
    "Markdown": "```\n"
    + "".join(f"| {' | '.join(row)} |\n" for row in [HEADER, [":---"] * 5, *ROWS])
    + "```\n",
    "a header in French": format_table(
        [("état", "choix", "suivant", "probabilité", "gain"), *ROWS]
    ),
    "no header": format_table(ROWS),
    "no header, reward first": format_table(ROWS, order=(0, 1, 2, 4, 3)),
    "no header, action third": format_table(ROWS, order=(0, 2, 1, 3, 4)),
    "no header, decimal commas": format_table(ROWS, ";").replace(".", ","),
}


@pytest.mark.parametrize("text", TABLE_VARIANTS.values(), ids=TABLE_VARIANTS)
def test_table_variants_yield_same_transitions(text):
    response = parse_rows(text)
    assert normalize_transitions(response["transitions"]) == normalize_transitions(
        dict(zip(HEADER, r, strict=True)) for r in ROWS
    )
    assert response["problems"] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A\tB", {"from": "A", "to": "B"}),
        ("A\tgo\tB", {"from": "A", "action": "go", "to": "B"}),
        ("A\tB\t1/2", {"from": "A", "to": "B", "probability": "1/2"}),
        ("A\t\tB\t\t+5", {"from": "A", "to": "B", "reward": "+5"}),
        ("A\tB\t1\t5", {"from": "A", "to": "B", "probability": "1", "reward": "5"}),
        ("A\tR\tS\t1", {"from": "A", "action": "R", "to": "S", "probability": "1"}),
        ("0,1,0.5\n0,0,0.5", {"from": "0", "to": "1", "probability": "0.5"}),
        ('from,to\n"a; b, ""c""",=1+1', {"from": 'a; b, "c"', "to": "=1+1"}),
        # The other numbers disambiguate the comma, so the output must be unambiguous on its own.
        ("from;to;r\nA;B;1,500\nB;A;0,5", {"from": "A", "to": "B", "reward": "1.5"}),
        ("from;to;r\nA;B;1,500\nB;A;0.5", {"from": "A", "to": "B", "reward": "1500"}),
    ],
)
def test_partial_columns_and_special_cells_are_parsed(text, expected):
    assert parse_rows(text)["transitions"][0] == expected


def test_omissions_and_inferences_are_reported_as_notes():
    assert parse_rows(CANONICAL_TABLE)["notes"] == []
    assert get_messages(parse_rows("Week 3\n\nfrom,to,comment\nHigh,low,why not")["notes"]) == [
        "Line 3 has a column that was left out: “comment”.",
        "Line 1 was left out: “Week 3”.",
    ]
    assert get_messages(parse_rows("A\tB\t0.5")["notes"]) == [
        "With no known header, the columns were read as from, to and probability."
    ]


def test_non_numeric_cell_is_retained_and_reported():
    response = parse_rows(CANONICAL_TABLE.replace("0.6", "most?"))
    [problem] = response["problems"]
    assert problem["message"].startswith(
        "Line 4 has the probability “most?”, which is not a number"
    )
    assert problem["path"] == ["transitions", 2, "probability"]
    assert response["transitions"][2]["probability"] == "most?"


@pytest.mark.parametrize(
    ("text", "expected_prefixes"),
    [
        ("", ["There are no transitions here."]),
        ("from\tto\n\t\n", ["There are no transitions here."]),
        ("0,5\n0,25\n1", ["There are no transitions here."]),
        ("from,to\n\n,B\nA,", ["Line 3 has no state under “from”", "Line 4 has no state under"]),
        ("from,to,p\nA,B,0,5", ["Line 2 has 4 cells, and the table has 3 columns."]),
        ('from,to\nA,"B\nB,A', ["Line 2 has a line break in a cell."]),
        (f'from,to\nA,"{"B" * 200_000}', ["Line 2 cannot be split into cells"]),
        ("from,state,to\nA,A,B", ["Column 1 is headed “from”", "Column 2 is headed “state”"]),
        ("state,reward\nA,1", ["Line 1 is a header with no “to” column."]),
        ("from,to,fee\nA,B,1", ["Column 3 is headed “fee”. What does it hold?"]),
        ("from,to,reward,cost\nA,B,1,2", ["Column 3 is headed “reward”", "Column 4 is headed"]),
        ("from;to;r\nA;B;1,500", ["Line 2 has the reward “1,500”, which could mean 1.500 or 1500"]),
        ("from;to;r\nA;B;0,5\nB;A;1.500", ["Line 3 has the reward “1.500”, which could mean"]),
        (
            "0,1,1\n1,0,1",
            ["Line 1 could be (from, action, to) or (from, to, probability).", *["Column"] * 3],
        ),
        (",sun,rain\nsun,0.9,0.1\nrain,0.5,0.5", ["Line 1 does not look like", *["Column"] * 3]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_errors_and_ambiguities_report_line(text, expected_prefixes):
    with pytest.raises(ModelError) as raised:
        parse_rows(text)
    messages = get_messages(raised.value.problems)
    assert [
        message[: len(prefix)] for message, prefix in zip(messages, expected_prefixes, strict=True)
    ] == expected_prefixes
