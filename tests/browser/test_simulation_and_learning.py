"""Episodes and learners, on Silver's Student MDP, the 4×3 grid and Sutton and Barto's cliff."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.app_page import (
    PHONE_VIEWPORT,
    expect_values,
    get_button,
    get_messages,
    get_state,
    press_keys,
    read_estimates,
    read_room_code,
    run_command,
    select_option,
    submit_field,
)
from tests.browser.layout import FIND_SMALL_TEXT, WAIT_FOR_LAYOUT
from tests.browser.persistence import SharedDiagram
from tests.servers import wait_until
from tests.solver.methods.test_replay import CS188_DOCUMENT

GET_CENTER = """(element) => {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}"""


def get_token(page):
    return page.get_by_role("img", name="Token in")


def get_figure(page, name):
    return page.get_by_role("figure", name=name, exact=True)


def expect_token(page, name):
    """Expect the token's accessible name and final position to match the state `name`."""
    expect(get_token(page)).to_have_accessible_name(f"Token in {name}")

    def is_token_on_state():
        center = get_token(page).evaluate(GET_CENTER)
        box = get_state(page, name).bounding_box()
        return all(
            -2 <= center[axis] - box[axis] <= box[dimension] + 2
            for axis, dimension in (("x", "width"), ("y", "height"))
        )

    get_token(page).evaluate("(token) => Promise.all(token.getAnimations().map((a) => a.finished))")
    # The diagram is fitted again when the caption's height changes.
    wait_until(is_token_on_state, timeout=20)


def read_route(page, learner):
    label = page.get_by_role("img", name=f"Route of {learner}").get_attribute("aria-label")
    return label.split(": ")[1].split(", ")


@pytest.mark.slow
def test_episode_playback_shows_trajectory_and_return(page):
    page.emulate_media(reduced_motion="no-preference")
    page.goto("/examples/student-mdp?values=optimal")
    submit_field(page, "Discount", "0.9")
    expect_values(page, {"Class 1": "4.3"})
    run_command(page, "Run an episode")
    expect(get_messages(page)).to_contain_text("Episode 1: ended after 3 steps")
    expect_token(page, "Sleep")
    trajectory = get_figure(page, "Trajectory")
    expect(trajectory).to_contain_text(re.compile("Class 1Study −2Class 2Study −2Class 3Study .10"))
    # As text, 0.9² reads 0.92.
    expect(trajectory).to_contain_text(re.compile(r"0\.9⋅\(−2\).*0\.92⋅10.*=4\.30?"))

    get_button(page, "Previous step").click()
    expect_token(page, "Class 3")
    expect(trajectory).to_contain_text(re.compile(r"−3\.80?so far"))
    page.emulate_media(reduced_motion="reduce")
    get_button(page, "Next step").click()
    expect(get_token(page)).to_have_css("animation-name", "none")
    submit_field(page, "Max steps", "2")
    expect(get_messages(page)).to_contain_text("cut off after 2 steps")
    submit_field(page, "Seed", "1.5")
    expect(page.get_by_role("alert")).to_contain_text("Type a whole number")


@pytest.mark.charts
def test_mean_return_converges_to_start_value(page):
    page.goto("/examples/grid-4x3?tab=learn&values=optimal&episodes=2000")
    select_option(page, "Method", "Run many episodes")
    expect(get_figure(page, "Returns").locator(".bars .point").first).to_be_attached()
    for _ in range(4):
        get_button(page, "Next step").click()
    expect(get_messages(page)).to_contain_text("Returns: 5 episodes")
    page.get_by_role("slider", name="Current episode").fill("2000")
    mean = get_messages(page).get_by_role("figure").locator(".katex-html").first
    expect(mean).to_contain_text("2000")
    sample_mean, standard_error = re.search(r"=([\d.]+)±([\d.]+)", mean.text_content()).groups()
    # Russell and Norvig's value of (1,1).
    assert abs(float(sample_mean) - 0.705) < 4 * float(standard_error) < 0.05


@pytest.mark.charts
@pytest.mark.slow
def test_updates_show_derivation_and_learners_take_different_cliff_routes(page):
    # The drawing's policy takes 17 steps of −1, starting up from r4c1.
    query = "tab=learn&algorithm=td&alpha=0.5&backups=true&sweep=0&part=16"
    page.goto(f"/examples/cliff-walking?{query}")
    expect_values(page, {"r4c1": "−0.5", "r3c12": "0"})
    for _ in range(2):
        get_button(page, "Next step").click()
    expect(get_messages(page)).to_contain_text("TD(0): episode 2, update 18")
    # −0.5 + 0.5 · (−1 − 0.5 + 0.5)
    expect_values(page, {"r4c1": "−1", "r3c12": "−0.5"})
    expect(get_figure(page, "Update")).to_contain_text(re.compile(r"−0\.5.*=−1"))
    expect_token(page, "r3c1")
    get_button(page, "Previous step").click()
    expect_token(page, "r4c12")

    submit_field(page, "Step size α", "0.1")
    select_option(page, "Method", "Q-learning")
    select_option(page, "Step by", "Episode")
    expect(get_figure(page, "Error").get_by_text("SARSA")).to_be_visible()
    page.get_by_role("slider", name="Current episode").fill("500")
    expect(get_figure(page, "Update")).to_contain_text(
        re.compile("SARSA: 1[579] stepsQ-learning: 13")
    )
    assert "r3c6" in read_route(page, "Q-learning")
    assert "r3c6" not in read_route(page, "SARSA")
    expect(page.get_by_role("list", name="Notes")).to_contain_text(re.compile(r"SARSA: .* cut off"))
    get_button(page, "This policy").click()
    expect(get_messages(page)).to_contain_text("TD(0): after 500 episodes")


