"""Interprets a parsed DOT graph as a model document."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from solver import limits
from solver.diagnostics import Diagnostic, format_list, make_diagnostic, quote_text
from solver.document.schema import State, Transition
from solver.formats.choices import make_question, require_choice
from solver.formats.decoding import decode_source_text
from solver.formats.dot.labels import Label, LabelError, find_symbols, parse_labels, split_reward
from solver.formats.dot.node_roles import NodeRoles
from solver.formats.dot.notation import NUMBER, normalize_notation, to_literal
from solver.formats.dot.parser import Attributes, Diagram, Edge, parse_diagram
from solver.formats.dot.rewards import (
    NamedReward,
    read_action_label,
    read_node_label,
    read_reward_attribute,
    resolve_action_number,
)
from solver.formats.expressions import parse_parameters
from solver.formats.results import NO_DISCOUNT, ParseResult, create_document
from solver.formats.similar_names import choose_state_spellings
from solver.formats.syntax_errors import SyntaxErrorCollector

DISCOUNT_NAME = r"(?i:γ|\bgamma\b|\bdiscount(?: factor)?\b)"
# The number must not be the start of an expression, as in “γ = 1 - ε”.
DISCOUNT = re.compile(
    rf"{DISCOUNT_NAME}\s*(?:[=:]|is|of)?\s*((?>{NUMBER}))(?! ?[-−+*/^] ?(?:\d|\w\b))"
)
DISCOUNT_KEYS = ("discount", "gamma", "γ", "discount_factor")
INTEGER_WEIGHT = re.compile(r"(\d{1,15})(\.0*)?")
PROBABILITY_KEYS = ("probability", "prob", "pr", "p")


def parse_dot(data: bytes) -> ParseResult:
    """Parse a Graphviz digraph. Defaults, subgraphs, `strict`, keys and ports act as in Graphviz.

    An edge's label follows `labels.parse_label`, and its attributes `action`, `probability` and
    `reward` override the label. `NodeRoles` identifies the states, actions, start markers and
    captions. A state is named by its label, or by its ID if any label is blank or repeated. The
    graph may have the attributes `discount`, `objective`, `parameters` and `label`, the title.
    Without `discount`, text such as "γ = 0.9" in the title or a caption gives the discount.
    """
    return Interpreter(decode_source_text(data)).build_result()


def _merge_similar_nodes(diagram: Diagram) -> Diagram:
    """Ask about near-duplicate node IDs, and return `diagram` with the chosen spellings."""
    endpoints = [(edge.source, edge.target) for edge in diagram.edges]
    if not (spellings := choose_state_spellings(endpoints, diagram.declared_nodes)):
        return diagram
    return replace(
        diagram,
        nodes={node: value for node, value in diagram.nodes.items() if node not in spellings},
        edges=[
            edge._replace(
                source=spellings.get(edge.source, edge.source),
                target=spellings.get(edge.target, edge.target),
            )
            for edge in diagram.edges
        ],
    )


class Interpreter:
    """Builds a document from drawing conventions, and adds a note for each heuristic used."""

    def __init__(self, text: str) -> None:
        self.diagram = _merge_similar_nodes(parse_diagram(text))
        self.document = create_document([], [])
        self.errors = SyntaxErrorCollector()
        self.notes: list[Diagnostic] = []
        self.line_numbers: list[int] = []
        self.edges = [
            edge for edge in self.diagram.edges if "invis" not in edge.attributes.get("style", "")
        ]
        self.roles = NodeRoles(self.diagram, self.edges)
        self.state_names = self._assign_state_names()
        distinct_edges = {id(edge.attributes): edge for edge in self.edges}.values()
        self.symbols = find_symbols(edge.label for edge in distinct_edges)
        # networkx exports fractional weights, whereas Graphviz's layout weights are integers.
        self.has_probability_weights = any(
            not re.fullmatch(r"\d+(\.0*)?", edge.attributes.get("weight", "1"))
            for edge in distinct_edges
        )
        # These are keyed by the identity of an edge's attributes, which equal edges share.
        self._edge_labels: dict[int, list[Label]] = {}
        self._action_labels: dict[int, NamedReward] = {}
        # The integer `weight` of each transition's edge.
        self.weights: list[int] = []

    def build_result(self) -> ParseResult:
        self._apply_graph_attributes()
        start_marks = self._read_start_marks()
        for node in self.roles.states:
            self.document["states"].append(self._build_state(node, start_marks.get(node)))
            self._add_actions(node)
        self.errors.raise_if_any()
        self._apply_integer_weights()
        self._add_heuristic_notes()
        return ParseResult(self.document, self.notes, line_numbers=self.line_numbers)

    def _assign_state_names(self) -> dict[str, str]:
        labels = {node: self._parse_node_label(node)[0] for node in self.roles.states}
        if all(labels.values()) and len(set(labels.values())) == len(labels):
            return labels
        message = "Some nodes have the same label or none, so the states are named by their IDs."
        self.notes.append(make_diagnostic("labels-unused", message))
        return {node: node for node in labels}

    def _parse_node_label(self, node: str) -> NamedReward:
        return read_node_label(node, self.diagram.nodes[node])

    def _read_discount(self) -> str:
        """Return the discount in the graph's attributes, or else in its label or a caption."""
        attributes = self.diagram.attributes
        if key := next((key for key in DISCOUNT_KEYS if key in attributes), None):
            return to_literal(normalize_notation(attributes[key]))
        captions = (self.diagram.nodes[node].get("label", node) for node in self.roles.captions)
        text = normalize_notation("\n".join([attributes.get("label", ""), *captions]))
        discounts = {to_literal(number) for number in DISCOUNT.findall(text)}
        has_unread_discount = re.search(rf"{DISCOUNT_NAME}.{{0,12}}[=≈\d]", text) and not discounts
        if len(discounts) > 1 or has_unread_discount:
            message = (
                f"The discount in {quote_text(text.strip())} is unclear. "
                "Give the graph an attribute such as discount=0.95."
            )
            self.errors.append(make_diagnostic("bad-file", message))
        return min(discounts, default=NO_DISCOUNT)

    def _apply_graph_attributes(self) -> None:
        attributes = self.diagram.attributes
        self.document["discount"] = self._read_discount()
        if title := attributes.get("label", "").strip():
            self.document["title"] = title
        if "parameters" in attributes:
            self.document["parameters"] = parse_parameters(attributes["parameters"])
        objective = attributes.get("objective", "max")
        if objective not in ("max", "min"):
            self.errors.append(make_diagnostic("bad-file", "The objective must be “max” or “min”."))
        if objective == "min":
            self.document["objective"] = "min"

    def _build_state(self, node: str, start_mark: bool | str | None) -> State:
        attributes = self.diagram.nodes[node]
        state: State = {"name": self.state_names[node]}
        if reward := self._parse_node_label(node)[1]:
            state["reward"] = reward
        has_double_border = (
            attributes.get("shape") == "doublecircle" or attributes.get("peripheries") == "2"
        )
        if _is_attribute_true(attributes, "terminal") or (
            has_double_border and not self.roles.outgoing[node]
        ):
            state["terminal"] = True
        if start_mark:
            state["start"] = start_mark
        return state

    def _read_start_marks(self) -> dict[str, bool | str]:
        """Return each start node's probability, or True if it has none."""
        marks: dict[str, bool | str] = {}
        for node in self.roles.states:
            attributes = self.diagram.nodes[node]
            if attributes.get("start", "").lower() not in ("", "false", "no", "0"):
                marks[node] = _is_attribute_true(attributes, "start") or attributes["start"]
        for edge in self.edges:
            if edge.source not in self.roles.start_markers:
                continue
            label, *other_labels = self._parse_edge_labels(edge)
            mark = label.get("probability", True)
            if other_labels or "reward" in label or edge.target in self.roles.actions:
                self.errors.add(
                    edge.line, "a start arrow must lead to a state, and cannot have a reward."
                )
            elif isinstance(marks.get(edge.target), str) and mark is not True:
                self.errors.add(
                    edge.line, f"{quote_text(edge.target)} has two start probabilities."
                )
            elif marks.get(edge.target, True) is True:
                marks[edge.target] = mark
        return marks

    def _add_actions(self, node: str) -> None:
        edges = self.roles.outgoing[node]
        action_edges = [edge for edge in edges if edge.target in self.roles.actions]
        parsed_actions = [self._parse_action(edge) for edge in action_edges]
        counts = Counter([action for action, _ in parsed_actions])
        for ordinal, (edge, (action, reward)) in enumerate(
            zip(action_edges, parsed_actions, strict=True), 1
        ):
            name = f"{action} {ordinal}".strip() if counts[action] > 1 else action
            self._add_action_outcomes(edge, name, reward)
        for edge in edges:
            if edge.target not in self.roles.actions:
                if edge.attributes.get("dir") == "none" and edge.target != node:
                    self.errors.add(edge.line, "a transition needs a direction, not dir=none.")
                for label in self._parse_edge_labels(edge):
                    self._add_transition(node, edge, label)

    def _parse_action(self, edge: Edge) -> tuple[str, str | None]:
        """Return the name and reward of an action node, from its incoming `edge` or the node."""
        attributes = self.diagram.nodes[edge.target]
        name, reward = self._parse_node_label(edge.target)
        edge_reward = read_reward_attribute(edge.attributes)
        if "action" in edge.attributes:
            return edge.attributes["action"], edge_reward or reward
        if (key := id(edge.attributes)) not in self._action_labels:
            self._action_labels[key] = read_action_label(edge.label)
        edge_name, label_reward = self._action_labels[key]
        if reward and (edge_reward or label_reward):
            self.errors.add(edge.line, "both this edge and its action node have a reward.")
        if attributes.get("shape") == "point" and not attributes.get("label"):
            name = split_reward(attributes.get("xlabel", ""))[0]
        return edge_name or name, edge_reward or label_reward or reward

    def _add_action_outcomes(self, action_edge: Edge, action: str, reward: str | None) -> None:
        if weight := action_edge.attributes.get("policy"):
            policy = self.document.setdefault("policy", {})
            policy.setdefault(self.state_names[action_edge.source], {})[action] = weight
        action_fields = Label(action=action, reward=reward) if reward else Label(action=action)
        for edge in self.roles.outgoing[action_edge.target]:
            for label in self._parse_edge_labels(edge):
                if label.get("action", action) != action:
                    self.errors.add(edge.line, "an edge from an action node names another action.")
                elif reward and "reward" in label:
                    self.errors.add(edge.line, "both this edge and its action have a reward.")
                self._add_transition(action_edge.source, edge, label | action_fields)

    def _parse_edge_labels(self, edge: Edge) -> list[Label]:
        if not (labels := self._edge_labels.get(id(edge.attributes))):
            error_count, labels = len(self.errors), list(self._read_edge_labels(edge))
            if len(self.errors) == error_count:
                self._edge_labels[id(edge.attributes)] = labels
        return labels

    def _read_edge_labels(self, edge: Edge) -> Iterator[Label]:
        """Parse the labels of `edge`. Probability, action and reward attributes override them."""
        attributes, explicit_fields = edge.attributes, Label()
        if key := next((key for key in PROBABILITY_KEYS if key in attributes), None):
            explicit_fields["probability"] = to_literal(normalize_notation(attributes[key]))
        if "action" in attributes:
            explicit_fields["action"] = attributes["action"]
        if reward := read_reward_attribute(attributes):
            explicit_fields["reward"] = reward
        numbers = (attributes[key] for key in ("probability", "reward") if key in attributes)
        repeats_attributes = edge.label == " / ".join(numbers)
        try:
            labels = [Label()] if repeats_attributes else parse_labels(edge.label, self.symbols)
        except LabelError:
            labels = [Label()]
            if not _is_label_redundant(edge.label, explicit_fields):
                advice = "Write it like “0.7”, “go: 0.7” or “go / 0.7 / +2”."
                self.errors.add(
                    edge.line,
                    f"the label {quote_text(edge.label)} is unclear. {advice}",
                )
        weight = (
            Label(probability=attributes["weight"])
            if self.has_probability_weights and "weight" in attributes
            else Label()
        )
        labels = [weight | label | explicit_fields for label in labels]
        return iter(labels) if "action" in attributes else map(resolve_action_number, labels)

    def _add_transition(self, node: str, edge: Edge, label: Label) -> None:
        if edge.target not in self.state_names:
            self.errors.add(edge.line, "an edge joins two action nodes, with no state between.")
            return
        limits.TRANSITIONS.check_count(
            len(self.line_numbers) + 1, "The file has at least {} transitions"
        )
        transition: Transition = {
            "from": self.state_names[node],
            "to": self.state_names[edge.target],
        }
        if action := label.get("action"):
            transition["action"] = action
        if "probability" in label:
            transition["probability"] = label["probability"]
        if "reward" in label:
            transition["reward"] = label["reward"]
        self.document["transitions"].append(transition)
        self.line_numbers.append(edge.line)
        weight = INTEGER_WEIGHT.fullmatch(text) if (text := edge.attributes.get("weight")) else None
        self.weights.append(int(weight[1]) if weight else 1)

    def _apply_integer_weights(self) -> None:
        """Ask whether unequal weights on edges without probabilities are counts, or only layout."""
        if len(set(self.weights)) <= 1:
            return
        outcomes: dict[tuple[str, str], list[tuple[Transition, int]]] = defaultdict(list)
        for transition, weight in zip(self.document["transitions"], self.weights, strict=True):
            outcomes[transition["from"], transition.get("action", "")].append((transition, weight))
        weighted_actions = [
            action
            for action in outcomes.values()
            if len({weight for _, weight in action}) > 1
            and not any("probability" in transition for transition, _ in action)
        ]
        message = "Some edges have whole-number weights and no probabilities. What do they mean?"
        options = {"counts": "Counts, to be normalised", "layout": "Layout only: equal shares"}
        question = make_question("edge-weights", message, "weights", options)
        if weighted_actions and require_choice(question) == "counts":
            for action in weighted_actions:
                total = sum(weight for _, weight in action)
                for transition, weight in action:
                    transition["probability"] = f"{weight}/{total}"

    def _add_heuristic_notes(self) -> None:
        roles = self.roles
        missing_probability_counts = Counter(
            (transition["from"], transition.get("action", ""))
            for transition in self.document["transitions"]
            if "probability" not in transition
        )
        equal_split_states = list(
            dict.fromkeys(
                state for (state, _), count in missing_probability_counts.items() if count > 1
            )
        )
        for names, message in (
            (equal_split_states, "Edges with no probability share what is left equally, in {}."),
            (sorted(roles.inferred_actions), "These nodes were read as actions: {}."),
            (roles.captions, "These nodes have no frame and no edges, and were left out: {}."),
        ):
            if names:
                self.notes.append(
                    make_diagnostic("interpreted", message.format(format_list(names)))
                )
        for condition, message in (
            (
                self.has_probability_weights,
                "Where an edge has no probability, its weight was read as one.",
            ),
            (len(self.edges) < len(self.diagram.edges), "Invisible edges were left out."),
        ):
            if condition:
                self.notes.append(make_diagnostic("interpreted", message))


def _is_label_redundant(label: str, fields: Label) -> bool:
    """Return True if the explicit `fields` leave nothing in the unclear `label` to be lost."""
    if label == fields.get("action"):
        return True
    if "probability" not in fields:
        return False
    remainder = label.replace(fields["probability"], "").replace(fields.get("action", ""), "")
    return "reward" in fields or not re.search(r"\d", remainder)


def _is_attribute_true(attributes: Attributes, key: str) -> bool:
    return attributes.get(key, "").lower() in ("true", "yes", "1")
