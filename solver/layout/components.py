"""Layouts for one connected component, with adjacent states one unit apart.

A layout that requires a particular structure returns None for other graphs. States are numbered
from 0. `skeleton` has the undirected edges, and `digraph` their directions.
"""

from __future__ import annotations

import math

import networkx as nx
import numpy as np

from solver.layout.embedding import Points, get_edge_endpoints

MAX_ROW_LENGTH = 12
# The minimum distance between two states in a general layout.
MIN_DISTANCE = 0.9
LEAF_GAP = 0.7


def lay_out_path(skeleton: nx.Graph[int], digraph: nx.DiGraph[int], start: int) -> Points | None:
    """Lay out a path as one row, or as a serpentine if it exceeds MAX_ROW_LENGTH."""
    state_count = len(skeleton)
    if skeleton.number_of_edges() >= state_count or any(
        degree > 2 for _, degree in skeleton.degree
    ):
        return None
    distances = nx.single_source_shortest_path_length(skeleton, start)
    endpoints = [state for state, degree in skeleton.degree if degree < 2]
    first = min(endpoints, key=lambda end: (distances[end], digraph.out_degree(end) == 0))
    row_length = (
        state_count if state_count <= MAX_ROW_LENGTH else math.ceil(math.sqrt(2 * state_count))
    )
    row, column = np.divmod(_compute_ranks(skeleton, first), row_length)
    return np.column_stack([np.where(row % 2, row_length - 1 - column, column), row]).astype(
        np.float64
    )


def lay_out_cycle(skeleton: nx.Graph[int], digraph: nx.DiGraph[int], start: int) -> Points | None:
    """Lay out a cycle as a regular polygon with a horizontal base, clockwise from the left."""
    if any(degree != 2 for _, degree in skeleton.degree):
        return None
    state_count = len(skeleton)
    ranks = _compute_ranks(skeleton, start)
    if ranks[min(digraph.successors(start), default=start)] != 1:
        ranks = -ranks
    angle_step = 2 * math.pi / state_count
    angles = math.pi / 2 + angle_step * (0.5 + state_count // 4 + ranks)
    corners: Points = np.column_stack([np.cos(angles), np.sin(angles)])
    return corners / (2 * math.sin(angle_step / 2))


def lay_out_tree(skeleton: nx.Graph[int], digraph: nx.DiGraph[int], start: int) -> Points | None:
    """Lay out a tree in layers from left to right, each parent centred on its children."""
    if not nx.is_tree(skeleton):
        return None
    children = dict(nx.bfs_successors(skeleton, start))
    if not all(
        digraph.has_edge(parent, child) for parent in children for child in children[parent]
    ):
        return None
    depths = nx.single_source_shortest_path_length(skeleton, start)
    points = np.zeros((len(skeleton), 2))
    leaf_count = 0
    for state in nx.dfs_postorder_nodes(skeleton, start):
        if state in children:
            points[state] = depths[state], points[children[state], 1].mean()
        else:
            points[state] = depths[state], leaf_count * LEAF_GAP
            leaf_count += 1
    width, height = np.ptp(points, axis=0)
    stretch = max(1, 1.1 * height / width)
    return points * (stretch, 1) if stretch <= 2.5 else None


def lay_out_lattice(skeleton: nx.Graph[int], embedding: Points) -> Points | None:
    """Return integer positions, if each edge of `embedding` can be a unit step along an axis."""
    positions = embedding @ [1, 1j]
    tails, heads = get_edge_endpoints(skeleton, embedding)
    # Four times the angle is the same for all four directions of a grid.
    rotation = np.angle(np.exp(4j * np.angle((heads - tails) @ [1, 1j])).sum()) / 4
    cells = np.zeros(len(skeleton), dtype=complex)
    for parent, child in nx.bfs_edges(skeleton, 0):
        quarter_turns = round(
            (np.angle(positions[child] - positions[parent]) - rotation) / (math.pi / 2)
        )
        cells[child] = cells[parent] + 1j**quarter_turns
    points = np.column_stack([cells.real, cells.imag]).round()
    tails, heads = get_edge_endpoints(skeleton, points)
    unit_steps = (np.abs(heads - tails).sum(axis=1) == 1).all()
    return points if unit_steps and len(np.unique(points, axis=0)) == len(points) else None


def lay_out_general_graph(skeleton: nx.Graph[int], embedding: Points) -> Points:
    """Spread out `embedding`, and rotate it to be wide and to have many axis-aligned edges."""
    tails, heads = get_edge_endpoints(skeleton, embedding)
    edge_vectors = (heads - tails) @ [1, 1j]
    positions = _separate_positions(embedding @ [1, 1j] / np.median(np.abs(edge_vectors)))

    def score_rotation(angle: float) -> float:
        rotated = positions * np.exp(-1j * angle)
        on_axes = np.abs(np.sin(2 * (np.angle(edge_vectors) - angle))) < 0.1
        return round(float(on_axes.mean() - np.ptp(rotated.imag) / np.ptp(rotated.real)), 3)

    principal_angle = np.angle(((positions - positions.mean()) ** 2).sum()) / 2
    positions = positions * np.exp(
        -1j * max([principal_angle, *np.angle(edge_vectors[:200])], key=score_rotation)
    )
    return np.column_stack([positions.real, positions.imag])


def lay_out_block(embedding: Points) -> Points:
    """Arrange the states in rows and columns, in the order of `embedding`. For large models."""
    row_count = math.ceil(math.sqrt(len(embedding) / 2))
    column = embedding[:, 0].argsort(kind="stable").argsort() // row_count
    row = np.lexsort((embedding[:, 1], column)).argsort() % row_count
    return np.column_stack([column, row]).astype(float)


def _compute_ranks(skeleton: nx.Graph[int], first: int) -> np.ndarray:
    """Return each state's index in a traversal of a path or cycle from `first`."""
    return np.argsort(list(nx.dfs_preorder_nodes(skeleton, first)))


def _separate_positions(positions: np.ndarray) -> np.ndarray:
    """Separate complex `positions` closer than MIN_DISTANCE, then scale up if any remain so."""
    for _ in range(60):
        offsets = positions[:, None] - positions
        distances = np.abs(offsets) + np.eye(len(positions))
        positions = (
            positions
            + (offsets / distances * np.maximum(MIN_DISTANCE - distances, 0)).sum(axis=1) / 2
        )
    min_distance = (np.abs(positions[:, None] - positions) + np.eye(len(positions))).min()
    return np.asarray(positions * max(1, MIN_DISTANCE / min_distance))
