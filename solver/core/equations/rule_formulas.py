"""Formats the sets and the dynamics of a model from rules as LaTeX formulas."""

from collections.abc import Iterator
from functools import reduce

from solver.core.equations.tex import format_tex_number, format_tex_rational
from solver.document.expressions.tree import Expression, Name, Operation
from solver.document.expressions.typesetting import format_tex
from solver.document.parameters import ParameterScope
from solver.model.model import Model
from solver.rules.program import Program, read_program
from solver.rules.statements import Statement

DISTRIBUTION_TEMPLATES = {
    "bernoulli": r"\operatorname{{Bernoulli}}\left({}\right)",
    "binomial": r"\operatorname{{Binomial}}\left({}, {}\right)",
    "uniform": r"\operatorname{{Uniform}}\left\{{{}, \dots, {}\right\}}",
    "poisson": r"\min\left(\operatorname{{Poisson}}\left({}\right), {}\right)",
}


def format_rule_sections(model: Model) -> dict[str, list[str]]:
    """Return the formulas that define `model`, by heading. A section can be empty."""
    program = read_program(model.document)
    scope = ParameterScope(model.document.get("parameters", {}))
    condition = "s, a" if program.select_statements("action") else "s"
    next_state = _format_tuple(program, "state", is_next=True)
    rewards = [statement.arguments[0] for statement in program.select_statements("reward")]
    return {
        "Parameters": [
            f"{format_tex(Name(name))} = {format_tex_rational(number.value)}"
            for name, number in scope.numbers.items()
        ],
        "States": list(_format_states(program)),
        "Actions": list(_format_actions(program)),
        "Random and auxiliary variables": [
            _format_definition(statement)
            for statement in program.select_statements("random", "let")
        ],
        "Transitions": [
            *_format_dynamics(program),
            rf"P(s' \mid {condition}) = \Pr\left({next_state} = s' \mid {condition}\right)",
        ],
        "Expected rewards" if model.sign > 0 else "Expected costs, to be minimised": [
            rf"R({condition}) = \mathbb{{E}}\left[{_format_sum(rewards)}\right]"
        ],
        "Discount": [rf"\gamma = {format_tex_number(f'{model.discount:.15g}')}"],
    }


def _format_states(program: Program) -> Iterator[str]:
    domains = r" \times ".join(map(_format_domain, program.select_statements("state")))
    yield rf"s = {_format_tuple(program, 'state')} \in \mathcal{{S}} = {domains}"
    for keyword in "start", "terminal":
        if conditions := [entry.arguments[0] for entry in program.select_statements(keyword)]:
            condition = r" \lor ".join(map(format_tex, conditions))
            yield rf"\mathcal{{S}}_\text{{{keyword}}} = \left\{{s : {condition}\right\}}"


def _format_actions(program: Program) -> Iterator[str]:
    conditions = [
        rf"{format_tex(Name(entry.name))} \in {_format_domain(entry)}"
        if entry.keyword == "action"
        else format_tex(entry.arguments[0])
        for entry in program.select_statements("action", "require")
    ]
    if program.select_statements("action"):
        body = r",\ ".join(conditions)
        yield rf"\mathcal{{A}}(s) = \left\{{{_format_tuple(program, 'action')} : {body}\right\}}"


def _format_dynamics(program: Program) -> Iterator[str]:
    formulas = {entry.name: entry.arguments[0] for entry in program.select_statements("next")}
    for statement in program.select_statements("state"):
        name = Name(statement.name)
        yield f"{format_tex(name)}' = {format_tex(formulas.get(statement.name, name))}"


def _format_definition(statement: Statement) -> str:
    name, arguments = format_tex(Name(statement.name)), list(map(format_tex, statement.arguments))
    if statement.form == "formula":
        return f"{name} = {arguments[0]}"
    if statement.form != "table":
        return rf"{name} \sim {DISTRIBUTION_TEMPLATES[statement.form].format(*arguments)}"
    cases = (
        rf"{value} & \text{{with probability }} {probability}"
        for value, probability in zip(arguments[::2], arguments[1::2], strict=True)
    )
    return f"{name} = \\begin{{cases}}\n" + " \\\\\n".join(cases) + "\n\\end{cases}"


def _format_domain(statement: Statement) -> str:
    separator = r", \dots, " if statement.form == "range" else ", "
    return rf"\left\{{{separator.join(map(format_tex, statement.arguments))}\right\}}"


def _format_tuple(program: Program, keyword: str, is_next: bool = False) -> str:
    statements = program.select_statements(keyword)
    names = [format_tex(Name(statement.name)) + "'" * is_next for statement in statements]
    return f"({', '.join(names)})" if names[1:] else names[0]


def _format_sum(terms: list[Expression]) -> str:
    # Each term is formatted apart, since a tree of hundreds of terms would be too deep.
    def append_term(text: str, term: Expression) -> str:
        is_negated = isinstance(term, Operation) and term.operator == "negate"
        operand = term.operands[0] if isinstance(term, Operation) and is_negated else term
        return text + format_tex(Operation("-" if is_negated else "+", (Name("x"), operand)))[1:]

    return reduce(append_term, terms[1:], format_tex(terms[0])) if terms else "0"
