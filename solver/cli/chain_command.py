"""The implementation of `mdpboard chain`."""

from collections.abc import Iterator
from dataclasses import replace

import orjson
import typer

from solver.cli.model_file import ModelFile
from solver.cli.table_output import format_table
from solver.cli.terminal import print_notes, run_step
from solver.methods.chain.endpoint import MAX_ABSORPTION_CLASSES, serialize_chain
from solver.methods.chain.result import ChainAnalysis, analyse_chain
from solver.methods.chain.tables import build_matrix_table, build_number_column
from solver.model.model import Model
from solver.notebook.tables import Column, Table
from solver.reports.latex import format_chain_latex


def print_chain(
    file: ModelFile,
    model: Model,
    *,
    optimal: bool = False,
    steps: int | None = None,
    has_matrices: bool = False,
    as_latex: bool = False,
    as_json: bool = False,
) -> None:
    """Print the analysis of `model`, which was loaded from `file`."""
    with run_step("Analysing", file.path):
        analysis = analyse_chain(model, optimal=optimal)
        if as_json:
            text = orjson.dumps(serialize_chain(analysis, steps or 0)).decode()
        elif as_latex:
            text = format_chain_latex(analysis)
        else:
            text = "\n\n".join(map(format_table, _build_tables(analysis, steps, has_matrices)))
    typer.echo(text)
    # Only an optimal policy depends on the discount.
    print_notes(model.notes, uses_discount=optimal)


def _build_tables(
    analysis: ChainAnalysis, steps: int | None, has_matrices: bool
) -> Iterator[Table]:
    states, table = analysis.model.states, analysis.build_table()
    if steps is not None:
        distribution = build_number_column(f"t = {steps}", analysis.after(steps))
        table = replace(table, columns=[*table.columns, distribution])
    yield table
    if analysis.transient_states:
        probabilities = (
            build_number_column(closed_class.name, analysis.absorption(closed_class))
            for closed_class in analysis.closed_classes[:MAX_ABSORPTION_CLASSES]
        )
        times = build_number_column("Steps", analysis.steps_to_absorption)
        yield Table(
            "Absorption probabilities, and expected steps to absorption",
            [Column("From", states), *probabilities, times],
        )
    if not has_matrices:
        return
    exponent = 1 if steps is None else steps
    yield build_matrix_table(f"P^{exponent}", states, analysis.compute_power(exponent))
    table = build_matrix_table("Mean first-passage times", states, analysis.first_passage_times)
    return_times = build_number_column("Return time", analysis.return_times)
    yield replace(table, columns=[*table.columns, return_times])
    if analysis.transient_states:
        yield build_matrix_table(
            "Fundamental matrix", analysis.transient_states, analysis.fundamental_matrix
        )
