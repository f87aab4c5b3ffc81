"""Charts of any values and actions against state variables. Non-finite values are omitted.

One variable gives a curve and a marker for each action; two give a heat map and a policy map, as
in Sutton and Barto's figures 4.3 and 4.2. Each point has its state's name as `customdata`.
"""

import math
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from html import escape
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from solver.core.plotting import COLOURS, GREY, Figure, build_figure, build_line, convert_to_plotly
from solver.core.result import Result
from solver.diagnostics import ModelError, TooLargeError, format_list, make_diagnostic, quote_text
from solver.generation import StateVariable
from solver.methods.state_space.schema import VariableValue
from solver.methods.state_space.slices import AUTOMATIC, StateSlice, list_values, select_slice
from solver.model.model import Model
from solver.model.sources.pairs import make_shape_error, read_floats
from solver.model.sparse_matrix import Floats
from solver.type_errors import report_type_errors

ActionsByState = Mapping[str, str | Sequence[str]]

MAX_CHART_POINTS = 2_000_000
# Values whose range is below this fraction of their magnitude are drawn as equal.
MIN_RELATIVE_RANGE = 1e-5
MAX_MARKED_STATES = 40
MAX_LABELLED_COLUMNS = 25
# Beyond this, a cell is too small for a mark, and Plotly takes seconds to draw one in each.
MAX_MARKED_CELLS = 2_500
# The number of values, or of action names, that fit along an axis.
MAX_WIDE_LABELS = 7
MAX_LISTED_TICKS, MAX_TITLE_BINDINGS = 12, 3
NUMERIC_ACTION = re.compile(r"([^=,]+)=(-?\d[\d./e+-]*)")
DIVERGING_SCALE = [[0, COLOURS[2]], [0.5, "#f4f4f6"], [1, COLOURS[0]]]
SEQUENTIAL_SCALE = [[0, "#f4f4f6"], [1, COLOURS[0]]]


@report_type_errors
def plot_states(
    source: Result | Model,
    values: Mapping[str, float] | ArrayLike | None = None,
    actions: ActionsByState | None = None,
    *,
    x: str | None = None,
    y: str | None = AUTOMATIC,
    fixed: Mapping[str, VariableValue | Fraction] | None = None,
) -> dict[str, Any]:
    """Draw values and actions against the state variables of a generated model.

    Args:
        source: A result, which supplies the default `values` and `actions`, or a model.
        values: A value for each state, in state order or by name, such as one sweep of a trace.
        actions: One action, or all tied actions, by state.
        x: The variable of the horizontal axis.
        y: The variable of the vertical axis, or None for a curve. By default, the axes are the two
            variables with the most values.
        fixed: The values of the other variables. They default to those of the first start state.

    Returns:
        The Plotly figures "values" and, if there are actions, "policy".

    Raises:
        ModelError: The model has no variables, or an argument does not fit it.

    >>> import solver.examples
    >>> result = solver.solve(Model.from_document(solver.examples.example("grid-4x3")["model"]))
    >>> list(plot_states(result))
    ['values', 'policy']
    """
    model = source if isinstance(source, Model) else source.model
    if isinstance(source, Result):
        values = source.values if values is None else values
        actions = list_result_actions(source) if actions is None else actions
    if values is None:
        raise make_shape_error("Give “values”, or a result instead of a model.")
    charts = build_state_charts(model, select_slice(model, x, y, fixed or {}), values, actions)
    return convert_to_plotly(charts)


def list_result_actions(result: Result) -> ActionsByState | None:
    """Return the optimal actions, or the likeliest ones of the policy that was evaluated."""
    model, rows = result.model, result.best_rows
    if not model.has_choices:
        return None
    if rows is None:
        weights = model.weights.astype(float)
        rows = (
            weights == np.maximum.reduceat(weights, model.mdp.first_row[:-1])[model.mdp.row_states]
        )
    return model.get_action_names(rows)


