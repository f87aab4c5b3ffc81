"""Sampled episodes and their returns, against hand calculations and published values."""

import math
import statistics

import pytest

from solver import Model, ModelError, run_episode, sample_returns
from tests.solver.documents import (
    build_document,
    build_model,
    generate_small_document,
    get_note_codes,
    load_example_model,
    post_request,
)

GRID = load_example_model("grid-4x3")
# Two transitions, with rewards on states too.
PATH = build_document(
    [("a", "go", "b", 1, 2), ("b", "go", "end", 1, 4)],
    0.5,
    [{"name": "a", "reward": 1, "start": True}, {"name": "b"}, {"name": "end", "reward": 8}],
)
LOOP = [("a", "stay", "a", 1, 1)]


def test_terminal_reward_is_added_once_and_discounted():
    status, response = post_request("episode", PATH)
    assert status == 200
    assert [tuple(step.values()) for step in response["steps"]] == [
        ("a", "go", 3, "b", 1, 3, 0),
        ("b", "go", 4, "end", 0.5, 5, 1),
        ("end", None, 8, None, 0.25, 7, None),
    ]
    assert (response["total"], response["exact"], response["ended"]) == (7, 7, True)
    assert response["tex"] == r"G = 3 + 0.5 \cdot 4 + 0.5^{2} \cdot 8 = 7"


def test_return_from_terminal_start_is_its_reward():
    episode = run_episode(Model.from_document(PATH), start="end")
    assert (episode.total, episode.step_count, episode.ended) == (8, 0, True)


@pytest.mark.parametrize(
    ("start", "utility"), [("(1,1)", 0.705), ("(3,2)", 0.660), ("(4,1)", 0.388)]
)
def test_mean_returns_match_russell_norvig_utilities(start, utility):
    sample = sample_returns(GRID, 4000, optimal=True, start=start)
    assert abs(sample.mean - utility) < 3 * sample.standard_error < 0.04


def test_standard_error_is_calibrated():
    """Over many seeds, the z-scores have mean 0 and standard deviation 1."""
    runs = [sample_returns(GRID, 150, seed=seed) for seed in range(40)]
    z_scores = [(run.mean - runs[0].exact) / run.standard_error for run in runs]
    assert abs(statistics.mean(z_scores)) < 3 / math.sqrt(40)
    assert 0.7 < statistics.stdev(z_scores) < 1.4
    assert runs[0].standard_error == pytest.approx(statistics.stdev(runs[0].returns) / 150**0.5)


@pytest.mark.parametrize("seed", range(24))
def test_mean_returns_match_exact_values_on_random_models(seed):
    """The models have costs, stochastic policies, state rewards and reward distributions."""
    random_model = Model.from_document(generate_small_document(seed, 0.5))
    sample = sample_returns(random_model, 300, optimal=bool(seed % 2), cutoff=20)
    assert abs(sample.mean - sample.exact) < 4 * sample.standard_error + 1e-4


def test_rewards_and_actions_are_sampled_not_averaged():
    rows = [("a", "bet", "end", 0.25, 10), ("a", "bet", "end", 0.75, -2), ("a", "no", "end", 1, 0)]
    bet_document = build_document(rows, policy={"a": {"bet": 0.8, "no": 0.2}})
    returns = sample_returns(Model.from_document(bet_document), 3000).returns.tolist()
    frequencies = {total: returns.count(total) / 3000 for total in set(returns)}
    assert frequencies == pytest.approx({10: 0.2, -2: 0.6, 0: 0.2}, abs=0.025)
    steps = [
        post_request("episode", bet_document, number=number)[1]["steps"][0]
        for number in range(1, 20)
    ]
    assert {(step["transition"], step["reward"]) for step in steps} == {(0, 10), (1, -2), (2, 0)}


def test_array_model_samples_transition_rewards():
    P, R = [[[0, 0, 0], [0.5, 0, 0.5], [0, 0, 0]]], [[[0, 0, 0], [3, 0, 5], [0, 0, 0]]]
    assert set(sample_returns(Model.from_arrays(P, R, 0.9), 30).returns) == {3, 5}


def test_optimal_episode_minimizes_cost():
    rows = [("a", "expensive", "end", 1, 5), ("a", "cheap", "end", 1, 2)]
    assert run_episode(build_model(rows, objective="min"), optimal=True).total == 2


