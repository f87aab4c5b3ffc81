"""Questions on P^π, R^π, sweeps, state and action values, and the best actions."""

from collections.abc import Iterator
from functools import cached_property, partial

import networkx as nx
import numpy as np
from flint import fmpq

from solver.core.equations.worked import Equation, backup, bellman_equation
from solver.core.result import OptimalResult
from solver.core.solving import solve_mdp
from solver.diagnostics import format_count
from solver.document.numbers import format_number
from solver.exercises.derivation import MAX_DERIVED_SWEEPS
from solver.exercises.misconceptions import MISCONCEPTIONS
from solver.exercises.questions import (
    AnswerFunction,
    Cell,
    Mistake,
    Question,
    QuestionSolver,
    WorkedAnswer,
    build_single_columns,
    list_action_choices,
    list_zero_terminal_states,
    to_options,
)
from solver.exercises.solution_method import (
    ACTION_VALUE_TOPICS,
    OPTIMAL_TOPICS,
    SWEEP_TOPICS,
    SolutionMethod,
    get_number,
)
from solver.model.model import Model
from solver.model.sparse_matrix import Mask
from solver.model.sparse_mdp import SparseMDP

DEFAULT_SWEEPS = 2
SUBOPTIMAL_CYCLE_MESSAGE = (
    "This action ties for the best, but your choices together form a cycle that never "
    "earns v*. At γ = 1, waiting looks free only as long as you do leave in the end."
)
SWEEP_TASK = (
    "Start from 0 in every state, and do {{sweeps}} of {}. "
    "Each sweep reads only the values of the sweep before."
)
TITLES_AND_TASKS = {
    "P_pi": (
        "Transition matrix",
        "Under the policy, how likely is one step from the row’s state to the column’s?",
    ),
    "R_pi": (
        "Expected rewards",
        "Under the policy, what reward is expected in one step from each state?",
    ),
    "evaluation_sweeps": ("Policy evaluation", SWEEP_TASK.format("policy evaluation")),
    "v_pi": (
        "Values of the policy",
        "What is each state worth, if the policy is followed from there on?",
    ),
    "q_pi": (
        "Action values of the policy",
        "What is each action worth, if the policy is followed after it?",
    ),
    "iteration_sweeps": ("Value iteration", SWEEP_TASK.format("value iteration")),
    "v_star": ("Optimal values", "What is each state worth under an optimal policy?"),
    "q_star": (
        "Optimal action values",
        "What is each action worth, if an optimal policy is followed after it?",
    ),
    "best_actions": (
        "Best actions",
        "Choose one action in each state, so that together they are an optimal policy.",
    ),
}
# A model without a choice of actions has no policy to mention.
TASKS_WITHOUT_POLICY = {
    "P_pi": "How likely is one step from the row’s state to the column’s?",
    "R_pi": "What reward is expected in one step from each state?",
    "v_pi": "What is each state worth?",
}


class ValueSolver(QuestionSolver):
    @cached_property
    def _method(self) -> SolutionMethod:
        return SolutionMethod.from_context(self.context, self.question.sweeps)

    def build_question(self) -> Question:
        topic, states = self.topic, self.context.states
        title, task = TITLES_AND_TASKS[topic]
        if not self.model.has_choices:
            task = TASKS_WITHOUT_POLICY.get(topic, task)
        sweeps = self.context.exercise.get("sweeps", DEFAULT_SWEEPS)
        return Question(
            topic,
            title,
            task.format(sweeps=format_count(sweeps, "sweep")),
            _list_columns(self.model, topic, states),
            sweeps=sweeps if topic in SWEEP_TOPICS else None,
            inputs=("model",) if topic in OPTIMAL_TOPICS else ("model", "policy"),
        )

    def list_trivial_states(self) -> list[str]:
        return list_zero_terminal_states(self.model)

    def compute_answers(self) -> AnswerFunction:
        return self.read_method(self._method)

    def list_mistakes(self) -> Iterator[Mistake]:
        for misconception in MISCONCEPTIONS:
            for method in misconception.build_methods(self._method, self.topic):
                yield misconception, partial(self.read_method, method)

    def read_method(self, method: SolutionMethod) -> AnswerFunction:
        return method.compute_expected_value

    def build_worked_answer(self) -> WorkedAnswer:
        question, method = self.question, self._method
        states = question.columns
        expected_values = {
            cell: method.compute_expected_value(cell).value for cell in question.cells
        }
        if question.topic in ("P_pi", "R_pi"):
            sums = {cell: text for cell in expected_values if (text := _format_sum(method, cell))}
            return WorkedAnswer(question, expected_values, sums)
        if question.sweeps:
            return WorkedAnswer(
                question, expected_values, equations=_derive_backups(method, list(states))
            )
        solutions = self.context.solutions
        result = solutions.optimum if method.optimal else solutions.policy_result
        equations = [(0, bellman_equation(result, state)) for state in states]
        return WorkedAnswer(question, expected_values, equations=equations)


