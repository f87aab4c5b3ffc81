"""Each example has its reference values, and behaves as its description states."""

from urllib.parse import parse_qs

import numpy as np
import pytest
from quantecon.markov import DiscreteDP

import solver
from solver.examples import example, list_examples
from tests.solver.documents import load_example_model

EXAMPLE_NAMES = [entry["name"] for entry in list_examples()]
REAL_WORLD_EXAMPLES = [
    entry["name"] for entry in list_examples() if entry["group"] == "From the real world"
]
CYCLE_RETURN = 1 / (1 - 0.9**4)
# By example from rules, the only optimal action of some states.
EXPECTED_ACTIONS = {
    "drone-rules": {
        "distance=10, charge=40, wind=calm": "speed=2",
        "distance=10, charge=12, wind=calm": "speed=1",
        "distance=20, charge=8, wind=calm": "speed=2",
    },
    "pendulum-rules": {
        "angle=-18, speed=2": "torque=1",
        "angle=-18, speed=-2": "torque=-1",
        "angle=-2, speed=3": "torque=-1",
    },
    "portfolio-rules": {
        "stocks=3, market=slump": "trade=-3",
        "stocks=7, market=boom": "trade=3",
        **{
            f"stocks={stocks}, market=flat": f"trade={min(max(stocks, 3), 5) - stocks}"
            for stocks in range(9)
        },
    },
    "thermostat-rules": {
        "temperature=21, hour=16": "power=3",
        "temperature=21, hour=18": "power=0",
    },
    "traffic-light-rules": {
        "north=1, east=9, green=northward": "keep",
        "north=0, east=1, green=northward": "switch",
        "north=12, east=6, green=northward": "switch",
    },
    "warehouse-robot-rules": {
        "parcels=10, charge=1": "recharge",
        **{
            f"parcels={parcels}, charge={charge}": "deliver" if parcels >= 5 else "wait"
            for parcels in range(21)
            for charge in range(2, 11)
        },
    },
    "queue-admission": {f"jobs={jobs}": "admit" if jobs < 3 else "refuse" for jobs in range(11)},
}


def replace_example_reward(name, old_reward, new_reward):
    rows = example(name)["model"]["transitions"]
    transitions = [
        {**row, "reward": new_reward} if row.get("reward") == old_reward else row for row in rows
    ]
    return load_example_model(name, transitions=transitions)


@pytest.mark.parametrize("name", sorted({*EXAMPLE_NAMES, *EXPECTED_ACTIONS}))
def test_example_has_short_description_start_state_and_described_actions(name):
    model = load_example_model(name)
    assert 40 < len(example(name)["description"]) < 240
    assert model.declared_starts.any()
    if expected := EXPECTED_ACTIONS.get(name):
        actions = solver.solve(model).actions
        assert {state: actions[state] for state in expected} == {
            state: [action] for state, action in expected.items()
        }


@pytest.mark.parametrize(
    ("name", "values", "tolerance"),
    [
        # Published values.
        ("student-mdp", [-1.3, 2.7, 7.4, -2.3, 0], 0.05),
        ("student-mrp", [-5.0, 0.9, 4.1, 10, 1.9, -7.6, 0], 0.05),
        ("racing-car", [2, 2, 0], 1e-9),
        ("recorded-episodes", [-10, 3, 4, 10, 3, 0], 1e-9),
        ("maximisation-bias", [-0.05, -0.1, 0, 0], 1e-9),
        ("random-walk", [0, 1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6, 0], 1e-9),
        # Derived from the Bellman equations.
        ("three-states", [1.9 / 0.55, 2, 0], 1e-9),
        ("after-the-exam", [13.55, 8, 5], 1e-9),
        (
            "four-state-cycle",
            [0.729 * CYCLE_RETURN, 0.81 * CYCLE_RETURN, 0.9 * CYCLE_RETURN, CYCLE_RETURN],
            1e-9,
        ),
        ("weather", [0, 0, 0], 0),
        ("land-of-oz", [0, 0, 0], 0),
        ("drunkards-walk", [0, 0, 0, 0, 0], 0),
    ],
)
def test_policy_values_match_reference(name, values, tolerance):
    assert solver.evaluate(load_example_model(name)).values == pytest.approx(values, abs=tolerance)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        # Published values.
        ("student-mdp", [6, 8, 10, 6, 0]),
        ("forest", [26.244, 29.484, 33.484]),
        # Derived from the Bellman equations.
        ("recycling-robot", [1000 / 59, 900 / 59]),
        ("racing-car", [3.5, 2.5, 0]),
        ("drone", [6.7, 2, 11, 6, 60, 0]),
        ("traffic-light", [-15, -2, -20, -18, 0]),
    ],
)
def test_optimal_values_match_reference(name, values):
    assert solver.solve(load_example_model(name)).values == pytest.approx(values)


