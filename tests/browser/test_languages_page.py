from itertools import pairwise

import pandas as pd
import pytest
from playwright.sync_api import expect

import tokenviz as tv
from tests.browser.app import choose, settle
from tests.real import real
from tokenviz.analysis.languages import compare_languages
from tokenviz.corpora import demos
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.pages.shared import mix_tokenizers

STORY = tv.train(EXAMPLES["fable"].load(), **EXAMPLES["fable"].options["bpe"]).tokenizer
FACTORS = "Where the difference comes from"
ALONE = '?tokenizers=["story-bpe"]'


def visit(page, url):
    page.goto(url)
    page.locator(".textpoint").first.wait_for(timeout=90_000)
    settle(page)


def labels(page):
    return [text.strip() for text in page.locator(".textpoint").all_text_contents()]


def cells(table):
    rows = table.itertuples()
    return sorted("✗ lost text" if r.lost else f"{r.tokens:,}" for r in rows)


def click_label(page, text):
    box = page.locator(".textpoint", has_text=text).first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x - 2, y)
    page.locator(".hovertext").first.wait_for()
    page.mouse.click(x, y)
    settle(page)


def upload(page, *files):
    given = [{"name": n, "mimeType": "text/plain", "buffer": text.encode()} for n, text in files]
    page.locator("input[type=file]").set_input_files(given)
    settle(page)


def test_it_opens_offline_on_one_screen(offline_app, page, axe):
    visit(page, f"{offline_app}/languages")
    pair = {key: mix_tokenizers.training(key).run.tokenizer for key in ("mix-english", "mix-equal")}
    assert sorted(labels(page)) == cells(compare_languages(pair, languages=list(demos.EQUAL)))
    for part in (".js-plotly-plot", ".tv-lead", ".tv-passages"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= 768
    assert page.locator(".tv-app-problem").count() == 0
    assert axe(page, ".tv") == []


def test_a_click_chooses_a_cell_and_the_link_reopens_the_view(app, new_page):
    table = compare_languages({"GPT-2": real("gpt2"), "mBERT": real("mbert")}, reference="spa")
    page = new_page()
    visit(page, f'{app}/languages?tokenizers=["gpt2","mbert"]')
    choose(page, "Reference", "Spanish")
    assert sorted(labels(page)) == cells(table)
    click_label(page, "lost text")
    expect(page.locator(".tv-lost-box")).to_contain_text("Multilingual BERT loses")
    page.get_by_text("In money and context").click()
    expect(page.locator(".tv-costs .tv-lost")).to_have_count(2)

    khmer = table.comparison.by_tokenizer["GPT-2"]["khm"]
    click_label(page, f"{khmer.tokens:,}")
    page.get_by_text(FACTORS).click()
    expect(page.locator(".tv-factor b").last).to_have_text(f"{khmer.premium:.2f}")
    choose(page, "Article", "9")
    page.get_by_role("textbox", name="Price per million tokens").fill("2,5")  # with no Enter
    page.get_by_role("button", name="Save").click()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="The table as CSV").click()
    saved = pd.read_csv(download.value.path())
    assert list(saved.tokens) == list(table.tokens)
    assert set(saved.price_per_million_tokens) == {2.5}
    expect(page.locator(".tv-costs")).to_contain_text(f"{khmer.tokens * 0.025:,.2f}")

    fresh = new_page()
    visit(fresh, page.url)
    for fold in ("In money and context", FACTORS):
        fresh.get_by_text(fold).click()
        settle(fresh)
    for part in (".tv-lead", ".tv-passages", ".tv-factors", ".tv-costs"):
        expect(fresh.locator(part)).to_have_text(page.locator(part).text_content())
    assert labels(fresh) == labels(page)


@pytest.mark.parametrize("width", [1366, 390])
def test_each_of_six_tokenizers_has_its_heading_and_none_overlap(app, new_page, width):
    page = new_page(viewport={"width": width, "height": 800})
    six = '["story-bpe","story-unigram","story-wordpiece","mix-english","mix-equal","mix-parity"]'
    visit(page, f"{app}/languages?tokenizers={six}")
    expect(page.locator(".xtick text").filter(visible=True)).to_have_count(6)
    opacities = "all => all.map(text => getComputedStyle(text).opacity)"
    assert page.locator(".xtick text").evaluate_all(opacities) == ["1"] * 6
    boxes = [heading.bounding_box() for heading in page.locator(".xtick text").all()]
    assert all(a["x"] + a["width"] <= b["x"] + 1 for a, b in pairwise(boxes))


def test_an_upload_stays_text_and_replaces_a_refused_one(app, page):
    visit(page, f"{app}/languages{ALONE}")
    choose(page, "Text", "Your own text")
    upload(page, ("t.csv", "English,Thai\nthe keeper,\nthe lamp,โคม\n"))
    expect(page.get_by_role("alert")).to_contain_text("has no text under")
    odd = "<b>**Thai**</b>"
    upload(page, ("t.csv", f"English,{odd}\nthe keeper,ผู้ดูแล\nthe lamp,<img src=x>\n"))
    expect(page.locator(".ytick")).to_have_text(["English", odd])
    expect(page.locator(".tv-lead")).to_contain_text(odd)
    expect(page.get_by_text("can't carry uploaded files")).to_be_visible()
    choose(page, "Text", "The Declaration")
    expect(page.locator(".ytick")).to_have_count(16)


def test_a_long_upload_is_counted_whole_as_a_job(app, page):
    visit(page, f"{app}/languages{ALONE}")
    choose(page, "Text", "Your own text")
    lines = {"english": "the keeper climbed " * 20, "other": "der Wärter stieg " * 20}
    upload(page, *((f"{name}.txt", f"{line}\n" * 1500) for name, line in lines.items()))
    english, other = (len(STORY.encode(line.strip())) * 1500 for line in lines.values())
    expect(page.locator(".textpoint")).to_contain_text(
        [f"{english:,}", f"{other:,}"], timeout=60_000
    )


@pytest.mark.parametrize(
    ("url", "said"),
    [
        ('?tokenizers=["story-bpe","mix-equal"]', "Measured on 7 held-out articles only"),
        (f"{ALONE}&reference=nonsense&price=-1&article=99", "The reference is English"),
    ],
)
def test_it_says_what_it_left_out_and_fits_a_phone(app, new_page, url, said):
    page = new_page(viewport={"width": 390, "height": 800})
    visit(page, f"{app}/languages{url}")
    expect(page.get_by_text(said).first).to_be_visible()
    main = page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollWidth <= main.clientWidth")
