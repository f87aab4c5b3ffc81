"""File import and export. Expected values are hand-computed."""

import json
import re
import shutil
import struct
import subprocess
from xml.etree import ElementTree as ET

import pytest
from playwright.sync_api import expect

from tests.browser.app_page import (
    download_file,
    expect_values,
    extract_svg_texts,
    get_button,
    get_field,
    get_state,
    open_document,
    open_student_mdp,
    read_drafts,
)
from tests.browser.transfers import DISPATCH_TRANSFER_EVENT, drop_file, paste_text

SVG = "{http://www.w3.org/2000/svg}"
# State names and their rendered text.
RENDERED_NAMES = {
    "=1+1": "=1+1",
    "a_b & 50%": "a_b & 50%",
    '"; x': '"; x',
    "<b>": "<b>",
    "s_1": "s1",
    r"\alpha": "α",
    "Ωμέγα": "Ωμέγα",
    "[#$~}漢": "[#$~}漢",
}


def open_ring(page):
    """Open a cycle with reward 2 and γ = 1/2: every value is 4, and 2 after one sweep."""
    names = list(RENDERED_NAMES)
    transitions = [
        {"from": name, "action": names[i - 3], "to": names[i - 1], "reward": 2}
        for i, name in enumerate(names)
    ]
    open_document(page, [{"name": name} for name in names], transitions, title="<b> & 50%")
    expect_values(page, {"<b>": "4"})


@pytest.mark.charts
@pytest.mark.slow
def test_exported_figure_charts_and_results_match_display(page):
    page.emulate_media(color_scheme="dark")
    open_ring(page)
    assert "sweep" in extract_svg_texts(download_file(page, "Save the chart as SVG"))

    get_state(page, "<b>").click()
    page.keyboard.press("Control+e")
    svg = download_file(page, "Figure as SVG")
    assert set(extract_svg_texts(svg)) >= set(RENDERED_NAMES.values())
    assert extract_svg_texts(svg).count("4") == len(RENDERED_NAMES)
    root = ET.fromstring(svg)
    # One outline per state, in the light theme's stroke colour, without hit areas or selection.
    assert [rect.get("stroke") for rect in root.iter(f"{SVG}rect")] == ["#1c2233"] * len(
        RENDERED_NAMES
    )
    assert root.find(f"{SVG}style").text.count("base64,d09GMg") == 2  # Latin and Greek
    size = struct.unpack(">II", download_file(page, "Figure as PNG")[16:24])
    assert size == (3 * int(root.get("width")), 3 * int(root.get("height")))
    assert re.search(r"<b>,4\b", download_file(page, "Values as CSV").decode())
    download_file(page, "Model as .mdp")
    expect(
        page.get_by_role("dialog").get_by_role("status").locator(".callout").first
    ).to_be_visible()

    page.goto("/?sweep=1&revealed=s_1")
    expect_values(page, {"s_1": "2"})
    page.keyboard.press("Control+e")
    texts = extract_svg_texts(download_file(page, "Figure as SVG"))
    assert (texts.count("2"), texts.count("?"), texts.count("4")) == (1, len(RENDERED_NAMES) - 1, 0)
    assert download_file(page, "Figure as TikZ").count(rb"\textbf{?}") == len(RENDERED_NAMES) - 1
    expect(get_button(page, "Values as CSV")).to_have_count(0)
    expect(get_button(page, "Model as Python")).to_have_count(0)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX Live")
