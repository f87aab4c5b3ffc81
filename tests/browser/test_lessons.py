"""Building, presenting, reading and printing a lesson."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.app_page import (
    expect_values,
    get_button,
    get_field,
    get_room_panel,
    get_state,
    open_student_mdp,
    read_drafts,
    read_room_code,
    run_command,
    submit_field,
)
from tests.browser.lessons import (
    NOTES,
    PHONE,
    build_lesson,
    expect_slide,
    get_lesson_panel,
    get_thumbnails,
    share_lesson,
)
from tests.browser.persistence import expect_on_server, open_my_diagrams
from tests.servers import wait_until


@pytest.mark.slow
def test_clicker_takes_two_followers_through_a_lesson_across_a_restart(new_context, start_server):
    server = start_server()
    lesson_id, key = share_lesson(server.client, build_lesson(server.client))
    presenter = new_context().new_page()
    presenter.goto(f"{server.url}/l/{lesson_id}#key={key}")
    expect_on_server(presenter)
    get_button(presenter, "Present").click()
    expect_slide(presenter, "Sweeps")
    with presenter.expect_popup() as popup:
        presenter.keyboard.press("w")
    notes_window = popup.value
    expect(notes_window.get_by_role("region", name="Notes")).to_have_text(f"{NOTES} about Sweeps")
    expect_slide(notes_window, "Dice")
    presenter.keyboard.press("f")
    presenter.keyboard.press("l")
    code = read_room_code(presenter)
    followers = [new_context().new_page() for _ in range(2)]
    followers[1].set_viewport_size(PHONE)
    for follower in followers:
        follower.goto(f"{server.url}/r/{code}")
    room_path = f"/api/rooms/{followers[0].url.rsplit('/', 1)[1]}/"

    def expect_class(heading, values):
        expect_slide(presenter, heading)
        for page in presenter, *followers:
            expect_values(page, values)
        for follower in followers:
            expect(follower.get_by_role("region", name="Slide")).to_contain_text(heading)
        assert NOTES not in server.client.get(room_path).text + presenter.content()

    # From zero, Class 2 is worth max(0, −2) after one sweep, and −2 + 10 after two.
    expect_class("Sweeps", {"Class 2": "0"})
    presenter.keyboard.press("PageDown")
    expect_class("Sweeps", {"Class 2": "8"})
    presenter.keyboard.press("PageDown")
    # At γ = 1/2, staying is worth 4 / (1 − 1/3) = 6, so the player quits for 10.
    expect_class("Dice", {"in": "10"})

    presenter.keyboard.press("PageDown")
    ballots = [follower.get_by_role("region", name="Question") for follower in followers]
    submit_field(followers[0], "Your answer", "7/2")
    # v(cool) = 2 + (v(cool) + v(warm)) / 4 and v(warm) = v(cool) − 1.
    presenter_question = notes_window.get_by_role("region", name="Question")
    expect(presenter_question).to_contain_text("It is 3.5")
    expect(presenter_question.get_by_role("listitem")).to_have_text(["3.5 1"])
    for page in presenter, *followers:
        expect(get_state(page, "cool")).not_to_have_attribute("aria-label", re.compile("3.5"))
    assert "3.5" not in server.client.get(room_path).text

    server.stop()
    server.start()
    submit_field(followers[1], "Your answer", "2")
    expect(get_room_panel(presenter)).to_contain_text("2 answered")
    presenter.keyboard.press("PageDown")
    for ballot in ballots:
        expect(ballot.get_by_role("listitem")).to_have_text(["2 1", "3.5 1"])
        expect(ballot).not_to_contain_text("right")
    presenter.keyboard.press("PageDown")
    for ballot in ballots:
        expect(ballot).to_contain_text("1 of 2 right")
    expect_class("Race", {"cool": "3.5"})

    notes_window.keyboard.press("PageDown")
    expect_slide(presenter, "Grid")
    for follower, ballot in zip(followers, ballots, strict=True):
        expect(follower.get_by_role("region", name="Slide")).to_have_text("Grid")
        expect(ballot).to_have_count(0)
    assert presenter.evaluate("document.fullscreenElement !== null")

    presenter.reload()
    expect_slide(presenter, "Grid")
    get_button(presenter, "Close the room").click()
    get_button(presenter, "Yes, close it for everyone").click()
    followers[0].get_by_role("link", name="Go through the lesson").click()
    followers[1].reload()
    for follower in followers:
        expect_slide(follower, "Sweeps")

    # The editor replaces the projection on the same screen.
    presenter.keyboard.press("Escape")
    expect(get_field(presenter, "Heading")).to_have_value("Grid")
    assert NOTES not in presenter.content()
    get_button(presenter, "Show the notes").click()
    expect(get_field(presenter, "Notes")).to_have_value(f"{NOTES} about Grid")


@pytest.mark.slow
def test_student_reads_explores_prints_and_copies_without_notes(page, api):
    lesson_id, _ = share_lesson(api, build_lesson(api))
    page.set_viewport_size(PHONE)
    page.goto(f"/l/{lesson_id}")
    expect_values(page, {"Class 2": "0"})
    page.keyboard.press("PageDown")
    expect_values(page, {"Class 2": "8"})
    page.keyboard.press("PageDown")
    expect_slide(page, "Dice")
    expect(page.locator(".slide-text annotation")).to_have_text("v = r + <b>")
    assert "cool" not in page.content()

    get_button(page, "Explore").click()
    submit_field(page, "Discount", "1")
    expect_values(page, {"in": "12"})
    get_button(page, "Back to the lesson").click()
    expect_values(page, {"in": "10"})
    get_button(page, "Next slide").click()
    expect(page.locator(".slide-question")).to_contain_text("What will the value of cool be")
    get_button(page, "Reveal").click()
    expect_values(page, {"cool": "3.5"})
    page.keyboard.press("PageUp")
    expect_slide(page, "Dice")
    page.reload()
    expect_slide(page, "Dice")

    get_button(page, "Handout").click()
    handout = page.get_by_role("dialog", name="Handout")
    expect(handout.locator(".slide-question")).to_contain_text("cool")
    expect(get_button(page, "Print")).to_be_enabled()
    assert not re.search(rf"{NOTES}|3\.5", handout.text_content())
    assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == 4
    get_button(page, "Close").click()

    get_button(page, "Edit a copy").click()
    expect(get_field(page, "Lesson title")).to_have_value("Week 1 (copy)")
    [draft] = read_drafts(page)
    assert len(draft["model"]["slides"]) == 4
    assert NOTES not in json.dumps(draft)


def add_to_lesson(page, heading):
    run_command(page, "Add to lesson")
    get_field(page, "Heading").fill(heading)
    get_button(page, "Add as a slide").click()
    expect(page.get_by_role("dialog")).to_contain_text("Added.")


@pytest.mark.slow
def test_lecturer_builds_shares_and_restores_a_lesson(page, new_context, api, tmp_path):
    open_student_mdp(page)
    add_to_lesson(page, "Policy")
    get_button(page, "Continue here").click()
    get_button(page, "Optimal").click()
    submit_field(page, "Discount", "0.5")
    add_to_lesson(page, "Best")
    get_button(page, "Open the lesson").click()
    get_field(page, "Lesson title").fill("Week 2")
    get_field(page, "Notes").fill(NOTES)
    expect_values(page, {"Class 3": "7.38"})
    page.get_by_label("Question for the class").select_option("action")
    page.get_by_label("State that the question is about").select_option("Class 3")

    # The slides share their model, and each keeps its own γ.
    get_state(page, "Class 3").click()
    submit_field(page, "Name of the state", "Exam")
    submit_field(page, "Reward of the state", "2")
    get_thumbnails(page).nth(1).click()
    expect_values(page, {"Exam": "12", "Class 2": "4"})
    get_button(page, "Add the run’s next step").click()
    expect(get_button(page, "Step 2")).to_have_attribute("aria-pressed", "true")
    get_thumbnails(page).nth(1).drag_to(get_thumbnails(page).first)
    expect(get_thumbnails(page).get_by_role("button")).to_have_text(["1 Best", "2 Policy"])

    get_button(page, "Share").click()
    get_button(page, "Create a link").click()
    lesson_id = get_field(page, "View link").input_value().split("/l/")[1]
    page.get_by_text("Frozen links", exact=True).click()
    get_button(page, "Freeze it as it is now").click()
    frozen_id = get_field(page, "Frozen link").input_value().split("/l/")[1]
    page.keyboard.press("Escape")
    get_field(page, "Heading").fill("Optimal")

    def fetch_slides(shared_id):
        return api.get(f"/api/lessons/{shared_id}/").json()["lesson"]["slides"]

    expect_on_server(page)
    wait_until(lambda: fetch_slides(lesson_id)[0]["heading"] == "Optimal")
    best, policy = fetch_slides(frozen_id)
    assert best["heading"] == "Best"
    assert best["model"] == policy["model"]
    assert best["steps"] == ["values=optimal&sweep=0&discount=0.5"]
    assert policy["question"] == {"kind": "action", "state": "Exam"}
    assert "notes" not in policy

    run_command(page, "Earlier revisions")
    page.get_by_role("button", name=re.compile("Revision 1 · 2 slides")).click()
    get_button(page, "Restore").click()
    expect(get_field(page, "Heading")).to_have_value("Best")
    with page.expect_download() as download:
        get_button(page, "Save as a file").click()
    download.value.save_as(lesson_file := tmp_path / download.value.suggested_filename)
    assert api.post("/api/lessons/", json=json.loads(lesson_file.read_bytes())).status_code == 201
    tiles = open_my_diagrams(page)
    page.get_by_role("searchbox").fill("EXAM week")
    expect(tiles).to_have_text([re.compile("Week 2")])
    with page.expect_download() as download:
        get_button(page, "Export all").click()

    other = new_context().new_page()
    open_student_mdp(other)
    run_command(other, "Open a file")
    other.locator("input[type=file]").set_input_files(lesson_file)
    get_thumbnails(other).nth(1).click()
    expect(get_field(other, "Notes")).to_have_value(NOTES)
    open_my_diagrams(other)
    other.locator("input[type=file]").set_input_files(download.value.path())
    expect(other.get_by_role("dialog")).to_contain_text("Imported 1 lesson and 1 diagram.")


def test_concurrent_edits_of_a_lesson_are_both_kept_with_their_notes(page, api):
    lesson = build_lesson(api)
    lesson_id, key = share_lesson(api, lesson)
    path, headers = f"/api/lessons/{lesson_id}/", {"Authorization": f"Bearer {key}"}
    page.goto(f"/l/{lesson_id}#key={key}")
    expect_on_server(page)
    lesson["slides"][0]["notes"] = "Remote notes"
    api.put(path, json={"lesson": lesson, "revision": 1}, headers=headers).raise_for_status()
    expect(get_field(page, "Notes")).to_have_value("Remote notes")

    page.route(f"**{path}", lambda route: route.abort())
    get_field(page, "Notes").fill("Local notes")
    api.put(path, json={"lesson": lesson | {"title": "Theirs"}, "revision": 2}, headers=headers)
    page.unroute(f"**{path}")
    expect(page.get_by_text("Both lessons are kept")).to_be_visible()
    expect(get_lesson_panel(page)).to_be_visible()
    notes = {draft["model"]["slides"][0]["notes"] for draft in read_drafts(page)}
    assert notes == {"Local notes", "Remote notes"}
