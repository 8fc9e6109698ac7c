"""A keystroke in a notebook's widget, beside the same keystroke on the static site."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator, Page, sync_playwright

from benchmarks import site
from benchmarks.notebook_servers import jupyterlab, run_all, write_notebook
from tokenviz.site.builder.build import build

# The tokenizers that the site's Tokenize page opens with.
_CELL = """import tokenviz as tv
from tokenviz.lessons import story
tv.explore([tv.train(story(), merges=250).tokenizer, "gpt2", "bert", "t5"])"""
_TEXTS = ("The otter's unhappiness cost $12.50", "A lighthouse in Zürich", "Relight 4,096 lamps")
_SHOWN = ".tv-summary tbody tr"


@contextmanager
def widget_of(cell: str, page: Page) -> Iterator[Locator]:
    """Run this cell in JupyterLab."""
    with tempfile.TemporaryDirectory() as folder, jupyterlab(Path(folder)) as url_of:
        write_notebook(Path(folder, "widget.ipynb"), [cell])
        page.goto(url_of("widget.ipynb"))
        run_all(page)
        widget = page.locator(".tv-explorer")
        widget.locator(_SHOWN).first.wait_for()
        yield widget
        page.close()  # before its server stops, or it would keep reconnecting


def report() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as driver:
        build(folder := Path(scratch, "site"))
        with site.serving(folder) as (url, _), site.browser(driver.chromium) as context:
            page = context.new_page()
            page.goto(f"{url}tokenize/")
            page.locator("body[data-offline=true]").wait_for()
            with widget_of(_CELL, context.new_page()) as widget:
                hosts = widget, page.locator("main")
                assert len({host.locator(_SHOWN).count() for host in hosts}) == 1
                times: tuple[list[float], list[float]] = [], []
                for text in _TEXTS:
                    for host, own in zip(hosts, times, strict=True):
                        host.page.bring_to_front()
                        own += site.keystroke_times(host.locator("textarea").first, text)
    ours, theirs = map(median, times)
    print(f"A keystroke in JupyterLab: {ours:.0f} ms. On the site: {theirs:.0f} ms.")
    print(f"Ratio: {ours / theirs:.2f} (1)")
