"""Parses a transition matrix, with a row per source state and a column per target state."""

from collections import Counter
from collections.abc import Iterator

from solver import limits
from solver.diagnostics import (
    Diagnostic,
    DocumentPath,
    ModelError,
    format_list,
    make_diagnostic,
    quote_text,
)
from solver.document.numbers import CommaRole
from solver.document.schema import State
from solver.formats.results import ParseResult, create_document
from solver.formats.sheets.cells import LINE_BREAK_MESSAGE, Line
from solver.formats.sheets.matrix_columns import assign_extra_columns
from solver.formats.sheets.matrix_layout import MatrixLayout
from solver.formats.sheets.names import parse_names
from solver.formats.sheets.number_cells import (
    describe_ambiguity,
    describe_number_error,
    disambiguate_number,
    infer_table_comma_role,
    parse_cell_value,
)
from solver.formats.sheets.transition_list import (
    Row,
    TransitionList,
    build_matrix_transitions,
    transpose_rows,
)
from solver.formats.similar_names import SimilarPair, choose_spellings, find_similar_states

EMPTY_CELLS = {"", "-", "–", "—", "－", ".", "·"}


def parse_matrix(layout: MatrixLayout) -> ParseResult:
    """Convert `layout`. Rows and columns are matched by name, and a blank or a dash is 0.

    The reward column holds R(s), or r(s,a) if there is an action column.
    """
    layout = assign_extra_columns(layout)
    sources, targets = _resolve_state_names(layout)
    numeric_columns = [
        index for index in [*layout.entry_columns, layout.reward_column] if index is not None
    ]
    comma = infer_table_comma_role(
        line.get_cell(index) for line in layout.rows for index in numeric_columns
    )
    if errors := [*_find_name_errors(layout, sources, targets), *_find_cell_errors(layout, comma)]:
        raise ModelError(errors)
    nonzero_count = sum(len(row) - row.count(0) for row in layout.parse_entries())
    limits.TRANSITIONS.check_count(nonzero_count, "The matrix has {} transitions")
    state_indices = {name: index for index, name in enumerate(dict.fromkeys([*sources, *targets]))}
    states: list[State] = [{"name": name} for name in state_indices]
    rows: list[Row] = []
    problems = []
    for line, source in zip(layout.rows, sources, strict=True):
        entries, action = _get_nonzero_entries(layout, line, targets), _get_action(layout, line)
        reward = _get_reward_cell(layout, line)
        reward = "" if reward in EMPTY_CELLS else reward
        if reward and (layout.action_column is None or not entries):
            states[state_indices[source]]["reward"] = number = disambiguate_number(reward, comma)
            if message := describe_number_error("reward", number):
                path: DocumentPath = ["states", state_indices[source], "reward"]
                problems.append(line.make_diagnostic("bad-number", message, path))
            reward = ""
        rows += [Row(line, source, action, target, cell, reward) for target, cell in entries]
    if layout.action_column is None:
        transition_list = build_matrix_transitions(
            transpose_rows(rows) if layout.is_transposed else rows, comma
        )
    else:
        transition_list = TransitionList(rows, comma)
    parse_result = ParseResult(
        create_document(states, transition_list.transitions),
        [
            *_note_unreachable_states(sources, targets),
            *transition_list.notes,
            *_iter_assumption_notes(layout),
        ],
        [*transition_list.problems, *problems],
        transition_list.line_numbers,
    )
    return parse_result.apply_cost_objective() if layout.has_costs else parse_result


def _resolve_state_names(layout: MatrixLayout) -> tuple[list[str], list[str]]:
    """Return the row names and the column names."""
    header = layout.header
    column_cells = [header.get_cell(index) for index in layout.entry_columns] if header else []
    row_cells = (
        []
        if layout.name_column is None
        else [line.get_cell(layout.name_column) for line in layout.rows]
    )
    name_by_cell = parse_names([*column_cells, *row_cells])
    default_names = [str(index) for index in range(len(layout.rows))]
    sources = [name_by_cell[cell] for cell in row_cells or column_cells] or default_names
    targets = [name_by_cell[cell] for cell in column_cells] or sources
    # Two columns are two states. A row without a column may be a misspelling.
    unmatched_rows = set(sources) - set(targets) - {""}
    pairs = [
        pair
        for pair in (find_similar_states(sources, targets) if unmatched_rows else [])
        if {pair.name, pair.original} & unmatched_rows and {pair.name, pair.original} & {*targets}
    ]
    paired_names = {name for pair in pairs for name in (pair.name, pair.original)}
    unmatched_columns = sorted(set(targets) - set(sources) - paired_names)
    # A renamed state keeps its index, unlike an entry state's row and an exit state's column.
    aligned_names = set(zip(dict.fromkeys(sources), targets, strict=False))
    pairs += [
        SimilarPair(column, row, "are a column without a row and a row without a column")
        for row in sorted(unmatched_rows - paired_names)
        for column in unmatched_columns
        if (row, column) in aligned_names
        or _is_abbreviation(*sorted((row.casefold(), column.casefold()), key=len))
    ]
    spellings = choose_spellings(pairs)
    return (
        [spellings.get(name, name) for name in sources],
        [spellings.get(name, name) for name in targets],
    )


