"""How long the player takes to draw a step of a 4,000-step run: `python -m benchmarks.player`."""

import shutil
from statistics import median

from playwright.sync_api import sync_playwright

import tokenviz as tv
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.views.replay import replay_page

TARGET_MS = 25

# From the click until the frame is painted: a message sent in an animation frame arrives after it.
_TIME_STEPS = """async () => {
    const slider = document.querySelector('[aria-label="Training step"]');
    const next = document.querySelector('[aria-label="Next step"]');
    const timed = (act) => new Promise((done) => requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        const start = performance.now();
        port1.onmessage = () => done(performance.now() - start);
        act();
        port2.postMessage(null);
    }));
    const times = [];
    for (const first of [0, 1000, 2000, 3000, 3950]) {
        slider.value = first;
        await timed(() => slider.dispatchEvent(new Event("input")));
        for (let i = 0; i < 40; i++) times.push(await timed(() => next.click()));
    }
    return times;
}"""


def measure() -> float:
    """The median milliseconds from a click on "Next step" to the painted frame."""
    example = EXAMPLES["pydoc"]
    run = tv.train(example.load(), "bpe", merges=4000)
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_content(replay_page(run, example.sample))
        page.wait_for_selector(".tvp")
        return float(median(page.evaluate(_TIME_STEPS)))


if __name__ == "__main__":
    print(f"A step of the player: {measure():.1f} ms (median; the target is {TARGET_MS} or less)")
