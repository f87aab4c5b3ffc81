"""A model's linear program and its dual, solved."""

import math
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from flint import fmpq

from solver.core.equations.definition import Definition
from solver.core.programs.objective import Weights, compute_objective, read_weights
from solver.core.solving import DEFAULT_TOLERANCE, solve
from solver.diagnostics import Diagnostic, ModelError, TooLargeError, format_list, make_diagnostic
from solver.methods.linear_program.algorithm import (
    Vertex,
    find_highs_basis,
    find_optimal_vertex,
    find_reached_states,
)
from solver.methods.linear_program.equations import ProgramText
from solver.model.model import Model
from solver.model.sparse_matrix import Indices, Mask, Numbers, to_fractions
from solver.numerics.bellman import bound_rounding_error, compute_advantages
from solver.numerics.linear_system import FloatPrecisionError
from solver.numerics.policy_iteration import build_initial_policy
from solver.numerics.precision import MAX_EXACT_STATES, is_exact_solve_feasible
from solver.numerics.reachability import is_proper_policy
from solver.type_errors import report_type_errors


@dataclass(frozen=True, eq=False)
class LinearProgram:
    """Optimal solutions of the primal and the dual, as flint fractions or as floats.

    `weights`, `values` and `visits` are in state order. `occupation`, `slack` and `tight` have one
    entry per state-action row of the model.

    `corrections` counts the states in which HiGHS's action failed verification and was replaced. It
    is None if HiGHS failed, so that policy iteration did all the pivoting.
    """

    model: Model
    weights: Numbers
    corrections: int | None
    vertex: Vertex = field(repr=False)

    @cached_property
    def values(self) -> Numbers:
        """v*, which solves the primal for all weights, uniquely if every state is `reached`."""
        return np.asarray(self.vertex.values * self.model.sign + 0)

    @property
    def occupation(self) -> Numbers:
        """x(s,a): the expected discounted number of times that a is taken in s."""
        return self.vertex.occupation

    @property
    def visits(self) -> Numbers:
        """Σ_a x(s,a) for each state. A terminal state is visited at most once."""
        return self.occupation[self.vertex.basis]

    @property
    def error_bound(self) -> float:
        """A bound on ‖`values` − v*‖∞."""
        return self.vertex.value_error

    @property
    def occupation_error(self) -> float:
        """A bound on the 1-norm error of `occupation`."""
        return self.vertex.occupation_error

    @cached_property
    def slack(self) -> Numbers:
        """|v*(s) − q*(s,a)| by row. A slack within the error bound is set to 0."""
        mdp, values = self.model.maximization_mdp, self.vertex.values
        if self.exact:
            return -compute_advantages(mdp, values)
        slack = -compute_advantages(mdp.in_floats, values)
        return np.where(
            slack > 2 * self.error_bound + bound_rounding_error(mdp.in_floats, values),
            slack,
            0.0,
        )

    @property
    def tight(self) -> Mask:
        """The constraints that hold with equality, which are the optimal actions."""
        return np.asarray(self.slack == 0)

    @property
    def exact(self) -> bool:
        return self.vertex.values.dtype == object

    @cached_property
    def reached(self) -> Mask:
        """The states with positive visits. Elsewhere the programs fix no value or action."""
        return find_reached_states(
            self.model.mdp.apply_deterministic_policy(self.vertex.basis), self.weights
        )

    @cached_property
    def policy(self) -> dict[str, str]:
        """The action with x(s,a) > 0, in each non-terminal state that is reached."""
        model, decision_states = self.model, self.reached & ~self.model.terminal
        actions = [model.actions[row] for row in self.vertex.basis[decision_states]]
        return dict(zip(model.get_state_names(decision_states), actions, strict=True))

    @property
    def primal_objective(self) -> fmpq | float:
        """Σ α(s) v(s)."""
        return compute_objective(self.weights, self.values)

    @property
    def dual_objective(self) -> fmpq | float:
        """Σ R(s,a) x(s,a)."""
        return compute_objective(self.model.mdp.rewards, self.occupation)

    def written(self) -> Definition:
        """Return both programs in LaTeX, in general form and for this model (abridged if long)."""
        return ProgramText(self.model, self.weights).definition

    @property
    def notes(self) -> list[Diagnostic]:
        """Notes on unreached states, HiGHS failures and corrections, and loss of precision."""
        notes = []
        if unreached := self.model.get_state_names(~self.reached):
            message = (
                f"From these weights the policy does not reach {format_list(unreached)}. "
                "There the dual chooses no action, "
                "and v* may be only one of the primal's solutions."
            )
            notes.append(make_diagnostic("unreached", message, unreached))
        if self.corrections is None:
            message = "HiGHS did not solve this program, so policy iteration did the pivoting."
            notes.append(make_diagnostic("highs-gave-up", message))
        elif self.corrections:
            message = (
                f"HiGHS's basis had a suboptimal action in {self.corrections:,} of the states, "
                "within its tolerances. Further pivots corrected it."
            )
            notes.append(make_diagnostic("highs-corrected", message))
        if max(self.error_bound, self.occupation_error) > DEFAULT_TOLERANCE:
            message = f"The error bounds in float64 exceed the tolerance {DEFAULT_TOLERANCE:g}."
            notes.append(make_diagnostic("imprecise", message))
        return notes


