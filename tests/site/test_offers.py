"""The site offers only what it can do. The app still offers all of it."""

import pytest

from tests.pages.visitor import FakeHost, Visitor
from tests.real import real
from tokenviz.pages.session import Session
from tokenviz.pages.shared.controls import Button, Text, Upload
from tokenviz.screen.screen import Action, Screen
from tokenviz.site.browser.host import SiteHost


def in_the_app_and_on_the_site(link):
    app, site = FakeHost(gpt2=real("gpt2")), SiteHost(None, {})
    site.load = app.load
    return Visitor(link, app), Visitor(link, site)


@pytest.mark.parametrize(
    ("link", "kept", "left_out"),
    [
        ("/train?corpus=files", "CSV", ["Excel", "Parquet", "PDF", "Word", "SRT"]),
        ("/languages?source=upload", "CSV", ["Excel", "Parquet", "gettext", "subtitle"]),
        ('/why?tokenizers=["upload"]', "tokenizer.json", ["SentencePiece", "GGUF"]),
    ],
)
def test_an_uploader_lists_only_the_formats_that_can_be_read(link, kept, left_out):
    app, site = (one.blocks(Upload)[0].help for one in in_the_app_and_on_the_site(link))
    assert kept in site
    assert [name for name in left_out if name in app and name not in site] == left_out


def test_your_own_split_is_not_sent_to_a_model_that_cannot_run():
    link = '/why?tokenizers=["gpt2"]&show=not&word=sunflower&split=sun|fl|ow|er'
    app, site = ([b.key for b in one.blocks(Button)] for one in in_the_app_and_on_the_site(link))
    assert "effects" in app and "effects" not in site


@pytest.mark.parametrize("effect", ["prompt", "split", "undertrained"])
def test_effects_takes_no_text_that_it_cannot_measure(effect):
    boxes = Visitor(f"/effects?effect={effect}", SiteHost(None, {})).blocks(Text)
    assert boxes and all(box.disabled for box in boxes)


@pytest.mark.parametrize("page", ["tokenize", "why", "languages"])
def test_an_opening_example_offers_no_format_that_only_the_build_can_save(page):
    host = SiteHost(None, {})
    session = Session(host)
    session.open(page)
    html = Screen(session, host).draw(Action("draw"))["html"]
    assert "Save" in html and "PNG" not in html
