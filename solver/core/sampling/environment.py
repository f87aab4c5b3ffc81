"""A model as a sampling environment: start states and sampled transitions."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import Literal, TypedDict

import numpy as np

from solver.core.result import OptimalResult, Result
from solver.core.sampling.validation import find_integer_errors
from solver.core.solving import evaluate, solve
from solver.diagnostics import ModelError, make_diagnostic, quote_text
from solver.model.model import Model
from solver.model.sparse_matrix import Floats, Indices, Mask
from solver.numerics.reachability import compute_distances_from

DEFAULT_EPISODES = 1000
DEFAULT_CUTOFF, MIN_DEFAULT_CUTOFF = 1000, 20
# An episode that cannot terminate is truncated once γᵗ falls to this weight.
NEGLIGIBLE_WEIGHT = 1e-4
# The time to seed an episode, in steps.
EPISODE_START_COST = 5

# The model's policy, an optimal policy, or any action (for control learners).
BehaviourPolicy = Literal["policy", "optimal", "exploring"]


class SamplingOptions(TypedDict, total=False):
    """The options of every function that samples episodes.

    Attributes:
        seed: The random seed, 0 by default. Each episode has its own stream, derived from the seed
            and the episode's number. So a longer run begins with the shorter one, and all
            prediction methods see the same episodes.
        start: The start state. By default it is sampled from the model's start distribution.
        anywhere: Start in a uniformly random non-terminal state.
        cutoff: The number of steps after which an episode is truncated, 1,000 by default. If γ < 1
            and no terminal state is reachable, the default is the first t with γᵗ ≤ 1e-4, within
            20 to 1,000.
        budget: A run stops, with a note, after the episode in which its steps and updates exceed
            this number.
    """

    seed: int
    start: str | None
    anywhere: bool
    cutoff: int | None
    budget: float


@dataclass(frozen=True, eq=False)
class Environment:
    """A model with a behaviour policy and validated `SamplingOptions`."""

    model: Model = field(repr=False)
    behaviour: BehaviourPolicy
    seed: int = 0
    start: str | None = None
    anywhere: bool = False
    cutoff: int | None = None
    budget: float = math.inf

    def __post_init__(self) -> None:
        problems = find_integer_errors("seed", self.seed, 0)
        if self.cutoff is not None:
            problems += find_integer_errors("cutoff", self.cutoff, 1)
        if not (isinstance(self.budget, Real) and self.budget > 0):
            message = f"“budget” must be a number above 0, not {quote_text(self.budget)}."
            problems.append(make_diagnostic("bad-setting", message, path=["budget"]))
        if self.start is not None and self.start not in self.model.states:
            message = f"There is no state {quote_text(self.start)} to start in."
            problems.append(make_diagnostic("unknown-state", message, path=["start"]))
        if self.start is not None and self.anywhere:
            message = "Episodes can start in one state or anywhere, but not both."
            problems.append(make_diagnostic("bad-setting", message, path=["anywhere"]))
        if problems:
            raise ModelError(problems)

    @cached_property
    def start_distribution(self) -> Floats:
        """The probability that an episode starts in each state."""
        model = self.model
        if self.start is not None:
            weights = np.arange(model.mdp.state_count) == model.states.index(self.start)
        elif self.anywhere:
            weights = model.terminal if model.terminal.all() else ~model.terminal
        else:
            weights = model.start_distribution.astype(float)
        distribution: Floats = weights / weights.sum()
        return distribution

    @cached_property
    def starts(self) -> Indices:
        """The indices of the states with a positive start probability."""
        return np.flatnonzero(self.start_distribution)

    @cached_property
    def max_steps(self) -> int:
        if self.cutoff is not None:
            return self.cutoff
        if self.discount == 1 or np.isfinite(self._distances_from_start[self.model.terminal]).any():
            return DEFAULT_CUTOFF
        effective_horizon = math.log(NEGLIGIBLE_WEIGHT, self.discount) if self.discount else 0
        return max(MIN_DEFAULT_CUTOFF, min(DEFAULT_CUTOFF, math.ceil(effective_horizon)))

    @cached_property
    def discount(self) -> float:
        return self.model.discount

    @cached_property
    def first_row(self) -> list[int]:
        first_row: list[int] = self.model.mdp.first_row.tolist()
        return first_row

    @cached_property
    def final_rewards(self) -> dict[int, float]:
        """The R(s) of each terminal state."""
        mdp = self.model.mdp
        states, rewards = (
            mdp.row_states[mdp.terminal_rows],
            mdp.rewards[mdp.terminal_rows].astype(float),
        )
        return dict(zip(states.tolist(), rewards.tolist(), strict=True))

    @cached_property
    def exact_result(self) -> Result:
        """The values of the model's policy if `behaviour` is "policy", else the optimal values."""
        return evaluate(self.model) if self.behaviour == "policy" else self._optimal

    @cached_property
    def weights(self) -> Floats:
        """π(a|s) by row, for the policy whose values are `exact_result`."""
        if self.behaviour == "policy":
            return self.model.weights.astype(float)
        return self.model.mdp.to_row_mask(self._optimal.chosen_rows).astype(float)

    @property
    def reachable(self) -> Mask:
        """The states in which an episode can take a step."""
        return (self._distances_from_start < self.max_steps) & ~self.model.terminal

    def average_over_starts(self, values: Floats) -> float:
        """Return the mean of `values` weighted by the start distribution."""
        with np.errstate(invalid="ignore"):
            return float((values[self.starts] * self._start_probabilities).sum())

    @cached_property
    def _start_probabilities(self) -> Floats:
        return self.start_distribution[self.starts]

    @cached_property
    def _optimal(self) -> OptimalResult:
        return solve(self.model)

    @cached_property
    def _distances_from_start(self) -> Floats:
        """The minimum number of steps from a start state to each state."""
        mdp = self.model.mdp
        rows = ~mdp.terminal_rows if self.behaviour == "exploring" else self.weights > 0
        return compute_distances_from(mdp, rows, self.starts)
