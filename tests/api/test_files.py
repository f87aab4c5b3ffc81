"""The import and export endpoints."""

import json

import pytest

CSV_TABLE = b"from,to,probability,reward\nA,A,1/2,3\nA,B,1/2,0\n"


def test_csv_round_trips_through_import_and_export(api):
    response = api.post(
        "/api/import/", files={"file": ("a.csv", CSV_TABLE)}, data={"discount": "0,5"}
    )
    model = response.json()["model"] | {"title": '../Café "1"\r\n', "layout": {"zoom": 1}}
    assert api.post("/api/solve/", json={"model": model}).json()["optimal"]["exact"]["A"] == "2"
    export_response = api.post("/api/export/", json={"model": model, "format": "csv"})
    assert (
        export_response.headers["Content-Disposition"]
        == "attachment; filename*=utf-8''caf%C3%A9-1.csv"
    )
    assert [note["code"] for note in json.loads(export_response.headers["X-Notes"])] == ["left-out"]
    reimported_model = api.post(
        "/api/import/", files={"file": ("pasted.txt", export_response.content)}
    ).json()["model"]
    assert (reimported_model["title"], reimported_model["discount"]) == (model["title"], "0.5")


def test_import_error_includes_recovered_model(api):
    response = api.post("/api/import/", files={"file": ("a.txt", b"[[0.5, 1], [0.5, 0]]")})
    assert response.status_code == 400
    error_body = response.json()
    assert error_body["problems"][0]["code"] == "columns-sum-to-1"
    assert api.post("/api/solve/", json={"model": error_body["model"]}).status_code == 400
    assert api.post("/api/solve/", json={"model": error_body["transposed"]}).status_code == 200


@pytest.mark.parametrize(
    ("request_options", "status", "code"),
    [
        ({"content": CSV_TABLE}, 400, "no-file"),
        ({"files": {"other": CSV_TABLE}}, 400, "no-file"),
        ({"files": {"file": ("a.json", b"{")}}, 400, "bad-json"),
        ({"files": {"file": ("a.csv", CSV_TABLE)}, "data": {"discount": "2"}}, 400, "bad-discount"),
        ({"files": {"file": ("a.csv", bytes(33 * 2**20))}}, 413, "too-large"),
    ],
)
def test_invalid_upload_returns_error_code(api, request_options, status, code):
    response = api.post("/api/import/", **request_options)
    assert (response.status_code, response.json()["problems"][0]["code"]) == (status, code)
