"""The page reads and writes browser storage and room views with the names of version 1.

Stored objects may gain fields. A removed or renamed key or field fails.
"""

import json
import re
from pathlib import Path
from unittest.mock import ANY

import pytest
from playwright.sync_api import expect

from tests.browser.app_page import (
    expect_values,
    get_button,
    get_field,
    get_messages,
    get_room_panel,
    get_state,
    open_student_mdp,
    press_keys,
    read_drafts,
    read_room_code,
    run_command,
    seed_draft,
    submit_field,
)
from tests.browser.persistence import (
    SharedDiagram,
    expect_discount,
    expect_save_state,
    export_all,
    import_file,
    open_my_diagrams,
)
from tests.servers import wait_until

VERSION_1 = Path(__file__).parent / "version-1"
DRAFT = json.loads((VERSION_1 / "draft.json").read_text())
PREFERENCES = {
    "theme": "dark",
    "projectorTheme": "light",
    "typeSize": pytest.approx(1.25, abs=0.2),
    "numbers": {"fractions": "none", "places": 4},
    "hintDismissed": True,
}
ROOM_VIEW = {"query": "?values=optimal", "selection": ["state 1"]}
SECRET = {
    "state": "Class 2",
    "truth": ["Study"],
    "at": {"subject": "optimal", "algorithm": None, "sweep": None, "part": 0},
    "ahead": False,
}
ANSWER = {"topic": "q_star", "state": "cool", "column": "slow", "text": "99"}
ATTEMPT = {"answers": [ANSWER], "checked": [ANSWER], "givenUp": ["best_actions"]}
# Returns localStorage as it is at unload, before the pending IndexedDB write can clear the edit.
SIMULATE_UNLOAD = """() => {
  dispatchEvent(new Event("beforeunload"));
  return { ...localStorage };
}"""


def is_subset(expected, actual):
    """Return True if `actual` equals `expected`, apart from additional keys at any depth."""
    if isinstance(expected, dict):
        return isinstance(actual, dict) and all(
            key in actual and is_subset(value, actual[key]) for key, value in expected.items()
        )
    if isinstance(expected, list):
        is_same_length = isinstance(actual, list) and len(actual) == len(expected)
        return is_same_length and all(map(is_subset, expected, actual))
    return expected == actual


def wait_for_subset(expected, read_actual):
    try:
        wait_until(lambda: is_subset(expected, read_actual()), timeout=20)
    except AssertionError:
        pytest.fail(f"expected {expected} within {read_actual()}")


def read_item(page, key, storage="localStorage"):
    return page.evaluate(f"(key) => JSON.parse({storage}.getItem(key))", key)


def seed_item(page, key, value, storage="localStorage"):
    """Store `value` under `key` from a same-origin document that does not run the app."""
    page.goto("/api/site/")
    page.evaluate(f"([key, text]) => {storage}.setItem(key, text)", [key, json.dumps(value)])


def expect_item(page, key, expected_state, version=0, storage="localStorage"):
    expected = {"state": expected_state, "version": version}
    wait_for_subset(expected, lambda: read_item(page, key, storage))


@pytest.fixture
def room(api):
    """A room on the Student MDP with an open question on the best action of Class 2."""
    model = api.get("/api/examples/student-mdp/").json()["model"]
    room = api.post("/api/rooms/", json={"model": model, "view": ROOM_VIEW}).json()
    api.post(
        f"/api/rooms/{room['id']}/question/",
        json={"kind": "action", "state": "Class 2", "choices": ["Sleep", "Study"]},
        headers={"Authorization": f"Bearer {room['presenter_key']}"},
    ).raise_for_status()
    return room


@pytest.fixture
def exercise_id(api):
    model = api.get("/api/examples/racing-car/").json()["model"]
    model["exercise"] = {"ask": ["q_star", "best_actions"]}
    return api.post("/api/diagrams/", json={"model": model, "frozen": True}).json()["id"]


