"""Edits of a document's parameters that leave the model's numbers unchanged."""

from copy import deepcopy
from itertools import count
from typing import Any, Literal

from flint import fmpq

from solver.diagnostics import DocumentPath, ModelError, make_diagnostic, quote_text
from solver.document.expressions.parser import replace_name, replace_name_at
from solver.document.expressions.typesetting import format_source
from solver.document.literals import (
    find_literal_names,
    find_used_names,
    is_literal_path,
    is_plain_number,
    iter_text_literals,
    parse_text,
)
from solver.document.numbers import Number, format_number
from solver.document.overrides import make_unknown_parameter_problem
from solver.document.parameters import describe_name_error
from solver.document.paths import get_entry
from solver.document.reader import INVALID, DocumentReader
from solver.document.schema import Document, GridRewards, Parameter
from solver.document.suggestions import compute_range_bound, is_probability_path, make_parameter
from solver.generators import find_parameter_uses
from solver.grids import expanded
from solver.grids.probabilities import format_multiple
from solver.grids.settings import DEFAULT_REWARDS
from solver.parameters.exercise_edits import (
    is_used_in_exercise,
    rename_in_exercise,
    substitute_in_exercise,
)
from solver.prism.parameters import extract_constants, inline_parameters
from solver.prism.program import read_program

DEFAULT_NAMES = {"discount": "γ", "probability": "p", "start": "p", "slip": "slip"}


def rename_parameter(document: Document, name: str, new_name: str) -> Document:
    """Return a copy of `document` with `new_name` for the parameter `name`, in all its uses.

    Raises:
        ModelError: `name` is not a parameter, or `new_name` is invalid or already in use, or the
            rules have a syntax error.
    """
    _check_declared(document, name)
    if new_name == name:
        return document
    _check_new_name(document, new_name)
    renamed = _replace_uses(document, name, new_name)
    if "prism" in renamed:
        # The new name must not be that of a variable or a formula.
        read_program(renamed["prism"])
    if "exercise" in renamed:
        renamed["exercise"] = rename_in_exercise(renamed["exercise"], name, new_name)
    renamed["parameters"] = {
        new_name if key == name else key: entry for key, entry in renamed["parameters"].items()
    }
    return renamed


def delete_parameter(document: Document, name: str) -> Document:
    """Return a copy of `document` without the parameter `name`, with its value in all its uses.

    A derived parameter is replaced by its formula, so its uses still follow the other parameters.

    Raises:
        ModelError: `name` is not a parameter, or it is in use and has no valid value, or the rules
            have a syntax error, or the exercise has a use that no number can replace.
    """
    _check_declared(document, name)
    edited = deepcopy(document)
    del edited["parameters"][name]
    if name in find_used_names(edited):
        # A PRISM constant keeps its name, and gets its value in its declaration.
        source = document.copy()
        is_prism = source.pop("prism", None) is not None
        edited = _replace_uses(source, name, _format_definition(document, name)[0])
        if is_prism:
            edited["prism"] = inline_parameters(document, [name])
        del edited["parameters"][name]
    if is_used_in_exercise(document.get("exercise", {}), name):
        formula, value = _format_definition(document, name)
        edited["exercise"] = substitute_in_exercise(document["exercise"], name, formula, value)
    if not edited["parameters"]:
        del edited["parameters"]
    return edited


def extract_parameter(
    document: Document, path: DocumentPath, name: str | None = None
) -> tuple[Document, str]:
    """Replace the number at `path` by a new parameter with that value, and a suitable range.

    The other probabilities of a distribution become multiples of 1 − p, so that the model is valid
    over the whole range.

    Args:
        document: The document, which is not modified.
        path: The location of the number, such as `["transitions", 0, "reward"]`, or
            `["prism", NAME]` for a constant of PRISM text, which keeps its name.
        name: The parameter's name. The default is an unused one that suits the number.

    Returns:
        The edited document, and the parameter's name.

    Raises:
        ModelError: `path` is not that of a valid number, or `name` is invalid or already in use.
    """
    if "prism" in document and path[:1] == ["prism"]:
        return _extract_constant(document, path)
    edited = deepcopy(document)
    container = _find_container(edited, path)
    name = _choose_name(document, path) if name is None else name
    _check_new_name(document, name)
    reader = DocumentReader(document)
    reader.check_parameters()
    literal = get_entry(edited, path)
    distribution = _read_distribution(reader, path)
    number = (
        Number(distribution.pop(tuple(path)))
        if distribution
        else reader.read_number(literal or 0, *path)
    )
    if reader.problems:
        raise ModelError(reader.problems)
    if literal is not None and not is_plain_number(literal):
        definition: Parameter = {"value": literal}
    else:
        definition = _define_parameter(number.value, path)
        _assign_complement(edited, distribution, name)
    container[path[-1]] = name
    edited["parameters"] = {**document.get("parameters", {}), name: definition}
    if path[0] == "grid":
        edited = expanded({**edited, "states": [], "transitions": []})
    return edited, name


def _extract_constant(document: Document, path: DocumentPath) -> tuple[Document, str]:
    name = str(path[-1])
    edited = extract_constants(document, [name])
    if edited is document:
        message = f"{quote_text(name)} is not a constant whose value is a number in the PRISM text."
        raise ModelError([make_diagnostic("bad-path", message, path=["path"])])
    return edited, name


def _check_declared(document: Document, name: str) -> None:
    if name not in document.get("parameters", {}):
        raise ModelError([make_unknown_parameter_problem(document, name)])


