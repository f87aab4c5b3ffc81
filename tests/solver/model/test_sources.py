"""Tests building models from arrays, Gymnasium environments and networkx graphs."""

from fractions import Fraction

import gymnasium
import networkx as nx
import numpy as np
import pytest
from gymnasium.envs.toy_text import FrozenLakeEnv
from gymnasium.wrappers import ClipReward, RecordEpisodeStatistics, TimeLimit, TransformReward
from quantecon.markov import DiscreteDP
from scipy import sparse

import solver
from solver import Model, ModelError, evaluate, solve
from tests.solver.documents import generate_small_document

P = np.array([[[0.5, 0.5], [0.8, 0.2]], [[0, 1], [0.1, 0.9]]])
R = np.array([[5, 10], [-1, 2]])
OPTIMAL_VALUES = [392.2991, 386.1607]


def generate_arrays(seed, size=30, count=3):
    rng = np.random.default_rng(seed)
    P = rng.random((count, size, size)) * (rng.random((count, size, size)) < 0.2) + np.eye(size)
    return P / P.sum(axis=2, keepdims=True), rng.normal(size=(count, size, size))


@pytest.mark.parametrize(
    "convert",
    [np.array, np.float32, np.ndarray.tolist, lambda P: [sparse.csr_matrix(layer) for layer in P]],
)
def test_all_array_formats_give_same_values(convert):
    result = solve(Model.from_arrays(convert(P), R, 0.99))
    assert result.values == pytest.approx(OPTIMAL_VALUES, abs=1e-4)
    assert (result.exact, result.choice) == (None, {"0": "1", "1": "0"})


@pytest.mark.parametrize("seed", range(5))
def test_each_reward_layout_matches_quantecon(seed):
    P, transition_rewards = generate_arrays(seed)
    pairs, states = (P * transition_rewards).sum(axis=2).T, transition_rewards[0, 0]
    sparse_rewards = [sparse.coo_array(layer) for layer in transition_rewards]
    for input_rewards, expected in (
        (transition_rewards, pairs),
        (sparse_rewards, pairs),
        (pairs, pairs),
        (states, np.tile(states, (3, 1)).T),
    ):
        expected_values = DiscreteDP(expected, P.transpose(1, 0, 2), 0.95).solve().v
        model = Model.from_arrays(P, input_rewards, 0.95)
        assert solve(model, 1e-9).values == pytest.approx(expected_values, abs=1e-9)
        assert solve(model.in_fractions).values == pytest.approx(expected_values, abs=1e-9)


def test_from_pairs_accepts_unsorted_rows_and_terminal_states():
    """Puterman's two-state example, with values −60/7 and −20, plus a terminal state."""
    rows = sparse.csr_array([[0, 1, 0], [0.5, 0.5, 0], [0, 1, 0]])
    model = Model.from_pairs(rows, [-1, 5, 10], 0.95, states=[1, 0, 0])
    assert solve(model).values == pytest.approx([-60 / 7, -20, 0])
    assert solve(model.in_fractions).exact["0"] == Fraction(-60, 7)
    indexed_model = Model.from_pairs(rows, [-1, 5, 10], 0.95, states=[1, 0, 0], actions=[0, 7, 2])
    assert solve(indexed_model).choice == {"0": "7", "1": "0"}


@pytest.mark.parametrize(("objective", "disabling_reward"), [("max", -np.inf), ("min", np.inf)])
def test_zero_rows_and_infinite_rewards_disable_actions(objective, disabling_reward):
    P = [[[0, 1, 0], [0, 0, 1], [0, 0, 0]], [[0, 0, 0], [0, 1, 0], [0, 0, 0]]]
    model = Model.from_arrays(
        P, [[-1, 0], [-2, disabling_reward], [8, 8]], 0.5, objective=objective
    )
    assert solve(model).q == {"0": {"0": 0}, "1": {"0": 2}}
    assert solve(model.in_fractions).values.tolist() == [0, 2, 8]


def test_single_matrix_builds_reward_process():
    model = Model.from_arrays([[0, 0.7, 0.3], [0, 0, 0], [0, 0, 0]], [10, 8, 5], 0.5)
    assert evaluate(model).q == {"0": {"": pytest.approx(13.55)}}


def test_rescaling_does_not_mutate_input_matrix():
    rows = sparse.csr_array(np.full((3, 3), 0.333))
    model = Model.from_arrays(rows, [1, 1, 1], 0.9)
    assert evaluate(model).values == pytest.approx([10] * 3)
    assert (len(model.notes), rows[0, 0]) == (3, 0.333)


