"""The schemas of POST /api/grid/."""

from typing import Annotated, NotRequired

from pydantic import Field, with_config
from typing_extensions import TypedDict

from solver.document.schema import STRICT, Document, Grid
from solver.document.validation import serialize_json
from solver.priority import Priority
from solver.schema import Endpoint, ModelRequest


@with_config(STRICT)
class GridRequest(ModelRequest):
    grid: NotRequired[Annotated[Grid, Field(description="A grid to replace the model's own.")]]
    changes_only: NotRequired[
        Annotated[bool, Field(description="Omit the rows of states that `grid` leaves unchanged.")]
    ]


class GridResponse(TypedDict):
    """The model, with the states and transitions generated from its `grid`.

    With `changes_only`, it lacks the transitions and the policy of the `unchanged_states`.
    """

    model: Document
    unchanged_states: NotRequired[list[str]]


ENDPOINTS = (
    Endpoint(
        name="grid",
        summary="Expand a grid world to its states and transitions",
        request=GridRequest,
        response=GridResponse,
        handler="solver.grids.endpoint.handle_grid",
        priority=Priority.EDIT,
        requires_valid_model=False,
        encode=serialize_json,
    ),
)
