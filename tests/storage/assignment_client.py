"""Test clients for an assignment's teacher and students."""

import csv
import io
from datetime import UTC, datetime, timedelta

from tests.api.models import build_dice_game
from tests.storage.diagram_client import build_auth_headers

# 4/(1 − p), for each variant of the default assignment.
VALUES_BY_PROBABILITY = {"0.71": "400/29", "0.77": "400/23", "0.83": "400/17"}


def format_time_from_now(**offset):
    return (datetime.now(UTC) + timedelta(**offset)).isoformat()


class KeyHolder:
    def __init__(self, api, api_path, key):
        self.api, self.api_path, self.key = api, api_path, key

    def send_request(self, method, path="", **options):
        headers = build_auth_headers(self.key) | options.pop("headers", {})
        return self.api.request(method, self.api_path + path, headers=headers, **options)

    def fetch_json(self, method, path="", **options):
        response = self.send_request(method, path, **options)
        assert response.is_success, response.text
        return response.json()


class StudentClient(KeyHolder):
    def get_work(self):
        return self.fetch_json("GET", "work/")

    def get_expected_value(self):
        return VALUES_BY_PROBABILITY[self.get_work()["model"]["parameters"]["p"]["value"]]

    def submit_value(self, text, **fields):
        answers = [{"topic": "v_star", "state": "in", "text": text}]
        return self.send_request("POST", "submissions/", json={"answers": answers, **fields})


class TeacherClient(KeyHolder):
    """By default the assignment asks for v*(in) of the dice game, for 5 points."""

    def __init__(self, api, model=None, **fields):
        model = model or build_dice_game(
            ask=["v_star"],
            states=["in"],
            points={"v_star": 5},
            vary={"p": list(VALUES_BY_PROBABILITY)},
        )
        response = api.post("/api/assignments/", json={"model": model, **fields})
        assert response.status_code == 201, response.text
        self.body = response.json()
        super().__init__(api, f"/api/assignments/{self.body['id']}/", self.body["teacher_key"])

    def request_enrolment(self, student_id, name="A Name", **options):
        body = {"student_id": student_id, "name": name}
        return self.api.post(f"{self.api_path}students/", json=body, **options)

    def enrol_student(self, student_id, name="A Name"):
        response = self.request_enrolment(student_id, name)
        assert response.status_code == 201, response.text
        return self.create_student_client(response.json())

    def create_student_client(self, body):
        return StudentClient(self.api, self.api_path, body["student_key"])

    def list_linked_students(self):
        return list(map(self.create_student_client, self.body["personal_links"]))

    def set_expired(self, database):
        database.execute(
            "UPDATE assignments_assignment SET expires_at = '2001-01-01 00:00:00' "
            f"WHERE id = '{self.body['id']}'"
        )

    def get_results(self):
        return self.fetch_json("GET", "results/")

    def get_student_path(self, student_id):
        students = self.get_results()["students"]
        [number] = [each["number"] for each in students if each["student_id"] == student_id]
        return f"students/{number}/"

    def read_grades(self, **query):
        response = self.send_request("GET", "grades.csv", params=query)
        assert response.status_code == 200, response.text
        return list(csv.DictReader(io.StringIO(response.text)))

    def get_scores(self):
        return {row["student_id"]: row["score"] for row in self.read_grades()}
