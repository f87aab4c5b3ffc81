"""Questions on the document's recorded episodes: a learner's estimates, or those from counts.

They use only the episodes, the discount and the objective, so the drawn model can be withheld.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any

from solver.core.equations.worked import bellman_equation
from solver.core.result import Result
from solver.core.solving import evaluate
from solver.diagnostics import TooLargeError
from solver.document.numbers import format_number
from solver.episodes.estimation import OutcomeCounts, count_outcomes, estimate_model
from solver.episodes.record import Episodes, Step
from solver.exercises.derivation import write_state_value
from solver.exercises.misconceptions import get_misconception
from solver.exercises.questions import (
    AnswerFunction,
    Cell,
    DerivationLine,
    Misconception,
    Mistake,
    Question,
    QuestionSolver,
    build_single_columns,
    to_expected_value,
)
from solver.methods.learning.replay import Replay, replay_episodes

MAX_STEPS = 300
CONTROL_METHODS = ("sarsa", "q_learning")
TITLES_AND_TASKS = {
    "monte_carlo": (
        "Monte Carlo",
        "Estimate each state’s value by first-visit Monte Carlo{step_size}.",
    ),
    "td": ("TD(0)", "Run TD(0){step_size}. What is each state’s value then?"),
    "sarsa": ("SARSA", "Run SARSA{step_size}. What is each Q-value then?"),
    "q_learning": (
        "Q-learning",
        "Run Q-learning{step_size}, over the recorded actions only. What is each Q-value then?",
    ),
    "estimated_transitions": (
        "Estimated transition probabilities",
        "Estimate each transition probability by counting.",
    ),
    "estimated_values": (
        "Values of the estimated model",
        "Estimate the model and the policy by counting, and evaluate that policy exactly.",
    ),
}
EVERY_VISIT = Misconception(
    "every-visit",
    "Every visit counted",
    "You get this by using the return of every visit. First-visit Monte Carlo uses only a state’s "
    "first visit in each episode.",
)
NO_STEP_SIZE = Misconception(
    "no-step-size",
    "Step size left out",
    "You get this with α = 1, which replaces the estimate by its latest target. Move it only a "
    "share α of the way: (1 − α)·old + α·target.",
)
RETURN_FOR_BOOTSTRAP = Misconception(
    "return-for-bootstrap",
    "The whole return as the target",
    "This is the Monte Carlo estimate. The method asked for looks one step ahead, and then uses "
    "the value of the next state instead of the rest of the episode.",
)
MODEL_FOR_RETURN = Misconception(
    "model-for-return",
    "The estimated model’s value instead",
    "You get this by pooling all transitions out of each state. Monte Carlo averages only the "
    "returns that followed the state’s own visits.",
)
MAX_FOR_NEXT_ACTION = Misconception(
    "max-for-next-action",
    "Q-learning’s target instead",
    "You get this from the best Q of the next state. SARSA uses the action that was taken there.",
)
NEXT_ACTION_FOR_MAX = Misconception(
    "next-action-for-max",
    "SARSA’s target instead",
    "You get this from the action that was taken next. Q-learning uses the best Q of the next "
    "state.",
)
ALL_ACTIONS_COUNTED = Misconception(
    "all-actions-counted",
    "Divided by all visits to the state",
    "You get this by dividing by every visit to the state. Divide by the times that this action "
    "was taken there.",
)
EQUAL_OUTCOMES = Misconception(
    "equal-outcomes",
    "Outcomes weighted equally",
    "You get this by counting each next state once. Count every time that it occurs.",
)


class EpisodesSolver(QuestionSolver):
    state_requirement = "has a recorded step"

    @property
    def _method(self) -> Any:
        return self.context.settings["method"] if self.context.settings else "monte_carlo"

    @cached_property
    def _episodes(self) -> Episodes:
        episodes = Episodes.from_document(self.model.document)
        if episodes.step_count > MAX_STEPS:
            message = (
                f"A question lists up to {MAX_STEPS} recorded steps, not {episodes.step_count:,}."
            )
            raise TooLargeError.from_message(message, self.context.path)
        return episodes

    @cached_property
    def _counts(self) -> OutcomeCounts:
        """The counts of the states that the exercise covers."""
        counts = count_outcomes(self._episodes)
        asked_states = self.context.exercise.get("states", counts)
        return {state: actions for state, actions in counts.items() if state in asked_states}

    @cached_property
    def _alpha(self) -> str | None:
        """The step size as a fraction, or None for sample means and for the estimated model."""
        literal = self.context.settings.get("alpha") if self.context.settings else None
        title = TITLES_AND_TASKS[self._method][0]
        if literal is None:
            if self._method in ("td", *CONTROL_METHODS):
                raise self.context.make_error(
                    "missing-key", f"{title} needs a step size, “alpha”.", "alpha"
                )
            return None
        if self._method.startswith("estimated"):
            raise self.context.make_error(
                "unknown-key", "Counting takes no step size, “alpha”.", "alpha"
            )
        alpha = self.context.evaluate_number(literal, "alpha").value
        if not 0 < alpha <= 1:
            message = f"The step size α must be above 0 and at most 1, not {format_number(alpha)}."
            raise self.context.make_error("bad-number", message, "alpha")
        return format_number(alpha)

    def build_question(self) -> Question:
        title, task = TITLES_AND_TASKS[self._method]
        step_size = (
            f" with α = {self._alpha}, once through the episodes in order, from estimates of 0"
            if self._alpha
            else ", as the mean of its returns"
        )
        discount = format_number(self.model.round_if_irrational(self.model.mdp.discount))
        premise = f"The discount is γ = {discount}. " + "The rewards are costs. " * (
            self.model.sign < 0
        )
        columns = build_single_columns(self._counts)
        if self._method == "estimated_transitions":
            columns, premise = {state: [] for state in self._counts}, ""
            for cell in self._transitions:
                columns[cell.state].append(cell.column)
        elif self._method in CONTROL_METHODS:
            columns = {state: list(actions) for state, actions in self._counts.items()}
        prompt = (
            "Each line is a step: state, action, next state, reward. "
            f"{premise}{task.format(step_size=step_size)}"
        )
        return Question(
            self.topic, title, prompt, columns, listing=self._format_listing(), inputs=("episodes",)
        )

    def compute_answers(self) -> AnswerFunction:
        if self._method == "estimated_transitions":
            return self._divide_counts(lambda count, outcomes, _: Fraction(count, outcomes.total()))
        if self._method == "estimated_values":
            return self._read_result(self._evaluate_estimate())
        return self._read_replay()

    def list_mistakes(self) -> Iterator[Mistake]:
        method = self._method
        if method == "estimated_transitions":
            yield (
                ALL_ACTIONS_COUNTED,
                lambda: self._divide_counts(lambda count, _, visits: Fraction(count, visits)),
            )
            yield (
                EQUAL_OUTCOMES,
                lambda: self._divide_counts(lambda _, outcomes, __: Fraction(1, len(outcomes))),
            )
            return
        if method in ("td", "estimated_values"):
            yield RETURN_FOR_BOOTSTRAP, lambda: self._read_replay(method="monte_carlo")
        if method == "estimated_values":
            return
        yield get_misconception("no-discount"), lambda: self._read_replay(discount=1)
        if self._alpha:
            yield NO_STEP_SIZE, lambda: self._read_replay(alpha=1)
        if method == "monte_carlo":
            yield EVERY_VISIT, lambda: self._read_replay(every_visit=True)
            yield MODEL_FOR_RETURN, lambda: self._read_result(self._evaluate_estimate())
        elif method == "sarsa":
            yield MAX_FOR_NEXT_ACTION, lambda: self._read_replay(method="q_learning")
        elif method == "q_learning":
            yield NEXT_ACTION_FOR_MAX, lambda: self._read_replay(method="sarsa")

    def write_derivation(self) -> Iterator[DerivationLine]:
        if self._method == "estimated_transitions":
            for cell, (count, outcomes, _) in self._transitions.items():
                yield DerivationLine(
                    f"{cell.state}, {cell.column}: {count} of {outcomes.total()} steps."
                )
        elif self._method == "estimated_values":
            result = self._evaluate_estimate()
            for state in self._counts:
                yield write_state_value(bellman_equation(result, state), "v")
        else:
            for index, update in enumerate(self._run_replay().updates):
                # The rule in symbols is the same for every update.
                yield DerivationLine(update.caption)
                yield from (DerivationLine(tex=tex) for tex in update.tex[bool(index) :])

    @cached_property
    def _transitions(self) -> dict[Cell, tuple[int, Counter[str], int]]:
        """By cell: its count, the counts of its action's next states, and its state's visits."""
        transitions = {}
        for state, actions in self._counts.items():
            visit_count = sum(outcomes.total() for outcomes in actions.values())
            for action, outcomes in actions.items():
                next_states = Counter(next_state for next_state, _ in outcomes.elements())
                for next_state, count in next_states.items():
                    cell = Cell(self.topic, state, f"{action} → {next_state}".lstrip())
                    transitions[cell] = count, next_states, visit_count
        return transitions

    def _divide_counts(
        self, divide: Callable[[int, Counter[str], int], Fraction]
    ) -> AnswerFunction:
        return lambda cell: to_expected_value(divide(*self._transitions[cell]))

    def _run_replay(self, **changes: Any) -> Replay:
        settings = {
            "method": self._method,
            "alpha": self._alpha,
            "discount": str(self.model.mdp.discount),
        }
        return replay_episodes(self._episodes, **(settings | changes))

    def _read_replay(self, **changes: Any) -> AnswerFunction:
        replay, round_value = self._run_replay(**changes), self.model.round_if_irrational
        return lambda cell: to_expected_value(
            round_value(
                replay.q[cell.state][cell.column] if replay.q else replay.values[cell.state]
            )
        )

    def _evaluate_estimate(self) -> Result:
        return evaluate(estimate_model(self._episodes, str(self.model.mdp.discount)))

    def _read_result(self, result: Result) -> AnswerFunction:
        values = {**result.model.by_state(result.values.tolist()), **(result.exact or {})}
        round_value = self.model.round_if_irrational
        return lambda cell: to_expected_value(round_value(values[cell.state]), result.error_bound)

    def _format_listing(self) -> str:
        return "\n\n".join(
            "\n".join([f"Episode {number}", *map(_format_step, steps)])
            for number, steps in enumerate(self._episodes, 1)
        )


def _format_step(step: Step) -> str:
    text = ", ".join([step.state, step.action or "–", step.next_state, format_number(step.reward)])
    return f"{text} (then {step.next_action})" if step.next_action else text
