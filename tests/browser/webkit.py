"""WebKit, the engine of Safari and of iPhones, driven by Selenium on a hidden display."""

import contextlib
import os
import shutil
import subprocess

import pytest

_FIND = """
const within = (root) => [...root.querySelectorAll("*")].flatMap((one) => [
    ...(one.matches(arguments[0]) ? [one] : []), ...(one.shadowRoot ? within(one.shadowRoot) : []),
]);
const found = within(document);
"""


class Tab:
    """Its selectors also look inside shadow roots."""

    def __init__(self, driver, wait):
        self.driver, self.wait = driver, wait
        self.open = driver.get

    def find(self, selector):
        script = f"{_FIND} return found[0]"
        return self.wait.until(lambda _: self.driver.execute_script(script, selector), selector)

    def wait_for_texts(self, selector, expected):
        self.wait.until(lambda _: self._texts(selector) == expected, f"{selector}: {expected}")

    def wait_for_words(self, selector, words):
        self.wait.until(lambda _: words in "".join(self._texts(selector)), f"{selector}: {words}")

    def retype(self, selector, text):
        box = self.find(selector)
        self.driver.execute_script("arguments[0].focus(); arguments[0].select()", box)
        box.send_keys(text)

    def _texts(self, selector):
        script = f"{_FIND} return found.map((one) => one.textContent)"
        return self.driver.execute_script(script, selector)


@contextlib.contextmanager
def webkit():
    webdriver = pytest.importorskip("selenium.webdriver")
    from selenium.webdriver.support.wait import WebDriverWait

    program = shutil.which("WebKitWebDriver")
    if not program or not shutil.which("Xvfb"):
        pytest.skip("WebKitWebDriver and Xvfb aren't on PATH")
    # Xvfb chooses a free display, and prints its number once it is ready.
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as display:
        try:
            environment = {**os.environ, "DISPLAY": f":{display.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(program, env=environment)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield Tab(driver, WebDriverWait(driver, timeout=90, poll_frequency=0.1))
        finally:
            display.terminate()
