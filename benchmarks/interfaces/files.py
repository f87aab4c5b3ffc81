"""The cases that read or write a file. Each function takes a size and a seed."""

import re
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

import orjson

import solver
from benchmarks.interfaces import inputs
from benchmarks.interfaces.calls import (
    Case,
    Deferred,
    Job,
    Session,
    call_endpoint,
    choose_file,
    open_view,
    run_command,
    upload_file,
)
from solver.formats.files import export_model


def build_import_case(extension: str, state_count: int, seed: int) -> Case:
    """The output is the optimal value of the first state of what was read."""
    document, value = inputs.build_planted_model(state_count, seed)
    data = export_model(solver.Model.from_document(document), extension).data
    return _build_reading_case(
        f"{state_count:,} states",
        f"model.{extension}",
        data,
        value,
        lambda model: solver.solve(model).values[model.states.index("s0")],
    )


def build_log_case(row_count: int, seed: int) -> Case:
    data, transition_count = inputs.build_log(row_count, seed)
    return _build_reading_case(
        f"{row_count:,} rows",
        "log.csv",
        data,
        transition_count,
        lambda model: len(model.document["transitions"]),
    )


def build_export_case(state_count: int, seed: int) -> Case:
    """The output is the number of transitions in the CSV file."""
    document, _ = inputs.build_planted_model(state_count, seed)

    def count_rows(data: bytes) -> int:
        return len(re.findall(rb"(?m)^s\d+,a\d,", data))

    def prepare_request(session: Session) -> Job:
        body = orjson.dumps({"model": document, "format": "csv"})
        return lambda: count_rows(session.client.post("/api/export/", content=body).content)

    def prepare_command(session: Session) -> Job:
        path = session.write_file("model.json", orjson.dumps(document))
        return lambda: count_rows(_convert_file(path, ".csv").read_bytes())

    return Case(
        f"{state_count:,} states",
        len(document["transitions"]),
        lambda _: (
            lambda: count_rows(export_model(solver.Model.from_document(document), "csv").data)
        ),
        prepare_request,
        prepare_command,
    )


def build_replay_case(step_count: int, seed: int) -> Case:
    """The output is Monte Carlo's estimate of the first state, which is the mean return."""
    document, mean_return = inputs.build_recording(step_count, seed)
    episode_count, data = len(document["episodes"]), orjson.dumps(document)
    options = {"learner": "monte_carlo", "recorded": True, "episodes": episode_count}

    def prepare_replay(session: Session) -> Job:
        path = session.write_file("episodes.json", data)
        return lambda: solver.replay_episodes(solver.load_episodes(path), "monte_carlo").values[
            "s0"
        ]

    def prepare_command(session: Session) -> Job:
        path = session.write_file("episodes.json", data)
        return lambda: _read_table_value(run_command("replay", path, "monte_carlo").decode(), "s0")

    return Case(
        f"{step_count:,} steps",
        mean_return,
        prepare_replay,
        call_endpoint("updates", {"model": document, **options}, ("frames", 0, "values", "s0")),
        prepare_command,
        open_view(
            document,
            "tab=learn&algorithm=monte_carlo&against=none",
            "learn",
            lambda response: response["charts"]["start"]["data"][0]["y"][-1],
        ),
    )


def _build_reading_case(
    size: str, name: str, data: bytes, expected: float, measure: Callable[[solver.Model], Any]
) -> Case:
    """Return the case that reads `data`. Applying `measure` to its model is not timed."""

    def measure_response(response: Any) -> Any:
        return measure(solver.Model.from_document(response["model"]))

    def prepare_load(session: Session) -> Job:
        path = session.write_file(name, data)

        def load_file() -> Deferred:
            model = solver.load(path)
            return Deferred(lambda: measure(model))

        return load_file

    def prepare_command(session: Session) -> Job:
        path = session.write_file(name, data)

        def convert_to_json() -> Deferred:
            output_path = _convert_file(path, ".out.json")
            return Deferred(lambda: measure(solver.load(output_path)))

        return convert_to_json

    return Case(
        size,
        expected,
        prepare_load,
        upload_file(name, data, measure_response),
        prepare_command,
        choose_file(name, data, measure_response),
    )


def _convert_file(path: Path, suffix: str) -> Path:
    run_command("convert", path, output_path := path.with_suffix(suffix))
    return output_path


def _read_table_value(output: str, state: str) -> Fraction:
    [cell] = (line.split()[-1] for line in output.splitlines() if line.startswith(f"{state} "))
    return Fraction(cell)