def test_preferences_are_written(page):
    open_student_mdp(page)
    get_button(page, "Dismiss the hint").click()
    page.get_by_label("Number format").select_option("Decimals")
    page.get_by_label("Decimal places").select_option("4")
    run_command(page, "Dark theme")
    get_button(page, "Present").click()
    expect(page.get_by_role("group", name="Projection controls")).to_be_attached()
    press_keys(page, "d", "+")
    expect_item(page, "mdpboard.preferences", PREFERENCES, version=1)


def test_preferences_are_read(page):
    preferences = {**PREFERENCES, "typeSize": 1.25}
    seed_item(page, "mdpboard.preferences", {"state": preferences, "version": 1})
    page.goto("/examples/student-mdp")
    expect_values(page, {"Class 3": "7.3846"})
    expect(page.get_by_label("Number format").locator(":checked")).to_have_text("Decimals")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(get_button(page, "Dismiss the hint")).to_have_count(0)
    get_button(page, "Present").click()
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
    expect(page.locator(".projection")).to_have_css("--type-size", "1.25")


def test_hosted_room_and_its_view_are_written(page, api):
    open_student_mdp(page)
    get_button(page, "Optimal").click()
    get_state(page, "Class 2").click()
    run_command(page, "Open a room")
    code = read_room_code(page)
    room_id = read_item(page, "mdpboard.room", "sessionStorage")["state"]["room"]["id"]
    wait_for_subset(ROOM_VIEW, lambda: api.get(f"/api/rooms/{room_id}/").json()["view"])
    expected_room = {"id": room_id, "key": ANY, "code": code, "showing": ROOM_VIEW}
    expect_item(page, "mdpboard.room", {"room": expected_room}, storage="sessionStorage")

    page.get_by_label("State to ask about").select_option(label="Class 2")
    get_button(page, "Ask for its best action").click()
    expected_room |= {"showing": {"query": ANY}, "projected": False, "secret": SECRET}
    expect_item(page, "mdpboard.room", {"room": expected_room}, storage="sessionStorage")
    expect_item(page, "mdpboard.last-room", {"room": expected_room, "tab": ANY})


def test_hosted_room_is_read(page, api, room):
    hosted_room = {"id": room["id"], "key": room["presenter_key"], "code": room["code"]}
    released_secret = {**SECRET, "amongHidden": False}
    hosted_room |= {"showing": ROOM_VIEW, "projected": True, "secret": released_secret}
    item = {"state": {"room": hosted_room}, "version": 0}
    seed_item(page, "mdpboard.room", item, "sessionStorage")
    page.goto("/examples/student-mdp")
    expect(page.get_by_role("group", name="Projection controls")).to_be_attached()
    expect_values(page, {"Class 3": "10", "Class 2": "hidden"})
    get_button(page, "Reveal").click()
    expect_values(page, {"Class 2": "8"})
    assert api.get(f"/api/rooms/{room['id']}/").json()["question"]["truth"] == ["Study"]


def test_last_room_is_read(page, room):
    hosted_room = {"id": room["id"], "key": room["presenter_key"], "code": room["code"]}
    item = {"state": {"room": {**hosted_room, "showing": ROOM_VIEW}, "tab": 0.5}, "version": 0}
    seed_item(page, "mdpboard.last-room", item)
    open_student_mdp(page)
    run_command(page, "Open a room")
    expect(get_room_panel(page)).to_contain_text(room["code"])


def test_room_view_is_read_and_voter_is_written(page, room):
    page.goto(f"/r/{room['id']}")
    expect_values(page, {"Class 3": "10"})
    expect(get_state(page, "Class 2")).to_have_attribute("aria-pressed", "true")
    # A vote whose request fails is sent again.
    page.route("**/answers/", lambda route: route.abort(), times=1)
    with page.expect_request("**/answers/") as request_info:
        get_button(page, "Study").click()
    voter = {
        "browser": request_info.value.post_data_json["browser"],
        "last": {"room": room["id"], "question": 1, "text": "Study"},
    }
    expect_item(page, "mdpboard.voter", voter)


