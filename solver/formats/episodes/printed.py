"""Reads episodes as courses print them into a `StepTable`: rows, tuples or sequences."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache

from solver import limits
from solver.diagnostics import ModelError, format_count, make_diagnostic, quote_text
from solver.formats.choices import make_question, require_choice
from solver.formats.episodes.blocks import Block, NumberedText, split_blocks
from solver.formats.episodes.roles import count_joins, find_layouts
from solver.formats.episodes.sequences import (
    Group,
    Pattern,
    build_sequence_table,
    choose_pattern,
    find_reward_patterns,
)
from solver.formats.episodes.table import StepTable, get_heading_role, is_known_header
from solver.formats.episodes.tokens import ARROW, Token, tokenize_line
from solver.formats.sheets.cells import Line
from solver.formats.sheets.settings import parse_assignment

MAX_ROW_WIDTH = 8
# The tuple of "Each step is (s, a, r, s′):".
LEGEND = re.compile(r"[(⟨<\[]([^()⟨<\[]{3,80})[)⟩>\]]")
VARIABLE = re.compile(r"^\s*\w+ *= *(?=[\[(])")
COMMENT_LINE = re.compile(r"\s*(?:#|//|%).*|.*:\s*|\s*(?i:return|total[\w ]*|G_?\w?) ?[:=] ?[^,]+")
# The name of a line, as in "M1: good, worn".
LINE_LABEL = re.compile(r"\s*([^\W\d][\w ]{0,30}): +")
# "A+3" is the state A and the reward +3.
STATE_WITH_REWARD = re.compile(r"([^\W\d](?:.*[^\W_])?) ?([-+−–]\d[\d./]*)")
LINE_OPTIONS = {
    "steps": "One step of an episode",
    "episodes": "A whole episode of states and rewards",
}
NO_STEPS_MESSAGE = "There are no steps here. Each needs a row, such as: A, go, B, 10."


def read_printed_table(text: str) -> StepTable:
    """Return the steps in `text`, or raise a ModelError that names the line or asks a question."""
    blocks = split_blocks(text)
    omitted_lines = _remove_titles(blocks)
    groups = _split_attached_rewards(_split_letters(list(_iter_groups(blocks))))
    header = _find_header(groups, omitted_lines)
    groups = [group for group in groups if group.texts != header]
    if not groups:
        raise ModelError([make_diagnostic("no-rows", NO_STEPS_MESSAGE)])
    table = _build_table(groups, header)
    return replace(table, omitted_lines=omitted_lines)


def _remove_titles(blocks: list[Block]) -> list[Line]:
    """Remove and return the lines of `blocks` that are titles, comments or settings."""
    has_headings = any(block.has_heading for block in blocks)
    lines = [line for block in blocks for line in block.lines]
    first_list_number = next((number for number, text in lines if _is_list(text)), 0)
    titles = {
        line
        for block in blocks
        for line in block.lines
        if (has_headings and not block.has_heading and not _is_header_or_step(line.text))
        or (not has_headings and line.line_number < first_list_number)
        or _is_comment_or_setting(line.text)
    }
    for block in blocks:
        block.lines = [line for line in block.lines if line not in titles]
    return [Line(number, [text.strip()]) for number, text in sorted(titles)]


@lru_cache(maxsize=4096)
def _is_comment_or_setting(text: str) -> bool:
    return len(text) < 200 and bool(COMMENT_LINE.fullmatch(text) or parse_assignment(text))


def _is_header_or_step(text: str) -> bool:
    texts = [token.text for group in tokenize_line(text).groups for token in group]
    return is_known_header(texts) or (_is_list(text) and len(texts) > 2)


def _is_list(text: str) -> bool:
    """Return True if `text` has separators, and is not a sentence."""
    has_separator = ARROW.search(text) or re.search(r"[,\t;|]", text.strip(" \t,;"))
    return bool(has_separator) and not re.search(r"(?:\b[^\W\d]{2,} ){3}", text[:200])


def _iter_groups(blocks: list[Block]) -> Iterator[Group]:
    block_index = token_count = 0
    texts = (line.text for block in blocks for line in block.lines)
    word_counts = Counter(re.findall(r"\w+", "\n".join(texts)))
    # Long recordings repeat their lines.
    tokenize = cache(lambda text: tokenize_line(_remove_label(text, word_counts)))
    for block in blocks:
        block_index += 1
        for line in _join_continued_lines(block):
            groups, is_continued, has_arrows = tokenize(line.text)
            for tokens in groups:
                token_count += len(tokens)
                limits.MATRIX_ENTRIES.check_count(token_count, "The text has at least {} fields")
                if tokens:
                    yield Group(
                        line.line_number, tokens, block_index, block.has_heading, has_arrows
                    )
                elif not block.has_heading:
                    block_index += 1
            ends_list = len(groups) > 1 or not any(groups)
            if ends_list and not is_continued and not block.has_heading:
                block_index += 1


def _remove_label(text: str, word_counts: Counter[str]) -> str:
    """Remove the name before a colon or `=`. One that recurs is a state, as in "A: go, B, 1"."""
    match = LINE_LABEL.match(text)
    if not match or get_heading_role(match[1]):
        return VARIABLE.sub("", text)
    is_state = word_counts[match[1]] > 1
    return f"{match[1]}, " * is_state + text[match.end() :]


def _join_continued_lines(block: Block) -> Iterator[NumberedText]:
    """Join the lines of a sequence that wraps at an arrow."""
    parts: list[NumberedText] = []
    for line in block.lines:
        is_wrapped = parts and (
            ARROW.match(line.text.lstrip()) or ARROW.fullmatch(parts[-1].text.split()[-1])
        )
        if parts and not is_wrapped:
            yield NumberedText(parts[0].line_number, " ".join(part.text for part in parts))
            parts = []
        parts.append(line)
    if parts:
        yield NumberedText(parts[0].line_number, " ".join(part.text for part in parts))


def _split_letters(groups: list[Group]) -> list[Group]:
    """Split "HTTH" into its letters, if every episode would otherwise be that one state."""
    if len({group.block for group in groups}) < len(groups) or not all(
        re.fullmatch(r"[A-Z]{2,}|\d{2,}", " ".join(group.texts)) for group in groups
    ):
        return groups
    return [g._replace(tokens=list(map(Token, g.texts[0])), has_arrows=True) for g in groups]


def _split_attached_rewards(groups: list[Group]) -> list[Group]:
    """Split every "A+3" in two, if all tokens but the last of each chain have that form."""
    texts = [text for group in groups for text in group.texts[:-1]]
    if not all(map(STATE_WITH_REWARD.fullmatch, texts)) or not re.search("[+−]", "".join(texts)):
        return groups

    def split_token(token: Token) -> list[Token]:
        match = STATE_WITH_REWARD.fullmatch(token.text)
        return list(map(Token, match.groups())) if match else [token]

    return [
        group._replace(tokens=[part for token in group.tokens for part in split_token(token)])
        for group in groups
    ]


def _find_header(groups: list[Group], titles: list[Line]) -> list[str]:
    if groups and is_known_header(groups[0].texts):
        return groups[0].texts
    widths = {len(group.tokens) for group in groups}
    legends = (
        [word.strip() for word in legend.split(",")]
        for title in titles
        for legend in LEGEND.findall(title.cells[0])
    )
    return next((words for words in legends if is_known_header(words) and len(words) in widths), [])


def _build_table(groups: list[Group], header: list[str]) -> StepTable:
    widths = Counter(len(group.tokens) for group in groups)
    width = len(header) or widths.most_common(1)[0][0]
    rows = [group for group in groups if len(group.tokens) == width]
    table = _build_row_table(rows, header) if rows and 1 < width <= MAX_ROW_WIDTH else None
    layouts = find_layouts(table) if table else []
    if (
        table
        and len(widths) == 1
        and (table.header or (layouts and _are_rows_steps(table, groups)))
    ):
        return table
    is_mostly_steps = 3 * len(rows) >= 2 * len(groups) and any("to" in row for row in layouts)
    if len(widths) > 1 and width > 2 and is_mostly_steps and not find_reward_patterns(groups):
        raise _make_width_error(groups, width)
    if pattern := choose_pattern(groups):
        return build_sequence_table(_split_single_step_episodes(groups, pattern), pattern)
    if table and len(widths) == 1:
        return table
    raise _make_width_error(groups, width)


def _build_row_table(rows: list[Group], header: list[str]) -> StepTable:
    roles = [token.role for token in rows[0].tokens]
    if not header and all(roles) and roles.count("from") <= 2:
        # The second state of "S₀=A, A₀=go, R₁=2, S₁=B" is the next state.
        repeated_roles = {"from": "to", "action": "next action"}
        header = [
            repeated_roles.get(str(role), "") if role in roles[:index] else str(role)
            for index, role in enumerate(roles)
        ]
    return StepTable(
        list(zip(*(row.texts for row in rows), strict=True)),
        [row.line_number for row in rows],
        [row.block for row in rows],
        header if all(header) else [],
        has_episode_headings=rows[0].has_heading,
    )


def _are_rows_steps(table: StepTable, groups: list[Group]) -> bool:
    """Return False if the rows are sequences, as "A, 0, B, 1" and "A → B → C" may be."""
    is_one_line_each = len(set(table.blocks)) == len(groups)
    if is_one_line_each and (groups[0].has_arrows or len(table.columns) > 4):
        return not groups[0].has_arrows and len(groups) > 1
    if len(table.columns) == 3 and not find_reward_patterns(groups):
        return not is_one_line_each or len(set(table.columns[1])) < len(groups)
    if len(table.columns) != 4 or find_reward_patterns(groups) != [("from", "reward")]:
        return True
    if is_one_line_each:
        return False
    join_count = count_joins(table.columns[0], table.columns[2])
    return 2 * join_count >= len(groups) or _confirm_line_is_step(groups[0])


def _split_single_step_episodes(groups: list[Group], pattern: Pattern) -> list[Group]:
    """Give each group a block of its own, if lines such as "B, 1" are whole episodes."""
    is_one_block = len({group.block for group in groups}) == 1 and not groups[0].has_heading
    is_ambiguous = pattern == ("from", "reward") and {len(g.tokens) for g in groups} == {2}
    has_several_lines = groups[0].line_number < groups[-1].line_number
    if is_one_block and is_ambiguous and has_several_lines and not _confirm_line_is_step(groups[0]):
        return [group._replace(block=index) for index, group in enumerate(groups)]
    return groups


def _confirm_line_is_step(group: Group) -> bool:
    message = f"What is a line such as {quote_text(', '.join(group.texts))}?"
    return (
        require_choice(make_question("ambiguous-lines", message, "lines", LINE_OPTIONS)) == "steps"
    )


def _make_width_error(groups: list[Group], width: int) -> ModelError:
    group = next((group for group in groups if len(group.tokens) != width), None)
    message = (
        f"Line {group.line_number}, {quote_text(', '.join(group.texts))}, has "
        f"{format_count(len(group.tokens), 'field')}, but a step here has {width}."
        if group
        else f"Line {groups[0].line_number}, {quote_text(', '.join(groups[0].texts))}, is not a "
        "step such as “A, go, B, 10”, or a sequence such as “A, go, 10, B, stop, 0, C”."
    )
    return ModelError([make_diagnostic("bad-row", message)])
