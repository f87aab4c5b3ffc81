"""Validates a document as a model, and builds its networkx graph.

The graph has a node for each state, by name, and one for each `(state, action)`:

- a state has `reward` R(s), `terminal`, and `start`, which is True if it is a start state;
- the edge from a state to its action has `weight` π(a|s);
- an action has `reward`, its expected reward Σ p · r;
- the edge from an action to a next state has `probability`, and `outcomes`, the `(p, r)` of each
  transition that it merges. Transitions of probability 0 have no edge.

The graph's attributes are `document` (with generated rows listed), `generation`, `title`,
`discount`, `objective`, `notes`, and:

- `probabilities`, the normalised probability of each of the document's transitions;
- `start_probabilities`, by start state;
- `parameters`, a ParameterScope;
- `is_exact`, which is False if a number is a rounded irrational. All numbers are fractions.
"""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping
from functools import lru_cache
from operator import itemgetter
from typing import Any

import networkx as nx
from flint import fmpq

from solver.diagnostics import (
    MAX_PROBLEMS,
    Diagnostic,
    ModelError,
    TooLargeError,
    format_list,
    make_diagnostic,
    quote_text,
)
from solver.document.numbers import ZERO
from solver.document.reader import INVALID, DocumentReader
from solver.document.recovery import recover_partial_document
from solver.document.schema import Document
from solver.document.validation import validate_document
from solver.generation import Generation
from solver.generators import generate_model
from solver.model.adjacency import Adjacency, Attributes, get_adjacency
from solver.model.adjacency import Graph as Graph  # noqa: PLC0414

# The indices in `transitions` of each action's outcomes, by state and action.
TransitionIndices = dict[str, dict[str, list[int]]]

# Beyond this, an integer and a float can be equal keys, but print as different numbers.
MAX_SAFE_INTEGER = 2**53


def read_document(data: Any) -> Document:
    """Validate the schema of `data`, or raise ModelError, which also lists its other problems."""
    try:
        return validate_document(data)
    except TooLargeError:
        raise
    except ModelError as error:
        raise ModelError(error.problems + _find_remaining_problems(data, error.problems)) from None


def read_graph(data: Any) -> Graph:
    """Build the graph of the listed document `data`, or raise ModelError with all its problems."""
    return build_graph(generate_model(read_document(data)))


def build_graph(generation: Generation) -> Graph:
    """Build the graph of a listed `generation`, or raise ModelError with all its problems."""
    graph, reader = _build_graph(generation)
    if reader.problems:
        raise ModelError(reader.problems)
    return graph


def get_nonuniform_start(graph: Graph) -> dict[str, fmpq]:
    """Return the start probabilities by state, or {} if the `start` flags alone imply them."""
    probabilities: dict[str, fmpq] = graph.graph["start_probabilities"]
    return probabilities if len(set(probabilities.values())) > 1 else {}


def _find_remaining_problems(data: Any, schema_problems: list[Diagnostic]) -> list[Diagnostic]:
    """Return the problems in `data` at paths other than those of `schema_problems`."""
    if len(schema_problems) > MAX_PROBLEMS:
        return []
    try:
        generation = generate_model(recover_partial_document(data, schema_problems))
        problems: list[Diagnostic] = (
            [] if generation.arrays else _build_graph(generation)[1].problems
        )
    except ModelError as error:
        problems = error.problems
    reported_paths = {tuple(problem["path"]) for problem in schema_problems}
    return [problem for problem in problems if tuple(problem["path"]) not in reported_paths]


