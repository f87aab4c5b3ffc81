"""Export to .npz, DOT, Cassandra's .mdp and a NumPy script preserves the model's values."""

import io
import itertools
import runpy
import subprocess
import xml.etree.ElementTree as ET

import numpy as np
import pytest

from solver import Model, evaluate, solve
from solver.formats.files import export_model, import_model
from tests.solver.documents import (
    build_document,
    build_model,
    build_slippery_grid,
    generate_small_document,
)

NAMES = [
    *("=1+1", "a_b & 50%", '"; x', "back\\slash\\", "two\nlines", "<b>", "&lt;", "%3", "\\N"),
    *("R = 5", " padded ", "node", "T", "uniform", "7", "_start", "go / +2", "γ→é", "a\rb", "'''"),
]


def generate_random_models(count):
    for seed in range(count):
        data = generate_small_document(seed, [0.9, 1, "1/3", 1][seed % 4])
        data["states"][0]["start"] = seed % 3 == 0
        yield Model.from_document(data)


def build_special_character_model():
    """Each name is a state and an action, and the last state is terminal."""
    rows = [
        (a, b, target, "1/2", "-1/3") for a, b in itertools.pairwise(NAMES) for target in (a, b)
    ]
    rows += [(name, "", NAMES[0], 1, -2) for name in NAMES[:-1]]
    states = [{"name": name, "reward": index / 10} for index, name in enumerate(NAMES)]
    return Model.from_document(build_document(rows, 0.9, states, title='"""\n$x <i>'))


@pytest.fixture(scope="module")
def solved_models():
    """Each model with its optimal result and its policy's result."""
    models = [*generate_random_models(16), build_special_character_model()]
    return [(model, solve(model), evaluate(model)) for model in models]


def export_and_import(original_model, extension):
    return import_model(export_model(original_model, extension).data, f"model.{extension}").model


def list_state_attributes(model):
    return [(state, model.graph.nodes[state]) for state in model.states]


def run_script(original_model, output_directory):
    script = output_directory / "values.py"
    script.write_bytes(export_model(original_model, "py").data)
    return runpy.run_path(str(script))


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("extension", ["dot", "npz"])
def test_round_trip_preserves_states_actions_and_values(extension, solved_models):
    for original_model, *results in solved_models:
        imported_model = export_and_import(original_model, extension)
        assert list_state_attributes(imported_model) == list_state_attributes(original_model)
        assert (imported_model.title, imported_model.objective) == (
            original_model.title,
            original_model.objective,
        )
        for compute_result, expected in zip((solve, evaluate), results, strict=True):
            actual = compute_result(imported_model)
            assert_close(actual.values, expected.values)
            assert actual.exact == expected.exact
        assert {s: set(q_by_action) for s, q_by_action in actual.q.items()} == {
            s: set(q_by_action) for s, q_by_action in expected.q.items()
        }


def test_cassandra_round_trip_preserves_optimal_values(solved_models):
    for original_model, optimum, _ in solved_models:
        values = solve(export_and_import(original_model, "mdp")).values
        assert_close(values[: len(original_model.states)], optimum.values)


def test_numpy_script_reproduces_values(tmp_path, solved_models):
    for original_model, optimum, policy_result in solved_models:
        actual = run_script(original_model, tmp_path)
        assert list(actual["states"]) == list(original_model.states)
        assert_close(actual["v_star"], optimum.values)
        assert_close(actual["v_pi"], policy_result.values)


def test_numpy_script_export_notes_nonfinite_values():
    unbounded_model = build_model([("A", "", "A", 1, 1), ("B", "", "end", 1, 3)], discount=1)
    (note,) = export_model(unbounded_model, "py").notes
    assert (note["code"], note["states"]) == ("not-computed", ["A"])


def test_value_iteration_on_exported_arrays_gives_optimal_values():
    """All rewards are negative, so a missing action with reward 0 would be optimal."""
    rows = [("A", "walk", "B", 1, -1), ("B", "pay", "end", 1, -4)]
    states = [{"name": "A", "reward": -1}, {"name": "B"}, {"name": "end", "reward": 2}]
    export_result = export_model(build_model(rows, 0.5, states=states), "npz")
    arrays = np.load(io.BytesIO(export_result.data))
    v = np.zeros(3)
    for _ in range(3):
        v = (arrays["R"] + arrays["discount"] * (arrays["P"] @ v).T).max(axis=1)
    assert v.tolist() == [-3.5, -3, 2]
    assert [note["code"] for note in export_result.notes] == ["missing-actions"]


def test_large_model_round_trips_as_sparse_npz(monkeypatch):
    monkeypatch.setattr("solver.formats.npz.writer.MAX_DENSE_ENTRIES", 10)
    for original_model in [
        *generate_random_models(12),
        Model.from_document(build_slippery_grid(3, 0.9)),
    ]:
        imported_model = export_and_import(original_model, "npz")
        assert list_state_attributes(imported_model) == list_state_attributes(original_model)
        assert_close(evaluate(imported_model).values, evaluate(original_model).values)
    assert "P_data" in np.load(io.BytesIO(export_model(original_model, "npz").data))


def test_export_notes_file_above_import_limit(monkeypatch):
    monkeypatch.setattr("solver.limits.TEXT_CHARACTERS.most", 10)
    assert [
        note["code"] for note in export_model(build_special_character_model(), "dot").notes
    ] == ["past-limit"]


def test_cassandra_export_notes_unsupported_features():
    rows = [("a b", "go", "end", 1, 1), ("a b", "stay", "a b", 1), ("c", "go", "c", 1)]
    states = [{"name": "a b"}, {"name": "c"}, {"name": "end", "reward": 5}]
    export_result = export_model(build_model(rows, states=states, policy={"a b": {"go": 1}}), "mdp")
    codes = ["left-out", "terminals", "expected-rewards", "missing-actions", "renamed"]
    assert [note["code"] for note in export_result.notes] == codes
    assert b"states: a_b c end end_3\n" in export_result.data


def test_graphviz_renders_names_verbatim():
    printable_names = [name for name in NAMES if name not in (" padded ", "a\rb")]
    dot = export_model(build_special_character_model(), "dot").data
    process = subprocess.run(["dot", "-Tsvg"], input=dot, capture_output=True, check=True)
    assert process.stderr == b""
    rendered_labels = {"node": set(), "edge": set()}
    for group in ET.fromstring(process.stdout).iterfind(".//{*}g/{*}g[@class]"):
        lines = [text.text for text in group.iterfind("{*}text")]
        rendered_labels[group.get("class")] |= {"\n".join(lines), "\n".join(lines[:-1])}
    assert rendered_labels["node"] >= set(printable_names)
    assert rendered_labels["edge"] >= set(printable_names[1:])
