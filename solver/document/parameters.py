"""Binds a document's parameters to values, and evaluates literals with them."""

from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

from flint import fmpq

from solver import limits
from solver.diagnostics import DocumentPath, TooLargeError, format_list, quote_text
from solver.document.expressions.evaluation import evaluate_expression
from solver.document.expressions.rational import RationalArithmetic
from solver.document.expressions.tree import (
    FUNCTION_ARITIES,
    KEYWORDS,
    MAX_NAME_LENGTH,
    ExpressionError,
    find_names,
    is_valid_name,
)
from solver.document.literals import find_literal_names, parse_text
from solver.document.numbers import (
    MAX_MAGNITUDE,
    CommaRole,
    Number,
    NumberError,
    format_abbreviated,
    read_number,
)
from solver.document.schema import Parameter

MAX_PARAMETERS = 1000


class UnknownNameError(ExpressionError):
    """An expression uses `names` that are not parameters."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        super().__init__(f"uses {quote_text(names[0])}, which is not a parameter")


class UnboundParameterError(ExpressionError):
    """An expression uses a parameter whose own value is invalid, and has its own error."""


class ParameterScope:
    """The values of a document's parameters.

    Attributes:
        definitions: The document's `parameters`.
        dependencies: The names that each parameter's value uses. An independent one has none.
        numbers: The value of each valid parameter, after those that it uses.
        errors: The path and the cause of each invalid name or value.
    """

    def __init__(self, definitions: Mapping[str, Parameter]) -> None:
        if len(definitions) > MAX_PARAMETERS:
            message = (
                f"The model has {len(definitions):,} parameters, "
                f"and the limit is {MAX_PARAMETERS:,}."
            )
            raise TooLargeError.from_message(message, ["parameters"])
        length = sum(len(str(entry["value"])) for entry in definitions.values())
        limits.EXPRESSION_CHARACTERS.check_count(
            length, "The parameters' values have {} characters", ["parameters"]
        )
        self.definitions = definitions
        self.dependencies = {
            name: find_literal_names(entry["value"]) for name, entry in definitions.items()
        }
        self.numbers: dict[str, Number] = {}
        self.errors: list[tuple[DocumentPath, NumberError]] = []
        for name in self._sort_topologically():
            try:
                self.numbers[name] = self.evaluate_literal(definitions[name]["value"])
            except NumberError as error:
                self.errors.append((["parameters", name, "value"], error))

    def evaluate_literal(self, literal: float | str, comma: CommaRole = "unknown") -> Number:
        """Return the value of a number or an expression, or raise NumberError."""
        try:
            return read_number(literal, comma)
        except NumberError:
            if not isinstance(literal, str):
                raise
        expression = parse_text(literal, comma)
        names = find_names(expression)
        if unknown_names := [name for name in names if name not in self.definitions]:
            raise UnknownNameError(unknown_names)
        if not all(name in self.numbers for name in names):
            raise UnboundParameterError("uses a parameter that has no valid value")
        arithmetic = RationalArithmetic()
        try:
            variables = {name: self.numbers[name].value for name in names}
            value = evaluate_expression(expression, variables, arithmetic)
            if abs(value) > MAX_MAGNITUDE:
                raise ExpressionError("is too large: the limit is 1e100")
        except ExpressionError as error:
            raise ExpressionError(f"{error}{self.describe_bindings([literal])}") from None
        is_exact = arithmetic.is_exact and all(self.numbers[name].is_exact for name in names)
        if not is_exact:
            value = read_number(float(value)).value
        return Number(value, is_exact=is_exact, is_parametric=bool(names))

    def find_used_parameters(self, literals: Iterable[float | str | None]) -> list[str]:
        """Return the parameters that `literals` use, directly or through derived ones."""
        names = list(
            dict.fromkeys(name for entry in literals for name in find_literal_names(entry))
        )
        seen_names = set(names)
        for name in names:  # The list grows as dependencies are found.
            new_names = [used for used in self.dependencies.get(name, ()) if used not in seen_names]
            seen_names.update(new_names)
            names.extend(new_names)
        return [name for name in names if name in self.numbers]

    def describe_unknown_name(self, name: str, text: str) -> str:
        """Return the predicate for an expression `text` that uses the unknown `name`."""
        statement = f"uses {quote_text(name)}, which is not a parameter."
        if name == text.strip():
            statement = "is not a number or a parameter."
        if name in FUNCTION_ARITIES or (len(name) > 1 and f"{name}(" in text):
            return f"{statement} The functions, as in abs(x), are {', '.join(FUNCTION_ARITIES)}."
        if len(name) > 1 and all(letter in self.definitions for letter in name):
            return f"{statement} For the product, write {'*'.join(name)}."
        matches = [entry for entry in self.definitions if entry.casefold() == name.casefold()]
        return f"{statement} Did you mean {quote_text(matches[0])}?" if matches else statement

    def describe_bindings(self, literals: Iterable[float | str | None]) -> str:
        """Return a clause such as ", when p = 0.5" for the parameters of `literals`, or ""."""
        bindings = [
            f"{name} = {format_abbreviated(self.numbers[name].value)}"
            for name in self.find_used_parameters(literals)
        ]
        return f", when {format_list(bindings)}" if bindings else ""

    def describe_value(self, literal: float | str, value: fmpq) -> str:
        """Return `literal`, followed by its `value` and bindings if it uses parameters."""
        bindings = self.describe_bindings([literal])
        if not bindings:
            return str(literal)
        return f"{quote_text(literal)}, which is {format_abbreviated(value)}{bindings[1:]}"

    def _sort_topologically(self) -> list[str]:
        """Order the parameters after those they use. Those in a cycle get an error instead."""
        graph = dict(self.dependencies)
        while True:
            try:
                return [name for name in TopologicalSorter(graph).static_order() if name in graph]
            except CycleError as error:
                cycle = error.args[1][::-1]
            cause = CyclicDefinitionError(f"depends on itself: {' → '.join(cycle)}")
            self.errors.append((["parameters", cycle[0], "value"], cause))
            for name in cycle[1:]:
                del graph[name]


class CyclicDefinitionError(ExpressionError):
    """A parameter's value uses that parameter, directly or through others."""


def describe_name_error(name: str) -> str | None:
    """Return a sentence on why `name` cannot name a parameter, or None if it can."""
    if name in FUNCTION_ARITIES or name in KEYWORDS:
        return f"{quote_text(name)} is reserved in expressions, so it cannot name a parameter."
    if not is_valid_name(name):
        return (
            f"{quote_text(name)} cannot name a parameter. Use a letter, then letters, digits or "
            f"underscores, up to {MAX_NAME_LENGTH} characters."
        )
    return None
