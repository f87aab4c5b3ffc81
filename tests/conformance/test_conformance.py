"""Logic that exists in both languages. frontend/src/conformance.test.ts reads the same cases."""

import json
from pathlib import Path

import pytest

from solver.core.equations.tex import format_tex_name, format_tex_number
from solver.core.number_formatting import format_decimals, format_short_fraction
from solver.document.distributions import normalize_distribution
from solver.document.numbers import NumberError, read_number
from solver.grids.grid_map import CELL_KINDS, read_grid_map
from solver.grids.settings import DEFAULT_REWARDS


def load_cases(name):
    return json.loads(Path(__file__).with_name(f"{name}.json").read_text(encoding="utf-8"))


NUMBERS, GRIDS, FORMATTING, LATEX = map(load_cases, ["numbers", "grids", "formatting", "latex"])


@pytest.mark.parametrize("case", NUMBERS["parsing"])
def test_read_number_returns_the_exact_value_or_raises(case):
    if case["expected"] is None:
        with pytest.raises(NumberError):
            read_number(case["literal"])
    else:
        assert str(read_number(case["literal"]).value) == case["expected"]


@pytest.mark.parametrize("case", NUMBERS["normalization"])
def test_normalize_distribution_scales_probabilities_to_sum_to_one(case):
    distribution = normalize_distribution([read_number(literal) for literal in case["literals"]])
    assert [str(probability) for probability in distribution.probabilities] == case["expected"]


@pytest.mark.parametrize("case", GRIDS["stateNames"])
def test_grid_state_names_follow_the_naming_scheme(case):
    assert list(read_grid_map(case["grid"]).states.values()) == case["expected"]


def test_grid_symbols_and_default_rewards_match_the_table():
    assert GRIDS["cellKinds"] == CELL_KINDS
    assert GRIDS["defaultRewards"] == DEFAULT_REWARDS


@pytest.mark.parametrize("case", FORMATTING["decimals"])
def test_format_decimals_rounds_half_away_from_zero(case):
    value = float("nan") if case["value"] == "undefined" else case["value"]
    assert format_decimals([value], case["decimalPlaces"]) == [case["expected"]]


@pytest.mark.parametrize("case", FORMATTING["exponentNotation"])
def test_format_decimals_uses_exponent_notation_for_extreme_magnitudes(case):
    """The `page` column differs deliberately: its text must fit in a state's circle."""
    assert format_decimals([case["value"]], case["decimalPlaces"]) == [case["report"]]


@pytest.mark.parametrize("case", FORMATTING["shortFractions"])
def test_format_short_fraction_limits_the_digit_counts(case):
    assert (format_short_fraction(case["fraction"]) == case["fraction"]) == case["expected"]


@pytest.mark.parametrize("case", LATEX["escaping"])
def test_format_tex_name_escapes_special_characters(case):
    assert format_tex_name(case["text"]) == rf"\text{{{case['expected']}}}"


@pytest.mark.parametrize("case", LATEX["numbers"])
def test_format_tex_number_converts_fractions_exponents_and_infinities(case):
    assert format_tex_number(case["text"]) == case["expected"]
