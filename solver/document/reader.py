"""Reads a document's numbers and distributions, and collects their diagnostics."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from flint import fmpq

from solver import limits
from solver.diagnostics import (
    Change,
    Diagnostic,
    DocumentPath,
    ProblemList,
    format_list,
    quote_text,
)
from solver.document.distributions import Distribution, normalize_distribution
from solver.document.expressions.tree import MAX_EXPRESSION_LENGTH
from solver.document.literals import is_plain_number
from solver.document.numbers import (
    ZERO,
    AmbiguousCommaError,
    CommaRole,
    Number,
    NumberError,
    format_abbreviated,
    format_number,
    infer_comma_role,
    may_contain_comma,
    read_number,
)
from solver.document.parameters import (
    CyclicDefinitionError,
    ParameterScope,
    UnboundParameterError,
    UnknownNameError,
    describe_name_error,
)
from solver.document.paths import describe_field, get_entry, make_diagnostic_at
from solver.document.schema import Document
from solver.document.suggestions import ParameterSuggester

# Replaces a number that has a problem. It is recognised by identity.
INVALID = Number(fmpq(0))


class DocumentReader:
    """Records each problem and continues with 0 for an invalid number, to report them all."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.problems = ProblemList()
        self.notes: list[Diagnostic] = []
        self.scope = ParameterScope(document.get("parameters", {}))
        self.irrational_literals: list[str] = []
        self._suggester = ParameterSuggester(document)
        self._expression_values: dict[float | str, Number] = {}
        self._expression_errors: dict[float | str, NumberError] = {}
        self._expression_length = 0
        # Large models repeat a few rows of probabilities many times.
        self._distributions: dict[tuple[Any, ...], tuple[fmpq, ...]] = {}
        self._probabilities: dict[float | str, Number] = {}

    @cached_property
    def comma(self) -> CommaRole:
        """The role of a comma in the document's numbers. Finding it scans every row."""
        return _infer_document_comma_role(self.document)

    @property
    def rounded_values(self) -> list[fmpq]:
        """The values of the irrational parameters, and of the irrational expressions read."""
        numbers = (*self.scope.numbers.values(), *self._expression_values.values())
        return [number.value for number in numbers if not number.is_exact]

    def add_problem(self, path: DocumentPath, code: str, statement: str) -> Diagnostic:
        self.problems.append(make_diagnostic_at(self.document, path, code, statement))
        return self.problems[-1]

    def add_note(self, path: DocumentPath, code: str, statement: str) -> None:
        self.notes.append(make_diagnostic_at(self.document, path, code, statement))

    def read_number(self, literal: float | str, *path: str | int) -> Number:
        """Return the value of a number or an expression, or INVALID after recording why not."""
        if self._expression_values and (number := self._expression_values.get(literal)):
            return number
        try:
            return read_number(literal, self._get_comma_role(literal))
        except NumberError:
            return self._read_expression(literal, list(path))

    def check_parameters(self) -> None:
        """Record the problems in the names, values and ranges of the document's parameters."""
        for path, error in self.scope.errors:
            self._report_number_error(get_entry(self.document, path), path, error)
        for name, definition in self.scope.definitions.items():
            if message := describe_name_error(name):
                self.add_problem(["parameters", name], "bad-parameter", message)["parameter"] = name
            low, high, step = (
                self.read_number(literal, "parameters", name, key)
                if (literal := get_entry(definition, [key])) is not None
                else INVALID
                for key in ("min", "max", "step")
            )
            if low is not INVALID and high is not INVALID and low.value >= high.value:
                statement = (
                    f"the parameter {name} has the min {definition['min']}, "
                    f"which must be below its max, {definition['max']}."
                )
                self.add_problem(["parameters", name, "min"], "bad-parameter", statement)
            if step is not INVALID and step.value <= 0:
                statement = f"the parameter {name} has the step {definition['step']}, not above 0."
                self.add_problem(["parameters", name, "step"], "bad-parameter", statement)

    def _get_comma_role(self, literal: float | str) -> CommaRole:
        return self.comma if may_contain_comma(literal) else "unknown"

    def _read_expression(self, literal: float | str, path: DocumentPath) -> Number:
        # An invalid expression is not evaluated again either, but each use gets a problem.
        if literal not in self._expression_errors:
            self._expression_length += min(len(str(literal)), MAX_EXPRESSION_LENGTH)
            limits.EXPRESSION_CHARACTERS.check_count(
                self._expression_length, "The expressions have at least {} characters", path
            )
            try:
                number = self.scope.evaluate_literal(literal, self._get_comma_role(literal))
            except NumberError as error:
                self._expression_errors[literal] = error
            else:
                self._expression_values[literal] = number
                if not number.is_exact and path[:1] != ["parameters"]:
                    self.irrational_literals.append(str(literal))
                return number
        self._report_number_error(literal, path, self._expression_errors[literal])
        return INVALID

    def _report_number_error(
        self, literal: float | str, path: DocumentPath, error: NumberError
    ) -> None:
        if isinstance(error, UnboundParameterError):
            return
        subject = f"{describe_field(self.document, path)}, {quote_text(literal)},"
        if isinstance(error, UnknownNameError):
            for name in error.names:
                statement = f"{subject} {self.scope.describe_unknown_name(name, str(literal))}"
                problem = self.add_problem(path, "unknown-name", statement)
                problem["parameter"] = name
                if not describe_name_error(name):
                    problem["fixes"] = [self._suggester.get_fix(name)]
            return
        problem = self.add_problem(path, "bad-number", f"{subject} {error}.")
        if isinstance(error, CyclicDefinitionError):
            problem["code"], problem["parameter"] = "parameter-cycle", str(path[1])
        if isinstance(error, AmbiguousCommaError):
            problem["code"] = "ambiguous-number"
            problem["fixes"] = [
                {"label": f"Use {text}", "changes": [{"path": path, "value": text}]}
                for text in error.readings
            ]

    def read_probabilities(self, indices: Sequence[int]) -> tuple[fmpq, ...]:
        """Return the normalised probabilities of one action's transitions, given by `indices`."""
        transitions = self.document["transitions"]
        literals = tuple([transitions[index].get("probability") for index in indices])
        return self._distributions.get(literals) or self._read_distribution(
            literals,
            lambda position: ["transitions", indices[position], "probability"],
            ["transitions", indices[0]],
            f"the probabilities of {transitions[indices[0]].get('action') or 'the transitions'}",
        )

    def read_policy_weights(self, state: str) -> dict[str, fmpq]:
        """Return the normalised weights by action for `state`, which must be in the policy."""
        weights = self.document["policy"][state]
        actions, literals = list(weights), tuple(weights.values())
        probabilities = self._distributions.get(literals) or self._read_distribution(
            literals,
            lambda position: ["policy", state, actions[position]],
            ["policy", state],
            "the policy's weights",
        )
        return dict(zip(actions, probabilities, strict=True))

    def read_start_probabilities(self) -> dict[str, fmpq]:
        """Return the positive start probabilities by state, or {} if no state has a `start`."""
        states = self.document["states"]
        marks = {index: state.get("start", False) for index, state in enumerate(states)}
        literals = {
            index: None if mark is True else mark
            for index, mark in marks.items()
            if mark is not False
        }
        if not literals:
            return {}
        indices = list(literals)
        probabilities = self._read_distribution(
            tuple(literals.values()),
            lambda position: ["states", indices[position], "start"],
            ["states"],
            "the start probabilities",
        )
        return {
            states[index]["name"]: probability
            for index, probability in zip(literals, probabilities, strict=True)
            if probability
        }

    def _read_distribution(
        self,
        literals: tuple[float | str | None, ...],
        get_path: Callable[[int], DocumentPath],
        parent_path: DocumentPath,
        subject: str,
    ) -> tuple[fmpq, ...]:
        """Normalise `literals`. `get_path` maps a position in them to its path in the document."""
        problem_count, note_count = len(self.problems), len(self.notes)
        numbers = [
            None
            if entry is None
            else self._probabilities.get(entry) or self._read_probability(entry, get_path(position))
            for position, entry in enumerate(literals)
        ]
        if len(self.problems) > problem_count or id(INVALID) in map(id, numbers):
            return (INVALID.value,) * len(literals)
        distribution = normalize_distribution(numbers)
        if distribution.status != "valid":
            paths = list(map(get_path, range(len(literals))))
            self._report_sum(distribution, literals, paths, parent_path, subject)
        if None in literals and distribution.status != "invalid":
            for position, probability in enumerate(distribution.probabilities):
                if literals[position] is None and not probability:
                    field = describe_field(self.document, path := get_path(position))
                    statement = f"{field} is 0, because the others already add up to 1."
                    self.add_note(path, "nothing-left", statement)
        if distribution.status == "valid" and len(self.notes) == note_count:
            self._distributions[literals] = distribution.probabilities
        return distribution.probabilities

    def _read_probability(self, literal: float | str, path: DocumentPath) -> Number:
        number = self.read_number(literal, *path)
        if number.value < ZERO:
            value_text = self.scope.describe_value(literal, number.value)
            statement = (
                f"{describe_field(self.document, path)} is {value_text}, but cannot be negative."
            )
            self.add_problem(path, "negative-probability", statement)
        elif number is not INVALID:
            self._probabilities[literal] = number
        return number

    def _report_sum(
        self,
        distribution: Distribution,
        literals: Sequence[float | str | None],
        paths: list[DocumentPath],
        parent_path: DocumentPath,
        subject: str,
    ) -> None:
        sum_text = f"{subject} add up to {format_abbreviated(distribution.total)}"
        if distribution.status == "rounded":
            rescaled_text = format_list(
                [format_abbreviated(probability) for probability in distribution.probabilities]
            )
            self.add_note(
                parent_path,
                "rescaled",
                f"{sum_text}, as rounded numbers can. Using {rescaled_text}.",
            )
            return
        texts = [entry for entry in literals if entry is not None]
        if not all(map(is_plain_number, texts)):
            # Scaling would replace the expressions by numbers, so there is no fix.
            terms = format_list([quote_text(text) for text in texts])
            statement = f"{sum_text}, not 1{self.scope.describe_bindings(texts)}: they are {terms}."
            self.add_problem(parent_path, "bad-sum", statement)
            return
        problem = self.add_problem(parent_path, "bad-sum", f"{sum_text}, not 1.")
        changes: list[Change] = [
            {"path": path, "value": format_number(probability)}
            for path, probability in zip(paths, distribution.probabilities, strict=True)
        ]
        if distribution.total > 0:
            problem["fixes"] = [{"label": "Scale to 1", "changes": changes}]


def _infer_document_comma_role(document: Document) -> CommaRole:
    """Infer the role of a comma from string literals. JSON numbers always use a point."""
    rows: list[Any] = [*document["states"], *document["transitions"]]
    literals = {row.get(key) for key in ("probability", "reward", "start") for row in rows}
    # The editor's sliders write the discount and weights with a point, so only commas count there.
    policy = document.get("policy", {})
    slider_literals = {
        document["discount"],
        *(weight for row in policy.values() for weight in row.values()),
    }
    literals.update(entry for entry in slider_literals if "," in str(entry))
    return infer_comma_role(entry for entry in literals if isinstance(entry, str))
