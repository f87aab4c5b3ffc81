"""Live rooms, over plain HTTP on a host name that is not a secure context.

Expected values are hand-computed by value iteration on Silver's Student MDP.
"""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.app_page import (
    PHONE_VIEWPORT,
    SET_HIDDEN,
    expect_values,
    get_button,
    get_field,
    get_room_panel,
    get_state,
    open_student_mdp,
    read_room_code,
    run_command,
    submit_field,
)
from tests.servers import INSECURE_HOST


def get_follower_status(student):
    return student.get_by_role("banner").get_by_role("status")


def ask_question(presenter, name, question_kind):
    presenter.get_by_label("State to ask about").select_option(label=name)
    get_button(presenter, f"Ask for its {question_kind}").click()


def expect_histogram(page, rows, correct_rows):
    answers = page.get_by_role("list", name="Answers").get_by_role("listitem")
    expect(answers).to_have_text(rows)
    expect(answers.filter(has=page.get_by_role("img", name="right"))).to_have_text(correct_rows)


def expect_hidden(page, name):
    expect(get_state(page, name)).to_have_attribute("aria-label", re.compile("hidden"))


@pytest.mark.slow
def test_followers_receive_views_and_answer_questions(page, new_context, start_server):
    server = start_server()
    origin = f"http://{INSECURE_HOST}:{server.port}"
    presenter, laptop = page, new_context().new_page()
    phone = new_context(has_touch=True).new_page()
    phone.set_viewport_size(PHONE_VIEWPORT)
    presenter.goto(f"{origin}/examples/student-mdp")
    expect_values(presenter, {"Class 3": "7.38"})
    assert not presenter.evaluate("isSecureContext")
    get_button(presenter, "Share").click()
    expect(presenter.get_by_role("dialog")).to_contain_text("Others cannot open this link")
    get_button(presenter, "Close").click()
    get_button(presenter, "Present").click()
    get_button(presenter, "More").click()
    presenter.get_by_role("menuitem", name="Open a room").click()
    expect(get_room_panel(presenter)).to_contain_text(f"{INSECURE_HOST}:{server.port}/join")
    expect(get_room_panel(presenter)).to_contain_text("start MDPboard with --host 0.0.0.0")
    code = read_room_code(presenter)

    # The phone joins by the QR code's URL. The laptop joins later by entering the room code.
    phone.goto(f"{origin}/r/{code}")
    expect_values(phone, {"Class 3": "7.38"})
    presenter.keyboard.press("o")
    for expected_values in ({"Class 3": "0"}, {"Class 3": "10", "Class 2": "0"}):
        presenter.keyboard.press("PageDown")
        expect_values(phone, expected_values)
    get_state(presenter, "Class 2").click()
    laptop.goto(f"{origin}/join")
    laptop.get_by_role("textbox").fill(code.lower())
    laptop.keyboard.press("Enter")
    for student in (phone, laptop):
        expect_values(student, {"Class 3": "10", "Class 2": "0"})
        expect(get_state(student, "Class 2")).to_have_attribute("aria-pressed", "true")
        expect(student.locator(".follower-equation")).to_contain_text("Study")
        expect(get_follower_status(student)).to_have_text("Following live")
    expect(get_room_panel(presenter)).to_contain_text("2 here")

    # A question returns an exploring follower to the live view, and disables the next sweep.
    get_button(phone, "Explore").click()
    expect(get_follower_status(phone)).to_have_text("On your own")
    get_button(phone, "Next step").click()
    expect_values(phone, {"Class 2": "8"})
    side_pane = presenter.get_by_role("complementary", name="Beside the diagram")
    presenter.keyboard.press("c")
    expect(side_pane).to_contain_text("Value iteration")
    ask_question(presenter, "Class 2", "value")
    expect(side_pane).to_have_text("This waits until all values are revealed.")
    expect(phone.get_by_role("heading", level=2)).to_have_text(
        "What will the value of Class 2 be after sweep 2 of value iteration?"
    )
    expect_values(phone, {"Class 2": "0"})
    get_state(phone, "Class 1").tap()
    expect(get_follower_status(phone)).to_have_text("On your own")
    expect(get_button(phone, "Next step")).to_have_count(0)
    get_button(phone, "Follow again").click()
    submit_field(phone, "Your answer", "eight")
    expect(phone.get_by_role("alert")).to_contain_text("eight")
    submit_field(phone, "Your answer", "8")
    submit_field(laptop, "Your answer", "-2")
    expect(get_room_panel(presenter)).to_contain_text("2 answered")
    phone.reload()
    expect(phone.get_by_role("region", name="Question")).to_contain_text("You answered 8.")
    expect(get_field(phone, "Your answer")).to_have_count(0)
    presenter.keyboard.press("PageDown")
    expect_hidden(phone, "Class 2")
    get_button(presenter, "Show the answers").click()
    expect_histogram(presenter, ["−2 1", "8 1"], correct_rows=[])
    get_button(presenter, "Reveal").click()
    for screen in (presenter, phone):
        expect_histogram(screen, ["−2 1", "8 1"], correct_rows=["8 1"])
        expect_values(screen, {"Class 2": "8"})
    expect(side_pane).to_contain_text("Value iteration")
    presenter.keyboard.press("c")
    get_button(presenter, "Put the question away").click()

    # At γ = 0.2, studying in Class 2 earns −2 + 0.2 × 10, which ties with sleeping.
    presenter.keyboard.press("x")
    presenter.keyboard.press("g")
    submit_field(presenter, "Discount", "0.2")
    expect_values(phone, {"Class 2": "0", "Class 3": "10", "Class 1": "−1.04"})
    ask_question(presenter, "Class 2", "best action")
    expect_hidden(laptop, "Class 2")
    get_button(phone, "Sleep").click()
    get_button(laptop, "Study").click()
    expect(get_room_panel(presenter)).to_contain_text("2 answered")

    # The question and its hidden answer persist across a presenter reload and a server restart.
    presenter.reload()
    expect(get_room_panel(presenter)).to_contain_text(code)
    expect_hidden(presenter, "Class 2")
    laptop.evaluate(SET_HIDDEN, True)
    expect(get_room_panel(presenter)).to_contain_text("1 here")
    server.stop()
    expect(get_follower_status(phone)).to_have_text("Reconnecting…")
    expect_hidden(phone, "Class 2")
    server.start()
    get_button(presenter, "Reveal").click()
    laptop.evaluate(SET_HIDDEN, False)
    for screen in (presenter, phone, laptop):
        expect_histogram(screen, ["Sleep 1", "Study 1"], correct_rows=["Sleep 1", "Study 1"])
    get_button(presenter, "Put the question away").click()

    get_button(presenter, "Close the room").click()
    get_button(presenter, "Yes, close it for everyone").click()
    expect(get_room_panel(presenter)).to_have_count(0)
    expect(get_follower_status(phone)).to_have_text("This room has ended")
    get_button(phone, "Keep a copy").click()
    phone.get_by_role("link", name="Open the copy").click()
    expect(get_button(phone, "Menu")).to_be_visible()
    expect(get_field(phone, "Discount")).to_have_value("0.2")
    assert "Traceback" not in server.log, server.log


