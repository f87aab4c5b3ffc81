"""Formats rational functions as expressions and as TeX.

They can have thousands of terms, too many for the recursion of the syntax tree's formatters.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpq_mat

from solver.core.equations.tex import format_tex_number
from solver.core.parametric.rational_functions import Formula, Polynomial, RationalFunction
from solver.document.expressions.tree import Name
from solver.document.expressions.typesetting import format_tex

# A factor in flint's text, such as x1^2. The first x of a monomial is already removed.
FACTOR = re.compile(r"x?(\d+)\^?(\d*)")


class FormulaText(NamedTuple):
    source: str
    tex: str


class FormulaFormatter:
    """Writes integer coefficients and ascending powers, as in p^2/(1 - p + p^2)."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = [FormulaText(name, format_tex(Name(name))) for name in names]
        self._monomials: dict[str, FormulaText] = {}
        # Most values share one denominator.
        self._denominators: list[tuple[Polynomial, FormulaText]] = []

    def format_formula(self, formula: Formula) -> FormulaText:
        if not isinstance(formula, RationalFunction):
            return FormulaText(str(formula), format_tex_number(str(formula)))
        coefficients = formula.denominator.coeffs()
        _, scale = fmpq_mat([formula.numerator.coeffs() + coefficients]).numer_denom()
        # The denominator starts with a positive term. It is monic, so the integers are coprime.
        scale = scale if coefficients[-1] > 0 else -scale
        numerator, denominator = formula.numerator * scale, formula.denominator * scale
        top = self._format_polynomial(numerator)
        if denominator.is_one():
            return top
        bottom = self._format_denominator(denominator)
        dividend = top.source if len(numerator) == 1 else f"({top.source})"
        is_atom = len(denominator) == 1 and "*" not in bottom.source
        divisor = bottom.source if is_atom else f"({bottom.source})"
        return FormulaText(f"{dividend}/{divisor}", rf"\frac{{{top.tex}}}{{{bottom.tex}}}")

    def _format_denominator(self, denominator: Polynomial) -> FormulaText:
        for polynomial, text in self._denominators:
            if polynomial == denominator:
                return text
        self._denominators.append((denominator, self._format_polynomial(denominator)))
        return self._denominators[-1][1]

    def _format_polynomial(self, polynomial: Polynomial) -> FormulaText:
        """Convert flint's text, which is faster than reading coefficients and exponents."""
        sources: list[str] = []
        texs: list[str] = []
        for term in reversed(str(polynomial).replace("- ", "+ -").split(" + ")):
            sign, term_text = (" - ", term[1:]) if term[0] == "-" else (" + ", term)
            coefficient, _, monomial = term_text.partition("x")
            source, tex = self._monomials.get(monomial) or self._format_monomial(monomial)
            sources += (sign, coefficient, source)
            texs += (sign, coefficient.replace("*", " "), tex)
        sources[0] = texs[0] = sources[0].strip(" +")
        return FormulaText("".join(sources), "".join(texs))

    def _format_monomial(self, monomial: str) -> FormulaText:
        factors = [
            FormulaText(f"{name.source}^{power}", f"{name.tex}^{{{power}}}") if power else name
            for index, power in FACTOR.findall(monomial)
            for name in [self._names[int(index)]]
        ]
        self._monomials[monomial] = FormulaText(
            "*".join(factor.source for factor in factors),
            r" \, ".join(factor.tex for factor in factors),
        )
        return self._monomials[monomial]
