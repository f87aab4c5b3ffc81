"""The linear program for average reward and its dual, solved."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from flint import fmpq

from solver.core.equations.definition import Definition
from solver.core.programs.objective import Weights, compute_objective, read_weights
from solver.diagnostics import Diagnostic, format_list, make_diagnostic
from solver.methods.average_reward.program_equations import AverageProgramText
from solver.methods.average_reward.program_solution import (
    compute_dual_solution,
    compute_primal_solution,
)
from solver.methods.average_reward.result import average_reward, remove_discount
from solver.model.model import Model
from solver.model.sparse_matrix import Numbers, zeros_like
from solver.type_errors import report_type_errors


@dataclass(frozen=True, eq=False)
class AverageProgram:
    """Optimal solutions of the primal and the dual, as flint fractions or as floats.

    Attributes:
        weights: α by state, scaled to sum to 1.
        gain: g by state.
        relative_values: h by state: the optimal bias, plus a multiple of g if an action needs it.
        occupation: x by row: the long-run fraction of steps that take each action, from α.
        transient_occupation: y by row, or None if every state has the same gain.
        slack: |g(s) + h(s) − r(s,a) − Σ p(s'|s,a) h(s')| by row.
        error_bound: A bound on the error of `gain`; 0 in fractions.
    """

    model: Model
    weights: Numbers = field(repr=False)
    gain: Numbers
    relative_values: Numbers
    occupation: Numbers
    transient_occupation: Numbers | None
    slack: Numbers = field(repr=False)
    error_bound: float

    @property
    def is_multichain(self) -> bool:
        """Whether the gain differs between states, so that the programs need α and y."""
        return self.transient_occupation is not None

    @property
    def visits(self) -> Numbers:
        """Σ_a x(s,a): the long-run fraction of steps in each state."""
        return np.add.reduceat(self.occupation, self.model.mdp.first_row[:-1])

    @cached_property
    def policy(self) -> dict[str, str]:
        """The action with x > 0 or y > 0, in each non-terminal state that has one."""
        rows = self.occupation > 0
        if self.transient_occupation is not None:
            rows |= self.transient_occupation > 0
        actions = self.model.get_action_names(rows)
        return {state: names[0] for state, names in actions.items() if names}

    @property
    def primal_objective(self) -> fmpq | float:
        """Σ α(s) g(s)."""
        return compute_objective(self.weights, self.gain)

    @property
    def dual_objective(self) -> fmpq | float:
        """Σ R(s,a) x(s,a), where a terminal state earns nothing."""
        mdp = self.model.mdp
        return compute_objective(np.where(mdp.terminal_rows, 0, mdp.rewards), self.occupation)

    @cached_property
    def text(self) -> AverageProgramText:
        return AverageProgramText(self.model, self.weights, self.is_multichain)

    def written(self) -> Definition:
        """Return both programs in LaTeX, in general form and for this model (abridged if long)."""
        return self.text.definition

    @property
    def notes(self) -> list[Diagnostic]:
        """Notes on the multichain form, and on states in which the dual chooses no action."""
        model, notes = self.model, []
        if self.is_multichain:
            message = (
                "The best gain depends on the start, so these are the multichain programs. "
                "Where x is 0, the action with y above 0 is the policy."
            )
            notes.append(make_diagnostic("multichain", message))
        if states := [s for s in model.get_state_names(~model.terminal) if s not in self.policy]:
            message = (
                f"In the long run the policy spends no time in {format_list(states)}, "
                "and the dual chooses no action there."
            )
            notes.append(make_diagnostic("unreached", message, states))
        return notes


@report_type_errors
def solve_average_program(model: Model, weights: Weights = "start") -> AverageProgram:
    """Solve the linear program for the optimal average reward, and its dual.

        maximise Σ r(s,a) x(s,a)    subject to    Σ_a x(s',a) = Σ p(s'|s,a) x(s,a),  Σ x = 1,  x ≥ 0

    Its variables x are the long-run state-action frequencies, and its optimum is the gain. If the
    optimal gain differs between states, the multichain programs are solved instead, whose optimum
    is Σ α(s) g(s).

    The solutions are built from multichain policy iteration, so their number type and the error
    bound of the gain are those of `average_reward`.

    Args:
        model: The model. Its discount is ignored, and a terminal state absorbs with reward 0.
        weights: α: "start" (the start distribution), "uniform", or non-negative numbers by state.

    Returns:
        The solved `AverageProgram`.

    Raises:
        ModelError: `weights` is invalid, or as for `average_reward`.

    >>> model = Model.from_arrays([[[0, 1], [1, 0]], [[1, 0], [0, 1]]], [[4, 1], [0, 1]], 1)
    >>> program = solve_average_program(model)
    >>> program.occupation.astype(float), float(program.dual_objective)
    (array([0.5, 0. , 0.5, 0. ]), 2.0)
    """
    alpha = read_weights(model, weights)
    alpha = alpha / alpha.sum()
    optimum = average_reward(model)
    model, policy, solution = optimum.model, optimum.assessment.policy, optimum.assessment.solution
    mdp = remove_discount(model.maximization_mdp)
    if solution.gain.dtype != object:
        mdp = mdp.in_floats
    relative_values, slack = compute_primal_solution(mdp, solution, optimum.assessment.error_bound)
    x, y = (zeros_like(mdp.rewards, len(mdp.rewards)) for _ in range(2))
    x[policy], y[policy] = compute_dual_solution(
        mdp.apply_deterministic_policy(policy), alpha.astype(mdp.rewards.dtype)
    )
    to_result = model.round_if_irrational
    return AverageProgram(
        model,
        to_result(alpha),
        # Adding 0 turns -0.0 into 0.0.
        to_result(model.sign * solution.gain + 0),
        to_result(model.sign * relative_values + 0),
        to_result(x),
        None if optimum.has_one_gain else to_result(y),
        to_result(slack),
        optimum.error_bound,
    )
