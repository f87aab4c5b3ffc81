"""The handler of POST /api/estimate/."""

from collections import Counter
from collections.abc import Iterator

from solver.core.serialization import serialize_exact_values, serialize_values
from solver.core.solving import evaluate, solve
from solver.document.schema import Document
from solver.episodes.estimation import (
    OutcomeCounts,
    build_estimated_document,
    count_outcomes,
    has_same_transitions,
)
from solver.episodes.record import Episodes
from solver.methods.estimation.schema import (
    EstimateRequest,
    EstimateResponse,
    StateValues,
    TransitionCount,
)
from solver.model.model import Model


def handle_estimate(request: EstimateRequest) -> EstimateResponse:
    model, optimal = Model.from_document(request["model"]), request.get("of") == "optimal"
    episodes = Episodes.from_document(model.document)
    counts = count_outcomes(episodes)
    document = build_estimated_document(episodes, model.document["discount"])
    is_estimate = has_same_transitions(model.document, document)
    if "parameters" in model.document:
        document["parameters"] = model.document["parameters"]  # The discount may use them.
    _copy_policy(model, document, counts)
    known_states = set(model.states)
    return {
        "episode_count": len(episodes),
        "step_count": episodes.step_count,
        "counts": list(_iter_transition_counts(model, counts)),
        "estimated": _compute_values(Model.from_document(document), optimal=optimal),
        "known": None if is_estimate else _compute_values(model, optimal=optimal),
        "unknown_states": [state for state in episodes.states if state not in known_states],
    }


def _copy_policy(model: Model, estimate: Document, counts: OutcomeCounts) -> None:
    """Give `estimate` the policy of `model`, in each state where all its actions were recorded."""
    for state, weights in model.by_action(model.weights.tolist()).items():
        support = {action: weight for action, weight in weights.items() if weight}
        if state in counts and support.keys() <= counts[state].keys():
            estimate.setdefault("policy", {})[state] = {
                action: float(weight) if model.is_irrational else str(weight)
                for action, weight in support.items()
            }


def _compute_values(model: Model, *, optimal: bool) -> StateValues:
    result = solve(model) if optimal else evaluate(model)
    best_rows = result.best_rows
    return {
        "values": model.by_state(serialize_values(result.values.tolist())),
        "exact": serialize_exact_values(model, result.extended_values) or {},
        "actions": {} if best_rows is None else model.get_action_names(best_rows),
    }


def _iter_transition_counts(model: Model, counts: OutcomeCounts) -> Iterator[TransitionCount]:
    rows = model.by_action(list(range(len(model.actions))))
    for state, actions in counts.items():
        for action, outcomes in actions.items():
            row = rows.get(state, {}).get(action)
            probabilities = None if row is None else _get_probabilities(model, row)
            target_counts: Counter[str] = Counter()
            for (target, _), count in outcomes.items():
                target_counts[target] += count
            total = outcomes.total()
            for target, count in target_counts.items():
                yield {
                    "state": state,
                    "action": action,
                    "next_state": target,
                    "count": count,
                    "total": total,
                    "probability": None if probabilities is None else probabilities.get(target, 0),
                }


def _get_probabilities(model: Model, row: int) -> dict[str, float]:
    matrix = model.mdp.in_floats.transitions
    entries = slice(matrix.starts[row], matrix.starts[row + 1])
    targets = [model.states[column] for column in matrix.columns[entries]]
    return dict(zip(targets, matrix.entries[entries].tolist(), strict=True))
