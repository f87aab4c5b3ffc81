"""Parses lines such as `A -> B: 0.5`, and Mermaid's state diagrams and flowcharts.

Each line is translated to one line of DOT, so labels have the same meaning in both formats and
messages keep their line numbers.
"""

import re
from typing import NamedTuple

from solver.diagnostics import ModelError, make_diagnostic, quote_text
from solver.formats.decoding import decode_source_text
from solver.formats.dot.interpreter import parse_dot
from solver.formats.dot.strings import quote_string
from solver.formats.normalization import normalize_width
from solver.formats.results import ParseResult
from solver.formats.sheets.number_cells import parse_cell_value
from solver.formats.sheets.settings import parse_assignment
from solver.formats.sheets.vocabulary import get_role
from solver.formats.syntax_errors import SyntaxErrorCollector

MAX_LINE_LENGTH = 1000
ARROW = re.compile(r"-\.->|-{1,3}>|={1,2}>|[→⟶]")
# The label of `A -- 0.5 --> B`.
INLINE_LABEL = re.compile(r"(.+?)\s*--\s*(.+)")
# The label of `B: 0.5`, `|0.5| B`, `B, 0.5`, `B = 0.5`, `B (0.5)` and `B 0.5`.
LABELLED_TARGETS = [
    re.compile(r"\|(?P<label>[^|]*)\|\s*(?P<node>.+)"),
    re.compile(r"(?P<node>[^:]+?)\s*:\s*(?P<label>.*)"),
    re.compile(r"(?P<node>[^(\[]+?)\s*[,;=\t]\s*(?P<label>[-+]?\.?\d.*)"),
    re.compile(r"(?P<node>.+?)\s+[(\[](?P<label>[^()]*\d[^()]*)[)\]]"),
    re.compile(r"(?P<node>.+?)\s+(?P<label>\d*[./]\d+|\d+%)"),
]
LIST_MARKER = re.compile(r"^(?:[-*•]|\d+[.)]) +(?=[^-=→⟶])")
# The start of `P(A -> B) = 0.5`.
CONDITIONAL_PROBABILITY = re.compile(r"^(?i:pr?)\(([^()]*[>→⟶][^()]*)\) *[=:]")
STATE_DESCRIPTION = re.compile(r"(?P<id>\w+) *: *(?P<name>.+)")
FLOWCHART_NODE = re.compile(r'(\w+)[(\[{]+"?([^"]*?)"?[)\]}]+')
STATE_ALIAS = re.compile(r'state\s+"(?P<name>[^"]+)"\s+as\s+(?P<id>\w+)')
FLOWCHART_START = re.compile(r"(?m)^\s*(?:flowchart|graph)\b")
DIRECTIVE = re.compile(
    r"|(?:%%|#|//|```|@\w+uml|---|title\b|acc(?:Title|Descr)\b|stateDiagram|note .*:).*"
    r"|(?:flowchart|graph|direction)(?: \w\w)?|(?:classDef|class|style|linkStyle) .*"
)
PSEUDO_STATE = "[*]"


class Edge(NamedTuple):
    source: str
    target: str
    label: str


def parse_arrows(data: bytes) -> ParseResult:
    """Parse one transition from each line. In Mermaid, `[*]` marks the start or the end."""
    text = decode_source_text(data)
    diagram = _Diagram(text)
    for number, line in enumerate(text.splitlines(), 1):
        diagram.add_line(number, normalize_width(line).strip().rstrip(";").strip())
    diagram.errors.raise_if_any()
    return parse_dot(diagram.format_dot().encode())


