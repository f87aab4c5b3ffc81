"""Solves the Bellman equation in matrix form, from P^π and R^π given as arrays."""

import numpy as np
from numpy.typing import ArrayLike

from solver.diagnostics import Diagnostic, ModelError, TooLargeError, make_diagnostic
from solver.document.distributions import SUM_TOLERANCE, is_distribution
from solver.model.sources.labels import align_arrays
from solver.model.sparse_matrix import Floats
from solver.type_errors import report_type_errors


@report_type_errors
def solve_v_pi(P_pi: ArrayLike, R_pi: ArrayLike, gamma: float) -> list[float]:
    """Solve (I − γP^π) v = R^π by a dense direct method.

    Args:
        P_pi: A square matrix. Each row sums to 1, or is all zeros for a terminal state. A rounded
            row, such as 0.333 three times, is rescaled as in a document.
        R_pi: The expected reward of each state.
        gamma: γ, in [0, 1).

    Returns:
        The value of each state.

    Raises:
        ModelError: An argument violates these conditions, or a value overflows a float.

    >>> solve_v_pi([[0, 1], [0, 0]], [1, 4], 0.5)
    [3.0, 4.0]
    """
    P_pi, R_pi, _, _ = align_arrays(P_pi, R_pi)
    P, R = to_finite_array("P_pi", P_pi), to_finite_array("R_pi", R_pi)
    discount = to_finite_array("gamma", gamma)
    problems = []
    if discount.ndim or not 0 <= discount < 1:
        message = f"gamma is {gamma}, but must be at least 0 and less than 1."
        problems.append(make_diagnostic("bad-discount", message))
    if P.ndim != 2 or P.shape[0] != P.shape[1]:
        problems.append(
            make_diagnostic("bad-shape", f"P_pi must be square, but has shape {P.shape}.")
        )
    else:
        problems += _find_row_problems(P)
        if R.shape not in ((len(P),), (len(P), 1)):
            message = f"R_pi must have {len(P)} entries, but has shape {R.shape}."
            problems.append(make_diagnostic("bad-shape", message))
    if problems:
        raise ModelError(problems)
    sums = P.sum(axis=1, keepdims=True)
    system = np.eye(len(P)) - discount * P / np.where(sums == 0, 1, sums)
    values = np.linalg.solve(system, R.ravel())
    if not np.isfinite(values).all():
        raise TooLargeError.from_message("Some values are beyond 1e308, the largest float.")
    return [value + 0.0 for value in values.tolist()]


def to_finite_array(name: str, numbers: ArrayLike) -> Floats:
    """Convert `numbers` to finite floats, or raise a ModelError that names the argument `name`."""
    try:
        return np.asarray_chkfinite(numbers, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        message = f"{name} must hold finite numbers, in rows of one length: {error}"
        raise ModelError([make_diagnostic("bad-number", message)]) from None


def _find_row_problems(P: Floats) -> list[Diagnostic]:
    with np.errstate(over="ignore"):
        sums = P.sum(axis=1)
    unnormalized_rows = (np.abs(sums - 1) > float(SUM_TOLERANCE)) & (sums != 0)
    return [
        make_diagnostic(
            "negative-probability", f"Row {row} of P_pi has a negative entry.", [str(row)]
        )
        for row in np.flatnonzero((P < 0).any(axis=1))
    ] + [
        make_diagnostic(
            "bad-sum", f"Row {row} of P_pi adds up to {sums[row]:.12g}, not 1.", [str(row)]
        )
        for row in np.flatnonzero(unnormalized_rows)
        if not is_distribution(P[row].tolist())
    ]
