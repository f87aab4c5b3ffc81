"""Charts of traces: values, errors, algorithm comparison and contraction."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from solver.core.plotting import (
    COLOURS,
    GREY,
    Figure,
    Line,
    build_figure,
    build_integer_axis,
    build_line,
    build_log_axis,
    build_vertical_line,
    downsample_indices,
    label_line_ends,
)
from solver.core.stepping.charts import MIN_VISIBLE_RATIO, build_log_line
from solver.methods.iteration.run import Run
from solver.model.sparse_matrix import Floats

# The number of labels that fit beside the chart. Lines beyond the last colour are dotted.
MAX_CHARTED_STATES = 12
SAMPLED_STATE_COUNT = len(COLOURS)


class TraceData(NamedTuple):
    """The fields of a `Trace` that its charts draw. `exact_values` is its `target.values`."""

    run: Run
    states: tuple[str, ...]
    sweeps: int
    values: Floats
    exact_values: Floats
    errors: Floats
    changes: Floats
    exact_from: int | None
    optimal_from: int | None


def build_convergence_charts(
    trace: TraceData, highlighted_states: Collection[str] = ()
) -> dict[str, Figure]:
    return {
        "values": _build_values_chart(trace, highlighted_states),
        "error": _build_error_chart(trace),
    }


def _build_values_chart(trace: TraceData, highlighted_states: Collection[str] = ()) -> Figure:
    """Plot v_k(s) against k, with a dashed line at each exact value."""
    indices, states = (
        downsample_indices(len(trace.values)),
        _select_states(trace, highlighted_states),
    )
    x_range = np.array([0, max(trace.sweeps, 1)])
    # Markers show a finite value that has no finite neighbour to connect to.
    mode = "lines+markers" if trace.run.unit == "policy" or trace.sweeps == 0 else "lines"
    lines, exact_lines = [], []
    for index, state in enumerate(states):
        name, exact = trace.states[state], trace.exact_values[state]
        colour, group = COLOURS[index % len(COLOURS)], {"legendgroup": str(state)}
        style = {
            "dash": "solid" if index < len(COLOURS) else "dot",
            "width": 2 if not highlighted_states else 3.5 if name in highlighted_states else 1.25,
        }
        values = trace.values[indices, state]
        lines.append(build_line(name, indices, values, colour, mode=mode, **group, **style))
        if np.isfinite(exact):
            dashed_style = {"dash": "dash", "width": 1, "showlegend": False, "opacity": 0.7}
            exact_lines.append(
                build_line(
                    f"{name}, exact", x_range, np.full(2, exact), colour, **group, **dashed_style
                )
            )
    title_suffix = f" ({len(states)} of {len(trace.states):,} states)" * (
        len(states) < len(trace.states)
    )
    last_sweep = _count_visible_sweeps(trace)
    chart = build_figure(
        lines + exact_lines,
        build_integer_axis(trace.run.unit + title_suffix, last_sweep),
        {},
        showlegend=False,
    )
    if np.isfinite(trace.values[:, states]).any():
        label_line_ends(chart, lines, _replace_nonfinite(trace)[last_sweep, states])
    return chart


def _build_error_chart(trace: TraceData) -> Figure:
    """Plot the error, the change per row and, where it holds, the bound γ^k ‖v_0 − v‖∞."""
    unit, discount = trace.run.unit, trace.run.model.discount
    changes = np.concatenate(([0.0], trace.changes))
    if trace.exact_from is not None:
        changes[trace.exact_from + 1 :] = 0
    lines = [
        build_log_line("true error", trace.errors, COLOURS[0]),
        build_log_line("change", changes, COLOURS[2]),
    ]
    if discount < 1 and trace.run.algorithm != "truncated_policy_iteration":
        bound = trace.errors[0] * discount ** np.arange(len(changes))
        lines.append(build_log_line("γᵏ bound", bound, GREY, dash="dash", width=1.5, mode="lines"))

    markers = [
        build_vertical_line(row, f"{event} from {unit} {row:,}", colour)
        for row, event, colour in (
            (trace.optimal_from, "greedy policy optimal", COLOURS[1]),
            (trace.exact_from, "exact", COLOURS[4]),
        )
        if row is not None
    ]
    return build_figure(
        lines, build_integer_axis(unit, trace.sweeps), build_log_axis(lines), shapes=markers
    )


def _count_visible_sweeps(trace: TraceData) -> int:
    """Return the end of the initial x range: later sweeps change the values invisibly."""
    values = _replace_nonfinite(trace)
    remaining_change = np.abs(values - values[-1]).max(axis=1)
    last_visible_change = np.flatnonzero(remaining_change > MIN_VISIBLE_RATIO * np.ptp(values)).max(
        initial=0
    )
    return min(trace.sweeps, int(last_visible_change * 1.3) + 2)


def _replace_nonfinite(trace: TraceData) -> Floats:
    return np.where(np.isfinite(trace.values), trace.values, 0)


def _select_states(trace: TraceData, highlighted_states: Collection[str]) -> list[int]:
    """Return all states if few, else `highlighted_states` and some with distinct values."""
    if len(trace.states) <= MAX_CHARTED_STATES:
        return list(range(len(trace.states)))
    highlighted_names = set(highlighted_states)
    selected_states = [
        state for state, name in enumerate(trace.states) if name in highlighted_names
    ]
    selected_states = selected_states[:MAX_CHARTED_STATES]
    _, distinct_states = np.unique(_replace_nonfinite(trace)[-1].round(6), return_index=True)
    ranks = np.linspace(
        0, len(distinct_states) - 1, max(0, SAMPLED_STATE_COUNT - len(selected_states))
    )
    return sorted({*selected_states, *distinct_states[ranks.round().astype(np.intp)].tolist()})


def format_run_name(run: Run) -> str:
    """Return the name of `run` in a comparison."""
    if run.algorithm == "truncated_policy_iteration":
        return f"Truncated, depth {run.depth}"
    return run.title + ", in place" * (run.order == "in_place")


def build_comparison_chart(traces: Sequence[TraceData]) -> Figure:
    """Plot each run's error against its improvement count (sweeps, for value iteration)."""
    lines = [
        build_log_line(format_run_name(trace.run), trace.errors, colour)
        for trace, colour in zip(traces, COLOURS, strict=False)
    ]
    last_sweep, axis = max(trace.sweeps for trace in traces), build_log_axis(lines)
    # A log axis cannot show 0, so a line to the axis minimum marks exact convergence.
    drop_lines = [
        _build_drop_line(row, trace.errors[row - 1], 10 ** axis["range"][0], colour)
        for trace, colour in zip(traces, COLOURS, strict=False)
        if (row := trace.exact_from)
    ]
    return build_figure(
        lines + drop_lines, build_integer_axis("iteration", last_sweep), axis, showlegend=True
    )