@report_type_errors
def linear_program(
    model: Model, weights: Weights = "start", *, seconds: float = math.inf
) -> LinearProgram:
    """Solve the model's linear program and its dual with HiGHS, and verify the solution.

        minimise Σ α(s) v(s)    subject to    v(s) ≥ r(s,a) + γ Σ p(s'|s,a) v(s')

    The primal solution is v*, and the dual solution is the occupation measure of an optimal policy.
    Both are exact for small models, and otherwise have proved error bounds.

    A terminal state has the one constraint v(s) ≥ R(s). For costs, the primal maximises subject to
    ≤. The occupation measure is not normalised: without terminal states it sums to Σ α(s) / (1 −
    γ). In a state that the policy does not reach from α, the dual chooses no action, and the primal
    can have other solutions.

    Args:
        model: The model. At γ = 1 it must have at most 256 states and a proper optimal policy.
        weights: α: "start" (the start distribution), "uniform", or non-negative numbers by state.
        seconds: The time limit for HiGHS, after which policy iteration does the pivoting.

    Returns:
        The solved `LinearProgram`.

    Raises:
        ModelError: `weights` is invalid, the conditions at γ = 1 fail, or the solution of a large
            model cannot be verified in floats.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("racing-car")["model"])
    >>> program = linear_program(model)
    >>> program.values, program.visits
    (array([7/2, 5/2, 0], dtype=object), array([3/2, 1/2, 0], dtype=object))
    >>> program.primal_objective, program.dual_objective
    (7/2, 7/2)
    """
    if model.mdp.discount == 1:
        _check_undiscounted(model)
    alpha = model.round_if_irrational(read_weights(model, weights))
    basis = find_highs_basis(model.maximization_mdp, seconds)
    initial_basis = build_initial_policy(model.maximization_mdp) if basis is None else basis
    model, vertex = _compute_verified_vertex(model, initial_basis, alpha)
    corrections = None if basis is None else int(np.count_nonzero(vertex.basis != basis))
    return LinearProgram(model, alpha, corrections, vertex)


def _check_undiscounted(model: Model) -> None:
    """Reject a model without a proper optimal policy, whose visits the dual cannot count."""
    if model.mdp.state_count > MAX_EXACT_STATES:
        cause = f"the linear program is solved for up to {MAX_EXACT_STATES} states"
    elif not np.isfinite((optimum := solve(model.in_fractions)).values).all():
        cause = "some optimal values are not finite, so the linear program has no optimum"
    elif not is_proper_policy(model.mdp, optimum.chosen_rows):
        cause = "the optimal policy never terminates, so the dual cannot count its visits"
    else:
        return
    message = f"At γ = 1 {cause}. Try a discount of 0.9 or 0.99."
    raise ModelError([make_diagnostic("needs-discount", message, path=["discount"])])


def _compute_verified_vertex(
    model: Model, basis: Indices, weights: Numbers
) -> tuple[Model, Vertex]:
    """Return the model and its optimal vertex, computed in fractions if floats are too imprecise.

    Float `weights` come from irrational numbers, so their vertex is always returned in floats.
    """
    is_small = model.mdp.state_count <= MAX_EXACT_STATES
    if not is_exact_solve_feasible(model.mdp) and model.discount < 1:
        with suppress(FloatPrecisionError), np.errstate(all="ignore"):
            vertex = find_optimal_vertex(
                model.maximization_mdp.in_floats, basis, weights.astype(float)
            )
            # A large model has no exact fallback, so its tolerance is relative instead of absolute.
            scales = (1, 1) if is_small else (np.abs(vertex.values).max(), vertex.occupation.sum())
            errors = (vertex.value_error, vertex.occupation_error)
            if (errors <= DEFAULT_TOLERANCE * np.maximum(scales, 1)).all():
                return model, vertex
    if not is_small:
        raise TooLargeError.from_message(
            "This program's solution cannot be verified in float64. Exact fractions are used for "
            f"up to {MAX_EXACT_STATES} states. Try a smaller discount.",
            ["discount"],
        )
    mdp = model.in_fractions.maximization_mdp
    if weights.dtype == object:
        return model.in_fractions, find_optimal_vertex(mdp, basis, weights)
    return model, find_optimal_vertex(mdp, basis, to_fractions(weights)).to_floats()
