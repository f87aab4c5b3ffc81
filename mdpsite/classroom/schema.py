"""Request and response schemas of the room API, from which the OpenAPI schema is generated."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field, SkipValidation, with_config
from typing_extensions import TypedDict

from solver.document.schema import STRICT, Document
from solver.schema import ModelRequest

View = Annotated[
    dict[str, Any],
    Field(description="The presenter's view state: any object.", examples=[{"sweep": 3}]),
]
ShortText = Annotated[str, Field(max_length=500)]
QuestionKind = Literal["value", "action"]


@with_config(STRICT)
class OpenRoomRequest(ModelRequest):
    view: NotRequired[View]


@with_config(STRICT)
class ShowRequest(TypedDict):
    """Once the room has ended, its link and its code lead to the last `lesson_id` that was sent."""

    view: View
    model: NotRequired[SkipValidation[Document]]
    lesson_id: NotRequired[Annotated[str, Field(pattern=r"^[A-Za-z0-9]{1,64}$")]]


class OpenRoomResponse(TypedDict):
    """`url` is the room's page, and `join_url` the page that asks for its `code`."""

    id: str
    presenter_key: str
    code: str
    url: str
    join_url: str


class RoomModelResponse(TypedDict):
    model: Document
    model_revision: int


@with_config(STRICT)
class AskRequest(TypedDict):
    """A question about an action needs `choices`: the state's actions."""

    kind: QuestionKind
    state: Annotated[ShortText, Field(examples=["Class 1"])]
    prompt: NotRequired[ShortText]
    choices: NotRequired[Annotated[list[ShortText], Field(max_length=200)]]


@with_config(STRICT)
class RevealRequest(TypedDict):
    """`truth` is the value, or every best action."""

    truth: Annotated[list[ShortText], Field(min_length=1, max_length=200, examples=[["96/13"]])]


@with_config(STRICT)
class VoteRequest(TypedDict):
    """`question` is the question's number. `browser` is a random id that the browser stores."""

    question: Annotated[int, Field(examples=[1])]
    browser: Annotated[str, Field(min_length=16, max_length=100, examples=["kq3v8XbT0aLw5nZe"])]
    answer: Annotated[ShortText, Field(examples=["7.38"])]


class VoteResponse(TypedDict):
    """The answer in canonical form."""

    answer: str


class Tally(TypedDict):
    """A histogram bin. `value` is null unless finite; `right` is null until the reveal.

    `imprecise` marks, from the reveal, the correct value rounded to fewer than two decimal places.
    """

    answer: str
    value: float | None
    count: int
    right: bool | None
    imprecise: bool


class Poll(TypedDict):
    """`spread` is null in the open phase; `truth` and `right` are null until the reveal."""

    number: int
    kind: QuestionKind
    state: str
    prompt: str
    choices: list[str]
    phase: Literal["open", "closed", "revealed"]
    answered: int
    spread: list[Tally] | None
    truth: list[str] | None
    right: int | None


class RoomState(TypedDict):
    """A room's public state, without the model. `version` increases with each presenter change."""

    version: int
    view: dict[str, Any]
    model_revision: int
    code: str
    present: int
    question: Poll | None
    ended: bool
