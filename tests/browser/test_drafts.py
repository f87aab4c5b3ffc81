"""Drafts persist across reloads, navigation to an example and storage quota errors."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.app_page import (
    expect_values,
    get_button,
    get_field,
    get_messages,
    open_document,
    open_student_mdp,
    read_drafts,
    seed_draft,
    submit_field,
)
from tests.browser.persistence import (
    BLOCK_STORAGE,
    expect_discount,
    expect_save_state,
    export_all,
    import_file,
    open_my_diagrams,
)

# Data stored by version 1. Every later release must open these files unmodified.
VERSION_1 = Path(__file__).parent / "version-1"

# The editor preserves the unknown key `padding`, and the solver reports it as a problem.
ADD_PADDING = """() => new Promise((resolve) => {
  indexedDB.open("mdpboard").onsuccess = ({ target }) => {
    const transaction = target.result.transaction("drafts", "readwrite");
    transaction.objectStore("drafts").openCursor().onsuccess = ({ target: { result: cursor } }) => {
      cursor.value.model.padding = "x".repeat(6e6);
      cursor.update(cursor.value);
    };
    transaction.oncomplete = () => resolve();
  };
})"""


@pytest.mark.slow
def test_edited_example_persists_across_reload_and_navigation(page):
    open_student_mdp(page)
    submit_field(page, "Discount", "0.5")
    get_field(page, "Discount").fill("0")
    page.reload()
    expect_values(page, {"Class 3": "5.5"})

    get_button(page, "Examples").click()
    tile = page.get_by_role("listitem").filter(has=page.get_by_role("link", name="Student MDP"))
    expect(tile.locator("svg")).to_contain_text("Facebook")
    tile.click()
    expect_values(page, {"Class 3": "7.38"})
    expect(page).to_have_url("/examples/student-mdp")
    page.go_back()
    expect_values(page, {"Class 3": "5.5"})

    get_button(page, "New").click()
    expect_discount(page, "0.9")
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("Untitled")
    open_my_diagrams(page).click()
    expect_values(page, {"Class 3": "5.5"})

    page.on("dialog", lambda dialog: dialog.accept())
    open_my_diagrams(page).get_by_role("button", name="Delete").click()
    page.keyboard.press("Escape")
    expect_discount(page, "0.9")
    assert read_drafts(page) == []


def test_version_1_draft_opens_and_backup_restores_in_another_browser(page, new_context):
    seed_draft(page, json.loads((VERSION_1 / "draft.json").read_text()))
    page.goto("/")
    expect_values(page, {"Work": "5"})  # 4 + 2/2
    submit_field(page, "Discount", "1")
    tiles = open_my_diagrams(page)
    backup = (VERSION_1 / "backup.json").read_bytes()
    expect(import_file(page, backup[:200])).to_contain_text("cut short")
    expect(import_file(page, backup)).to_have_text("Imported 3 diagrams.")
    expect(tiles).to_contain_text(["Draft", "Other version", "Shared", "Corridor"])
    expect(tiles.nth(2).locator(".thumbnail")).to_contain_text("Rest")
    expect(import_file(page, backup)).to_contain_text("already has everything")

    other_page = new_context().new_page()
    other_page.goto("/")
    open_my_diagrams(other_page)
    expect(import_file(other_page, export_all(page))).to_have_text("Imported 4 diagrams.")
    assert read_drafts(other_page) == read_drafts(page)
    get_button(other_page, "Corridor").click()
    get_button(other_page, "Optimal").click()
    expect_values(other_page, {"r1c1": "4"})  # 8/2


@pytest.mark.slow
def test_model_exceeding_local_storage_quota_persists(page):
    seed_draft(page, json.loads((VERSION_1 / "draft.json").read_text()))
    page.goto("/")
    expect_discount(page, "1/2")
    page.evaluate(ADD_PADDING)
    page.reload()
    expect(get_messages(page)).to_contain_text("1 problem")
    submit_field(page, "Discount", "0.25")
    expect_save_state(page, "Saved. Kept")
    page.reload()
    expect_discount(page, "0.25")
    expect(get_messages(page)).to_contain_text("1 problem")


def test_invalid_grid_opens_for_editing(page):
    open_document(page, [], [], grid={"map": ["SG"], "slip": "2", "rewards": {"goal": "8"}})
    expect(get_messages(page)).to_contain_text("1 problem")
    page.get_by_role("tab", name="Grid").click()
    submit_field(page, "Slip", "0")
    get_button(page, "Optimal").click()
    expect_values(page, {"r1c1": "8"})


def test_quota_error_is_shown_until_save_succeeds(page, base_url):
    cdp_session = page.context.new_cdp_session(page)
    cdp_session.send("Storage.overrideQuotaForOrigin", {"origin": base_url, "quotaSize": 1})
    open_student_mdp(page)
    submit_field(page, "Discount", "0")
    expect(get_messages(page)).to_contain_text("storage is full")
    cdp_session.send("Storage.overrideQuotaForOrigin", {"origin": base_url})
    submit_field(page, "Discount", "0.5")
    expect_save_state(page, "Saved. Kept")
    assert [draft["model"]["discount"] for draft in read_drafts(page)] == ["0.5"]


def test_open_and_save_failures_are_reported(page):
    newer_draft = {"version": 2, "id": "1"}
    seed_draft(page, newer_draft)
    page.goto("/examples/no-such-thing")
    expect(get_messages(page)).to_contain_text("no-such-thing")
    assert read_drafts(page) == [newer_draft]

    page.add_init_script(BLOCK_STORAGE)
    page.goto("/")
    expect_values(page, {"Class 3": "7.38"})
    submit_field(page, "Discount", "0")
    expect_save_state(page, "Not saved")
    with page.expect_event("dialog") as dialog_info:
        page.once("dialog", lambda dialog: dialog.dismiss())
        get_button(page, "New").click()
    assert "could not be saved" in dialog_info.value.message
    open_my_diagrams(page)
    [exported_draft] = json.loads(export_all(page))["drafts"]
    assert exported_draft["model"]["discount"] == "0"
