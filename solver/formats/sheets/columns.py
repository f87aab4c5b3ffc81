"""Assigns a role to each column of a transition table: by heading, by content, or by asking."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple, cast

from solver.diagnostics import Diagnostic, ModelError, format_list, make_diagnostic, quote_text
from solver.formats.choices import (
    ChoiceRequiredError,
    offer_choice,
)
from solver.formats.sheets.cells import Line
from solver.formats.sheets.headers import get_heading_roles
from solver.formats.sheets.number_cells import are_sums_close, parse_cell_value
from solver.formats.sheets.table_questions import (
    MAX_COLUMNS,
    get_chosen_role,
    make_role_question,
    record_preview,
)
from solver.formats.sheets.vocabulary import (
    BOOLEAN_VALUES,
    HEADINGS,
    TRANSITION_FIELDS,
    Field,
    Role,
)

ROLE_LABELS: dict[Role, str] = {role: role.capitalize() for role in HEADINGS}
FIELD_BY_ROLE: dict[Role, Field] = {"cost": "reward", "count": "probability"}
# The orders that a table without a header may have.
COLUMN_ORDERS: list[tuple[Field, ...]] = [
    ("from", "to"),
    ("from", "action", "to"),
    ("from", "to", "action"),
    ("from", "to", "probability"),
    ("from", "action", "to", "probability"),
    ("from", "to", "action", "probability"),
    ("action", "from", "to", "probability"),
    ("from", "to", "probability", "reward"),
    ("from", "to", "reward", "probability"),
    ("from", "action", "to", "probability", "reward"),
    ("from", "action", "to", "reward", "probability"),
    ("from", "action", "probability", "to", "reward"),
    ("from", "to", "action", "probability", "reward"),
    ("action", "from", "to", "probability", "reward"),
]
MAX_SAMPLE_LINES = 1000

# The role of each column by index. None means that the user must choose.
Roles = dict[int, Role | None]


class Columns(NamedTuple):
    """The column index of each field, the roles in use, the column count, and notes."""

    indices: dict[Field, int]
    roles: set[Role]
    width: int
    notes: list[Diagnostic]


def assign_columns(header: Line | None, rows: list[Line], *, is_fragment: bool) -> Columns:
    """Assign the columns of `rows`. The choice `column:N` overrides the role of column N.

    Args:
        header: The headings, if there are any.
        rows: The lines below them.
        is_fragment: True for rows pasted into the editor's table. They need not form a model, and
            that table's column order is their default.

    Raises:
        ChoiceRequiredError: The role of a column is ambiguous.
        ModelError: A field is missing, or has two columns.
    """
    sample = rows[:MAX_SAMPLE_LINES]
    widest_line = header or max(sample, key=lambda line: len(line.cells))
    if (width := len(widest_line.cells)) > MAX_COLUMNS:
        message = f"has {width:,} cells, but is not part of a square matrix or a transition table."
        raise ModelError([widest_line.make_diagnostic("unknown-columns", message)])
    cells = [[line.get_cell(index) for line in sample] for index in range(width)]
    chosen_roles: Roles = {
        index: role for index in range(width) if (role := get_chosen_role(index, ROLE_LABELS))
    }
    explanation: list[Diagnostic] = []
    if header:
        roles = _read_headings(header, cells, chosen_roles)
    else:
        roles, explanation = _infer_roles(sample[0], cells, chosen_roles, is_fragment=is_fragment)
    headings = header.cells if header else []
    questions = {
        index: make_role_question(index, headings, cells[index], ROLE_LABELS)
        for index, role in roles.items()
        if not role
    }
    roles |= {index: cast("Role | None", offer_choice(q)) for index, q in questions.items()}
    record_preview(headings, cells, [roles[index] for index in range(width)], ROLE_LABELS)
    if unanswered_questions := [
        question for index, question in questions.items() if not roles[index]
    ]:
        raise ChoiceRequiredError([*explanation, *unanswered_questions])
    used_roles = {i: role for i, role in sorted(roles.items()) if role and role != "ignore"}
    indices = _index_fields(used_roles, header or sample[0])
    return Columns(
        indices, set(used_roles.values()), width, _build_notes(header, used_roles, chosen_roles)
    )


def could_hold_probabilities(cells: list[list[str]]) -> bool:
    """Return True if the columns `cells` have the fractions or sums of a model."""
    filled_columns = [column for column in cells if any(column)]
    # Omitted probabilities may leave their column blank.
    for order, candidate in product(COLUMN_ORDERS, [filled_columns, cells]):
        if len(order) == len(candidate) and "probability" in order:
            columns = dict(zip(order, candidate, strict=True))
            values = [parse_cell_value(cell) or 0 for cell in columns["probability"]]
            has_fractions = any(0 < value < 1 for value in values) and min(values) >= 0
            if _is_plausible(columns, is_fragment=True) and (
                has_fractions or _has_unit_sums(columns)
            ):
                return True
    return False


def _get_field(role: Role) -> Field:
    return FIELD_BY_ROLE.get(role, cast("Field", role))


def _read_headings(header: Line, cells: list[list[str]], chosen_roles: Roles) -> Roles:
    roles: Roles = dict(enumerate(get_heading_roles(header))) | chosen_roles
    if "probability" in roles.values():
        roles |= {i: "ignore" for i in roles if roles[i] == "count" and i not in chosen_roles}
    field_counts = Counter(_get_field(role) for role in roles.values() if role)
    lacks_endpoint = not field_counts.keys() >= {"from", "to"}
    is_complete = field_counts.keys() >= set(TRANSITION_FIELDS)
    for index in roles.keys() - chosen_roles.keys():
        role, column = roles[index], cells[index]
        if role and role != "ignore":
            roles[index] = role if field_counts[_get_field(role)] == 1 else None
        elif not any(column):
            roles[index] = "ignore"
        elif not header.cells[index] and _is_index(column) and not any(header.cells[:index]):
            roles[index] = (
                None if lacks_endpoint and None not in [*roles.values()][1:] else "ignore"
            )
        elif role is None and is_complete and not _could_hold_values(column):
            roles[index] = "ignore"
    return roles


def _is_index(column: list[str]) -> bool:
    return all(map(str.isdecimal, column)) and len(set(column)) == len(column)


def _could_hold_values(column: list[str]) -> bool:
    """Return True if `column` could hold rewards, a policy, or flags such as `terminal`."""
    return all(
        parse_cell_value(cell.strip("$€£¥ ")) is not None or cell.lower() in BOOLEAN_VALUES
        for cell in set(column) - {""}
    )


def _infer_roles(
    first_line: Line, cells: list[list[str]], chosen_roles: Roles, *, is_fragment: bool
) -> tuple[Roles, list[Diagnostic]]:
    """Return the only plausible roles, or else undecided roles and a problem that says why."""
    margin = next(index for index, column in enumerate(cells) if any(column))
    blank_roles: Roles = {index: "ignore" for index, column in enumerate(cells) if not any(column)}
    indices = [index for index in range(margin, len(cells)) if chosen_roles.get(index) != "ignore"]
    candidates = [
        dict(zip(order, indices, strict=True))
        for order in COLUMN_ORDERS
        if len(order) == len(indices)
    ]
    candidates_by_rank: dict[tuple[bool, ...], list[dict[Field, int]]] = defaultdict(list)
    for candidate in candidates:
        columns = {field: cells[index] for field, index in candidate.items()}
        matches_choices = all(
            _get_field(chosen_roles.get(i) or field) == field for field, i in candidate.items()
        )
        if matches_choices and _is_plausible(columns, is_fragment=is_fragment):
            is_default = is_fragment and [*candidate] == [
                f for f in TRANSITION_FIELDS if f in columns
            ]
            # Invalid cells and sums are reported later, so they cannot lead to a wrong result.
            has_valid_cells = not any(_iter_invalid_rows(columns))
            rank = has_valid_cells, _is_connected(columns), _has_unit_sums(columns), is_default
            candidates_by_rank[rank].append(candidate)
    best_candidates = candidates_by_rank[max(candidates_by_rank)] if candidates_by_rank else []
    if len(best_candidates) == 1:
        return blank_roles | {
            index: field for field, index in best_candidates[0].items()
        } | chosen_roles, []
    if best_candidates:
        message = (
            f"could be ({', '.join(best_candidates[0])}) or ({', '.join(best_candidates[1])})."
        )
    else:
        message = "does not look like a transition, such as: A, go, B, 0.5, 10."
    message += " Add a header, or choose the role of each column."
    code = "ambiguous-columns" if best_candidates else "unknown-columns"
    undecided_roles: Roles = dict.fromkeys(range(len(cells)))
    return undecided_roles | blank_roles | chosen_roles, [first_line.make_diagnostic(code, message)]


def _is_plausible(columns: Mapping[Field, list[str]], *, is_fragment: bool) -> bool:
    sources, targets = set(columns["from"]), set(columns["to"])
    if 2 * sum(_iter_invalid_rows(columns)) > len(columns["from"]):
        return False
    if _has_numeric_name(sources) != _has_numeric_name(targets):
        return False
    # Without probabilities, nothing distinguishes numbered states from counts, times or rewards.
    if "probability" not in columns and not is_fragment:
        has_numbers = any(_has_numeric_name(set(column)) for column in columns.values())
        return not has_numbers and _is_connected(columns)
    if "probability" not in columns and "action" in columns:
        return list(columns)[-1] != "action" or not _has_numeric_name(set(columns["action"]))
    return is_fragment or len(sources) == 1 or _is_connected(columns)


def _is_connected(columns: Mapping[Field, list[str]]) -> bool:
    """Return True if transitions lead to at least half of the sources other than one start."""
    sources = set(columns["from"])
    reached_count = len(sources & set(columns["to"]))
    return reached_count > 0 and 2 * reached_count >= len(sources) - 1


def _iter_invalid_rows(columns: Mapping[Field, list[str]]) -> Iterator[bool]:
    max_probability = 100 if _has_sums(columns, 100) else 1
    for row in zip(*columns.values(), strict=True):
        yield not all(
            _is_valid_cell(field, cell, max_probability)
            for field, cell in zip(columns, row, strict=True)
        )


def _is_valid_cell(field: Field, cell: str, max_probability: int) -> bool:
    if not cell:
        return field not in ("from", "to")
    value = parse_cell_value(cell)
    if field == "probability":
        return value is not None and 0 <= value <= max_probability
    if field == "reward":
        return value is not None
    return value is None or value.is_integer()


def _has_numeric_name(names: set[str]) -> bool:
    return any(parse_cell_value(name) is not None for name in names)


def _has_unit_sums(columns: Mapping[Field, list[str]]) -> bool:
    return _has_sums(columns, 1, default=True) or _has_sums(columns, 100)


def _has_sums(columns: Mapping[Field, list[str]], total: int, *, default: bool = False) -> bool:
    """Return True if each action sums to `total`. Return `default` if every action has a blank."""
    blank_cells = [""] * len(columns["from"])
    actions = defaultdict(list)
    for source, action, cell in zip(
        columns["from"],
        columns.get("action", blank_cells),
        columns.get("probability", blank_cells),
        strict=True,
    ):
        actions[source, action].append(cell)
    sums = [sum(parse_cell_value(c) or 0 for c in row) for row in actions.values() if all(row)]
    return all(sums) and are_sums_close(total, sums) if sums else default


def _index_fields(roles: Mapping[int, Role], first_line: Line) -> dict[Field, int]:
    indices: dict[Field, int] = {}
    messages = []
    for index, role in roles.items():
        field = _get_field(role)
        if indices.setdefault(field, index) != index:
            messages.append(f"has two {field} columns: {indices[field] + 1} and {index + 1}.")
    messages += [
        f"is a header with no {quote_text(field)} column."
        for field in ("from", "to")
        if field not in indices
    ]
    if messages:
        raise ModelError(first_line.make_diagnostic("bad-header", message) for message in messages)
    return indices


def _build_notes(
    header: Line | None, roles: Mapping[int, Role], chosen_roles: Roles
) -> list[Diagnostic]:
    if not header:
        message = (
            f"With no known header, the columns were read as {format_list([*roles.values()])}."
        )
        return (
            []
            if chosen_roles.keys() >= roles.keys()
            else [make_diagnostic("columns-inferred", message)]
        )
    return [
        header.make_omitted_column_note(cell)
        for index, cell in enumerate(header.cells)
        if cell and index not in roles
    ]
