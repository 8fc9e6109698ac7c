"""The tour, walked by keyboard as a speaker would."""

import sys
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.browser.app import serving, settle
from tests.pages.visitor import Visitor
from tests.real import real
from tokenviz.pages.shared.deck import Deck
from tokenviz.pages.tour.stops import STOPS
from tokenviz.views.tour import deck_css, deck_js

expect = pytest.importorskip("playwright.sync_api").expect

PATIENCE = 45_000
# Mistral's package holds real tokenizers that need no cache, so it is hidden as well.
WITHOUT_MISTRAL = (
    "import sys; sys.modules['mistral_common'] = None; from tokenviz.cli import main; main()"
)
OVERFLOW = """(tour) => {
    const main = document.querySelector('[data-testid="stMain"]');
    const stage = tour.querySelector(".tvt-stage");
    return Math.max(
        ...[document.documentElement, main].map((box) => box.scrollWidth - box.clientWidth),
        ...[document.documentElement, main].map((box) => box.scrollHeight - box.clientHeight),
        stage.firstElementChild.offsetHeight - stage.clientHeight,
    );
}"""
SMALLEST_TEXT = """(tour) => Math.min(...[...tour.querySelectorAll("*")]
    .filter((part) => part.checkVisibility())
    .filter((part) => [...part.childNodes].some((node) => node.data?.trim()))
    .map((part) => parseFloat(getComputedStyle(part).fontSize) * (part.getScreenCTM?.().a ?? 1)))"""


@pytest.fixture(scope="module")
def bare_app(browser, tmp_path_factory):
    """No network, and no real tokenizer at all."""
    empty = str(tmp_path_factory.mktemp("empty-cache"))
    offline = {"HF_HOME": empty, "HF_HUB_CACHE": empty, "HF_HUB_OFFLINE": "1"}
    with serving((sys.executable, "-c", WITHOUT_MISTRAL), **offline) as url:
        yield url


@pytest.fixture
def real_app(app):
    for name in ("gpt2", "roberta", "bert", "t5"):
        real(name)
    return app


def arrive(page, stop):
    page.locator(f'.tvt[data-stop="{stop}"][aria-busy="false"]').wait_for(timeout=PATIENCE)


def start(page, app, stop="tokens", more=""):
    page.goto(f"{app}/tour?stop={stop}{more}")
    arrive(page, stop)


def walk(page):
    for stop in STOPS:
        arrive(page, stop)
        yield stop
        page.keyboard.press("e" if stop == "cure" else "ArrowRight")


def said(page):
    return page.locator(".tvt-sentence").text_content()


def url_parameters(page):
    return {name: value for name, (value,) in parse_qs(urlsplit(page.url).query).items()}


@pytest.mark.parametrize(
    ("served", "scheme", "named"),
    [
        ("bare_app", "dark", "A tokenizer learned"),
        ("offline_app", "light", "Mistral v3"),
        ("real_app", "light", "GPT-2"),
    ],
)
def test_the_whole_tour_fits_the_screen(request, new_page, served, scheme, named):
    if served == "offline_app":
        real("mistral-v3")
    page, headlines = new_page(color_scheme=scheme), set()
    start(page, request.getfixturevalue(served))
    assert said(page).startswith(named)
    for stop in walk(page):
        headlines.add(page.locator(".tvt-headline").inner_text())
        assert page.locator(".tvt").evaluate(OVERFLOW) <= 1, stop
        assert any(map(str.isdigit, said(page))), stop
        expect(page.locator(".tvt-told")).to_be_hidden()
        page.keyboard.press("n")
        expect(page.locator(".tvt-told h2")).to_contain_text("?")
        expect(page.locator(".tvt-told")).to_be_in_viewport(ratio=1)
        assert page.locator(".tvt").evaluate(SMALLEST_TEXT) >= 14, stop
        page.keyboard.press("Escape")
    settle(page)
    assert len(headlines) == len(STOPS)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_clicker_moves_and_the_url_follows(page, bare_app):
    start(page, bare_app)
    for key in ("ArrowLeft", "PageDown", "PageDown", "PageDown", "PageUp"):
        page.keyboard.press(key)
    page.wait_for_url("**stop=choose")
    page.keyboard.press("End")
    page.keyboard.press("PageDown")  # the main route doesn't run on into the extras
    page.wait_for_url("**stop=cure")
    page.go_back()
    arrive(page, "choose")


def test_the_presenter_chooses_a_merge_and_train_opens_on_it(page, bare_app):
    start(page, bare_app, "choose")
    yours = page.locator(".tvt-chosen .tvt-total > b").filter(visible=True)
    expect(yours).to_have_text("50 tokens")
    page.get_by_role("radio").last.check()
    expect(yours).to_have_text("38 tokens")
    for _ in range(4):
        page.keyboard.press("ArrowUp")
    expect(yours).to_have_text("34 tokens")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Open in Train").click()
    expect(opened.value.get_by_text("You beat BPE by 2 tokens")).to_be_visible(timeout=PATIENCE)


def test_a_replay_plays_itself_and_takes_up_down_and_space(page, bare_app):
    start(page, bare_app, "bpe")
    player = page.locator(".tvp")
    expect(player).not_to_have_attribute("data-step", "0")
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    step = int(player.get_attribute("data-step"))
    for key in ("ArrowDown", "ArrowDown", "ArrowUp"):
        page.keyboard.press(key)
    expect(player).to_have_attribute("data-step", str(step + 1))
    page.get_by_role("slider").focus()
    page.keyboard.press("ArrowRight")
    arrive(page, "choose")


