"""Setting, answering and grading an assignment."""

from concurrent.futures import ThreadPoolExecutor

from tests.api.models import build_dice_game, build_drawn_dice_game
from tests.storage.assignment_client import TeacherClient, format_time_from_now
from tests.storage.diagram_client import get_error_codes


def test_each_student_is_marked_on_their_own_variant(site):
    teacher = TeacherClient(site.api)
    ada, bob, _ = (teacher.enrol_student(name, name.title()) for name in ("ada", "bob", "cy"))
    assert [ada.get_expected_value(), bob.get_expected_value()] == ["400/29", "400/23"]
    receipts = [student.submit_value("13.79").json()["receipt"] for student in (ada, bob)]

    columns = ("student_id", "name", "score", "max_score", "attempts", "receipt", "variant")
    assert [[row[column] for column in columns] for row in teacher.read_grades()] == [
        ["ada", "Ada", "5", "5", "1", receipts[0], "p = 0.71"],
        ["bob", "Bob", "0", "5", "1", receipts[1], "p = 0.77"],
        ["cy", "Cy", "0", "5", "0", "", "p = 0.83"],
    ]
    canvas_rows = teacher.read_grades(layout="canvas", id_column="sis_login_id")
    assert [list(canvas_rows[0]), *(list(row.values()) for row in canvas_rows)] == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Dice"],
        ["Points Possible", "", "", "", "", "5"],
        ["Ada", "", "", "ada", "", "5"],
        ["Bob", "", "", "bob", "", "0"],
        ["Cy", "", "", "cy", "", ""],
    ]


def test_drawing_is_set_and_graded_with_the_default_settings(site):
    teacher = TeacherClient(site.api, build_dice_game(draw={"description": "Go on with {p}."}))
    assert teacher.body["url"].endswith(f"/a/{teacher.body['id']}")
    enrolment = teacher.request_enrolment("ada")
    assert (enrolment.status_code, "model" in enrolment.json()) == (201, False)
    assert teacher.request_enrolment("ada").status_code == 409
    student = teacher.create_student_client(enrolment.json())
    body = {"model": build_drawn_dice_game("3/4")}
    response = student.send_request("POST", "submissions/", json=body)
    assert (response.status_code, response.json()["feedback"]) == (201, None)
    [row] = teacher.read_grades()
    assert (row["score"], row["max_score"]) == ("1", "1")
    assert row["receipt"] == response.json()["receipt"]


def test_invalid_variant_prevents_publishing(site):
    model = build_dice_game(ask=["v_star"], vary={"p": ["0.5", "1.5"]})
    response = site.api.post("/api/assignments/", json={"model": model})
    assert response.status_code == 400
    assert "In the variant “p = 1.5”" in response.json()["problems"][0]["message"]


def test_statistics_count_each_student_once_for_a_mistake(site):
    # Always staying is worth 16. Without the future it is worth 4, and a uniform policy 56/5.
    teacher = TeacherClient(site.api, build_dice_game(ask=["v_pi"]), student_ids=list("abcde"))
    students = teacher.list_linked_students()
    for student, text in [
        *zip(students, ["16", "4", "4", "4"], strict=False),
        (students[3], "11.2"),
    ]:
        answers = [{"topic": "v_pi", "state": "in", "text": text}]
        student.fetch_json("POST", "submissions/", json={"answers": answers})
    results = teacher.get_results()
    [statistics] = results["statistics"]
    assert (results["marked_count"], statistics["right_count"]) == (4, 1)
    assert statistics["mean_credit"] == 1 / 4
    assert statistics["mistakes"] == [
        {"name": "Only the immediate reward", "student_count": 2},
        {"name": "Actions weighted equally", "student_count": 1},
    ]


def test_unreadable_and_repeated_submissions_use_no_attempt(site):
    student = TeacherClient(site.api, max_attempts=2).enrol_student("ada")
    assert get_error_codes(student.submit_value("13..79")) == (400, "unreadable")
    assert get_error_codes(student.submit_value(" ")) == (400, "no-answers")
    first = student.submit_value("1", request_id="first").json()
    assert first["attempts_used"] == 1
    assert student.submit_value("1").json() == first
    second = student.submit_value("2").json()
    # A delayed retry of the first request.
    assert student.submit_value("1", request_id="first").json()["receipt"] == first["receipt"]
    assert get_error_codes(student.submit_value("3")) == (403, "no-attempts-left")
    assert student.get_work()["submission"] == second


def test_concurrent_requests_respect_ids_and_attempts(site):
    teacher = TeacherClient(site.api, max_attempts=2)
    repeater, guesser = teacher.enrol_student("repeater"), teacher.enrol_student("guesser")
    with ThreadPoolExecutor(6) as executor:
        enrolments = list(executor.map(teacher.request_enrolment, ["ada", "ADA", " Ada "] * 2))
        repeats = list(executor.map(repeater.submit_value, ["1"] * 6))
        guesses = list(executor.map(guesser.submit_value, "123456"))
    assert sorted(response.status_code for response in enrolments) == [201] + [409] * 5
    assert len({response.json()["receipt"] for response in repeats}) == 1
    assert sorted(response.status_code for response in guesses) == [201] * 2 + [403] * 4


