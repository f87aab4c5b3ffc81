"""Charts of a result's values and q-values, by state. Non-finite values are omitted."""

from html import escape
from typing import Any

import numpy as np

from solver.core.plotting import COLOURS, GREY, Figure, Line, build_figure, build_line
from solver.model.model import Model
from solver.model.sparse_matrix import Floats, Mask

MAX_LABELLED_STATES = 40


def build_values_chart(model: Model, values: Floats) -> Figure:
    """Plot `values` as bars, or as a line beyond MAX_LABELLED_STATES states."""
    names = [escape(state, quote=False) for state in model.states]
    series = build_line("value", np.arange(len(names)), values, COLOURS[0], hovertext=names)
    if len(names) <= MAX_LABELLED_STATES:
        bars = {key: series[key] for key in ("name", "x", "y", "hovertext")}
        series = bars | {"type": "bar", "marker": {"color": COLOURS[0]}}
    return build_figure([series], _build_state_axis(model), {"title": {"text": "value"}})


def build_q_chart(model: Model, q: Floats, best_rows: Mask | None) -> Figure:
    """Plot a marker for the `q` of each action, highlighting any `best_rows`."""
    row_states, action_rows = model.mdp.row_states, ~model.mdp.terminal_rows

    def build_markers(name: str, rows: Mask, colour: str) -> Line:
        labels = [
            escape(f"{model.states[row_states[row]]}: {model.actions[row]}", quote=False)
            for row in np.flatnonzero(rows)
        ]
        marker = {"color": colour, "size": 10 if len(model.states) <= MAX_LABELLED_STATES else 3}
        style = {"mode": "markers", "marker": marker, "hovertext": labels}
        return build_line(name, row_states[rows], q[rows], colour, **style)

    if best_rows is None:
        series = [build_markers("actions", action_rows, COLOURS[0])]
    else:
        series = [
            build_markers("other actions", action_rows & ~best_rows, GREY),
            build_markers("best actions", action_rows & best_rows, COLOURS[0]),
        ]
    return build_figure(series, _build_state_axis(model), {"title": {"text": "q-value"}})


def _build_state_axis(model: Model) -> dict[str, Any]:
    if len(model.states) > MAX_LABELLED_STATES:
        return {"title": {"text": "state index"}}
    names = [escape(state, quote=False) for state in model.states]
    return {"tickvals": list(range(len(names))), "ticktext": names}
