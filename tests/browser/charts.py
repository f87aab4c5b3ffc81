"""Keeps Plotly out of the pages of tests that do not inspect a chart.

The Values tab has a chart, so nearly every page would compile and run Plotly, which is about a
third of the CPU time of a page load. A chart's request, frame and label do not depend on Plotly.
"""

from base64 import b64encode
from contextlib import suppress

from playwright.sync_api import Error

PLOT_MODULE_PATTERN = "*/static/page/assets/Plot-*.js"
EMPTY_PLOT_RESPONSE = {
    "responseCode": 200,
    "responseHeaders": [{"name": "Content-Type", "value": "text/javascript"}],
    "body": b64encode(b"export default () => null").decode(),
}


def disable_plots(page):
    """Serve `page` a Plot component that renders nothing.

    `page.route` would intercept every request, and disable the HTTP cache.
    """

    def fulfill_request(event):
        with suppress(Error):  # The page may have closed or navigated.
            session.send(
                "Fetch.fulfillRequest", {"requestId": event["requestId"], **EMPTY_PLOT_RESPONSE}
            )

    with suppress(Error):  # A popup may have closed.
        session = page.context.new_cdp_session(page)
        session.on("Fetch.requestPaused", fulfill_request)
        session.send("Fetch.enable", {"patterns": [{"urlPattern": PLOT_MODULE_PATTERN}]})


def get_plot(page, label):
    return page.get_by_role("main").get_by_role("figure", name=label).locator(".js-plotly-plot")
