"""Times MDPboard on one model against the fastest peer whose values are correct."""

import multiprocessing
import time
from collections.abc import Container
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

import solver
from benchmarks.large.case import Case
from benchmarks.large.peers import (
    TOLERANCE,
    SolverAdapter,
    create_mdpboard_adapter,
    create_peer_adapters,
)

# Larger speed-ups are reported as this, since some peers would take hours.
MAX_SPEEDUP = 10
# A trial is one cold run in a new process, so it is allowed this much more than a warm run.
COLD_FACTOR, COLD_SECONDS = 1.5, 0.05
# A peer within this multiple of the best time is also tried on the next larger model.
MAX_SLOWDOWN = 2.5
MIN_TOTAL_SECONDS, MIN_REPEATS, MAX_TOTAL_SECONDS = 0.2, 3, 2


class Comparison(NamedTuple):
    """`seconds` is MDPboard's least time. `peer` is empty if every peer exceeded MAX_SPEEDUP."""

    seconds: float
    speedup: float
    peer: str
    competitive_peers: set[str]


def compare_solvers(case: Case, discount: float, peer_names: Container[str] = ()) -> Comparison:
    """Time the solvers on `case`. `peer_names` restricts the peers to save time on large models."""
    mdpboard = create_mdpboard_adapter(case, discount)
    expected_values = compute_reference_values(case, discount, mdpboard.build_model())
    seconds, result = _time_solve(mdpboard)
    error = float(np.abs(result.values - expected_values).max())
    assert error <= TOLERANCE, f"MDPboard's error {error} exceeds TOLERANCE"
    assert result.error_bound <= TOLERANCE, f"The bound {result.error_bound} exceeds TOLERANCE"

    trial_times: dict[SolverAdapter, float] = {}
    for adapter in create_peer_adapters(case, discount):
        if not peer_names or adapter.name in peer_names:
            fastest_time = min(trial_times.values(), default=np.inf)
            timeout = min(COLD_FACTOR * MAX_SPEEDUP * seconds, MAX_SLOWDOWN * fastest_time)
            if trial_time := _run_trial(adapter, expected_values, timeout + COLD_SECONDS):
                trial_times[adapter] = trial_time
    if not trial_times:
        return Comparison(seconds, MAX_SPEEDUP, "", set())
    best_time = min(trial_times.values())
    cutoff = COLD_FACTOR * best_time + COLD_SECONDS / 5
    peers = [adapter for adapter in trial_times if trial_times[adapter] <= cutoff]
    seconds, *peer_times = _time_interleaved([mdpboard, *peers])
    return Comparison(
        seconds,
        min(min(peer_times) / seconds, MAX_SPEEDUP),
        peers[np.argmin(peer_times)].name,
        {peer.name for peer in trial_times if trial_times[peer] <= MAX_SLOWDOWN * best_time},
    )


def compute_reference_values(case: Case, discount: float, model: solver.Model) -> Any:
    """Return v*, verified independently of MDPboard by a Bellman backup in SciPy."""
    candidate_values = solver.solve(model, 1e-9 if discount < 1 else TOLERANCE).values
    q = case.rewards + discount * (case.P @ candidate_values)
    backed_up_values = np.maximum.reduceat(q, case.first_row[:-1])
    if discount < 1:
        assert np.abs(backed_up_values - candidate_values).max() / (1 - discount) < TOLERANCE / 10
        return candidate_values
    # The last state is absorbing with reward 0. A policy that no backup improves is optimal.
    rows = np.flatnonzero(q == backed_up_values[case.states])
    policy = rows[np.unique(case.states[rows], return_index=True)[1]][:-1]
    system = sparse.eye_array(len(policy)) - case.P[policy][:, :-1]
    values = np.append(spsolve(system.tocsc(), case.rewards[policy]), 0)
    gains = np.maximum.reduceat(case.rewards + case.P @ values, case.first_row[:-1]) - values
    assert gains.max() < 1e-10
    return values


def _time_interleaved(adapters: list[SolverAdapter]) -> list[float]:
    """Return each adapter's least time, over warm runs that alternate between them."""
    rounds: list[list[float]] = []
    while True:
        rounds.append([_time_solve(adapter)[0] for adapter in adapters])
        total_seconds = np.sum(rounds)
        has_enough_runs = len(rounds) >= MIN_REPEATS and total_seconds >= MIN_TOTAL_SECONDS
        if has_enough_runs or total_seconds >= MAX_TOTAL_SECONDS:
            return list(np.min(rounds, axis=0))


def _run_trial(adapter: SolverAdapter, expected_values: Any, timeout: float) -> float | None:
    """Return the time of one solve, or None if its values are wrong or it exceeds `timeout`."""
    model = adapter.build_model()

    def run_in_child(pipe: Connection) -> None:
        pipe.send(None)
        start = time.perf_counter()
        result = adapter.solve_model(model)
        pipe.send(time.perf_counter() - start)
        pipe.send(np.abs(adapter.read_values(result) - expected_values).max() <= TOLERANCE)

    parent_pipe, child_pipe = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(target=run_in_child, args=[child_pipe])
    process.start()
    child_pipe.close()
    try:
        parent_pipe.recv()
        if not parent_pipe.poll(timeout):
            return None
        seconds: float = parent_pipe.recv()
        return seconds if parent_pipe.recv() else None
    finally:
        process.kill()
        process.join()


def _time_solve(adapter: SolverAdapter) -> tuple[float, Any]:
    model = adapter.build_model()
    start = time.perf_counter()
    result = adapter.solve_model(model)
    return time.perf_counter() - start, result