class _Diagram:
    """The edges and graph attributes by line number, and the display name of each node ID."""

    def __init__(self, text: str) -> None:
        self._is_flowchart = bool(FLOWCHART_START.search(text))
        self._is_state_diagram = "stateDiagram" in text
        self._edges: dict[int, Edge] = {}
        self._attributes: dict[int, str] = {}
        self._names: dict[str, str] = {}
        self.errors = SyntaxErrorCollector()

    def add_line(self, number: int, line: str) -> None:
        edge_text = CONDITIONAL_PROBABILITY.sub(r"\1:", LIST_MARKER.sub("", line))
        parts = [part.strip() for part in ARROW.split(edge_text)]
        if len(line) > MAX_LINE_LENGTH:
            self.errors.add(number, f"the line is longer than {MAX_LINE_LENGTH:,} characters.")
        elif len(parts) == 2 and all(parts) and not line.startswith(("%%", "#", "//", "note ")):
            self._add_edge(number, *parts)
        elif (setting := parse_assignment(line)) and get_role(setting[0]):
            value = setting[1] if get_role(setting[0]) == "discount" else setting[1][:3].lower()
            self._attributes[number] = f"{get_role(setting[0])}={quote_string(value)};"
        elif alias := STATE_ALIAS.fullmatch(line):
            self._names[alias["id"]] = alias["name"]
        elif (
            self._is_state_diagram
            and not DIRECTIVE.fullmatch(line)
            and (description := STATE_DESCRIPTION.fullmatch(line))
            and description["id"] not in self._names
        ):
            self._names[description["id"]] = description["name"]
        elif self._is_flowchart and FLOWCHART_NODE.fullmatch(line):
            self._parse_node(line)
        elif not DIRECTIVE.fullmatch(line) and not (
            # A title with a decimal number could state the discount.
            number == 1 and len(parts) == 1 and not setting and not re.search(r"0[.,]\d", line)
        ):
            self.errors.add(
                number, f"{quote_text(line)} is not one transition, such as A -> B: 0.5."
            )

    def _add_edge(self, number: int, source: str, target: str) -> None:
        label = ""
        if inline_match := INLINE_LABEL.fullmatch(source):
            source, label = inline_match.groups()
        elif not (self._is_flowchart and FLOWCHART_NODE.fullmatch(target)):
            matches = (pattern.fullmatch(target) for pattern in LABELLED_TARGETS)
            if match := next(filter(None, matches), None):
                target, label = match["node"], match["label"]
        edge = Edge(self._parse_node(source), self._parse_node(target), label.strip('" '))
        # In "A, go -> B" and "A -> B 1", an action or a number would become part of a name.
        has_separator = any(
            re.search(r"[,;:|&<]|--", re.sub(r"\(.*\)", "", name)) for name in edge[:2]
        )
        last_word = edge.target.rpartition(" ")[2]
        has_number = (
            not label and last_word != edge.target and parse_cell_value(last_word) is not None
        )
        has_open_bracket = any(name.count("(") != name.count(")") for name in edge[:2])
        if has_separator or has_number or has_open_bracket:
            self.errors.add(
                number, "the names and the label are unclear. Write A -> B: go / 0.5 / +2."
            )
        self._edges[number] = edge

    def _parse_node(self, text: str) -> str:
        if self._is_flowchart and (match := FLOWCHART_NODE.fullmatch(text)):
            self._names[match[1]] = match[2]
            return match[1]
        return text.strip('"')

    def format_dot(self) -> str:
        if not self._edges:
            message = "There are no transitions here. Each needs a line, such as A -> B: 0.5."
            raise ModelError([make_diagnostic("no-rows", message)])
        lines = [""] * max(self._edges | self._attributes)
        for number, attribute in self._attributes.items():
            lines[number - 1] = attribute
        for number, (source, target, label) in self._edges.items():
            # As a source, [*] is the start marker. As a target, it is a terminal state.
            tail = '"[start]"' if source == PSEUDO_STATE else quote_string(source)
            head = quote_string(target)
            lines[number - 1] = f"{tail} -> {head} [label={quote_string(label)}];"
        lines += [
            f"{quote_string(node)} [label={quote_string(name)}];"
            for node, name in self._names.items()
        ]
        if any(edge.source == PSEUDO_STATE for edge in self._edges.values()):
            lines.append('"[start]" [shape=point];')
        return "digraph {" + "\n".join(lines) + "}"
