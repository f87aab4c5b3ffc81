"""A recursive-descent parser from DOT text to nodes and edges with resolved attributes.

Each method parses the grammar rule in its docstring. No syntax tree is built.
"""

from collections import ChainMap
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import islice, pairwise, product
from typing import NamedTuple

from solver import limits
from solver.diagnostics import ModelError, TooLargeError
from solver.formats.dot.tokenizer import END, ID, Tokenizer
from solver.formats.syntax_errors import make_syntax_error

MAX_DEPTH = 50
SECONDARY_LABELS = ("xlabel", "taillabel", "headlabel")
OTHER_LABELS = frozenset({"texlbl", *SECONDARY_LABELS})

Attributes = dict[str, str]
NO_ATTRIBUTES: Attributes = {}


class Edge(NamedTuple):
    """An edge. Edges with the same source text share their `attributes`, which are read-only."""

    source: str
    target: str
    attributes: Attributes
    line: int

    @property
    def label(self) -> str:
        """The text of all the edge's labels, one per line. dot2tex's `texlbl` replaces `label`."""
        if OTHER_LABELS.isdisjoint(self.attributes):
            return self.attributes.get("label", "")
        keys = ("texlbl" if "texlbl" in self.attributes else "label", *SECONDARY_LABELS)
        return "\n".join(filter(None, map(self.attributes.get, keys)))


@dataclass
class Diagram:
    """A parsed graph. `nodes` is in order of first occurrence.

    `declared_nodes` have a statement of their own, unlike those that occur only in edges.
    """

    attributes: Attributes = field(default_factory=dict)
    nodes: dict[str, Attributes] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    declared_nodes: set[str] = field(default_factory=set)


@dataclass
class Scope:
    """A graph or subgraph. Reopening a named subgraph continues its scope.

    Attributes:
        defaults: The attributes for "graph", "node" and "edge", chained to the parent's.
        nodes: The nodes that occur in it or its subgraphs, as an ordered set.
        subgraphs: Its named subgraphs.
    """

    defaults: dict[str, ChainMap[str, str]]
    nodes: dict[str, None] = field(default_factory=dict)
    subgraphs: dict[str, "Scope"] = field(default_factory=dict)

    def create_child(self) -> "Scope":
        return Scope({kind: attributes.new_child() for kind, attributes in self.defaults.items()})


def parse_diagram(text: str) -> Diagram:
    if not text.strip():
        raise ModelError([make_syntax_error(1, "the file is empty.")])
    return Parser(Tokenizer(text)).parse_graph()


