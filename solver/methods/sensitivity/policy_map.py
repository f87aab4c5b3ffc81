"""The optimal policy over the ranges of two parameters."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import product
from time import thread_time
from typing import Any

import numpy as np

from solver.core.parametric.analysis import make_invalid_range_error
from solver.core.parametric.family_factory import build_family
from solver.core.parametric.sampling import Sampler, divide_range
from solver.core.plotting import Figure, convert_to_plotly
from solver.diagnostics import ModelError, TooLargeError, format_count, format_list, make_diagnostic
from solver.methods.sensitivity.charts import build_policy_map_chart
from solver.methods.sensitivity.schema import MappedPolicy
from solver.model.model import Model
from solver.model.sparse_matrix import Floats, Indices, Mask
from solver.type_errors import report_type_errors

# The map has GRID_INTERVALS + 1 cells a side. Every COARSE_STEP-th is solved, and then those
# between cells that differ.
GRID_INTERVALS = 64
COARSE_STEP = 4
INVALID = -1


@dataclass(frozen=True, eq=False)
class PolicyMap:
    """The optimal actions at the centres of a grid of cells.

    Attributes:
        indices: For `y_values[i]` and `x_values[j]`, the index in `policies` at [i, j], or -1 where
            the model is invalid.
        policies: Each has the optimal `actions` of the states in which policies differ, and a
            `label`. They are in descending order of area.
    """

    model: Model
    x: str
    y: str
    x_values: Floats = field(repr=False)
    y_values: Floats = field(repr=False)
    indices: Indices = field(repr=False)
    policies: list[MappedPolicy]
    summary: str

    def build_charts(self) -> dict[str, Figure]:
        axes = {self.x: self.x_values, self.y: self.y_values}
        labels = [policy["label"] for policy in self.policies]
        return {"policies": build_policy_map_chart(self.model, axes, self.indices, labels)}

    def figures(self) -> dict[str, Any]:
        """Return the Plotly figure "policies", by name."""
        return convert_to_plotly(self.build_charts())


@report_type_errors
def map_policies(model: Model, x: str, y: str, seconds: float = math.inf) -> PolicyMap:
    """Sample the optimal actions over the ranges of the parameters `x` and `y`.

    A 17 × 17 grid is solved, and refined to 65 × 65 where neighbours differ, so a region that lies
    between the coarse samples can be missed.

    Args:
        model: The model.
        x: The parameter of the horizontal axis. It needs a `min` and a `max`.
        y: The parameter of the vertical axis, likewise.
        seconds: The approximate limit on processor time. The refinement stops to meet it.

    Returns:
        The distinct `policies`, and the `indices` of the one that is optimal in each cell.

    Raises:
        ModelError: A parameter is unknown, repeated or has no range, the model is invalid
            throughout, or `seconds` is too short for the coarse grid.
    """
    deadline = thread_time() + seconds
    if x == y:
        message = f"A policy map needs two different parameters, not {x} twice."
        raise ModelError([make_diagnostic("bad-parameter", message, path=["y"])])
    family = build_family(model, [x, y])
    # Centres avoid the ends of the ranges, where models such as p = 0 have extra ties.
    x_points, y_points = (
        divide_range(*family.get_range(name), 2 * GRID_INTERVALS + 2)[1::2] for name in (x, y)
    )
    sampler = Sampler(family)
    policy_indices: dict[bytes, int] = {}

    def solve_cell(row: int, column: int) -> int:
        sample = sampler.solve_at(x_points[column], y_points[row])
        if sample is None:
            return INVALID
        return policy_indices.setdefault(sample.best_rows.tobytes(), len(policy_indices))

    indices, is_refined = _sample_grid(solve_cell, deadline)
    if not policy_indices:
        raise make_invalid_range_error(x, sampler.invalid_cause)
    order = np.argsort(-np.bincount(indices[indices != INVALID]), kind="stable")
    masks = np.array([np.frombuffer(key, dtype=bool) for key in policy_indices])[order]
    side = GRID_INTERVALS // COARSE_STEP + 1
    summary = (
        f"Sampling {x} and {y} on a {side} × {side} grid"
        f"{', refined at the boundaries,' * is_refined} "
        f"found {format_count(len(masks), 'set')} of best actions. A narrow region can be missed."
    )
    return PolicyMap(
        model,
        x,
        y,
        np.array(list(map(float, x_points))),
        np.array(list(map(float, y_points))),
        np.where(indices == INVALID, INVALID, np.argsort(order)[indices]),
        list(_describe_policies(model, masks)),
        summary,
    )


def _sample_grid(solve_cell: Callable[[int, int], int], deadline: float) -> tuple[Indices, bool]:
    """Return each cell's policy index, and whether the refinement finished by `deadline`."""
    size = GRID_INTERVALS + 1
    indices = np.empty((size, size), dtype=np.intp)
    for row, column in _iter_cells(COARSE_STEP):
        indices[row, column] = solve_cell(row, column)
        if thread_time() >= deadline:
            raise TooLargeError.from_message(
                "This model is too large for a policy map in the time limit."
            )
    step, is_refined = COARSE_STEP, True
    while step := step // 2:
        for row, column in _iter_cells(step):
            row_offset, column_offset = row % (2 * step), column % (2 * step)
            if row_offset or column_offset:
                corners = product(
                    {row - row_offset, row + row_offset},
                    {column - column_offset, column + column_offset},
                )
                first_index, *others = {indices[corner] for corner in corners}
                is_refined = is_refined and thread_time() < deadline
                indices[row, column] = (
                    solve_cell(row, column) if others and is_refined else first_index
                )
    return indices, is_refined


def _iter_cells(step: int) -> Iterator[tuple[int, int]]:
    """Yield every `step`-th cell in alternating directions, so that warm starts stay close."""
    positions = range(0, GRID_INTERVALS + 1, step)
    for index, row in enumerate(positions):
        yield from ((row, column) for column in positions[:: (-1) ** index])


def _describe_policies(model: Model, masks: Mask) -> Iterator[MappedPolicy]:
    varying_states = model.get_state_names(model.mdp.to_state_mask((masks != masks[0]).any(axis=0)))
    for mask in masks:
        all_actions = model.get_action_names(mask)
        actions = {state: all_actions[state] for state in varying_states}
        parts = [f"{state}: {' or '.join(names)}" for state, names in actions.items()]
        yield {
            "label": format_list(parts) if parts else "The same best actions",
            "actions": actions,
        }
