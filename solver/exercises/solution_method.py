"""A method of solving a question: the correct one, or one altered by a misconception."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np
from flint import fmpq

from solver.core.equations.worked import Number
from solver.document.numbers import to_fraction
from solver.exercises.numeric_answer import ExpectedValue
from solver.exercises.questions import RELATIVE_FLOAT_TOLERANCE, Cell, QuestionContext, to_options
from solver.exercises.shared_solutions import SharedSolutions
from solver.model.model import Model
from solver.model.sparse_matrix import Mask, Numbers, SparseMatrix, compute_offsets, zeros_like
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.bellman import find_best_rows
from solver.numerics.linear_system import solve_reward_process
from solver.numerics.precision import is_exact_solve_feasible
from solver.numerics.solution import ExtendedValues, compute_extended_q
from solver.numerics.sweeps import SweepIterator, iterate_synchronous_sweeps

OPTIMAL_TOPICS: frozenset[str] = frozenset({"iteration_sweeps", "v_star", "q_star", "best_actions"})
SWEEP_TOPICS: frozenset[str] = frozenset({"evaluation_sweeps", "iteration_sweeps"})
ACTION_VALUE_TOPICS: frozenset[str] = frozenset({"q_pi", "q_star"})


@dataclass(frozen=True)
class SolutionMethod:
    """Computes values from `mdp`, for the policy `weights` or, if `optimal`, for the best one.

    `sweeps` is the number of sweeps from v = 0, or None for the exact values. `sign` is -1 to
    minimise.
    """

    model: Model
    solutions: SharedSolutions
    mdp: SparseMDP
    weights: Numbers
    optimal: bool
    sign: int
    sweeps: int | None
    sweep_order: SweepIterator = iterate_synchronous_sweeps
    transposed: bool = False
    # If set, v comes from this method, and `mdp` is used only to compute q from v.
    value_source: "SolutionMethod | None" = None

    @classmethod
    def from_context(cls, context: QuestionContext, sweeps: int | None = None) -> "SolutionMethod":
        """Return the correct method for the topic of `context`, with the model's own policy."""
        model, optimal = context.model, context.topic in OPTIMAL_TOPICS
        return cls(model, context.solutions, model.mdp, model.weights, optimal, model.sign, sweeps)

    def compute_expected_value(self, cell: Cell) -> ExpectedValue:
        """Return the value that this method gives for `cell`."""
        expected = self._compute_cell(cell)
        if not self.model.is_irrational:
            return expected
        value = float(expected.value)
        return ExpectedValue(value, max(expected.tolerance, RELATIVE_FLOAT_TOLERANCE * abs(value)))

    def _compute_cell(self, cell: Cell) -> ExpectedValue:
        state = self._state_indices[cell.state]
        if cell.topic == "P_pi":
            row = self._chain.transitions.take_rows(np.array([state]))
            entries = row.entries[row.columns == self._state_indices[cell.column]]
            return ExpectedValue(to_fraction(sum(entries, fmpq(0))))
        if cell.topic == "R_pi":
            return ExpectedValue(to_fraction(self._chain.rewards[state]))
        values, tolerance = self.values_with_bound
        if cell.topic in ACTION_VALUE_TOPICS:
            return ExpectedValue(
                get_number(self._q, self.get_action_rows(cell.state)[cell.column]), tolerance
            )
        return ExpectedValue(get_number(values, state), tolerance)

    def list_greedy_options(self, cell: Cell) -> list[str]:
        """Return the actions of the cell's state that this method finds best."""
        rows = self.get_action_rows(cell.state)
        return to_options(action for action, row in rows.items() if self.greedy_rows[row])

    def get_action_rows(self, state: str) -> dict[str, int]:
        """Return the row index of each action of `state`."""
        index = self._state_indices[state]
        rows = range(*self.mdp.first_row[index : index + 2])
        return {self.model.actions[row]: row for row in rows}

    @cached_property
    def greedy_rows(self) -> Mask:
        """A mask of the rows whose finite q is optimal in their state."""
        q = self._q if self.sign > 0 else -self._q
        finite: Mask = q.nonfinite == 0
        scores = np.where(finite, q.to_floats(), -np.inf)
        return finite & find_best_rows(self.mdp, scores, 2 * self.values_with_bound[1])

    @cached_property
    def history(self) -> list[ExtendedValues]:
        """v_0 = 0, and the values after each sweep."""
        process = self._process
        iterates = self.sweep_order(process, zeros_like(process.rewards, process.state_count))
        iterate_count = (self.sweeps or 0) + 1
        return [
            self._apply_sign(_wrap_finite_values(values))
            for values in islice(iterates, iterate_count)
        ]

    @cached_property
    def _state_indices(self) -> dict[str, int]:
        return {state: index for index, state in enumerate(self.model.states)}

    @cached_property
    def _chain(self) -> SparseMDP:
        chain = self.mdp.apply_stochastic_policy(self.weights)
        if not self.transposed:
            return chain
        return replace(chain, transitions=_transpose(chain.transitions))

    @cached_property
    def _process(self) -> SparseMDP:
        """The process whose values are maximised."""
        mdp = self.mdp
        process = mdp.with_rewards(mdp.rewards * self.sign) if self.optimal else self._chain
        # The exact solver chooses between fractions and floats itself.
        uses_exact_solver = self.sweeps is None and not self.transposed
        return (
            process if uses_exact_solver or is_exact_solve_feasible(process) else process.in_floats
        )

    @cached_property
    def values_with_bound(self) -> tuple[ExtendedValues, float]:
        """The values and their error bound."""
        if self.value_source:
            return self.value_source.values_with_bound
        if self.sweeps is not None:
            values, bound = self.history[-1], 0.0
        elif self.transposed:
            # The transposed matrix is not stochastic, so solve it as a plain linear system.
            values, bound = _wrap_finite_values(solve_reward_process(self._process)), 0.0
        else:
            exact_solution = self.solutions.solve_process(self._process)
            values, bound = self._apply_sign(exact_solution.values), exact_solution.error_bound
        if values.exact and not self.model.is_irrational:
            return values, bound
        return values, bound + RELATIVE_FLOAT_TOLERANCE * float(np.abs(values.finite).max())

    @cached_property
    def _q(self) -> ExtendedValues:
        return compute_extended_q(self.mdp, self.values_with_bound[0])

    def _apply_sign(self, values: ExtendedValues) -> ExtendedValues:
        return -values if self.optimal and self.sign < 0 else values


def get_number(values: ExtendedValues, index: int) -> Number:
    if values.nonfinite[index]:
        return float(values.nonfinite[index])
    return to_fraction(values.finite[index]) if values.exact else float(values.finite[index]) + 0.0


def _wrap_finite_values(values: Numbers) -> ExtendedValues:
    return ExtendedValues(values, np.zeros(len(values)))


def _transpose(matrix: SparseMatrix) -> SparseMatrix:
    order = np.argsort(matrix.columns, kind="stable")
    starts = compute_offsets(np.bincount(matrix.columns, minlength=matrix.width))
    return SparseMatrix(starts, matrix.rows[order], matrix.entries[order], matrix.height)
