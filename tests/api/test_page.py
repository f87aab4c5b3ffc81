"""Caching and security headers of the page and its assets."""

import re

import pytest

from mdpsite.frontend import OUTPUT_DIRECTORY


@pytest.mark.parametrize("path", ["/", "/examples/student-mdp"])
def test_page_requires_revalidation(api, path):
    response = api.get(path)
    assert response.status_code == 200
    assert re.search(r'<script[^>]* src="/static/page/assets/', response.text)
    assert response.headers["cache-control"] == "no-cache"


def test_largest_script_is_compressed_and_immutable(api):
    script = max(OUTPUT_DIRECTORY.glob("assets/*.js"), key=lambda file: file.stat().st_size)
    response = api.get(f"/static/page/assets/{script.name}", headers={"Accept-Encoding": "gzip"})
    assert response.content == script.read_bytes()
    assert int(response.headers["content-length"]) < len(response.content) / 2
    assert "immutable" in response.headers["cache-control"]


@pytest.mark.parametrize("path", ["/", "/api/examples/", "/api/docs/", "/api/solve/", "/nowhere"])
def test_responses_set_security_headers_and_no_cookie(api, path):
    headers = api.get(path).headers
    policy = dict(rule.split(" ", 1) for rule in headers["content-security-policy"].split("; "))
    assert policy["default-src"] == "'self'"
    assert "script-src" not in policy
    assert re.fullmatch(r"'self' 'nonce-[\w-]{22}'", policy["style-src"])
    assert policy["style-src"] not in api.get(path).headers["content-security-policy"]
    assert policy["frame-ancestors"] == "'none'"
    assert headers["x-content-type-options"] == "nosniff"
    assert "set-cookie" not in headers


def test_404_page_links_to_root_and_escapes_path(api):
    response = api.get("/<b>bold")
    assert response.status_code == 404
    assert "&lt;b&gt;bold" in response.text
    assert 'href="/"' in response.text


def test_browser_fixture_records_errors_and_csp_violations(page, page_errors):
    page.goto("/nowhere")
    with page.context.expect_event("weberror"):
        page.evaluate("setTimeout(() => { throw new Error('on purpose') })")
    with page.context.expect_event("weberror"):
        page.evaluate("""document.body.append(
            Object.assign(document.createElement("script"), {text: "1"}))""")
    assert "on purpose" in page_errors.pop(0)
    assert "CSP: script-src" in page_errors.pop(0)
