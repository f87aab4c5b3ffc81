"""Room questions, and which results subscribers receive in each phase."""

import json
from concurrent.futures import ThreadPoolExecutor

from tests.storage.diagram_client import get_error_codes
from tests.storage.room_client import RoomClient


def get_histogram(question):
    return [(tally["answer"], tally["count"], tally["right"]) for tally in question["spread"]]


def test_histogram_is_hidden_until_close_and_correct_answer_until_reveal(site):
    room = RoomClient(site.api)
    raw_answers = ["7.38", "7,38", "96/13", "7.4", "7.39", "7", "minus infinity", "7.3846"]
    with room.open_stream(site.hosts[-1].client) as stream:
        room.send_request("POST", "question/", kind="value", state="s0", prompt="What is v(s0)?")
        assert get_error_codes(room.submit_answer(0, "seven")) == (400, "bad-answer")
        assert "1.500 or 1500" in room.submit_answer(0, "1,500").text
        assert all(
            room.submit_answer(*answer).status_code == 200 for answer in enumerate(raw_answers)
        )
        stream.read_until(lambda event: event["question"] and event["question"]["answered"] == 8)
        assert ("7.38", 2, None) in get_histogram(room.send_request("GET", "question/").json())
        assert "7.3" not in json.dumps(stream.events)

        room.send_request("POST", "question/close/")
        closed = stream.read_until(lambda event: event["question"]["phase"] == "closed")["question"]
        assert (closed["truth"], closed["right"]) == (None, None)
        assert {is_correct for *_, is_correct in get_histogram(closed)} == {None}
        assert get_error_codes(room.submit_answer(9, "7")) == (409, "question-closed")

        room.send_request("POST", "question/reveal/", truth=["96/13"])
        revealed = stream.read_until(lambda event: event["question"]["phase"] == "revealed")[
            "question"
        ]
    # 96/13 is 7.384615...
    assert get_histogram(revealed) == [
        ("-inf", 1, False),
        ("7", 1, False),
        ("7.38", 2, True),
        ("7.3846", 1, True),
        ("96/13", 1, True),
        ("7.39", 1, False),
        ("7.4", 1, False),
    ]
    assert not any(tally["imprecise"] for tally in closed["spread"])
    assert [tally["answer"] for tally in revealed["spread"] if tally["imprecise"]] == ["7", "7.4"]
    assert (revealed["truth"], revealed["right"], revealed["answered"]) == (["96/13"], 4, 8)


def test_browser_votes_once_per_question_and_tied_actions_are_correct(site):
    room = RoomClient(site.api)
    assert get_error_codes(room.submit_answer(1, "1")) == (409, "question-closed")
    assert get_error_codes(room.send_request("POST", "question/", kind="action", state="a")) == (
        400,
        "bad-question",
    )
    room.send_request("POST", "question/", kind="value", state="a")
    with ThreadPoolExecutor(6) as executor:
        statuses = executor.map(lambda answer: room.submit_answer(1, answer).status_code, "123456")
    assert sorted(statuses) == [200, 409, 409, 409, 409, 409]

    room.send_request("POST", "question/", kind="action", state="a", choices=["up", "down", "wait"])
    assert get_error_codes(room.submit_answer(1, "up", question=1)) == (409, "question-closed")
    assert get_error_codes(room.submit_answer(1, "left", question=2)) == (400, "bad-answer")
    for browser, action in [(1, "up"), (1, "up"), (2, "down"), (987654321, "up")]:
        assert room.submit_answer(browser, action, question=2).json() == {"answer": action}
    assert get_error_codes(room.submit_answer(1, "down", question=2)) == (409, "already-answered")
    assert b"987654321" not in site.database.dump_bytes()

    revealed = room.send_request("POST", "question/reveal/", truth=["up", "wait"]).json()
    assert get_histogram(revealed) == [("up", 2, True), ("down", 1, False), ("wait", 0, True)]
    room.send_request("DELETE", "question/")
    assert site.api.get(room.api_path).json()["question"] is None
    assert get_error_codes(room.send_request("POST", "question/close/")) == (404, "no-question")
