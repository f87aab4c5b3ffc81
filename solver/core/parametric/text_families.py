"""Rules and PRISM models as functions of their parameters: each point is generated anew."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from solver.core.parametric.family import ParameterFamily, TermEvaluator
from solver.core.parametric.rational_functions import LocalArithmetic, NotRationalError
from solver.core.parametric.structural_parameters import check_nonstructural
from solver.diagnostics import ModelError, TooLargeError
from solver.document.expressions.evaluation import ScalarArithmetic
from solver.document.expressions.tree import ExpressionError
from solver.generation import GeneratedArrays
from solver.model.conditions import get_state_space
from solver.model.sources.generated_source import GeneratedSource
from solver.model.sparse_matrix import Numbers, SparseMatrix, compute_offsets, zeros_like
from solver.model.sparse_mdp import SparseMDP
from solver.prism.generator import regenerate_arrays
from solver.rules.budget import RowLimitError
from solver.rules.distributions import InexactError
from solver.rules.generator import enumerate_model
from solver.rules.program import Program, read_program


class RulesFamily(ParameterFamily):
    """A model from rules. Its states, actions and start distribution do not vary."""

    def evaluate_start(self, point: Sequence[Any], arithmetic: ScalarArithmetic[Any]) -> Numbers:
        return self.model.start_distribution

    def check_rational_constants(self) -> None:
        if isinstance(self.model.source, GeneratedSource):
            raise NotRationalError("there are too many transitions", is_too_large=True)
        if self.model.is_irrational:
            raise NotRationalError("a number is irrational")

    @cached_property
    def _program(self) -> Program:
        return read_program(self.model.document)

    def _prepare_rows(self) -> None:
        check_nonstructural(self.model, self.names)

    def _evaluate_rows(self, evaluator: TermEvaluator, discount: Any) -> SparseMDP:
        try:
            arrays = self._generate_arrays(evaluator)
        except TooLargeError:
            raise
        except ModelError as error:
            # An ExpressionError's message is a clause, which callers embed in a sentence.
            sentence = error.problems[0]["message"].removesuffix(".")
            raise ExpressionError(sentence[0].lower() + sentence[1:]) from None
        mdp, is_action = self.model.mdp, ~self.model.mdp.terminal_rows
        lengths = np.zeros(len(is_action), dtype=np.intp)
        rewards = zeros_like(arrays.pair_rewards, len(is_action))
        lengths[is_action], rewards[is_action] = np.diff(arrays.starts), arrays.pair_rewards
        transitions = SparseMatrix(
            compute_offsets(lengths), arrays.targets, arrays.probabilities, mdp.state_count
        )
        discount = discount if rewards.dtype == object else float(discount)
        return SparseMDP(mdp.first_row, transitions, rewards, discount, arrays.reward_error)

    def _generate_arrays(self, evaluator: TermEvaluator) -> GeneratedArrays:
        """Generate exactly if possible. Only a numeric point can fall back to floats."""
        inputs = self._program, evaluator.variables, evaluator.arithmetic
        is_symbolic = isinstance(evaluator.arithmetic, LocalArithmetic)
        try:
            if is_symbolic or not self.model.is_irrational:
                return enumerate_model(*inputs, uses_floats=False, is_small=True).to_arrays()
        except (InexactError, RowLimitError) as error:
            if is_symbolic:
                cause = str(error) or "there are too many transitions"
                raise NotRationalError(cause, is_too_large=not str(error)) from None
        return enumerate_model(*inputs, uses_floats=True, is_small=False).to_arrays()


class PrismFamily(RulesFamily):
    """The states are those that are reachable at the parameters' current values."""

    def _generate_arrays(self, evaluator: TermEvaluator) -> GeneratedArrays:
        space = get_state_space(self.model)
        assert space
        is_symbolic = isinstance(evaluator.arithmetic, LocalArithmetic)
        return regenerate_arrays(
            self.model.document,
            space,
            evaluator.variables,
            evaluator.arithmetic,
            uses_floats=self.model.is_irrational and not is_symbolic,
        )
