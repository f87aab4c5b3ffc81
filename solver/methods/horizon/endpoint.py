"""The handler of POST /api/horizon/."""

from solver.core.serialization import serialize_q_history
from solver.methods.horizon.result import backward_induction
from solver.methods.horizon.schema import HorizonResponse
from solver.model.model import Model
from solver.schema import ModelRequest


def handle_horizon(request: ModelRequest) -> HorizonResponse:
    model = Model.from_document(request["model"])
    plan = backward_induction(model)
    return {
        "states": list(plan.states),
        "values": plan.values.tolist(),
        "exact": None if plan.exact is None else [list(map(str, row)) for row in plan.exact],
        "error_bound": plan.error_bound,
        "actions": plan.actions,
        "q": serialize_q_history(model, plan.q_rows),
    }
