"""The range of one value as each parameter in turn covers its own range."""

import math
from dataclasses import dataclass
from time import thread_time
from typing import Any

import numpy as np
from flint import fmpq

from solver.core.parametric.family import ParameterFamily
from solver.core.parametric.family_factory import build_family
from solver.core.parametric.sampling import Sampler, divide_range, order_coarse_to_fine
from solver.core.parametric.structural_parameters import find_structural_parameters
from solver.core.plotting import Figure, convert_to_plotly
from solver.core.state_lookup import find_state_index
from solver.diagnostics import ModelError, format_list, make_diagnostic
from solver.document.expressions.rational import RationalArithmetic
from solver.document.expressions.tree import ExpressionError
from solver.document.parameters import ParameterScope
from solver.methods.sensitivity.charts import build_tornado_chart
from solver.methods.sensitivity.schema import TornadoBar, TornadoEnd
from solver.model.model import Model
from solver.type_errors import report_type_errors

# Interior points matter, since a value need not be monotonic in a parameter.
TORNADO_INTERVALS = 20


@dataclass(frozen=True, eq=False)
class Tornado:
    """The `baseline` value of `state`, or of the start if that is None, and a bar per parameter.

    Each bar has its `parameter`, and the `lowest` and `highest` ends, each with the `value` and the
    `parameter_value` that gives it. The longest bar is first.
    """

    model: Model
    state: str | None
    baseline: float
    bars: list[TornadoBar]
    summary: str

    def build_charts(self) -> dict[str, Figure]:
        return {"tornado": build_tornado_chart(self.model, self.state, self.baseline, self.bars)}

    def figures(self) -> dict[str, Any]:
        """Return the Plotly figure "tornado", by name."""
        return convert_to_plotly(self.build_charts())


@report_type_errors
def compute_tornado(
    model: Model, state: str | None = None, optimal: bool = True, seconds: float = math.inf
) -> Tornado:
    """Vary each independent parameter that has a range, with the others at their current values.

    Each range is sampled at 21 points, of which those with a valid model and a finite value count.

    Args:
        model: The model.
        state: The state whose value is measured. The default is the mean over the start.
        optimal: Whether to measure v*, or the value of the model's policy.
        seconds: The approximate limit on processor time. Fewer points are used to meet it.

    Returns:
        The `baseline`, and the `bars` from the longest to the shortest.

    Raises:
        ModelError: No parameter has a range, `state` is unknown, or the baseline is not finite.
    """
    start_time = thread_time()
    state_index = None if state is None else find_state_index(model, state, ["state"])
    names = _find_ranged_parameters(model)
    bars: list[TornadoBar] = []
    partial_names = []
    for index, name in enumerate(names, 1):
        family = build_family(model, [name], use_policy=not optimal)
        sampler, [current] = Sampler(family), family.current_point
        baseline = _measure_value(family, sampler, state_index, current)
        if not math.isfinite(baseline):
            message = (
                f"A tornado chart needs a finite value, and that of {state or 'the start'} is not."
            )
            raise ModelError([make_diagnostic("not-finite", message, [state] if state else [])])
        ends: list[TornadoEnd] = [{"parameter_value": float(current), "value": baseline}]
        points = order_coarse_to_fine(divide_range(*family.get_range(name), TORNADO_INTERVALS))
        for count, point in enumerate(points, 1):
            if math.isfinite(value := _measure_value(family, sampler, state_index, point)):
                ends.append({"parameter_value": float(point), "value": value})
            if count >= 2 and thread_time() >= start_time + seconds * index / len(names):
                break
        if len(ends) <= len(points):
            partial_names.append(name)
        lowest, highest = (select(ends, key=lambda end: end["value"]) for select in (min, max))
        bars.append({"parameter": name, "lowest": lowest, "highest": highest})
    bars.sort(key=lambda bar: bar["lowest"]["value"] - bar["highest"]["value"])
    return Tornado(
        model, state, baseline, bars, _format_summary(state, baseline, bars[0], partial_names)
    )


def _find_ranged_parameters(model: Model) -> list[str]:
    scope = ParameterScope(model.document.get("parameters", {})) if model.parameters else None
    structural_names = find_structural_parameters(model)
    names = [
        name
        for name in model.parameters
        if scope
        and name not in structural_names
        and not scope.dependencies[name]
        and scope.definitions[name].keys() >= {"min", "max"}
    ]
    if not names:
        message = "A tornado chart needs a parameter with a “min” and a “max”."
        raise ModelError([make_diagnostic("no-range", message, path=["parameters"])])
    return names


def _measure_value(
    family: ParameterFamily, sampler: Sampler, state: int | None, point: fmpq
) -> float:
    """Return the value of `state` or of the start at `point`, or nan if the model is invalid."""
    sample = sampler.solve_at(point)
    if sample is None:
        return math.nan
    if state is not None:
        return float(sample.values[state])
    try:
        start = family.evaluate_start([point], RationalArithmetic()).astype(float)
    except ExpressionError:
        return math.nan
    with np.errstate(invalid="ignore"):
        return float(start[start > 0] @ sample.values[start > 0])


def _format_summary(
    state: str | None, baseline: float, longest: TornadoBar, partial_names: list[str]
) -> str:
    subject = "The value from the start" if state is None else f"The value of {state}"
    low, high = longest["lowest"]["value"], longest["highest"]["value"]
    effect = f"{longest['parameter']} moves it most, from {low:.6g} to {high:.6g}"
    summary = (
        f"{subject} is {baseline:.6g}, and {effect if low < high else 'no parameter moves it'}."
    )
    if partial_names:
        summary += (
            f" Some samples of {format_list(partial_names)} are left out: the model is invalid, "
            "the value is not finite, or the time limit was reached."
        )
    return summary
