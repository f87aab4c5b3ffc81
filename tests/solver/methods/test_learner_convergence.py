"""The learners' limits on sampled episodes, against values that are derived by hand."""

import pytest

import solver
from solver import Learner, Model, ModelError, learn
from tests.solver.documents import build_model, get_note_codes, load_example_model, post_request
from tests.solver.methods.test_learning import GRID, STOCHASTIC_DOCUMENT

CLIFF_EDGE_ROWS = [
    ("a", "enter", "b"),
    ("b", "fall", "end", 1, -8),
    ("b", "win", "end", 0.5, 3),
    ("b", "win", "end", 0.5, 5),
]
ONE_HOT = {"fitting": {"features": "one_hot"}}


@pytest.mark.parametrize("method", ["n_step_td", "linear_td"])
def test_prediction_converges_to_v_pi(method):
    model = Model.from_document(STOCHASTIC_DOCUMENT | ONE_HOT)
    run = learn(model, Learner(method, "4/(n+3)", n_steps=3), 2000)
    assert run.values == pytest.approx([50 / 47, 54 / 47, 4], abs=0.1)


@pytest.mark.parametrize(
    ("method", "alpha", "expected_enter_q"),
    [
        ("monte_carlo_control", "1/n", 0.5),
        ("sarsa", "1/n", 0.5),
        ("expected_sarsa", "1/n", 0.5),
        ("n_step_sarsa", "1/n", 0.5),
        ("q_learning", "1/n", 2),
        ("dyna_q", "1/n", 2),
        ("double_q_learning", "1/n", 2),
        ("prioritised_sweeping", 1, 2),
        ("linear_q_learning", "20/(n+19)", 2),
    ],
)
def test_control_converges_to_its_target(method, alpha, expected_enter_q):
    """With ε = 1/2, "fall" has probability 1/4, so entering is worth 1/2 · (3 − 2) on-policy."""
    learner, model = Learner(method, alpha, 0.5), build_model(CLIFF_EDGE_ROWS, 0.5, **ONE_HOT)
    run = learn(model, learner, 3000, start="a")
    assert run.target.exact == pytest.approx([expected_enter_q, -8, 4, 0])
    assert run.estimates == pytest.approx(run.target.exact, abs=0.15)

    # Minimising the negated rewards takes the same actions, with negated estimates.
    cost_rows = [(*row[:4], -row[4]) if row[3:] else row for row in CLIFF_EDGE_ROWS]
    cost_model = build_model(cost_rows, 0.5, objective="min", **ONE_HOT)
    reward_run, cost_run = (learn(entry, learner, 50, start="a") for entry in (model, cost_model))
    assert cost_run.target.exact == pytest.approx(-run.target.exact)
    assert cost_run.estimates == pytest.approx(-reward_run.estimates)


@pytest.mark.parametrize("method", ["monte_carlo_control", "sarsa", "expected_sarsa"])
def test_on_policy_control_converges_to_q_star_as_epsilon_decays(method):
    model = build_model(CLIFF_EDGE_ROWS, 0.5)
    run = learn(model, Learner(method, "1/n", "min(1, 5/k)"), 3000, start="a")
    assert run.target.name == "q*"
    assert run.estimates == pytest.approx([2, -8, 4, 0], abs=0.15)
    floored_run = learn(model, Learner(method, epsilon="max(1/2, 0.9^k)"), 1)
    assert floored_run.target.exact[0] == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("epsilon", "expected_enter_q"), [("1/(1 + log(k))", 2), ("(k + 1)/(2k)", 0.5)]
)
def test_target_uses_the_limit_of_epsilon(epsilon, expected_enter_q):
    run = solver.sarsa(build_model(CLIFF_EDGE_ROWS, 0.5), 1, epsilon=epsilon)
    assert run.target.exact[0] == pytest.approx(expected_enter_q)


