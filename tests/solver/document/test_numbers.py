"""Tests exact parsing of number literals."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solver.document.numbers import NumberError, read_number


@pytest.mark.parametrize(
    ("literal", "value"),
    [
        (0.1, "1/10"), (3, "3"), (1e22, str(10**22)), (-0.0, "0"), (1e-7, "1/10000000"),
        ("1/3", "1/3"), (" 1 / 3 ", "1/3"), ("-1/3", "-1/3"), ("0.5/2", "1/4"), ("1⁄3", "1/3"),
        ("25%", "1/4"), ("12,5 %", "1/8"), ("1e-3", "1/1000"), ("2,5E1", "25"),
        ("0,25", "1/4"), ("0,250", "1/4"), (".5", "1/2"), ("5.", "5"), ("1.500", "3/2"),
        ("−2", "-2"), ("– 2", "-2"), ("+10", "10"), ("٣", "3"),
        ("1,234.5", "2469/2"), ("1.234,5", "2469/2"), ("1,000,000", "1000000"), ("1 500", "1500"),
        (0.33333333333333337, "1/3"), (0.1 + 0.2, "3/10"), ("0.14285714285714285", "1/7"),
        ("0.33333333333333", "33333333333333/100000000000000"),
        (0.7071067811865476, "1767766952966369/2500000000000000"),
    ],
)  # fmt: skip
def test_read_number_returns_exact_value(literal, value):
    assert str(read_number(literal).value) == value


@pytest.mark.parametrize(
    ("literal", "cause"),
    [
        *((text, "not a number") for text in ("", "one", "1 1/2", "1½", "10²", "1/2/3", "1,2,3")),
        *(
            (literal, "not a number")
            for literal in ("nan", float("inf"), "1_000", "--1", "1.2.3", "1/")
        ),
        ("1/0", "divides by zero"),
        ("1,500", "1.500 or 1500"),
        ("1e999999999", "exponent"),
        ("1e101", "too large"),
        ("1" * 5000, "longer than"),
    ],
)
def test_read_number_rejects_invalid_literal(literal, cause):
    with pytest.raises(NumberError, match=cause):
        read_number(literal)


@settings(derandomize=True, max_examples=500)
@given(st.text("0123456789./-+e ", max_size=6))
def test_read_number_agrees_with_stdlib_fraction(text):
    try:
        value, expected = read_number(text).value, Fraction(text)
    except ValueError:
        return
    assert str(value) == str(expected)
