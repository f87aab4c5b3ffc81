"""Resolves paths in a document, and describes them in diagnostics by state and action names."""

from collections.abc import Sequence
from typing import Any

from solver.diagnostics import Diagnostic, make_diagnostic


def make_diagnostic_at(
    document: Any, path: Sequence[str | int], code: str, statement: str
) -> Diagnostic:
    """Make a diagnostic that names the state at `path`. `document` need not match the schema."""
    state, action = _find_state_and_action(document, path)
    if state is None:
        return make_diagnostic(code, statement[0].upper() + statement[1:], path=path)
    diagnostic = make_diagnostic(code, f"In state {state}, {statement}", [state], path)
    if action is not None:
        diagnostic["action"] = action
    return diagnostic


def get_entry(data: Any, path: Sequence[str | int]) -> Any:
    """Return the entry of `data` at `path`, or None if there is none."""
    try:
        for key in path:
            data = data[key]
    except (LookupError, TypeError):
        return None
    return data


def describe_field(document: Any, path: Sequence[str | int]) -> str:
    """Describe the field at `path`, for example as "the reward of search to low"."""
    match path:
        case ["transitions", int(index), "probability" | "reward" as field]:
            action = get_entry(document, ["transitions", index, "action"]) or "the transition"
            return f"the {field} of {action} to {get_entry(document, ['transitions', index, 'to'])}"
        case ["policy", _, action]:
            return f"the policy's weight on {action or 'the transitions without an action'}"
        case ["policy", _]:
            return "the policy"
        case ["states", int(), "start"]:
            return "the start probability"
        case ["states" | "transitions" as rows, int(index), *fields]:
            row = f"{rows[:-1]} number {index + 1}"
            return f"“{fields[0]}” in {row}" if fields else row
        case ["lesson", "slides", int(index), *fields]:
            slide = f"slide {index + 1}"
            return f"“{'.'.join(map(str, fields))}” in {slide}" if fields else slide
        case ["horizon", "final_rewards", _]:
            return "the final reward"
        case ["fitting", "vectors", _, int(index)]:
            return f"feature number {index + 1}"
        case ["fitting", "initial", _] | ["initial" | "second", *_]:
            return "the initial value"
    return _describe_setting(path)


def _describe_setting(path: Sequence[str | int]) -> str:
    match path:
        case ["discount"] | []:
            return "the discount" if path else "the model"
        case ["parameters", name]:
            return f"the parameter {name}"
        case ["parameters", name, field]:
            return f"the {field} of the parameter {name}"
        case ["grid", "slip"]:
            return "the grid's slip"
        case ["grid", "rewards", kind]:
            return f"the grid's {kind} reward"
        case ["grid", "cell_rewards", address]:
            return f"the grid's reward for {address}"
        case ["grid", "jumps", address, "reward"]:
            return f"the grid's reward for the jump from {address}"
        case ["episodes", int(episode), "steps", int(step), field]:
            return f"“{field}” in step {step + 1} of episode {episode + 1}"
        case ["texts", _]:
            return "the expression"
    return f"“{'.'.join(map(str, path))}”"


def _find_state_and_action(
    document: Any, path: Sequence[str | int]
) -> tuple[str | None, str | None]:
    state = action = None
    match path:
        case ["states", int(index), *_]:
            state = get_entry(document, ["states", index, "name"])
        case ["transitions", int(index), *_]:
            state = get_entry(document, ["transitions", index, "from"])
            action = get_entry(document, ["transitions", index, "action"]) or ""
        case ["policy" | "initial" | "second", name, *_] | ["horizon" | "fitting", _, name, *_]:
            state = name
    return (state if isinstance(state, str) else None, action if isinstance(action, str) else None)
