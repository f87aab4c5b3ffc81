"""Reachability on the page.

From "dock", "sail" arrives with probability p and otherwise sinks, and "row" arrives with 1/2 and
otherwise goes to "reef", which returns to "dock" or sinks with 1/2 each. So rowing arrives with
probability 2/3, and the uniform policy with (p/2 + 1/4)/(7/8).
"""

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import find_serious_violations
from tests.browser.app_page import (
    expect_values,
    get_button,
    get_messages,
    get_row_cells,
    join_as_student,
    open_document,
    read_drafts,
    submit_field,
)
from tests.browser.canvas import Canvas
from tests.servers import wait_until
from tests.solver.documents import build_document

VOYAGE = build_document(
    [
        ("dock", "sail", "port", "p"),
        ("dock", "sail", "sunk", "1 - p"),
        ("dock", "row", "port", "1/2"),
        ("dock", "row", "reef", "1/2"),
        ("reef", None, "dock", "1/2"),
        ("reef", None, "sunk", "1/2"),
        ("port", None, "dock"),
    ]
)
POSITIONS = {"dock": (0, 0), "port": (520, -120), "reef": (160, 300), "sunk": (520, 200)}


def open_voyage(page):
    open_document(
        page,
        [{"name": name, "start": name == "dock"} for name in POSITIONS],
        VOYAGE["transitions"],
        parameters={"p": {"value": "0.9", "min": 0, "max": 1}},
        layout={"states": {name: {"x": x, "y": y} for name, (x, y) in POSITIONS.items()}},
    )
    expect_values(page, {"dock": "0"})
    return Canvas(page)


def apply_selection_command(canvas, state, label):
    canvas.click(canvas.get_state(state))
    canvas.page.get_by_role("toolbar", name="Selection").get_by_label(label).click()


@pytest.mark.slow
def test_selected_states_are_reached_without_syntax(page):
    canvas, panel = open_voyage(page), page.get_by_role("tabpanel")
    apply_selection_command(canvas, "port", "Reach these")
    expect_values(page, {"dock": "0.8", "reef": "0.4", "port": "1", "sunk": "0"})
    expect(get_row_cells(page, "Reachability", "dock")).to_have_text(["4/5", "9/10", "2/3"])
    expect(page.get_by_role("img", name="Target: port")).to_be_visible()

    get_button(page, "At worst").click()
    expect_values(page, {"dock": "0.67"})
    expect(panel).to_contain_text("From the start: 2/3 ≈ 0.666667")
    get_button(page, "At best").click()
    expect(panel.get_by_role("region", name="Values")).to_contain_text("dock: sail")
    expect(page.get_by_label("p = 2/3: dock switches from row to sail")).to_be_visible()
    canvas.click(canvas.get_state("dock"))
    expect(panel.get_by_role("figure", name="Bellman equation")).to_contain_text("sail")
    assert find_serious_violations(page) == []

    submit_field(page, "Value of p", "0.1")
    for expected in ("0", "0.5", "0.5", "0.63"):
        get_button(page, "Next step").click()
        expect_values(page, {"dock": expected})
    expect(get_messages(page)).to_contain_text("Sweep 3 (at most 3 steps)")
    submit_field(page, "Within this many steps", "3")
    expect(panel).to_contain_text("From the start: 5/8 = 0.625")
    apply_selection_command(canvas, "reef", "Avoid these")
    expect_values(page, {"dock": "0.5", "reef": "0"})

    canvas.edit_label(canvas.get_state("port"), "harbour")
    expect(get_messages(page)).to_contain_text("reaching harbour without visiting reef within 3")
    get_button(page, "Steps").click()
    expect_values(page, {"dock": "∞", "harbour": "0"})
    expect(panel).to_contain_text("Every policy can miss the targets")

    submit_field(page, "Save the targets as a label", "home")
    wait_until(lambda: read_drafts(page)[0]["model"].get("labels") == {"home": ["harbour"]})
    submit_field(page, "Property", 'P>=0.1 [F "home"]')
    expect(panel).to_contain_text("From the start: true")
    submit_field(page, "Property", 'P=? [F "away"]')
    expect(panel.get_by_role("alert")).to_contain_text("away")


def test_terminal_mark_deletes_transitions_and_a_target_keeps_them(page):
    rows = [("sun", None, "sun", "3/4"), ("sun", None, "rain", "1/4"), ("rain", None, "sun")]
    open_document(page, [{"name": "sun"}, {"name": "rain"}], build_document(rows)["transitions"])
    canvas = Canvas(page)
    expect_values(page, {"sun": "0.8"})
    apply_selection_command(canvas, "rain", "Terminal state")
    expect(canvas.get_arrow("rain", "sun")).to_have_count(0)
    expect_values(page, {"sun": "0", "rain": "1"})
    expect(page.get_by_text("Deleted 1 transition, since a terminal state")).to_be_visible()
    get_button(page, "Undo this").click()
    expect_values(page, {"sun": "0.8"})
    apply_selection_command(canvas, "rain", "Reach these")
    get_button(page, "Steps").click()
    expect_values(page, {"sun": "4", "rain": "0"})
    expect(canvas.get_arrow("rain", "sun")).to_be_attached()
    for expected in ("0", "1", "1.75"):
        get_button(page, "Next step").click()
        expect_values(page, {"sun": expected})


@pytest.mark.slow
def test_linked_question_is_projected_and_followed(page, new_context):
    page.goto("/examples/gamblers-ruin?analysis=reachability&column=values&reach=0")
    expect_values(page, {"1": "0.79", "2": "0.47"})
    get_button(page, "Present").click()
    student = join_as_student(page, new_context())
    for viewer in (page, student):
        expect(viewer.get_by_text("15/19 ≈ 0.789474")).to_be_visible()
        expect(viewer.get_by_role("img", name="Target: 0")).to_be_visible()
    page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    expect_values(student, {"1": "0.6", "2": "0"})
