"""The state of a learning run: its table, episode and update counts, and work budget."""

from collections.abc import Iterator
from typing import get_args

import numpy as np

from solver.core.sampling.environment import EPISODE_START_COST
from solver.core.sampling.experience import NO_INDEX, get_step
from solver.core.sampling.structs import MAX_COUNT
from solver.methods.learning.algorithms.tables import Table, UpdateKind
from solver.methods.learning.learner import Learner
from solver.methods.learning.options import RANDOMISED_METHODS
from solver.methods.learning.rates import Rates
from solver.methods.learning.registry import LOOPS, METHODS
from solver.methods.learning.sources import TransitionSource
from solver.methods.learning.update_record import UpdateRecord
from solver.model.sparse_matrix import Floats, Mask


class Training:
    """`episode` counts the episodes started, and `position` counts the updates."""

    def __init__(self, source: TransitionSource, learner: Learner) -> None:
        self.source, self.task, self.learner = source, source.task, learner
        self.table = Table(self.task, learner)
        self.memory = METHODS[learner.method][1](self.task, learner, self.table)
        self._rates = Rates(self.task, learner, self.table)
        experience = source.experience
        experience.needs_uniforms = (
            not experience.is_recorded or learner.method in RANDOMISED_METHODS
        )
        self.episode = self._step_work = 0

    @property
    def position(self) -> int:
        return self.table.update_count

    @property
    def work(self) -> float:
        """The cost of the finished episodes, measured in steps."""
        return self._step_work + self.table.extra_work

    @property
    def is_budget_exhausted(self) -> bool:
        """Whether the budget allows no further episode."""
        return self.work > self.source.budget

    @property
    def can_continue(self) -> bool:
        return not self.is_budget_exhausted and self.source.has_steps_after(self.episode)

    def run_episode(self) -> None:
        for _ in self._iterate_episode(MAX_COUNT):
            pass

    def iterate_updates(self, first_position: int = 0) -> Iterator[UpdateRecord]:
        """Yield updates from the next episode on, until the budget or the source is exhausted.

        The updates before `first_position` are made, but not yielded.
        """
        while self.can_continue:
            for _ in self._iterate_episode(min(first_position, MAX_COUNT)):
                yield self.get_last_update()

    def get_last_update(self) -> UpdateRecord:
        """Return the latest update. `position` must be positive."""
        table, experience = self.table, self.source.experience
        return UpdateRecord(
            get_args(UpdateKind)[table.kind],
            get_step(experience, table.step),
            None if table.next_entry == NO_INDEX else table.next_entry,
            table.next_value,
            self.memory.get_terms(table, experience),
            table.target,
            table.step_size,
            table.old,
            table.new,
        )

    def get_estimates(self) -> Floats:
        """Return the estimates, by state in prediction and by row in control."""
        self.memory.refresh_estimates(self.table)
        return np.array(self.table.estimates, dtype=float)

    def get_visited_mask(self) -> Mask:
        """Return which estimates have been updated."""
        return np.array(self.table.visits) > 0

    def _iterate_episode(self, first_position: int) -> Iterator[None]:
        """Run the next episode, and pause after each update from `first_position` on."""
        table, experience, loop = self.table, self.source.experience, LOOPS[self.learner.method]
        self.episode += 1
        self._rates.start_episode(self.episode)
        self.source.start_episode(self.episode)
        start_time, start_position = experience.time, table.update_count
        while table.pending_count or experience.has_steps:
            table.pause_count = max(first_position, table.update_count + 1)
            experience.prepare_iterations()
            self.memory.prepare_iterations()
            self._rates.prepare_iterations()
            loop.run(table, experience, self.memory, is_exact=self.task.is_exact)
            self._rates.check_step_sizes()
            if table.update_count == table.pause_count:
                yield
        self._step_work += EPISODE_START_COST * (experience.part_index + 1)
        self._step_work += max(experience.time - start_time, table.update_count - start_position)
