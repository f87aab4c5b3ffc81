"""Writes DOT in textbook notation: a point for each action, a box for each terminal state."""

import re
from collections.abc import Iterator

from flint import fmpq

from solver.formats.dot.strings import quote_string
from solver.formats.expressions import ModelTerms, Term, TransitionTerms, format_parameters
from solver.formats.results import ExportResult
from solver.formats.serialization import (
    format_literal,
    note_excess_length,
    note_omitted_sections,
)
from solver.model.model import Model

PLAIN_NAME = re.compile(r"[A-Za-z0-9_]+(?: [A-Za-z0-9_]+)*")
ALPHABETIC_NAME = re.compile(r"[A-Za-z_]+(?: [A-Za-z_]+)*")


def write_dot(model: Model) -> ExportResult:
    terms = ModelTerms(model)
    transitions = terms.group_transitions()
    graph_attributes = {
        "discount": _format_term(terms.get_term(model.document["discount"])),
        "objective": model.objective,
        "label": model.title,
        "rankdir": "LR",
    }
    if parameters := format_parameters(model):
        graph_attributes["parameters"] = parameters
    # The ID prefix of non-state nodes, chosen so that no state name starts with it.
    prefix = "_" * (1 + max(len(name) - len(name.lstrip("_")) for name in model.states))
    lines = [
        f"graph{_format_attributes(graph_attributes)}",
        *(
            _format_state(model, state["name"], terms.get_term(state.get("reward", 0)))
            for state in model.listed_document["states"]
        ),
        *_format_start_marker(terms.get_start(), f"{prefix}start"),
        *(
            line
            for state_index, state in enumerate(model.states)
            for line in _format_actions(
                state, terms.get_weights(state), transitions, f"{prefix}{state_index}"
            )
        ),
    ]
    text = "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"
    notes = note_omitted_sections(model, supported_keys={"title", "policy", "parameters"})
    return ExportResult(text.encode(), notes + note_excess_length(text))


def _format_state(model: Model, state: str, reward: Term) -> str:
    node, attributes = model.graph.nodes[state], {}
    # Graphviz treats an ID that starts with % as internal, and would not display it.
    if not PLAIN_NAME.fullmatch(state):
        attributes["label"] = state
    if reward:
        attributes["xlabel"] = f"R = {_format_term(reward)}"
    if isinstance(reward, str):
        attributes["reward"] = reward
    if node["terminal"]:
        attributes |= {"shape": "box", "terminal": "true"}
    return quote_string(state) + _format_attributes(attributes)


def _format_start_marker(starts: dict[str, Term], marker: str) -> Iterator[str]:
    if starts:
        yield f'{marker} [shape="none", label="", width="0"]'
    for state, probability in starts.items():
        attributes = {} if probability is None else {"label": _format_term(probability)}
        if isinstance(probability, str):
            attributes["probability"] = probability
        yield f"{marker} -> {quote_string(state)}{_format_attributes(attributes)}"


def _format_actions(
    state: str,
    weights: dict[str, Term],
    transitions: dict[tuple[str, str], list[TransitionTerms]],
    prefix: str,
) -> Iterator[str]:
    actions, source = (
        {action: transitions[state, action] for action in weights},
        quote_string(state),
    )
    if list(actions) == [""]:
        yield from _format_outcomes(source, actions[""])
        return
    is_uniform = len(set(weights.values())) <= 1
    for action_index, (action, outcomes) in enumerate(actions.items()):
        action_node, attributes = (
            f"{prefix}_{action_index}",
            {"label": action, "arrowhead": "none"},
        )
        # Any other label could be parsed as a name followed by a reward.
        if not ALPHABETIC_NAME.fullmatch(action):
            attributes["action"] = action
        if not is_uniform:
            attributes["policy"] = _format_term(weights[action])
        yield f'{action_node} [shape="point", width="0.1"]'
        yield f"{source} -> {action_node}{_format_attributes(attributes)}"
        yield from _format_outcomes(action_node, outcomes)


def _format_outcomes(source: str, outcomes: list[TransitionTerms]) -> Iterator[str]:
    for target, probability, reward in outcomes:
        if probability == 0:
            continue
        if isinstance(probability, fmpq) and isinstance(reward, fmpq):
            parts = [format_literal(probability)] if probability != 1 else []
            if reward:
                parts.append("+" * (reward > 0) + format_literal(reward))
            attributes = {"label": " / ".join(parts)} if parts else {}
        else:
            # In a label alone, a name could be an action and a slash a division.
            fields = {"probability": probability, "reward": reward}
            attributes = {key: _format_term(term) for key, term in fields.items() if term}
            attributes["label"] = " / ".join(attributes.values())
        yield f"{source} -> {quote_string(target)}{_format_attributes(attributes)}"


def _format_term(term: Term) -> str:
    return format_literal(term) if isinstance(term, fmpq) else term or ""


def _format_attributes(attributes: dict[str, str]) -> str:
    pairs = ", ".join(f"{key}={quote_string(value)}" for key, value in attributes.items())
    return f" [{pairs}]" if attributes else ""
