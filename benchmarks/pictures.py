"""Record the README's pictures from the real app: `python -m benchmarks.pictures`."""

import io
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from benchmarks.visitor import server

_DOCS = Path(__file__).parents[1] / "docs"
_STEPS = (*range(1, 9), 12, 18, 26, 37, 50, 70, 100, 140, 190, 250)


def record() -> None:
    with server() as (port, _), sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
        page.goto(f"http://localhost:{port}")
        frames = []
        for step in _STEPS:
            page.get_by_role("slider", name="Training step").fill(str(step))
            page.locator(".tvp").focus()
            page.wait_for_timeout(300)
            frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
        # One palette for all, so that a frame need hold only what changed.
        palette = frames[len(frames) // 2].quantize(128, Image.Quantize.FASTOCTREE)
        first, *rest = (
            frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames
        )
        first.save(_DOCS / "replay.gif", save_all=True, append_images=rest, duration=900, loop=0)

        page.goto(f'http://localhost:{port}/why?word=unhappiness&tokenizers=["gpt2"]')
        page.locator(".tv svg").first.wait_for()
        page.wait_for_timeout(1000)
        page.screenshot(path=_DOCS / "why.png")


if __name__ == "__main__":
    record()