def test_hidden_values_stay_hidden_while_follower_explores(page, new_context):
    page.goto("/examples/student-mdp?revealed=Class+3%3D")
    expect_values(page, {"Class 3": "7.38"})
    run_command(page, "Open a room")
    student = new_context().new_page()
    student.goto(f"/r/{read_room_code(page)}")
    expect_hidden(student, "Class 2")
    get_state(student, "Class 2").click()
    get_button(student, "Optimal").click()
    expect_values(student, {"Class 3": "10"})
    expect_hidden(student, "Class 2")
    expect(get_button(student, "Keep a copy")).to_have_count(0)

    get_button(page, "Present").click()
    get_state(page, "Class 2").and_(page.locator(".projection *")).click()
    expect_values(student, {"Class 2": "8"})
    expect_hidden(student, "Class 1")
    get_button(student, "Follow again").click()
    expect_values(student, {"Class 2": "2.69"})


@pytest.mark.slow
def test_second_tab_resumes_room_with_open_question(page, new_context):
    def open_presenter_tab():
        tab = page.context.new_page()
        open_student_mdp(tab)
        run_command(tab, "Open a room")
        return tab

    first_tab = open_presenter_tab()
    code = read_room_code(first_tab)
    student = new_context().new_page()
    student.goto(f"/r/{code}")
    ask_question(first_tab, "Class 2", "best action")
    get_button(student, "Study").click()
    expect(get_room_panel(first_tab)).to_contain_text("1 answered")
    first_tab.close()

    second_tab = open_presenter_tab()
    expect(get_room_panel(second_tab)).to_contain_text(code)
    expect_hidden(second_tab, "Class 2")
    get_button(second_tab, "Reveal").click()
    expect_values(student, {"Class 2": "8"})

    third_tab = open_presenter_tab()
    expect(get_room_panel(third_tab)).to_contain_text(code)
    expect(get_room_panel(second_tab)).to_have_count(0)

    # The revealed answer is not about the model that the tab opens next.
    expect(student.locator("body")).to_contain_text("Which action is best")
    third_tab.goto("/examples/racing-car")
    expect_values(student, {"overheated": "0"})
    expect(student.locator("body")).not_to_contain_text("Which action is best")
