"""Recognises the mathematics in labels: typeset numbers, TeX and symbolic probabilities."""

import re
import unicodedata

from solver.formats.normalization import normalize_width

# The fraction slash marks a bar that cannot be a separator between fields.
FRACTION_BAR = "⁄"
NUMBER = r"[+\-−–]? ?(?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][+-]?\d+)?(?:[/⁄]\d+)?(?: ?%)?"
NUMERAL = re.compile(NUMBER)

VULGAR_FRACTION = re.compile(r"[¼-¾⅐-⅞]|[⁰¹²³⁴-⁹]+[/⁄][₀-₉]+")
TEX_FRACTION = re.compile(r"\\(?:[dts]|nice)?frac\s*(\{[^{}]*\}|\w)\s*(\{[^{}]*\}|\w)")
TEX_TEXT = re.compile(r"\\(?:text|mathrm|mathit)\{([^{}]*)\}")
TEX_SYMBOLS = {
    r"\alpha": "α",
    r"\beta": "β",
    r"\gamma": "γ",
    r"\delta": "δ",
    r"\epsilon": "ε",
    r"\varepsilon": "ε",
    r"\theta": "θ",
    r"\lambda": "λ",
    r"\mu": "μ",
    r"\rho": "ρ",
    r"\cdot": "*",
    r"\times": "*",
    r"\left": "",
    r"\right": "",
    r"\%": "%",
    r"\,": " ",
}

NAME = re.compile(r"[^\W\d]\w*")
PROBABILITY_SYMBOL = re.compile(r"[pqPQ](?:_\w+|[\d₀-₉]+)?")
GREEK_SYMBOL = re.compile(
    r"(?:[α-ωϵµ]|alpha|beta|gamma|delta|eps|epsilon|theta|lambda|mu|rho)(?:_\w+|[\d₀-₉]+)?"
)
ARITHMETIC = re.compile(r"[\w.(][\w.()+\-−–*·×/⁄^ ]*(?<=[\w)])")
# Arithmetic that starts with a number, as in “1 - slip”, “(1-a)/2” or “0.5*a”.
NUMERIC_OPERATION = re.compile(r"\(*[\d.]+ ?[-−–+*·×^] ?\(*[^\W\d]")
SPACED_OPERANDS = re.compile(r"[\w)] +(?:[\w(.]|[+\-−–][\d.])")


def normalize_notation(text: str) -> str:
    """Rewrite typeset numbers and TeX in `text` as plain text.

    >>> normalize_notation("⅔"), normalize_notation("０．５")
    ('2⁄3', '0.5')
    """
    if not text.isascii():
        text = VULGAR_FRACTION.sub(_expand_vulgar_fraction, normalize_width(text))
    if "$" in text:
        text = re.sub(r"\$([^$]+)\$", r"\1", text)
    if "\\" in text:
        text = re.sub(r"\\(?:[a-z]+|[%,])", lambda match: TEX_SYMBOLS.get(match[0], match[0]), text)
        text = TEX_FRACTION.sub(_expand_tex_fraction, TEX_TEXT.sub(r"\1", text))
    return re.sub(r"_\{(\w+)\}", r"_\1", text) if "_{" in text else text


def to_literal(text: str) -> str:
    """Convert a number or an expression in normalised notation to a document's literal."""
    return text.strip().replace(FRACTION_BAR, "/")


def is_expression(text: str, symbols: frozenset[str] = frozenset()) -> bool:
    """Return True if `text` is a symbolic probability, and so cannot name an action.

    `symbols` are names that other labels use in arithmetic, such as `slip` in “1 - slip”.
    """
    if NUMERAL.fullmatch(text) or not ARITHMETIC.fullmatch(text) or SPACED_OPERANDS.search(text):
        return False
    if text.count("(") != text.count(")") or not (names := NAME.findall(text)):
        return False
    is_symbolic = [
        name in symbols or PROBABILITY_SYMBOL.fullmatch(name) or GREEK_SYMBOL.fullmatch(name)
        for name in names
    ]
    return all(is_symbolic) or bool(NUMERIC_OPERATION.match(text))


def _expand_vulgar_fraction(match: re.Match[str]) -> str:
    """Expand ½. After a digit it is a mixed number, which stays unexpanded and is reported."""
    if match.string[: match.start()][-1:].isdigit():
        return match[0]
    return unicodedata.normalize("NFKC", match[0]).replace("/", FRACTION_BAR)


def _expand_tex_fraction(match: re.Match[str]) -> str:
    if match.string[: match.start()][-1:].isdigit():
        return match[0]
    operands = (operand.strip("{} ") for operand in match.groups())
    return FRACTION_BAR.join(text if text.isalnum() else f"({text})" for text in operands)
