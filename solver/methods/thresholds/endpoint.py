"""The handlers of POST /api/thresholds/ and /api/discounts/."""

from solver.core.number_formatting import format_fraction
from solver.core.parametric.analysis import ThresholdAnalysis, find_thresholds
from solver.core.plotting import Figure
from solver.core.properties.reduced_model import read_request_model
from solver.methods.thresholds.charts import build_discount_charts
from solver.methods.thresholds.result import DiscountAnalysis, Switch, discount_switches
from solver.methods.thresholds.schema import (
    DiscountsRequest,
    DiscountsResponse,
    DiscountSwitch,
    ThresholdsRequest,
    ThresholdsResponse,
)
from solver.model.model import Model

# The page requests these in the background, so they must release the worker quickly.
DISCOUNTS_TIMEOUT_SECONDS = 1.0
THRESHOLDS_TIMEOUT_SECONDS = 8.0


def handle_thresholds(request: ThresholdsRequest) -> ThresholdsResponse:
    model = read_request_model(request)
    return serialize_thresholds(
        find_thresholds(model, request["parameter"], THRESHOLDS_TIMEOUT_SECONDS)
    )


def serialize_thresholds(analysis: ThresholdAnalysis) -> ThresholdsResponse:
    return {
        "parameter": analysis.parameter,
        "min": analysis.min,
        "max": analysis.max,
        "thresholds": [threshold.serialize() for threshold in analysis.thresholds],
        "complete": analysis.complete,
        "complete_to": analysis.complete_to,
        "invalid": [list(interval) for interval in analysis.invalid],
        "summary": analysis.summary,
    }


def handle_discounts(request: DiscountsRequest) -> DiscountsResponse:
    model, has_charts = Model.from_document(request["model"]), request.get("charts", True)
    analysis = discount_switches(model, DISCOUNTS_TIMEOUT_SECONDS, sample_values=has_charts)
    return {
        "switches": [_serialize_switch(switch) for switch in analysis.switches],
        "complete_to": analysis.complete_to,
        "summary": analysis.summary,
        "charts": _build_charts(analysis) if has_charts else {},
    }


def _build_charts(analysis: DiscountAnalysis) -> dict[str, Figure]:
    switch_discounts = [switch.discount for switch in analysis.switches]
    return build_discount_charts(
        analysis.model.states, analysis.discounts, analysis.values, switch_discounts
    )


def _serialize_switch(switch: Switch) -> DiscountSwitch:
    return {
        "discount": switch.discount,
        "exact": None if switch.exact is None else format_fraction(switch.exact),
        "above": switch.above,
        "changes": [
            {"state": change.state, "before": change.before, "after": change.after}
            for change in switch.changes
        ],
    }
