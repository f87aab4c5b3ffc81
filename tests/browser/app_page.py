"""Locators and actions for the page outside the canvas."""

import json
import re
import xml.etree.ElementTree as ET

from playwright.sync_api import expect

from solver.examples import example
from tests.solver.documents import build_gambler_document

SEED_DRAFT = """(text) => {
  const request = indexedDB.open("mdpboard", 1);
  request.onupgradeneeded = () => request.result.createObjectStore("drafts", { keyPath: "id" });
  request.onsuccess = () =>
    request.result.transaction("drafts", "readwrite").objectStore("drafts").add(JSON.parse(text));
}"""

NAVIGATE_IN_PAGE = """(path) => {
  history.pushState(null, "", path);
  dispatchEvent(new PopStateEvent("popstate"));
}"""

READ_DRAFTS = """async () => {
  const awaitRequest = (request) => new Promise((resolve) => {
    request.onsuccess = () => resolve(request.result);
  });
  const database = await awaitRequest(indexedDB.open("mdpboard"));
  const drafts = database.transaction("drafts").objectStore("drafts");
  return JSON.stringify(await awaitRequest(drafts.getAll()));
}"""
PHONE_VIEWPORT = {"width": 390, "height": 760}
SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def get_described_element(scope, description):
    """Locate the element whose accessible name starts with the clauses in `description`."""
    # A CSS selector is many times faster than `get_by_label`, which names every element.
    whole, prefix = (json.dumps(description + end, ensure_ascii=False) for end in ("", ","))
    return scope.locator(f"[aria-label={whole}], [aria-label^={prefix}]")


def get_state(page, name):
    return get_described_element(page.locator("main"), f"State {name}")


def expect_values(page, values):
    for name, value in values.items():
        # While an element is missing, each retry of any other assertion describes the whole page.
        expect(get_state(page, name)).to_have_count(1)
        pattern = re.compile(rf", value {re.escape(value)}$")
        expect(get_state(page, name)).to_have_attribute("aria-label", pattern)


def get_button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def get_field(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def get_messages(page):
    return page.get_by_role("contentinfo").get_by_role("status")


def press_keys(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def advance_run(page):
    """Press "Next step", unless the run is at its last step, where a finite horizon opens."""
    get_button(page, "Next step").dispatch_event("click")


def submit_field(page, label, text):
    get_field(page, label).fill(text)
    get_field(page, label).press("Enter")


def run_command(page, command_label):
    """Run the command palette's first match for `command_label`."""
    get_button(page, "Menu").focus()
    page.keyboard.press("Control+k")
    page.get_by_role("dialog").get_by_role("combobox").fill(command_label)
    expect(page.get_by_role("option", selected=True).first).to_contain_text(command_label)
    page.keyboard.press("Enter")
    expect(page.get_by_role("combobox", name="Find a command")).to_have_count(0)


def download_file(page, label):
    with page.expect_download() as download:
        get_button(page, label).click()
    return download.value.path().read_bytes()


def extract_svg_texts(svg):
    return [
        "".join(text.itertext())
        for text in ET.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    ]


def join_as_student(presenter, context):
    """Open a room from the projection of `presenter`, and join it in `context`."""
    get_button(presenter, "More").click()
    presenter.get_by_role("menuitem", name="Open a room").click()
    code = read_room_code(presenter)
    student = context.new_page()
    student.goto(f"/r/{code}")
    return student


def get_row_cells(page, table, name):
    heading = page.get_by_role("rowheader", name=name, exact=True)
    rows = page.get_by_role("table", name=table).get_by_role("row")
    return rows.filter(has=heading).get_by_role("cell")


def get_matrix_row(page, name):
    return get_row_cells(page, "Matrices and values", name)


def open_student_mdp(page):
    page.goto("/examples/student-mdp")
    expect_values(page, {"Class 3": "7.38"})


def switch_to_example(page, name, title):
    """Open the example `name` as the Forward button does, which is much faster than a page load."""
    page.evaluate(NAVIGATE_IN_PAGE, f"/examples/{name}")
    expect(page).to_have_title(f"{title} · MDPboard")


def serve_listed_gambler(page):
    """Replace the gambler example by its 5,000 transitions, as a model too dense to draw."""
    model = build_gambler_document(100, min_stake=1)
    for transition in model["transitions"]:
        transition["action"] = f"stake {transition['action']}"
    entry = example("gambler") | {"model": model}
    page.route("**/api/examples/gambler/", lambda route: route.fulfill(json=entry))


def seed_draft(page, draft):
    """Add `draft` to IndexedDB before each page load, unless its id is already stored."""
    page.add_init_script(f"({SEED_DRAFT})({json.dumps(json.dumps(draft))})")


def read_drafts(page):
    return json.loads(page.evaluate(READ_DRAFTS))


def open_document(page, states, transitions, *, query="", **extra_fields):
    """Open a model as the browser's only draft, in the view that the link's `query` describes."""
    model = {"format": "mdp", "version": 1, "discount": 0.5, **extra_fields}
    model |= {"states": states, "transitions": transitions}
    draft = {"version": 1, "id": "1", "stamp": "1", "savedAt": 0, "model": model, "frozen": []}
    seed_draft(page, draft)
    page.goto(f"/{query}")


def get_heading(page):
    return page.get_by_role("heading", level=1)


def set_title(page, title):
    get_heading(page).get_by_role("button").click()
    submit_field(page, "Title", title)


def select_option(page, label, option):
    page.get_by_role("combobox", name=label).select_option(label=option)


def get_slider(page, name):
    return page.get_by_role("slider", name=f"Slider for {name}", exact=True)


def read_estimates(page):
    rows = page.get_by_role("table", name="Estimates").locator("tbody tr")
    return dict(row.split("\t")[:2] for row in rows.all_inner_texts())


def get_equation(page):
    return page.get_by_role("figure", name="Bellman equation")


def get_room_panel(presenter):
    return presenter.get_by_role("region", name="Room")


def read_room_code(presenter):
    return get_room_panel(presenter).locator("strong").inner_text()
