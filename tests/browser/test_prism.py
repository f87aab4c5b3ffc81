"""PRISM models on the page: pasting, editing, constants as sliders, charts, files and export.

The expected values are hand-computed, under the uniform policy.
"""

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import find_serious_violations
from tests.browser.app_page import (
    download_file,
    expect_values,
    get_button,
    get_field,
    get_slider,
    get_state,
    open_document,
    open_student_mdp,
    read_drafts,
    run_command,
    submit_field,
)
from tests.browser.charts import get_plot
from tests.browser.transfers import drop_file, paste_text
from tests.servers import wait_until
from tests.solver.prism.models import WALK
from tests.solver.prism.test_files import PRISM_FILES


@pytest.mark.charts
@pytest.mark.slow
def test_pasted_model_is_edited_varied_and_exported(page):
    open_student_mdp(page)
    paste_text(page, WALK)
    expect(page.get_by_role("list", name="Problems")).to_contain_text("“N” has no value")
    submit_field(page, "Discount to open with", "0.5")
    get_button(page, "Open to fix").click()
    page.get_by_role("tab", name="PRISM").click()
    panel, editor = page.get_by_role("tabpanel"), get_field(page, "PRISM model")
    expect(editor.locator(".cm-lintRange-error")).to_have_text("N")
    panel.get_by_role("button", name="Add a slider for N").click()
    # The uniform policy earns 2 a step, and moves with probability 3/4.
    expect_values(page, {"x=1": "2.29", "x=2": "0"})
    get_slider(page, "p").fill("1")
    expect_values(page, {"x=0": "3", "x=1": "2"})

    get_button(page, "Add a slider for price").click()
    get_slider(page, "price").fill("5")
    expect_values(page, {"x=1": "3"})
    page.get_by_role("combobox", name="Rewards").select_option(label="steps")
    expect_values(page, {"x=0": "1.5", "x=1": "1"})
    assert not find_serious_violations(page)

    editor.press("Control+End")
    page.keyboard.insert_text("module coin y : [0..20]; [] y<20 -> (y'=y+1); endmodule")
    expect(panel).to_contain_text("63 states")
    expect(get_plot(page, "Values")).to_be_visible()
    page.keyboard.press("Control+z")
    expect(get_state(page, "x=0")).to_be_visible()

    page.reload()
    expect_values(page, {"x=0": "1.5"})
    [model] = (draft["model"] for draft in read_drafts(page) if "prism" in draft["model"])
    assert (model["states"], model["reward_structure"]) == ([], "steps")
    page.keyboard.press("Control+e")
    text = download_file(page, "Model as PRISM").decode()
    assert "const int N = 2;\nconst double p = 1; // The coin.\nconst int price = 5;" in text


def test_labels_are_targets_and_remain_in_a_converted_drawing(page):
    open_document(page, [], [], prism=WALK, parameters={"N": {"value": 2}})
    expect_values(page, {"x=2": "0"})
    page.get_by_role("tab", name="Analyse").click()
    page.get_by_role("combobox", name="Analysis").select_option(label="Reachability")
    expect(get_button(page, "Remove x=2")).to_be_visible()
    submit_field(page, "Property", 'Pmin=? [F<=2 "home"]')
    expect_values(page, {"x=0": "0.25", "x=1": "0.75"})
    run_command(page, "Convert to states and transitions")
    wait_until(lambda: "prism" not in read_drafts(page)[0]["model"])
    assert read_drafts(page)[0]["model"]["labels"] == {"home": ["x=2"]}
    expect_values(page, {"x=0": "0.25", "x=1": "0.75"})


def test_explicit_files_open_together_and_other_models_are_refused(page):
    open_student_mdp(page)
    dialog = page.get_by_role("dialog")
    drop_file(page, "queue.sm", "ctmc\nmodule m x : bool; endmodule")
    expect(dialog).to_contain_text("continuous-time Markov chain (ctmc) is not supported")
    files = [
        {"name": name, "mimeType": "", "buffer": text.encode()}
        for name, text in PRISM_FILES.items()
    ]
    dialog.locator("input[type=file]").set_input_files(files)
    get_button(page, "Open as a new diagram").click()
    # State 1 earns 7 for ever, at γ = 0.9.
    expect_values(page, {"1": "70"})
