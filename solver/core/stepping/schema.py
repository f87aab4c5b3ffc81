"""The schemas shared by the endpoints that step through an iterative method."""

from typing import Annotated, NotRequired

from pydantic import Field, with_config
from typing_extensions import TypedDict

from solver.core.schema import EquationResponse
from solver.document.schema import STRICT, NumberLiteral
from solver.schema import Value

InitialValues = Annotated[
    dict[str, NumberLiteral], Field(description="v_0 by state. Omitted states are 0.")
]


@with_config(STRICT)
class StepRangeRequest(TypedDict):
    first: NotRequired[
        Annotated[
            int,
            Field(ge=0, description="The index of the first step. Step 0 has the initial values."),
        ]
    ]
    count: NotRequired[
        Annotated[int, Field(ge=1, le=100, description="The number of steps. The default is 1.")]
    ]
    q: NotRequired[Annotated[bool, Field(description="Also return the q-values.")]]


class StepResponse(TypedDict):
    """`actions` are the greedy actions, or those of the policy that `caption` names.

    `q_indices` is the k of each state's q_k, the q-values that sweep k computes.
    """

    caption: str
    values: dict[str, Value]
    actions: dict[str, list[str]]
    policy: NotRequired[dict[str, dict[str, float]]]
    q: NotRequired[dict[str, dict[str, Value]]]
    q_indices: NotRequired[dict[str, int]]
    equation: NotRequired[EquationResponse]


class StepsResponse(TypedDict):
    """`steps` has fewer than `count` entries if policy iteration terminates first."""

    steps: list[StepResponse]
