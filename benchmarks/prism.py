"""Compares the time to build PRISM models with Storm's, and checks our exports in Storm.

Run `python -m benchmarks.prism [FILE[:NAME=VALUE,...] ...]` with the `peers` extra installed.
Without arguments it uses the models below. A time is the least CPU time of several interleaved
runs, from the file to the sparse matrix. Storm builds every label and reward structure, and we
build the first structure and evaluate labels on demand.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import stormpy

import solver
from benchmarks.table import print_header, print_row
from solver.examples import example, list_examples
from solver.formats.files import export_model
from solver.prism import parser, program

REPEAT_COUNT = 3
STEP_COUNT = 10
MAX_EXPORTED_TRANSITIONS = 20_000
STATION = """module s1 q1 : [0..K]; busy1 : bool;
  [] q1<K & !busy1 -> 0.3 : (q1'=q1+1) + 0.7 : (busy1'=q1>0);
  [serve1] busy1 -> q1/(K+1.0) : (q1'=q1-1) & (busy1'=false) + 1-q1/(K+1.0) : (busy1'=false);
endmodule"""
MODELS = {
    # Interleaved modules, each of which synchronises with a server.
    "stations": f"""mdp const int K; {STATION}
        module s2 = s1 [q1=q2, busy1=busy2, serve1=serve2] endmodule
        module s3 = s1 [q1=q3, busy1=busy3, serve1=serve3] endmodule
        module server last : [0..3];
          [serve1] last!=1 -> (last'=1); [serve2] last!=2 -> (last'=2);
          [serve3] last!=3 -> (last'=3); [] last>0 -> (last'=0);
        endmodule
        rewards true : q1+q2+q3; endrewards""",
    # Every step synchronises all modules.
    "dice": """dtmc const int K;
        module d1 x1 : [0..K];
          [roll] x1<K -> 0.5 : (x1'=x1+1) + 0.25 : (x1'=floor(x1/2.0)) + 0.25 : true;
          [roll] x1=K -> true;
        endmodule
        module d2 = d1 [x1=x2] endmodule module d3 = d1 [x1=x3] endmodule""",
    "grid": """mdp const int K; module robot x : [0..K]; y : [0..K];
          [east] x<K -> 0.8 : (x'=x+1) + 0.2 : (y'=max(y-1, 0));
          [north] y<K -> 0.8 : (y'=y+1) + 0.2 : (x'=max(x-1, 0));
        endmodule""",
    # The worst case for a vectorised search: each level has one state.
    "line": """dtmc const int K; module walk x : [0..K];
          [] x<K -> 0.6 : (x'=x+1) + 0.4 : (x'=max(x-1, 0));
        endmodule""",
}
SIZES = {"stations": (7, 15, 31), "dice": (21, 46), "grid": (100, 316, 1000), "line": (10_000,)}


def build_in_storm(path: Path, constants: dict[str, str]) -> Any:
    definitions = ",".join(f"{name}={value}" for name, value in constants.items())
    source, _ = stormpy.instantiate_constants(stormpy.parse_prism_program(path), definitions)
    return stormpy.build_model(source)


def build_in_mdpboard(path: Path, constants: dict[str, str]) -> Any:
    for cached_function in parser.parse_text, program.check_text:
        cached_function.cache_clear()
    return solver.load(path, parameters=constants).mdp


def measure_seconds(build: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    start = time.process_time()
    result = build(*arguments)
    return time.process_time() - start, result


def compare_builds(name: str, path: Path, constants: dict[str, str]) -> None:
    our_times, storm_times = [], []
    for _ in range(REPEAT_COUNT):
        seconds, mdp = measure_seconds(build_in_mdpboard, path, constants)
        our_times.append(seconds)
        seconds, peer = measure_seconds(build_in_storm, path, constants)
        storm_times.append(seconds)
    sizes = mdp.state_count, len(mdp.transitions.entries)
    assert sizes == (peer.nr_states, peer.nr_transitions), f"{name} differs from Storm's model"
    our_seconds, storm_seconds = min(our_times), min(storm_times)
    counts = (f"{size:,}" for size in sizes)
    print_row(
        name,
        *counts,
        f"{our_seconds:.3f} s",
        f"{storm_seconds:.3f} s",
        f"{storm_seconds / our_seconds:.2f}×",
    )


def check_exports(path: Path) -> None:
    """Assert that Storm's best reward of STEP_COUNT steps is ours, for the gallery's models."""
    checked_count = 0
    for entry in list_examples():
        model = solver.Model.from_document(example(entry["name"])["model"])
        if len(model.mdp.transitions.entries) > MAX_EXPORTED_TRANSITIONS:
            continue
        path.write_bytes(export_model(model, "prism").data)
        mdp, peer = model.mdp.in_floats, build_in_storm(path, {})
        matrix, values = mdp.transitions, np.zeros(mdp.state_count)
        for _ in range(STEP_COUNT):
            means = np.bincount(matrix.rows, matrix.entries * values[matrix.columns], matrix.height)
            values = np.maximum.reduceat(mdp.rewards + means, mdp.first_row[:-1])
        query = f"R{'max' * model.has_choices}=? [C<={STEP_COUNT}]"
        result = stormpy.model_checking(peer, stormpy.parse_property(query))
        actual = sorted(float(result[state]) for state in peer.initial_states)
        expected = sorted(values[model.start_distribution.astype(bool)])
        np.testing.assert_allclose(actual, expected, 1e-9, 1e-9, err_msg=entry["name"])
        checked_count += 1
    print(f"\nStorm agrees with the exports of {checked_count} gallery models.")


def main(arguments: list[str]) -> None:
    print_header("Model", "States", "Transitions", "CPU time", "Storm's", "Speed-up")
    for argument in arguments:
        filename, _, definitions = argument.partition(":")
        constants = dict(entry.split("=") for entry in definitions.split(",") if entry)
        compare_builds(Path(filename).name, Path(filename), constants)
    if arguments:
        return
    with TemporaryDirectory() as directory:
        path = Path(directory, "model.prism")
        for name, text in MODELS.items():
            path.write_text(text)
            for size in SIZES[name]:
                compare_builds(name, path, {"K": str(size)})
        check_exports(path)


if __name__ == "__main__":
    main(sys.argv[1:])
