"""Exports a model in the PRISM language.

A model that came from the language keeps its text. Any other gets one module, with a command for
each state-action pair, and each pair's expected reward.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from unicodedata import normalize

import numpy as np

from solver import limits
from solver.diagnostics import Diagnostic, format_list, make_diagnostic, quote_text
from solver.document.numbers import format_number
from solver.formats.prism.reader import SETTING_PREFIX
from solver.formats.results import ExportResult
from solver.formats.serialization import note_omitted_sections
from solver.model.conditions import get_specification
from solver.model.model import Model
from solver.prism.parameters import format_prism_number, inline_parameters
from solver.prism.parser import INTEGERS
from solver.prism.program import read_program

# The words that PRISM or Storm reserves.
RESERVED_TEXT = """
A bool C ceil clock const csg ctmc ctmdp deadlock double dtmc E endinit endinvariant endmodule
endobservables endplayer endrewards endsystem F false filter floor formula func G global I
init int invariant label log ma max mdp min mod module nondeterministic observable observables
of P player Pmax Pmin pomdp popta pow prob probabilistic pta R rate rewards Rmax Rmin round S
smg stochastic system true U W X
"""
RESERVED_WORDS = frozenset(RESERVED_TEXT.split())
# Up to this many states, each gets a label with its name.
MAX_LABELLED_STATES = 100


class _Identifiers:
    """Converts names to distinct identifiers of the language."""

    def __init__(self, used_names: Iterable[str] = ()) -> None:
        self._used_names = {*RESERVED_WORDS, *used_names}

    def convert_name(self, name: str) -> str:
        letters = normalize("NFKD", name).replace("=-", "_minus_").encode("ascii", "ignore")
        base = re.sub(r"\W+", "_", letters.decode()).strip("_")
        identifier = base = base if base[:1].isalpha() else f"n{base}"
        if identifier in self._used_names:
            identifier = f"{base}_{len(self._used_names) - len(RESERVED_WORDS)}"
        while identifier in self._used_names:
            identifier += "_"
        self._used_names.add(identifier)
        return identifier


def write_prism(model: Model) -> ExportResult:
    """Write `model`, with its discount and objective in comments that `parse_prism` reads.

    A new module uses a generated model's variables if all are integers, and otherwise the state
    index `s`. A terminal state gets a self-loop and the label "terminal". Other tools build only
    the states that are reachable from the start.
    """
    document = get_specification(model)
    notes: list[Diagnostic] = []
    discount = model.mdp.discount
    settings = {"discount": format_number(discount) if model.mdp.exact else repr(float(discount))}
    if model.objective == "min":
        settings["objective"] = "min"
    if "prism" in document:
        if "reward_structure" in document:
            settings["reward_structure"] = document["reward_structure"]
        lines = [inline_parameters(document, document.get("parameters", {})).rstrip()]
        used_labels = [name.strip('"') for name in read_program(document["prism"]).definitions]
        conditions = {state: state.replace(", ", " & ") for state in model.states}
        lines += _generate_labels(document.get("labels", {}), conditions, used_labels, notes)
        supported_keys = ["prism", "parameters", "labels"]
    else:
        limits.TRANSITIONS.check_count(
            len(model.mdp.transitions.entries), "The model has {} transitions"
        )
        lines, supported_keys = (
            list(_ModuleWriter(model, notes).generate_lines()),
            ["labels", "title"],
        )
    header = [f"{SETTING_PREFIX}{key}: {value}" for key, value in settings.items()]
    text = "\n".join([*header, *lines, ""])
    return ExportResult(
        text.encode(errors="replace"), notes + note_omitted_sections(model, supported_keys)
    )


class _ModuleWriter:
    def __init__(self, model: Model, notes: list[Diagnostic]) -> None:
        self._model, self._notes, self._identifiers = model, notes, _Identifiers()
        self._variables = {
            self._identifiers.convert_name(name): values
            for name, values in _list_coordinates(model).items()
        }
        self._conditions = [
            " & ".join(f"{name}={value}" for name, value in zip(self._variables, row, strict=True))
            for row in zip(*self._variables.values(), strict=True)
        ]
        self._actions = {"": ""} | {
            name: self._identifiers.convert_name(name)
            for name in dict.fromkeys(model.actions)
            if name
        }
        # A terminal state's reward is paid once, so the state needs a copy that pays nothing.
        has_final_rewards = model.mdp.rewards[model.mdp.terminal_rows].astype(bool).any()
        self._end_flag = self._identifiers.convert_name("ended") if has_final_rewards else None
        self._starts = np.flatnonzero(model.start_distribution.astype(bool)).tolist()

    def generate_lines(self) -> Iterator[str]:
        model, document = self._model, get_specification(self._model)
        if model.title:
            yield f"// {_format_comment(model.title)}"
        yield from ("mdp" if model.has_choices else "dtmc", "")
        yield f"module {self._identifiers.convert_name('main')}"
        yield from self._generate_declarations()
        yield from self._generate_commands()
        yield from ("endmodule", "")
        if len(self._starts) > 1:
            yield from (f"init {self._format_initial_states()} endinit", "")
        labels = {"terminal": model.get_state_names(model.terminal)} if model.terminal.any() else {}
        if len(model.states) <= MAX_LABELLED_STATES and not model.variables:
            labels |= {name: [name] for name in model.states if _is_identifier(name)}
        labels |= document.get("labels", {})
        yield from _generate_labels(labels, model.by_state(self._conditions), (), self._notes)
        name = _Identifiers().convert_name(document.get("reward_structure", "reward"))
        yield from ("", f'rewards "{name}"')
        yield from list(self._generate_rewards()) or ["  true : 0;"]
        yield "endrewards"

    def _generate_declarations(self) -> Iterator[str]:
        for name, values in self._variables.items():
            initial = f" init {values[self._starts[0]]}" if len(self._starts) == 1 else ""
            yield f"  {name} : [{min(values)}..{max(*values, min(values) + 1)}]{initial};"
        if self._end_flag:
            yield f"  {self._end_flag} : bool;"

    def _generate_commands(self) -> Iterator[str]:
        model, matrix = self._model, self._model.mdp.transitions
        starts, targets, entries = (
            matrix.starts.tolist(),
            matrix.columns.tolist(),
            matrix.entries.tolist(),
        )
        previous_state = None
        for row, state in enumerate(model.mdp.row_states.tolist()):
            if state != previous_state and len(self._variables) == 1:
                yield f"  // {_format_comment(model.states[state])}"
            previous_state = state
            updates = " + ".join(
                f"{_format_number(entries[index])} : {self._format_update(state, targets[index])}"
                for index in range(starts[row], starts[row + 1])
            )
            if not updates:
                updates = f"({self._end_flag}'=true)" if model.mdp.rewards[row] else "true"
            yield f"  [{self._actions[model.actions[row]]}] {self._conditions[state]} -> {updates};"

    def _generate_rewards(self) -> Iterator[str]:
        model, mdp = self._model, self._model.mdp
        for row in np.flatnonzero(mdp.rewards.astype(bool)).tolist():
            guard = self._conditions[mdp.row_states[row]]
            if mdp.terminal_rows[row]:
                guard += f" & !{self._end_flag}"
            elif model.has_choices:
                guard = f"[{self._actions[model.actions[row]]}] {guard}"
            yield f"  {guard} : {_format_number(mdp.rewards[row])};"

    def _format_initial_states(self) -> str:
        if len(set(self._model.start_distribution[self._starts].tolist())) > 1:
            message = (
                "The format cannot represent start probabilities, so it lists the start states."
            )
            self._notes.append(make_diagnostic("left-out", message))
        condition = _join_conditions([self._conditions[state] for state in self._starts])
        return f"({condition}) & !{self._end_flag}" if self._end_flag else condition

    def _format_update(self, state: int, target: int) -> str:
        assignments = (
            f"({name}'={values[target]})"
            for name, values in self._variables.items()
            if values[target] != values[state]
        )
        return " & ".join(assignments) or "true"


def _format_number(value: Any) -> str:
    return repr(float(value)) if isinstance(value, float) else format_prism_number(value)


def _list_coordinates(model: Model) -> dict[str, list[int]]:
    """Return each integer variable's value by state, or else the one variable s, the index."""
    coordinates: dict[str, Any] = {
        variable.name: [variable.values[index] for index in variable.indices.tolist()]
        for variable in model.variables
    }
    is_integral = all(
        isinstance(value, int) and value in INTEGERS[1:-1]
        for values in coordinates.values()
        for value in values
    )
    if is_integral and len(set(zip(*coordinates.values(), strict=True))) == len(model.states):
        return coordinates
    return {"s": list(range(len(model.states)))}


