"""The meaning of the PRISM language: against a naive interpreter, and on cases worked by hand."""

from fractions import Fraction

import pytest

from solver import Model
from solver.model.conditions import list_label_names, list_reward_names, select_rewards
from solver.prism import encoding, generator, search, successors, tabulation
from tests.solver.documents import FUZZ_FACTOR
from tests.solver.prism.models import WALK, build_model, list_rows, select_states
from tests.solver.prism.random_models import RandomModel, name_state

HALF = Fraction(1, 2)
# Each setting sends the models down another path of the exploration.
SETTINGS = {
    "exact": [],
    "arrays": [(generator, "MAX_LISTED_STATES", 0)],
    "no tables": [(generator, "MAX_LISTED_STATES", 0), (tabulation, "MAX_ENTRIES", 8)],
    "speculation": [
        (search, "MIN_SPECULATION_LEVELS", 1),
        (search, "MIN_COUNTER_RANGE", 3),
        (search, "MIN_COUNTER_VALUES", 1),
    ],
    "several words": [
        (generator, "MAX_LISTED_STATES", 0),
        (encoding, "WORD_BITS", 3),
        (successors, "MAX_BATCH_STATES", 5),
    ],
}


def round_rows(rows) -> list:
    return sorted(
        (round(float(reward), 9), sorted((t, round(float(p) + 1e-13, 9)) for t, p in row.items()))
        for reward, row in rows
    )


@pytest.mark.parametrize("seed", range(25 * FUZZ_FACTOR))
def test_random_models_match_the_naive_interpreter(seed, monkeypatch):
    setting = list(SETTINGS)[seed % len(SETTINGS)]
    for patch in SETTINGS[setting]:
        monkeypatch.setattr(*patch)
    source = RandomModel(seed)
    model, expected = build_model(source.format_text()), source.interpret()
    assert model.mdp.exact == (setting in ("exact", "speculation"))
    assert list(model.states) == sorted(expected, key=lambda name: [*expected[name][0].values()])
    for state, actions in list_rows(model).items():
        assert round_rows(actions.values()) == round_rows(expected[state][1])
        assert not model.mdp.exact or all(row in expected[state][1] for row in actions.values())
    assert set(select_states(model, '"init"')) == set(map(name_state, source.list_initial_states()))
    goals = {name for name, (state, _) in expected.items() if source.label.evaluate(state)}
    assert set(select_states(model, '"goal"')) == goals


def test_formulas_expand_before_a_module_is_renamed():
    model = build_model("""nondeterministic
        const one = 1; const two = 2;
        formula is_free = b=0;
        module left a : [0..2]; [go] a=0 & is_free -> (a'=one); endmodule
        module right = left [a=b, b=a, one=two, go=run] endmodule""")
    assert list_rows(model) == {
        "a=0, b=0": {"go": (0, {"a=1, b=0": 1}), "run": (0, {"a=0, b=2": 1})},
        "a=0, b=2": {"deadlock": (0, {"a=0, b=2": 1})},
        "a=1, b=0": {"deadlock": (0, {"a=1, b=0": 1})},
    }
    assert select_states(model, '"deadlock" & is_free') == ["a=1, b=0"]


def test_a_dtmc_chooses_uniformly_and_a_deadlock_keeps_only_its_state_reward():
    model = build_model("""probabilistic
        module m x : [0..2];
          [a] x=0 -> (x'=1); [] x=0 -> 0.5 : (x'=1) + 0.5 : (x'=2);
        endmodule
        rewards [a] true : 6; [] true : 2; true : 1; x=2 : x/4; endrewards""")
    assert list_rows(model) == {
        "x=0": {"": (5, {"x=1": Fraction(3, 4), "x=2": Fraction(1, 4)})},
        "x=1": {"": (1, {"x=1": 1})},
        "x=2": {"": (Fraction(3, 2), {"x=2": 1})},
    }


def test_choices_with_one_label_are_distinct_actions():
    model = build_model("""module m x : [0..2];
        [go] x=0 -> (x'=1); [go] x=0 -> (x'=2); [] true -> true; endmodule""")
    assert list(list_rows(model)["x=0"]) == ["go", "go#2", "m.3"]


