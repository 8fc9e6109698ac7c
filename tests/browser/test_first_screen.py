"""What someone sees who opens the app for the first time."""

import pytest

from tests.browser.app import settle, visit
from tests.browser.test_train_page import press, slider

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)

# Each algorithm counts as one. The tokens, candidates and defined terms are the picture.
CONTROLS = (
    ":is(a, button, input, select, textarea, summary):visible"
    ":not(.tvp-body *, .tvp-sentence *, [data-testid=stSelectbox] button)"
)


def test_few_controls_are_in_view_and_the_rest_are_one_step_away(page, offline_app):
    visit(page, offline_app)
    main = page.get_by_test_id("stMain")
    expect(main.get_by_text("small pieces called tokens")).to_be_in_viewport()
    expect(slider(page)).to_be_visible()
    controls = main.locator(CONTROLS).evaluate_all(
        "all => all.map(one => one.ariaLabel || one.textContent)"
    )
    assert "Play" in controls
    assert len(controls) <= 15, controls
    expect(page.locator(".tvp-vocabulary .tv-chip")).to_have_count(0)
    expect(page.get_by_test_id("stTopNavLink")).to_have_text(
        ["Train", "Tokenize", "Why", "Languages", "Tour"]
    )

    press(page, "Tools")
    for label in ("Speed", "Find a token", "Last step"):
        expect(page.get_by_label(label)).to_be_in_viewport()
    expect(page.get_by_role("switch", name="Code")).to_be_in_viewport()
    press(page, "More")
    expect(page.get_by_text("Compare", exact=True)).to_be_in_viewport()
    expect(page.get_by_role("button", name="Check my merges")).to_be_in_viewport()
    page.keyboard.press("Escape")
    press(page, "Take the five-minute Tour")
    page.wait_for_url("**/tour*")


def test_play_pressed_straight_after_typing_plays_the_typed_name(page, offline_app):
    visit(page, offline_app)
    expect(slider(page)).to_be_visible()
    # Both in one task, so that Play is certainly pressed before the server has the name.
    page.get_by_role("textbox", name="Sample text").evaluate(
        """(box, play) => {
            box.value = "Katherine";
            box.dispatchEvent(new Event("input"));
            play.click();
        }""",
        page.get_by_role("button", name="Play").element_handle(),
    )
    expect(page.locator(".tvp-sample .tvp-body")).to_have_text("Katherine")
    settle(page)
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
