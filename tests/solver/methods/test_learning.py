"""The learners, against hand calculations, reference update rules and exact values."""

from collections import Counter, defaultdict
from itertools import islice, pairwise

import pytest

import solver
from solver import Learner, Model, ModelError, learn, run_episode, updates
from solver.examples import example
from solver.methods.learning.options import METHOD_NAMES
from tests.solver.documents import (
    build_document,
    build_model,
    get_note_codes,
    load_example_model,
    post_request,
)

CLIFF = load_example_model("cliff-walking")
GRID = example("grid-4x3")["model"]
# It has revisits, a reward distribution, state and terminal rewards, and a stochastic policy.
STOCHASTIC_DOCUMENT = build_document(
    [
        ("a", "wait", "a", 1, -1),
        ("a", "go", "b", 0.5, 2),
        ("a", "go", "b", 0.5, 0),
        ("b", "back", "a", 1, -2),
        ("b", "go", "end", 0.5, 1),
        ("b", "go", "a", 0.5, 0),
    ],
    0.5,
    [{"name": "a", "start": True}, {"name": "b", "reward": 1}, {"name": "end", "reward": 4}],
    policy={"a": {"wait": 0.25, "go": 0.75}},
)
LOOP = [("a", "stay", "a", 1, 1)]


def collect_updates(input_model, learner, count, **options):
    return [
        frame.update for frame in islice(updates(input_model, learner, first=1, **options), count)
    ]


def test_update_tex_contains_rule_and_numbers():
    rows = [("a", "go", "b", 1, -2), ("b", "go", "end", 1, 3)]
    path_model = build_model(
        rows, 0.5, states=[{"name": "a"}, {"name": "b"}, {"name": "end", "reward": 8}]
    )
    first, second = collect_updates(
        path_model, Learner("q_learning", 0.25, initial=2), 2, start="a"
    )
    assert first.tex == [
        r"Q(s,a) \leftarrow Q(s,a) + \alpha\, [r + \gamma\, \max_{a'} Q(s',a') - Q(s,a)]",
        r"Q(\text{a}, \text{go}) \leftarrow 2 + 0.25\, [-2 + 0.5 \cdot 2 - 2] = 1.25",
    ]
    assert (second.target, second.new) == (7, 3.25)
    assert second.caption.endswith("with a reward of 3. It is terminal, and worth 8.")


@pytest.mark.parametrize(
    ("learner", "value"),
    [
        # The targets are 1, 1 + 1/2 · 1/2 and 1 + 1/2 · 7/8.
        (Learner("td", 0.5), 37 / 32),
        (Learner("sarsa", 0.5), 37 / 32),
        (Learner("q_learning", 0.5), 37 / 32),
        # Six updates, each of which reduces the distance to 2 by a quarter.
        (Learner("dyna_q", 0.5, planning=1), 2 - 2 * 0.75**6),
        # The errors are 1, 3/4 and 15/32, and the traces 1, 3/2 and 7/4.
        (Learner("td_lambda", 0.5, trace_decay=1), 1 / 2 + 9 / 16 + 105 / 256),
        # The returns are 7/4, 3/2 and 1.
        (Learner("monte_carlo", "1/n"), 7 / 4),
        (Learner("monte_carlo", "1/n", every_visit=True), 17 / 12),
    ],
)
def test_truncated_three_step_episode_matches_hand_calculation(learner, value):
    run = learn(build_model(LOOP, 0.5), learner, 1, cutoff=3)
    assert run.values == pytest.approx([value])
    assert (run.cut_off, get_note_codes(run)) == (1, ["cut-off"])


def sample_episodes():
    stochastic_model = Model.from_document(STOCHASTIC_DOCUMENT)
    return stochastic_model, [
        run_episode(stochastic_model, number=number).steps for number in range(1, 21)
    ]


@pytest.mark.parametrize("every_visit", [False, True])
def test_monte_carlo_averages_returns(every_visit):
    stochastic_model, episodes = sample_episodes()
    returns = defaultdict(list)
    for steps in episodes:
        states = [step.state for step in steps]
        for time, state in enumerate(states):
            if every_visit or state not in states[:time]:
                returns[state].append(sum(s.reward / 2**k for k, s in enumerate(steps[time:])))
    run = solver.monte_carlo(stochastic_model, 20, alpha="1/n", every_visit=every_visit, initial=9)
    assert run.values == pytest.approx(
        [sum(returns[s]) / len(returns[s]) for s in stochastic_model.states]
    )


@pytest.mark.parametrize("decay", [0, 0.6, 1])
def test_td_matches_reference_update_rule(decay):
    stochastic_model, episodes = sample_episodes()
    V = {"a": 1, "b": 1, "end": 4}
    for steps in episodes:
        z = dict.fromkeys(V, 0)
        for step in steps[:-1]:
            z = {state: 0.5 * decay * z[state] + (state == step.state) for state in V}
            error = step.reward + 0.5 * V[step.to] - V[step.state]
            V = {state: V[state] + 0.2 * error * z[state] for state in V}
    runs = [solver.td_lambda(stochastic_model, 20, alpha=0.2, trace_decay=decay, initial=1)]
    runs += [solver.td(stochastic_model, 20, alpha=0.2, initial=1)] * (decay == 0)
    for run in runs:
        assert run.values == pytest.approx(list(V.values()))


