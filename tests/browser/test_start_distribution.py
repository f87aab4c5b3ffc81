"""The page shows, edits and saves start probabilities."""

from playwright.sync_api import expect

from tests.browser.app_page import (
    get_button,
    get_field,
    get_state,
    open_document,
    read_drafts,
    submit_field,
)
from tests.servers import wait_until


def test_start_probability_is_shown_edited_and_saved(page):
    states = [{"name": "A", "start": 0.99}, {"name": "B", "start": 0.01}]
    open_document(page, states, [{"from": "A", "to": "B", "reward": 1}])
    get_state(page, "A").click()
    expect(get_field(page, "Start probability")).to_have_value("0.99")
    submit_field(page, "Start probability", "1/2")
    expect(page.get_by_text("The start probabilities add up to 0.51").first).to_be_visible()

    get_button(page, "Scale to 1").click()
    expect(get_field(page, "Start probability")).to_have_value("50/51")
    submit_field(page, "Start probability", "")
    expect(page.get_by_text("The start probabilities add up")).to_have_count(0)
    expected = [{"name": "A", "start": True}, {"name": "B", "start": "1/51"}]
    wait_until(lambda: read_drafts(page)[0]["model"]["states"] == expected)
