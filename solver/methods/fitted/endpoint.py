"""The handler of POST /api/fit/."""

from solver.core.serialization import serialize_q_history
from solver.methods.fitted.charts import build_fit_charts
from solver.methods.fitted.result import fit_values
from solver.methods.fitted.schema import FitRequest, FitResponse
from solver.model.model import Model


def handle_fit(request: FitRequest) -> FitResponse:
    model = Model.from_document(request["model"])
    fit = fit_values(
        model, iterations=request.get("iterations"), positions=request.get("positions")
    )
    return {
        "states": list(fit.states),
        "features": fit.features.names,
        "weights": fit.weights.tolist(),
        "values": fit.values.tolist(),
        "residuals": fit.residuals.tolist(),
        "actions": [model.get_action_names(rows) for rows in fit.greedy_rows],
        "q": serialize_q_history(model, fit.q_rows),
        "verdict": fit.verdict,
        "summary": fit.summary,
        "charts": build_fit_charts(fit.features.names, fit.weights, fit.residuals, fit.errors),
    }
