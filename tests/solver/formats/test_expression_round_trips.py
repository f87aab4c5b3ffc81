"""Expressions and parameters survive tables and DOT. Other formats get their values."""

import pytest

from solver import Model, ModelError, evaluate
from solver.formats.files import export_model, import_model
from tests.solver.documents import build_dice_document, build_model, generate_parametric_document

MODELS = [
    *(Model.from_document(generate_parametric_document(seed, "x/2")) for seed in range(6)),
    build_model(
        [
            ("A", "a", "A", "x", "1 - eps"),
            ("A", "a", "B", None, "-x"),
            ("A", "b", "B", 1, "1/2/30"),
        ],
        "γ",
        states=[{"name": "A", "start": "x"}, {"name": "B", "reward": "min(x, 1)", "start": True}],
        policy={"A": {"a": "x", "b": "1 - x"}},
        parameters={"x": {"value": 0.5}, "eps": {"value": "x^2"}, "γ": {"value": 0.9, "max": 1}},
    ),
]


@pytest.mark.parametrize("format_name", ["csv", "tsv", "dot"])
@pytest.mark.parametrize("model", MODELS)
def test_round_trip_keeps_the_dependence_on_parameters(model, format_name):
    data, notes = export_model(model, format_name)
    imported_model = import_model(data, f"model.{format_name}").model
    assert (imported_model.document["parameters"], notes) == (model.document["parameters"], [])
    for value in (0, 0.8):
        actual, expected = imported_model.with_parameters(x=value), model.with_parameters(x=value)
        assert evaluate(actual).exact == evaluate(expected).exact
        assert list(actual.start_distribution) == list(expected.start_distribution)


@pytest.mark.parametrize("format_name", ["npz", "mdp"])
def test_other_format_gets_values_with_a_note(format_name):
    model = Model.from_document(build_dice_document())
    data, notes = export_model(model, format_name)
    assert any("their values are used" in note["message"] for note in notes)
    assert evaluate(import_model(data, f"model.{format_name}").model).values[0] == pytest.approx(
        10.5
    )


def test_undeclared_name_in_a_table_is_set_or_reported():
    data = b"from,to,probability,reward\nA,A,p,1\nA,B,1-p,1\n"
    assert evaluate(import_model(data, "a.csv", 1, parameters={"p": 0.75}).model).exact["A"] == 4
    with pytest.raises(ModelError) as error:
        import_model(data, "a.csv")
    assert error.value.problems[0]["fixes"][0]["label"] == "Add a slider for p"
