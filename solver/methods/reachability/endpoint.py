"""The handler of POST /api/property/."""

from solver.core.number_formatting import format_fraction
from solver.core.serialization import serialize_exact_values, serialize_values
from solver.diagnostics import make_diagnostic
from solver.methods.reachability.result import PropertyResult, check_question
from solver.methods.reachability.schema import PropertyRequest, PropertyResponse
from solver.model.model import Model
from solver.schema import Value

# The steps of a bounded property times the states.
MAX_CHOICE_ENTRIES = 500_000


def handle_property(request: PropertyRequest) -> PropertyResponse:
    result = check_question(Model.from_document(request["model"]), request["property"])
    return serialize_property_result(result, has_choice=request.get("choice", True))


def serialize_property_result(result: PropertyResult, *, has_choice: bool) -> PropertyResponse:
    model, query, notes = result.model, result.query, list(result.notes)
    entry_count = (query.step_bound or 0) * len(model.states)
    if has_choice and query.optimum and entry_count > MAX_CHOICE_ENTRIES:
        message = (
            f"“choice” is omitted: it has {entry_count:,} entries, and the limit is "
            f"{MAX_CHOICE_ENTRIES:,}. In Python, check_property gives all of them."
        )
        notes.append(make_diagnostic("choice-omitted", message, path=["property"]))
        has_choice = False
    numbers = model.by_state(serialize_values(result.numbers.tolist()))
    values: dict[str, bool | Value] = dict(result.values if query.threshold else numbers)
    exact_value = result.exact_value
    return {
        "states": list(model.states),
        "query": {
            "measure": query.measure,
            "optimum": query.optimum,
            "targets": model.get_state_names(query.targets),
            "avoid": model.get_state_names(query.avoided),
            "within": query.step_bound,
        },
        "value": serialize_values([result.value])[0],
        "values": values,
        "numbers": numbers if query.threshold else None,
        "exact_value": None if exact_value is None else format_fraction(exact_value),
        "exact": serialize_exact_values(model, result.solution.values),
        "error_bound": result.error_bound,
        "choice": result.choice if has_choice else None,
        "first_actions": result.first_actions,
        "notes": notes,
    }
