"""Classifies the nodes of a DOT graph as states, actions, start markers or captions."""

from collections import defaultdict

from solver.diagnostics import format_list
from solver.formats.choices import make_question, require_choice
from solver.formats.dot.labels import LabelError, parse_labels
from solver.formats.dot.parser import Diagram, Edge

BORDERLESS_SHAPES = {"none", "plain", "plaintext", "note"}
ACTION_SHAPES = {"box", "rect", "rectangle", "square", "diamond"}
START_WORDS = {"start", "init", "initial", "begin"}


class NodeRoles:
    """The role of each node of `diagram`, given its visible `edges`.

    Attributes:
        start_markers: Points, and blank or invisible nodes, that have only outgoing edges.
        captions: Nodes without a border and without edges.
        actions: Points between states, or else `inferred_actions`.
        inferred_actions: The nodes of one shape or colour, if they alternate with the others.
        states: All other nodes.
        outgoing: The edges by source node.
    """

    def __init__(self, diagram: Diagram, edges: list[Edge]) -> None:
        self._nodes = diagram.nodes
        self._edges = edges
        self.outgoing: dict[str, list[Edge]] = defaultdict(list)
        self._incoming: dict[str, list[Edge]] = defaultdict(list)
        for edge in edges:
            self.outgoing[edge.source].append(edge)
            self._incoming[edge.target].append(edge)
        self._has_visible_label = any(node.get("label") != "" for node in self._nodes.values())
        self._has_border = any(
            node.get("shape") not in BORDERLESS_SHAPES for node in self._nodes.values()
        )
        self.start_markers = {node for node in self._nodes if self._is_start_marker(node)}
        self.captions = [node for node in self._nodes if self._is_caption(node)]
        explicit_actions = {node for node in self._nodes if self._is_marked_action(node)}
        self.inferred_actions = set() if explicit_actions else self._infer_action_nodes()
        self.actions = explicit_actions | self.inferred_actions
        non_states = {*self.start_markers, *self.captions, *self.actions}
        self.states = [node for node in self._nodes if node not in non_states]

    def _is_point_or_invisible(self, node: str) -> bool:
        attributes = self._nodes[node]
        return attributes.get("shape") == "point" or "invis" in attributes.get("style", "")

    def _is_start_marker(self, node: str) -> bool:
        if self._incoming[node] or not self.outgoing[node]:
            return False
        attributes = self._nodes[node]
        label = attributes.get("label", node).strip().lower()
        is_borderless = attributes.get("shape") in BORDERLESS_SHAPES
        has_unlabelled_edges = all(
            edge.label.strip().lower() in {"", *START_WORDS} for edge in self.outgoing[node]
        )
        is_blank = not label and (
            is_borderless or (has_unlabelled_edges and self._has_visible_label)
        )
        return (
            self._is_point_or_invisible(node)
            or is_blank
            or (
                (has_unlabelled_edges or self._has_border)
                and is_borderless
                and label in START_WORDS
            )
        )

    def _is_caption(self, node: str) -> bool:
        is_isolated = not self._incoming[node] and not self.outgoing[node]
        has_state_attributes = not {"reward", "start", "terminal"}.isdisjoint(self._nodes[node])
        return (
            is_isolated
            and not has_state_attributes
            and (
                self._is_point_or_invisible(node)
                or self._nodes[node].get("shape") in BORDERLESS_SHAPES
            )
        )

    def _is_marked_action(self, node: str) -> bool:
        attributes = self._nodes[node]
        is_intermediate = bool(self._incoming[node] and self.outgoing[node])
        return is_intermediate and (
            attributes.get("shape") == "point" or attributes.get("type") == "action"
        )

    def _infer_action_nodes(self) -> set[str]:
        """Infer action nodes: those of one style, if the graph is bipartite by that style."""
        edges = [edge for edge in self._edges if edge.source not in self.start_markers]
        starts = {edge.target for marker in self.start_markers for edge in self.outgoing[marker]}
        targets = {edge.target for edge in edges} - starts
        outcome_edge = next((edge for edge in edges if _is_outcome_edge(edge)), None)
        box_nodes = (
            node for node in self._nodes if self._nodes[node].get("shape") in ACTION_SHAPES
        )
        sample_node = (
            outcome_edge.source
            if outcome_edge
            else next((n for n in box_nodes if self.outgoing[n]), None)
        )
        if sample_node is None:
            return set()
        for key in ("shape", "fillcolor", "color", "style") if outcome_edge else ("shape",):
            style = self._nodes[sample_node].get(key)
            candidates = {
                node for node, attributes in self._nodes.items() if attributes.get(key) == style
            }
            candidates -= {*self.start_markers, *self.captions}
            if (
                all((edge.source in candidates) != (edge.target in candidates) for edge in edges)
                and all(node in targets and self.outgoing[node] for node in candidates)
                and not any(_is_outcome_edge(edge) for edge in edges if edge.target in candidates)
            ):
                has_action_shape = key == "shape" and style in ACTION_SHAPES
                has_choice = any(
                    len(self.outgoing[edge.source]) > 1
                    for edge in edges
                    if edge.target in candidates
                )
                is_clear = outcome_edge and (has_action_shape or has_choice)
                return candidates if is_clear or _confirm_actions(candidates) else set()
        return set()


def _confirm_actions(nodes: set[str]) -> bool:
    """Ask whether `nodes` are actions, or the states of a chain with period 2."""
    message = f"The nodes {format_list(sorted(nodes))} alternate with the others. What are they?"
    options = {"actions": "Actions", "states": "States"}
    return require_choice(make_question("node-roles", message, "nodes", options)) == "actions"


def _is_outcome_edge(edge: Edge) -> bool:
    """Return True if the label of `edge` has a probability and no action."""
    try:
        label = parse_labels(edge.label)[0]
    except LabelError:
        return False
    return "probability" in label and "action" not in label
