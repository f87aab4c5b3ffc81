"""Breadth-first search over keys, a batch of states at a time.

A level has a fixed cost, which dominates if a counter makes the search deep and narrow. The search
then *speculates*: it adds the states that differ from known ones only in the counters, so that few
wide levels cover a superset of the reachable states. A graph search removes the rest. If that set
is too large, or a command is undefined in it, the plain search continues.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from solver.diagnostics import TooLargeError
from solver.prism.encoding import Field, StateEncoding
from solver.prism.evaluation import Context, EvaluationBudget
from solver.prism.state_index import StateIndex
from solver.prism.successors import SuccessorFunction
from solver.prism.syntax import SourceError
from solver.rules.columns import Array

# The cost of hashing one word, in the units of a `Budget`.
HASH_COST = 10
# Speculation is considered after this many levels, and again at each doubling.
MIN_SPECULATION_LEVELS = 32
# For each level so far: the most states in a narrow search, and in an estimate of the superset.
NARROW_LEVEL_STATES, SPECULATED_LEVEL_STATES = 100, 1000
# Speculation is abandoned at this multiple of the estimate.
MAX_ESTIMATE_RATIO = 4
# A counter has at least this many values, and has taken at least this many.
MIN_COUNTER_RANGE, MIN_COUNTER_VALUES = 10, 3


class TransitionGraph(NamedTuple):
    """The states `keys`, of which the initial ones come first, with their choices and outcomes.

    Choice c belongs to the state `states[c]`, and its first command is `slots[c]`. Outcome i of
    the choice `choices[i]` leads to `targets[i]` with `probabilities[i]`.
    """

    keys: Array
    states: Array
    slots: Array
    choices: Array
    targets: Array
    probabilities: Array


class _Search:
    """The states of `index` from `position` on are not expanded yet."""

    def __init__(self, successors: SuccessorFunction, context: Context, keys: Array) -> None:
        self.successors, self.context = successors, context
        self.index, self.position = StateIndex(len(keys)), 0
        self.index.add_states(keys)
        self._parts: list[tuple[Array, ...]] = []
        self._choice_count = self._outcome_count = 0

    def expand_batch(self) -> None:
        start, end = self.position, min(self.index.size, self.position + self.successors.batch_size)
        rows, slots, choices, probabilities, keys = self.successors.expand_states(
            self.index.keys[:, start:end], self._outcome_count
        )
        self.context.budget.charge_work(HASH_COST * keys.size)
        targets = self.index.add_states(keys)
        self._parts.append(
            (rows + start, slots, choices + self._choice_count, targets, probabilities)
        )
        self.position = end
        self._choice_count += len(rows)
        self._outcome_count += len(targets)

    def build_graph(self) -> TransitionGraph:
        return TransitionGraph(
            self.index.keys, *map(np.concatenate, zip(*self._parts, strict=True))
        )


def search_states(
    successors: SuccessorFunction, context: Context, encoding: StateEncoding, initial_keys: Array
) -> TransitionGraph:
    """Return the states that are reachable from the distinct `initial_keys`.

    Raises:
        SourceError: A command is undefined in a reachable state.
        TooLargeError: The model exceeds a limit.
    """
    search = _Search(successors, context, initial_keys)
    level_count, next_check_level = 0, MIN_SPECULATION_LEVELS
    while search.position < search.index.size:
        if (
            level_count == next_check_level
            and search.index.size <= NARROW_LEVEL_STATES * level_count
        ):
            next_check_level *= 2
            counters = _find_counters(encoding, search.index.keys)
            pattern_count = _select_patterns(search.index.keys, counters).shape[1]
            estimate = pattern_count * math.prod(len(field.values) for field in counters)
            if counters and estimate <= SPECULATED_LEVEL_STATES * level_count:
                if graph := _speculate(search, counters, MAX_ESTIMATE_RATIO * estimate):
                    return _remove_unreachable(graph, initial_keys.shape[1])
                next_check_level = 0
        search.expand_batch()
        level_count += 1
    return search.build_graph()


def _find_counters(encoding: StateEncoding, keys: Array) -> list[Field]:
    return [
        field
        for field, offsets in zip(encoding.fields.values(), encoding.decode_keys(keys), strict=True)
        if len(field.values) >= MIN_COUNTER_RANGE
        and len(set(offsets.tolist())) >= MIN_COUNTER_VALUES
    ]


def _select_patterns(keys: Array, counters: Sequence[Field]) -> Array:
    """Return the distinct `keys` that remain when the `counters` are cleared."""
    patterns, index = keys.copy(), StateIndex(len(keys))
    for field in counters:
        patterns[field.word] &= ~(field.mask << field.shift)
    index.add_states(patterns)
    return index.keys


def _speculate(plain: _Search, counters: Sequence[Field], max_count: int) -> TransitionGraph | None:
    """Return a superset of the reachable states, of up to `max_count`, or None."""
    context, budget = plain.context, plain.context.budget
    # A failed attempt must not cause a model to be rejected.
    context.budget = EvaluationBudget("prism")
    try:
        search, level_count = _Search(plain.successors, context, plain.index.keys), 0
        sibling_count = math.prod(len(field.values) for field in counters)
        while search.position < search.index.size:
            if level_count % MIN_SPECULATION_LEVELS == 0:
                keys = _select_patterns(search.index.keys[:, search.position :], counters)
                if keys.shape[1] * sibling_count > max_count:
                    return None
                for field in counters:
                    keys = field.enumerate_values(keys)
                search.index.add_states(keys)
            if search.index.size > max_count:
                return None
            search.expand_batch()
            level_count += 1
        return search.build_graph()
    except (SourceError, TooLargeError):
        return None
    finally:
        context.budget = budget


def _remove_unreachable(graph: TransitionGraph, initial_count: int) -> TransitionGraph:
    # An extra node, the root, leads to the initial states.
    root, sources = graph.keys.shape[1], graph.states[graph.choices]
    rows = np.append(sources, np.full(initial_count, root))
    columns = np.append(graph.targets, np.arange(initial_count))
    edges = csr_array((np.ones(len(rows)), (rows, columns)), shape=(root + 1, root + 1))
    is_reached = np.zeros(root, dtype=bool)
    is_reached[breadth_first_order(edges, root, return_predecessors=False)[1:]] = True
    reached_choices, reached_outcomes = is_reached[graph.states], is_reached[sources]
    state_indices, choice_indices = is_reached.cumsum() - 1, reached_choices.cumsum() - 1
    return TransitionGraph(
        graph.keys[:, is_reached],
        state_indices[graph.states[reached_choices]],
        graph.slots[reached_choices],
        choice_indices[graph.choices[reached_outcomes]],
        state_indices[graph.targets[reached_outcomes]],
        graph.probabilities[reached_outcomes],
    )