@pytest.mark.parametrize("select_best", [max, min])
@pytest.mark.parametrize("method", ["sarsa", "q_learning", "dyna_q"])
def test_control_matches_reference_update_rule(method, select_best):
    stochastic_model = Model.from_document(
        {**STOCHASTIC_DOCUMENT, "objective": select_best.__name__}
    )
    Q = {"a": {"wait": 0, "go": 0}, "b": {"back": 0, "go": 0}}
    recorded_updates = collect_updates(stochastic_model, Learner(method, 0.2, 0.5, planning=2), 240)
    for update, next_update in pairwise(recorded_updates):
        if update.to == "end":
            next_value = 4
        else:
            next_value = (
                Q[update.to][next_update.action]
                if method == "sarsa"
                else select_best(Q[update.to].values())
            )
        state_q = Q[update.state]
        state_q[update.action] += 0.2 * (update.reward + 0.5 * next_value - state_q[update.action])
        assert update.new == pytest.approx(state_q[update.action])


def test_dyna_q_replays_only_observed_transitions():
    recorded_updates = collect_updates(
        Model.from_document(GRID), Learner("dyna_q", planning=2), 150
    )
    assert [update.kind for update in recorded_updates] == ["move", "planned", "planned"] * 50
    transitions = [
        (update.state, update.action, update.reward, update.to) for update in recorded_updates
    ]
    assert all(
        transition in transitions[: index + 1 : 3] for index, transition in enumerate(transitions)
    )


@pytest.mark.parametrize(
    ("objective", "expected_frequencies"), [("max", [0.1, 0.45, 0.45]), ("min", [0.8, 0.1, 0.1])]
)
def test_exploration_and_tie_breaking_are_uniform(objective, expected_frequencies):
    arms = [("s", arm, "end", 1, reward) for arm, reward in zip("abc", (0, 1, 1), strict=True)]
    recorded_updates = collect_updates(
        build_model(arms, objective=objective), Learner("sarsa", 1, 0.3), 1500
    )
    pulls = Counter(update.action for update in recorded_updates)
    assert [pulls[arm] / 1500 for arm in "abc"] == pytest.approx(expected_frequencies, abs=0.04)


@pytest.mark.parametrize("method", ["monte_carlo", "td", "td_lambda"])
def test_prediction_converges_to_v_pi(method):
    """a = 1/2 + a/8 + 3b/8 and b = 3/4 + 3a/8, including the terminal reward 4."""
    run = learn(Model.from_document(STOCHASTIC_DOCUMENT), Learner(method, "1/n"), 1500)
    exact = [50 / 47, 54 / 47, 4]
    assert run.target.exact == pytest.approx(exact)
    assert run.values == pytest.approx(exact, abs=0.1)
    assert run.errors[0] == pytest.approx(((exact[0] ** 2 + exact[1] ** 2) / 2) ** 0.5)


def test_sarsa_target_includes_exploration_under_min_objective():
    rows = [("a", "enter", "b"), ("b", "fall", "end", 1, 8), ("b", "win", "end", 1, -4)]
    run = solver.sarsa(build_model(rows, 0.5, objective="min"), 50, epsilon=0.5)
    assert run.target.exact == pytest.approx([-0.5, 8, -4, 0])
    assert (run.route, run.greedy_value) == (["a", "b", "end"], -3)


@pytest.mark.parametrize("seed", range(2))
def test_cliff_walking_routes_match_sutton_barto(seed):
    """Sutton and Barto, Example 6.6: the longer route has the higher return under exploration."""
    q_learning_run, sarsa_run = solver.q_learning(CLIFF, seed=seed), solver.sarsa(CLIFF, seed=seed)
    assert q_learning_run.route == ["r4c1", *(f"r3c{column}" for column in range(1, 13)), "r4c12"]
    assert sarsa_run.route[-1] == "r4c12"
    assert not {f"r3c{column}" for column in range(4, 10)} & set(sarsa_run.route)
    assert q_learning_run.greedy_value == -13 > sarsa_run.greedy_value
    assert sarsa_run.returns[500:].mean() > q_learning_run.returns[500:].mean() + 10


@pytest.mark.parametrize("method", METHOD_NAMES)
def test_seeded_run_is_identical_in_learn_and_updates(method):
    def learn_values(seed):
        run = learn(Model.from_document(GRID), Learner(method), 3, seed=seed, cutoff=12)
        return run.values.tolist()

    options = {"seed": 5, "cutoff": 12}
    ends = post_request("learn", GRID, learners=[method], episodes=3, **options)[1]["runs"][0][
        "ends"
    ]
    options["learner"] = method
    [final_frame] = post_request("updates", GRID, episodes=3, **options)[1]["frames"]
    assert list(final_frame["values"].values()) == learn_values(5) != learn_values(6)

    first = max(ends[1], ends[2] - 99)
    frames = post_request("updates", GRID, first=first, count=ends[2] - first + 1, **options)[1][
        "frames"
    ]
    assert (frames[-1]["position"], frames[-1]["update"]) == (ends[2], final_frame["update"])
    for key in ("values", "q", "actions"):
        assert {state: new for frame in frames for state, new in frame[key].items()} == final_frame[
            key
        ]


