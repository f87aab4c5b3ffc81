"""Parses bracketed matrices in Python, NumPy, MATLAB and R syntax, without evaluating them.

No existing parser accepts them all: NumPy prints no commas, and MATLAB ends rows with semicolons.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from math import isqrt
from typing import Any

from solver import limits
from solver.diagnostics import Diagnostic, ModelError, format_count, make_diagnostic, quote_text
from solver.document.schema import Document
from solver.formats.results import NO_DISCOUNT, ParseResult
from solver.formats.sheets.cells import Line
from solver.formats.sheets.matrix import parse_matrix
from solver.formats.sheets.matrix_layout import MatrixLayout
from solver.formats.sheets.number_cells import parse_cell_value
from solver.formats.sheets.source_names import AxisNames, extract_axis_names
from solver.model.model import Model

NESTED_LIST_START = re.compile(
    r"(?:\s*+(?:[#%`].*+|Out\[\d+\]:|import .*+|from \w+ import .*+|library\(.*+"
    r"|\w+ *(?:=|<-) *(?:[\d./]|c\(|\{').*+))*+"
    r"\s*+(?:>+ )?(?:\w+\s*(?:=|<-)\s*(?:[\w.]+\(\s*)*+\[|[\w.]+\(\s*\["
    r"|(?:\w+\s*(?:=|<-)\s*)?(?:matrix|rbind|structure)\(\s*(?:data *= *)?c\("
    r"|\[\s*\[|\[[^\]]*(?:[;\n]|\],?\s*\[))"
)
DECORATION = re.compile(
    r"#.*|(?<![\d.])%.*|^```.*|^>+|^Out\[\d+\]:|^(from \w+ )?import .*|(?<!\])[\"']"
    r"|(?:,|^)\s*dtype=[\w.'\"]+"
    # Only constructors are dropped. Any other function, such as np.transpose, changes the values.
    r"|\b(?:\w+\.)*(?i:array|asarray|matrix|mat|tensor|constant|dataframe|(?:float|int)\d*)\(|\)"
)
R_VECTOR = re.compile(r"\bc\(([^()]*)\)")
R_ROWS = re.compile(r"\brbind\(([^()]*)\)")
R_MATRIX = re.compile(r"\b(?:matrix|structure)\(\s*(?:data *= *)?\[([^][]*)\]([^][()]*)\)")
R_DIMENSIONS = re.compile(r"\b[dD]im *= *c\((\d+)L?, *(\d+)L?\)")
# MATLAB's transpose of a vector, which keeps the order of its entries.
TRANSPOSED_VECTOR = re.compile(r"(= *\[[^][;\n]*\])'")
FULL_WIDTH_PUNCTUATION = str.maketrans("［］【】（），；＝", "[][](),;=")
FRACTION = re.compile(r"Fraction\((-?\d+), *(\d+)\)|(\d) */ *(\d)")
LEXEME = re.compile(r"\w+\s*=|[\[\];]|[^\s,\[\];]+")
VARIABLE_ALIASES = {"r": "R", "reward": "R", "rewards": "R", "r_pi": "R"} | dict.fromkeys(
    ["gamma", "γ", "discount", "beta"], "discount"
)
MAX_DEPTH = 3
START_SAMPLE_LENGTH = 100_000


@dataclass
class Bracket:
    """The contents of a pair of brackets: nested brackets, or rows of cells."""

    line_number: int
    children: list["Bracket"] = field(default_factory=list)
    rows: list[Line] = field(default_factory=list)

    @property
    def cells(self) -> list[str]:
        direct_cells = [cell for line in self.rows for cell in line.cells]
        return direct_cells + [cell for child in self.children for cell in child.cells]

    @property
    def lines(self) -> list[Line]:
        """The matrix rows. A bracketed row may span several lines, as NumPy wraps long ones."""
        return [Line(child.line_number, child.cells) for child in self.children] or self.rows

    @property
    def is_three_dimensional(self) -> bool:
        return any(child.children for child in self.children)


def is_nested_list(text: str) -> bool:
    return bool(
        NESTED_LIST_START.match(text[:START_SAMPLE_LENGTH].translate(FULL_WIDTH_PUNCTUATION))
    )


def parse_nested_lists(text: str) -> ParseResult:
    """Parse a bare matrix P, or `P = …` with optional `R = …` and `gamma = …`."""
    lexeme_count = sum(1 for _ in islice(LEXEME.finditer(text), limits.MATRIX_ENTRIES.most + 1))
    limits.MATRIX_ENTRIES.check_count(
        lexeme_count, "The lists have at least {} entries and brackets"
    )
    text, names = extract_axis_names(text)
    text = TRANSPOSED_VECTOR.sub(r"\1", text.translate(FULL_WIDTH_PUNCTUATION))
    variables = _parse_assignments(_translate_r_source(text))
    if "P" not in variables:
        raise ModelError([make_diagnostic("no-rows", "There is no matrix P here.")])
    P, R = variables["P"], variables.get("R")
    if P.is_three_dimensional or (R and len(R.cells) != len(P.lines)):
        rewards = (
            _convert_to_floats(R)
            if R
            else [0] * len((P.children[0] if P.is_three_dimensional else P).lines)
        )
        model = Model.from_arrays(_convert_to_floats(P), rewards, 0)
        limits.TRANSITIONS.check_count(len(model.mdp.transitions.entries), "P has {} transitions")
        parse_result = ParseResult({**model.document, "discount": NO_DISCOUNT}, model.notes)
        if names.rows:
            _rename_states(parse_result.document, names, P.line_number)
    else:
        layout = _build_layout(P, R)
        parse_result = parse_matrix(_label_layout(layout, names) if names.rows else layout)
    if "discount" in variables:
        parse_result.document["discount"] = ",".join(variables["discount"].cells)
    return parse_result


def _check_name_count(names: AxisNames, state_count: int, line_number: int) -> None:
    for axis_names in names:
        if len(axis_names) != state_count:
            message = f"has a matrix of {state_count} states, but {len(axis_names)} are named."
            raise _make_list_error(line_number, message)


def _label_layout(layout: MatrixLayout, names: AxisNames) -> MatrixLayout:
    """Return `layout` with a header, and with the row names in a last column."""
    line_number = layout.rows[0].number
    _check_name_count(names, len(layout.rows), line_number)
    headings = names.columns + ["reward"] * (layout.reward_column is not None)
    pairs = zip(layout.rows, names.rows, strict=True)
    return layout._replace(
        rows=[Line(line.number, [*line.cells, name]) for line, name in pairs],
        header=Line(line_number, headings),
        name_column=len(headings),
    )


def _rename_states(document: Document, names: AxisNames, line_number: int) -> None:
    """Replace the state indices in `document` by `names`."""
    _check_name_count(names, len(document["states"]), line_number)
    if names.rows != names.columns:
        raise _make_list_error(line_number, "has a matrix whose row and column names differ.")
    for state in document["states"]:
        state["name"] = names.rows[int(state["name"])]
    for transition in document["transitions"]:
        transition["from"] = names.rows[int(transition["from"])]
        transition["to"] = names.rows[int(transition["to"])]


def _translate_r_source(text: str) -> str:
    """Rewrite R's `c`, `rbind`, `matrix` and `structure` calls with brackets."""
    text = R_VECTOR.sub(r"[\1]", R_DIMENSIONS.sub(r"\1, \2", text).replace("<-", "="))
    return R_MATRIX.sub(_translate_r_matrix, R_ROWS.sub(r"[\1]", text))


