"""The registry of topics, and the questions that a document's `exercise` asks."""

from collections import Counter
from dataclasses import replace
from typing import get_args

from solver.diagnostics import (
    DocumentPath,
    ModelError,
    TooLargeError,
    format_list,
    make_diagnostic,
    quote_text,
)
from solver.document import schema
from solver.document.schema import ConfiguredQuestion, Exercise, QuestionKind
from solver.exercises.questions import (
    QuestionContext,
    QuestionSolver,
    substitute_parameters,
)
from solver.exercises.shared_solutions import SharedSolutions
from solver.exercises.topics.chain import CHAIN_SOLVERS
from solver.exercises.topics.custom import ChoiceSolver, NumberSolver
from solver.exercises.topics.episodes import EpisodesSolver
from solver.exercises.topics.horizon import HorizonSolver
from solver.exercises.topics.policy_iteration import PolicyIterationSolver
from solver.exercises.topics.reachability import ReachabilitySolver
from solver.exercises.topics.thresholds import ThresholdsSolver
from solver.exercises.topics.values import BestActionSolver, ValueSolver
from solver.model.model import Model

MAX_CELLS = 600
DEFAULT_EXERCISE: Exercise = {"ask": ["v_pi"]}
# An assignment's drawing question has this topic.
RESERVED_IDS = ("drawing", *get_args(schema.Topic))
COMMON_KEYS = frozenset({"id", "kind", "title", "prompt"})

TOPIC_SOLVERS: dict[str, type[QuestionSolver]] = {
    **dict.fromkeys(get_args(schema.ValueTopic), ValueSolver),
    "best_actions": BestActionSolver,
    **dict.fromkeys(("improved_policy", "improved_values"), PolicyIterationSolver),
    **dict.fromkeys(("horizon_values", "horizon_actions"), HorizonSolver),
    **CHAIN_SOLVERS,
}
# Each kind's solver, its required keys and its optional keys.
QUESTION_KINDS: dict[QuestionKind, tuple[type[QuestionSolver], set[str], set[str]]] = {
    "number": (NumberSolver, {"prompt"}, {"solution", "show_policy"}),
    "choice": (ChoiceSolver, {"prompt", "choices"}, {"solution", "show_policy"}),
    "reachability": (ReachabilitySolver, {"targets"}, {"avoid", "within", "measure", "optimum"}),
    "property": (ReachabilitySolver, {"property"}, set()),
    "thresholds": (ThresholdsSolver, {"parameter"}, set()),
    "episodes": (EpisodesSolver, {"method"}, {"alpha"}),
}


def build_solvers(model: Model) -> list[QuestionSolver]:
    """Return a solver for each question of the document's `exercise`, by default that on v_π.

    The topics of `ask` come first, in a fixed order, and then `questions` in theirs. A question has
    no row for a terminal state whose answer is trivial, unless it would then have no row at all.

    Raises:
        ModelError: The exercise is invalid, or has no cell or over MAX_CELLS.
    """
    exercise = model.document.get("exercise", DEFAULT_EXERCISE)
    states, exact_model = _select_states(model, exercise), model.in_fractions
    context = QuestionContext(
        exact_model, SharedSolutions(exact_model), exercise, states, "", ["exercise", "ask"]
    )
    solvers = [
        solver_class(replace(context, topic=topic))
        for topic, solver_class in TOPIC_SOLVERS.items()
        if topic in exercise.get("ask", [])
    ]
    used_ids = set(RESERVED_IDS)
    for index, settings in enumerate(exercise.get("questions", [])):
        path: DocumentPath = ["exercise", "questions", index]
        question_context = replace(context, topic=settings["id"], path=path, settings=settings)
        _check_settings(question_context, settings, used_ids)
        used_ids.add(settings["id"])
        solvers.append(QUESTION_KINDS[settings["kind"]][0](question_context))
    if not solvers:
        raise context.make_error("nothing-to-ask", "The exercise has no questions.")
    _check_cell_counts(solvers)
    _apply_titles_and_prompts(solvers)
    return solvers


def _check_settings(
    context: QuestionContext, settings: ConfiguredQuestion, used_ids: set[str]
) -> None:
    subject = f"The {settings['kind']} question {quote_text(settings['id'])}"
    _, required_keys, optional_keys = QUESTION_KINDS[settings["kind"]]
    if settings["id"] in used_ids:
        message = f"{subject} needs another id: this one is reserved or already used."
        raise context.make_error("bad-question", message, "id")
    for key in sorted(required_keys - settings.keys()):
        raise context.make_error("missing-key", f"{subject} lacks “{key}”.", key)
    for key in sorted(settings.keys() - COMMON_KEYS - required_keys - optional_keys):
        raise context.make_error("unknown-key", f"{subject} cannot have “{key}”.", key)


def _check_cell_counts(solvers: list[QuestionSolver]) -> None:
    cell_count = sum(sum(map(len, solver.question.columns.values())) for solver in solvers)
    if cell_count > MAX_CELLS:
        message = f"This asks for {cell_count:,} answers, and the limit is {MAX_CELLS}."
        raise TooLargeError.from_message(
            f"{message} Ask about fewer states.", ["exercise", "states"]
        )
    for solver in solvers:
        if not solver.question.columns:
            message = (
                f"None of the states asked about {solver.state_requirement}, so there is nothing "
                f"to answer in {quote_text(solver.question.title)}."
            )
            raise solver.context.make_error("nothing-to-ask", message)


def _apply_titles_and_prompts(solvers: list[QuestionSolver]) -> None:
    """Apply the teacher's titles and prompts, and number the titles that repeat."""
    title_counts: Counter[str] = Counter()
    for solver in solvers:
        question, settings = solver.question, solver.context.settings
        title = (settings and settings.get("title")) or question.title
        title_counts[title] += 1
        introduction = (
            substitute_parameters(settings.get("prompt", ""), solver.model) if settings else ""
        )
        solver.question = replace(
            question,
            title=f"{title} {title_counts[title]}" if title_counts[title] > 1 else title,
            prompt="\n".join(filter(None, (introduction, question.prompt))),
        )


def _select_states(model: Model, exercise: Exercise) -> list[str]:
    requested_states = set(exercise.get("states", model.states))
    if unknown_states := sorted(requested_states - set(model.states)):
        names = format_list([quote_text(name) for name in unknown_states])
        message = f"The exercise asks about {names}, which the model does not have."
        raise ModelError(
            [make_diagnostic("unknown-state", message, unknown_states, ["exercise", "states"])]
        )
    return [state for state in model.states if state in requested_states]
