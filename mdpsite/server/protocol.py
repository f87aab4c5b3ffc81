"""uvicorn's httptools protocol, with two behaviours that only its slower h11 protocol has.

It limits the size of incomplete headers, and it reads the body of a request that offers an upgrade,
such as `Upgrade: h2c`. docs/performance.md gives the gain over h11.
"""

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEADER_BYTES = 64_000


class HttpProtocol(HttpToolsProtocol):
    # None between the end of one request's headers and the start of the next request.
    _header_bytes: int | None = None

    def on_message_begin(self) -> None:
        self._header_bytes = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._header_bytes = None
        if not self._is_upgrade_offered():
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        if not self._is_upgrade_offered():
            super().on_message_complete()

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        try:
            self._parse_requests(memoryview(data))
        except httptools.HttpParserError:
            message = "Invalid HTTP request received."
            self.logger.warning(message)
            self.send_400_response(message)
        if self._header_bytes is not None and not self.transport.is_closing():
            self._header_bytes += len(data)
            if self._header_bytes > MAX_HEADER_BYTES:
                self.send_400_response(f"The headers are over {MAX_HEADER_BYTES:,} bytes.")

    def _parse_requests(self, data: memoryview) -> None:
        while data:
            try:
                self.parser.feed_data(data)
            except httptools.HttpParserUpgrade as upgrade:
                if not self._is_upgrade_offered():
                    return
                self._decline_upgrade()
                body_offset = upgrade.args[0]
                data = data[body_offset:]
            else:
                return

    def _is_upgrade_offered(self) -> bool:
        # httptools also reports CONNECT as an upgrade, whatever its headers.
        return self.parser.should_upgrade() and self.parser.get_method() != b"CONNECT"

    def _decline_upgrade(self) -> None:
        """Parse the headers again without Upgrade, with which httptools would skip the body."""
        version = self.parser.get_http_version().encode()
        lines = [b"%b %b HTTP/%b" % (self.parser.get_method(), self.url, version)]
        lines += [name + b": " + value for name, value in self.headers if name != b"upgrade"]
        # A new parser, because the old one accepts no more data after `Connection: close`.
        self.parser = httptools.HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # As in uvicorn.
        self.parser.feed_data(b"\r\n".join([*lines, b"", b""]))
