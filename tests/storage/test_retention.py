"""The revision retention policy."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from mdpsite.diagrams.retention import RevisionInfo, select_revisions_to_prune

START = datetime(2025, 9, 1, tzinfo=UTC)
DAY, MB = 24 * 3600, 2**20


def simulate_retention(saves):
    """Prune after each (seconds, size) pair in `saves`, and return the retained revisions."""
    retained = []
    for number, (seconds, size) in enumerate(saves):
        retained.append(RevisionInfo(number, START + timedelta(seconds=seconds), size))
        pruned_numbers = select_revisions_to_prune(retained)
        retained = [entry for entry in retained if entry.number not in pruned_numbers]
    return retained


def test_long_session_retains_latest_revisions_and_bounded_gaps():
    numbers = [entry.number for entry in simulate_retention((second, 1) for second in range(1800))]
    assert numbers[0] == 0
    assert numbers[-5:] == [1795, 1796, 1797, 1798, 1799]
    assert all(
        later - earlier <= max(1, (1799 - earlier) / 3) for earlier, later in pairwise(numbers)
    )


def test_burst_of_saves_retains_last_revision_of_earlier_sessions():
    weeks = [(week * 7 * DAY + 5 * edit, 1) for week in range(8) for edit in range(100)]
    busy_day = [(56 * DAY + edit, 1) for edit in range(1000)]
    numbers = {entry.number for entry in simulate_retention(weeks + busy_day)}
    assert numbers >= set(range(99, 800, 100))


@settings(max_examples=10, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(0, 9), st.sampled_from([1, 1, 1, 1, MB, 20 * MB])), min_size=60)
)
def test_limits_hold_and_current_revision_is_retained_under_clock_skew(saves):
    *earlier, current = simulate_retention(saves)
    assert current.number == len(saves) - 1
    assert len(earlier) < 50
    assert sum(entry.size_bytes for entry in earlier) <= 8 * MB


def test_large_revisions_do_not_evict_small_ones():
    sizes = [1000] * 10 + [5 * MB, 20 * MB, 5 * MB, 5 * MB, 1000]
    retained = simulate_retention(enumerate(sizes))
    assert [entry.size_bytes for entry in retained] == [1000] * 10 + [5 * MB, 1000]
