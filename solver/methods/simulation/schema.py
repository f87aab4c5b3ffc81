"""The schemas of POST /api/episode/, /api/returns/."""

from typing import Annotated, Any, NotRequired

from pydantic import Field, with_config
from typing_extensions import TypedDict

from solver.core.sampling.schema import EpisodeCount, SamplingRequest
from solver.diagnostics import Diagnostic
from solver.document.schema import STRICT
from solver.schema import Endpoint, PolicySelector, Value


@with_config(STRICT)
class SimulationRequest(SamplingRequest):
    of: NotRequired[PolicySelector]


@with_config(STRICT)
class EpisodeRequest(SimulationRequest):
    number: NotRequired[
        Annotated[
            int,
            Field(
                ge=1, description="The episode's number in the seed's sequence. The default is 1."
            ),
        ]
    ]


class EpisodeStepResponse(TypedDict):
    """At time t: `reward` is R(s) + r, `weight` is γᵗ, and `total` is the return so far.

    `transition` is an index into the document's transitions. In a terminal state, `reward` is R(s),
    and `action`, `to` and `transition` are null.
    """

    state: str
    action: str | None
    reward: float
    to: str | None
    transition: int | None
    weight: float
    total: float


class EpisodeResponse(TypedDict):
    """`total` is the discounted return and `tex` its sum. `exact` is the first state's value."""

    steps: list[EpisodeStepResponse]
    total: float
    ended: bool
    exact: Value
    tex: str
    summary: str
    notes: list[Diagnostic]


@with_config(STRICT)
class ReturnsRequest(SimulationRequest):
    episodes: NotRequired[EpisodeCount]


class ReturnsResponse(TypedDict):
    """`exact` is the start value, and `cut_off` counts the truncated episodes.

    `episodes` is less than requested only if a note says so. `standard_error` is null for one
    episode. `charts` has the Plotly figures "histogram" and "mean".
    """

    episodes: int
    mean: float
    standard_error: float | None
    exact: Value
    cut_off: int
    summary: str
    notes: list[Diagnostic]
    charts: dict[str, dict[str, Any]]


ENDPOINTS = (
    Endpoint(
        name="episode",
        summary="Sample one episode, with its return",
        request=EpisodeRequest,
        response=EpisodeResponse,
        handler="solver.methods.simulation.endpoint.handle_episode",
    ),
    Endpoint(
        name="returns",
        summary="Sample the returns of many episodes, with charts",
        request=ReturnsRequest,
        response=ReturnsResponse,
        handler="solver.methods.simulation.endpoint.handle_returns",
    ),
)
