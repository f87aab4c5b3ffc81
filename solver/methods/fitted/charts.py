"""The charts of fitted value iteration: weights, residual and error."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from solver.core.plotting import (
    COLOURS,
    Figure,
    build_figure,
    build_integer_axis,
    build_line,
    build_log_axis,
    downsample_indices,
    label_line_ends,
)
from solver.model.sparse_matrix import Floats


def build_fit_charts(
    names: Sequence[str], weights: Floats, residuals: Floats, errors: Floats
) -> dict[str, Figure]:
    return {
        "weights": _build_weights_chart(names, weights),
        "residual": _build_residual_chart(residuals, errors),
    }


def _build_weights_chart(names: Sequence[str], weights: Floats) -> Figure:
    """Plot w_k against k. Many weights are sampled evenly by the rank of their final value."""
    indices = downsample_indices(len(weights))
    ranks = np.linspace(0, len(names) - 1, min(len(names), len(COLOURS))).round().astype(np.intp)
    columns = np.sort(np.argsort(weights[-1], kind="stable")[ranks])
    lines = [
        build_line(names[column], indices, weights[indices, column], colour)
        for column, colour in zip(columns, cycle(COLOURS))
    ]
    title_suffix = f" ({len(columns)} of {len(names):,} weights)" * (len(columns) < len(names))
    chart = build_figure(
        lines,
        build_integer_axis(f"iteration{title_suffix}", len(weights) - 1),
        {},
        showlegend=False,
    )
    label_line_ends(chart, lines, weights[-1, columns])
    return chart


def _build_residual_chart(residuals: Floats, errors: Floats) -> Figure:
    """Plot the max norms of the Bellman residual and of the error, on a log axis."""
    indices = downsample_indices(len(residuals))
    curves = [("Bellman residual", np.abs(residuals[indices]).max(axis=1), COLOURS[2])]
    if np.isfinite(errors).all():
        curves.append(("distance from v*", errors[indices], COLOURS[0]))
    # A log axis cannot show 0.
    lines = [
        build_line(name, indices, np.where(y > 0, y, np.nan), colour) for name, y, colour in curves
    ]
    axis = build_integer_axis("iteration", len(residuals) - 1)
    return build_figure(lines, axis, build_log_axis(lines), showlegend=True)
