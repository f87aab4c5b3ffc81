"""The expression language: values against hand calculations and Python's fractions, and fuzzing."""

import math
import random
from contextlib import suppress
from fractions import Fraction

import pytest

from solver.document.expressions.parser import parse_expression, replace_name
from solver.document.expressions.typesetting import format_source, format_tex, format_unicode
from solver.document.numbers import NumberError
from solver.document.parameters import ParameterScope
from tests.solver.documents import FUZZ_FACTOR

VALUES = {"p": "1/3", "q": "2", "e": "5", "α": "1/4", "गति": "7", "p₁": "3", "order": "4"}
SCOPE = ParameterScope({name: {"value": value} for name, value in VALUES.items()})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.2*0.5", "1/10"), ("1-p", "2/3"), ("2p", "2/3"), ("p(1-p)", "2/9"), ("(1-p)(1+q)", "2"),
        ("p q", "2/3"), ("2^3^2", "512"), ("-2^2", "-4"), ("2^-1", "1/2"), ("-q^-2", "-1/4"),
        ("2q^2", "8"), ("q^2(1-p)", "8/3"), ("1/2*p", "1/6"), ("1/(2p)", "3/2"), ("8/4/2", "1"),
        ("5-2-1", "2"), ("2e-3", "1/500"), ("2e-3p", "1/1500"), ("2e - 3", "7"), ("2e-p", "29/3"),
        ("1 − α", "3/4"), ("2 × गति", "14"), ("p₁·order", "12"), ("1 - 25%", "3/4"),
        ("1 - 0,25", "3/4"), ("(0,5)q", "1"), ("1.234,5*q", "2469"), ("1 500p", "500"),
        ("min(1,5)", "1"), ("max(1,500,q)", "500"), ("abs(p-1)", "2/3"), ("floor(-p)", "-1"),
        ("ceil(p)", "1"), ("mod(-1, 3)", "2"), ("mod(1, -3)", "-2"), ("mod(7/2, q)", "3/2"),
        ("if(q == 2, 1, 1/0)", "1"), ("if(0, 9^9^9, p)", "1/3"), ("(p < 1) + (q >= 2)", "2"),
        ("not p > 1 and q", "1"), ("1 or 1/0", "1"), ("0 and 1/0", "0"), ("1 or 0 and 0", "1"),
        ("p != p", "0"), ("sqrt(α)", "1/2"), ("8^(2/3)", "4"), ("exp(0) + log(1)", "1"),
        ("0^0", "1"),
    ],
)  # fmt: skip
def test_expression_has_exact_value(text, expected):
    number = SCOPE.evaluate_literal(text)
    assert (str(number.value), number.is_exact) == (expected, True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sqrt(q)", math.sqrt(2)),
        ("exp(-1)", 1 / math.e),
        ("log(q)", math.log(2)),
        ("q^p", 2 ** (1 / 3)),
    ],
)
def test_irrational_value_is_not_exact(text, expected):
    number = SCOPE.evaluate_literal(text)
    assert (float(number.value), number.is_exact) == (pytest.approx(expected, rel=1e-15), False)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1/2p", r"ambiguous: write 1/2\*p or 1/\(2\*p\)"), ("1/p(1-p)", "ambiguous"),
        ("1/-2p", "ambiguous"), ("1,500p", "1.500 or 1500"), ("9^9^9", "exponent beyond"),
        ("(9^999)^999", "3,000 digits"), ("10^101", "too large"), ("exp(10^9)", "for a float"),
        ("1/(q-2)", "divides by zero, when q = 2"), ("mod(1, 0)", "divides by zero"),
        ("0^-1", "divides by zero"), ("sqrt(-1)", "negative"), ("log(0)", "not positive"),
        ("(" * 60 + "1" + ")" * 60, "50 deep"), ("-" * 900 + "1", "200 operations"),
        ("1+" * 600 + "1", "1,000 characters"), ("1 +", "incomplete"), ("", "incomplete"),
        ("1 1/2", "“1” is unexpected at character 3"), ("p 2", "unexpected"), ("p²", "valid name"),
        ("1 < 2 < 3", "unexpected"), ("p = 1", "=="), ("2**3", r"Write \^"), ("1½", "valid name"),
        ("abs(1, 2)", "takes 1"), ("min(1)", "2 or more"), ("x + 1", "“x”, which is not a"),
        ("__import__('os')", "unexpected"), ("1e999999999p", "exponent"),
    ],
)  # fmt: skip
def test_invalid_expression_names_its_cause(text, cause):
    with pytest.raises(NumberError, match=cause):
        SCOPE.evaluate_literal(text)


