"""Rules give the textbooks' answers, agree with a naive enumeration, and report their errors."""

import math
import random
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.stats import binom

import solver
from solver import Model, ModelError, limits
from solver.diagnostics import TooLargeError
from solver.endpoints import call_endpoint
from solver.examples import example
from solver.rules import generator
from tests.solver.documents import FUZZ_FACTOR, load_example_model

INVENTORY = """state stock in 0..capacity
action order in 0..capacity - stock
random demand ~ {0: 1/4, 1: 1/2, 2: 1/4}
let sold = min(stock + order, demand)
next stock = stock + order - sold
reward 8*sold - (stock + order)
reward -if(order > 0, 4 + 2*order, 0)"""


def test_inventory_has_putermans_values():
    plan = solver.backward_induction(Model.from_rules(INVENTORY, 1, parameters={"capacity": 3}), 3)
    assert list(plan.values[0]) == [67 / 16, 129 / 16, 97 / 8, 227 / 16]
    assert plan.actions[0]["stock=0"] == ["order=3"]


def test_car_rental_is_solved_within_server_limits(monkeypatch):
    for limit in limits.LIMITS:
        monkeypatch.setattr(limit, "most", limit.server_default)
    document = example("car-rental")["model"]
    optimal = call_endpoint("solve", {"model": document, "q": False, "weights": True})["optimal"]
    values = [optimal["values"][f"first={n}, second={n}"] for n in (0, 10, 20)]
    assert values == pytest.approx([421.414, 574.948, 636.990], abs=1e-3)
    assert optimal["actions"]["first=20, second=0"] == ["move=5"]
    assert optimal["actions"]["first=0, second=20"] == ["move=-4"]
    assert optimal["q"] == {}


def test_dense_model_agrees_with_dense_linear_algebra():
    rules = """state x in 0..199\naction a in 1..4\nrandom d ~ binomial(199, (x + 60*a)/500)
        next x = d\nreward d/100 - a*a*(x + 100)/3000"""
    model = Model.from_rules(rules, 0.9)
    x, a = np.ogrid[:200, 1:5]
    p = ((x + 60 * a) / 500)[..., None]
    P, R = binom.pmf(np.arange(200), 199, p), 1.99 * p[..., 0] - a * a * (x + 100) / 3000
    expected = np.linalg.solve(np.eye(200) - 0.9 * P.mean(axis=1), R.mean(axis=1))
    assert solver.evaluate(model).values == pytest.approx(expected, abs=1e-6)
    trace, rows, policies = solver.value_iteration(model), [np.zeros(200)], []
    for _ in range(trace.sweeps):
        q = R + 0.9 * P @ rows[-1]
        rows.append(q.max(axis=1))
        policies.append(q.argmax(axis=1).tolist())
    assert trace.values == pytest.approx(np.array(rows))
    suboptimal_sweeps = [sweep for sweep, policy in enumerate(policies) if policy != policies[-1]]
    assert trace.optimal_from == suboptimal_sweeps[-1] + 1


@pytest.mark.parametrize(
    ("p", "expected"),
    [
        (0.25, [0.0000728612, 1 / 16, 1 / 4, 7 / 16]),
        (0.55, [0.181818, 0.993374, 0.999956, 0.9999997]),
    ],
)
def test_gambler_values(p, expected):
    values = solver.solve(load_example_model("gambler").with_parameters(p=p)).values
    assert values[[1, 25, 50, 75]] == pytest.approx(expected, rel=2e-6)


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        ("volcano", {"slip": 0.1}, 13.776171),
        ("windy-gridworld", {}, -15),
        ("volcano", {"slip": 0.3}, 1.903340),
        ("windy-gridworld", {"moves": "king"}, -7),
    ],
)
def test_grid_start_values(name, settings, expected):
    grid = example(name)["model"]["grid"] | settings
    model = load_example_model(name, grid=grid, states=[], transitions=[])
    assert solver.solve(model).values[model.declared_starts] == pytest.approx([expected], abs=1e-6)


def generate_expression(rng, names, depth=2):
    """Return one random expression as rules, and as Python on fractions."""
    if not depth:
        text = rng.choice([*names, *names, "2", "0.1", "1e-19"])
        return text, text if text in names else f"Fraction('{text}')"
    templates = rng.choice(
        [
            *((f"({{0}} {symbol} {{1}})",) * 2 for symbol in "+-*"),
            ("min({0}, {1})",) * 2,
            ("({0} <= {1})", "Fraction({0} <= {1})"),
            ("if({1}, {0}/({1}), 3)", "({0}/({1}) if {1} else Fraction(3))"),
            ("ceil({0}/3)", "Fraction(math.ceil({0}/3))"),
            ("mod({0}, -3)", "({0} % -3)"),
            ("({0})^2", "({0})**2"),
        ]
    )
    operands = zip(*(generate_expression(rng, names, depth - 1) for _ in "ab"), strict=True)
    return tuple(text.format(*parts) for text, parts in zip(templates, operands, strict=True))


