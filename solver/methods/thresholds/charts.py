"""The optimal values against the discount."""

from collections.abc import Sequence

import numpy as np

from solver.core.parametric.charts import build_value_chart
from solver.core.plotting import Figure
from solver.model.sparse_matrix import Floats

# Values that grow like 1 / (1 − γ) are clipped above this discount, to keep the chart readable.
MAX_VISIBLE_DISCOUNT, MAX_GROWTH_RATIO = 0.9, 20


def build_discount_charts(
    names: Sequence[str], discounts: Floats, values: Floats, switch_discounts: Sequence[float]
) -> dict[str, Figure]:
    """Plot v*, and (1 − γ) v*, which is bounded and tends to the average reward per step."""
    scaled_values = (1 - discounts)[:, np.newaxis] * values
    return {
        "values": _build_chart(names, discounts, values, switch_discounts),
        "scaled": _build_chart(names, discounts, scaled_values, switch_discounts),
    }


def _build_chart(
    names: Sequence[str], discounts: Floats, values: Floats, switch_discounts: Sequence[float]
) -> Figure:
    low_discount_values = values[discounts <= MAX_VISIBLE_DISCOUNT]
    visible_values = (
        low_discount_values
        if np.abs(values).max() > MAX_GROWTH_RATIO * np.abs(low_discount_values).max()
        else values
    )
    return build_value_chart(
        names, "γ", (0, 1), discounts, values, switch_discounts, visible_values
    )
