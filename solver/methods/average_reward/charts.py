"""The charts of relative value iteration: the bounds on the gain, and the span between them."""

from typing import NamedTuple

import numpy as np

from solver.core.plotting import (
    COLOURS,
    GREY,
    Figure,
    build_figure,
    build_integer_axis,
    build_line,
    build_log_axis,
    downsample_indices,
)
from solver.core.stepping.charts import MAX_MARKERS, MIN_VISIBLE_RATIO, build_log_line
from solver.model.sparse_matrix import Floats


class RelativeTraceData(NamedTuple):
    """The fields of a `RelativeTrace` and of its `target` that its charts draw."""

    sweeps: int
    lower: Floats
    upper: Floats
    spans: Floats
    errors: Floats
    gain: Floats
    has_one_gain: bool


def build_relative_charts(trace: RelativeTraceData) -> dict[str, Figure]:
    return {"bounds": _build_bounds_chart(trace), "span": _build_span_chart(trace)}


def _build_bounds_chart(trace: RelativeTraceData) -> Figure:
    """Plot the lower and upper bounds, with dashed lines at the exact gains."""
    indices, gain = downsample_indices(trace.sweeps + 1), trace.gain
    last_visible_error = np.flatnonzero(trace.errors > MIN_VISIBLE_RATIO * trace.errors.max()).max(
        initial=0
    )
    last_sweep = min(trace.sweeps, int(last_visible_error * 1.3) + 2)
    style = {"mode": "lines+markers" if last_sweep < MAX_MARKERS else "lines"}
    lines = [
        build_line("upper", indices, trace.upper[indices], COLOURS[2], **style),
        build_line("lower", indices, trace.lower[indices], COLOURS[0], **style),
    ]
    has_one_gain = trace.has_one_gain
    name, x_range = "gain" if has_one_gain else "extreme gains", np.array([0, max(trace.sweeps, 1)])
    for rank, exact in enumerate([gain[0]] if has_one_gain else [gain.max(), gain.min()]):
        dashed_style = {"dash": "dash", "width": 1.5, "showlegend": rank == 0}
        lines.append(build_line(name, x_range, np.full(2, exact), GREY, **dashed_style))
    return build_figure(lines, build_integer_axis("sweep", last_sweep), {})


def _build_span_chart(trace: RelativeTraceData) -> Figure:
    """Plot the span and the error on a log axis. With several gains only the error tends to 0."""
    lines = [
        build_log_line("span", trace.spans, COLOURS[1]),
        build_log_line("true error", trace.errors, COLOURS[4]),
    ]
    return build_figure(lines, build_integer_axis("sweep", trace.sweeps), build_log_axis(lines))
