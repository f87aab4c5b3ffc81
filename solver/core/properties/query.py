"""A reachability question, with its sets of states evaluated in one model."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq
from typing_extensions import TypedDict

from solver.core.properties.schema import Extremum, Measure, ReachQuestion
from solver.core.state_lookup import make_unknown_state_problem
from solver.diagnostics import ModelError, make_diagnostic
from solver.document.expressions.tree import find_names
from solver.document.validation import validate_schema
from solver.model.conditions import evaluate_condition, evaluate_constant, evaluate_step_bound
from solver.model.model import Model
from solver.model.sparse_matrix import Mask
from solver.prism.properties import Property, Until, parse_property


@dataclass(frozen=True, eq=False)
class Query:
    """The `measure` of the runs until they enter `targets` or `avoided`, which are disjoint.

    Attributes:
        optimum: The extremum over all policies, or None for the model's policy.
        step_bound: The maximum number of steps. A reward with a bound has no targets.
        reward_structure: The name or number of the rewards, or None for the model's own.
        threshold: The relation and the number that each value is compared with.
        used_names: The names in the conditions and the bound, which may include parameters.
    """

    measure: Measure
    optimum: Extremum | None
    targets: Mask
    avoided: Mask
    step_bound: int | None = None
    reward_structure: str | int | None = None
    threshold: tuple[str, fmpq] | None = None
    used_names: frozenset[str] = frozenset()

    @property
    def stopping_states(self) -> Mask:
        return self.targets | self.avoided

    @property
    def sign(self) -> int:
        """-1 for a minimum, which is the negated maximum of the negated rewards."""
        return -1 if self.optimum == "min" else 1


class _QuestionField(TypedDict):
    property: ReachQuestion


def read_query(model: Model, question: Any) -> Query:
    """Evaluate a property's text or a `ReachQuestion` in `model`, or raise ModelError."""
    if isinstance(question, str):
        return _evaluate_property(model, parse_property(question))
    if not isinstance(question, dict):
        raise make_property_error("The property must be text, or an object with “targets”.")
    return _evaluate_question(
        model, validate_schema(_QuestionField, {"property": question})["property"]
    )


def make_property_error(message: str) -> ModelError:
    return ModelError([make_diagnostic("bad-property", message, path=["property"])])


def _evaluate_property(model: Model, tree: Property) -> Query:
    path, optimum, threshold = tree.path, tree.optimum, None
    targets = avoided = np.zeros(model.mdp.state_count, dtype=bool)
    expressions = [path.step_bound]
    if isinstance(path, Until):
        expressions += [path.target, path.constraint]
        targets = evaluate_condition(model, path.target)
        if path.constraint is not None:
            avoided = ~evaluate_condition(model, path.constraint) & ~targets
    if tree.threshold:
        relation, bound = tree.threshold.relation, evaluate_constant(model, tree.threshold.value)
        if tree.operator == "P" and not 0 <= bound <= 1:
            raise make_property_error(f"The probability bound {bound} is not between 0 and 1.")
        # A bound holds for every policy if it holds for the least favourable one.
        optimum, threshold = optimum or ("min" if ">" in relation else "max"), (relation, bound)
    return Query(
        "probability" if tree.operator == "P" else "reward",
        optimum,
        targets,
        avoided,
        None if path.step_bound is None else evaluate_step_bound(model, path.step_bound),
        tree.reward_structure,
        threshold,
        frozenset(name for entry in expressions if entry for name in find_names(entry)),
    )


def _evaluate_question(model: Model, question: ReachQuestion) -> Query:
    measure, step_bound = question.get("measure", "probability"), question.get("within")
    if step_bound is not None and measure != "probability":
        raise make_property_error(f"“within” applies to a probability, not to the {measure}.")
    targets = _select_states(model, question["targets"], "targets")
    avoided = _select_states(model, question.get("avoid", []), "avoid") & ~targets
    return Query(measure, question.get("optimum"), targets, avoided, step_bound)


def _select_states(model: Model, names: list[str], key: str) -> Mask:
    selected_names, known_names = set(names), set(model.states)
    for index, name in enumerate(names):
        if name not in known_names:
            raise ModelError([make_unknown_state_problem(name, ["property", key, index])])
    return np.array([state in selected_names for state in model.states])
