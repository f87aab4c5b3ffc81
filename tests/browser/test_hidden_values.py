"""What is hidden from a class is not rendered, even for one frame.

The tests over all views list the numbers that a follower may see, and reject every other one. The
allowed values come from this module's own Bellman backups.
"""

import random
import re
from dataclasses import dataclass

import pytest
from playwright.sync_api import expect

from tests.browser.app_page import (
    expect_values,
    get_button,
    get_field,
    get_room_panel,
    open_document,
    open_student_mdp,
    press_keys,
    submit_field,
)
from tests.browser.classroom import SIMILAR_LEARNERS, Classroom, visit_panel_views

DISCOUNT = 0.9
# A constant in the rule of damped relative value iteration.
DAMPING_FACTOR = 0.5
CONVERGED_SWEEP = 300
KEYS_PER_QUESTION = 25
NON_INTEGER = re.compile(r"\d+\.\d+|\d+/\d+")


@dataclass(frozen=True)
class Scenario:
    """A deterministic model, in which no result is an integer or equal to a reward after sweep 1.

    Attributes:
        states: The start state, the state that is asked about, another one and the terminal one.
        transitions: (state, action, next state, reward).
        grid: The grid specification that generates `transitions`; None for a graph.
    """

    states: list[str]
    transitions: list[tuple[str, str, str, float]]
    grid: dict | None = None

    @property
    def asked_state(self):
        return self.states[1]

    def compute_action_values(self, values):
        return {(s, to): reward + DISCOUNT * values[to] for s, _, to, reward in self.transitions}

    def compute_optimal_values(self, sweep_count):
        values = dict.fromkeys(self.states, 0)
        for _ in range(sweep_count):
            q = self.compute_action_values(values)
            values = {s: max((q[key] for key in q if key[0] == s), default=0) for s in self.states}
        return values

    def list_model_numbers(self):
        uniform_probability = 1 / 4 if self.grid else 1 / 2
        rewards = [reward for *_, reward in self.transitions]
        return [DISCOUNT, DAMPING_FACTOR, uniform_probability, *rewards]

    def list_unrelated_numbers(self, sweep):
        """Return the values and q-values at `sweep` that do not involve the asked state."""
        values = self.compute_optimal_values(sweep)
        q = self.compute_action_values(values)
        numbers = [value for state, value in values.items() if state != self.asked_state]
        return numbers + [q[key] for key in q if self.asked_state not in key]


GRAPH = Scenario(
    ["Alpha", "Beta", "Delta", "End"],
    [
        ("Alpha", "go", "Beta", 1.13),
        ("Alpha", "skip", "Delta", 2.71),
        ("Beta", "onward", "Delta", 3.37),
        ("Beta", "back", "Alpha", -4.19),
        ("Delta", "stay", "Delta", -0.83),
        ("Delta", "leave", "End", 17.41),
    ],
)
GRID = Scenario(
    ["r1c1", "r1c2", "r1c3", "r1c4"],
    [
        ("r1c1", "right", "r1c2", -0.83),
        ("r1c2", "left", "r1c1", -4.19),
        ("r1c2", "right", "r1c3", 3.37),
        ("r1c3", "left", "r1c2", -0.83),
        ("r1c3", "right", "r1c4", 17.41),
        *((state, "any other", state, -2.71) for state in ["r1c1", "r1c2", "r1c3"]),
    ],
    {
        "map": ["S..G"],
        "rewards": {"step": -0.83, "bump": -2.71, "goal": 17.41},
        "cell_rewards": {"r1c1": -4.19, "r1c3": 3.37},
    },
)


def find_leaks(records, allowed_numbers, hidden_states):
    """Return the records with a number that is not allowed, or a mark on one of `hidden_states`."""
    allowed = [abs(number) for number in allowed_numbers]

    def is_allowed(text):
        numerator, _, denominator = text.partition("/")
        number = float(numerator) / float(denominator or 1)
        return any(abs(number - candidate) < 0.0051 for candidate in allowed)

    def is_marked(label, markup):
        names = "|".join(hidden_states)
        is_hidden_state = re.match(rf"State ({names}),.*hidden", label)
        if is_hidden_state and re.search(r"--value-(high|low)\) [1-9]", markup):
            return True
        # On a grid, the actions are part of their state's element.
        has_hidden_actions = re.match(rf"(State|Action \w+ of|Transition from) ({names})\b", label)
        return has_hidden_actions and re.search(r"\b(best|worse)\b", markup)

    return [
        record
        for record in records
        if (
            is_marked(**record)
            if "markup" in record
            else not all(map(is_allowed, NON_INTEGER.findall(record["text"])))
        )
    ]