@pytest.mark.charts
@pytest.mark.slow
def test_follower_receives_episodes_and_updates_from_projection(page, new_context):
    page.set_viewport_size({"width": 1920, "height": 1080})
    page.goto("/examples/student-mdp?values=optimal&alpha=0.5&panel=false")
    expect_values(page, {"Class 3": "10"})
    get_button(page, "Present").click()
    expect(page.get_by_role("group", name="Projection controls")).to_be_attached()
    press_keys(page, "e")
    expect_token(page, "Class 1")
    press_keys(page, "PageDown", "PageDown")
    expect_token(page, "Class 3")
    page.evaluate(WAIT_FOR_LAYOUT)
    assert page.evaluate(FIND_SMALL_TEXT, 24) == []

    press_keys(page, "l")
    phone = new_context(has_touch=True).new_page()
    phone.set_viewport_size(PHONE_VIEWPORT)
    phone.goto(f"/r/{read_room_code(page)}")
    expect_token(phone, "Class 3")
    expect(get_figure(phone, "Trajectory")).to_contain_text("−4so far")

    # A step requested before the /api/learn/ response arrives is still a single update.
    page.route("**/api/learn/", lambda _: None)
    press_keys(page, "t", "t", "s")
    expect(page.get_by_role("heading", level=1)).to_contain_text("TD(0)")
    press_keys(page, "PageDown")
    expect(phone.get_by_text("TD(0): episode 1, update 1")).to_be_visible()
    expect(get_figure(page, "Update")).to_contain_text("0.5")
    expect(get_figure(phone, "Update")).to_have_text(get_figure(page, "Update").text_content())
    page.unroute("**/api/learn/")
    press_keys(page, "h")
    for screen in (page, phone):
        expect(get_figure(screen, "Update")).not_to_contain_text("0.5")
    press_keys(page, "h", "c")
    expect(get_figure(page, "Error").get_by_text("Monte Carlo")).to_be_visible()


@pytest.mark.charts
def test_recorded_episodes_are_replayed_in_fractions(page, api):
    page.goto(f"{SharedDiagram(api, CS188_DOCUMENT).view_link}?tab=learn&algorithm=monte_carlo")
    expect(page.get_by_text("after 12 updates", exact=True)).to_be_visible()
    assert [read_estimates(page)[f"V({state})"] for state in "ABCDE"] == [
        "−10",
        "8",
        "4",
        "10",
        "−2",
    ]
    expect(page.get_by_role("textbox", name="Seed")).to_have_count(0)

    select_option(page, "Method", "TD(0)")
    submit_field(page, "Step size α", "1/2")
    expect(page.get_by_role("table", name="Estimates")).to_contain_text("V(C)25/16")
    run_command(page, "Step through the recorded episodes")
    expect(get_messages(page)).to_contain_text("initial estimates")
    for _ in range(5):
        get_button(page, "Next step").click()
    expect(get_messages(page)).to_contain_text("TD(0): episode 2, update 5")
    expect(get_figure(page, "Update")).to_contain_text("From C, action east, to D")
    # −1/2 + 1/2 · (−1 + 5 + 1/2)
    expect(page.get_by_role("table", name="Estimates")).to_contain_text("V(C)7/4")
    expect_values(page, {"C": "1.75"})
    expect_token(page, "D")

    select_option(page, "Learn from", "Episodes sampled from the model")
    expect(page.get_by_role("textbox", name="Seed")).to_be_visible()


@pytest.mark.charts
@pytest.mark.slow
def test_each_learner_shows_its_own_settings_and_working(page):
    page.goto("/examples/maximisation-bias")
    expect(get_figure(page, "First action").get_by_text("Double Q-learning")).to_be_visible()
    expect(get_messages(page)).to_contain_text("Q-learning: after 20 episodes")
    # The exact value of A is 0.
    expect_values(page, {"A": "0.11"})

    page.goto("/examples/grid-4x3?tab=learn&algorithm=td&against=none&episodes=5&backups=true")
    fields = page.locator(".run-settings > .learn-settings > .learn-setting > span")
    for learner, symbols, working in [
        ("n-step TD", ["α", "n"], "in 4 steps"),
        ("Linear TD", ["α"], "x(s)"),
        ("Expected SARSA", ["α", "ε"], "mean"),
        ("Double Q-learning", ["α", "ε"], "arg"),
        ("Monte Carlo control", ["α", "ε"], "the return was"),
        ("Prioritised sweeping", ["α", "ε", "Planning"], "∑"),
        ("Linear Q-learning", ["α", "ε"], "x(s)"),
    ]:
        select_option(page, "Method", learner)
        expect(fields).to_have_text([*symbols, "Episodes", "Seed"])
        get_button(page, "Next step").click()
        expect(get_messages(page)).to_contain_text(f"{learner}: initial estimates")
        get_button(page, "Next step").click()
        expect(get_figure(page, "Update")).to_contain_text(working)
        expect(page.locator(".katex-error")).to_have_count(0)
    expect(page.get_by_role("list", name="Weights of")).to_have_count(4)

    select_option(page, "Add a learner to compare", "SARSA")
    expect(get_figure(page, "Error").get_by_text("SARSA")).to_be_visible()
    submit_field(page, "Exploration ε", "1 - k/2")
    expect(page.get_by_text("is -0.5 at k = 3").first).to_be_visible()
    submit_field(page, "Exploration ε", "1/k")
    expect(page.locator(".run-outcomes")).to_contain_text(re.compile(r"SARSA.*?against q\*"))
