"""Marks one submission: the answers to a worksheet, or a drawn model."""

from collections import Counter
from typing import Any

from solver.assignments.schema import DRAWING_TOPIC, Marking
from solver.comparison.result import compare_models
from solver.diagnostics import Diagnostic, make_diagnostic
from solver.document.schema import Document
from solver.document.validation import validate_document
from solver.exercises.endpoint import handle_check, load_marker
from solver.exercises.schema import CellAnswer, CellMark
from solver.model.model import Model


def mark_answers(document: Document, answers: list[CellAnswer]) -> Marking:
    """Mark `answers` to the exercise of `document`.

    A question's credit is the fraction of its cells that are right. A blank cell earns nothing.

    Raises:
        ModelError: The exercise does not ask for one of `answers`.
    """
    questions = load_marker(document).questions
    asked_cells = {cell for question in questions for cell in question.cells}
    # /api/check/ also marks the trivial cells of terminal states, which a worksheet omits.
    marks = [
        mark
        for mark in handle_check({"model": document, "answers": answers})["marks"]
        if (mark["topic"], mark["state"], mark["column"]) in asked_cells
    ]
    right_counts = Counter(mark["topic"] for mark in marks if mark["verdict"] == "right")
    cell_counts = {question.topic: len(question.cells) for question in questions}
    question_numbers = {topic: number for number, topic in enumerate(cell_counts, 1)}
    return {
        "credits": {topic: right_counts[topic] / count for topic, count in cell_counts.items()},
        "marks": marks,
        "mistakes": sorted(
            {(mark["topic"], slip["name"]) for mark in marks for slip in mark["slips"]}
        ),
        "counterexample": None,
        "problems": [
            _describe_unreadable_answer(mark, question_numbers[mark["topic"]])
            for mark in marks
            if mark["verdict"] == "unreadable"
        ],
    }


def _describe_unreadable_answer(mark: CellMark, question_number: int) -> Diagnostic:
    """The message locates the cell, which may be far from the button that submits."""
    cell_name = ", ".join(filter(None, (mark["state"], mark["column"])))
    location = f"question {question_number}" + (f" ({cell_name})" if cell_name else "")
    path = ["answers", mark["topic"], mark["state"], mark["column"]]
    return make_diagnostic("unreadable", f"In {location}: {mark['message']}", path=path)


def mark_drawing(reference: Document, drawing: Any) -> Marking:
    """Mark the student's document `drawing` against `reference`, with `compare_models`.

    If `reference` has no start state, the student was not asked for one, and any is ignored.

    Raises:
        ModelError: `drawing` is not a valid model.
    """
    expected, actual = Model.from_document(reference), Model.from_document(drawing)
    if actual.declared_starts.any() and not expected.declared_starts.any():
        document = validate_document(drawing)
        states = [{**state, "start": False} for state in document["states"]]
        actual = Model.from_document({**document, "states": states})
    comparison = compare_models(expected, actual)
    return {
        "credits": {DRAWING_TOPIC: comparison.score},
        "marks": [],
        "mistakes": [(DRAWING_TOPIC, comparison.category)] if comparison.category else [],
        "counterexample": comparison.counterexample,
        "problems": [],
    }
