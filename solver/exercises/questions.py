"""The records of a question and its worked answer, and the interface that every topic has."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from flint import fmpq

from solver.core.equations.worked import Equation, Number
from solver.diagnostics import DocumentPath, ModelError, make_diagnostic, quote_text
from solver.document import numbers
from solver.document.numbers import format_number, to_fraction
from solver.document.parameters import ParameterScope
from solver.document.schema import ConfiguredQuestion, Exercise, NumberLiteral
from solver.exercises.numeric_answer import ExpectedValue
from solver.exercises.shared_solutions import SharedSolutions
from solver.model.model import Model

# A blank answer is skipped, so this text selects the action whose name is empty.
UNNAMED_ACTION = "(unnamed)"
# The assumed error of floats that have no proven bound, relative to the value.
RELATIVE_FLOAT_TOLERANCE = 1e-11
PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Cell(NamedTuple):
    """`state` labels the row. `column` is an action or a matrix's column, and otherwise empty."""

    topic: str
    state: str
    column: str = ""


@dataclass(frozen=True)
class Question:
    """One question of an exercise, without its answers.

    Attributes:
        topic: A name in `exercise.ask`, or the `id` of an entry of `exercise.questions`.
        title: A short heading.
        prompt: The task, in plain text.
        columns: The column names of each row.
        choices: The options of each row that is not answered with a number.
        sweeps: k in a question about v_k, and otherwise None.
        listing: Preformatted text that the prompt refers to.
        inputs: What a student must be shown: any of "model", "policy" and "episodes".
        omitted_cells: The cells of terminal states that are not asked, because their answers are
            trivial. An answer to one is still marked, but earns no credit.
    """

    topic: str
    title: str
    prompt: str
    columns: dict[str, list[str]]
    choices: dict[str, list[str]] = field(default_factory=dict)
    sweeps: int | None = None
    listing: str = ""
    inputs: tuple[str, ...] = ("model",)
    omitted_cells: tuple[Cell, ...] = ()

    @property
    def cells(self) -> list[Cell]:
        rows = self.columns.items()
        return [Cell(self.topic, state, column) for state, columns in rows for column in columns]

    def omit_rows(self, states: Set[str]) -> "Question":
        """Return the question without the rows of `states`, unless no row would remain."""
        columns = {row: names for row, names in self.columns.items() if row not in states}
        if not columns:
            return self
        omitted_cells = tuple(
            Cell(self.topic, row, name)
            for row, names in self.columns.items()
            if row in states
            for name in names
        )
        return replace(self, columns=columns, omitted_cells=omitted_cells)


class DerivationLine(NamedTuple):
    """A line of a derivation: plain `text`, followed by the formula `tex`. Either may be empty."""

    text: str = ""
    tex: str = ""


@dataclass(frozen=True)
class WorkedAnswer:
    """The answers to one question, with their derivation.

    Attributes:
        question: The question.
        expected_values: The value of each cell of a numeric question.
        sums: For P^π and R^π, the sum that gives each cell.
        equations: For values, (sweep, equation) pairs. The sweep is 0 for exact values.
        actions: All correct options of each row that has choices.
        choice: One option for each such row, which together are correct.
        derivation: The derivation, for a topic without `sums` or `equations`.
    """

    question: Question
    expected_values: dict[Cell, Number] = field(default_factory=dict)
    sums: dict[Cell, str] = field(default_factory=dict)
    equations: list[tuple[int, Equation]] = field(default_factory=list)
    actions: dict[str, list[str]] = field(default_factory=dict)
    choice: dict[str, str] = field(default_factory=dict)
    derivation: list[DerivationLine] = field(default_factory=list)


@dataclass(frozen=True)
class Misconception:
    """A typical error, with the `explanation` that a student who makes it is given."""

    code: str
    name: str
    explanation: str


# A cell's number, or all of its correct options.
Expected = ExpectedValue | list[str]
AnswerFunction = Callable[[Cell], Expected]
# A misconception, with a function that computes the answers that it leads to.
Mistake = tuple[Misconception, Callable[[], AnswerFunction]]


