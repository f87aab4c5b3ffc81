"""The lesson document, and the request and response schemas of the lesson API."""

from datetime import datetime
from typing import Annotated, Literal, NotRequired

from pydantic import Field, SkipValidation, with_config
from typing_extensions import TypedDict

from solver.document.schema import STRICT, Document

MAX_SLIDES = 200
MAX_STEPS_PER_SLIDE = 100
MAX_HEADING_LENGTH = 200
# A slide's heading, text and view must fit in a room's view, even with every character escaped.
MAX_TEXT_LENGTH = 3_000
MAX_QUERY_LENGTH = 10_000
MAX_NOTES_LENGTH = 20_000

Heading = Annotated[str, Field(max_length=MAX_HEADING_LENGTH)]
LinkQuery = Annotated[
    str,
    Field(
        max_length=MAX_QUERY_LENGTH,
        description="The query of a link, such as `values=optimal&sweep=2`.",
    ),
]


@with_config(STRICT)
class PreparedQuestion(TypedDict):
    """A question about `state` at the slide's `view`. Its answer is computed, never stored."""

    kind: Literal["value", "action"]
    state: Annotated[str, Field(max_length=500)]


@with_config(STRICT)
class Slide(TypedDict):
    """`steps` are the views that follow `view`. `notes` are returned only with the edit key.

    Slides share one model in the editor if their models are equal and so is their `model_group`.
    In `text`, TeX goes between `$` signs.
    """

    # Validated separately, so that diagnostics can name states.
    model: SkipValidation[Document]
    model_group: NotRequired[Annotated[int, Field(ge=1, le=MAX_SLIDES)]]
    view: NotRequired[LinkQuery]
    steps: NotRequired[Annotated[list[LinkQuery], Field(max_length=MAX_STEPS_PER_SLIDE)]]
    heading: NotRequired[Heading]
    text: NotRequired[Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]]
    question: NotRequired[PreparedQuestion]
    notes: NotRequired[Annotated[str, Field(max_length=MAX_NOTES_LENGTH)]]


@with_config(STRICT)
class Lesson(TypedDict):
    title: NotRequired[Heading]
    slides: Annotated[list[Slide], Field(min_length=1, max_length=MAX_SLIDES)]


EXAMPLE_LESSON = {
    "title": "A geometric series",
    "slides": [
        {
            "model": {
                "format": "mdp",
                "version": 1,
                "discount": 0.5,
                "states": [{"name": "s"}],
                "transitions": [{"from": "s", "to": "s", "reward": 1}],
            },
            "view": "sweep=2",
            "notes": "The limit is 2.",
        }
    ],
}


class LessonBody(TypedDict):
    lesson: Annotated[Lesson, Field(examples=[EXAMPLE_LESSON])]


@with_config(STRICT)
class ShareLessonRequest(LessonBody):
    frozen: NotRequired[
        Annotated[bool, Field(description="If true, it can be deleted but never changed.")]
    ]


@with_config(STRICT)
class SaveLessonRequest(LessonBody):
    revision: Annotated[
        int, Field(description="The revision that the lesson is based on.", examples=[1])
    ]


class LessonRevisionResponse(LessonBody):
    revision: int


class LessonResponse(LessonRevisionResponse):
    frozen: bool


class LessonRevisionEntry(TypedDict):
    """`slides` is the number of slides."""

    revision: int
    saved_at: datetime
    title: str
    slides: int


class ExampleLessonSummary(TypedDict):
    """`model` is that of the first slide, and `slides` is the number of slides."""

    name: str
    title: str
    description: str
    slides: int
    model: Document
