"""Back, Forward, reload and the keyboard, several actions in a row."""

import re
import sys

import pytest

from tests.browser.app import choose, page_link, serving, settle, visit
from tests.browser.test_shell import back, go
from tests.browser.test_train_page import check_step, press, slider
from tests.replays import example
from tokenviz.corpora.examples import EXAMPLES

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)


def test_back_returns_to_the_last_corpus_at_its_step(page, offline_app):
    visit(page, f"{offline_app}/train?corpus=fable&step=37")
    check_step(page, example("fable", "bpe")[0], 37)
    expect(page.get_by_role("link", name="Train")).to_have_attribute("aria-current", "page")
    choose(page, "Corpus", EXAMPLES["hug"].title)
    page.get_by_role("heading", level=1).click()
    for _ in range(5):
        page.keyboard.press("ArrowRight")
    choose(page, "Corpus", EXAMPLES["fable"].title)
    back(page)
    check_step(page, example("hug", "bpe")[0], 5)
    assert page.url.endswith("/train?corpus=hug&step=5")
    for _ in range(3):  # sooner than the server answers
        page.evaluate("history.back()")
        page.evaluate("history.forward()")
    settle(page)
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert page.url.endswith(f"step={slider(page).input_value()}")
    assert page.evaluate("Object.hasOwn(history, 'pushState')") is False


@pytest.mark.parametrize(
    ("link", "label"),
    [
        ("why?word=strawberry", "A word or a short text"),
        ("tokenize", "Your text"),
        ("tokenize?task=chat", "Message 1"),
        ("effects", "Prompt B"),
    ],
)
def test_back_undoes_all_the_typing_in_a_box_that_has_the_focus(page, offline_app, link, label):
    visit(page, f"{offline_app}/{link}")
    box, main = page.get_by_role("textbox", name=label), page.get_by_test_id("stMain")
    before = page.url, main.aria_snapshot()
    for text in ("blue", "blueberries"):
        box.fill(text)
        page.wait_for_url(re.compile(f"{text}(?!berries)"))
    settle(page)
    back(page)
    assert (page.url, main.aria_snapshot()) == before
    page.go_forward()
    expect(box).to_have_value("blueberries")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_paste_survives_a_reload_before_it_is_sent_and_after_it_is_replaced(page, offline_app):
    text = "the otter swims to the lighthouse " * 353
    visit(page, f"{offline_app}/?corpus=text")
    box = page.get_by_label("Text to train on")
    box.fill(text)
    page.reload()
    expect(box).to_have_value(text)
    press(page, "Train")
    expect(slider(page)).to_be_visible()
    choose(page, "Corpus", EXAMPLES["hug"].title)
    page.reload()
    settle(page)
    page.go_back()
    expect(box).to_have_value(text)
    expect(page.locator(".tvp-sample")).to_contain_text("otter")
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize("repeats", [3, 353], ids=["short", "too long for a link"])
def test_a_paste_survives_a_reload_on_a_page_that_does_not_use_it(page, offline_app, repeats):
    text = "the otter swims to the lighthouse " * repeats
    visit(page, f"{offline_app}/?corpus=text")
    page.get_by_label("Text to train on").fill(text)
    press(page, "Train")
    go(page, "Effects")
    for _ in range(2):
        page.reload()
        settle(page)
    go(page, "Train")
    expect(page.get_by_label("Text to train on")).to_have_value(text)

    visit(page, f"{offline_app}/effects")  # but a link that is opened starts afresh
    go(page, "Train")
    assert "corpus=" not in page.url


def test_a_box_of_one_line_grows_to_show_a_long_sentence(page, offline_app):
    visit(page, offline_app)
    box = page.get_by_role("textbox", name="Sample text")
    box.fill("My name is Zoë Featherstonehaugh and I like the theatre.")
    assert box.evaluate("box => box.scrollHeight <= box.clientHeight")


