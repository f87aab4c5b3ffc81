"""A question's phases: open, closed, revealed. Correct answers arrive only with the reveal."""

import json
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from mdpsite.classroom import grading, store
from mdpsite.classroom.models import Room
from mdpsite.classroom.schema import AskRequest, Poll, VoteRequest
from mdpsite.server.keys import hash_key
from solver.api.errors import ApiError
from solver.diagnostics import quote_text

MAX_VOTES = 10_000
VOTE_LOCK_TIMEOUT_SECONDS = 30

_vote_lock = threading.Lock()


def ask_question(room_id: str, key: str, request: AskRequest) -> Poll:
    """Replace the room's question, and delete the previous question's votes."""
    choices = list(dict.fromkeys(request.get("choices", [])))
    if bool(choices) != (request["kind"] == "action"):
        message = "A question about an action needs choices, and one about a value takes none."
        raise ApiError(HTTPStatus.BAD_REQUEST, "bad-question", message)
    with store.edit_room(room_id, key) as room:
        room.votes.all().delete()
        room.questions_asked += 1
        question: Poll = {
            "number": room.questions_asked,
            "kind": request["kind"],
            "state": request["state"],
            "prompt": request.get("prompt", ""),
            "choices": choices,
            "phase": "open",
            "answered": 0,
            "spread": None,
            "truth": None,
            "right": None,
        }
        room.question = json.dumps(question)
    return question


def record_vote(room_id: str, request: VoteRequest) -> str:
    """Record a browser's first answer. Repeating it is idempotent, so retries are safe."""
    with _acquire_vote_lock(), store.lock_room(room_id) as room:
        question = store.load_question(room)
        if not question or (question["number"], question["phase"]) != (request["question"], "open"):
            message = "This question takes no more answers."
            raise ApiError(HTTPStatus.CONFLICT, "question-closed", message)
        answer = grading.normalize_answer(question, request["answer"])
        if room.votes.count() >= MAX_VOTES:
            message = f"A question takes up to {MAX_VOTES:,} answers."
            raise ApiError(HTTPStatus.TOO_MANY_REQUESTS, "too-many-answers", message)
        voter = hash_key(f"{room.id} {question['number']} {request['browser']}")
        stored_vote, _ = room.votes.get_or_create(
            voter=voter, defaults={"answer": json.dumps(answer)}
        )
    if (stored_answer := json.loads(stored_vote.answer)) != answer:
        message = f"You have already answered {quote_text(stored_answer)}."
        raise ApiError(HTTPStatus.CONFLICT, "already-answered", message)
    return answer


def get_live_results(room_id: str, key: str) -> Poll:
    """Return the current histogram, for the presenter only: it would bias the students."""
    room = store.authorize_presenter(store.get_room(room_id), key)
    return _tally_votes(room, _require_question(room))


def close_question(room_id: str, key: str) -> Poll:
    with store.edit_room(room_id, key) as room:
        question = _require_question(room)
        if question["phase"] == "open":
            question = _tally_votes(room, {**question, "phase": "closed"})
        room.question = json.dumps(question)
    return question


def reveal_answers(room_id: str, key: str, correct_answers: list[str]) -> Poll:
    with store.edit_room(room_id, key) as room:
        question = _require_question(room)
        correct_answers = [
            grading.normalize_answer(question, raw_answer) for raw_answer in correct_answers
        ]
        question = _tally_votes(room, {**question, "phase": "revealed", "truth": correct_answers})
        room.question = json.dumps(question)
    return question


def delete_question(room_id: str, key: str) -> None:
    with store.edit_room(room_id, key) as room:
        room.votes.all().delete()
        room.question = json.dumps(None)


@contextmanager
def _acquire_vote_lock() -> Iterator[None]:
    """Serialise votes, so that a burst of them cannot starve the presenter's database writes."""
    if not _vote_lock.acquire(timeout=VOTE_LOCK_TIMEOUT_SECONDS):
        message = "The server is too busy to take this answer now."
        raise ApiError(HTTPStatus.SERVICE_UNAVAILABLE, "busy", message)
    try:
        yield
    finally:
        _vote_lock.release()


def _require_question(room: Room) -> Poll:
    if question := store.load_question(room):
        return question
    raise ApiError(HTTPStatus.NOT_FOUND, "no-question", "No question is being asked.")


def _tally_votes(room: Room, question: Poll) -> Poll:
    answers = room.votes.values_list("answer", flat=True)
    return grading.tally_answers(question, Counter(map(json.loads, answers)))
