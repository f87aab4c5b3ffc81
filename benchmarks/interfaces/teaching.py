"""The cases of sharing, lessons, exercises and assignments. Each takes a size and a seed."""

from typing import Any

import solver
from benchmarks.interfaces import inputs
from benchmarks.interfaces.analyses import build_case
from benchmarks.interfaces.calls import Case, Job, Session, parse_response, visit_page

MAX_ASKED_STATES = 10


def build_sharing_case(state_count: int, seed: int) -> Case:
    document, _ = inputs.build_planted_model(state_count, seed)
    return Case(
        f"{state_count:,} states",
        document,
        http=lambda session: lambda: _store_and_fetch(session, "diagrams", "model", document),
    )


def build_lesson_case(slide_count: int, seed: int) -> Case:
    models = [inputs.build_planted_model(10, seed * slide_count + n) for n in range(slide_count)]
    slides = [{"model": model.document, "view": "values=optimal"} for model in models]
    lesson = {"title": "Planted values", "slides": slides}

    def solve_first_slide(session: Session) -> float:
        slide = _store_and_fetch(session, "lessons", "lesson", lesson)["slides"][0]
        return session.post_json("/api/solve/", {"model": slide["model"]})["optimal"]["values"][
            "s0"
        ]

    def prepare_link(session: Session) -> Job:
        url = session.post_json("/api/lessons/", {"lesson": lesson})["url"]
        return visit_page(session, url, "/api/solve/", ("optimal", "values", "s0"))

    return Case(
        f"{slide_count} slides",
        models[0].value,
        http=lambda session: lambda: solve_first_slide(session),
        page=prepare_link,
    )


def build_marking_case(state_count: int, seed: int) -> Case:
    """One answer is right. The others are wrong, so each is compared with every known mistake."""
    document, answers = _build_submission(state_count, seed)
    texts = {(output["topic"], output["state"]): output["text"] for output in answers}
    return build_case(
        f"{state_count:,} states",
        document,
        lambda model: [mark.verdict for mark in solver.check_answers(model, texts).values()],
        "check",
        lambda response: [mark["verdict"] for mark in response["marks"]],
        expected=["right"] + ["wrong"] * (len(answers) - 1),
        answers=answers,
    )


def build_assignment_case(state_count: int, seed: int) -> Case:
    """Over HTTP: publish, join, submit and read the mark. On the page: join."""
    document, answers = _build_submission(state_count, seed)

    def submit_answers(session: Session) -> int:
        path, key = _publish_and_join(session, document)
        response = session.post_json(f"{path}submissions/", {"answers": answers}, key)
        return len(response["feedback"]["marks"])

    def open_form(session: Session) -> Job:
        page = session.page
        page.goto(session.post_json("/api/assignments/", {"model": document})["url"])
        for field in page.get_by_role("textbox").nth(0), page.get_by_role("textbox").nth(1):
            field.fill("s1")

        def join_assignment() -> int:
            enrolment = session.wait_for_response(
                "/students/", lambda: page.keyboard.press("Enter")
            )()
            return len(enrolment["worksheet"]["questions"][0]["rows"])

        return join_assignment

    return Case(
        f"{state_count:,} states",
        len(answers),
        http=lambda session: lambda: submit_answers(session),
        page=open_form,
    )


def build_comparison_case(state_count: int, seed: int) -> Case:
    """A model is compared with a copy whose states and transitions are in reverse order."""
    document, _ = inputs.build_planted_model(state_count, seed)
    drawing = document | {key: document[key][::-1] for key in ("states", "transitions")}
    exercise = {"draw": {"description": "Draw the model."}, "points": {"drawing": 1}}

    def compare_documents() -> int:
        models = map(solver.Model.from_document, (document, drawing))
        return int(solver.compare_models(*models).equivalent)

    def prepare_submission(session: Session) -> Job:
        path, key = _publish_and_join(session, document | {"exercise": exercise})
        path += "submissions/"
        return lambda: session.post_json(path, {"model": drawing}, key)["feedback"]["score"]

    return Case(f"{state_count:,} states", 1, lambda _: compare_documents, prepare_submission)


def _store_and_fetch(session: Session, collection: str, key: str, content: Any) -> Any:
    identifier = session.post_json(f"/api/{collection}/", {key: content})["id"]
    return parse_response(session.client.get(f"/api/{collection}/{identifier}/"))[key]


def _publish_and_join(session: Session, document: inputs.Document) -> tuple[str, str]:
    """Return the assignment's API path, and a student's key."""
    assignment = session.post_json(
        "/api/assignments/", {"model": document, "feedback_release": "now"}
    )
    path = f"/api/assignments/{assignment['id']}/"
    student = session.post_json(f"{path}students/", {"student_id": "s1", "name": "Student 1"})
    return path, student["student_key"]


def _build_submission(state_count: int, seed: int) -> tuple[inputs.Document, list[dict[str, str]]]:
    document, value = inputs.build_planted_model(state_count, seed)
    states = [f"s{state}" for state in range(min(state_count - 1, MAX_ASKED_STATES))]
    answers = [
        {"topic": "v_star", "state": state, "text": str(value) if state == "s0" else "1.23"}
        for state in states
    ]
    return document | {"exercise": {"ask": ["v_star"], "states": states}}, answers