def test_voter_is_read(page, room):
    voter = {"browser": "1" * 20, "last": {"room": room["id"], "question": 1, "text": "Sleep"}}
    seed_item(page, "mdpboard.voter", {"state": voter, "version": 0})
    page.goto(f"/r/{room['id']}")
    expect(page.get_by_role("region", name="Question")).to_contain_text("You answered “Sleep”")

    seed_item(page, "mdpboard.voter", {"state": {**voter, "last": None}, "version": 0})
    page.goto(f"/r/{room['id']}")
    with page.expect_request("**/answers/") as request_info:
        get_button(page, "Study").click()
    assert request_info.value.post_data_json["browser"] == voter["browser"]


def test_exercise_attempt_is_written(page, exercise_id):
    page.goto(f"/d/{exercise_id}/exercise")
    cell = page.get_by_role("textbox", name=re.compile("cool.*slow"))
    cell.fill("99")
    cell.press("Enter")
    question = page.get_by_role("region", name="Best actions")
    get_button(question, "Give up and see the answer").click()
    expect_item(page, f"mdpboard.exercise.{exercise_id}", ATTEMPT, version=1)


def test_exercise_attempt_is_read(page, exercise_id):
    seed_item(page, f"mdpboard.exercise.{exercise_id}", {"state": ATTEMPT, "version": 1})
    page.goto(f"/d/{exercise_id}/exercise")
    expect(page.get_by_role("textbox", name=re.compile("cool.*slow"))).to_have_value("99")
    expect(page.get_by_role("img", name="Wrong")).to_be_visible()
    question = page.get_by_role("region", name="Best actions")
    expect(question.locator(".solution")).to_have_text(["fast", "slow"])


def test_unload_edit_is_written(page):
    seed_draft(page, DRAFT)
    page.goto("/")
    expect_discount(page, "1/2")
    get_field(page, "Discount").fill("0.25")
    items = page.evaluate(SIMULATE_UNLOAD)
    [edit] = [json.loads(items[key]) for key in items if key.startswith("mdpboard.parting.")]
    expected = {"id": DRAFT["id"], "stamp": ANY, "savedAt": ANY, "model": {"discount": "0.25"}}
    assert is_subset(expected, edit), edit
    assert DRAFT["stamp"] in edit["follows"]


def test_unload_edit_is_read(page):
    edit = {"id": DRAFT["id"], "stamp": "103", "savedAt": DRAFT["savedAt"] + 1}
    edit["model"] = DRAFT["model"] | {"discount": "0.25"}
    seed_item(page, "mdpboard.parting.1", {**edit, "follows": [DRAFT["stamp"]]})
    seed_draft(page, DRAFT)
    page.goto("/")
    expect_discount(page, "0.25")
    assert is_subset([{**DRAFT, **edit}], read_drafts(page))


