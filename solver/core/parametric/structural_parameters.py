"""The parameters that determine a model's states or actions, and so cannot be varied."""

from collections.abc import Sequence

from solver.core.properties.reduced_model import ReducedModel
from solver.diagnostics import ModelError, make_diagnostic
from solver.document.parameters import ParameterScope
from solver.generators import has_source_text
from solver.model.model import Model
from solver.prism import program as prism
from solver.prism.constants import find_structural_constants
from solver.rules.program import read_program


def find_structural_parameters(model: Model) -> list[str]:
    """Return the structural parameters of `model`, including those of a reachability question."""
    if isinstance(model, ReducedModel):
        return [*find_structural_parameters(model.original), *model.find_query_parameters()]
    if not model.variables or not has_source_text(model.document):
        return []
    if "prism" in model.document:
        names = find_structural_constants(prism.read_program(model.document["prism"]))
    else:
        names = read_program(model.document).find_structural_parameters()
    return ParameterScope(model.document.get("parameters", {})).find_used_parameters(names)


def check_nonstructural(model: Model, names: Sequence[str]) -> None:
    """Raise ModelError if one of the parameters `names` is structural."""
    for name in set(names).intersection(find_structural_parameters(model)):
        message = f"{name} determines the states or the actions, so it cannot be varied here."
        raise ModelError([make_diagnostic("invalid-range", message, path=["parameters", name])])
