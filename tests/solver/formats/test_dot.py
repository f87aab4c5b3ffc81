"""Parsing of hand-written and tool-generated DOT."""

import json
import random
import re
import subprocess

import pytest

from solver import ModelError, load, solve
from solver.formats.choices import ChoiceRequiredError
from solver.formats.dot.labels import parse_labels
from solver.formats.dot.parser import parse_diagram
from solver.formats.files import import_model
from solver.formats.results import RecoverableModelError

ROBOT_VALUES = {"high": "1000/59", "low": "900/59"}


def import_dot(body):
    return import_model(f"digraph {{ {body} }}".encode(), "model.dot")


def parse_transitions(body):
    keys = ("from", "action", "to", "probability", "reward")
    return [
        tuple(map(transition.get, keys)) for transition in import_dot(body).document["transitions"]
    ]


def get_error_messages(body):
    with pytest.raises(ModelError) as raised:
        import_dot(body)
    return [problem["message"] for problem in raised.value.problems]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["0.7", "p=0.7", " (0.7) ", "prob: 0.7"], (None, "0.7", None)),
        (["go:0.7", "go 0.7", "go, 0.7", "go/0.7", "go (0.7)", "go\n0.7"], ("go", "0.7", None)),
        (["go / 0.7 / +2", "go 0.7 +2", "+2, go, 0.7", "go: 0.7 [+2]"], ("go", "0.7", "+2")),
        (["go/0.7/2", "go,0.7,2", "r=2, a=go, p=0.7", "go | p: 0.7 | r: 2"], ("go", "0.7", "2")),
        (["go: 1/3, -1/2", "go / 1/3 / -1/2"], ("go", "1/3", "-1/2")),
        (["go; 0,7", "go:0,7"], ("go", "0,7", None)),
        (["0.7/2", "0.7, 2", "0.7,2", "0.7 2"], (None, "0.7", "2")),
        (["stake 2: 40%", "stake 2 40%"], ("stake 2", "40%", None)),
        (["stake 2"], ("stake 2", None, None)),
        (["move -1: 0.4"], ("move -1", "0.4", None)),
        (["3:0.7, -1", "3 / 0.7 / -1", "3 (p=0.7, r=-1)"], ("3", "0.7", "-1")),
        (["go(1,2):0.7"], ("go(1,2)", "0.7", None)),
        (["r:1", "r / 1"], ("r", "1", None)),
        (["study\nR = −2", "study −2"], ("study", None, "−2")),
    ],
)
def test_label_notations_parse_to_same_fields(labels, expected):
    for label in labels:
        (fields,) = parse_labels(label)
        assert tuple(map(fields.get, ("action", "probability", "reward"))) == expected


@pytest.mark.parametrize(
    "body",
    [
        """
        // Labelled edges, with a default and a subgraph.
        discount = 0.9; node [shape=circle]
        high -> high [label="search / 0.8 / +2"]; high -> low [label=<search<br/>0.2, +2>]
        subgraph cluster_low { edge [label="recharge"]; low:n -> high:s }  /* with ports */
        """,
        """
        label = "Robot, γ = 0.9"; a [label=high]; b [label="lo" + "w"]; {node [shape=point] m; n}
        a -> m [label="search / +2"]; m -> a [label=0.8]; m -> b; b -> n -> a
        """,
        """
        node [shape=box]; search [label="search (r=2)"]; recharge; node [shape=circle]
        high -> search; search -> high [label="80%"]; search -> low [label="20%"]
        low -> recharge -> high
        """,
        """
        high -> high [key=0, action=search, weight=0.8, reward=2]
        high -> low [action=search, weight=0.2, reward=2]; low -> high [probability=1]
        """,
    ],
)
def test_drawing_conventions_yield_same_values(body):
    assert {s: str(v) for s, v in solve(import_dot(body).model).exact.items()} == ROBOT_VALUES


def test_start_marker_is_excluded_and_duplicate_labels_fall_back_to_ids():
    import_result = import_dot("""
        q0 [label=wall]; q1 [label=wall, shape=doublecircle, xlabel="R=3"]
        q0 -> q1 [label="d:1"]; __start0 [label="", shape=none]; __start0 -> q0 [label=""]
        key [shape=note]; q1 -> q0 [style=invis]""")
    assert import_result.document["states"] == [
        {"name": "q0", "start": True},
        {"name": "q1", "reward": "3", "terminal": True},
    ]
    codes = ["labels-unused", "interpreted", "interpreted", "default-discount"]
    assert [note["code"] for note in import_result.model.notes] == codes


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_dot_is_detected_and_comments_end_at_any_line_ending(line_end):
    text = line_end.join(["digraph {", "// A comment", "é -> B", "}"])
    assert import_model(text.encode("utf-16"), "pasted.txt").model.states == ("é", "B")


