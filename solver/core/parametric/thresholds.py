"""Finds where a one-parameter family's optimal actions change: exactly, and else by sampling."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
from flint import fmpq

from solver.core.number_formatting import format_fraction
from solver.core.parametric.family import Family
from solver.core.parametric.regions import InvalidModel, RegionSearch, SearchAbortedError
from solver.core.parametric.sampling import Sample
from solver.core.parametric.schema import OptimalActionChange, ThresholdEntry
from solver.diagnostics import format_list
from solver.document.numbers import to_fraction
from solver.model.sparse_matrix import Mask

# The part of a time limit for the exact search. Sampling uses the remainder.
SEARCH_TIME_RATIO = 0.75


@dataclass(frozen=True)
class Threshold:
    """A parameter value at which the set of optimal actions changes.

    Attributes:
        value: The threshold, rounded to a float.
        changes: By state, the optimal actions "before" and "after" it.
        exact: The threshold as a fraction, or None if it is irrational or was sampled.
        above: None, unless it was sampled. The true threshold then lies between this and `value`.
    """

    value: float
    changes: dict[str, OptimalActionChange]
    exact: Fraction | None = None
    above: float | None = None

    @property
    def description(self) -> str:
        """What changes, such as "in: quit → stay"."""
        return format_list(
            [
                f"{state}: {' or '.join(change['before'])} → {' or '.join(change['after'])}"
                for state, change in self.changes.items()
            ]
        )

    def serialize(self) -> ThresholdEntry:
        return {
            "value": self.value,
            "exact": None if self.exact is None else format_fraction(self.exact),
            "above": self.above,
            "changes": self.changes,
            "description": self.description,
        }


@dataclass
class ThresholdSearch:
    """The state of a search from left to right. Call `search_exactly`, then `search_samples`.

    Attributes:
        complete_to: No threshold up to this value is missing.
        abort_cause: A clause on why the exact search stopped early, or "" if it did not.
        invalid_intervals: Where the model is invalid.
        invalid_cause: A clause on why the model is invalid in one of those intervals.
    """

    family: Family
    complete_to: float
    thresholds: list[Threshold] = field(default_factory=list)
    abort_cause: str = ""
    invalid_intervals: list[tuple[float, float]] = field(default_factory=list)
    invalid_cause: str = ""
    # The optimal rows at the latest point, or None if there is none or it was invalid.
    _best_rows: Mask | None = None

    def search_exactly(self, low: fmpq, high: fmpq, deadline: float) -> None:
        """Add the thresholds in (`low`, `high`), until `thread_time` passes `deadline`."""
        try:
            for region in RegionSearch(self.family, deadline).iterate_regions(low, high):
                start, self.complete_to = self.complete_to, float(region.end)
                if isinstance(region.content, InvalidModel):
                    self._add_invalid_interval(start, self.complete_to, region.content.cause)
                    continue
                best_rows = region.content.decisions.best
                if self._best_rows is not None and (self._best_rows != best_rows).any():
                    fraction = region.start.fraction
                    exact = None if fraction is None else to_fraction(fraction)
                    changes = self._list_changes(self._best_rows, best_rows)
                    self.thresholds.append(Threshold(start, changes, exact))
                self._best_rows = best_rows
        except SearchAbortedError as error:
            self.abort_cause = str(error)

    def search_samples(
        self, samples: Iterable[tuple[float, Sample | None]], invalid_cause: str = ""
    ) -> None:
        """Add the thresholds between consecutive `samples` beyond `complete_to`."""
        mdp, previous_value = self.family.model.mdp, self.complete_to
        for value, sample in samples:
            if value <= self.complete_to:
                continue
            if sample is None:
                start = previous_value if self._best_rows is None else value
                self._add_invalid_interval(start, value, invalid_cause)
            elif self._best_rows is None:
                self._best_rows = sample.best_rows
            else:
                # Rounding creates false ties, so a state changes only when no previously optimal
                # action remains optimal.
                common_rows = self._best_rows & sample.best_rows
                is_unchanged = mdp.to_state_mask(common_rows)[mdp.row_states]
                after = np.where(is_unchanged, self._best_rows, sample.best_rows)
                if changes := self._list_changes(self._best_rows, after):
                    self.thresholds.append(Threshold(value, changes, above=previous_value))
                self._best_rows = np.where(is_unchanged, common_rows, sample.best_rows)
            previous_value = value

    def _add_invalid_interval(self, start: float, end: float, cause: str) -> None:
        if self.invalid_intervals and self.invalid_intervals[-1][1] == start:
            start = self.invalid_intervals.pop()[0]
        self.invalid_intervals.append((start, end))
        self.invalid_cause, self._best_rows = self.invalid_cause or cause, None

    def _list_changes(self, before: Mask, after: Mask) -> dict[str, OptimalActionChange]:
        model = self.family.model

        def get_action_names(state: int, rows: Mask) -> list[str]:
            state_rows = range(*model.mdp.first_row[state : state + 2])
            return [model.actions[row] for row in state_rows if rows[row]]

        return {
            model.states[state]: {
                "before": get_action_names(state, before),
                "after": get_action_names(state, after),
            }
            for state in np.flatnonzero(model.mdp.to_state_mask(before != after)).tolist()
        }
