"""Creating an exercise, and answering it in a phone viewport."""

import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import expect_accessible
from tests.browser.app_page import get_button, get_field, submit_field
from tests.browser.persistence import store_example


@pytest.mark.slow
def test_incorrect_answer_gets_diagnostic_feedback(page, new_context):
    page.goto("/examples/racing-car")
    get_button(page, "Share").click()
    page.get_by_role("tab", name="Homework").click()
    get_button(page, "Self-study exercise").click()
    for topic in ("Value iteration", "Best actions"):
        page.get_by_role("checkbox", name=topic).check()
    get_button(page, "Publish the exercise").click()
    link = get_field(page, "Link for students").input_value()

    student = new_context(has_touch=True).new_page()
    student.set_viewport_size({"width": 375, "height": 700})
    request_urls = []
    student.on("request", lambda request: request_urls.append(request.url))
    # The diagram's URL without /exercise also opens the worksheet.
    student.goto(link.removesuffix("/exercise"))
    expect(student.get_by_text("is no secure exam")).to_be_visible()
    expect(student.get_by_role("figure")).to_contain_text("π = 1")
    expect(student.get_by_text("the optimal one does better")).to_have_count(0)
    assert not [url for url in request_urls if url.endswith(("/api/solve/", "/api/key/"))]

    # CS188's second sweep is (2.75, 1.75). In place, sweep 1 is (2, 1.5), and then
    # cool gets 2 + (2 + 1.5)/4.
    sweeps = student.get_by_role("region", name="Value iteration")
    get_field(sweeps, "warm").fill("1.8")
    submit_field(sweeps, "cool", "23/8")
    for expected_text in (
        "0 of 2 right",
        "Why is mine different?",
        "Swept in place",
        "two decimal places",
    ):
        expect(sweeps.get_by_role("status")).to_contain_text(expected_text)
    assert student.evaluate("document.documentElement.scrollWidth") == 375
    expect_accessible(student)

    student.reload()
    expect(get_field(sweeps, "cool")).to_have_value("23/8")
    expect(sweeps.get_by_role("status")).to_contain_text("Swept in place")
    get_field(sweeps, "warm").fill("7/4")
    submit_field(sweeps, "cool", "2,75")
    expect(sweeps.get_by_role("status")).to_have_text("All right.")

    best_actions = student.get_by_role("region", name="Best actions")
    best_actions.get_by_role("group", name="cool").get_by_label("slow").check()
    get_button(best_actions, "Check").click()
    expect(best_actions.get_by_role("img", name="Wrong")).to_be_visible()
    get_button(best_actions, "Give up and see the answer").click()
    expect(best_actions.locator(".solution")).to_have_text(["fast", "slow"])

    student.emulate_media(media="print")
    expect(best_actions.locator(".solution").first).to_be_hidden()
    pdf_text = subprocess.check_output(["pdftotext", "-", "-"], input=student.pdf()).decode()
    assert "overheated" in pdf_text
    assert [answer for answer in ("2,75", "7/4") if answer in pdf_text] == []


def test_answer_key_shows_derivations_and_embed_url_opens_worksheet(page, api):
    diagram = store_example(api, "student-mdp", frozen=True, exercise={"ask": ["R_pi", "v_pi"]})
    page.goto(f"/d/{diagram['id']}/exercise?answers")
    expect(page.get_by_text("Class 3: 0.5 · 10 + 0.5 · 1 = 5.5")).to_be_visible()
    values = page.get_by_role("region", name="Values of the policy")
    expect(values.locator(".solution").nth(2)).to_have_text("96/13 ≈ 7.38")
    expect(values.get_by_role("figure", name="Bellman equation").nth(2)).to_contain_text("7.38")
    page.goto(f"/d/{diagram['id']}/embed")
    expect(page.get_by_role("heading", name="Values of the policy")).to_be_visible()


