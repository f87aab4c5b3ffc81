"""Diagnostics: problems, which prevent solving a model, and notes, which accompany a result."""

from collections.abc import Iterable, Sequence
from typing import Literal, NotRequired

from typing_extensions import TypedDict

DocumentPath = list[str | int]

MAX_LISTED_NAMES = 8
MAX_QUOTE_LENGTH = 60
MAX_PROBLEMS = 1000


class Change(TypedDict):
    """Set the document's entry at `path` to `value`."""

    path: DocumentPath
    value: str


class Fix(TypedDict):
    """Changes that resolve a problem, offered to the user."""

    label: str
    changes: list[Change]


class Option(TypedDict):
    """One reading of an ambiguous input."""

    value: str
    label: str


class Question(TypedDict):
    """An ambiguity, resolved by repeating the request with `choices: {key: an option's value}`."""

    key: str
    message: str
    options: list[Option]


class Span(TypedDict):
    """A range of a text. Lines and columns count from 1, and `end_column` is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int


class Diagnostic(TypedDict):
    """An error or a warning, with the path of the document entry that it concerns."""

    code: str
    message: str
    states: list[str]
    path: DocumentPath
    action: NotRequired[str]
    parameter: NotRequired[str]
    span: NotRequired[Span]
    fixes: NotRequired[list[Fix]]
    question: NotRequired[Question]
    about: NotRequired[Literal["policy", "optimal"]]


class ErrorResponse(TypedDict):
    """All the problems that caused a request to be rejected."""

    problems: list[Diagnostic]


class ModelError(ValueError):
    """The input is invalid.

    Attributes:
        problems: One diagnostic per cause, with its `code`, `message`, `states` and `path`.
    """

    def __init__(self, problems: Iterable[Diagnostic]) -> None:
        self.problems = list(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(problem["message"] for problem in self.problems)


class TooLargeError(ModelError):
    """The input is valid, but exceeds a documented limit."""

    @classmethod
    def from_message(cls, message: str, path: Iterable[str | int] = ()) -> "TooLargeError":
        return cls([make_diagnostic("too-large", message, path=path)])


class ProblemList(list[Diagnostic]):
    """A list whose `append` raises ModelError beyond MAX_PROBLEMS, to bound validation time."""

    def append(self, problem: Diagnostic) -> None:
        if len(self) >= MAX_PROBLEMS:
            message = f"There are over {MAX_PROBLEMS:,} problems, and the rest is not checked."
            raise ModelError([*self, make_diagnostic("unchecked", message)])
        super().append(problem)


def make_diagnostic(
    code: str, message: str, states: Iterable[str] = (), path: Iterable[str | int] = ()
) -> Diagnostic:
    return {"code": code, "message": message, "states": list(states), "path": list(path)}


def format_list(names: Sequence[str]) -> str:
    """Join `names` as "A, B and C", abbreviating beyond MAX_LISTED_NAMES."""
    items = list(names[:MAX_LISTED_NAMES])
    if len(names) > len(items):
        items.append(f"{len(names) - len(items):,} more")
    *leading_items, last_item = items
    return f"{', '.join(leading_items)} and {last_item}" if leading_items else last_item


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def quote_text(value: object) -> str:
    text = str(value)
    if len(text) > MAX_QUOTE_LENGTH:
        text = text[:MAX_QUOTE_LENGTH] + "…"
    return f"“{text}”"
