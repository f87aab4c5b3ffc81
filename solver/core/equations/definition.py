"""Formats a model as (S, A, P, R, γ), in LaTeX that needs amsmath and is valid KaTeX."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from flint import fmpq

from solver.core.equations.rule_formulas import format_rule_sections
from solver.core.equations.tex import MAX_TABLE_ROWS, format_tex_name, format_tex_rational
from solver.diagnostics import TooLargeError
from solver.model.graph import get_nonuniform_start
from solver.model.model import Model
from solver.type_errors import report_type_errors

MAX_LINES = 1000
# LaTeX does not break a formula between lines.
MAX_LINE_LENGTH = 64


@dataclass(frozen=True)
class Part:
    """A plain-text heading, and the LaTeX formulas to display under it."""

    heading: str
    formulas: tuple[str, ...]


@dataclass(frozen=True)
class Definition:
    """A model's formal definition in LaTeX: `parts` by heading, or `latex` as a whole."""

    parts: tuple[Part, ...]

    @property
    def latex(self) -> str:
        """All the parts, as a LaTeX fragment."""
        return "\n".join(
            f"\\paragraph{{{part.heading}}}\n"
            + "".join(f"\\[\n{formula}\n\\]\n" for formula in part.formulas)
            for part in self.parts
        )


@report_type_errors
def write_out(model: Model) -> Definition:
    r"""Format `model` as the tuple (S, A, P, R, γ) in LaTeX.

    R(s,a) is the expected reward, including the state reward R(s). A dot stands for an unnamed
    action. The LaTeX needs the package amsmath.

    Returns:
        The states, actions, normalised transition probabilities, expected rewards and discount.
        A model from rules has formulas instead of tables, whatever its size.

    Raises:
        ModelError: The model has more than 1,000 states or transitions.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("recycling-robot")["model"])
    >>> print(write_out(model).parts[1].formulas[0])
    \mathcal{S} = \{\text{high},\ \text{low}\}
    """
    if model.variables and "rules" in model.document:
        sections = format_rule_sections(model)
        parts = [Part(heading, tuple(formulas)) for heading, formulas in sections.items()]
        return _build_definition(model, parts)
    model = model.in_fractions
    line_count = max(len(model.graph.graph["probabilities"]), len(model.states))
    if line_count > MAX_LINES:
        raise TooLargeError.from_message(
            f"A model is written out for up to {MAX_LINES:,} states and transitions, "
            f"not {line_count:,}.",
            ["transitions"],
        )
    has_action_names = any(model.actions)
    reward_label = "rewards" if model.sign > 0 else "costs, to be minimised"
    parts = [
        Part("States", tuple(_format_states(model))),
        Part("Actions", tuple(_format_actions(model)) if has_action_names else ()),
        Part("Transitions", tuple(_format_transitions(model, has_action_names))),
        Part(f"Expected {reward_label}", tuple(_format_rewards(model, has_action_names))),
        Part("Discount", (rf"\gamma = {_format_number(model, model.mdp.discount)}",)),
    ]
    return _build_definition(model, parts)


def _build_definition(model: Model, parts: list[Part]) -> Definition:
    kind, actions = ("decision", r"\mathcal{A}, ") if any(model.actions) else ("reward", "")
    header = Part(f"A Markov {kind} process", (rf"(\mathcal{{S}}, {actions}P, R, \gamma)",))
    return Definition((header, *(part for part in parts if part.formulas)))


def _format_states(model: Model) -> Iterator[str]:
    yield _format_set(r"\mathcal{S}", model.states)
    starts = [state for state in model.states if model.graph.nodes[state]["start"]]
    for kind, states in ("start", starts), ("terminal", model.get_state_names(model.terminal)):
        if states:
            yield _format_set(rf"\mathcal{{S}}_\text{{{kind}}}", states)
    for state, probability in get_nonuniform_start(model.graph).items():
        yield rf"\Pr(S_0 = {format_tex_name(state)}) = {_format_number(model, probability)}"


def _format_actions(model: Model) -> list[str]:
    actions_by_state = {
        state: tuple(actions) for state, actions in model.by_action(list(model.actions)).items()
    }
    if len(action_sets := set(actions_by_state.values())) == 1:
        return [_format_set(r"\mathcal{A}", action_sets.pop())]
    return [
        _format_set(rf"\mathcal{{A}}({format_tex_name(state)})", actions)
        for state, actions in actions_by_state.items()
    ]


def _format_transitions(model: Model, has_action_names: bool) -> Iterator[str]:
    graph, condition = model.graph, "s,a" if has_action_names else "s"
    rows = [
        [
            *map(format_tex_name, pair[: 1 + has_action_names]),
            format_tex_name(target),
            _format_number(model, probability),
            _format_number(model, reward),
        ]
        for state in model.states
        for pair in graph[state]
        for target, edge in graph[pair].items()
        for probability, reward in edge["outcomes"]
    ]
    # If a transition has several rewards, each row is a joint probability of (s', r).
    is_joint = len(rows) > len(model.mdp.transitions.entries)
    probability_heading = rf"P(s', r \mid {condition})" if is_joint else rf"P(s' \mid {condition})"
    return _format_tables(
        [*condition.split(","), "s'", probability_heading, "r"], rows, numeric_column_count=2
    )


def _format_rewards(model: Model, has_action_names: bool) -> Iterator[str]:
    """Tabulate R(s,a), which includes the state reward R(s). A terminal has only R(s)."""
    mdp = model.mdp
    rows = [
        [
            format_tex_name(model.states[state]),
            *[format_tex_name(action)] * has_action_names,
            _format_number(model, reward),
        ]
        for state, action, reward in zip(mdp.row_states, model.actions, mdp.rewards, strict=True)
        if reward or not model.terminal[state]
    ]
    return _format_tables(
        ["s", "a", "R(s,a)"] if has_action_names else ["s", "R(s)"], rows, numeric_column_count=1
    )


def _format_number(model: Model, number: fmpq) -> str:
    return format_tex_rational(model.round_if_irrational(number))


def _format_tables(
    headings: list[str], rows: list[list[str]], numeric_column_count: int
) -> Iterator[str]:
    """Yield LaTeX arrays of `rows`, whose last `numeric_column_count` columns are numbers."""
    columns = "l" * (len(headings) - numeric_column_count) + "|" + "r" * numeric_column_count
    for start in range(0, len(rows), MAX_TABLE_ROWS):
        body = " \\\\\n".join(" & ".join(row) for row in rows[start : start + MAX_TABLE_ROWS])
        head = " & ".join(headings)
        yield f"\\begin{{array}}{{{columns}}}\n{head} \\\\ \\hline\n{body}\n\\end{{array}}"


def _format_set(symbol: str, names: Sequence[str]) -> str:
    lines = [r",\ ".join(map(format_tex_name, line)) for line in _wrap_names(names)]
    if len(lines) == 1:
        return rf"{symbol} = \{{{lines[0]}\}}"
    body = ", \\\\\n& ".join(lines)
    return f"\\begin{{aligned}}\n{symbol} = \\{{& {body}\\}}\n\\end{{aligned}}"


def _wrap_names(names: Iterable[str]) -> list[list[str]]:
    lines: list[list[str]] = []
    for name in names:
        if not lines or len(", ".join([*lines[-1], name])) > MAX_LINE_LENGTH:
            lines.append([])
        lines[-1].append(name)
    return lines
