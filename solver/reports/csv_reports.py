"""Values, q-values, traces and distributions as CSV, at full float precision.

Fractions are not used, because a spreadsheet parses 3/4 as a date. A value that is not finite is
written as `inf`, `-inf` or `undefined`. Names are escaped by `escape_cell`.
"""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import compress

from solver.core.number_formatting import format_float
from solver.core.result import OptimalResult, Result
from solver.formats.sheets.escaping import escape_cell
from solver.methods.chain.result import ChainAnalysis
from solver.methods.iteration.result import Trace
from solver.type_errors import report_type_errors

Columns = dict[str, Iterator[str]]


@report_type_errors
def values_csv(result: Result) -> str:
    """Format the state values v(s) as CSV.

    Args:
        result: The result of `solve` or `evaluate`.

    Returns:
        A row for each state, with the columns `state`, `value` and, if optimal, `action`.
    """
    columns: Columns = {
        "state": map(escape_cell, result.states),
        "value": map(format_float, result.values.tolist()),
    }
    if isinstance(result, OptimalResult):
        columns["action"] = (escape_cell(result.choice.get(state, "")) for state in result.states)
    return _format_csv([columns, *zip(*columns.values(), strict=True)])


@report_type_errors
def q_csv(result: Result) -> str:
    """Format the action values q(s, a) as CSV.

    Args:
        result: The result of `solve` or `evaluate`.

    Returns:
        A row for each state-action pair, with the columns `state`, `action` and `q`. An optimal
        result adds `best`, which is "yes" where the action is optimal.
    """
    model = result.model
    columns: Columns = {
        "state": (escape_cell(model.states[state]) for state in model.mdp.row_states),
        "action": map(escape_cell, model.actions),
        "q": map(format_float, result.extended_q.to_floats().tolist()),
    }
    if isinstance(result, OptimalResult):
        columns["best"] = ("yes" if is_best else "no" for is_best in result.best_rows)
    rows = zip(*columns.values(), strict=True)
    return _format_csv([columns, *compress(rows, ~model.mdp.terminal_rows)])


@report_type_errors
def trace_csv(trace: Trace) -> str:
    """Format the iterates v_k(s) as CSV.

    Args:
        trace: The trace of an iterative algorithm.

    Returns:
        A row for each k from 0, and a column for each state.
    """
    rows = ([str(k), *map(format_float, row)] for k, row in enumerate(trace.values.tolist()))
    return _format_csv([[trace.run.unit, *map(escape_cell, trace.states)], *rows])


def format_stationary_csv(analysis: ChainAnalysis) -> str:
    """Format the stationary distribution from the start, as the columns `state`, `probability`."""
    probabilities = map(format_float, analysis.long_run.astype(float).clip(0).tolist())
    rows = zip(map(escape_cell, analysis.model.states), probabilities, strict=True)
    return _format_csv([["state", "probability"], *rows])


def _format_csv(rows: Iterable[Iterable[str]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(rows)
    return buffer.getvalue()
