"""Link previews, indexing headers and framing rules of diagram pages."""

from html.parser import HTMLParser

import pytest

from tests.storage.diagram_client import DiagramClient, build_model


class HeadParser(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.meta, self.title = [], {}, ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        attribute_values = dict(attributes)
        self.meta[attribute_values.get("property") or attribute_values.get("name")] = (
            attribute_values.get("content")
        )

    def handle_data(self, text):
        if self.tags[-1:] == ["title"]:
            self.title += text.strip()


def test_preview_escapes_current_title_and_description(site):
    title = """</title><script>alert("γ")</script> {{ 7 }} &amp; '"""
    owner = DiagramClient(site.api)
    owner.save_model({**build_model(title), "description": '"><img src=x>\n\0two ' + "long " * 100})
    page = site.api.get(owner.link)
    head = HeadParser(page.text)
    assert head.title == f"{title} · MDPboard"
    assert head.meta["og:title"] == title
    assert head.meta["og:description"].startswith('"><img src=x> two long')
    assert len(head.meta["og:description"]) == 300
    assert head.tags == HeadParser(site.api.get("/").text).tags
    assert page.headers["x-robots-tag"] == "noindex"
    assert page.headers["referrer-policy"] == "no-referrer"
    assert page.headers["cache-control"] == "no-cache"


@pytest.mark.parametrize("path", ["/d/unknown", "/d/unknown/embed"])
def test_unknown_diagram_returns_404_with_explanation(site, path):
    page = site.api.get(path)
    assert page.status_code == 404
    assert "Its owner may have deleted it" in page.text


def test_only_embed_page_allows_framing(site):
    owner = DiagramClient(site.api)
    embeds = [f"{owner.link}/embed", "/d/unknown/embed"]
    others = [owner.link, f"{owner.link}?embed", f"{owner.link}/embed/", owner.api_path, "/"]
    for path in [*embeds, *others, "/examples/embed", "/static/page/index.html"]:
        headers = site.api.get(path).headers
        policy = headers["content-security-policy"]
        assert "default-src 'self'" in policy
        assert ("frame-ancestors" in policy) == (path not in embeds), path
        assert ("x-frame-options" in headers) == (path not in embeds), path
