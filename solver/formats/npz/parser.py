"""Parses an .npz archive into a document."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np

from solver.diagnostics import Diagnostic, ModelError, format_list, make_diagnostic, quote_text
from solver.document.distributions import convert_to_start_marks
from solver.document.numbers import MAX_MAGNITUDE, read_number
from solver.document.schema import Document
from solver.formats.choices import make_question, require_choice
from solver.formats.decoding import decode_text
from solver.formats.npz.archive import Archive
from solver.formats.npz.layouts import read_pairs, read_transition_matrix
from solver.formats.results import NO_DISCOUNT, ParseResult
from solver.formats.serialization import format_literal
from solver.formats.syntax_errors import make_file_error
from solver.model.sources.array_source import ArraySource
from solver.model.sources.labels import Names
from solver.model.sources.pair_validation import select_available_pairs
from solver.model.sources.pairs import StateActionPairs, read_floats

MIN_TYPICAL_DISCOUNT = 0.5
NON_REWARD_KEYS = (
    "discount",
    "states",
    "actions",
    "start",
    "terminal",
    "policy",
    "state_indices",
    "action_indices",
)


def parse_npz(data: bytes) -> ParseResult:
    """Parse the arrays named in `archive.KEY_ALIASES`, ignoring letter case and underscores.

    If the rewards or the discount are missing and an unused array could hold them, the user is
    asked. A note lists the arrays that remain unused.
    """
    archive = Archive(data)
    notes: list[Diagnostic] = []
    P = read_transition_matrix(archive)
    R, objective = _read_rewards(archive, P, notes)
    pairs = read_pairs(archive, P, R, notes)
    action_count = int(pairs.actions.max()) + 1
    states = _read_names(archive, "states", pairs.P.shape[1])
    pairs = replace(
        pairs, state_names=states, action_names=_read_names(archive, "actions", action_count)
    )
    pairs, problems = select_available_pairs(pairs, 1 if objective == "max" else -1)
    if problems:
        raise ModelError(problems)
    _check_numbers("P", pairs.P.data)
    _check_numbers("R", pairs.state_rewards, pairs.pair_rewards, pairs.transition_rewards)
    policy = _read_policy(archive, pairs, action_count)
    document = ArraySource(pairs, 0, objective, [], policy).document
    if title := _read_scalar(archive, "title"):
        document["title"] = title
    _separate_state_rewards(document, archive.get_array("state_part_of_R"))
    _apply_start(document, archive.get_array("start"), states)
    _apply_terminals(document, archive.get_array("terminal"), states)
    document["discount"] = _read_discount(archive)
    if archive.unused_keys:
        notes.append(
            make_diagnostic(
                "unread", f"These arrays were not used: {format_list(archive.unused_keys)}."
            )
        )
    return ParseResult(document, notes)


def _read_rewards(
    archive: Archive, P: Any, notes: list[Diagnostic]
) -> tuple[Any, Literal["max", "min"]]:
    """Return R, or None if there is none, and the objective."""
    R, objective = archive.get_array("R"), _read_scalar(archive, "objective")
    if objective not in (None, "max", "min"):
        raise make_file_error("The objective must be “max” or “min”.")
    costs = archive.get_array("costs")
    if costs is not None and (R is not None or objective == "max"):
        raise make_file_error(
            "The file has costs, and also rewards or the objective “max”. Combine them in R."
        )
    if costs is not None:
        notes.append(
            make_diagnostic("costs", "The file has costs and no R, so they are minimised.")
        )
        return costs, "min"
    if R is None:
        for key in NON_REWARD_KEYS:
            archive.get_array(key)
        for name, array in archive.list_unused_arrays():
            if array.ndim and set(array.shape) <= {1, *P.shape}:
                role = _choose_role(archive, name, "R", rewards="Rewards", costs="Costs")
                if role != "ignore":
                    return array, "min" if role == "costs" or objective == "min" else "max"
    return R, "min" if objective == "min" else "max"


def _read_discount(archive: Archive) -> str:
    if discount := _read_scalar(archive, "discount"):
        return discount
    for name, array in archive.list_unused_arrays():
        is_plausible = array.size == 1 and MIN_TYPICAL_DISCOUNT <= array.item() <= 1
        if is_plausible and _choose_role(archive, name, "discount", discount="γ") != "ignore":
            return _convert_to_strings(array)[0]
    return NO_DISCOUNT


def _choose_role(archive: Archive, name: str, missing_key: str, **roles: str) -> str:
    """Ask whether the array `name` has one of `roles`, in place of the absent `missing_key`."""
    message = f"The file has no array “{missing_key}”. What does {quote_text(name)} hold?"
    options = {**roles, "ignore": "Nothing that the model needs"}
    role = require_choice(make_question("unknown-array", message, f"array:{name}", options))
    if role != "ignore":
        archive.mark_used(name)
    return role


def _read_scalar(archive: Archive, key: str) -> str | None:
    if (array := archive.get_array(key)) is None:
        return None
    if array.size != 1:
        raise make_file_error(f"The {key} must be a single value, but has the shape {array.shape}.")
    return _convert_to_strings(array)[0]


def _convert_to_strings(array: Any) -> list[str]:
    return [
        decode_text(entry) if isinstance(entry, bytes) else str(entry) for entry in array.ravel()
    ]


def _read_names(archive: Archive, key: str, expected_count: int) -> Names | None:
    if (array := archive.get_array(key)) is None or (
        array.size == 1 and _convert_to_strings(array) == [str(expected_count)]
    ):
        return None
    names = _convert_to_strings(array)
    if len(names) != expected_count or len(set(names)) != expected_count:
        description = f"{len(set(names)):,} different names among {len(names):,}"
        raise make_file_error(
            f"P has {expected_count:,} {key}, but the array of {key} has {description}."
        )
    return tuple(names)


def _check_numbers(key: str, *arrays: Any) -> None:
    for array in arrays:
        if array is None:
            continue
        if (
            array.dtype.kind not in "biuf"
            or not (np.abs(array.astype(float)) <= float(MAX_MAGNITUDE)).all()
        ):
            raise make_file_error(f"{key} must hold numbers within ±1e100, and no NaN.")


def _read_policy(archive: Archive, pairs: StateActionPairs, action_count: int) -> Any:
    """Return each pair's weight, from `policy[s, a]` or from an action index per state."""
    if (policy := archive.get_array("policy")) is None:
        return None
    _check_numbers("The policy", policy)
    state_count = pairs.P.shape[1]
    if policy.shape == (state_count,):
        return (policy[pairs.states] == pairs.actions).astype(float)
    if policy.shape != (state_count, action_count):
        raise make_file_error(
            f"The policy must have the shape ({state_count},) or ({state_count}, {action_count})."
        )
    return read_floats("The policy", policy[pairs.states, pairs.actions])


