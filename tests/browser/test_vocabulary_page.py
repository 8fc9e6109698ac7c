import csv
import io
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.app import settle
from tests.pages.visitor import Visitor
from tests.real import real
from tokenviz import train
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.pages.shared.controls import Control

STORY, UNSEEN = EXAMPLES["fable"].load(), EXAMPLES["fable"].held_out()
PATIENCE = {"timeout": 60_000}


def visit(page, app, **parameters):
    page.goto(f"{app}/vocabulary?{urlencode(parameters)}")
    page.locator(".tv-sentence").wait_for(**PATIENCE)
    settle(page)
    return page


def says(page, text, where=".tv-sentence"):
    expect(page.locator(where).first).to_contain_text(text, **PATIENCE)


def rate(corpus, text, merges):
    tokens = len(train(corpus, merges=merges).tokenizer.encode(text))
    return f"{tokens / len(text.split()):.2f} tokens per word"


def test_it_opens_offline_on_one_screen_and_a_link_reopens_the_view(page, offline_app, axe):
    visit(page, offline_app)
    says(page, f"With 506 entries, unseen text takes {rate(STORY, UNSEEN, 250)}")
    charts = page.get_by_test_id("stPlotlyChart")
    expect(charts).to_have_count(3, **PATIENCE)
    assert all(box["y"] + box["height"] <= 768 for box in (c.bounding_box() for c in charts.all()))
    assert axe(page, ".tv") == []

    page.get_by_role("slider", name="Vocabulary size").press("Home")
    says(page, f"With 256 entries, unseen text takes {rate(STORY, UNSEEN, 0)}")
    page.get_by_role("tab", name="Fit").click()
    says(page, "in Python code")
    page.wait_for_url("**part=fit*")
    page.get_by_role("tab", name="Size").click()
    page.wait_for_url(lambda url: "entries=256" in url and "part=" not in url)
    page.reload()
    says(page, "With 256 entries")


@pytest.mark.parametrize(
    ("link", "name"),
    [("vocabulary?entries=301", "Vocabulary size"), ("tokenize?at=40", "After step")],
)
def test_arrow_keys_on_a_slider_lose_neither_input_nor_focus(page, offline_app, link, name):
    page.goto(f"{offline_app}/{link}")
    slider = page.get_by_role("slider", name=name)
    slider.focus(**PATIENCE)
    settle(page)
    start = int(slider.get_attribute("aria-valuetext"))
    for key, times in [("ArrowRight", 6), ("ArrowLeft", 3)]:
        for _ in range(times):
            page.keyboard.press(key, delay=220)  # so that keys arrive while the page is rerunning
        settle(page)  # turning round at once can meet the limit that app/url.py describes
    expect(slider).to_be_focused()
    if name == "After step":
        expected = start + 3
    else:
        sizes = Visitor(f"/{link}").find(Control, name).options
        expected = [size for size in sizes if size > start][2]
    page.wait_for_url(f"**={expected}*")
    expect(slider).to_have_attribute("aria-valuetext", str(expected))


def test_a_surveyed_word_opens_why_by_keyboard(new_page, offline_app, axe):
    page = new_page(viewport={"width": 390, "height": 800})
    corpus = {"survey_corpus": "text", "survey_text": "a zyzzyva and a zyzzyva"}
    visit(page, offline_app, part="fit", fit_view="survey", **corpus)
    assert axe(page, ".tv") == []
    assert page.locator(".tv-surveys").evaluate("cards => cards.scrollWidth") <= 390
    page.locator("button.tv-word").first.press("Enter")
    page.wait_for_url("**/why?*word=*zyzzyva*")


def test_fit_holds_at_phone_width_and_a_click_asks_why(new_page, offline_app, axe):
    page = new_page(viewport={"width": 390, "height": 800}, color_scheme="dark")
    visit(page, offline_app, part="fit", fit_language="hin")
    says(page, "in Hindi")
    cards = [card.bounding_box() for card in page.locator(".tv-fits > section").all()]
    assert [box["x"] + box["width"] <= 390 for box in cards] == [True] * 3
    assert axe(page, ".tv") == []
    page.locator(".tv-token", has_text="morning").first.click()
    page.wait_for_url("**/why?*word=*morning*")


def test_a_stepping_stone_opens_its_step_by_keyboard(page, offline_app, axe):
    run = train(STORY, merges=250)
    visit(page, offline_app, part="browse", role="stepping stone", opens_step="true")
    assert axe(page, ".tv") == []
    stones = page.locator(".tv-stone .tv-chip")
    token = int(stones.nth(1).get_attribute("data-span").split()[0])
    assert token not in run.tokenizer.encode(STORY).ids
    stones.first.press("ArrowRight")
    page.keyboard.press("Enter")
    slider = page.get_by_role("slider", name="Training step")
    expect(slider).to_have_value(str(run.made_at[token]), **PATIENCE)


def test_tokens_stay_text_on_the_page_and_in_the_download(page, offline_app):
    corpus = "=SUM(A1) <img src=x>\n" * 3
    options = '{"pre_tokenizer":"whitespace"}'
    visit(page, offline_app, part="browse", corpus="text", pasted=corpus, options=options)
    says(page, "<img", ".tv-entries")
    assert page.locator(".tv img").count() == 0
    page.get_by_role("textbox", name="Search").fill("=sum(a1)")
    says(page, "1 entry", ".tv-heading")
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    (row,) = csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig")))
    assert (row["token"], row["count"]) == ("'=SUM(A1)", "3")


def test_a_large_vocabulary_is_drawn_a_page_at_a_time(page, app):
    size = real("bert").vocab_size
    visit(page, app, part="browse", tokenizers='["bert"]')
    page.get_by_role("button", name="Next").click()
    says(page, f"Showing 301 to 600 of {size:,} entries", ".tv-heading")
    page.get_by_role("textbox", name="Search").fill("otter")
    says(page, "otter", ".tv-chip")
    page.locator(".tv-chip").first.click()
    page.wait_for_url("**/why?*word=*")
    assert parse_qs(urlsplit(page.url).query)["word"] == ["otter"]
