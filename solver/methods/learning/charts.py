"""Charts that compare learners: error, estimated start value and return."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from solver.core.plotting import (
    COLOURS,
    Figure,
    Line,
    build_figure,
    build_integer_axis,
    build_line,
    downsample_indices,
)
from solver.methods.learning.learner import Learner
from solver.methods.learning.options import METHOD_NAMES
from solver.model.sparse_matrix import Floats, Indices

SETTING_LABELS = {
    "alpha": "α",
    "epsilon": "ε",
    "planning": "planning",
    "threshold": "θ",
    "initial": "from",
}
# The moving-average window of the returns, as a ratio of the episode count.
SMOOTHING_RATIO = 1 / 20


class LearningData(NamedTuple):
    """The fields of a `Learning` that its charts draw, and the run's `seed`.

    A replay has no `returns`. `optimal_first` is drawn only for a mean over several runs.
    """

    learner: Learner
    seed: int
    episodes: int
    measured: Indices
    errors: Floats
    at_start: Floats
    exact_at_start: float
    returns: Floats | None = None
    optimal_first: Floats | None = None
    runs: int = 1


def build_learning_charts(runs: Sequence[LearningData]) -> dict[str, Figure]:
    styles = list(zip(runs, _format_run_names(runs), assign_colours(runs), strict=True))
    last_episode = max(run.episodes for run in runs)

    def build_chart(lines: list[Line], title: str, **y_axis: object) -> Figure:
        titled_axis = {"title": {"text": title, "standoff": 4}, **y_axis}
        return build_figure(
            lines, build_integer_axis("episode", last_episode), titled_axis, showlegend=True
        )

    error_lines = [
        build_line(name, run.measured, run.errors, colour) for run, name, colour in styles
    ]
    start_lines = [line for style in styles for line in _build_start_lines(*style, last_episode)]
    charts = {
        "error": build_chart(error_lines, "RMS error", rangemode="tozero"),
        "start": build_chart(start_lines, "value of the start"),
    }
    run_count = min(run.runs for run in runs)
    window = math.ceil(last_episode * SMOOTHING_RATIO / run_count)
    if return_lines := [
        _build_episode_line(run.returns, name, colour, window)
        for run, name, colour in styles
        if run.learner.is_control and run.returns is not None
    ]:
        title = f"return, mean of {window:,}" if window > 1 else "return"
        charts["returns"] = build_chart(
            return_lines, title, **_compute_y_range(return_lines, 2 * window)
        )
    if action_lines := [
        _build_episode_line(100 * run.optimal_first, name, colour, window)
        for run, name, colour in styles
        if run.optimal_first is not None and run_count > 1
    ]:
        charts["first_action"] = build_chart(action_lines, "optimal, % of runs", range=[0, 102])
    return charts


def compute_moving_means(numbers: Floats, window: int) -> Floats:
    """Return the trailing means of `numbers`, each over at most `window` entries.

    >>> compute_moving_means(np.array([2.0, 4.0, 8.0]), 2)
    array([2., 3., 6.])
    """
    sums, ends = np.concatenate(([0], np.cumsum(numbers))), np.arange(1, len(numbers) + 1)
    counts = np.minimum(ends, window)
    means: Floats = (sums[ends] - sums[ends - counts]) / counts
    return means


def _format_run_names(runs: Sequence[LearningData]) -> list[str]:
    """Name each run, adding the settings that differ if a method occurs more than once."""
    settings = [vars(run.learner) | {"seed": run.seed} for run in runs]
    labels = SETTING_LABELS | {"seed": "seed"}
    differing_keys = [
        key for key in labels if len({run_settings[key] for run_settings in settings}) > 1
    ]
    name_counts = Counter(run.learner.name for run in runs)
    names = []
    for run, run_settings in zip(runs, settings, strict=True):
        keys = differing_keys if name_counts[run.learner.name] > 1 else []
        suffixes = (f", {labels[key]} {run_settings[key]}" for key in keys)
        names.append(run.learner.name + "".join(suffixes))
    return names


def assign_colours(runs: Sequence[LearningData]) -> list[str]:
    """Return each method's fixed colour, or colours by index if two would be the same."""
    indices = [list(METHOD_NAMES).index(run.learner.method) % len(COLOURS) for run in runs]
    if len(set(indices)) < len(indices):
        indices = list(range(len(runs)))
    return [COLOURS[index % len(COLOURS)] for index in indices]


def _build_start_lines(run: LearningData, name: str, colour: str, last_episode: int) -> list[Line]:
    x_range, exact = np.array([0, last_episode]), np.full(2, run.exact_at_start)
    dashed_style = {"dash": "dash", "width": 1, "showlegend": False}
    return [
        build_line(name, run.measured, run.at_start, colour, legendgroup=name),
        build_line(f"{name}, exact", x_range, exact, colour, legendgroup=name, **dashed_style),
    ]


def _build_episode_line(numbers: Floats, name: str, colour: str, window: int) -> Line:
    indices, mode = downsample_indices(len(numbers)), "lines" if len(numbers) > 1 else "markers"
    return build_line(
        name, indices + 1, compute_moving_means(numbers, window)[indices], colour, mode=mode
    )


def _compute_y_range(lines: list[Line], burn_in: int) -> dict[str, list[float]]:
    """Fit the y range to the episodes after `burn_in`, as early returns can be outliers."""
    y_values = [
        y for line in lines for x, y in zip(line["x"], line["y"], strict=True) if x > burn_in
    ]
    if not y_values or not (padding := (max(y_values) - min(y_values)) / 5):
        return {}
    return {"range": [min(y_values) - padding, max(y_values) + padding]}
