"""The working in the player: on a saved page, through screen/, and in the app."""

import pytest

import tokenviz as tv
from tests.browser.app import visit
from tests.browser.test_screen import mount, screen_of
from tests.training.test_working import COURSE, HUG
from tokenviz.views.replay import replay_page

expect = pytest.importorskip("playwright.sync_api").expect


def test_a_small_corpus_shows_its_working_with_no_click_and_no_server(page, axe, tmp_path):
    run = tv.train(HUG, "unigram", vocab_size=10, **COURSE)
    (tmp_path / "replay.html").write_text(replay_page(run, step=1), encoding="utf-8")
    page.goto((tmp_path / "replay.html").as_uri())
    title = page.locator(".tvw-title")
    expect(title).to_contain_text(f"expected count of {run.explain(1).total:.3f}")
    expect(page.locator(".tvw-equation").last).to_be_in_viewport(ratio=1)
    row = page.locator(".tvp-row").nth(2)
    piece = row.locator(".tv-chip").text_content()
    row.press("Enter")
    expect(title).to_contain_text(
        f"{piece} has an expected count of {run.explain(1, piece).total:.3f}"
    )
    expect(row).to_be_focused()
    assert axe(page, ".tvp") == []
    page.keyboard.press("ArrowRight")
    expect(title).to_contain_text("Step 2:")
    page.locator(".tvp-caption").last.click()
    rarest = page.locator(".tvp-shelf .tv-label").last.text_content()
    expect(title).to_contain_text(f"Step 2: {rarest} has")


@pytest.mark.parametrize("host", ["screen", "app"])
def test_a_click_asks_the_host_for_a_large_corpuss_working(page, host, request):
    if host == "app":
        visit(page, request.getfixturevalue("app") + "/?corpus=fable&step=3")
    else:
        mount(page, screen_of("train", corpus="fable", step="3"))
    expect(page.locator(".tvp-working")).to_be_hidden()
    row, total = page.locator(".tvp-row").nth(1), page.locator(".tvw-total .tvw-figure")
    row.click()
    expect(total).to_have_text(row.locator(".tvp-figure").text_content(), timeout=30_000)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".tvw-title")).to_contain_text("Step 4:", timeout=30_000)
    expect(total).to_have_text(page.locator(".tvp-figure").first.text_content())
    page.get_by_role("button", name="Close", exact=True).click()
    expect(page.locator(".tvp-sample")).to_be_visible()
