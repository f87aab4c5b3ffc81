"""Vectorised validation of state-action pairs, by the same rules as a document."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from solver.diagnostics import Diagnostic, ModelError, format_list, make_diagnostic
from solver.document.distributions import SUM_TOLERANCE, is_distribution
from solver.document.numbers import MAX_MAGNITUDE, NumberError, read_number
from solver.model.sources.pairs import Matrix, StateActionPairs
from solver.model.sparse_matrix import Floats, Indices, Mask

# An invalid array is often invalid in every row.
MAX_DIAGNOSTICS_PER_CODE = 50


def validate_pairs(
    pairs: StateActionPairs, sign: int, discount: object
) -> tuple[StateActionPairs, float, list[Diagnostic]]:
    """Return the available pairs with normalised rows, γ and the notes, or raise ModelError.

    An action is unavailable if its row is empty, or its reward is `-sign * inf`.
    """
    pairs, problems = select_available_pairs(pairs, sign)
    P = pairs.P
    invalid_rows = _find_rows_with_entries(P, ~(P.data >= 0) | (P.data > float(MAX_MAGNITUDE)))
    problems += _make_row_diagnostics(
        pairs, invalid_rows, "negative-probability", "must be from 0 to 1"
    )
    problems += _find_reward_problems(pairs)
    notes: list[Diagnostic] = []
    sums = np.where(invalid_rows, 1, P @ np.ones(P.shape[1]))
    deviations = np.abs(sums - 1)
    for row in np.flatnonzero(deviations > float(SUM_TOLERANCE)).tolist():
        entries = P.data[P.indptr[row] : P.indptr[row + 1]].tolist()
        sum_text = f"add up to {sums[row]:.12g}"
        if not is_distribution(entries):
            problems.append(_make_row_diagnostic(pairs, row, "bad-sum", f"{sum_text}, not 1"))
        elif len(notes) < MAX_DIAGNOSTICS_PER_CODE:
            notes.append(
                _make_row_diagnostic(pairs, row, "rescaled", f"{sum_text}, and were scaled to 1")
            )
        if len(problems) > MAX_DIAGNOSTICS_PER_CODE:
            problems.append(make_diagnostic("unchecked", "The later rows were not checked."))
            break
    if (gamma := _parse_discount(discount)) is None:
        message = f"The discount is {discount}, but must be a number between 0 and 1."
        problems.append(make_diagnostic("bad-discount", message))
    if problems or gamma is None:
        raise ModelError(problems)
    # Rows whose deviation is only summation error are not rescaled, so that 0.1 stays 0.1.
    lengths = np.diff(P.indptr)
    if (needs_rescaling := deviations > lengths * np.finfo(float).eps).any():
        P.data /= np.repeat(np.where(needs_rescaling, sums, 1), lengths)
    return pairs, gamma, notes


def _parse_discount(discount: object) -> float | None:
    with suppress(NumberError):
        if 0 <= (value := read_number(str(discount)).value) <= 1:
            return float(value)
    return None


def select_available_pairs(
    pairs: StateActionPairs, sign: int
) -> tuple[StateActionPairs, list[Diagnostic]]:
    """Return the available pairs, and a problem for each empty row whose reward would be lost."""
    rewards, empty_rows = pairs.pair_rewards, np.diff(pairs.P.indptr) == 0
    disabled_rows = np.zeros_like(empty_rows) if rewards is None else rewards == -sign * np.inf
    available_rows = ~(empty_rows | disabled_rows)
    problems: list[Diagnostic] = []
    if available_rows.all():
        return pairs, problems
    if rewards is not None:
        pairs, lost_reward_rows = _assign_terminal_rewards(
            pairs, rewards, available_rows, empty_rows & ~disabled_rows
        )
        statement = "are all 0, so its reward would be lost. Lead it to a terminal state"
        problems = _make_row_diagnostics(pairs, lost_reward_rows, "empty-row", statement)
        rewards = rewards[available_rows]
    P = pairs.P[np.flatnonzero(available_rows)]
    states = pairs.states[available_rows]
    actions = pairs.actions[available_rows]
    return replace(pairs, P=P, states=states, actions=actions, pair_rewards=rewards), problems


def _assign_terminal_rewards(
    pairs: StateActionPairs, rewards: Floats, available_rows: Mask, empty_rows: Mask
) -> tuple[StateActionPairs, Mask]:
    """Set each terminal's R(s) from its empty rows. Also return the mask of rows that disagree."""
    has_actions = np.bincount(pairs.states[available_rows], minlength=pairs.P.shape[1]) > 0
    terminal_rows = empty_rows & ~has_actions[pairs.states]
    state_rewards = np.zeros(len(has_actions))
    state_rewards[pairs.states[terminal_rows]] = rewards[terminal_rows]
    conflicting_rows = empty_rows & (rewards != state_rewards[pairs.states])
    return replace(pairs, state_rewards=state_rewards), conflicting_rows


def _find_reward_problems(pairs: StateActionPairs) -> list[Diagnostic]:
    def find_invalid_indices(rewards: Floats | None) -> Indices:
        return np.flatnonzero([] if rewards is None else ~(np.abs(rewards) <= float(MAX_MAGNITUDE)))

    entries = find_invalid_indices(pairs.transition_rewards)
    rows = np.searchsorted(pairs.P.indptr, entries, side="right") - 1
    states = {
        *find_invalid_indices(pairs.state_rewards),
        *pairs.states[find_invalid_indices(pairs.pair_rewards)],
        *pairs.states[rows],
    }
    if not states:
        return []
    names = [pairs.get_state_name(state) for state in sorted(states)]
    message = f"Rewards must be numbers within ±1e100, and are not in state {format_list(names)}."
    return [make_diagnostic("bad-number", message, names)]


def _find_rows_with_entries(P: Matrix, entries: Mask) -> Mask:
    rows = np.zeros(P.shape[0], dtype=bool)
    if entries.any():
        rows[P.tocoo().row[entries]] = True
    return rows


def _make_row_diagnostics(
    pairs: StateActionPairs, rows: Mask, code: str, statement: str
) -> list[Diagnostic]:
    reported_rows = np.flatnonzero(rows)[:MAX_DIAGNOSTICS_PER_CODE].tolist()
    return [_make_row_diagnostic(pairs, row, code, statement) for row in reported_rows]


def _make_row_diagnostic(
    pairs: StateActionPairs, row: int, code: str, statement: str
) -> Diagnostic:
    state = pairs.get_state_name(pairs.states[row])
    action = pairs.get_action_name(pairs.actions[row])
    message = f"In state {state}, the probabilities of action {action} {statement}."
    return {**make_diagnostic(code, message, [state]), "action": action}
