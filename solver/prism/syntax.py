"""What the parsers of models and of properties share: expression trees, and syntax errors.

The identifier of a parsed `Name` is a Lark token, so it has a position.
"""

import re
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

from flint import fmpq
from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from solver.diagnostics import Diagnostic, Span, make_diagnostic, quote_text
from solver.document.expressions.tree import Constant, Expression, Name, Operation
from solver.document.numbers import NumberError, read_number
from solver.document.source_text import LineIndex

# The number of arguments of each function. None means two or more.
FUNCTION_ARITIES = {
    "min": None,
    "max": None,
    "floor": 1,
    "ceil": 1,
    "round": 1,
    "pow": 2,
    "mod": 2,
    "log": 2,
}
TRUE, FALSE = Constant(fmpq(1), "true"), Constant(fmpq(0), "false")
ONE, HALF = Constant(fmpq(1), "1"), Constant(fmpq(1, 2), "1/2")
# A longer chain of `? :` is split in halves, to bound the depth of its tree.
MAX_CHAINED_CONDITIONS = 16
COMMENT = re.compile(r'("[^"\n]*")|//[^\n]*')
OPERATOR_HINTS = {
    "==": "Write = to compare.",
    "&&": "Write & for “and”.",
    "||": "Write | for “or”.",
    "/*": "A comment starts with //.",
    "and": "Write &.",
    "or": "Write |.",
}


class SourceError(Exception):
    """An error at `span` of a PRISM text. The `message` starts in lower case."""

    def __init__(self, message: str, span: Span | None, code: str | None = None) -> None:
        super().__init__(message)
        self.message, self.span, self.code = message, span, code

    def to_problem(self, key: str) -> Diagnostic:
        """Return the diagnostic, for the text under `key`: "prism" or "property"."""
        prefix = f"Line {self.span['line']}: " if self.span and key == "prism" else ""
        message = prefix + self.message if prefix else self.message[0].upper() + self.message[1:]
        problem = make_diagnostic(self.code or f"bad-{key}", message, path=[key])
        return {**problem, "span": self.span} if self.span else problem


def get_span(first: str, last: str | None = None) -> Span | None:
    """Return the span from the token `first` to `last`, or None if they are plain strings."""
    start: Any = first
    end: Any = last or first
    if not isinstance(first, Token) or not isinstance(end, Token):
        return None
    return {
        "line": start.line,
        "column": start.column,
        "end_line": end.end_line or 1,
        "end_column": end.end_column or 1,
    }


def get_offset(token: str) -> int:
    """Return the position of `token` in its text."""
    return token.start_pos or 0 if isinstance(token, Token) else 0


def build_balanced_tree(operator: str, operands: Sequence[Expression]) -> Expression:
    """Join `operands` with an associative `operator`, in a tree of logarithmic depth."""
    if len(operands) == 1:
        return operands[0]
    middle = (len(operands) + 1) // 2
    halves = operands[:middle], operands[middle:]
    return Operation(operator, tuple(build_balanced_tree(operator, half) for half in halves))


