"""Conversion of steps to their JSON schema."""

from collections.abc import Iterator
from itertools import islice

from solver.core.serialization import serialize_equation, serialize_values
from solver.core.stepping.schema import StepRangeRequest, StepResponse, StepsResponse
from solver.core.stepping.step import Step
from solver.diagnostics import TooLargeError
from solver.model.model import Model

MAX_ACTIONS = 1_000_000


def serialize_steps(
    model: Model, steps: Iterator[Step], request: StepRangeRequest
) -> StepsResponse:
    """Serialize the first `request["count"]` of `steps`."""
    count, max_count = request.get("count", 1), max(1, MAX_ACTIONS // len(model.actions))
    if count > max_count:
        message = f"This model's steps come up to {max_count:,} at a time, not {count:,}."
        raise TooLargeError.from_message(message, ["count"])
    requested_steps = islice(steps, count)
    return {
        "steps": [_serialize_step(model, step, request.get("q", False)) for step in requested_steps]
    }


def _serialize_step(model: Model, step: Step, include_q: bool) -> StepResponse:
    response: StepResponse = {
        "caption": step.caption,
        "values": model.by_state(serialize_values(step.values.tolist())),
        "actions": model.get_action_names(step.highlighted_rows),
    }
    if step.policy is not None:
        response["policy"] = model.by_action(step.policy.tolist())
    if include_q:
        response["q"] = model.by_action(serialize_values(step.q.tolist()))
        if step.q_indices is not None:
            response["q_indices"] = model.by_state(step.q_indices.tolist())
        if step.q_description:
            response["caption"] = f"{step.caption.removesuffix('.')}, with {step.q_description}."
    if step.equation:
        response["equation"] = serialize_equation(step.equation)
    return response
