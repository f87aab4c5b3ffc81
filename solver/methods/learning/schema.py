"""The schemas of POST /api/learn/, /api/updates/."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field, with_config
from typing_extensions import TypedDict

from solver.core.sampling.schema import EpisodeCount, SamplingRequest
from solver.diagnostics import Diagnostic
from solver.document.schema import STRICT
from solver.methods.learning.options import Method
from solver.schema import Endpoint, Value


@with_config(STRICT)
class LearnerRequest(SamplingRequest):
    alpha: NotRequired[
        Annotated[
            float | Literal["1/n"] | str,
            Field(description="The step size α, or a formula in n or k. The default is 0.1."),
        ]
    ]
    epsilon: NotRequired[
        Annotated[float | str, Field(description="ε, or a formula in k. The default is 0.1.")]
    ]
    trace_decay: NotRequired[Annotated[float, Field(description="λ of TD(λ). The default is 0.8.")]]
    planning: NotRequired[
        Annotated[int, Field(description="Planning updates per step. The default is 5.")]
    ]
    initial: NotRequired[
        Annotated[float, Field(description="The initial estimate. The default is 0.")]
    ]
    every_visit: NotRequired[
        Annotated[bool, Field(description="Make Monte Carlo learn from every visit.")]
    ]
    n_steps: NotRequired[
        Annotated[int, Field(description="The n of an n-step return. The default is 4.")]
    ]
    threshold: NotRequired[
        Annotated[float, Field(description="θ of prioritised sweeping. The default is 1e-4.")]
    ]
    positions: NotRequired[
        Annotated[dict[str, list[float]], Field(description="Each state's [x, y], for features.")]
    ]
    recorded: NotRequired[
        Annotated[bool, Field(description="Replay the model's `episodes`, instead of sampling.")]
    ]
    passes: NotRequired[
        Annotated[int, Field(ge=1, description="Passes over the recording. The default is 1.")]
    ]


@with_config(STRICT)
class LearnRequest(LearnerRequest):
    learners: Annotated[list[Method], Field(min_length=1, max_length=6, examples=[["td"]])]
    episodes: NotRequired[EpisodeCount]
    runs: NotRequired[
        Annotated[
            int, Field(ge=1, description="Runs to average the charts over. The default is 1.")
        ]
    ]


class LearningRunResponse(TypedDict):
    """`error` is the final root mean square error against the values that `target` names.

    `route` is the greedy policy's likeliest path from a start state, and is empty in prediction.
    `ends` is the cumulative update count after each episode. `colour` is the run's chart colour.
    `episodes` is less than requested only if a note says so.
    """

    learner: Method
    name: str
    colour: str
    target: str
    episodes: int
    updates: int
    ends: list[int]
    cut_off: int
    error: Value
    route: list[str]
    summary: str
    notes: list[Diagnostic]


class LearnResponse(TypedDict):
    """`charts` contains Plotly figures: "error", "start" and, with a control learner, "returns".

    With several `runs`, control also has "first_action". A replay has no "returns".
    """

    runs: list[LearningRunResponse]
    charts: dict[str, dict[str, Any]]


@with_config(STRICT)
class UpdatesRequest(LearnerRequest):
    learner: Method
    episodes: NotRequired[Annotated[int, Field(ge=0, description="Whole episodes to skip.")]]
    first: NotRequired[Annotated[int, Field(ge=0, description="Updates to skip after those.")]]
    count: NotRequired[
        Annotated[int, Field(ge=1, le=100, description="The number of frames. The default is 1.")]
    ]


class UpdateResponse(TypedDict):
    """`new` = `old` + `alpha` · `trace` · `error`, where `error` = `target` − `old`.

    In a one-step method, `target` is `reward` + γ · `next_value`. `tex` has one equation
    per entry: the update rule in symbols, then with numbers.
    """

    kind: Literal["move", "planned", "return"]
    state: str
    action: str
    reward: float
    to: str
    transition: int | None
    next_action: str | None
    next_value: Value | None
    target: Value
    error: Value
    alpha: float
    trace: Value
    old: Value
    new: Value
    caption: str
    tex: list[str]


class FrameResponse(TypedDict):
    """The estimates after `position` updates, of which the last is `update`, in `episode`.

    The first frame has every state; later frames have only the states that `update` changed. `q`
    and the greedy `actions` are empty in prediction. `traces`, and a linear method's `weights` by
    action and feature, are complete in every frame. In a replay, `exact_values` and `exact_q` have
    the estimates as fractions, or "" where those are long.
    """

    position: int
    episode: int
    update: UpdateResponse | None
    values: dict[str, Value]
    q: dict[str, dict[str, Value]]
    actions: dict[str, list[str]]
    traces: dict[str, float]
    weights: dict[str, dict[str, Value]]
    exact_values: NotRequired[dict[str, str]]
    exact_q: NotRequired[dict[str, dict[str, str]]]


class UpdatesResponse(TypedDict):
    """`unvisited` and `route` refer to the first frame. A note explains any missing frames."""

    frames: list[FrameResponse]
    unvisited: list[str]
    route: list[str]
    notes: list[Diagnostic]


ENDPOINTS = (
    Endpoint(
        name="learn",
        summary="Run learners, and chart their error against the exact values",
        request=LearnRequest,
        response=LearnResponse,
        handler="solver.methods.learning.endpoint.handle_learn",
    ),
    Endpoint(
        name="updates",
        summary="Get a learner's estimates after each update",
        request=UpdatesRequest,
        response=UpdatesResponse,
        handler="solver.methods.learning.endpoint.handle_updates",
    ),
)