def test_a_merge_tree_plays_itself_and_steps(page, bare_app):
    start(page, bare_app, "why")
    expect(page.get_by_role("radio", name="Merge 1")).to_be_checked()
    page.keyboard.press("Space")
    at = int(page.locator(".tv-steps :checked").get_attribute("value"))
    page.keyboard.press("ArrowUp")
    expect(page.locator(".tv-steps :checked")).to_have_attribute("value", str(at - 1))


def test_the_users_word_stays_text_and_typing_changes_no_stop(page, bare_app):
    word = "<img src=x> crown"
    start(page, bare_app)
    page.keyboard.press("w")
    page.keyboard.type(word)
    for key in ("ArrowRight", "PageDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".tvt-written")).to_contain_text(word, timeout=PATIENCE)
    assert url_parameters(page) == {"using": "[]", "stop": "tokens", "your_word": word}
    for stop in walk(page):
        assert page.locator(".tvt img").count() == 0
        assert page.locator(".tvt").evaluate(OVERFLOW) <= 1, stop
    page.wait_for_url("**stop=swap**")
    page.reload()
    arrive(page, "swap")
    expect(page.get_by_label("Your word")).to_have_value(word)


def test_the_users_own_run_is_left_alone(page, bare_app):
    page.goto(f"{bare_app}/?corpus=hug")
    expect(page.locator(".tvp-position")).to_have_text("step 0 of 7", timeout=PATIENCE)
    page.get_by_role("link", name="Tour").click()
    assert list(walk(page)) == list(STOPS)
    page.wait_for_url("**stop=swap")
    settle(page)
    page.get_by_test_id("stHeader").get_by_role("link", name="Train").click()
    expect(page.locator(".tvp-position")).to_have_text("step 0 of 7", timeout=PATIENCE)
    page.keyboard.press("ArrowRight")  # the tour has let go of the keys
    expect(page.locator(".tvp-position")).to_have_text("step 1 of 7")


def test_a_link_opens_the_step_that_the_replay_has_reached(new_page, bare_app):
    page = new_page(reduced_motion="reduce")
    start(page, bare_app, "bpe", "&your_word=relighting")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".tvp")).to_have_attribute("data-step", "1")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Open in Train").click()
    shown = page.locator(".tvp-sentence").text_content()
    expect(opened.value.locator(".tvp-sentence")).to_have_text(shown, timeout=PATIENCE)


MOUNT = """async ([source, settings, slides]) => {
    const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    const deck = (await import(url)).mountDeck(document.querySelector("main"), settings, {
        onMove: (move) => { document.title = move.stop; },
        href: (page, parameters) => (page === "vectors" ? null : `${page}/#${parameters.focus}`),
    });
    slides.forEach(deck.receive);
}"""


def test_any_host_can_mount_the_deck_and_may_lack_a_page(page):
    (deck,) = Visitor("/tour?stop=tax").blocks(Deck)
    page.set_content(f"<style>{deck_css()}</style><main></main>")
    slides = [deck.slide(name).decode() for name in ("tax", "swap")]
    page.evaluate(MOUNT, [deck_js(), deck.settings, slides])
    expect(page.get_by_role("link")).to_have_attribute("href", "languages/#rus")
    page.keyboard.press("End")
    arrive(page, "swap")
    expect(page.get_by_role("link")).to_have_count(0)
    expect(page).to_have_title("swap")


def test_an_open_menu_keeps_its_keys(page, bare_app):
    start(page, bare_app)
    page.get_by_test_id("stMainMenuButton").click()
    expect(page.get_by_role("menu")).to_be_visible()
    for key in ("End", "ArrowRight", "Escape"):
        page.keyboard.press(key)
    expect(page.get_by_role("menu")).to_have_count(0)
    expect(page.locator(".tvt")).to_have_attribute("data-stop", "tokens")
    page.keyboard.press("ArrowRight")
    arrive(page, "bpe")


def test_a_long_word_fits_and_is_never_drawn_below_14_pixels(new_page, real_app):
    page = new_page(reduced_motion="reduce")
    start(page, real_app, more="&your_word=Donaudampfschifffahrtskapitänsmü")
    for stop in walk(page):
        assert page.locator(".tvt").evaluate(SMALLEST_TEXT) >= 14, stop
        assert page.locator(".tvt").evaluate(OVERFLOW) <= 1, stop


def test_the_notes_follow_in_their_own_window(page, bare_app):
    start(page, bare_app)
    with page.expect_popup() as opened:
        page.get_by_role("button", name="Notes in a separate window").click()
    notes = opened.value
    expect(notes.locator("main")).to_contain_text("Why not one token for each word")
    notes.keyboard.press("ArrowRight")
    arrive(page, "bpe")
    expect(notes.locator("main")).to_contain_text("gradient descent")
    expect(page.locator(".tvt-told")).to_be_hidden()


def test_it_stacks_on_a_phone_and_is_accessible(new_page, bare_app, axe):
    page = new_page(viewport={"width": 390, "height": 800}, reduced_motion="reduce")
    start(page, bare_app)
    for stop in walk(page):
        assert page.locator(".tvt").evaluate("tour => tour.scrollWidth - tour.clientWidth") <= 1
        expect(page.get_by_role("button", name="Next stop")).to_be_in_viewport()
        assert axe(page, ".tvt") == [], stop
