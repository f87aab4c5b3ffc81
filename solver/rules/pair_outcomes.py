"""Collects the outcomes of consecutive chunks of state-action pairs, in CSR form."""

import numpy as np

from solver import limits
from solver.rules.columns import Array

# An expected reward is within (its number of terms + this) roundings of the exact one.
EXTRA_ROUNDINGS = 16
# The capacity, relative to the extrapolated number of outcomes. Unused pages take no memory.
CAPACITY_FACTOR = 1.5


class PairOutcomes:
    """The outcomes of `pair_count` pairs. The attributes are those of `GeneratedArrays`.

    Each chunk is copied to its final position at once, so that the next reuses its memory.
    """

    def __init__(self, pair_count: int, state_count: int, *, uses_floats: bool) -> None:
        self._uses_floats, self._added_pair_count = uses_floats, 0
        number_type = float if uses_floats else object
        index_type = np.int32 if state_count < 2**31 else np.int64
        self._buffers: list[Array] = [
            np.empty(0, dtype) for dtype in (index_type, number_type, number_type)
        ]
        self.starts = np.zeros(pair_count + 1, dtype=np.int64)
        self.pair_rewards: Array = np.empty(pair_count, number_type)
        self.reward_error, self.has_mean_rewards = 0.0, False

    @property
    def outcome_count(self) -> int:
        return int(self.starts[self._added_pair_count])

    def get_entries(self) -> list[Array]:
        """Return the targets, the probabilities and the rewards."""
        return [buffer[: self.outcome_count] for buffer in self._buffers]

    def add_chunk(self, pairs: Array, entries: list[Array], reward_magnitudes: Array) -> None:
        """Append the outcomes of the next pairs.

        Args:
            pairs: Each outcome's pair, counted from the start of the chunk, in ascending order.
            entries: The outcomes' targets, probabilities and rewards.
            reward_magnitudes: Each pair's sum of E|term| over the terms of its reward, which bounds
                the rounding error of its expected reward.
        """
        lengths, offset = np.bincount(pairs), self.outcome_count
        ends, first_pair = np.cumsum(lengths), self._added_pair_count
        end_pair = first_pair + len(lengths)
        self._reserve_capacity(offset + len(pairs), end_pair)
        for buffer, values in zip(self._buffers, entries, strict=True):
            buffer[offset : offset + len(pairs)] = values
        rewards = np.add.reduceat(entries[1] * entries[2], ends - lengths)
        if self._uses_floats:
            # At γ = 1, a rounding error in a reward of 0 on a cycle would be an infinite value.
            unit = (lengths + EXTRA_ROUNDINGS) * np.finfo(float).eps
            rewards = np.where(abs(rewards) > unit * reward_magnitudes, rewards, 0.0)
            errors = 2 * unit * (reward_magnitudes - abs(rewards))
            self.reward_error = float(errors.max(initial=self.reward_error))
        self.starts[first_pair + 1 : end_pair + 1] = offset + ends
        self.pair_rewards[first_pair:end_pair] = rewards
        self._added_pair_count = end_pair

    def _reserve_capacity(self, outcome_count: int, pair_count: int) -> None:
        """Allocate capacity for the `outcome_count` outcomes of the first `pair_count` pairs."""
        if outcome_count <= len(self._buffers[0]):
            return
        remaining_ratio = len(self.pair_rewards) / pair_count - 1
        estimate = outcome_count * (1 + CAPACITY_FACTOR * remaining_ratio)
        capacity = max(outcome_count, min(int(estimate), limits.GENERATED_TRANSITIONS.most))
        entries = self.get_entries()
        self._buffers = [np.empty(capacity, values.dtype) for values in entries]
        for buffer, values in zip(self._buffers, entries, strict=True):
            buffer[: len(values)] = values
