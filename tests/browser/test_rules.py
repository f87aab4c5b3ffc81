"""Rule models on the page: the editor, the state charts and conversion; and the grid's moves.

The small model's values are hand-computed. The gambler's and Jack's are Sutton and Barto's
(examples 4.3 and 4.2), as is the windy gridworld's shortest path (example 6.5, exercise 6.9).
"""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import find_serious_violations
from tests.browser.app_page import (
    download_file,
    expect_values,
    extract_svg_texts,
    get_button,
    get_field,
    get_state,
    join_as_student,
    open_document,
    read_drafts,
    run_command,
    submit_field,
)
from tests.browser.charts import get_plot
from tests.browser.persistence import SharedDiagram, expect_save_state

# With γ = 1/2, a reward of r a step gives v(x=1) = r and v(x=0) = 1.5 r.

CORRIDOR = "state x in 0..2\nterminal x == 2\nnext x = x + 1\nreward 4"
SLOW_TIMEOUT_MS = 60_000

READ_POINTS = """(plot, name) => plot.data.flatMap(({ x, y, z, customdata }) =>
  customdata.flatMap((entry, i) =>
    z ? (entry.includes(name) ? [z[i][entry.indexOf(name)]] : []) : entry === name ? [y[i]] : []))
"""
LOCATE_POINT = """(plot, [x, y]) => {
  const { xaxis, yaxis } = plot._fullLayout;
  const box = plot.querySelector(".nsewdrag").getBoundingClientRect();
  return [
    box.left + (box.width * xaxis.d2p(x)) / xaxis._length,
    box.top + (box.height * yaxis.d2p(y)) / yaxis._length,
  ];
}"""


def expect_points(page, label, state, expected, tolerance=1e-6):
    """Wait until the chart `label` has exactly the numbers `expected` for `state`."""
    page.wait_for_function(
        f"""([label, state, expected, tolerance]) => {{
          const plot = document.querySelector(`main [aria-label="${{label}}"] .js-plotly-plot`);
          const points = plot?.data && ({READ_POINTS})(plot, state);
          return points?.length === expected.length &&
            points.every((point, i) => Math.abs(point - expected[i]) <= tolerance);
        }}""",
        arg=[label, state, expected, tolerance],
        timeout=SLOW_TIMEOUT_MS,
    )


def click_point(page, label, x, y):
    position = get_plot(page, label).evaluate(LOCATE_POINT, [x, y])
    page.mouse.move(*position, steps=3)
    expect(get_plot(page, label).locator(".hovertext")).to_be_visible()
    page.mouse.click(*position)


def open_rules(page, rules):
    open_document(page, [], [], query="?tab=rules", rules=rules)
    return get_field(page, "Rules")


@pytest.mark.slow
def test_mistake_is_marked_and_survives_reload_and_undo(page):
    editor = open_rules(page, CORRIDOR)
    expect_values(page, {"x=0": "6", "x=1": "4"})
    expect(editor.locator(".rule-keyword").first).to_have_text("state")
    # CodeMirror's own style sheet applies only if it has the page's nonce.
    expect(page.locator(".cm-scroller")).to_have_css("display", "flex")
    assert not find_serious_violations(page)

    editor.click()
    page.keyboard.press("Control+End")
    page.keyboard.type("\nrew")
    expect(page.get_by_role("option", selected=True)).to_contain_text("reward")
    page.get_by_role("option", selected=True).click()
    page.keyboard.type("2 * bonus")
    expect(editor.locator(".cm-line").nth(4).locator(".cm-lintRange-error")).to_have_text("bonus")
    expect(page.get_by_role("list", name="Problems")).to_contain_text("bonus")
    expect(get_state(page, "x=0")).not_to_have_attribute("aria-label", re.compile("value"))

    expect_save_state(page, "Saved")
    page.reload()
    expect(editor.locator(".cm-lintRange-error")).to_have_text("bonus")
    [draft] = read_drafts(page)
    assert draft["model"]["rules"] == f"{CORRIDOR}\nreward 2 * bonus"

    editor.click()
    page.keyboard.press("Control+End")
    page.keyboard.press("Control+Shift+ArrowLeft")
    page.keyboard.type("3")
    expect_values(page, {"x=0": "15", "x=1": "10"})
    expect(editor.locator(".cm-lintRange-error")).to_have_count(0)
    page.keyboard.press("Control+z")
    expect(editor.locator(".cm-lintRange-error")).to_have_text("bonus")
    get_button(page, "Add a slider for bonus").click()
    submit_field(page, "Value of bonus", "1")
    expect_values(page, {"x=0": "9", "x=1": "6"})
    expect_save_state(page, "Saved")
    [draft] = read_drafts(page)
    assert draft["model"]["states"] == draft["model"]["transitions"] == []


