"""Policy evaluation and optimisation of a Model."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from solver.core.result import OptimalResult, Result
from solver.core.solution_cache import load_solution
from solver.core.solution_notes import generate_solution_notes
from solver.diagnostics import ModelError, TooLargeError, make_diagnostic
from solver.model.model import Model, PolicyInput
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.discounted import solve_discounted
from solver.numerics.solution import ExtendedValues, Solution
from solver.numerics.undiscounted import solve_undiscounted
from solver.type_errors import report_type_errors

DEFAULT_TOLERANCE = 1e-6
# Converting this many floats to fractions takes a few seconds.
MAX_CONVERTIBLE_TRANSITIONS = 300_000


@report_type_errors
def solve(model: Model, tolerance: float = DEFAULT_TOLERANCE) -> OptimalResult:
    """Solve the Bellman optimality equation v*(s) = max_a [r(s,a) + γ Σ p(s'|s,a) v*(s')].

    The maximum is a minimum if the objective is "min". At γ = 1, v* is the optimal expected total
    reward, which may be infinite or undefined. Documents of up to about 200 states are solved
    exactly in fractions, and other models in floats with a rigorous error bound.

    A model of floats that misses `tolerance` is solved again in fractions if it has at most 300,000
    transitions. Floats prove no bound at γ = 1 if the rewards of a cycle cancel to 15 digits but
    not exactly, or if several separate regions each earn rewards for over 1e15 steps. Among tied
    actions, `choice` prefers those that lead to a terminal state.

    Args:
        model: The model. Its policy is ignored.
        tolerance: The maximum absolute error in floats. If it is unattainable, as when the values
            are too large for floats to hold that closely, the result has a larger `error_bound` and
            a note.

    Returns:
        v*, q*, all optimal actions, and a policy `choice` whose own values are, like v*, within
        `error_bound` of the values returned.

    Raises:
        ModelError: `tolerance` is not positive, a value overflows a float, or floats give no error
            bound and the model is too large for fractions.

    >>> import solver.examples
    >>> result = solve(Model.from_document(solver.examples.example("student-mdp")["model"]))
    >>> result.values
    array([ 6.,  8., 10.,  6.,  0.])
    >>> result.choice["Facebook"]
    'Quit'
    """
    model, solution = _solve_with_fallback(model, tolerance, is_optimal=True)
    values = solution.values if model.sign > 0 else -solution.values
    notes = tuple(generate_solution_notes(model, solution, model.sign, tolerance))
    return OptimalResult(model, values.to_floats(), solution.error_bound, notes, values, solution)


@report_type_errors
def evaluate(
    model: Model,
    policy: PolicyInput | None = None,
    tolerance: float = DEFAULT_TOLERANCE,
) -> Result:
    """Solve the Bellman expectation equation v_π = R^π + γ P^π v_π.

    Args:
        model: The model.
        policy: An action, or weights by action, for each state; omitted states are uniform. For a
            model built from arrays, also an action index per state, or a matrix π[s, a]. The
            default is the model's policy.
        tolerance: The maximum absolute error in floats, as for `solve`.

    Returns:
        v_π and q_π, with an error bound. At γ = 1, values may be infinite or undefined.

    Raises:
        ModelError: `policy` is invalid, or as for `solve`.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("student-mdp")["model"])
    >>> evaluate(model).exact["Class 3"]
    Fraction(96, 13)
    >>> evaluate(model, {"Facebook": "Facebook"}).q["Class 1"]["Facebook"]
    -inf
    """
    if policy is not None:
        model = model.with_policy(policy)
    model, solution = _solve_with_fallback(model, tolerance, is_optimal=False)
    notes = tuple(generate_solution_notes(model, solution, 1, tolerance))
    return Result(model, solution.values.to_floats(), solution.error_bound, notes, solution.values)


def solve_mdp(mdp: SparseMDP, tolerance: float = DEFAULT_TOLERANCE) -> Solution:
    """Maximise the values of `mdp`, exactly or to `tolerance`."""
    check_tolerance(tolerance)
    method = solve_undiscounted if mdp.discount == 1 else solve_discounted
    return method(mdp, tolerance)


def check_tolerance(tolerance: float) -> None:
    if not tolerance > 0:
        raise ModelError(
            [make_diagnostic("bad-tolerance", f"The tolerance {tolerance} is not above 0.")]
        )


def is_convertible_to_fractions(model: Model) -> bool:
    """Return True if `model` is in floats, and small enough for `in_fractions` to be quick."""
    mdp = model.mdp
    return not mdp.exact and len(mdp.transitions.entries) <= MAX_CONVERTIBLE_TRANSITIONS


def _solve_with_fallback(
    model: Model, tolerance: float, *, is_optimal: bool
) -> tuple[Model, Solution]:
    """Return the model used and its solution, retrying in fractions if floats miss `tolerance`."""

    def solve_model(model: Model) -> Solution:
        # With one action per state, optimisation reduces to solving (I − γP^π) v = R^π.
        return solve_mdp(model.maximization_mdp if is_optimal else model.chain, tolerance)

    if is_convertible_to_fractions(model):
        with suppress(TooLargeError):
            solution = solve_model(model)
            if solution.error_bound <= tolerance:
                return model, solution
    elif not model.mdp.exact:
        return model, solve_model(model)
    solution = load_solution(
        model, lambda: solve_model(model.in_fractions), tolerance, is_optimal=is_optimal
    )
    if model.is_irrational:
        return model, _round_solution(solution)
    return model.in_fractions, solution


def _round_solution(solution: Solution) -> Solution:
    """Convert the values to floats, so that they do not claim to be exact."""
    nonfinite = solution.values.nonfinite
    finite = np.where(nonfinite == 0, solution.values.to_floats(), 0.0)
    error_bound = max(solution.error_bound, float(np.spacing(np.abs(finite).max())))
    return replace(solution, values=ExtendedValues(finite, nonfinite), error_bound=error_bound)
