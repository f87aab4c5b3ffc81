"""Resolves the names of expressions, checks their types, and expands formulas.

PRISM's `int` and `double` are one type here, since arithmetic is exact. Where an integer is
required, the value is checked instead.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal, TypeAlias

from solver.diagnostics import Span, format_list, quote_text
from solver.document.expressions.evaluation import COMPARATORS
from solver.document.expressions.tree import Constant, Expression, Name, Operation
from solver.prism.syntax import FALSE, TRUE, SourceError, get_span

# Parameters and the names of rules are "any": they are true where they are not 0.
ValueType: TypeAlias = Literal["bool", "number", "any"]

# Binding and evaluation recurse up to four times for each level.
MAX_DEPTH = 150
MAX_SUGGESTED_NAMES = 500
TYPE_NAMES = {"bool": "a condition", "number": "a number"}
BOOLEAN_OPERATORS = ("and", "or", "not", "<=>")
PARTIAL_OPERATORS = ("/", "^", "mod", "log")
SOURCE_SYMBOLS = {"and": "&", "or": "|", "not": "!", "negate": "-", "==": "=", "if": "? :"}


@dataclass(frozen=True, eq=False)
class Term:
    """A checked expression. A `Binder` returns one object for equal expressions.

    Attributes:
        tree: What to evaluate. A formula is a name in the binder's `formulas`.
        type: The type of its value.
        names: The variables and constants that it reads, also through formulas.
        depth: Its depth, with formulas expanded.
        is_partial: True if it can be undefined, as a division can.
        conjuncts: Its two operands, if it is a conjunction.
    """

    tree: Expression
    type: ValueType
    names: frozenset[str] = frozenset()
    depth: int = 0
    is_partial: bool = False
    conjuncts: tuple["Term", ...] = ()

    def iter_conjuncts(self) -> Iterator["Term"]:
        """Yield the distinct terms whose conjunction this is, from left to right."""
        stack, visited = [self], set()
        while stack:
            if (term := stack.pop()) not in visited:
                visited.add(term)
                stack += reversed(term.conjuncts)
                if not term.conjuncts:
                    yield term


class Binder:
    """Converts expressions to terms.

    Attributes:
        types: The type of each variable and constant.
        definitions: The expression of each formula and label.
        list_states: Returns the states whose quoted names are labels, for the message of an error.
        formulas: The term of each formula that has been expanded, by its name in trees.
        node_count: The number of tree nodes that have been bound.
    """

    def __init__(
        self,
        types: Mapping[str, ValueType],
        definitions: Mapping[str, Expression],
        list_states: Callable[[], Sequence[str]] = tuple,
    ) -> None:
        self.types, self.definitions, self.list_states = types, definitions, list_states
        self.formulas: dict[str, Term] = {}
        self.node_count = 0
        self._terms: dict[object, Term] = {}
        self._expansions: dict[tuple[str, int], Term] = {}
        self._expansion_stack: list[str] = []
        self._renaming: Mapping[str, str] = {}
        self._renaming_index = 0
        self._span: Span | None = None

    def set_renaming(self, renaming: Mapping[str, str]) -> None:
        """Apply `renaming` from now on. As in PRISM, it also applies inside formulas."""
        if renaming != self._renaming:
            self._renaming, self._renaming_index = renaming, self._renaming_index + 1

    def bind_expression(
        self, expression: Expression, expected: ValueType, role: str, span: Span | None = None
    ) -> Term:
        """Return the term of `expression`, which is the `role` of the declaration at `span`.

        Raises:
            SourceError: A name is unknown, a formula uses itself, or a type is wrong.
        """
        self._span = span
        self._expansion_stack.clear()
        return self._convert_term(self._bind_node(expression, 0), expected, role)

    def _bind_node(self, node: Expression, depth: int) -> Term:
        self.node_count += 1
        self._check_depth(depth)
        if isinstance(node, Constant):
            if node.text not in self._terms:
                is_boolean = node.text in (TRUE.text, FALSE.text)
                self._terms[node.text] = Term(node, "bool" if is_boolean else "number")
            return self._terms[node.text]
        if isinstance(node, Name):
            if node.identifier in self.definitions:
                return self._expand_formula(node.identifier, depth)
            return self._bind_name(node.identifier)
        operands = [self._bind_node(operand, depth + 1) for operand in node.operands]
        key = (str(node.operator), *operands)
        if key not in self._terms:
            self._terms[key] = self._bind_operation(str(node.operator), operands)
        return self._terms[key]

    def _bind_name(self, token: str) -> Term:
        name = str(self._renaming.get(token, token))
        if name not in self.types:
            raise SourceError(self._describe_unknown_name(name), get_span(token) or self._span)
        if (name,) not in self._terms:
            self._terms[name,] = Term(Name(name), self.types[name], frozenset([name]))
        return self._terms[name,]

    def _expand_formula(self, name: str, depth: int) -> Term:
        key = str(name), self._renaming_index
        if key in self._expansions:
            return self._expansions[key]
        if key[0] in self._expansion_stack:
            cycle = " → ".join([*self._expansion_stack[self._expansion_stack.index(name) :], name])
            raise SourceError(f"a formula depends on itself: {cycle}.", get_span(name))
        self._expansion_stack.append(key[0])
        body = self._bind_node(self.definitions[name], depth + 1)
        self._expansion_stack.pop()
        if body not in self._terms:
            # A name, so that the formula is evaluated once however often it is used.
            tree = Name(f"#{len(self.formulas)}")
            self.formulas[tree.identifier] = body
            self._terms[body] = Term(
                tree, body.type, body.names, body.depth + 1, body.is_partial, body.conjuncts
            )
        self._expansions[key] = self._terms[body]
        return self._terms[body]

    def _bind_operation(self, operator: str, operands: list[Term]) -> Term:
        expected: list[ValueType] = ["number"] * len(operands)
        result: ValueType = "bool" if operator in COMPARATORS else "number"
        if operator in BOOLEAN_OPERATORS:
            expected, result = ["bool"] * len(operands), "bool"
        elif operator in ("==", "!=", "if"):
            has_boolean = any(term.type == "bool" for term in operands[-2:])
            expected[-2:] = ["bool", "bool"] if has_boolean else ["number", "number"]
            if operator == "if":
                expected[0], result = "bool", expected[-1]
        role = f"an operand of “{SOURCE_SYMBOLS.get(operator, operator)}”"
        operands = [
            self._convert_term(term, value_type, role)
            for term, value_type in zip(operands, expected, strict=True)
        ]
        depth = 1 + max(term.depth for term in operands)
        self._check_depth(depth)
        return Term(
            _build_tree(operator, operands),
            result,
            operands[0].names.union(*(term.names for term in operands[1:])),
            depth,
            operator in PARTIAL_OPERATORS or any(term.is_partial for term in operands),
            tuple(operands) if operator == "and" else (),
        )

    def _convert_term(self, term: Term, expected: ValueType, role: str) -> Term:
        if term.type == "any" and expected == "bool":
            tree = Operation("!=", (term.tree, FALSE))
            return Term(tree, "bool", term.names, term.depth + 1, term.is_partial)
        if "any" not in (term.type, expected) and term.type != expected:
            message = f"{role} must be {TYPE_NAMES[expected]}, but it is {TYPE_NAMES[term.type]}."
            raise SourceError(message, self._span)
        return term

    def _check_depth(self, depth: int) -> None:
        if depth > MAX_DEPTH:
            message = f"an expression nests over {MAX_DEPTH} operations and formulas, the limit."
            raise SourceError(message, self._span)

    def _describe_unknown_name(self, name: str) -> str:
        names = list({**self.definitions, **self.types})
        quoted_states = [f'"{state}"' for state in self.list_states()[:MAX_SUGGESTED_NAMES]]
        # Quotes are ignored in the comparison, since the user may have omitted them.
        candidates = {
            entry.strip('"')[:100]: entry for entry in quoted_states + names[:MAX_SUGGESTED_NAMES]
        }
        matches = get_close_matches(name.strip('"')[:100], candidates, n=1)
        match = candidates[matches[0]] if matches else ""
        suggestion = match if match.startswith('"') else quote_text(match)
        hint = f" Did you mean {suggestion}?" if match else ""
        if name.startswith('"'):
            labels = format_list([entry for entry in names if entry.startswith('"')])
            hint = hint or f" Its labels are {labels}."
            kind = "label or state" if quoted_states else "label"
            return f"the model has no {kind} {quote_text(name[1:-1])}.{hint}"
        return f"{quote_text(name)} is not a variable, a constant or a formula.{hint}"


def _build_tree(operator: str, operands: list[Term]) -> Expression:
    """Conditions are 0 or 1, so arithmetic can replace most branching, which is slower."""
    trees = tuple(term.tree for term in operands)
    if operator == "not":
        return Operation("==", (*trees, FALSE))
    if operator in ("and", "or") and not operands[1].is_partial:
        return Operation("min" if operator == "and" else "max", trees)
    return Operation("==" if operator == "<=>" else operator, trees)
