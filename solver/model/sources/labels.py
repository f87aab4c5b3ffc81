"""Aligns pandas objects by their labels, which become the names of states and actions.

pandas is never imported: a Series or a DataFrame is recognised by its attributes.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from solver.diagnostics import format_list, quote_text
from solver.model.sources.pairs import (
    StateActionPairs,
    get_shape,
    make_shape_error,
    read_action_matrices,
    read_floats,
    read_pair_rows,
)

Names = tuple[str, ...]


def read_labelled_matrices(P: Any, R: Any) -> StateActionPairs:
    """Like `read_action_matrices`, but align labels, and accept a mapping from action to matrix."""
    P, R, states, actions = align_arrays(P, R)
    return replace(read_action_matrices(P, R), state_names=states, action_names=actions)


def align_arrays(P: Any, R: Any) -> tuple[Any, Any, Names | None, Names | None]:
    """Return `P` and `R` without labels, in the order of P's rows, and the state and action names.

    Raises:
        ModelError: The labels repeat, or do not match.
    """
    actions = _format_labels("The keys of P", P) if isinstance(P, Mapping) else None
    matrices, reward_arrays = _split_by_action(P), _split_by_action(R)
    if isinstance(R, Mapping):
        keys = _format_labels("The keys of R", R)
        actions = actions or _infer_names(keys)
        reward_arrays = [reward_arrays[i] for i in _match_names("The keys of R", keys, actions)]
        if any(len(get_shape(array)) != 2 for array in reward_arrays):
            raise make_shape_error("R as a mapping must have a matrix R[s, s'] for each action.")
        R = reward_arrays
    P = matrices if isinstance(P, Mapping) else P
    labelled_arrays = [array for array in (*matrices, *reward_arrays) if is_labelled(array)]
    if not labelled_arrays:
        return P, R, None, actions
    action_count = get_shape(P)[0] if len(get_shape(P)) == 3 else 1
    frames = [matrix for matrix in matrices if is_labelled(matrix)]
    if is_labelled(R) and R.ndim == 2 and (action_count > 1 or R.shape[1] == 1):
        R = _orient_reward_table(R, _collect_states(frames) if frames else None, actions)
        states = _collect_states(frames) if frames else _infer_names(_get_labels(R.index))
        actions = actions or _infer_names(_get_labels(R.columns))
        if R.shape[1] != action_count:
            raise make_shape_error(f"R must have a column for each of P's {action_count} actions.")
        rewards = _align_array("R", R, states, actions)
    else:
        states = (
            _collect_states(frames) if frames else _infer_names(_collect_states(labelled_arrays))
        )
        rewards = _align_each("R", R, states)
    _check_positional_arrays(frames, matrices + reward_arrays, states)
    return _align_each("P", P, states), rewards, states, actions


def read_labelled_rows(P: Any, R: Any, states: Any, actions: Any) -> StateActionPairs:
    """Like `read_pair_rows`, but align rows by label, and name the states by the columns of `P`."""
    arrays = {"P": P, "R": R, "states": states, "actions": actions}
    indexes = [array.index for array in arrays.values() if is_labelled(array)]
    if not all(index.equals(indexes[0]) for index in indexes):
        rows = _format_labels("The row labels", indexes[0])
        P, R, states, actions = (
            array.iloc[_match_axis(f"The rows of {name}", array.index, rows)]
            if is_labelled(array)
            else array
            for name, array in arrays.items()
        )
    if not is_labelled(P) or P.ndim != 2:
        return read_pair_rows(P, R, states, actions)
    names = _infer_names(_get_labels(P.columns))
    P = P.iloc[:, _match_axis("The columns of P", P.columns, names)]
    indices = {name: index for index, name in enumerate(names)}
    row_states = [_format_label(state) for state in np.ravel(states)]
    if all(state in indices for state in row_states):
        states = [indices[state] for state in row_states]
    return replace(read_pair_rows(P, R, states, actions), state_names=names)


def align_policy(policy: Any, pairs: StateActionPairs) -> Any:
    """Convert a Series of actions, or a DataFrame π[s, a], to a policy by name."""
    states = pairs.list_state_names()
    rows = policy.iloc[_match_axis("The rows of the policy", policy.index, states)]
    if policy.ndim == 2:
        return _align_array("the policy", policy, states, pairs.list_action_names())
    if pairs.action_names and rows.dtype.kind in "iu" and not pairs.action_names[0].isdecimal():
        return rows.to_numpy()
    return dict(zip(states, map(_format_label, rows), strict=True))


def is_labelled(array: Any) -> bool:
    """Return True if `array` is a pandas Series or DataFrame."""
    return hasattr(array, "iloc")


def _split_by_action(arrays: Any) -> list[Any]:
    if isinstance(arrays, Mapping):
        return list(arrays.values())
    is_matrix_list = isinstance(arrays, list | tuple) and len(get_shape(arrays)) == 3
    if isinstance(arrays, list | tuple) and not is_matrix_list and any(map(is_labelled, arrays)):
        raise make_shape_error("A list of Series has no row labels. Combine them in a DataFrame.")
    return list(arrays) if is_matrix_list else [arrays]


def _format_label(label: Any) -> str:
    """Format `label` so that 1, 1.0 and "1" match, as after `read_csv`."""
    return str(label).removesuffix(".0") if isinstance(label, float) else str(label)


def _format_labels(subject: str, labels: Iterable[Any]) -> Names:
    names = tuple(map(_format_label, labels))
    if duplicates := [quote_text(name) for name, count in Counter(names).items() if count > 1]:
        raise make_shape_error(f"{subject} must be unique, but repeat {format_list(duplicates)}.")
    return names


def _get_labels(axis: Any) -> Names:
    return _format_labels("The labels of an axis", axis)


def _is_range(labels: Names) -> bool:
    """Return True for 0, 1, 2, ..., the labels that pandas assigns by default."""
    return all(label == str(index) for index, label in enumerate(labels))


def _infer_names(labels: Names) -> Names:
    """Return `labels`, in numeric order if they are the indices of an unlabelled array."""
    indices = tuple(map(str, range(len(labels))))
    return indices if set(labels) == set(indices) else labels


def _collect_states(arrays: list[Any]) -> Names:
    """Return the state names: the row labels of `arrays`, then columns that have no row."""
    axes = [_get_labels(axis) for array in arrays for axis in array.axes]
    explicit_labels = {label for labels in axes if not _is_range(labels) for label in labels}
    axes = [labels for labels in axes if set(labels) <= explicit_labels] or axes
    longest_axis = max(axes, key=len)
    if unknown_labels := {label for labels in axes for label in labels} - set(longest_axis):
        names = format_list([quote_text(label) for label in sorted(unknown_labels)])
        raise make_shape_error(
            f"The labels {names} are not among the states {format_list(longest_axis)}."
        )
    return tuple(dict.fromkeys([*axes[0], *longest_axis]))


def _match_names(subject: str, labels: Names, names: Names) -> list[int]:
    """Return the position in `labels` of each of `names`, which must be the same set."""
    positions = {label: position for position, label in enumerate(labels)}
    if mismatches := [quote_text(label) for label in sorted(set(labels) ^ set(names))]:
        raise make_shape_error(
            f"{subject} must be {format_list(names)}, but differ in {format_list(mismatches)}."
        )
    return [positions[name] for name in names]


def _match_axis(subject: str, axis: Any, names: Names) -> list[int]:
    """Like `_match_names`, but default labels that do not match `names` are positions."""
    labels = _get_labels(axis)
    if _is_range(labels) and len(labels) == len(names) and set(labels) != set(names):
        return list(range(len(names)))
    return _match_names(subject, labels, names)


def _orient_reward_table(R: Any, states: Names | None, actions: Names | None) -> Any:
    """Return R[s, a], transposing `R` if its labels show that it is R[a, s]."""
    rows, columns = set(_get_labels(R.index)), set(_get_labels(R.columns))
    if states:
        return R.T if columns == set(states) != rows else R
    return R.T if actions and rows == set(actions) != columns else R


def _align_array(name: str, array: Any, rows: Names, columns: Names) -> Any:
    values = array.to_numpy()[_match_axis(f"The rows of {name}", array.index, rows)]
    if array.ndim == 1:
        return values
    return values[:, _match_axis(f"The columns of {name}", array.columns, columns)]


def _align_each(name: str, arrays: Any, states: Names) -> Any:
    """Align an array, or each of a list. A state that a matrix omits has zeros."""
    if isinstance(arrays, list | tuple) and any(map(is_labelled, arrays)):
        return [_align_each(name, array, states) for array in arrays]
    if not is_labelled(arrays):
        return arrays
    if arrays.ndim == 2 and arrays.shape != (len(states), len(states)):
        rows, columns = map(_get_labels, arrays.axes)
        if {*rows, *columns} <= set(states):
            relabelled = arrays.set_axis(rows, axis=0).set_axis(columns, axis=1)
            arrays = relabelled.reindex(index=states, columns=states, fill_value=0)
    values = _align_array(name, arrays, states, states)
    return read_floats(name, values) if values.dtype == object else values


def _check_positional_arrays(frames: list[Any], arrays: list[Any], states: Names) -> None:
    """Raise ModelError if an unlabelled array could follow either of two orders of the states."""
    has_positional_columns = any(
        not is_labelled(array) and get_shape(array)[-2:] == (len(states),) * 2 for array in arrays
    )
    axes = [axis for frame in frames for axis in frame.axes[: 1 + has_positional_columns]]
    orders = [labels for labels in map(_get_labels, axes) if set(labels) <= set(states)]
    if not all(map(is_labelled, arrays)) and any(o != states[: len(o)] for o in orders):
        raise make_shape_error(
            "The labels of P are reordered to align them, so an array without labels has no clear "
            "order of states. Give every array labels, or sort P's rows and columns first."
        )
