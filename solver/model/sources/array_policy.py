"""Converts a policy for an ArraySource to one weight per state-action pair."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from solver.diagnostics import Diagnostic, ModelError, format_list, make_diagnostic
from solver.document.distributions import SUM_TOLERANCE, is_distribution
from solver.document.numbers import read_number
from solver.model.sources.labels import align_policy, is_labelled
from solver.model.sources.pairs import StateActionPairs, make_shape_error, read_probability_matrix
from solver.model.sparse_matrix import Floats


def read_policy_weights(pairs: StateActionPairs, policy: Any) -> tuple[Floats, list[Diagnostic]]:
    """Return the weights of `policy` and any notes, or raise ModelError.

    `policy` is an action index per state, a matrix π[s, a], or a mapping by name.
    """
    state_count, action_count = pairs.P.shape[1], int(pairs.actions.max(initial=0)) + 1
    if is_labelled(policy):
        policy = align_policy(policy, pairs)
    table = (
        _build_policy_matrix(pairs, policy, action_count) if isinstance(policy, Mapping) else None
    )
    try:
        policy_array = np.asarray(policy) if table is None else table
    except ValueError:
        raise make_shape_error("The policy's rows must all have the same length.") from None
    if policy_array.shape == (state_count,) and policy_array.dtype.kind in "iu":
        weights = (policy_array[pairs.states] == pairs.actions).astype(float)
    elif policy_array.shape == (state_count, action_count) and policy_array.dtype.kind in "biuf":
        matrix = read_probability_matrix("The policy", policy_array)
        weights = matrix.toarray()[pairs.states, pairs.actions]
    else:
        raise make_shape_error(
            f"A policy is {state_count} whole numbers, an action for each state, "
            f"or a matrix of shape ({state_count}, {action_count}), "
            f"not an array of {policy_array.dtype} of shape {policy_array.shape}."
        )
    sums = np.bincount(pairs.states, weights, state_count)[pairs.states]
    suspect_pairs = ~(np.abs(sums - 1) <= float(SUM_TOLERANCE)) | (weights < 0)
    suspect_weights: dict[str, list[float]] = {
        pairs.get_state_name(state): [] for state in np.unique(pairs.states[suspect_pairs])
    }
    rows = np.isin(pairs.states, pairs.states[suspect_pairs])
    for state, weight in zip(pairs.states[rows].tolist(), weights[rows].tolist(), strict=True):
        suspect_weights[pairs.get_state_name(state)].append(weight)
    if names := [
        state
        for state, state_weights in suspect_weights.items()
        if not is_distribution(state_weights)
    ]:
        message = (
            f"In state {format_list(names)}, the policy's weights on the available actions "
            "must not be negative, and must add up to 1."
        )
        raise ModelError([make_diagnostic("bad-sum", message, names)])
    if not suspect_weights:
        return weights / sums, []
    names = list(suspect_weights)
    message = f"In state {format_list(names)}, the policy's rounded weights were scaled to 1."
    return weights / sums, [make_diagnostic("rescaled", message, suspect_weights, ["policy"])]


def _build_policy_matrix(
    pairs: StateActionPairs, policy: Mapping[Any, Any], action_count: int
) -> Floats:
    table = np.zeros((pairs.P.shape[1], action_count))
    table[pairs.states, pairs.actions] = 1 / np.bincount(pairs.states)[pairs.states]
    state_indices = {name: index for index, name in enumerate(pairs.list_state_names())}
    action_indices = {name: index for index, name in enumerate(pairs.list_action_names())}
    for state, choice in policy.items():
        try:
            row = table[state_indices[str(state)]]
            row[:] = 0
            for action, weight in (choice if isinstance(choice, Mapping) else {choice: 1}).items():
                row[0 if action in ("", None) else action_indices[str(action)]] = float(
                    read_number(str(weight)).value
                )
        except (LookupError, ValueError):
            message = f"The policy's entry {state!r}: {choice!r} fits no state and its actions."
            raise ModelError([make_diagnostic("unknown-action", message, [str(state)])]) from None
    return table
