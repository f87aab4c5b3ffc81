"""A learner's run on recorded episodes, in fractions."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from solver.core.sampling.structs import Scalar
from solver.core.sampling.validation import check_integer
from solver.diagnostics import Diagnostic, ModelError, format_list, make_diagnostic, quote_text
from solver.document.numbers import Number, NumberError, to_fraction
from solver.document.parameters import ParameterScope
from solver.episodes.record import Episodes
from solver.methods.learning.algorithms.tables import Weights
from solver.methods.learning.learner import DEFAULT_ALPHA, Learner, Rate
from solver.methods.learning.messages import make_divergence_note
from solver.methods.learning.options import MONTE_CARLO_METHODS, Method
from solver.methods.learning.recording import RecordedSource, build_recorded_task
from solver.methods.learning.stepping import build_frame
from solver.methods.learning.task import InexactError
from solver.methods.learning.training import Training
from solver.methods.learning.update import Update, explain_update
from solver.model.model import Model
from solver.type_errors import report_type_errors

# A replay is repeated in floats once it exceeds this work, in steps, or an estimate's numerator or
# denominator exceeds these bits. Each bootstrapped update lengthens the fractions.
MAX_EXACT_WORK, MAX_EXACT_BITS = 20_000, 1000


@dataclass(frozen=True, eq=False)
class Replay:
    """The estimates after replaying recorded episodes: fractions if `is_exact`, else floats.

    Attributes:
        values: V by state, or in control each state's best Q.
        q: Q by state and action. It is empty in prediction.
        weights: A linear method's weights, by action ("" in prediction) and feature.
        notes: Diagnostics on unfinished returns, rounding and divergence.
    """

    learner: Learner
    values: dict[str, Scalar]
    q: dict[str, dict[str, Scalar]]
    weights: Weights = field(repr=False)
    notes: list[Diagnostic] = field(repr=False)
    source: RecordedSource = field(repr=False)

    @property
    def is_exact(self) -> bool:
        return self.source.task.is_exact

    @cached_property
    def updates(self) -> list[Update]:
        """Every update in order, each with a caption and its derivation in LaTeX."""
        training = Training(self.source, self.learner)
        return [explain_update(training, update) for update in training.iterate_updates()]


@report_type_errors
def replay_episodes(
    episodes: Episodes,
    method: Method,
    *,
    discount: Rate | None = None,
    alpha: Rate | None = None,
    passes: int = 1,
    model: Model | None = None,
    seed: int = 0,
    **settings: Any,
) -> Replay:
    """Run a learner on exactly the recorded transitions, in order.

    An update bootstraps from the next state's estimate even where the recording stops; SARSA then
    uses the best action there. A return or a trace ends where the next step does not join up.

    A state's actions are the recorded ones and those of `model`, and a state without any is worth
    0. The replay is repeated in floats beyond 20,000 updates or 300 digits, or if γ or α is
    irrational.

    Args:
        episodes: The recording, as `load_episodes` returns it.
        method: The learning method, as for `Learner`.
        discount: γ in [0, 1]. The default is that of `model`, or else 1.
        alpha: The step size α, as for `Learner`. By default Monte Carlo takes sample means, and
            the other methods use 0.1.
        passes: The number of times that the recording is replayed.
        model: A model whose actions count in max Q even if they were never recorded. It also
            gives the objective, and a linear method's features.
        seed: The seed of the random choices of Dyna-Q and Double Q-learning.
        **settings: The other settings of a `Learner`, such as `every_visit` or `initial`.

    Returns:
        A `Replay`, with the final estimates and each update worked out.

    Raises:
        ModelError: A setting is out of range.

    >>> from flint import fmpq
    >>> from solver.episodes.record import Step
    >>> episode = [Step("A", "go", "B", fmpq(-1)), Step("B", "go", "end", fmpq(10))]
    >>> replay_episodes(Episodes.from_steps([episode]), "td", alpha=0.5, passes=2).values
    {'A': Fraction(7, 4), 'B': Fraction(15, 2), 'end': Fraction(0, 1)}
    """
    learner = Learner(method, get_default_alpha(method) if alpha is None else alpha, **settings)
    return run_replay(episodes, learner, model, discount, passes, seed)


def get_default_alpha(method: Method) -> Rate:
    return "1/n" if method in MONTE_CARLO_METHODS else DEFAULT_ALPHA


def run_replay(
    episodes: Episodes,
    learner: Learner,
    model: Model | None,
    discount: Rate | None = None,
    passes: int = 1,
    seed: int = 0,
    budget: float = math.inf,
) -> Replay:
    """Replay in fractions if they stay short, and otherwise in floats, until `budget` is spent."""
    check_integer("passes", passes, 1)
    check_integer("seed", seed, 0)
    if not len(episodes):
        raise ModelError([make_diagnostic("no-episodes", "There are no recorded episodes.")])
    objective = model.objective if model else episodes.objective
    gamma = _read_discount(discount, model)

    def start_training(task_discount: Scalar) -> tuple[RecordedSource, Training]:
        task = build_recorded_task(episodes, model, task_discount, objective)
        source = RecordedSource(episodes, task, passes, seed, budget)
        return source, Training(source, learner)

    if gamma.is_exact and episodes.step_count * passes <= MAX_EXACT_WORK:
        with suppress(InexactError):
            source, training = start_training(to_fraction(gamma.value))
            for *_, new in training.iterate_updates():
                _check_exact_limits(training, Fraction(new))
            return _build_replay(source, training)
    source, training = start_training(float(gamma.value))
    while training.can_continue:
        training.run_episode()
    return _build_replay(source, training)


def _read_discount(discount: Rate | None, model: Model | None) -> Number:
    if discount is None and model:
        number = _read_discount(str(model.mdp.discount), None)
        return number._replace(is_exact=not model.is_irrational)
    with suppress(NumberError):
        number = ParameterScope({}).evaluate_literal("1" if discount is None else str(discount))
        if 0 <= number.value <= 1:
            return number
    message = f"γ must be between 0 and 1, not {quote_text(discount)}."
    raise ModelError([make_diagnostic("bad-discount", message, path=["discount"])])


def _check_exact_limits(training: Training, estimate: Fraction) -> None:
    bit_count = max(estimate.numerator.bit_length(), estimate.denominator.bit_length())
    if bit_count > MAX_EXACT_BITS or training.position + training.table.extra_work > MAX_EXACT_WORK:
        raise InexactError


def _build_replay(source: RecordedSource, training: Training) -> Replay:
    frame, notes = build_frame(training), list(_generate_notes(source, training))
    return Replay(training.learner, frame.values, frame.q, frame.weights, notes, source)


def _generate_notes(source: RecordedSource, training: Training) -> Iterator[Diagnostic]:
    task = source.task
    if training.episode < source.episode_count:
        message = (
            f"The replay reached its limit of work, and stopped after {training.episode:,} "
            f"of {source.episode_count:,} episodes."
        )
        yield make_diagnostic("stopped-early", message, path=["passes"])
    last_states = source.list_last_states()
    names = [task.states[state] for state in last_states if state not in task.final_rewards]
    if names and training.learner.method in MONTE_CARLO_METHODS:
        message = (
            f"The recording stops in {format_list(names)}, where an episode does not end. "
            "Monte Carlo learns from those unfinished returns, which biases its estimates."
        )
        yield make_diagnostic("cut-off", message)
    if not task.is_exact:
        message = "The exact numbers are too long or irrational, so this uses floating point."
        yield make_diagnostic("rounded", message)
    if not np.isfinite(training.get_estimates()).all():
        yield make_divergence_note(training.learner)
