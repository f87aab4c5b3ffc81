"""Results as CSV, LaTeX and NumPy source, through the export endpoint."""

import csv
import io
import json
import shutil
import subprocess

import numpy as np
import pytest

from solver.examples import example
from solver.reports.endpoint import export_file
from solver.reports.registry import REPORT_FORMATS

STUDENT = example("student-mdp")["model"]
SPECIAL_NAMES = ["=1+1", "a_b & 50%", '"; x', "<b>", "s_1", r"\alpha", "αβ Ω", "[é]--#$^~{", "→ s₂"]


def build_cycle_document(names, discount=0.9):
    """Build a cycle in which each state's reward is its index, and it steps forward or back."""
    transitions = [
        {
            "from": name,
            "action": names[0],
            "to": target,
            "probability": probability,
            "reward": index,
        }
        for index, name in enumerate(names)
        for target, probability in [
            (names[(index + 1) % len(names)], "2/3"),
            (names[index - 1], "1/3"),
        ]
    ]
    states = [{"name": name} for name in names]
    metadata = {"format": "mdp", "version": 1, "discount": discount}
    return metadata | {"states": states, "transitions": transitions}


def request_export(model, name, **options):
    return export_file(json.dumps({"model": model, "format": name, **options}).encode())


def export_text(model, name, **options):
    reply = request_export(model, name, **options)
    assert reply.status == 200, reply.data
    return reply.data.decode("utf-8-sig")


def export_rows(model, name, **options):
    return list(csv.reader(io.StringIO(export_text(model, name, **options))))


def test_csv_reports_match_published_student_mdp_values():
    assert request_export(STUDENT, "values-csv").filename == "student-mdp-values.csv"
    assert export_rows(STUDENT, "values-csv")[:2] == [
        ["state", "value", "action"],
        ["Class 1", "6", "Study"],
    ]
    policy_rows = export_rows(STUDENT, "values-csv", of="policy")
    assert [float(value) for _, value in policy_rows[1:]] == [
        -17 / 13,
        35 / 13,
        96 / 13,
        -30 / 13,
        0,
    ]
    q = export_rows(STUDENT, "q-csv")
    assert len(q) == 1 + 8
    assert ["Class 3", "Study", "10", "yes"] in q
    assert ["Class 3", "Pub", "9.4", "no"] in q
    trace = export_rows(STUDENT, "trace-csv", run={"algorithm": "value_iteration", "sweeps": 3})
    assert [row[:2] for row in trace] == [
        ["sweep", "Class 1"], ["0", "0"], ["1", "-1"], ["2", "-1"], ["3", "6"],
    ]  # fmt: skip


def test_csv_reports_escape_formulas():
    model = build_cycle_document(SPECIAL_NAMES)
    assert [row[0] for row in export_rows(model, "values-csv")[1:]] == ["'=1+1", *SPECIAL_NAMES[1:]]
    assert export_rows(model, "q-csv")[1][:2] == ["'=1+1", "'=1+1"]
    assert export_rows(model, "trace-csv")[0][1:] == ["'=1+1", *SPECIAL_NAMES[1:]]


def test_truncated_trace_adds_unfinished_note():
    reply = request_export(
        STUDENT, "trace-latex", run={"algorithm": "value_iteration", "sweeps": 1}
    )
    assert [note["code"] for note in reply.notes] == ["unfinished"]
    assert "1 & -1 & 0 & 10 & 0 & 0 \\\\\n\\hline v_* & 6 & 8 & 10 & 6 & 0" in reply.data.decode()


def test_latex_uses_fractions_unless_decimals_are_requested():
    matrices = export_text(STUDENT, "matrices-latex", of="policy")
    assert r"\frac{1}{10} & \frac{1}{5} & \frac{1}{5} & 0 & \frac{1}{2}" in matrices
    assert r"\frac{96}{13}" in matrices
    system = export_text(STUDENT, "system-latex", of="policy", places=2)
    assert "-0.1 & -0.2 & 0.8 & 0 & -0.5" in system
    assert "7.38 " in system


@pytest.mark.parametrize(
    ("reward", "places", "expected"),
    [
        ("31/200", 2, "0.16"),
        ("-31/200", 2, "-0.16"),
        # The nearest float is that of 0.155.
        ("15499999999999999999/100000000000000000000", 2, "0.15"),
        ("123456789125/1000", 2, "123456789.13"),
        ("1000000000005/10000000000000", 12, "0.100000000001"),
        ("200/3", 15, "66.666666666666667"),
        ("29/20000", 2, r"1.5 \times 10^{-3}"),
        ("1000000500", 2, r"1.000001 \times 10^{9}"),
    ],
)
def test_latex_rounds_the_exact_fraction_half_away_from_zero(reward, places, expected):
    """With γ = 0, both R and v are `reward`."""
    document = build_cycle_document(["a"], discount=0)
    document["transitions"] = [{"from": "a", "to": "a", "reward": reward}]
    assert export_text(document, "matrices-latex", places=places).count(f"\n{expected}\n") == 2


def test_infinite_values_are_exported_as_infinity():
    unbounded_document = build_cycle_document(["a", "b", "c"], discount=1)
    assert export_rows(unbounded_document, "values-csv")[1][1] == "inf"
    assert r"\infty" in export_text(unbounded_document, "system-latex")


def test_numpy_source_executes_and_preserves_names():
    namespace = {}
    exec(export_text(build_cycle_document(SPECIAL_NAMES, discount=0), "matrices-numpy"), namespace)
    assert namespace["states"] == SPECIAL_NAMES
    np.testing.assert_allclose(namespace["v"], range(len(SPECIAL_NAMES)))


def test_latex_export_reports_size_limit_and_unicode_names():
    assert (
        request_export(build_cycle_document([f"s{n}" for n in range(101)]), "system-latex").status
        == 413
    )
    assert not request_export(build_cycle_document(SPECIAL_NAMES), "system-latex").notes
    (note,) = request_export(build_cycle_document(["a", "b", "дом"]), "system-latex").notes
    assert "XeLaTeX" in note["message"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX Live")
def test_all_latex_compiles_and_fits_the_page(tmp_path):
    models = (
        STUDENT,
        build_cycle_document([*SPECIAL_NAMES, *(f"room {n}" for n in range(11))], discount=0.7),
    )
    body = "".join(
        export_text(model, name) for model in models for name in REPORT_FORMATS if "latex" in name
    )
    body += export_text(build_cycle_document([f"s_{n}" for n in range(50)]), "system-latex")
    preamble = r"\documentclass{article}\usepackage{amsmath,graphicx}\begin{document}"
    (tmp_path / "all.tex").write_text(f"{preamble}\n{body}\\end{{document}}", "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "all.tex"]
    status = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).returncode
    log = (tmp_path / "all.log").read_text("latin-1")
    assert status == 0, log
    assert "Overfull" not in log
    assert "Missing character" not in log
