"""Builds what a student is given. Only listed keys are copied, so a new key is private."""

import re
from collections.abc import Collection, Mapping
from typing import Any, cast

from solver.assignments.disclosure import must_withhold_model
from solver.assignments.schema import DrawingTask, VariantStatement
from solver.document.literals import find_used_names
from solver.document.numbers import format_number
from solver.document.schema import Document, DrawingQuestion, Parameter
from solver.episodes.record import Episodes
from solver.exercises.endpoint import handle_exercise
from solver.exercises.questions import PLACEHOLDER, substitute_parameters
from solver.exercises.redaction import strip_comments, strip_solutions
from solver.exercises.topics.reachability import find_quoted_labels
from solver.generators import GENERATORS
from solver.model.model import Model

PUBLIC_DOCUMENT_KEYS = frozenset({"format", "version", "title", "discount", "objective"})
MODEL_KEYS = frozenset({"states", "transitions", "horizon", "reward_structure", *GENERATORS})
PUBLIC_EXERCISE_KEYS = frozenset(
    {"ask", "sweeps", "steps", "stages", "improvements", "states", "questions"}
)
PUBLIC_LAYOUT_KEYS = frozenset({"states", "actions", "transitions"})
EXPRESSION_QUESTION_KEYS = ("parameter", "property", "alpha")
NAME_PATTERN = re.compile(r"[^\W\d]\w*")


def build_worksheet_statement(document: Document) -> VariantStatement:
    """Return the model and the questions of the variant `document`, without any answer.

    The policy may be optimal, so it is included only if a question is about it. The description
    and the notes often state results, so they are included only at the teacher's request. The
    drawing of recorded episodes may be their estimate, so questions on those alone get no model.
    A label such as "transient" can be an answer, so only those that a question names are included.
    Comments in rules and PRISM text are the teacher's own notes, and are removed.

    Raises:
        ModelError: The model is the answer to one question, and the input of another.
    """
    exercise = strip_solutions(document).get("exercise", {})
    worksheet = handle_exercise({"model": document})
    document_keys, layout_keys = set(PUBLIC_DOCUMENT_KEYS), set(PUBLIC_LAYOUT_KEYS)
    if worksheet["about_policy"]:
        document_keys.add("policy")
    if worksheet["about_episodes"]:
        document_keys.add("episodes")
    if exercise.get("include_description"):
        document_keys.add("description")
    if exercise.get("include_notes"):
        layout_keys.add("notes")
    fields = _select_keys(document, document_keys)
    includes_model = worksheet["about_model"] and not must_withhold_model(document)
    if includes_model:
        fields |= _select_keys(document, MODEL_KEYS) | strip_comments(document)
        if labels := _select_used_labels(document):
            fields["labels"] = labels
        fields["layout"] = _select_keys(document.get("layout", {}), layout_keys)
    else:
        names = exercise.get("states") or Episodes.from_document(document).states
        fields |= {"states": [{"name": name} for name in dict.fromkeys(names)], "transitions": []}
    if public_exercise := _select_keys(exercise, PUBLIC_EXERCISE_KEYS):
        fields["exercise"] = public_exercise
    if parameters := _select_used_parameters(document.get("parameters", {}), fields):
        fields["parameters"] = parameters
    public_document = cast(Document, fields)
    public_worksheet = handle_exercise({"model": public_document})
    public_worksheet["about_model"] = includes_model
    return {"model": public_document, "worksheet": public_worksheet}


def build_drawing_statement(reference: Model, question: DrawingQuestion) -> VariantStatement:
    """Return the description of `reference` in words, with none of its states or transitions."""
    task: DrawingTask = {
        "description": substitute_parameters(question["description"], reference),
        "needs_start": bool(reference.declared_starts.any()),
    }
    if question.get("include_discount", True):
        task["discount"] = format_number(reference.in_fractions.mdp.discount)
        task["objective"] = reference.objective
    return {"drawing_task": task}


def _select_used_labels(document: Document) -> dict[str, list[str]]:
    labels, names = document.get("labels", {}), set[str]()
    for question in document.get("exercise", {}).get("questions", []):
        names.update(question.get("targets", []), question.get("avoid", []))
        names.update(find_quoted_labels(question.get("property", ""), labels))
    return _select_keys(labels, names)


def _select_used_parameters(
    parameters: Mapping[str, Parameter], public_fields: Mapping[str, Any]
) -> dict[str, Parameter]:
    """Return the parameters that `public_fields` use. Any other may be a teacher's own answer."""
    names = set(find_used_names(public_fields))
    for question in public_fields.get("exercise", {}).get("questions", []):
        for text in (question.get("prompt", ""), *question.get("choices", [])):
            names.update(PLACEHOLDER.findall(text))
        for key in EXPRESSION_QUESTION_KEYS:
            names.update(NAME_PATTERN.findall(str(question.get(key, ""))))
    while (
        dependencies := set(find_used_names({"parameters": _select_keys(parameters, names)}))
        - names
    ):
        names |= dependencies
    return _select_keys(parameters, names)


def _select_keys(fields: Mapping[str, Any], keys: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key in keys}
