"""Evaluates a reward structure on the reachable states and their choices."""

from dataclasses import dataclass

import numpy as np

from solver.diagnostics import format_list, quote_text
from solver.document.numbers import ZERO
from solver.prism.evaluation import Context
from solver.prism.exploration import StateSpace
from solver.prism.program import Program, RewardItem
from solver.prism.syntax import SourceError
from solver.rules.columns import Array


@dataclass(frozen=True, eq=False)
class RewardVectors:
    """The rewards by state, by choice, and by state-action pair, where the two are added.

    In a DTMC, a state is one pair, which has the mean reward of its choices. `error` bounds the
    cancellation error of `pairs` in floats.
    """

    states: Array
    choices: Array
    pairs: Array
    error: float


def find_reward_items(program: Program, structure: str | int | None) -> list[RewardItem]:
    """Return the items of the `structure` with that name, or number from 1; by default the first.

    Raises:
        SourceError: There is no such structure.
    """
    structures = program.reward_structures
    if structure is None:
        return structures[0].items if structures else []
    for number, entry in enumerate(structures, 1):
        if structure in (entry.name, number, str(number)):
            return entry.items
    names = [quote_text(entry.name or number) for number, entry in enumerate(structures, 1)]
    hint = f"It has {format_list(names)}." if names else "It has no “rewards” block."
    raise SourceError(f"the model has no reward structure {quote_text(structure)}. {hint}", None)


def compute_rewards(
    program: Program,
    context: Context,
    space: StateSpace,
    items: list[RewardItem],
    *,
    uses_floats: bool,
) -> RewardVectors:
    """Add up the `items` whose guards hold, or raise SourceError if one is undefined."""
    zero, state_count = 0.0 if uses_floats else ZERO, space.state_count
    # The states, followed by the choices.
    totals = np.full(state_count + len(space.choice_states), zero)
    magnitudes = np.zeros(len(totals))
    slot_actions = [
        entry.action
        for entry in program.synchronizations
        for group in entry.participants
        for _ in group
    ]
    scopes: dict[str | None, tuple[Array, Array]] = {None: (np.arange(state_count), space.keys)}
    for item in items:
        if item.action not in scopes:
            context.budget.charge_work(len(space.choice_slots) + 10 * len(slot_actions))
            # The last entry is for DEADLOCK_SLOT.
            has_action = np.array([action == item.action for action in slot_actions] + [False])
            choices = np.flatnonzero(has_action[space.choice_slots])
            keys = space.keys.take(space.choice_states[choices], axis=1)
            scopes[item.action] = state_count + choices, keys
        positions, keys = scopes[item.action]
        rows, values = _evaluate_item(context, space, item, keys, uses_floats=uses_floats)
        totals[positions[rows]] += values
        if uses_floats:
            magnitudes[positions[rows]] += abs(values)
    pairs, error = _sum_by_pair(program, space, totals), 0.0
    if uses_floats and (magnitudes != totals).any():
        # At γ = 1, a rounding error in a reward of 0 on a cycle would be an infinite value.
        magnitudes = _sum_by_pair(program, space, magnitudes)
        unit = (len(items) + np.bincount(space.choice_states).max() + 2) * np.finfo(float).eps
        pairs = np.where(abs(pairs) > unit * magnitudes, pairs, 0.0)
        error = float(2 * unit * (magnitudes - abs(pairs)).max())
    return RewardVectors(totals[:state_count], totals[state_count:], pairs, error)


def _evaluate_item(
    context: Context, space: StateSpace, item: RewardItem, keys: Array, *, uses_floats: bool
) -> tuple[Array, Array]:
    """Return the columns of `keys` in which the guard of `item` holds, and its value in each."""
    context.budget.charge_work(4 * keys.size)
    table = space.encoding.build_table(context, keys)
    column, undefined, reason = table.evaluate_term(item.guard)
    if not reason:
        rows = np.flatnonzero(table.arithmetic.to_mask(column))
        keys = keys.take(rows, axis=1)
        table = space.encoding.build_table(context, keys)
        column, undefined, reason = table.evaluate_term(item.value)
    if not reason:
        if not uses_floats:
            return rows, table.arithmetic.to_scalars(column)
        values = np.broadcast_to(column.to_floats(), len(rows))
        if not (undefined := np.isinf(values)).any():
            return rows, values
    state = space.encoding.format_state_name(keys, int(undefined.argmax()))
    raise SourceError(f"the reward {reason or 'is beyond ±1e100'}, in state {state}.", item.span)


def _sum_by_pair(program: Program, space: StateSpace, totals: Array) -> Array:
    by_state, by_choice = totals[: space.state_count], totals[space.state_count :]
    if program.is_mdp or len(by_choice) == len(by_state):
        return np.asarray(by_state[space.choice_states] + by_choice)
    counts = np.bincount(space.choice_states)
    sums = np.add.reduceat(by_choice, counts.cumsum() - counts)
    return np.asarray(by_state + sums / counts.astype(totals.dtype))
