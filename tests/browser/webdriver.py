"""Drives the system's Firefox and WebKit through Selenium. Playwright needs its own builds."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

TIMEOUT_SECONDS = 20
WINDOW_SIZE = (1440, 900)


def require_program(name, path=None):
    """Return the path of program `name`. Without it, skip, or fail under REQUIRE_BROWSERS."""
    if path := path or shutil.which(name):
        return str(path)
    report = pytest.fail if os.environ.get("REQUIRE_BROWSERS") else pytest.skip
    return report(f"{name} is not installed, so this browser is not tested")


@contextmanager
def launch_firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = require_program("firefox", shutil.which("firefox-esr"))
    options.add_argument("--headless")
    service = webdriver.FirefoxService(require_program("geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        driver.set_window_size(*WINDOW_SIZE)
        yield driver


@contextmanager
def launch_webkit():
    options = webdriver.WebKitGTKOptions()
    browser_path = next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"), None)
    options.binary_location = require_program("MiniBrowser", browser_path)
    options.add_argument("--automation")
    # `set_window_size` never returns without a window manager.
    options.add_argument("--geometry={}x{}".format(*WINDOW_SIZE))
    driver_path = require_program("WebKitWebDriver")
    with start_virtual_display() as display:
        # Software compositing is several times faster without a GPU.
        environment = {**os.environ, "DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        service = webdriver.WebKitGTKService(driver_path, env=environment)
        with webdriver.WebKitGTK(options, service) as driver:
            yield driver


@contextmanager
def start_virtual_display():
    """Run Xvfb on a free display, and yield the display's name."""
    screen = "{}x{}x24".format(*WINDOW_SIZE)
    command = [require_program("Xvfb"), "-displayfd", "1", "-screen", "0", screen]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield f":{process.stdout.readline().strip()}"
        finally:
            process.terminate()


class DriverPage:
    """Waiting locators for a Selenium driver."""

    def __init__(self, driver):
        self.driver = driver
        driver.command_executor.client_config.timeout = 2 * TIMEOUT_SECONDS

    def wait_until(self, condition, description):
        wait = WebDriverWait(self.driver, TIMEOUT_SECONDS, 0.05, [StaleElementReferenceException])
        return wait.until(lambda _: condition(), f"Timed out waiting for {description}")

    def find_element(self, xpath):
        return self.wait_until(lambda: self.driver.find_element(By.XPATH, xpath), xpath)

    def measure_box(self, element):
        """WebKit's driver cannot measure SVG elements itself."""
        return self.driver.execute_script(
            "return arguments[0].getBoundingClientRect().toJSON()", element
        )

    def click_button(self, name):
        self.find_element(f'//button[@aria-label="{name}" or normalize-space()="{name}"]').click()

    def find_state(self, name, value):
        """Wait for state `name` to show `value`, and return its element."""
        return self.find_element(
            f'//main//*[starts-with(@aria-label, "State {name},")'
            f' and substring-after(@aria-label, ", value ")="{value}"]'
        )