def test_deadline_extension_and_release(site):
    teacher = TeacherClient(site.api, deadline=format_time_from_now(hours=1))
    ada, bob = teacher.enrol_student("ada"), teacher.enrol_student("bob")
    receipt = ada.submit_value("400/29").json()["receipt"]
    bob_path = teacher.get_student_path("bob")
    teacher.fetch_json("PATCH", bob_path, json={"extension": format_time_from_now(days=1)})
    teacher.fetch_json("PATCH", json={"deadline": format_time_from_now(seconds=-1)})

    forged_clock = {"Date": "Mon, 01 Jan 2001 00:00:00 GMT"}
    body = {"answers": [{"topic": "v_star", "state": "in", "text": "1"}]}
    late_response = ada.send_request("POST", "submissions/", json=body, headers=forged_clock)
    assert get_error_codes(late_response) == (403, "deadline-passed")
    assert ada.submit_value("400/29").json()["receipt"] == receipt
    assert bob.submit_value("1").json()["feedback"] is None
    work = ada.get_work()
    # Bob can still submit, so nobody has the solutions.
    assert (work["submission"]["feedback"]["score"], work["solutions"]) == (5, None)

    teacher.fetch_json("PATCH", bob_path, json={"extension": None})
    assert ada.get_work()["solutions"][0]["figures"][0]["amount"]["exact"] == "400/29"
    assert get_error_codes(bob.submit_value("400/23")) == (403, "deadline-passed")


def test_releasing_the_solutions_ends_submission(site):
    teacher = TeacherClient(site.api)
    student = teacher.enrol_student("ada")
    teacher.fetch_json("PATCH", json={"solution_release": "now"})
    assert student.get_work()["solutions"]
    assert get_error_codes(student.submit_value("400/29")) == (403, "closed")


def test_teacher_corrects_resets_and_removes_a_student(site):
    teacher = TeacherClient(site.api, max_attempts=1, feedback_release="now")
    teacher.enrol_student("first")
    student, path = teacher.enrol_student("ada"), teacher.get_student_path("ada")
    assert student.submit_value("1").json()["feedback"]["score"] == 0
    assert teacher.fetch_json("GET", path)["work"]["submitted_work"]["answers"][0]["text"] == "1"

    too_many = teacher.send_request("PATCH", path, json={"corrections": {"v_star": 6}})
    assert get_error_codes(too_many) == (400, "bad-correction")
    teacher.fetch_json("PATCH", path, json={"corrections": {"v_star": 2.5}})
    assert teacher.get_scores()["ada"] == "2.5"
    assert student.get_work()["submission"]["feedback"]["score"] == 2.5

    assert teacher.send_request("DELETE", f"{path}submissions/").status_code == 204
    assert student.submit_value("400/23").json()["feedback"]["score"] == 5

    assert teacher.send_request("DELETE", path).status_code == 204
    assert get_error_codes(student.send_request("GET", "work/")) == (403, "wrong-key")
    assert teacher.get_scores() == {"first": "0"}


def test_class_list_limits_who_can_start(site):
    teacher = TeacherClient(site.api, student_ids=["ada", "bob"], student_names={"ada": "Ada L"})
    ada, bob_by_link = teacher.list_linked_students()
    assert ada.get_work()["name"] == "Ada L"
    assert get_error_codes(teacher.request_enrolment("ada")) == (409, "id-taken")
    assert get_error_codes(teacher.request_enrolment("eve")) == (403, "not-on-class-list")
    teacher.fetch_json("PATCH", json={"admission": "personal_links"})
    assert get_error_codes(teacher.request_enrolment("bob")) == (403, "personal-link-needed")
    teacher.fetch_json("PATCH", json={"admission": "class_list"})
    assert teacher.enrol_student("bob").get_expected_value() == "400/23"
    assert bob_by_link.send_request("GET", "work/").status_code == 403
    duplicates = teacher.send_request("POST", "links/", json={"class_list": "cy\nCY"})
    assert get_error_codes(duplicates) == (400, "duplicate-id")


def test_drawing_is_marked_whatever_its_names(site):
    model = build_dice_game(draw={"description": "Go on with {p}."}, points={"drawing": 10})
    teacher = TeacherClient(site.api, model, feedback_release="now", max_attempts=2)
    student = teacher.enrol_student("ada")

    def submit_drawing(probability):
        body = {"model": build_drawn_dice_game(probability)}
        return student.send_request("POST", "submissions/", json=body)

    assert student.submit_value("16").status_code == 400
    assert submit_drawing("7/4").status_code == 400
    feedback = submit_drawing("1/2").json()["feedback"]
    assert 0 < feedback["score"] < 10
    assert "Table" in feedback["counterexample"]
    [mistake] = teacher.get_results()["statistics"][0]["mistakes"]
    assert mistake == {"name": "Wrong probabilities", "student_count": 1}
    assert submit_drawing("0.75").json()["feedback"]["score"] == 10

    teacher.fetch_json("PATCH", json={"solution_release": "now"})
    response = student.send_request("GET", "work/")
    assert "model" not in response.json()
    assert response.json()["drawing_task"]["description"] == "Go on with 0.75."
    assert not any(name in response.text for name in ('"stay"', '"quit"', '"end"', "payout"))
