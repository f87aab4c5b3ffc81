"""Fitted value iteration, against closed forms, tabular value iteration and numpy's lstsq."""

import numpy as np
import pytest
from plotly.graph_objects import Figure

import solver
from solver.endpoints import call_endpoint
from solver.examples import example
from tests.solver.documents import load_example_model

LOOP = {(0, 0): (1, 0.0), (1, 0): (1, 1.0)}
ARGUMENTS = {
    "features": [[1], [2]],
    "transitions": LOOP,
    "n_actions": 1,
    "terminal_states": [],
    "gamma": 0.9,
    "n_iterations": 3,
}


def run_fitted_iteration(**overrides):
    return solver.fitted_value_iteration(**{**ARGUMENTS, **overrides})


@pytest.mark.parametrize("seed", range(20))
def test_matches_lstsq_reference_implementation(seed):
    rng = np.random.default_rng(seed)
    features = rng.integers(-2, 3, (6, rng.integers(1, 9))).astype(float)
    features[:, -1] = features[:, 0]
    pairs = [(s, a) for s in range(6) for a in range(3) if rng.random() < 0.5]
    transitions = {pair: (rng.integers(6), rng.normal() - 1) for pair in pairs}
    values = np.zeros(6)
    for _ in range(12):
        q_by_state = [
            [r + 0.8 * values[t] for (s, _), (t, r) in transitions.items() if s == i]
            for i in range(6)
        ]
        targets = [max(q, default=0) for q in q_by_state[:5]] + [0]
        weights = np.linalg.lstsq(features, targets, rcond=None)[0]
        values = features @ weights
    expected = weights.round(4).tolist(), values.round(4).tolist()
    assert solver.fitted_value_iteration(features, transitions, 3, {5}, 0.8, 12) == expected


def test_terminal_has_zero_target_and_backups_use_its_fitted_value():
    # w = (1 + w + 0) / 2 from 0 gives 1/2, 3/4, 7/8.
    transitions = {(0, 0): (1, 1), (1, 7): (None, "ignored")}
    result = run_fitted_iteration(
        features=[[1], [1]], transitions=transitions, terminal_states=[1], gamma=1
    )
    assert result == ([0.875], [0.875, 0.875])


def test_only_final_results_are_rounded_to_python_floats():
    weights, values = run_fitted_iteration(
        features=[[1e5]], transitions={(0, 0): (0, -1e-5)}, gamma=1, n_iterations=100
    )
    assert repr((weights, values)) == "([0.0], [-0.001])"
    assert (
        run_fitted_iteration(n_iterations=0)
        == run_fitted_iteration(transitions={})
        == ([0], [0, 0])
    )


def test_diverging_run_returns_weights_until_overflow():
    # w becomes 1.08 w + 0.4.
    assert run_fitted_iteration(n_iterations=100)[0] == [round(5 * (1.08**100 - 1), 4)]
    with pytest.raises(ValueError, match="diverges"):
        run_fitted_iteration(n_iterations=100_000)


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ({"features": [1, 2]}, r"features .* shape \(2,\)"),
        ({"features": [[], []]}, "features must have a row"),
        ({"features": [[1], [2, 3]]}, "features .* rows of one length"),
        ({"features": [[1], [np.nan]]}, "features must hold finite"),
        ({"gamma": 1.5}, "gamma is 1.5"),
        ({"gamma": "0.9"}, "gamma is '0.9'"),
        ({"n_iterations": -1}, "n_iterations is -1"),
        ({"n_actions": 1.5}, "n_actions is 1.5"),
        ({"terminal_states": [2]}, "terminal_states has 2"),
        ({"terminal_states": 1}, "terminal_states must be a collection"),
        ({"transitions": [1]}, "must be a dictionary"),
        ({"transitions": {0: (1, 1)}}, "the key 0"),
        ({"transitions": {(-1, 0): (1, 1)}}, "from state -1"),
        ({"transitions": {(0, 1): (1, 1)}}, "action 1, but n_actions is 1"),
        ({"transitions": {(0, 0): 1}}, r"not a pair \(next_state"),
        ({"transitions": {(0, 0): (2, 1)}}, "next state 2"),
        ({"transitions": {(0, 0): (1, np.nan)}}, "reward nan"),
        ({"transitions": {(0, 0): (1, 10**400)}}, "not a finite number"),
    ],
)
def test_invalid_argument_error_names_its_cause(overrides, cause):
    with pytest.raises(ValueError, match=cause):
        run_fitted_iteration(**overrides)


@pytest.mark.parametrize("objective", ["max", "min"])
def test_one_hot_features_match_tabular_value_iteration(objective):
    model = load_example_model("grid-4x3", objective=objective, fitting={"features": "one_hot"})
    fit, tabular_values = (
        solver.fit_values(model, iterations=20),
        solver.value_iteration(model, 21).values,
    )
    assert fit.values == pytest.approx(tabular_values[:-1])
    assert fit.weights == pytest.approx(tabular_values[:-1])
    assert fit.residuals == pytest.approx(np.diff(tabular_values, axis=0))


def test_one_hot_features_converge_to_published_4x3_values():
    fit = solver.fit_values(load_example_model("grid-4x3", fitting={"features": "one_hot"}))
    published_values = [0.812, 0.868, 0.918, 1, 0.762, 0.660, -1, 0.705, 0.655, 0.611, 0.388]
    assert fit.values[-1] == pytest.approx(published_values, abs=5e-4)
    assert fit.summary.endswith("to the exact values.")


