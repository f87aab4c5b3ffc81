"""The implementation of `mdpboard check`."""

import orjson
import typer

from solver.cli.model_file import ModelFile
from solver.cli.table_output import format_table
from solver.cli.terminal import print_notes, run_step
from solver.diagnostics import format_count
from solver.methods.reachability.endpoint import serialize_property_result
from solver.methods.reachability.result import check_property

MAX_LISTED_STATES = 50


def print_property(file: ModelFile, text: str, *, has_all_states: bool, as_json: bool) -> None:
    model = file.load_model()
    with run_step("Checking", file.path):
        result = check_property(model, text)
        if as_json:
            response = serialize_property_result(result, has_choice=True)
        else:
            table = result.build_table(None if has_all_states else MAX_LISTED_STATES)
    if as_json:
        typer.echo(orjson.dumps(response))
    else:
        typer.echo(format_table(table))
        if table.omitted_row_count:
            typer.echo(f"Add --all for {format_count(table.omitted_row_count, 'more state')}.")
    print_notes([*model.notes, *result.notes], uses_discount=False)
