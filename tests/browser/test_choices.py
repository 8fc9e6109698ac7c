"""“Choose this instead” and “Beat BPE”, in the app and on a screen."""

import pytest

from tests.browser.app import settle, visit
from tests.browser.test_screen import mount, screen_of

expect = pytest.importorskip("playwright.sync_api").expect

SLOW = {"timeout": 60_000}


def choose_the_runner_up(page):
    fork = page.get_by_role("button", name="Choose this instead")
    expect(page.locator(".tvp-row").first).to_be_visible(**SLOW)
    expect(fork).to_be_hidden()  # the winner's working is open
    page.locator(".tvp-row").nth(1).click()
    fork.click()
    outcome = page.locator(".tvp-parting")
    expect(outcome).to_contain_text("you merged p + u instead of u + g", **SLOW)
    expect(page.locator(".tvp-lane").last).to_contain_text("Step 1: Your choice")


def test_the_app_forks_a_run_and_back_returns_to_it(page, app):
    visit(page, f"{app}/train?corpus=hug&step=1")
    choose_the_runner_up(page)
    settle(page)
    page.go_back()
    expect(page.locator(".tvp-row").first).to_contain_text("merged", **SLOW)


def test_a_screen_forks_a_run_and_plays_beat_bpe(page, axe):
    screens = screen_of("train", corpus="hug", step="1"), screen_of("train", corpus="near")
    fork, game = mount(page, *screens)
    choose_the_runner_up(fork)
    fork.get_by_role("button", name="Undo your choice").click()
    expect(fork.locator(".tvp-row").first).to_contain_text("merged", **SLOW)
    assert axe(page, ".tvc") == []
    game.locator(".tvc button", has_text="n + e").click()
    expect(game.locator(".tvc")).to_contain_text("Choose merge 2", **SLOW)
    game.locator(".tvc button", has_text="a + r").press("Enter")
    expect(game.get_by_text("You beat BPE by 2 tokens")).to_be_visible(**SLOW)
