"""A run of fitted value iteration on a model, compared with the optimal values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from solver.core.features import Features, Positions, read_features
from solver.core.result import OptimalResult
from solver.core.solving import solve
from solver.diagnostics import ModelError, make_diagnostic
from solver.document.reader import DocumentReader
from solver.limits import get_max_sweeps
from solver.methods.fitted.algorithm import MAX_MAGNITUDE, Iterate, LeastSquares, generate_iterates
from solver.methods.fitted.convergence import (
    ROUNDING_TOLERANCE,
    ConvergenceStatus,
    Verdict,
    classify_convergence,
)
from solver.model.model import Model
from solver.model.sparse_matrix import Floats, Mask
from solver.model.state_mappings import read_state_numbers
from solver.numerics.bellman import find_best_rows
from solver.type_errors import report_type_errors

# The cost of an iteration in sweeps, for the limits: it also stores targets, weights and q.
SWEEPS_PER_ITERATION = 20
MAX_VERDICT_ITERATIONS = 5_000
MAX_RECORDED_Q = 200_000
# The limits on classifying convergence: multiplications, and stored values.
MAX_VERDICT_WORK = 1_000_000_000
MAX_VERDICT_VALUES = 10_000_000
# The iterations recorded of a diverging or oscillating run, enough to show its pattern.
NONCONVERGENT_ITERATIONS = 40
# The recording limit when `iterations` is None.
MAX_AUTO_ITERATIONS = 1_000


@dataclass(frozen=True, eq=False)
class Fit:
    """A recorded run of fitted value iteration.

    Row k of `weights` is w_k, of `values` Φw_k, and of `residuals` BΦw_k − Φw_k. `verdict`
    describes the whole run, regardless of how many iterations are recorded.
    """

    features: Features = field(repr=False)
    weights: Floats = field(repr=False)
    values: Floats = field(repr=False)
    residuals: Floats = field(repr=False)
    q_rows: Floats = field(repr=False)
    optimal: OptimalResult = field(repr=False)
    convergence: ConvergenceStatus

    @property
    def states(self) -> tuple[str, ...]:
        return self.optimal.states

    @property
    def iterations(self) -> int:
        return len(self.values) - 1

    @property
    def verdict(self) -> Verdict:
        return self.convergence.verdict

    @cached_property
    def errors(self) -> Floats:
        """‖Φw_k − v*‖∞ for each k; inf or nan where v* is not finite."""
        errors: Floats = np.abs(self.values - self.optimal.values).max(axis=1)
        return errors

    @cached_property
    def greedy_rows(self) -> list[Mask]:
        """The greedy rows of each iteration, including those tied within rounding error."""
        model = self.optimal.model
        return [
            find_best_rows(model.mdp, model.sign * q, ROUNDING_TOLERANCE * abs(q).max())
            for q in self.q_rows
        ]

    @property
    def summary(self) -> str:
        """A description of the verdict."""
        match self.convergence:
            case ConvergenceStatus("diverges", growth=None):
                return "Diverges: the values pass 1e15 times the size of the rewards and the start."
            case ConvergenceStatus("diverges", growth=float(growth)) if (
                growth <= 1 + ROUNDING_TOLERANCE
            ):
                return "Diverges: the values move by the same step for ever."
            case ConvergenceStatus("diverges", growth=growth):
                return f"Diverges: each step is {growth:.8g} times the one before, for ever."
            case ConvergenceStatus("oscillates", period=period):
                return f"Oscillates: the values repeat every {period} iterations."
            case ConvergenceStatus("undecided", iteration):
                return (
                    f"Not converged after {iteration:,} iterations, with no proof of divergence: "
                    "it may only be slow."
                )
        convergence_text, error = (
            f"Converges by iteration {self.convergence.iteration:,}",
            self.errors[-1],
        )
        if self.convergence.iteration > self.iterations:
            return f"{convergence_text}. The first {self.iterations:,} are shown."
        if not np.isfinite(error):
            return f"{convergence_text}, though some exact values are not finite."
        if error <= 2e-6:
            return f"{convergence_text}, to the exact values."
        return f"{convergence_text}, to values that are up to {error:.3g} from the exact ones."


@report_type_errors
def fit_values(
    model: Model,
    features: ArrayLike | None = None,
    *,
    initial: Mapping[str, float | str] | None = None,
    iterations: int | None = None,
    positions: Positions | None = None,
) -> Fit:
    """Run fitted value iteration with linear features Φ.

        w_{k+1} = argmin_w ‖Φw − BΦw_k‖₂,    with minimum norm

    B is the Bellman optimality operator. The run need not converge, and its limit need not be v*.

    A terminal state's target is its R(s). Polynomial features are the products xⁱyʲ up to the
    document's `degree`, with each axis scaled to [−1, 1] and a constant axis omitted.

    The verdict follows the run in floats for up to 5,000 iterations, or fewer on a large model. It
    "converges" if an iteration changes nothing beyond a relative 1e-12. It "diverges" if each step
    is λ ≥ 1 times the last and no other action can become greedy, or if the values exceed 1e15
    times the rewards and the start. It "oscillates" if the values repeat.

    Args:
        model: The model.
        features: Φ, an n×k array. The default is given by the document's `fitting`.
        initial: The values by state that w_0 is fitted to, by default from `fitting`.
        iterations: The number of iterations to record. If None, up to convergence and at most
            1,000, or 40 of a run that diverges or oscillates.
        positions: Each state's (x, y), for polynomial features.

    Returns:
        A `Fit`, whose `verdict` is "converges", "diverges", "oscillates" or "undecided".

    Raises:
        ModelError: An argument is invalid or exceeds a limit, or the values exceed 1e300 within
            `iterations`.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("tsitsiklis-van-roy")["model"])
    >>> fit_values(model).summary
    'Diverges: each step is 1.08 times the one before, for ever.'
    >>> fit_values(model, [[1], [1]]).verdict
    'converges'
    """
    feature_set, start = _read_settings(model, features, initial, positions)
    state_count, sign = len(model.states), model.sign
    max_iterations, limit = get_max_sweeps(state_count, weight=SWEEPS_PER_ITERATION)
    if iterations is not None and not 0 <= iterations <= max_iterations:
        message = (
            f"A fit of this model can have from 0 to {max_iterations:,} iterations, "
            f"not {iterations:,}."
        )
        if iterations < 0:
            raise ModelError([make_diagnostic("bad-setting", message, path=["iterations"])])
        raise limit.make_error(message, ["iterations"])

    mdp, fitter = model.maximization_mdp.in_floats, LeastSquares(feature_set.matrix)
    work = feature_set.matrix.size + len(mdp.transitions.entries)
    max_verdict_iterations = max(
        1, min(MAX_VERDICT_ITERATIONS, MAX_VERDICT_WORK // work, MAX_VERDICT_VALUES // state_count)
    )
    convergence = classify_convergence(mdp, fitter, sign * start, max_verdict_iterations)
    run = generate_iterates(mdp, fitter, sign * start)
    if iterations is None:
        rows = [
            *take_iterates(run, 0),
            *islice(run, min(max_iterations, _choose_iteration_count(convergence, model))),
        ]
    else:
        rows = list(take_iterates(run, iterations))
    weights = sign * np.array([row.weights for row in rows]) + 0.0
    values = sign * np.array([row.values for row in rows]) + 0.0
    targets = sign * np.array([row.targets for row in rows])
    q = sign * np.array([row.q for row in rows]) + 0.0
    magnitudes = np.maximum(abs(values), abs(targets)).max(axis=1)
    values, residuals = (
        _round_to_precision(values, magnitudes),
        _round_to_precision(targets - values, magnitudes),
    )
    return Fit(feature_set, weights, values, residuals, q, solve(model), convergence)


def take_iterates(run: Iterator[Iterate], last_iteration: int) -> Iterator[Iterate]:
    """Yield iterates 0 to `last_iteration`, or raise a ModelError if they overflow."""
    for iteration in range(last_iteration + 1):
        if (iterate := next(run, None)) is None:
            message = (
                f"The run diverges: at iteration {iteration:,} "
                f"its numbers pass {MAX_MAGNITUDE:.0e}."
            )
            raise ModelError([make_diagnostic("diverges", message)])
        yield iterate


def _round_to_precision(rows: Floats, magnitudes: Floats) -> Floats:
    """Round each row to 13 digits of its magnitude, so a zero residual is not plotted as 4e-16."""
    decimal_places = 12 - np.floor(
        np.log10(np.maximum(magnitudes, 1 / MAX_MAGNITUDE / ROUNDING_TOLERANCE))
    )
    return np.array(
        [
            row.round(int(row_decimal_places)) + 0.0
            for row, row_decimal_places in zip(rows, decimal_places, strict=True)
        ]
    )


def _choose_iteration_count(convergence: ConvergenceStatus, model: Model) -> int:
    if convergence.verdict in ("diverges", "oscillates"):
        return NONCONVERGENT_ITERATIONS
    max_storable_iterations = max(NONCONVERGENT_ITERATIONS, MAX_RECORDED_Q // len(model.actions))
    return min(convergence.iteration, MAX_AUTO_ITERATIONS, max_storable_iterations)


def _read_settings(
    model: Model,
    features: ArrayLike | None,
    initial: Mapping[str, float | str] | None,
    positions: Positions | None,
) -> tuple[Features, Floats]:
    reader = DocumentReader(model.document)
    feature_set = read_features(model, reader, features, positions)
    if initial is None:
        initial = model.document.get("fitting", {}).get("initial", {})
    start = read_state_numbers(model, reader, initial, ["fitting", "initial"])
    if reader.problems:
        raise ModelError(reader.problems)
    return feature_set, start.astype(float)
