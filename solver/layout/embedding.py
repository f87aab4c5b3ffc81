"""Embeds a connected graph in the plane, so that distances approximate path lengths."""

from __future__ import annotations

import networkx as nx
import numpy as np
from numpy.typing import NDArray

# Row i is the position of node i.
Points = NDArray[np.float64]

PIVOT_COUNT = 16
# Graphs with at most this many edges get random restarts, to reduce edge crossings.
MAX_EDGES_FOR_RESTARTS = 40
RESTART_COUNT = 8


def embed_pivot_mds(graph: nx.Graph[int]) -> Points:
    """Embed by Pivot MDS (Brandes and Pich): the two principal axes of the pivot distances."""
    columns = []
    pivot_distances = np.full(len(graph), np.inf)
    for _ in range(min(PIVOT_COUNT, len(graph))):
        lengths = nx.single_source_shortest_path_length(graph, int(pivot_distances.argmax()))
        columns.append(np.array([lengths[node] for node in graph], dtype=float))
        pivot_distances = np.minimum(pivot_distances, columns[-1])
    squares = np.column_stack(columns) ** 2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1, keepdims=True) + squares.mean()
    axes, weights, _ = np.linalg.svd(centred, full_matrices=False)
    points: Points = axes[:, :2] * np.sqrt(weights[:2] / weights[0])
    return points


def embed_force_directed(graph: nx.Graph[int]) -> Points:
    """Embed by Kamada-Kawai from the Pivot MDS positions, with random restarts if edges cross."""
    rng = np.random.default_rng(0)
    shape = (len(graph), 2)
    # Add noise: nodes with equal pivot distances coincide, and springs cannot separate them.
    best = _run_kamada_kawai(
        graph, embed_pivot_mds(graph) * np.sqrt(len(graph)) + rng.normal(0, 0.01, shape)
    )
    for _ in range(RESTART_COUNT if graph.number_of_edges() <= MAX_EDGES_FOR_RESTARTS else 0):
        if _count_crossings(graph, best) == 0:
            break
        candidate = _run_kamada_kawai(graph, rng.normal(0, 1, shape))
        best = min(best, candidate, key=lambda points: _count_crossings(graph, points))
    return best


def get_edge_endpoints(graph: nx.Graph[int], points: Points) -> tuple[Points, Points]:
    """Return the positions of the tails and of the heads of all edges."""
    edges = np.array(graph.edges)
    return points[edges[:, 0]], points[edges[:, 1]]


def _run_kamada_kawai(graph: nx.Graph[int], initial_points: Points) -> Points:
    positions = nx.kamada_kawai_layout(graph, pos=dict(enumerate(initial_points)))
    return np.array([positions[node] for node in graph])


def _count_crossings(graph: nx.Graph[int], points: Points) -> int:
    tails, heads = get_edge_endpoints(graph, points)
    normals = (heads - tails) @ [[0, 1], [-1, 0]]
    offsets = (normals * tails).sum(axis=1, keepdims=True)
    # Entry [i, j] is True if the endpoints of edge j lie on opposite sides of edge i.
    straddles = (normals @ tails.T - offsets) * (normals @ heads.T - offsets) < -1e-9
    return int((straddles & straddles.T).sum()) // 2
