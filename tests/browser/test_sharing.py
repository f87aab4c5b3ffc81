"""Sharing by link: the Share dialog, viewer permissions and the embed."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import expect_accessible
from tests.browser.app_page import (
    expect_values,
    get_button,
    get_field,
    get_state,
    open_student_mdp,
    submit_field,
)
from tests.browser.canvas import Canvas
from tests.browser.persistence import BLOCK_STORAGE, confirm_action, store_example

REMOVE_CLIPBOARD_API = "delete Navigator.prototype.clipboard"


def copy_link(page, label):
    """Click the Copy button for `label`, and return the clipboard's text."""
    get_button(page, f"Copy {label}").click()
    expect(get_button(page, f"Copied {label}")).to_be_focused()
    page.evaluate("""window.pasted = new Promise((resolve) => addEventListener("paste",
      (event) => resolve(event.clipboardData.getData("text/plain")), { once: true })); 0""")
    page.keyboard.press("Control+v")
    return page.evaluate("pasted")


@pytest.mark.slow
def test_owner_can_share_freeze_replace_key_and_delete(page, new_context, api, base_url):
    page.add_init_script(REMOVE_CLIPBOARD_API)
    open_student_mdp(page)
    get_button(page, "Share").click()
    assert copy_link(page, "View link") == f"{base_url}/examples/student-mdp"
    get_button(page, "Share my own copy").click()
    expect(page.get_by_role("heading", name="Keep your edit link")).to_be_visible()
    view_link, key = copy_link(page, "Edit link").split("#key=")
    assert copy_link(page, "View link") == view_link == page.url
    assert key not in page.content() + get_field(page, "Edit link").input_value()
    get_button(page, "Show").click()
    expect(get_field(page, "Edit link")).to_have_value(f"{view_link}#key={key}")
    page.get_by_text("Revoke access").click()
    get_button(page, "Replace the edit link").click()
    expect_accessible(page)
    get_button(page, "Cancel").click()
    get_button(page, "Show large QR code").click()
    expect(page.get_by_role("dialog", name="QR code")).to_contain_text(view_link)
    page.keyboard.press("Escape")
    page.get_by_text("Frozen links", exact=True).click()
    get_button(page, "Freeze it as it is now").click()
    frozen_link = copy_link(page, "Frozen link")
    get_button(page, "Close").click()

    submit_field(page, "Discount", "0")
    expect_values(page, {"Class 3": "5.5"})
    get_state(page, "Class 2").click()
    get_button(page, "Optimal").click()
    page.get_by_role("tab", name="Iterate").click()
    get_button(page, "Share").click()
    expect(page.get_by_role("heading", name="Edit link", exact=True)).to_be_visible()
    page.get_by_role("checkbox", name="Open at this view").check()
    student = new_context().new_page()
    student.goto(copy_link(page, "View link"))
    expect(student.get_by_role("tab", selected=True)).to_have_text("Iterate")
    expect(get_state(student, "Class 2")).to_have_attribute("aria-pressed", "true")
    # At γ = 0, Sleep has the best reward in Class 2. At the frozen γ = 1, the value would be 8.
    expect(get_field(student, "Discount")).to_have_value("0")
    expect_values(student, {"Class 2": "0", "Class 3": "10"})

    revisions_url = view_link.replace("/d/", "/api/diagrams/") + "/revisions/"
    page.get_by_text("Revoke access").click()
    confirm_action(page, "Replace the edit link", "edit link will stop working")
    _, new_key = copy_link(page, "Edit link").split("#key=")
    for candidate_key, status in ((key, 403), (new_key, 200)):
        assert (
            api.get(revisions_url, headers={"Authorization": f"Bearer {candidate_key}"}).status_code
            == status
        )
    confirm_action(page, "Delete from the server", "frozen links keep working")
    expect(get_button(page, "Create a link")).to_be_visible()
    assert api.get(view_link).status_code == 404
    student.goto(frozen_link)
    expect(student.get_by_role("banner")).to_contain_text(re.compile("View only.*frozen"))
    expect_values(student, {"Class 3": "7.38"})


