"""The prediction game: fair questions, the score, the working after a slip, and new words."""

import re

import pytest

import tokenviz as tv
from tests.browser.test_player import seek, sentence, show, step_of, switch, texts  # noqa: F401
from tests.replays import example
from tokenviz.views.replay import replay_page

expect = pytest.importorskip("playwright.sync_api").expect

PHONE = {"width": 390, "height": 664}


def next_button(page):
    return page.get_by_role("button", name="Next", exact=True)


def test_a_slip_shows_both_workings_and_a_second_answer_does_not_score(show):  # noqa: F811
    page = show(replay_page(*example("hug", "bpe"), predict=True))
    page.locator(".tvp-choice", has_text="p + u").click()
    titles = texts(page, ".tvp-compared .tvw-title")
    assert titles == ["Step 1: p + u occurs 17 times.", "Step 1: u + g occurs 20 times."]
    seek(page, 0)
    page.locator(".tvp-choice", has_text="u + g").click()
    assert sentence(page).startswith("✓ Right · score stays 0 of 1")
    assert page.locator(".tvp-compared").count() == 0


def test_steps_at_which_every_choice_ties_are_passed_over_and_the_game_says_so(show):  # noqa: F811
    page = show(replay_page(tv.train({"abcd": 2}, merges=3), None, predict=True))
    assert page.locator(".tvp-choice").count() == 0
    expect(page.locator(".tvp-game")).to_contain_text("no question to ask")

    run = tv.train({"ab": 5, "cd": 5, "ef": 2, "gh": 1}, merges=4, min_frequency=1)
    page = show(replay_page(run, None, step=3, predict=True))  # one candidate is left
    assert page.locator(".tvp-choice").count() == 0 and next_button(page).is_disabled()


def test_on_a_large_corpus_the_piece_with_the_fewest_uses_is_always_right(show):  # noqa: F811
    page = show(replay_page(*example("fable", "unigram")))
    switch(page, "Predict the next step")
    while True:
        uses = [int(clue.rpartition(" ")[2]) for clue in texts(page, ".tvp-clue")]
        assert len(uses) > 1 and uses.count(min(uses)) == 1
        page.locator(".tvp-choice").nth(uses.index(min(uses))).click()
        assert sentence(page).startswith("✓ Right")
        if next_button(page).is_disabled():
            break
        next_button(page).click()


def test_new_words_are_in_the_link_and_a_question_fits_a_phone(new_page, app):
    page = new_page(viewport=PHONE, reduced_motion="reduce")
    page.goto(f"{app}/?corpus=hug&predict=true")
    page.get_by_role("button", name="New words").click()
    page.wait_for_url("**question=bpe-*")
    sheet = tv.worksheet("bpe", int(re.search(r"question=bpe-(\d+)", page.url)[1]))
    for step, answer in enumerate(sheet.answers[:2]):
        right = page.locator(".tvp-choice").get_by_text(" + ".join(answer), exact=True)
        expect(page.locator(".tvp-word > b")).to_have_text(
            [f"{count} ×" for count in sheet.question.counts.values()]
        )
        for part in page.locator(".tvp-sentence, .tvp-word, .tvp-choice, .tvp-next").all():
            expect(part).to_be_in_viewport(ratio=0.95)
        right.click()
        assert step_of(page) == step + 1 and sentence(page).startswith("✓ Right")
        next_button(page).click()
