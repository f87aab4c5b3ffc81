"""Assigns a role to each column of a `StepTable`: by heading, by content, or by asking."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise, permutations, product
from typing import cast

from solver.diagnostics import Diagnostic, ModelError, make_diagnostic, quote_text
from solver.formats.choices import (
    ChoiceRequiredError,
    get_chosen_values,
    offer_choice,
)
from solver.formats.episodes.table import (
    MAX_SAMPLE_ROWS,
    ROLE_LABELS,
    Role,
    StepTable,
    get_heading_role,
)
from solver.formats.episodes.times import CYCLIC_TIME, is_date, is_time
from solver.formats.sheets.number_cells import has_row_numbers, parse_cell_value
from solver.formats.sheets.table_questions import (
    MAX_COLUMNS,
    get_chosen_role,
    make_role_question,
    record_preview,
)
from solver.formats.sheets.vocabulary import BOOLEAN_VALUES, get_role

# The role of each column. None means that the user must choose.
Layout = tuple[Role | None, ...]
Cells = dict[Role | None, list[str]]

STANDARD_ORDERS: list[Layout] = [
    ("from", "to"),
    ("from", "action", "to"),
    ("from", "to", "reward"),
    ("from", "reward", "to"),
    ("from", "action", "reward"),
    ("from", "action", "to", "reward"),
    ("from", "action", "reward", "to"),
    ("from", "action", "to", "reward", "terminal"),
    ("from", "action", "reward", "to", "terminal"),
    ("from", "action", "reward", "to", "next action"),
]
# These are candidates only if `count_joins` is higher than for every standard order.
RARE_ORDERS: list[Layout] = [
    ("from", "to", "action"),
    ("from", "to", "action", "reward"),
    ("from", "reward", "action", "to"),
    ("action", "from", "to", "reward"),
]
PREFIXES: list[Layout] = [(), ("episode",), ("time",), ("episode", "time")]
LOG_ROLES: Layout = ("episode", "time", "from")
REPEATABLE_ROLES = ("episode", "time", "ignore")
# Fewer joins between numbered states could be a coincidence.
MIN_SIGNIFICANT_JOINS = 4


def assign_roles(table: StepTable) -> tuple[Role, ...]:
    """Return the role of each column. The choice `column:N` sets that of column N.

    Raises:
        ChoiceRequiredError: The role of a column is ambiguous.
        ModelError: The table has no state column, two columns of one role, or probabilities.
    """
    if table.roles:
        return table.roles
    if len(table.columns) > MAX_COLUMNS:
        message = f"The table has {len(table.columns):,} columns, and the limit is {MAX_COLUMNS}."
        raise ModelError([make_diagnostic("unknown-columns", message)])
    sample, layouts = table.get_sample(), find_layouts(table)
    model_roles = set(map(get_role, table.header))
    if {"probability", "count"} & model_roles and (not layouts or "to" in model_roles):
        message = "This table has probabilities or counts, so it is a model, not recorded episodes."
        raise ModelError([make_diagnostic("not-episodes", message)])
    roles = [
        options[0] if len(set(options)) == 1 else None
        for options in zip(*(layouts or [_read_known_roles(table, sample)]), strict=True)
    ]
    if "from" not in roles and None not in roles:
        roles = [get_chosen_role(index, ROLE_LABELS) for index in range(len(roles))]
    questions = {
        index: make_role_question(index, table.header, sample[index], ROLE_LABELS)
        for index, role in enumerate(roles)
        if not role
    }
    for question in questions.values():
        offer_choice(question)
    record_preview(table.header, sample, roles, ROLE_LABELS)
    if questions:
        raise ChoiceRequiredError([*_explain_ambiguity(table, layouts), *questions.values()])
    return _validate_roles(cast("list[Role]", roles))


def find_layouts(table: StepTable) -> list[Layout]:
    """Return the readings of `table` that its headings, choices and first rows leave open."""
    sample = table.get_sample()
    known_roles = _read_known_roles(table, sample)
    if None not in known_roles and "from" in known_roles:
        return _find_mislabelled_log(sample, known_roles) or [known_roles]
    if layouts := _find_step_layouts(table, sample, known_roles) or _find_log_layouts(
        table, sample, known_roles
    ):
        return layouts
    if not table.header or {"from", "to"} <= set(known_roles):
        return []
    # A log is read whatever its headings, even if they name other roles.
    unheaded_table = StepTable(table.columns, table.line_numbers, table.blocks)
    known_roles = _read_known_roles(unheaded_table, sample)
    return (
        _find_log_layouts(table, sample, known_roles)
        if known_roles.count(None) <= len(LOG_ROLES)
        else []
    )


def count_joins(sources: Sequence[str], targets: Sequence[str]) -> int:
    """Return the number of rows that start in the state where the previous row ended."""
    return sum(map(str.__eq__, targets, sources[1:]))


def _read_known_roles(table: StepTable, sample: list[list[str]]) -> Layout:
    """Return the roles that follow from choices and headings, and those of unused columns."""
    headings = table.header or [""] * len(sample)
    roles = list(map(get_heading_role, headings))
    role_counts = Counter(roles)
    for index, (heading, role, cells) in enumerate(zip(headings, roles, sample, strict=True)):
        is_unique = len(set(cells)) == len(cells) > 1
        is_index = table.header and not heading and is_unique and all(map(str.isdecimal, cells))
        is_row_id = heading.lower() == "id" and is_unique and len(cells) < MAX_SAMPLE_ROWS
        if is_index or is_row_id or not (role or any(cells)):
            roles[index] = "ignore"
        elif role not in REPEATABLE_ROLES and role_counts[role] > 1:
            roles[index] = None
    return tuple(get_chosen_role(index, ROLE_LABELS) or role for index, role in enumerate(roles))


def _find_step_layouts(
    table: StepTable, sample: list[list[str]], known_roles: Layout
) -> list[Layout]:
    """Return the plausible layouts whose rows are steps."""
    join_counts: dict[Layout, int] = {}
    indices = [index for index, role in enumerate(known_roles) if role != "ignore"]
    for order, prefix in product(STANDARD_ORDERS + RARE_ORDERS, PREFIXES):
        if len(prefix) + len(order) != len(indices):
            continue
        roles = dict(zip(indices, prefix + order, strict=True))
        layout = tuple(roles.get(index, "ignore") for index in range(len(known_roles)))
        cells = dict(zip(layout, sample, strict=True))
        join_count = count_joins(cells["from"], cells.get("to", []))
        has_max_joins = 2 * join_count >= len(cells["from"]) and join_count > max(
            join_counts.values(), default=0
        )
        if (
            all(
                known_role in (None, role) or (known_role, role) == ("cost", "reward")
                for known_role, role in zip(known_roles, layout, strict=True)
            )
            and (order in STANDARD_ORDERS or has_max_joins)
            and _has_valid_fields(cells)
            and _has_valid_order(cells)
        ):
            join_counts[layout] = join_count
    best_count = max(join_counts.values(), default=0)
    has_named_states = any(
        parse_cell_value(sample[layout.index("from")][0]) is None for layout in join_counts
    )
    if best_count >= (1 if has_named_states else MIN_SIGNIFICANT_JOINS):
        join_counts = {
            layout: count for layout, count in join_counts.items() if 3 * count >= 2 * best_count
        }
    layouts = [layout for layout in join_counts if _is_connected(layout, sample)] or [
        layout
        for layout in join_counts
        if "to" not in layout
        or (
            not _is_log_with_attribute(layout, known_roles)
            and (len(layout) > 3 or len(join_counts) == 1)
        )
    ]
    if not (best_count and has_named_states) and (
        log_layouts := _find_log_layouts(table, sample, known_roles)
    ):
        return log_layouts + [
            layout for layout in layouts if join_counts[layout] >= MIN_SIGNIFICANT_JOINS
        ]
    # The numbers under an unknown heading could be costs, or neither.
    return [
        tuple(
            known_role or (None if table.header and role == "reward" else role)
            for known_role, role in zip(known_roles, layout, strict=True)
        )
        for layout in layouts
    ]


def _is_connected(layout: Layout, sample: list[list[str]]) -> bool:
    """Return True if some next state of `layout` is also a state, or the states are numbered."""
    sources = set(sample[layout.index("from")])
    if "to" not in layout:
        return all(map(str.isdecimal, sources))
    return not sources.isdisjoint(sample[layout.index("to")])


def _is_log_with_attribute(layout: Layout, known_roles: Layout) -> bool:
    """Return True if the inferred next state could be another column of a log, as a country is."""
    return "to" not in known_roles and {"episode", "time"} <= set(layout) and "reward" not in layout


def _find_mislabelled_log(sample: list[list[str]], known_roles: Layout) -> list[Layout]:
    """Return the log layout for headings such as "source, step, target", if no rows connect."""
    if len(known_roles) != len(LOG_ROLES) or set(known_roles) != {"from", "time", "to"}:
        return []
    if _is_connected(known_roles, sample) or get_chosen_values("column"):
        return []
    log_roles: dict[Role | None, Role] = {"from": "episode", "time": "time", "to": "from"}
    layout = tuple(log_roles[role] for role in known_roles)
    return [layout] if _is_valid_log(dict(zip(layout, sample, strict=True)), ("time",)) else []


def _is_mostly(predicate: Callable[[str], object], cells: Sequence[str]) -> bool:
    """Return True if most non-empty `cells` satisfy `predicate`. The rest are reported later."""
    filled_cells = list(filter(None, cells))
    return 2 * sum(map(bool, map(predicate, filled_cells))) > len(filled_cells)


def _is_number(cell: str) -> bool:
    return parse_cell_value(cell) is not None


def _is_name(cell: str) -> bool:
    return not _is_number(cell) or bool(re.fullmatch(r"\d+(\.0+)?", cell))


def _has_valid_fields(cells: Cells) -> bool:
    states = cells["from"] + cells.get("to", [])
    actions = cells.get("action", []) + cells.get("next action", [])
    has_numbered_states = _is_mostly(_is_number, cells["from"])
    has_numbered_targets = any(map(_is_number, cells.get("to", cells["from"])))
    return (
        all(map(_is_name, {*states, *actions}))
        and not _is_mostly(is_date, [state for state in states if len(state) > 4])
        and has_numbered_states == has_numbered_targets
        and _is_mostly(_is_number, cells.get("reward", ["0"]))
        and all(cell.lower() in BOOLEAN_VALUES for cell in cells.get("terminal", ()))
        and {"true", "false"}.isdisjoint(map(str.lower, cells.get("next action", ())))
        and len(set(map(_is_number, filter(None, actions)))) <= 1
        and all(_is_number(name) for name in set(states) & set(actions))
    )


def _has_valid_order(cells: Cells) -> bool:
    """Return True if the episodes are contiguous, and the times count up within each."""
    row_count = len(cells["from"])
    ids = cells.get("episode", [""] * row_count)
    episodes = _fill_down(ids)
    if "episode" in cells and not (
        _is_grouped(episodes)
        and len(set(episodes)) < row_count
        and all(re.search(r"\d", name) for name in episodes)
        and all(map(_is_number, set(episodes) & {*cells["from"], *cells.get("to", ())}))
    ):
        return False
    times = cells.get("time", [])
    if not times or all(map(is_date, times)):
        return True
    rows = zip(episodes, times, strict=True)
    return row_count > 2 and all(
        has_row_numbers([time for _, time in episode_rows])
        for _, episode_rows in groupby(rows, lambda row: row[0])
    )


def _fill_down(cells: Sequence[str]) -> list[str]:
    """Replace each empty cell by the last non-empty one above it."""
    return list(accumulate(cells, lambda above, cell: cell or above, initial=""))[1:]


def _is_grouped(cells: Sequence[str]) -> bool:
    return sum(1 for _ in groupby(cells)) == len(set(cells))


def _find_log_layouts(
    table: StepTable, sample: list[list[str]], known_roles: Layout
) -> list[Layout]:
    """Return the plausible ways to fill the unknown columns with an id, a time and a state."""
    if None not in known_roles or (
        {"action", "to"} & set(known_roles) and not {"reward", "cost"} & set(known_roles)
    ):
        missing_roles: list[Role | None] = ["episode"] * ("episode" not in known_roles)
    else:
        missing_roles = [role for role in LOG_ROLES if role not in known_roles]
    layouts = [
        layout
        for layout in _iter_completions(known_roles, missing_roles)
        if "from" in layout and _is_valid_log(dict(zip(layout, sample, strict=True)), known_roles)
    ]
    if len(layouts) < 2 or not all(set(LOG_ROLES) <= set(layout) for layout in layouts):
        return [layout for layout in layouts if "time" in layout] or layouts
    date_layouts = [layout for layout in layouts if is_date(sample[layout.index("time")][0])]
    layouts = date_layouts or layouts
    if len({layout.index("time") for layout in layouts}) > 1:
        # Two columns are numeric. Only a table without a header has a documented order.
        is_documented = not table.header and LOG_ROLES in layouts and _is_grouped(sample[0])
        return [LOG_ROLES] if is_documented else layouts
    plausible_layouts = [layout for layout in layouts if _is_id_column_plausible(layout, sample)]
    return plausible_layouts or [layout for layout in layouts if layout == LOG_ROLES] or layouts


def _iter_completions(known_roles: Layout, roles: Sequence[Role | None]) -> Iterator[Layout]:
    for assignment in permutations(roles, known_roles.count(None)):
        remaining_roles = iter(assignment)
        yield tuple(role or next(remaining_roles) for role in known_roles)


def _is_valid_log(cells: Cells, known_roles: Layout) -> bool:
    states, row_count = cells["from"], len(cells["from"])
    ids, times = cells.get("episode", [""] * row_count), cells.get("time")
    if "from" not in known_roles and (
        not all(_is_name(state) or re.fullmatch(r"-\d+", state) for state in set(states))
        or _is_mostly(is_date, [state for state in states if len(state) > 4])
        or (len(set(states)) == 1 < len(set(ids)))
    ):
        return False
    # The first rows of a long log that is sorted by time may all have different ids.
    if len(set(ids)) == row_count < MAX_SAMPLE_ROWS and "episode" in cells:
        return False
    if not all(map(_is_name, set(ids))) or not all(map(_is_number, set(ids) & set(states) - {""})):
        return False
    if times is None:
        return "episode" not in cells or (_is_grouped(ids) and len(set(ids)) > 1)
    if all(map(CYCLIC_TIME.fullmatch, times)):
        return "time" in known_roles or len(set(times)) > 2
    if not _is_mostly(is_time, times):
        return False
    is_unique = len(set(zip(ids, times, strict=True))) == row_count
    if "episode" in cells or "time" in known_roles or is_date(times[0]):
        return is_unique or (
            "time" in known_roles and "from" in known_roles and not is_date(times[0])
        )
    # Numbers beside states alone could be rewards, unless they increase in equal steps.
    values = [parse_cell_value(time) or 0 for time in times]
    increments = {later - earlier for earlier, later in pairwise(values)}
    return row_count > 2 and len(increments) == 1 and min(increments) > 0


def _is_id_column_plausible(layout: Layout, sample: list[list[str]]) -> bool:
    """Return True if the ids are contiguous, or contain digits, and the states are not."""
    ids, states = sample[layout.index("episode")], sample[layout.index("from")]
    are_ids_numbered, are_states_numbered = (
        all(re.search(r"\d", name) for name in names) for names in (ids, states)
    )
    return (_is_grouped(ids) and not _is_grouped(states)) or are_ids_numbered > are_states_numbered


def _explain_ambiguity(table: StepTable, layouts: list[Layout]) -> list[Diagnostic]:
    if len(layouts) < 2:
        return []
    first, second = (
        ", ".join(ROLE_LABELS[role].lower() if role else "?" for role in layout)
        for layout in layouts[:2]
    )
    message = (
        f"Line {table.line_numbers[0]} could be ({first}) or ({second}). "
        "Add a header, or choose the role of each column."
    )
    return [make_diagnostic("ambiguous-columns", message)]


def _validate_roles(roles: list[Role]) -> tuple[Role, ...]:
    counts = Counter("reward" if role == "cost" else role for role in roles)
    messages = [
        f"The table has {count} columns with the role {quote_text(role)}."
        for role, count in counts.items()
        if count > 1 and role not in REPEATABLE_ROLES
    ]
    if "from" not in counts:
        messages.append("The table has no column of states.")
    if messages:
        raise ModelError(make_diagnostic("bad-header", message) for message in messages)
    return tuple(roles)