@pytest.mark.slow
def test_tikz_export_compiles_for_graph_grid_and_formulas(page, new_context, tmp_path):
    rewards = ["sqrt(α)/2^x_1", "if(α <= 1 and not x_1 != 2, 25%, mod(3, 2))", "abs(floor(цена))"]
    rewards += ["min(ceil(α), exp(1), log(2))", "max_gain"]
    formula_page = new_context().new_page()
    open_document(
        formula_page,
        [{"name": f"f{index}"} for index in range(len(rewards) + 1)],
        [
            {"from": f"f{index}", "to": f"f{index + 1}", "reward": reward}
            for index, reward in enumerate(rewards)
        ],
        parameters={name: {"value": 1} for name in ("α", "x_1", "цена", "max_gain")},
    )
    expect(formula_page.get_by_role("main")).to_contain_text("√")
    formula_page.keyboard.press("Control+e")
    formulas = download_file(formula_page, "Figure as TikZ").decode()
    assert r"\sqrt{\alpha" in formulas
    open_ring(page)
    page.keyboard.press("Control+e")
    graph = download_file(page, "Figure as TikZ").decode()
    assert re.search(r"\\draw\[outcome=1\] \(s-1-[\w-]+\) .* \(b\);", graph)
    page.goto("/examples/grid-5x5?values=optimal")
    expect_values(page, {"r1c3": "21.98"})
    page.keyboard.press("Control+e")
    grid = download_file(page, "Figure as TikZ").decode()

    # Compile the figures in one document, so that LaTeX runs once.
    preamble = graph.split(r"\begin{document}")[0]
    bodies = [re.split(r"\\(?:begin|end)\{document\}", text)[1] for text in (formulas, graph, grid)]
    combined_source = "\n".join([preamble, r"\begin{document}", *bodies, r"\end{document}"])
    (tmp_path / "figures.tex").write_text(combined_source, "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "figures.tex"]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert process.returncode == 0, process.stdout.decode("latin-1")
    text = subprocess.check_output(["pdftotext", "figures.pdf", "-"], cwd=tmp_path).decode()
    for expected_text in "=1+1", "b&50%", '";x', "<b>", "α", "24.42", "√":
        assert expected_text in text.replace(" ", "")


def test_imported_file_is_previewed_then_opened_as_new_draft(page):
    open_student_mdp(page)
    dialog = page.get_by_role("dialog")
    drop_file(page, "broken.json", '{"format": "mdp",\n oops')
    expect(dialog.get_by_role("list", name="Problems")).to_contain_text("line 2", ignore_case=True)
    expect(get_button(page, "Open as a new diagram")).to_be_disabled()

    drop_file(page, "loop.csv", "from;to;probability;reward\nA;A;1;1,5\n")
    expect(dialog).to_contain_text("1 state, no actions, 1 transition")
    expect(dialog.get_by_role("list", name="Notes")).to_contain_text("0.9")
    get_field(page, "Discount to open with").fill("1/2")
    get_button(page, "Open as a new diagram").click()
    expect_values(page, {"A": "3"})

    paste_text(page, "\tsun\train\nsun\t0.9\t0.5\nrain\t0.1\t0.5\n")
    expect(get_button(page, "Open to fix")).to_be_enabled()
    dialog.get_by_role("radio", name="Transpose").check()
    get_button(page, "Open as a new diagram").click()
    expect(page.get_by_label(re.compile(r"^Transition from sun to rain.*0\.1"))).to_be_visible()
    expect(dialog).to_be_hidden()

    position = {"x": 123, "y": -45}
    invalid_model = {"format": "mdp", "version": 1, "discount": 0.5, "states": [{"name": "B"}]}
    invalid_model["transitions"] = [{"from": "B", "to": "B", "probability": 0.3}]
    invalid_model["layout"] = {"states": {"B": position}}
    page.keyboard.press("Alt+o")
    file = {"name": "b.json", "mimeType": "", "buffer": json.dumps(invalid_model).encode()}
    dialog.locator("input[type=file]").set_input_files(file)
    get_button(page, "Open to fix").click()
    expect(get_state(page, "B")).to_be_visible()
    expect(page.get_by_role("list", name="Problems")).to_contain_text("0.3")
    page.keyboard.press("Control+e")
    assert json.loads(download_file(page, "Model as JSON"))["layout"]["states"] == {"B": position}
    assert len(read_drafts(page)) == 3


def test_ambiguous_file_opens_only_after_its_questions_are_answered(page):
    open_student_mdp(page)
    dialog = page.get_by_role("dialog")
    rows = "working,run,wroking,2\nworking,repair,working,9\n"
    drop_file(page, "machine.csv", f"γ = 1/2\nstate,action,next,fee\n{rows}")
    expect(dialog.get_by_role("table", name="Columns")).to_contain_text("repair")
    expect(dialog.get_by_label("Role of column 3")).to_have_value("to")
    expect(get_button(page, "Open as a new diagram")).to_be_disabled()

    dialog.get_by_label("Role of column 4").select_option("Cost")
    dialog.get_by_role("radio", name="Keep two states").check()
    expect(dialog).to_contain_text("2 states")
    dialog.get_by_role("radio", name="Read “wroking” as “working”").check()
    expect(dialog).to_contain_text("1 state, 2 actions, 2 transitions, costs to minimise")
    get_button(page, "Open as a new diagram").click()
    expect_values(page, {"working": "11"})  # The uniform policy: (2 + 9) / 2 / (1 - γ).

    page.get_by_role("tab", name="Table").click()
    page.get_by_role("gridcell").last.click()
    page.evaluate(
        DISPATCH_TRANSFER_EVENT.replace("document.body", "document.activeElement"),
        ["paste", "from\tto\nIdle\tidle", None],
    )
    expect(page.get_by_role("radio", name="Keep two states")).to_be_visible()
    page.get_by_role("radio", name="Read “idle” as “Idle”").click()
    expect(page.get_by_role("alert")).to_contain_text("Added 1 row.")
