"""The q-values of a run's steps: those that gave the values, or the one-step lookahead."""

from itertools import islice

import numpy as np
import pytest

from solver import Model
from solver.examples import example
from solver.methods.iteration.endpoint import handle_steps
from solver.methods.iteration.run import Run
from solver.methods.iteration.stepping import steps

# CS188's Q_1 to Q_3 at γ = 0.5: cool/slow, cool/fast, warm/slow, warm/fast.
RACING_CAR_Q = {1: [1, 2, 1, -10], 2: [2, 2.75, 1.75, -10], 3: [2.375, 3.125, 2.125, -10]}


def request_racing_car_step(first, **settings):
    request = {"model": example("racing-car")["model"], "algorithm": "value_iteration", "q": True}
    return handle_steps({**request, "first": first, **settings})["steps"][0]


def list_q_values(step):
    return [step["q"][state][action] for state in ("cool", "warm") for action in ("slow", "fast")]


@pytest.mark.parametrize("index", RACING_CAR_Q)
def test_q_index_follows_cs188(index):
    backed_up = request_racing_car_step(index, lookahead=False)
    lookahead = request_racing_car_step(index - 1)
    for step in (backed_up, lookahead):
        assert list_q_values(step) == RACING_CAR_Q[index]
        assert step["q_indices"]["cool"] == index
    assert backed_up["caption"].endswith(f"with q_{index}.")
    assert lookahead["caption"].endswith(f"with the lookahead q_{index}.")


def test_state_keeps_its_previous_q_until_its_backup():
    step = request_racing_car_step(4, lookahead=False, backups=True)
    assert list_q_values(step) == RACING_CAR_Q[2][:2] + RACING_CAR_Q[1][2:]
    assert (step["q_indices"]["cool"], step["q_indices"]["warm"]) == (2, 1)


@pytest.mark.parametrize("name", ["student-mdp", "drone", "grid-4x3"])
@pytest.mark.parametrize("algorithm", ["value_iteration", "policy_evaluation"])
@pytest.mark.parametrize("order", ["synchronous", "in_place"])
@pytest.mark.parametrize("backups", [False, True])
def test_q_values_give_the_displayed_values(name, algorithm, order, backups):
    model = Model.from_document(example(name)["model"])
    run = Run(model, algorithm, order, {model.states[1]: 3})
    first_rows = model.mdp.first_row[:-1]
    for step in islice(steps(run, backups=backups, lookahead=False), 25):
        if algorithm == "value_iteration":
            expected = model.sign * np.maximum.reduceat(model.sign * step.q, first_rows)
            best_states = model.mdp.row_states[step.highlighted_rows]
            assert step.q[step.highlighted_rows] == pytest.approx(step.values[best_states])
        else:
            expected = np.add.reduceat(model.weights.astype(float) * step.q, first_rows)
        assert step.values == pytest.approx(expected)