def test_generated_graph_is_read_only_until_converted(page):
    open_rules(page, CORRIDOR)
    get_state(page, "x=1").dblclick()
    page.keyboard.press("Delete")
    page.get_by_role("tab", name="Values").click()
    expect(get_field(page, "Reward of the state")).not_to_be_editable()
    expect_values(page, {"x=0": "6", "x=1": "4"})

    run_command(page, "Convert to states and transitions")
    expect(page.get_by_role("tab", name="Rules")).to_have_count(0)
    submit_field(page, "Reward of the state", "2")
    expect_values(page, {"x=0": "7", "x=1": "6"})
    expect_save_state(page, "Saved")
    [draft] = read_drafts(page)
    assert "rules" not in draft["model"]
    assert len(draft["model"]["transitions"]) == 2

    for _ in range(2):
        get_button(page, "Undo").click()
    expect(page.get_by_role("tab", name="Rules")).to_be_visible()
    expect_values(page, {"x=0": "6", "x=1": "4"})


def test_new_offers_templates_and_viewers_cannot_type(page, api):
    model = {"format": "mdp", "version": 1, "discount": 0.5, "states": [], "transitions": []}
    page.goto(SharedDiagram(api, model | {"rules": CORRIDOR}).view_link + "?tab=rules")
    editor = get_field(page, "Rules")
    editor.click()
    page.keyboard.type("99")
    expect(editor).to_have_text(CORRIDOR.replace("\n", ""))
    expect(get_button(page, "Convert to states and transitions")).to_have_count(0)

    get_button(page, "New").click()
    get_button(page, "New model from rules").click()
    page.get_by_role("dialog").get_by_role("link", name="A walk on a line").click()
    expect(editor).to_contain_text("state")
    expect(page.get_by_text(re.compile(r"\d states, .* transitions\."))).to_be_visible()


@pytest.mark.charts
@pytest.mark.slow
def test_gambler_charts_follow_sweeps_in_projection_and_room(page, new_context):
    page.goto("/examples/gambler?values=optimal")
    # Bold play: v(50) = p, v(25) = p², and at 51 the stakes 1 and 49 tie.
    expect_points(page, "Values by state", "capital=50", [0.4])
    expect_points(page, "Policy by state", "capital=51", [1, 49])
    with page.expect_download() as download:
        get_button(page.get_by_role("main"), "Save the chart as SVG").first.click()
    assert "capital" in download.value.path().read_text()
    submit_field(page, "Value of p", "0.25")
    expect_points(page, "Values by state", "capital=25", [0.0625])

    get_button(page, "Present").click()
    student = join_as_student(page, new_context())
    expect_points(student, "Values by state", "capital=25", [0.0625])
    click_point(page, "Policy by state", 50, 50)
    expect(student.get_by_role("figure", name="Bellman equation")).to_contain_text("capital=50")
    for _ in range(2):
        page.keyboard.press("PageDown")
    # After one sweep, only a capital that can reach the goal in one bet has a value.
    for screen in (page, student):
        expect_points(screen, "Values by state", "capital=25", [0])
        expect_points(screen, "Values by state", "capital=75", [0.25])
    page.keyboard.press("h")
    for screen in (page, student):
        expect(screen.locator(".js-plotly-plot")).to_have_count(0)


@pytest.mark.charts
@pytest.mark.slow
def test_car_rental_opens_without_its_transitions(page):
    response_sizes = []

    def record_response_size(request):
        if "/api/" in request.url:
            response_sizes.append(len(request.response().body()))

    page.on("requestfinished", record_response_size)
    held_routes = []
    page.route(
        "**/api/generate/",
        lambda route: held_routes.append(route),  # noqa: PLW0108
        times=1,
    )
    with page.expect_request("**/api/generate/"):
        page.goto("/examples/car-rental?values=optimal")
    expect(page.get_by_text("Generating the states of Jack’s car rental…")).to_be_visible()
    expect(page.get_by_text("state first in 0..20")).to_be_visible()
    held_routes[0].continue_()
    expect_points(page, "Policy by state", "first=20, second=0", [5])
    expect_points(page, "Policy by state", "first=0, second=20", [-4])
    expect_points(page, "Values by state", "first=0, second=0", [421.41], tolerance=0.01)
    click_point(page, "Values by state", 0, 20)
    best_row = page.locator(".policy-row", has_text="best")
    expect(best_row).to_contain_text("move=5", timeout=SLOW_TIMEOUT_MS)
    expect(page.get_by_role("figure", name="Bellman equation")).to_contain_text(
        "first=20, second=0"
    )
    get_button(best_row, "move=5").click()
    page.get_by_role("button", name=re.compile(r"^4\d\d more$")).click()
    successor_labels = page.get_by_role("figure", name="Bellman equation").get_by_title("first=")
    expect(successor_labels).to_have_count(21 * 21, timeout=SLOW_TIMEOUT_MS)
    # The 1.9 million transitions would take tens of megabytes.
    assert max(response_sizes) < 1_000_000

    run_command(page, "Show the definition")
    expect(page.get_by_role("dialog")).to_contain_text("Poisson")


