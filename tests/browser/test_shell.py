"""What every page shares: the history, the URL and the theme."""

import pytest

from tests.browser.app import page_link, settle, visit

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)


def go(page, name):
    page_link(page, name).click()
    settle(page)


def back(page):
    page.go_back()
    settle(page)


def test_back_undoes_one_action_and_keeps_the_tokenizers(page, offline_app):
    visit(page, f"{offline_app}/?algorithm=unigram&text=the lamp")
    go(page, "Tokenize")
    names = page.locator(".tv-names span")
    expect(names).to_have_count(3)
    page.locator('[data-owner="1"] .tv-chip').last.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Why")
    settle(page)

    back(page)
    expect(page.get_by_label("Your text")).to_have_value("the lamp")
    expect(names).to_have_count(3)
    back(page)
    expect(page.get_by_role("radio", name="Unigram")).to_be_checked()


def test_the_step_stays_in_the_url_after_a_visit_elsewhere(page, app):
    visit(page, app)
    page.get_by_role("radio", name="Unigram").click()
    settle(page)
    go(page, "Tokenize")
    go(page, "Train")
    page.get_by_role("slider", name="Training step").fill("4")
    page.wait_for_url("**step=4")
    go(page, "Tokenize")
    go(page, "Train")
    expect(page.get_by_role("slider", name="Training step")).to_have_value("4")
    assert page.url.endswith("?algorithm=unigram&step=4")


def test_the_dark_theme_reaches_into_popovers(new_page, app, axe):
    page = new_page(color_scheme="dark")
    visit(page, f"{app}/?corpus=text&pasted=a cat")
    page.get_by_role("button", name="Save").click()
    note = page.get_by_text("The run and the page hold")
    expect(note).to_have_css("color", "rgb(174, 177, 186)")
    assert axe(page, '[data-testid="stBaseButton-primary"]') == []


def test_a_text_too_long_for_the_url_survives_a_reload(page, offline_app):
    text = "длинный текст " * 230
    visit(page, f"{offline_app}/tokenize")
    page.get_by_label("Your text").fill(text)
    page.wait_for_url("**text_kept=*")
    page.wait_for_function("Object.keys(sessionStorage).some((key) => key.includes('-text-'))")
    page.reload()
    expect(page.get_by_label("Your text")).to_have_value(text)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_control_that_two_pages_share_shows_its_value_on_both(page, offline_app):
    visit(page, f"{offline_app}/tokenize?at=40")
    go(page, "Why")
    expect(page.get_by_role("slider", name="After step")).to_have_value("40")
    go(page, "Vectors")
    expect(page.get_by_role("combobox", name="tokenizer")).to_have_value("Trained here")
