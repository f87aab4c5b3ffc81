"""Questions on the Markov chain of the model's policy."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from solver.core.equations.definition import Part
from solver.diagnostics import format_count, format_list
from solver.exercises.derivation import MAX_DERIVED_SWEEPS
from solver.exercises.questions import (
    AnswerFunction,
    DerivationLine,
    Mistake,
    Question,
    QuestionSolver,
    build_single_columns,
)
from solver.exercises.topics import chain_misconceptions as misconceptions
from solver.exercises.topics.chain_base import ArrayMistake, ArraySolver, ChainSolver
from solver.methods.chain.equations import ChainEquations, format_tex_matrix
from solver.methods.chain.result import ChainClass
from solver.model.sparse_matrix import Mask, Numbers

CLASS_OPTIONS = {
    "transient": "transient",
    "recurrent": "recurrent but not absorbing",
    "absorbing": "absorbing",
}


class StateClassSolver(ChainSolver):
    title = "Classes of states"

    def format_task(self) -> str:
        return "Classify each state."

    def build_question(self) -> Question:
        choices = {state: list(CLASS_OPTIONS.values()) for state in self.context.states}
        return self.create_question(build_single_columns(choices), choices)

    def compute_answers(self) -> AnswerFunction:
        return self._classify_states(lambda chain_class: chain_class.kind)

    def list_mistakes(self) -> Iterator[Mistake]:
        def get_kind(chain_class: ChainClass) -> str:
            can_return = chain_class.kind == "transient" and chain_class.period
            return "recurrent" if can_return else chain_class.kind

        yield misconceptions.POSSIBLE_RETURN, partial(self._classify_states, get_kind)

    def write_derivation(self) -> Iterator[DerivationLine]:
        asked_states = set(self.question.columns)
        for chain_class in self.analysis.classes:
            if asked_states.intersection(chain_class.states):
                cause = (
                    "can be left for ever" if chain_class.kind == "transient" else "is never left"
                )
                yield DerivationLine(
                    f"The class of {format_list(chain_class.states)} {cause}, so it is "
                    f"{chain_class.kind}."
                )

    def _classify_states(self, get_kind: Callable[[ChainClass], str]) -> AnswerFunction:
        kinds = {
            state: get_kind(chain_class)
            for chain_class in self.analysis.classes
            for state in chain_class.states
        }
        return lambda cell: [CLASS_OPTIONS[kinds[cell.state]]]


class StateProbabilitySolver(ArraySolver):
    """A question on a distribution over the states, in which a terminal state is not trivial."""

    def list_trivial_states(self) -> list[str]:
        return []


class DistributionSolver(StateProbabilitySolver):
    title = "Distribution after t steps"

    def format_task(self) -> str:
        steps = format_count(self.step_count, "step")
        return f"{self.describe_start()} How likely is each state after {steps}?"

    def compute_array(self) -> Numbers:
        return self.analysis.after(self.step_count)

    def list_array_mistakes(self) -> Iterator[ArrayMistake]:
        analysis, steps = self.analysis, self.step_count

        def multiply_from_right() -> Numbers:
            power = analysis.compute_power(steps)
            return np.asarray(power @ analysis.start.astype(power.dtype))

        yield misconceptions.STEP_TOO_MANY, partial(analysis.after, steps + 1)
        yield misconceptions.STEP_TOO_FEW, partial(analysis.after, steps - 1)
        yield misconceptions.TRANSPOSED, multiply_from_right
        yield misconceptions.STATIONARY_FOR_FINITE, lambda: analysis.long_run

    def write_parts(self, equations: ChainEquations) -> Iterator[Part]:
        yield equations.write_transition_matrix()
        formulas = (
            rf"\mu_{{{step}}} = "
            + rf"\mu_{{{step - 1}}} P = " * (step > 0)
            + format_tex_matrix(self.analysis.after(step)[None])
            for step in range(self.step_count + 1)[-MAX_DERIVED_SWEEPS - 1 :]
        )
        yield Part("Each distribution is a row vector", tuple(formulas))


class PowerSolver(ArraySolver):
    title = "n-step transition matrix"

    @property
    def column_names(self) -> Sequence[str]:
        return self.model.states

    def format_task(self) -> str:
        steps = format_count(self.step_count, "step")
        return f"How likely is the chain to be in the column’s state {steps} after the row’s?"

    def compute_array(self) -> Numbers:
        return self.analysis.compute_power(self.step_count)

    def list_array_mistakes(self) -> Iterator[ArrayMistake]:
        analysis, steps = self.analysis, self.step_count
        yield misconceptions.ENTRYWISE_POWER, lambda: analysis.transition_matrix**steps
        yield misconceptions.STEP_TOO_MANY, partial(analysis.compute_power, steps + 1)
        yield misconceptions.STEP_TOO_FEW, partial(analysis.compute_power, steps - 1)
        yield misconceptions.TRANSPOSED, lambda: self.compute_array().T

    def write_parts(self, equations: ChainEquations) -> Iterator[Part]:
        yield equations.write_transition_matrix()
        formulas = (
            f"P^{{{step}}} = P^{{{step - 1}}} P = "
            f"{format_tex_matrix(self.analysis.compute_power(step))}"
            for step in range(2, self.step_count + 1)[-MAX_DERIVED_SWEEPS:]
        )
        if self.step_count > 1:
            yield Part("Its powers", tuple(formulas))


class StationarySolver(StateProbabilitySolver):
    title = "Stationary distribution"

    def format_task(self) -> str:
        if len(self.analysis.closed_classes) == 1:
            return "Find the distribution π with π = πP."
        return (
            f"{self.describe_start()} What share of time does it spend in each state in the long "
            "run, on average?"
        )

    def compute_array(self) -> Numbers:
        return self.analysis.long_run

    def list_array_mistakes(self) -> Iterator[ArrayMistake]:
        analysis = self.analysis
        yield (
            misconceptions.RIGHT_EIGENVECTOR,
            lambda: (analysis.long_run * 0 + 1) / len(analysis.long_run),
        )
        yield misconceptions.UNWEIGHTED_CLASSES, lambda: analysis.stationary

    def write_parts(self, equations: ChainEquations) -> Iterator[Part]:
        if len(self.analysis.closed_classes) > 1 and equations.transient:
            yield equations.write_absorption_system(self.analysis.closed_classes)
        yield equations.write_stationary_system()


class ReturnTimeSolver(ArraySolver):
    title = "Return times"

    def format_task(self) -> str:
        return (
            "From each state, after how many steps is the chain there again, on average? "
            "Write inf if it may never return."
        )

    def compute_array(self) -> Numbers:
        return self.analysis.return_times

    def list_array_mistakes(self) -> Iterator[ArrayMistake]:
        yield misconceptions.PROBABILITY_FOR_TIME, lambda: self.analysis.stationary
        yield misconceptions.STEP_NOT_COUNTED, lambda: self.compute_array() - 1

    def write_parts(self, equations: ChainEquations) -> Iterator[Part]:
        if len(self.analysis.closed_classes) > 1:
            yield from map(equations.write_passage_system, _list_asked_indices(self))
            return
        yield equations.write_stationary_system()
        yield Part("Return times", (r"r(j) = 1 / \pi(j)",))


class PassageTimeSolver(ArraySolver):
    title = "First-passage times"

    @property
    def column_names(self) -> Sequence[str]:
        return self.context.states

    def format_task(self) -> str:
        return (
            "How many steps does the chain take, on average, to first get from the row’s state to "
            "the column’s? Write 0 on the diagonal, and inf if it may never get there."
        )

    def compute_array(self) -> Numbers:
        return self.analysis.first_passage_times[:, _list_asked_indices(self)]

    def list_array_mistakes(self) -> Iterator[ArrayMistake]:
        analysis, targets = self.analysis, _list_asked_indices(self)
        yield misconceptions.TRANSPOSED, lambda: analysis.first_passage_times.T[:, targets]
        yield misconceptions.STEP_NOT_COUNTED, lambda: self.compute_array() - 1
        yield (
            misconceptions.RETURN_FOR_PASSAGE,
            lambda: np.tile(analysis.return_times[targets], (len(self.row_names), 1)),
        )

    def write_parts(self, equations: ChainEquations) -> Iterator[Part]:
        for target in _list_asked_indices(self):
            heading = f"Passage to {self.model.states[target]}"
            yield replace(equations.write_passage_system(target), heading=heading)


class TransientSolver(ArraySolver):
    """A question with a row for each transient state."""

    @cached_property
    def row_names(self) -> Sequence[str]:
        return self.analysis.transient_states

    @property
    def transient(self) -> Mask:
        return ~self.analysis.partition.recurrent


class FundamentalMatrixSolver(TransientSolver):
    title = "Fundamental matrix"

    @property
    def column_names(self) -> Sequence[str]:
        return self.row_names

    def format_task(self) -> str:
        return (
            "From the row’s state, how many visits to the column’s are expected? The start "
            "counts as a visit."
        )

    def compute_array(self) -> Numbers:
        return self.analysis.fundamental_matrix

    def list_array_mistakes(self) -> Iterator[ArrayMistake]:
        identity, indices = (
            np.eye(len(self.row_names), dtype=int),
            np.ix_(self.transient, self.transient),
        )
        yield (
            misconceptions.NOT_INVERTED,
            lambda: identity - self.analysis.transition_matrix[indices],
        )
        yield misconceptions.START_NOT_COUNTED, lambda: self.compute_array() - identity
        yield misconceptions.TRANSPOSED, lambda: self.compute_array().T

    def write_parts(self, equations: ChainEquations) -> Iterator[Part]:
        yield equations.write_fundamental_system()


class AbsorptionTimeSolver(TransientSolver):
    title = "Steps to absorption"

    def format_task(self) -> str:
        return "From each state, how many steps are expected until the chain enters a closed class?"

    def compute_array(self) -> Numbers:
        return self.analysis.steps_to_absorption[self.transient]

    def list_array_mistakes(self) -> Iterator[ArrayMistake]:
        yield misconceptions.STEP_NOT_COUNTED, lambda: self.compute_array() - 1
        yield misconceptions.TRANSPOSED, lambda: self.analysis.fundamental_matrix.sum(axis=0)

    def write_parts(self, equations: ChainEquations) -> Iterator[Part]:
        yield equations.write_absorption_time_system()


class AbsorptionProbabilitySolver(TransientSolver):
    title = "Absorption probabilities"

    @cached_property
    def _closed_classes(self) -> list[ChainClass]:
        # The analysis orders them by probability, which would disclose an answer.
        indices = {state: index for index, state in enumerate(self.model.states)}
        return sorted(self.analysis.closed_classes, key=lambda closed: indices[closed.states[0]])

    @property
    def column_names(self) -> Sequence[str]:
        return [closed_class.name for closed_class in self._closed_classes]

    def format_task(self) -> str:
        return (
            "From the row’s state, how likely is the chain to end up in the column’s state or "
            "class?"
        )

    def compute_array(self) -> Numbers:
        return np.column_stack(list(map(self.analysis.absorption, self._closed_classes)))[
            self.transient
        ]

    def list_array_mistakes(self) -> Iterator[ArrayMistake]:
        def compute_entry_probabilities() -> Numbers:
            rows, labels = (
                self.analysis.transition_matrix[self.transient],
                self.analysis.partition.labels,
            )
            return np.column_stack(
                [rows[:, labels == closed.label].sum(axis=1) for closed in self._closed_classes]
            )

        yield misconceptions.ONE_STEP_ONLY, compute_entry_probabilities

    def write_parts(self, equations: ChainEquations) -> Iterator[Part]:
        yield equations.write_absorption_system(self._closed_classes)


def _list_asked_indices(solver: QuestionSolver) -> list[int]:
    """Return the indices of the states that the exercise covers."""
    asked_states = set(solver.context.states)
    return [index for index, state in enumerate(solver.model.states) if state in asked_states]


CHAIN_SOLVERS: dict[str, type[QuestionSolver]] = {
    "state_classes": StateClassSolver,
    "distribution": DistributionSolver,
    "transition_power": PowerSolver,
    "stationary": StationarySolver,
    "return_times": ReturnTimeSolver,
    "first_passage_times": PassageTimeSolver,
    "fundamental_matrix": FundamentalMatrixSolver,
    "absorption_times": AbsorptionTimeSolver,
    "absorption_probabilities": AbsorptionProbabilitySolver,
}
