"""The solutions that the questions of one worksheet, and their misconceptions, have in common."""

from functools import cached_property

from solver.core.result import OptimalResult, Result
from solver.core.solving import evaluate, solve, solve_mdp
from solver.model.model import Model
from solver.model.sparse_mdp import SparseMDP
from solver.numerics.solution import Solution


class SharedSolutions:
    """Solves `model`, and each distinct process that is derived from it, at most once.

    The questions on v, q and the best actions have the same misconceptions, and many of those leave
    a particular model unchanged.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        # Comparing two keys stops at their first difference, whereas hashing reads every fraction.
        self._solutions: list[tuple[object, Solution]] = []

    @cached_property
    def optimum(self) -> OptimalResult:
        return solve(self._model)

    @cached_property
    def policy_result(self) -> Result:
        return evaluate(self._model)

    def solve_process(self, process: SparseMDP) -> Solution:
        """Return `solve_mdp(process)`."""
        matrix = process.transitions
        arrays = process.rewards, process.first_row, matrix.starts, matrix.columns, matrix.entries
        key = process.discount, *(array.tolist() for array in arrays)
        for other_key, solution in self._solutions:
            if other_key == key:
                return solution
        solution = solve_mdp(process)
        self._solutions.append((key, solution))
        return solution
