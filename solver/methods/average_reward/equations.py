"""The equations of average reward, in LaTeX that KaTeX reads too.

Braces keep a part on one line, where a narrow screen has to break a formula.
"""

from solver.core.equations.tex import format_tex_name
from solver.model.model import Model


def format_gain_bias_equations(model: Model, *, optimal: bool, one_gain: bool) -> list[str]:
    """Return the equations of the gain g and bias h. With `one_gain`, one equation suffices."""
    operator = _get_operator(model) if optimal else None
    if one_gain:
        return [f"g + h(s) = {{{_format_backup('h', operator)}}}"]
    expected_gain = (
        f"{operator}_a {_format_expectation('g', operator)}"
        if operator
        else _format_expectation("g", operator)
    )
    backup = _format_backup("h", operator, action_set=r"a \text{ keeps } g")
    return [f"g(s) = {expected_gain}", f"g(s) + h(s) = {{{backup}}}"]


def format_sweep_equations(model: Model, reference: str | None, *, damped: bool) -> list[str]:
    """Return the equations of a relative sweep: the difference d_k, and the update of h_k."""
    change = "d_k(s)" if reference is None else f"d_k(s) - d_k({format_tex_name(reference)})"
    if damped:
        change = rf"0.5\,{change}" if reference is None else rf"0.5\,\big({change}\big)"
    return [
        f"d_k(s) = {_format_backup('h_k', _get_operator(model))} - h_k(s)",
        f"h_{{k+1}}(s) = h_k(s) + {change}",
    ]


def _get_operator(model: Model) -> str | None:
    """Return the LaTeX for max or min, or None if no state has a choice."""
    return (r"\max" if model.sign > 0 else r"\min") if model.has_choices else None


def _format_backup(function: str, operator: str | None, action_set: str = "a") -> str:
    future = _format_expectation(function, operator)
    return (
        rf"{operator}_{{{action_set}}} \big[R(s,a) + {future}\big]"
        if operator
        else rf"R^\pi(s) + {future}"
    )


def _format_expectation(function: str, operator: str | None) -> str:
    probability = r"P(s' \mid s,a)" if operator else r"P^\pi(s' \mid s)"
    return rf"{{\sum_{{s'}} {probability}\, {function}(s')}}"
