"""Formats a syntax tree as source text, as Unicode text for a drawing, or as TeX."""

import re
import unicodedata

from solver.document.expressions.evaluation import COMPARATORS
from solver.document.expressions.tree import (
    FROM_SUBSCRIPTS,
    SUBSCRIPT_DIGITS,
    Constant,
    Expression,
    Name,
    Operation,
)

PRECEDENCE_LEVELS = (("or",), ("and",), ("not",), COMPARATORS, "+-", "*/", ("negate",), "^")
PRECEDENCES = {
    symbol: level for level, symbols in enumerate(PRECEDENCE_LEVELS) for symbol in symbols
}
ATOM_PRECEDENCE = len(PRECEDENCE_LEVELS)

TO_SUPERSCRIPTS = str.maketrans("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
TO_SUBSCRIPTS = str.maketrans("0123456789", SUBSCRIPT_DIGITS)
# The letters that TeX has commands for, by command name.
GREEK_LETTERS = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
TEX_LETTERS = {letter: rf"\{name}" for name, letter in GREEK_LETTERS.items()} | {
    letter.upper(): rf"\{name.title()}"
    for name, letter in GREEK_LETTERS.items()
    if letter in "γδθλξπσυφψω"
}
INDEXED_NAME = re.compile(r"([^\W\d_]+?)_?([0-9]+)")


def format_source(expression: Expression) -> str:
    """Format `expression` as text that parses to it, with every `*` written."""
    return _SourceFormatter().format_node(expression)


def format_unicode(expression: Expression) -> str:
    """Format `expression` as one line of plain text, such as "2p²(1 − p)"."""
    return _UnicodeFormatter().format_node(expression)


def format_tex(expression: Expression) -> str:
    """Format `expression` for TeX's math mode, with amsmath."""
    return _TexFormatter().format_node(expression)


class _SourceFormatter:
    """Inserts the parentheses that precedence requires. Subclasses change the notation."""

    def format_node(self, node: Expression) -> str:
        if isinstance(node, Constant):
            return self.format_constant(node.text)
        if isinstance(node, Name):
            return self.format_name(node.identifier)
        symbol, first, last = node.operator, node.operands[0], node.operands[-1]
        if symbol not in PRECEDENCES:
            return self.format_call(symbol, list(map(self.format_node, node.operands)))
        level = PRECEDENCES[symbol]
        if symbol in ("negate", "not"):
            is_product = isinstance(first, Operation) and first.operator in ("*", "/")
            operand = self.format_operand(first, 0 if is_product else level + 1)
            return self.format_symbol(symbol) + operand
        if symbol == "^":
            return self.format_power(self.format_operand(first, ATOM_PRECEDENCE), last)
        if symbol == "/":
            return self.format_quotient(first, last)
        left = self.format_operand(first, level + (symbol in COMPARATORS))
        right = self.format_operand(last, level + 1, is_leading=False)
        if symbol == "*":
            return self.format_product(node, left, right)
        return f"{left} {self.format_symbol(symbol)} {right}"

    def format_operand(self, node: Expression, min_level: int, is_leading: bool = True) -> str:
        symbol = node.operator if isinstance(node, Operation) else ""
        is_loose = PRECEDENCES.get(symbol, ATOM_PRECEDENCE) < min_level
        text = self.format_node(node)
        return (
            self.parenthesize(text) if is_loose or (symbol == "negate" and not is_leading) else text
        )

    def parenthesize(self, text: str) -> str:
        return f"({text})"

    def format_constant(self, text: str) -> str:
        return text

    def format_name(self, name: str) -> str:
        return name

    def format_symbol(self, symbol: str) -> str:
        return {"negate": "-", "not": "not "}.get(symbol, symbol)

    def format_call(self, function: str, arguments: list[str]) -> str:
        return function + self.parenthesize(", ".join(arguments))

    def format_power(self, base: str, exponent: Expression) -> str:
        return f"{base}^{self.format_operand(exponent, PRECEDENCES['^'])}"

    def format_quotient(self, dividend: Expression, divisor: Expression) -> str:
        left = self.format_operand(dividend, PRECEDENCES["/"])
        return f"{left}/{self.format_operand(divisor, PRECEDENCES['^'])}"

    def format_product(self, node: Operation, left: str, right: str) -> str:
        return f"{left}*{right}"


class _UnicodeFormatter(_SourceFormatter):
    def format_name(self, name: str) -> str:
        stem, index = _split_name(name)
        return stem + index.translate(TO_SUBSCRIPTS)

    def format_symbol(self, symbol: str) -> str:
        symbols = {"negate": "−", "-": "−", "==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}
        return symbols.get(symbol) or super().format_symbol(symbol)

    def format_call(self, function: str, arguments: list[str]) -> str:
        templates = {"abs": "|{}|", "floor": "⌊{}⌋", "ceil": "⌈{}⌉", "sqrt": "√({})"}
        if function in templates:
            return templates[function].format(*arguments)
        return super().format_call(function, arguments)

    def format_power(self, base: str, exponent: Expression) -> str:
        text = self.format_operand(exponent, PRECEDENCES["negate"])
        if re.fullmatch("−?[0-9]+", text):
            return base + text.translate(TO_SUPERSCRIPTS)
        return f"{base}^{text}"

    def format_product(self, node: Operation, left: str, right: str) -> str:
        return left + right if _can_omit_multiplication_sign(node) else f"{left}·{right}"


class _TexFormatter(_SourceFormatter):
    def parenthesize(self, text: str) -> str:
        return rf"\left({text}\right)"

    def format_constant(self, text: str) -> str:
        digits = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
        scientific = re.sub(r"(.*)[eE]\+?(-?\d+)", r"{\1 \\times 10^{\2}}", digits)
        return scientific.replace("%", r"\%")

    def format_name(self, name: str) -> str:
        stem, index = _split_name(name)
        if stem in TEX_LETTERS or (len(stem) == 1 and stem.isascii() and stem != "_"):
            symbol = TEX_LETTERS.get(stem, stem)
        else:
            escaped = stem.replace("_", r"\_")
            symbol = rf"\mathit{{{escaped}}}" if stem.isascii() else rf"\text{{{escaped}}}"
        return f"{symbol}_{{{index}}}" if index else symbol

    def format_symbol(self, symbol: str) -> str:
        symbols = {"==": "=", "!=": r"\ne", "<=": r"\le", ">=": r"\ge"}
        connectives = {"and": r"\land", "or": r"\lor", "not": r"\lnot "}
        return (symbols | connectives).get(symbol) or super().format_symbol(symbol)

    def format_call(self, function: str, arguments: list[str]) -> str:
        templates = {
            "abs": r"\left|{}\right|",
            "floor": r"\left\lfloor {}\right\rfloor",
            "ceil": r"\left\lceil {}\right\rceil",
            "sqrt": r"\sqrt{{{}}}",
        }
        if function in templates:
            return templates[function].format(*arguments)
        return super().format_call(rf"\operatorname{{{function}}}", arguments)

    def format_power(self, base: str, exponent: Expression) -> str:
        return f"{base}^{{{self.format_node(exponent)}}}"

    def format_quotient(self, dividend: Expression, divisor: Expression) -> str:
        return rf"\frac{{{self.format_node(dividend)}}}{{{self.format_node(divisor)}}}"

    def format_product(self, node: Operation, left: str, right: str) -> str:
        return (
            f"{left} {right}" if _can_omit_multiplication_sign(node) else rf"{left} \cdot {right}"
        )


def _split_name(name: str) -> tuple[str, str]:
    """Split "alpha_1" into the stem "α" and the index "1"."""
    match = INDEXED_NAME.fullmatch(name.translate(FROM_SUBSCRIPTS))
    stem, index = match.groups() if match else (name, "")
    return GREEK_LETTERS.get(stem, stem), index


def _can_omit_multiplication_sign(product: Operation) -> bool:
    """Return True if the factors of `product` are unambiguous side by side, as in 2p(1 − p)."""
    left, right = product.operands
    while isinstance(left, Operation) and left.operator in ("*", "negate"):
        left = left.operands[-1]
    if isinstance(left, Operation) and left.operator == "^":
        if not isinstance(left.operands[1], Constant):
            return False
        left = left.operands[0]
    if isinstance(right, Operation) and right.operator == "^":
        right = right.operands[0]
    is_number = isinstance(left, Constant) and right != Name("e")
    return (is_number or _is_letter_or_sum(left)) and _is_letter_or_sum(right)


def _is_letter_or_sum(node: Expression) -> bool:
    if isinstance(node, Name):
        return len(_split_name(node.identifier)[0]) == 1
    return isinstance(node, Operation) and node.operator in ("+", "-")
