"""Generates a document's model from its rules: listed and exact if small, and else as arrays."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from solver.diagnostics import ModelError
from solver.document.expressions.evaluation import ScalarArithmetic
from solver.document.expressions.rational import RationalArithmetic
from solver.document.schema import Document
from solver.document.source_text import read_program_and_parameters
from solver.generation import GeneratedArrays, Generation
from solver.rules.budget import Budget, RowLimitError
from solver.rules.columns import Array
from solver.rules.distributions import InexactError
from solver.rules.listing import MAX_LISTED_TRANSITIONS, ShortFractions, list_rows
from solver.rules.outcomes import compute_outcomes
from solver.rules.pair_outcomes import PairOutcomes
from solver.rules.program import Program, read_program
from solver.rules.spaces import (
    STATE_INDEX,
    StateSpace,
    enumerate_pairs,
    enumerate_states,
    name_actions,
)
from solver.rules.table import Context, Table

# The rows of an intermediate table of a model that is small enough to list.
MAX_SMALL_TABLE_ROWS = 100_000


@dataclass(frozen=True)
class Enumeration:
    """The states, state-action pairs and outcomes of a program."""

    space: StateSpace
    pairs: Table
    outcomes: PairOutcomes

    @property
    def pair_states(self) -> Array:
        return self.pairs.columns[STATE_INDEX].keys

    def to_arrays(self) -> GeneratedArrays:
        outcomes = self.outcomes
        targets, probabilities, rewards = outcomes.get_entries()
        action_names, actions = name_actions(self.pairs)
        return GeneratedArrays(
            state_names=self.space.list_names(),
            terminal=self.space.terminal,
            start=self.space.start,
            action_names=action_names,
            pair_states=self.pair_states,
            pair_actions=actions,
            pair_rewards=outcomes.pair_rewards,
            reward_error=outcomes.reward_error,
            starts=outcomes.starts,
            targets=targets,
            probabilities=probabilities,
            rewards=rewards,
            has_mean_rewards=outcomes.has_mean_rewards,
        )


def enumerate_model(
    program: Program,
    parameters: Mapping[str, Any],
    scalars: ScalarArithmetic[Any],
    *,
    uses_floats: bool,
    is_small: bool,
) -> Enumeration:
    """Enumerate `program` with the `parameters` and the other settings of a `Context`.

    Raises:
        ModelError: A statement is undefined in some row, or the model exceeds a limit.
        RowLimitError: `is_small` is set, and the model is not small.
        InexactError: `uses_floats` is not set, and a probability is irrational.
    """
    budget = Budget(MAX_SMALL_TABLE_ROWS if is_small else None)
    space = enumerate_states(Context(program, parameters, scalars, budget, uses_floats, is_small))
    pairs = enumerate_pairs(space)
    outcomes = compute_outcomes(space, pairs)
    if is_small and max(space.table.row_count, outcomes.outcome_count) > MAX_LISTED_TRANSITIONS:
        raise RowLimitError
    return Enumeration(space, pairs, outcomes)


def generate_from_rules(document: Document) -> Generation:
    """Generate the model of `document`'s rules, at the values of its parameters.

    Raises:
        ModelError: The rules or the parameters are invalid, or the model exceeds a limit.
    """
    program, scope = read_program_and_parameters(document, "rules", partial(read_program, document))
    numbers = scope.numbers
    parameters = {name: number.value for name, number in numbers.items()}
    scalars = RationalArithmetic()
    try:
        result = enumerate_model(program, parameters, scalars, uses_floats=True, is_small=True)
    except RowLimitError:
        result = enumerate_model(program, parameters, scalars, uses_floats=True, is_small=False)
        return Generation(document, result.space.list_variables(), result.to_arrays(), False)
    tokens = program.find_parameter_tokens(program.statements)
    if scalars.is_exact and all(numbers[token.name].is_exact for token in tokens):
        # The same enumeration succeeded in floats, so only the size of a fraction can fail here.
        with suppress(InexactError, ModelError, RowLimitError):
            return _list_model(
                document,
                enumerate_model(
                    program, parameters, ShortFractions(), uses_floats=False, is_small=True
                ),
            )
    return _list_model(document, result)


def _list_model(document: Document, enumeration: Enumeration) -> Generation:
    arrays, is_exact = enumeration.to_arrays(), not enumeration.pairs.context.uses_floats
    listed = list_rows(document, "rules", arrays)
    return Generation(listed, enumeration.space.list_variables(), None, is_exact, document)
