"""Page object for the canvas. A position is (x, y) in the viewport, or an element's locator."""

import math
import re

from playwright.sync_api import expect

from tests.browser.app_page import get_described_element, open_document

WAIT_FOR_FRAME = "new Promise(requestAnimationFrame)"

GET_PATH_MIDPOINT = """(path) => {
  const { x, y } = path.getPointAtLength(path.getTotalLength() / 2)
    .matrixTransform(path.getScreenCTM());
  return [x, y];
}"""


class Canvas:
    def __init__(self, page):
        self.page = page
        self.root = page.locator('[role="application"][aria-label="Diagram"]')
        self.label_input = page.locator("main :is(input, textarea):focus")
        self.selected_elements = self.root.get_by_role("button", pressed=True)

    @classmethod
    def open_empty(cls, page, *, has_panel=False):
        """Open an empty diagram. Without the side panel, each edit takes less CPU time."""
        open_document(page, [], [], discount=0.9, query="" if has_panel else "?panel=false")
        canvas = cls(page)
        canvas.root.wait_for()
        page.evaluate(WAIT_FOR_FRAME)
        return canvas

    def get_element(self, description):
        return get_described_element(self.root, description)

    def get_state(self, name):
        return self.get_element(f"State {name}")

    def get_action_dot(self, state, action):
        return self.get_element(f"Action {action} of {state}")

    def get_arrow(self, source, target):
        return self.get_element(f"Transition from {source} to {target}")

    def get_part(self, element, name):
        """Locate the part `name` of `element`: "head", "tail", "stem" or "label"."""
        element_id = element.get_attribute("data-id")
        return self.root.locator(f'[data-id="{element_id}"][data-part="{name}"]').first

    def get_center(self, target):
        if isinstance(target, tuple):
            return target
        box = target.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def get_midpoint(self, line):
        """Return the midpoint of `line`, which is an arrow or a stem."""
        return tuple(line.locator("path").first.evaluate(GET_PATH_MIDPOINT))

    def get_rim_point(self, name, towards):
        x, y = self.get_center(self.get_state(name))
        target_x, target_y = self.get_center(towards)
        angle = math.atan2(target_y - y, target_x - x)
        radius = self.get_state(name).locator(".body").bounding_box()["width"] / 2 - 3
        return x + radius * math.cos(angle), y + radius * math.sin(angle)

    def start_drag(self, start, *waypoints):
        """Press the mouse at `start` and move through `waypoints` without releasing it."""
        start, *waypoints = map(self.get_center, (start, *waypoints))
        self.page.mouse.move(*start)
        self.page.mouse.down()
        for waypoint in waypoints:
            self.page.mouse.move(*waypoint, steps=2)

    def drag(self, start, *waypoints):
        self.start_drag(start, *waypoints)
        self.page.mouse.up()

    def drag_by(self, start, dx, dy):
        x, y = self.get_center(start)
        self.drag((x, y), (x + dx, y + dy))

    def click(self, target):
        self.page.mouse.click(*self.get_center(target))

    def press_keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def submit_labels(self, *texts):
        """Enter each of `texts` in the focused label input, and press Enter."""
        for text in texts:
            expect(self.label_input).to_have_count(1)
            self.page.keyboard.insert_text(text)
            self.press_keys("Enter")

    def edit_label(self, target, text):
        self.page.mouse.dblclick(*self.get_center(target))
        self.submit_labels(text)

    def add_state(self, point, text):
        self.edit_label(point, text)

    def connect_states(self, source, target, *texts):
        """Drag from the rim of `source` to `target`: a state name, or a point for a new state."""
        end = self.get_state(target) if isinstance(target, str) else target
        self.drag(self.get_rim_point(source, towards=end), end)
        self.submit_labels(*texts)

    def add_self_loop(self, name, text):
        x, y = self.get_center(self.get_state(name))
        self.drag(self.get_rim_point(name, towards=(x, y - 1)), (x, y - 130), (x, y))
        self.submit_labels(text)

    def expect_states(self, *names):
        self.expect_labels("State ", [rf"{re.escape(name)}(,.*)?" for name in names])

    def expect_arrows(self, *descriptions):
        """Match the text after "Transition from" by prefix, in any order: "A to B, action go"."""
        self.expect_labels(
            "Transition from ", [rf"{re.escape(text)}(,.*)?" for text in descriptions]
        )

    def expect_labels(self, prefix, patterns):
        expect(self.root.get_by_label(re.compile(f"^{prefix}"))).to_have_count(len(patterns))
        for pattern in patterns:
            matches = self.root.get_by_label(re.compile(f"^{prefix}{pattern}$"))
            expect(matches).to_have_count(patterns.count(pattern))

    def expect_values(self, values):
        for name, value in values.items():
            expect(self.get_state(name).locator(".value")).to_have_text(value)
