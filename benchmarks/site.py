"""The static site in Chromium, on loopback with an empty cache."""

import argparse
import gzip
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile
from pathlib import Path
from statistics import median
from threading import Thread
from typing import NamedTuple

from playwright.sync_api import BrowserContext, BrowserType, Locator, Page, sync_playwright

import tokenviz as tv
from benchmarks.cases import corpus
from tokenviz.site.builder.build import build

_MERGES = 8000
_ROUNDS = 3
# From opening the page to the frame after the answer is painted. The answer changes the URL.
_TIME_FIRST_ANSWER = """async (box) => {
    box.value = "Zaphod Beeblebrox";
    for (const kind of ["input", "change"]) box.dispatchEvent(new Event(kind, { bubbles: true }));
    while (!location.href.includes("Zaphod") || document.body.dataset.python !== "idle") {
        await new Promise((go) => setTimeout(go, 10));
    }
    await new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
    return performance.now();
}"""
# From the input event until the frame after the new screen is painted.
_TIME_TYPING = """async (box, text) => {
    const screen = box.getRootNode().host;
    const times = [];
    for (let length = 1; length <= text.length; length++) {
        const start = performance.now();
        box.value = text.slice(0, length);
        box.dispatchEvent(new Event("input", { bubbles: true }));
        while (screen.ariaBusy === "true") await new Promise((go) => setTimeout(go));
        await new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
        times.push(performance.now() - start);
    }
    return times;
}"""
_TRAIN = f"""
import time, tokenviz as tv
tv.train(text[:1000], merges=10)
start = time.perf_counter()
tv.train(text, merges={_MERGES})
time.perf_counter() - start
"""
_TRAIN_IN_PYODIDE = """async ([code, text]) => {
    const main = performance.getEntriesByType("resource").find((one) => /main.js$/.test(one.name));
    const { loadPython, PYTHON } = await import(main.name.replace("main.js", "python.js"));
    const { pyodide, onDemand } = await loadPython();
    for (const name of new Set(Object.values(onDemand))) {
        const archive = await (await fetch(`${PYTHON}${name}.zip`)).arrayBuffer();
        pyodide.unpackArchive(archive, "zip", { extractDir: "/" });
    }
    pyodide.runPython("import sys; sys.path_importer_cache.clear()");
    return pyodide.runPython(code, { globals: pyodide.toPy({ text }) });
}"""


def report(older: Path | None = None) -> None:
    """`older` is the folder of another build, to measure beside this one."""
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as driver:
        build(folder := Path(scratch, "site"))
        _first_answers(driver.chromium, [folder, older] if older else [folder])
        with serving(folder) as (url, requested), browser(driver.chromium) as context:
            page = context.new_page()
            _opening(page, url, requested)
            _typing(page)
            _training(page)


@contextmanager
def serving(folder: Path) -> Iterator[tuple[str, list[str]]]:
    """Yields the URL, and the list of files that have been requested."""
    requested: list[str] = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_: object) -> None:
            requested.append(self.translate_path(self.path))

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(folder))) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", requested
        server.shutdown()


@contextmanager
def browser(chromium: BrowserType) -> Iterator[BrowserContext]:
    """A new profile that keeps its caches on the disk, as a user's does."""
    with (
        tempfile.TemporaryDirectory() as profile,
        chromium.launch_persistent_context(
            profile, executable_path=shutil.which("chromium"), bypass_csp=True
        ) as context,
    ):
        context.set_default_timeout(120_000)
        time.sleep(2)  # a user's browser is already running
        yield context


class _Visits(NamedTuple):
    first_seconds: float
    first_megabytes: float
    return_seconds: float


def _first_answers(chromium: BrowserType, folders: list[Path]) -> None:
    for name, path in (("Train", ""), ("Tokenize", "tokenize/")):
        rounds = [[_visits(chromium, folder, path) for folder in folders] for _ in range(_ROUNDS)]
        ours, *others = (
            _Visits(*map(median, zip(*visits, strict=True))) for visits in zip(*rounds, strict=True)
        )
        print(f"Text typed on {name}: {_described(ours)}")
        for older in others:
            ratios = ", ".join(f"{new / old:.2f}" for new, old in zip(ours, older, strict=True))
            print(f"  The older build: {_described(older)}. Ratios: {ratios} (0.6, 0.6)")


def _described(visits: _Visits) -> str:
    return "{:.2f} s and {:.1f} MB on a first visit, {:.2f} s on a return".format(*visits)


def _visits(chromium: BrowserType, folder: Path, path: str) -> _Visits:
    with serving(folder) as (url, requested), browser(chromium) as context:
        first = _seconds_to_tokens(context, url + path)
        # What the service worker then stores for offline use keeps nobody waiting.
        needed = takewhile(lambda file: not file.endswith("service_worker.js"), requested)
        megabytes = _compressed(set(needed)) / 1e6
        return _Visits(first, megabytes, _seconds_to_tokens(context, url + path))


def _seconds_to_tokens(context: BrowserContext, url: str) -> float:
    with context.new_page() as page:
        page.goto(url, wait_until="commit")
        milliseconds: float = page.locator("textarea[data-key=text]").evaluate(_TIME_FIRST_ANSWER)
        assert "Zaph" in "".join(page.locator(".tvp, .tv").all_text_contents())
        page.locator("body[data-offline=true]").wait_for()
    return milliseconds / 1000


def _opening(page: Page, url: str, requested: list[str]) -> None:
    start = time.perf_counter()
    page.goto(url, wait_until="commit")
    page.get_by_role("button", name="Next step").click()
    seconds = time.perf_counter() - start
    first = _compressed(path for path in set(requested) if "/python/" not in path)
    print(f"First screen playable: {seconds:.2f} s, {first / 1e3:.0f} KB (1 s, 500 KB)")


def _compressed(paths: Iterable[str]) -> int:
    """The bytes that a server with gzip would send."""
    files = (Path(path, "index.html") if Path(path).is_dir() else Path(path) for path in paths)
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files if file.is_file())


def keystroke_times(box: Locator, text: str) -> list[float]:
    """In milliseconds, for each character that is typed into a screen's text box."""
    times: list[float] = box.evaluate(_TIME_TYPING, text)
    return times


def _typing(page: Page) -> None:
    for name, text in (
        ("Tokenize", "The otter's unhappiness cost $12.50"),
        ("Why", "unbelievably"),
    ):
        page.get_by_role("link", name=name).click()
        page.locator(f"main[data-page={name.lower()}] .tv").first.wait_for()
        page.locator("body[data-python=idle]").wait_for()
        times = keystroke_times(page.locator("main textarea").first, text)
        print(f"A keystroke on {name}: {median(times):.0f} ms, at most {max(times):.0f} (100 ms)")


def _training(page: Page) -> None:
    text = corpus("1 MB")
    in_browser = page.evaluate(_TRAIN_IN_PYODIDE, [_TRAIN, text])
    tv.train(text[:1000], merges=10)
    start = time.perf_counter()
    tv.train(text, merges=_MERGES)
    native = time.perf_counter() - start
    print(f"BPE on 1 MB: {in_browser:.2f} s, {in_browser / native:.1f} times native (3 times)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.site", description=__doc__)
    parser.add_argument("--older", type=Path, help="the folder of an older build to compare with")
    report(parser.parse_args().older)
