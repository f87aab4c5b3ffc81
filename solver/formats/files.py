"""Imports and exports a model in any format, applying the rules common to all formats."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path, PurePath
from typing import NamedTuple

from solver.diagnostics import (
    Diagnostic,
    ModelError,
    TooLargeError,
    format_list,
    make_diagnostic,
    quote_text,
)
from solver.document.overrides import ParameterValue, override_parameters
from solver.document.schema import Document
from solver.formats.choices import ChoiceLog, apply_choices
from solver.formats.episodes.importing import parse_model_or_episodes
from solver.formats.registry import (
    Format,
    detect_format_by_content,
    find_format_by_companion,
    find_format_by_extension,
    get_format_to_write,
    get_writable_format,
)
from solver.formats.results import (
    NO_DISCOUNT,
    ExportResult,
    NamedFile,
    ParseResult,
    RecoverableModelError,
)
from solver.formats.source import read_source
from solver.formats.syntax_errors import make_file_error
from solver.model.garbage_collection import pause_garbage_collection
from solver.model.model import Model
from solver.type_errors import report_type_errors

DEFAULT_DISCOUNT = 0.9


class ImportResult(NamedTuple):
    """The parsed document and its model. The model's notes begin with the parser's."""

    document: Document
    model: Model


@report_type_errors
def load(
    path: str | PathLike[str],
    discount: float | str | None = None,
    *,
    parameters: Mapping[str, ParameterValue] | None = None,
    choices: Mapping[str, str] | None = None,
) -> Model:
    """Load a model from a file, or from a diagram's link.

    The format is chosen by the extension, or else by the content.

    Args:
        path: A JSON, CSV, TSV, xlsx, npz, DOT, .mdp, .pomdp or PRISM file. A .tra file is read
            together with the .lab, .srew and .trew files of the same name. It may also be a link,
            such as "https://host/d/ID", whose `set=` query gives parameter values. Only its id
            is sent, never an edit key. Recorded episodes give the model that they estimate.
        discount: The discount γ, which overrides the file's. If neither gives one, γ = 0.9.
        parameters: Values by name, which override the file's parameters or constants.
        choices: The reading to use where the file has several, such as `{"column:5": "cost"}`.
            The error for an ambiguous file gives the key and its possible values.

    Returns:
        The model. Its `notes` list what was assumed or omitted.

    Raises:
        ModelError: If the file cannot be parsed or needs a choice, or its model is invalid or
            exceeds a limit.
        OSError: If the file or the link cannot be read.
    """
    log = ChoiceLog(choices or {})
    files, link_parameters = read_files(path)
    parameters = {**link_parameters, **(parameters or {})}
    return import_files(files, discount, parameters=parameters, log=log).model


def read_files(location: str | PathLike[str]) -> tuple[list[NamedFile], dict[str, str]]:
    """Read a link, or a file and those beside it that belong to the same model.

    Returns:
        The files, and the parameter values that a link sets.
    """
    data, filename, link_parameters = read_source(location)
    files, path = [(filename, data)], Path(location)
    file_format = find_format_by_extension(filename) or find_format_by_companion(filename)
    if file_format and file_format.companions:
        siblings = map(path.with_suffix, (*file_format.extensions, *file_format.companions))
        files += (
            (entry.name, entry.read_bytes())
            for entry in siblings
            if entry.suffix != path.suffix.lower() and entry.is_file()
        )
    return files, link_parameters


def import_files(
    files: Sequence[NamedFile],
    discount: float | str | None = None,
    *,
    parameters: Mapping[str, ParameterValue] | None = None,
    log: ChoiceLog | None = None,
) -> ImportResult:
    """Call `import_model` on the one model file among `files`, with the rest as its companions."""
    main_files = [file for file in files if not find_format_by_companion(file[0])]
    companions = {
        PurePath(name).suffix.lower(): data
        for name, data in files
        if find_format_by_companion(name)
    }
    if len(main_files) != 1 or len(companions) != len(files) - 1:
        names = format_list([quote_text(name) for name, _ in files])
        message = (
            f"{names} cannot be read as one model. Give one model file, or one .tra file together "
            "with its .lab, .srew and .trew files."
        )
        raise make_file_error(message)
    [(filename, data)] = main_files
    return import_model(
        data, filename, discount, parameters=parameters, log=log, companions=companions
    )


@pause_garbage_collection()
def import_model(
    data: bytes,
    filename: str = "",
    discount: float | str | None = None,
    *,
    parameters: Mapping[str, ParameterValue] | None = None,
    log: ChoiceLog | None = None,
    companions: Mapping[str, bytes] | None = None,
) -> ImportResult:
    """Parse and validate the contents of a model file, with the user's choices in `log`.

    `companions` has the contents of the files that add to it, by extension.

    Raises:
        ChoiceRequiredError: If `data` has several readings, and `log` selects none.
        RecoverableModelError: If `data` parses to a document that is not a valid model.
        ModelError: If `data` cannot be parsed, or exceeds a limit.
    """
    with apply_choices(log or ChoiceLog({})):
        file_format = _detect_format(data, filename)
        for extension in sorted(set(companions or ()) - set(file_format.companions)):
            message = f"A {extension} file belongs to a .tra file, not to {quote_text(filename)}."
            raise make_file_error(message)
        parse_result = parse_model_or_episodes(data, file_format, companions)
    document, notes = parse_result.document, list(parse_result.notes)
    if discount is not None:
        document["discount"] = discount
    elif document["discount"] == NO_DISCOUNT:
        document["discount"] = DEFAULT_DISCOUNT
        message = f"The file gives no discount, so γ = {DEFAULT_DISCOUNT} is used."
        notes.append(make_diagnostic("default-discount", message, path=["discount"]))
    document = override_parameters(document, parameters or {})
    try:
        model = Model.from_document(document)
    except TooLargeError:
        raise
    except ModelError as error:
        raise RecoverableModelError(
            _merge_problems(parse_result, error.problems), document, notes
        ) from None
    if parse_result.problems:
        raise RecoverableModelError(parse_result.problems, document, notes)
    model.source.notes[:0] = notes
    return ImportResult(document, model)


def export_model(model: Model, format_name: str) -> ExportResult:
    return get_writable_format(format_name).write_model(model)


def save_model(model: Model, path: str | PathLike[str]) -> list[Diagnostic]:
    """Implement `Model.save`."""
    data, notes = get_format_to_write(Path(path).name).write_model(model)
    Path(path).write_bytes(data)
    return list(notes)


def _detect_format(data: bytes, filename: str) -> Format:
    file_format = find_format_by_extension(filename) or detect_format_by_content(data)
    if not file_format.parser:
        message = f"{quote_text(filename)} is in a format that MDPboard writes, but does not read."
        raise ModelError([make_diagnostic("unknown-format", message)])
    return file_format


def _merge_problems(
    parse_result: ParseResult, model_problems: list[Diagnostic]
) -> list[Diagnostic]:
    """Merge parser and validation errors. On the same path, the parser's is more specific."""
    reported_paths = {tuple(problem["path"]) for problem in parse_result.problems}
    other_problems = [
        problem for problem in model_problems if tuple(problem["path"]) not in reported_paths
    ]
    return [
        *parse_result.problems,
        *(_prefix_line_number(problem, parse_result.line_numbers) for problem in other_problems),
    ]


def _prefix_line_number(problem: Diagnostic, line_numbers: Sequence[int]) -> Diagnostic:
    match problem["path"]:
        case ["transitions", int(index), *_] if index < len(line_numbers):
            return {**problem, "message": f"Line {line_numbers[index]}: {problem['message']}"}
    return problem
