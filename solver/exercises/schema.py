"""The schemas of POST /api/exercise/, /api/check/, /api/key/."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field, with_config
from typing_extensions import TypedDict

from solver.core.schema import Amount, EquationResponse, Weights
from solver.document.schema import STRICT, Topic
from solver.priority import Priority
from solver.schema import Endpoint, ModelRequest

TopicOrId = Annotated[
    Topic | str, Field(description="A name in `exercise.ask`, or an id in `exercise.questions`.")
]


class ExerciseRow(TypedDict):
    """A row's columns: the actions for q, those of a matrix, and otherwise only "".

    `choices` lists the options, or is null if the answers are numbers.
    """

    state: str
    columns: list[str]
    choices: list[str] | None


class ExerciseQuestion(TypedDict):
    """`title` and `prompt` are plain text. `listing` is preformatted, and may be empty."""

    topic: TopicOrId
    title: str
    prompt: str
    listing: str
    sweeps: int | None
    rows: list[ExerciseRow]


class ExerciseResponse(TypedDict):
    """A worksheet without its answers. The `about_` fields say what a student must be shown.

    `source_text` is the model's rules or PRISM text without its comments, which can disclose an
    answer. It is null if the model has no such text.
    """

    questions: list[ExerciseQuestion]
    weights: Weights
    source_text: str | None
    about_policy: bool
    about_model: bool
    about_episodes: bool


EXAMPLE_ANSWERS = [{"topic": "v_pi", "state": "Class 1", "text": "6"}]


@with_config(STRICT)
class CellAnswer(TypedDict):
    """`column` is the action for q, and the next state for P_pi."""

    topic: TopicOrId
    state: str
    column: NotRequired[str]
    text: str


@with_config(STRICT)
class CheckRequest(ModelRequest):
    answers: Annotated[list[CellAnswer], Field(examples=[EXAMPLE_ANSWERS])]


class MisconceptionSummary(TypedDict):
    code: str
    name: str
    lesson: str


class CellMark(TypedDict):
    topic: TopicOrId
    state: str
    column: str
    verdict: Literal["right", "wrong", "imprecise", "unreadable"]
    message: str
    slips: list[MisconceptionSummary]


class CheckResponse(TypedDict):
    """A mark for each answer that is not blank."""

    marks: list[CellMark]


class KeyValue(TypedDict):
    """An expected value. `sum` is the derivation of an entry of P_pi or R_pi, or empty."""

    state: str
    column: str
    amount: Amount
    sum: str


class KeyActions(TypedDict):
    """All correct options of a row. The `choice` of every row together is correct."""

    state: str
    best: list[str]
    choice: str


class KeyEquation(TypedDict):
    """`sweep` is 0 for an equation of exact values."""

    sweep: int
    equation: EquationResponse


class KeyLine(TypedDict):
    """A line of a derivation: plain `text`, then the formula `tex`. Either may be empty."""

    text: str
    tex: str


class WorkedQuestion(TypedDict):
    topic: TopicOrId
    figures: list[KeyValue]
    actions: list[KeyActions]
    equations: list[KeyEquation]
    derivation: list[KeyLine]


class AnswerKeyResponse(TypedDict):
    questions: list[WorkedQuestion]


ENDPOINTS = (
    Endpoint(
        name="exercise",
        summary="List the questions of the model's exercise",
        request=ModelRequest,
        response=ExerciseResponse,
        handler="solver.exercises.endpoint.handle_exercise",
    ),
    Endpoint(
        name="check",
        summary="Mark answers, and identify the misconceptions behind wrong ones",
        request=CheckRequest,
        response=CheckResponse,
        handler="solver.exercises.endpoint.handle_check",
        priority=Priority.EDIT,
    ),
    Endpoint(
        name="key",
        summary="Get the exercise's answer key, with derivations",
        request=ModelRequest,
        response=AnswerKeyResponse,
        handler="solver.exercises.endpoint.handle_key",
    ),
)