def test_linear_td_converges_to_td_fixed_point():
    """With x = (1, 2) and γ = 1/2, the expected update is 1 · (1 + w − w) + 2 · (3 − 2w)."""
    model = build_model([("a", "", "b", 1, 1), ("b", "", "end", 1, 3)], 0.5)
    run = learn(model, Learner("linear_td", "1/(n+4)", features=[[1], [2], [7]]), 1000, start="a")
    assert run.values == pytest.approx([7 / 4, 7 / 2, 0], abs=0.01)
    assert run.weights == {"": {"feature 1": pytest.approx(7 / 4, abs=0.01)}}


@pytest.mark.parametrize(
    ("learner", "equivalent_learner"),
    [
        (Learner("n_step_td", n_steps=1), Learner("td")),
        (Learner("n_step_td", "1/n", n_steps=999), Learner("monte_carlo", "1/n", every_visit=True)),
        (Learner("n_step_sarsa", n_steps=1), Learner("sarsa")),
        (Learner("expected_sarsa", epsilon=0), Learner("q_learning", epsilon=0)),
        (Learner("linear_td", initial=2), Learner("td", initial=2)),
        (Learner("linear_q_learning", initial=2), Learner("q_learning", initial=2)),
    ],
)
def test_special_case_equals_simpler_method(learner, equivalent_learner):
    model = Model.from_document(STOCHASTIC_DOCUMENT | ONE_HOT)
    expected_estimates = learn(model, equivalent_learner, 20).estimates
    assert learn(model, learner, 20).estimates == pytest.approx(expected_estimates)


def test_linear_divergence_is_reported():
    document = GRID | {"fitting": {"features": "typed", "vectors": {"(1,1)": [1e60]}}}
    for method in ("linear_td", "linear_q_learning"):
        [run] = post_request("learn", document, learners=[method], episodes=20)[1]["runs"]
        assert "diverged" in [note["code"] for note in run["notes"]]
        assert post_request("updates", document, learner=method, episodes=20, count=3)[0] == 200


def test_q_learning_shows_maximisation_bias_and_double_q_learning_does_not():
    """Sutton and Barto, Figure 6.5: Q-learning goes left in most runs, early on."""
    model = load_example_model("maximisation-bias")
    single, double = (
        learn(model, Learner(method), 40, runs=60) for method in ("q_learning", "double_q_learning")
    )
    assert single.exact_at_start == 0
    assert single.optimal_first[5:25].mean() < 0.5 < double.optimal_first[5:25].mean()
    assert single.at_start[-1] > 3 * double.at_start[-1]


def test_curves_are_means_over_consecutive_seeds():
    model, learner = Model.from_document(GRID), Learner("sarsa")
    runs = [learn(model, learner, 5, seed=seed) for seed in (3, 4)]
    mean_run = learn(model, learner, 5, runs=2, seed=3)
    assert mean_run.errors == pytest.approx((runs[0].errors + runs[1].errors) / 2)
    assert mean_run.q == runs[0].q
    limited_run = learn(model, learner, 5, runs=1000, budget=2000)
    assert 1 < limited_run.runs < 1000
    assert get_note_codes(limited_run)[0] == "stopped-early"


@pytest.mark.parametrize(
    ("key", "text"),
    [("alpha", text) for text in ("1/m", "1/(n*k)", "1/", "", "n - 1", "2", "9^9^9", "1/(n-1)")]
    + [("epsilon", "1/n"), ("epsilon", "-k"), ("epsilon", None), ("n_steps", 0), ("threshold", -1)],
)
def test_invalid_setting_is_refused(key, text):
    with pytest.raises(ModelError) as error_info:
        Learner("sarsa", **{key: text})
    assert error_info.value.problems[0]["path"] == [key]


def test_schedule_is_refused_where_it_leaves_range():
    model = build_model(CLIFF_EDGE_ROWS)
    assert solver.sarsa(model, 10, epsilon="1 - k/10").episodes == 10
    with pytest.raises(ModelError, match=r"is -0\.1 at k = 11"):
        solver.sarsa(model, 11, epsilon="1 - k/10")