def _build_graph(generation: Generation) -> tuple[Graph, DocumentReader]:
    document = generation.document
    reader = DocumentReader(document)
    reader.check_parameters()
    graph: Graph = nx.DiGraph(
        document=document,
        generation=generation,
        title=document.get("title", ""),
        discount=read_discount(reader),
        objective=document.get("objective", "max"),
        notes=reader.notes,
        parameters=reader.scope,
        start_probabilities=reader.read_start_probabilities(),
        probabilities=[ZERO] * len(document["transitions"]),
    )
    actions: TransitionIndices = defaultdict(lambda: defaultdict(list))
    for index, transition in enumerate(document["transitions"]):
        actions[transition["from"]][transition.get("action", "")].append(index)
    adjacency = get_adjacency(graph)
    _add_states(graph, reader, actions)
    _check_transition_states(graph, reader, actions)
    policy = read_policy(adjacency.nodes, reader, actions)
    _add_outcomes(graph, reader, actions)
    for state, state_actions in actions.items():
        connect_actions(adjacency, state, [(state, action) for action in state_actions], policy)
    graph.graph["is_exact"] = generation.is_exact and not reader.irrational_literals
    if not generation.is_exact and not reader.irrational_literals:
        message = "Some generated numbers are irrational or very long, so results are rounded."
        reader.notes.append(make_diagnostic("irrational", message))
    for literal in reader.irrational_literals[:1]:
        message = f"{quote_text(literal)} is irrational, so results are rounded, and not exact."
        reader.notes.append(make_diagnostic("irrational", message))
    return graph, reader


def read_discount(reader: DocumentReader) -> fmpq:
    """Return γ, and record a problem if it is not in [0, 1]."""
    literal = reader.document["discount"]
    discount = reader.read_number(literal, "discount").value
    if not 0 <= discount <= 1:
        value_text = reader.scope.describe_value(literal, discount)
        statement = f"the discount is {value_text}, but must be between 0 and 1."
        reader.add_problem(["discount"], "bad-discount", statement)
    return discount


def _add_states(graph: Graph, reader: DocumentReader, actions: TransitionIndices) -> None:
    states = reader.document["states"]
    if not states:
        reader.add_problem(["states"], "no-states", "the model has no states yet.")
    dead_ends, starts = [], graph.graph["start_probabilities"]
    nodes, successors, predecessors = get_adjacency(graph)
    for index, state in enumerate(states):
        name, is_marked_terminal = state["name"], state.get("terminal", False)
        if not name.strip():
            message = f"State number {index + 1} has no name."
            reader.problems.append(
                make_diagnostic("no-name", message, [name], ["states", index, "name"])
            )
        elif name in nodes:
            statement = "the name is used twice. Each state needs its own."
            reader.add_problem(["states", index, "name"], "duplicate-state", statement)
        if is_marked_terminal and name in actions:
            statement = "a terminal state cannot have outgoing transitions."
            reader.add_problem(
                ["states", index, "terminal"], "terminal-with-transitions", statement
            )
        if not is_marked_terminal and name not in actions:
            dead_ends.append(name)
        reward = reader.read_number(state.get("reward", 0), "states", index, "reward").value
        nodes[name] = {"reward": reward, "terminal": name not in actions, "start": name in starts}
        successors[name], predecessors[name] = {}, {}
    note_dead_ends(reader, dead_ends)


def note_dead_ends(reader: DocumentReader, dead_ends: list[str]) -> None:
    """Record a note on the states that have no action, but are not marked as terminal."""
    if dead_ends:
        verb_phrase = "they are" if dead_ends[1:] else "it is"
        message = f"No transition leaves {format_list(dead_ends)}, so {verb_phrase} terminal."
        reader.notes.append(make_diagnostic("dead-end", message, dead_ends, ["states"]))


def _check_transition_states(graph: Graph, reader: DocumentReader, sources: Iterable[str]) -> None:
    states, transitions = set(graph), reader.document["transitions"]
    if states.issuperset(sources) and states.issuperset(map(itemgetter("to"), transitions)):
        return
    names_by_normalized_name = {name.strip().casefold(): name for name in graph}
    for index, transition in enumerate(transitions):
        for key, name in (("from", transition["from"]), ("to", transition["to"])):
            if name in states:
                continue
            suggestion = names_by_normalized_name.get(name.strip().casefold())
            hint = f" Did you mean {quote_text(suggestion)}?" if suggestion else ""
            statement = (
                f"a transition goes {key} {quote_text(name)}, which is not in “states”.{hint}"
            )
            problem = reader.add_problem(["transitions", index, key], "unknown-state", statement)
            problem["states"] = list(dict.fromkeys([transition["from"], name]))
            # The remaining checks add edges to it.
            get_adjacency(graph).predecessors[name] = {}


