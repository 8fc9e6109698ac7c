"""Start the real app, and wait for it as a user would."""

import contextlib
import os
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

from tokenviz.pages import DEEPER_PAGES

_SETTLED = (Path(__file__).parent / "settled.js").read_text(encoding="utf-8")


@contextlib.contextmanager
def serving(
    command=(sys.executable, "-m", "tokenviz"),
    cwd=None,
    port_flags=("app", "--no-browser", "--port"),
    port=None,
    **environment,
):
    """Run `tokenviz app` on this port or a free one, and yield its URL."""
    if port is None:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
    arguments = [*command, *port_flags, str(port)]
    with subprocess.Popen(arguments, cwd=cwd, env={**os.environ, **environment}) as server:
        try:
            _wait_until_up(url := f"http://localhost:{port}", server)
            yield url
        finally:
            server.kill()


def settle(page):
    """Wait until every rerun that was asked for has been drawn, and check that none raised."""
    page.wait_for_function(_SETTLED, timeout=120_000)
    broken_script = page.locator('[role=alert]:has(strong:text("BidiComponent Error"))')
    assert page.get_by_test_id("stException").or_(broken_script).all_inner_texts() == []


def visit(page, url):
    page.goto(url)
    settle(page)


def page_link(page, name):
    """The top bar's link to a page. If it is under "Go deeper", that list is opened."""
    if name.lower() not in DEEPER_PAGES:
        return page.get_by_role("link", name=name, exact=True).first
    page.get_by_role("button", name="Go deeper").click()
    return page.get_by_test_id("stTopNavDropdownLink").filter(has_text=name)


def choose(page, label, option):
    """Pick from a select box, or add to a multiselect."""
    box = page.get_by_role("combobox", name=label).first
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()
    page.keyboard.press("Escape")
    settle(page)


def _wait_until_up(url, server):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(600):
        assert server.poll() is None, "The app stopped while starting"
        with contextlib.suppress(OSError), direct.open(f"{url}/_stcore/health", timeout=5):
            return
        time.sleep(0.1)
    raise TimeoutError("The app didn't start")