@pytest.fixture
def classroom(page, new_context, api, scenario):
    """A room at sweep 1 of value iteration, with q-values and the policy on the drawing."""
    start_state, *_, terminal_state = scenario.states
    query = "?values=optimal&sweep=1&layers=probabilities.rewards.values.q.policy"
    if scenario.grid:
        open_document(page, [], [], query=query, discount=DISCOUNT, grid=scenario.grid)
    else:
        states = [
            {"name": name, "terminal": name == terminal_state, "start": name == start_state}
            for name in scenario.states
        ]
        keys = ("from", "action", "to", "reward")
        transitions = [dict(zip(keys, row, strict=True)) for row in scenario.transitions]
        episodes = [{"steps": [transitions[1], transitions[-1]]}]
        open_document(page, states, transitions, query=query, discount=DISCOUNT, episodes=episodes)
    expect_values(page, {scenario.asked_state: "3.37"})
    return Classroom(page, new_context(has_charts=True), api)


def press_random_keys(classroom, rng):
    """Press the projection's shortcuts, leaving and reopening it, and yield each key."""
    classroom.start_projection()
    keys = [*classroom.list_presenter_keys(), "PageUp", "Escape", *["PageDown"] * 5]
    assert {"h", "r", "q", "o", "a"} < set(keys)
    for key in rng.choices(keys, k=KEYS_PER_QUESTION):
        if key == "Escape":
            classroom.stop_projection()
            yield key
            classroom.start_projection()
        else:
            classroom.presenter.keyboard.press(key)
        yield key
    classroom.stop_projection()


@pytest.mark.parametrize(
    ("scenario", "kind", "seed", "skipped_labels"),
    [(GRAPH, "value", 1, ()), (GRID, "best action", 3, SIMILAR_LEARNERS)],
    ids=["graph-value", "grid-action"],
)
@pytest.mark.slow
def test_no_view_or_key_sequence_shows_a_follower_the_answer(
    classroom, scenario, kind, seed, skipped_labels
):
    rng = random.Random(seed)
    presenter, asked_state = classroom.presenter, scenario.asked_state
    model_numbers = scenario.list_model_numbers()

    def expect_no_leaks(actions, allowed_numbers):
        history = []
        for action in actions:
            history.append(action)
            records = classroom.take_records()
            assert find_leaks(records, model_numbers + allowed_numbers, [asked_state]) == [], (
                history
            )
        return history

    # The oracle detects the numbers and marks of a page on which nothing is hidden.
    expect_values(classroom.follower, {asked_state: "3.37"})
    get_button(presenter, "Next step").click()
    leaks = find_leaks(classroom.take_records(), model_numbers, [asked_state])
    assert {"markup" in leak for leak in leaks} == {True, False}
    get_button(presenter, "Previous step").click()
    expect_values(presenter, {asked_state: "3.37"})

    # About sweep 2. The reload makes the follower a late joiner, recorded from its first frame.
    classroom.ask_question(asked_state, kind)
    classroom.follower.reload()
    expect_values(classroom.follower, {asked_state: "3.37"})
    allowed_numbers = [
        number for sweep in range(3) for number in scenario.list_unrelated_numbers(sweep)
    ]
    expect_no_leaks(["join"], allowed_numbers)
    expect_no_leaks(press_random_keys(classroom, rng), allowed_numbers)
    visited_views = expect_no_leaks(visit_panel_views(presenter, skipped_labels), allowed_numbers)
    assert {"Table", "Policy iteration", "Q-learning"} < set(visited_views)
    get_button(presenter, "Reveal").click()
    answer = scenario.compute_optimal_values(2)[asked_state]
    expect_values(classroom.follower, {asked_state: f"{answer:.2f}"})
    get_button(presenter, "Put the question away").click()

    # About the optimal values, with each analysis in turn.
    get_button(presenter, "Back to values").click()
    classroom.ask_question(asked_state, kind)
    classroom.follower.reload()
    expect_values(classroom.follower, {asked_state: "hidden"})
    allowed_numbers = scenario.list_unrelated_numbers(CONVERGED_SWEEP)
    visited_analyses = expect_no_leaks(visit_analyses(classroom), allowed_numbers)
    assert scenario.grid or "Episodes" in visited_analyses
    expect_no_leaks(press_random_keys(classroom, rng), allowed_numbers)


