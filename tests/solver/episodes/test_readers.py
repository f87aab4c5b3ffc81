"""Every notation gives the steps that it prints, or a question, or an error that names the line."""

import json
import random
from contextlib import suppress
from datetime import datetime

import pytest
from flint import fmpq

import solver
from solver.episodes.record import Episodes, Step
from solver.formats.episodes.reader import read_recording
from solver.formats.episodes.writer import format_episodes
from solver.formats.files import import_model
from tests.solver.documents import FUZZ_FACTOR
from tests.solver.episodes import samples
from tests.solver.episodes.samples import format_steps
from tests.solver.formats.test_sheets import build_workbook

RECOGNISED_TEXTS = [
    *(
        pytest.param(text, samples.COURSE_STEPS, id=id_)
        for id_, text in samples.COURSE_TEXTS.items()
    ),
    *(pytest.param(text, samples.MACHINE_STEPS, id=id_) for id_, text in samples.LOG_TEXTS.items()),
    *samples.OTHER_TEXTS.items(),
]


@pytest.fixture
def load(tmp_path):
    def load_content(content, choices=None):
        path = tmp_path / "episodes"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return solver.load_episodes(path, choices=choices)

    return load_content


@pytest.mark.parametrize(("text", "expected"), RECOGNISED_TEXTS)
def test_notation_is_read(load, text, expected):
    assert format_steps(load(text)) == expected


@pytest.mark.parametrize(("text", "expected"), RECOGNISED_TEXTS)
def test_notation_is_recognised_where_a_model_is_expected(text, expected):
    assert format_steps(Episodes.from_document(import_model(text.encode()).document)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A, go, B, 2", "A go B 2"),
        ("A, go, B, 1\nB, go, C, 1", "A go B 1; B go C 1"),
        ("from,to,reward\nA,B,0.5\nB,A,1", "A B 1/2; B A 1"),
        ("A, go, 1\nB, go, 2\nT", "A go B 1; B go T 2"),
        ("A, B, A\nB, B, A", "A B 0; B A 0 | B B 0; B A 0"),
        ("0, 1, -1, 1, 0, -1, 2", "0 1 1 -1; 1 0 2 -1"),
        ("0\n1\n1\n0", "0 1 0; 1 1 0; 1 0 0"),
        ("HTTH", "H T 0; T T 0; T H 0"),
        ("[['a', 'b', 'a'], ['b', 'c']]", "a b 0; b a 0 | b c 0"),
        ("S0=0, A0=1, R1=2, S1=1, A1=0, R2=3, S2=2", "0 1 1 2; 1 0 2 3"),
        ("Each step is (s, a, r, s'):\n(0, 1, 1, 0)\n(1, 0, 0, 1)", "0 1 0 1; 1 0 1 0"),
        (
            "0,0,5,1\n1,1,0,2\n2,0,0,3\n3,1,7,4\n4,0,1,0",
            "0 0 1 5; 1 1 2 0; 2 0 3 0; 3 1 4 7; 4 0 0 1",
        ),
    ],
)
def test_text_that_could_be_a_model_is_read_on_request(load, text, expected):
    assert format_steps(load(text)) == expected


