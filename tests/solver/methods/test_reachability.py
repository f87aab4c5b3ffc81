"""Reachability against enumeration of policies and closed forms."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest
from scipy.sparse import coo_array, random_array

import solver
from solver import Model, ModelError, check_property, check_reachability
from solver.numerics import relative_precision
from tests.solver.documents import (
    build_document,
    build_model,
    generate_probabilities,
    get_note_codes,
    load_example_model,
    post_request,
)
from tests.solver.methods import reachability_oracle as oracle
from tests.solver.oracle import build_action_table
from tests.solver.seeds import list_seeds

SEEDS = list_seeds(10)
EXTREMA = {"min": min, "max": max}
RUIN_RULES = """
state x in 0..goal
random win ~ bernoulli(p)
next x = x + 2*win - 1
terminal x == 0 or x == goal
"""
# From "s", "wait" is free and never arrives, and "gamble" can fall into "trap".
CROSSROADS_ROWS = [
    ("s", "wait", "s", 1, 0),
    ("s", "walk", "goal", 1, 5),
    ("s", "gamble", "goal", "9/10", 1),
    ("s", "gamble", "trap", "1/10", 1),
    ("trap", "stay", "trap", 1, 0),
    ("goal", "leave", "s", 1, 100),
]


def generate_case(seed):
    """Return a document with cycles, dead ends and zero rewards, its targets and avoided states."""
    rng = random.Random(seed)
    names, rows, policy = [f"s{index}" for index in range(rng.randint(3, 6))], [], {}
    for name in names:
        actions = "abc"[: rng.choice([0, 1, 1, 2, 2, 2, 2, 3])]
        for action in actions:
            reward = rng.choice([0, 0, 1, 3])
            probabilities = generate_probabilities(rng, rng.choice([1, 2, 2, 3]), min_weight=0)
            rows += [(name, action, rng.choice(names), p, reward) for p in probabilities]
        if actions:
            weights = generate_probabilities(rng, len(actions), min_weight=0)
            policy[name] = dict(zip(actions, weights, strict=True))
    states = [{"name": name, "reward": rng.choice([0, 0, 0, 2])} for name in names]
    targets = rng.sample(names, rng.choice([1, 1, 2]))
    avoided = [name for name in rng.sample(names, rng.choice([0, 0, 1])) if name not in targets]
    labels = {"goal": targets, "bad": avoided}
    document = build_document(rows, 0.5, states, policy=policy, labels=labels)
    return document | {"objective": rng.choice(["min", "max"])}, targets, avoided


def approximate(values):
    return pytest.approx({state: float(value) for state, value in values.items()}, rel=1e-9, abs=0)


@pytest.fixture(params=["fractions", "floats"])
def is_exact(request, monkeypatch):
    """Also send small models through the float solver, without its fallback."""
    if request.param == "floats":
        monkeypatch.setattr(relative_precision, "is_exact_solve_feasible", lambda _: False)
        monkeypatch.setattr(relative_precision, "compute_exact_optimum", None)
    return request.param == "fractions"


@pytest.mark.parametrize("measure", ["probability", "steps", "reward"])
def test_values_and_choice_match_enumeration_of_policies(measure, is_exact):
    for seed in SEEDS:
        document, targets, avoided = generate_case(seed)
        model, table = Model.from_document(document), build_action_table(document)
        question = measure, targets, avoided
        for optimum in (None, "min", "max"):
            result = check_reachability(
                model, targets, avoid=avoided, measure=measure, optimum=optimum
            )
            if optimum:
                expected = oracle.compute_extremum(table, EXTREMA[optimum], *question)
                choice = {state: result.choice.get(state, *[*table[state]][:1]) for state in table}
                assert oracle.evaluate_choice(table, choice, *question) == expected, seed
            else:
                chain = oracle.build_chain(table, document["policy"])
                expected = oracle.evaluate_chain(chain, *question)
                assert result.choice is None
            assert result.values == approximate(expected), (seed, optimum)
            if is_exact:
                assert result.exact == {s: v for s, v in expected.items() if v < math.inf}
                reduced_result = solver.solve(result.reduced_model)
                assert reduced_result.exact == result.exact, (seed, optimum)


@pytest.mark.parametrize("path", ['P{}=? [!"bad" U<={} "goal"]', "R{}=? [C<={}]"])
def test_bounded_values_and_choice_match_recursion_over_paths(path):
    for seed in SEEDS:
        document, targets, avoided = generate_case(seed)
        model, table, step_count = (
            Model.from_document(document),
            build_action_table(document),
            seed % 5,
        )
        sets = (targets, avoided) if path[0] == "P" else ()
        for optimum, extremum in EXTREMA.items():
            result = check_property(model, path.format(optimum, step_count))
            expected = oracle.compute_bounded_values(
                table, step_count, lambda _t, _s, q, f=extremum: f(q.values()), *sets
            )
            attained = oracle.compute_bounded_values(
                table, step_count, lambda t, s, q, choice=result.choice: q[choice[t][s]], *sets
            )
            assert result.exact == expected == attained, (seed, optimum)
            assert len(result.choice) == step_count
            assert solver.solve(result.reduced_model).exact.items() >= expected.items()
            if sets:
                zero_states, one_states = result.solution.sets.find_bounded_sets(step_count)
                assert zero_states.tolist() == [value == 0 for value in expected.values()]
                assert one_states.tolist() == [value == 1 for value in expected.values()]


@pytest.mark.parametrize(
    ("text", "expected", "action"),
    [
        ('Pmax=? [F "goal"]', 1, "walk"),
        ('Pmin=? [F "goal"]', 0, "wait"),
        ('P=? [F "goal"]', 0.95, None),
        ('P=? [F<=1 "goal"]', 19 / 30, None),
        ('Rmin=? [F "goal"]', 5, "walk"),
        ('Rmax=? [F "goal"]', math.inf, "wait"),
        ('R=? [F "goal"]', math.inf, None),
        ('Rmin=? [F "goal" | "trap"]', 1, "gamble"),
        ('P>=1 [F "goal"]', False, "wait"),
        ('Pmax>=1 [F "goal"]', True, "walk"),
        ('P<1 [F "goal"]', False, "walk"),
        ('P<=0.1 [!"goal" U "trap"]', True, "gamble"),
        ('P<0.1 [!"goal" U "trap"]', False, "gamble"),
        ('R<=1000 [F "goal"]', False, "wait"),
    ],
)
def test_properties_have_the_meaning_of_prism(text, expected, action):
    states = [{"name": "s", "start": True}, {"name": "goal"}, {"name": "trap"}]
    result = check_property(build_model(CROSSROADS_ROWS, states=states), text)
    assert result.value == expected
    assert isinstance(result.value, bool) == isinstance(expected, bool)
    assert (result.choice and result.choice["s"]) == action


def test_value_is_the_mean_over_the_start_distribution():
    states = [{"name": "s", "start": "1/4"}, {"name": "goal"}, {"name": "trap", "start": "3/4"}]
    model = build_model(CROSSROADS_ROWS, states=states)
    assert check_property(model, 'Pmax=? [F "goal"]').exact_value == Fraction(1, 4)
    result = check_property(model, 'Rmin=? [F "goal"]')
    assert (result.value, result.exact_value) == (math.inf, None)
    assert result.notes[0]["states"] == ["trap"]


def test_negative_rewards_are_summed_and_a_negative_cycle_is_reported():
    rows = [("s", "go", "goal", "1/2", -3), ("s", "go", "s", "1/2", 1), ("s", "idle", "s", 1, 0)]
    assert check_property(build_model(rows), 'Rmin=? [F "goal"]').value == -2
    result = check_property(build_model([*rows, ("s", "spin", "s", 1, -1)]), 'Rmin=? [F "goal"]')
    assert (result.value, get_note_codes(result)) == (-math.inf, ["negative-cycle"])


def build_chain_model(entries, state_count):
    sources, targets, probabilities = zip(*entries, strict=True)
    matrix = coo_array((probabilities, (sources, targets)), shape=(state_count, state_count))
    return Model.from_arrays(matrix.tocsr(), np.zeros(state_count), 1)


@pytest.mark.parametrize("half_length", [20, 100, 1200])
def test_chain_of_haddad_and_monmege_is_solved_at_every_size(half_length):
    """Each side is absorbed with probability 2^-N an attempt, so the first step's 0.7 decides."""
    entries = [(half_length, half_length - 1, 0.7), (half_length, half_length + 1, 0.3)]
    for distance in range(1, half_length):
        for direction in (-1, 1):
            state = half_length + direction * distance
            entries += [(state, state + direction, 0.5), (state, half_length, 0.5)]
    result = check_reachability(build_chain_model(entries, 2 * half_length + 1), ["0"])
    assert result.values[str(half_length)] == pytest.approx(0.7, rel=1e-8)
    assert result.error_bound < 1e-8


