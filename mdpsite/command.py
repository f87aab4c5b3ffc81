"""The mdpboard command. Slow modules are imported lazily, to keep `--help` fast."""

import os
from typing import Annotated

import typer

from solver import cli
from solver.cli.model_file import ModelFile

PortOption = Annotated[
    int,
    typer.Option(
        min=0, max=65535, metavar="P", help="The port to listen on. 0 selects a free port."
    ),
]
BrowserOption = Annotated[bool, typer.Option(help="Open the page in a browser.")]

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="The exit status is 0 on success, 1 for a problem with a file, a model or a port, "
    "and 2 for a mistyped command.",
)
app.command()(cli.solve)
app.command()(cli.convert)
app.command()(cli.chain)
app.command()(cli.check)
app.command()(cli.replay)
app.command()(cli.thresholds)
app.command()(cli.symbolic)
app.command()(cli.sensitivity)


def _show_version(is_requested: bool) -> None:
    if is_requested:
        from mdpsite import __version__

        typer.echo(f"mdpboard {__version__}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def main(
    context: typer.Context,
    host: Annotated[
        str,
        typer.Option(
            metavar="H", help="The address to listen on. 0.0.0.0 accepts other computers."
        ),
    ] = "127.0.0.1",
    port: PortOption = 8000,
    workers: Annotated[
        int, typer.Option(min=1, metavar="N", help="The number of web processes.")
    ] = 1,
    browser: BrowserOption = True,
    attached: Annotated[
        bool, typer.Option("--attached", help="Stop when standard input is closed.")
    ] = False,
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """MDPboard, a whiteboard for Markov decision processes. With no command, start the app."""
    # --port and --browser are accepted both before and after `open`.
    context.default_map = {"open": {"port": port, "browser": browser}}
    if context.invoked_subcommand is None:
        from mdpsite.server.startup import run_server, stop_on_stdin_eof

        if attached:
            stop_on_stdin_eof()
        run_server(host, port, workers, open_browser=browser)


@app.command("open")
def open_in_editor(
    file: cli.FileArgument,
    discount: cli.DiscountOption = None,
    assignments: cli.SetOption = None,
    choices: cli.ChooseOption = None,
    port: PortOption = 8000,
    browser: BrowserOption = True,
) -> None:
    """Open a model in the editor.

    The app is started, unless it is running on that port. Edits are saved in the app, and FILE
    stays as it is. A model with problems, such as a bad sum, opens too.
    """
    from mdpsite.diagrams.editor_launcher import open_document
    from solver.cli.open_command import load_editable_document

    model_file = ModelFile.from_options(file, discount, assignments, choices)
    open_document(load_editable_document(model_file), port, open_browser=browser)


@app.command(
    add_help_option=False,
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
)
def manage(context: typer.Context) -> None:
    """Run an administrator's command, as manage.py does in a clone."""
    from django.core.management import execute_from_command_line

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mdpsite.settings")
    execute_from_command_line(["mdpboard manage", *context.args])