@v_args(inline=True)
class ExpressionBuilder(Transformer[Token, Any]):
    """Builds the syntax tree. Each method is named after a rule of the grammar.

    The operator `^` stays a token until parentheses enclose it, so that `-a^b` can be rejected.
    """

    def name(self, token: Token) -> Expression:
        return Name(token)

    def number(self, token: Token) -> Expression:
        try:
            return Constant(read_number(token.value).value, token.value)
        except NumberError as error:
            raise SourceError(f"{quote_text(token)} {error}.", get_span(token)) from None

    def boolean(self, keyword: Token) -> Expression:
        return TRUE if keyword == "true" else FALSE

    def parentheses(self, inner: Expression) -> Expression:
        if isinstance(inner, Operation):
            return Operation(str(inner.operator), inner.operands)
        return inner

    def power(self, base: Expression, operator: Token, exponent: Expression) -> Expression:
        _reject_bare_power(exponent, "a^b^c", "(a^b)^c or a^(b^c)")
        return Operation(operator, (base, exponent))

    def negative(self, _: Token, operand: Expression) -> Expression:
        _reject_bare_power(operand, "-a^b", "(-a)^b or -(a^b)")
        return Operation("negate", (operand,))

    def negation(self, operand: Expression) -> Expression:
        return Operation("not", (operand,))

    def binary(self, left: Expression, operator: Token, right: Expression) -> Expression:
        return Operation("==" if operator == "=" else operator.value, (left, right))

    def sum(self, first: Expression, *rest: Any) -> Expression:
        if len(rest) == 2:
            return self.binary(first, *rest)
        terms = (
            term if sign == "+" else Operation("negate", (term,))
            for sign, term in zip(rest[::2], rest[1::2], strict=True)
        )
        return build_balanced_tree("+", [first, *terms])

    def conjunction(self, *operands: Expression) -> Expression:
        return build_balanced_tree("and", operands)

    def disjunction(self, *operands: Expression) -> Expression:
        return build_balanced_tree("or", operands)

    def implication(
        self, premise: Expression, _: Token, conclusion: Expression, *rest: Any
    ) -> Expression:
        if rest:
            message = "a => b => c is ambiguous. Write (a => b) => c or a => (b => c)."
            raise SourceError(message, get_span(rest[0]))
        return Operation("or", (self.negation(premise), conclusion))

    def conditional(self, *parts: Expression) -> Expression:
        """Build `c1 ? v1 : c2 ? v2 : ... : default` from its `parts`, in that order."""
        if len(parts) == 1:
            return parts[0]
        count = len(parts) // 2
        if count <= MAX_CHAINED_CONDITIONS:
            return Operation("if", (parts[0], parts[1], self.conditional(*parts[2:])))
        head, tail = parts[: count // 2 * 2], parts[count // 2 * 2 :]
        in_head = build_balanced_tree("or", head[::2])
        branches = self.conditional(*head[:-2], head[-1]), self.conditional(*tail)
        return Operation("if", (in_head, *branches))

    def call(self, function: Token, *arguments: Expression) -> Expression:
        if function not in FUNCTION_ARITIES:
            raise SourceError(_describe_unknown_function(function), get_span(function))
        arity, count = FUNCTION_ARITIES[function], len(arguments)
        if count < 2 if arity is None else count != arity:
            message = f"“{function}” takes {arity or '2 or more'} argument{'s' * (arity != 1)}"
            raise SourceError(f"{message}, not {count}.", get_span(function))
        if function == "round":
            return Operation("floor", (Operation("+", (*arguments, HALF)),))
        return Operation("^" if function == "pow" else function.value, arguments)


def build_parser(grammar_file: str, builder: ExpressionBuilder) -> Lark:
    """Return the parser of `grammar_file` in this package, with the grammar of expressions."""
    texts = (
        (files(__package__) / name).read_text("utf-8") for name in (grammar_file, "expression.lark")
    )
    return Lark("".join(texts), parser="lalr", transformer=builder)


def parse_source(parser: Lark, text: str, unsupported: Mapping[str, str], hint: str) -> Any:
    """Return what `parser` builds from `text`.

    Args:
        parser: A result of `build_parser`.
        text: The source.
        unsupported: By pattern, the error message for a construct that the grammar lacks.
        hint: A sentence on the expected syntax.

    Raises:
        SourceError: `text` has a syntax error.
    """
    try:
        return parser.parse(text)
    except (UnexpectedToken, UnexpectedCharacters) as error:
        code = COMMENT.sub(lambda match: match[1] or " " * len(match[0]), text)
        for pattern, message in unsupported.items():
            if match := re.search(pattern, code):
                span = LineIndex(text).get_span(*match.span(match.lastindex or 0))
                raise SourceError(message, span, "unsupported") from None
        raise _convert_lark_error(error, code, hint) from None


def _convert_lark_error(
    error: UnexpectedToken | UnexpectedCharacters, code: str, hint: str
) -> SourceError:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        end = len(code.rstrip())
        span = LineIndex(code).get_span(max(end - 1, 0), end)
        return SourceError(f"the text is incomplete. {hint}", span)
    start = error.pos_in_stream or 0
    symbol = error.token.value if isinstance(error, UnexpectedToken) else code[start]
    span = LineIndex(code).get_span(start, start + len(symbol))
    previous = code[:start].rstrip()
    if symbol == "(" and (word := re.search(r"(?<!\w)[^\W\d]\w*\Z", code[:start][-100:])):
        return SourceError(_describe_unknown_function(word[0]), span)
    if "SEMICOLON" in getattr(error, "expected", ()) and "\n" in code[len(previous) : start]:
        hint = f"Is a semicolon missing after line {previous.count(chr(10)) + 1}?"
    hint = OPERATOR_HINTS.get(code[max(start - 1, 0) : start + 1], OPERATOR_HINTS.get(symbol, hint))
    return SourceError(f"{quote_text(symbol)} is unexpected. {hint}", span)


def _describe_unknown_function(name: str) -> str:
    return f"{quote_text(name)} is not a function. Use {', '.join(FUNCTION_ARITIES)}."


def _reject_bare_power(operand: Expression, form: str, readings: str) -> None:
    if isinstance(operand, Operation) and isinstance(operand.operator, Token):
        raise SourceError(f"{form} is ambiguous. Write {readings}.", get_span(operand.operator))
