"""Generates a document's states and transitions from its grid, and checks that they agree."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from solver import limits
from solver.diagnostics import ModelError, format_list, make_diagnostic
from solver.document.numbers import NumberError, read_number
from solver.document.schema import Document, Grid, Policy
from solver.generation import Generation, StateVariable
from solver.grids.dynamics import generate_states, generate_transitions
from solver.grids.grid_map import GridMap, read_grid_map
from solver.grids.settings import read_settings

# The distance between the centres of adjacent states, when the grid is drawn as a graph.
SPACING = 300


def expanded(document: Document) -> Document:
    """Return `document` with the states and transitions that its `grid` generates.

    A document without a grid, or one that already lists them, is returned unchanged.

    Raises:
        ModelError: The grid is invalid, or the listed states and transitions differ from it.
    """
    if "grid" not in document:
        return document
    generated_document = _generate_document(
        document, document["grid"], read_grid_map(document["grid"])
    )
    if not document["states"] and not document["transitions"]:
        return generated_document
    if mismatched_states := _find_mismatched_states(document, generated_document):
        message = (
            f"The model differs from its grid in {format_list(mismatched_states)}. "
            "Remove “grid” to keep the edits, or empty “states” and “transitions” to go back to "
            "the grid."
        )
        raise ModelError([make_diagnostic("grid-mismatch", message, mismatched_states, ["grid"])])
    return document


def generate_from_grid(document: Document) -> Generation:
    """Generate the model of `document`'s grid, whose state variables are `row` and `column`."""
    import numpy as np

    listed_document, rows = expanded(document), document["grid"]["map"]
    cells = {name: cell for cell, name in read_grid_map(document["grid"]).states.items()}
    indices = np.array([cells[state["name"]] for state in listed_document["states"]]) - 1
    variables = (
        StateVariable("row", range(1, len(rows) + 1), indices[:, 0]),
        StateVariable("column", range(1, len(rows[0]) + 1), indices[:, 1]),
    )
    return Generation(listed_document, variables)


def repainted(document: Document, grid: Grid) -> Document:
    """Return `document` regenerated from `grid`, which replaces its own.

    Each cell keeps its policy if that is still valid. The layout is reset.

    Raises:
        ModelError: `grid` or the document's previous grid is invalid.
    """
    grid_map = read_grid_map(grid)
    generated_document = _generate_document({**document, "layout": {}}, grid, grid_map)
    policy = generated_document.pop("policy", None)
    if policy and "grid" in document:
        new_policy = _migrate_policy(
            policy,
            read_grid_map(document["grid"]),
            grid_map,
            {transition["action"] for transition in generated_document["transitions"]},
        )
        if new_policy:
            generated_document["policy"] = new_policy
    return generated_document


def _generate_document(document: Document, grid: Grid, grid_map: GridMap) -> Document:
    settings = read_settings(document, grid, grid_map)
    transitions = list(generate_transitions(grid_map, settings))
    limits.TRANSITIONS.check_count(len(transitions), "The grid has {} transitions", ["grid", "map"])
    positions = {
        name: {"x": SPACING * cell.column, "y": SPACING * cell.row}
        for cell, name in grid_map.states.items()
    }
    return {
        **document,
        "grid": grid,
        "states": list(generate_states(grid_map, settings)),
        "transitions": transitions,
        "layout": {"states": positions, **document.get("layout", {})},
    }


def _migrate_policy(
    policy: Policy, old_map: GridMap, new_map: GridMap, actions: set[str]
) -> Policy:
    """Map `policy` to `new_map`, dropping cells that use an action outside `actions`."""
    new_policy = {}
    for cell, name in old_map.states.items():
        if name not in policy or cell not in new_map.states or new_map.is_terminal(cell):
            continue
        weights = policy[name]
        if all(_parse_literal(weights[action]) == 0 for action in weights.keys() - actions):
            new_policy[new_map.states[cell]] = {
                action: weight for action, weight in weights.items() if action in actions
            }
    return new_policy


def _find_mismatched_states(document: Document, generated_document: Document) -> list[str]:
    """Return the states whose rows differ, ignoring row order and number formatting."""
    if (document["states"], document["transitions"]) == (
        generated_document["states"],
        generated_document["transitions"],
    ):
        return []
    actual_rows, expected_rows = (
        _count_rows(source["states"], "name") + _count_rows(source["transitions"], "from")
        for source in (document, generated_document)
    )
    unmatched = (actual_rows - expected_rows) + (expected_rows - actual_rows)
    return list(dict.fromkeys(state for state, _ in unmatched))


def _count_rows(
    rows: Iterable[Mapping[str, Any]], state_key: str
) -> Counter[tuple[str, frozenset[Any]]]:
    def normalize_row(row: Mapping[str, Any]) -> frozenset[Any]:
        numbers = {key: _parse_literal(row[key]) for key in ("probability", "reward") if key in row}
        return frozenset((key, value) for key, value in {**row, **numbers}.items() if value)

    return Counter((row[state_key], normalize_row(row)) for row in rows)


def _parse_literal(literal: float | str) -> object:
    try:
        return read_number(literal).value
    except NumberError:
        return literal
