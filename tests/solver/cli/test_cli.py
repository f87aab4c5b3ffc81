"""mdpboard solve and convert, run in this process."""

import gc
import json
import re
import subprocess
import sys
from fractions import Fraction

import pytest
from typer.testing import CliRunner

import solver
from mdpsite.command import app
from solver.endpoints import handle_request
from solver.examples import example
from tests.servers import REPOSITORY_ROOT

STUDENT = example("student-mdp")["model"]


@pytest.fixture
def run_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "student.json").write_text(json.dumps(STUDENT))
    yield lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False, color=True)
    gc.unfreeze()
    gc.enable()


def write_self_loop_model(path, names, **transition):
    loops = [{"from": name, "action": name, "to": name, "reward": 1} | transition for name in names]
    metadata = {"format": "mdp", "version": 1, "title": names[0], "discount": 0.25}
    states = [{"name": name} for name in names]
    path.write_text(json.dumps(metadata | {"states": states, "transitions": loops}))


def test_solve_table_matches_published_values_and_docs(run_command):
    result = run_command("solve", "student.json")
    assert (result.exit_code, result.stderr) == (0, "")
    assert "Class 3              10  Study               7.384615" in result.stdout
    assert re.sub(r"\x1b\[\dm", "", result.stdout) in (
        REPOSITORY_ROOT / "docs/command-line.md"
    ).read_text("utf-8")


def test_json_output_equals_api_response(run_command):
    result = run_command("solve", "student.json", "--json", "--discount", "1/2")
    request = json.dumps({"model": STUDENT | {"discount": 0.5}}).encode()
    assert result.stdout_bytes == handle_request("solve", request)[1] + b"\n"


def test_notes_are_written_to_stderr(run_command, tmp_path):
    (tmp_path / "coin.csv").write_text("from,to,probability,reward\na,a,1,1\n")
    result = run_command("solve", "coin.csv", "--json")
    assert json.loads(result.stdout)["optimal"]["exact"] == {"a": "10"}
    assert result.stderr.count("γ = 0.9") == 1


def test_names_are_escaped_and_markup_is_not_interpreted(run_command, tmp_path):
    write_self_loop_model(tmp_path / "names.json", ["\x1b[2Jx", "[/bold] :smile:", "日本"])
    caption, _, _, *rows = run_command("solve", "names.json").stdout.splitlines()
    assert caption.startswith(r"\x1b[2Jx: 3 states")
    assert rows == [
        r"\x1b[2Jx         1.333333      4/3  \x1b[2Jx",
        r"[/bold] :smile:  1.333333      4/3  [/bold] :smile:",
        r"日本             1.333333      4/3  日本",
    ]


def test_all_validation_errors_are_printed(run_command, tmp_path):
    write_self_loop_model(tmp_path / "sums.json", ["a", "\x07b"], probability=0.7)
    result = run_command("solve", "sums.json", "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    first, second = result.stderr.splitlines()
    assert "sums.json: In state a" in first
    assert r"In state \x07b" in second


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["solve", "absent.json"], 1, "absent.json: No such file"),
        (["solve", "student.json", "--discount", "1.5"], 1, "1.5"),
        (["convert", "student.json", "absent/out.json"], 1, "out.json: No such file"),
        (["convert", "student.json", "out.pdf"], 2, ".json"),
        (["open", "absent.json", "--port", "0", "--no-browser"], 1, "No such file"),
    ],
)
def test_failure_sets_exit_code_and_reports_cause(run_command, arguments, status, cause):
    result = run_command(*arguments)
    assert result.exit_code == status
    assert cause in result.stderr


@pytest.mark.parametrize("target", ["out.mdp.json", "out.csv", "OUT.TSV", "out.npz", "out.dot"])
def test_convert_preserves_values(run_command, tmp_path, target):
    assert run_command("convert", "student.json", target).exit_code == 0
    assert solver.evaluate(solver.load(target)).exact["Class 3"] == Fraction(96, 13)
    assert (b"from\taction\tto" in (tmp_path / target).read_bytes()) == (target == "OUT.TSV")