def test_start_and_anywhere_select_start_states():
    path_model = Model.from_document(PATH)
    assert set(sample_returns(path_model, 20).returns) == {7}
    assert set(sample_returns(path_model, 20, start="b").returns) == {8}
    uniform_start_sample = sample_returns(path_model, 20, anywhere=True)
    assert (set(uniform_start_sample.returns), uniform_start_sample.exact) == ({7, 8}, 7.5)


def test_seeded_episode_is_independent_of_episode_count():
    returns = sample_returns(GRID, 12, seed=3).returns.tolist()
    assert returns[:5] == sample_returns(GRID, 5, seed=3).returns.tolist()
    assert returns[11] == run_episode(GRID, seed=3, number=12).total
    assert returns != sample_returns(GRID, 12, seed=4).returns.tolist()


def test_cutoff_note_reports_truncated_expectation():
    sample = sample_returns(build_model(LOOP, 0.5), 4, cutoff=3)
    assert (sample.cut_off, sample.mean, sample.exact_to_cutoff, sample.exact) == (4, 1.75, 1.75, 2)
    assert sample.notes[0]["message"] == (
        "4 of 4 episodes did not end, and were cut off after 3 steps. "
        "So the mean converges to 1.75, the expected return up to then, not to 2."
    )


def test_termination_at_cutoff_is_not_truncation():
    path_model = Model.from_document(PATH)
    terminated, truncated = (
        sample_returns(path_model, 1, cutoff=2),
        sample_returns(path_model, 1, cutoff=1),
    )
    assert (terminated.cut_off, terminated.mean, terminated.exact_to_cutoff) == (0, 7, 7)
    assert (truncated.cut_off, truncated.mean, truncated.exact_to_cutoff) == (1, 3, 3)


@pytest.mark.parametrize(
    ("discount", "exit_probability", "step_count"),
    [(0.9, 0, 88), (0.1, 0, 20), (1, 0, 1000), (0.9, 1e-9, 1000)],
)
def test_default_cutoff_is_effective_horizon_if_policy_cannot_terminate(
    discount, exit_probability, step_count
):
    """0.9⁸⁸ is the first power under 0.0001."""
    policy = {"a": {"stay": 1 - exit_probability, "leave": exit_probability}}
    episode = run_episode(build_model([*LOOP, ("a", "leave", "end")], discount, policy=policy))
    assert (episode.step_count, get_note_codes(episode)) == (step_count, ["cut-off"])


def test_infinite_value_is_serialized_as_string():
    status, response = post_request("returns", build_document(LOOP, 1), episodes=3, cutoff=10)
    assert (status, response["mean"], response["exact"]) == (200, 10, "inf")
    assert [note["code"] for note in response["notes"]] == ["cut-off", "not-finite"]


def test_sampling_stops_at_budget():
    sample = sample_returns(build_model(LOOP), 50, cutoff=100, budget=250)
    assert (sample.episodes, get_note_codes(sample)[0]) == (3, "stopped-early")


def test_charts_contain_every_return_and_final_mean():
    sample = sample_returns(GRID, 300)
    figures = sample.figures()
    assert sum(figures["histogram"].data[0].y) == 300
    mean = next(line for line in figures["mean"].data if line.name == "mean")
    assert (mean.x[-1], mean.y[-1]) == (300, pytest.approx(statistics.mean(sample.returns)))


@pytest.mark.parametrize(
    "options",
    [
        {"episodes": 0},
        {"seed": -1},
        {"seed": 1.5},
        {"cutoff": 0},
        {"budget": "much"},
        {"start": "nowhere"},
        {"anywhere": True, "start": "(1,1)"},
    ],
)
def test_invalid_option_is_reported_with_its_path(options):
    with pytest.raises(ModelError) as error_info:
        sample_returns(GRID, **options)
    assert [problem["path"] for problem in error_info.value.problems] == [list(options)[:1]]


@pytest.mark.parametrize(("key", "maximum"), [("episodes", 100_000), ("cutoff", 10_000)])
def test_option_over_limit_returns_413(key, maximum):
    status, response = post_request("returns", PATH, **{key: maximum + 1})
    assert (status, response["problems"][0]["path"]) == (413, [key])
