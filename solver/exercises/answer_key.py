"""The answer key: the expected value of each cell, and its derivation."""

from solver.exercises.questions import WorkedAnswer
from solver.exercises.worksheet import build_solvers
from solver.model.model import Model
from solver.type_errors import report_type_errors


@report_type_errors
def answer_key(model: Model) -> list[WorkedAnswer]:
    """Compute the worked answer to each question of the model's `exercise`.

    Of a question on sweeps or stages, only the last three are derived.

    Args:
        model: The model. Without an `exercise`, the question is v_π.

    Returns:
        One `WorkedAnswer` for each question, in the worksheet's order.

    Raises:
        ModelError: If the exercise is invalid or too large, or a question has no answer.

    >>> import solver.examples
    >>> document = solver.examples.example("student-mdp")["model"]
    >>> [worked] = answer_key(Model.from_document({**document, "exercise": {"ask": ["R_pi"]}}))
    >>> worked.sums["R_pi", "Class 3", ""], worked.expected_values["R_pi", "Class 3", ""]
    ('0.5 · 10 + 0.5 · 1', Fraction(11, 2))
    """
    return [solver.build_worked_answer() for solver in build_solvers(model)]