def build_contraction_charts(
    first: TraceData, second: TraceData, distances: Floats, bounds: Floats
) -> dict[str, Figure]:
    return {
        "distance": _build_distance_chart(distances, bounds),
        "meeting": _build_two_run_chart(first, second, len(distances) - 1),
    }


def _build_drop_line(row: int, error: float, floor: float, colour: str) -> Line:
    style = {"dash": "dot", "showlegend": False, "hoverinfo": "skip"}
    return build_line("exact", np.array([row - 1, row]), np.array([error, floor]), colour, **style)


def _build_distance_chart(distances: Floats, bounds: Floats) -> Figure:
    lines = [
        # Wide and translucent, because the distance may coincide with the bound.
        build_log_line("γᵏ ‖V₁ − V₂‖∞", bounds, GREY, width=8, opacity=0.4, mode="lines"),
        build_log_line("‖BᵏV₁ − BᵏV₂‖∞", distances, COLOURS[0]),
    ]
    return build_figure(
        lines, build_integer_axis("sweep", len(distances) - 1), build_log_axis(lines)
    )


def _build_two_run_chart(first: TraceData, second: TraceData, sweep_count: int) -> Figure:
    """Plot both runs for the state with the largest summed difference."""
    row_count = min(len(first.values), len(second.values))
    state = int(np.abs(first.values[:row_count] - second.values[:row_count]).sum(axis=0).argmax())
    lines = []
    for trace, start, colour in ((first, "V₁", COLOURS[1]), (second, "V₂", COLOURS[2])):
        indices = downsample_indices(len(trace.values))
        name = f"{trace.states[state]} from {start}"
        lines.append(build_line(name, indices, trace.values[indices, state], colour))
    x_range, exact = np.array([0, max(sweep_count, 1)]), first.exact_values[state]
    lines.append(build_line("exact", x_range, np.full(2, exact), GREY, dash="dash", width=1.5))
    last_sweep = max(_count_visible_sweeps(first), _count_visible_sweeps(second))
    return build_figure(lines, build_integer_axis("sweep", last_sweep), {})
