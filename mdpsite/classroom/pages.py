"""HTML pages for joining a room: by id, by code in the URL, or through the code form."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from mdpsite.classroom import store
from mdpsite.classroom.codes import CODE_LENGTH, normalize_code
from mdpsite.diagrams.kinds import LESSON
from mdpsite.server.keys import TOKEN_LENGTH
from mdpsite.server.page import render_page
from mdpsite.server.rate_limits import WRONG_CODE_LIMIT
from solver.api.errors import ApiError


@require_safe
def serve_room_page(request: HttpRequest, name: str) -> HttpResponse:
    if len(name) < TOKEN_LENGTH:
        return _redirect_to_room(request, name)
    if not store.query_open_rooms().filter(id=name).exists():
        if lesson_id := store.find_presented_lesson(room_id=name):
            return redirect(LESSON.name, lesson_id)
        return _render_join_form(request, problem=store.ROOM_NOT_FOUND_MESSAGE)
    response = render_page(request, "Live room", "Follow the presenter, and answer questions.")
    response["X-Robots-Tag"] = "noindex"
    return response


@require_safe
def serve_join_page(request: HttpRequest) -> HttpResponse:
    raw_code = request.GET.get("code", "")
    return _redirect_to_room(request, raw_code) if raw_code else _render_join_form(request)


def _redirect_to_room(request: HttpRequest, raw_code: str) -> HttpResponse:
    code = normalize_code(raw_code)
    if len(code) != CODE_LENGTH:
        return _render_join_form(request, raw_code, f"A code has {CODE_LENGTH} letters and digits.")
    try:
        WRONG_CODE_LIMIT.check_usage(request)
    except ApiError as error:
        return _render_join_form(
            request, raw_code, f"{error} The QR code still works.", error.status_code
        )
    if room := store.query_open_rooms().filter(code=code).first():
        return redirect("room", room.id)
    if lesson_id := store.find_presented_lesson(code=code):
        return redirect(LESSON.name, lesson_id)
    WRONG_CODE_LIMIT.record_usage(request)
    return _render_join_form(
        request, raw_code, "No open room has this code. Check it against the screen."
    )


def _render_join_form(
    request: HttpRequest, raw_code: str = "", problem: str = "", status: int = HTTPStatus.NOT_FOUND
) -> HttpResponse:
    context = {"title": "Join a room", "raw_code": raw_code, "problem": problem}
    return render(request, "join.html", context, status=status if problem else HTTPStatus.OK)
