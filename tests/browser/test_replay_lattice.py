from playwright.sync_api import expect

from tests.replays import example
from tokenviz.views.replay import replay_page


def test_edges_thicken_under_em_and_vanish_when_pruned(new_page):
    page = new_page(reduced_motion="reduce")
    page.set_content(replay_page(*example("cats", "unigram")))

    def expect_pieces(kind, labels):
        expect(page.locator(f".tvp-piece{kind} .tv-label:visible")).to_have_text(labels)

    def thickness_of_cat():
        return page.locator(".tvp-arc").last.evaluate(
            "arc => parseFloat(getComputedStyle(arc).borderBottomWidth)"
        )

    expect_pieces('[data-kind="best"]', ["ca", "ts"])
    at_first = thickness_of_cat()
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    expect_pieces('[data-kind="best"]', ["s", "cat"])
    assert thickness_of_cat() > at_first
    page.keyboard.press("ArrowRight")
    expect_pieces('[data-kind="removed"]', ["ca", "ts"])
    page.keyboard.press("ArrowRight")
    expect_pieces("", ["c", "a", "t", "s", "cat"])

    page.locator(".tvp-word").nth(3).click()
    expect_pieces("", ["r", "a", "t", "ra"])
    page.get_by_label("Word in the lattice").select_option("car")
    expect_pieces('[data-kind="best"]', ["car"])
