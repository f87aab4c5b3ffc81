"""Parses the text of rules into statements, and reports the syntax error of every line."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken

from solver.diagnostics import ModelError, ProblemList, TooLargeError, quote_text
from solver.document.expressions.parser import (
    GRAMMAR,
    OPERATOR_TRANSLATION,
    TreeBuilder,
    check_depth,
)
from solver.document.numbers import NumberError
from solver.document.source_text import LineIndex
from solver.rules.statements import (
    DISTRIBUTION_PARAMETERS,
    EXAMPLES,
    NameToken,
    Statement,
    make_rule_problem,
)

MAX_RULES_LENGTH = 50_000
MAX_STATEMENTS = 500
# A comment, a byte order mark or a zero-width space.
IGNORED_TEXT = re.compile(r"#.*|[\ufeff\u200b]")
BARE_CARRIAGE_RETURN = re.compile(r"\r(?!\n)")
STATEMENT_START = re.compile(rf"\s*({'|'.join(EXAMPLES)})\s+[\w(]")
FIRST_WORD = re.compile(r"\w+|\S")
OPERATOR_HINTS = {"**": "Write ^ for a power", "&": "Write and", "|": "Write or", "!": "Write not"}


class _SyntaxError(Exception):
    """A `message` about the characters from `start` to `end` of a statement."""

    def __init__(self, message: str, start: int, end: int) -> None:
        self.message, self.start, self.end = message, start, end


@lru_cache(maxsize=16)
def parse_rules(text: str) -> tuple[Statement, ...]:
    """Parse `text`. A statement continues on the next line while a bracket is open.

    Raises:
        ModelError: Some statements have syntax errors, or `text` exceeds a limit.

    >>> [statement.subject for statement in parse_rules("state x in 0..3  # Stock.\\nreward x")]
    ['“state x”', '“reward”']
    """
    _check_size(len(text), MAX_RULES_LENGTH, "characters")
    # Both replacements keep every offset.
    text = BARE_CARRIAGE_RETURN.sub("\n", text)
    code = IGNORED_TEXT.sub(lambda match: " " * len(match[0]), text)
    ranges = list(_find_statement_ranges(code))
    _check_size(len(ranges), MAX_STATEMENTS, "statements")
    code, line_index = code.translate(OPERATOR_TRANSLATION), LineIndex(text)
    statements, problems = [], ProblemList()
    for start, end in ranges:
        try:
            statements.append(_parse_statement(code[start:end], start, line_index))
        except _SyntaxError as error:
            span = line_index.get_span(start + error.start, start + error.end)
            problems.append(make_rule_problem(span, error.message))
    if problems:
        raise ModelError(problems)
    return tuple(statements)


def _check_size(count: int, limit: int, unit: str) -> None:
    if count > limit:
        message = f"The rules have {count:,} {unit}, and the limit is {limit:,}."
        raise TooLargeError.from_message(message, ["rules"])


def _find_statement_ranges(code: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end offsets of each statement in `code`, which has no comments."""
    start = end = depth = 0
    for line in re.finditer(r"\S(.*\S)?", code):
        if depth <= 0 or STATEMENT_START.match(line[0]):
            if end:
                yield start, end
            start, depth = line.start(), 0
        depth += sum(map(line[0].count, "({")) - sum(map(line[0].count, ")}"))
        end = line.end()
    if end:
        yield start, end


def _parse_statement(source: str, offset: int, line_index: LineIndex) -> Statement:
    keyword = _read_keyword(source)
    # The grammar would read 0...5*n as the range from 0 to .5*n.
    if ellipsis := re.search(r"\.{3,}|…", source):
        raise _SyntaxError("a range has two dots, as in 0..5.", *ellipsis.span())
    parser, tokens = _build_parser().parse_interactive(source), []
    try:
        tokens = list(parser.iter_parse())
        tree: Any = parser.feed_token(Token("$END", ""))
        *head, body = tree.children
        arguments = body.children[body.data == "distribution" :]
        for argument in arguments:
            check_depth(argument)
    except (UnexpectedToken, UnexpectedCharacters) as error:
        raise _convert_lark_error(error, source, keyword) from None
    except NumberError as error:
        raise _SyntaxError(f"an expression {error}.", 0, len(source)) from None
    if body.data == "distribution":
        head.append(body.children[0])
        _check_distribution(head[-1], len(arguments))
    head_end = head[-1].end_pos
    return Statement(
        keyword,
        name=head[1].value if head[1:] else "",
        form=head[-1].value if body.data == "distribution" else str(body.data),
        arguments=tuple(arguments),
        span=line_index.get_span(offset, offset + len(source)),
        tokens=tuple(
            NameToken(token.value, start, line_index.get_span(start, start + len(token)))
            for token in tokens
            if token.type == "NAME"
            and (start := offset + (token.start_pos or 0)) >= offset + head_end
        ),
    )


def _read_keyword(source: str) -> str:
    word = match[0] if (match := FIRST_WORD.match(source)) else source[:1]
    if word in EXAMPLES:
        return word
    matches = get_close_matches(word.lower(), EXAMPLES, n=1)
    hint = f"Did you mean “{matches[0]}”?" if matches else f"Use {', '.join(EXAMPLES)}."
    raise _SyntaxError(f"a line cannot begin with {quote_text(word)}. {hint}", 0, len(word))


def _check_distribution(name: Token, argument_count: int) -> None:
    signatures = {
        key: f"{key}({', '.join(entry)})" for key, entry in DISTRIBUTION_PARAMETERS.items()
    }
    if name not in signatures:
        choices = ", ".join(signatures.values())
        message = f"{quote_text(name)} is not a distribution. Use {choices} or {{0: 1/4, 1: 3/4}}."
    elif argument_count != len(DISTRIBUTION_PARAMETERS[name]):
        message = f"the number of arguments is wrong. Write {signatures[name]}."
    else:
        return
    raise _SyntaxError(message, name.start_pos or 0, name.end_pos or 0)


def _convert_lark_error(
    error: UnexpectedToken | UnexpectedCharacters, source: str, keyword: str
) -> _SyntaxError:
    hint = f"Write it like “{EXAMPLES[keyword]}”"
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        return _SyntaxError(f"the line is incomplete. {hint}.", 0, len(source))
    start = error.pos_in_stream or 0
    symbol = error.token.value if isinstance(error, UnexpectedToken) else source[start]
    if symbol == "=" and "COMPARATOR" in getattr(error, "expected", ()):
        hint = "Write == to compare"
    hint = OPERATOR_HINTS.get("**" if source[start - 1 : start + 1] == "**" else symbol, hint)
    return _SyntaxError(f"{quote_text(symbol)} is unexpected. {hint}.", start, start + len(symbol))


@cache
def _build_parser() -> Lark:
    grammar = (files(__package__) / "grammar.lark").read_text("utf-8") + GRAMMAR
    return Lark(grammar, start="statement", parser="lalr", transformer=TreeBuilder())
