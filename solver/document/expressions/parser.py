"""Parses expressions with Lark.

Another language embeds expressions by appending `GRAMMAR` to its own, using the rule `expression`,
and subclassing `TreeBuilder`.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, reduce
from importlib.resources import files

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from solver.diagnostics import quote_text
from solver.document.expressions.tree import (
    FUNCTION_ARITIES,
    MAX_EXPRESSION_LENGTH,
    Constant,
    Expression,
    ExpressionError,
    Name,
    Operation,
    is_valid_name,
    walk_tree,
)
from solver.document.expressions.typesetting import format_source
from solver.document.numbers import ASCII_TRANSLATION, AmbiguousCommaError, CommaRole, read_number

GRAMMAR = (files(__package__) / "grammar.lark").read_text("utf-8")

MAX_NESTING = 50
# Evaluation and typesetting recurse once per level.
MAX_TREE_DEPTH = 200

# Each replacement is one character, so that token positions apply to the original text.
OPERATOR_TRANSLATION = ASCII_TRANSLATION | str.maketrans("×·⋅÷\n\r", "***/  ")
THOUSANDS_GROUP = re.compile(r"\d{3}(?!\d)")
# The text before and after an operand, if a numeral in its position cannot merge with it.
OPERAND_PREFIX = re.compile(r"(\A|[-+*/^(=<>:]|\.\.|, ) *\Z")
OPERAND_SUFFIX = re.compile(r" *($|[-+*/^)=<>!:]|, )", re.MULTILINE)
SYNTAX_HINTS = {
    "=": "Write == to compare",
    "**": "Write ^ for a power",
    ",": "A comma separates the arguments of " + ", ".join(FUNCTION_ARITIES),
}
DEFAULT_SYNTAX_HINT = "Write it like 0.25, 1/4, 25% or 1 - p"


@v_args(inline=True)
class TreeBuilder(Transformer[Token, Expression]):
    """Builds the syntax tree. Each method is named after a rule of the grammar."""

    def constant(self, token: Token) -> Expression:
        return Constant(read_number(token.value).value, token.value)

    def name(self, token: Token) -> Expression:
        if not is_valid_name(token.value):
            raise _make_syntax_error(f"{quote_text(token.value)} is not a valid name")
        return Name(token.value)

    def unary(self, operator: Token, operand: Expression) -> Expression:
        if operator == "+":
            return operand
        return Operation("negate" if operator == "-" else operator.value, (operand,))

    def binary(self, left: Expression, operator: Token, right: Expression) -> Expression:
        return Operation(operator.value, (left, right))

    def implicit_multiplication(self, left: Expression, right: Expression) -> Expression:
        return Operation("*", (left, right))

    def call(self, function: Token, *arguments: Expression) -> Expression:
        arity, count = FUNCTION_ARITIES[function.value], len(arguments)
        if count < 2 if arity is None else count != arity:
            raise ExpressionError(
                f"calls {function} with {count} argument{'s' * (count != 1)}, "
                f"but it takes {arity or '2 or more'}"
            )
        return Operation(function.value, arguments)

    def ambiguous_quotient(
        self, dividend: Expression, _: Token, divisor: Expression, *factors: Expression
    ) -> Expression:
        multiply = self.implicit_multiplication
        quotient: Expression = Operation("/", (dividend, divisor))
        readings = (
            reduce(multiply, factors, quotient),
            Operation("/", (dividend, reduce(multiply, factors, divisor))),
        )
        first_text, second_text = (format_source(check_depth(tree)) for tree in readings)
        raise ExpressionError(f"is ambiguous: write {first_text} or {second_text}")


@lru_cache(maxsize=4096)
def parse_expression(text: str, comma: CommaRole = "unknown") -> Expression:
    """Parse `text`. Outside function calls, `comma` is the role of a comma between digits.

    Raises:
        NumberError: `text` is not an expression, is ambiguous, or exceeds a limit.

    >>> format_source(parse_expression("2p(1 − 0,5)"))
    '2*p*(1 - 0.5)'
    """
    parser = _build_parser().parse_interactive()
    try:
        for token in _join_numerals(_tokenize(text), text, comma):
            parser.feed_token(token)
        tree: Expression = parser.feed_token(Token("$END", ""))
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise _make_syntax_error("it is incomplete") from None
        raise _make_position_error(text, error.token.start_pos or 0, error.token) from None
    return check_depth(tree)


def check_depth(expression: Expression) -> Expression:
    """Return `expression`, or raise ExpressionError if it is deeper than MAX_TREE_DEPTH."""
    if any(depth > MAX_TREE_DEPTH for _, depth in walk_tree(expression)):
        raise ExpressionError(f"chains more than {MAX_TREE_DEPTH} operations, the limit")
    return expression


def replace_name(text: str, name: str, replacement: str) -> str:
    """Return the valid expression `text` with `replacement` for `name`, otherwise as written."""
    for token in reversed(_tokenize(text)):
        if token.type == "NAME" and token == name:
            text = replace_name_at(text, token.start_pos or 0, name, replacement)
    return text


def replace_name_at(text: str, start: int, name: str, replacement: str) -> str:
    """Return `text` with the expression `replacement` for the `name` at the offset `start`.

    `replacement` is parenthesised wherever it could otherwise combine with its neighbours.
    """
    prefix, suffix = text[:start], text[start + len(name) :]
    if is_valid_name(replacement):
        # In 2p, a new name such as e or e1 could be read as the number's exponent.
        follows_digit = re.search(r"\d\.?\Z", prefix) and replacement[0] in "eE"
        return f"{prefix}{'*' if follows_digit else ''}{replacement}{suffix}"
    is_delimited_numeral = (
        re.fullmatch(r"\d+(\.\d+)?", replacement)
        and OPERAND_PREFIX.search(prefix)
        and OPERAND_SUFFIX.match(suffix)
    )
    is_bare = is_delimited_numeral or not (prefix + suffix).strip()
    return prefix + (replacement if is_bare else f"({replacement})") + suffix


@cache
def _build_parser() -> Lark:
    return Lark(
        GRAMMAR, start="expression", parser="lalr", lexer="basic", transformer=TreeBuilder()
    )


def _tokenize(text: str) -> list[Token]:
    if len(text) > MAX_EXPRESSION_LENGTH:
        raise ExpressionError(f"is longer than {MAX_EXPRESSION_LENGTH:,} characters")
    try:
        return list(_build_parser().lex(text.translate(OPERATOR_TRANSLATION)))
    except UnexpectedCharacters as error:
        position = error.pos_in_stream or 0
        raise _make_position_error(text, position, text[position]) from None


def _join_numerals(tokens: list[Token], text: str, comma: CommaRole) -> Iterator[Token]:
    """Yield `tokens`, with each numeral that has commas or spaces, such as 0,25, as one token."""
    for group in _group_tokens(tokens):
        if len(group) == 1:
            yield group[0]
            continue
        start, end = group[0].start_pos, group[-1].end_pos
        numeral = text[start:end].translate(OPERATOR_TRANSLATION)
        try:
            value = read_number(numeral, comma).value
        except AmbiguousCommaError as error:
            error.readings = [text[:start] + reading + text[end:] for reading in error.readings]
            raise
        spellings = (
            re.sub("[ ,]", "", numeral),
            re.sub("[ .]", "", numeral).replace(",", "."),
        )
        spelling = spellings[0] if read_number(spellings[0]).value == value else spellings[1]
        yield Token.new_borrow_pos("NUMBER", spelling, group[0])


def _group_tokens(tokens: Iterable[Token]) -> list[list[Token]]:
    """Group the tokens of each numeral. Any other token is a group of its own."""
    groups: list[list[Token]] = []
    # For each open parenthesis, whether it begins the arguments of a function.
    open_calls: list[bool] = []
    for token in tokens:
        previous = groups[-1][-1] if groups else Token("START", "")
        if token.type == "LPAR":
            open_calls.append(previous.type == "FUNCTION")
            if len(open_calls) > MAX_NESTING:
                raise ExpressionError(f"nests parentheses over {MAX_NESTING} deep, the limit")
        elif token.type == "RPAR" and open_calls:
            open_calls.pop()
        if token.type != "NUMBER":
            groups.append([token])
        elif previous.type == "NUMBER" and THOUSANDS_GROUP.match(token):
            groups[-1].append(token)
        elif (
            previous == ","
            and not any(open_calls)
            and len(groups) > 1
            and groups[-2][-1].type == "NUMBER"
            and (groups[-2][-1].end_pos, previous.end_pos) == (previous.start_pos, token.start_pos)
        ):
            groups[-2:] = [[*groups[-2], previous, token]]
        else:
            groups.append([token])
    return groups


def _make_position_error(text: str, position: int, symbol: str) -> ExpressionError:
    hint = SYNTAX_HINTS.get("**" if text[position - 1 : position + 1] == "**" else symbol)
    cause = f"{quote_text(symbol)} is unexpected at character {position + 1}"
    return _make_syntax_error(cause, hint or DEFAULT_SYNTAX_HINT)


def _make_syntax_error(cause: str, hint: str = DEFAULT_SYNTAX_HINT) -> ExpressionError:
    return ExpressionError(f"is not a number or an expression: {cause}. {hint}")