def test_rounding_error_does_not_produce_infinite_values():
    bet = Model.from_arrays([[0.1, 0.9], [0.1, 0.9]], [[[2.7, -0.3], [2.7, -0.3]]], 1)
    assert solve(bet).values.tolist() == [0, 0]
    ring = Model.from_arrays(np.roll(np.eye(3), 1, axis=1), [0.1, 0.2, -0.3], 1)
    assert np.isnan(solve(ring).values).all()


@pytest.mark.parametrize("policy", [[1, 0], [[0, 1], [1, 0]], {"0": "1", "1": {"0": "100%"}}])
def test_policy_accepts_array_matrix_or_mapping(policy):
    model = Model.from_arrays(P, R, 0.99)
    assert evaluate(model, policy).values == pytest.approx(OPTIMAL_VALUES, abs=1e-4)
    assert evaluate(model.with_policy(policy).in_fractions).values == pytest.approx(
        OPTIMAL_VALUES, abs=1e-4
    )


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Model.from_arrays(P * [1, 0.5], R, 0.9), "state 0, .* action 0 add up to 0.75"),
        (lambda: Model.from_arrays(P - [0.6, -0.6], R, 0.9), "must be from 0 to 1"),
        (lambda: Model.from_arrays(P * np.nan, R, 0.9), "must be from 0 to 1"),
        (lambda: Model.from_arrays(P, R * [1, np.nan], 0.9), "not in state 0 and 1"),
        (lambda: Model.from_arrays(P, [1, 2, 3], 0.9), r"\(2,\), \(2, 2\) or \(2, 2, 2\)"),
        (lambda: Model.from_arrays(np.ones((3, 2, 3)) / 3, R, 0.9), "transpose"),
        (lambda: Model.from_arrays([[1], [0, 1]], [1, 2], 0.9), "rows of one length"),
        (lambda: Model.from_arrays([], [], 0.9), "must be a matrix"),
        (lambda: Model.from_arrays(P, R, 1.5), "between 0 and 1"),
        (lambda: Model.from_arrays(P * [[[1], [1]], [[0], [1]]], R, 0.9), "would be lost"),
        (lambda: Model.from_pairs(P[0], [1, 2], 0.9, states=[0, 2]), r"states\[1\] is 2"),
        (lambda: Model.from_pairs(P[0], [1, 2], 0.9, states=[0, 0], actions=[1, 1]), "two rows"),
        (lambda: evaluate(Model.from_arrays(P, R, 0.9), [0, 2]), "In state 1"),
        (lambda: evaluate(Model.from_arrays(P, R, 0.9), {"-1": "0"}), "fits no state"),
        (lambda: Model.from_gymnasium(gymnasium.make("CartPole-v1"), 0.9), "no table"),
    ],
)
def test_invalid_input_raises_specific_error(build, cause):
    with pytest.raises(ModelError, match=cause):
        build()


@pytest.mark.parametrize(
    "compute_output",
    [
        lambda model: solver.value_iteration(model, order="in_place", initial={"0": 1}).values[3],
        lambda model: solver.policy_iteration(model).values,
        lambda model: solver.truncated_policy_iteration(model).values[2],
        lambda model: solver.contraction(model, second={"0": 9}).distances[:3],
        lambda model: solver.backward_induction(model, 3, {"0": 1}).values,
        lambda model: solver.fit_values(model, [[1], [2]], iterations=3).values,
        lambda model: solver.analyse_chain(model).long_run.astype(float),
        lambda model: len(solver.discount_switches(model).switches),
        lambda model: solver.matrices(model).system.astype(float),
        lambda model: float(solver.bellman_equation(solve(model), "0").future),
        lambda model: len(solver.improve(model).changes),
        lambda model: len(solver.write_out(model).latex),
    ],
)
def test_public_functions_agree_on_float_and_exact_models(compute_output):
    model = Model.from_arrays(P, R, 0.9)
    assert compute_output(model) == pytest.approx(compute_output(model.in_fractions))


def get_latest_env_id(name):
    return max(key for key in gymnasium.registry if key.startswith(f"{name}-v"))


@pytest.mark.parametrize(
    ("name", "discount", "state", "value"),
    [("FrozenLake", 1, 0, 14 / 17), ("CliffWalking", 1, 36, -13), ("Taxi", 0.99, 328, 9.622)],
)
def test_gymnasium_environments_match_reference_values(name, discount, state, value):
    env = gymnasium.make(get_latest_env_id(name))
    values = solve(Model.from_gymnasium(env, discount)).values
    assert values[state] == pytest.approx(value, abs=1e-4)
    for source, actions in env.unwrapped.P.items():
        q = [
            sum(p * (r + discount * values[target] * (not done)) for p, target, r, done in outcomes)
            for outcomes in actions.values()
        ]
        assert values[source] == pytest.approx(max(q), abs=1e-9)


