"""Put an embed in a slide, and check how it behaves there. The site and the app share this."""

from tempfile import TemporaryDirectory

import pytest

from tests.browser.files import serving_files

expect = pytest.importorskip("playwright.sync_api").expect

# Whether the whole element is inside its frame, with nothing to scroll to.
_IS_WHOLE = """(element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return left >= 0 && top >= 0 && right <= innerWidth + 1 && bottom <= innerHeight + 1;
}"""
_SLIDE = """<body style="margin: 0" onkeydown="this.dataset.key = event.key">
<h1>A slide</h1>{}"""


def copy_embed_code(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_text("Save", exact=True).click()
    page.get_by_role("button", name="Copy embed code").click()
    expect(page.get_by_text("It works only on this computer")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def open_slide(page, code):
    # Chromium lets only a page from this computer put localhost in a frame.
    with TemporaryDirectory() as empty, serving_files(empty) as server:
        page.goto(server.url)
    page.set_content(_SLIDE.format(code))
    return page.frame_locator("iframe")


def check_is_whole(page, element):
    """On a projector and on a phone."""
    expect(element).to_be_visible(timeout=60_000)
    for width in (360, 1366):
        page.set_viewport_size({"width": width, "height": 768})
        page.frames[1].wait_for_function(f"innerWidth === {min(width, 800)}")
        page.frames[1].wait_for_function(_IS_WHOLE, arg=element.element_handle())


def check_replay(page, frame, step):
    player = frame.locator(".tvp")
    check_is_whole(page, player)
    page.keyboard.press("ArrowRight")
    expect(page.locator("body")).to_have_attribute("data-key", "ArrowRight")
    expect(player).to_have_attribute("data-step", f"{step}")
    frame.get_by_role("button", name="Next step").click()
    page.keyboard.press("ArrowRight")
    expect(player).to_have_attribute("data-step", f"{step + 2}")
    expect(frame.get_by_role("link", name="Tokenize")).to_have_count(0)


def check_why(page, frame):
    """The embed must be about "unhappiness"."""
    check_is_whole(page, frame.locator(".tv-picture svg"))
    entries = page.evaluate("history.length")
    frame.get_by_label("A word or a short text").fill("lighthouse")
    expect(frame.get_by_text("lighthouse becomes")).to_be_visible(timeout=60_000)
    page.frames[1].wait_for_function("location.href.includes('word=lighthouse')")
    assert "embed=true" in page.frames[1].evaluate("location.href")
    assert page.evaluate("history.length") == entries