@pytest.mark.parametrize(
    ("discount", "verdict"),
    [
        ("1", "diverges"),
        ("0.833334", "diverges"),
        ("5/6", "converges"),
        ("0.833333", "undecided"),
        ("0.8", "converges"),
    ],
)
def test_tsitsiklis_van_roy_diverges_above_five_sixths(discount, verdict):
    model = load_example_model("tsitsiklis-van-roy", discount=discount)
    fit = solver.fit_values(model, iterations=30)
    assert fit.weights[:, 0] == pytest.approx((1.2 * model.discount) ** np.arange(31))
    assert fit.verdict == verdict


@pytest.mark.parametrize(
    ("discount", "summary"),
    [(1, "Oscillates: the values repeat every 2"), (0.9999, "Not converged"), (0.9, "Converges")],
)
def test_period_two_cycle_is_not_divergence(discount, summary):
    swap_transitions = [{"from": "s1", "to": "s2"}, {"from": "s2", "to": "s1"}]
    model = load_example_model(
        "tsitsiklis-van-roy", discount=discount, transitions=swap_transitions
    )
    assert solver.fit_values(model, np.eye(2)).summary.startswith(summary)


def test_alternating_and_linear_growth_are_divergence():
    # The targets are w · (−1.2, 1, −1.2), whose fit is −3.6 w / 3.44.
    states = [{"name": name} for name in ("s1", "s2", "s3")]
    transitions = [{"from": a, "to": b} for a, b in (("s1", "s2"), ("s3", "s2"), ("s2", "s1"))]
    model = load_example_model(
        "tsitsiklis-van-roy", states=states, transitions=transitions, discount=1
    )
    fit = solver.fit_values(model, [[1], [-1.2], [1]])
    assert fit.weights[1] / fit.weights[0] == pytest.approx(-3.6 / 3.44)
    assert fit.verdict == "diverges"
    linear_growth_fit = solver.fit_values(
        load_example_model("inventory", fitting={"features": "constant"})
    )
    assert linear_growth_fit.summary == "Diverges: the values move by the same step for ever."


def test_linear_growth_ended_by_policy_change_is_not_divergence():
    transitions = [
        {"from": "s1", "action": "wait", "to": "s1", "reward": -1},
        {"from": "s1", "action": "leave", "to": "s2", "reward": -1000},
    ]
    model = load_example_model("tsitsiklis-van-roy", transitions=transitions, discount=1)
    fit = solver.fit_values(model, np.eye(2), initial={})
    assert fit.summary == "Converges by iteration 1,000, to the exact values."


def test_exact_fit_has_zero_residual():
    fit = solver.fit_values(load_example_model("student-mdp", fitting={"degree": 4}))
    assert fit.values[-1].tolist() == [6, 8, 10, 6, 0]
    assert not fit.residuals[-1].any()


def test_builtin_feature_matrices():
    def build_feature_columns(name, positions=None, **fitting):
        feature_set = solver.fit_values(
            load_example_model(name, fitting=fitting), positions=positions
        ).features
        return dict(zip(feature_set.names, feature_set.matrix.T.tolist(), strict=True))

    assert build_feature_columns("forest", features="constant") == {"constant": [1, 1, 1]}
    assert build_feature_columns("forest") == {"1": [1, 1, 1], "x": [-1, 0, 1], "x²": [1, 0, 1]}
    grouped = build_feature_columns("forest", features="groups", groups={"grown": "g"})
    assert grouped == {"the rest": [1, 0, 1], "g": [0, 1, 0]}
    assert build_feature_columns("zhao-2x2", degree=1) == {
        "1": [1] * 4,
        "x": [-1, 1] * 2,
        "y": [-1, -1, 1, 1],
    }
    vertical_positions = {"high": [5, 300], "low": [5, 100]}
    assert build_feature_columns("recycling-robot", vertical_positions, degree=1) == {
        "1": [1, 1],
        "y": [1, -1],
    }


@pytest.mark.parametrize(
    ("fitting", "message"),
    [
        ({"features": "typed"}, "No state has features yet"),
        ({"features": "typed", "vectors": {"high": [1, 2], "low": [1]}}, "low, only 1 of the 2"),
        ({"features": "typed", "vectors": {"high": ["1,2"]}}, "features 1 and 2 or the number 1.2"),
        ({"features": "typed", "vectors": {"high": ["1,0,2"], "low": [1]}}, "only 1 of the 3"),
        ({"features": "typed", "vectors": {"high": ["0,5", 1], "low": [1]}}, "only 1 of the 2"),
        ({"features": "typed", "vectors": {"high": ["x"]}}, "high, feature number 1, “x”"),
        ({"features": "typed", "vectors": {"high": [1] * 501}}, "up to 500 features"),
        ({"features": "groups", "groups": {"gone": "g"}}, "lists “gone”"),
        ({"degree": 99}, "degree is 99"),
        ({"initial": {"low": "?"}}, "low, the initial value"),
    ],
)
def test_invalid_features_fail_fit_but_not_solve(fitting, message):
    request = {"model": {**example("recycling-robot")["model"], "fitting": fitting}}
    assert call_endpoint("solve", request)["optimal"]["exact"]["high"] == "1000/59"
    with pytest.raises(solver.ModelError, match=message):
        call_endpoint("fit", request)


@pytest.mark.parametrize("name", ["grid-5x5", "inventory", "weather"])
def test_charts_are_valid_plotly_figures(name):
    result = call_endpoint("fit", {"model": example(name)["model"]})
    charts = {title: Figure(chart) for title, chart in result["charts"].items()}
    assert charts["weights"].data[0].y[-1] == result["weights"][-1][0]