@pytest.mark.parametrize(
    ("system", "expected"),
    [
        ("p || q", {"a": "x=1, y=1", "b": "x=0, y=2"}),
        ("p ||| q", {"a": "x=1, y=0", "a#2": "x=0, y=1", "b": "x=0, y=2"}),
        ("p |[b]| q", {"a": "x=1, y=0", "a#2": "x=0, y=1"}),
        ("(p/{a}) || q", {"p.1": "x=1, y=0", "a": "x=0, y=1", "b": "x=0, y=2"}),
        ("p{a<-b} || q", {"b": "x=1, y=2", "a": "x=0, y=1"}),
    ],
)
def test_system_blocks(system, expected):
    model = build_model(f"""mdp
        module p x : [0..1]; [a] x=0 -> (x'=1); endmodule
        module q y : [0..2]; [a] y=0 -> (y'=1); [b] y=0 -> (y'=2); endmodule
        system {system} endsystem""")
    rows = list_rows(model)["x=0, y=0"]
    assert rows == {action: (0, {target: 1}) for action, target in expected.items()}


def test_only_what_can_happen_is_checked():
    model = build_model("""dtmc
        formula ratio = 2/x;
        module m x : [0..2];
          [] x=0 -> 0 : (x'=-5) + 1 : (x'=1);
          [] ratio=2 & x>0 -> (x-1) : (x'=9) + (2-x) : (x'=2);
          [blocked] true -> 0.3 : (x'=7);
        endmodule
        module n [blocked] false -> true; endmodule
        rewards x>0 : ratio; endrewards""")
    assert [row[""] for row in list_rows(model).values()] == [
        (0, {"x=1": 1}),
        (2, {"x=2": 1}),
        (1, {"x=2": 1}),
    ]


@pytest.mark.parametrize("flag", [True, "true", 1])
def test_constants_of_every_type_in_any_order(flag):
    text = """dtmc
        const int top = 2*half; const half; const bool is_on; prob q = 1/top;
        global far : int init -1000000;
        module m x : [0..top] init top; b : bool init is_on;
          [] b -> q : (b'=false) & (far'=-far) + 1-q : true;
        endmodule"""
    rows = list_rows(build_model(text, half=2, is_on=flag))
    start, end = "far=-1000000, x=4, b=true", "far=1000000, x=4, b=false"
    assert rows[start] == {"": (0, {start: Fraction(3, 4), end: Fraction(1, 4)})}


def test_init_block_is_solved_without_enumerating_all_combinations():
    variables = [f"x{index}" for index in range(40)]
    model = build_model(
        f"""dtmc module m {" ".join(f"{name} : [0..9];" for name in variables)} endmodule
        init x0<2 & {" & ".join(f"{name}=x0" for name in variables)} endinit"""
    )
    assert model.start_distribution.astype(float).tolist() == [0.5, 0.5]


@pytest.mark.parametrize("last_update", ["true", "(x'=x+5)"])
def test_a_deep_search_keeps_only_the_reachable_states(last_update):
    """Speculation visits the odd values too, where the second variant is out of range."""
    model = build_model(f"""dtmc module m x : [0..401];
        [] x<400 -> (x'=x+2); [] x=401 -> {last_update}; endmodule""")
    assert model.states == tuple(f"x={value}" for value in range(0, 401, 2))
    assert select_states(model, '"deadlock"') == ["x=400"]


def test_irrational_and_rounded_probabilities():
    template = "dtmc module m x : [0..1]; [] x=0 -> {} : (x'=1) + {} : true; endmodule"
    irrational = build_model(template.format("pow(0.5, 0.5)", "1-pow(0.5, 0.5)"))
    assert not irrational.mdp.exact
    assert list_rows(irrational)["x=0"][""][1]["x=1"] == pytest.approx(0.5**0.5, rel=1e-15)
    rounded = build_model(template.format("0.499999", "0.499999"))
    assert list_rows(rounded)["x=0"][""][1] == {"x=0": HALF, "x=1": HALF}


@pytest.mark.parametrize("max_listed_states", [0, 10])
def test_reward_structures_are_selected_by_name_or_number(max_listed_states, monkeypatch):
    monkeypatch.setattr(generator, "MAX_LISTED_STATES", max_listed_states)
    model = build_model(WALK, N=1, price=5 + max_listed_states)
    cost = [1, 5 + max_listed_states, 0]
    assert list_reward_names(model) == ["cost", "steps"]
    assert list_label_names(model) == ["home", "init", "deadlock"]
    assert select_rewards(model, None).tolist() == select_rewards(model, "cost").tolist() == cost
    assert select_rewards(model, "steps").tolist() == select_rewards(model, 2).tolist() == [1, 1, 0]
    by_steps = Model.from_document({**model.document, "reward_structure": "steps"})
    assert by_steps.mdp.rewards.tolist() == [1, 1, 0]
