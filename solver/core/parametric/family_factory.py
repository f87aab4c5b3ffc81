"""Selects the kind of family that a model needs."""

from collections.abc import Sequence

from solver.core.parametric.family import ParameterFamily
from solver.core.parametric.reduced_family import ReducedFamily
from solver.core.parametric.structural_parameters import check_nonstructural
from solver.core.parametric.text_families import PrismFamily, RulesFamily
from solver.core.properties.reduced_model import ReducedModel
from solver.model.model import Model

TEXT_FAMILIES: dict[str, type[ParameterFamily]] = {"rules": RulesFamily, "prism": PrismFamily}


def build_family(
    model: Model, names: Sequence[str], *, use_policy: bool = False
) -> ParameterFamily:
    """Return `model` as a function of the parameters `names`, or raise ModelError."""
    if isinstance(model, ReducedModel):
        check_nonstructural(model, names)
        use_policy = use_policy or model.query.optimum is None
        original = build_family(model.rewarded_original, names, use_policy=use_policy)
        return ReducedFamily(model, original)
    classes = (entry for key, entry in TEXT_FAMILIES.items() if key in model.document)
    family_class = next(classes, ParameterFamily)
    return family_class(model, names, use_policy=use_policy)
