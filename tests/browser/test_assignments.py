"""Setting an assignment, answering it, and downloading its grades."""

import csv
import re

import pytest
from playwright.sync_api import expect

from tests.api.models import build_dice_game
from tests.browser.accessibility import expect_accessible
from tests.browser.app_page import download_file, get_button, get_field, open_document, run_command
from tests.browser.canvas import Canvas
from tests.servers import INSECURE_HOST

PHONE = {"width": 375, "height": 700}
MARKUP_NAME = "=1+1 <img src=x onerror=alert(1)>"
# These endpoints compute no value and no expected answer.
STUDENT_REQUEST = re.compile(r"/api/(assignments/|expressions/|layout/)")


def open_assignment_tab(page):
    open_document(page, **build_dice_game())
    get_button(page, "Share").click()
    page.get_by_role("tab", name="Homework").click()


def open_student_page(context, link, api_urls):
    """Open `link` over plain HTTP, and append the URL of each API request to `api_urls`."""
    student = context.new_page()
    student.on("request", lambda request: "/api/" in request.url and api_urls.append(request.url))
    student.goto(link.replace("127.0.0.1", INSECURE_HOST))
    return student


def download_rows(page, button_name):
    text = download_file(page, button_name).decode("utf-8-sig")
    return list(csv.DictReader(text.splitlines()))


@pytest.mark.slow
def test_from_setting_an_assignment_to_downloading_its_grades(page, new_context):
    open_assignment_tab(page)
    get_field(page, "Values of p").fill("0.8, 1.2")
    expect(page.get_by_text("In the variant “p = 1.2”").first).to_be_visible()
    get_field(page, "Values of p").fill("0.8, 0.9")
    expect(page.get_by_text("2 variants, all solved")).to_be_visible()
    page.get_by_label("Points for question 1").fill("6")
    page.get_by_label("Add a question").select_option(label="Your own, with choices")
    choice = page.get_by_role("group", name="Added question 1")
    for label, text in {"Question": "Stay?", "Choices": "Yes\nNo", "Explanation": "SECRET"}.items():
        get_field(choice, label).fill(text)
    choice.get_by_label("Answer", exact=True).select_option(label="Yes")
    page.keyboard.press("Escape")
    page.reload()
    get_button(page, "Share").click()
    page.get_by_role("tab", name="Homework").click()
    page.get_by_label("Points for question 2").fill("2")
    page.get_by_label("Deadline, in your time zone").fill("2900-01-01T12:00")
    expect_accessible(page)
    get_button(page, "Publish the assignment").click()
    link = get_field(page, "Link for students").input_value()

    context, api_urls = new_context(has_touch=True), []
    student = open_student_page(context, link, api_urls)
    student.set_viewport_size(PHONE)
    get_field(student, "Student id").fill("007")
    get_field(student, "Name").fill(MARKUP_NAME)
    get_button(student, "Start").click()
    expect(student.get_by_text("p = 0.8")).to_be_visible()
    submission = student.get_by_role("region", name="Submission")
    student.get_by_role("radio", name="Yes").check()
    get_field(student, "in").fill("4..")
    get_button(student, "Submit").click()
    expect(submission).to_contain_text("no attempt was used")
    expect(get_field(student, "in")).to_have_attribute("aria-invalid", "true")

    second_tab = open_student_page(context, link, api_urls)
    expect(get_field(second_tab, "in")).to_have_value("4..")
    context.set_offline(True)
    # The value is 4/(1 − 0.8) = 20, and 4 is the immediate reward. It replaces the waiting answer.
    for answer in ("5", "4"):
        get_field(student, "in").fill(answer)
        expect(get_field(second_tab, "in")).to_have_value(answer)
        get_button(student, "Submit").click()
        expect(submission).to_contain_text("not submitted yet")
    context.set_offline(False)
    expect(submission).to_contain_text("2 attempts left")
    expect(submission).not_to_contain_text("changes that are not submitted")
    for tab in (student, second_tab):
        expect(tab.get_by_role("region", name="Submission")).to_contain_text("Receipt")
    expect(student.locator("body")).not_to_contain_text(re.compile("Score|solution|SECRET"))
    assert student.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    expect_accessible(student)

    page.keyboard.press("Escape")
    run_command(page, "My diagrams")
    page.get_by_role("region", name="Assignments").get_by_role("link", name="Dice").click()
    expect(page.get_by_role("row", name=MARKUP_NAME)).to_contain_text("2 / 8")
    expect_accessible(page)
    get_button(page, "Project without names").click()
    page.reload()
    expect(page.get_by_text("1 student: Only the immediate reward")).to_be_visible()
    expect(page.locator("body")).not_to_contain_text(re.compile("007|onerror"))
    get_button(page, "Stop projecting").click()
    get_button(page, "007").click()
    expect(get_field(page, "in")).to_have_value("4")
    page.get_by_label("Extended deadline").fill("2900-01-02T12:00")
    get_button(page, "Save the extension").click()
    page.get_by_label("Points earned").first.fill("4.5")
    get_button(page, "Correct the score").click()
    expect(page.get_by_text("Score: 6.5 / 8")).to_be_visible()
    get_button(page, "All students").click()
    page.get_by_label("Scores and feedback").select_option("now")
    page.get_by_label("Worked solutions").select_option("now")
    get_button(page, "Save the settings").click()
    expect(page.get_by_text("Submission has ended")).to_be_visible()
    get_button(page, "Replace the teacher link").click()
    get_button(page, "Yes, replace the teacher link").click()
    expect(get_button(page, "Cancel")).to_have_count(0)

    page.route("**/grades.csv", lambda route: route.fulfill(status=503), times=1)
    [row] = download_rows(page, "Download grades")
    assert list(row.values())[:4] == ["007", f"'{MARKUP_NAME}", "6.5", "8"]
    _, canvas_row = download_rows(page, "Download for Canvas")
    assert (canvas_row["SIS User ID"], canvas_row["Dice"]) == ("007", "6.5")

    student.reload()
    expect(submission).to_contain_text("Score: 6.5 / 8")
    expect(student.get_by_text(re.compile("Due .*Jan 2, 2900"))).to_be_visible()
    selected_choice = student.locator(".answer-choice").filter(has_text="Yes")
    expect(selected_choice.get_by_role("img", name="Right")).to_be_visible()
    student.get_by_text("Worked solution", exact=True).first.click()
    expect(student.locator(".solution").first).to_have_text("20")
    assert [url for url in api_urls if not STUDENT_REQUEST.search(url)] == []

    get_button(page, "Delete the assignment").click()
    get_button(page, "Yes, delete the assignment").click()
    expect(page.get_by_text("The assignment is deleted")).to_be_visible()
    assert student.reload().status == 404