@pytest.mark.parametrize(
    ("text", "unicode_text", "tex"),
    [
        ("2*p^2*(1-p)", "2p²(1 − p)", r"2 p^{2} \left(1 - p\right)"),
        ("(1-alpha)/2", "(1 − α)/2", r"\frac{1 - \alpha}{2}"),
        ("-payout*3", "−payout·3", r"-\mathit{payout} \cdot 3"),
        ("(1/2)p_1", "1/2·p₁", r"\frac{1}{2} \cdot p_{1}"),
        ("sqrt(r_max) - -5%", "√(r_max) − (−5%)", r"\sqrt{\mathit{r\_max}} - \left(-5\%\right)"),
    ],
)
def test_typeset_forms(text, unicode_text, tex):
    tree = parse_expression(text)
    assert (format_unicode(tree), format_tex(tree)) == (unicode_text, tex)


def test_replace_name_changes_only_that_name():
    assert replace_name("p(1 − p) + pp", "p", "win") == "win(1 − win) + pp"
    assert replace_name("2p-3", "p", "e") == "2*e-3"


def generate_expression(rng, depth):
    """Return a fully parenthesised expression, and its value by Python's fractions."""
    if depth == 0:
        text = rng.choice(["p", "q", "α", "0", "1", "3", "0.7"])
        return text, Fraction(VALUES.get(text, text))
    (left, a), (right, b) = (generate_expression(rng, rng.randrange(depth)) for _ in range(2))
    template, value = rng.choice(
        [
            ("({})+({})", a + b), ("({})-({})", a - b), ("({})*({})", a * b), ("({})({})", a * b),
            ("-({})", -a), ("({})^2", a**2), ("min({},{})", min(a, b)), ("abs({})", abs(a)),
            ("({})<=({})", a <= b), ("({}) or ({})", bool(a or b)), ("not ({})", not a),
            ("ceil({})", math.ceil(a)), ("if({},{},2)", b if a else 2),
            *([("({})/({})", a / b), ("mod({},{})", a % b)] if b else []),
        ]
    )  # fmt: skip
    return template.format(left, right), Fraction(value)


def test_random_expressions_match_fractions_and_survive_formatting():
    rng = random.Random(0)
    for _ in range(150 * FUZZ_FACTOR):
        text, expected = generate_expression(rng, 6)
        assert str(SCOPE.evaluate_literal(text).value) == str(expected), text
        assert str(SCOPE.evaluate_literal(format_source(parse_expression(text))).value) == str(
            expected
        )


FRAGMENTS = [
    *"0129.,e%pq ()+-*/^<=",
    *("99", "000", "1e-400", "min(", "if(", "exp(", "log(", "sqrt(", " or "),
]
# ASCII, Latin-1, the scripts and symbols of the basic plane, and the other planes.
CODE_POINT_RANGES = [range(0x80), range(0x100), range(0xD800), range(0xE000, 0x110000)]


def generate_fragment(rng):
    if rng.random() < 0.9:
        return rng.choice(FRAGMENTS)
    return chr(rng.choice(rng.choice(CODE_POINT_RANGES)))


def test_fuzzed_text_gives_a_value_or_a_number_error():
    rng, valid_count = random.Random(0), 0
    for _ in range(1000 * FUZZ_FACTOR):
        text = "".join(generate_fragment(rng) for _ in range(rng.randrange(13)))
        with suppress(NumberError):
            tree = parse_expression(text)
            assert format_tex(tree).count("{") == format_tex(tree).count("}"), text
            assert format_unicode(tree), text
            assert abs(SCOPE.evaluate_literal(text).value) <= 10**100, text
            valid_count += 1
    assert valid_count > 20
