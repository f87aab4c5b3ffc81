"""Base classes of the questions on a Markov chain: their premises, and array-valued answers."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial

from solver.core.equations.definition import Part
from solver.document.numbers import format_number
from solver.exercises.numeric_answer import ExpectedValue
from solver.exercises.questions import (
    AnswerFunction,
    Cell,
    DerivationLine,
    Misconception,
    Mistake,
    Question,
    QuestionSolver,
    list_terminal_states,
    to_expected_value,
)
from solver.methods.chain.equations import MAX_WRITTEN_STATES, ChainEquations
from solver.methods.chain.result import ChainAnalysis, analyse_chain
from solver.model.sparse_matrix import Numbers

DEFAULT_STEPS = 2

# A misconception, with a function that computes the array that it leads to.
ArrayMistake = tuple[Misconception, Callable[[], Numbers]]


class ChainSolver(QuestionSolver):
    """A question on the chain. `title` and `format_task` state it."""

    title: str
    state_requirement = "is transient"

    @cached_property
    def analysis(self) -> ChainAnalysis:
        return analyse_chain(self.model)

    @property
    def step_count(self) -> int:
        return self.context.exercise.get("steps", DEFAULT_STEPS)

    @abstractmethod
    def format_task(self) -> str: ...

    def list_trivial_states(self) -> list[str]:
        return list_terminal_states(self.model)

    def describe_start(self) -> str:
        start = self.model.round_if_irrational(self.model.start_distribution).tolist()
        probabilities = {
            state: entry for state, entry in self.model.by_state(start).items() if entry
        }
        if len(probabilities) == 1:
            return f"The chain starts in {next(iter(probabilities))}."
        if len(probabilities) == len(start) and len(set(start)) == 1:
            return "The chain is equally likely to start in each state."
        entries = (f"{state} ({format_number(entry)})" for state, entry in probabilities.items())
        return f"The start states, with their probabilities, are {', '.join(entries)}."

    def create_question(
        self, columns: dict[str, list[str]], choices: dict[str, list[str]]
    ) -> Question:
        premises = (
            "The policy turns the model into a Markov chain. " * self.model.has_choices
            + "A terminal state is absorbing. " * bool(self.model.terminal.any())
        )
        prompt = premises + self.format_task()
        return Question(
            self.topic, self.title, prompt, columns, choices, inputs=("model", "policy")
        )


class ArraySolver(ChainSolver):
    """A question whose answers are the entries of a vector or a matrix."""

    @property
    def row_names(self) -> Sequence[str]:
        return self.model.states

    @property
    def column_names(self) -> Sequence[str]:
        """The names of a matrix's columns; only "" for a vector."""
        return ("",)

    @abstractmethod
    def compute_array(self) -> Numbers: ...

    @abstractmethod
    def list_array_mistakes(self) -> Iterator[ArrayMistake]: ...

    @abstractmethod
    def write_parts(self, equations: ChainEquations) -> Iterator[Part]: ...

    def build_question(self) -> Question:
        asked_states, columns = set(self.context.states), list(self.column_names)
        return self.create_question(
            {row: columns for row in self.row_names if row in asked_states}, {}
        )

    def compute_answers(self) -> AnswerFunction:
        return self._read_array(self.compute_array)

    def list_mistakes(self) -> Iterator[Mistake]:
        for misconception, compute_array in self.list_array_mistakes():
            yield misconception, partial(self._read_array, compute_array)

    def write_derivation(self) -> Iterator[DerivationLine]:
        if len(self.model.states) > MAX_WRITTEN_STATES:
            return
        for part in self.write_parts(ChainEquations(self.analysis)):
            yield DerivationLine(f"{part.heading}:")
            yield from (DerivationLine(tex=formula) for formula in part.formulas)

    def _read_array(self, compute_array: Callable[[], Numbers]) -> AnswerFunction:
        rows = {name: index for index, name in enumerate(self.row_names)}
        columns = {name: index for index, name in enumerate(self.column_names)}
        array, error_bound = compute_array().reshape(len(rows), -1), self.analysis.error_bound

        def get_answer(cell: Cell) -> ExpectedValue:
            entry = array[rows[cell.state], columns[cell.column]]
            # The bound is absolute for probabilities, and relative for times.
            scale = max(1.0, abs(float(entry))) if math.isfinite(entry) else 0
            return to_expected_value(entry, error_bound * scale)

        return get_answer
