"""Decides what a matrix column without a row holds: a terminal state, rewards, actions or nothing.

The heading alone is not enough, since R may be the reward or the last state of S, I, R.
"""

from solver.diagnostics import ModelError, quote_text
from solver.formats.choices import get_choice, make_question, require_choices
from solver.formats.sheets.cells import Line
from solver.formats.sheets.matrix_layout import MatrixLayout
from solver.formats.sheets.number_cells import SUM_TOLERANCE, parse_cell_value
from solver.formats.sheets.vocabulary import get_role, is_total_heading

ROLE_OPTIONS = {
    "state": "A terminal state",
    "reward": "Reward",
    "cost": "Cost",
    "action": "Action",
    "ignore": "Ignore",
}


def assign_extra_columns(layout: MatrixLayout) -> MatrixLayout:
    """Give each of `layout.extra_columns` its role.

    Raises:
        ChoiceRequiredError: The heading and the row sums do not determine a role.
    """
    header = layout.header
    if header is None or not layout.extra_columns:
        return layout
    roles = _infer_roles(layout, header)
    for index in roles:
        roles[index] = get_choice(f"column:{header.cells[index]}", ROLE_OPTIONS) or roles[index]
    undecided_columns = [index for index, role in roles.items() if role is None]
    questions = [
        make_question(
            "unknown-column",
            f"The column {quote_text(header.cells[index])} has no row. What does it hold?",
            f"column:{header.cells[index]}",
            ROLE_OPTIONS,
        )
        for index in undecided_columns
    ]
    roles |= zip(undecided_columns, require_choices(questions), strict=True)
    actions, rewards, states = (
        [index for index, role in roles.items() if role in group]
        for group in (["action"], ["reward", "cost"], ["state"])
    )
    for field, indices in (("action", actions), ("reward", rewards)):
        if len(indices) > 1:
            headings = " and ".join(quote_text(header.cells[index]) for index in indices[:2])
            message = f"has two {field} columns: {headings}."
            raise ModelError([header.make_diagnostic("bad-header", message)])
    return layout._replace(
        entry_columns=sorted([*layout.entry_columns, *states]),
        action_column=actions[0] if actions else None,
        reward_column=rewards[0] if rewards else None,
        has_costs="cost" in roles.values(),
    )


def _infer_roles(layout: MatrixLayout, header: Line) -> dict[int, str | None]:
    """Return each extra column's role, or None where the user must choose."""
    roles: dict[int, str | None] = {
        i: _get_named_role(header.cells[i]) for i in layout.extra_columns
    }
    values = {
        index: [parse_cell_value(line.get_cell(index)) or 0 for line in layout.rows]
        for index in roles
    }
    entry_sums = [sum(row) for row in layout.parse_entries()]
    unknown_columns = [index for index, role in roles.items() if role == "state"]
    sums = [sum(row) for row in zip(entry_sums, *(values[i] for i in unknown_columns), strict=True)]
    deviation = _compute_deviation(sums)
    for index, role in roles.items():
        column = values[index]
        if role == "state":
            other_sums = [total - value for total, value in zip(sums, column, strict=True)]
            is_surplus = min(map(_compute_deviation, (other_sums, entry_sums))) <= SUM_TOLERANCE
            has_text = not any(column) and any(
                any(map(str.isalpha, line.get_cell(index))) for line in layout.rows
            )
            if has_text or (deviation > SUM_TOLERANCE and is_surplus and any(column)):
                roles[index] = None
        elif any(column) and min(column) >= 0:
            state_deviation = _compute_deviation([*map(sum, zip(sums, column, strict=True))])
            could_be_state = state_deviation <= min(deviation + 1e-9, SUM_TOLERANCE)
            must_be_state = could_be_state and state_deviation < deviation - 1e-9
            if not _is_ambiguous_heading(header.cells[index]):
                roles[index] = None if must_be_state else role
            elif must_be_state:
                roles[index] = "state"
            elif could_be_state or deviation > SUM_TOLERANCE:
                roles[index] = None
    return roles


def _get_named_role(heading: str) -> str:
    role = "ignore" if is_total_heading(heading) else get_role(heading)
    return "reward" if role == "state reward" else role if role in ROLE_OPTIONS else "state"


def _is_ambiguous_heading(heading: str) -> bool:
    """Return True if `heading` is as likely to be a state's name, as R and No are."""
    return len(heading) <= 2 or get_role(heading) == "ignore"


def _compute_deviation(row_sums: list[float]) -> float:
    """Return the largest relative distance of a nonzero sum from 1, or from 100 if that is less."""
    sums = [total for total in row_sums if abs(total) > 1e-12]
    return min(max((abs(total / unit - 1) for total in sums), default=1) for unit in (1, 100))
