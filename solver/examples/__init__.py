"""The example gallery: models from textbooks and from applications."""

import tomllib
from functools import cache
from importlib.resources import files

from typing_extensions import TypedDict

from solver.document.schema import Document
from solver.document.validation import parse_json, validate_document


class ExampleSummary(TypedDict):
    """An example's metadata.

    `description` is the first paragraph of the model's description. `view` is the query string of
    the initial view, or empty.
    """

    name: str
    title: str
    description: str
    source: str
    group: str
    view: str


class Example(ExampleSummary):
    model: Document


@cache
def list_examples() -> list[ExampleSummary]:
    """Return the metadata of every example, in gallery order."""
    return [_build_summary(name, load_example_document(name)) for name in _load_index()]


def example(name: str) -> Example:
    """Return an example's metadata and document.

    A grid world is stored as its specification only, and is expanded here. Rules are not.

    Args:
        name: The example's identifier, such as "student-mdp".

    Returns:
        The metadata, with the document under "model".

    Raises:
        KeyError: If no example has this `name`.
    """
    from solver.grids import expanded

    if name not in _load_index():
        raise KeyError(name)
    document = expanded(load_example_document(name))
    return {**_build_summary(name, document), "model": document}


@cache
def _load_index() -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__name__) / "index.toml").read_text("utf-8"))


def load_example_document(name: str) -> Document:
    """Return the stored document of the example `name`, without expanding a generator."""
    return validate_document(parse_json((files(__name__) / f"{name}.mdp.json").read_bytes()))


def _build_summary(name: str, document: Document) -> ExampleSummary:
    metadata = _load_index()[name]
    return {
        "name": name,
        "title": document["title"],
        "description": document["description"].partition("\n")[0],
        "source": metadata["source"],
        "group": metadata["group"],
        "view": metadata.get("view", ""),
    }
