"""A run: an iterative algorithm with its settings, on a model."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, tee

from solver.core.solving import solve_mdp
from solver.core.stepping.step import Initial
from solver.diagnostics import Diagnostic, ModelError, format_list, make_diagnostic, quote_text
from solver.methods.iteration.options import Algorithm, Order
from solver.methods.iteration.policy_iteration import (
    PolicyStage,
    build_proper_start,
    iterate_policies,
)
from solver.methods.iteration.truncated import iterate_truncated_sweeps
from solver.model.model import Model
from solver.model.sparse_matrix import Floats, Numbers
from solver.model.state_mappings import read_initial_values
from solver.numerics.sweeps import (
    SweepIterator,
    compute_dependency_levels,
    iterate_in_place_sweeps,
    iterate_synchronous_sweeps,
)

SWEEP_ITERATORS: dict[Order, SweepIterator] = {
    "synchronous": iterate_synchronous_sweeps,
    "in_place": iterate_in_place_sweeps,
}
UNITS = {"policy_iteration": "policy", "truncated_policy_iteration": "round"}
DEFAULT_DEPTH, MAX_DEPTH = 3, 1000


@dataclass(frozen=True, eq=False)
class Run:
    """An iterative algorithm with its settings, on a model.

    Policy iteration makes no sweeps, so it ignores `order`, `initial` and `depth`.

    Attributes:
        model: The model to solve.
        algorithm: "value_iteration", "policy_evaluation", "policy_iteration" or
            "truncated_policy_iteration".
        order: "synchronous" (Jacobi) or "in_place" (Gauss-Seidel, in state order).
        initial: v_0 by state name; omitted states are 0.
        depth: The sweeps per round of truncated policy iteration.

    Raises:
        ModelError: `order`, `initial` or `depth` is invalid.
    """

    model: Model = field(repr=False)
    algorithm: Algorithm
    order: Order = "synchronous"
    initial: Initial | None = field(default=None, repr=False)
    depth: int = DEFAULT_DEPTH

    def __post_init__(self) -> None:
        problems = []
        if self.order not in SWEEP_ITERATORS:
            message = f"The order is synchronous or in_place, not {quote_text(self.order)}."
            problems.append(make_diagnostic("bad-order", message, path=["order"]))
        if not 1 <= self.depth <= MAX_DEPTH:
            message = f"A round has from 1 to {MAX_DEPTH:,} sweeps, not {self.depth:,}."
            problems.append(make_diagnostic("bad-depth", message, path=["depth"]))
        try:
            if self.algorithm != "policy_iteration":
                _ = self.start
        except ModelError as error:
            problems += error.problems
        if problems:
            raise ModelError(problems)

    @property
    def title(self) -> str:
        return self.algorithm.replace("_", " ").capitalize()

    @property
    def unit(self) -> str:
        """The name of one row of the run: "sweep", "round" or "policy"."""
        return UNITS.get(self.algorithm, "sweep")

    @property
    def optimises(self) -> bool:
        return self.algorithm != "policy_evaluation"

    @property
    def sweeps_per_row(self) -> int:
        return self.depth if self.algorithm == "truncated_policy_iteration" else 1

    @cached_property
    def passes_per_row(self) -> int:
        """The NumPy calls per row, which dominate the time of a sweep on a small model."""
        is_sequential = self.order == "in_place" and self.algorithm != "policy_iteration"
        passes = int(compute_dependency_levels(self.model.mdp).max()) + 1 if is_sequential else 1
        # A round also builds its policy's chain, which costs about ten sweeps.
        return passes * (self.depth + 10 if self.unit == "round" else 1)

    @cached_property
    def start(self) -> Numbers:
        """v_0, in fractions."""
        return read_initial_values(self.model, self.initial or {}, "initial")

    def iterate_rows(self) -> Iterator[Floats]:
        """Yield v_0, v_1, ... The sequence is infinite except in policy iteration."""
        if self.algorithm == "policy_iteration":
            return (
                self.model.sign * stage.values.to_floats() + 0.0 for stage in self.iterate_stages()
            )
        return islice(self.iterate_sweeps(), 0, None, self.sweeps_per_row)

    def iterate_sweeps(self, *, exact: bool = False) -> Iterator[Numbers]:
        """Yield v_0, then the values after each sweep, as fractions if `exact`."""
        model, sweeps = self.model, SWEEP_ITERATORS[self.order]
        mdp, sign = (model.maximization_mdp, model.sign) if self.optimises else (model.chain, 1)
        start = sign * (self.start if exact else self.start.astype(float))
        mdp = mdp if exact else mdp.in_floats
        if self.algorithm == "truncated_policy_iteration":
            signed_values = iterate_truncated_sweeps(mdp, start, sweeps, self.depth)
        else:
            signed_values = sweeps(mdp, start)
        return (sign * values + 0 for values in signed_values)

    def iterate_stages(self) -> Iterator[PolicyStage]:
        """Yield the stages of policy iteration on `model.maximization_mdp`."""
        return copy(self._stages)

    @cached_property
    def notes(self) -> list[Diagnostic]:
        """A note if policy iteration does not start from the model's policy."""
        if self.algorithm != "policy_iteration":
            return []
        model = self.model
        states = model.get_state_names(model.mdp.to_state_mask(self._first_policy != model.weights))
        if not states:
            return []
        message = (
            f"At γ = 1 the policy may never end from {format_list(states)}. "
            "Policy iteration starts from another there, which ends wherever a policy can."
        )
        return [make_diagnostic("start-replaced", message, states)]

    @cached_property
    def _first_policy(self) -> Numbers:
        mdp, weights = self.model.maximization_mdp, self.model.weights
        return build_proper_start(mdp, weights, solve_mdp) if mdp.discount == 1 else weights

    @cached_property
    def _stages(self) -> Iterator[PolicyStage]:
        """Only copies are advanced, so each starts at policy 0 and no policy is solved twice."""
        stages = iterate_policies(self.model.maximization_mdp, self._first_policy, solve_mdp)
        return tee(stages, 1)[0]