@pytest.mark.slow
def test_forgetting_diagram_removes_edit_access(page):
    open_student_mdp(page)
    get_button(page, "Share").click()
    get_button(page, "Share my own copy").click()
    expect(get_field(page, "Edit link")).to_be_visible()
    view_link = page.url
    page.get_by_text("Revoke access").click()
    confirm_action(page, "Forget on this computer", "without the edit link")
    page.goto(view_link)
    expect(get_button(page, "Edit a copy")).to_be_visible()


@pytest.mark.slow
def test_viewer_can_change_only_discount_and_policy(page, api):
    diagram = store_example(api, "student-mdp")
    page.goto(diagram["url"])
    expect_values(page, {"Class 3": "7.38"})
    canvas = Canvas(page)

    def read_canvas_html():
        return canvas.root.locator("> g").inner_html()

    initial_html = read_canvas_html()
    page.mouse.dblclick(60, 450)
    page.mouse.dblclick(*canvas.get_center(canvas.get_state("Class 1")))
    expect(page.get_by_role("toolbar")).to_have_count(0)
    expect(get_field(page, "Reward of the state")).not_to_be_editable()
    canvas.press_keys("Enter", "F2", "ArrowLeft", "t", "c", "Shift+S", "Shift+T", "Delete")
    canvas.press_keys("Control+c", "Control+d", "Control+x", "Control+v")
    # A viewer's pasted content can only be opened as a new drawing.
    expect(get_button(page, "Open as a new diagram")).to_be_visible()
    canvas.press_keys("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    canvas.press_keys("f")
    page.evaluate("new Promise(requestAnimationFrame)")
    canvas.drag(
        canvas.get_rim_point("Class 1", towards=canvas.get_state("Sleep")),
        canvas.get_state("Sleep"),
    )
    canvas.drag_by(canvas.get_state("Class 2"), -40, 40)
    page.get_by_role("tab", name="Table").click()
    page.get_by_role("gridcell", name="10", exact=True).first.dblclick()
    canvas.press_keys("7", "Enter", "Delete", "Control+Delete", "Control+v")
    expect(page.get_by_role("grid")).to_have_attribute("aria-rowcount", "11")
    expect(get_button(page, "Add a row")).to_have_count(0)
    get_field(page, "Filter").fill("nothing like it")
    expect(page.get_by_role("gridcell")).to_have_count(0)
    page.get_by_role("tab", name="Model").click()
    expect(page.get_by_role("tabpanel").get_by_role("textbox")).to_have_count(0)
    canvas.press_keys("Escape", "Control+k")
    page.get_by_role("combobox").fill("add a")
    expect(page.get_by_role("option")).to_have_text(["Add to lesson"])
    canvas.press_keys("Escape")
    assert read_canvas_html() == initial_html
    expect(get_button(page, "Put back")).to_have_count(0)

    get_button(page, "Menu").click()
    expect(page.get_by_role("menuitem", name="Arrange")).to_have_count(0)
    for name in ("Model", "Make the policy optimal"):
        page.get_by_role("menuitem", name=name, exact=True).click()
    expect_values(page, {"Class 1": "6"})
    expect_accessible(page)
    get_button(page, "Put back").click()
    expect_values(page, {"Class 3": "7.38"})
    page.get_by_role("tab", name="Values").click()
    get_state(page, "Class 3").click()
    submit_field(page, "Policy for Study", "1")
    submit_field(page, "Discount", "0")
    get_button(page, "Edit a copy").click()
    expect(page.get_by_role("group", name="Tools")).to_be_visible()
    expect(page.get_by_role("heading", level=1)).to_have_text("Student MDP (copy)")
    expect_values(page, {"Class 1": "−1.5", "Class 3": "10"})
    get_state(page, "Class 3").click()
    submit_field(page, "Reward of the state", "1")
    expect_values(page, {"Class 3": "11"})
    assert api.get(f"/api/diagrams/{diagram['id']}/").json()["revision"] == diagram["revision"]


def test_viewer_sees_problems_without_fix_buttons(page, api):
    arrows = [{"from": "Class 1", "to": to, "probability": 0.6} for to in ("Class 2", "Sleep")]
    page.goto(store_example(api, "student-mdp", transitions=arrows)["url"])
    expect(page.get_by_role("list", name="Problems")).to_contain_text("1.2")
    expect(get_button(page, "Scale to 1")).to_have_count(0)
    get_button(page, "Edit a copy").click()
    expect(get_button(page, "Scale to 1")).to_be_visible()


def test_viewer_can_edit_grid_policy_but_not_cells(page, api):
    page.goto(store_example(api, "grid-4x4")["url"] + "?tab=grid")
    expect(get_field(page, "Rows")).not_to_be_editable()
    expect(page.get_by_label("Name the cells")).to_be_disabled()
    brushes = page.get_by_role("group", name="Brushes").get_by_role("button")
    expect(brushes).to_have_text(["Select", "Policy"])
    cell = page.locator('[data-cell="r1c2"]')
    page.keyboard.press("w")
    cell.click()
    for key in ("ArrowLeft", "Delete"):
        page.keyboard.press(key)
    get_button(page, "Policy").click()
    cell.click()
    get_button(page, "Put back").click()
    expect(cell).to_have_attribute("aria-label", re.compile("value −14"))


def test_view_link_works_in_phone_viewport(new_context, api):
    page = new_context(has_touch=True, is_mobile=True).new_page()
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(store_example(api, "student-mdp")["url"] + "?tab=nonsense&state=Nobody&layers=?")
    expect_values(page, {"Class 3": "7.38"})
    for name in ("Edit a copy", "Share", "Side panel"):
        expect(get_button(page, name)).to_be_in_viewport(ratio=1)
    expect(get_state(page, "Class 3")).to_be_in_viewport(ratio=1)
    # With the stored layout scaled to fit, the state would be 43 pixels wide.
    assert get_state(page, "Class 3").bounding_box()["width"] > 50
    get_state(page, "Class 3").tap()
    get_button(page, "Show its numbers and policy").tap()
    submit_field(page, "Policy for Study", "1")
    expect_values(page, {"Class 3": "10"})
    get_button(page, "Share").tap()
    expect(get_field(page, "View link")).to_have_value(page.url.split("?")[0])
    expect(get_field(page, "Edit link")).to_have_count(0)
    for name in ("Close", "Edit a copy"):
        get_button(page, name).tap()
    expect(get_button(page, "Edit a copy")).to_have_count(0)
    for name in ("Share", "Create a link"):
        get_button(page, name).tap()
    expect(get_button(page, "Copy Edit link")).to_be_in_viewport(ratio=1)


@pytest.mark.slow
def test_embed_is_read_only_and_does_not_capture_scrolling(page, api, course_page):
    title = 'A "quoted" <b>title</b>'
    diagram = store_example(api, "student-mdp", title=title)
    page.goto(f"{diagram['url']}#key={diagram['edit_key']}")
    expect(page.get_by_role("group", name="Tools")).to_be_visible()
    expect_values(page, {"Class 3": "7.38"})
    get_button(page, "Share").click()
    page.get_by_text("Embed it, or load").click()
    host_url = course_page(copy_link(page, "Embed code").replace('height="480"', 'height="300"'))

    for storage_script in ("", BLOCK_STORAGE):
        page.add_init_script(storage_script)
        page.goto(host_url)
        expect(page.locator("iframe")).to_have_attribute("title", title)
        frame = page.frame_locator("iframe")
        expect_values(frame, {"Class 3": "7.38"})
        get_state(frame, "Class 1").press("Delete")
        get_state(frame, "Class 1").press("Enter")
        expect(frame.get_by_role("textbox")).to_have_count(1)
        submit_field(frame, "Discount", "0")
        expect_values(frame, {"Class 1": "−1.5"})
    for part in (
        get_state(frame, "Facebook"),
        get_state(frame, "Sleep"),
        get_field(frame, "Discount"),
    ):
        expect(part).to_be_in_viewport(ratio=1)
    expect(frame.get_by_role("link")).to_have_attribute("href", f"/d/{diagram['id']}")
    page.mouse.move(*Canvas(page).get_center(get_state(frame, "Class 2")))
    page.mouse.wheel(0, 100)
    page.wait_for_function("scrollY > 0")

    page.goto(f"{diagram['url']}/embed?values=optimal")
    expect_values(page, {"Class 1": "6"})
    expect_accessible(page)
