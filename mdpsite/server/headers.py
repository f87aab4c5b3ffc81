"""Response headers for the content security policy, framing and asset caching."""

import secrets
from collections.abc import Callable
from wsgiref.headers import Headers

from django.http import HttpRequest, HttpResponseBase

GetResponse = Callable[[HttpRequest], HttpResponseBase]

CONTENT_SECURITY_POLICY = "; ".join(
    [
        "default-src 'self'",
        "style-src 'self' 'nonce-{nonce}'",
        # Plotly and KaTeX set `style` attributes, which a nonce cannot authorise. Unlike a style
        # sheet, an attribute has no selectors, and it cannot load from another host.
        "style-src-attr 'unsafe-inline'",
        "img-src 'self' data: blob:",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
    ]
)
# The only route that other sites may frame, including its error pages. It is read-only.
FRAMEABLE_URL_NAME = "embed"


def content_security_policy_middleware(get_response: GetResponse) -> GetResponse:
    def add_policy_header(request: HttpRequest) -> HttpResponseBase:
        nonce = request.META["STYLE_NONCE"] = secrets.token_urlsafe(16)
        policy = CONTENT_SECURITY_POLICY.format(nonce=nonce)
        response = get_response(request)
        if request.resolver_match and request.resolver_match.url_name == FRAMEABLE_URL_NAME:
            response.xframe_options_exempt = True  # type: ignore[attr-defined]
            response["Content-Security-Policy"] = policy
        else:
            response["Content-Security-Policy"] = f"{policy}; frame-ancestors 'none'"
        return response

    return add_policy_header


def get_nonce_context(request: HttpRequest) -> dict[str, str]:
    """Context processor that supplies the CSP nonce for `<style>` elements."""
    return {"style_nonce": request.META.get("STYLE_NONCE", "")}


def add_asset_cache_headers(headers: Headers, _path: str, url: str) -> None:
    """Mark Vite's assets as immutable: each file name contains a hash of the content."""
    if url.startswith("/static/page/assets/"):
        headers["Cache-Control"] = "max-age=31536000, public, immutable"
