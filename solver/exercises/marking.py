"""Marks a student's answers, and identifies the misconceptions that produce wrong ones."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Literal

from solver.diagnostics import ModelError, make_diagnostic, quote_text
from solver.document.numbers import NumberError
from solver.exercises.numeric_answer import MIN_DECIMAL_PLACES, NumericAnswer
from solver.exercises.questions import Cell, Expected, Misconception, QuestionSolver
from solver.exercises.worksheet import build_solvers
from solver.model.model import Model
from solver.type_errors import report_type_errors

IMPRECISE_MESSAGE = "Close, but not exact. Give at least two decimal places, or a fraction."
# For each transition and each cell, a marker holds the arrays and values of dozens of mistakes.
ESTIMATED_BYTES_PER_ITEM = 20_000


@dataclass(frozen=True)
class Mark:
    """The mark for one answer.

    Attributes:
        verdict: The outcome of marking.
        message: Further feedback, or empty.
        slips: Every known misconception that produces this answer.
    """

    verdict: Literal["right", "wrong", "imprecise", "unreadable"]
    message: str = ""
    slips: tuple[Misconception, ...] = ()


@report_type_errors
def check_answers(model: Model, answers: Mapping[tuple[str, ...], str]) -> dict[Cell, Mark]:
    """Mark answers to the model's `exercise`.

    A fraction must be exact. A decimal must be within half a unit of its last digit, and have at
    least two decimal places unless it is exact. Any action in argmax_a q*(s, a) is correct, unless
    γ = 1 and the chosen actions together do not attain v*. A value that is computed in floating
    point is also allowed its error bound. The worksheet does not ask for the value 0 of a terminal
    state, but an answer to it is marked like any other.

    Args:
        model: The model. Without an `exercise`, the question is v_π.
        answers: The text of each answer, keyed by (topic, state), by (topic, state, action)
            for q, or by (topic, row, column) for a matrix. An entry of `questions` has its `id`
            as its topic, and the state of a teacher's own question is "".

    Returns:
        A `Mark` for each answer that is not blank, keyed by its cell.

    Raises:
        ModelError: If the exercise is invalid or too large, or does not ask for a key of `answers`.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("student-mdp")["model"])
    >>> marks = check_answers(model, {("v_pi", "Class 1"): "6", ("v_pi", "Class 3"): "7.38"})
    >>> [(mark.verdict, [slip.name for slip in mark.slips]) for mark in marks.values()]
    [('wrong', ["Max instead of the policy's average"]), ('right', [])]
    """
    return ExerciseMarker(model).mark_answers(answers)


class ExerciseMarker:
    """Marks submissions to the exercise of `model`. It caches the expected answers."""

    def __init__(self, model: Model) -> None:
        self._solvers = build_solvers(model)
        self._markers: dict[str, _QuestionMarker] = {}
        self.questions = [solver.question for solver in self._solvers]
        item_count = len(model.mdp.transitions.columns) + sum(len(q.cells) for q in self.questions)
        self.estimated_bytes = ESTIMATED_BYTES_PER_ITEM * item_count

    def mark_answers(self, answers: Mapping[tuple[str, ...], str]) -> dict[Cell, Mark]:
        """As `check_answers`."""
        texts = {(*key, "")[:3]: text for key, text in answers.items() if text.strip()}
        cells_by_topic = {
            question.topic: [*question.cells, *question.omitted_cells]
            for question in self.questions
        }
        cells = set(chain.from_iterable(cells_by_topic.values()))
        if unknown_keys := [" / ".join(filter(None, key)) for key in texts if key not in cells]:
            message = "The exercise does not ask for {}."
            raise ModelError(
                make_diagnostic("not-asked", message.format(quote_text(key)))
                for key in unknown_keys
            )
        marks: dict[Cell, Mark] = {}
        for solver in self._solvers:
            if answer_texts := {
                cell: texts[cell] for cell in cells_by_topic[solver.topic] if cell in texts
            }:
                if solver.topic not in self._markers:
                    self._markers[solver.topic] = _QuestionMarker(solver)
                marks |= self._markers[solver.topic].mark_answers(answer_texts)
        return marks


class _QuestionMarker:
    """Marks one question. Each mistake's answers are computed lazily, at most once."""

    def __init__(self, solver: QuestionSolver) -> None:
        self.solver = solver
        self.get_answer = solver.compute_answers()
        self.mistakes = [
            (misconception, cache(compute_answers))
            for misconception, compute_answers in solver.list_mistakes()
        ]

    def mark_answers(self, answer_texts: dict[Cell, str]) -> dict[Cell, Mark]:
        # A mistake that fails is dropped for this submission only, so none affects another.
        self._remaining_mistakes = self.mistakes.copy()
        if not self.solver.question.choices:
            return {cell: self._mark_number(cell, text) for cell, text in answer_texts.items()}
        marks = {cell: self._mark_option(cell, text) for cell, text in answer_texts.items()}
        correct_options = {
            cell: text for cell, text in answer_texts.items() if marks[cell].verdict == "right"
        }
        conflicts = self.solver.find_conflicts(correct_options)
        return marks | {cell: Mark("wrong", message) for cell, message in conflicts.items()}

    def _mark_number(self, cell: Cell, text: str) -> Mark:
        try:
            answer = NumericAnswer.from_text(text)
        except NumberError as error:
            return Mark("unreadable", f"{quote_text(text)} {error}.")

        def is_equal(expected: Expected) -> bool:
            return not isinstance(expected, list) and answer.equals(expected)

        def is_rounding(expected: Expected) -> bool:
            return not isinstance(expected, list) and answer.is_rounding_of(expected)

        correct_answer = self.get_answer(cell)
        is_close = is_rounding(correct_answer)
        if is_equal(correct_answer) or (
            is_close and (answer.decimal_places or 0) >= MIN_DECIMAL_PLACES
        ):
            return Mark("right")
        # An answer with so few digits would match too many misconceptions after rounding.
        matches = is_equal if is_close or not answer.decimal_places else is_rounding
        slips = self._find_misconceptions(cell, matches)
        return Mark("imprecise", IMPRECISE_MESSAGE, slips) if is_close else Mark("wrong", "", slips)

    def _mark_option(self, cell: Cell, text: str) -> Mark:
        if text not in self.solver.question.choices[cell.state]:
            subject = cell.state or "The question"
            return Mark("unreadable", f"{subject} has no option {quote_text(text)}.")

        def is_listed(expected: Expected) -> bool:
            return isinstance(expected, list) and text in expected

        if is_listed(self.get_answer(cell)):
            return Mark("right")
        return Mark("wrong", "", self._find_misconceptions(cell, is_listed))

    def _find_misconceptions(
        self, cell: Cell, matches: Callable[[Expected], bool]
    ) -> tuple[Misconception, ...]:
        misconceptions, mistakes = [], self._remaining_mistakes
        for mistake in list(mistakes):
            misconception, compute_answers = mistake
            try:
                if misconception not in misconceptions and matches(compute_answers()(cell)):
                    misconceptions.append(misconception)
            except (ArithmeticError, ModelError):
                # The misconception yields no value, for example because its system is singular.
                mistakes.remove(mistake)
        return tuple(misconceptions)
