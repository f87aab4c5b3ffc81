"""Makes a policy ε-greedy. Sutton and Barto, Reinforcement Learning, section 5.4."""

from functools import cache

from flint import fmpq

from solver.core.solving import solve
from solver.diagnostics import ModelError, make_diagnostic
from solver.document.numbers import NumberError, format_number, read_number
from solver.document.parameters import ParameterScope
from solver.document.schema import Policy
from solver.model.model import Model
from solver.type_errors import report_type_errors


@report_type_errors
def make_epsilon_greedy(model: Model, epsilon: float | str, optimal: bool = False) -> Policy:
    """Mix a policy with the uniform one: π′(a|s) = (1 − ε) π(a|s) + ε / |A(s)|.

    Args:
        model: The model.
        epsilon: ε, in [0, 1]. If it uses parameters, the weights are formulas that follow them.
        optimal: Whether π is an optimal policy, instead of the model's own.

    Returns:
        The weights by state and action, as `evaluate` and `Model.with_policy` take them.

    Raises:
        ModelError: `epsilon` is not a number from 0 to 1.

    >>> import solver.examples
    >>> model = Model.from_document(solver.examples.example("student-mdp")["model"])
    >>> make_epsilon_greedy(model, 0.1, optimal=True)["Class 1"]
    {'Facebook': '0.05', 'Study': '0.95'}
    """
    text = str(epsilon)
    definitions = model.document.get("parameters", {}) if model.parameters else {}
    try:
        number = ParameterScope(definitions).evaluate_literal(text)
        if not 0 <= number.value <= 1:
            raise NumberError("must be between 0 and 1")
    except NumberError as error:
        problem = make_diagnostic("bad-number", f"ε, “{text[:60]}”, {error}.", path=["epsilon"])
        raise ModelError([problem]) from None

    @cache
    def format_weight(weight_text: str, action_count: int) -> str:
        weight = read_number(weight_text).value
        slope = fmpq(1, action_count) - weight
        if not (number.is_parametric and slope):
            mixed_weight = weight + slope * number.value
            is_exact = number.is_exact and not model.is_irrational
            return format_number(mixed_weight) if is_exact else repr(float(mixed_weight))
        term = f"{abs(slope)}*({text})"
        return f"{weight} {'+' if slope > 0 else '-'} {term}" if weight else term

    weights = model.weights
    if optimal:
        weights = model.mdp.to_row_mask(solve(model).chosen_rows).astype(int)
    return {
        state: {action: format_weight(str(weight), len(row)) for action, weight in row.items()}
        for state, row in model.by_action(weights.tolist()).items()
        if len(row) > 1
    }
