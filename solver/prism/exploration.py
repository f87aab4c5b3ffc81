"""Finds the initial and the reachable states of a PRISM model, and puts them in order."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq

from solver import limits
from solver.diagnostics import quote_text
from solver.prism.encoding import StateEncoding, read_integer
from solver.prism.evaluation import Context
from solver.prism.parser import INTEGERS
from solver.prism.program import Program
from solver.prism.search import TransitionGraph, search_states
from solver.prism.successors import SuccessorFunction
from solver.prism.syntax import SourceError
from solver.prism.tabulation import Tabulator
from solver.rules.columns import Array

# The slot of the self-loop that a deadlock gets.
DEADLOCK_SLOT = -1


@dataclass(frozen=True, eq=False)
class StateSpace:
    """The reachable states in lexicographic order, as `keys`, and their choices.

    Attributes:
        is_initial: The mask of initial states.
        choice_states: Each choice's state, in ascending order. Every state has a choice.
        choice_slots: Each choice's first command, as an index in `Program.iter_commands`.
    """

    encoding: StateEncoding
    keys: Array
    is_initial: Array
    choice_states: Array
    choice_slots: Array

    @property
    def state_count(self) -> int:
        return len(self.is_initial)

    @property
    def is_deadlock(self) -> Array:
        mask = np.zeros(self.state_count, dtype=bool)
        mask[self.choice_states[self.choice_slots == DEADLOCK_SLOT]] = True
        return mask


@dataclass(frozen=True, eq=False)
class Outcomes:
    """The choice `choices[i]` leads to `targets[i]` with `probabilities[i]`, in no order."""

    choices: Array
    targets: Array
    probabilities: Array


def explore_states(
    program: Program,
    context: Context,
    encoding: StateEncoding,
    initial_keys: Array,
    *,
    uses_floats: bool,
    uses_tables: bool = True,
) -> tuple[StateSpace, Outcomes]:
    """Return the states that are reachable from the distinct `initial_keys`, and the outcomes.

    Args:
        program: The model.
        context: The values of its constants.
        encoding: The layout of its keys.
        initial_keys: The states to start from.
        uses_floats: Whether probabilities are rounded to floats. Variables are always exact.
        uses_tables: Whether to tabulate terms, which pays if the search has many levels.

    Raises:
        SourceError: A command is undefined in a reachable state.
        TooLargeError: The model exceeds a limit.
    """
    tabulator = Tabulator(encoding, context, is_enabled=uses_tables)
    successors = SuccessorFunction(program, tabulator, uses_floats=uses_floats)
    graph = search_states(successors, context, encoding, initial_keys)
    one = 1.0 if uses_floats else fmpq(1)
    keys, states, slots, choices, targets, probabilities = _add_deadlock_loops(graph, one)
    state_order = np.argsort(keys[0]) if len(keys) == 1 else np.lexsort(keys[::-1])
    state_ranks = _invert_permutation(state_order)
    states = state_ranks[states]
    # Each choice has its own sort key, which is faster than a stable sort.
    choice_order = np.sort(states * len(states) + np.arange(len(states))) % len(states)
    is_initial = state_order < initial_keys.shape[1]
    keys = keys.take(state_order, axis=1)
    return (
        StateSpace(encoding, keys, is_initial, states[choice_order], slots[choice_order]),
        Outcomes(_invert_permutation(choice_order)[choices], state_ranks[targets], probabilities),
    )


def _add_deadlock_loops(graph: TransitionGraph, probability: Any) -> TransitionGraph:
    deadlocks = np.flatnonzero(np.bincount(graph.states, minlength=graph.keys.shape[1]) == 0)
    if not (count := len(deadlocks)):
        return graph
    slots, choices = np.full(count, DEADLOCK_SLOT), len(graph.states) + np.arange(count)
    loops = deadlocks, slots, choices, deadlocks, np.full(count, probability)
    return TransitionGraph(graph.keys, *map(np.concatenate, zip(graph[1:], loops, strict=True)))


def find_initial_states(program: Program, context: Context, encoding: StateEncoding) -> Array:
    """Return the keys of the initial states, or raise SourceError or TooLargeError."""
    keys = np.zeros((encoding.word_count, 1), dtype=np.int64)
    if program.initial_states:
        return _solve_initial_condition(program, context, encoding, keys)
    for variable, field in zip(program.variables, encoding.fields.values(), strict=True):
        # A variable of type int has no range of its own, and starts at 0.
        value = 0 if field.values == INTEGERS else field.values.start
        if variable.initial:
            value = read_integer(context, variable, variable.initial, "the initial value")
        if value not in field.values:
            bounds = f"{field.values[0]}..{field.values[-1]}"
            message = f"the initial value of {quote_text(field.name)} is {value}, outside {bounds}."
            raise SourceError(message, variable.span)
        keys[field.word] |= (value - field.values.start) << field.shift
    return keys


def _solve_initial_condition(
    program: Program, context: Context, encoding: StateEncoding, keys: Array
) -> Array:
    """Enumerate one variable after another, and apply each conjunct as soon as possible."""
    assert program.initial_states
    condition, span = program.initial_states
    conjuncts, unset_names = list(condition.iter_conjuncts()), set(encoding.fields)
    for field in encoding.fields.values():
        size = keys.shape[1] * len(field.values)
        limits.GENERATED_TRANSITIONS.check_count(
            size * len(keys), "The “init” block has {} combinations to test", ["prism"]
        )
        context.budget.charge_work(size * len(keys) + len(conjuncts))
        keys = field.enumerate_values(keys)
        unset_names.remove(field.name)
        for conjunct in conjuncts:
            if conjunct.names.isdisjoint(unset_names):
                table = encoding.build_table(context, keys)
                column, undefined, _ = table.evaluate_term(conjunct)
                keys = keys[:, table.arithmetic.to_mask(column) | undefined]
        conjuncts = [term for term in conjuncts if not term.names.isdisjoint(unset_names)]
    if not keys.shape[1]:
        raise SourceError("“init” holds in no state.", span)
    _, undefined, reason = encoding.build_table(context, keys).evaluate_term(condition)
    if reason:
        state = encoding.format_state_name(keys, int(undefined.argmax()))
        raise SourceError(f"“init” {reason}, in state {state}.", span)
    return keys


def _invert_permutation(order: Array) -> Array:
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order))
    return ranks
