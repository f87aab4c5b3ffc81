"""Edits to a shared diagram persist offline, across tabs and through conflicts."""

import pytest
from playwright.sync_api import expect

from tests.browser.app_page import (
    expect_values,
    get_button,
    get_field,
    get_heading,
    get_messages,
    get_state,
    open_student_mdp,
    read_drafts,
    run_command,
    set_title,
    submit_field,
)
from tests.browser.canvas import Canvas
from tests.browser.persistence import (
    SharedDiagram,
    expect_discount,
    expect_on_server,
    expect_save_state,
    open_my_diagrams,
)
from tests.servers import wait_until

INVALID_MODEL = {
    "format": "mdp",
    "version": 1,
    "discount": "two",
    "states": [{"name": "A", "reward": "1,500"}, {"name": "B", "terminal": True}],
    "transitions": [
        {"from": "A", "action": "go", "to": "nowhere", "probability": "7/"},
        {"from": "B", "to": "A", "probability": "120%"},
    ],
    "policy": {"A": {"fly": "1"}},
}


@pytest.mark.slow
def test_viewer_copy_is_independent_and_offline_edits_sync(page, new_context, api):
    open_student_mdp(page)
    get_button(page, "Share").click()
    get_button(page, "Share my own copy").click()
    expect(page.get_by_role("heading", name="Keep your edit link")).to_be_visible()
    page.keyboard.press("Escape")
    link = page.url
    path = f"/api/diagrams/{link.rpartition('/')[2]}/"

    student = new_context().new_page()
    student.goto(link)
    submit_field(student, "Discount", "0")
    set_title(page, "Week 1")
    expect(get_heading(student)).to_have_text("Week 1")
    expect_values(student, {"Class 3": "5.5"})
    assert read_drafts(student) == []
    get_button(student, "Edit a copy").click()
    expect(student).to_have_url("/")
    set_title(student, "My homework")

    page.context.set_offline(True)
    Canvas(page).add_state((200, 720), "Library")
    expect_save_state(page, "Offline")
    expect(open_my_diagrams(page)).to_contain_text(["Not sent yet"])
    page.keyboard.press("Escape")
    page.context.set_offline(False)
    expect_on_server(page)
    model = api.get(path).json()["model"]
    assert (model["title"], model["discount"]) == ("Week 1", "1")
    assert model["states"][-1] == {"name": "Library"}

    # Close the tab while offline. The edit must sync from a new tab that opens another model.
    page.context.set_offline(True)
    submit_field(page, "Discount", "0.75")
    page.close(run_before_unload=True)
    new_tab = page.context.new_page()
    new_tab.context.set_offline(False)
    open_student_mdp(new_tab)
    wait_until(lambda: api.get(path).json()["model"]["discount"] == "0.75")

    student.reload()
    expect(get_heading(student)).to_have_text("My homework")
    expect_values(student, {"Class 3": "5.5"})


@pytest.mark.slow
def test_idle_tab_syncs_and_editing_tab_creates_conflict_copy(page, api):
    diagram = SharedDiagram(api)
    diagram.open_as_owner(page)
    other_tab = page.context.new_page()
    other_tab.goto(diagram.view_link)
    submit_field(page, "Discount", "0.1")
    expect_discount(other_tab, "0.1")
    submit_field(other_tab, "Discount", "0.2")
    expect_discount(page, "0.2")
    expect(open_my_diagrams(other_tab)).to_have_count(1)
    other_tab.keyboard.press("Escape")

    canvas = Canvas(page)
    page.mouse.dblclick(200, 720)
    expect(canvas.label_input).to_be_focused()
    submit_field(other_tab, "Discount", "0.3")
    expect_on_server(other_tab)
    canvas.submit_labels("Library")
    expect(get_messages(page)).to_contain_text("Both diagrams are kept")
    expect_discount(page, "0.2")
    expect(get_state(page, "Library")).to_be_visible()
    expect_discount(other_tab, "0.3")
    assert diagram.fetch_current()["model"]["discount"] == "0.3"
    assert len(read_drafts(page)) == 2


