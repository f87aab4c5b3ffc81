"""Renders the single-page app, with the title and description for link previews."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_safe

SITE_NAME = "MDPboard"
DEFAULT_DESCRIPTION = "Draw a Markov decision process and get its exact values."


@require_safe
def serve_editor_page(request: HttpRequest, **_route_parameters: str) -> HttpResponse:
    return render_page(request)


def render_page(request: HttpRequest, heading: str = "", description: str = "") -> HttpResponse:
    preview = {
        "title": f"{heading} · {SITE_NAME}" if heading else SITE_NAME,
        "heading": heading or SITE_NAME,
        "description": description or DEFAULT_DESCRIPTION,
    }
    response = render(request, "page/index.html", preview)
    # Asset URLs contain content hashes, so only the HTML needs revalidation.
    patch_cache_control(response, no_cache=True)
    return response
