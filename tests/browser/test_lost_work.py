"""Answers, keys and drawings survive second tabs, lost responses, conflicts and double clicks."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.app_page import (
    get_button,
    get_field,
    get_messages,
    open_student_mdp,
    read_drafts,
    set_title,
    submit_field,
)
from tests.browser.persistence import (
    SharedDiagram,
    confirm_action,
    expect_discount,
    expect_on_server,
    expect_save_state,
    export_all,
    import_file,
    open_my_diagrams,
    store_example,
)
from tests.servers import wait_until

CLICK_TWICE = "(button) => { button.click(); button.click(); }"
COUNT_PERSIST_CALLS = """window.persistCallCount = 0;
  StorageManager.prototype.persist = async () => { persistCallCount++; return false; }"""
DROP_STORAGE_EVENTS = "addEventListener('storage', (event) => event.stopImmediatePropagation())"


def create_conflict(page, diagram, local_discount, remote_discount):
    expect_on_server(page)
    page.context.set_offline(True)
    submit_field(page, "Discount", local_discount)
    diagram.update_model(discount=remote_discount)
    page.context.set_offline(False)
    expect(get_messages(page)).to_contain_text("Both diagrams are kept")


def test_exercise_tabs_keep_each_others_answers(page, api):
    exercise = store_example(api, "student-mdp", frozen=True, exercise={"ask": ["v_pi"]})
    suspended_tab = page.context.new_page()
    suspended_tab.add_init_script(DROP_STORAGE_EVENTS)
    for tab in (page, suspended_tab):
        tab.goto(f"/d/{exercise['id']}/exercise")
        expect(get_field(tab, "Class 1")).to_be_visible()
    get_field(page, "Class 1").fill("1")
    suspended_tab.wait_for_function("localStorage.length > 0")
    get_field(suspended_tab, "Class 2").fill("2")
    expect(get_field(page, "Class 2")).to_have_value("2")
    page.reload()
    expect(get_field(page, "Class 1")).to_have_value("1")
    expect(get_field(page, "Class 2")).to_have_value("2")


def test_link_is_taken_over_after_dismissal_and_forget_names_every_copy(page, api):
    diagram = SharedDiagram(api)
    diagram.open_as_owner(page)
    create_conflict(page, diagram, "0.1", "0.2")
    get_button(page, "Dismiss").click()
    expect_save_state(page, "Not at the link")
    diagram.update_model(discount="0.3")
    get_button(page, "Share").click()
    get_button(page, "Put mine at the link").click()
    page.keyboard.press("Escape")
    expect_on_server(page)
    assert diagram.fetch_current()["model"]["discount"] == "0.1"
    assert sorted(draft["model"]["discount"] for draft in read_drafts(page)) == ["0.1", "0.3"]

    create_conflict(page, diagram, "0.4", "0.5")
    set_title(page, "Renamed")
    get_button(page, "Open the other").click()
    expect_discount(page, "0.5")
    assert len(read_drafts(page)) == 3
    get_button(page, "Share").click()
    page.get_by_text("Revoke access").click()
    confirm_action(page, "Forget on this computer", "go with it: “Renamed”, “Student MDP”.")
    assert read_drafts(page) == []


@pytest.mark.slow
def test_key_survives_lost_response_and_backup_brings_it_to_another_browser(page, new_context, api):
    def drop_response(route):
        route.fetch()
        route.abort()

    diagram = SharedDiagram(api)
    other_page = new_context().new_page()
    for owner in (page, other_page):
        diagram.open_as_owner(owner)
    open_my_diagrams(other_page)
    old_backup = export_all(other_page)

    page.route("**/key/", drop_response)
    get_button(page, "Share").click()
    page.get_by_text("Revoke access").click()
    get_button(page, "Replace the edit link").click()
    get_button(page, "Yes, replace the edit link").click()
    expect(page.get_by_text("will be replaced once it responds")).to_be_visible()
    assert diagram.send_request("GET", "revisions/").status_code == 403
    page.unroute_all(behavior="wait")
    page.reload()
    submit_field(page, "Discount", "0.1")
    wait_until(lambda: diagram.fetch_current()["model"]["discount"] == "0.1")
    expect_on_server(page)

    open_my_diagrams(page)
    expect(import_file(other_page, export_all(page))).to_contain_text("Imported")
    expect(import_file(page, old_backup)).to_contain_text("Imported")
    for owner, discount in ((other_page, "0.2"), (page, "0.3")):
        owner.keyboard.press("Escape")
        expect_discount(owner, diagram.fetch_current()["model"]["discount"])
        submit_field(owner, "Discount", discount)
        wait_until(lambda text=discount: diagram.fetch_current()["model"]["discount"] == text)


def test_double_clicks_create_one_draft_and_one_diagram(page, api):
    created_urls = []
    page.on(
        "response", lambda response: response.status == 201 and created_urls.append(response.url)
    )
    page.goto(SharedDiagram(api).view_link)
    get_button(page, "Edit a copy").evaluate(CLICK_TWICE)
    expect(page).to_have_url("/")
    get_button(page, "Share").click()
    get_button(page, "Create a link").evaluate(CLICK_TWICE)
    expect(page.get_by_role("heading", name="Keep your edit link")).to_be_visible()
    page.keyboard.press("Escape")
    expect_on_server(page)
    assert (len(read_drafts(page)), len(created_urls)) == (1, 1)


def test_first_edit_requests_persistence_and_export_opens_offline(page):
    page.add_init_script(COUNT_PERSIST_CALLS)
    open_student_mdp(page)
    page.wait_for_load_state("networkidle")
    assert page.evaluate("persistCallCount") == 0
    page.context.set_offline(True)
    submit_field(page, "Discount", "0.5")
    expect(page.get_by_role("banner")).to_contain_text("Saved here only")
    assert page.evaluate("persistCallCount") == 1

    get_button(page, "Menu").press("Enter")
    expect(page.get_by_role("menuitem", name="New diagram")).to_be_focused()
    page.get_by_role("menuitem", name="Export").click()
    with page.expect_download() as download:
        get_button(page, "Model as JSON").click()
    assert json.loads(download.value.path().read_text())["discount"] == "0.5"


def test_refused_copy_shows_the_text(page):
    page.add_init_script("delete Navigator.prototype.clipboard; document.execCommand = () => false")
    open_student_mdp(page)
    get_button(page, "Share").click()
    get_button(page, "Copy View link").click()
    expect(page.get_by_role("textbox", name="refused to copy")).to_have_value(page.url)
