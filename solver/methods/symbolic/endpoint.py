"""The handler of POST /api/symbolic/."""

from solver.core.number_formatting import format_fraction
from solver.core.properties.reduced_model import is_optimum_requested, read_request_model
from solver.methods.symbolic.intervals import Bound
from solver.methods.symbolic.result import SymbolicResult, solve_symbolic
from solver.methods.symbolic.schema import IntervalBound, SymbolicRequest, SymbolicResponse


def handle_symbolic(request: SymbolicRequest) -> SymbolicResponse:
    model = read_request_model(request)
    optimal = is_optimum_requested(request, model, default=False)
    return serialize_formulas(solve_symbolic(model, optimal))


def serialize_formulas(result: SymbolicResult) -> SymbolicResponse:
    return {
        "states": list(result.values),
        "parameters": result.parameters,
        "values": result.values,
        "P_pi": result.P_pi,
        "R_pi": result.R_pi,
        "tex": result.tex,
        "latex": result.latex,
        "choice": result.choice,
        "intervals": [
            {
                "parameter": interval.parameter,
                "low": _serialize_bound(interval.low),
                "high": _serialize_bound(interval.high),
                "text": interval.text,
                "tex": interval.tex,
            }
            for interval in result.intervals
        ],
        "notes": result.notes,
    }


def _serialize_bound(bound: Bound | None) -> IntervalBound | None:
    if bound is None:
        return None
    exact = None if bound.exact is None else format_fraction(bound.exact)
    return {"value": bound.value, "exact": exact}