def test_tiny_probabilities_keep_their_digits_and_their_best_actions():
    """A walk on 0..1200 whose coin is chosen. The ruin formula gives down to 1e-211."""
    goal = 1200
    rules = f"""
        state x in 0..{goal}
        action coin in {{poor, fair}}
        random win ~ bernoulli(if(coin == poor, 0.4, 0.41))
        next x = x + 2*win - 1
        terminal x == 0 or x == {goal}
    """
    model = Model.from_rules(rules, 1)
    for optimum, ratio, action in (("min", 0.6 / 0.4, "poor"), ("max", 0.59 / 0.41, "fair")):
        result = check_property(model, f"P{optimum}=? [F x={goal}]")
        expected = (ratio ** np.arange(goal + 1) - 1) / (ratio**goal - 1)
        np.testing.assert_allclose(result.numbers, expected, rtol=1e-8, atol=0)
        assert set(result.choice.values()) == {action}
        assert result.exact is None


def test_rare_exit_from_a_large_well_connected_chain():
    """Every state exits with probability 0.1, so the rare exit has probability 1e-39."""
    size = 3000
    mixing = random_array((size, size), density=8 / size, rng=np.random.default_rng(0)).tolil()
    mixing.setdiag(1)
    mixing = mixing.tocoo()
    probabilities = 0.9 * mixing.data / mixing.sum(axis=1)[mixing.row]
    entries = [*zip(mixing.row, mixing.col, probabilities, strict=True)]
    entries += [(s, t, p) for s in range(size) for t, p in ((size, 1e-40), (size + 1, 0.1))]
    result = check_reachability(build_chain_model(entries, size + 2), [str(size)])
    np.testing.assert_allclose(result.numbers[:size], 1e-39, rtol=1e-8)