def test_joint_runs_equal_separate_runs():
    methods = list(METHOD_NAMES)[:6]
    joint_response = post_request("learn", GRID, learners=methods, episodes=5)[1]
    separate_runs = [
        post_request("learn", GRID, learners=[method], episodes=5)[1]["runs"][0]
        for method in methods
    ]
    assert joint_response["runs"] == separate_runs
    final_errors = {
        line["name"]: line["y"][-1] for line in joint_response["charts"]["error"]["data"]
    }
    assert final_errors == pytest.approx(
        {run["name"]: run["error"] for run in separate_runs}, rel=1e-4
    )


def test_error_excludes_states_unreachable_before_cutoff():
    """Three actions with the same next state count as one step of distance."""
    rows = [
        (state, action, next_state, 1, 1)
        for state, next_state in pairwise("abcd")
        for action in "xyz"
    ]
    run = solver.q_learning(build_model(rows, 1), 30, epsilon=1, start="a", cutoff=2)
    assert run.errors[0] == pytest.approx(((3**2 + 2**2) / 2) ** 0.5)
    assert (run.notes[-1]["code"], run.notes[-1]["states"]) == ("unreachable", ["c"])


def test_error_excludes_infinite_values():
    mixed_document = build_document([*LOOP, ("b", "stay", "end", 1, 3)], 1)
    [run] = post_request(
        "learn", mixed_document, learners=["td"], alpha=0.5, episodes=1, cutoff=2, start="a"
    )[1]["runs"]
    assert run["error"] == "undefined"
    run = solver.td(Model.from_document(mixed_document), 20, alpha=1, cutoff=2)
    assert (run.errors[0], run.error, get_note_codes(run)) == (3, 0, ["cut-off", "not-finite"])


def test_unvisited_action_and_improper_greedy_policy_have_notes():
    rows = [("a", "stay", "a", 1, -1), ("a", "leave", "end", 1, -5)]
    runs = [solver.q_learning(build_model(rows, 1), 1, cutoff=1, seed=seed) for seed in range(8)]
    exiting_run = next(run for run in runs if not run.cut_off)
    assert (exiting_run.greedy_value, get_note_codes(exiting_run)) == (
        float("-inf"),
        ["greedy-loops", "never-visited"],
    )


def test_td_lambda_divergence_is_reported():
    two_state_document = build_document(
        [(state, "", next_state, 0.5, 1) for state in "ab" for next_state in "ab"], 0.999
    )
    options = {"alpha": 1, "trace_decay": 1, "episodes": 3}
    status, response = post_request("learn", two_state_document, learners=["td_lambda"], **options)
    assert (status, response["runs"][0]["error"]) == (200, "inf")
    assert "diverged" in [note["code"] for note in response["runs"][0]["notes"]]
    frames = post_request("updates", two_state_document, learner="td_lambda", **options)[1][
        "frames"
    ]
    assert frames[0]["values"] == {"a": "undefined", "b": "undefined"}


def test_terminal_start_yields_no_updates():
    response = post_request("updates", STOCHASTIC_DOCUMENT, learner="sarsa", start="end", count=5)[
        1
    ]
    assert (len(response["frames"]), response["notes"][0]["code"]) == (1, "nothing-to-learn")


def test_learning_stops_at_budget():
    run = solver.dyna_q(build_model(LOOP), 50, cutoff=10, planning=9, budget=250)
    assert (run.episodes, run.updates, get_note_codes(run)[0]) == (3, 300, "stopped-early")


def test_every_invalid_setting_is_reported():
    settings = {
        "alpha": 0,
        "epsilon": 2,
        "trace_decay": -1,
        "initial": float("nan"),
        "planning": -1,
    }
    with pytest.raises(ModelError) as error_info:
        Learner("guessing", **settings)
    assert [problem["path"][0] for problem in error_info.value.problems] == ["method", *settings]
    assert post_request("learn", STOCHASTIC_DOCUMENT, learners=["td"], alpha=1.5)[0] == 400
    assert post_request("learn", STOCHASTIC_DOCUMENT, learners=["dyna_q"], planning=101)[0] == 413


@pytest.mark.parametrize(
    ("method", "released_error"),
    [
        ("monte_carlo", 0.9541623749443204),
        ("td", 1.0714206499655843),
        ("td_lambda", 0.9081717773537074),
        ("sarsa", 0.6500212600928428),
        ("q_learning", 0.6836885508257992),
        ("dyna_q", 0.5093025249105301),
    ],
)
def test_seed_gives_same_run_as_in_first_release(method, released_error):
    run = learn(Model.from_document(GRID), Learner(method), 30, seed=5, cutoff=12)
    assert run.error == pytest.approx(released_error, rel=1e-12)
