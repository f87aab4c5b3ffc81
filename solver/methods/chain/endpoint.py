"""The handlers of POST /api/chain/ and /api/chain_matrices/."""

from solver.core.equations.definition import Part
from solver.core.schema import Amount, DefinitionPart
from solver.core.serialization import serialize_column, serialize_values
from solver.core.state_lookup import find_state_index
from solver.methods.chain.charts import build_distribution_chart
from solver.methods.chain.equations import ChainEquations, check_written_size
from solver.methods.chain.result import ChainAnalysis, analyse_chain
from solver.methods.chain.schema import (
    ChainMatricesRequest,
    ChainMatricesResponse,
    ChainRequest,
    ChainResponse,
    StateClass,
)
from solver.model.model import Model
from solver.model.sparse_matrix import Numbers
from solver.schema import Column

# Each class costs one linear solve, and adds one number per state to the response.
MAX_ABSORPTION_CLASSES = 8


def handle_chain(request: ChainRequest) -> ChainResponse:
    model = Model.from_document(request["model"])
    analysis = analyse_chain(model, optimal=request.get("of") == "optimal")
    return serialize_chain(analysis, request.get("steps", 0))


def serialize_chain(analysis: ChainAnalysis, steps: int) -> ChainResponse:
    model, distribution = analysis.model, analysis.after(steps)
    chart = build_distribution_chart(
        analysis.chain, analysis.start, analysis.long_run, model.states, steps, analysis.max_steps
    )
    return {
        "states": list(model.states),
        "classes": _serialize_classes(analysis),
        "distribution": _serialize_nonnegative(distribution),
        "most_steps": analysis.max_steps,
        "long_run": _serialize_nonnegative(analysis.long_run),
        "stationary": _serialize_nonnegative(analysis.stationary),
        "steps_to_absorption": _serialize_nonnegative(analysis.steps_to_absorption),
        "error_bound": analysis.error_bound,
        "summary": analysis.summary,
        "charts": {"distribution": chart},
    }


def handle_chain_matrices(request: ChainMatricesRequest) -> ChainMatricesResponse:
    model = Model.from_document(request["model"])
    check_written_size(len(model.states))
    target = find_state_index(model, request.get("target", model.states[0]), ["target"])
    analysis = analyse_chain(model, optimal=request.get("of") == "optimal")
    power = analysis.compute_power(request.get("steps", 1))
    equations = ChainEquations(analysis)
    systems = {
        "stationary": equations.write_stationary_system(),
        "first_passage_times": equations.write_passage_system(target),
    }
    if analysis.transient_states:
        closed_classes = analysis.closed_classes[:MAX_ABSORPTION_CLASSES]
        systems |= {
            "fundamental_matrix": equations.write_fundamental_system(),
            "steps_to_absorption": equations.write_absorption_time_system(),
            "absorption": equations.write_absorption_system(closed_classes),
        }
    return {
        "states": list(model.states),
        "transient_states": analysis.transient_states,
        "power": list(map(_serialize_amounts, power)),
        "first_passage_times": list(map(_serialize_amounts, analysis.first_passage_times)),
        "return_times": _serialize_amounts(analysis.return_times),
        "fundamental_matrix": list(map(_serialize_amounts, analysis.fundamental_matrix)),
        "systems": {name: _serialize_part(part) for name, part in systems.items()},
    }


def _serialize_part(part: Part) -> DefinitionPart:
    return {"heading": part.heading, "formulas": list(part.formulas)}


def _serialize_amounts(numbers: Numbers) -> list[Amount]:
    return [
        {"value": value} if isinstance(number, float) else {"value": value, "exact": str(number)}
        for number, value in zip(numbers, serialize_values(map(float, numbers)), strict=True)
    ]


def _serialize_classes(analysis: ChainAnalysis) -> list[StateClass]:
    return [
        {
            "states": chain_class.states,
            "kind": chain_class.kind,
            "period": chain_class.period,
            "absorption": _serialize_nonnegative(analysis.absorption(chain_class))
            if chain_class.kind != "transient" and rank < MAX_ABSORPTION_CLASSES
            else None,
        }
        for rank, chain_class in enumerate(analysis.classes)
    ]


def _serialize_nonnegative(numbers: Numbers) -> Column:
    # A negative float here is a rounding error.
    return serialize_column(numbers if numbers.dtype == object else numbers.clip(0))
