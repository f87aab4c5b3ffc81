"""Divides printed text into blocks by its "Episode 1" headings, also when they are side by side."""

import csv
import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, islice, pairwise
from typing import NamedTuple

from solver.diagnostics import ModelError, make_diagnostic
from solver.formats.episodes.table import EPISODE_WORDS
from solver.formats.episodes.tokens import ARROW, PUNCTUATION, tokenize_line
from solver.formats.sheets.cells import HORIZONTAL_RULE

ORDINAL = r"[\d₀-₉]{1,9}|(?<= )(?:[A-Z]|[IVX]+|one|two|three|four|five|six|seven|eight|nine|ten)"
HEADING = re.compile(
    rf"(?:\b(?:{'|'.join(EPISODE_WORDS)})\.?[ _]?(?:#|no\.? ?)?(?:{ORDINAL})"
    r"|^\s*episode(?=:?\s*$)|第 ?[\d一二三四五六七八九十]{1,9} ?(?:回合|幕|条轨迹)"
    r"|(?:\be|τ)_?[\d₀-₉]{1,9}(?= ?[:=]))(?!\w)(?: \([^(),]{1,30}\)(?=:|\s*$))?",
    re.IGNORECASE,
)
DECORATION = " \t,;|&:=.*#_-–—\"'()[]\\$"
# The gap between episodes that are side by side. Spaces after a comma only align fields.
GAP = re.compile(r"(?<=[^\s,>→])(?:  |\t)\s*+(?=[^\s,=→])(?!-+>)")
# The same where a PDF viewer has reduced each gap to one space.
COLLAPSED_GAP = re.compile(r"(?<=[\d)]) (?=[^\W\d]|\()|(?<=\w) (?=\w+,)")
# A cell may begin this many characters to the left of its heading.
ALIGNMENT_TOLERANCE = 2
MAX_ASSIGNMENTS = 1000


class NumberedText(NamedTuple):
    line_number: int
    text: str


@dataclass
class Block:
    """The lines of one episode if `has_heading`, or else those between two blank lines."""

    has_heading: bool
    lines: list[NumberedText] = field(default_factory=list)


def find_headings(line: str) -> list[re.Match[str]]:
    """Return the episode headings of `line`, or [] unless it starts with one."""
    headings = list(HEADING.finditer(line))
    if not headings or line[: headings[0].start()].strip(DECORATION):
        return []
    if not HEADING.sub("", line).strip(DECORATION):
        return headings
    # "Episode 1, A, go, B" is a row with an id, and "Trial 1 -> Trial 2" has states.
    rest = line[headings[0].end() :]
    has_colon = rest.lstrip("* ").startswith((":", "="))
    has_space_separator = headings[0][0].lower().startswith("ep") and re.match(
        r"[.)]? +[^ ,;|]", rest
    )
    if all(line.startswith(":", heading.end()) for heading in headings):
        return headings
    return headings[:1] if has_colon or has_space_separator else []


def split_blocks(text: str) -> list[Block]:
    """Return the blocks of `text`. Those before the first heading have none."""
    blocks = [Block(has_heading=False)]
    heading_line, open_blocks = "", blocks[:]
    for number, line in enumerate(text.translate(PUNCTUATION).splitlines(), 1):
        if headings := find_headings(line):
            heading_line, open_blocks = line, [Block(has_heading=True) for _ in headings]
            blocks += open_blocks
            ends = [*(heading.start() for heading in headings[1:]), len(line)]
            _append_pieces(
                open_blocks,
                number,
                [
                    line[heading.end() : end].lstrip(" \t*:=.)")
                    for heading, end in zip(headings, ends, strict=True)
                ],
            )
        elif all(HORIZONTAL_RULE.fullmatch(cell.strip()) for cell in re.split("[|,;]", line)):
            if not heading_line and blocks[-1].lines and not line.strip(" \t,;"):
                blocks += (open_blocks := [Block(has_heading=False)])
        elif len(open_blocks) == 1:
            open_blocks[0].lines.append(NumberedText(number, line))
        else:
            pieces = _split_side_by_side(NumberedText(number, line), heading_line, open_blocks)
            _append_pieces(open_blocks, number, pieces)
    return [part for block in blocks if block.lines for part in _split_unheaded_columns(block)]


