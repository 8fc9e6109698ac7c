from urllib.parse import urlencode

import pytest

from tests.pages.visitor import Visitor
from tokenviz.pages import PAGES
from tokenviz.pages.shared.blocks import Change, Chart, Download, Heading, Menu, View
from tokenviz.pages.shared.controls import Button, Upload
from tokenviz.pages.shared.embed import EmbedCode
from tokenviz.pages.shared.page import page_named
from tokenviz.pages.shared.player import Player

WITH_SAVE = ["train", "tokenize", "why", "languages"]
STORY = b"the otter and the other otter"


def embedded(link):
    visitor = Visitor(link)
    visitor.session.is_embed = True
    return visitor


@pytest.mark.parametrize("name", WITH_SAVE)
def test_save_offers_embed_code_in_the_chosen_colours(name):
    visitor = Visitor(f"/{name}")
    assert visitor.blocks(EmbedCode) == [EmbedCode("light")]
    visitor.set("figure_theme", "dark")
    assert visitor.blocks(EmbedCode) == [EmbedCode("dark")]


@pytest.mark.parametrize("link", ["/?corpus=files", "/?compare=true&b_corpus=files"])
def test_an_uploaded_corpus_is_said_not_to_travel(link):
    visitor = Visitor(link)
    (upload,) = visitor.blocks(Upload)
    visitor.upload(upload.key, {"story.txt": STORY})
    assert visitor.blocks(Player)
    assert not visitor.blocks(EmbedCode)
    assert "an uploaded file can't travel" in visitor.text


def test_an_uploaded_tokenizer_is_said_not_to_travel():
    saved = Visitor("/?corpus=hug").download("tokenizer.json")
    visitor = Visitor("/why?tokenizer=upload&word=hugs")
    visitor.upload("tokenizer_files", {"tokenizer.json": saved})
    assert not visitor.blocks(EmbedCode)
    assert "an uploaded file can't travel" in visitor.text


def test_a_text_travels_until_it_is_too_long_for_a_link():
    visitor = Visitor(f"/tokenize?{urlencode({'text': 'upload'})}")
    assert visitor.blocks(EmbedCode)
    visitor.set("text", "otter " * 700)
    assert not visitor.blocks(EmbedCode)
    assert "too long to travel" in visitor.text


@pytest.mark.parametrize("name", [name for name in PAGES if page_named(name).not_embedded])
def test_an_embed_loses_the_blocks_that_its_page_names(name):
    def keys(visitor):
        return {getattr(block, "key", None) for block in visitor.blocks()}

    named = set(page_named(name).not_embedded)
    assert named & keys(Visitor(f"/{name}"))
    assert not named & keys(embedded(f"/{name}"))


@pytest.mark.parametrize("link", [*(f"/{name}" for name in WITH_SAVE), "/why?show=history"])
def test_an_embed_has_its_picture_and_no_way_to_another_page(link):
    visitor = embedded(link)
    assert visitor.blocks(View | Player)
    assert not visitor.blocks(Heading | Menu | Download | Chart)
    assert not any(button.change.page for button in visitor.blocks(Button))
    assert not any(player.on_token for player in visitor.blocks(Player))
    assert not any(view.on_click for view in visitor.blocks(View))
    before = visitor.link
    visitor.session.apply(Change({"word": "otter"}, page="effects"))
    assert visitor.link == before


def test_an_embed_names_its_one_tokenizer_and_step():
    assert "Tokenizer: Trained here, after step 3" in embedded("/why?at=3").text