def _separate_state_rewards(document: Document, state_rewards: Any) -> None:
    """Subtract R(s) from R(s,a), in fractions so that 0.3 − 0.1 is exactly 0.2."""
    if state_rewards is None:
        return
    _check_numbers("state_part_of_R", state_rewards)
    if state_rewards.shape != (len(document["states"]),):
        raise make_file_error("state_part_of_R must have a number for each state.")
    reward_by_state = {
        document["states"][state]["name"]: float(state_rewards[state])
        for state in np.flatnonzero(state_rewards)
    }
    for state in document["states"]:
        if state["name"] in reward_by_state and not state.get("terminal"):
            state["reward"] = reward_by_state[state["name"]]
    for transition in document["transitions"]:
        if transition["from"] in reward_by_state:
            total = read_number(transition.pop("reward", 0)).value
            if remainder := total - read_number(reward_by_state[transition["from"]]).value:
                transition["reward"] = format_literal(remainder)


def _apply_start(document: Document, array: Any, names: Names | None) -> None:
    """Set each state's `start` from a distribution, or from a selection of states."""
    if array is None:
        return
    states = document["states"]
    if array.dtype.kind == "f" and array.size == len(states) and (array % 1).any():
        _check_numbers("The start distribution", array)
        marks = convert_to_start_marks(
            dict(enumerate(read_floats("start", array).ravel().tolist()))
        )
    else:
        marks = dict.fromkeys(_select_states("start", array, len(states), names), True)
    for index, mark in marks.items():
        states[index]["start"] = mark


def _apply_terminals(document: Document, array: Any, names: Names | None) -> None:
    if array is None:
        return
    for index in _select_states("terminal", array, len(document["states"]), names):
        document["states"][index]["terminal"] = True
    _drop_terminal_self_loops(document)


def _select_states(key: str, array: Any, state_count: int, names: Names | None) -> list[int]:
    """Return the indices of the states that `array` selects by mask, index or name."""
    array = array.ravel()
    # With two states, [0, 1] is read as a mask: as indices it would select every state.
    if array.size == state_count and set(array.tolist()) <= {0, 1}:
        return np.flatnonzero(array).tolist()
    is_text = array.dtype.kind in "US"
    selected_keys = [
        entry if is_text else entry.removesuffix(".0") for entry in _convert_to_strings(array)
    ]
    indices = {str(index): index for index in range(state_count)}
    named_indices = {name: index for index, name in enumerate(names or ())}
    # Numbered states, such as 1 to n, are selected by their numbers.
    if not is_text and all(entry in named_indices for entry in selected_keys):
        if any(
            indices.get(entry, named_indices[entry]) != named_indices[entry]
            for entry in selected_keys
        ):
            raise make_file_error(
                f"The array “{key}” could list state names or indices from 0. Save it as a mask."
            )
        indices = named_indices
    elif is_text and names:
        indices = named_indices
    if len(set(selected_keys)) < len(selected_keys) or not set(selected_keys) <= set(indices):
        alternative = "a probability for each state, " * (key == "start")
        raise make_file_error(
            f"The array “{key}” must be {alternative}a mask of the states, or list some."
        )
    return [indices[entry] for entry in selected_keys]


def _drop_terminal_self_loops(document: Document) -> None:
    """Remove the zero-reward self-loops that represent terminal states in a stochastic P."""
    terminals = {
        state["name"]
        for state in document["states"]
        if state.get("terminal") and not state.get("reward")
    }
    for transition in document["transitions"]:
        if transition["to"] != transition["from"] or transition.get("reward"):
            terminals.discard(transition["from"])
    document["transitions"] = [
        transition for transition in document["transitions"] if transition["from"] not in terminals
    ]
    for name in terminals:
        document.get("policy", {}).pop(name, None)
