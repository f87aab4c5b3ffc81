"""The values as functions of one parameter."""

import math
from dataclasses import dataclass, field
from time import thread_time
from typing import Any

import numpy as np
from flint import fmpq

from solver.core.parametric.analysis import find_thresholds, make_invalid_range_error
from solver.core.parametric.family_factory import build_family
from solver.core.parametric.sampling import (
    Sampler,
    collect_samples,
    divide_range,
    order_coarse_to_fine,
)
from solver.core.parametric.thresholds import Threshold
from solver.core.plotting import Figure, convert_to_plotly
from solver.methods.sensitivity.charts import build_sweep_chart
from solver.model.model import Model
from solver.model.sparse_matrix import Floats
from solver.type_errors import report_type_errors

SWEEP_INTERVALS = 100
# The part of `seconds` for the thresholds.
THRESHOLD_TIME_RATIO = 0.6


@dataclass(frozen=True, eq=False)
class ParameterSweep:
    """Row i of `values` holds each state's value at `points[i]`, or nan if the model is invalid."""

    model: Model
    parameter: str
    points: Floats = field(repr=False)
    values: Floats = field(repr=False)
    thresholds: list[Threshold]
    summary: str

    def build_charts(self) -> dict[str, Figure]:
        return {
            "values": build_sweep_chart(
                self.model, self.parameter, self.points, self.values, self.thresholds
            )
        }

    def figures(self) -> dict[str, Any]:
        """Return the Plotly figure "values", by name."""
        return convert_to_plotly(self.build_charts())


@report_type_errors
def sweep_parameter(
    model: Model, parameter: str, optimal: bool = True, seconds: float = math.inf
) -> ParameterSweep:
    """Compute every state's value over the range of `parameter`. Derived parameters follow it.

    Args:
        model: The model.
        parameter: The name of a parameter that has a `min` and a `max`.
        optimal: Whether to compute v* with its thresholds, or the values of the model's policy.
        seconds: The approximate limit on processor time. Fewer points are used to meet it.

    Returns:
        The `values` at 101 evenly spaced `points`, and at the `thresholds`.

    Raises:
        ModelError: `parameter` is unknown or has no range, or the model is invalid throughout it.
    """
    deadline = thread_time() + seconds
    family = build_family(model, [parameter], use_policy=not optimal)
    low, high = family.get_range(parameter)
    thresholds: list[Threshold] = []
    summary = f"The policy's values for {parameter} between {float(low):g} and {float(high):g}."
    if optimal and model.has_choices:
        analysis = find_thresholds(model, parameter, THRESHOLD_TIME_RATIO * seconds)
        thresholds, summary = analysis.thresholds, analysis.summary
    points = order_coarse_to_fine(divide_range(low, high, SWEEP_INTERVALS))
    points += (fmpq(*(entry.exact or entry.value).as_integer_ratio()) for entry in thresholds)
    sampler = Sampler(family)
    samples = dict(sorted(collect_samples(sampler, points, deadline).items()))
    if sum(sample is not None for sample in samples.values()) < min(2, len(samples)):
        raise make_invalid_range_error(parameter, sampler.invalid_cause)
    gap = np.full(len(model.states), np.nan)
    values = np.array([sample.values if sample else gap for sample in samples.values()])
    return ParameterSweep(
        model, parameter, np.array(list(map(float, samples))), values, thresholds, summary
    )
