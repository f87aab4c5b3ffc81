"""Importing and exporting PRISM's files, and constants as parameters."""

import json
from fractions import Fraction

import pytest

import solver
from solver import Model, ModelError
from solver.endpoints import call_endpoint
from solver.examples import example
from solver.formats.files import export_model, import_files, import_model
from solver.formats.import_endpoint import import_file
from solver.generators import list_names
from solver.parameters.edits import delete_parameter, extract_parameter, rename_parameter
from tests.solver.prism.models import WALK, build_model, list_rows, select_states

PRISM_FILES = {
    "m.tra": "3 4 5\n0 0 1 0.5 flip\n0 0 2 0.5 flip\n0 1 2 1 pay\n1 0 1 1\n2 0 2 1\n",
    "m.lab": '0="init" 1="deadlock" 2="goal"\n0: 0\n2: 1 2\n',
    "m.srew": '# Reward structure "cost"\n# State rewards\n3 1\n1 7\n',
    "m.trew": '# Reward structure "cost"\n3 4 2\n0 0 1 4\n0 1 2 3\n',
}
STORM_FILES = {
    "m.tra": "mdp\n0 0 1 0.5\n0 0 2 0.5\n0 1 2 1\n1 0 1 1\n2 0 2 1\n",
    "m.lab": "#DECLARATION\ninit deadlock\ngoal\n#END\n0 init\n2 deadlock goal\n",
    "m.srew": "1 7\n",
    "m.trew": "0 0 1 4\n0 1 2 3\n",
}


def export_text(model: Model) -> str:
    return export_model(model, "prism").data.decode()


def import_texts(files: dict[str, str]) -> Model:
    return import_files([(name, text.encode()) for name, text in files.items()]).model


@pytest.mark.parametrize("filename", ["w.prism", "w.pm", "W.NM", "w.txt"])
def test_a_file_loads_by_extension_or_content(tmp_path, filename):
    (tmp_path / filename).write_bytes(WALK.replace("\n", "\r\n").encode("utf-8-sig"))
    model = solver.load(tmp_path / filename, parameters={"N": 2})
    assert model.parameters == {"p": Fraction(1, 2), "N": 2}
    assert (model.document["states"], model.states) == ([], ("x=0", "x=1", "x=2"))
    assert list_rows(model.with_parameters(p="1/4", price=9))["x=1"] == {
        "flip": (1, {"x=1": Fraction(3, 4), "x=2": Fraction(1, 4)}),
        "pay": (9, {"x=2": 1}),
    }


def test_constants_move_between_the_text_and_the_parameters():
    document = build_model(WALK, N=2).document
    assert "const double p; // The coin." in document["prism"]
    assert ("price", "constant", 4) in list_names(document)
    extracted, _ = extract_parameter(document, ["prism", "price"])
    assert extracted["parameters"]["price"] == {"value": 3, "min": 0, "max": 6, "step": 1}
    assert delete_parameter(extracted, "price") == document
    renamed = rename_parameter(document, "p", "flip")
    assert "[flip] x<N -> flip : (x'=x+1) + 1-flip : true;" in renamed["prism"]
    assert rename_parameter(renamed, "flip", "p") == document
    with pytest.raises(ModelError, match="declared twice"):
        rename_parameter(document, "p", "x")


def test_thresholds_and_formulas_apply_to_a_constant():
    document = build_model(WALK, 1, N=2).document | {"objective": "min"}
    model = Model.from_document(document)
    # Flipping costs 1/p a step, and paying costs 3.
    assert [entry.exact for entry in solver.find_thresholds(model, "p").thresholds] == [
        Fraction(1, 3)
    ]
    assert solver.solve_symbolic(model, optimal=True).values["x=0"] == "2/p"
    document["parameters"]["N"] |= {"min": 1, "max": 5}
    with pytest.raises(ModelError, match="N determines the states"):
        solver.find_thresholds(Model.from_document(document), "N")


def test_prism_text_is_exported_with_its_constants_and_settings():
    settings = {"objective": "min", "reward_structure": "steps", "labels": {"near": ["x=1"]}}
    model = Model.from_document(build_model(WALK, "2/3", N=2).document | settings)
    text = export_text(model)
    assert WALK.replace("N;", "N = 2;", 1) in text
    copy = build_model(text)
    assert (copy.mdp.discount, copy.objective) == (model.mdp.discount, "min")
    assert (list_rows(copy), select_states(copy, '"near"')) == (list_rows(model), ["x=1"])


