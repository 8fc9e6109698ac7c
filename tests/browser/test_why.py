from urllib.parse import parse_qs, urlencode, urlsplit
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.browser.app import settle
from tests.explain.subjects import hug_bpe, hug_unigram, subject
from tokenviz.views import why

HOSTILE = "<img src=x>**b**"


def visit(page, app, **parameters):
    page.goto(f"{app}/why?{urlencode(parameters)}")
    settle(page)


def show(page, view):
    page.get_by_text(view, exact=True).click()
    settle(page)


def saved(page, tmp_path, explanation):
    explanation.save_html(tmp_path / "why.html")
    page.goto((tmp_path / "why.html").as_uri())


def coloured(page):
    """The labels of the tree's tokens of the moment, from left to right."""
    page.evaluate("document.getAnimations().forEach(animation => animation.finish())")
    return page.locator("[data-now]").evaluate_all(
        """boxes => boxes
            .filter(box => [box, box.parentNode].every(e => getComputedStyle(e).opacity === "1"))
            .sort((a, b) => a.x.baseVal.value - b.x.baseVal.value)
            .map(box => [...box.parentNode.querySelectorAll("text")].filter(
                text => text.getAttribute("font-size") === "18")[0].textContent)"""
    )


def test_a_merge_tree_steps_by_mouse_and_keyboard_with_no_script(page, tmp_path):
    saved(page, tmp_path, subject("gpt2").explain("unhappiness"))
    assert page.locator("script").count() == 0
    assert coloured(page) == ["un", "h", "appiness"]
    page.get_by_role("radio", name="Start").check()
    assert coloured(page) == list("unhappiness")
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    assert coloured(page) == ["u", "n", "h", "a", "pp", "in", "es", "s"]
    expect(page.locator(".tv-winner:visible")).to_have_text("p + p125")
    expect(page.locator(".tv-controls p:visible")).to_contain_text("ahead of u + n (rank 147)")
    page.keyboard.press("Enter")
    expect(page.get_by_role("radio", name="Merge 3")).to_be_checked()


def test_two_trees_on_one_page_step_apart(page):
    page.set_content(why.explanation_html(hug_bpe().tokenizer.explain("hug")) * 2)
    page.get_by_role("radio", name="Start").first.check()
    expect(page.get_by_role("radio", name="End").last).to_be_checked()
    assert sorted(coloured(page)) == ["g", "h", "hug", "u"]


def test_choosing_a_path_traces_it_in_the_lattice(page, tmp_path):
    saved(page, tmp_path, subject("t5").explain("unhappiness"))
    traced = page.locator('svg [data-path] text[font-size="18"]:visible')
    expect(traced).to_have_text(["·un", "h", "app", "iness"])
    page.locator(".tv-paths input").nth(1).check()
    expect(traced).to_have_text(["·un", "hap", "p", "iness"])
    expect(page.locator(".tv-paths label").nth(1)).to_contain_text("−36.97")


def test_viterbi_steps_through_the_positions_and_walks_back(page):
    page.set_content(why.explanation_html(hug_unigram().at(0).explain("hugs")))

    def expect_coloured(labels):
        lit = """groups => groups.filter(g => getComputedStyle(g).opacity === '1')
            .flatMap(g => [...g.querySelectorAll('[font-size="18"]')].map(t => t.textContent))"""
        page.wait_for_function("document.getAnimations().length === 0")
        assert sorted(page.locator("[data-during]").evaluate_all(lit)) == labels

    page.get_by_role("radio", name="Position 3").check()
    expect(page.locator(".tv-sums:visible .tv-label")).to_have_text(["hug", "ug", "g"])
    expect_coloured(["g", "hug", "ug"])
    page.get_by_role("radio", name="Walk back").check()
    expect(page.locator(".tv-sums:visible .tv-label")).to_have_text(["ugs", "h"])
    expect_coloured(["h", "ugs"])


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_kind_is_accessible_and_fits_a_phone(new_page, axe, tmp_path, scheme):
    page = new_page(color_scheme=scheme, viewport={"width": 390, "height": 800})
    for name in ("bpe", "unigram", "wordpiece"):
        saved(page, tmp_path, subject(name).explain("bananabandanas مرحبا 😀"))
        page.locator("details").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert axe(page, ".tv") == []