def test_unnamed_action_nodes_are_distinct_and_edges_allow_multiple_actions():
    assert parse_transitions(
        r"""m, n [shape=point]; A -> {m n} -> B; B -> A [label="x:1\ny:1"]"""
    ) == [
        ("A", "1", "B", None, None),
        ("A", "2", "B", None, None),
        ("B", "x", "A", "1", None),
        ("B", "y", "A", "1", None),
    ]


@pytest.mark.usefixtures("server_limits")
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("A -> B\nB -> [", ["Line 2: DOT does not allow “[”"]),
        ('A -> B\n[label="open]', ["Line 2: DOT does not allow"]),
        ("{ A -> B", ["the file ends before"]),
        ("A -- B", ["needs a direction"]),
        ('A -> B [label="x, y"]\nB -> A [label="0.5, 2, 3"]', ["Line 1: the label", "Line 2: the"]),
        ("\nA -> B [label=0.5]; A -> A [label=0.7]", ["Line 2: In state A"]),
        ("{" * 60 + "}" * 60, ["nested"]),
        (" -> ".join(["{" + " ".join(map(str, range(800))) + "}"] * 2), ["500,000 edges"]),
    ],
    ids=range(8),
)
def test_errors_report_line_and_cause(body, expected):
    for message, fragment in zip(get_error_messages(body), expected, strict=True):
        assert fragment in message


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["⅔", r"\frac{2}{3}", r"$\dfrac23$", "²⁄₃", "２／３"], (None, "2/3", None)),
        (["go/⅔/+½", r"go: $\frac{2}{3}$, +\frac12", "go (p=⅔, r=+½)"], ("go", "2/3", "+1/2")),
        (["p", "$p$", "p=p"], (None, "p", None)),
        (["1-p", "$1-p$", "p = 1-p"], (None, "1-p", None)),
        (
            ["go: 1-p, +2", "go / 1-p / +2", "go 1-p +2", "go/1-p/+2", "go (1-p, +2)"],
            ("go", "1-p", "+2"),
        ),
        (["go (q)", "go q", "go: q"], ("go", "q", None)),
        (["p, 1"], (None, "p", "1")),
        (["(1-p)/2", r"\frac{1-p}{2}"], (None, "(1-p)/2", None)),
        (["1 - slip"], (None, "1 - slip", None)),
        ([r"\alpha", "α"], (None, "α", None)),
        (["α: 0.5", "α / 0.5"], ("α", "0.5", None)),
        (["go-left"], ("go-left", None, None)),
    ],
)
def test_typeset_and_symbolic_probabilities_are_not_actions(labels, expected):
    for label in labels:
        (fields,) = parse_labels(label)
        assert tuple(map(fields.get, ("action", "probability", "reward"))) == expected, label


def test_name_used_in_an_expression_is_a_probability_in_every_label():
    with pytest.raises(RecoverableModelError) as raised:
        import_dot('a -> b [label=slip]; a -> a [label="1-slip"]')
    transitions = raised.value.document["transitions"]
    assert [(row.get("action"), row["probability"]) for row in transitions] == [
        (None, "slip"),
        (None, "1-slip"),
    ]


@pytest.mark.parametrize(
    "body",
    [
        *(f'a -> b [label="{label}"]' for label in ("0..7", "~0.3", "0.7 go", "cost=5", "1½")),
        *('a -> b [label="r=2x"]', "a -> b [cost=5]", 'a [label="a, R = c"]', "a -> 2b"),
        *(
            "a -> b [dir=none]",
            'label="γ = 1-ε"; a',
            'a -> b [label="go cost=3", p=1]',
            'label="discount rate 5%"; a -> b',
        ),
    ],
)
def test_unclear_input_is_rejected(body):
    assert re.search("unclear|direction|does not allow", get_error_messages(body)[0])


