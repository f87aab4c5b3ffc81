"""Parses Cassandra's format into a document: the MDP, or the underlying MDP of a POMDP."""

from collections import Counter
from collections.abc import Collection
from operator import itemgetter

from flint import fmpq

from solver import limits
from solver.diagnostics import Diagnostic, ModelError, format_list, make_diagnostic, quote_text
from solver.document.distributions import convert_to_start_marks, normalize_distribution
from solver.document.numbers import read_number
from solver.document.schema import State, Transition
from solver.formats.cassandra.statements import Statement, StatementError, split_statements
from solver.formats.cassandra.tables import (
    Axis,
    ProbabilityTable,
    RewardTable,
    Row,
    build_sparse_row,
    check_entry_count,
    validate_numbers,
)
from solver.formats.decoding import decode_source_text
from solver.formats.results import ParseResult, create_document
from solver.formats.serialization import format_literal
from solver.formats.syntax_errors import SyntaxErrorCollector, make_syntax_error


def parse_cassandra(data: bytes) -> ParseResult:
    """Parse a .mdp or .pomdp file. A later entry replaces an earlier one.

    An action without transitions in a state is unavailable there. A nonzero reward that names such
    a state is an error, because it would be lost.
    """
    statements = split_statements(decode_source_text(data))
    builder = DocumentBuilder(statements)
    # `reset` copies the start distribution, wherever the file gives it.
    for statement in sorted(statements, key=lambda statement: statement.keyword != "start"):
        try:
            builder.apply_statement(statement)
        except StatementError as error:
            builder.errors.add(statement.line, str(error))
    builder.errors.raise_if_any()
    return builder.build_result()


