"""Terminal output. Names come from untrusted files, so control characters are escaped."""

import re
import shlex
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Timer

import typer

from solver.diagnostics import Diagnostic, ModelError
from solver.formats.source import remove_link_secrets

PROGRESS_DELAY_SECONDS = 1
# Control characters, line separators and bidirectional overrides.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def escape_unprintable(text: str) -> str:
    r"""Escape the control characters in `text`, and those that stdout cannot encode.

    >>> print(escape_unprintable("\x1b[31mred\n"))
    \x1b[31mred\n
    """
    escaped = UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)
    encoding = sys.stdout.encoding or "utf-8"
    return escaped.encode(encoding, "backslashreplace").decode(encoding)


def print_notes(notes: Iterable[Diagnostic], *, uses_discount: bool = True) -> None:
    """Print each distinct message in `notes` to standard error.

    Unless the output `uses_discount`, the note on the default discount is omitted.
    """
    notes = [note for note in notes if uses_discount or note["code"] != "default-discount"]
    for message in dict.fromkeys(note["message"] for note in notes):
        _print_message("Note", typer.colors.YELLOW, message)


@contextmanager
def run_step(activity: str, file: str | Path) -> Iterator[None]:
    """Run one step of a command. On failure, print every error and exit with status 1."""
    file = remove_link_secrets(str(file))
    try:
        with _show_progress(escape_unprintable(f"{activity} {Path(file).name}")):
            yield
    except ModelError as error:
        from solver.formats.choices import iter_messages
        from solver.formats.results import RecoverableModelError

        # The notes say how the file was read, which may be the cause.
        if isinstance(error, RecoverableModelError):
            print_notes(error.notes, uses_discount=False)
        messages = list(
            iter_messages(error.problems, lambda key: f"--choose {shlex.quote(f'{key}=VALUE')}")
        )
    except OSError as error:
        messages = [f"{error.strerror}."]
    else:
        return
    for message in messages:
        _print_message("Error", typer.colors.RED, f"{file}: {message}")
    raise typer.Exit(1)


def _print_message(severity: str, color: str, message: str) -> None:
    typer.echo(
        f"{typer.style(f'{severity}:', fg=color, bold=True)} {escape_unprintable(message)}",
        err=True,
    )


@contextmanager
def _show_progress(label: str) -> Iterator[None]:
    """Show a progress bar for a slow step. It is indeterminate: the remaining work is unknown."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task(label, total=None)
    timer = Timer(PROGRESS_DELAY_SECONDS, bar.start)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        bar.live.stop()
