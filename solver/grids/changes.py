"""The difference between two expansions of a grid. An edit changes only a few states."""

from contextlib import suppress
from itertools import groupby
from operator import itemgetter

from solver.diagnostics import ModelError
from solver.document.schema import Document, Transition
from solver.grids.expansion import expanded


def omit_unchanged_rows(previous: Document, document: Document) -> tuple[Document, list[str]]:
    """Remove from the expanded `document` the rows that the grid of `previous` also generates.

    Returns:
        `document` without the transitions and the policy of each state for which both are
        unchanged, and the names of those states. If `previous` is invalid, there are none.
    """
    previous_rows: dict[str, list[Transition]] = {}
    with suppress(ModelError):
        previous_rows = _group_transitions(expanded(previous))
    rows, policy = _group_transitions(document), document.get("policy", {})
    previous_policy = previous.get("policy", {})
    unchanged_states = {
        state: None
        for state, transitions in rows.items()
        if transitions == previous_rows.get(state)
        and policy.get(state) == previous_policy.get(state)
    }
    changes: Document = {
        **document,
        "transitions": [
            row for state in rows if state not in unchanged_states for row in rows[state]
        ],
        "policy": {state: policy[state] for state in policy if state not in unchanged_states},
    }
    return changes, list(unchanged_states)


def _group_transitions(document: Document) -> dict[str, list[Transition]]:
    groups: dict[str, list[Transition]] = {}
    for state, transitions in groupby(document["transitions"], itemgetter("from")):
        groups.setdefault(state, []).extend(transitions)
    return groups
