"""Lays out each connected component of a document, and packs the components on one page."""

from __future__ import annotations

import math

import networkx as nx
import numpy as np

from solver.document.schema import Document
from solver.layout.components import (
    lay_out_block,
    lay_out_cycle,
    lay_out_general_graph,
    lay_out_lattice,
    lay_out_path,
    lay_out_tree,
)
from solver.layout.embedding import Points, embed_force_directed, embed_pivot_mds

# The distance between adjacent centres: two radii, plus an action node and its label.
BASE_SPACING = 260
# Coordinates are rounded to multiples of this, so that nearly aligned states align.
SNAP_STEP = 20
# Force-directed layout is quadratic in the state count; larger models use Pivot MDS only.
MAX_FORCE_DIRECTED_STATES = 160
PAGE_ASPECT_RATIO = 1.6
# From this mean number of successors, an irregular layout is stretched to fill the page.
MIN_DENSE_OUT_DEGREE = 2


def place_states(document: Document) -> dict[str, tuple[float, float]]:
    """Compute a position for every state that `document` lists or uses in a transition.

    Paths become rows, cycles polygons, grids lattices and trees layers, with the start state on the
    left. The result is deterministic.

    Args:
        document: The document. Its model need not be valid.

    Returns:
        The centre (x, y) of each state by name, with y increasing downwards.
    """
    declared_names = [state["name"] for state in document["states"]]
    endpoints = [(transition["from"], transition["to"]) for transition in document["transitions"]]
    names = list(dict.fromkeys([*declared_names, *(name for pair in endpoints for name in pair)]))
    state_indices = {name: index for index, name in enumerate(names)}
    starts = {state_indices[state["name"]] for state in document["states"] if state.get("start")}

    digraph: nx.DiGraph[int] = nx.DiGraph()
    digraph.add_nodes_from(range(len(names)))
    digraph.add_edges_from((state_indices[a], state_indices[b]) for a, b in endpoints if a != b)

    components = sorted(sorted(component) for component in nx.weakly_connected_components(digraph))
    layouts = [
        _lay_out_component(
            _extract_component(digraph, component),
            start=next((index for index, state in enumerate(component) if state in starts), 0),
            use_forces=len(names) <= MAX_FORCE_DIRECTED_STATES,
        )
        for component in components
    ]
    spacing = _compute_spacing(document, len(names))
    centres = {
        state: (
            SNAP_STEP * round(x * spacing / SNAP_STEP),
            SNAP_STEP * round(y * spacing / SNAP_STEP),
        )
        for component, points in zip(components, _pack_components(layouts), strict=True)
        for state, (x, y) in zip(component, points.tolist(), strict=True)
    }
    return {name: centres[index] for index, name in enumerate(names)}


def _extract_component(digraph: nx.DiGraph[int], component: list[int]) -> nx.DiGraph[int]:
    local_indices = {state: index for index, state in enumerate(component)}
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(len(component)))
    graph.add_edges_from((local_indices[a], local_indices[b]) for a, b in digraph.edges(component))
    return graph


def _lay_out_component(digraph: nx.DiGraph[int], start: int, use_forces: bool) -> Points:
    skeleton = _build_skeleton(digraph)
    # A root with two leaves is also a path, but is clearer as a tree.
    is_branching_root = digraph.in_degree(start) == 0 and digraph.out_degree(start) > 1
    for lay_out in (
        (lay_out_tree, lay_out_path, lay_out_cycle)
        if is_branching_root
        else (lay_out_path, lay_out_cycle, lay_out_tree)
    ):
        if (points := lay_out(skeleton, digraph, start)) is not None:
            return points
    embedding = embed_force_directed(skeleton) if use_forces else embed_pivot_mds(skeleton)
    if (points := lay_out_lattice(skeleton, embedding)) is not None:
        return _orient_layout(points, start)
    if not use_forces:
        return _orient_layout(lay_out_block(embedding), start)
    # The graph is not a lattice, so include the edges that the skeleton omits.
    undirected = digraph.to_undirected()
    if undirected.size() != skeleton.size():
        embedding = embed_force_directed(undirected)
    points = _orient_layout(lay_out_general_graph(undirected, embedding), start)
    is_dense = digraph.size() >= MIN_DENSE_OUT_DEGREE * len(digraph)
    return _widen_to_page(points) if is_dense else points


def _widen_to_page(points: Points) -> Points:
    """Stretch `points` horizontally to PAGE_ASPECT_RATIO, which gives labels the unused width."""
    width, height = np.ptp(points, axis=0)
    widened: Points = points * (max(1, PAGE_ASPECT_RATIO * height / width), 1)
    return widened


def _build_skeleton(digraph: nx.DiGraph[int]) -> nx.Graph[int]:
    """Return the undirected graph that determines the layout.

    It omits one-way edges across a region of two-way edges, such as a fall from a cliff or a
    teleport, because they would distort that region.
    """
    regions = list(nx.connected_components(digraph.to_undirected(reciprocal=True)))
    region_by_state = {state: states for states in regions for state in states}

    def is_shortcut(a: int, b: int) -> bool:
        if len(region_by_state[a]) == 1:
            return (
                len(region_by_state[b]) > 1
                and len(region_by_state[b].intersection(digraph.pred[a])) > 1
            )
        return b in region_by_state[a] and not digraph.has_edge(b, a)

    skeleton: nx.Graph[int] = nx.empty_graph(len(digraph))
    skeleton.add_edges_from(edge for edge in digraph.edges if not is_shortcut(*edge))
    return skeleton


def _orient_layout(points: Points, start: int) -> Points:
    """Choose among the 8 rotations and reflections: landscape, `start` left, reading order."""

    def compute_penalty(candidate: Points) -> tuple[bool, bool, int, int]:
        width, height = np.ptp(candidate, axis=0)
        rightwards, downwards = np.sign(np.diff(candidate, axis=0).round(3)).sum(axis=0)
        return height > width + 0.01, candidate[start, 0] > 0.01, -rightwards, -downwards

    centred = points - (points.min(axis=0) + points.max(axis=0)) / 2
    flips = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
    candidates: list[Points] = [
        candidate * flip for candidate in (centred, centred[:, ::-1]) for flip in flips
    ]
    return min(candidates, key=compute_penalty)


def _pack_components(layouts: list[Points]) -> list[Points]:
    """Pack the components left to right, in rows that fill a landscape page."""
    sizes = [np.ptp(points, axis=0) + 1 for points in layouts]
    page_width = math.sqrt(PAGE_ASPECT_RATIO * sum(size.prod() for size in sizes))
    packed = []
    left = top = bottom = 0.0
    for points, (width, height) in zip(layouts, sizes, strict=True):
        if left >= page_width:
            left, top = 0.0, bottom
        packed.append(points - points.min(axis=0) + (left, top))
        left += width
        bottom = max(bottom, top + height)
    return packed


def _compute_spacing(document: Document, state_count: int) -> int:
    """Return the state spacing, which grows with edge density, branching and name length."""
    transitions = document["transitions"]
    density = min(len(transitions) / max(state_count, 1), 12)
    max_name_length = min(
        max((len(transition.get("action", "")) for transition in transitions), default=0), 20
    )
    actions = {
        (transition["from"], transition["action"])
        for transition in transitions
        if transition.get("action")
    }
    branching = 0 < len(actions) < len(transitions)
    extra_spacing = 60 * branching + 30 * max(density - 3, 0) + 6 * max(max_name_length - 10, 0)
    return BASE_SPACING + SNAP_STEP * round(extra_spacing / SNAP_STEP)