def test_draft_link_fields_are_written(page, api):
    diagram = SharedDiagram(api)
    diagram.open_as_owner(page)
    link = {"id": ANY, "key": diagram.key, "revision": ANY, "stamp": ANY}
    draft = {"version": 1, "id": ANY, "stamp": ANY, "savedAt": ANY, "model": ANY, "frozen": []}
    wait_for_subset([{**draft, "link": link}], lambda: read_drafts(page))

    get_button(page, "Share").click()
    page.get_by_role("tab", name="Homework").click()
    get_button(page, "Self-study exercise").click()
    page.get_by_role("checkbox", name="Best actions").check()
    get_button(page, "Publish the exercise").click()
    frozen_link = {"id": ANY, "key": ANY, "madeAt": ANY, "exercise": True}
    wait_for_subset([{"frozen": [frozen_link]}], lambda: read_drafts(page))
    get_button(page, "Close").click()

    page.route(f"**{diagram.path}", lambda route: route.abort())
    submit_field(page, "Discount", "0.1")
    sending = {"stamp": ANY, "model": ANY}
    wait_for_subset([{"link": {"sending": sending}}], lambda: read_drafts(page))

    error = {"problems": [{"code": "too-large", "message": "Too large."}]}
    page.route(f"**{diagram.path}", lambda route: route.fulfill(status=413, json=error))
    refusal = {"stamp": ANY, "message": "Too large."}
    wait_for_subset([{"link": {"refusal": refusal}}], lambda: read_drafts(page))

    page.unroute_all(behavior="wait")
    diagram.send_request("POST", "key/")
    submit_field(page, "Discount", "0.2")
    wait_for_subset([{"link": {"lapse": "key"}, "news": "lapse"}], lambda: read_drafts(page))


def test_draft_conflict_fields_are_written_and_read(page):
    edit = {"id": DRAFT["id"], "stamp": "103", "savedAt": DRAFT["savedAt"] + 1, "follows": []}
    seed_item(page, "mdpboard.parting.1", {**edit, "model": DRAFT["model"] | {"discount": "0"}})
    seed_draft(page, DRAFT)
    page.goto("/")
    conflict_copy = {"rival": DRAFT["id"], "news": "conflict"}
    wait_for_subset([DRAFT, conflict_copy], lambda: read_drafts(page))
    page.reload()
    expect(get_messages(page)).to_contain_text("Both diagrams are kept")
    get_button(page, "Open the other").click()
    expect_discount(page, "1/2")


@pytest.mark.parametrize(
    ("link_fields", "draft_fields", "expected_message"),
    [
        ({"lapse": "key"}, {"news": "lapse"}, "has a new edit key"),
        ({"lapse": "deleted"}, {"news": "lapse"}, "deleted from the server"),
        ({"refusal": {"stamp": DRAFT["stamp"], "message": "Too large."}}, {}, "Too large."),
    ],
)
def test_draft_link_errors_are_read(page, api, link_fields, draft_fields, expected_message):
    diagram = api.post("/api/diagrams/", json={"model": DRAFT["model"]}).json()
    link = {"id": diagram["id"], "key": diagram["edit_key"], "revision": 1, "stamp": "100"}
    seed_draft(page, {**DRAFT, **draft_fields, "link": link | link_fields})
    page.goto("/")
    expect(get_messages(page)).to_contain_text(expected_message)


def test_draft_pending_save_is_read(page, api):
    """The server already has the model in `sending`, so its newer revision is not a conflict."""
    diagram = SharedDiagram(api, DRAFT["model"])
    diagram.update_model(discount="0")
    link = {"id": diagram.view_link.removeprefix("/d/"), "key": diagram.key, "revision": 1}
    link |= {"stamp": "99", "sending": {"stamp": "100", "model": diagram.fetch_current()["model"]}}
    seed_draft(page, {**DRAFT, "link": link})
    page.goto("/")
    expect_save_state(page, "Saved. Kept on the server")
    assert diagram.fetch_current()["model"]["discount"] == "1/2"
    assert len(read_drafts(page)) == 1


def test_backup_fields_round_trip(page):
    backup = json.loads((VERSION_1 / "backup.json").read_text())
    unshared_draft, shared_draft, _ = backup["drafts"]
    unshared_draft["rival"] = shared_draft["id"]
    shared_draft["frozen"][0]["exercise"] = True
    shared_draft["link"] |= {"lapse": "key", "sending": {"stamp": "203", "model": DRAFT["model"]}}
    page.goto("/")
    open_my_diagrams(page)
    expect(import_file(page, json.dumps(backup).encode())).to_have_text("Imported 3 diagrams.")
    assert is_subset(backup["drafts"], read_drafts(page))
    assert is_subset(backup, json.loads(export_all(page)))
