"""Names that contain HTML, TeX, a formula or a JavaScript property name are rendered as text."""

import re
from urllib.parse import urlencode
from xml.etree import ElementTree as ET

import pytest
from playwright.sync_api import expect

from tests.browser.app_page import advance_run, get_button, get_messages, get_state, select_option
from tests.solver.documents import build_document

BOLD, TEX, KEY = "<b>&lt;</b>", r"}$\href{//x.test}{%{y}", "__proto__"
IMAGE, LINK = '"><img src=x onerror=reportError(1)>', '<a href="//x.test">a</a>'
MODEL = build_document(
    [
        (BOLD, LINK, TEX, 0.5, 1),
        (BOLD, LINK, KEY, 0.5, 0),
        (BOLD, "constructor", IMAGE, 1, 2),
        (TEX, KEY, BOLD, 1, -1),
        (KEY, "=1+1", BOLD, 1, 3),
    ],
    0.9,
    title=f"</title>{IMAGE}",
    description=f"{LINK}\r\nX-Injected: 1",
    exercise={"ask": ["P_pi", "q_star", "best_actions"]},
)
CHART, EQUATION, TABLE = ".plot svg", ".katex-html", "table"
MARKUP = 'img[src="x"], a[*|href*="x.test"], .katex-error'


def assert_names_escaped(page, selector):
    """Assert that `selector` shows the name BOLD verbatim, and that no name is parsed as markup."""
    expect(page.locator(selector).filter(has_text=BOLD).first).to_be_attached()
    assert page.evaluate("(markup) => document.querySelector(markup)?.outerHTML", MARKUP) is None


@pytest.mark.charts
@pytest.mark.slow
def test_names_are_rendered_as_text_in_every_view(page, api):
    def open_tab(name):
        page.get_by_role("tab", name=name).click()

    diagram_url = api.post("/api/diagrams/", json={"model": MODEL}).json()["url"]
    page.goto(f"{diagram_url}?{urlencode({'state': BOLD, 'from': BOLD, 'episodes': 5})}")
    open_tab("Model")
    get_button(page, "Show the definition").click()
    assert_names_escaped(page, f"[role=dialog] {EQUATION}")
    page.keyboard.press("Escape")

    open_tab("Iterate")
    for algorithm, selector in [
        ("Value iteration", CHART),
        ("Relative value iteration", "main"),
        ("Finite horizon", TABLE),
        ("Fitted value iteration", TABLE),
    ]:
        select_option(page, "Algorithm", algorithm)
        advance_run(page)
        assert_names_escaped(page, selector)

    open_tab("Learn")
    select_option(page, "Method", "Run an episode")
    assert_names_escaped(page, TABLE)
    select_option(page, "Method", "Q-learning")
    select_option(page, "Step by", "Single update")
    for caption in ("initial estimates", "update 1"):
        get_button(page, "Next step").click()
        expect(get_messages(page)).to_contain_text(caption, ignore_case=True)
    assert_names_escaped(page, "footer")

    open_tab("Analyse")
    for analysis, selector in [
        ("Linear program", EQUATION),
        ("As γ varies", CHART),
        ("Average reward", TABLE),
        ("Markov chain", CHART),
    ]:
        select_option(page, "Analysis", analysis)
        assert_names_escaped(page, selector)
    with page.expect_download() as download_info:
        get_button(page, "Save the chart as SVG").first.click()
    assert BOLD in ET.parse(download_info.value.path()).getroot().itertext()

    open_tab("Table")
    assert_names_escaped(page, "[role=grid]")
    expect(get_state(page, KEY)).to_have_accessible_name(re.compile(r"value \d"))
    open_tab("Model")
    expect(page).to_have_title(f"{MODEL['title']} · MDPboard")
    expect(page.locator('meta[property="og:title"]')).to_have_attribute("content", MODEL["title"])
    assert_names_escaped(page, "main")

    page.goto(f"{diagram_url}/exercise?answers")
    expect(page.get_by_role("rowheader", name=KEY).first).to_be_visible()
    assert_names_escaped(page, TABLE)


def test_export_filename_is_sanitized_title(api):
    response = api.post("/api/export/", json={"model": MODEL, "format": "csv"})
    name = "title-img-src-x-onerror-reporterror-1.csv"
    assert response.headers["content-disposition"] == f'attachment; filename="{name}"'
