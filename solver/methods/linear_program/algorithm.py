"""The discounted model as a linear program (Puterman, Markov Decision Processes, section 6.9).

    primal   minimise α·v   subject to   A v ≥ r
    dual     maximise r·x   subject to   Aᵀx = α,  x ≥ 0

A has a row for each state-action pair: 1 at its own state, minus γ p(·|s,a). If every weight α(s)
is positive, a basis of the dual contains one action of each state, so it is a policy. The reduced
costs do not depend on α, and so an optimal basis stays optimal for all weights α ≥ 0.

At γ = 1 the bases are the policies that are proper, and the optimum is the best of those.

HiGHS works to tolerances, and drops tiny coefficients. Only its basis is used: the solution is
recomputed from the model's exact coefficients, and verified.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from solver.model.sparse_matrix import Indices, Mask, Numbers, zeros_like
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.bellman import bound_rounding_error, compute_advantages, find_greedy_policy
from solver.numerics.error_bound import SAFETY_FACTOR, compute_error_bound
from solver.numerics.float_solver import compute_float_spacing
from solver.numerics.linear_system import solve_reward_process
from solver.numerics.policy_iteration import run_policy_iteration
from solver.numerics.reachability import compute_distances_to, is_proper_policy


@dataclass(frozen=True)
class Vertex:
    """A basis, with its solutions v of the primal and x of the dual.

    ‖v − v*‖∞ ≤ `value_error`. `occupation_error` bounds the 1-norm distance of x from the
    occupation measure of this basis.
    """

    basis: Indices
    values: Numbers
    occupation: Numbers
    value_error: float
    occupation_error: float

    def to_floats(self) -> "Vertex":
        """Round an exact vertex, and bound the rounding errors."""
        values, occupation = self.values.astype(float), self.occupation.astype(float)
        errors = compute_float_spacing(values), compute_float_spacing(occupation.sum())
        return Vertex(self.basis, values, occupation, *errors)


def find_highs_basis(mdp: SparseMDP, seconds: float) -> Indices | None:
    """Return the policy that HiGHS finds optimal, or None if it fails or exceeds `seconds`."""
    from scipy.optimize import linprog

    float_mdp, row_count = mdp.in_floats, len(mdp.rewards)
    state_indicator = csr_array((np.ones(row_count), (np.arange(row_count), mdp.row_states)))
    constraints = state_indicator - float_mdp.discount * float_mdp.transitions.scipy
    # Rewards are scaled because HiGHS has absolute tolerances and reads 1e20 as infinity.
    rewards = float_mdp.rewards / (np.abs(float_mdp.rewards).max() or 1)
    dual = linprog(
        -rewards,
        A_eq=constraints.T,
        b_eq=np.ones(mdp.state_count),
        method="highs-ipm",
        options={"time_limit": seconds},
    )
    if not dual.success:
        return None
    basis = find_greedy_policy(mdp, np.asarray(dual.x))
    return basis if mdp.discount < 1 or is_proper_policy(mdp, basis) else None


def find_optimal_vertex(mdp: SparseMDP, basis: Indices, weights: Numbers) -> Vertex:
    """Pivot from `basis` until it is primal feasible, which is policy iteration."""
    optimum = run_policy_iteration(mdp, basis)
    visits, visits_error = compute_discounted_visits(
        mdp.apply_deterministic_policy(optimum.policy), weights
    )
    occupation = zeros_like(visits, len(mdp.rewards))
    occupation[optimum.policy] = visits
    error = 0.0
    if not mdp.exact:
        error = compute_error_bound(
            mdp, optimum.values, optimum.policy, _compute_optimal_values
        ) + compute_float_spacing(optimum.values)
    return Vertex(optimum.policy, optimum.values, occupation, error, visits_error)


def compute_discounted_visits(chain: SparseMDP, weights: Numbers) -> tuple[Numbers, float]:
    """Return the solution of d = α + γPᵀd, and a bound on the 1-norm of its error.

    Each row of P sums to at most 1, so the bound is ‖residual‖₁ / (1 − γ).
    """
    reversed_chain = replace(chain, transitions=chain.transitions.transpose(), rewards=weights)
    visits = solve_reward_process(reversed_chain)
    if chain.exact:
        return visits, 0.0
    visits = np.where(find_reached_states(chain, weights), visits.clip(0), 0.0)
    residuals = np.abs(compute_advantages(reversed_chain, visits)) + bound_rounding_error(
        reversed_chain, visits
    )
    return visits, float(SAFETY_FACTOR * residuals.sum() / (1 - chain.discount))


def find_reached_states(chain: SparseMDP, weights: Numbers) -> Mask:
    """Return the states with positive visits, including those that underflow in floats."""
    reversed_chain = replace(chain, transitions=chain.transitions.transpose())
    return np.isfinite(
        compute_distances_to(
            reversed_chain, np.full(chain.state_count, chain.discount > 0), weights > 0
        )
    )


def _compute_optimal_values(mdp: SparseMDP, policy: Indices) -> Numbers:
    return run_policy_iteration(mdp, policy).values