def build_state_charts(
    model: Model,
    state_slice: StateSlice,
    values: Mapping[str, float] | ArrayLike,
    actions: ActionsByState | None,
) -> dict[str, Figure]:
    """Return the charts of `plot_states` as plain data, or raise ModelError."""
    if (point_count := len(state_slice.states)) > MAX_CHART_POINTS:
        message = f"A chart has up to {MAX_CHART_POINTS:,} states, not {point_count:,}."
        raise TooLargeError.from_message(message)
    names = [model.states[state] for state in state_slice.states.tolist()]
    vector = _read_values(model, values)[state_slice.states]
    plotter = (_MapPlotter if state_slice.y else _CurvePlotter)(model, state_slice, names)
    charts = {"values": plotter.plot_values(vector, "value" if model.sign > 0 else "cost")}
    if actions is not None:
        _check_states(model, actions, "actions")
        entries = (actions.get(name, ()) for name in names)
        action_lists = [[entry] if isinstance(entry, str) else list(entry) for entry in entries]
        charts["policy"] = plotter.plot_actions(action_lists, _ActionScale(model, action_lists))
    return charts


def _read_values(model: Model, values: Mapping[str, float] | ArrayLike) -> Floats:
    if isinstance(values, Mapping):
        _check_states(model, values, "values")
        values = [values.get(state, np.nan) for state in model.states]
    vector = read_floats("“values”", values)
    if vector.shape != (len(model.states),):
        raise make_shape_error(f"There must be {len(model.states)} values, one for each state.")
    return vector


def _check_states(model: Model, mapping: Mapping[str, object], key: str) -> None:
    if names := sorted(map(str, mapping.keys() - set(model.states))):
        message = f"There is no state {format_list(list(map(quote_text, names)))}."
        raise ModelError([make_diagnostic("unknown-state", message, path=[key])])


class _ActionScale:
    """Positions all the actions of a model on one axis, so that it is the same in every sweep.

    Actions such as "order=3" are at their numbers, and any others at their indices.
    """

    def __init__(self, model: Model, action_lists: list[list[str]]) -> None:
        names = [name for name in dict.fromkeys(model.actions) if name] or [""]
        if unknown_names := {name for entry in action_lists for name in entry} - {*names, ""}:
            message = f"There is no action {quote_text(min(unknown_names))}."
            raise ModelError([make_diagnostic("unknown-action", message, path=["actions"])])
        matches = [match for name in names if (match := NUMERIC_ACTION.fullmatch(name))]
        self.is_numeric = len(matches) == len(names)
        self.title = matches[0][1] if self.is_numeric else "action"
        self.positions: dict[str, float] = {name: index for index, name in enumerate(names)}
        self.ticks: dict[str, Any] = {}
        if self.is_numeric:
            self.positions = {match[0]: float(Fraction(match[2])) for match in matches}
            if len(names) <= MAX_LISTED_TICKS:
                self.ticks = {"tickvals": sorted(self.positions.values())}
        else:
            self.ticks = {"tickvals": list(range(len(names))), "ticktext": list(map(escape, names))}
        self.low, self.high = min(self.positions.values()), max(self.positions.values())

    def build_colours(self) -> dict[str, Any]:
        """Return the colour settings of a heat map of `positions`."""
        colour_bar = {"title": {"text": self.title}, "thickness": 12, **self.ticks}
        if self.is_numeric:
            bound, is_signed = max(-self.low, self.high), self.low < 0 < self.high
            low, high = (-bound, bound) if is_signed else (self.low, self.high)
            scale = DIVERGING_SCALE if is_signed else SEQUENTIAL_SCALE
        else:
            count, palette = len(self.positions), (*COLOURS, GREY)
            low, high = -0.5, count - 0.5
            scale = [
                [(index + end) / count, palette[index % len(palette)]]
                for index in range(count)
                for end in (0, 1)
            ]
        return {"colorscale": scale, "zmin": low, "zmax": high, "colorbar": colour_bar}


