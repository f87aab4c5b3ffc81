"""Parsing of .npz archives with various array names and layouts."""

import io
import zipfile

import numpy as np
import pytest

from solver import ModelError, load, solve
from solver.formats.choices import ChoiceRequiredError
from solver.formats.files import import_model
from solver.formats.results import RecoverableModelError

# The forest of pymdptoolbox, and the values in its documentation.
P = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3])
R = np.array([[0, 0], [0, 1], [4, 2]])
EXPECTED_VALUES = [26.244, 29.484, 33.484]
R_BY_TRANSITION = np.repeat(R.T[:, :, np.newaxis], 3, axis=2)


def build_npz(*positional_arrays, **arrays):
    buffer = io.BytesIO()
    np.savez(buffer, *positional_arrays, **arrays)
    return buffer.getvalue()


def import_arrays(**arrays):
    return import_model(build_npz(**arrays), "model.npz")


@pytest.mark.parametrize(
    "arrays",
    [
        {"P": P, "R": R},
        {"T": P.astype(np.float32), "rewards": R.T, "Gamma": np.float32(0.9)},
        {"transitions": P, "r": R_BY_TRANSITION, "discount": [0.9]},
        {"P": P.transpose(1, 0, 2), "R": R_BY_TRANSITION.transpose(1, 0, 2)},
        {"P": P.transpose(1, 2, 0), "R": R},
        {"P": P.reshape(6, 3), "R": R.T.ravel(), "s_indices": [0, 1, 2] * 2, "beta": 0.9},
        {"P": P[0], "R": R[:, 0]},
    ],
)
def test_layouts_and_aliases_yield_same_values(arrays):
    assert solve(import_arrays(**arrays).model).values == pytest.approx(EXPECTED_VALUES)


def test_import_applies_names_and_flags_and_notes_unused_arrays():
    document, model = import_arrays(
        P=[[[0, 1], [0, 1]]], R=[3, 0], states=[b"in", b"out"], actions=["go"], terminal=[1], V=[0]
    )
    assert document["states"] == [{"name": "in", "reward": 3}, {"name": "out", "terminal": True}]
    assert document["transitions"] == [
        {"from": "in", "action": "go", "to": "out", "probability": 1}
    ]
    assert model.notes[0]["message"] == "These arrays were not used: V."


def test_invalid_probability_sum_is_recoverable():
    with pytest.raises(RecoverableModelError, match=r"add up to 1\.2"):
        import_arrays(P=[[0.5, 0.7], [0, 1]], R=[0, 0])


def build_header_only_npz(shape):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive, archive.open("P.npy", "w") as member:
        header = {"descr": "<f8", "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(member, header)
    return buffer.getvalue()


@pytest.mark.usefixtures("server_limits")
@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (build_npz(P=np.array([{}, {}]), R=R), "pickled"),
        (build_npz(P, R), "no array called P: it holds arr_0 and arr_1"),
        (build_npz(T=P, transitions=P), "could each be P"),
        (build_npz(P=P, R=[1, 2]), "R must have the shape"),
        (build_npz(P=P * np.nan, R=R), "no NaN"),
        (build_npz(P=P, R=R, states=["a", "a", "b"]), "2 different names among 3"),
        (build_npz(P=np.zeros((0, 3, 3)), R=R), "P is empty"),
        (build_npz(P=P, R=R)[:200], "not a complete .npz"),
        (build_header_only_npz((3, 3)), "damaged"),
        (build_header_only_npz((10**6, 10**6)), "limit is 256 MB"),
    ],
    ids=range(10),
)
def test_errors_report_cause(data, cause):
    with pytest.raises(ModelError, match=cause):
        import_model(data, "model.npz")


SQUARE_P = np.array([[[0.5, 0.5], [0.8, 0.2]], [[0, 1], [0.1, 0.9]]])
SQUARE_R = [[5, 10], [-1, 2]]


@pytest.mark.parametrize(
    ("arrays", "choices"),
    [
        ({"P": SQUARE_P, "R": SQUARE_R, "gamma": 0.99, "Q": np.zeros((2, 2))}, {}),
        ({"Q": SQUARE_P.transpose(1, 0, 2), "R": SQUARE_R, "beta": 0.99}, {}),
        ({"P": SQUARE_P.transpose(1, 2, 0), "R": SQUARE_R, "gamma": 0.99}, {}),
        (
            {"T": SQUARE_P.transpose(1, 0, 2), "R": SQUARE_R, "gamma": 0.99},
            {"axes": "action-second"},
        ),
        ({"P": SQUARE_P, "payoff": SQUARE_R, "gamma": 0.99}, {"array:payoff": "rewards"}),
        ({"P": SQUARE_P, "R": SQUARE_R, "delta": 0.99}, {"array:delta": "discount"}),
    ],
)
def test_equal_sizes_and_unknown_names_are_resolved_or_asked(arrays, choices, tmp_path):
    np.savez(path := tmp_path / "model.npz", **arrays)
    if choices:
        with pytest.raises(ChoiceRequiredError):
            load(path)
    assert solve(load(path, choices=choices)).values == pytest.approx([392.2991, 386.1607])


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        (np.float32([0.99, 0, 0.01]), [0.99, 0, 0.01]),
        ([0.0, 1.0, 0.0], [0, 1, 0]),
        (2.0, [0, 0, 1]),
        ([0, 2], [0.5, 0, 0.5]),
    ],
)
def test_start_is_a_distribution_a_mask_or_indices(start, expected):
    model = import_arrays(P=P, R=R, initial_distribution=start).model
    assert model.start_distribution.astype(float).tolist() == expected
