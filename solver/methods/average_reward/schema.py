"""The schemas of the endpoints for average reward."""

from typing import Annotated, Any, NotRequired

from pydantic import Field, with_config
from typing_extensions import TypedDict

from solver.core.programs.schema import ProgramNumber, ProgramRequest, SolvedProgram
from solver.core.stepping.schema import InitialValues, StepRangeRequest, StepsResponse
from solver.diagnostics import Diagnostic
from solver.document.schema import STRICT
from solver.schema import Column, Endpoint, ModelRequest, PolicySelector


@with_config(STRICT)
class AverageRequest(ModelRequest):
    of: NotRequired[PolicySelector]


class AverageResponse(TypedDict):
    """For the optimum, `actions` has every optimal action, and `choice` attains gain and bias.

    `equations` are the equations of the gain and the bias, in LaTeX.
    """

    states: list[str]
    gain: Column
    bias: Column
    error_bound: float
    actions: NotRequired[dict[str, list[str]]]
    choice: NotRequired[dict[str, str]]
    equations: list[str]
    summary: str
    notes: list[Diagnostic]


@with_config(STRICT)
class RelativeRunRequest(ModelRequest):
    damped: NotRequired[
        Annotated[
            bool, Field(description="Use the step size 1/2: the aperiodicity transformation.")
        ]
    ]
    reference: NotRequired[
        Annotated[str, Field(description="The state whose value is fixed at 0.")]
    ]
    initial: NotRequired[InitialValues]


@with_config(STRICT)
class RelativeRequest(RelativeRunRequest):
    sweeps: NotRequired[Annotated[int, Field(ge=0)]]
    values: NotRequired[
        Annotated[bool, Field(description="False leaves `values` empty in the response.")]
    ]


@with_config(STRICT)
class RelativeStepsRequest(RelativeRunRequest, StepRangeRequest):
    pass


class RelativeResponse(TypedDict):
    """Row k of `values` is h_k. Every state's optimal gain is from `lower[k]` to `upper[k]`.

    `damped` and `reference` are the values used, to be sent to /api/relative_steps/. A null
    `reference` is the end of an episode. `equations` define a sweep in LaTeX.
    """

    states: list[str]
    values: list[list[float]]
    lower: list[float]
    upper: list[float]
    sweeps: int
    damped: bool
    reference: str | None
    equations: list[str]
    converged: bool
    summary: str
    notes: list[Diagnostic]
    charts: dict[str, dict[str, Any]]


class AverageProgramResponse(SolvedProgram):
    """`values` is the gain, `visits` each state's long-run frequency, and `occupation` is x.

    `error_bound` bounds the error of the gain. `transient_occupation` is y, for each of `rows`. It
    is null unless the gain differs between states, so that the programs have the multichain form.
    """

    relative_values: Column
    transient_occupation: list[ProgramNumber] | None


ENDPOINTS = (
    Endpoint(
        name="average_program",
        summary="Solve the linear program for average reward, and its dual",
        request=ProgramRequest,
        response=AverageProgramResponse,
        handler="solver.methods.average_reward.endpoint.handle_average_program",
    ),
    Endpoint(
        name="average",
        summary="Compute the gain and the bias of each state",
        request=AverageRequest,
        response=AverageResponse,
        handler="solver.methods.average_reward.endpoint.handle_average",
    ),
    Endpoint(
        name="relative",
        summary="Run relative value iteration, with charts",
        request=RelativeRequest,
        response=RelativeResponse,
        handler="solver.methods.average_reward.endpoint.handle_relative",
    ),
    Endpoint(
        name="relative_steps",
        summary="Get a range of sweeps of relative value iteration, with their policies",
        request=RelativeStepsRequest,
        response=StepsResponse,
        handler="solver.methods.average_reward.endpoint.handle_relative_steps",
    ),
)