@pytest.mark.parametrize("bound", ["", "<=5"])
def test_thresholds_of_0_and_1_are_decided_by_the_graph(bound):
    entries = [(0, 1, 1.0), (0, 2, 1e-200), (2, 3, 1e-200), (2, 1, 1.0)]
    model = build_chain_model(entries, 4)
    assert check_property(model, f'P>=1 [F{bound} "1"]').values["0"] is False
    assert check_property(model, f'P>0 [F{bound} "3"]').values["0"] is True


def test_value_equal_to_its_threshold_is_decided_in_fractions():
    model = Model.from_rules(RUIN_RULES, 1, parameters={"p": "1/2", "goal": 600})
    verdicts = [check_property(model, f"P{sign}0.5 [F x=600]").values for sign in (">=", ">")]
    assert [values["x=300"] for values in verdicts] == [True, False]


def test_symbolic_values_of_gamblers_ruin():
    drawn_model = load_example_model("gamblers-ruin", discount=0.5)
    for model, text, state in (
        (drawn_model, 'P=? [F "3"]', "1"),
        (Model.from_rules(RUIN_RULES, 0.9, parameters={"p": 0.4, "goal": 3}), "P=? [F x=3]", "x=1"),
    ):
        reduced_model = solver.reduce_property(model, text)
        assert solver.solve_symbolic(reduced_model).values[state] == "p^2/(1 - p + p^2)"
        assert solver.solve(reduced_model.with_parameters(p="1/2")).exact[state] == Fraction(1, 3)
    _, response = post_request("symbolic", drawn_model.document, property='P=? [F<=4 "3"]')
    assert response["values"]["1"] == "p^2 + p^3 - p^4"


def test_thresholds_of_a_property(monkeypatch):
    """A try costs 1 and arrives with probability p. It beats a walk of 5 above p = 1/5."""
    monkeypatch.setattr("solver.methods.sensitivity.sweep.SWEEP_INTERVALS", 8)
    rows = [
        *CROSSROADS_ROWS[:2],
        ("s", "try", "goal", "p", 1),
        ("s", "try", "s", "1 - p", 1),
    ]
    document = build_document(rows, parameters={"p": {"value": 0, "min": 0, "max": 1}})
    model = solver.reduce_property(Model.from_document(document), 'Rmin=? [F "goal"]')
    [threshold] = solver.find_thresholds(model, "p").thresholds
    assert threshold.exact == Fraction(1, 5)
    assert threshold.changes == {"s": {"before": ["wait", "walk"], "after": ["wait", "try"]}}
    _, response = post_request("thresholds", document, parameter="p", property='Rmin=? [F "goal"]')
    assert [entry["exact"] for entry in response["thresholds"]] == ["1/5"]
    _, response = post_request(
        "parameter_sweep", document, parameter="p", property='Rmin=? [F "goal"]'
    )
    expected = [min(5, 1 / point) if point else 5 for point in response["points"]]
    assert [row[0] for row in response["values"]] == pytest.approx(expected)


