"""The static site in Chromium, on loopback with an empty cache."""

import gzip
import shutil
import tempfile
import time
from collections.abc import Iterable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from threading import Thread

from playwright.sync_api import Page, sync_playwright

import tokenviz as tv
from benchmarks.cases import corpus
from tokenviz.site.builder.build import build

_MERGES = 8000
# From the input event until the frame after the new screen is painted.
_TIME_TYPING = """async (text) => {
    const box = document.querySelector("main").shadowRoot.querySelector("textarea");
    const times = [];
    for (let length = 1; length <= text.length; length++) {
        const start = performance.now();
        box.value = text.slice(0, length);
        box.dispatchEvent(new Event("input", { bubbles: true }));
        while (document.body.dataset.python !== "idle") await new Promise((go) => setTimeout(go));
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
    const python = main.name.replace("main.js", "python/");
    const createPyodideModule = (await import(`${python}pyodide.asm.js`)).default;
    const { loadPyodide } = await import(`${python}pyodide.js`);
    const pyodide = await loadPyodide({ createPyodideModule });
    const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
    const library = await (await fetch(`${python}library.zip`)).arrayBuffer();
    pyodide.unpackArchive(library, "zip", { extractDir });
    return pyodide.runPython(code, { globals: pyodide.toPy({ text }) });
}"""


def report() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as driver:
        folder, requested = Path(scratch, "site"), set[str]()
        build(folder)

        class Handler(SimpleHTTPRequestHandler):
            def log_message(self, *_: object) -> None:
                requested.add(self.translate_path(self.path))

        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(folder)))
        Thread(target=server.serve_forever, daemon=True).start()
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768}, bypass_csp=True)
        page.wait_for_timeout(2000)  # a user's browser is already running
        _opening(page, f"http://127.0.0.1:{server.server_port}/", requested)
        _typing(page)
        _training(page)
        server.shutdown()


def _opening(page: Page, url: str, requested: set[str]) -> None:
    start = time.perf_counter()
    page.goto(url, wait_until="commit")
    page.get_by_role("button", name="Next step").click()
    seconds = time.perf_counter() - start
    page.get_by_label("Corpus", exact=True).select_option("text")
    page.get_by_label("Text to train on").fill(corpus("1 MB")[:3000])
    page.get_by_role("button", name="Train", exact=True).click()
    page.get_by_role("button", name="Next step").wait_for()
    replayed = time.perf_counter() - start
    first = _compressed(path for path in set(requested) if "/python/" not in path)
    print(f"First screen playable: {seconds:.2f} s, {first / 1e3:.0f} KB (1 s, 500 KB)")
    everything = _compressed(set(requested))
    print(f"A replay of pasted text: {replayed:.1f} s, {everything / 1e6:.1f} MB (7 s, 15 MB)")


def _compressed(paths: Iterable[str]) -> int:
    """The bytes that a server with gzip would send."""
    files = (Path(path, "index.html") if Path(path).is_dir() else Path(path) for path in paths)
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files if file.is_file())


def _typing(page: Page) -> None:
    for name, text in (
        ("Tokenize", "The otter's unhappiness cost $12.50"),
        ("Why", "unbelievably"),
    ):
        page.get_by_role("link", name=name).click()
        page.locator(f"main[data-page={name.lower()}] .tv").first.wait_for()
        times = page.evaluate(_TIME_TYPING, text)
        print(f"A keystroke on {name}: {median(times):.0f} ms, at most {max(times):.0f} (100 ms)")


def _training(page: Page) -> None:
    text = corpus("1 MB")
    in_browser = page.evaluate(_TRAIN_IN_PYODIDE, [_TRAIN, text])
    tv.train(text[:1000], merges=10)
    start = time.perf_counter()
    tv.train(text, merges=_MERGES)
    native = time.perf_counter() - start
    print(f"BPE on 1 MB: {in_browser:.2f} s, {in_browser / native:.1f} times native (3 times)")
