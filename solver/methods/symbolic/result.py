"""A policy's matrices and values as rational functions of the parameters."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from time import thread_time
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mpoly_ctx

from solver.core.equations.tex import format_tex_name, format_tex_number
from solver.core.parametric.family import ParameterFamily, find_used_parameters
from solver.core.parametric.family_factory import build_family
from solver.core.parametric.polynomial_systems import build_polynomial_rows, merge_outcomes
from solver.core.parametric.rational_functions import (
    Formula,
    LocalArithmetic,
    NotRationalError,
    Polynomial,
    RationalFunction,
    divide_polynomials,
    evaluate_formula,
)
from solver.core.parametric.regions import SearchAbortedError
from solver.core.parametric.structural_parameters import find_structural_parameters
from solver.core.result import OptimalResult, Result
from solver.core.serialization import serialize_values
from solver.core.solving import evaluate, solve
from solver.diagnostics import Diagnostic, ModelError, format_list, make_diagnostic
from solver.document.expressions.tree import ExpressionError
from solver.document.parameters import ParameterScope
from solver.methods.symbolic.algorithm import make_work_limit_error, solve_multivariate
from solver.methods.symbolic.formatting import FormulaFormatter, FormulaText
from solver.methods.symbolic.intervals import Interval, find_interval
from solver.methods.symbolic.schema import Formulas
from solver.model.model import Model
from solver.model.sparse_matrix import Indices
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.end_components import find_end_components
from solver.numerics.reachability import compute_distances_to
from solver.numerics.solution import Solution
from solver.type_errors import report_type_errors

MAX_STATES = 200
MAX_TRANSITIONS = 20_000
MAX_PARAMETERS = 32
INTERVAL_TIMEOUT_SECONDS = 3.0
# Larger matrices are written as a list of their non-zero entries.
MAX_LATEX_MATRIX_STATES = 8


@dataclass(frozen=True, eq=False)
class SymbolicResult:
    """Formulas in the independent `parameters`, in lowest terms and with every `*` written.

    Attributes:
        values: v by state. A value that is not finite is "inf", "-inf" or "undefined".
        P_pi: The non-zero entries of P^π, by state and next state.
        R_pi: R^π by state.
        tex: Those three in TeX.
        choice: The optimal policy that the formulas are for, or None for the model's policy.
        intervals: For the optimum, where it stays optimal as one parameter changes at a time.
        notes: Limits on where the formulas hold.
    """

    parameters: list[str]
    values: dict[str, str]
    P_pi: dict[str, dict[str, str]] = field(repr=False)
    R_pi: dict[str, str] = field(repr=False)
    tex: Formulas = field(repr=False)
    choice: dict[str, str] | None
    intervals: list[Interval]
    notes: list[Diagnostic]

    @property
    def latex(self) -> str:
        """All the formulas and intervals, as one `aligned` environment of amsmath."""
        lines = [*self._generate_matrix_lines()]
        symbol = r"v_\pi" if self.choice is None else "v_*"
        for state, value in self.tex["values"].items():
            lines.append(f"{symbol}({format_tex_name(state)}) &= {value}")
        lines += (rf"&\text{{for }} {interval.tex}" for interval in self.intervals)
        return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"

    def _generate_matrix_lines(self) -> Iterator[str]:
        P_pi, R_pi = self.tex["P_pi"], self.tex["R_pi"]
        if len(R_pi) <= MAX_LATEX_MATRIX_STATES:
            rows = [" & ".join(row.get(state, "0") for state in R_pi) for row in P_pi.values()]
            for symbol, entries in (("P", rows), ("R", list(R_pi.values()))):
                body = r" \\ ".join(entries)
                yield rf"{symbol}^\pi &= \begin{{bmatrix}} {body} \end{{bmatrix}}"
            return
        for state, row in P_pi.items():
            for target, entry in row.items():
                yield rf"P^\pi({format_tex_name(state)}, {format_tex_name(target)}) &= {entry}"
            yield rf"R^\pi({format_tex_name(state)}) &= {R_pi[state]}"

    def _repr_latex_(self) -> str:
        return f"$${self.latex}$$"


@report_type_errors
def solve_symbolic(model: Model, optimal: bool = False) -> SymbolicResult:
    """Solve v = R^π + γ P^π v with the independent parameters as unknowns, by Cramer's rule.

    Derived parameters are replaced by their definitions. `min`, `max`, `if` and other piecewise
    functions take the branch that they take at the current values.

    Args:
        model: The model. γ is symbolic if it uses a parameter.
        optimal: Whether π is a policy that is optimal at the current values, or the model's own.

    Returns:
        The formulas, and for the optimum the `intervals` in which they hold. Each interval is
        within one parameter's range, with the other parameters at their current values.

    Raises:
        ModelError: A number is not a rational function, the model has over 200 states, 20,000
            transitions or 32 parameters, or the formulas would take more than a few seconds.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("dice-game")["model"])
    >>> result = solve_symbolic(model, optimal=True)
    >>> result.values["in"], [interval.text for interval in result.intervals]
    ('4/(1 - p)', ['0.6 < p < 0.95', '0 < payout < 12'])
    """
    structural_names = find_structural_parameters(model)
    names = [name for name in _find_variables(model) if name not in structural_names]
    model = model.in_fractions
    family = build_family(model, names, use_policy=not optimal)
    ring = (
        fmpq_mpoly_ctx.get(("x", len(names)), "deglex") if names else fmpq_mpoly_ctx.get(("x", 1))
    )
    arithmetic = LocalArithmetic(family.current_point)
    chain = _evaluate_symbolically(family, ring.gens()[: len(names)], arithmetic)
    result = solve(model) if optimal else evaluate(model)
    if isinstance(result, OptimalResult):
        policy = result.solution.decisions.policy
        chain = chain.apply_deterministic_policy(policy)
    values = _solve_chain(chain, ring.constant(1), result)
    notes = [*_generate_notes(family, values, result, is_piecewise=arithmetic.is_piecewise)]
    # A discounted policy of optimal actions is optimal, so only other cases need its formulas.
    compared_values = values if chain.discount == 1 or arithmetic.is_piecewise else None
    intervals = _find_intervals(family, policy, compared_values, notes) if optimal else []
    sources, tex = _format_formulas(FormulaFormatter(names), chain, values, result)
    choice = result.choice if isinstance(result, OptimalResult) else None
    return SymbolicResult(
        names, **sources, tex=tex, choice=choice, intervals=intervals, notes=notes
    )


def _find_variables(model: Model) -> list[str]:
    """Return the independent parameters that the model uses, or raise TooLargeError."""
    for noun, count, limit in (
        ("states", len(model.states), MAX_STATES),
        ("transitions", len(model.mdp.transitions.entries), MAX_TRANSITIONS),
    ):
        if count > limit:
            raise make_work_limit_error(f"the model has {count:,} {noun}, over {limit:,}")
    scope = ParameterScope(model.document.get("parameters", {}))
    used_names = find_used_parameters(model)
    names = [
        name for name in scope.definitions if name in used_names and not scope.dependencies[name]
    ]
    if len(names) > MAX_PARAMETERS:
        raise make_work_limit_error(f"the model has {len(names)} parameters, over {MAX_PARAMETERS}")
    return names


def _evaluate_symbolically(
    family: ParameterFamily, variables: tuple[Polynomial, ...], arithmetic: LocalArithmetic
) -> SparseMDP:
    try:
        mdp = family.evaluate_mdp(
            list(map(RationalFunction.from_polynomial, variables)), arithmetic
        )
        family.check_rational_constants()
    except (NotRationalError, ExpressionError) as error:
        if isinstance(error, NotRationalError) and error.is_too_large:
            raise make_work_limit_error(str(error)) from None
        message = f"The values are not rational functions of the parameters: {error}."
        raise ModelError([make_diagnostic("not-rational", message, path=["parameters"])]) from None
    return mdp


def _solve_chain(chain: SparseMDP, one: Polynomial, result: Result) -> dict[int, Formula]:
    """Return the formula of each state whose value is finite for almost all parameter values."""
    all_rows = np.ones(chain.state_count, dtype=bool)
    recurrent = divergent = ~all_rows
    if chain.discount == 1:
        recurrent = find_end_components(chain, all_rows).rows
        divergent = np.isfinite(
            compute_distances_to(chain, all_rows, recurrent & chain.rewards.astype(bool))
        )
    if names := result.model.get_state_names(divergent & np.isfinite(result.values)):
        message = (
            f"At γ = 1 there is no formula for {format_list(names)}: a loop that never ends has "
            "rewards that are 0 only at the current parameter values."
        )
        raise ModelError([make_diagnostic("not-rational", message, names, ["discount"])])
    rows = build_polynomial_rows(chain, one)
    transient_states = np.flatnonzero(~recurrent & ~divergent).tolist()
    solution = solve_multivariate({state: rows[state] for state in transient_states}, one)
    return {
        state: divide_polynomials(solution.numerators.get(state, 0), solution.determinant)
        for state in np.flatnonzero(~divergent).tolist()
    }


def _generate_notes(
    family: ParameterFamily, values: Mapping[int, Formula], result: Result, *, is_piecewise: bool
) -> Iterator[Diagnostic]:
    yield from result.notes
    if is_piecewise:
        message = "The formulas hold while each function such as min or if keeps its branch."
        yield make_diagnostic("piecewise", message)
    if family.model.discount < 1:
        return
    point = family.current_point
    names = [
        result.states[state]
        for state, formula in values.items()
        if not _is_value_close(formula, point, result.values[state], result.error_bound)
    ]
    if names:
        message = (
            f"The formulas for {format_list(names)} assume that the episode can end or is "
            "discounted, which fails at the current parameter values."
        )
        yield make_diagnostic("singular-point", message, names)


def _is_value_close(formula: Formula, point: list[fmpq], value: float, error_bound: float) -> bool:
    try:
        return bool(np.isclose(float(evaluate_formula(formula, point)), value, atol=error_bound))
    except ZeroDivisionError:
        return False


def _find_intervals(
    family: ParameterFamily,
    policy: Indices,
    values: Mapping[int, Formula] | None,
    notes: list[Diagnostic],
) -> list[Interval]:
    """Return each parameter's interval, and add to `notes` for any that cannot be computed."""
    model = family.model

    def is_optimal(index: int, value: fmpq, solution: Solution) -> bool:
        if values is None:
            return bool(solution.decisions.best[policy].all())
        # At γ = 1 a policy of optimal actions may never end, so its values are compared too.
        point = family.current_point
        point[index] = value
        finite_states = np.flatnonzero(solution.values.nonfinite == 0).tolist()
        if finite_states != list(values) or not solution.decisions.best[policy].all():
            return False
        try:
            return all(
                evaluate_formula(formula, point) == model.sign * solution.values.finite[state]
                for state, formula in values.items()
            )
        except ZeroDivisionError:
            return False

    intervals, deadline = [], thread_time() + INTERVAL_TIMEOUT_SECONDS
    for index, name in enumerate(family.names):
        try:
            intervals.append(
                find_interval(build_family(model, [name]), partial(is_optimal, index), deadline)
            )
        except SearchAbortedError as error:
            message = (
                f"{error}, so the interval of {name} in which this policy is optimal is not known."
            )
            notes.append(make_diagnostic("no-interval", message, path=["parameters", name]))
    return intervals


def _format_formulas(
    formatter: FormulaFormatter, chain: SparseMDP, values: Mapping[int, Formula], result: Result
) -> tuple[Formulas, Formulas]:
    """Return v, P^π and R^π as expressions, and as TeX."""
    states, format_formula = result.states, formatter.format_formula
    value_texts = [
        format_formula(values[state])
        if state in values
        else FormulaText(str(value), format_tex_number(str(value)))
        for state, value in enumerate(serialize_values(result.values.tolist()))
    ]
    reward_texts = list(map(format_formula, chain.rewards))
    row_texts = [
        {states[target]: format_formula(entry) for target, entry in sorted(row.items()) if entry}
        for row in merge_outcomes(chain)
    ]

    def select_notation(index: int) -> Formulas:
        by_state: Any = result.model.by_state
        return {
            "values": by_state([text[index] for text in value_texts]),
            "P_pi": by_state(
                [{key: text[index] for key, text in row.items()} for row in row_texts]
            ),
            "R_pi": by_state([text[index] for text in reward_texts]),
        }

    return select_notation(0), select_notation(1)