def test_student_draws_the_described_model_from_a_personal_link(page, new_context):
    open_assignment_tab(page)
    get_button(page, "Drawing assignment").click()
    get_field(page, "The situation, in words").fill("Quit for {payout}, or go on with {p}.")
    get_field(page, "Title that students see").fill("Week 3")
    page.get_by_text("Class list, for personal links").click()
    get_field(page, "Class list").fill("s1, Ada Lovelace\ns2")
    page.get_by_label("Scores and feedback").select_option("now")
    get_button(page, "Publish the assignment").click()
    expect(page.get_by_role("heading", name="Keep your teacher link")).to_be_visible()
    # Only a personal link admits a student, and the server cannot send those again.
    expect(get_field(page, "Link for students")).to_have_count(0)
    page.keyboard.press("Escape")
    get_button(page, "Share").click()
    page.get_by_role("tab", name="Homework").click()
    ada, _ = download_rows(page, "Download 2 personal links")

    api_urls = []
    student = open_student_page(new_context(), ada["link"], api_urls)
    task = student.get_by_role("complementary", name="Task")
    expect(task).to_contain_text("Quit for 10, or go on with 0.75.")
    expect(student).to_have_title(re.compile("Week 3"))
    expect(student).not_to_have_url(re.compile("key"))
    canvas = Canvas(student)
    canvas.add_state((300, 450), "Table")
    canvas.add_state((700, 450), "Home")
    canvas.connect_states("Table", "Home", "leave +10")
    canvas.add_self_loop("Table", "roll 0.75 +4")
    canvas.click(canvas.get_state("Table"))
    task.get_by_role("checkbox", name="Start").check()
    get_button(student, "Submit").click()
    expect(task.get_by_role("alert")).to_contain_text("no attempt was used")

    canvas.drag(canvas.get_action_dot("Table", "roll"), canvas.get_state("Home"))
    canvas.submit_labels("0.25")
    canvas.edit_label(canvas.get_action_dot("Table", "leave"), "leave +9")
    student.reload()
    get_button(student, "Submit").click()
    expect(task).to_contain_text("In state Table, the expected reward of action leave")
    canvas.edit_label(canvas.get_action_dot("Table", "leave"), "leave +10")
    expect(task).to_contain_text("changes that are not submitted")
    get_button(student, "Submit again").click()
    expect(task).to_contain_text("Score: 1 / 1")
    expect(task).not_to_contain_text("changes that are not submitted")
    expect(canvas.root.get_by_label(re.compile("value"))).to_have_count(0)
    assert [url for url in api_urls if not STUDENT_REQUEST.search(url)] == []
    expect_accessible(student)

    page.goto(page.get_by_role("link", name="Open the results").get_attribute("href"))
    get_button(page, "s1").click()
    expect(page.get_by_role("region", name="Diagram")).to_contain_text("is equivalent")