def read_policy(
    states: Container[str], reader: DocumentReader, actions: Mapping[str, Collection[str]]
) -> dict[str, dict[str, fmpq]]:
    """Return the document's policy, and record where it does not fit `states` and `actions`."""
    policy = {}
    for state, weights in reader.document.get("policy", {}).items():
        if state not in states:
            message = f"The policy lists {quote_text(state)}, which is not in “states”."
            reader.problems.append(
                make_diagnostic("unknown-state", message, [state], ["policy", state])
            )
            continue
        state_actions = actions.get(state, {})
        for action in weights:
            if action not in state_actions:
                available_actions = (
                    format_list([quote_text(name) for name in state_actions])
                    if state_actions
                    else "no actions"
                )
                statement = (
                    f"the policy takes {quote_text(action)}, but the state has {available_actions}."
                )
                reader.add_problem(["policy", state, action], "unknown-action", statement)
        if state_actions:
            policy[state] = reader.read_policy_weights(state)
    return policy


def connect_actions(
    adjacency: Adjacency,
    state: str,
    pairs: Collection[tuple[str, str]],
    policy: Mapping[str, Mapping[str, fmpq]],
) -> None:
    """Replace the edges from `state` to its action nodes `pairs`, with the weights of `policy`."""
    weights, uniform_weight = policy.get(state), _get_uniform_weight(len(pairs))
    edges, predecessors = {}, adjacency.predecessors
    for pair in pairs:
        edges[pair] = edge = {"weight": weights.get(pair[1], ZERO) if weights else uniform_weight}
        predecessors[pair] = {state: edge}
    adjacency.successors[state] = edges


@lru_cache(maxsize=256)
def _get_uniform_weight(action_count: int) -> fmpq:
    return fmpq(1, action_count)


def _add_outcomes(graph: Graph, reader: DocumentReader, actions: TransitionIndices) -> None:
    """Add a node for each action, with its edges to next states. This loop dominates reading."""
    nodes, successors, predecessors = get_adjacency(graph)
    transitions, probabilities = reader.document["transitions"], graph.graph["probabilities"]
    rewards: dict[float | str, fmpq] = {}
    for state, state_actions in actions.items():
        for action, indices in state_actions.items():
            pair = state, action
            edges: dict[str, Attributes] = {}
            # As Σ p = 1, Σ p · r = r₀ + Σ p · (r − r₀). Usually every r is r₀, at no cost.
            first_reward, expected_reward = None, ZERO
            for index, probability in zip(indices, reader.read_probabilities(indices)):  # noqa: B905
                transition, probabilities[index] = transitions[index], probability
                if (reward := rewards.get(transition.get("reward", 0))) is None:
                    reward = _read_reward(reader, index, rewards)
                if not probability:
                    continue
                if first_reward is None:
                    first_reward = expected_reward = reward
                elif reward is not first_reward:
                    expected_reward += probability * (reward - first_reward)
                if (target := transition["to"]) in edges:
                    edges[target]["probability"] += probability
                    edges[target]["outcomes"] += ((probability, reward),)
                else:
                    edge = {"probability": probability, "outcomes": ((probability, reward),)}
                    edges[target] = predecessors[target][pair] = edge
            nodes[pair], successors[pair] = {"reward": expected_reward}, edges


def _read_reward(reader: DocumentReader, index: int, cache: dict[float | str, fmpq]) -> fmpq:
    """Return the reward of transition `index`. If it is valid, add it to `cache` by its literal."""
    literal = reader.document["transitions"][index].get("reward", 0)
    number = reader.read_number(literal, "transitions", index, "reward")
    if number is not INVALID and (isinstance(literal, str) or abs(literal) < MAX_SAFE_INTEGER):
        cache[literal] = number.value
    return number.value
