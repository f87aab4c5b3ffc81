"""Conversion of numbers, equations and probabilities to their JSON schemas."""

import math
from collections.abc import Iterable
from fractions import Fraction

import numpy as np
from flint import fmpq

from solver.core.equations.definition import Definition
from solver.core.equations.worked import Equation, Number, Term
from solver.core.number_formatting import format_fraction
from solver.core.schema import (
    Amount,
    DefinitionResponse,
    EquationResponse,
    EquationTerm,
    Quantity,
    Weights,
)
from solver.model.model import Model
from solver.model.sources.generated_source import GeneratedSource
from solver.model.sparse_matrix import Numbers
from solver.numerics.solution import ExtendedValues
from solver.schema import Column, Value

MAX_Q_ENTRIES = 100_000


def serialize_values(numbers: Iterable[float]) -> list[Value]:
    """Replace non-finite numbers, which JSON lacks, by "inf", "-inf" or "undefined"."""
    return [
        number if math.isfinite(number)
        else "undefined" if math.isnan(number) else "inf" if number > 0 else "-inf"
        for number in numbers
    ]  # fmt: skip


def serialize_exact_values(model: Model, values: ExtendedValues) -> dict[str, str] | None:
    """Return the finite `values` as fractions by state, or None if they are floats."""
    if not values.exact:
        return None
    return _drop_empty_entries(model.by_state(_format_exact_values(values)))


def serialize_exact_q(model: Model, q: ExtendedValues) -> dict[str, dict[str, str]]:
    """Return the finite entries of the exact `q` as fractions, by state and action."""
    fractions = model.by_action(_format_exact_values(q))
    return {state: _drop_empty_entries(state_q) for state, state_q in fractions.items()}


def _format_exact_values(values: ExtendedValues) -> list[str]:
    return [
        "" if nonfinite else str(value)
        for value, nonfinite in zip(values.finite, values.nonfinite, strict=True)
    ]


def _drop_empty_entries(fractions: dict[str, str]) -> dict[str, str]:
    return {name: fraction for name, fraction in fractions.items() if fraction}


def serialize_weights(model: Model) -> Weights:
    is_listed = not isinstance(model.source, GeneratedSource)
    return {
        "discount": _serialize_quantities(model, [model.mdp.discount])[0],
        "transitions": _serialize_quantities(
            model, model.graph.graph["probabilities"] if is_listed else []
        ),
        "policy": model.by_action(_serialize_quantities(model, model.weights)),
    }


def _serialize_quantities(model: Model, fractions: Iterable[fmpq]) -> list[Quantity]:
    # A large model repeats a few objects, and a fraction is slow both to format and to hash.
    fractions = list(fractions)
    quantities: dict[int, Quantity] = {}
    is_exact = not model.is_irrational
    for key, fraction in dict(zip(map(id, fractions), fractions, strict=True)).items():
        quantities[key] = {"value": float(fraction)}
        if is_exact:
            quantities[key]["exact"] = str(fraction)
    return [quantities[key] for key in map(id, fractions)]


def serialize_equation(equation: Equation, max_successors: int | None = None) -> EquationResponse:
    return {
        "state": equation.state,
        "operator": equation.operator,
        "discount": serialize_amount(equation.discount),
        "terms": [_serialize_term(term, max_successors) for term in equation.terms],
        "reward": serialize_amount(equation.reward),
        "future": serialize_amount(equation.future),
        "value": serialize_amount(equation.value),
    }


def _serialize_term(term: Term, max_successors: int | None) -> EquationTerm:
    successors, omitted = list(term.successors), []
    if max_successors is not None and len(successors) > max_successors:
        successors.sort(key=lambda successor: -successor.probability)
        successors, omitted = successors[:max_successors], successors[max_successors:]
    entry: EquationTerm = {
        "action": term.action,
        "weight": serialize_amount(term.weight),
        "reward": serialize_amount(term.reward),
        "successors": [
            {
                "state": successor.state,
                "probability": serialize_amount(successor.probability),
                "value": serialize_amount(successor.value),
            }
            for successor in successors
        ],
        "next_value": serialize_amount(term.next_value),
        "future": serialize_amount(term.future),
        "q": serialize_amount(term.q),
        "best": term.best,
    }
    if omitted:
        probability = float(sum(successor.probability for successor in omitted))
        entry["omitted"] = {"count": len(omitted), "probability": probability}
    return entry


def serialize_amount(number: Number) -> Amount:
    amount: Amount = {"value": serialize_values([float(number)])[0]}
    if isinstance(number, Fraction):
        amount["exact"] = format_fraction(number)
    return amount


def serialize_definition(definition: Definition) -> DefinitionResponse:
    return {
        "parts": [
            {"heading": part.heading, "formulas": list(part.formulas)} for part in definition.parts
        ],
        "latex": definition.latex,
    }


def serialize_q_history(
    model: Model, q_history: Numbers
) -> list[dict[str, dict[str, float]]] | None:
    """Return each step's q by state and action, or None beyond MAX_Q_ENTRIES entries."""
    if q_history.size > MAX_Q_ENTRIES:
        return None
    return [model.by_action(q) for q in (q_history.astype(float) + 0.0).tolist()]


def serialize_column(numbers: Numbers) -> Column:
    values = ExtendedValues(numbers, np.zeros(len(numbers)))
    exact = [str(number) for number in numbers] if values.exact else None
    return {"values": values.to_floats().tolist(), "exact": exact}
