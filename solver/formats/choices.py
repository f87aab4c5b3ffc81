"""Input is read correctly, or the user is asked. Every reader resolves its ambiguities here.

A reader that finds two readings with different values calls `require_choice`. That returns the
user's choice, or raises a problem that offers the options, so no reader can continue on a guess.
The user then repeats the import with `choices={key: value}`.

The choices are held in a context variable, because they apply to a whole import and are needed
only in the innermost functions of a parser.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from solver.diagnostics import (
    MAX_PROBLEMS,
    Diagnostic,
    ModelError,
    Option,
    Question,
    format_list,
    make_diagnostic,
    quote_text,
)
from solver.formats.schema import TablePreview


@dataclass
class ChoiceLog:
    """The user's choices for one import, and what the readers did with them.

    Attributes:
        choices: The chosen value by key. The key "state" answers every question "state:…".
        used_keys: The keys of `choices` that a reader has looked up.
        questions: The questions that arose by key, in order, whether or not they have an answer.
        table: The first cells and the column roles, if the input was read as a transition table.
    """

    choices: Mapping[str, str]
    used_keys: set[str] = field(default_factory=set)
    questions: dict[str, Question] = field(default_factory=dict)
    table: TablePreview | None = None


class ChoiceRequiredError(ModelError):
    """The input has several readings. Each problem's `question` lists the options."""

    def __str__(self) -> str:
        return format_problems(self.problems)


_current_log: ContextVar[ChoiceLog] = ContextVar("choice_log")


@contextmanager
def apply_choices(log: ChoiceLog) -> Iterator[None]:
    """Answer the questions in the block from `log.choices`, and record them in `log`.

    Raises:
        ModelError: The block succeeded without using a choice, whose key may be misspelt.
    """
    token = _current_log.set(log)
    try:
        yield
    finally:
        _current_log.reset(token)
    if unused_keys := [quote_text(key) for key in log.choices if key not in log.used_keys]:
        message = f"This input has no choice with the key {format_list(unused_keys)}."
        raise ModelError([make_diagnostic("bad-choice", message)])


def make_question(
    code: str, message: str, key: str, options: Mapping[str, str], states: Iterable[str] = ()
) -> Diagnostic:
    """Return a problem that is resolved by choosing a value of `options`, which maps to labels."""
    question: Question = {
        "key": key,
        "message": message,
        "options": [{"value": value, "label": label} for value, label in options.items()],
    }
    return {**make_diagnostic(code, message, states), "question": question}


def require_choice(problem: Diagnostic) -> str:
    """Return the user's choice for `problem`, a result of `make_question`.

    Raises:
        ChoiceRequiredError: The user has not chosen.
        ModelError: The chosen value is not an option.
    """
    return require_choices([problem])[0]


def require_choices(problems: list[Diagnostic]) -> list[str]:
    """Like `require_choice`, but report all the unanswered `problems` together."""
    values = [offer_choice(problem) for problem in problems]
    if unanswered_problems := [
        p for p, value in zip(problems, values, strict=True) if value is None
    ]:
        raise ChoiceRequiredError(unanswered_problems[:MAX_PROBLEMS])
    return [value for value in values if value is not None]


def offer_choice(problem: Diagnostic) -> str | None:
    """Record the question of `problem`, and return the user's choice if there is one.

    On None, the caller must report `problem`.
    """
    question = problem["question"]
    _get_log().questions[question["key"]] = question
    key, values = question["key"], [option["value"] for option in question["options"]]
    return get_choice(key, values) or get_choice(key.partition(":")[0], values)


def get_choice(key: str, values: Iterable[str]) -> str | None:
    """Return the user's choice among `values` for `key`, which may override a clear reading."""
    log = _get_log()
    if key not in log.choices:
        return None
    log.used_keys.add(key)
    value, allowed_values = log.choices[key], list(values)
    if value not in allowed_values:
        message = (
            f"The choice {quote_text(key)} is {quote_text(value)}, "
            f"but must be one of: {', '.join(allowed_values)}."
        )
        raise ModelError([make_diagnostic("bad-choice", message)])
    return value


def get_chosen_values(kind: str) -> list[str]:
    """Return the values of the choices "`kind`:…", without marking them as used."""
    return [value for key, value in _get_log().choices.items() if key.partition(":")[0] == kind]


def record_table(table: TablePreview) -> None:
    _get_log().table = table


def format_problems(problems: Iterable[Diagnostic]) -> str:
    """Join the messages of `problems`, each question followed by how to answer it in Python."""
    return "\n".join(iter_messages(problems, lambda key: f"choices={{{key!r}: VALUE}}"))


def iter_messages(
    problems: Iterable[Diagnostic], format_argument: Callable[[str], str]
) -> Iterator[str]:
    """Yield each problem's message. A question adds the argument for its key, and the values."""
    previous_options = None
    for problem in problems:
        if not (question := problem.get("question")):
            yield problem["message"]
            continue
        options = question["options"]
        values = (
            "as above"
            if options == previous_options
            else f"one of: {', '.join(map(_describe_option, options))}"
        )
        argument = format_argument(question["key"])
        yield f"{problem['message']} Pass {argument}, where VALUE is {values}."
        previous_options = options


def _describe_option(option: Option) -> str:
    value, label = option["value"], option["label"]
    return value if label.casefold() == value.casefold() else f"{value} ({label})"


def _get_log() -> ChoiceLog:
    return _current_log.get(None) or ChoiceLog({})
