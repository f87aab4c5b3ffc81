"""Writes P[a, s, s'] and R[s, a] to .npz, with the names and flags needed for a round trip."""

import io
from typing import Any

import numpy as np
from scipy import sparse

from solver.diagnostics import Diagnostic, make_diagnostic
from solver.formats.results import ExportResult
from solver.formats.serialization import iter_actions, note_omitted_sections
from solver.model.graph import get_nonuniform_start
from solver.model.model import Model

MAX_DENSE_ENTRIES = 10_000_000


def write_npz(model: Model) -> ExportResult:
    """Write `Model.to_arrays`, or a CSR matrix of state-action rows above MAX_DENSE_ENTRIES.

    R holds expected rewards that include R(s). `state_part_of_R` repeats R(s), so that an import
    can separate it again.
    """
    mdp = model.mdp.in_floats
    notes = note_omitted_sections(model, supported_keys={"title", "policy"})
    is_action_row = ~mdp.terminal_rows
    names, actions = model.action_names, model.row_actions
    build_arrays = (
        _build_dense_arrays
        if len(names) * mdp.state_count**2 <= MAX_DENSE_ENTRIES
        else _build_sparse_arrays
    )
    nodes = [model.graph.nodes[state] for state in model.states]
    contents = build_arrays(model, notes)
    contents |= {
        "discount": model.discount,
        "objective": model.objective,
        "title": model.title,
        "states": model.states,
        "actions": names,
        "terminal": model.terminal,
        "start": model.start_distribution.astype(float)
        if get_nonuniform_start(model.graph)
        else [node["start"] for node in nodes],
        "state_part_of_R": [float(node["reward"]) for node in nodes],
    }
    if not model.has_uniform_policy:
        contents["policy"] = np.zeros((mdp.state_count, len(names)))
        contents["policy"][mdp.row_states, actions] = model.weights.astype(float) * is_action_row
    if _has_outcome_dependent_rewards(model):
        message = "R holds each action's expected reward, in place of those of its transitions."
        notes.append(make_diagnostic("expected-rewards", message))
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **contents)
    return ExportResult(buffer.getvalue(), notes)


def _build_dense_arrays(model: Model, notes: list[Diagnostic]) -> dict[str, Any]:
    P, R = model.to_arrays()
    if np.isinf(R).any():
        message = (
            f"Where a state lacks an action, the row of P is 0 and R is {-model.sign * np.inf}."
        )
        notes.append(make_diagnostic("missing-actions", message))
    return {"P": P, "R": R}


def _build_sparse_arrays(model: Model, notes: list[Diagnostic]) -> dict[str, Any]:
    rows = _build_csr_matrix(model)
    message = (
        "A dense P would be too large. It has a row for each state-action pair instead: "
        "scipy.sparse.csr_array((P_data, P_indices, P_indptr), P_shape)."
    )
    notes.append(make_diagnostic("sparse", message))
    return {
        "P_data": rows.data,
        "P_indices": rows.indices,
        "P_indptr": rows.indptr,
        "P_shape": rows.shape,
        "R": model.mdp.in_floats.rewards,
        "state_indices": model.mdp.row_states,
        "action_indices": model.row_actions,
    }


def _build_csr_matrix(model: Model) -> Any:
    rows = model.mdp.in_floats.transitions
    shape = (len(rows.starts) - 1, rows.width)
    return sparse.csr_array((rows.entries, rows.columns, rows.starts), shape=shape)


def _has_outcome_dependent_rewards(model: Model) -> bool:
    return any(
        outcome.reward != outcomes[0].reward
        for state in model.states
        for _, outcomes in iter_actions(model, state)
        for outcome in outcomes
    )