@pytest.mark.parametrize("text", ["مرحبا", "नमस्ते", "สวัสดี", "👩🏽‍🚀", "你好世界"])
def test_labels_fit_their_boxes_in_any_script(page, tmp_path, text):
    overflowing = """boxes => boxes.filter(box => {
        const label = box.parentNode.querySelector('text[font-size="18"]');
        return label.getBBox().width > box.getBBox().width;
    }).length"""
    saved(page, tmp_path, subject("tekken").explain(text))
    assert page.locator("[data-now]").count() > 3
    assert page.locator("[data-now]").evaluate_all(overflowing) == 0


def test_the_page_opens_offline_and_links_to_the_training_step(page, offline_app):
    visit(page, offline_app)
    expect(page.get_by_role("img", name="Merge tree")).to_be_visible()
    box = page.get_by_label("A word or a short text")
    word = box.input_value()
    for text, rows in [(f"{word}\n", "2"), (word, "1")]:  # a line break must not hide the word
        box.fill(text)
        expect(box).to_have_attribute("rows", rows)
    show(page, "History")
    link = page.locator(".tv-history button").nth(1)
    step = link.get_attribute("data-train")
    link.click()
    expect(page.get_by_role("slider", name="Training step")).to_have_value(step, timeout=30_000)


def test_the_three_kinds_of_explanation(page, offline_app):
    visit(page, offline_app, tokenizers='["story-unigram"]', word="the keepers")
    expect(page.get_by_role("img", name="Lattice. “·keepers”")).to_be_visible()
    page.get_by_role("button", name="·the", exact=True).click()
    expect(page.get_by_role("img", name="Lattice. “·the”")).to_be_visible()
    visit(page, offline_app, tokenizers='["story-wordpiece"]', word="lampé")
    expect(page.locator(".tv-searches li").first).to_have_text("✗lampé")
    expect(page.get_by_text("one failure loses the whole word")).to_be_visible()
    visit(page, offline_app, tokenizers='["story-bpe"]', word=" keeper")
    page.get_by_role("radio", name="Merge 1").check()
    expect(page.locator(".tv-winner:visible")).to_contain_text("e + r")


def test_why_not_by_clicking_and_typing_and_its_link(new_page, app):
    subject("gpt2")
    page = new_page()
    visit(page, app, tokenizers='["gpt2"]', show="not")
    reason = page.locator(".tv-reason")
    expect(reason).to_have_attribute("data-reason", "not_in_vocabulary")
    page.get_by_role("button", name="Cut after letter 3").click()
    expect(reason).to_have_attribute("data-reason", "chosen")
    box = page.get_by_role("textbox", name="Or type it")
    expect(box).to_have_value("un|h|appiness")
    box.press("Enter")
    settle(page)
    expect(reason).to_have_attribute("data-reason", "chosen")
    box.fill("⟨F0⟩")
    expect(page.get_by_role("alert")).to_contain_text("don't make whole characters")
    box.fill("·analyze s")
    page.get_by_role("button", name="Ask about the text that I typed").click()
    expect(reason).to_have_attribute("data-reason", "lost_on_rank")
    settle(page)
    fresh = new_page()
    fresh.goto(page.url)
    expect(fresh.locator(".tv-verdict")).to_contain_text("e + s (rank 18)", timeout=30_000)


def test_the_other_views_keep_text_as_text_and_save(page, offline_app, tmp_path):
    visit(page, offline_app, word=HOSTILE, show="stages")
    expect(page.locator(".tv-stages li").first).to_contain_text(HOSTILE.replace(" ", "·"))
    assert page.locator(".tv img").count() == 0
    show(page, "strawberry")
    show(page, "Near neighbours")
    page.get_by_role("button", name="STRAWBERRY", exact=True).click()
    settle(page)
    assert parse_qs(urlsplit(page.url).query)["word"] == ["STRAWBERRY"]
    show(page, "Random splits")
    expect(page.locator(".tv-sentence")).to_contain_text("1,000 draws gave")
    page.get_by_role("button", name="Save").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="The tree as SVG").click()
    assert "STRAWBERRY" in ElementTree.parse(download.value.path()).getroot().get("aria-label")
