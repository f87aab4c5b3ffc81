"""The handlers of POST /api/generate/ and /api/state_charts/."""

import math
from typing import Any

import numpy as np

from solver.core.solving import evaluate, solve
from solver.document.schema import Document
from solver.document.validation import validate_document
from solver.generators import GENERATORS, find_generator, list_names
from solver.methods.state_space.charts import build_state_charts, list_result_actions
from solver.methods.state_space.schema import (
    GenerateResponse,
    StateChartsRequest,
    StateChartsResponse,
)
from solver.methods.state_space.slices import AUTOMATIC, list_values, select_slice
from solver.model.conditions import evaluate_source_labels
from solver.model.model import Model
from solver.schema import ModelRequest

MAX_DRAWN_STATES, MAX_DRAWN_TRANSITIONS = 60, 400
# These bound the size of `labels` in a response.
MAX_LABELLED_STATES, MAX_LABELS = 5000, 200


def handle_generate(request: ModelRequest) -> GenerateResponse:
    document = validate_document(request["model"])
    # While the rules are edited, the policy can name states that no longer exist.
    model = Model.from_document({**document, "policy": {}})
    generator = find_generator(document)
    transition_count = len(model.mdp.transitions.entries)
    is_small = len(model.states) <= MAX_DRAWN_STATES and transition_count <= MAX_DRAWN_TRANSITIONS
    label_count = MAX_LABELS if len(model.states) <= MAX_LABELLED_STATES else 0
    labels = evaluate_source_labels(model, label_count)
    return {
        "generator": generator.key if generator else None,
        "state_count": len(model.states),
        "is_markov_chain": model.is_markov_chain,
        "pair_count": int(np.count_nonzero(~model.mdp.terminal_rows)),
        "transition_count": transition_count,
        "states": list(model.states),
        "terminal": np.flatnonzero(model.terminal).tolist(),
        "start": np.flatnonzero(model.declared_starts).tolist(),
        "labels": {name: np.flatnonzero(mask).tolist() for name, mask in labels.items()},
        "variables": [
            {"name": entry.name, "values": list_values(entry)} for entry in model.variables
        ],
        "names": [
            {"name": name, "kind": kind, "line": line} for name, kind, line in list_names(document)
        ],
        "model": _convert_to_drawing(model, document) if is_small else None,
    }


def _convert_to_drawing(model: Model, document: Document) -> Document:
    drawing: Any = {**model.listed_document, "policy": document.get("policy")}
    return validate_document(
        {
            key: entry
            for key, entry in drawing.items()
            if key not in GENERATORS and entry is not None
        }
    )


def handle_state_charts(request: StateChartsRequest) -> StateChartsResponse:
    model = Model.from_document(request["model"])
    state_slice = select_slice(
        model, request.get("x"), request.get("y", AUTOMATIC), request.get("fixed", {})
    )
    values: Any
    actions: Any = request.get("actions")
    if "values" in request:
        values = {
            state: math.nan if isinstance(value, str) else value
            for state, value in request["values"].items()
        }
    else:
        result = evaluate(model) if request.get("of") == "policy" else solve(model)
        values, actions = result.values, actions or list_result_actions(result)
    return {
        "x": state_slice.x.name,
        "y": state_slice.y.name if state_slice.y else None,
        "fixed": state_slice.fixed,
        "charts": build_state_charts(model, state_slice, values, actions),
    }
