"""Computes the choices and the successors of many states at once.

A *slot* is a command as a member of one participant of one synchronisation. Slots are numbered in
that nesting order, so a sorted list of enabled slots has each participant's in one *run*. A
choice takes one slot from each run of a synchronisation, and an outcome one branch of each slot.
"""

from typing import NamedTuple

import numpy as np

from solver import limits
from solver.prism.guards import GuardTables
from solver.prism.program import Program
from solver.prism.tabulation import Tabulator
from solver.prism.updates import Branches, UpdateTables
from solver.rules.columns import Array, repeat_rows

# The temporary arrays of one batch have about this many entries.
BATCH_ENTRIES = 2**20
MAX_BATCH_STATES = 2**13
# The fixed costs of a batch, and of each further participant, in the units of a `Budget`.
BATCH_COST, PARTICIPANT_COST = 8000, 2000


class Expansion(NamedTuple):
    """The choices and outcomes of a batch of states.

    Attributes:
        choice_rows: Each choice's state, as a row of the batch, in ascending order.
        choice_slots: The slot of each choice's first participant.
        outcome_choices: Each outcome's choice.
        keys: Each outcome's next state.
    """

    choice_rows: Array
    choice_slots: Array
    outcome_choices: Array
    probabilities: Array
    keys: Array


class SuccessorFunction:
    """The transition relation of `program`."""

    def __init__(self, program: Program, tabulator: Tabulator, *, uses_floats: bool) -> None:
        self._tabulator, commands = tabulator, list(program.iter_commands())
        self._guards = GuardTables(tabulator, commands)
        self._updates = UpdateTables(tabulator, commands, uses_floats=uses_floats)
        slots = [
            (index, rank, len(entry.participants))
            for index, entry in enumerate(program.synchronizations)
            for rank, participant in enumerate(entry.participants)
            for _ in participant
        ]
        columns = np.array(slots, dtype=np.int64).reshape(-1, 3).T
        self._synchronizations, self._ranks, self._arities = np.ascontiguousarray(columns)
        self._synchronization_count = len(program.synchronizations)
        self._is_interleaved = not self._ranks.any()
        self._entries_per_state = (
            self._guards.entries_per_state + tabulator.support_count + len(program.variables)
        )

    @property
    def batch_size(self) -> int:
        return min(MAX_BATCH_STATES, BATCH_ENTRIES // self._entries_per_state + 1)

    def expand_states(self, keys: Array, earlier_count: int) -> Expansion:
        """Return the expansion of the states `keys`. A deadlock has no choice.

        Raises:
            SourceError: A command is undefined in one of the states.
            TooLargeError: The work, or the outcomes with `earlier_count` more, exceed the limit.
        """
        budget = self._tabulator.context.budget
        budget.charge_work(BATCH_COST + keys.shape[1] * self._entries_per_state // 2)
        batch = self._tabulator.build_batch(keys)
        rows, slots = self._guards.find_enabled(batch)
        if not self._is_interleaved:
            budget.charge_work(8 * len(rows))
            rows, slots, is_run_start = self._remove_blocked(rows, slots)
        branches = self._updates.evaluate_branches(batch, rows, slots)
        if not self._is_interleaved and len(rows):
            run_starts = is_run_start.nonzero()[0]
            return self._join_runs(keys, rows, slots, run_starts, branches, earlier_count)
        _check_outcome_count(earlier_count + len(branches.parents))
        targets = keys.take(rows[branches.parents], axis=1) + branches.deltas
        return Expansion(rows, slots, branches.parents, branches.probabilities, targets)

    def _remove_blocked(self, rows: Array, slots: Array) -> tuple[Array, Array, Array]:
        """Keep the synchronisations with a run for each participant. Also mark the runs' starts."""
        instances = rows * self._synchronization_count + self._synchronizations[slots]
        is_instance_start = _mark_changes(instances)
        is_run_start = _mark_changes(self._ranks[slots])
        is_run_start |= is_instance_start
        labels = is_instance_start.cumsum()
        is_kept = np.bincount(labels[is_run_start])[labels] == self._arities[slots]
        return rows[is_kept], slots[is_kept], is_run_start[is_kept]

    def _join_runs(
        self,
        keys: Array,
        rows: Array,
        slots: Array,
        run_starts: Array,
        branches: Branches,
        earlier_count: int,
    ) -> Expansion:
        """Multiply the runs of each *instance*, which is a synchronisation in one state."""
        run_bounds = np.append(run_starts, len(rows))
        branch_bounds = branches.parents.searchsorted(run_bounds)
        run_sizes, branch_counts = (
            bounds[1:] - bounds[:-1] for bounds in (run_bounds, branch_bounds)
        )
        first_runs = (self._ranks[slots[run_starts]] == 0).nonzero()[0]
        first_slots = run_starts[first_runs]
        arities = self._arities[slots[first_slots]]
        with np.errstate(over="ignore"):
            outcome_counts = np.multiply.reduceat(branch_counts.astype(float), first_runs)
            _check_outcome_count(earlier_count + outcome_counts.sum())
        choice_counts = np.multiply.reduceat(run_sizes, first_runs)
        choice_instances, choice_offsets = repeat_rows(choice_counts)
        # Within an instance, a choice is a mixed-radix number with a digit for each run.
        digits = branches.parents - run_starts.repeat(branch_counts)
        # The partial outcomes. Each has its instance's next run, and the runs that remain.
        runs, remaining, radices = first_runs, arities, np.ones(len(first_runs), dtype=np.int64)
        choices = choice_counts.cumsum() - choice_counts
        targets = keys.take(rows[first_slots], axis=1)
        probabilities = np.ones(len(first_runs), dtype=branches.probabilities.dtype)
        finished = []
        while True:
            parents, selected = repeat_rows(branch_counts[runs])
            self._tabulator.context.budget.charge_work(PARTICIPANT_COST + 8 * len(parents))
            runs, remaining, radices = runs[parents], remaining[parents] - 1, radices[parents]
            selected += branch_bounds[runs]
            choices = choices[parents] + digits[selected] * radices
            probabilities = probabilities[parents] * branches.probabilities[selected]
            targets = targets.take(parents, axis=1) + branches.deltas.take(selected, axis=1)
            if not remaining.any():
                break
            if not remaining.all():
                done, rest = (remaining == 0).nonzero()[0], remaining.nonzero()[0]
                finished.append((choices[done], probabilities[done], targets.take(done, axis=1)))
                runs, remaining, radices, choices, probabilities, targets = (
                    array.take(rest, axis=-1)
                    for array in (runs, remaining, radices, choices, probabilities, targets)
                )
            radices, runs = radices * run_sizes[runs], runs + 1
        outcomes = zip(*finished, (choices, probabilities, targets), strict=True)
        leading_slots = (
            first_slots[choice_instances] + choice_offsets % run_sizes[first_runs][choice_instances]
        )
        return Expansion(
            rows[leading_slots],
            slots[leading_slots],
            *(np.concatenate(parts, axis=-1) for parts in outcomes),
        )


def _check_outcome_count(count: float) -> None:
    limits.GENERATED_TRANSITIONS.check_count(
        int(min(count, 1e18)), "The PRISM model has at least {} transitions", ["prism"]
    )


def _mark_changes(values: Array) -> Array:
    """Return the mask of `values` that differ from their predecessor, or have none."""
    is_changed = np.empty(len(values), dtype=bool)
    is_changed[:1] = True
    np.not_equal(values[1:], values[:-1], out=is_changed[1:])
    return is_changed