@pytest.mark.parametrize(
    ("text", "choices", "expected"),
    [
        ("0,1,1,0\n1,0,0,1", {"column:3": "reward"}, "0 1 0 1; 1 0 1 0"),
        ("Episode 1\n1, 0, 2, 3\n2, 1, 3, 1", {"column:3": "to"}, "1 0 2 3; 2 1 3 1"),
        ("0, 1, 5, 1, 0, 3, 2", {"sequence": "sar"}, "0 1 1 5; 1 0 2 3"),
        ("a, jump, b, jump, a", {"sequence": "sa"}, "a jump b 0; b jump a 0"),
        ("A,0,B,1\nA,1,C,0", {"lines": "episodes"}, "A B 0; B end 1 | A C 1; C end 0"),
        ("B, 1\nB, 1\nB, 0", {"lines": "episodes"}, "B end 1 | B end 1 | B end 0"),
        (
            "q,v,w\n1,1,x\n1,2,y\n2,1,y\n2,2,z",
            {"column:1": "time", "column:3": "from"},
            "x y 0 | y z 0",
        ),
        ("id,date,state\na,01/02/24,x\na,02/01/24,y", {"dates": "day-first"}, "y x 0"),
        ("id,t,state,reward\na,1,x,2\na,2,y,3", {"ending": "truncated"}, "x y 2"),
        ("id,t,state,reward\na,1,x,2\na,2,y,3", {"ending": "terminal"}, "x y 2; y end 3"),
        ("id,month,state\na,March,z\na,Jan,x\na,Feb,y", {"order": "calendar"}, "x y 0; y z 0"),
        ("id,month,state\na,March,z\na,Jan,x\na,Feb,y", {"order": "rows"}, "z x 0; x y 0"),
        (
            "user,date,plan,country\nu1,2024-01-01,free,DE\nu1,2024-02-01,pro,DE",
            {"column:3": "from", "column:4": "ignore"},
            "free pro 0",
        ),
        ("id,t,state,fee\na,1,x,2\na,2,y,", {"column:4": "cost"}, "x y 2"),
        ("sky\nsun\nrain\nsun", {"header": "yes"}, "sun rain 0; rain sun 0"),
        (
            "good, worn, Worn, good, worn",
            {"state:Worn": "merge"},
            "good worn 0; worn worn 0; worn good 0; good worn 0",
        ),
    ],
)
def test_ambiguous_text_needs_a_choice(load, text, choices, expected):
    with pytest.raises(solver.ModelError, match=f"Pass choices=..{next(iter(choices))}"):
        load(text)
    assert format_steps(load(text, choices)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "no steps"),
        ("…", "no steps"),
        ("Episode 1\nA", "no steps"),
        (samples.SIDE_BY_SIDE.replace("A, exit, x, -10", "A, exit, x, ten"), "Line 4 .*“ten”"),
        ("Episode 1\nA, go, B, 1\nB, go, C\nC, go, D, 1", "Line 3, “B, go, C”, has 3 fields"),
        ("Episode 1 Episode 2\nA, go, B, 1 A, go, B, 2\nB, go, T, 3", "Line 3 cannot be divided"),
        ("id,time,state\na,1,x\na,soon,y", "Line 3 has the time “soon”"),
        ("id,time,state\na,1,x\na,2,y,z", "Line 3 has 4 cells"),
        ("state,next state\nA,B\n,C", "Line 3 has no state"),
        ("from,to,probability\nA,B,1", "it is a model"),
        (
            '{"format": "mdp", "version": 1, "discount": 1, "states": [], "transitions": []}',
            "no rec",
        ),
        (b"\x89PNG", "not text"),
    ],
)
def test_invalid_text_is_rejected(load, text, expected):
    with pytest.raises(solver.ModelError, match=expected):
        load(text)


@pytest.mark.parametrize(
    "text",
    [
        "A,go,B,1\nB,go,C,1\nC,go,A,1",
        "A\tgo\tB\t\t-1\nB\tgo\tC\t\t-2",
        "A,B,100\nB,C,100\nC,A,100",
        "A,B,1,-1\nB,C,1,-1\nC,A,1,-1",
        "from,action,to,reward\nA,go,B,1\nB,go,C,-2\nC,go,A,3",
        "Trial 1,Trial 2,0.5\nTrial 1,Trial 1,0.5",
        ",Trial 1,Trial 2\nTrial 1,0,1\nTrial 2,1,0",
        "state,day,night\nday,0,1\nnight,1,0",
        "0,1,0\n0,1,0\n0,0,1",
        "A -> B\nB -> C\nC -> A",
    ],
)
def test_model_is_not_read_as_episodes(text):
    assert "episodes" not in import_model(text.encode()).document


@pytest.mark.parametrize(
    "text",
    [
        "A,B,2\nB,A,3\nA,A,6\nB,B,1",
        "A,B,-1\nB,A,0\nA,B,-1",
        "2,stay,0\n0,go,3\n1,stay,0",
        "from,action,to,time\nA,go,B,3\nB,go,C,2\nC,go,D,5\nA,jump,D,20",
        "u1,2024-01-01,free,DE\nu1,2024-02-01,pro,DE\nu2,2024-01-01,free,US",
    ],
)
def test_table_with_an_unclear_column_needs_a_choice(text):
    with pytest.raises(solver.ModelError, match="Pass choices"):
        import_model(text.encode())