def _build_axis(variable: StateVariable) -> dict[str, Any]:
    axis: dict[str, Any] = {"title": {"text": variable.name, "standoff": 4}, "showgrid": False}
    if isinstance(variable.values[0], str):
        return axis | {"type": "category"}
    return axis | (
        {"tickvals": list_values(variable)} if len(variable.values) <= MAX_LISTED_TICKS else {}
    )


def _build_x_axis(state_slice: StateSlice) -> dict[str, Any]:
    """The title also names the fixed values, so that an exported slice identifies itself."""
    axis = _build_axis(state_slice.x)
    if bindings := [f"{name}={value}" for name, value in state_slice.fixed.items()]:
        title_bindings = bindings[:MAX_TITLE_BINDINGS] + ["…"] * (
            len(bindings) > MAX_TITLE_BINDINGS
        )
        axis["title"]["text"] += escape(f" (at {', '.join(title_bindings)})")
    return axis


def _list_positions(variable: StateVariable) -> tuple[Any, Any]:
    """Return the values of `variable` in axis order, and the rank of each value in that order."""
    values = np.array(list_values(variable))
    order = np.arange(len(values)) if values.dtype.kind == "U" else np.argsort(values)
    return values[order], np.argsort(order)


class _CurvePlotter:
    def __init__(self, model: Model, state_slice: StateSlice, names: list[str]) -> None:
        values, ranks = _list_positions(state_slice.x)
        state_ranks = ranks[state_slice.x.indices[state_slice.states]]
        self._axis, self._names = _build_x_axis(state_slice), np.array(names, dtype=object)
        self._x, self._order = values[state_ranks], np.argsort(state_ranks)
        self._terminal = model.terminal[state_slice.states]

    def plot_values(self, values: Floats, title: str) -> Figure:
        """Terminals are separate markers, since the curve would otherwise drop to their 0."""
        lines = []
        is_terminal = self._terminal[self._order]
        mode = "lines+markers" if len(values) <= MAX_MARKED_STATES else "lines"
        for name, rows, colour, line_mode in (
            (title, self._order[~is_terminal], COLOURS[0], mode),
            ("terminal", self._order[is_terminal], GREY, "markers"),
        ):
            style = {
                "mode": line_mode,
                "marker": {"color": colour},
                "customdata": self._names[rows].tolist(),
                "hovertemplate": "%{customdata}: %{y:.6~g}<extra></extra>",
            }
            if len(rows):
                lines.append(build_line(name, self._x[rows], values[rows], colour, **style))
        y_axis: dict[str, Any] = {"title": {"text": title}}
        if flat_range := _find_flat_range(values):
            y_axis["range"] = flat_range
        return build_figure(lines, self._axis, y_axis)

    def plot_actions(self, action_lists: list[list[str]], scale: _ActionScale) -> Figure:
        lines = []
        for name, is_tied, colour in (
            ("action", False, COLOURS[0]),
            ("tied actions", True, COLOURS[2]),
        ):
            points = [
                (row, action)
                for row in self._order.tolist()
                for action in action_lists[row]
                if action and (len(action_lists[row]) > 1) == is_tied
            ]
            rows = [row for row, _ in points]
            style = {
                "mode": "markers",
                "marker": {"color": colour, "size": 9 if len(self._x) <= MAX_MARKED_STATES else 5},
                "customdata": self._names[rows].tolist(),
                "hovertext": [escape(f"{self._names[row]}: {action}") for row, action in points],
                "hoverinfo": "text",
            }
            y = np.array([scale.positions[action] for _, action in points], dtype=float)
            if points:
                lines.append(build_line(name, self._x[rows], y, colour, **style))
        margin = (scale.high - scale.low) / 20 if scale.is_numeric else 0
        y_range = [scale.low - (margin or 0.5), scale.high + (margin or 0.5)]
        y_axis = {"title": {"text": scale.title}, "range": y_range, **scale.ticks}
        return build_figure(lines, self._axis, y_axis)


