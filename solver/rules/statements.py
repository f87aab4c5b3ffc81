"""The statements of the rules, and the problems that point at them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from solver.diagnostics import Diagnostic, Span, make_diagnostic
from solver.document.expressions.tree import Expression, find_names

# An example of each statement, by keyword.
EXAMPLES = {
    "state": "state x in 0..5",
    "action": "action a in {left, right}",
    "require": "require a <= x",
    "random": "random d ~ {0: 1/4, 1: 3/4}",
    "let": "let y = x + a",
    "next": "next x = x + a",
    "reward": "reward 2*x - a",
    "terminal": "terminal x == 5",
    "start": "start x == 0",
}
DEFINING_KEYWORDS = ("state", "action", "random", "let")
DISTRIBUTION_PARAMETERS = {
    "bernoulli": ("p",),
    "binomial": ("n", "p"),
    "uniform": ("low", "high"),
    "poisson": ("rate", "max"),
}


class NameToken(NamedTuple):
    """An occurrence of `name`, at the character `offset` of the text."""

    name: str
    offset: int
    span: Span


@dataclass(frozen=True, eq=False)
class Statement:
    """One line of the rules.

    Attributes:
        keyword: Its first word.
        name: The variable that it defines or assigns, or "".
        form: "formula", "range", "set", "table", or the name of a distribution.
        arguments: Its expressions. In a table, values and probabilities alternate.
        span: Its location in the text.
        tokens: The occurrences of names in `arguments`.
    """

    keyword: str
    name: str
    form: str
    arguments: tuple[Expression, ...]
    span: Span
    tokens: tuple[NameToken, ...]

    @cached_property
    def used_names(self) -> list[str]:
        """The distinct names in `arguments`."""
        return list(dict.fromkeys(name for tree in self.arguments for name in find_names(tree)))

    @property
    def members(self) -> tuple[Expression, ...]:
        """The values that a set or a table lists."""
        return {"set": self.arguments, "table": self.arguments[::2]}.get(self.form, ())

    @property
    def subject(self) -> str:
        """The statement as the subject of a sentence, such as "“next x”"."""
        return f"“{self.keyword} {self.name}”" if self.name else f"“{self.keyword}”"


def make_rule_problem(span: Span, statement: str, code: str = "bad-rules") -> Diagnostic:
    message = f"Line {span['line']}: {statement}"
    return {**make_diagnostic(code, message, path=["rules"]), "span": span}