class BestActionSolver(ValueSolver):
    """Any optimal action is correct, unless γ = 1 and the choices together do not attain v*."""

    state_requirement = "has a choice of actions"

    @property
    def _optimum(self) -> OptimalResult:
        return self.context.solutions.optimum

    def build_question(self) -> Question:
        choices = list_action_choices(self.model, self.context.states)
        return Question(
            self.topic, *TITLES_AND_TASKS[self.topic], build_single_columns(choices), choices
        )

    def compute_answers(self) -> AnswerFunction:
        return lambda cell: to_options(self._optimum.actions[cell.state])

    def read_method(self, method: SolutionMethod) -> AnswerFunction:
        return method.list_greedy_options

    def find_conflicts(self, options: dict[Cell, str]) -> dict[Cell, str]:
        optimum, chosen_rows = self._optimum, np.zeros(len(self.model.actions), dtype=bool)
        for cell, option in options.items():
            rows = self._method.get_action_rows(cell.state)
            chosen_rows[rows[option] if option in rows else rows[""]] = True
        cycle_states = _find_suboptimal_cycle_states(optimum, chosen_rows & optimum.best_rows)
        return {
            cell: SUBOPTIMAL_CYCLE_MESSAGE
            for cell in options
            if cell.state in cycle_states and len(optimum.actions[cell.state]) > 1
        }

    def build_worked_answer(self) -> WorkedAnswer:
        optimum, states = self._optimum, self.question.columns
        return WorkedAnswer(
            self.question,
            equations=[(0, bellman_equation(optimum, state)) for state in states],
            actions={state: optimum.actions[state] for state in states},
            choice={state: optimum.choice[state] for state in states},
        )


def _list_columns(model: Model, topic: str, states: list[str]) -> dict[str, list[str]]:
    """Return each state's columns. Terminal rows of P^π are omitted: textbooks differ on them."""
    actions = {state: [action for _, action in model.graph[state]] for state in states}
    if topic == "P_pi":
        targets = _include_successors(model, states)
        return {state: targets for state in states if actions[state]}
    if topic in ACTION_VALUE_TOPICS:
        return {state: columns for state, columns in actions.items() if columns}
    return build_single_columns(states)


def _include_successors(model: Model, states: list[str]) -> list[str]:
    graph = model.graph
    included_states = {
        *states,
        *(target for state in states for pair in graph[state] for target in graph[pair]),
    }
    return [state for state in model.states if state in included_states]


def _derive_backups(method: SolutionMethod, states: list[str]) -> list[tuple[int, Equation]]:
    model, equations = method.model, []
    for sweep, previous_values in list(enumerate(method.history[:-1], 1))[-MAX_DERIVED_SWEEPS:]:
        values = [
            model.round_if_irrational(get_number(previous_values, state))
            for state in range(len(model.states))
        ]
        equations += [(sweep, backup(model, state, values, method.optimal)) for state in states]
    return equations


def _format_sum(method: SolutionMethod, cell: Cell) -> str:
    """Format Σ π(a|s) r(s,a) or Σ π(a|s) p(s'|s,a) with numbers. Empty if it has no terms."""
    model, products = method.model, []
    for action, row in method.get_action_rows(cell.state).items():
        if cell.topic == "R_pi":
            factor = model.mdp.rewards[row]
        elif edge := model.graph[cell.state, action].get(cell.column):
            factor = edge["probability"]
        else:
            continue
        if model.weights[row]:
            weight, factor = map(model.round_if_irrational, (model.weights[row], factor))
            products.append(f"{format_number(weight)} · {_format_operand(factor)}")
    return " + ".join(products)


def _format_operand(number: fmpq | float) -> str:
    return f"(−{format_number(-number)})" if number < 0 else format_number(number)


def _find_suboptimal_cycle_states(optimum: OptimalResult, chosen_rows: Mask) -> set[str]:
    """Return the states of the recurrent classes in which `chosen_rows` do not attain v*.

    At γ = 1 a cycle can tie with the action that exits it, and choosing every such tie earns
    nothing. A state without a chosen row may take any optimal row. States that only lead into such
    a class are excluded, because their own choice is not the cause.
    """
    model = optimum.model
    mdp = model.maximization_mdp
    if mdp.discount != 1:
        return set()
    allowed_rows = np.where(
        mdp.to_state_mask(chosen_rows)[mdp.row_states], chosen_rows, optimum.best_rows
    )
    restricted_mdp = mdp.restrict_to_rows(allowed_rows | mdp.terminal_rows).mdp
    restricted_solution = solve_mdp(restricted_mdp)
    tolerance = 2 * (restricted_solution.error_bound + optimum.error_bound)
    attained_values = model.sign * restricted_solution.values.to_floats()
    is_suboptimal = ~np.isclose(
        attained_values, optimum.values, rtol=0, atol=tolerance, equal_nan=True
    )
    components = nx.attracting_components(
        _build_transition_graph(restricted_mdp).subgraph(np.flatnonzero(is_suboptimal).tolist())
    )
    return {model.states[state] for component in components for state in component}


def _build_transition_graph(mdp: SparseMDP) -> "nx.DiGraph[int]":
    matrix = mdp.transitions
    return nx.DiGraph(np.column_stack((mdp.row_states[matrix.rows], matrix.columns)).tolist())
