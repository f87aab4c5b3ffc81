"""Writes Cassandra's `.mdp`, where every state has every action and none is terminal."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from flint import fmpq

from solver.diagnostics import Diagnostic, format_list, make_diagnostic, quote_text
from solver.document.numbers import read_number
from solver.formats.cassandra.statements import KEYWORDS
from solver.formats.cassandra.tables import check_entry_count
from solver.formats.results import ExportResult
from solver.formats.serialization import (
    Outcome,
    iter_actions,
    note_excess_length,
    note_omitted_sections,
)
from solver.model.model import Model

RESERVED = {*KEYWORDS, "uniform", "identity", "reset", "include", "exclude", "reward", "cost"}
IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
SINK = ""  # A valid model has no state with an empty name.
MAX_DECIMAL_LENGTH = 100
ZERO, ONE = fmpq(0), fmpq(1)

# The outcomes by state and action. The action None is the wildcard.
OutcomeTable = dict[str, dict[str | None, list[Outcome]]]


def write_cassandra(model: Model) -> ExportResult:
    """Write `model` with the same v*, and with a note on each change that the format requires.

    Terminal states become absorbing, a missing action copies the state's first one, each
    transition gets one reward that includes R(s), and names become identifiers.
    """
    notes = note_omitted_sections(model, supported_keys={"title"})
    table = {state: _merge_outcomes(model, state) for state in model.states}
    action_names = dict.fromkeys(
        name
        for outcomes_by_action in table.values()
        for name in outcomes_by_action
        if name is not None
    )
    _make_terminals_absorbing(model, table, notes)
    _fill_missing_actions(table, list(action_names), notes)
    states = _assign_identifiers(list(table), "s", "end", notes)
    actions = _assign_identifiers(list(action_names) or [""], "a", "step", notes)
    lines = [
        *(f"# {line}" for line in model.title.splitlines()),
        f"discount: {_format_decimal(model.graph.graph['discount'])}",
        f"values: {'reward' if model.objective == 'max' else 'cost'}",
        f"states: {_format_declaration(states)}",
        f"actions: {_format_declaration(actions)}",
        *_format_start(model, states),
        *_format_entries(table, states, actions),
    ]
    text = "\n".join([*lines, ""])
    return ExportResult(text.encode(), notes + note_excess_length(text))


def _merge_outcomes(model: Model, state: str) -> dict[str | None, list[Outcome]]:
    """Return the outcomes of each action, with one reward per next state, as the format needs.

    That reward includes R(s), and is the probability-weighted mean where there are several.
    """
    outcomes_by_action: dict[str | None, list[Outcome]] = {}
    state_reward = model.graph.nodes[state]["reward"]
    for action, outcomes in iter_actions(model, state):
        totals: dict[str, tuple[fmpq, fmpq]] = {}
        for target, p, r in outcomes:
            probability, weighted_reward = totals.get(target, (ZERO, ZERO))
            totals[target] = probability + p, weighted_reward + p * (r + state_reward)
        outcomes_by_action[action] = [
            Outcome(target, probability, weighted_reward / probability)
            for target, (probability, weighted_reward) in totals.items()
        ]
    return outcomes_by_action


def _make_terminals_absorbing(model: Model, table: OutcomeTable, notes: list[Diagnostic]) -> None:
    """Replace terminal states with absorbing ones, and note changes to the rewards."""
    rewards = {state: model.graph.nodes[state]["reward"] for state in model.states}
    terminals = model.get_state_names(model.terminal)
    for state in terminals:
        table[state][None] = [Outcome(SINK if rewards[state] else state, ONE, rewards[state])]
    if terminals:
        message = "The format has no terminal states, so they loop for ever with no reward."
        if any(rewards[state] for state in terminals):
            table[SINK] = {None: [Outcome(SINK, ONE, ZERO)]}
            message += " One with a reward pays it on its way to an added last state."
        notes.append(make_diagnostic("terminals", message, terminals))
    edge_outcomes = (edge.get("outcomes", ()) for *_, edge in model.graph.edges(data=True))
    if any(rewards.values()) or any(
        r != outcomes[0][1] for outcomes in edge_outcomes for _, r in outcomes
    ):
        message = (
            "The format has one reward for each transition. It includes the state's reward, "
            "and is the average where there were several."
        )
        notes.append(make_diagnostic("expected-rewards", message))


def _fill_missing_actions(table: OutcomeTable, actions: list[str], notes: list[Diagnostic]) -> None:
    """Fill each missing action with a copy of the state's first, which preserves v*."""
    incomplete_states = [
        state
        for state, outcomes_by_action in table.items()
        if None not in outcomes_by_action and len(outcomes_by_action) < len(actions)
    ]
    check_entry_count(
        len(incomplete_states) * len(actions), "Giving every action to every state takes"
    )
    for state in incomplete_states:
        outcomes_by_action = table[state]
        first_outcomes = next(iter(outcomes_by_action.values()))
        table[state] = {
            action: outcomes_by_action.get(action, first_outcomes) for action in actions
        }
    if incomplete_states:
        message = (
            f"The format gives every action to every state. In {format_list(incomplete_states)}, "
            "a missing action "
            "copies the first one. That keeps the optimal values, but not the uniform policy's."
        )
        notes.append(make_diagnostic("missing-actions", message, incomplete_states))


