"""Charts of sampled returns: their histogram, and the running mean against the exact value."""

import math
from typing import NamedTuple

import numpy as np

from solver.core.plotting import (
    COLOURS,
    GREY,
    Figure,
    build_figure,
    build_integer_axis,
    build_line,
    build_vertical_line,
    downsample_indices,
)
from solver.core.sampling.messages import format_sample
from solver.model.sparse_matrix import Floats, Indices

BIN_COUNT = 60
# Returns closer than this, relative to the largest, differ only by rounding.
ROUNDING_TOLERANCE = 1e-9
BAND_COLOUR = "rgba(85,102,232,0.18)"


class ReturnsData(NamedTuple):
    """The fields of a `Returns` that its charts draw. `exact_to_cutoff` is None if all ended."""

    episodes: int
    returns: Floats
    mean: float
    means: Floats
    standard_errors: Floats
    exact: float
    exact_to_cutoff: float | None


def build_returns_charts(sample: ReturnsData) -> dict[str, Figure]:
    return {"histogram": _build_histogram(sample), "mean": _build_mean_chart(sample)}


def compute_histogram(returns: Floats) -> tuple[Floats, Indices, float]:
    """Return the bin centres, counts and width of a histogram of `returns`.

    Returns often lie on a lattice, such as the integers. Each bin then spans equally many lattice
    points, to avoid aliasing.

    >>> compute_histogram(np.array([1.0, 3.0, 3.0, 4.0]))
    (array([1., 3., 4.]), array([1, 2, 1]), 1.0)
    """
    sorted_returns, scale = np.sort(returns), float(np.abs(returns).max())
    gaps = np.diff(sorted_returns)
    is_distinct = gaps > ROUNDING_TOLERANCE * scale
    if not is_distinct.any():
        return sorted_returns[:1], np.array([len(returns)]), max(scale, 1.0) / BIN_COUNT
    gap, span = float(gaps[is_distinct].min()), float(sorted_returns[-1] - sorted_returns[0])
    if is_distinct.sum() < BIN_COUNT and span / gap < 2 * BIN_COUNT:
        first_indices = np.flatnonzero(np.concatenate(([True], is_distinct)))
        return sorted_returns[first_indices], np.diff(first_indices, append=len(returns)), gap
    width, edge = gap * math.ceil(span / gap / BIN_COUNT), sorted_returns[0] - gap / 2
    bin_indices, counts = np.unique((sorted_returns - edge) // width, return_counts=True)
    return edge + (bin_indices + 0.5) * width, counts, width


def _build_histogram(sample: ReturnsData) -> Figure:
    centres, counts, width = compute_histogram(sample.returns)
    span = float(centres[-1] - centres[0])
    bar_trace = {
        "type": "bar",
        "x": centres.tolist(),
        "y": counts.tolist(),
        # Narrow bars, so that a few distinct returns do not look like a continuous range.
        "width": 0.9 * min(width, span / 12 or width),
        "marker": {"color": COLOURS[0], "opacity": 0.75},
        "showlegend": False,
        "hovertemplate": "%{y} near %{x:.4~g}<extra></extra>",
    }
    markers = [build_vertical_line(sample.mean, f"mean {format_sample(sample.mean)}", COLOURS[2])]
    if math.isfinite(sample.exact):
        markers.append(
            build_vertical_line(sample.exact, f"exact {format_sample(sample.exact)}", COLOURS[1])
        )
    x_axis: Figure = {"title": {"text": "return", "standoff": 4}}
    if not span:
        x_values = [float(centres[0]), *(marker["x0"] for marker in markers)]
        x_axis["range"] = [min(x_values) - 10 * width, max(x_values) + 10 * width]
    y_axis: Figure = {"title": {"text": "episodes", "standoff": 4}}
    y_axis |= {"dtick": 1} if counts.max() <= 5 else {}
    return build_figure([bar_trace], x_axis, y_axis, shapes=markers, showlegend=True)


def _build_mean_chart(sample: ReturnsData) -> Figure:
    indices = downsample_indices(sample.episodes)
    counts, means, margins = indices + 1, sample.means[indices], 2 * sample.standard_errors[indices]
    edge_style = {"width": 0, "hoverinfo": "skip"}
    band_style = {"fill": "tonexty", "fillcolor": BAND_COLOUR}
    mode = "lines" if sample.episodes > 1 else "markers"
    lines = [
        build_line("", counts, means - margins, BAND_COLOUR, showlegend=False, **edge_style),
        build_line(
            "± 2 standard errors", counts, means + margins, BAND_COLOUR, **band_style, **edge_style
        ),
        build_line("mean", counts, means, COLOURS[0], mode=mode),
    ]
    levels = [("exact", sample.exact, COLOURS[1])]
    if sample.exact_to_cutoff is not None and format_sample(
        sample.exact_to_cutoff
    ) != format_sample(sample.exact):
        levels.append(("exact, to the cut-off", sample.exact_to_cutoff, GREY))
    levels = [level for level in levels if math.isfinite(level[1])]
    x_range = np.array([0, sample.episodes])
    lines += [
        build_line(name, x_range, np.full(2, y), colour, dash="dash") for name, y, colour in levels
    ]
    # The first 2% of the means vary widely, so they are excluded from the y range.
    is_after_burn_in = counts > sample.episodes // 50
    visible_margins = np.nan_to_num(margins[is_after_burn_in])
    y_values = np.concatenate(
        (
            means[is_after_burn_in] - visible_margins,
            means[is_after_burn_in] + visible_margins,
            [y for _, y, _ in levels],
        )
    )
    low, high = float(y_values.min()), float(y_values.max())
    padding = max((high - low) / 20, abs(high) / 1000) or 1.0
    chart = build_figure(
        lines,
        build_integer_axis("episodes", sample.episodes),
        {"range": [low - padding, high + padding]},
    )
    chart["layout"]["legend"]["traceorder"] = "normal"
    return chart
