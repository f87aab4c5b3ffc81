"""The syntax tree of an expression, and the rules for names."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from flint import fmpq

from solver.document.numbers import NumberError

# The number of arguments of each function. None means two or more.
FUNCTION_ARITIES = {
    "min": None,
    "max": None,
    "abs": 1,
    "floor": 1,
    "ceil": 1,
    "mod": 2,
    "exp": 1,
    "log": 1,
    "sqrt": 1,
    "if": 3,
}
KEYWORDS = ("and", "or", "not")
MAX_EXPRESSION_LENGTH = 1000
MAX_NAME_LENGTH = 60
SUBSCRIPT_DIGITS = "₀₁₂₃₄₅₆₇₈₉"
FROM_SUBSCRIPTS = str.maketrans(SUBSCRIPT_DIGITS, "0123456789")


@dataclass(frozen=True)
class Constant:
    """A number, with the `text` that it was written as."""

    value: fmpq
    text: str


@dataclass(frozen=True)
class Name:
    identifier: str


@dataclass(frozen=True)
class Operation:
    """An operator or a function, as it is written, with its operands. Unary minus is "negate"."""

    operator: str
    operands: tuple["Expression", ...]


Expression: TypeAlias = Constant | Name | Operation


class ExpressionError(NumberError):
    """An expression cannot be parsed or evaluated. The message is a predicate, to follow it."""


def walk_tree(expression: Expression) -> Iterator[tuple[Expression, int]]:
    """Yield each node with its depth, from left to right, without recursion."""
    stack = [(expression, 0)]
    while stack:
        node, depth = stack.pop()
        yield node, depth
        if isinstance(node, Operation):
            stack += ((operand, depth + 1) for operand in reversed(node.operands))


def find_names(expression: Expression) -> list[str]:
    """Return the distinct names in `expression`, in order of first use."""
    nodes = (node for node, _ in walk_tree(expression))
    return list(dict.fromkeys(node.identifier for node in nodes if isinstance(node, Name)))


def is_valid_name(text: str) -> bool:
    """Return True if `text` is a letter of any script, then letters, digits and underscores."""
    return (
        len(text) <= MAX_NAME_LENGTH
        and text.translate(FROM_SUBSCRIPTS).isidentifier()
        and (text[0].isalpha() or text[0] == "_")
        and "·" not in text
    )