def _append_pieces(blocks: list[Block], line_number: int, pieces: list[str]) -> None:
    for block, piece in zip(blocks, pieces, strict=True):
        if piece.strip(DECORATION):
            block.lines.append(NumberedText(line_number, piece))


def _split_unheaded_columns(block: Block) -> list[Block]:
    """Return a block for each column, if wide gaps divide all lines into as many lists."""
    rows = [GAP.split(line.text.strip()) for line in block.lines]
    if block.has_heading or len(set(map(len, rows))) > 1:
        return [block]
    if not all(re.search(r"[^\d],|,[^\d]", piece) for row in rows for piece in row):
        return [block]
    numbers = [line.line_number for line in block.lines]
    return [
        Block(has_heading=False, lines=list(map(NumberedText, numbers, column)))
        for column in zip(*rows, strict=True)
    ]


def _split_side_by_side(line: NumberedText, heading_line: str, blocks: list[Block]) -> list[str]:
    """Return the text of `line` under each heading of `heading_line`."""
    pieces = GAP.split(line.text.strip())
    are_lists = all("," in piece or ARROW.search(piece) for piece in pieces)
    if len(pieces) == len(blocks) and are_lists:
        return pieces
    headings = find_headings(heading_line)
    heading_gap = heading_line[headings[0].end() : headings[1].start()]
    if delimiter := next((character for character in "\t|&;," if character in heading_gap), None):
        starts = [heading_line.count(delimiter, 0, heading.start()) for heading in headings]
        cells = next(csv.reader([line.text[: csv.field_size_limit()]], delimiter=delimiter))
        bounds = pairwise([0, *starts[1:], len(cells)])
        return ["\t".join(cells[start:end]) for start, end in bounds]
    if "  " in heading_gap:
        return _split_by_position(line.text, [heading.start() for heading in headings], are_lists)
    if not are_lists and len(words := line.text.split()) % len(blocks) == 0:
        width = len(words) // len(blocks)
        if all(len(block.lines[0].text.split()) == width for block in blocks if block.lines):
            return [" ".join(words[i : i + width]) for i in range(0, len(words), width)]
    return _match_to_blocks(line, COLLAPSED_GAP.split(line.text.strip()), blocks)


def _split_by_position(text: str, starts: list[int], are_lists: bool) -> list[str]:
    """Assign each list to the nearest heading, or each word to the heading on its left."""
    bounds = [
        (left + right) / 2 if are_lists else right - ALIGNMENT_TOLERANCE - 0.5
        for left, right in pairwise(starts)
    ]
    pieces, position = [""] * len(starts), 0
    for piece in GAP.split(text.strip()) if are_lists else text.split():
        position = text.index(piece, position)
        pieces[bisect(bounds, position)] += f" {piece}"
        position += len(piece)
    return pieces


def _match_to_blocks(line: NumberedText, pieces: list[str], blocks: list[Block]) -> list[str]:
    """Assign unaligned `pieces`, if they continue the episodes in exactly one way."""
    if len(pieces) == len(blocks):
        return pieces
    reached_names = [
        set(list(_iter_names(block.lines[-1].text))[1:]) if block.lines else set()
        for block in blocks
    ]
    sources = [next(_iter_names(piece), "") for piece in pieces]
    candidates = list(islice(combinations(range(len(blocks)), len(pieces)), MAX_ASSIGNMENTS))
    matches = [
        dict(zip(indices, pieces, strict=True))
        for indices in candidates
        if all(source in reached_names[i] for i, source in zip(indices, sources, strict=True))
    ]
    if len(matches) == 1 and len(candidates) < MAX_ASSIGNMENTS:
        return [matches[0].get(index, "") for index in range(len(blocks))]
    message = (
        f"Line {line.line_number} cannot be divided among the {len(blocks)} episodes above it. "
        "Align each step under its heading, or put the episodes one after another."
    )
    raise ModelError([make_diagnostic("bad-row", message)])


def _iter_names(text: str) -> Iterator[str]:
    return (token.text for group in tokenize_line(text).groups for token in group)
