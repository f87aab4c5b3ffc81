"""The revision retention policy: a bounded history whose density decreases with age."""

import math
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

MAX_REVISIONS = 50
MAX_HISTORY_BYTES = 8 * 2**20
# The revision before a pause ends an editing session, so it scores above the one after the pause.
FOLLOWING_GAP_WEIGHT = 4
# With an exponent of 1, the last few seconds would retain as many revisions as the last few months.
AGE_EXPONENT = 0.9


class RevisionInfo(NamedTuple):
    number: int
    saved_at: datetime
    size_bytes: int


def select_revisions_to_prune(history: Iterable[RevisionInfo]) -> list[int]:
    """Return the revision numbers to delete. The current revision is always retained."""
    *earlier, current = sorted(history)
    retained = [*(entry for entry in earlier if entry.size_bytes <= MAX_HISTORY_BYTES), current]
    while sum(entry.size_bytes for entry in retained[:-1]) > MAX_HISTORY_BYTES:
        del retained[
            min(
                _get_prunable_indices(retained),
                key=lambda index: _compute_score(retained, index) / retained[index].size_bytes,
            )
        ]
    while len(retained) > MAX_REVISIONS:
        del retained[
            min(_get_prunable_indices(retained), key=lambda index: _compute_score(retained, index))
        ]
    return [entry.number for entry in earlier if entry not in retained]


def _get_prunable_indices(retained: list[RevisionInfo]) -> range:
    """Return every index except those of the oldest and the current revision."""
    return range(1, len(retained) - 1)


def _compute_score(retained: list[RevisionInfo], index: int) -> float:
    """Return the weighted time gap that pruning revision `index` would leave, scaled by its age."""
    previous_time, save_time, next_time = (
        entry.saved_at.timestamp() for entry in retained[index - 1 : index + 2]
    )
    # Clock skew between hosts can make the age zero or negative.
    age = max(retained[-1].saved_at.timestamp() - save_time, 1)
    return (save_time - previous_time + FOLLOWING_GAP_WEIGHT * (next_time - save_time)) / math.pow(
        age, AGE_EXPONENT
    )
