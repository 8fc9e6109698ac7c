"""The app's embeds and saved pages in a frame. test_site.py has the site's."""

import tokenviz as tv
from tests.browser import embedding
from tests.browser.app import settle, visit
from tests.browser.files import serving_files
from tokenviz.corpora.examples import EXAMPLES


def test_the_apps_embed_code_opens_the_replay_at_the_step_on_screen(app, page):
    visit(page, f"{app}/?corpus=hug&step=1&figure_theme=dark")
    page.get_by_role("button", name="Next step").click()
    settle(page)
    frame = embedding.open_slide(page, embedding.copy_embed_code(page))
    embedding.check_replay(page, frame, 2)
    embedding.expect(frame.locator(".tvp")).to_have_css("color-scheme", "dark")


def test_the_apps_embed_of_why_adds_nothing_to_the_history(app, page):
    visit(page, f"{app}/why?word=unhappiness&tokenizer=story-bpe")
    embedding.check_why(page, embedding.open_slide(page, embedding.copy_embed_code(page)))


def test_saved_pages_fit_a_frame(page, tmp_path):
    run = tv.train(EXAMPLES["fable"].load(), merges=30)
    run.save_html(tmp_path / "replay.html", step=12)
    run.tokenizer.explain("the keeper").save_html(tmp_path / "why.html")
    with serving_files(tmp_path) as server:
        code = (
            f'<iframe src="{server.url}/%s" width=800 height=500 style="border:0;max-width:100%%">'
        )
        embedding.check_replay(page, embedding.open_slide(page, code % "replay.html"), 12)
        frame = embedding.open_slide(page, code % "why.html")
        embedding.check_is_whole(page, frame.locator("details[open] .tv-picture svg"))
