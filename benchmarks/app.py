"""The app: launch, each page's response, and a whole class at once."""

import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles

from playwright.sync_api import Locator, sync_playwright

from benchmarks.cases import corpus
from benchmarks.visitor import seconds_until_idle, server, visiting
from tokenviz.pages import DEEPER_PAGES, PAGES

_VISITORS, _TRAINERS = 30, 2
_SECONDS = 25  # for each half of the class benchmark
_PAUSE = 3.0  # seconds, on average, between one visitor's actions

# From a click until the server has finished the page and the browser has painted a frame.
_TIME_CLICK = """(target) => void (window.timed = new Promise((done, fail) => {
    setTimeout(() => fail(new Error(`No response to ${target.textContent}`)), 20000);
    const app = document.querySelector('[data-testid="stApp"]');
    let start = NaN;
    addEventListener("pointerup", () => (start = performance.now()), { capture: true, once: true });
    const watcher = new MutationObserver(() => {
        if (app.dataset.testScriptState !== "notRunning") return;
        watcher.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    });
    watcher.observe(app, { attributeFilter: ["data-test-script-state"] });
}))"""


def launch() -> None:
    times = []
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(3):
            page = browser.new_page()
            start = time.perf_counter()
            with server() as (port, _):
                page.goto(f"http://localhost:{port}", wait_until="commit")
                page.wait_for_function(
                    """() => [...document.querySelectorAll("div")].some(
                        (host) => host.shadowRoot?.querySelector(".tvp-play"))"""
                )
                times.append(time.perf_counter() - start)
                page.close()
    print(f"Launch to a playable first screen, with an empty browser cache: {median(times):.1f} s")


def pages() -> None:
    """Each page's first visit, once the server has finished its warm-up."""
    with server() as (port, process):
        print(f"The warm-up ended {seconds_until_idle(process):.1f} s after the port opened.")
        for page in PAGES:
            with visiting(port) as visitor:
                first, *again = (visitor.open(page) for _ in range(10))
            print(f"{page:12}first {first * 1000:5.0f} ms, then {median(again) * 1000:4.0f} ms")


def browsing() -> None:
    """What a user waits for, with the browser's own work: a new page, and a change within one."""
    with server() as (port, _), sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"http://localhost:{port}")
        page.locator(".tvp").wait_for()
        times: dict[str, list[float]] = {}
        for _ in range(4):
            for name in (*list(PAGES)[1:], "train"):
                link = page.get_by_role("link", name=name.title(), exact=True)
                if name in DEEPER_PAGES:
                    page.get_by_role("button", name="Go deeper").click()
                    link = page.get_by_test_id("stTopNavDropdownLink").filter(has_text=name)
                times.setdefault(f"open {name}", []).append(_time_click(link))
                page.wait_for_timeout(1500)
                if name == "tokenize":
                    toggle = page.get_by_text("Add special tokens")
                    times.setdefault("change an option", []).append(_time_click(toggle))
        for action, (_, *warm) in times.items():
            print(f"{action:20}{median(warm):5.0f} ms")


def classroom() -> None:
    text = corpus("1 MB")
    with server() as (port, process), ThreadPoolExecutor(_VISITORS) as pool:
        seconds_until_idle(process)
        results = []
        for trainers in (0, _TRAINERS):
            training = [pool.submit(_train, port, text, seat) for seat in range(trainers)]
            browsing = [pool.submit(_browse, port, seat) for seat in range(_VISITORS - _TRAINERS)]
            times = [seconds for visitor in browsing for seconds in visitor.result()]
            results.append((median(times), quantiles(times, n=20)[-1]))
            print(
                f"{_VISITORS - _TRAINERS} browsing, {trainers} training "
                f"({sum(one.result() for one in training)} runs of 1 MB): "
                f"median {results[-1][0] * 1000:.0f} ms, "
                f"95th percentile {results[-1][1] * 1000:.0f} ms"
            )
        (idle, idle_tail), (busy, busy_tail) = results
        print(
            f"Slowed {busy / idle:.1f} times at the median, {busy_tail / idle_tail:.1f} at the tail"
        )


def _time_click(target: Locator) -> float:
    target.evaluate(_TIME_CLICK)
    target.click()
    return float(target.page.evaluate("window.timed"))


def _browse(port: int, seed: int) -> list[float]:
    rng, times = random.Random(seed), []
    end = time.monotonic() + _SECONDS
    with visiting(port) as visitor:
        while time.monotonic() < end:
            time.sleep(rng.uniform(0, 2 * _PAUSE))
            word = f"unhappiness{rng.randrange(10**6)}"
            page = rng.choice(["train", "tokenize", "why"])
            url = {"tokenize": {"text": word}, "why": {"word": word}}.get(page, {})
            times.append(visitor.open(page, **url))
    return times


def _train(port: int, text: str, seat: int) -> int:
    """Train without a pause, each time on a text that no cache has seen."""
    end, done = time.monotonic() + _SECONDS, 0
    with visiting(port) as visitor:
        while time.monotonic() < end:
            visitor.train_on(f"{seat} {done} {text}", ("bpe", "unigram")[seat % 2])
            done += 1
    return done