def _generate_labels(
    labels: dict[str, list[str]],
    conditions: dict[str, str],
    used_names: Iterable[str],
    notes: list[Diagnostic],
) -> Iterator[str]:
    identifiers, renamings = _Identifiers(used_names), []
    # A valid name is converted first, so that it stays as it is.
    for name in sorted(labels, key=lambda name: not _is_identifier(name)):
        if (identifier := identifiers.convert_name(name)) != name:
            renamings.append(f"{quote_text(name)} is {quote_text(identifier)}")
        members = [conditions[state] for state in labels[name] if state in conditions]
        yield f'label "{identifier}" = {_join_conditions(members)};'
    if renamings:
        message = f"Some labels are renamed for the PRISM language: {format_list(renamings)}."
        notes.append(make_diagnostic("renamed", message))


def _join_conditions(conditions: Sequence[str]) -> str:
    """Join in halves, since other tools recurse once for each operator of a chain."""
    if len(conditions) <= MAX_LABELLED_STATES:
        return " | ".join(conditions) or "false"
    middle = len(conditions) // 2
    return f"({_join_conditions(conditions[:middle])}) | ({_join_conditions(conditions[middle:])})"


def _is_identifier(name: str) -> bool:
    return _Identifiers().convert_name(name) == name


def _format_comment(text: str) -> str:
    """A comment must stay on its line, and must not be read as a setting."""
    return " ".join(text.split()).replace(SETTING_PREFIX[3:], "MDPboard: ")
