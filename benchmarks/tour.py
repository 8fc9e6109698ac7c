"""How long each stop of the tour takes to appear, once warm: `python -m benchmarks.tour`."""

import shutil

from playwright.sync_api import sync_playwright

from benchmarks.visitor import server
from tokenviz.pages.tour.stops import EXTRAS, MAIN_ROUTE, STOPS

TARGET_SECONDS = 1.0

_KEYS = {next(iter(MAIN_ROUTE)): "Home", next(iter(EXTRAS)): "e"}  # → opens every other stop
_PATIENCE_MS = 120_000
_PAUSE_MS = 600  # on each stop, so that its replay is playing and the URL has followed
# From the key press until the stop is painted: a message sent in an animation frame arrives after.
_WATCH = """(tour, stop) => {
    const drawn = () => tour.dataset.stop === stop && tour.ariaBusy === "false";
    window.timed = new Promise((done) => addEventListener("keydown", (press) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => done((performance.now() - press.timeStamp) / 1000);
        const look = () => (drawn() ? port2.postMessage(null) : requestAnimationFrame(look));
        requestAnimationFrame(look);
    }, { capture: true, once: true }));
}"""


def measure() -> list[tuple[str, float]]:
    """Each stop's title, and the seconds from a key press to its painted frame."""
    times = []
    with server() as (port, _), sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(_PATIENCE_MS)
        page.goto(f"http://localhost:{port}/tour")
        page.locator(".tvt").wait_for()
        for name in STOPS:
            page.keyboard.press(_KEYS.get(name, "ArrowRight"))
            page.locator(f'.tvt[data-stop="{name}"][aria-busy="false"]').wait_for()
        for name, stop in STOPS.items():
            page.wait_for_timeout(_PAUSE_MS)
            page.locator(".tvt").evaluate(_WATCH, name)
            page.keyboard.press(_KEYS.get(name, "ArrowRight"))
            times.append((stop.title, float(page.evaluate("window.timed"))))
    return times


def report() -> None:
    for title, seconds in measure():
        print(f"{title:30}{seconds:5.2f} s")
    print(f"The target is under {TARGET_SECONDS:g} s for each.")


if __name__ == "__main__":
    report()
