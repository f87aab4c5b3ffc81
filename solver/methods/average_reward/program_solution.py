"""Optimal solutions of the linear programs for average reward, from a bias-optimal policy.

    primal   minimise α·g   subject to   g ≥ P g,   g + h ≥ r + P h     for every action
    dual     maximise r·x   subject to   Σ_a x(·,a) = xP,   Σ_a (x + y)(·,a) = α + yP,   x, y ≥ 0

These are the multichain programs (Puterman, Markov Decision Processes, section 9.3). A terminal
state has a self-loop with reward 0. The solutions below are feasible and have equal objectives,
which proves both optimal. If g is constant, (g, h) and x also solve the unichain programs of
section 8.8, which have no y.
"""

import numpy as np

from solver.methods.average_reward.error_bounds import GainAndBias
from solver.model.sparse_matrix import Numbers
from solver.model.sparse_mdp import SparseMDP
from solver.numerics import markov_chain
from solver.numerics.bellman import bound_rounding_error, compute_advantages
from solver.numerics.reachability import compute_distances_from


def compute_primal_solution(
    mdp: SparseMDP, optimum: GainAndBias, error_bound: float
) -> tuple[Numbers, Numbers]:
    """Return h, and by row the slack g + h − r − Ph, which is 0 if it is within the error.

    An action that loses gain can exceed the bias equation. Adding enough of g to the bias repairs
    that, and changes no constraint of an action that keeps the gain.
    """
    gain, bias = optimum.gain, optimum.bias
    zero_reward_mdp = mdp.with_rewards(mdp.rewards * 0)
    gain_loss = -compute_advantages(zero_reward_mdp, gain)
    loses_gain = gain_loss > 2 * optimum.gain_error + bound_rounding_error(zero_reward_mdp, gain)
    slack = gain[mdp.row_states] - compute_advantages(mdp, bias)
    multiple = np.max(-slack[loses_gain] / gain_loss[loses_gain], initial=0)
    slack = np.where(loses_gain, slack + multiple * gain_loss, slack)
    relative_values = bias + multiple * gain
    if not mdp.exact:
        margin = (3 + 2 * multiple) * error_bound + bound_rounding_error(mdp, relative_values)
        slack = np.where(slack > margin, slack, 0.0)
    return relative_values, slack


def compute_dual_solution(chain: SparseMDP, weights: Numbers) -> tuple[Numbers, Numbers]:
    """Return x and y by state, for the policy whose Markov chain is `chain`.

    x = αP* is each closed class's absorption probability times its stationary distribution. y
    solves y(I − P) = α − x. In a transient state it is the expected number of visits; in a closed
    class it is unique up to a multiple of the stationary distribution, and the least is taken.
    """
    classes = markov_chain.find_communicating_classes(chain)
    references = markov_chain.select_reference_states(chain, classes)
    system = markov_chain.build_absorbing_system(chain, references)
    zeros = weights * 0
    stationary = markov_chain.compute_visit_frequencies(chain, classes, references, system)
    arrivals = np.where(references, system.solve(weights, transposed=True), zeros)
    x = classes.sum_by_class(arrivals)[classes.labels] * stationary
    y = np.where(references, zeros, system.solve(weights - x, transposed=True))
    is_positive = stationary > 0
    multiples = zeros[: len(classes.closed)].copy()
    np.maximum.at(multiples, classes.labels[is_positive], -y[is_positive] / stationary[is_positive])
    y = y + multiples[classes.labels] * stationary
    # Rounding can leave a float slightly off 0, in either direction.
    all_rows = np.ones(chain.state_count, dtype=bool)
    is_reached = np.isfinite(compute_distances_from(chain, all_rows, np.flatnonzero(weights)))
    return np.where(is_reached & (x > 0), x, zeros), np.where(is_reached & (y > 0), y, zeros)
