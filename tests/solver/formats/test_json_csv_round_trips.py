"""JSON, CSV and TSV round trips preserve the model, including names with special characters."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import solver
from solver.examples import example, list_examples
from solver.formats.files import export_model, import_model
from tests.solver.documents import build_model, generate_small_document, load_example_model

SPECIAL_NAMES = [
    *("=1+1", "a_b & 50%", '"; x', "007", "7", "<b>", "'", "'=1", '\'"a"', "1.0", "-1", "@x"),
    *("a\tb", "a\r\nb", " a ", "---", "# a", "e\u0301", "é", "from", "to", "reward", "gamma=1"),
    *("a;b", "a|b", "[[1", "TRUE", "\ufeffa", "0", "1", "1/2"),
]  # fmt: skip
NAMES = st.sampled_from(SPECIAL_NAMES) | st.text(min_size=1, max_size=6).filter(str.strip)
REWARDS = st.floats(-1e9, 1e9) | st.sampled_from(["1/1234567", "1500", "0,5", "12.125", "7%"])


@st.composite
def generate_document(draw):
    document = generate_small_document(
        draw(st.integers(0, 10**6)), draw(st.sampled_from([0, "2/3", 0.9, 1]))
    )
    original_names = [state["name"] for state in document["states"]]
    names = st.lists(NAMES, min_size=len(original_names), max_size=len(original_names), unique=True)
    state_names = dict(zip(original_names, draw(names), strict=True))
    actions = draw(st.lists(NAMES | st.just(""), min_size=4, max_size=4, unique=True))
    action_names = dict(zip(["a", "b", "c", "on"], actions, strict=True))
    source_states, use_default_states = (
        {transition["from"] for transition in document["transitions"]},
        draw(st.booleans()),
    )
    for state in document["states"]:
        if use_default_states:
            state.pop("reward", None)
        else:
            state["terminal"] = state["name"] not in source_states and draw(st.booleans())
            state["start"] = draw(st.booleans())
        state["name"] = state_names[state["name"]]
    for transition in document["transitions"]:
        transition["from"], transition["to"] = (
            state_names[transition["from"]],
            state_names[transition["to"]],
        )
        transition["action"] = action_names[transition["action"]]
    for transition in document["transitions"][:1]:
        transition["reward"] = draw(REWARDS)
    document["policy"] = {
        state_names[name]: {action_names[choice]: weight for choice, weight in weights.items()}
        for name, weights in document["policy"].items()
    }
    return {**document, "title": draw(NAMES), "description": draw(NAMES)}


def extract_semantics(model):
    """Return every property of `model` that the solver uses, in exact numbers."""
    graph, document = model.graph, model.document
    terminal_flags = [bool(state.get("terminal")) for state in document["states"]]
    settings = graph.graph["discount"], model.objective, model.title, document.get("description")
    return (
        model.states,
        model.actions,
        terminal_flags,
        settings,
        dict(graph.nodes),
        dict(graph.edges),
    )


@given(generate_document())
@settings(max_examples=30, deadline=None, derandomize=True, database=None)
def test_round_trip_preserves_generated_model(document):
    original = solver.Model.from_document(document)
    assert import_model(export_model(original, "json").data).document == document
    data, notes = export_model(original, "csv")
    assert extract_semantics(import_model(data, "model.csv").model) == extract_semantics(original)
    assert notes == []
    assert extract_semantics(
        import_model(export_model(original, "tsv").data, "model.tsv").model
    ) == extract_semantics(original)


@pytest.mark.parametrize(
    "name",
    [entry["name"] for entry in list_examples() if "layout" in example(entry["name"])["model"]][
        ::4
    ],
)
def test_csv_round_trip_preserves_example_and_notes_omitted_layout(name):
    original = load_example_model(name)
    data, [note] = export_model(original, "csv")
    assert extract_semantics(import_model(data).model) == extract_semantics(original)
    assert note["message"].endswith("the layout.")


def test_csv_export_escapes_formulas_and_auto_converted_text():
    names = ["=1+1", "+a", "-a", "@a", "007", "1/2", "Mar-1", "true", '"; x', "<b>", "a_b & 50%"]
    data, _ = export_model(build_model([(name, "go", name, "3/3", "1/3") for name in names]), "csv")
    header, *rows = csv.reader(io.StringIO(data.decode()))
    assert header == ["from", "action", "to", "probability", "reward", "discount"]
    assert [row[0] for row in rows] == [f"'{name}" for name in names[:8]] + names[8:]
    assert rows[0] == ["'=1+1", "go", "'=1+1", "1", "0.3333333333333333", "0.9"]
