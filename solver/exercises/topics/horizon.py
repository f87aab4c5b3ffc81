"""Questions on the first stage of a finite horizon."""

from collections.abc import Iterator
from functools import cached_property

from solver.core.equations.worked import backup
from solver.diagnostics import format_count
from solver.exercises.derivation import MAX_DERIVED_SWEEPS, write_action_values, write_state_value
from solver.exercises.misconceptions import get_misconception
from solver.exercises.questions import (
    AnswerFunction,
    DerivationLine,
    Misconception,
    Mistake,
    Question,
    QuestionSolver,
    build_single_columns,
    list_action_choices,
    list_zero_terminal_states,
    override_document,
    to_expected_value,
    to_options,
)
from solver.methods.horizon.result import DEFAULT_STAGES, Plan, backward_induction
from solver.model.model import Model

STAGE_TOO_MANY = Misconception(
    "stage-too-many",
    "One decision too many",
    "This is the answer for a horizon that is one decision longer. The final rewards take no "
    "decision, so N decisions need exactly N backups from them.",
)
STAGE_TOO_FEW = Misconception(
    "stage-too-few",
    "One decision too few",
    "This is the answer for a horizon that is one decision shorter. The final rewards do not "
    "count as a decision: back up every state once more.",
)
NO_FINAL_REWARDS = Misconception(
    "no-final-rewards",
    "Final rewards left out",
    "You get this by starting from 0. Backward induction starts from the final rewards.",
)
INFINITE_HORIZON = Misconception(
    "infinite-horizon",
    "Infinite horizon",
    "This is the answer without a horizon. With few decisions left, distant rewards are out of "
    "reach, so both the values and the best actions can differ.",
)


class HorizonSolver(QuestionSolver):
    state_requirement = "has a choice of actions"

    @property
    def _asks_actions(self) -> bool:
        return self.topic == "horizon_actions"

    @property
    def _stage_count(self) -> int:
        default = self.model.document.get("horizon", {}).get("stages", DEFAULT_STAGES)
        return self.context.exercise.get("stages", default)

    @cached_property
    def _plan(self) -> Plan:
        return backward_induction(self.model, self._stage_count)

    def build_question(self) -> Question:
        final_rewards = self.model.document.get("horizon", {}).get("final_rewards", {})
        ending = "the final reward listed below, or else 0" if final_rewards else "0"
        setting = (
            f"The process stops after {format_count(self._stage_count, 'decision')}, and its last "
            f"state is worth {ending}."
        )
        listing = "\n".join(f"{state}: {reward}" for state, reward in final_rewards.items())
        if self._asks_actions:
            choices = list_action_choices(self.model, self.context.states)
            prompt = f"{setting} Which first action is best in each state?"
            columns = build_single_columns(choices)
            return Question(
                self.topic, "Finite-horizon actions", prompt, columns, choices, listing=listing
            )
        prompt = f"{setting} What is each state worth before the first decision, at best?"
        columns = build_single_columns(self.context.states)
        return Question(self.topic, "Finite-horizon values", prompt, columns, listing=listing)

    def list_trivial_states(self) -> list[str]:
        return list_zero_terminal_states(self.model)

    def compute_answers(self) -> AnswerFunction:
        return self._read_plan(self._plan)

    def list_mistakes(self) -> Iterator[Mistake]:
        model, count = self.model, self._stage_count
        opposite = "min" if model.objective == "max" else "max"

        def solve_horizon(variant: Model, stages: int = count) -> AnswerFunction:
            return self._read_plan(backward_induction(variant, stages))

        yield STAGE_TOO_MANY, lambda: solve_horizon(model, count + 1)
        yield STAGE_TOO_FEW, lambda: solve_horizon(model, count - 1)
        yield NO_FINAL_REWARDS, lambda: self._read_plan(backward_induction(model, count, {}))
        yield INFINITE_HORIZON, self._solve_infinite_horizon
        yield (
            get_misconception("no-discount"),
            lambda: solve_horizon(override_document(model, discount=1)),
        )
        yield (
            get_misconception("wrong-direction"),
            lambda: solve_horizon(override_document(model, objective=opposite)),
        )

    def write_derivation(self) -> Iterator[DerivationLine]:
        model, plan = self.model, self._plan
        for stage in reversed(range(min(plan.stages, MAX_DERIVED_SWEEPS))):
            next_row = model.round_if_irrational(plan.value_rows[stage + 1])
            next_values = [to_expected_value(value).value for value in next_row]
            yield DerivationLine(
                f"Stage {stage}, with {format_count(plan.stages - stage, 'decision')} left:"
            )
            for state in self.context.states if stage else self.question.columns:
                equation = backup(model, state, next_values, optimal=True)
                if self._asks_actions and not stage:
                    yield from write_action_values(equation, "q_0")
                else:
                    yield write_state_value(equation, f"v_{{{stage}}}")

    def _read_plan(self, plan: Plan) -> AnswerFunction:
        if self._asks_actions:
            actions = plan.model.get_action_names(plan.best_rows[0])
            return lambda cell: to_options(actions[cell.state])
        values = plan.model.by_state(plan.model.round_if_irrational(plan.value_rows[0]).tolist())
        return lambda cell: to_expected_value(values[cell.state], plan.error_bound)

    def _solve_infinite_horizon(self) -> AnswerFunction:
        optimum = self.context.solutions.optimum
        if self._asks_actions:
            return lambda cell: to_options(optimum.actions[cell.state])
        values = {**self.model.by_state(optimum.values.tolist()), **(optimum.exact or {})}
        return lambda cell: to_expected_value(values[cell.state], optimum.error_bound)
