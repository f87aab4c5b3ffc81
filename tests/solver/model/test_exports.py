"""A model taken into other code, as an environment, arrays or a file, keeps its values."""

import json
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import solver
from solver import Model
from solver.model.gymnasium_env import ModelEnv
from tests.servers import REPOSITORY_ROOT
from tests.solver.documents import build_model, generate_small_document, load_example_model

# A lacks "wait", and B lacks "go". At γ = 1/2, B costs 2 + 8/2 = 6, and A costs 1 + 3 + 6/2 = 7.
COST_ROWS = [("A", "go", "B", 1, 3), ("B", "wait", "end", 1, 2)]
COST_STATES = [
    {"name": "A", "reward": 1, "start": "1/4"},
    {"name": "B", "start": "3/4"},
    {"name": "end", "reward": 8, "terminal": True},
]


@pytest.fixture
def cost_model():
    return build_model(COST_ROWS, 0.5, states=COST_STATES, objective="min")


def iterate_table(table, discount):
    """Run value iteration as a student would, over every action and without a mask."""
    values = [0.0] * len(table)
    for _ in range(60):
        values = [
            max(
                sum(p * (r + discount * values[t] * (not done)) for p, t, r, done in outcomes)
                for outcomes in table[state].values()
            )
            for state in table
        ]
    return values


@pytest.mark.parametrize("seed", range(20))
def test_environment_and_arrays_keep_the_values(seed):
    model = Model.from_document(generate_small_document(seed, 0.5))
    expected, env = solver.solve(model).values, model.to_gymnasium()
    assert iterate_table(env.P, 0.5) == pytest.approx(model.sign * expected, abs=1e-9)
    restored = Model.from_gymnasium(env, 0.5)
    assert restored.states == model.states
    assert solver.solve(restored).values == pytest.approx(expected)
    assert solver.evaluate(restored).values == pytest.approx(solver.evaluate(model).values)
    from_arrays = Model.from_arrays(*model.to_arrays(), 0.5, objective=model.objective)
    assert solver.solve(from_arrays).values == pytest.approx(expected, abs=1e-6)


def test_steps_of_a_subclass_are_compared_with_the_table(cost_model):
    class LoggedEnv(ModelEnv):
        def step(self, action):
            actions.add(action)
            return super().step(action)

    actions, env = set(), LoggedEnv(**cost_model.to_gymnasium().spec.kwargs)
    assert solver.solve(Model.from_gymnasium(env, 0.5)).values == pytest.approx([7, 6, 8])
    assert actions == {0, 1}


def test_environment_passes_gymnasium_checks(cost_model):
    rules_model = Model.from_rules("state x in 0..2\naction a in 0..x\nnext x = x - a", 0.9)
    array_model = Model.from_arrays([[[0, 1], [0, 0]]], [1, 2], 0.9)
    for model in (cost_model, rules_model, array_model, load_example_model("grid-4x3")):
        with warnings.catch_warnings(action="error"):
            check_env(model.to_gymnasium())


def test_episode_returns_the_negated_cost(cost_model):
    env = cost_model.to_gymnasium()
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    starts = [env.reset(seed=seed)[0] for seed in range(400)]
    assert starts.count(0) == pytest.approx(100, abs=30)
    _, info = env.reset(seed=starts.index(0))
    assert info["action_mask"].tolist() == [1, 0]
    steps = [env.step(1)[:3] for _ in range(3)]
    assert steps == [(1, -4, False), (2, -2, False), (2, -8, True)]
    with pytest.raises(ValueError, match="action must be"):
        env.step(2)


def test_missing_gymnasium_is_reported(cost_model, monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(ImportError, match="pip install gymnasium"):
        cost_model.to_gymnasium()


def test_arrays_mark_missing_actions(cost_model):
    P, R = cost_model.to_arrays()
    assert cost_model.action_names == ("go", "wait")
    assert np.argwhere(P).tolist() == [[0, 0, 1], [1, 1, 2]]
    assert R.tolist() == [[4, np.inf], [np.inf, 2], [8, 8]]


@pytest.mark.parametrize("extension", ["mdp.json", "csv", "tsv", "npz", "dot", "mdp"])
def test_saved_file_keeps_the_values(cost_model, tmp_path, extension):
    cost_model.save(path := tmp_path / f"model.{extension}")
    assert solver.solve(solver.load(path)).values[:3] == pytest.approx([7, 6, 8])


def test_unknown_extension_leaves_the_file_alone(cost_model, tmp_path):
    (path := tmp_path / "model.xlsx").write_text("data")
    with pytest.raises(solver.ModelError, match="ends in none of"):
        cost_model.save(path)
    assert path.read_text() == "data"


def test_notebook_trains_an_agent_to_the_published_values():
    notebook = json.loads((REPOSITORY_ROOT / "docs/train_an_agent.ipynb").read_text())
    namespace = {}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), namespace)
    learned = dict(zip(namespace["model"].states, namespace["learned_values"], strict=True))
    # Silver's lecture 2 gives v* = 6, 8 and 10.
    assert [learned[f"Class {n}"] for n in (1, 2, 3)] == pytest.approx([6, 8, 10], abs=0.2)