@pytest.mark.parametrize(
    "name", ["dice-game", "student-mdp", "weather", "grid-4x3", "inventory", "queue-admission"]
)
def test_an_export_has_the_values_of_its_model(name):
    model = Model.from_document(example(name)["model"])
    copy = build_model(export_text(model))
    expected, actual = (
        solver.solve(entry).values[entry.start_distribution.astype(bool)] for entry in (model, copy)
    )
    assert sorted(actual) == pytest.approx(sorted(expected))


def test_names_cannot_change_the_meaning_of_an_export():
    names = ["init", "a\nendmodule", "MDPboard discount: 0", "ü"]
    model = Model.from_document(
        {
            "format": "mdp",
            "version": 1,
            "discount": 0.5,
            "title": names[2],
            "states": [{"name": name, "start": name == "init"} for name in names],
            "transitions": [{"from": "init", "action": n, "to": n, "reward": 1} for n in names],
            "labels": {'the "end"': ["ü"], "module": []},
        }
    )
    data, notes = export_model(model, "prism")
    copy = import_model(data).model
    assert solver.solve(copy).values[0] == 2
    assert select_states(copy, '"the_end"') == ["s=3"]
    assert "renamed" in [note["code"] for note in notes]


@pytest.mark.parametrize("files", [PRISM_FILES, STORM_FILES])
@pytest.mark.parametrize("filename", ["m.tra", "m.lab"])
def test_explicit_files_are_read_together(tmp_path, files, filename):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    model = solver.load(tmp_path / filename)
    assert model.mdp.rewards.tolist() == [2, 3, 7, 0]
    assert select_states(model, '"init"') == ["0"]
    assert select_states(model, '"goal" & "deadlock"') == ["2"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"m.lab": '0="init"\n9: 0'}, "line 2: the model has no state “9”"),
        ({"m.lab": '0="init"\n0: 4'}, "“4” is not declared"),
        ({"m.lab": ""}, "expected the labels"),
        ({"m.srew": "3 2\n1 7"}, "expected the sizes of 3 states and 1 rewards"),
        ({"m.srew": "1 x"}, "is not a number"),
        ({"m.srew": "1 2\n1 3"}, "given twice"),
        ({"m.trew": "0 0 0 4"}, "expected a transition of the model"),
        ({"m.srew": '# Reward structure "time"\n1 7'}, "another reward structure"),
        ({"n.tra": ""}, "cannot be read as one model"),
        ({"n.lab": ""}, "cannot be read as one model"),
    ],
)
def test_explicit_files_that_do_not_match_are_rejected(changes, message):
    with pytest.raises(ModelError, match=message):
        import_texts(PRISM_FILES | changes)


def test_an_upload_takes_parameters_and_several_files():
    assert import_file(WALK.encode(), "w.nm", None, "", '{"N": 2}').status == 200
    body = json.loads(import_file(WALK.encode(), "w.nm", None).data)
    assert body["problems"][0]["fixes"][0]["label"] == "Add a slider for N"
    assert "module walker" in body["model"]["prism"]
    (name, data), *others = ((name, text.encode()) for name, text in reversed(PRISM_FILES.items()))
    body = json.loads(import_file(data, name, None, "", "", others).data)
    assert body["model"]["labels"]["goal"] == ["2"]
    assert b".tra file" in import_file(data, name, None).data


def test_charts_show_the_fullest_slice_of_the_reachable_states():
    model = build_model("""dtmc module m x : [0..3]; y : [0..3]; on : bool;
        [] x<3 -> (x'=x+1) & (y'=y+1) & (on'=true); endmodule rewards true : 1; endrewards""")
    [trace] = solver.plot_states(solver.solve(model))["values"].data
    names = {name for row in trace.customdata for name in row if name}
    assert names == {f"x={value}, y={value}, on=true" for value in (1, 2, 3)}


def test_generation_lists_the_states_of_each_label_that_can_be_evaluated() -> None:
    text = WALK + 'label "undefined" = 1/x > 0; label "away" = x<N; label "never" = false;'
    response = call_endpoint("generate", {"model": build_model(text, N=2).document})
    assert response["states"] == ["x=0", "x=1", "x=2"]
    assert response["labels"] == {"home": [2], "away": [0, 1], "never": []}
