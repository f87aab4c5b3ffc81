"""A start distribution is validated, used by every method, and kept by every format."""

from fractions import Fraction

import pytest

import solver
from solver import Model, ModelError
from solver.formats.files import export_model, import_model
from tests.solver.documents import build_model, get_note_codes

# v(rich) = 1 / (1 − 0.9) = 10, and v(poor) = v(spare) = 0.
ROWS = [("poor", "stay", "poor", 1), ("rich", "stay", "rich", 1, 1), ("spare", "stay", "spare", 1)]


def build_start_model(*marks):
    states = [{"name": row[0], "start": mark} for row, mark in zip(ROWS, marks, strict=True)]
    return build_model(ROWS, states=states)


def list_start_probabilities(model):
    return [Fraction(str(probability)) for probability in model.start_distribution]


@pytest.mark.parametrize(
    ("marks", "expected", "codes"),
    [
        ((0.01, "99%", False), ["1/100", "99/100", 0], []),
        ((True, "1/2", True), ["1/4", "1/2", "1/4"], []),
        ((0, 1, False), [0, 1, 0], []),
        ((True, 1, False), [0, 1, 0], ["nothing-left"]),
        ((0.333, 0.333, 0.333), ["1/3"] * 3, ["rescaled"]),
        ((False, False, False), ["1/3"] * 3, []),
    ],
)
def test_start_probabilities_follow_the_rule_on_sums(marks, expected, codes):
    model = build_start_model(*marks)
    assert list_start_probabilities(model) == list(map(Fraction, expected))
    assert get_note_codes(model) == codes


@pytest.mark.parametrize(
    ("marks", "message"),
    [
        ((0.5, 0.7, False), "The start probabilities add up to 1.2, not 1."),
        ((0, False, False), "The start probabilities add up to 0, not 1."),
        ((-0.5, True, False), "In state poor, the start probability is -0.5, but cannot be"),
        (([], True, False), "In state poor, the start probability must be true, false or a"),
    ],
)
def test_invalid_start_has_one_problem(marks, message):
    with pytest.raises(ModelError) as raised:
        build_start_model(*marks)
    (problem,) = raised.value.problems
    assert problem["message"].startswith(message)


def test_methods_weight_states_by_start_probability():
    model = build_start_model(0.01, 0.99, False)
    returns = solver.sample_returns(model, episodes=400)
    assert returns.exact == pytest.approx(9.9)
    assert returns.mean == pytest.approx(9.9, abs=0.2)
    assert solver.sample_returns(model, episodes=1, anywhere=True).exact == pytest.approx(10 / 3)
    learning = solver.q_learning(model, episodes=5)
    assert (learning.exact_at_start, learning.route[0]) == (pytest.approx(9.9), "rich")
    assert solver.analyse_chain(model).long_run.astype(float).tolist() == [0.01, 0.99, 0]
    assert float(solver.linear_program(model).primal_objective) == pytest.approx(9.9)
    assert r"\Pr(S_0 = \text{rich}) = 0.99" in solver.write_out(model).latex


@pytest.mark.parametrize("marks", [(0.01, 0.99, False), (True, "1/3", 0), (True, False, True)])
@pytest.mark.parametrize("format_name", ["json", "csv", "tsv", "npz", "dot", "mdp", "networkx"])
def test_round_trip_preserves_start_distribution(format_name, marks):
    model = build_start_model(*marks)
    if format_name == "networkx":
        copy = Model.from_networkx(model.to_networkx())
    else:
        copy = import_model(export_model(model, format_name).data, f"model.{format_name}").model
    assert list_start_probabilities(copy) == list_start_probabilities(model)
