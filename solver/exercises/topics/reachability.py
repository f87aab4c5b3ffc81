"""Questions on reaching a set of states, given by name or as a PRISM property."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import Any

from solver.core.equations.tex import format_tex_name
from solver.core.equations.worked import Successor, bellman_equation
from solver.core.properties.query import Query, read_query
from solver.core.solving import solve
from solver.diagnostics import format_count
from solver.exercises.derivation import format_successor_value, write_state_value
from solver.exercises.questions import (
    AnswerFunction,
    DerivationLine,
    Misconception,
    Mistake,
    Question,
    QuestionSolver,
    build_single_columns,
    list_terminal_states,
    list_zero_terminal_states,
    to_expected_value,
)
from solver.exercises.topics.chain_misconceptions import ONE_STEP_ONLY, STEP_TOO_FEW, STEP_TOO_MANY
from solver.methods.reachability.result import PropertyResult, check_question
from solver.model.sparse_matrix import Mask

VERDICT_OPTIONS = {True: "true", False: "false"}
MAX_LISTED_STATES = 30
SWAPPED_EXTREMUM = Misconception(
    "wrong-direction",
    "Max and min swapped",
    "This is the answer for the opposite extremum. See whether the question asks for the highest "
    "or the lowest number that a policy can attain.",
)
POLICY_FOR_EXTREMUM = Misconception(
    "average-for-best",
    "The policy's average instead of the max",
    "You get this by averaging over the actions. The question ranges over all policies: in every "
    "state, work out each action and keep only the extreme one.",
)
EXTREMUM_FOR_POLICY = Misconception(
    "best-for-average",
    "Max instead of the policy's average",
    "You get this by choosing one action in each state. The question is about the given policy: "
    "weigh each action by π(a|s).",
)
AVOID_IGNORED = Misconception(
    "avoid-ignored",
    "Avoided states passed through",
    "You get this by continuing from the states to avoid. A run fails as soon as it enters one.",
)
BOUND_IGNORED = Misconception(
    "bound-ignored",
    "Step bound ignored",
    "This is the probability of getting there at any time. Only the paths within the bound count.",
)


class ReachabilitySolver(QuestionSolver):
    state_requirement = "lies outside the targets and the avoided states"

    @cached_property
    def _property(self) -> Any:
        """The text of the property, or a `ReachQuestion`."""
        settings: dict[str, Any] = dict(self.context.settings or {})
        keys = ("targets", "avoid", "within", "measure", "optimum")
        return settings.get("property", {key: settings[key] for key in keys if key in settings})

    @cached_property
    def _query(self) -> Query:
        return read_query(self.model, self._property)

    @cached_property
    def _result(self) -> PropertyResult:
        return check_question(self.model, self._property)

    def build_question(self) -> Question:
        query = self._query
        stopping_states = set(self.model.get_state_names(query.stopping_states))
        states = [state for state in self.context.states if state not in stopping_states]
        options = list(VERDICT_OPTIONS.values())
        return Question(
            self.topic,
            "Reachability",
            self._format_task(),
            build_single_columns(states),
            dict.fromkeys(states, options) if query.threshold else {},
            listing=self._format_listing(),
            inputs=("model",) if query.optimum else ("model", "policy"),
        )

    def list_trivial_states(self) -> list[str]:
        if self._query.measure == "reward":
            return list_zero_terminal_states(self.model)
        return list_terminal_states(self.model)

    def compute_answers(self) -> AnswerFunction:
        return self._read_result(self._result)

    def list_mistakes(self) -> Iterator[Mistake]:
        query, get_names = self._query, self.model.get_state_names
        if query.threshold or query.reward_structure is not None or not query.targets.any():
            return
        fields = {
            "targets": get_names(query.targets),
            "avoid": get_names(query.avoided),
            "measure": query.measure,
            "within": query.step_bound,
            "optimum": query.optimum,
        }

        def solve_variant(changes: dict[str, Any]) -> AnswerFunction:
            question = {
                key: entry for key, entry in (fields | changes).items() if entry is not None
            }
            return self._read_result(check_question(self.model, question))

        variants: list[tuple[Misconception, dict[str, Any]]] = [(AVOID_IGNORED, {"avoid": []})]
        if query.optimum:
            opposite = "min" if query.optimum == "max" else "max"
            variants += [
                (SWAPPED_EXTREMUM, {"optimum": opposite}),
                (POLICY_FOR_EXTREMUM, {"optimum": None}),
            ]
        else:
            variants += [(EXTREMUM_FOR_POLICY, {"optimum": optimum}) for optimum in ("min", "max")]
        if query.step_bound is not None:
            variants += [
                (BOUND_IGNORED, {"within": None}),
                (STEP_TOO_MANY, {"within": query.step_bound + 1}),
                (STEP_TOO_FEW, {"within": query.step_bound - 1}),
            ]
        elif query.measure == "probability":
            variants.append((ONE_STEP_ONLY, {"within": 1}))
        for misconception, changes in variants:
            yield misconception, partial(solve_variant, changes)

    def write_derivation(self) -> Iterator[DerivationLine]:
        query, result = self._query, self._result
        is_bounded = query.step_bound is not None
        if query.targets.any():
            boundary = "1 in a target" if query.measure == "probability" else "0 in a target"
            avoided = ", and 0 in an avoided state" * bool(
                query.avoided.any() and query.measure == "probability"
            )
            yield DerivationLine(f"The answer x is {boundary}{avoided}.")
        if is_bounded:
            yield DerivationLine("Each equation uses the answers with one step fewer.")
        yield from (DerivationLine(note["message"]) for note in result.notes)
        solution, numbers = (
            solve(result.reduced_model),
            self.model.by_state(result.numbers.tolist()),
        )
        format_successor = format_successor_value if is_bounded else _format_unknown
        for state in self.question.columns:
            if abs(numbers[state]) != float("inf"):
                yield write_state_value(bellman_equation(solution, state), "x", format_successor)

    def _format_task(self) -> str:
        query = self._query
        if query.threshold:
            return "Does this property hold in each state?"
        extremum = {None: "", "max": "highest ", "min": "lowest "}[
            query.optimum if self.model.has_choices else None
        ]
        scope = (
            " over all policies" if query.optimum else " under the policy"
        ) * self.model.has_choices
        steps = "" if query.step_bound is None else format_count(query.step_bound, "step")
        targets = self._list_states(query.targets)
        avoided = f" without entering {self._list_states(query.avoided)}" * bool(
            query.avoided.any()
        )
        if query.measure == "probability":
            quantity = (
                f"probability{scope} of reaching {targets}{avoided}{steps and f' within {steps}'}?"
            )
        elif steps:
            quantity = f"expected undiscounted reward{scope} in {steps}?"
        else:
            total = "number of steps" if query.measure == "steps" else "undiscounted reward"
            quantity = (
                f"expected {total}{scope} before reaching {targets}{avoided}? Write inf where the "
                "run can fail."
            )
        return f"From each state, what is the {extremum}{quantity}"

    def _format_listing(self) -> str:
        """Return the property and the states of its labels, which the drawing does not show."""
        if not isinstance(self._property, str):
            return ""
        labels = self.model.document.get("labels", {})
        definitions = (
            f'"{label}": {", ".join(labels[label]) or "no state"}'
            for label in find_quoted_labels(self._property, labels)
        )
        return "\n".join([self._property, *definitions])

    def _list_states(self, states: Mask) -> str:
        names = self.model.get_state_names(states)
        if isinstance(self._property, str) and not 0 < len(names) <= MAX_LISTED_STATES:
            return "the states given by the property below"
        return " or ".join(names) or "no state"

    def _read_result(self, result: PropertyResult) -> AnswerFunction:
        if result.query.threshold:
            return lambda cell: [VERDICT_OPTIONS[bool(result.values[cell.state])]]
        values = {**result.values, **(result.exact or {})}
        round_value = self.model.round_if_irrational
        return lambda cell: to_expected_value(round_value(values[cell.state]), result.error_bound)


def find_quoted_labels(property_text: str, labels: Iterable[str]) -> list[str]:
    """Return the `labels` that `property_text` has between quotation marks of any style."""
    return [
        label for label in labels if re.search(rf"[\"'“‘]{re.escape(label)}[\"'”’]", property_text)
    ]


def _format_unknown(successor: Successor) -> str:
    return rf"\, x({format_tex_name(successor.state)})"
