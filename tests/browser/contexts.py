"""A pool of browser contexts, which halves the CPU time of loading the page.

A new context starts a renderer process, which downloads and compiles the page's scripts. A pooled
context keeps its process and its caches. Each test still gets new tabs and empty storage.
"""

from collections import defaultdict
from contextlib import contextmanager
from urllib.parse import urlsplit

REPORT_CSP_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) =>
  reportError(new Error(`CSP: ${event.violatedDirective} blocked ${event.blockedURI}`)));
"""


class PooledContext:
    """A context, and an idle tab that keeps its renderer process alive between tests."""

    def __init__(self, browser, options):
        self.context = browser.new_context(**options)
        self.context.add_init_script(REPORT_CSP_VIOLATIONS)
        self.idle_tab = self.context.new_page()
        self.idle_tab.goto("/api/site/")
        self._cdp_session = self.context.new_cdp_session(self.idle_tab)
        self._visited_origins = set()
        self.context.on("page", lambda page: page.on("framenavigated", self._record_origin))

    def _record_origin(self, frame):
        url = urlsplit(frame.url)
        if url.scheme == "http":
            self._visited_origins.add(f"http://{url.netloc}")

    def list_pages(self):
        return [page for page in self.context.pages if page is not self.idle_tab]

    def close_pages(self):
        for page in self.list_pages():
            page.close()

    def reset(self):
        """Undo what a test can change in a context. All other state belongs to its pages."""
        self.context.set_offline(False)
        self.context.clear_permissions()
        while self._visited_origins:
            parameters = {"origin": self._visited_origins.pop(), "storageTypes": "all"}
            self._cdp_session.send("Storage.clearDataForOrigin", parameters)


class ContextPool:
    def __init__(self, browser, default_options):
        self._browser = browser
        self._default_options = default_options
        self._idle_contexts = defaultdict(list)
        self._acquired_contexts = []

    @contextmanager
    def acquire(self, listeners, **options):
        """Yield a context with `options` and the event `listeners`, and no stored data."""
        idle_contexts = self._idle_contexts[frozenset(options.items())]
        if not idle_contexts:
            idle_contexts.append(PooledContext(self._browser, self._default_options | options))
        pooled = idle_contexts.pop()
        # Resetting only now lets the last writes of the previous test's pages arrive first.
        pooled.reset()
        for event, listener in listeners.items():
            pooled.context.on(event, listener)
        self._acquired_contexts.append(pooled)
        yield pooled.context
        self._acquired_contexts.remove(pooled)
        for event, listener in listeners.items():
            pooled.context.remove_listener(event, listener)
        pooled.close_pages()
        idle_contexts.append(pooled)

    def list_pages(self):
        """Return the open pages of the running test."""
        return [page for pooled in self._acquired_contexts for page in pooled.list_pages()]