def _translate_r_matrix(match: re.Match[str]) -> str:
    """R fills a matrix by columns, unless `byrow` is true."""
    cells = [cell.strip() for cell in match[1].split(",")]
    size = isqrt(len(cells))
    dimensions = set(re.findall(r"\d+", match[2]))
    if not dimensions or dimensions != {str(size)} or size * size != len(cells):
        return match[0]
    by_row = re.search(r"\bT(RUE)?\b", match[2])
    rows = [cells[i * size : (i + 1) * size] if by_row else cells[i::size] for i in range(size)]
    return "[" + ";".join(map(",".join, rows)) + "]" + "\n" * match[0].count("\n")


def _build_layout(P: Bracket, R: Bracket | None) -> MatrixLayout:
    rows = P.lines
    if not rows:
        raise _make_list_error(P.line_number, "has a matrix with nothing in it.")
    state_count = len(rows)
    width = state_count + 1 if not R and len(rows[0].cells) == state_count + 1 else state_count
    if errors := list(_find_width_errors(rows, width)):
        raise ModelError(errors)
    if R:
        pairs = zip(rows, R.cells, strict=True)
        rows = [Line(line.number, [*line.cells, reward]) for line, reward in pairs]
    return MatrixLayout(
        rows,
        list(range(state_count)),
        reward_column=state_count if R or width > state_count else None,
    )


