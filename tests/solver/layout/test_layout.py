"""Automatic layout: recognised graph structures, and the minimum distance between states."""

import math
import random
from itertools import pairwise, permutations

import networkx as nx
import numpy as np
import pytest
from scipy.spatial import KDTree

from solver.layout import place_states
from tests.solver.documents import FUZZ_FACTOR

# A state's diameter is 96, and a labelled edge needs about as much again.
MIN_DISTANCE = 150


def build_document(states, edges, start=None):
    return {
        "format": "mdp",
        "version": 1,
        "discount": 0.9,
        "states": [{"name": str(state), "start": state == start} for state in states],
        "transitions": [{"from": str(a), "to": str(b)} for a, b in edges],
    }


def build_grid_graph(rows, columns, walls=()):
    graph = nx.grid_2d_graph(rows, columns)
    graph.remove_nodes_from(walls)
    return list(graph), list(graph.to_directed().edges)


def compute_min_distance(positions):
    points = list(positions.values())
    return KDTree(points).query(points, k=2)[0][:, 1].min()


def assert_is_grid(positions, cells):
    spacing = positions["(0, 1)"][0] - positions["(0, 0)"][0]
    assert spacing >= MIN_DISTANCE
    assert positions == {str(cell): (cell[1] * spacing, cell[0] * spacing) for cell in cells}


def test_path_is_evenly_spaced_row_from_start():
    positions = place_states(build_document("cadb", pairwise("abcd"), start="a"))
    assert [positions[name] for name in "abcd"] == [(0, 0), (260, 0), (520, 0), (780, 0)]


def test_long_path_wraps_with_constant_spacing():
    positions = place_states(build_document(range(40), pairwise(range(40))))
    assert {math.dist(positions[str(a)], positions[str(b)]) for a, b in pairwise(range(40))} == {
        260
    }
    width, height = np.ptp(list(positions.values()), axis=0)
    assert height < width < 4 * height


@pytest.mark.parametrize("state_count", [3, 4, 5, 9])
def test_cycle_is_clockwise_polygon_with_leftmost_start(state_count):
    edges = [(state, (state - 1) % state_count) for state in range(state_count)]
    points = np.array(
        list(place_states(build_document(range(state_count), edges, start=1)).values())
    )
    radii = np.linalg.norm(points - points.mean(axis=0), axis=1)
    assert np.ptp(radii) < 25
    assert points[1, 0] == points[:, 0].min()
    (x1, y1), (x0, y0) = points[[1, 0]] - points.mean(axis=0)
    assert x1 * y0 - y1 * x0 > 0


@pytest.mark.parametrize(
    ("rows", "columns", "walls"),
    [(2, 2, []), (2, 6, []), (3, 4, [(1, 1)]), (5, 5, []), (10, 10, []), (20, 20, [])],
)
def test_grid_is_lattice_in_row_major_order(rows, columns, walls):
    cells, edges = build_grid_graph(rows, columns, walls)
    assert_is_grid(place_states(build_document(cells, edges)), cells)


def test_one_way_edges_do_not_distort_grid():
    cells, edges = build_grid_graph(3, 12)
    one_way_edges = [((2, column), (0, 0)) for column in range(1, 11)]
    assert_is_grid(place_states(build_document(cells, edges + one_way_edges)), cells)


def test_teleport_edge_does_not_distort_grid():
    cells, edges = build_grid_graph(5, 5)
    edges = [edge for edge in edges if edge[0] != (0, 1)] + [((0, 1), (4, 1))]
    assert_is_grid(place_states(build_document(cells, edges)), cells)


def test_root_with_two_leaves_uses_tree_layout():
    positions = place_states(build_document("abc", ["ab", "ac"]))
    assert positions["a"][0] < positions["b"][0] == positions["c"][0]


def test_tree_is_layered_left_to_right_with_centred_parents():
    positions = place_states(
        build_document(range(7), [(0, 1), (0, 2), (1, 3), (1, 4), (2, 5), (2, 6)])
    )
    x, y = np.array(list(positions.values())).T
    assert x[0] < x[1] == x[2] < x[3] == x[6]
    assert y[3] < y[1] < y[4] < y[0] < y[5] < y[2] < y[6]


def test_layout_accepts_invalid_models():
    assert place_states(build_document([], [])) == {}
    positions = place_states(build_document(["a", "a", "alone"], [("a", "a"), ("a", "unlisted")]))
    assert list(positions) == ["a", "alone", "unlisted"]
    assert compute_min_distance(positions) >= MIN_DISTANCE


@pytest.mark.parametrize("seed", range(5 * FUZZ_FACTOR))
def test_layout_is_deterministic_and_respects_min_distance(seed):
    rng = random.Random(seed)
    state_count = rng.randint(2, 30)
    edges = [rng.choices(range(state_count), k=2) for _ in range(rng.randint(0, 4 * state_count))]
    positions = place_states(build_document(range(state_count), edges))
    assert len(positions) == state_count
    assert compute_min_distance(positions) >= MIN_DISTANCE
    assert positions == place_states(build_document(range(state_count), edges))


@pytest.mark.parametrize("seed", range(4 * FUZZ_FACTOR))
def test_general_graph_is_landscape_with_start_on_left(seed):
    graph = nx.connected_watts_strogatz_graph(9, 4, 0.4, seed=seed)
    points = np.array(list(place_states(build_document(graph, graph.edges, start=4)).values()))
    width, height = np.ptp(points, axis=0)
    assert width >= height
    assert points[4, 0] <= width / 2 + 10


@pytest.mark.parametrize("edge_count", [0, 400, 2_000])
def test_large_layout_respects_min_distance(edge_count):
    graph = nx.gnm_random_graph(1_000, edge_count, seed=1, directed=True)
    positions = place_states(build_document(graph, graph.edges))
    assert len(positions) == 1_000
    assert compute_min_distance(positions) >= MIN_DISTANCE


@pytest.mark.parametrize("state_count", [4, 5, 8])
def test_dense_graph_fills_landscape_page(state_count):
    states = [f"s{index}" for index in range(state_count)]
    positions = place_states(build_document(states, list(permutations(states, 2))))
    width, height = np.ptp(list(positions.values()), axis=0)
    assert width / height == pytest.approx(1.6, abs=0.1)
