"""The limiting behaviour of a Markov chain, with a rigorous error bound in floats.

Each quantity solves x = b + Mx, where the row sums of (I − M)⁻¹ are expected hitting times. So its
error is at most its residual, including rounding error, times the largest hitting time.
"""

from dataclasses import dataclass

import numpy as np

from solver.model.sparse_matrix import Floats, Mask, Numbers, SparseMatrix
from solver.model.sparse_mdp import SparseMDP
from solver.numerics import markov_chain
from solver.numerics.bellman import EPSILON
from solver.numerics.error_bound import SAFETY_FACTOR
from solver.numerics.linear_system import KRYLOV_TOLERANCE, FloatPrecisionError
from solver.numerics.markov_chain import CommunicatingClasses


@dataclass(frozen=True)
class ChainLimits:
    """The times to absorption, each class's probability, and each class's stationary distribution.

    `error_bound` is absolute for probabilities, including the product of a class's probability and
    a stationary one, and relative for `hitting_times`. It is 0 in fractions.
    """

    hitting_times: Numbers
    class_probabilities: Numbers
    stationary: Numbers
    error_bound: float


def compute_chain_limits(
    chain: SparseMDP, classes: CommunicatingClasses, start: Numbers
) -> ChainLimits:
    """Compute the limiting behaviour of `chain` from the distribution `start`.

    Raises:
        FloatPrecisionError: In floats, a system is too ill-conditioned.
    """
    hitting_times = markov_chain.compute_hitting_times(chain, classes.recurrent)
    system = markov_chain.build_absorbing_system(chain, classes.recurrent)
    visits = system.solve(start, transposed=True)
    class_probabilities = classes.sum_by_class(np.where(classes.recurrent, visits, visits * 0))
    references = markov_chain.select_reference_states(chain, classes)
    # In floats this raises FloatPrecisionError before an ill-conditioned system is used.
    reference_times = None if chain.exact else markov_chain.compute_hitting_times(chain, references)
    stationary = markov_chain.compute_visit_frequencies(
        chain, classes, references, markov_chain.build_absorbing_system(chain, references)
    )
    if reference_times is None:
        return ChainLimits(hitting_times, class_probabilities, stationary, 0.0)

    time_error, max_time = _bound_hitting_times(chain, classes.recurrent, hitting_times)
    # Each unit of residual is probability that is absorbed somewhere, so it is not amplified.
    class_error = _bound_residuals(system.matrix.transpose(), start, visits).sum()
    class_error += EPSILON * np.count_nonzero(classes.recurrent)
    stationary_error = _bound_stationary_error(
        chain, classes, stationary, _bound_hitting_times(chain, references, reference_times)[1]
    )
    error_bound = max(
        time_error,
        max_time * _get_max_absorption_residual(chain),
        class_error + stationary_error + class_error * stationary_error + EPSILON,
    )
    return ChainLimits(
        hitting_times, class_probabilities, stationary, float(SAFETY_FACTOR * error_bound)
    )


def compute_absorption_probabilities(
    chain: SparseMDP, classes: CommunicatingClasses, label: int
) -> Numbers:
    """Return each state's probability of absorption in the closed class `label`.

    Raises:
        FloatPrecisionError: The residual exceeds what `ChainLimits.error_bound` allows for.
    """
    system = markov_chain.build_absorbing_system(chain, classes.recurrent)
    indicator = markov_chain.build_indicator(chain, classes.labels == label)
    probabilities = system.solve(indicator)
    if not chain.exact:
        probabilities = np.where(classes.recurrent, indicator, probabilities)
        residuals = _bound_residuals(system.matrix, indicator, probabilities)
        if not residuals.max() <= _get_max_absorption_residual(chain):
            raise FloatPrecisionError
    return probabilities


def _get_max_absorption_residual(chain: SparseMDP) -> float:
    return 2 * (KRYLOV_TOLERANCE + (chain.transitions.max_row_length + 8) * EPSILON)


def _bound_residuals(matrix: SparseMatrix, constants: Floats, solution: Floats) -> Floats:
    """Bound each |b + Mx − x|, allowing for rounding as `bellman.bound_rounding_error` does."""
    magnitudes = np.abs(constants) + matrix @ np.abs(solution) + np.abs(solution)
    residuals: Floats = np.abs(constants + matrix @ solution - solution)
    residuals += (matrix.row_lengths + 8) * (EPSILON / 2) * magnitudes
    return residuals


def _bound_hitting_times(chain: SparseMDP, goals: Mask, times: Floats) -> tuple[float, float]:
    """Bound the relative error of the hitting `times` of `goals`, and the largest true time."""
    matrix = markov_chain.build_absorbing_system(chain, goals).matrix
    relative_error = float(_bound_residuals(matrix, (~goals).astype(float), times).max())
    if not relative_error < 1:
        raise FloatPrecisionError
    return relative_error, float(times.max()) / (1 - relative_error)


def _bound_stationary_error(
    chain: SparseMDP, classes: CommunicatingClasses, stationary: Floats, max_time: float
) -> float:
    """Bound the error by ‖πP − π‖₁ · `max_time`, and by the distance of each class's sum from 1.

    `max_time` bounds the hitting times of one state per class, and so the bias of any indicator.
    """
    self_loops = np.where(chain.terminal_rows, stationary, 0)
    residuals = _bound_residuals(chain.transitions.transpose(), self_loops, stationary)
    sum_errors = np.abs(classes.sum_by_class(stationary) - 1) + EPSILON * np.bincount(
        classes.labels
    )
    return float((classes.sum_by_class(residuals) * max_time + sum_errors)[classes.closed].max())