def test_failed_conversion_does_not_modify_target(run_command, tmp_path):
    write_self_loop_model(tmp_path / "sums.json", ["a"], probability=0.7)
    assert run_command("convert", "sums.json", "student.json").exit_code == 1
    assert json.loads((tmp_path / "student.json").read_text()) == STUDENT


def test_solve_does_not_import_django_or_unused_libraries():
    file = "solver/examples/student-mdp.mdp.json"
    command = [sys.executable, "-X", "importtime", "-m", "mdpsite", "solve", file]
    result = subprocess.run(
        command, cwd=REPOSITORY_ROOT, capture_output=True, text=True, check=True
    )
    imported_modules = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "numpy" in imported_modules
    assert not imported_modules & {"bs4", "django", "numba", "openpyxl", "plotly", "rich.console"}


def test_question_is_answered_with_choose_and_error_prints_notes(run_command, tmp_path):
    (tmp_path / "a.csv").write_text("from,to,fee\nA,A,2")
    result = run_command("solve", "a.csv")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "--choose column:3=VALUE" in result.stderr
    assert re.search(r"A +20\b", run_command("solve", "a.csv", "--choose", "column:3=cost").stdout)
    assert "v(A) = 20" in run_command("symbolic", "a.csv", "--choose", "column:3=cost").stdout
    for command in (["thresholds", "a.csv", "p"], ["sensitivity", "a.csv"]):
        assert "parameter" in run_command(*command, "--choose", "column:3=cost").stderr
    (tmp_path / "b.csv").write_text("Week 3\nfrom,to,p\nA,A,0.5")
    assert "Line 1 was left out" in run_command("solve", "b.csv").stderr


def test_rules_are_solved_and_converted(run_command, tmp_path):
    document = example("queue-admission")["model"]
    (tmp_path / "queue.json").write_text(json.dumps(document))
    assert run_command("convert", "queue.json", "queue.csv").exit_code == 0
    from_rules, from_table = (
        json.loads(run_command("solve", name, "--json").stdout)["optimal"]
        for name in ("queue.json", "queue.csv")
    )
    assert from_rules["actions"]["jobs=3"] == ["refuse"]
    assert from_table["values"] == pytest.approx(from_rules["values"])
    assert "jobs=10" in run_command("solve", "queue.json").stdout


def test_chain_prints_textbook_results_without_discount(run_command, tmp_path):
    (tmp_path / "walk.json").write_text(json.dumps(example("drunkards-walk")["model"]))
    output = run_command("chain", "walk.json", "--matrices", "--steps", "2").stdout
    assert re.search(r"0 +absorbing +1/2 +1/4\n", output)
    assert re.search(r"Fundamental matrix\n\n.*\n1 +3/2 +1 +1/2\n", output)
    solve_output = run_command("solve", "walk.json").stdout
    assert "Stationary" in solve_output
    assert "γ" not in solve_output
    assert r"(I - Q)\, N = I" in run_command("chain", "walk.json", "--latex").stdout
    response = json.loads(run_command("chain", "student.json", "--optimal", "--json").stdout)
    assert response["steps_to_absorption"]["exact"] == ["3", "2", "1", "4", "0"]


def test_check_prints_the_answer_as_in_the_docs(run_command, tmp_path):
    (tmp_path / "ruin.json").write_text(json.dumps(example("gamblers-ruin")["model"]))
    arguments = "ruin.json", 'P=? [F "3"]'
    result = run_command("check", *arguments)
    assert "From the start: 0.210526" in result.stdout
    docs = (REPOSITORY_ROOT / "docs/command-line.md").read_text("utf-8")
    assert re.sub(r"\x1b\[\dm", "", result.stdout) in docs
    response = json.loads(run_command("check", *arguments, "--set", "p=1/2", "--json").stdout)
    assert response["exact_value"] == "1/3"
    result = run_command("symbolic", "ruin.json", "--property", 'P=? [F<=2 "3"]')
    assert "v(1) = p^2\n" in result.stdout
    result = run_command("check", "ruin.json", 'P=? [G "3"]')
    assert (result.exit_code, result.stdout) == (1, "")