@pytest.mark.parametrize("seed", range(12 * FUZZ_FACTOR))
def test_random_rules_agree_with_naive_enumeration(seed, monkeypatch):
    rng = random.Random(seed)
    scopes = ["xyad", rng.choice(["yae", "ydef"]), "xd", rng.choice(["aef", "def"])]
    texts, sources = zip(*(generate_expression(rng, list(s)) for s in scopes), strict=True)
    rules = """state x in 0..2\nstate y in -1..1\nterminal x == 2 and y == 0
        action a in -1..x\nrequire a != y\nrandom d ~ binomial(x, 1/3)
        random e ~ {{y: 0.25, 1: 0.75}}\nrandom f ~ uniform(e, 2)
        next x = mod(floor({}), 3)\nnext y = mod(floor({}), 3) - 1
        let gain = {} - {}\nreward 2*gain""".format(*texts)
    codes, expected = [compile(source, "", "eval") for source in sources], Counter()
    for x, y, a, d, f in product(range(3), range(-1, 2), range(-1, 3), range(3), range(-1, 3)):
        for e, p in (y, Fraction(1, 4)), (1, Fraction(3, 4)):
            if (x, y) != (2, 0) and y != a <= x and d <= x and e <= f:
                scope = dict(zip("xyadef", map(Fraction, (x, y, a, d, e, f)), strict=True))
                u, v, gain, loss = (eval(code, globals(), scope) for code in codes)
                target = f"x={math.floor(u) % 3}, y={math.floor(v) % 3 - 1}"
                mass = p * math.comb(x, d) * Fraction(2 ** (x - d), 3**x) / (3 - e)
                expected[f"x={x}, y={y}", f"a={a}", target, 2 * (gain - loss)] += mass
    small = Model.from_rules(rules, 0.9)
    assert small.is_irrational or expected == {
        (row["from"], row["action"], row["to"], Fraction(row.get("reward", 0))): Fraction(
            row["probability"]
        )
        for row in small.listed_document["transitions"]
    }
    monkeypatch.setattr(generator, "MAX_LISTED_TRANSITIONS", 0)
    large = Model.from_rules(rules, 0.9)
    pairs = [(large.states[s], a) for s, a in zip(large.mdp.row_states, large.actions, strict=True)]
    P, R, scale = np.zeros((len(pairs), 9)), np.zeros(len(pairs)), 1
    for (state, action, target, reward), mass in expected.items():
        P[pairs.index((state, action)), large.states.index(target)] += mass
        R[pairs.index((state, action))] += mass * reward
        scale = max(scale, abs(reward))
    assert large.mdp.transitions.to_dense() == pytest.approx(P)
    assert large.mdp.rewards == pytest.approx(R, abs=1e-12 * float(scale))


@pytest.mark.parametrize(
    ("line", "column", "message"),
    [
        ("rewrd 1", 1, "Did you mean “reward”?"),
        ("terminal x = 1", 12, "Write == to compare"),
        ("state y in 0...5*2", 13, "two dots"),
        ("reward (1 +", 1, "incomplete"),
        ("reward 2*cost", 10, "“cost” is not a variable or a parameter"),
        ("start d == 1", 7, "only on the state"),
        ("reward a + 1", 1, "named value"),
        ("reward 1/x", 1, "divides by zero, in state x=0"),
        ("random e ~ {0: 0.5, 1: 0.6}", 1, "add up to 1.1"),
        ("next x = x + d", 1, "3, which is not an integer in 0..2, in state x=2, with action a=go"),
        ("state y in 0..1e15", 1, "states"),
        ("random e ~ uniform(0, 1e12)", 1, "outcomes before merging"),
    ],
)
def test_problem_names_its_position_and_cause(line, column, message):
    with pytest.raises(ModelError) as error:
        Model.from_rules(
            f"state x in 0..2\naction a in {{go}}\nrandom d ~ bernoulli(.5)\n{line}", 1
        )
    [problem] = error.value.problems
    assert (problem["span"]["line"], problem["span"]["column"]) == (4, column)
    assert message in problem["message"]


@pytest.mark.parametrize("line_break", ["\r", "\r\n", "\n\u200b"])
def test_comment_ends_at_any_line_break(line_break):
    lines = ["\ufeffstate x in 0..0", "reward 1  # The first term.", "reward 2"]
    assert solver.solve(Model.from_rules(line_break.join(lines), 0)).values.tolist() == [3]