@dataclass(frozen=True)
class QuestionContext:
    """What defines one question.

    Attributes:
        model: The model, in fractions.
        solutions: The solutions of `model`, which all questions of the exercise share.
        exercise: The document's exercise.
        states: The states that the exercise covers, in the model's order.
        topic: As in `Question`.
        path: The question's location in the document.
        settings: Its entry of `exercise.questions`, or None for a name in `ask`.
    """

    model: Model
    solutions: SharedSolutions
    exercise: Exercise
    states: list[str]
    topic: str
    path: DocumentPath
    settings: ConfiguredQuestion | None = None

    def make_error(self, code: str, message: str, *keys: str | int) -> ModelError:
        """Return an error at `keys` within the question."""
        return ModelError([make_diagnostic(code, message, path=[*self.path, *keys])])

    def evaluate_number(self, literal: NumberLiteral, *keys: str | int) -> numbers.Number:
        """Evaluate `literal`, which is at `keys`, with the parameters, or raise ModelError."""
        scope = ParameterScope(self.model.document.get("parameters", {}))
        try:
            return scope.evaluate_literal(literal)
        except numbers.NumberError as error:
            message = f"In the question {quote_text(self.topic)}, {quote_text(literal)} {error}."
            raise self.make_error("bad-number", message, *keys) from None


class QuestionSolver(ABC):
    """States and solves one question. It computes nothing until a result is requested."""

    # What a state needs to have a row, as a predicate, for the message when none has one.
    state_requirement = "has an action"

    def __init__(self, context: QuestionContext) -> None:
        self.context, self.model, self.topic = context, context.model, context.topic

    @cached_property
    def question(self) -> Question:
        return self.build_question().omit_rows(set(self.list_trivial_states()))

    @abstractmethod
    def build_question(self) -> Question:
        """Return the question, or raise ModelError if its settings are invalid."""

    @abstractmethod
    def compute_answers(self) -> AnswerFunction:
        """Return the correct answer of each cell, or raise ModelError if there is none."""

    def list_trivial_states(self) -> Iterable[str]:
        """Return the states whose answers follow from their being terminal."""
        return ()

    def list_mistakes(self) -> Iterable[Mistake]:
        return ()

    def write_derivation(self) -> Iterable[DerivationLine]:
        return ()

    def find_conflicts(self, options: dict[Cell, str]) -> dict[Cell, str]:
        """Return a message for each of `options` that is correct alone, but not with the others."""
        del options
        return {}

    def build_worked_answer(self) -> WorkedAnswer:
        get_answer = self.compute_answers()
        answers = {cell: get_answer(cell) for cell in self.question.cells}
        options = {cell.state: entry for cell, entry in answers.items() if isinstance(entry, list)}
        return WorkedAnswer(
            self.question,
            {cell: entry.value for cell, entry in answers.items() if not isinstance(entry, list)},
            actions=options,
            choice={state: correct_options[0] for state, correct_options in options.items()},
            derivation=list(self.write_derivation()),
        )


def to_expected_value(number: Any, error_bound: float = 0) -> ExpectedValue:
    """Convert a fraction, or a float that is within `error_bound` of the true value."""
    if isinstance(number, fmpq | Fraction):
        return ExpectedValue(to_fraction(number) if isinstance(number, fmpq) else number)
    value = float(number) + 0.0
    rounding_error = RELATIVE_FLOAT_TOLERANCE * abs(value) if math.isfinite(value) else 0
    return ExpectedValue(value, error_bound + rounding_error)


def build_single_columns(rows: Iterable[str]) -> dict[str, list[str]]:
    return {row: [""] for row in rows}


def list_terminal_states(model: Model) -> list[str]:
    return model.get_state_names(model.terminal)


def list_zero_terminal_states(model: Model) -> list[str]:
    """Return the terminal states that have no reward of their own, and so are worth 0."""
    rewards = model.mdp.rewards[model.mdp.first_row[:-1]]
    return model.get_state_names(model.terminal & (rewards == 0))


def list_action_choices(model: Model, states: Sequence[str]) -> dict[str, list[str]]:
    """Return the options of each of `states` that has more than one action."""
    actions = {state: [action for _, action in model.graph[state]] for state in states}
    return {state: to_options(names) for state, names in actions.items() if len(names) > 1}


def to_options(actions: Iterable[str]) -> list[str]:
    return [action or UNNAMED_ACTION for action in actions]


def override_document(model: Model, **fields: Any) -> Model:
    """Return the model of `model`'s document with `fields` replaced, in fractions."""
    return Model.from_document({**model.document, **fields}).in_fractions


def substitute_parameters(text: str, model: Model) -> str:
    """Replace each "{NAME}" in `text` by the value of that parameter of `model`."""
    values = {
        name: format_number(value if isinstance(value, float) else fmpq(*value.as_integer_ratio()))
        for name, value in model.parameters.items()
    }
    return PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), text)
