"""Request and response schemas of the diagram API, from which the OpenAPI schema is generated."""

from datetime import datetime
from typing import Annotated, NotRequired

from pydantic import Field, with_config
from typing_extensions import TypedDict

from solver.document.schema import STRICT, Document
from solver.schema import ModelRequest


@with_config(STRICT)
class ShareRequest(ModelRequest):
    frozen: NotRequired[
        Annotated[bool, Field(description="If true, it can be deleted but never changed.")]
    ]


@with_config(STRICT)
class SaveRequest(ModelRequest):
    revision: Annotated[
        int, Field(description="The revision that the model is based on.", examples=[1])
    ]


class SaveResponse(TypedDict):
    revision: int


class KeyResponse(TypedDict):
    """The server stores only a digest of `edit_key`, so it is returned only once."""

    edit_key: str


class ShareResponse(KeyResponse, SaveResponse):
    """`url` is the view link. The edit link is `url#key=KEY`."""

    id: str
    url: str


class RevisionResponse(TypedDict):
    model: Document
    revision: int


class DiagramResponse(RevisionResponse):
    frozen: bool


class RevisionEntry(TypedDict):
    """`states` is the number of states listed. `title` is a single line, and may be truncated."""

    revision: int
    saved_at: datetime
    title: str
    states: int
