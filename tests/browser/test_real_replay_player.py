"""A real tokenizer's replay in Chromium: its logarithmic slider, and each language's wait."""

import pytest

from tests.real import real
from tokenviz.corpora import demos
from tokenviz.views.replay import replay_page

expect = pytest.importorskip("playwright.sync_api").expect


def test_half_of_the_slider_holds_the_first_merges_and_keys_take_one_step(page, tmp_path):
    run = real("gpt2").replay(demos.udhr_mix(demos.EQUAL), 2500)
    (path := tmp_path / "replay.html").write_text(replay_page(run), encoding="utf-8")
    page.goto(path.as_uri())
    slider, position = (
        page.get_by_role("slider", name="Training step"),
        page.locator(".tvp-position"),
    )
    slider.fill("1250")
    expect(position).to_have_text("step 49 of 2,500")  # √2,501 − 1
    slider.press("ArrowRight")
    expect(page.locator(".tvp-sentence")).to_contain_text("Step 50: GPT-2 merges")
    expect(page.locator(".tvp-language", has_text="English")).to_contain_text("shorter at step 6")
    expect(page.locator(".tvp-language", has_text="Thai")).to_contain_text("not 10% shorter")
    page.get_by_role("button", name="Play").click()
    expect(position).not_to_have_text("step 50 of 2,500")
