"""Classification of a fitted value iteration run as converging, diverging or oscillating.

Growing values are no evidence of divergence, because a slowly converging run also grows. The run
continues until one criterion holds, and is otherwise undecided.
"""

from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from solver.methods.fitted.algorithm import Iterate, LeastSquares, generate_iterates
from solver.model.sparse_matrix import Floats
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.bellman import find_greedy_policy, maximize_by_state

Verdict = Literal["converges", "diverges", "oscillates", "undecided"]

# Each is relative to the magnitude of the rewards and values.
ROUNDING_TOLERANCE = 1e-12
CONVERGENCE_TOLERANCE = 1e-6
DIVERGENCE_RATIO = 1e15


@dataclass(frozen=True)
class ConvergenceStatus:
    """A verdict, and the iteration at which the run converged, was classified or was stopped."""

    verdict: Verdict
    iteration: int
    # The ratio of consecutive step lengths in a diverging run, if it is constant.
    growth: float | None = None
    period: int | None = None


def classify_convergence(
    mdp: SparseMDP, fitter: LeastSquares, start: Floats, max_iterations: int
) -> ConvergenceStatus:
    """Classify the run from `start`, using at most `max_iterations` iterations."""
    scale = max(_compute_max_norm(mdp.rewards), _compute_max_norm(start))
    history: list[Floats] = []
    # Brent's method: comparing with the last power-of-two iterate finds a cycle of any length.
    checkpoint = 0
    for iteration, iterate in enumerate(
        islice(generate_iterates(mdp, fitter, start), max_iterations + 1)
    ):
        values = iterate.values
        history.append(values)
        if iteration == 0:
            continue
        step, magnitude = values - history[-2], max(scale, _compute_max_norm(values))
        if _compute_max_norm(step) <= ROUNDING_TOLERANCE * magnitude:
            return ConvergenceStatus(
                "converges",
                _find_convergence_iteration(history, CONVERGENCE_TOLERANCE * min(1, magnitude)),
            )
        if (
            _compute_max_norm(values - history[checkpoint]) <= ROUNDING_TOLERANCE * magnitude
            and _compute_max_norm(step) > CONVERGENCE_TOLERANCE * magnitude
        ):
            return ConvergenceStatus("oscillates", iteration, period=iteration - checkpoint)
        if magnitude > DIVERGENCE_RATIO * scale:
            return ConvergenceStatus("diverges", iteration)
        if iteration >= 2 * checkpoint:
            checkpoint = iteration
            if growth := _find_growth_factor(mdp, fitter, iterate):
                return ConvergenceStatus("diverges", iteration, growth)
    return ConvergenceStatus(
        "undecided" if len(history) > max_iterations else "diverges", len(history) - 1
    )


def _find_growth_factor(mdp: SparseMDP, fitter: LeastSquares, iterate: Iterate) -> float | None:
    """Return λ ≥ 1 if every later step is λ times the previous one, else None.

    While one policy stays greedy, the next step is a linear function of this one. If the step is an
    eigenvector, and no other action has a greater slope along it, the growth never ends.
    """
    step = fitter.fit_targets(iterate.targets)[1] - iterate.values
    if _compute_max_norm(step) <= ROUNDING_TOLERANCE * _compute_max_norm(iterate.values):
        return None
    step /= _compute_max_norm(step)
    slopes = mdp.discount * (mdp.transitions @ step)
    policy_slopes = slopes[find_greedy_policy(mdp, iterate.q)]
    next_step = fitter.fit_targets(policy_slopes)[1]
    growth = float(next_step @ step / (step @ step))
    stays_greedy = (
        _compute_max_norm(maximize_by_state(mdp, slopes) - policy_slopes) <= ROUNDING_TOLERANCE
    )
    keeps_direction = _compute_max_norm(next_step - growth * step) <= ROUNDING_TOLERANCE
    return growth if stays_greedy and keeps_direction and growth >= 1 - ROUNDING_TOLERANCE else None


def _find_convergence_iteration(history: list[Floats], tolerance: float) -> int:
    """Return the iteration from which `history` stays within `tolerance` of its last entry."""
    distant_iterations = (
        iteration
        for iteration, values in enumerate(history)
        if _compute_max_norm(values - history[-1]) > tolerance
    )
    return max(distant_iterations, default=-1) + 1


def _compute_max_norm(vector: Floats) -> float:
    return float(np.abs(vector).max())