@pytest.mark.charts
@pytest.mark.slow
def test_slices_follow_the_horizon_into_exports_and_rooms(page, new_context):
    # The best action is a = b, so with n decisions left v = n (x + 10 y + 100 z + b).
    rules = """state x in 0..3\nstate y in 0..2\nstate z in 0..1\nstart z == 1
        action a in 0..b\nreward x + 10*y + 100*z + a"""
    settings = {"parameters": {"b": {"value": 5, "min": 0, "max": 9}}, "horizon": {"stages": 2}}
    query = "?tab=iterate&algorithm=backward_induction&sweep=4"
    open_document(page, [], [], query=query, rules=rules, discount=1, **settings)
    expect_points(page, "Values by state", "x=3, y=2, z=1", [256])
    get_button(page, "Stage 1").click()
    expect_points(page, "Values by state", "x=3, y=2, z=1", [128])
    page.get_by_role("group", name="Slice of the states").get_by_role(
        "combobox"
    ).last.select_option("0")
    submit_field(page, "Value of b", "7")
    expect_points(page, "Values by state", "x=3, y=2, z=0", [30])
    expect_points(page, "Policy by state", "x=3, y=2, z=0", [7])

    run_command(page, "Export")
    chart = page.get_by_role("dialog").get_by_role("figure", name="Values by state")
    expect(chart.locator(".heatmap-label")).to_have_count(12)
    with page.expect_download() as download:
        get_button(chart, "Save the chart as SVG").click()
    assert {"y (at z=0)", "30"} <= set(extract_svg_texts(download.value.path().read_bytes()))
    page.keyboard.press("Escape")

    get_button(page, "Present").click()
    student = join_as_student(page, new_context())
    for screen in (page, student):
        expect_points(screen, "Values by state", "x=3, y=2, z=0", [30])


@pytest.mark.slow
def test_wind_kings_moves_and_epsilon_greedy(page):
    rows = ["." * 10] * 3 + ["S......G.."] + ["." * 10] * 3
    open_document(page, [], [], discount=1, grid={"map": rows, "rewards": {"step": -1, "goal": -1}})
    get_button(page, "Optimal").click()
    page.get_by_role("tab", name="Grid").click()
    submit_field(page, "Wind", "0 1")
    expect(page.get_by_role("alert")).to_have_text("Type 10 whole numbers, one for each column.")
    submit_field(page, "Wind", "0 0 0 1 1 1 2 2 1 0")
    expect_values(page, {"r4c1": "−15"})
    expect(page.get_by_role("img", name="Wind 2 in column 7")).to_be_visible()
    page.get_by_label("Directions").select_option("king")
    expect_values(page, {"r4c1": "−7"})
    submit_field(page, "Slip", "1/10")
    page.get_by_label("A slip goes").select_option("any")
    caption = "King’s moves. A move slips in a random direction with probability 1/10"
    expect(page.get_by_role("main").get_by_text(caption)).to_be_visible()
    run_command(page, "Export")
    assert {caption, "2"} <= set(extract_svg_texts(download_file(page, "Figure as SVG")))
    tikz = download_file(page, "Figure as TikZ").decode()
    assert caption in tikz
    assert r"at (7, 7.5) {$\uparrow$2}" in tikz
    page.keyboard.press("Escape")

    run_command(page, "Make the policy ε-greedy")
    submit_field(page, "Epsilon", "2")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_be_visible()
    submit_field(page, "Epsilon", "0.4")
    expect(get_button(page, "This policy")).to_have_attribute("aria-pressed", "true")
    get_state(page, "r4c1").click()
    page.get_by_role("tab", name="Values").click()
    expect(get_field(page, "Policy for left")).to_have_value(re.compile(r"^(0\.05|1/20)$"))
