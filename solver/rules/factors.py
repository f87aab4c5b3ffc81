"""Divides the dynamics into factors that are independent, given the state and the action.

The joint distribution of the next state is the product of the factors' distributions. Jack's two
locations are two factors, so its 21⁴ draws are enumerated as 2 · 21².
"""

from collections.abc import Iterator
from dataclasses import replace

import networkx as nx

from solver.document.expressions.tree import Expression, Name, Operation, find_names
from solver.rules.program import Program, Stage
from solver.rules.statements import Statement

# Splitting follows `let` lines, and could otherwise take exponential time.
MAX_SPLITS = 64

# A part of a sum, and the operators with their other operands that apply to it, innermost first.
Part = tuple[Expression, list[tuple[str, tuple[Expression, ...]]]]


def plan_factors(program: Program) -> list[list[Statement]]:
    """Return the statements of each factor in evaluation order. The first has no random variable.

    Every statement precedes the next random variable if it can, so that its inputs can be dropped
    and outcomes merged before the table grows again.
    """
    outputs = program.select_statements("next") + [
        replace(statement, arguments=(term,))
        for statement in program.select_statements("reward")
        for term in _split_sum(program, statement.arguments[0])
    ]
    random_statements = program.select_statements("random")
    names = [name for statement in outputs + random_statements for name in statement.used_names]
    lets = [
        statement
        for statement in program.find_dependencies(names)
        if statement.keyword == "let" and program.stages[statement.name] == Stage.RANDOM
    ]
    statements = random_statements + lets + outputs
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(len(statements)))
    indices = {statement.name: index for index, statement in enumerate(random_statements + lets)}
    for index, statement in enumerate(statements):
        graph.add_edges_from(
            (indices[name], index) for name in statement.used_names if name in indices
        )
    order = list(
        nx.lexicographical_topological_sort(graph, lambda index: index < len(random_statements))
    )
    factors: list[list[Statement]] = [[]]
    for component in sorted(nx.weakly_connected_components(graph), key=min):
        factor = [statements[index] for index in order if index in component]
        if factor[0].keyword == "random":
            factors.append(factor)
        else:
            factors[0] += factor
    return factors


def _split_sum(program: Program, reward: Expression) -> Iterator[Expression]:
    """Yield terms that add up to `reward`, each with as few random variables as possible."""
    stack: list[Part] = [(reward, [])]
    split_count = 0
    while stack:
        node, wrappers = stack.pop()
        split_count += 1
        is_coupling = split_count <= MAX_SPLITS and _count_random_variables(program, node) > 1
        if is_coupling and (parts := _split_node(program, node)):
            stack += ((part, [*wrapper, *wrappers]) for part, wrapper in reversed(parts))
            continue
        for operator, others in wrappers:
            node = Operation(operator, (node, *others))
        yield node


def _split_node(program: Program, node: Expression) -> list[Part]:
    """Return the parts of `node` in which it is linear, each with the operation to apply to it."""
    match node:
        case Name(name) if program.definitions[name].keyword == "let":
            return [(program.definitions[name].arguments[0], [])]
        case Operation("+", (left, right)):
            return [(left, []), (right, [])]
        case Operation("-", (left, right)):
            return [(left, []), (right, [("negate", ())])]
        case Operation("negate", (operand,)):
            return [(operand, [("negate", ())])]
        case Operation("*" | "/", (left, right)) if not _count_random_variables(program, right):
            return [(left, [(node.operator, (right,))])]
        case Operation("*", (left, right)) if not _count_random_variables(program, left):
            return [(right, [("*", (left,))])]
    return []


def _count_random_variables(program: Program, node: Expression) -> int:
    dependencies = program.find_dependencies(find_names(node))
    return sum(statement.keyword == "random" for statement in dependencies)
