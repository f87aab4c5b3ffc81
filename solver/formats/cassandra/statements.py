"""Splits text into statements. A keyword starts each one; line breaks are not significant."""

import re
from dataclasses import dataclass
from itertools import chain, islice, repeat

from solver.diagnostics import ModelError, quote_text
from solver.formats.syntax_errors import make_syntax_error

KEYWORDS = {"discount", "values", "states", "actions", "observations", "start", "t", "o", "r"}
START_LISTS = ("include", "exclude")
COMMENT = re.compile(r"#.*")
SIGNS = frozenset("+-−–")


@dataclass(slots=True)
class Statement:
    """`T: go : a  0.5 0.5` has the keyword "t", the fields go and a, and two words."""

    line: int
    keyword: str
    fields: list[str]
    words: list[str]


class StatementError(Exception):
    """An invalid statement. The caller prefixes the message with the line number."""


def split_statements(text: str) -> list[Statement]:
    line_numbers, tokens = _tokenize_text(text)
    if not tokens:
        raise ModelError([make_syntax_error(1, "the file is empty, or has only comments.")])
    if not _starts_statement(tokens[0], "".join(tokens[1:2])):
        expected = "expected an entry such as “discount:” or “states:”"
        message = f"{expected}, but found {quote_text(tokens[0])}."
        raise ModelError([make_syntax_error(line_numbers[0], message)])
    statements: list[Statement] = []
    statement, expects_field = Statement(0, "", [], []), False
    lookaheads = chain(islice(tokens, 1, None), [""])
    for line, token, lookahead in zip(line_numbers, tokens, lookaheads, strict=True):
        if token == ":":  # noqa: S105
            expects_field = True
        elif expects_field and not statement.words:
            statement.fields.append(token)
            expects_field = False
        # After a colon, R may be the name of an action.
        elif not expects_field and token[0].isalpha() and _starts_statement(token, lookahead):
            statements.append(statement := Statement(line, token.lower(), [], []))
            expects_field = lookahead != ":"
        elif lookahead == ":":  # An unknown keyword; the parser reports it.
            statements.append(statement := Statement(line, token, [], []))
        else:
            statement.words.append(token)
    return statements


def _starts_statement(token: str, lookahead: str) -> bool:
    if lookahead == ":":
        return token.lower() in KEYWORDS
    return token.lower() == "start" and lookahead.lower() in START_LISTS


def _tokenize_text(text: str) -> tuple[list[int], list[str]]:
    """Return the line number and the text of each token: a colon, an asterisk or a word."""
    text = COMMENT.sub("", text)
    lines = text.replace(":", " : ").replace("*", " * ").split("\n")
    line_numbers: list[int] = []
    tokens: list[str] = []
    for line_number, line_tokens in enumerate(map(str.split, lines), 1):
        tokens += line_tokens
        line_numbers += repeat(line_number, len(line_tokens))
    if SIGNS.isdisjoint(tokens):
        return line_numbers, tokens
    return _join_signs(line_numbers, tokens, len(lines))


def _join_signs(
    line_numbers: list[int], tokens: list[str], line_count: int
) -> tuple[list[int], list[str]]:
    """Join each detached sign to the next token."""
    joined_line_numbers, joined_tokens = [], []
    entries = zip(line_numbers, tokens, strict=True)
    for line_number, token in entries:
        next_line_number, next_token = (
            next(entries, (line_count, "")) if token in SIGNS else (line_number, "")
        )
        joined_line_numbers.append(next_line_number)
        joined_tokens.append(token + next_token)
    return joined_line_numbers, joined_tokens
