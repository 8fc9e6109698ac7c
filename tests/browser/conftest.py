"""Chromium for the tests that look at what is drawn."""

import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.browser.app import serving

_AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
# The headless shell is the same engine without the browser's windows, in half the CPU time.
_CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
# Every other host is unreachable. Intercepting the requests instead would turn off the cache.
_ONLY_LOOPBACK = ", ".join(["MAP * ~NOTFOUND", *(f"EXCLUDE {host}" for host in _LOOPBACK)])
_FLAGS = ["--disable-gpu", "--no-proxy-server", f"--host-resolver-rules={_ONLY_LOOPBACK}"]


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, _CHROMIUMS)), None)
    if not program:
        pytest.skip("Chromium isn't on PATH")
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=program, args=_FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """new_page(color_scheme="dark") opens a page in a fresh browser profile.

    The test fails if a script throws, or if a request tries to leave this computer.
    """
    contexts, faults = [], []

    def check(request):
        if _leaves_this_computer(request.url):
            faults.append(f"Asked for {request.url}")

    def open_page(**settings):
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **settings})
        contexts.append(context)
        context.on("request", check)
        context.on("weberror", lambda event: faults.append(f"A script threw {event.error}"))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    """A page the size of a lecture hall's projector."""
    return new_page()


@pytest.fixture(scope="session")
def axe():
    """axe(page, ".tv") lists the serious and critical accessibility findings inside a selector."""
    if not _AXE.is_file():
        pytest.skip("axe-core isn't installed: run npm install")
    source = _AXE.read_text(encoding="utf-8")

    def scan(page, selector="body"):
        page.evaluate(source)
        run = "nodes => axe.run(nodes, {resultTypes: ['violations']})"
        return [
            f"{finding['id']}: {node['html'][:200]} {node['failureSummary']}"
            for finding in page.locator(selector).evaluate_all(run)["violations"]
            if finding["impact"] in ("serious", "critical")
            for node in finding["nodes"]
        ]

    return scan


def _leaves_this_computer(url):
    parts = urlsplit(url)
    return parts.scheme not in ("file", "data", "blob") and parts.hostname not in _LOOPBACK


@pytest.fixture(scope="session")
def app(browser):
    """The URL of the running app."""
    with serving() as url:
        yield url


@pytest.fixture(scope="session")
def offline_app(browser, tmp_path_factory):
    """The app as it is with no network and nothing downloaded."""
    empty = str(tmp_path_factory.mktemp("empty-cache"))
    with serving(HF_HOME=empty, HF_HUB_CACHE=empty, HF_HUB_OFFLINE="1") as url:
        yield url
