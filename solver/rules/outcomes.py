"""Computes p(s′, r | s, a) for every state-action pair, by variable elimination.

Within a factor, each random variable multiplies the rows, and rows are merged as soon as no later
statement needs the variables in which they differ. The factors are then multiplied.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from flint import fmpq

from solver import limits
from solver.rules.budget import SCALAR_COST, SORT_COST
from solver.rules.columns import Array, encode_scalars, group_rows, take_rows
from solver.rules.distributions import ZERO, convert_to_numbers, enumerate_draws
from solver.rules.factors import plan_factors
from solver.rules.pair_outcomes import PairOutcomes
from solver.rules.spaces import STATE_INDEX, StateSpace, find_value_indices
from solver.rules.statements import Statement
from solver.rules.table import Context, Table

# Pairs are processed in chunks whose tables have about CHUNK_ROWS rows, and so stay in the cache.
FIRST_CHUNK_PAIRS, CHUNK_ROWS = 32, 100_000


@dataclass(frozen=True)
class Outcomes:
    """Parallel arrays with one entry for each outcome, in ascending order of `pairs`.

    Attributes:
        pairs: The index of the state-action pair.
        targets: The index of the next state, or within a factor its part of that index.
        has_mean_rewards: True if outcomes with different rewards were merged.
    """

    pairs: Array
    targets: Array
    probabilities: Array
    rewards: Array
    has_mean_rewards: bool = False

    def take_rows(self, rows: Array) -> "Outcomes":
        return self.map_arrays(lambda array: array.take(rows))

    def map_arrays(self, function: Callable[[Array], Array]) -> "Outcomes":
        arrays = (self.pairs, self.targets, self.probabilities, self.rewards)
        pairs, targets, probabilities, rewards = map(function, arrays)
        return Outcomes(pairs, targets, probabilities, rewards, self.has_mean_rewards)


def compute_outcomes(space: StateSpace, pairs: Table) -> PairOutcomes:
    """Return the outcomes of `pairs`, sorted by pair and next state, or raise ModelError."""
    context = pairs.context
    outcomes = PairOutcomes(pairs.row_count, space.table.row_count, uses_floats=context.uses_floats)
    plan, start = plan_factors(context.program), 0
    size = pairs.row_count if context.keeps_rewards else FIRST_CHUNK_PAIRS
    chunk_rows = min(CHUNK_ROWS, limits.GENERATED_TRANSITIONS.most // 2)
    while start < pairs.row_count:
        end, context.budget.peak_rows = min(start + size, pairs.row_count), size
        magnitudes = np.zeros(end - start)
        chunk = _compute_chunk(space, pairs.take_rows(np.arange(start, end)), plan, magnitudes)
        start, size = end, min(2 * size, size * chunk_rows // context.budget.peak_rows + 1)
        context.budget.check_rows(outcomes.outcome_count + len(chunk.pairs), "transitions")
        entries = [chunk.targets, chunk.probabilities, chunk.rewards]
        outcomes.add_chunk(chunk.pairs, entries, magnitudes)
        outcomes.has_mean_rewards |= chunk.has_mean_rewards
    return outcomes


def _compute_chunk(
    space: StateSpace, pairs: Table, plan: list[list[Statement]], magnitudes: Array
) -> Outcomes:
    context = pairs.context
    outcomes, *factors = (
        _Factor(space, pairs, magnitudes).compute_outcomes(entry) for entry in plan
    )
    changed_names = {statement.name for statement in context.program.select_statements("next")}
    for domain in space.domains.values():
        if domain.name not in changed_names:
            indices = pairs.columns[STATE_INDEX].keys // domain.stride % len(domain.values)
            outcomes = replace(outcomes, targets=outcomes.targets + indices * domain.stride)
    for factor in factors:
        outcomes = _multiply_factors(context, outcomes, factor, pairs.row_count)
        if context.keeps_rewards:
            outcomes = _merge_outcomes(context, outcomes, [])[0]
    if len(factors) > 1:
        outcomes = _merge_outcomes(context, outcomes, [])[0]
    return outcomes


class _Factor:
    """Evaluates one factor's statements on a table whose rows parallel `outcomes`."""

    def __init__(self, space: StateSpace, pairs: Table, reward_magnitudes: Array) -> None:
        self._space, self._context, self._magnitudes = space, pairs.context, reward_magnitudes
        count, rows = pairs.row_count, np.arange(pairs.row_count)
        self._table = Table(pairs.context, count, {}, pairs, rows)
        one, zero = (1.0, 0.0) if pairs.context.uses_floats else (fmpq(1), fmpq(0))
        self.outcomes = Outcomes(
            rows, np.zeros_like(rows), np.full(count, one), np.full(count, zero)
        )
        # Rewards are added exactly until a merge, so that 0.1 + 0.2 − 0.3 is 0.
        self._pending_reward = ZERO

    def compute_outcomes(self, statements: Sequence[Statement]) -> Outcomes:
        for index, statement in enumerate(statements):
            if statement.keyword == "random" and index:
                self._merge_rows(statements[index:])
            with self._table.locate_errors(statement):
                self._execute_statement(statement)
        self._merge_rows([])
        return self.outcomes

    def _execute_statement(self, statement: Statement) -> None:
        if statement.keyword == "random":
            self._draw_variable(statement)
            return
        table = self._table
        column = table.evaluate(statement.arguments[0])
        if statement.keyword == "let":
            table.columns[statement.name] = column
        elif statement.keyword == "next":
            domain = self._space.domains[statement.name]
            offsets = find_value_indices(table, domain, column) * domain.stride
            self.outcomes = replace(self.outcomes, targets=self.outcomes.targets + offsets)
        else:
            self._pending_reward = table.arithmetic.apply_operator(
                "+", [self._pending_reward, column]
            )
            if self._context.uses_floats:
                is_huge = np.isinf(self._pending_reward.to_floats())
                table.reject_rows(is_huge, self._pending_reward, "is {}")

    def _draw_variable(self, statement: Statement) -> None:
        rows, values, probabilities = enumerate_draws(self._table, statement)
        probabilities = _multiply_probabilities(
            self._context, self.outcomes.probabilities[rows], probabilities
        )
        if not (is_possible := probabilities.astype(bool)).all():
            possible_rows = np.flatnonzero(is_possible)
            rows, probabilities = rows[possible_rows], probabilities[possible_rows]
            values = take_rows(values, possible_rows)
        self._table = self._table.take_rows(rows)
        self._table.columns[statement.name] = values
        self.outcomes = replace(
            self.outcomes,
            pairs=self._table.parent_rows,
            targets=self.outcomes.targets[rows],
            probabilities=probabilities,
            rewards=self.outcomes.rewards[rows],
        )

    def _merge_rows(self, later_statements: Sequence[Statement]) -> None:
        table, outcomes = self._table, self.outcomes
        if self._pending_reward is not ZERO:
            rewards, self._pending_reward = convert_to_numbers(table, self._pending_reward), ZERO
            self.outcomes = replace(outcomes, rewards=outcomes.rewards + rewards)
            if self._context.uses_floats:
                self._magnitudes += np.bincount(
                    outcomes.pairs, outcomes.probabilities * abs(rewards)
                )
        live_names = {name for statement in later_statements for name in statement.used_names}
        keys = [column.keys for name, column in table.columns.items() if name in live_names]
        self.outcomes, first_rows = _merge_outcomes(self._context, self.outcomes, keys)
        if later_statements:
            # A dead random variable keeps the value of one merged row, for error messages.
            definitions = self._context.program.definitions
            table.columns = {
                name: column
                for name, column in table.columns.items()
                if name in live_names or definitions[name].keyword == "random"
            }
            self._table = table.take_rows(first_rows)


