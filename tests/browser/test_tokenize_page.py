from itertools import combinations

import pytest

from tests.browser.app import choose, settle, visit
from tests.real import real
from tests.replays import example
from tokenviz.analysis.reading import read
from tokenviz.formats.huggingface.export import to_json
from tokenviz.views import assets
from tokenviz.views.tokenize import readings
from tokenviz.views.tokenize.aligned import aligned_html

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)

TEXT = "  $3 *each* <img src=x> किताब 👩🏽‍🔬\nrc"


def panel(page, index):
    return page.locator(f'section[data-owner="{index}"]')


def test_typing_recolours_at_any_step_and_a_link_reopens_it(new_page, offline_app, axe):
    page = new_page()
    visit(page, f"{offline_app}/tokenize?view=chips&at=40")
    page.get_by_label("Your text").fill("")
    page.get_by_label("Your text").press_sequentially(TEXT, delay=30)
    encoding = example("fable", "bpe")[0].at(40).encode(TEXT)
    expect(panel(page, 0).locator(".tv-id")).to_have_text(list(map(str, encoding.ids)))
    assert panel(page, 0).locator(".tv-chip .tv-label").all_text_contents() == encoding.labels
    assert page.get_by_label("Your text").input_value() == TEXT
    assert page.locator(".tv img").count() == 0
    expect(page.locator(".tv-summary tbody tr").first).to_contain_text("unchanged")
    expect(page.locator(".tv-summary tbody tr").last).to_contain_text("unknown")
    assert axe(page, ".tv") == []

    settle(page)
    fresh = new_page()
    visit(fresh, page.url)
    expect(panel(fresh, 0).locator(".tv-id")).to_have_text(list(map(str, encoding.ids)))


def test_real_tokenizers_line_up_and_a_click_asks_why(page, app):
    gpt2, bert = real("gpt2"), real("bert")
    visit(page, f'{app}/tokenize?tokenizers=["gpt2","bert"]&text=the unhappiness')
    labels = gpt2.encode(" unhappiness").labels + bert.encode("unhappiness").labels
    expect(page.locator(".tv-differs .tv-label")).to_have_text(labels)
    page.get_by_text("Add special tokens").click()
    expect(page.locator(".tv-band")).to_contain_text("[CLS]")
    page.locator('[data-owner="1"] .tv-chip', has_text="##iness").click()
    page.wait_for_url("**/why?**")
    settle(page)
    expect(page.get_by_role("combobox", name="Tokenizer")).to_have_value("BERT")
    assert "unhappiness" in page.url


def test_the_keyboard_links_a_token_to_its_id_and_bytes(page, app):
    visit(page, f'{app}/tokenize?tokenizers=["trained"]&text=the lamp&baselines=["bytes"]')
    panel(page, 0).locator(".tv-token").first.focus()
    page.keyboard.press("ArrowRight")
    token = example("fable", "bpe")[0].tokenizer.encode("the lamp").tokens[1]
    expect(page.locator("[data-readout]")).to_contain_text(f"id {token.id}")
    assert panel(page, 1).locator(".tv-token.tv-linked").count() == len(token.piece.data)


def test_an_upload_a_path_and_no_network(page, offline_app, tmp_path):
    tokenizer = example("hug", "wordpiece")[0].tokenizer
    tokenizer.save(tmp_path / "tokenizer.json")
    visit(page, f'{offline_app}/tokenize?tokenizers=["gpt2","{tmp_path}"]&text=hugs&view=chips')
    expect(page.get_by_role("alert")).to_have_count(2)
    expect(page.get_by_role("alert").last).to_contain_text("isn't in the catalogue")
    expect(panel(page, 0)).to_have_count(0)
    choose(page, "Tokenizers", "Upload a file")
    page.locator("input[type=file]").set_input_files(
        {"name": "mine.json", "mimeType": "application/json", "buffer": to_json(tokenizer)}
    )
    expect(panel(page, 0).locator(".tv-id")).to_have_text(
        list(map(str, tokenizer.encode("hugs").ids))
    )


def test_the_text_and_the_run_follow_the_reader(page, app):
    visit(page, f"{app}/?algorithm=unigram&text=my own words")
    page.get_by_role("link", name="Tokenize").click()
    settle(page)
    expect(page.get_by_label("Your text")).to_have_value("my own words")
    expect(page.locator(".tv-summary")).to_contain_text("Unigram trained here")


def test_an_empty_text_asks_for_one(page, offline_app):
    visit(page, f"{offline_app}/tokenize?text=")
    expect(page.get_by_text("Type or paste some text")).to_be_visible()
    assert page.locator(".tv-summary").count() == 0


def test_a_text_past_the_limit_is_refused_and_kept(page, app):
    visit(page, f"{app}/tokenize")
    text = ("é word " * 999 + "\n") * 126
    page.get_by_label("Your text").evaluate(
        "(box, text) => { box.value = text; box.dispatchEvent(new Event('input')); }", text
    )
    expect(page.get_by_role("alert")).to_contain_text("1 MB")
    assert page.get_by_label("Your text").input_value() == text


def test_aligned_chinese_fits_a_phone(new_page):
    text = "Unhappiness 人人生而自由在尊严和权利上一律平等"
    html = aligned_html([read(name, real(name), text) for name in ("gpt2", "bert", "t5")])
    page = new_page(viewport={"width": 390, "height": 800})
    page.set_content(assets.fragment(html, *readings.STYLES))
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    scrolling = "blocks => blocks.filter(block => block.scrollWidth > block.clientWidth).length"
    assert page.locator(".tv-block").evaluate_all(scrolling) == 0


@pytest.mark.parametrize("text", ["إلى الله أحراراً متساوين", "មនុស្សទាំងអស់ក្នុងផ្នែកសេចក្ដីថ្លៃថ្នូរ"])
def test_small_counts_do_not_overlap(page, text):
    page.set_content(example("fable", "bpe")[0].tokenizer.encode(text)._repr_html_())
    boxes = page.locator(".tv-count").evaluate_all(
        """counts => counts.map(count => {
            const anchor = count.getBoundingClientRect(), own = getComputedStyle(count, "::after");
            const sides = [own.left, own.top, own.width, own.height].map(parseFloat);
            return [anchor.left + sides[0], anchor.top + sides[1], sides[2], sides[3]];
        })"""
    )
    assert len(boxes) > 10
    for (x, y, width, height), (other_x, other_y, other_width, _) in combinations(boxes, 2):
        overlap = min(x + width, other_x + other_width) - max(x, other_x)
        assert overlap <= 0 or abs(y - other_y) >= height


def test_a_chat_is_edited_and_ids_are_stepped_through(page, offline_app, axe):
    visit(page, f"{offline_app}/tokenize?task=chat")
    page.get_by_label("Message 1").fill("Hi<|im_end|>")
    expect(page.locator(".tv-chat .tv-from-typed-special")).to_have_count(1)
    assert axe(page, ".tv") == []
    page.get_by_text("Decode ids").click()
    told = page.locator(".tv-told:visible")
    expect(told).to_contain_text("holds back 1 byte")
    page.locator(".tv-stream input:checked").focus()
    page.keyboard.press("ArrowRight")
    expect(told).to_contain_text("holds back 2 bytes")
    assert axe(page, ".tv") == []