@pytest.mark.parametrize(
    ("body", "key", "values_by_choice"),
    [
        ("b [r=8]; a -> b [weight=3]; a -> c", "weights", {"counts": 3, "layout": 2}),
        (r'a -> b; b [label="goal\n8"]', "label", {"reward": 4, "name": 0}),
        ('a -> b; b [label="goal [+8]"]', "label", {"reward": 4, "name": 0}),
        ("a -> b; b [xlabel=8]", "label", {"reward": 4, "name": 0}),
        ("a -> go -> b; go [shape=box]; b [reward=8]", "nodes", {"actions": 4, "states": 2}),
    ],
)
def test_ambiguous_drawing_requires_a_choice(body, key, values_by_choice, tmp_path):
    path = tmp_path / "model.dot"
    path.write_text(f"digraph {{ discount=0.5; a; {body} }}")
    with pytest.raises(ChoiceRequiredError):
        load(path)
    for choice, value in values_by_choice.items():
        assert solve(load(path, choices={key: choice})).values[0] == value


def test_caption_gives_discount_and_start_arrows_give_probabilities():
    model = import_dot("""start, key [shape=none]; key [label="γ = ½"]
        start -> a [label="¼"]; start -> b; a -> b""").model
    assert (model.discount, model.start_distribution.astype(float).tolist()) == (0.5, [0.25, 0.75])


def generate_statements(rng, depth=0):
    """Generate DOT with defaults, repeated edges, and nested and reopened subgraphs."""

    def generate_end():
        if depth < 2 and rng.random() < 0.3:
            header = rng.choice(["", "subgraph x", "subgraph y"])
            return f"{header} {{ {generate_statements(rng, depth + 1)} }}"
        return rng.choice("abcde")

    statements = []
    for _ in range(rng.randint(1, 3 if depth else 7)):
        attributes = rng.choice(["", '[reward=""]', *[f"[reward={rng.randint(1, 99)}]"] * 3])
        if attributes and rng.random() < 0.3:
            statements.append(f"{rng.choice(['node', 'edge'])} {attributes}")
        else:
            ends = [generate_end() for _ in range(rng.randint(1, 2))]
            statements.append(f"{' -> '.join(ends)} {attributes}")
    return "; ".join(statements)


def test_parser_agrees_with_graphviz():
    """`-Tdot_json` gives Graphviz's own nodes and edges."""
    texts = [
        f"{'strict' * (seed % 2)} digraph {{ {generate_statements(random.Random(seed))} }}"
        for seed in range(60)
    ]
    # One process prints an indented JSON object for each graph.
    outputs = re.findall(r"(?ms)^\{.*?^\}", run_graphviz("-Tdot_json", "\n".join(texts)))
    for text, graph in zip(texts, map(json.loads, outputs), strict=True):
        objects = graph.get("objects", [])[graph["_subgraph_cnt"] :]
        names = {node["_gvid"]: node["name"] for node in objects}
        expected_nodes = {node["name"]: node.get("reward", "") for node in objects}
        expected_edges = sorted(
            (names[edge["tail"]], names[edge["head"]], edge.get("reward", ""))
            for edge in graph.get("edges", [])
        )
        diagram = parse_diagram(text)
        assert {n: a.get("reward", "") for n, a in diagram.nodes.items()} == expected_nodes, text
        assert list_edges(diagram) == expected_edges, text


@pytest.mark.parametrize(
    "text",
    [
        "strict digraph { b [reward=9]; a -> b; a -> c; a -> b [color=red] }",
        "digraph { subgraph s { node [reward=3]; a } c; subgraph s { b } a -> b -> c }",
        "digraph { a -> b; {b} [reward=5]; node [reward=2]; b -> c }",
        'digraph { a -> b [key=k]; a -> c; a -> b [key=k, label="+4"] }',
        'digraph { a -> b [label="go"]; edge [reward=1, action=stay]; a -> a }',
    ],
)
def test_values_equal_those_of_the_canonical_form(text):
    original, canonical = (
        solve(import_model(source.encode(), "model.dot").model).exact
        for source in (text, run_graphviz("-Tcanon", text))
    )
    assert original == canonical


def run_graphviz(option, text):
    return subprocess.run(
        ["dot", option], input=text, capture_output=True, text=True, check=True
    ).stdout


def list_edges(diagram):
    return sorted((e.source, e.target, e.attributes.get("reward", "")) for e in diagram.edges)