def _is_abbreviation(short_name: str, long_name: str) -> bool:
    return short_name.isalpha() and len(short_name) > 2 and short_name in long_name


def _note_unreachable_states(sources: list[str], targets: list[str]) -> Iterator[Diagnostic]:
    target_set = set(targets)
    if names := [name for name in dict.fromkeys(sources) if name not in target_set]:
        message = f"There is a row but no column for {format_list(names)}, so nothing leads there."
        yield make_diagnostic("no-column", message, names)


def _find_name_errors(
    layout: MatrixLayout, sources: list[str], targets: list[str]
) -> Iterator[Diagnostic]:
    if layout.header and len(sources) != len(layout.rows):
        message = f"names {len(targets)} states, but {len(layout.rows)} unnamed rows follow."
        yield layout.header.make_diagnostic("not-square", f"{message} Name each row.")
        return
    if layout.header:
        for name in sorted(name for name, count in Counter(targets).items() if count > 1):
            yield layout.header.make_diagnostic(
                "bad-header", f"has two columns for {quote_text(name)}."
            )
    first_lines: dict[tuple[str, str], Line] = {}
    for line, source in zip(layout.rows, sources, strict=True):
        first_line = first_lines.setdefault((source, _get_action(layout, line)), line)
        if not source:
            yield line.make_diagnostic("bad-row", "has no state's name.")
        elif "\n" in line.get_cell(layout.name_column or 0):
            yield line.make_diagnostic("bad-row", LINE_BREAK_MESSAGE)
        elif first_line is not line:
            message = f"is a second row for {quote_text(source)}, after line {first_line.number}."
            yield line.make_diagnostic("bad-row", f"{message} For actions, add a column “action”.")


def _find_cell_errors(layout: MatrixLayout, comma: CommaRole) -> Iterator[Diagnostic]:
    for line in layout.rows:
        if layout.header:
            for index, cell in enumerate(line.cells):
                if cell and index != layout.name_column and not layout.header.get_cell(index):
                    message = f"has {quote_text(cell)} in column {index + 1}, which has no heading."
                    yield line.make_diagnostic("bad-row", message)
                    break
        if ambiguity := describe_ambiguity("reward", _get_reward_cell(layout, line), comma):
            yield line.make_diagnostic("ambiguous-number", ambiguity)


def _get_action(layout: MatrixLayout, line: Line) -> str:
    cell = "" if layout.action_column is None else line.get_cell(layout.action_column)
    return parse_names([cell])[cell]


def _get_reward_cell(layout: MatrixLayout, line: Line) -> str:
    return "" if layout.reward_column is None else line.get_cell(layout.reward_column)


def _get_nonzero_entries(
    layout: MatrixLayout, line: Line, targets: list[str]
) -> list[tuple[str, str]]:
    """Return (target, cell) for each nonzero entry of `line`."""
    cells = zip(targets, map(line.get_cell, layout.entry_columns), strict=True)
    return [
        (target, cell)
        for target, cell in cells
        if cell not in EMPTY_CELLS and parse_cell_value(cell) != 0
    ]


def _iter_assumption_notes(layout: MatrixLayout) -> Iterator[Diagnostic]:
    header, state_count = layout.header, len(layout.rows)
    if header is None:
        numbering_text = f", whose states are numbered 0 to {state_count - 1}"
        names_text = (
            numbering_text
            if layout.name_column is None
            else ", whose columns are in the order of its rows"
        )
        rewards_text = " Its last column holds their rewards." * (layout.reward_column is not None)
        yield make_diagnostic(
            "matrix-inferred",
            f"This was read as a {state_count}×{state_count} matrix{names_text}.{rewards_text}",
        )
        return
    if layout.name_column is None and parse_cell_value(header.get_cell(0)) is not None:
        yield header.make_diagnostic("matrix-inferred", "was read as the names of the states.")
    used_columns = {
        *layout.entry_columns,
        layout.name_column,
        layout.action_column,
        layout.reward_column,
    }
    for index, cell in enumerate(header.cells):
        if cell and index not in used_columns:
            yield header.make_omitted_column_note(cell)
