"""Record the pictures of the README and the tutorial from the real app and JupyterLab.

Run `python -m benchmarks.pictures`. It needs Chromium, and `tokenviz fetch gpt2 bert t5 xlm-r`.
"""

import io
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks.visitor import server
from benchmarks.widget import widget_of

_ROOT = Path(__file__).parents[1]
_DOCS = _ROOT / "docs"
_IS_SETTLED = (_ROOT / "tests" / "browser" / "settled.js").read_text(encoding="utf-8")
_STEPS = (*range(1, 9), 12, 18, 26, 37, 50, 70, 100, 140, 190, 250)
_COLOURS = 128
_WIDGET_CELL = 'import tokenviz as tv\n\ntv.explore(["gpt2", "bert", "t5"])'


def record() -> None:
    with server() as (port, _), sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for scene in (_tutorial, _replay):
            page = browser.new_page(
                viewport={"width": 1280, "height": 720}, reduced_motion="reduce"
            )
            page.set_default_timeout(60_000)
            page.goto(f"http://localhost:{port}")
            scene(page)
            page.close()
        _widget(browser.new_page(viewport={"width": 1280, "height": 1200}))


def _replay(page: Page) -> None:
    frames = []
    for step in _STEPS:
        page.get_by_role("slider", name="Training step").fill(str(step))
        page.locator(".tvp").focus()
        page.get_by_text(f"Step {step}:").wait_for()
        frames.append(_screenshot(page))
    # All frames share one palette, so that each needs to hold only what changed.
    width, height = frames[0].size
    tops = range(0, height * len(frames), height)
    strip = Image.new("RGB", (width, height * len(frames)))
    for frame, top in zip(frames, tops, strict=True):
        strip.paste(frame, (0, top))
    strip = strip.quantize(_COLOURS, Image.Quantize.FASTOCTREE)
    first, *rest = (strip.crop((0, top, width, top + height)) for top in tops)
    first.save(_DOCS / "replay.gif", save_all=True, append_images=rest, duration=900, loop=0)


def _tutorial(page: Page) -> None:
    """The steps of docs/tutorial.md, in order."""
    _settle(page)
    for _ in range(2):
        page.get_by_role("button", name="Next step").click()
    _save(page, "tutorial/train")

    for _ in ("on", "off"):
        page.get_by_role("switch", name="Predict the next step").click()
        _settle(page)

    page.get_by_role("radio", name="Unigram").click()
    _settle(page)
    page.get_by_role("slider", name="Training step").fill("3")
    _save(page, "tutorial/unigram")
    page.get_by_role("radio", name="BPE").click()
    _settle(page)

    page.get_by_role("link", name="Tokenize").click()
    _type(page, "Your text", "The keeper hid her unhappiness")
    _save(page, "tutorial/tokenize")

    page.get_by_text("appiness", exact=True).first.click()
    _save(page, "why")
    page.get_by_role("radio", name="Why not…?").click()
    _type(page, "Or type it", " un|happiness")
    _save(page, "tutorial/why-not")

    page.get_by_role("link", name="Languages").click()
    _save(page, "tutorial/languages")


def _widget(page: Page) -> None:
    with widget_of(_WIDGET_CELL, page) as widget:
        widget.get_by_role("textbox").fill("Any word that the class calls out: unhappiness")
        widget.get_by_text("appiness", exact=True).wait_for()
        cell = page.locator(".jp-Cell").first.screenshot(animations="disabled")
        _write(Image.open(io.BytesIO(cell)).convert("RGB"), "widget")


def _type(page: Page, label: str, text: str) -> None:
    _settle(page)
    page.get_by_role("textbox", name=label).fill(text)


def _settle(page: Page) -> None:
    page.wait_for_function(_IS_SETTLED)


def _screenshot(page: Page) -> Image.Image:
    _settle(page)
    page.mouse.move(0, 0)  # so that no tooltip is open
    return Image.open(io.BytesIO(page.screenshot(animations="disabled"))).convert("RGB")


def _save(page: Page, name: str) -> None:
    _write(_screenshot(page), name)


def _write(picture: Image.Image, name: str) -> None:
    """Save with a palette, which makes a screenshot about three times smaller."""
    picture = picture.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    path = _DOCS / f"{name}.png"
    path.parent.mkdir(exist_ok=True)
    picture.save(path, optimize=True)


if __name__ == "__main__":
    record()
