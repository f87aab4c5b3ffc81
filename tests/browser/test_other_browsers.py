"""The main workflows in Firefox and WebKit. One test runs them all, to launch each browser once."""

from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from tests.browser.persistence import store_example
from tests.browser.webdriver import DriverPage, launch_firefox, launch_webkit

IS_EDITING_LABEL = "return document.activeElement.matches('main :is(input, textarea)')"
RECORD_PASTE = """const [field] = arguments;
field.addEventListener("paste", (event) => {
  field.dataset.pasted = event.clipboardData.getData("text/plain");
  event.preventDefault();
  event.stopPropagation();
});
field.focus();"""


@pytest.mark.parametrize(
    "launch_browser", [launch_firefox, launch_webkit], ids=["firefox", "webkit"]
)
@pytest.mark.slow
def test_main_workflows(launch_browser, server, course_page):
    with launch_browser() as driver:
        page = DriverPage(driver)
        try:
            draw_model(page, server.url)
            embed_code = share_and_copy(page)
            open_embed(page, course_page(embed_code))
            copy_latex(page, server.url)
            answer_exercise(page, server.client)
            follow_room(page, server.url)
        except Exception:
            Path("test-results").mkdir(exist_ok=True)
            driver.save_screenshot(f"test-results/{launch_browser.__name__}.png")
            raise


def type_label(page, text):
    page.wait_until(lambda: page.driver.execute_script(IS_EDITING_LABEL), "the label editor")
    ActionChains(page.driver).send_keys(text, Keys.ENTER).perform()


def read_clipboard(page, field):
    page.driver.execute_script(RECORD_PASTE, field)
    ActionChains(page.driver).key_down(Keys.CONTROL).send_keys("v").key_up(Keys.CONTROL).perform()
    return page.wait_until(lambda: field.get_dom_attribute("data-pasted"), "a paste")


def draw_model(page, base_url):
    """Draw A → B. With rewards 3 in A and 10 in B, and γ = 0.9, v(A) = 3 + 0.9 · 10 = 12."""
    page.driver.get(base_url)
    page.find_state("Class 3", "7.38")
    page.click_button("New")
    page.find_element('//h1[normalize-space()="Untitled"]')
    actions = ActionChains(page.driver, duration=50)
    actions.w3c_actions.pointer_action.move_to_location(300, 400)
    actions.double_click().perform()
    type_label(page, "A +3")
    box = page.measure_box(page.find_state("A", "3").find_element(By.CLASS_NAME, "body"))
    actions.w3c_actions.pointer_action.move_to_location(
        box["right"] - 3, box["y"] + box["height"] / 2
    )
    actions.click_and_hold().move_by_offset(100, 0).move_by_offset(200, 0).release().perform()
    type_label(page, "go")
    type_label(page, "B +10")
    page.find_state("A", "12")
    page.driver.refresh()
    page.find_state("A", "12")


def share_and_copy(page):
    """Share the open drawing, and return its embed code from the clipboard."""
    page.click_button("Share")
    page.click_button("Create a link")
    page.find_element('//summary[starts-with(., "Embed it")]').click()
    page.click_button("Copy Embed code")
    page.find_element('//button[normalize-space()="Copied Embed code"]')
    ActionChains(page.driver).send_keys(Keys.ESCAPE).perform()
    page.find_element('//*[starts-with(@aria-label, "Saved. Kept on the server")]')
    embed_code = read_clipboard(page, page.find_element('//input[@aria-label="Discount"]'))
    assert f'src="{page.driver.current_url}/embed' in embed_code
    return embed_code


def open_embed(page, host_url):
    page.driver.get(host_url)
    page.driver.switch_to.frame(page.find_element("//iframe"))
    state = page.find_state("A", "12")
    initial_width = page.measure_box(state)["width"]
    page.click_button("Zoom out")
    page.wait_until(lambda: page.measure_box(state)["width"] < initial_width, "a zoom")
    page.driver.switch_to.default_content()


def copy_latex(page, base_url):
    """This text arrives from the server after the click, which WebKit treats differently."""
    page.driver.get(f"{base_url}/examples/student-mdp")
    page.find_state("Class 3", "7.38")
    page.click_button("Copy LaTeX")
    page.find_element('//button[@aria-label="Copy LaTeX" and contains(., "Copied")]')
    assert r"\frac{96}{13}" in read_clipboard(
        page, page.find_element('//input[@aria-label="Discount"]')
    )


def answer_exercise(page, api):
    """CS188's racing car has the optimal values 3.5 and 2.5."""
    exercise = store_example(api, "racing-car", frozen=True, exercise={"ask": ["v_star"]})
    page.driver.get(f"{exercise['url']}/exercise")
    for state, answer in (("cool", "7/2"), ("warm", "2.5")):
        page.find_element(f'//input[@aria-label="{state}"]').send_keys(answer)
    page.click_button("Check")
    page.find_element('//*[@role="status" and normalize-space()="All right."]')


def follow_room(page, base_url):
    """Silver's Student MDP: Class 3 is worth 7.38 under the uniform policy, and 10 at best."""
    driver = page.driver
    driver.get(f"{base_url}/examples/student-mdp")
    page.find_state("Class 3", "7.38")
    page.click_button("Present")
    page.click_button("More")
    page.find_element('//*[@role="menuitem"][contains(., "Open a room")]').click()
    code = page.find_element('//*[@aria-label="Room"]//strong').text
    presenter_window = driver.current_window_handle
    driver.switch_to.new_window("window")
    follower_window = driver.current_window_handle
    driver.get(f"{base_url}/r/{code}")
    page.find_state("Class 3", "7.38")
    driver.switch_to.window(presenter_window)
    ActionChains(driver).send_keys("o").perform()
    driver.switch_to.window(follower_window)
    page.find_state("Class 3", "10")
