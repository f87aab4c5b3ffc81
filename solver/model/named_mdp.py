"""The queries on a validated model: its arrays, and the names of their rows and columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import compress
from typing import Any, Literal, TypeVar

import numpy as np
from flint import fmpq

from solver.diagnostics import Diagnostic
from solver.document.numbers import to_fraction
from solver.document.parameters import ParameterScope
from solver.document.schema import Document
from solver.generation import StateVariable
from solver.model.graph import Graph
from solver.model.sources.array_source import ArraySource
from solver.model.sources.derived_source import DerivedSource
from solver.model.sources.generated_source import GeneratedSource
from solver.model.sources.graph_source import GraphSource
from solver.model.sparse_matrix import Indices, Mask, Numbers
from solver.model.sparse_mdp import SparseMDP

Entry = TypeVar("Entry")
Objective = Literal["max", "min"]


@dataclass(frozen=True, eq=False, repr=False)
class NamedMDP:
    """An MDP with named states and actions. Its subclass `Model` builds and converts one.

    Attributes:
        source: The graph or the arrays that it was built from.
        objective: "max" to maximise rewards, or "min" to minimise them as costs.
        title: The document's title, or "".
    """

    source: GraphSource | ArraySource | DerivedSource
    objective: Objective
    title: str = ""

    @property
    def mdp(self) -> SparseMDP:
        return self.source.mdp

    @property
    def states(self) -> tuple[str, ...]:
        return self.source.states

    @property
    def actions(self) -> tuple[str, ...]:
        """The action name of each row of `mdp`."""
        return self.source.actions

    @cached_property
    def action_names(self) -> tuple[str, ...]:
        """The distinct action names: in numeric order if all are numbers, or else by first use."""
        names = dict.fromkeys(compress(self.actions, (~self.mdp.terminal_rows).tolist()))
        if all(map(str.isdecimal, names)):
            return tuple(sorted(names, key=lambda name: (len(name), name))) or ("",)
        return tuple(names)

    @cached_property
    def row_actions(self) -> Indices:
        """The index in `action_names` of each row of `mdp`, or 0 for a terminal row."""
        indices = {name: index for index, name in enumerate(self.action_names)}
        return np.where(self.mdp.terminal_rows, 0, [indices.get(name, 0) for name in self.actions])

    @property
    def weights(self) -> Numbers:
        """π(a|s) for each row of `mdp`."""
        return self.source.weights

    @property
    def notes(self) -> Sequence[Diagnostic]:
        return self.source.notes

    @property
    def document(self) -> Document:
        return self.source.document

    @property
    def listed_document(self) -> Document:
        """`document` with its states and transitions listed, and without any `rules`."""
        return self.source.listed_document

    @property
    def graph(self) -> Graph:
        return self.source.graph

    @property
    def discount(self) -> float:
        return float(self.mdp.discount)

    @cached_property
    def terminal(self) -> Mask:
        return self.mdp.to_state_mask(self.mdp.terminal_rows)

    @cached_property
    def declared_starts(self) -> Mask:
        """The mask of states that the model marks as start states. It may be all False."""
        if isinstance(self.source, GeneratedSource):
            return self.source.arrays.start
        if isinstance(self.source, GraphSource):
            return np.array([self.graph.nodes[state]["start"] for state in self.states])
        return np.zeros(self.mdp.state_count, dtype=bool)

    @cached_property
    def start_distribution(self) -> Numbers:
        """The probability of starting in each state; by default uniform on the non-terminals."""
        # An ArraySource has no start probabilities, and its graph is slow to build.
        has_graph = isinstance(self.source, GraphSource)
        if has_graph and (probabilities := self.graph.graph["start_probabilities"]):
            return np.array([probabilities.get(state, fmpq(0)) for state in self.states])
        support = self.terminal if self.terminal.all() else ~self.terminal
        if self.declared_starts.any():
            support = self.declared_starts
        return np.where(support, np.array(fmpq(1, int(support.sum()))), np.array(fmpq(0)))

    @property
    def has_mean_rewards(self) -> bool:
        """True if outcomes that differ only in reward were merged, with their mean reward."""
        return isinstance(self.source, GeneratedSource) and self.source.arrays.has_mean_rewards

    @property
    def has_choices(self) -> bool:
        """False for a Markov chain or reward process."""
        return self.mdp.has_choices

    @property
    def is_markov_chain(self) -> bool:
        """True if the model has transitions, but no choice, named action or expected reward."""
        has_transitions = len(self.mdp.transitions.entries) > 0
        has_rewards = self.mdp.rewards.any()
        return has_transitions and not (self.has_choices or has_rewards or any(self.actions))

    @property
    def has_uniform_policy(self) -> bool:
        """True if the policy is uniform over the actions of every state."""
        first_weights = self.weights[self.mdp.first_row[:-1]]
        return bool((self.weights == first_weights[self.mdp.row_states]).all())

    @property
    def sign(self) -> int:
        """Algorithms maximise; a minimum is the negated maximum of the negated rewards."""
        return 1 if self.objective == "max" else -1

    @cached_property
    def maximization_mdp(self) -> SparseMDP:
        """`mdp` with its rewards multiplied by `sign`."""
        return self.mdp if self.sign > 0 else self.mdp.with_rewards(-self.mdp.rewards)

    @cached_property
    def chain(self) -> SparseMDP:
        """The Markov reward process under the model's policy."""
        return self.mdp.apply_stochastic_policy(self.weights)

    @property
    def is_irrational(self) -> bool:
        """True if a number was rounded from an irrational one, so that no result is exact."""
        if isinstance(self.source, GraphSource):
            return not self.graph.graph["is_exact"]
        return isinstance(self.source, GeneratedSource)

    @property
    def variables(self) -> tuple[StateVariable, ...]:
        """The state variables of a generated model. Any other model has none."""
        if isinstance(self.source, GraphSource | GeneratedSource):
            return self.source.generation.variables
        return ()

    def round_if_irrational(self, numbers: Any) -> Any:
        """Return a number or an array unchanged, or in floats if the model `is_irrational`.

        Every result and serializer treats a fraction as exact, and a float as rounded.
        """
        if not self.is_irrational:
            return numbers
        return numbers.astype(float) if isinstance(numbers, np.ndarray) else float(numbers)

    @property
    def parameters(self) -> dict[str, Fraction | float]:
        """The value of each parameter by name: a Fraction, or a float if it is irrational."""
        if not isinstance(self.source, GraphSource | GeneratedSource):
            return {}
        scope = ParameterScope(self.document.get("parameters", {}))
        return {
            name: to_fraction(number.value) if number.is_exact else float(number.value)
            for name in scope.definitions
            for number in [scope.numbers[name]]
        }

    def get_state_names(self, states: Mask) -> list[str]:
        return [self.states[state] for state in np.flatnonzero(states)]

    def by_state(self, entries: list[Entry]) -> dict[str, Entry]:
        """Map each state's name to its element of `entries`."""
        return dict(zip(self.states, entries, strict=True))

    def by_action(self, entries: list[Entry]) -> dict[str, dict[str, Entry]]:
        """Map `entries`, one per row of `mdp`, by state and action name. Terminals are omitted."""
        actions = self.actions
        return {
            state: dict(zip(actions[rows], entries[rows]))  # noqa: B905  `strict` doubles the time.
            for state, rows in self._rows_by_state.items()
        }

    @cached_property
    def _rows_by_state(self) -> dict[str, slice]:
        """The rows of `mdp` of each non-terminal state."""
        offsets = self.mdp.first_row.tolist()
        entries = zip(self.states, map(slice, offsets, offsets[1:]), strict=True)
        return dict(compress(entries, (~self.terminal).tolist()))

    def get_action_names(self, rows: Mask) -> dict[str, list[str]]:
        """Return the names of the actions in the mask `rows`, by non-terminal state."""
        actions, is_selected = self.actions, rows.tolist()
        return {
            state: list(compress(actions[state_rows], is_selected[state_rows]))
            for state, state_rows in self._rows_by_state.items()
        }
