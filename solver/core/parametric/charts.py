"""The states' values against one parameter, with its thresholds marked."""

from collections.abc import Sequence

import numpy as np

from solver.core.plotting import (
    COLOURS,
    Figure,
    build_figure,
    build_line,
    build_vertical_line,
    label_line_ends,
)
from solver.model.sparse_matrix import Floats

MAX_MARKERS = 24


def build_value_chart(
    names: Sequence[str],
    parameter: str,
    x_range: tuple[float, float],
    points: Floats,
    values: Floats,
    thresholds: Sequence[float],
    visible_values: Floats | None = None,
) -> Figure:
    """Plot the columns of `values` for a spread of states. The y axis fits `visible_values`."""
    visible_values = values if visible_values is None else visible_values
    is_finite = np.isfinite(visible_values)
    last_rows = len(visible_values) - 1 - is_finite[::-1].argmax(axis=0)
    end_values = visible_values[last_rows, np.arange(len(names))]
    finite_count = int(is_finite.any(axis=0).sum())
    ranks = (
        np.linspace(0, finite_count - 1, min(finite_count, len(COLOURS))).round().astype(np.intp)
    )
    sort_keys = np.where(np.isfinite(end_values), end_values, np.inf)
    states = np.sort(np.argsort(sort_keys, kind="stable")[ranks])
    lines = [
        build_line(names[state], points, values[:, state], colour)
        for state, colour in zip(states, COLOURS, strict=False)
    ]
    markers = [
        build_vertical_line(threshold, "switch", COLOURS[5]) | {"showlegend": False}
        for threshold in (thresholds if len(thresholds) <= MAX_MARKERS else [])
    ]
    title_suffix = f" ({len(states)} of {len(names):,} states)" * (len(states) < len(names))
    x_axis = {
        "title": {"text": parameter + title_suffix, "standoff": 4},
        "range": list(map(float, x_range)),
    }
    # `label_line_ends` fits the y axis to the figure's data, so pass only the visible values.
    visible_data = [{"y": visible_values[:, states][is_finite[:, states]]}]
    chart = build_figure(visible_data, x_axis, {}, showlegend=False, shapes=markers)
    if lines:
        label_line_ends(chart, lines, end_values[states])
    return chart | {"data": lines}