def _find_flat_range(values: Floats) -> list[float] | None:
    """Return a range around `values` if they are equal up to rounding, and otherwise None.

    Plotly's automatic range would stretch the rounding errors over the whole axis or colour scale.
    """
    finite_values = values[np.isfinite(values)]
    if len(finite_values) == 0:
        return None
    low, high = float(finite_values.min()), float(finite_values.max())
    if high - low > MIN_RELATIVE_RANGE * abs(high):
        return None
    margin = abs(high) / 2 or 1
    return [low - margin, high + margin]


def _format_label(value: float) -> str:
    return format(value, ".0f" if 100 <= abs(value) < 10_000 else ".3g").replace("-", "−")


class _MapPlotter:
    def __init__(self, model: Model, state_slice: StateSlice, names: list[str]) -> None:
        x, y, states = state_slice.x, state_slice.y, state_slice.states
        assert y
        (self._x, x_ranks), (self._y, y_ranks) = _list_positions(x), _list_positions(y)
        self._cells = y_ranks[y.indices[states]], x_ranks[x.indices[states]]
        self._names, self._axes = names, (_build_x_axis(state_slice), _build_axis(y))
        if y.name == "row":
            self._axes[1]["autorange"] = "reversed"

    def plot_values(self, values: Floats, title: str) -> Figure:
        """Cells display their values, or in a large map evenly spaced cells do."""
        is_labelled = np.isfinite(values)
        for indices, axis in zip(self._cells, (self._y, self._x), strict=True):
            step = math.ceil(len(axis) / MAX_WIDE_LABELS)
            is_labelled &= indices % step == step // 2
        labels = np.full(len(values), "", dtype=object)
        labels[is_labelled] = list(map(_format_label, values[is_labelled].tolist()))
        flat_range = _find_flat_range(values)
        return self._build_heat_map(
            np.where(np.isfinite(values), values, np.array(None)).tolist(),
            **({"zmin": flat_range[0], "zmax": flat_range[1]} if flat_range else {}),
            colorscale="Viridis",
            colorbar={"title": {"text": title}, "thickness": 12},
            hovertemplate="%{customdata}: %{z:.6~g}<extra></extra>",
            text=self._arrange_cells(labels.tolist(), ""),
            texttemplate="%{text}",
            textfont={"size": 11},
        )

    def plot_actions(self, action_lists: list[list[str]], scale: _ActionScale) -> Figure:
        """A cell has the colour of its first action, and in a small map a * if others are tied."""
        first_actions = [entry[0] if entry else "" for entry in action_lists]
        max_columns = MAX_LABELLED_COLUMNS if scale.is_numeric else MAX_WIDE_LABELS
        is_labelled = len(self._x) <= max_columns and len(self._y) <= MAX_LABELLED_COLUMNS
        labels = [
            escape(action.partition("=")[2] if scale.is_numeric else action) * is_labelled
            + "*" * (len(entry) > 1)
            for action, entry in zip(first_actions, action_lists, strict=True)
        ]
        descriptions = [
            escape(f"{name}: {' or '.join(entry)}")
            for name, entry in zip(self._names, action_lists, strict=True)
        ]
        marks = {"text": self._arrange_cells(labels, ""), "texttemplate": "%{text}"}
        return self._build_heat_map(
            [scale.positions.get(action) for action in first_actions],
            **(marks if len(labels) <= MAX_MARKED_CELLS else {}),
            hovertext=self._arrange_cells(descriptions, ""),
            hoverinfo="text",
            **scale.build_colours(),
        )

    def _arrange_cells(self, entries: Sequence[Any], default: Any = None) -> Any:
        matrix = np.full((len(self._y), len(self._x)), default, dtype=object)
        matrix[self._cells] = entries
        return matrix.tolist()

    def _build_heat_map(self, entries: Sequence[Any], **style: Any) -> Figure:
        trace = {
            "type": "heatmap",
            "x": self._x.tolist(),
            "y": self._y.tolist(),
            "z": self._arrange_cells(entries),
            "customdata": self._arrange_cells(self._names),
            "hoverongaps": False,
            **style,
        }
        return build_figure([trace], *self._axes)