class DocumentBuilder:
    """Accumulates the statements of a file, and builds its document."""

    def __init__(self, statements: list[Statement]) -> None:
        self.errors = SyntaxErrorCollector()
        self.notes: list[Diagnostic] = []
        self.states = self._parse_axis(statements, "states")
        self.actions = self._parse_axis(statements, "actions")
        self.observations = self._parse_axis(statements, "observations")
        for axis in (self.states, self.actions):
            if not axis:
                self.errors.append(
                    make_diagnostic("bad-file", f"The file must list its “{axis.kind}:”.")
                )
        self.errors.raise_if_any()
        self.document = create_document([], [])
        self.start: Row = {}
        self._uniform_row = self._build_uniform_row(range(len(self.states)))
        self.T = ProbabilityTable(self.actions, self.states, self.states)
        self.O = ProbabilityTable(self.actions, self.states, self.observations)
        self.R = RewardTable(self.actions, self.states, self.observations)

    def apply_statement(self, statement: Statement) -> None:
        words = statement.fields + statement.words
        match statement.keyword:
            case "discount":
                self.document["discount"] = validate_numbers(words, 1)[0]
            case "values":
                kind = " ".join(words).lower().removesuffix("s")
                if kind not in ("reward", "cost"):
                    raise StatementError("“values:” must be reward or cost.")
                self.document["objective"] = "max" if kind == "reward" else "min"
            case "start":
                self.start = self._parse_start(words)
            case "t":
                self.T.apply_statement(statement, self.start or self._uniform_row)
            case "o" if self.observations:
                self.O.apply_statement(statement, {})
            case "r":
                self.R.apply_statement(statement)
            case "o":
                raise StatementError("“O:” needs a line of “observations:”.")
            case keyword if keyword not in ("states", "actions", "observations"):
                raise StatementError(f"{quote_text(keyword + ':')} is not an entry of this format.")

    def build_result(self) -> ParseResult:
        self._check_observation_term_count()
        line_numbers, pairs = [], set()
        for action, state in sorted(self.T.rows, key=itemgetter(1, 0)):
            if transitions := self._build_transitions(action, state):
                self.document["transitions"] += transitions
                line_numbers += [self.T.line_numbers[action, state]] * len(transitions)
                pairs.add((action, state))
        self._check_rewards_have_transitions(pairs)
        marks = convert_to_start_marks(self.start)
        for index, name in enumerate(self.states.names):
            entry: State = (
                {"name": name, "start": marks[index]} if index in marks else {"name": name}
            )
            self.document["states"].append(entry)
        self._add_conversion_notes(pairs)
        return ParseResult(self.document, self.notes, line_numbers=line_numbers)

    def _parse_axis(self, statements: list[Statement], kind: str) -> Axis:
        declarations = [statement for statement in statements if statement.keyword == kind]
        if not declarations:
            return Axis(kind, [])
        line, names = declarations[-1].line, declarations[-1].fields + declarations[-1].words
        is_count = len(names) == 1 and names[0].isdecimal()
        if (float(names[0]) if is_count else len(names)) > (max_count := limits.STATES.most):
            raise limits.STATES.make_error(f"Line {line}: the limit is {max_count:,} {kind}.")
        if declarations[1:]:
            self.errors.add(line, f"the {kind} were already listed on line {declarations[0].line}.")
        elif len(set(names)) < len(names):
            self.errors.add(line, f"two of the {kind} have the same name.")
        return Axis(kind, [str(index) for index in range(int(names[0]))] if is_count else names)

    def _parse_start(self, words: list[str]) -> Row:
        states, first_word = self.states, "".join(words[:1]).lower()
        if first_word == "uniform" and len(words) == 1:
            return {}
        if first_word in ("include", "exclude") and first_word not in states:
            named_indices = {index for word in words[1:] for index in states.select_indices(word)}
            is_included = first_word == "include"
            indices = named_indices if is_included else set(range(len(states))) - named_indices
            if not indices:
                raise StatementError(f"“start {first_word}:” leaves no start state.")
            return self._build_uniform_row(indices)
        if len(words) == 1 and (words[0] in states or len(states) > 1):
            return self._build_uniform_row(states.select_indices(words[0]))
        if words and all(word in states and word[0].isalpha() for word in words):
            return self._build_uniform_row(
                [index for word in words for index in states.select_indices(word)]
            )
        if not (row := build_sparse_row(validate_numbers(words, len(states)))):
            raise StatementError("the start probabilities add up to 0, not 1.")
        return row

    @staticmethod
    def _build_uniform_row(indices: Collection[int]) -> Row:
        return dict.fromkeys(indices, f"1/{len(indices)}")

    def _build_transitions(self, action: int, state: int) -> list[Transition]:
        transitions, names = [], self.states.names
        get_reward = self._average_reward if self.R.depends_on_observations else self.R.get_reward
        for target, probability in sorted(self.T.rows[action, state].items()):
            if not read_number(probability).value:
                continue
            transition: Transition = {
                "from": names[state],
                "action": self.actions.names[action],
                "to": names[target],
                "probability": probability,
            }
            if read_number(reward := get_reward(action, state, target)).value:
                transition["reward"] = reward
            transitions.append(transition)
        return transitions

    def _average_reward(self, action: int, state: int, target: int) -> str:
        """Return r(s,a,s') = Σ_o O(o|a,s') · R(a,s,s',o)."""
        row = self.O.rows.get((action, target), {})
        distribution = normalize_distribution(
            [read_number(probability) for probability in row.values()]
        )
        if distribution.status == "invalid":
            line = self.O.line_numbers.get((action, target))
            message = (
                f"Rewards depend on observations, but those of {self.actions.names[action]} in "
                f"{self.states.names[target]} add up to {format_literal(distribution.total)}, "
                "not 1."
            )
            raise ModelError(
                [make_syntax_error(line, message) if line else make_diagnostic("bad-file", message)]
            )
        rewards = (
            read_number(self.R.get_reward(action, state, target, observation)).value
            for observation in row
        )
        return format_literal(
            sum(
                (p * r for p, r in zip(distribution.probabilities, rewards, strict=True)),
                fmpq(0),
            )
        )

    def _check_rewards_have_transitions(self, pairs: set[tuple[int, int]]) -> None:
        """Raise ModelError if a reward would be lost, as its (action, state) is not in `pairs`."""
        sources = {state for _, state in pairs}
        for (action, state), line in self.R.line_numbers.items():
            if state not in sources or (action is not None and (action, state) not in pairs):
                name = self.states.names[state]
                message = f"this reward would be lost: no “T:” entry leaves {name} by its action."
                self.errors.add(line, message)
        self.errors.raise_if_any()

    def _check_observation_term_count(self) -> None:
        term_counts = (
            len(self.O.rows.get((a, target), ()))
            for (a, _), row in self.T.rows.items()
            for target in row
        )
        if self.R.depends_on_observations:
            check_entry_count(sum(term_counts), "Averaging rewards over observations takes")

    def _add_conversion_notes(self, pairs: set[tuple[int, int]]) -> None:
        if self.observations:
            message = "This is a POMDP. Its observations were dropped, leaving the underlying MDP."
            averaging_suffix = (
                " Rewards that depend on them were averaged." * self.R.depends_on_observations
            )
            self.notes.append(make_diagnostic("observations-dropped", message + averaging_suffix))
        action_counts = Counter(state for _, state in pairs)
        if incomplete_states := [
            name
            for state, name in enumerate(self.states.names)
            if action_counts[state] < len(self.actions)
        ]:
            message = (
                f"In {format_list(incomplete_states)}, some actions have no transitions. "
                "They were left out there, with their rewards."
            )
            self.notes.append(make_diagnostic("missing-actions", message, incomplete_states))