def visit_analyses(classroom):
    """Put each analysis that the projection lists on the drawing, and step it."""
    classroom.start_projection()
    press_keys(classroom.presenter, "a")
    buttons = classroom.presenter.get_by_role("group", name="Analysis").get_by_role("button")
    expect(buttons.first).to_be_visible()
    for label in buttons.all_inner_texts():
        buttons.get_by_text(label, exact=True).click()
        yield label
        press_keys(classroom.presenter, "PageDown")
        yield "PageDown"
        if not buttons.count():
            press_keys(classroom.presenter, "a")
    classroom.stop_projection()


@pytest.mark.parametrize(
    ("scenario", "skipped_labels"), [(GRAPH, ()), (GRID, SIMILAR_LEARNERS)], ids=["graph", "grid"]
)
@pytest.mark.slow
def test_no_view_shows_hidden_values_to_an_exploring_follower(classroom, scenario, skipped_labels):
    follower = classroom.follower
    classroom.start_projection()
    press_keys(classroom.presenter, "h")
    expect_values(follower, {scenario.asked_state: "hidden"})
    classroom.take_records()
    get_button(follower, "Explore").click()
    get_button(follower, "Side panel").click()
    texts = set()
    for view in visit_panel_views(follower, skipped_labels):
        # The rewards of a sampled episode of the drawing's policy are no hidden results.
        records = [r for r in classroom.take_records() if r.get("figure") != "Trajectory"]
        # The Grid tab's help text quotes the slip of two textbook models.
        records = [
            r for r in records if not r.get("text", "").startswith("Slip is the probability")
        ]
        assert find_leaks(records, scenario.list_model_numbers(), scenario.states) == [], view
        texts |= {record.get("text") for record in records}
    assert {"Value iteration, sweep 1", "Policy iteration, improvement"} < texts
    assert not [text for text in texts if text and "changes in" in text]

    # Leaving the projection without a question reveals the values to everyone.
    classroom.stop_projection()
    get_button(follower, "Follow again").click()
    for page in (classroom.presenter, follower):
        expect_values(page, {scenario.asked_state: "3.37"})


