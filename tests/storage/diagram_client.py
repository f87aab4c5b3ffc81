"""A test client that creates a diagram and holds its edit key."""

from tests.api.models import build_chain


def build_model(title):
    return {**build_chain(2), "title": title}


def build_auth_headers(key):
    return {"Authorization": f"Bearer {key}"}


def get_error_codes(response):
    return response.status_code, *(problem["code"] for problem in response.json()["problems"])


class DiagramClient:
    def __init__(self, api, model=None, **fields):
        response = api.post(
            "/api/diagrams/", json={"model": model or build_model("first"), **fields}
        )
        assert response.status_code == 201, response.text
        body = response.json()
        self.api = api
        self.id, self.key, self.link = body["id"], body["edit_key"], body["url"]
        self.revision = body["revision"]
        self.api_path = f"/api/diagrams/{self.id}/"

    def send_request(self, method, path="", **options):
        return self.api.request(
            method, self.api_path + path, headers=build_auth_headers(self.key), **options
        )

    def save_model(self, model):
        response = self.send_request("PUT", json={"model": model, "revision": self.revision})
        if response.is_success:
            self.revision = response.json()["revision"]
        return response

    def list_revisions(self):
        return self.send_request("GET", "revisions/").json()

    def get_diagram(self):
        """Return the diagram as fetched without a key."""
        return self.api.get(self.api_path).json()
