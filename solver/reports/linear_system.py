"""The linear system of a result's policy, and its export as NumPy source."""

from collections.abc import Iterable

from flint import fmpq

from solver.core.equations.policy_system import Matrices, matrices
from solver.core.number_formatting import format_short_fraction
from solver.core.result import OptimalResult, Result
from solver.diagnostics import TooLargeError
from solver.type_errors import report_type_errors

MAX_STATES = 100


def build_policy_matrices(result: Result) -> Matrices:
    """Return the matrices of the result's policy, or raise TooLargeError above MAX_STATES."""
    if (state_count := len(result.states)) > MAX_STATES:
        message = (
            f"The matrices are written out for up to {MAX_STATES} states, not {state_count:,}."
        )
        raise TooLargeError.from_message(message, ["states"])
    return matrices(result.model, optimal=isinstance(result, OptimalResult))


@report_type_errors
def matrices_numpy(result: Result) -> str:
    """Generate Python source that defines P^π and R^π, and solves (I − γP^π) v = R^π.

    Args:
        result: A result. For an optimal result, π is its optimal policy.

    Returns:
        A script that needs only NumPy. At γ = 1 it is valid only if every episode terminates.

    Raises:
        TooLargeError: If the model has over 100 states.
    """
    policy_matrices, discount = build_policy_matrices(result), result.model.discount
    rows = "".join(
        f"    {_format_list_literal(row)},\n" for row in policy_matrices.exact_P_pi.to_dense()
    )
    # At γ = 1 the system is singular if the policy has a recurrent class.
    caveat = "  # if every episode ends" if discount == 1 else ""
    return (
        "import numpy as np\n\n"
        f"states = {list(policy_matrices.states)!r}\n"
        f"gamma = {discount!r}\n"
        f"P_pi = np.array([\n{rows}])\n"
        f"R_pi = np.array({_format_list_literal(policy_matrices.exact_R_pi)})\n"
        f"v = np.linalg.solve(np.eye(len(states)) - gamma * P_pi, R_pi){caveat}\n"
    )


def _format_list_literal(numbers: Iterable[fmpq]) -> str:
    return (
        f"[{', '.join(format_short_fraction(number) or repr(float(number)) for number in numbers)}]"
    )