def _find_width_errors(rows: list[Line], width: int) -> Iterator[Diagnostic]:
    for row_number, line in enumerate(rows, 1):
        if len(line.cells) != width:
            message = (
                f"has {format_count(len(line.cells), 'number')} in row {row_number}, not {width}."
            )
            yield line.make_diagnostic("not-square", message)


def _convert_to_floats(bracket: Bracket) -> list[Any]:
    if bracket.is_three_dimensional:
        return [_convert_to_floats(child) for child in bracket.children]
    lines = bracket.lines
    if errors := list(_find_width_errors(lines, len(lines[0].cells) if lines else 0)):
        raise ModelError(errors)
    rows = [[_parse_float(cell, line) for cell in line.cells] for line in lines]
    return rows[0] if len(rows) == 1 and not bracket.children else rows


def _parse_float(cell: str, line: Line) -> float:
    value = float("-inf") if re.fullmatch(r"(?i)-(np\.)?inf", cell) else parse_cell_value(cell)
    if value is None:
        raise _make_list_error(line.number, f"has {quote_text(cell)}, which is not a number.")
    return value


def _parse_assignments(text: str) -> dict[str, Bracket]:
    variables: dict[str, Bracket] = {}
    stack: list[Bracket] = []
    variable, row_ended = "P", True
    for line_number, lexeme in _iter_lexemes(text):
        if lexeme.endswith("=") and not stack:
            variable = VARIABLE_ALIASES.get(lexeme[:-1].strip().lower(), "P")
        elif lexeme == "]" and stack:
            if (closed_bracket := stack.pop()).children and closed_bracket.rows:
                raise _make_list_error(
                    closed_bracket.rows[0].number, "has a number outside the rows' brackets."
                )
        elif lexeme == "[" or (lexeme != ";" and variable == "discount" and not stack):
            bracket = Bracket(
                line_number, rows=[] if lexeme == "[" else [Line(line_number, [lexeme])]
            )
            _attach_bracket(bracket, stack, variables, variable)
            stack += [bracket] * (lexeme == "[")
        elif lexeme != ";":
            _add_cell(lexeme, line_number, stack, row_ended)
        row_ended = lexeme in "[];"
    if stack:
        raise _make_list_error(stack[-1].line_number, "opens a bracket that is never closed.")
    return variables


def _attach_bracket(
    bracket: Bracket, stack: list[Bracket], variables: dict[str, Bracket], variable: str
) -> None:
    if len(stack) >= MAX_DEPTH:
        raise _make_list_error(bracket.line_number, "has brackets nested deeper than P[a][s][s'].")
    if stack:
        stack[-1].children.append(bracket)
    elif variables.setdefault(variable, bracket) is not bracket:
        advice = "Give P = [[…], […]], and if you wish R = … and gamma = …."
        raise _make_list_error(bracket.line_number, f"has a second {variable}. {advice}")


def _add_cell(lexeme: str, line_number: int, stack: list[Bracket], row_ended: bool) -> None:
    if lexeme == "...":
        raise _make_list_error(
            line_number, "has “...” in place of entries. Print P.tolist() to get them all."
        )
    if not stack:
        raise _make_list_error(
            line_number, f"has {quote_text(lexeme)} outside the brackets of a matrix."
        )
    if row_ended:
        stack[-1].rows.append(Line(line_number, []))
    stack[-1].rows[-1].cells.append(lexeme)


def _iter_lexemes(text: str) -> Iterator[tuple[int, str]]:
    """Yield (line number, lexeme). A line break ends a row, unless MATLAB's "..." precedes it."""
    for line_number, line in enumerate(text.splitlines(), 1):
        line = FRACTION.sub(lambda match: "/".join(filter(None, match.groups())), line)  # noqa: PLW2901
        lexemes = LEXEME.findall(DECORATION.sub(" ", line))
        is_continued = len(lexemes) > 1 and lexemes[-1] == "..."
        yield from (
            (line_number, lexeme) for lexeme in (lexemes[:-1] if is_continued else [*lexemes, ";"])
        )


def _make_list_error(line_number: int, message: str) -> ModelError:
    return ModelError([Line(line_number, []).make_diagnostic("bad-list", message)])
