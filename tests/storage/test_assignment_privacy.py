"""Answers stay secret until their release, and personal data is read only with the right key."""

import re

from tests.storage.assignment_client import KeyHolder, TeacherClient, format_time_from_now
from tests.storage.diagram_client import get_error_codes

WRONG_KEY = (403, "wrong-key")
# The variant p = 0.71 has the value 400/29 = 13.793.
SECRETS = re.compile(r'400/29|13\.79|0\.77|0\.83|SECRET|"verdict"|"score"')


def count_rows(database, assignment_id):
    return [
        database.execute(
            f"SELECT COUNT(*) FROM assignments_{table} WHERE {column} = '{assignment_id}'"
        )[0][0]
        for table, column in [("assignment", "id")]
        + [(table, "assignment_id") for table in ("reference", "variant", "student")]
    ]


def test_no_response_to_a_student_holds_an_answer_before_release(site):
    teacher = TeacherClient(site.api, deadline=format_time_from_now(days=1))
    enrolment = teacher.request_enrolment("ada")
    student = teacher.create_student_client(enrolment.json())
    responses = [
        enrolment,
        site.api.get(teacher.api_path),
        site.api.get(teacher.body["url"]),
        student.submit_value("x"),
        student.submit_value("1"),
        student.send_request("GET", "work/"),
    ]
    assert [response.status_code for response in responses] == [201, 200, 200, 400, 201, 200]
    assert not SECRETS.findall(" ".join(response.text for response in responses))
    assert site.api.get(f"/api/diagrams/{teacher.body['id']}/").status_code == 404


def test_no_key_reads_or_changes_the_data_of_another(site):
    teacher, other_teacher = TeacherClient(site.api), TeacherClient(site.api)
    ada, bob = teacher.enrol_student("ada", "Ada Lovelace"), teacher.enrol_student("bob")
    outsider = other_teacher.enrol_student("ada")
    ada.submit_value("123456")
    results, ada_path = teacher.get_results(), teacher.get_student_path("ada")
    teacher_calls = [
        *(("GET", path, None) for path in ("results/", "grades.csv", ada_path)),
        *(("DELETE", path, None) for path in ("", ada_path, f"{ada_path}submissions/")),
        ("PATCH", "", {"solution_release": "now"}),
        ("PATCH", ada_path, {"corrections": {"v_star": 5}}),
        ("POST", "links/", {"student_ids": ["ada"]}),
        ("POST", "key/", None),
    ]
    student_calls = [("GET", "work/", None), ("POST", "submissions/", {"answers": []})]
    for calls, holders in [
        (teacher_calls, [ada, bob, outsider, other_teacher]),
        (student_calls, [outsider, teacher, other_teacher]),
    ]:
        for method, path, body in calls:
            assert site.api.request(method, teacher.api_path + path, json=body).status_code == 401
            for holder in holders:
                unauthorized = KeyHolder(site.api, teacher.api_path, holder.key)
                assert (
                    get_error_codes(unauthorized.send_request(method, path, json=body)) == WRONG_KEY
                )
    for method in ("GET", "DELETE"):
        assert other_teacher.send_request(method, ada_path).status_code == 404
    assert not re.search("Lovelace|123456", bob.send_request("GET", "work/").text)
    assert teacher.get_results() == results

    stored_bytes = site.database.dump_bytes() + site.hosts[0].log.encode()
    assert not any(holder.key.encode() in stored_bytes for holder in (teacher, ada, bob))


def test_lost_responses_and_lost_keys_are_recoverable(site):
    teacher = TeacherClient(site.api)
    headers = {"New-Edit-Key": "k" * 32}
    first, repeat = (teacher.request_enrolment("ada", headers=headers) for _ in range(2))
    assert (repeat.status_code, repeat.json()) == (201, first.json())
    assert get_error_codes(teacher.request_enrolment("bob", headers=headers)) == (409, "key-taken")
    student = teacher.create_student_client(first.json())
    student.submit_value("1")
    work = student.get_work()

    [link] = teacher.fetch_json("POST", "links/", json={"student_ids": ["ada"]})["personal_links"]
    assert teacher.create_student_client(link).get_work() == work
    assert get_error_codes(student.send_request("GET", "work/")) == WRONG_KEY

    for _ in range(2):
        teacher.fetch_json("POST", "key/", headers={"New-Edit-Key": "t" * 32})
    assert get_error_codes(teacher.send_request("GET", "results/")) == WRONG_KEY
    teacher.key = "t" * 32
    assert teacher.get_scores() == {"ada": "0"}


def test_replace_teacher_key_command_issues_new_key(sqlite_site):
    teacher = TeacherClient(sqlite_site.api)
    link = sqlite_site.database.run_manage("replace_teacher_key", teacher.body["url"]).strip()
    assert get_error_codes(teacher.send_request("GET", "results/")) == WRONG_KEY
    url, teacher.key = link.split("#key=")
    assert (url, teacher.get_scores()) == (f"{teacher.body['url']}/teacher", {})


def test_names_stay_text_in_the_grades(site):
    teacher = TeacherClient(site.api)
    teacher.enrol_student("007", '=HYPERLINK("x")')
    teacher.enrol_student("@id", 'Zoë "Z", <b>\n李')
    assert get_error_codes(teacher.request_enrolment("nul", "a\x00")) == (400, "bad-student")
    expected = [("007", '\'=HYPERLINK("x")'), ("'@id", 'Zoë "Z", <b> 李')]
    assert [(row["student_id"], row["name"]) for row in teacher.read_grades()] == expected
    _, *canvas_rows = teacher.read_grades(layout="canvas")
    assert [(row["SIS User ID"], row["Student"]) for row in canvas_rows] == expected


def test_deleting_removes_every_trace(site):
    teacher = TeacherClient(site.api)
    student = teacher.enrol_student("id-to-erase", "Name To Erase")
    traces = [
        b"id-to-erase",
        b"Name To Erase",
        student.submit_value("1").json()["receipt"].encode(),
    ]
    dump = site.database.dump_bytes()
    assert all(trace in dump for trace in traces)
    assert teacher.send_request("DELETE").status_code == 204
    dump = site.database.dump_bytes()
    assert not any(trace in dump for trace in traces)
    assert count_rows(site.database, teacher.body["id"]) == [0, 0, 0, 0]
    assert student.send_request("GET", "work/").status_code == 404
    assert "No assignment here" in site.api.get(teacher.body["url"]).text


def test_data_expires_after_the_last_deadline(site):
    teacher = TeacherClient(site.api, deadline="2900-01-01T12:00:00+01:00")
    assert teacher.body["expires_at"] == "2900-06-30T11:00:00Z"
    student = teacher.enrol_student("ada")
    teacher.fetch_json("PATCH", json={"retention_days": 10})
    extension = {"extension": "2900-01-05T00:00:00Z"}
    teacher.fetch_json("PATCH", teacher.get_student_path("ada"), json=extension)
    assert teacher.get_results()["assignment"]["expires_at"] == "2900-01-15T00:00:00Z"
    assert teacher.send_request("PATCH", json={"deadline": "2900-01-01T12:00"}).status_code == 400

    assignment_id = teacher.body["id"]
    teacher.set_expired(site.database)
    assert student.send_request("GET", "work/").status_code == 404
    assert teacher.send_request("GET", "grades.csv").status_code == 404
    TeacherClient(site.api)
    assert count_rows(site.database, assignment_id) == [0, 0, 0, 0]