@pytest.mark.slow
def test_question_has_one_answer_and_survives_leaving_the_projection(page, new_context, api):
    """Expected values are hand-computed on Silver's Student MDP."""
    open_student_mdp(page)
    classroom = Classroom(page, new_context(), api)
    follower = classroom.follower

    # Escape keeps the other values hidden, and the editor can reveal them afterwards.
    classroom.start_projection()
    press_keys(page, "h")
    question = classroom.ask_question("Class 3", "value")
    expect(question).to_contain_text("of Class 3 be under the uniform policy?")
    expect(question).to_contain_text("at least two decimal places")
    press_keys(page, "g")
    expect(page.get_by_role("contentinfo")).to_contain_text("Reveal the answer or put the question")
    expect(get_field(page, "Discount")).to_have_count(0)
    classroom.stop_projection()
    classroom.wait_until_synced()
    for screen in (page, follower):
        expect_values(screen, {"Class 1": "hidden", "Class 3": "hidden"})

    submit_field(follower, "Your answer", "7.4")
    expect(question.get_by_role("alert")).to_contain_text("If you rounded, give at least two")
    get_button(follower, "Send").click()
    expect(question).to_contain_text("You answered 7.4.")
    get_button(page, "Reveal").click()
    expect(question.get_by_role("listitem")).to_have_text("7.4 needs more digits 1")
    expect_values(follower, {"Class 1": "hidden", "Class 3": "7.38"})
    get_button(page, "Show them").click()
    expect_values(follower, {"Class 1": "−1.31"})
    get_button(page, "Put the question away").click()

    # Sweep 1 picks Sleep (0 > −2), and sweep 2 picks Study (−2 + 10 > 0).
    classroom.start_projection()
    press_keys(page, "o", "PageDown", "PageDown", "h")
    for sweep, action, value in [(1, "Sleep", "0"), (2, "Study", "8")]:
        classroom.ask_question("Class 2", "best action")
        expect(question).to_contain_text(f"in sweep {sweep} of value iteration?")
        get_button(page, "Reveal").click()
        expect(question).to_contain_text(f"Best: {action}")
        expect_values(follower, {"Class 2": value})
        expect(follower.locator(".braced[data-highlighted=true] .brace-label")).to_have_text(
            [action]
        )
        best_actions = follower.get_by_label(re.compile("^Action .* of Class 2, best"))
        expect(best_actions).to_have_attribute("aria-label", f"Action {action} of Class 2, best")
        get_button(page, "Put the question away").click()
        expect(question).to_have_count(0)
    classroom.stop_projection()

    # An edit in the editor puts the question away, since its answer no longer holds.
    classroom.ask_question("Class 3", "value")
    submit_field(page, "Discount", "0")
    expect(page.get_by_text("The model changed, so the question was put away.")).to_be_visible()
    expect(question).to_have_count(0)
    expect_values(follower, {"Class 3": "5.5"})


@pytest.mark.slow
def test_reveal_shows_the_q_values_that_decide_the_best_action(page, new_context, api):
    """In the Student MDP, Class 2 has q_1 = 0 for Sleep and −2 for Study, whose lookahead is 8."""
    page.goto("/examples/student-mdp?values=optimal&sweep=0&lookahead=true")
    expect_values(page, {"Class 2": "0"})
    classroom = Classroom(page, new_context(), api)
    question = classroom.ask_question("Class 2", "best action")
    get_button(page, "Reveal").click()
    expect(question).to_contain_text("Best: Sleep")
    for screen in (page, classroom.follower):
        best_action = screen.get_by_label(re.compile("^Action .* of Class 2, best"))
        expect(best_action).to_have_attribute("aria-label", "Action Sleep of Class 2, best")


@pytest.mark.slow
def test_leaving_a_what_if_model_asks_before_discarding_its_question(page, new_context, api):
    open_student_mdp(page)
    classroom = Classroom(page, new_context(), api)
    classroom.start_projection()
    press_keys(page, "g")
    submit_field(page, "Discount", "0")
    expect_values(page, {"Class 3": "5.5"})
    press_keys(page, "g")
    question = classroom.ask_question("Class 3", "value")
    submit_field(classroom.follower, "Your answer", "11/2")
    room = get_room_panel(page)
    expect(room).to_contain_text("1 answered")

    # In full screen, a browser handles Escape itself and sends the page no key event.
    page.evaluate("document.exitFullscreen()")
    expect(page.get_by_role("alert")).to_contain_text("discards the question and its answers")
    get_button(page, "Stay").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    press_keys(page, "Escape", "Escape", "Enter")
    get_button(page, "Reveal").click()
    expect(room).to_contain_text("1 of 1 right")
    expect(page.get_by_role("alert")).to_have_count(0)

    get_button(page, "Put the question away").click()
    classroom.ask_question("Class 2", "value")
    press_keys(page, "Escape")
    get_button(page, "Discard and leave").click()
    expect(question).to_have_count(0)
    expect_values(classroom.follower, {"Class 3": "7.38"})


def test_projected_sliders_are_disabled_during_a_question(page, new_context, api):
    page.goto("/examples/recycling-robot")
    slider = page.get_by_role("region", name="Parameters").get_by_role("slider").first
    expect(slider).to_be_visible()
    classroom = Classroom(page, new_context(), api)
    classroom.start_projection()
    classroom.ask_question("high", "value")
    expect(slider).to_be_disabled()
    get_button(page, "Reveal").click()
    expect(slider).to_be_enabled()
