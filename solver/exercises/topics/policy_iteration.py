"""Questions on the policy π_k after k improvements of the model's own, and on its values."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice

from solver.core.equations.worked import bellman_equation
from solver.core.solving import evaluate, solve_mdp
from solver.diagnostics import format_count, format_list
from solver.exercises.derivation import write_action_values, write_state_value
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
)
from solver.exercises.solution_method import SolutionMethod
from solver.methods.iteration.policy_iteration import PolicyStage, iterate_policies
from solver.model.model import Model
from solver.model.sparse_matrix import Numbers

DEFAULT_IMPROVEMENTS = 1
TIE_RULE = (
    " A state changes its action only if another is strictly better, and then takes the first "
    "listed among the best."
)
IMPROVEMENT_TOO_FEW = Misconception(
    "improvement-too-few",
    "One improvement too few",
    "This belongs to the previous policy. The given policy is number 0: evaluate and improve "
    "once more.",
)
OPTIMAL_FOR_IMPROVED = Misconception(
    "optimal-for-improved",
    "The optimum instead of the improved policy",
    "This belongs to an optimal policy. An improvement is greedy for the values of the current "
    "policy, and policy iteration may need more of them to reach the optimum.",
)


class PolicyIterationSolver(QuestionSolver):
    state_requirement = "has a choice of actions"

    @property
    def _asks_actions(self) -> bool:
        return self.topic == "improved_policy"

    @property
    def _improvement_count(self) -> int:
        return self.context.exercise.get("improvements", DEFAULT_IMPROVEMENTS)

    @property
    def _evaluated_index(self) -> int:
        """The index of the policy whose values give the answers."""
        return self._improvement_count - self._asks_actions

    @cached_property
    def _stages(self) -> list[PolicyStage]:
        model = self.model
        policies = iterate_policies(model.maximization_mdp, model.weights, solve_mdp)
        stages = list(islice(policies, self._improvement_count))
        for index, stage in enumerate(stages):
            if states := model.get_state_names(stage.values.nonfinite != 0):
                message = (
                    f"Policy {index} has no finite value in {format_list(states)}, so its "
                    "improvement is not well defined. Start from a policy that terminates."
                )
                raise self.context.make_error("no-answer", message)
        return stages

    def build_question(self) -> Question:
        count, inputs = self._improvement_count, ("model", "policy")
        setting = (
            f"Do {format_count(count, 'round')} of policy iteration from the given policy: "
            "evaluate it exactly, then make it greedy."
        ) + TIE_RULE * (self._evaluated_index > 0)
        if self._asks_actions:
            choices = list_action_choices(self.model, self.context.states)
            prompt = f"{setting} Which action does the resulting policy take?"
            columns = build_single_columns(choices)
            return Question(
                self.topic, "Policy improvement", prompt, columns, choices, inputs=inputs
            )
        prompt = f"{setting} What is each state worth under the resulting policy?"
        columns = build_single_columns(self.context.states)
        return Question(self.topic, "Values of the improved policy", prompt, columns, inputs=inputs)

    def list_trivial_states(self) -> list[str]:
        return list_zero_terminal_states(self.model)

    def compute_answers(self) -> AnswerFunction:
        return self._read_method(self._build_method(self._evaluated_index))

    def list_mistakes(self) -> Iterator[Mistake]:
        index = self._evaluated_index
        method = self._build_method(index)
        if index:
            yield IMPROVEMENT_TOO_FEW, partial(self._read_method, self._build_method(index - 1))
        yield OPTIMAL_FOR_IMPROVED, partial(self._read_method, replace(method, optimal=True))
        topic = "best_actions" if self._asks_actions else "v_star"
        for code in ("no-discount", "first-reward-discounted", "no-future", "wrong-direction"):
            misconception = get_misconception(code)
            for variant in misconception.build_methods(method, topic):
                yield misconception, partial(self._read_method, variant)

    def write_derivation(self) -> Iterator[DerivationLine]:
        states = self.context.states
        # Once a policy is optimal, the later rounds repeat it.
        for index in range(min(self._evaluated_index, len(self._stages)) + 1):
            result, symbol = evaluate(self._build_policy_model(index)), rf"{{\pi_{{{index}}}}}"
            equations = [bellman_equation(result, state) for state in states]
            yield DerivationLine(f"Evaluation of policy {index}:")
            yield from (write_state_value(equation, f"v_{symbol}") for equation in equations)
            if index < len(self._stages):
                yield DerivationLine(f"Improvement to policy {index + 1}:")
                for equation in equations:
                    if len(equation.terms) > 1:
                        yield from write_action_values(equation, f"q_{symbol}")

    def _get_weights(self, index: int) -> Numbers:
        stages = self._stages
        return stages[index].weights if index < len(stages) else stages[-1].improved

    def _build_method(self, index: int) -> SolutionMethod:
        return replace(SolutionMethod.from_context(self.context), weights=self._get_weights(index))

    def _build_policy_model(self, index: int) -> Model:
        weights = list(map(str, self._get_weights(index)))
        return self.model.with_policy(self.model.by_action(weights)) if index else self.model

    def _read_method(self, method: SolutionMethod) -> AnswerFunction:
        return method.list_greedy_options if self._asks_actions else method.compute_expected_value