def _merge_outcomes(
    context: Context, outcomes: Outcomes, keys: list[Array]
) -> tuple[Outcomes, Array]:
    """Merge the outcomes that agree in pair, target and `keys`. Also return a row of each."""
    row_count, rewards = len(outcomes.pairs), outcomes.rewards
    context.budget.charge_work(row_count * (SORT_COST + len(keys)))
    keys = [outcomes.pairs, outcomes.targets, *keys]
    if not context.uses_floats:
        context.budget.charge_work(row_count * SCALAR_COST)
        keys.append(encode_scalars(rewards))
    elif context.keeps_rewards:
        keys.append(np.unique(rewards, return_inverse=True)[1])
    groups = group_rows(keys, row_count)
    if groups.is_identity:
        return outcomes, groups.order
    first_rows = groups.first_rows
    merged = outcomes.take_rows(first_rows)
    if len(first_rows) == row_count:
        return merged, first_rows
    weights = outcomes.probabilities[groups.order]
    merged = replace(merged, probabilities=np.add.reduceat(weights, groups.starts))
    if context.keeps_rewards:
        return merged, first_rows
    # Averaging the differences leaves a reward exact where all the merged ones are equal.
    differences = rewards[groups.order] - np.repeat(merged.rewards, groups.sizes)
    if differences.any():
        corrections = np.add.reduceat(weights * differences, groups.starts) / merged.probabilities
        merged = replace(merged, rewards=merged.rewards + corrections, has_mean_rewards=True)
    return merged, first_rows


def _multiply_factors(
    context: Context, left: Outcomes, right: Outcomes, pair_count: int
) -> Outcomes:
    """Return every combination of a `left` and a `right` outcome of the same pair."""
    right_counts = np.bincount(right.pairs, minlength=pair_count)
    counts = right_counts[left.pairs]
    context.budget.check_rows(row_count := int(counts.sum()), "transitions")
    context.budget.charge_work(SORT_COST * row_count)
    if len(left.pairs) == pair_count:
        left = left.take_rows(right.pairs)
    else:
        right_starts = (np.cumsum(right_counts) - right_counts)[left.pairs]
        shifts = right_starts - (np.cumsum(counts) - counts)
        right = right.take_rows(np.arange(row_count) + np.repeat(shifts, counts))
        left = left.map_arrays(lambda array: np.repeat(array, counts))
    product = Outcomes(
        left.pairs,
        left.targets + right.targets,
        _multiply_probabilities(context, left.probabilities, right.probabilities),
        left.rewards + right.rewards,
        left.has_mean_rewards or right.has_mean_rewards,
    )
    # A product of floats can underflow.
    is_possible = product.probabilities.astype(bool)
    return product if is_possible.all() else product.take_rows(np.flatnonzero(is_possible))


def _multiply_probabilities(context: Context, left: Array, right: Array) -> Array:
    if context.uses_floats:
        return np.asarray(left * right)
    context.budget.charge_work(len(left) * SCALAR_COST)
    return np.fromiter(map(context.scalars.check_size, left * right), dtype=object)
