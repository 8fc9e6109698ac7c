"""Several screens in someone else's document, with native Python drawing them."""

import msgspec
import pytest

from tokenviz.pages.session import Session
from tokenviz.screen.bundle import screen_js
from tokenviz.screen.host import ScreenHost
from tokenviz.screen.screen import Action, Screen

expect = pytest.importorskip("playwright.sync_api").expect

DOCUMENT = """<!doctype html><title>Theirs</title><style>.note { color: rgb(255 0 0) }</style>
<h1 class="problem">Theirs</h1><button>Their button</button>"""

# The whole transport. A test delays the replies by putting a promise in `window.held`.
MOUNT = """async ([source, count]) => {
    const module = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    const { mountScreen } = await import(module);
    window.positions = [];
    window.screens = Array.from({ length: count }, (_, number) => {
        const element = document.body.appendChild(document.createElement("section"));
        const screen = mountScreen(element, {
            async send(action) {
                await window.held;
                screen.receive(await answer(number, action));
            },
            onPosition: (position) => positions.push([number, position.step]),
        });
        screen.send({ kind: "draw" });
        return screen;
    });
}"""
HOLD = "() => { window.held = new Promise((go) => { window.release = go; }); }"
STORY = {"tokenizers": '["story-bpe"]'}


def screen_of(name, host=None, **choices):
    host = host or ScreenHost()
    session = Session(host)
    session.open(name, choices)
    return Screen(session, host)


def mount(page, *screens):
    """Returns each screen's element."""
    page.set_content(DOCUMENT)
    page.expose_function(
        "answer", lambda number, action: screens[number].answer(msgspec.convert(action, Action))
    )
    page.evaluate(MOUNT, [screen_js(), len(screens)])
    elements = page.locator("section").all()
    for element in elements:
        settled(element)
    return elements


def settled(element):
    expect(element).to_have_attribute("aria-busy", "false", timeout=60_000)


def test_two_screens_keep_their_own_controls_and_lose_no_keystroke(page):
    screens = [screen_of("tokenize", text="", **STORY) for _ in range(2)]
    first, second = mount(page, *screens)
    second.get_by_text("Your text", exact=True).click()  # a label finds its box by id
    page.evaluate(HOLD)
    page.keyboard.type("otter")
    # The first reply knows only "o", and the last is still to come.
    page.evaluate(f"() => {{ release(); ({HOLD})(); }}")
    expect(second.locator(".tv-token")).to_have_text(["o"])
    page.keyboard.type("s")
    page.evaluate("release()")
    settled(second)
    expect(second.get_by_label("Your text")).to_be_focused()
    assert "".join(second.locator(".tv-token").all_text_contents()) == "otters"
    assert [screen.session.state.text for screen in screens] == ["", "otters"]

    second.get_by_role("radio", name="Chat").check()
    settled(second)
    expect(second.get_by_role("radio", name="Chat")).to_be_focused()
    assert first.get_by_role("radio", checked=True).first.get_attribute("value") != "chat"


def test_a_screen_leaves_the_document_its_styles_keys_and_url(page):
    train, other, tour = mount(
        page, *(screen_of(name, corpus="hug") for name in ("train", "train", "tour"))
    )
    expect(page.locator("body > h1")).to_have_css("font-size", "32px")
    expect(page.locator("body > h1")).to_have_css("padding-left", "0px")
    expect(train.locator(".note").first).to_have_css("color", "rgb(90, 95, 105)")
    other.evaluate("element => element.style.colorScheme = 'dark'")
    expect(other.locator(".note").first).to_have_css("color", "rgb(174, 177, 186)")

    page.keyboard.press("ArrowRight")  # the document's key
    other.get_by_role("button", name="Next step").click()
    page.keyboard.press("ArrowRight")  # that player's key
    page.wait_for_function("positions.some(([number, step]) => number === 1 && step === 2)")
    expect(train.locator(".tvp")).to_have_attribute("data-step", "0")
    expect(tour.locator(".tvt")).to_have_attribute("data-stop", "tokens")
    assert (page.url, page.title()) == ("about:blank", "Theirs")

    page.evaluate("screens.slice(1).forEach((screen) => screen.destroy())")
    expect(page.locator(".tvp, .tvt")).to_have_count(1)
    train.get_by_role("radio", name="Unigram").check()
    expect(train.locator(".tvp-status")).to_contain_text("Unigram", timeout=60_000)
