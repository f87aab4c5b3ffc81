"""Backward induction, against QuantEcon, a book's table and hand calculations."""

from fractions import Fraction

import numpy as np
import pytest
from quantecon.markov import DiscreteDP, backward_induction

import solver
from solver.endpoints import call_endpoint
from solver.examples import example
from tests.solver.documents import load_example_model


def build_dense_model(P, R, discount, **extra_fields):
    """P is indexed by state, action and next state, and R by state and action."""
    transitions = [
        {"from": f"s{s}", "action": f"a{a}", "to": f"s{t}", "probability": p, "reward": R[s][a]}
        for s, actions in enumerate(P)
        for a, row in enumerate(actions)
        for t, p in enumerate(row)
        if p
    ]
    states = [{"name": f"s{s}"} for s in range(len(P))]
    document = {"format": "mdp", "version": 1, "discount": discount, **extra_fields}
    return solver.Model.from_document({**document, "states": states, "transitions": transitions})


@pytest.mark.filterwarnings("ignore:infinite horizon")
@pytest.mark.parametrize(("state_count", "discount"), [(6, 1), (6, 0.9), (6, 0), (300, 0.95)])
@pytest.mark.parametrize(("objective", "sign"), [("max", 1), ("min", -1)])
def test_agrees_with_quantecon(state_count, discount, objective, sign):
    rng = np.random.default_rng(state_count)
    P = rng.multinomial(8, np.full(state_count, 1 / state_count), (state_count, 3)) / 8
    R, final_rewards = rng.integers(-999, 999, (state_count, 3)), rng.integers(-99, 99, state_count)
    values, policies = backward_induction(
        DiscreteDP(sign * R, P, discount), 7, sign * final_rewards
    )

    model = build_dense_model(P.tolist(), R.tolist(), discount, objective=objective)
    plan = solver.backward_induction(model, 7, model.by_state(final_rewards.tolist()))
    assert plan.values == pytest.approx(sign * values, abs=1e-9)
    assert [list(stage.values()) for stage in plan.actions] == [
        [[f"a{action}"] for action in policy] for policy in policies
    ]
    assert (plan.exact is None) == (state_count > 200) == (0 < plan.error_bound < 1e-9)


def test_inventory_matches_hand_calculation():
    plan = solver.backward_induction(load_example_model("inventory"))
    assert plan.exact[2:] == [
        [Fraction(19, 8), Fraction(101, 16), Fraction(83, 8)],
        [0, Fraction(21, 4), 7],
        [0, 1, 2],
    ]
    assert [stage["empty"] for stage in plan.actions] == [["order 2"]] * 3 + [["wait"]]


def test_ties_are_exact_and_near_ties_are_not_ties():
    # 0.1 + 0.2 equals 0.3 in fractions, but not in floats.
    P = [[[0, 1, 0], [0, 0, 1], [0, 0, 1]], [[0, 1, 0]], [[0, 0, 1]]]
    model = build_dense_model(P, [[0.1, 0.3, f"{3 * 10**20 - 1}/1e21"], [0], [0]], 1)
    assert solver.backward_induction(model, 1, {"s1": 0.2}).actions[0]["s0"] == ["a0", "a1"]


def test_terminal_reward_is_replaced_by_final_reward_at_horizon():
    states = [{"name": "s1", "reward": -1}, {"name": "s2", "reward": 10, "terminal": True}]
    model = load_example_model(
        "tsitsiklis-van-roy", states=states, transitions=[{"from": "s1", "to": "s2"}], discount=0.5
    )
    plan = solver.backward_induction(model, 2, {"s2": "1/2"})
    assert plan.values.tolist() == [[4, 10], [-0.75, 10], [0, 0.5]]
    assert plan.actions == [{"s1": [""]}] * 2


def test_long_horizon_uses_floats_within_error_bound():
    plan = solver.backward_induction(load_example_model("recycling-robot"), 2000)
    assert plan.exact is None
    assert abs(Fraction(plan.values[0, 0]) - Fraction(1000, 59)) <= plan.error_bound < 1e-11


def test_invalid_horizon_reports_every_error_and_does_not_affect_solve():
    horizon = {"stages": 0, "final_rewards": {"high": "lots", "gone": 1}}
    request = {"model": {**example("recycling-robot")["model"], "horizon": horizon}}
    assert call_endpoint("solve", request)["optimal"]["exact"]["high"] == "1000/59"
    with pytest.raises(solver.ModelError) as error_info:
        call_endpoint("horizon", request)
    assert [(problem["code"], problem["states"]) for problem in error_info.value.problems] == [
        ("unknown-state", ["gone"]),
        ("unknown-name", ["high"]),
        ("bad-horizon", []),
    ]
    assert "In state high, the final reward, “lots”" in str(error_info.value)


@pytest.mark.usefixtures("server_limits")
@pytest.mark.parametrize(
    ("horizon", "message"),
    [
        ({"stages": 10**9}, "up to 10,000 stages"),
        ({"stages": "3"}, "must be a whole number"),
        ({"stage": 3}, "Did you mean “stages”"),
    ],
)
def test_invalid_horizon_settings_are_rejected(horizon, message):
    with pytest.raises(solver.ModelError, match=message):
        solver.backward_induction(load_example_model("forest", horizon=horizon))
