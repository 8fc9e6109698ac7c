"""Several screens in someone else's document, with native Python drawing them."""

import re

import msgspec
import pytest

from tokenviz.core.errors import UnavailableError
from tokenviz.pages.session import Session
from tokenviz.pages.tour import page as tour_page
from tokenviz.pages.tour.stops.slide import Notes, Slide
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
    elements = page.locator("body > section").all()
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


def test_a_tap_that_leaves_the_focus_in_a_box_still_replaces_its_text(page):
    (element,) = mount(page, screen_of("why", **STORY))
    box = element.get_by_role("textbox").first
    box.fill("a giraffe")
    expect(element.locator(".tv").first).to_contain_text("gi")
    settled(element)
    element.get_by_role("radio", name="strawberry").evaluate("radio => radio.click()")
    expect(box).to_have_value(re.compile("strawberry"), timeout=5000)


def test_a_tap_that_leaves_the_focus_in_a_box_keeps_an_unsent_paste(page):
    (element,) = mount(page, screen_of("train", corpus="text"))
    element.get_by_label("Text to train on").fill("otters")
    element.get_by_role("radio", name="Unigram").evaluate("radio => radio.click()")
    settled(element)
    expect(element.get_by_label("Text to train on")).to_have_value("otters")


def test_a_screen_leaves_the_document_its_styles_keys_and_url(page):
    train, other, tour = mount(
        page, *(screen_of(name, corpus="hug") for name in ("train", "train", "tour"))
    )
    expect(page.locator("body > h1")).to_have_css("font-size", "32px")
    expect(page.locator("body > h1")).to_have_css("padding-left", "0px")
    expect(train.locator(".note").first).to_have_css("color", "rgb(28, 32, 36)")
    other.evaluate("element => element.style.colorScheme = 'dark'")
    expect(other.locator(".note").first).to_have_css("color", "rgb(237, 238, 240)")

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


def test_add_searches_and_a_double_click_removes_one_tag(page, axe):
    screen = screen_of("languages", languages='["eng","spa"]', **STORY)
    (element,) = mount(page, screen)
    element.locator("summary", has_text="Languages").click()
    search = element.get_by_role("combobox", name="Translations")
    search.press_sequentially("French")
    settled(element)
    assert screen.session.state.languages == ("eng", "spa")
    matches = element.get_by_role("listbox").get_by_role("option").all_text_contents()
    assert matches and all("French" in title for title in matches)
    assert axe(page, "body > section") == []
    search.press("Enter")
    expect(element.get_by_role("button", name="Remove French")).to_be_visible()
    search.press_sequentially("cyrillic")
    element.get_by_role("option", name="Russian").click()
    search.press_sequentially("qqq")
    expect(element.get_by_text("Nothing matches").filter(visible=True)).to_have_count(1)
    search.press("Enter")
    search.press("Escape")  # closes the list, and not yet the menu
    settled(element)
    assert screen.session.state.languages == ("eng", "spa", "fra", "rus")

    page.evaluate(HOLD)
    element.get_by_role("button", name="Remove Spanish").dblclick()
    element.get_by_role("button", name="Remove Spanish").click()
    page.evaluate("release()")
    settled(element)
    assert screen.session.state.languages == ("eng", "fra", "rus")
    element.get_by_role("button", name="Remove Russian").press("Enter")
    settled(element)
    expect(search).to_be_focused()


def test_menus_and_tabs_keep_the_focus(page):
    (element,) = mount(page, screen_of("tokenize", **STORY))
    save, menu = element.locator("summary", has_text="Save"), element.locator("#panel-save")
    save.press("Enter")
    settled(element)
    page.keyboard.press("Tab")
    expect(menu.locator(".group :focus")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(save).to_be_focused()
    save.press("Enter")
    page.keyboard.press("Shift+Tab")
    expect(menu).not_to_have_attribute("open", "")

    element.get_by_role("radio", name="Text", exact=True).focus()
    for name in ("Chat", "Decode ids"):
        page.keyboard.press("ArrowRight")
        settled(element)
        expect(element.get_by_role("radio", name=name, checked=True)).to_be_focused()


def test_a_foreseen_choice_shows_its_box_before_python_answers(page):
    screen = screen_of("train")
    (element,) = mount(page, screen)
    opening, paste = (
        screen_of("train", **choices).draw(Action("draw")) for choices in ({}, {"corpus": "text"})
    )
    opening["foreseen"] = {"corpus": {"text": paste}}
    page.evaluate("drawing => screens[0].show(drawing)", opening)
    page.evaluate(HOLD)
    corpus, box = (
        element.get_by_label("Corpus", exact=True),
        element.get_by_label("Text to train on"),
    )
    element.get_by_role("radio", name="WordPiece").check()
    for choice, boxes in [("text", 1), ("hug", 0), ("text", 1)]:
        corpus.select_option(choice)
        expect(box).to_have_count(boxes, timeout=2000)
        expect(corpus).to_have_value(choice)
    expect(element.get_by_role("radio", name="WordPiece")).to_be_checked()
    box.fill("otter otter")
    element.get_by_role("button", name="Train", exact=True).click()
    page.evaluate("release()")
    expect(element.locator(".tvp-status")).to_contain_text("WordPiece", timeout=60_000)
    assert screen.session.state.recipe.pasted == "otter otter"


def test_the_tour_shows_only_the_typed_words_result_and_recovers(page, monkeypatch):
    def build(name, word, cast):
        if name in unreachable:
            raise UnavailableError("You seem to be offline.")
        return Slide(f"About {word}", "<p>A picture</p>", "", Notes("", "", ""), None)

    unreachable = {"bpe", "choose"}
    monkeypatch.setattr(tour_page, "build", build)
    monkeypatch.setattr(tour_page, "cached", lambda key, make: make())
    (element,) = mount(page, screen_of("tour"))
    headline = element.locator(".tvt-headline")
    expect(headline).to_have_text("About unhappiness")
    page.evaluate(HOLD)
    element.get_by_label("Your word").fill(" sea  otter")
    expect(headline).to_have_text("One moment…", timeout=2000)
    page.evaluate("release()")
    expect(headline).to_have_text("About sea otter")

    element.get_by_role("button", name="Next stop").click()
    expect(element.get_by_role("alert")).to_contain_text("offline")
    page.context.set_offline(True)
    unreachable.remove("bpe")
    page.context.set_offline(False)
    expect(headline).to_have_text("About sea otter")
    unreachable.clear()  # a server that returns sends no event, so opening the stop tries again
    element.get_by_role("button", name="Next stop").click()
    expect(headline).to_have_text("About sea otter")
