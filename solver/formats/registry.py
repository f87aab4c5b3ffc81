"""The registry of model file formats. A parser or writer is imported on first use."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePath
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from solver.diagnostics import ModelError, format_list, make_diagnostic, quote_text
from solver.formats.decoding import ZIP_MAGIC_NUMBER, decode_text
from solver.formats.results import ExportResult, ParseResult
from solver.model.garbage_collection import pause_garbage_collection

if TYPE_CHECKING:
    from solver.model.model import Model

SIGNATURE_SAMPLE_LENGTH = 10_000


@dataclass(frozen=True)
class Format:
    """A model file format.

    Attributes:
        name: The value of `format` in an export request.
        extensions: The filename extensions. Exported files use the first.
        media_type: The Content-Type of an exported file.
        parser: The function from bytes to a `ParseResult`, as "module:function" relative to this
            package, or None if the format cannot be imported.
        writer: Likewise, the function from a `Model` to an `ExportResult`.
        signature: A pattern that identifies the start of a file with an unknown extension. A
            bytes pattern applies to zip archives, and a str pattern to text.
        companions: The extensions of files that add to one of this format. If there are any, the
            parser also takes the contents of those files, by extension.
    """

    name: str
    extensions: tuple[str, ...]
    media_type: str
    parser: str | None = None
    writer: str | None = None
    signature: str | bytes | None = None
    companions: tuple[str, ...] = ()

    def parse_file(self, data: bytes, companions: Mapping[str, bytes] | None = None) -> ParseResult:
        arguments = (data, companions or {}) if self.companions else (data,)
        parse_result: ParseResult = resolve_name(f"solver.formats.{self.parser}")(*arguments)
        return parse_result

    @pause_garbage_collection()
    def write_model(self, model: "Model") -> ExportResult:
        export_result: ExportResult = resolve_name(f"solver.formats.{self.writer}")(model)
        return export_result


FORMATS = {
    entry.name: entry
    for entry in [
        Format(
            "jani",
            (".jani",),
            "application/json",
            parser="prism.jani:reject_jani",
            signature=r'\A\s*\{[\s\S]*"jani-version"\s*:',
        ),
        Format(
            "json",
            (".mdp.json", ".json"),
            "application/json",
            parser="json_format:parse_json_file",
            writer="json_format:write_json",
            signature=r'\A\s*(```\w*\s*)?(\w+ *= *)?(\[\s*)?\{\s*["\'\d]',
        ),
        Format(
            "csv",
            (".csv",),
            "text/csv; charset=utf-8",
            parser="sheets.text_parser:parse_delimited_text",
            writer="sheets.table_writer:write_csv",
        ),
        Format(
            "tsv",
            (".tsv",),
            "text/tab-separated-values; charset=utf-8",
            parser="sheets.text_parser:parse_delimited_text",
            writer="sheets.table_writer:write_tsv",
        ),
        Format(
            "xlsx",
            (".xlsx", ".xlsm"),
            "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            parser="sheets.workbook:parse_workbook",
            signature=rb"(?s)\APK.*xl/(workbook|worksheets|theme|_rels)",
        ),
        Format(
            "npz",
            (".npz",),
            "application/octet-stream",
            parser="npz.parser:parse_npz",
            writer="npz.writer:write_npz",
            signature=rb"(?s)\APK.{28}[^/]{1,99}\.npy",
        ),
        Format(
            "dot",
            (".dot", ".gv"),
            "text/vnd.graphviz; charset=utf-8",
            parser="dot.interpreter:parse_dot",
            writer="dot.writer:write_dot",
            signature=r"(?im)^[ \t]*(strict\s+)?digraph\b[^{,;]{0,200}\{",
        ),
        Format(
            "mdp",
            (".mdp", ".pomdp"),
            "text/plain; charset=utf-8",
            parser="cassandra.parser:parse_cassandra",
            writer="cassandra.writer:write_cassandra",
            signature=r"(?ims)\A(?=.*^[ \t]*states[ \t]*:)(?=.*^[ \t]*actions[ \t]*:)",
        ),
        Format(
            "tra",
            (".tra",),
            "text/plain; charset=utf-8",
            parser="prism.explicit_transitions:parse_explicit_transitions",
            signature=r"\A\s*(# Transitions \(|STATES \d|(dtmc|mdp)\s+\d"
            r"|[1-9]\d* \d+\r?\n0 \d+ [\d.]+\s|[1-9]\d* \d+ \d+\r?\n0 0 \d+ [\d.]+\s)",
            companions=(".lab", ".srew", ".trew"),
        ),
        Format(
            "prism",
            (".prism", ".pm", ".nm", ".sm"),
            "text/plain; charset=utf-8",
            parser="prism.reader:parse_prism",
            writer="prism.writer:write_prism",
            signature=r"(?m)^[ \t]*(?:(?:dtmc|mdp|ctmc|pta|pomdp|probabilistic|nondeterministic)"
            r"\s+(?://|const |module |global |formula )|module\s+\w+\s+(?://|\w+\s*:|\[))",
        ),
        Format(
            "arrows",
            (".mmd", ".mermaid"),
            "text/plain; charset=utf-8",
            parser="arrows:parse_arrows",
            # Consecutive lines have an arrow, unlike a title or the corner of a matrix.
            signature=r"(?m)^[ \t]*(stateDiagram|(flowchart|graph) [A-Z]{2}\b)"
            r"|(^[^\n\t,;\[]{1,80}(->|=>|→|⟶|－＞).*(\n\s*|\Z)){2}|\A[^\n\t,;\[]{1,80}(->|→).*\s*\Z",
        ),
        Format(
            "py",
            (".py",),
            "text/x-python; charset=utf-8",
            writer="numpy_script:write_numpy_script",
        ),
    ]
}
WRITABLE_FORMATS = [name for name, entry in FORMATS.items() if entry.writer]


def find_format_by_extension(filename: str) -> Format | None:
    name = PurePath(filename).name.lower()
    return next((entry for entry in FORMATS.values() if name.endswith(entry.extensions)), None)


def find_format_by_companion(filename: str) -> Format | None:
    """Return the format whose files `filename` adds to, if any."""
    name = PurePath(filename).name.lower()
    return next((entry for entry in FORMATS.values() if name.endswith(entry.companions)), None)


def detect_format_by_content(data: bytes) -> Format:
    """Return the first format whose signature matches `data`, or CSV if none does."""
    # A zip archive is identified by its member names, which are stored uncompressed.
    content: Any = data if data.startswith(ZIP_MAGIC_NUMBER) else decode_text(data)
    sample = content[:SIGNATURE_SAMPLE_LENGTH]
    for entry in FORMATS.values():
        if isinstance(entry.signature, type(sample)) and re.search(entry.signature, sample):
            return entry
    return FORMATS["csv"]


def get_format_to_write(filename: str) -> Format:
    """Return the writable format of the extension of `filename`, or raise ModelError."""
    file_format = find_format_by_extension(filename)
    if file_format is None or not file_format.writer:
        extensions = [end for name in WRITABLE_FORMATS for end in FORMATS[name].extensions]
        message = f"{filename} ends in none of {', '.join(extensions)}."
        raise ModelError([make_diagnostic("unknown-format", message)])
    return file_format


def get_writable_format(name: str) -> Format:
    if name not in WRITABLE_FORMATS:
        message = (
            f"Models are not written as {quote_text(name)}. "
            f"The formats are {format_list(WRITABLE_FORMATS)}."
        )
        raise ModelError([make_diagnostic("unknown-format", message, path=["format"])])
    return FORMATS[name]
