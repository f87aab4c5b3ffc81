"""Generates a document's model from its PRISM text: listed and exact if small, else as arrays."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from solver.diagnostics import ModelError, TooLargeError
from solver.document.expressions.evaluation import ScalarArithmetic
from solver.document.expressions.rational import RationalArithmetic
from solver.document.schema import Document
from solver.document.source_text import read_program_and_parameters
from solver.generation import GeneratedArrays, Generation
from solver.prism.arrays import assemble_arrays
from solver.prism.constants import bind_constants
from solver.prism.encoding import StateNames, build_encoding
from solver.prism.evaluation import Context
from solver.prism.exploration import Outcomes, StateSpace, explore_states, find_initial_states
from solver.prism.program import Program, read_program
from solver.prism.rewards import RewardVectors, compute_rewards, find_reward_items
from solver.prism.syntax import SourceError
from solver.rules.distributions import InexactError
from solver.rules.listing import MAX_LISTED_TRANSITIONS, format_literals, list_rows

# A larger model is not listed, whatever its number of transitions.
MAX_LISTED_STATES = 5000


@dataclass(frozen=True, eq=False)
class PrismGeneration(Generation):
    """A generation with its `space`, from which labels and other rewards can be evaluated."""

    space: StateSpace = field(kw_only=True)


def generate_from_prism(document: Document) -> PrismGeneration:
    """Generate the reachable states of `document`'s PRISM text, at its parameters' values.

    Raises:
        ModelError: The text or the parameters are invalid, or the model exceeds a limit.
    """
    program, context = read_inputs(document)
    with report_source_errors():
        items = find_reward_items(program, document.get("reward_structure"))
        encoding = build_encoding(program.variables, context)
        initial_keys = find_initial_states(program, context, encoding)
        space, outcomes = explore_states(program, context, encoding, initial_keys, uses_floats=True)
        rewards = compute_rewards(program, context, space, items, uses_floats=True)
    variables = encoding.list_variables(space.keys)
    names = StateNames(variables)
    generation = PrismGeneration(document, variables, is_exact=False, space=space)
    if space.state_count > MAX_LISTED_STATES or len(outcomes.targets) > MAX_LISTED_TRANSITIONS:
        arrays = assemble_arrays(program, space, outcomes, rewards, names, is_listed=False)
        return replace(generation, arrays=arrays)
    # The same exploration succeeded in floats, so only the size of a fraction can fail here.
    with suppress(InexactError, SourceError, TooLargeError):
        exact_outcomes, exact_rewards = _compute_exactly(document, space)
        arrays = assemble_arrays(
            program, space, exact_outcomes, exact_rewards, names, is_listed=True
        )
        return _list_generation(replace(generation, is_exact=True), arrays, exact_rewards)
    arrays = assemble_arrays(program, space, outcomes, rewards, names, is_listed=True)
    return _list_generation(generation, arrays, rewards)


def regenerate_arrays(
    document: Document,
    space: StateSpace,
    parameters: Mapping[str, Any],
    scalars: ScalarArithmetic[Any],
    *,
    uses_floats: bool,
) -> GeneratedArrays:
    """Return the arrays on `space`, without names, at other values of non-structural `parameters`.

    Raises:
        ModelError: The model is invalid at these values, or leaves `space`.
    """
    program = read_program(document["prism"])
    context = bind_constants(program, parameters, scalars)
    with report_source_errors():
        outcomes, rewards = _evaluate_space(document, context, space, uses_floats=uses_floats)
    return assemble_arrays(program, space, outcomes, rewards, (), is_listed=False)


def read_inputs(document: Document) -> tuple[Program, Context]:
    """Return the program of `document` and its constants' values, or raise ModelError."""
    read_text = partial(read_program, document["prism"])
    program, scope = read_program_and_parameters(document, "prism", read_text)
    numbers, scalars = scope.numbers, RationalArithmetic()
    context = bind_constants(program, {name: numbers[name].value for name in numbers}, scalars)
    scalars.is_exact &= all(numbers[name].is_exact for name in numbers.keys() & program.constants)
    return program, context


@contextmanager
def report_source_errors(key: str = "prism") -> Iterator[None]:
    """Convert a SourceError in the block to a ModelError about the text under `key`."""
    try:
        yield
    except SourceError as error:
        raise ModelError([error.to_problem(key)]) from None


def _evaluate_space(
    document: Document, context: Context, space: StateSpace, *, uses_floats: bool
) -> tuple[Outcomes, RewardVectors]:
    program = read_program(document["prism"])
    new_space, outcomes = explore_states(
        program, context, space.encoding, space.keys, uses_floats=uses_floats, uses_tables=False
    )
    if new_space.state_count > space.state_count:
        raise SourceError("more states are reachable than at the parameters' current values.", None)
    items = find_reward_items(program, document.get("reward_structure"))
    return outcomes, compute_rewards(program, context, space, items, uses_floats=uses_floats)


def _compute_exactly(document: Document, space: StateSpace) -> tuple[Outcomes, RewardVectors]:
    """Raise InexactError if a probability, or a reward of any structure, is irrational."""
    program, context = read_inputs(document)
    result = _evaluate_space(document, context, space, uses_floats=False)
    for structure in program.reward_structures:
        # An invalid structure is reported when a property selects it.
        with suppress(SourceError):
            compute_rewards(program, context, space, structure.items, uses_floats=False)
    if not getattr(context.scalars, "is_exact", False):
        raise InexactError("a number is irrational")
    return result


def _list_generation(
    generation: PrismGeneration, arrays: GeneratedArrays, rewards: RewardVectors
) -> PrismGeneration:
    specification = generation.document
    listed = list_rows(specification, "prism", arrays)
    literals = format_literals(rewards.states)
    for index in rewards.states.astype(bool).nonzero()[0].tolist():
        listed["states"][index]["reward"] = literals[index]
    return replace(generation, document=listed, specification=specification)
