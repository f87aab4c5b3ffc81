"""Handlers of the endpoints that solve a model, explain it, and change its policy."""

from solver import limits
from solver.core.epsilon_greedy import make_epsilon_greedy
from solver.core.equations.definition import write_out
from solver.core.equations.improvement import improve
from solver.core.equations.policy_system import Matrices, matrices
from solver.core.equations.worked import backup, bellman_equation
from solver.core.merged_notes import merge_notes
from solver.core.properties.reduced_model import is_optimum_requested, read_request_model
from solver.core.result import Result
from solver.core.schema import (
    DefinitionResponse,
    EpsilonGreedyRequest,
    EpsilonGreedyResponse,
    EquationRequest,
    EquationResponse,
    ImproveResponse,
    MatricesRequest,
    MatricesResponse,
    SolveRequest,
    SolveResponse,
    SparseMatrices,
    Values,
)
from solver.core.serialization import (
    serialize_definition,
    serialize_equation,
    serialize_exact_q,
    serialize_exact_values,
    serialize_values,
    serialize_weights,
)
from solver.core.solving import evaluate, solve
from solver.core.state_lookup import make_unknown_state_problem
from solver.diagnostics import ModelError, TooLargeError
from solver.model.model import Model
from solver.schema import ModelRequest

MAX_SPARSE_ENTRIES = 200_000
MAX_EXACT_MATRIX_STATES = 256


def handle_solve(request: SolveRequest) -> SolveResponse:
    model = Model.from_document(request["model"])
    optimal, has_q = solve(model), request.get("q", True)
    policy_result = evaluate(model) if model.has_choices else optimal
    response: SolveResponse = {
        "states": list(model.states),
        "policy": {**_serialize_result(policy_result, has_q), "uniform": model.has_uniform_policy},
        "optimal": {
            **_serialize_result(optimal, has_q),
            "actions": optimal.actions,
            "choice": optimal.choice,
        },
        "notes": [*model.notes, *merge_notes(policy_result, optimal)],
    }
    if request.get("weights"):
        response["weights"] = serialize_weights(model)
    return response


def _serialize_result(result: Result, has_q: bool) -> Values:
    model = result.model
    values: Values = {
        "values": model.by_state(serialize_values(result.values.tolist())),
        "q": model.by_action(serialize_values(result.extended_q.to_floats().tolist()))
        if has_q
        else {},
        "exact": serialize_exact_values(model, result.extended_values),
        "exact_q": None,
        "error_bound": result.error_bound,
    }
    if result.extended_values.exact and has_q:
        values["exact_q"] = serialize_exact_q(model, result.extended_q)
    return values


def handle_equation(request: EquationRequest) -> EquationResponse:
    model = read_request_model(request)
    state, optimal = request["state"], is_optimum_requested(request, model, default=False)
    if "values" in request:
        equation = backup(model, state, _to_value_vector(model, request["values"]), optimal)
    else:
        equation = bellman_equation(solve(model) if optimal else evaluate(model), state)
    return serialize_equation(equation, request.get("max_successors"))


def _to_value_vector(model: Model, values: dict[str, float]) -> list[float]:
    if unknown_states := sorted(values.keys() - set(model.states)):
        raise ModelError(
            make_unknown_state_problem(name, ["values", name]) for name in unknown_states
        )
    return [values.get(state, 0.0) for state in model.states]


def handle_improve(request: ModelRequest) -> ImproveResponse:
    improvement = improve(Model.from_document(request["model"]))
    return {"changes": improvement.changes, "summary": improvement.summary}


def handle_epsilon_greedy(request: EpsilonGreedyRequest) -> EpsilonGreedyResponse:
    model, optimal = Model.from_document(request["model"]), request.get("of") == "optimal"
    return {"policy": make_epsilon_greedy(model, request["epsilon"], optimal=optimal)}


def handle_definition(request: ModelRequest) -> DefinitionResponse:
    return serialize_definition(write_out(Model.from_document(request["model"])))


def handle_matrices(request: MatricesRequest) -> MatricesResponse:
    model = Model.from_document(request["model"])
    state_count, sparse = len(model.states), request.get("sparse", False)
    if not sparse:
        statement = "Unless you ask for it sparse, P^π has {} entries"
        limits.MATRIX_ENTRIES.check_count(state_count**2, statement, ["states"])
    policy_matrices = matrices(model, optimal=request.get("of") == "optimal")
    response: MatricesResponse = {
        "states": list(model.states),
        "P_pi": [] if sparse else policy_matrices.P_pi.tolist(),
        "R_pi": policy_matrices.R_pi.tolist(),
        "exact": None,
    }
    is_exact = state_count <= MAX_EXACT_MATRIX_STATES and not model.is_irrational
    if is_exact:
        P_pi = [] if sparse else policy_matrices.exact_P_pi.to_dense().astype(str).tolist()
        response["exact"] = {"P_pi": P_pi, "R_pi": list(map(str, policy_matrices.exact_R_pi))}
    if sparse:
        response["sparse"] = _serialize_sparse_matrices(policy_matrices, exact=is_exact)
    return response


def _serialize_sparse_matrices(policy_matrices: Matrices, exact: bool) -> SparseMatrices:
    P_pi, system = policy_matrices.exact_P_pi, policy_matrices.exact_system
    if (entry_count := len(P_pi.entries)) > MAX_SPARSE_ENTRIES:
        message = (
            f"P^π is written out for up to {MAX_SPARSE_ENTRIES:,} entries, not {entry_count:,}."
        )
        raise TooLargeError.from_message(message, ["transitions"])
    return {
        "rows": P_pi.rows.tolist(),
        "columns": P_pi.columns.tolist(),
        "P_pi": P_pi.to_floats().entries.tolist(),
        "system": system.to_floats().entries.tolist(),
        "exact_P_pi": list(map(str, P_pi.entries)) if exact else None,
        "exact_system": list(map(str, system.entries)) if exact else None,
    }
