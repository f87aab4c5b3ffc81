"""Schemas of the endpoints that solve a model, explain it, and change its policy."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field, with_config
from typing_extensions import TypedDict

from solver.core.properties.schema import ReducibleRequest
from solver.diagnostics import Diagnostic
from solver.document.schema import STRICT, NumberLiteral, Policy
from solver.priority import Priority
from solver.schema import Endpoint, ModelRequest, PolicySelector, Value


@with_config(STRICT)
class SolveRequest(ModelRequest):
    weights: NotRequired[
        Annotated[
            bool, Field(description="Also return the probabilities, after inference and rescaling.")
        ]
    ]
    q: NotRequired[Annotated[bool, Field(description="False omits the q-values.")]]


class Values(TypedDict):
    """`exact` and `exact_q` hold the finite values as fractions, unless floats were used."""

    values: dict[str, Value]
    q: dict[str, dict[str, Value]]
    exact: dict[str, str] | None
    exact_q: dict[str, dict[str, str]] | None
    error_bound: float


class PolicyValues(Values):
    """The values of the model's policy, and whether it is uniform in every state."""

    uniform: bool


class OptimalValues(Values):
    """The optimal values, all optimal actions, and one policy that attains the values."""

    actions: dict[str, list[str]]
    choice: dict[str, str]


class Quantity(TypedDict):
    """`exact` is `value` as a fraction, unless the model has an irrational number."""

    value: float
    exact: NotRequired[str]


class Weights(TypedDict):
    """The effective numbers, after omitted ones are inferred and rounded ones are rescaled."""

    discount: Quantity
    transitions: list[Quantity]
    policy: dict[str, dict[str, Quantity]]


class SolveResponse(TypedDict):
    states: list[str]
    policy: PolicyValues
    optimal: OptimalValues
    notes: list[Diagnostic]
    weights: NotRequired[Weights]


BoundedFloat = Annotated[float, Field(ge=-1e300, le=1e300)]


@with_config(STRICT)
class EquationRequest(ReducibleRequest):
    state: Annotated[str, Field(examples=["Class 3"])]
    of: NotRequired[PolicySelector]
    values: NotRequired[
        Annotated[
            dict[str, BoundedFloat],
            Field(description="The values to back up from. Omitted states are 0."),
        ]
    ]
    max_successors: NotRequired[
        Annotated[int, Field(ge=0, description="List only each action's likeliest next states.")]
    ]


class Amount(TypedDict):
    """`exact` is `value` as a fraction, unless floats were used or `value` is not finite."""

    value: Value
    exact: NotRequired[str]


class EquationSuccessor(TypedDict):
    state: str
    probability: Amount
    value: Amount


class OmittedSuccessors(TypedDict):
    """The next states beyond `max_successors`. They count in `next_value`."""

    count: int
    probability: float


class EquationTerm(TypedDict):
    """An action's `q` = `reward` + `future`, where `future` = γ · `next_value`."""

    action: str
    weight: Amount
    reward: Amount
    successors: list[EquationSuccessor]
    omitted: NotRequired[OmittedSuccessors]
    next_value: Amount
    future: Amount
    q: Amount
    best: bool


class EquationResponse(TypedDict):
    """`value` = `reward` + `future`, which is the `operator` over the terms."""

    state: str
    operator: Literal["sum", "max", "min"]
    discount: Amount
    terms: list[EquationTerm]
    reward: Amount
    future: Amount
    value: Amount


class ImproveResponse(TypedDict):
    """The new action of each state that changes. There are none if the policy is optimal."""

    changes: dict[str, str]
    summary: str


@with_config(STRICT)
class EpsilonGreedyRequest(ModelRequest):
    epsilon: Annotated[NumberLiteral, Field(examples=[0.1])]
    of: NotRequired[PolicySelector]


class EpsilonGreedyResponse(TypedDict):
    """A value for the document's `policy`."""

    policy: Policy


class DefinitionPart(TypedDict):
    heading: str
    formulas: list[str]


class DefinitionResponse(TypedDict):
    """`latex` concatenates the `parts`, and requires amsmath."""

    parts: list[DefinitionPart]
    latex: str


@with_config(STRICT)
class MatricesRequest(ModelRequest):
    of: NotRequired[PolicySelector]
    sparse: NotRequired[
        Annotated[bool, Field(description="Return `sparse`, and leave `P_pi` empty.")]
    ]


class ExactMatrices(TypedDict):
    P_pi: list[list[str]]
    R_pi: list[str]


class SparseMatrices(TypedDict):
    """P^π and I − γP^π in coordinate format: the diagonal, and the non-zero entries of P^π."""

    rows: list[int]
    columns: list[int]
    P_pi: list[float]
    system: list[float]
    exact_P_pi: list[str] | None
    exact_system: list[str] | None


class MatricesResponse(TypedDict):
    """A terminal state's row of P^π is zero. `exact` is null for large models."""

    states: list[str]
    P_pi: list[list[float]]
    R_pi: list[float]
    exact: ExactMatrices | None
    sparse: NotRequired[SparseMatrices]


ENDPOINTS = (
    Endpoint(
        name="solve",
        summary="Compute the values of the model's policy, and the optimal values",
        request=SolveRequest,
        response=SolveResponse,
        handler="solver.core.endpoint.handle_solve",
        priority=Priority.EDIT,
    ),
    Endpoint(
        name="equation",
        summary="Get a state's Bellman equation, with its numbers",
        request=EquationRequest,
        response=EquationResponse,
        handler="solver.core.endpoint.handle_equation",
    ),
    Endpoint(
        name="improve",
        summary="Do one step of policy improvement",
        request=ModelRequest,
        response=ImproveResponse,
        handler="solver.core.endpoint.handle_improve",
        priority=Priority.EDIT,
    ),
    Endpoint(
        name="epsilon_greedy",
        summary="Make a policy ε-greedy",
        request=EpsilonGreedyRequest,
        response=EpsilonGreedyResponse,
        handler="solver.core.endpoint.handle_epsilon_greedy",
        priority=Priority.EDIT,
    ),
    Endpoint(
        name="definition",
        summary="Get the model's definition in LaTeX",
        request=ModelRequest,
        response=DefinitionResponse,
        handler="solver.core.endpoint.handle_definition",
    ),
    Endpoint(
        name="matrices",
        summary="Get the matrices P^π and R^π",
        request=MatricesRequest,
        response=MatricesResponse,
        handler="solver.core.endpoint.handle_matrices",
    ),
)
