"""The handlers of POST /api/exercise/, /api/check/, /api/key/."""

from hashlib import blake2b
from typing import Any

from pydantic_core import to_json

from solver.core.serialization import serialize_amount, serialize_equation, serialize_weights
from solver.exercises.answer_key import answer_key
from solver.exercises.marking import ExerciseMarker
from solver.exercises.questions import WorkedAnswer
from solver.exercises.redaction import strip_comments
from solver.exercises.schema import (
    AnswerKeyResponse,
    CheckRequest,
    CheckResponse,
    ExerciseResponse,
    WorkedQuestion,
)
from solver.exercises.worksheet import build_solvers
from solver.model import source_cache
from solver.model.model import Model
from solver.schema import ModelRequest


def handle_exercise(request: ModelRequest) -> ExerciseResponse:
    model = Model.from_document(request["model"])
    questions = [solver.question for solver in build_solvers(model)]
    inputs = {name for question in questions for name in question.inputs}
    return {
        "questions": [
            {
                "topic": question.topic,
                "title": question.title,
                "prompt": question.prompt,
                "listing": question.listing,
                "sweeps": question.sweeps,
                "rows": [
                    {"state": state, "columns": columns, "choices": question.choices.get(state)}
                    for state, columns in question.columns.items()
                ],
            }
            for question in questions
        ],
        "weights": serialize_weights(model),
        "source_text": next(iter(strip_comments(model.document).values()), None),
        "about_policy": "policy" in inputs,
        "about_model": "model" in inputs,
        "about_episodes": "episodes" in inputs,
    }


def load_marker(document: Any) -> ExerciseMarker:
    """Return the marker of `document`. A worker caches it for later submissions."""
    text = to_json(document)
    return source_cache.CACHE.get_or_build(
        blake2b(text, person=b"marker").digest(),
        lambda: ExerciseMarker(Model.from_document(document)),
        lambda marker: marker.estimated_bytes + len(text),
    )


def handle_check(request: CheckRequest) -> CheckResponse:
    texts: dict[tuple[str, ...], str] = {
        (answer["topic"], answer["state"], answer.get("column", "")): answer["text"]
        for answer in request["answers"]
    }
    marks = load_marker(request["model"]).mark_answers(texts)
    return {
        "marks": [
            {
                "topic": cell.topic,
                "state": cell.state,
                "column": cell.column,
                "verdict": mark.verdict,
                "message": mark.message,
                "slips": [
                    {
                        "code": misconception.code,
                        "name": misconception.name,
                        "lesson": misconception.explanation,
                    }
                    for misconception in mark.slips
                ],
            }
            for cell, mark in marks.items()
        ]
    }


def handle_key(request: ModelRequest) -> AnswerKeyResponse:
    return {
        "questions": list(
            map(_serialize_worked_answer, answer_key(Model.from_document(request["model"])))
        )
    }


def _serialize_worked_answer(worked_answer: WorkedAnswer) -> WorkedQuestion:
    return {
        "topic": worked_answer.question.topic,
        "figures": [
            {
                "state": cell.state,
                "column": cell.column,
                "amount": serialize_amount(value),
                "sum": worked_answer.sums.get(cell, ""),
            }
            for cell, value in worked_answer.expected_values.items()
        ],
        "actions": [
            {"state": state, "best": best_actions, "choice": worked_answer.choice[state]}
            for state, best_actions in worked_answer.actions.items()
        ],
        "equations": [
            {"sweep": sweep, "equation": serialize_equation(equation)}
            for sweep, equation in worked_answer.equations
        ],
        "derivation": [{"text": line.text, "tex": line.tex} for line in worked_answer.derivation],
    }