def test_weather_values_match_stationary_distribution():
    # As γ → 1, (1 − γ) v tends to the stationary probability of sunny: π = πP gives 7/15.
    states = [{"name": "sunny", "reward": 1}, {"name": "cloudy"}, {"name": "rainy"}]
    values = solver.evaluate(load_example_model("weather", states=states, discount=0.999999)).values
    assert values * 1e-6 == pytest.approx([7 / 15] * 3, abs=1e-5)


def test_bold_play_is_optimal_in_gambler_example():
    # Bold play wins from 50 with probability p, from 25 with p², and from 75 with p + qp.
    result = solver.solve(load_example_model("gambler"))
    assert result.values[[25, 50, 75]] == pytest.approx([0.16, 0.4, 0.64])
    assert all(f"stake={min(n, 100 - n)}" in result.actions[f"capital={n}"] for n in range(1, 100))


@pytest.mark.parametrize("name", ["pendulum", "warehouse-robot", "thermostat", "portfolio"])
def test_optimal_values_agree_with_quantecon(name):
    document = example(name)["model"]
    states = [state["name"] for state in document["states"]]
    actions = sorted({row["action"] for row in document["transitions"]})
    P = np.zeros((len(states), len(actions), len(states)))
    R = np.zeros(P.shape[:2])
    for row in document["transitions"]:
        pair = states.index(row["from"]), actions.index(row["action"])
        P[pair][states.index(row["to"])] += row["probability"]
        R[pair] += row["probability"] * row.get("reward", 0)
    for index, state in enumerate(document["states"]):
        R[index] += state.get("reward", 0)
        if state.get("terminal"):
            P[index, :, index] = 1
        R[index, P[index].sum(axis=1) == 0] = -np.inf
    expected = DiscreteDP(R, P, document["discount"]).solve("policy_iteration").v
    assert solver.solve(load_example_model(name)).values == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "expected_actions"),
    [
        ("pendulum", ["coast", "push", "coast"]),
        ("drone", ["to the gap", "cross", "turn away", "follow"]),
        ("traffic-light", ["ease off", "cruise", "brake", "wait"]),
        ("warehouse-robot", ["wait", "wait", "deliver", "deliver"]),
        ("thermostat", ["heat", "off", "heat", "heat"]),
        ("portfolio", ["switch", "keep", "keep", "keep"]),
    ],
)
def test_unique_optimal_policy_matches_description(name, expected_actions):
    assert list(solver.solve(load_example_model(name)).actions.values()) == [
        [action] for action in expected_actions
    ]


def test_suggested_parameter_changes_match_description():
    assert solver.solve(load_example_model("forest", discount=0.2)).choice["grown"] == "cut"
    assert (
        solver.solve(replace_example_reward("traffic-light", -302, -102)).choice["near, red"]
        == "run"
    )
    zero_fee_result = solver.solve(replace_example_reward("portfolio", -3, 0))
    assert zero_fee_result.choice["stocks, slump"] == "switch"
    always_cross = {"depot": {"to the gap": 1}, "gusty gap": {"cross": 1}}
    assert solver.evaluate(load_example_model("drone", policy=always_cross)).values[
        0
    ] == pytest.approx(7.6)


@pytest.mark.parametrize("name", REAL_WORLD_EXAMPLES)
def test_real_world_description_has_required_sections(name):
    paragraphs = example(name)["model"]["description"].split("\n\n")[1:]
    assert [text.split(":")[0] for text in paragraphs] == ["States", "Actions", "Rewards", "Best"]


@pytest.mark.parametrize("name", EXAMPLE_NAMES)
def test_example_with_a_choice_of_actions_names_its_initial_values(name):
    parameters = parse_qs(example(name)["view"])
    assert parameters.keys() & {"values", "algorithm"} or not load_example_model(name).has_choices