def test_lost_response_is_retried_and_conflict_keeps_both_versions(page, api):
    def drop_put_response(route):
        if route.request.method != "PUT":
            return route.fallback()
        route.fetch()
        return route.abort()

    diagram = SharedDiagram(api)
    diagram.open_as_owner(page)
    page.route(f"**{diagram.path}", drop_put_response)
    submit_field(page, "Discount", "0.1")
    expect_save_state(page, "Offline")
    assert diagram.fetch_current()["model"]["discount"] == "0.1"
    submit_field(page, "Discount", "0.2")
    page.unroute_all(behavior="wait")
    expect_on_server(page)
    assert diagram.fetch_current()["model"]["discount"] == "0.2"
    assert len(read_drafts(page)) == 1

    page.context.set_offline(True)
    submit_field(page, "Discount", "0.3")
    diagram.update_model(discount="0.4")
    page.context.set_offline(False)
    expect(get_messages(page)).to_contain_text("Both diagrams are kept")
    expect(page).to_have_url("/")
    expect_discount(page, "0.3")
    get_button(page, "Open the other").click()
    expect_discount(page, "0.4")
    expect(page).to_have_url(diagram.view_link)
    get_button(page, "Put mine at the link").click()
    wait_until(lambda: diagram.fetch_current()["model"]["discount"] == "0.3")
    assert {draft["model"]["discount"] for draft in read_drafts(page)} == {"0.3", "0.4"}


def test_draft_persists_after_key_replacement_and_diagram_deletion(page, api):
    diagram = SharedDiagram(api)
    diagram.open_as_owner(page)
    expect(page).to_have_url(diagram.view_link)
    assert diagram.key not in page.evaluate("navigation.entries().map((entry) => entry.url).join()")
    page.goto(f"{diagram.view_link}#key=wrong")
    expect(get_messages(page)).to_contain_text("does not work")
    expect(page).to_have_url(diagram.view_link)
    assert read_drafts(page)[0]["link"]["key"] == diagram.key

    diagram.key = diagram.send_request("POST", "key/").json()["edit_key"]
    submit_field(page, "Discount", "0.1")
    expect(get_messages(page)).to_contain_text("has a new edit key")
    diagram.open_as_owner(page)
    assert diagram.fetch_current()["model"]["discount"] == "0.1"

    diagram.send_request("DELETE")
    expect(get_messages(page)).to_contain_text("deleted from the server")
    page.reload()
    expect_discount(page, "0.1")


@pytest.mark.slow
def test_invalid_revision_restores_unchanged_and_forget_clears_storage(page, api):
    diagram = SharedDiagram(api, INVALID_MODEL)
    diagram.open_as_owner(page)
    set_title(page, "Later")
    expect_on_server(page)
    page.reload()
    expect(get_field(page, "Discount")).to_have_value("two")

    run_command(page, "Earlier revisions")
    page.get_by_role("button", name="Revision 1").click()
    expect(page.get_by_role("region", name="Preview")).to_contain_text("nowhere")
    get_button(page, "Restore").click()
    expect(get_heading(page)).to_have_text("Untitled")
    expect_on_server(page)
    restored = diagram.fetch_current()
    del restored["model"]["layout"]
    assert (restored["revision"], restored["model"]) == (3, INVALID_MODEL)

    other_tab = page.context.new_page()
    other_tab.goto(diagram.view_link)
    expect_on_server(other_tab)
    page.on("dialog", lambda dialog: dialog.accept())
    open_my_diagrams(page).get_by_role("button", name="Forget").click()
    for tab in (page, other_tab):
        expect(tab).to_have_url("/")
        expect(get_state(tab, "A")).to_have_count(0)
    assert read_drafts(page) == []
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0
    assert diagram.fetch_current()["revision"] == 3
