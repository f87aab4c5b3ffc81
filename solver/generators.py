"""The registry of generators, each of which builds a model from one key of a document."""

from dataclasses import dataclass
from pkgutil import resolve_name

from solver.diagnostics import ModelError, format_list, make_diagnostic, quote_text
from solver.document.schema import Document
from solver.generation import DeclaredName, Generation


@dataclass(frozen=True)
class Generator:
    """A kind of specification. Functions are dotted paths, which are imported on first use.

    Attributes:
        key: The document key that holds the specification.
        label: The specification's name, in the note of an export that omits it.
        generate: A function from Document to Generation.
        is_text: True for source text. Its document lists no rows, and it generates numbers rather
            than expressions. It cannot read the keys in `SETTING_KEYS`.
        list_names: A function from Document to the DeclaredNames of its text, for completion.
        find_uses: A function from Document to the name and offset of each parameter in its text.
    """

    key: str
    label: str
    generate: str
    is_text: bool = False
    list_names: str | None = None
    find_uses: str | None = None


GENERATORS = {
    generator.key: generator
    for generator in (
        Generator("grid", "the grid's specification", "solver.grids.expansion.generate_from_grid"),
        Generator(
            "rules",
            "the rules (the transitions that they generate are used)",
            "solver.rules.generator.generate_from_rules",
            is_text=True,
            list_names="solver.rules.program.list_declared_names",
            find_uses="solver.rules.program.find_parameter_uses",
        ),
        Generator(
            "prism",
            "the PRISM text (the transitions that it generates are used)",
            "solver.prism.generator.generate_from_prism",
            is_text=True,
            list_names="solver.prism.parameters.list_declared_names",
            find_uses="solver.prism.parameters.find_constant_uses",
        ),
    )
}
# The keys on which the states and transitions of a text do not depend.
SETTING_KEYS = frozenset(
    {"title", "description", "discount", "policy", "horizon", "fitting", "exercise", "layout"}
)


def find_generator(document: Document) -> Generator | None:
    """Return the generator of `document`, if any, or raise ModelError if it has several."""
    keys = [key for key in GENERATORS if key in document]
    if keys[1:]:
        message = f"The model has {format_list(list(map(quote_text, keys)))}. Remove one of them."
        raise ModelError([make_diagnostic("several-generators", message, path=keys[-1:])])
    return GENERATORS[keys[0]] if keys else None


def has_source_text(document: Document) -> bool:
    """Return True if a text, such as rules, generates the states and transitions of `document`."""
    generator = find_generator(document)
    return generator is not None and generator.is_text


def generate_model(document: Document) -> Generation:
    """Run the generator of `document`, or raise ModelError. Without one, it is unchanged."""
    generator = find_generator(document)
    generation: Generation = (
        resolve_name(generator.generate)(document) if generator else Generation(document)
    )
    return generation


def find_parameter_uses(document: Document) -> list[tuple[str, int]]:
    """Return the name and offset of each parameter in `document`'s text, or raise ModelError."""
    generator = find_generator(document)
    return resolve_name(generator.find_uses)(document) if generator and generator.find_uses else []


def list_names(document: Document) -> list[DeclaredName]:
    """Return the parameters of `document`, and the names that its text declares."""
    names = [DeclaredName(name, "parameter") for name in document.get("parameters", {})]
    generator = find_generator(document)
    if generator and generator.list_names:
        names += resolve_name(generator.list_names)(document)
    return names
