"""The results of `solve` and `evaluate`."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from solver.core.charts import build_q_chart, build_values_chart
from solver.core.plotting import convert_to_plotly
from solver.core.tables import build_values_table
from solver.diagnostics import Diagnostic
from solver.document.numbers import to_fraction
from solver.model.model import Model
from solver.model.sparse_matrix import Floats, Indices, Mask
from solver.notebook.tables import MAX_HTML_ROWS, render_html
from solver.numerics.solution import ExtendedValues, Solution, compute_extended_q


@dataclass(frozen=True, eq=False)
class Result:
    """The values of a policy: v_π(s) = E[Σ γ^t r_t | s_0 = s].

    Attributes:
        model: The model, with the policy that was evaluated.
        values: The values, in the order of `states`. At γ = 1 they may be inf, -inf, or nan for
            undefined.
        error_bound: A bound on the error of every finite value. It is 0 if the values were
            computed in fractions, and are only rounded to the nearest float.
        notes: Diagnostics that explain non-finite values or a missed tolerance.
        extended_values: The values in the number type that they were computed in.
    """

    model: Model
    values: Floats
    error_bound: float
    notes: tuple[Diagnostic, ...]
    extended_values: ExtendedValues = field(repr=False)

    @property
    def states(self) -> tuple[str, ...]:
        return self.model.states

    @cached_property
    def extended_q(self) -> ExtendedValues:
        """The q of each row of `model.mdp`."""
        return compute_extended_q(self.model.mdp, self.extended_values)

    @cached_property
    def q(self) -> dict[str, dict[str, float]]:
        """The value of each action, by state."""
        return self.model.by_action(self.extended_q.to_floats().tolist())

    @cached_property
    def exact(self) -> dict[str, Fraction] | None:
        """The finite values as fractions, or None when floats were used."""
        values = self.extended_values
        if not values.exact:
            return None
        return {
            state: to_fraction(value)
            for state, value, nonfinite in zip(
                self.states, values.finite, values.nonfinite, strict=True
            )
            if nonfinite == 0
        }

    @property
    def best_rows(self) -> Mask | None:
        """The mask of optimal rows of `model.mdp`, or None for the result of a fixed policy."""
        return None

    def figures(self) -> dict[str, Any]:
        """Return the Plotly figures "values" and "q", by name."""
        values_chart = build_values_chart(self.model, self.values)
        q_chart = build_q_chart(self.model, self.extended_q.to_floats(), self.best_rows)
        return convert_to_plotly({"values": values_chart, "q": q_chart})

    def _repr_html_(self) -> str:
        table = build_values_table(self, MAX_HTML_ROWS)
        return render_html(table, [*self.model.notes, *self.notes])


@dataclass(frozen=True, eq=False)
class OptimalResult(Result):
    """The optimal values v*(s) = max_π v_π(s), or the minimum for costs, and optimal actions.

    It has the attributes of `Result`, and also `actions` and `choice`.
    """

    solution: Solution = field(repr=False)

    @cached_property
    def extended_q(self) -> ExtendedValues:
        q = self.solution.decisions.q
        return q if self.model.sign > 0 else -q

    @property
    def best_rows(self) -> Mask:
        return self.solution.decisions.best

    @property
    def chosen_rows(self) -> Indices:
        return self.solution.decisions.policy

    @cached_property
    def actions(self) -> dict[str, list[str]]:
        """All optimal actions of each non-terminal state."""
        return self.model.get_action_names(self.best_rows)

    @cached_property
    def choice(self) -> dict[str, str]:
        """One optimal action per non-terminal state, forming a policy that attains the values."""
        model = self.model
        entries = zip(model.states, self.chosen_rows.tolist(), model.terminal, strict=True)
        actions = model.actions
        return {state: actions[row] for state, row, terminal in entries if not terminal}
