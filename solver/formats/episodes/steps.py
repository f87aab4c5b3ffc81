"""Converts a `StepTable` with known roles to `Episodes`: sorts and joins its rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from flint import fmpq

from solver import limits
from solver.diagnostics import Diagnostic, ModelError, format_count, make_diagnostic, quote_text
from solver.episodes.record import Episodes, Step, factorize
from solver.formats.choices import make_question, require_choice
from solver.formats.episodes.columns import ColumnParser
from solver.formats.episodes.table import EPISODE_WORDS, Role, StepTable
from solver.formats.sheets.names import find_similar_actions
from solver.formats.similar_names import choose_spellings, choose_state_spellings
from solver.model.named_mdp import Objective
from solver.model.sources.environment import END_STATE
from solver.model.sparse_matrix import Indices, Mask

ENDING_OPTIONS = {
    "terminal": "The episode ends there, after that reward",
    "truncated": "The recording stops there, so leave that reward out",
}
# The index of the missing name, in the lists of states and of actions.
MISSING = 0


def build_episodes(table: StepTable, roles: Sequence[Role]) -> Episodes:
    """Return the episodes of `table`, or raise a ModelError that names a line or asks."""
    message = "There are no steps here: no episode has a second state."
    error = ModelError([make_diagnostic("no-rows", message)])
    if not table.line_numbers:
        raise error
    rows = _Rows(table, roles)
    is_step = rows.read_targets() if "to" in roles else rows.infer_targets()
    if not is_step.any():
        raise error
    episodes = rows.collect_steps(is_step)
    return replace(episodes, distinct_steps=_merge_similar_names(episodes.distinct_steps))


class _Rows:
    """The parsed rows, sorted by episode and time. Names and rewards are indices into lists.

    `is_last` marks the last row of each episode.
    """

    def __init__(self, table: StepTable, roles: Sequence[Role]) -> None:
        self._table, self._roles, parser = table, roles, ColumnParser(table, roles)
        self._notes: list[Diagnostic] = []
        self._order, self.is_last = self._sort_rows(parser.parse_ids(), parser.parse_times())
        self._states, (self.sources, self.targets) = self._index_names(parser, "from", "to")
        self._actions, (self.actions, self.next_actions) = self._index_names(
            parser, "action", "next action"
        )
        rewards = parser.parse_rewards()
        self._rewards, self.rewards = rewards.values, rewards.indices[self._order]
        self.has_reward = rewards.find_rows(lambda reward: reward is not None)[self._order]
        self._is_reward_unknown = parser.find_unknown_rewards()[self._order]
        self.is_terminal = parser.parse_flags("terminal")[self._order]
        self.is_truncated = parser.parse_flags("truncated")[self._order]
        self.is_last |= self.is_terminal | self.is_truncated

    def read_targets(self) -> Mask:
        """Complete the rows of a table with a next state, and return the mask of steps."""
        if (is_missing := self.sources == MISSING).any():
            message = f"Line {self._get_line_number(is_missing)} has no state."
            raise ModelError([make_diagnostic("bad-row", message)])
        self._check_rewards(self.targets != MISSING)
        is_step: Mask = (self.targets != MISSING) | self.has_reward | self.is_terminal
        is_active = np.isin(self.targets, self.sources[is_step])
        # As in Gymnasium, the flag belongs to the step: its next state may have steps elsewhere.
        self._end_episodes(is_step & ((self.targets == MISSING) | (self.is_terminal & is_active)))
        if not self._table.has_episode_headings:
            self.is_last |= ~is_active
        self.next_actions[self.is_terminal | ~is_active & (self.targets == MISSING)] = MISSING
        return is_step

    def infer_targets(self) -> Mask:
        """Take each row's next state from the row after it, and return the mask of steps."""
        is_missing = self.sources == MISSING
        if is_missing.any():
            self._add_note(
                "missing-states",
                f"Line {self._get_line_number(is_missing)} has no state. No step leads into or "
                f"out of such a row ({format_count(int(is_missing.sum()), 'row')} in all).",
            )
        is_first = np.roll(self.is_last, 1)
        self.targets = np.where(self.is_last, MISSING, np.roll(self.sources, -1))
        is_reward_on_entry = (
            not self.has_reward[is_first].any() and self.has_reward[self.is_last].any()
        )
        has_transition = ~is_missing & (self.targets != MISSING)
        self._check_rewards(np.roll(has_transition, int(is_reward_on_entry)))
        if is_reward_on_entry:
            # Each reward is written beside the state that its step entered.
            self.rewards, self.has_reward = np.roll(self.rewards, -1), np.roll(self.has_reward, -1)
        is_ending = self.is_last & self.has_reward & ~is_missing
        is_ending &= self.is_terminal | ~self.is_truncated
        if is_ending.any() and not self._are_endings_terminal(is_ending):
            is_ending &= self.is_terminal
        self._end_episodes(is_ending)
        is_step: Mask = ~is_missing & (self.targets != MISSING)
        precedes_last = ~self.is_last & ~np.roll(is_step, -1)
        self.next_actions = np.where(precedes_last, np.roll(self.actions, -1), MISSING)
        self.is_last |= is_missing
        return is_step

    def collect_steps(self, is_step: Mask) -> Episodes:
        fields = [self.sources, self.actions, self.targets, self.rewards, self.next_actions]
        fields = [field[is_step] for field in fields]
        first_rows, step_indices = _factorize_rows(fields)
        limits.TRANSITIONS.check_count(len(first_rows), "The episodes have {} distinct steps")
        states, actions = self._states, self._actions
        steps = tuple(
            Step(states[s], actions[a], states[t], self._rewards[r] or fmpq(0), actions[b] or None)
            for s, a, t, r, b in zip(*(field[first_rows].tolist() for field in fields), strict=True)
        )
        episode_numbers = np.cumsum(np.roll(self.is_last, 1))[is_step]
        offsets = np.flatnonzero(np.diff(episode_numbers, prepend=-1, append=-1))
        objective: Objective = "min" if "cost" in self._roles else "max"
        return Episodes(steps, step_indices, offsets, objective, self._notes)

    def _check_rewards(self, rows: Mask) -> None:
        """Raise ModelError if one of `rows`, which hold the steps' rewards, has "NA" or similar."""
        if self.has_reward.any() and (is_unknown := rows & self._is_reward_unknown).any():
            message = (
                f"Line {self._get_line_number(is_unknown)} marks a step's reward as missing. "
                "Write the reward, or leave the cell empty for 0."
            )
            raise ModelError([make_diagnostic("bad-number", message)])

    def _sort_rows(self, ids: Indices | None, times: Indices | None) -> tuple[Indices, Mask]:
        """Return the order of the rows, and in that order the mask of each episode's last row."""
        blocks = np.array(self._table.blocks)
        if ids is None:
            # Blank lines between all rows are double spacing.
            is_spacing = not self._table.has_episode_headings and np.diff(blocks).all()
            ids = np.zeros_like(blocks) if is_spacing else blocks
        elif self._table.has_episode_headings:
            ids = factorize((blocks * len(ids) + ids).tolist())[1]
        if times is not None and "episode" not in self._roles:
            # Without ids, a time that returns to the first one begins another episode.
            is_restart = (times == times[0]) & (np.diff(times, prepend=times[0]) < 0)
            ids = np.cumsum(is_restart | (np.diff(ids, prepend=0) != 0))
        order = np.argsort(ids if times is None else ids * len(times) + times, kind="stable")
        is_last = np.diff(ids[order], append=-1) != 0
        if times is not None:
            is_tie = ~is_last & (np.diff(times[order], append=-1) == 0)
            for index in np.flatnonzero(is_tie)[:1]:
                first, second = (self._table.line_numbers[row] for row in order[index : index + 2])
                message = f"Lines {first} and {second} have the same time, and keep their order."
                self._add_note("equal-times", message)
        return order, is_last

    def _index_names(self, parser: ColumnParser, *roles: Role) -> tuple[list[str], list[Indices]]:
        columns = [parser.parse_names(role) for role in roles]
        names = list(dict.fromkeys(["", *(name for column in columns for name in column.values)]))
        indices = {name: index for index, name in enumerate(names)}
        return names, [
            np.array([indices[name] for name in column.values])[column.indices[self._order]]
            for column in columns
        ]

    def _are_endings_terminal(self, is_ending: Mask) -> bool:
        """Return True if a last row with a reward ends its episode, as it does in courses."""
        if "terminal" in self._roles:
            return False
        headings = " ".join(self._table.header).lower()
        is_log = "time" in self._roles or "episode" in self._roles
        if not is_log or any(word in headings for word in EPISODE_WORDS if len(word) > 4):
            return True
        message = (
            f"Line {self._get_line_number(is_ending)} is the last of its episode, and has a "
            "reward but no next state. What happens after such a row?"
        )
        return (
            require_choice(make_question("unclear-ending", message, "ending", ENDING_OPTIONS))
            == "terminal"
        )

    def _end_episodes(self, rows: Mask) -> None:
        """Lead `rows` to a terminal state, which is added if the recording has none of its name."""
        if not rows.any():
            return
        name = END_STATE
        while name in self._states and (self.sources == self._states.index(name)).any():
            name += "'"
        if name not in self._states:
            self._states.append(name)
        self.targets[rows] = self._states.index(name)
        self.is_last |= rows
        self._add_note("end-state", f"The terminal state {quote_text(name)} ends the episodes.")

    def _get_line_number(self, rows: Mask) -> int:
        return self._table.line_numbers[int(self._order[rows].min())]

    def _add_note(self, code: str, message: str) -> None:
        self._notes.append(make_diagnostic(code, message))


def _factorize_rows(fields: list[Indices]) -> tuple[Indices, Indices]:
    """Return the first index of each distinct row of `fields`, ascending, and each row's rank."""
    keys = np.zeros(len(fields[0]), np.int64)
    for field in fields:
        if int(keys.max()) * (size := int(field.max()) + 1) >= 2**62:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * size + field
    _, first_rows, inverse = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(first_rows)
    return first_rows[order], np.argsort(order)[inverse]


def _merge_similar_names(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """Ask about near-duplicate names, and return `steps` with the chosen spellings."""
    states = choose_state_spellings([(step.state, step.next_state) for step in steps], ())
    pairs = ((states.get(step.state, step.state), step.action) for step in steps)
    actions = choose_spellings(find_similar_actions(pairs), "action")
    if not states and not actions:
        return steps
    return tuple(
        Step(
            states.get(state, state),
            actions.get(action, action),
            states.get(next_state, next_state),
            reward,
            next_action and actions.get(next_action, next_action),
        )
        for state, action, next_state, reward, next_action in steps
    )
