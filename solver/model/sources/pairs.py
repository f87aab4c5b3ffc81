"""Converts the supported array layouts to one row of P and one reward per state-action pair."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from solver.diagnostics import ModelError, make_diagnostic
from solver.document.distributions import MAX_ROUNDING_ERROR, SUM_TOLERANCE
from solver.model.sparse_matrix import Floats, Indices, compute_offsets

Matrix = sparse.csr_array

# Lets a state index and an action index be packed into one integer sort key.
MAX_ACTIONS = 2**31
NARROW_FLOATS = (np.float16, np.float32)
NOISE_FACTOR = 4


@dataclass(frozen=True)
class StateActionPairs:
    """Row i of `P` is action `actions[i]` of state `states[i]`. Only the shapes are validated.

    A reward array that is None means all zeros. Without names, indices serve as names.
    """

    P: Matrix
    states: Indices
    actions: Indices
    has_action_names: bool = True  # False for a chain, whose one action has no name.
    state_rewards: Floats | None = None
    pair_rewards: Floats | None = None
    transition_rewards: Floats | None = None  # One for each entry of P.
    state_names: Sequence[str] | None = None
    action_names: tuple[str, ...] | None = None

    def get_state_name(self, state: int) -> str:
        return self.state_names[state] if self.state_names else str(state)

    def get_action_name(self, action: int) -> str:
        return self.action_names[action] if self.action_names else str(action)

    def list_state_names(self) -> tuple[str, ...]:
        return tuple(self.state_names or map(str, range(self.P.shape[1])))

    def list_action_names(self) -> tuple[str, ...]:
        return self.action_names or tuple(map(str, range(int(self.actions.max(initial=0)) + 1)))


def read_action_matrices(P: Any, R: Any) -> StateActionPairs:
    """Read P[a][s,s'], or one matrix for a chain, with R[s], R[s,a] or R[a][s,s']."""
    matrices = _read_matrices("P", P, read_probability_matrix)
    action_count, state_count = len(matrices), matrices[0].shape[0]
    if shapes := {action_matrix.shape for action_matrix in matrices} - {(state_count, state_count)}:
        raise make_shape_error(
            f"P must hold a square matrix for each action, all of one size, but has one of shape "
            f"{shapes.pop()}. If P is indexed [s, a, s'], pass P.transpose(1, 0, 2)."
        )
    states, actions = np.divmod(np.arange(state_count * action_count), action_count)
    order = actions * state_count + states
    matrix = sparse.vstack(matrices, format="csr")[order]
    pairs = StateActionPairs(matrix, states, actions, has_action_names=action_count > 1)
    shape, square_shape = get_shape(R), (state_count, state_count)
    if len(shape) == 3 or (action_count == 1 and state_count > 1 and shape == square_shape):
        reward_matrices = _read_matrices("R", R, _read_matrix)
        if [entry.shape for entry in reward_matrices] == [square_shape] * action_count:
            rewards = sparse.vstack(reward_matrices, format="csr")[order]
            return replace(pairs, transition_rewards=_gather_transition_rewards(rewards, matrix))
    elif shape == (state_count, action_count):
        return replace(pairs, pair_rewards=read_floats("R", R).ravel())
    elif shape in ((state_count,), (state_count, 1)):
        return replace(pairs, state_rewards=read_floats("R", R).ravel())
    raise make_shape_error(
        f"With {state_count} states and {action_count} actions, R must have the shape "
        f"({state_count},), ({state_count}, {action_count}) or "
        f"({action_count}, {state_count}, {state_count}), not {shape}."
    )


def read_pair_rows(P: Any, R: Any, states: Any, actions: Any = None) -> StateActionPairs:
    """Read one row of `P` and one entry of `R` per pair, and sort them by state and action."""
    matrix, rewards = read_probability_matrix("P", P), read_floats("R", R)
    row_count, state_count = matrix.shape
    row_states = _read_indices("states", states, row_count, state_count)
    if rewards.shape != (row_count,):
        raise make_shape_error(
            f"R must have {row_count} entries, one for each row of P, not shape {rewards.shape}."
        )
    row_actions = (
        None if actions is None else _read_indices("actions", actions, row_count, MAX_ACTIONS)
    )
    keys = row_states if row_actions is None else row_states * (row_actions.max() + 1) + row_actions
    if (keys[1:] < keys[:-1]).any():
        order = np.argsort(keys, kind="stable")
        matrix, rewards, row_states = matrix[order], rewards[order], row_states[order]
        row_actions = None if row_actions is None else row_actions[order]
    if row_actions is None:
        row_actions = np.arange(row_count) - compute_offsets(np.bincount(row_states))[row_states]
    elif len(
        duplicates := np.flatnonzero((np.diff(row_states) == 0) & (np.diff(row_actions) == 0))
    ):
        row = duplicates[0]
        raise make_shape_error(
            f"State {row_states[row]} has two rows for action {row_actions[row]}."
        )
    return StateActionPairs(matrix, row_states, row_actions, pair_rewards=rewards)


def make_shape_error(message: str) -> ModelError:
    return ModelError([make_diagnostic("bad-shape", message)])


def read_probability_matrix(name: str, matrix: Any) -> Matrix:
    """Read `matrix`, and remove the rounding noise of its dtype from each row.

    Summing n numbers with machine epsilon ε typically errs by √n · ε. Within a small multiple of
    that, a negative entry, as from `1 - sum`, is 0, and a float32 or float16 row is scaled to 1.
    """
    rows = _read_matrix(name, matrix)
    dtype = matrix.dtype if hasattr(matrix, "dtype") else np.asarray(matrix).dtype
    # `tolist` and `astype` change the type of float32 entries, but not their values.
    if dtype not in NARROW_FLOATS and _has_float32_values(rows.data):
        dtype = np.dtype(np.float32)
    is_narrow = dtype in NARROW_FLOATS
    if not is_narrow and not rows.data.min(initial=0) < 0:
        return rows
    epsilon, lengths = float(np.finfo(dtype if is_narrow else float).eps), np.diff(rows.indptr)
    noise = np.minimum(NOISE_FACTOR * np.sqrt(lengths) * epsilon, float(MAX_ROUNDING_ERROR))
    rows.data[(rows.data < 0) & (rows.data >= -np.repeat(noise, lengths))] = 0
    sums = rows @ np.ones(rows.shape[1])
    deviations = np.abs(sums - 1)
    is_noisy = (deviations > float(SUM_TOLERANCE)) & (deviations <= noise)
    rows.data /= np.repeat(np.where(is_noisy, sums, 1), lengths)
    rows.eliminate_zeros()
    return rows


def _has_float32_values(numbers: Floats) -> bool:
    """Return True if the 29 mantissa bits that float64 adds to float32 are 0 in all `numbers`."""
    return not np.bitwise_or.reduce(numbers.view(np.uint64)) & np.uint64(2**29 - 1)


def _read_matrices(
    name: str, matrices: Any, read_matrix: Callable[[str, Any], Matrix]
) -> list[Matrix]:
    if _count_dimensions(matrices) not in (2, 3):
        raise make_shape_error(f"{name} must be a matrix, or a matrix for each action.")
    return [
        read_matrix(name, action_matrix)
        for action_matrix in ([matrices] if _count_dimensions(matrices) == 2 else matrices)
    ]


def get_shape(array: Any) -> tuple[int, ...]:
    """Like np.shape, but also of a list of sparse matrices, and without copying anything."""
    if isinstance(array, list | tuple) or (isinstance(array, np.ndarray) and array.dtype == object):
        return (len(array), *(get_shape(array[0]) if len(array) else ()))
    return tuple(np.shape(array))


def _count_dimensions(array: Any) -> int:
    return len(get_shape(array))


def _read_matrix(name: str, matrix: Any) -> Matrix:
    if _count_dimensions(matrix) != 2 or 0 in get_shape(matrix):
        raise make_shape_error(
            f"{name} must be a matrix with entries, but has shape {get_shape(matrix)}."
        )
    # Copied, so that the caller's array and the model cannot modify each other.
    numbers: Any = matrix if sparse.issparse(matrix) else read_floats(name, matrix)
    rows = Matrix(numbers, copy=True)
    if rows.dtype != float:
        rows.data = read_floats(name, rows.data)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    return rows


def read_floats(name: str, numbers: Any) -> Floats:
    """Convert `numbers` to float64, or raise ModelError that names the argument `name`."""
    if np.ma.is_masked(numbers):
        raise make_shape_error(f"{name} has masked entries. Set them with {name}.filled(value).")
    try:
        array = np.asarray(numbers.toarray() if hasattr(numbers, "toarray") else numbers)
        if array.dtype in NARROW_FLOATS:
            array = _widen_floats(array)
        return array.astype(float, casting="unsafe" if array.dtype == object else "safe")
    except (TypeError, ValueError, OverflowError):
        raise make_shape_error(f"{name} must hold real numbers, in rows of one length.") from None


def _widen_floats(narrow_floats: Any) -> Floats:
    """Convert to float64 through decimal text, so that a float32 0.1 is not 0.10000000149."""
    distinct, inverse = np.unique(narrow_floats, return_inverse=True)
    wide_floats: Floats = distinct.astype(str).astype(float)[inverse]
    return wide_floats


def _read_indices(name: str, numbers: Any, row_count: int, limit: int) -> Indices:
    array = np.asarray(numbers)
    if array.shape != (row_count,) or array.dtype.kind not in "iu":
        raise make_shape_error(
            f"{name} must have {row_count} whole numbers, one for each row of P."
        )
    for row in np.flatnonzero((array < 0) | (array >= limit))[:1]:
        raise make_shape_error(f"{name}[{row}] is {array[row]}, which is out of range.")
    return array.astype(np.intp)


def _gather_transition_rewards(rewards: Any, P: Matrix) -> Floats:
    return np.asarray(rewards[P.tocoo().coords], dtype=float) if P.nnz else np.zeros(0)
