"""Error bounds for a gain and a bias computed in floats.

The errors satisfy the same equations as the solution, with the residuals as rewards. A residual
accrues at each step until a reference state is hit, so the largest expected hitting time bounds its
effect.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from solver.methods.average_reward.evaluation import ChainEvaluator
from solver.model.sparse_matrix import Floats, Mask, Numbers, to_fractions
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.bellman import bound_rounding_error, compute_advantages
from solver.numerics.error_bound import SAFETY_FACTOR
from solver.numerics.float_solver import compute_float_spacing
from solver.numerics.linear_system import FloatPrecisionError

MAX_REFINEMENTS = 2


class GainAndBias(NamedTuple):
    """A gain and a bias, each with a bound on its error."""

    gain: Numbers
    bias: Numbers
    gain_error: float = 0
    bias_error: float = 0


class BoundedChainEvaluator(ChainEvaluator):
    """A `ChainEvaluator` whose results have proved error bounds that include rounding."""

    def evaluate_rewards(self, rewards: Numbers, reward_error: float = 0) -> GainAndBias:
        gain, bias = self.compute_gain_and_bias(rewards)
        if self.chain.exact:
            return GainAndBias(gain, bias)
        residual_bounds = (
            self._bound_residuals(rewards - gain, bias) + compute_float_spacing(gain) + reward_error
        )
        class_error, absorption_error = (
            self._bound_stationary_mean(residual_bounds),
            self._bound_absorption_error(gain),
        )
        # The residuals count twice: in the total to a reference state, and in centring the bias.
        bias_error = (
            2
            * self.hitting_time_bound
            * (_compute_masked_max(residual_bounds, ~self.reference_states) + class_error)
        )
        if absorption_error:
            bias_error += self._transient_time_bound * absorption_error
        if self.recurrent.any():
            bias_error += self._bound_stationary_mean(
                self._bound_residuals(-bias, self._compute_total_to_reference(-bias))
            )
        return GainAndBias(
            gain, bias, SAFETY_FACTOR * (class_error + absorption_error), SAFETY_FACTOR * bias_error
        )

    def refine_solution(self, solution: GainAndBias, exact_chain: SparseMDP) -> GainAndBias:
        """Refine `solution` against `exact_chain`, to about float64 precision."""
        for _ in range(MAX_REFINEMENTS):
            solution = self._correct_solution(solution, exact_chain)
            if solution.bias_error <= 2 * compute_float_spacing(solution.bias):
                break
        return solution

    def _correct_solution(self, estimate: GainAndBias, exact_chain: SparseMDP) -> GainAndBias:
        """Do one step of iterative refinement, with residuals computed in fractions.

        The residuals are those of g = Pg, g + h = r + Ph and P* h = 0, in that order.
        """

        def compute_exact_residuals(rewards: Numbers, values: Floats) -> Floats:
            return compute_advantages(
                exact_chain.with_rewards(rewards), to_fractions(values)
            ).astype(float)

        gain_correction = self.evaluate_rewards(
            compute_exact_residuals(exact_chain.rewards * 0, estimate.gain)
        )
        bias_residuals = compute_exact_residuals(
            exact_chain.rewards - to_fractions(estimate.gain), estimate.bias
        )
        bias_correction = self.evaluate_rewards(
            bias_residuals - gain_correction.bias,
            gain_correction.bias_error + compute_float_spacing(bias_residuals),
        )
        shift_correction = self.evaluate_rewards(
            compute_exact_residuals(
                -to_fractions(estimate.bias), self._compute_total_to_reference(-estimate.bias)
            )
        )
        gain, bias = (
            estimate.gain + (gain_correction.bias + bias_correction.gain),
            estimate.bias + (bias_correction.bias + shift_correction.gain),
        )
        return GainAndBias(
            gain,
            bias,
            gain_correction.bias_error + bias_correction.gain_error + compute_float_spacing(gain),
            bias_correction.bias_error + shift_correction.gain_error + compute_float_spacing(bias),
        )

    @cached_property
    def hitting_time_bound(self) -> float:
        """A bound on the expected steps to a reference state or termination; 0 in fractions."""
        return 0.0 if self.chain.exact else 2 * max(float(self._hitting_times.max()), 1.0)

    @cached_property
    def _hitting_times(self) -> Floats:
        """The expected hitting times, verified to be within a factor of 2 of the exact ones."""
        ones = np.ones(self.chain.state_count)
        steps = self._compute_total_to_reference(ones)
        if (
            not _compute_masked_max(self._bound_residuals(ones, steps), ~self.reference_states)
            <= 1 / 2
        ):
            raise FloatPrecisionError
        return steps

    @cached_property
    def _transient_time_bound(self) -> float:
        """A bound on the expected number of steps in transient states."""
        transient = (~self.recurrent).astype(np.float64)
        steps = self._compute_total_to_reference(transient)
        residual_bounds = _compute_masked_max(
            self._bound_residuals(transient, steps), ~self.reference_states
        )
        return float(steps.max()) + self.hitting_time_bound * residual_bounds

    def _bound_stationary_mean(self, magnitudes: Floats) -> float:
        """Bound the mean in any class. A reference state has one step of each return time."""
        return_times = 1 + self.chain.transitions @ self._hitting_times / 2
        return _compute_masked_max(
            magnitudes, self.recurrent & ~self.reference_states
        ) + _compute_masked_max(magnitudes / return_times, self.reference_states)

    def _bound_absorption_error(self, gain: Floats) -> float:
        """Bound the error that transient states add to that of the class gains."""
        has_one_gain = (gain == gain[0]).all() and (
            gain[0] == 0 or not self.chain.terminal_rows.any()
        )
        if has_one_gain or self.recurrent.all():
            return 0.0
        return self._transient_time_bound * _compute_masked_max(
            self._bound_residuals(gain * 0, gain), ~self.recurrent
        )

    def _bound_residuals(self, rewards: Floats, values: Floats) -> Floats:
        """Return an upper bound on |r + Pv − v|."""
        process = self.chain.with_rewards(rewards)
        magnitudes: Floats = np.abs(compute_advantages(process, values)) + bound_rounding_error(
            process, values
        )
        return magnitudes


def _compute_masked_max(magnitudes: Floats, states: Mask) -> float:
    return float(magnitudes.max(where=states, initial=0))
