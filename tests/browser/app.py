"""Start the real app, and wait for it as a reader would."""

import contextlib
import os
import socket
import subprocess
import sys
import time
import urllib.request


@contextlib.contextmanager
def serving(
    command=(sys.executable, "-m", "tokenviz"),
    cwd=None,
    port_flags=("app", "--no-browser", "--port"),
    **environment,
):
    """Run `tokenviz app` on a free port, and yield its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    arguments = [*command, *port_flags, str(port)]
    with subprocess.Popen(arguments, cwd=cwd, env={**os.environ, **environment}) as server:
        try:
            _wait_until_up(address := f"http://localhost:{port}", server)
            yield address
        finally:
            server.kill()


def settle(page):
    """Wait until the page has finished running, and check that it raised nothing."""
    idle = '[data-testid="stApp"][data-test-script-state="notRunning"]'
    page.locator('[data-testid="stElementContainer"]').first.wait_for(state="attached")
    for _ in range(2):  # a click's rerun takes a moment to begin
        page.wait_for_timeout(250)
        page.locator(idle).wait_for(timeout=60_000)
    assert page.get_by_test_id("stException").all_inner_texts() == []


def visit(page, address):
    page.goto(address)
    settle(page)


def choose(page, label, option):
    """Pick from a select box, or add to a multiselect."""
    box = page.get_by_role("combobox", name=label).first
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()
    page.keyboard.press("Escape")
    settle(page)


def _wait_until_up(address, server):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(600):
        assert server.poll() is None, "The app stopped while starting"
        with contextlib.suppress(OSError), direct.open(f"{address}/_stcore/health", timeout=5):
            return
        time.sleep(0.1)
    raise TimeoutError("The app didn't start")