def _format_start(model: Model, states: dict[str, str]) -> Iterator[str]:
    probabilities = model.graph.graph["start_probabilities"]
    if len(probabilities) == 1:
        yield f"start: {states[next(iter(probabilities))]}"
    elif probabilities:
        row = (_format_decimal(probabilities.get(state, ZERO)) for state in states)
        yield f"start: {' '.join(row)}"


def _assign_identifiers(
    names: Sequence[str], prefix: str, default_name: str, notes: list[Diagnostic]
) -> dict[str, str]:
    """Map `names` to unique identifiers that are valid in the format."""
    if list(names) == [str(index) for index in range(len(names))]:
        return {name: name for name in names}
    identifiers = {name: name for name in names if _is_identifier(name)}
    used_identifiers = set(identifiers)
    for index, name in enumerate(names):
        if name not in identifiers:
            identifier = "_".join(re.findall("[A-Za-z0-9]+", name)) if name else default_name
            identifier = identifier if _is_identifier(identifier) else f"{prefix}{identifier}"
            while identifier in used_identifiers or not _is_identifier(identifier):
                identifier += f"_{index}"
            identifiers[name] = identifier
            used_identifiers.add(identifier)
    if changes := [
        f"{quote_text(name)} is {identifier}"
        for name, identifier in identifiers.items()
        if "" != name != identifier
    ]:
        rule = "The format's names start with a letter, and have only letters, digits, _ and -"
        notes.append(make_diagnostic("renamed", f"{rule}: {format_list(changes)}."))
    return {name: identifiers[name] for name in names}


def _is_identifier(name: str) -> bool:
    return bool(IDENTIFIER.fullmatch(name)) and name.lower() not in RESERVED


def _format_declaration(identifiers: dict[str, str]) -> str:
    return str(len(identifiers)) if "0" in identifiers.values() else " ".join(identifiers.values())


def _format_entries(
    table: OutcomeTable, states: dict[str, str], actions: dict[str, str]
) -> Iterator[str]:
    for state, outcomes_by_action in table.items():
        yield ""
        for action, outcomes in outcomes_by_action.items():
            pair = f"{'*' if action is None else actions[action]} : {states[state]}"
            yield from (
                f"T: {pair} : {states[target]} {_format_decimal(p)}" for target, p, _ in outcomes
            )
            rewards: Iterable[tuple[str, fmpq]] = [(states[target], r) for target, _, r in outcomes]
            if all(outcome.reward == outcomes[0].reward for outcome in outcomes):
                rewards = [("*", outcomes[0].reward)]
            yield from (f"R: {pair} : {target} {_format_decimal(r)}" for target, r in rewards if r)


def _format_decimal(value: fmpq) -> str:
    """Format `value` for parsers that reject fractions and exponents. 17 digits recover 1/3."""
    text = np.format_float_positional(float(value), trim="0")
    if len(text) > MAX_DECIMAL_LENGTH:
        return repr(float(value))
    if read_number(text).value == value:
        return text
    return np.format_float_positional(float(value), precision=17, unique=False, fractional=False)
