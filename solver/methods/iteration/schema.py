"""The schemas of POST /api/trace/, /api/steps/, /api/compare/, /api/contraction/."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field, with_config
from typing_extensions import TypedDict

from solver.core.properties.schema import ReducibleRequest
from solver.core.stepping.schema import InitialValues, StepRangeRequest, StepsResponse
from solver.diagnostics import Diagnostic
from solver.document.schema import STRICT
from solver.methods.iteration.options import Algorithm, Order
from solver.schema import Endpoint, ModelRequest, Value

Depth = Annotated[int, Field(description="The sweeps in a round of truncated policy iteration.")]


@with_config(STRICT)
class RunSettings(TypedDict):
    algorithm: Algorithm
    order: NotRequired[Order]
    initial: NotRequired[InitialValues]
    depth: NotRequired[Depth]


@with_config(STRICT)
class RunRequest(ReducibleRequest, RunSettings):
    pass


@with_config(STRICT)
class TraceSettings(RunSettings):
    sweeps: NotRequired[Annotated[int, Field(ge=0)]]


@with_config(STRICT)
class TraceRequest(ReducibleRequest, TraceSettings):
    values: NotRequired[
        Annotated[bool, Field(description="False leaves `values` empty in the response.")]
    ]
    charted: NotRequired[
        Annotated[list[str], Field(description="The states to highlight in the chart.")]
    ]


class TraceResponse(TypedDict):
    """Row k of `values` is v_k, up to k = `sweeps`. `charts` contains Plotly figures, by name."""

    states: list[str]
    values: list[list[Value]]
    sweeps: int
    converged: bool
    summary: str
    exact_from: int | None
    optimal_from: int | None
    notes: list[Diagnostic]
    charts: dict[str, dict[str, Any]]


@with_config(STRICT)
class StepsRequest(RunRequest, StepRangeRequest):
    backups: NotRequired[Annotated[bool, Field(description="Make each state's backup a step.")]]
    lookahead: NotRequired[
        Annotated[bool, Field(description="False gives sweep k the q_k that gave its values.")]
    ]


@with_config(STRICT)
class CompareRequest(ModelRequest):
    initial: NotRequired[InitialValues]
    depth: NotRequired[Depth]


class ComparedRun(TypedDict):
    name: str
    iterations: int
    converged: bool
    summary: str


class CompareResponse(TypedDict):
    """`chart` is a Plotly figure of each run's error."""

    runs: list[ComparedRun]
    chart: dict[str, Any]


@with_config(STRICT)
class ContractionRequest(ModelRequest):
    algorithm: Literal["value_iteration", "policy_evaluation"]
    order: NotRequired[Order]
    initial: NotRequired[InitialValues]
    second: NotRequired[
        Annotated[
            InitialValues, Field(description="V₂. The default is `upper_start`, or 1 at γ = 1.")
        ]
    ]


class ContractionResponse(TypedDict):
    """`distances[k]` is ‖B^k V₁ − B^k V₂‖∞. `monotonicity` has a sentence for each run."""

    distances: list[float]
    bounds: list[float]
    summary: str
    monotonicity: list[str]
    upper_start: float | None
    charts: dict[str, dict[str, Any]]


ENDPOINTS = (
    Endpoint(
        name="trace",
        summary="Run an iterative algorithm, and record each sweep",
        request=TraceRequest,
        response=TraceResponse,
        handler="solver.methods.iteration.endpoint.handle_trace",
    ),
    Endpoint(
        name="steps",
        summary="Get a range of an algorithm's steps, with their policies",
        request=StepsRequest,
        response=StepsResponse,
        handler="solver.methods.iteration.endpoint.handle_steps",
    ),
    Endpoint(
        name="compare",
        summary="Compare the algorithms' convergence",
        request=CompareRequest,
        response=CompareResponse,
        handler="solver.methods.iteration.endpoint.handle_compare",
    ),
    Endpoint(
        name="contraction",
        summary="Show the contraction of two initial value functions",
        request=ContractionRequest,
        response=ContractionResponse,
        handler="solver.methods.iteration.endpoint.handle_contraction",
    ),
)
