"""The schemas of POST /api/generate/ and /api/state_charts/."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field, with_config
from typing_extensions import TypedDict

from solver.document.schema import STRICT, Document
from solver.priority import Priority
from solver.schema import Endpoint, ModelRequest, PolicySelector, Value

VariableValue = int | float | str


class VariableEntry(TypedDict):
    """A state variable, and the `values` that it takes."""

    name: str
    values: list[VariableValue]


class NameEntry(TypedDict):
    """A name of rules or of PRISM text, with the `line` that defines it, if one does."""

    name: str
    kind: Literal[
        "state",
        "action",
        "random",
        "let",
        "value",
        "parameter",
        "constant",
        "overridden",
        "label",
        "rewards",
    ]
    line: int | None


class GenerateResponse(TypedDict):
    """`terminal`, `start` and the `labels` of a PRISM text index `states`.

    `model` is the drawing. It is null, and `labels` is empty, if the model is too large for them.
    """

    generator: str | None
    state_count: int
    is_markov_chain: bool
    pair_count: int
    transition_count: int
    states: list[str]
    terminal: list[int]
    start: list[int]
    labels: dict[str, list[int]]
    variables: list[VariableEntry]
    names: list[NameEntry]
    model: Document | None


@with_config(STRICT | {"json_schema_extra": {"example_model": "template-walk"}})
class StateChartsRequest(ModelRequest):
    of: NotRequired[PolicySelector]
    values: NotRequired[
        Annotated[
            dict[str, Value],
            Field(description="The values to draw. By default the model is solved."),
        ]
    ]
    actions: NotRequired[
        Annotated[dict[str, list[str] | str], Field(description="The actions to draw, by state.")]
    ]
    x: NotRequired[Annotated[str, Field(description="The variable of the horizontal axis.")]]
    y: NotRequired[
        Annotated[
            str | None, Field(description="The variable of the vertical axis, or null for a curve.")
        ]
    ]
    fixed: NotRequired[
        Annotated[dict[str, VariableValue], Field(description="The other variables' values.")]
    ]


class StateChartsResponse(TypedDict):
    """The slice that was drawn. `charts` has the Plotly figures "values" and maybe "policy"."""

    x: str
    y: str | None
    fixed: dict[str, VariableValue]
    charts: dict[str, dict[str, Any]]


ENDPOINTS = (
    Endpoint(
        name="generate",
        summary="Generate a model, and list its states and variables",
        request=ModelRequest,
        response=GenerateResponse,
        handler="solver.methods.state_space.endpoint.handle_generate",
        priority=Priority.EDIT,
    ),
    Endpoint(
        name="state_charts",
        summary="Plot values and actions against the state variables",
        request=StateChartsRequest,
        response=StateChartsResponse,
        handler="solver.methods.state_space.endpoint.handle_state_charts",
    ),
)
