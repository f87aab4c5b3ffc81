"""Removes from a document the text that can disclose the expected answers."""

from solver.document.schema import Document
from solver.prism.syntax import COMMENT as PRISM_COMMENT
from solver.rules.parser import IGNORED_TEXT as RULES_COMMENT


def strip_solutions(document: Document) -> Document:
    """Return `document` without the `solution` of any question of its exercise."""
    exercise = document.get("exercise", {})
    if "questions" not in exercise:
        return document
    questions = [question.copy() for question in exercise["questions"]]
    for question in questions:
        question.pop("solution", None)
    return {**document, "exercise": {**exercise, "questions": questions}}


def strip_comments(document: Document) -> dict[str, str]:
    """Return the rules or PRISM text of `document`, by key, without comments and blank lines."""
    texts = {}
    if "rules" in document:
        texts["rules"] = RULES_COMMENT.sub("", document["rules"])
    if "prism" in document:
        # The group is a quoted name, which may contain the comment marker.
        texts["prism"] = PRISM_COMMENT.sub(r"\1", document["prism"])
    return {
        key: "\n".join(filter(None, map(str.rstrip, text.split("\n"))))
        for key, text in texts.items()
    }