def test_mutated_rules_give_a_model_or_a_model_error(monkeypatch):
    monkeypatch.setattr(limits.GENERATED_TRANSITIONS, "most", 5000)
    rng, outcomes = random.Random(0), Counter()
    fragments = [*"(){}:,~=^/-#\n\t0é²\0", "..", " in ", "1e99", "0.5", "stock", "if(", "", "sold"]
    for _ in range(100 * FUZZ_FACTOR):
        text = rng.choice([INVENTORY, example("template-machine")["model"]["rules"]])
        start = rng.randrange(len(text))
        text = text[:start] + rng.choice(fragments) + text[start + rng.randrange(4) :]
        outcomes["all"] += 1
        with suppress(ModelError):
            parameters = {"capacity": 2} if "capacity" in text else {"repair_cost": 1}
            outcomes["valid"] += bool(Model.from_rules(text, 0.9, parameters=parameters).states)
    assert 0 < outcomes["valid"] < outcomes["all"]


def test_work_is_limited(monkeypatch):
    monkeypatch.setattr(limits.GENERATED_TRANSITIONS, "most", 50_000)
    with pytest.raises(TooLargeError, match="too many operations"):
        Model.from_rules("state x in 1..40000\nreward exp(1/x)", 0.9)


def test_parameters_are_varied_and_renamed():
    model = load_example_model("gambler").with_parameters(goal=4)
    assert [entry.exact for entry in solver.find_thresholds(model, "p").thresholds] == [0.5]
    assert solver.solve_symbolic(model, optimal=True).values["capital=2"] == "p"
    with pytest.raises(ModelError, match="goal determines the states"):
        solver.find_thresholds(model, "goal")
    request = {"model": model.document, "name": "p", "new_name": "heads"}
    assert (
        "heads, -stake: 1 - heads}" in call_endpoint("rename_parameter", request)["model"]["rules"]
    )


def test_rules_are_written_out_as_formulas():
    latex = solver.write_out(Model.from_rules(INVENTORY, 1, parameters={"capacity": 3})).latex
    assert r"\mathit{stock}' = \mathit{stock} + \mathit{order} - \mathit{sold}" in latex


def test_charts_show_ties_and_slices():
    figures = solver.plot_states(solver.solve(load_example_model("gambler")))
    points = {
        point for trace in figures["policy"].data for point in zip(trace.x, trace.y, strict=True)
    }
    assert {stake for capital, stake in points if capital == 51} == {1, 49}
    model = Model.from_rules("state a in 0..2\nstate b in 0..3\nstate c in {u, v}", 0.9)
    [heat_map] = solver.plot_states(model, range(24), fixed={"c": "v"})["values"].data
    assert (heat_map.z[1][2], heat_map.customdata[1][2]) == (13, "a=1, b=2, c=v")


@pytest.mark.parametrize(("side", "expected_mark"), [(50, "*"), (51, None)])
def test_large_policy_map_shows_ties_only_on_hover(side, expected_mark):
    rules = f"state a in 1..{side}\nstate b in 1..{side}\naction move in {{left, right}}"
    model = Model.from_rules(rules, 0.9)
    actions = dict.fromkeys(model.states, ("left", "right"))
    [heat_map] = solver.plot_states(model, [0] * side**2, actions)["policy"].data
    assert (heat_map.text and heat_map.text[0][0]) == expected_mark
    assert heat_map.hovertext[0][0] == "a=1, b=1: left or right"


@pytest.mark.parametrize(("noise", "expected_range"), [(1e-9, (5, 15)), (0.1, None)])
def test_charts_do_not_magnify_rounding_errors(noise, expected_range):
    model = Model.from_rules("state a in 0..1\nstate b in 0..1", 0.9)
    values = [10, 10 + noise, 10, 10]
    [heat_map] = solver.plot_states(model, values)["values"].data
    curves = solver.plot_states(model, values, x="b", y=None)["values"]
    assert curves.layout.yaxis.range == pytest.approx(expected_range)
    assert (heat_map.zmin, heat_map.zmax) == pytest.approx(expected_range or (None, None))


def test_generate_lists_a_small_model():
    response = call_endpoint("generate", {"model": example("template-machine")["model"]})
    assert response["variables"][0]["values"] == ["good", "worn", "broken"]
    assert len(response["model"]["transitions"]) == response["transition_count"] == 7
    assert "rules" not in response["model"]


def test_maps_and_curves_have_distinct_labels():
    rules = "state first in 0..20\nstate second in 0..1\nreward 100*first + second/2"
    model = Model.from_rules(rules, 0)
    labels = np.array(solver.plot_states(solver.solve(model))["values"].data[0].text)
    assert labels[:5, 1].tolist() == ["", "100", "", "", "400"]
    request = {"model": model.document, "algorithm": "value_iteration"}
    annotations = call_endpoint("trace", request)["charts"]["values"]["layout"]["annotations"]
    assert (annotations[0]["text"], annotations[-1]["text"]) == ("(0, 0)", "(20, 1)")
