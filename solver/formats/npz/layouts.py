"""Converts P and R from any supported array layout to state-action pairs."""

from typing import Any

import numpy as np
from scipy import sparse

from solver import limits
from solver.diagnostics import Diagnostic, format_list, make_diagnostic
from solver.document.distributions import MAX_ROUNDING_ERROR
from solver.formats.choices import make_question, require_choice
from solver.formats.npz.archive import Archive
from solver.formats.syntax_errors import make_file_error
from solver.model.sources.pairs import StateActionPairs, read_action_matrices, read_pair_rows

# The permutation that transposes each order of the axes to [a, s, s'].
AXIS_ORDERS = {"action-first": (0, 1, 2), "action-second": (1, 0, 2), "action-last": (2, 0, 1)}
AXIS_LABELS = {
    "action-first": "P[a, s, s']",
    "action-second": "P[s, a, s']",
    "action-last": "P[s, s', a]",
}


def read_pairs(archive: Archive, P: Any, R: Any, notes: list[Diagnostic]) -> StateActionPairs:
    """Convert `P` and `R`, which is None if `archive` has no rewards."""
    state_indices = archive.get_array("state_indices")
    if 0 in P.shape:
        raise make_file_error(f"P is empty: its shape is {P.shape}.")
    nonzero_count = np.count_nonzero(P if isinstance(P, np.ndarray) else P.data)
    limits.TRANSITIONS.check_count(int(nonzero_count), "P has {} transitions")
    # A sparse P can declare any shape. Its rows, as in a dense P, may be actions.
    limits.TRANSITIONS.check_count(max(P.shape, default=0), "P has an axis of length {}")
    if R is None:
        notes.append(
            make_diagnostic("no-rewards", "The file has no array R, so all rewards are 0.")
        )
    if state_indices is not None:
        R = np.zeros(P.shape[:1]) if R is None else R
        return read_pair_rows(P, R, state_indices, archive.get_array("action_indices"))
    if P.ndim == 3:
        P, R = _move_action_axis_first(P, R, _find_axis_order(archive, P), notes)
    return read_action_matrices(P, np.zeros(P.shape[-1:]) if R is None else R)


def read_transition_matrix(archive: Archive) -> Any:
    """Return P, dense or sparse. Q is QuantEcon's name for it, but beside P holds q-values."""
    if (dense := archive.get_array("P")) is not None:
        return dense
    if "P_data" not in archive.keys and (dense := archive.get_array("Q")) is not None:
        return dense
    data, indices, indptr, shape = map(
        archive.get_array, ("P_data", "P_indices", "P_indptr", "P_shape")
    )
    if data is None:
        contents = format_list(archive.keys) if archive.keys else "nothing"
        raise make_file_error(
            f"The file has no array called P: it holds {contents}. "
            "Name the arrays, as in np.savez(file, P=P, R=R)."
        )
    try:
        matrix = sparse.csr_array((data, indices, indptr), shape=tuple(shape))
        matrix.check_format()
    except (IndexError, TypeError, ValueError):
        parts = "P_data, P_indices, P_indptr and P_shape"
        raise make_file_error(f"{parts} do not make a sparse matrix.") from None
    return matrix


def _find_axis_order(archive: Archive, P: Any) -> str:
    """Return the key in AXIS_ORDERS, from the shape, the names, the row sums or the user."""
    orders = [order for order, axes in AXIS_ORDERS.items() if P.shape[axes[1]] == P.shape[axes[2]]]
    if not orders:
        raise make_file_error(f"P has the shape {P.shape}, not (actions, states, states).")
    if len(orders) == 1 or len(P) == 1 or P.dtype.kind not in "biuf":
        return orders[0]
    orders = [order for order in orders if _has_stochastic_rows(P, AXIS_ORDERS[order])] or orders
    used_keys = {key.lower() for key in archive.keys if key not in archive.unused_keys}
    named_order = "action-second" if "q" in used_keys else "action-first"
    # P is defined as P[a, s, s'], except that QuantEcon's beta suggests its order too.
    is_named = "q" in used_keys or ("p" in used_keys and "beta" not in archive.keys)
    if is_named and named_order in orders:
        return named_order
    if len(orders) == 1:
        return orders[0]
    message = (
        "There are as many actions as states, so the shape does not show the order of P's axes."
    )
    return require_choice(
        make_question("axes", message, "axes", {order: AXIS_LABELS[order] for order in orders})
    )


def _has_stochastic_rows(P: Any, axes: tuple[int, int, int]) -> bool:
    sums = P.sum(axis=axes[2], dtype=float)
    return bool(((sums == 0) | (np.abs(sums - 1) <= float(MAX_ROUNDING_ERROR))).all())


def _move_action_axis_first(P: Any, R: Any, order: str, notes: list[Diagnostic]) -> tuple[Any, Any]:
    """Transpose P from `order` to [a, s, s'], and R to match."""
    axes = AXIS_ORDERS[order]
    if order != "action-first":
        notes.append(make_diagnostic("axes", f"P was read as {AXIS_LABELS[order]}."))
    action_count, state_count = P.shape[axes[0]], P.shape[axes[1]]
    if np.shape(R) == P.shape:
        R = R.transpose(axes)
    elif np.shape(R) == (action_count, state_count) and action_count != state_count:
        notes.append(make_diagnostic("axes", "R was read as R[a, s], because of its shape."))
        R = R.T
    return P.transpose(axes), R