def test_unweighted_graph_builds_uniform_random_walk():
    graph = nx.star_graph(3)
    graph.nodes[0]["reward"] = np.float64(3)
    assert evaluate(Model.from_networkx(graph, 0.5)).exact["0"] == 4


@pytest.mark.parametrize("seed", range(30))
def test_networkx_round_trip_preserves_values(seed):
    model = Model.from_document(generate_small_document(seed, "9/10"))
    restored_model = Model.from_networkx(model.to_networkx())
    assert (evaluate(restored_model).exact, solve(restored_model).exact) == (
        evaluate(model).exact,
        solve(model).exact,
    )


@pytest.mark.parametrize("discount", [0.9, 1])
def test_error_bound_covers_reward_cancellation(discount):
    # 0.3 · 700,000,000,001 − 0.7 · 300,000,000,000 is 0.3, which floats miss by about 1e-5.
    probabilities, rewards = [0.3, 0.7], [700_000_000_001, -300_000_000_000]
    terminal_rows = [[0, 0, 0]] * 2
    transition_model = Model.from_arrays(
        [[0, *probabilities], *terminal_rows], [[0, *rewards], *terminal_rows], discount
    )
    pair_model = Model.from_pairs([[0, 1], [0, 1]], rewards, discount, states=[0, 0])
    for result in solve(transition_model), evaluate(pair_model, [probabilities, [0, 0]]):
        assert abs(result.values[0] - 0.3) <= result.error_bound <= 1e-6


@pytest.mark.parametrize(
    ("invalid_call", "codes"),
    [
        (lambda: Model.from_arrays([[0.5, 0.6], [1, 0]], [1, 1], 2), ["bad-sum", "bad-discount"]),
        (lambda: Model.from_arrays([[1]], [10**400], 0.5), ["bad-shape"]),
        (lambda: Model.from_pairs([[1]], [1], 0.5, states=[0], actions=[2**63 - 1]), ["bad-shape"]),
        (lambda: evaluate(Model.from_arrays(P, R, 0.5).in_fractions, {"0": 7}), ["unknown-action"]),
        (lambda: solver.solve_v_pi([[1]], [1e308], 0.9), ["too-large"]),
        (lambda: solver.solve_v_pi([[1e308, 1e308], [0, 0]], [1, 1], 0.9), ["bad-sum"]),
    ],
)
def test_extreme_arguments_report_all_problem_codes(invalid_call, codes):
    with pytest.raises(ModelError) as error:
        invalid_call()
    assert [problem["code"] for problem in error.value.problems] == codes


class ScaledRewardLake(FrozenLakeEnv):
    def step(self, action):
        state, reward, *rest = super().step(action)
        return state, reward * 10, *rest


class LoggedLake(FrozenLakeEnv):
    def step(self, action):
        self.last_action = action
        return super().step(action)


@pytest.mark.parametrize(
    ("build_env", "cause"),
    [
        (lambda: TransformReward(FrozenLakeEnv(), lambda r: r - 1), "wrapper TransformReward"),
        (lambda: TimeLimit(ClipReward(FrozenLakeEnv(), 0, 0.5), 9), "wrapper ClipReward"),
        (lambda: gymnasium.make(get_latest_env_id("Taxi"), fickle_passenger=True), "fickle"),
        (lambda: ScaledRewardLake(map_name="8x8", is_slippery=False), "reward 10 .* does not list"),
    ],
)
def test_environment_that_differs_from_its_table_is_rejected(build_env, cause):
    with pytest.raises(ModelError, match=cause):
        Model.from_gymnasium(build_env(), 0.9)


def test_environment_keeps_its_start_distribution():
    env = LoggedLake(desc=["SSG"], is_slippery=False)
    env.initial_state_distrib = np.array([0.99, 0.01, 0])
    model = Model.from_gymnasium(RecordEpisodeStatistics(env), 0.5)
    assert solver.sample_returns(model, optimal=True, episodes=1).exact == pytest.approx(0.505)


def test_misnamed_graph_attribute_is_rejected():
    with pytest.raises(ModelError, match=r"“prob”\. Name it “probability”"):
        Model.from_networkx(nx.DiGraph([(0, 1, {"prob": 0.9}), (0, 0, {"prob": 0.1})]), 0.9)