def test_parameter_of_the_condition_is_not_varied():
    document = load_example_model("gamblers-ruin").document
    document["parameters"]["k"] = {"value": 4, "min": 1, "max": 9}
    status, response = post_request(
        "thresholds", document, parameter="k", property='Pmax=? [F<=k "3"]'
    )
    assert (status, response["problems"][0]["code"]) == (400, "invalid-range")


def test_equation_and_steps_of_a_property():
    document, question = load_example_model("gamblers-ruin").document, {"targets": ["0"]}
    _, equation = post_request("equation", document, state="1", property=question)
    successors = equation["terms"][0]["successors"]
    assert {entry["state"]: entry["value"]["exact"] for entry in successors} == {
        "0": "1",
        "2": "9/19",
    }
    options = {"algorithm": "policy_evaluation", "initial": {"0": 1}, "count": 4}
    _, response = post_request("steps", document, property=question, **options)
    values = [step["values"]["1"] for step in response["steps"]]
    assert values == pytest.approx([0, 0.6, 0.6, 0.6 + 0.4 * 0.6 * 0.6])


def test_endpoint_gives_values_verdicts_and_a_choice_for_each_step():
    document = build_document(CROSSROADS_ROWS, labels={"end": ["goal"]})
    _, response = post_request("property", document, property='Rmin=? [F "end"]')
    assert (response["value"], response["values"]) == ("inf", {"s": 5, "trap": "inf", "goal": 0})
    assert (response["exact"], response["error_bound"]) == ({"s": "5", "goal": "0"}, 0)
    assert response["choice"] == {"s": "walk", "trap": "stay", "goal": "leave"}
    _, response = post_request("property", document, property='P>=1 [F "end"]')
    assert response["value"] is False
    assert response["values"] == {"s": False, "trap": False, "goal": True}
    _, response = post_request("property", document, property="Rmax=? [C<=2]")
    assert [choice["s"] for choice in response["choice"]] == ["walk", "walk"]


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"targets": ["nowhere"]}, "There is no state “nowhere”."),
        ({"targets": ["s"], "measure": "steps", "within": 2}, "“within” applies to a probability"),
        ({"targets": ["s"], "within": -1}, "greater than or equal to 0"),
        ({"target": ["s"]}, "lacks “targets”"),
        (7, "must be text"),
        ('P>=1.5 [F "s"]', "3/2 is not between 0 and 1"),
        ('P=? [F "nowhere"]', "nowhere"),
        ('P=? [F<=99999999999 "s"]', "99,999,999,999 steps"),
    ],
)
def test_invalid_question_is_refused_with_its_cause(question, message):
    status, response = post_request("property", build_document(CROSSROADS_ROWS), property=question)
    assert status in (400, 413)
    assert message in response["problems"][0]["message"]


def test_ill_conditioned_model_beyond_fractions_is_refused(monkeypatch):
    entries = [(0, 1, 1.0), (1, 0, 1.0), (0, 2, 1e-50), (1, 3, 1e-20)]
    model = build_chain_model(entries, 4)
    assert check_reachability(model, ["2"]).value == pytest.approx(1e-30, rel=1e-8, abs=0)
    monkeypatch.setattr(relative_precision, "MAX_FALLBACK_STATES", 1)
    monkeypatch.setattr(relative_precision, "MAX_EXACT_TOTAL_BITS", 1)
    with pytest.raises(ModelError, match="six significant digits"):
        check_reachability(model, ["2"])


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ('"gaol"', 'The model has no label or state “gaol”. Did you mean "goal"?'),
        ("trap", '“trap” is not a variable, a constant or a formula. Did you mean "trap"?'),
    ],
)
def test_mistyped_state_name_gets_a_suggestion(condition, message):
    with pytest.raises(ModelError) as error:
        check_property(build_model(CROSSROADS_ROWS), f"P=? [F {condition}]")
    assert [problem["message"] for problem in error.value.problems] == [message]


def test_reduced_model_explains_infinite_values_by_the_missed_targets():
    result = solver.solve(solver.reduce_property(build_model(CROSSROADS_ROWS), 'Rmin=? [F "goal"]'))
    assert [note["message"] for note in result.notes] == [
        "A run can miss the targets, so the value of trap is ∞."
    ]
