"""Renames or substitutes a parameter in the `exercise` of a document."""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Literal, TypeAlias

from solver.diagnostics import DocumentPath, ModelError, make_diagnostic, quote_text
from solver.document.expressions.parser import replace_name, replace_name_at
from solver.document.expressions.tree import Name, walk_tree
from solver.document.literals import find_literal_names
from solver.document.paths import get_entry
from solver.document.schema import ConfiguredQuestion, Exercise
from solver.prism.properties import parse_property
from solver.prism.syntax import get_offset

# How a text refers to the parameter p: "1 - p", "It costs {p}.", "P>=p [F x]", or just "p".
Syntax: TypeAlias = Literal["expression", "template", "property", "name"]
Field: TypeAlias = tuple[DocumentPath, Syntax]


def rename_in_exercise(exercise: Exercise, name: str, new_name: str) -> Exercise:
    """Return a copy of `exercise` with `new_name` for the parameter `name`."""
    replacements: dict[Syntax, str] = {
        "expression": new_name,
        "template": f"{{{new_name}}}",
        "property": new_name,
        "name": new_name,
    }
    edited = _replace_uses(exercise, name, replacements)
    if "vary" in edited:
        edited["vary"] = {
            new_name if key == name else key: values for key, values in edited["vary"].items()
        }
    return edited


def substitute_in_exercise(
    exercise: Exercise, name: str, formula: str, value: str | None
) -> Exercise:
    """Return a copy of `exercise` that neither uses nor varies the parameter `name`.

    Args:
        exercise: The exercise, which is not modified.
        name: The parameter.
        formula: Its definition, which replaces it in expressions.
        value: Its value, which replaces it in other texts, or None if it is derived.

    Raises:
        ModelError: A question is about the parameter, or a text needs the `value` that it lacks.
    """
    replacements: dict[Syntax, str] = {"expression": formula}
    if value is not None:
        replacements |= {"template": value, "property": value}
    edited = _replace_uses(exercise, name, replacements)
    edited.get("vary", {}).pop(name, None)
    return edited


def is_used_in_exercise(exercise: Exercise, name: str) -> bool:
    """Return True if `exercise` uses or varies the parameter `name`."""
    return rename_in_exercise(exercise, name, f"{name}_") != exercise


def _replace_uses(exercise: Exercise, name: str, replacements: dict[Syntax, str]) -> Exercise:
    """Replace `name` in a copy, or raise ModelError at a use whose syntax has no replacement."""
    edited = deepcopy(exercise)
    for path, syntax in _iter_fields(exercise):
        if not isinstance(text := get_entry(exercise, path), str):
            continue
        new_text = _replace_in_text(text, syntax, name, replacements.get(syntax, "0"))
        if new_text != text and syntax not in replacements:
            full_path = ["exercise", *path]
            message = (
                f"The parameter {quote_text(name)} cannot be replaced by a number in "
                f"{quote_text('.'.join(map(str, full_path)))}. Edit the exercise first."
            )
            raise ModelError([make_diagnostic("bad-parameter", message, path=full_path)])
        get_entry(edited, path[:-1])[path[-1]] = new_text
    return edited


def _replace_in_text(text: str, syntax: Syntax, name: str, replacement: str) -> str:
    if syntax == "template":
        return text.replace(f"{{{name}}}", replacement)
    if syntax == "name":
        return replacement if text == name else text
    if syntax == "expression":
        return replace_name(text, name, replacement) if name in find_literal_names(text) else text
    for offset in sorted(_find_property_offsets(text, name), reverse=True):
        text = replace_name_at(text, offset, name, replacement)
    return text


def _find_property_offsets(text: str, name: str) -> set[int]:
    """Return the offsets of `name` in the property `text`. An invalid property has none."""
    with suppress(ModelError):
        parsed = parse_property(text)
        threshold = parsed.threshold.value if parsed.threshold else None
        trees = [threshold, *vars(parsed.path).values()]
        nodes = (node for tree in filter(None, trees) for node, _ in walk_tree(tree))
        names = (node.identifier for node in nodes if isinstance(node, Name))
        return {get_offset(token) for token in names if token == name}
    return set()


def _iter_fields(exercise: Exercise) -> Iterator[Field]:
    """Yield the fields of `exercise` that can use a parameter. Some may be absent."""
    yield ["draw", "description"], "template"
    for name, values in exercise.get("vary", {}).items():
        for index in range(len(values)):
            yield ["vary", name, index], "expression"
    for index, question in enumerate(exercise.get("questions", [])):
        for path, syntax in _iter_question_fields(question):
            yield ["questions", index, *path], syntax


def _iter_question_fields(question: ConfiguredQuestion) -> Iterator[Field]:
    yield ["prompt"], "template"
    yield ["property"], "property"
    yield ["parameter"], "name"
    yield ["alpha"], "expression"
    yield ["solution", "tolerance"], "expression"
    for index in range(len(question.get("choices", []))):
        yield ["choices", index], "template"
    mistakes = get_entry(question, ["solution", "mistakes"]) or []
    for keys in [(), *(("mistakes", index) for index in range(len(mistakes)))]:
        syntax: Syntax = "template" if question["kind"] == "choice" else "expression"
        yield ["solution", *keys, "answer"], syntax
        yield ["solution", *keys, "explanation"], "template"
