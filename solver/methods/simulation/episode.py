"""One episode, and its discounted return.

    G = Σ γᵗ · (R(sₜ) + rₜ),  and then γᵀ · R(s_T) for the terminal state

Sutton and Barto, Reinforcement Learning, section 3.3.
"""

from dataclasses import dataclass, field
from typing import Unpack

from solver.core.sampling.environment import Environment, SamplingOptions
from solver.core.sampling.experience import get_step
from solver.core.sampling.messages import (
    format_sample,
    format_tex_operand,
    format_tex_sample,
    make_cutoff_note,
)
from solver.core.sampling.simulator import Simulator
from solver.core.sampling.validation import check_integer
from solver.diagnostics import Diagnostic, format_count
from solver.model.model import Model
from solver.type_errors import report_type_errors

TERMS_PER_END = 3


@dataclass(frozen=True)
class EpisodeStep:
    """At time t: `reward` is R(s) + r, `weight` is γᵗ, and `total` is the return so far.

    In a terminal state, `reward` is R(s), and `action` and `to` are None.
    """

    state: str
    action: str | None
    reward: float
    to: str | None
    weight: float
    total: float


@dataclass(frozen=True)
class Episode:
    """A sampled episode. `ended` is True if it terminated, and False if it was truncated."""

    steps: tuple[EpisodeStep, ...]
    ended: bool
    environment: Environment = field(repr=False, compare=False)

    @property
    def total(self) -> float:
        """The discounted return."""
        return self.steps[-1].total

    @property
    def step_count(self) -> int:
        return len(self.steps) - self.ended

    @property
    def exact(self) -> float:
        """The expected return from the first state."""
        result = self.environment.exact_result
        return float(result.values[result.states.index(self.steps[0].state)])

    @property
    def summary(self) -> str:
        step_count_text = format_count(self.step_count, "step")
        termination_text = f"Ended in {self.steps[-1].state}" if self.ended else "Cut off"
        return (
            f"{termination_text} after {step_count_text}, "
            f"with a return of {format_sample(self.total)}. "
            f"The exact value of {self.steps[0].state} is {format_sample(self.exact)}."
        )

    @property
    def notes(self) -> list[Diagnostic]:
        if self.ended:
            return []
        return [make_cutoff_note(1, 1, self.step_count, "Its return omits all later rewards.")]

    @property
    def tex(self) -> str:
        """The return as a LaTeX sum. The middle terms of a long sum are elided."""
        terms = [self._format_term(time, step.reward) for time, step in enumerate(self.steps)]
        if len(terms) > 2 * TERMS_PER_END + 1:
            terms[TERMS_PER_END:-TERMS_PER_END] = [r"\cdots"]
        return f"G = {' + '.join(terms)}" + f" = {format_tex_sample(self.total)}" * (len(terms) > 1)

    def _format_term(self, time: int, reward: float) -> str:
        if time == 0:
            return format_tex_sample(reward)
        if self.environment.discount == 1:
            return format_tex_operand(reward)
        discount = format_tex_sample(self.environment.discount)
        base = f"({discount})" if "^" in discount else discount
        return base + f"^{{{time}}}" * (time > 1) + rf" \cdot {format_tex_operand(reward)}"


@report_type_errors
def run_episode(
    model: Model, *, optimal: bool = False, number: int = 1, **sampling: Unpack[SamplingOptions]
) -> Episode:
    """Sample one episode, with the discounted return G = Σ γᵗ (R(sₜ) + rₜ).

    Each rₜ is the reward of the sampled transition, so a distribution of rewards is not averaged. A
    terminal state adds γᵀ R(s_T). Costs keep their sign.

    Args:
        model: The model.
        optimal: Follow an optimal policy instead of the model's policy.
        number: Which episode to sample, from 1. It equals that episode of `sample_returns` with the
            same options.
        **sampling: `seed`, `start`, `anywhere`, `cutoff` and `budget`; see `SamplingOptions`.

    Returns:
        An `Episode` that ends in a terminal state or at the cutoff.

    Raises:
        ModelError: `number` or a sampling option is invalid.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("student-mdp")["model"])
    >>> episode = run_episode(model, optimal=True, start="Class 2")
    >>> [(step.state, step.reward) for step in episode.steps], episode.total
    ([('Class 2', -2.0), ('Class 3', 10.0), ('Sleep', 0.0)], 8.0)
    """
    check_integer("number", number, 1)
    environment, names = (
        Environment(model, "optimal" if optimal else "policy", **sampling),
        model.states,
    )
    simulator, steps = Simulator(environment), []
    simulator.run_episode(number)
    weight, total = 1.0, 0.0
    for step in simulator.history[: simulator.time]:
        state, row, scalar, next_state = get_step(simulator, step)
        reward = float(scalar)
        total += weight * reward
        steps.append(
            EpisodeStep(names[state], model.actions[row], reward, names[next_state], weight, total)
        )
        weight *= environment.discount
    if simulator.has_terminated:
        reward = environment.final_rewards[simulator.state]
        steps.append(
            EpisodeStep(
                names[simulator.state], None, reward, None, weight, simulator.episode_return
            )
        )
    return Episode(tuple(steps), simulator.has_terminated, environment)
