"""A streaming tokenizer for DOT."""

import re
from functools import lru_cache

from solver.diagnostics import ModelError, quote_text
from solver.formats.dot.strings import strip_markup, unquote_string
from solver.formats.syntax_errors import make_syntax_error

QUOTED = re.compile(r'"(?:[^"\\]++|\\.)*+"', re.DOTALL)
LETTER = r"A-Za-z_\x80-\U0010ffff"
TOKEN = re.compile(
    rf"""
    (?: \s++ | (?://|\#)[^\n]*+ | /\*.*?\*/ )*+
    (?: (?P<symbol> [][{{}}=;,:] | -> | -- | \Z
          | (?ai: strict|digraph|graph|subgraph|node|edge ) (?![{LETTER}\d]) )
      | (?P<id> {QUOTED.pattern} (?: \s*\+\s* {QUOTED.pattern} )*
          | [{LETTER}][{LETTER}\d]*
          | -?(?> \.\d+ | \d+(?:\.\d*)? ) (?![{LETTER}.])
          | <(?: [^<>] | <[^<>]*> )*+> )
      | (?P<unknown> [^\n]+ ) )
    """,
    re.VERBOSE | re.DOTALL,
)
# An attribute list without comments or HTML strings, either of which could contain a bracket.
ATTRIBUTE_LIST = re.compile(rf'\[(?:[^]"</#]++|{QUOTED.pattern})*+\]', re.DOTALL)
ID, END = "id", ""


class Tokenizer:
    """A token stream. `kind` is the next token's: ID, END, a symbol or a lower-case keyword."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._matches = TOKEN.finditer(self._text)
        self._line, self._counted_offset = 1, 0
        self._advance()

    @property
    def line(self) -> int:
        """The line number of the next token."""
        start = self._match.start(self._match.lastgroup or 0)
        self._line += self._text.count("\n", self._counted_offset, start)
        self._counted_offset = start
        return self._line

    def accept(self, kind: str) -> bool:
        """Consume the next token if it is of this `kind`, and return True if it was."""
        if self.kind != kind:
            return False
        self._advance()
        return True

    def expect(self, kind: str) -> None:
        if not self.accept(kind):
            raise self.make_unexpected_token_error()

    def read_id(self) -> str:
        """Consume an ID, and return its unquoted text."""
        raw_text = self._match[ID]
        if raw_text is None:
            raise self.make_unexpected_token_error()
        self._advance()
        return _unquote_id(raw_text) if raw_text[0] in '"<' else raw_text

    def peek_attribute_list(self) -> str:
        """Return the source from the next token, "[", to its "]", or "" if that needs parsing."""
        match = ATTRIBUTE_LIST.match(self._text, self._match.end() - 1)
        return match[0] if match else ""

    def skip_attribute_list(self, source: str) -> None:
        """Consume `source`, the result of `peek_attribute_list`."""
        self._matches = TOKEN.finditer(self._text, self._match.end() - 1 + len(source))
        self._advance()

    def make_unexpected_token_error(self) -> ModelError:
        if self.kind == END:
            return ModelError(
                [make_syntax_error(self.line, "the file ends before the graph's closing “}”.")]
            )
        token = quote_text(self._match[self._match.lastgroup or 0])
        advice = "Check the brackets, and put names and labels in straight double quotes."
        return ModelError(
            [make_syntax_error(self.line, f"DOT does not allow {token} here. {advice}")]
        )

    def _advance(self) -> None:
        self._match = match = next(self._matches)
        kind = match.lastgroup
        self.kind = match[kind].lower() if kind == "symbol" else kind


@lru_cache(maxsize=4096)
def _unquote_id(raw_text: str) -> str:
    if raw_text.startswith('"'):
        return "".join(map(unquote_string, QUOTED.findall(raw_text)))
    return strip_markup(raw_text)