class Parser:
    def __init__(self, tokens: Tokenizer) -> None:
        self._tokens = tokens
        self._diagram = Diagram()
        self._depth = 0
        self._is_strict = False
        self._edges: list[Edge] = []
        self._edges_by_key: dict[tuple[str, str, str], Edge] = {}
        self._edge_count = 0
        # A large graph repeats a few attribute lists, so each is parsed once.
        self._attributes_by_source: dict[str, Attributes] = {}

    def parse_graph(self) -> Diagram:
        """[strict] (digraph | graph) [ID] body [;]"""
        tokens = self._tokens
        self._is_strict = tokens.accept("strict")
        if not tokens.accept("graph"):
            tokens.expect("digraph")
        tokens.accept(ID)
        root = Scope({kind: ChainMap() for kind in ("graph", "node", "edge")})
        self._parse_body(root)
        tokens.accept(";")
        if tokens.kind != END:
            raise tokens.make_unexpected_token_error()
        self._diagram.attributes = _drop_unset(dict(root.defaults["graph"]))
        self._diagram.edges = [arrow for edge in self._edges for arrow in _orient_edge(edge)]
        for name, attributes in self._diagram.nodes.items():
            self._diagram.nodes[name] = _resolve_node_attributes(name, attributes)
        return self._diagram

    def _parse_body(self, scope: Scope) -> None:
        """{ (statement [;])* }"""
        if self._depth > MAX_DEPTH:
            raise TooLargeError.from_message(
                f"Subgraphs are nested over {MAX_DEPTH} deep, the limit."
            )
        self._tokens.expect("{")
        self._depth += 1
        while self._tokens.kind != "}":
            self._parse_statement(scope)
            self._tokens.accept(";")
        self._tokens.accept("}")
        self._depth -= 1

    def _parse_statement(self, scope: Scope) -> None:
        """(graph | node | edge) attributes | ID = ID | chain"""
        tokens, kind = self._tokens, self._tokens.kind
        if kind in scope.defaults:
            tokens.accept(kind)
            if tokens.kind != "[":
                raise tokens.make_unexpected_token_error()
            scope.defaults[kind].update(self._parse_attributes())
        elif kind != ID:
            self._parse_chain(self._parse_subgraph(scope), scope, is_subgraph=True)
        else:
            name = tokens.read_id()
            if tokens.accept("="):
                scope.defaults["graph"][name.lower()] = tokens.read_id()
            else:
                self._parse_chain(self._parse_nodes(name, scope), scope, is_subgraph=False)

    def _parse_chain(
        self, first_nodes: Collection[str], scope: Scope, *, is_subgraph: bool
    ) -> None:
        """end (-> end)* attributes, where an end is nodes or a subgraph"""
        tokens, ends, line = self._tokens, [first_nodes], self._tokens.line
        while tokens.accept("->"):
            is_node_id = tokens.kind == ID
            ends.append(
                self._parse_nodes(tokens.read_id(), scope)
                if is_node_id
                else self._parse_subgraph(scope)
            )
        if tokens.kind == "--":
            message = "a transition needs a direction. Use “digraph” and “->”."
            raise ModelError([make_syntax_error(tokens.line, message)])
        attributes = self._parse_attributes()
        if len(ends) > 1:
            self._add_edges(ends, attributes, _flatten_defaults(scope.defaults["edge"]), line)
        elif not is_subgraph:  # Graphviz ignores attributes after a subgraph.
            self._diagram.declared_nodes.update(first_nodes)
            for node in first_nodes:
                self._diagram.nodes[node].update(attributes)

    def _parse_subgraph(self, scope: Scope) -> Collection[str]:
        """[subgraph [ID]] body"""
        subgraph = scope.create_child()
        if self._tokens.accept("subgraph") and self._tokens.kind == ID:
            subgraph = scope.subgraphs.setdefault(self._tokens.read_id(), subgraph)
        previous_count = len(subgraph.nodes)
        self._parse_body(subgraph)
        new_nodes = [*islice(reversed(subgraph.nodes), len(subgraph.nodes) - previous_count)]
        scope.nodes.update(dict.fromkeys(reversed(new_nodes)))
        return subgraph.nodes

    def _parse_nodes(self, first_name: str, scope: Scope) -> list[str]:
        """ID (: ID)* (, ID (: ID)*)*, where a colon starts a port"""
        tokens, names = self._tokens, [first_name]
        while tokens.kind in (":", ","):
            if tokens.accept(","):
                names.append(tokens.read_id())
            else:
                tokens.accept(":")
                tokens.expect(ID)
        for name in names:
            if name not in self._diagram.nodes:
                self._diagram.nodes[name] = _flatten_defaults(scope.defaults["node"])
            scope.nodes[name] = None
        return names

    def _parse_attributes(self) -> Attributes:
        """("[" (ID = ID [; | ,])* "]")*"""
        tokens, attributes = self._tokens, None
        while tokens.kind == "[":
            source = tokens.peek_attribute_list()
            if source and source in self._attributes_by_source:
                tokens.skip_attribute_list(source)
            else:
                self._attributes_by_source[source] = self._parse_attribute_list()
            entries = self._attributes_by_source[source]
            attributes = attributes | entries if attributes else entries
        return attributes or NO_ATTRIBUTES

    def _parse_attribute_list(self) -> Attributes:
        tokens, attributes = self._tokens, {}
        tokens.expect("[")
        while not tokens.accept("]"):
            key = tokens.read_id().lower()
            tokens.expect("=")
            attributes[key] = tokens.read_id()
            if not tokens.accept(","):
                tokens.accept(";")
        return attributes

    def _add_edges(
        self, ends: list[Collection[str]], attributes: Attributes, defaults: Attributes, line: int
    ) -> None:
        """Create edges, or update those that exist: in a strict graph, or with the same `key`."""
        key = "" if self._is_strict else attributes.get("key")
        for sources, targets in pairwise(ends):
            self._edge_count += len(sources) * len(targets)
            # A transition through an action node uses up to two edges.
            if self._edge_count > (max_edges := 2 * limits.TRANSITIONS.most):
                raise limits.TRANSITIONS.make_error(
                    f"Line {line}: the limit is {max_edges:,} edges."
                )
            for source, target in product(sources, targets):
                is_shared = key is None and not defaults
                edge = Edge(
                    source, target, attributes if is_shared else defaults | attributes, line
                )
                existing_edge = (
                    edge
                    if key is None
                    else self._edges_by_key.setdefault((source, target, key), edge)
                )
                if existing_edge is edge:
                    self._edges.append(edge)
                else:
                    existing_edge.attributes.update(attributes)


def _flatten_defaults(defaults: ChainMap[str, str]) -> Attributes:
    return dict(defaults) if any(defaults.maps) else {}


def _drop_unset(attributes: Attributes) -> Attributes:
    """In Graphviz, an attribute is unset by assigning "" to it."""
    return {key: value for key, value in attributes.items() if value}


def _resolve_node_attributes(name: str, attributes: Attributes) -> Attributes:
    """Drop unset attributes. A label may be blank, and its default is \\N, the node's name."""
    resolved_attributes = _drop_unset(attributes)
    resolved_attributes.pop("label", None)
    if (label := attributes.get("label", r"\N")) != r"\N" or (name == label):
        resolved_attributes["label"] = label if label == name else label.replace(r"\N", name)
    return resolved_attributes


def _orient_edge(edge: Edge) -> list[Edge]:
    """Return an edge for each direction in which `edge` is drawn."""
    if not all(edge.attributes.values()):
        edge = edge._replace(attributes=_drop_unset(edge.attributes))
    direction = edge.attributes.get("dir")
    if direction not in ("back", "both") or edge.source == edge.target:
        return [edge]
    reversed_edge = edge._replace(source=edge.target, target=edge.source)
    return [reversed_edge] if direction == "back" else [edge, reversed_edge]