def _replace_uses(document: Document, name: str, replacement: str) -> Document:
    """Return a copy of `document` with the expression `replacement` for each use of `name`."""
    edited = deepcopy(document)
    edited_texts: dict[str, str] = {}
    for path, text in iter_text_literals(document):
        if name in find_literal_names(text):
            if text not in edited_texts:
                edited_texts[text] = replace_name(text, name, replacement)
            get_entry(edited, path[:-1])[path[-1]] = edited_texts[text]
    for used_name, offset in reversed(find_parameter_uses(document)):
        if used_name == name:
            key: Literal["rules", "prism"] = "prism" if "prism" in edited else "rules"
            edited[key] = replace_name_at(edited[key], offset, name, replacement)
    return edited


def _format_definition(document: Document, name: str) -> tuple[str, str | None]:
    """Return the formula of `name`, valid in any expression, and its value unless it is derived."""
    reader = DocumentReader(document)
    reader.check_parameters()
    number = reader.scope.numbers.get(name, INVALID)
    if number is INVALID:
        message = (
            f"The parameter {quote_text(name)} has no valid value to replace its uses. "
            "Correct its value, and then delete it."
        )
        raise ModelError([make_diagnostic("bad-parameter", message, path=["parameters", name])])
    literal = document["parameters"][name]["value"]
    value = None if number.is_parametric else format_number(number.value)
    # A decimal point would change how the document's decimal commas are read.
    if reader.comma == "decimal" and is_plain_number(literal):
        return str(number.value), value
    return format_source(parse_text(str(literal), "decimal")), value


def _find_container(document: Document, path: DocumentPath) -> Any:
    """Return the object that holds the number at `path`, which may be omitted from it."""
    if path[:2] == ["grid", "rewards"] and "grid" in document:
        document["grid"].setdefault("rewards", {})
    container = get_entry(document, path[:-1]) if is_literal_path(path) else None
    is_generated = "grid" in document and path[:1] in (["states"], ["transitions"])
    entry = get_entry(document, path)
    is_omitted = path[-1:] in (["reward"], ["probability"], ["slip"]) or (
        path[1:2] == ["rewards"] and path[-1] in GridRewards.__annotations__
    )
    is_number = isinstance(entry, int | float | str) and not isinstance(entry, bool)
    if (
        is_generated
        or not (is_number or (is_omitted and isinstance(container, dict)))
        or container is None
    ):
        message = f"{quote_text('.'.join(map(str, path)))} is not an editable number of the model."
        raise ModelError([make_diagnostic("bad-path", message, path=["path"])])
    if entry is None and path[:2] == ["grid", "rewards"]:
        container[path[-1]] = DEFAULT_REWARDS.get(str(path[-1]), container.get("step", 0))
    return container


def _read_distribution(reader: DocumentReader, path: DocumentPath) -> dict[tuple[Any, ...], fmpq]:
    """Return the probabilities, by path, of the distribution that contains `path`, if any."""
    match path:
        case ["policy", str(state), _]:
            weights = reader.read_policy_weights(state)
            return {("policy", state, action): weight for action, weight in weights.items()}
        case ["transitions", int(index), "probability"]:
            pairs = [(row["from"], row.get("action", "")) for row in reader.document["transitions"]]
            indices = [other for other, pair in enumerate(pairs) if pair == pairs[index]]
            paths = [("transitions", other, "probability") for other in indices]
            return dict(zip(paths, reader.read_probabilities(indices), strict=True))
        case ["states", int(), "start"]:
            probabilities = reader.read_start_probabilities()
            return {
                ("states", index, "start"): probabilities.get(state["name"], fmpq(0))
                for index, state in enumerate(reader.document["states"])
                if state.get("start", False) is not False
            }
    return {}


def _assign_complement(document: Document, others: dict[tuple[Any, ...], fmpq], name: str) -> None:
    """Divide 1 − `name` among the `others` of a distribution, in their current proportions."""
    literals = {path: get_entry(document, path) for path in others}
    # An omitted probability, or a start of `true`, takes the remainder by itself.
    if any(
        entry is None or entry is True or not is_plain_number(entry) for entry in literals.values()
    ):
        return
    total = sum(others.values(), fmpq(0))
    for path, probability in others.items():
        if ratio := probability / total if total else fmpq(1, len(others)):
            complement = f"1 - {name}"
            text = (
                complement
                if ratio == 1
                else format_multiple(complement, int(ratio.p), int(ratio.q))
            )
            get_entry(document, path[:-1])[path[-1]] = text


def _define_parameter(value: fmpq, path: DocumentPath) -> Parameter:
    if is_probability_path(path):
        return make_parameter(value, fmpq(0), fmpq(1))
    bound = compute_range_bound(max(abs(value), fmpq(1, 2)))
    return make_parameter(value, -bound, bound)


def _choose_name(document: Document, path: DocumentPath) -> str:
    stem = "π" if path[0] == "policy" else DEFAULT_NAMES.get(str(path[-1]), "r")
    used_names = _find_used_names(document)
    candidates = (stem if index == 1 else f"{stem}{index}" for index in count(1))
    return next(name for name in candidates if name not in used_names)


def _check_new_name(document: Document, name: str) -> None:
    message = describe_name_error(name)
    if name in _find_used_names(document):
        message = f"The model already uses the name {quote_text(name)}."
    if message:
        raise ModelError([make_diagnostic("bad-parameter", message, path=["parameters", name])])


def _find_used_names(document: Document) -> set[str]:
    return {*find_used_names(document), *document.get("parameters", {})}
