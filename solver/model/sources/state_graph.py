"""Converts between documents and networkx graphs with states as nodes and transitions as edges."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import networkx as nx
import numpy as np
from flint import fmpq

from solver.diagnostics import ModelError, make_diagnostic
from solver.document.numbers import read_number, to_fraction
from solver.document.schema import VERSION
from solver.model.graph import Graph, get_nonuniform_start

GRAPH_ATTRIBUTES = ("title", "description", "discount", "objective", "policy")
# Ignoring an attribute with one of these names would silently change the model.
ATTRIBUTE_SYNONYMS = {
    "probability": {"p", "pr", "prob", "proba", "probs", "probability", "probabilities"},
    "reward": {"r", "rew", "reward", "rewards", "cost", "costs", "payoff"},
    "action": {"action", "actions"},
}


def convert_graph_to_document(
    graph: "nx.Graph[Any]", discount: float | str | None
) -> dict[str, Any]:
    """Build a document from `graph`. An edge's `probability` defaults to its `weight`, if any."""
    if "document" in graph.graph:
        message = "This graph has nodes for actions. Use model.to_networkx(), not model.graph."
        raise ModelError([make_diagnostic("bad-shape", message)])
    for node, state in graph.nodes(data=True):
        _check_attribute_names(f"Node {node}", state, "reward")
    transitions = []
    for source, target, edge in graph.to_directed(as_view=True).edges(data=True):
        _check_attribute_names(f"Edge {source} → {target}", edge, *ATTRIBUTE_SYNONYMS)
        weight = {"probability": edge["weight"]} if "weight" in edge else {}
        action = {"action": str(edge["action"])} if "action" in edge else {}
        numbers = _select_json_attributes({**weight, **edge}, "probability", "reward")
        transitions.append({"from": str(source), **action, "to": str(target), **numbers})
    overrides = {} if discount is None else {"discount": discount}
    return {
        "format": "mdp",
        "version": VERSION,
        **_select_json_attributes({**graph.graph, **overrides}, *GRAPH_ATTRIBUTES),
        "states": [
            {"name": str(node), **_select_json_attributes(state, "reward", "terminal", "start")}
            for node, state in graph.nodes(data=True)
        ],
        "transitions": transitions,
    }


def build_state_graph(graph: Graph) -> "nx.MultiDiGraph[str]":
    """Return the model's `graph` without action nodes, and with standard Python numbers."""
    document = graph.graph["document"]
    graph_attributes = {
        **_select_json_attributes(document, *GRAPH_ATTRIBUTES),
        "discount": _to_python_number(graph.graph["discount"]),
    }
    states: nx.MultiDiGraph[str] = nx.MultiDiGraph(**graph_attributes)
    for node, state in graph.nodes(data=True):
        if isinstance(node, str):
            states.add_node(node, **state | {"reward": _to_python_number(state["reward"])})
    for node, probability in get_nonuniform_start(graph).items():
        states.nodes[node]["start"] = _to_python_number(probability)
    for pair, target, edge in graph.edges(data=True):
        for probability, reward in edge.get("outcomes", ()):
            numbers = {
                "probability": _to_python_number(probability),
                "reward": _to_python_number(reward),
            }
            states.add_edge(pair[0], target, None, action=pair[1], **numbers)
    return states


def _check_attribute_names(subject: str, attributes: Mapping[Any, Any], *keys: str) -> None:
    """Raise ModelError if `attributes` lacks one of `keys`, but has a synonym of it."""
    for key in keys:
        synonyms = [name for name in attributes if str(name).lower() in ATTRIBUTE_SYNONYMS[key]]
        if synonyms and key not in attributes:
            advice = " For costs, also set the graph's “objective” to “min”." * (key == "reward")
            message = f"{subject} has the attribute “{synonyms[0]}”. Name it “{key}”.{advice}"
            raise ModelError([make_diagnostic("unknown-key", message)])


def _select_json_attributes(attributes: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    """Return the `keys` of `attributes`, converted to JSON types."""
    selection = {key: attributes[key] for key in keys if key in attributes}
    for key, value in selection.items():
        if isinstance(value, np.floating):
            selection[key] = float(str(value))
        elif isinstance(value, np.generic):
            selection[key] = value.item()
        elif isinstance(value, Fraction):
            selection[key] = str(value)
    return selection


def _to_python_number(exact: fmpq) -> float | Fraction:
    """Return `exact` as a float if that round-trips, and otherwise as a Fraction."""
    is_lossless = read_number(float(exact)).value == exact
    return float(exact) if is_lossless else to_fraction(exact)