def test_worksheet_and_key_state_parameters_and_typeset_formulas(page, api):
    parameters = {"α": {"value": 0.8}, "β": {"value": "α-0.2"}}
    changes = {"parameters": parameters, "exercise": {"ask": ["v_star"]}}
    diagram = store_example(api, "recycling-robot", frozen=True, **changes)
    for query in ("?answers", ""):
        page.goto(f"/d/{diagram['id']}/exercise{query}")
        expect(page.get_by_role("figure", name="Diagram of the model")).to_contain_text("1 − α")
        pdf_text = subprocess.check_output(["pdftotext", "-", "-"], input=page.pdf()).decode()
        for expected_text in ("α=0.8andβ=α−0.2=3/5", "1−β→high,−3"):
            assert expected_text in "".join(pdf_text.split())

    # Searching and recharging give v(high) = 2 + 0.9 · (0.8 + 0.2 · 0.9) · v(high).
    get_field(page, "high").fill("1000/59")
    submit_field(page, "low", "10")
    expect(page.get_by_text("1 of 2 right")).to_be_visible()
    submit_field(page, "low", "900/59")
    expect(page.get_by_text("All right.")).to_be_visible()

    diagram = store_example(api, "grid-4x3", frozen=True, exercise={"ask": ["v_star"]})
    page.goto(f"/d/{diagram['id']}/exercise")
    expect(page.get_by_role("region", name="The model")).to_contain_text("parameter is r = −0.04.")


@pytest.mark.slow
def test_chain_reachability_and_custom_questions_are_set_and_marked(page):
    page.goto("/examples/land-of-oz")
    get_button(page, "Share").click()
    page.get_by_role("tab", name="Homework").click()
    get_button(page, "Self-study exercise").click()
    page.get_by_role("checkbox", name="First-passage times").check()
    for kind in ("Your own, with a number", "Your own, with choices", "Reaching states"):
        page.get_by_label("Add a question").select_option(label=kind)
    number, choice, reach = (page.get_by_role("group", name=f"Added question {n}") for n in "123")
    get_button(page, "Publish the exercise").click()
    expect(page.get_by_text("In added question 1, write the question.")).to_be_visible()
    get_button(number, "Name a typical mistake").click()
    for label, text in {
        "Question": "How many <b>nice</b> days in 10?",
        "Answer": "10/5",
        "Wrong answer 1": "10/3",
        "Name of mistake 1": "Equal shares",
    }.items():
        get_field(number, label).fill(text)
    for label, text in {"Title": "Period", "Question": "Periodic?", "Choices": "Yes\nNo"}.items():
        get_field(choice, label).fill(text)
    choice.get_by_label("Answer", exact=True).select_option(label="No")
    reach.get_by_role("group", name="States to reach").get_by_label("snow").check()
    get_field(reach, "Within steps").fill("2")
    get_button(page, "Publish the exercise").click()
    link = get_field(page, "Link for students").input_value()
    page.goto(link)

    expect(page.get_by_role("main")).to_contain_text("How many <b>nice</b> days")
    expect(page.get_by_role("main")).not_to_contain_text("γ")
    for title, label, text, feedback in [
        ("Stationary distribution", "nice", "1/3", "Solved Pπ = π"),
        ("First-passage times", "rain → nice", "4", "1 of 9 right"),
        ("Question", "Answer", "3.33", "Equal shares"),
        # 1/4 + 1/2 · 1/4 + 1/4 · 1/2
        ("Reachability", "rain", "1/2", "1 of 2 right"),
    ]:
        question = page.get_by_role("region", name=title, exact=True)
        submit_field(question, label, text)
        expect(question.get_by_role("status")).to_contain_text(feedback)
    question = page.get_by_role("region", name="Period")
    question.get_by_label("No", exact=True).check()
    get_button(question, "Check").click()
    expect(question.get_by_role("status")).to_have_text("All right.")

    page.goto(f"{link}?answers")
    expect(page.get_by_role("region", name="Stationary")).to_contain_text("π(nice)")
    expect(page.locator(".katex-error")).to_have_count(0)
