"""Test clients for a room's API and its event stream."""

import json
from contextlib import contextmanager

from tests.storage.diagram_client import build_auth_headers, build_model


class RoomClient:
    def __init__(self, api, **fields):
        response = api.post("/api/rooms/", json={"model": build_model("first"), **fields})
        assert response.status_code == 201, response.text
        self.create_response = response.json()
        self.api = api
        self.id, self.key, self.code = (
            self.create_response[k] for k in ("id", "presenter_key", "code")
        )
        self.api_path = f"/api/rooms/{self.id}/"

    def send_request(self, method, path="", **body):
        address = self.api_path + path
        return self.api.request(
            method, address, headers=build_auth_headers(self.key), json=body or None
        )

    def update_view(self, view, **fields):
        response = self.send_request("PUT", view=view, **fields)
        assert response.status_code == 200, response.text
        return response.json()

    def submit_answer(self, browser, answer, question=1):
        """Submit `answer` as the student with the id `browser`."""
        body = {"question": question, "browser": f"{browser:016}", "answer": answer}
        return self.api.post(f"{self.api_path}answers/", json=body)

    @contextmanager
    def open_stream(self, api=None, query=""):
        with (api or self.api).stream("GET", f"{self.api_path}events/{query}") as response:
            assert response.status_code == 200
            yield EventStream(response)


class EventStream:
    """Parses Server-Sent Events. `events` lists those received so far."""

    def __init__(self, response):
        self.headers = response.headers
        self.events = []
        self._lines = response.iter_lines()

    def __iter__(self):
        for line in self._lines:
            if line.startswith("data: "):
                self.events.append(json.loads(line.removeprefix("data: ")))
                yield self.events[-1]

    def read_event(self):
        return self.read_until(lambda _: True)

    def read_until(self, condition):
        """Return the first matching event. Fail after three identical events, which are
        keep-alives.
        """
        for event in self:
            if condition(event):
                return event
            assert self.events[-3:] != [event] * 3, "no event matched the condition"
        raise AssertionError("the stream ended")

    def read_until_view(self, view):
        return self.read_until(lambda event: event["view"] == view)
