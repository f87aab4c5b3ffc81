"""Sensitivity of the dice game, whose optimal value is max(4/(1 − p), payout)."""

import json

import numpy as np
import pytest
from plotly.graph_objects import Figure
from typer.testing import CliRunner

from mdpsite.command import app
from solver import Model, compute_tornado, map_policies, sweep_parameter
from tests.solver.documents import build_dice_document, build_model, post_request

DICE = Model.from_document(build_dice_document())


def test_sweep_follows_derived_parameters_and_marks_thresholds():
    sweep = sweep_parameter(DICE, "p")
    assert sweep.values[:, 0] == pytest.approx(np.maximum(4 / (1 - sweep.points), 10))
    assert [shape.x0 for shape in sweep.figures()["values"].layout.shapes] == [0.6]
    # The uniform policy has v = (4 + pv)/2 + 5.
    uniform = sweep_parameter(DICE, "p", optimal=False)
    assert uniform.values[:, 0] == pytest.approx(14 / (2 - uniform.points))


def test_sweep_leaves_gaps_for_invalid_models_and_infinite_values():
    document = build_dice_document()
    document["parameters"]["p"]["max"] = 2
    response = post_request("parameter_sweep", document, parameter="p")[1]
    values = dict(zip(response["points"], response["values"], strict=True))
    assert [values[point][0] for point in (0.5, 1, 2)] == [10, "inf", "undefined"]
    assert Figure(response["charts"]["values"]).data[0].y[-1] is None


def test_policy_map_matches_the_boundary():
    policy_map = map_policies(DICE, "p", "payout")
    stays = np.array([policy["actions"]["in"] == ["stay"] for policy in policy_map.policies])
    expected = 4 / (1 - policy_map.x_values) > policy_map.y_values[:, np.newaxis]
    assert (stays[policy_map.indices] == expected).all()
    assert {trace.name for trace in policy_map.figures()["policies"].data} >= {
        "in: stay",
        "in: quit",
    }


def test_tornado_orders_parameters_by_their_effect():
    tornado = compute_tornado(DICE)
    ends = [(bar["lowest"]["value"], bar["highest"]["value"]) for bar in tornado.bars]
    assert [bar["parameter"] for bar in tornado.bars] == ["p", "payout"]
    assert [tornado.baseline, *np.ravel(ends)] == pytest.approx([12, 10, 80, 12, 20])
    assert tornado.figures()["tornado"].layout.yaxis.categoryarray == ("payout", "p")


def test_tornado_finds_an_interior_extreme_through_the_start_distribution():
    states = [{"name": "a", "reward": "4 - 4x", "start": "x"}, {"name": "b", "start": True}]
    model = build_model([], states=states, parameters={"x": {"value": 0, "min": 0, "max": 1}})
    assert compute_tornado(model).bars[0]["highest"] == {"parameter_value": 0.5, "value": 1}


@pytest.mark.parametrize(
    ("name", "options", "code"),
    [
        ("policy_map", {"x": "p", "y": "p"}, "bad-parameter"),
        ("policy_map", {"x": "p", "y": "q"}, "no-range"),
        ("parameter_sweep", {"parameter": "z"}, "unknown-parameter"),
        ("tornado", {"state": "out"}, "unknown-state"),
        ("tornado", {"parameters": {"p": 1}}, "not-finite"),
    ],
)
def test_invalid_request_names_its_cause(name, options, code):
    status, response = post_request(name, build_dice_document(), **options)
    assert (status, response["problems"][0]["code"]) == (400, code)


@pytest.mark.parametrize(
    ("command", "arguments", "expected"),
    [
        ("thresholds", ["p", "--set", "payout=8"], "p = 1/2  in: quit → stay"),
        ("symbolic", ["--optimal"], "v(in) = 4/(1 - p)"),
        ("symbolic", ["--optimal", "--latex"], r"\frac{4}{1 - p}"),
        ("sensitivity", [], "p moves it most, from 10 to 80"),
        ("sensitivity", ["p"], "v(in) is 10 at p = 0, and 80 at p = 0.95"),
        ("sensitivity", ["p", "payout", "--json"], '"label":"in: stay"'),
    ],
)
def test_command_prints_result(tmp_path, command, arguments, expected):
    path = tmp_path / "dice.json"
    path.write_text(json.dumps(build_dice_document()))
    assert expected in CliRunner().invoke(app, [command, str(path), *arguments]).stdout


def test_command_writes_chart(tmp_path):
    path, chart_path = tmp_path / "dice.json", tmp_path / "chart.html"
    path.write_text(json.dumps(build_dice_document()))
    assert (
        CliRunner().invoke(app, ["sensitivity", str(path), "--chart", str(chart_path)]).exit_code
        == 0
    )
    assert "Value from the start" in chart_path.read_text()