def test_repeated_row_keeps_the_values_of_a_transition_table(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("from,action,to,reward\nB,go,A,6\nB,go,A,6\nB,stop,A,0")
    model = solver.load(path)
    assert model.states == ("B", "A")
    assert not any("start" in state for state in model.document["states"])
    assert solver.evaluate(model).values == pytest.approx([3, 0])
    estimate = solver.load(path, choices={"content": "episodes"})
    assert solver.evaluate(estimate).values[estimate.states.index("B")] == pytest.approx(4)


def test_workbook_keeps_times_of_day_and_episodes_side_by_side(load):
    times = [datetime.fromisoformat(f"2024-01-01T{hour}:00") for hour in ("12", "09", "10")]
    log = build_workbook(
        [["pump", "seen", "mode"], *map(list, zip("ppp", times, "zxy", strict=True))]
    )
    assert format_steps(load(log)) == "x y 0; y z 0"
    sheet = build_workbook(
        [line.split("\t") for line in samples.COURSE_TEXTS["spreadsheet"].splitlines()]
    )
    assert format_steps(load(sheet)) == samples.COURSE_STEPS
    assert len(import_model(sheet, "episodes.xlsx").document["episodes"]) == 4


@pytest.mark.parametrize(
    "name",
    [
        "1",
        "-1",
        "1.0",
        "a, b",
        "(1, 2)",
        'say "hi"',
        "Episode 2",
        "r=2",
        "A → B",
        " x",
        "a\nb",
        "…",
        "NA",
    ],
)
def test_written_text_reads_back(name):
    steps = [Step(name, name, "B", fmpq(1, 3), "go"), Step("B", "", name, fmpq(-2))]
    episodes = Episodes.from_steps([steps, steps[:1]], "min")
    restored = read_recording(format_episodes(episodes)).episodes
    assert (list(restored), restored.objective) == (list(episodes), "min")


@pytest.mark.parametrize(
    "text",
    [
        "state,action,next state,reward\nA,go,B,1\nB,go,C,NaN",
        "episode,state,action,reward\n1,A,go,1\n1,B,go,n/a\n1,C,,NA",
        "episode,state,action,reward\n1,A,go,NA\n1,B,go,NA\n1,C,,2",
    ],
)
def test_missing_reward_of_a_step_is_rejected(load, text):
    with pytest.raises(solver.ModelError, match="Line 3 marks a step's reward as missing"):
        load(text)


def test_irregular_id_does_not_split_an_episode_silently(load):
    log = "id,time,state\n1,1,x\n1,2,y\n{},3,z\n2,1,x\n2,2,z"
    expected = "x y 0; y z 0 | x z 0"
    assert format_steps(load(log.format("\uff11"))) == expected
    with pytest.raises(solver.ModelError, match="the id “NA”"):
        load(log.format("NA"))
    assert format_steps(load(log.format("NA"), {"id:NA": "above"})) == expected


def test_saved_document_keeps_its_episodes(load):
    document = import_model(samples.SIDE_BY_SIDE.encode()).document
    assert format_steps(load(json.dumps(document))) == samples.COURSE_STEPS


@pytest.mark.parametrize("seed", range(FUZZ_FACTOR))
def test_corrupted_text_is_read_or_rejected_with_a_problem(seed):
    rng = random.Random(seed)
    texts = [*samples.COURSE_TEXTS.values(), *samples.LOG_TEXTS.values(), *samples.OTHER_TEXTS]
    insertions = [*"\n\t ,;|()[]{}\"'→…=:-+0²\\$#", "", "Episode 9", "\n\n", "1e999", "NA", "\r"]
    for _ in range(80):
        text = rng.choice(texts)
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(text) + 1)
            text = text[:start] + rng.choice(insertions) + text[start + rng.choice([0, 1, 5, 99]) :]
        with suppress(solver.ModelError):
            assert solver.estimate_model(read_recording(text).episodes, 0.9).states
        with suppress(solver.ModelError):
            import_model(text.encode())