def test_a_weight_typed_without_enter_survives_leaving_the_page(page, offline_app):
    visit(page, f"{offline_app}/?corpus=parity")
    press(page, "Mix")
    weight = page.get_by_role("spinbutton", name="Weight of English")
    weight.fill("7")
    page_link(page, "Effects").click()
    page.wait_for_url("**/effects")
    settle(page)
    go(page, "Train")
    press(page, "Mix")
    expect(weight).to_have_value("7")


def test_the_keyboard_gets_into_a_menu_and_out_again(page, offline_app):
    visit(page, f"{offline_app}/languages")
    button = page.get_by_role("button", name="Languages")
    button.press("Enter")
    expect(page.get_by_role("dialog")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.get_by_role("dialog").locator(":focus")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(button).to_be_focused()


@pytest.fixture
def slow_page(page):
    """The app's messages arrive one by one, so the browser draws every half-finished state."""
    page.add_init_script("""{
      const listen = WebSocket.prototype.addEventListener;
      const pause = () => new Promise((resume) => setTimeout(resume, 30));
      let queue = Promise.resolve();
      WebSocket.prototype.addEventListener = function (type, listener) {
        const later = (event) => { queue = queue.then(pause).then(() => listener(event)); };
        listen.call(this, type, type === "message" ? later : listener);
      };
    }""")
    return page


def test_the_keyboard_stays_on_the_tabs_on_a_slow_connection(slow_page, offline_app):
    page = slow_page
    visit(page, f"{offline_app}/effects")
    tabs = page.get_by_role("tab")
    tabs.first.focus()
    for index, effect in [(1, "split"), (2, "undertrained")]:
        page.keyboard.press("ArrowRight")
        page.wait_for_url(f"**effect={effect}")
        settle(page)
        expect(tabs.nth(index)).to_be_focused()
    back(page)
    expect(tabs.nth(1)).to_have_attribute("aria-selected", "true")


# Each run is still writing its URL when the next run's callback starts, as on a busy server.
OVERLAPPING_RUNS = """
import sys, time
from tokenviz.app import reach
from tokenviz.cli import main
from tokenviz.pages.session import Session

def slowed(function):
    return lambda *arguments: time.sleep(0.25) or function(*arguments)

reach.check_request, Session.url = slowed(reach.check_request), slowed(Session.url)
sys.exit(main())
"""


def test_input_that_interrupts_a_run_is_not_taken_for_back(page):
    with serving((sys.executable, "-c", OVERLAPPING_RUNS)) as url:
        visit(page, f"{url}/tokenize?at=40&tokenizers=%5B%22trained%22%5D")
        steps = page.get_by_role("slider", name="After step")
        steps.focus()
        for _ in range(5):
            page.keyboard.press("ArrowRight", delay=350)
        settle(page)
        assert "at=45" in page.url
        expect(steps).to_be_focused()


def test_on_a_phone_the_list_of_pages_closes_after_a_choice(new_page, offline_app):
    page = new_page(viewport={"width": 390, "height": 800}, has_touch=True)
    visit(page, offline_app)
    for name in ("Why", "Tokenize"):
        page.get_by_role("button", name="Expand sidebar").tap()
        page.get_by_role("link", name=name).tap()
        page.wait_for_url(f"**/{name.lower()}?*")
        expect(page.get_by_test_id("stSidebar")).not_to_be_in_viewport()


def test_part_of_a_name_and_enter_chooses_the_listed_tokenizer(page, offline_app):
    visit(page, f"{offline_app}/why?tokenizer=story-bpe")
    box = page.get_by_role("combobox", name="Tokenizer").first
    box.click()
    box.fill("gpt")
    box.press("Enter")
    page.wait_for_url("**gpt2*")
    expect(box).to_have_value("GPT-2")


def test_an_example_replaces_the_text_in_a_box_that_keeps_the_focus(page, offline_app):
    visit(page, f"{offline_app}/effects")
    box = page.get_by_role("textbox", name="Prompt B")
    example = box.input_value()
    box.fill("blueberries")
    page.wait_for_url("**blueberries")
    page.get_by_role("radio", name="A trailing space").dispatch_event("click")
    expect(box).to_have_value(example)
    expect(box).to_be_focused()
