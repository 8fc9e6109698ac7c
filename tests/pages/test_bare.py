import pytest

from tests.pages.visitor import Visitor
from tokenviz.pages import PAGES
from tokenviz.pages.shared.bare import without_setup
from tokenviz.pages.shared.blocks import Columns, Group, Heading, Note, Problem, View
from tokenviz.pages.shared.controls import Text, Toggle
from tokenviz.pages.shared.page import page_named
from tokenviz.pages.shared.player import Player


def bare(link):
    visitor = Visitor(link)
    visitor.session.screen = visitor.session.bare_screen
    return visitor


def keys(visitor):
    return {getattr(block, "key", None) for block in visitor.blocks()}


@pytest.mark.parametrize("name", [name for name in PAGES if page_named(name).setup])
def test_a_bare_page_keeps_its_pictures_and_loses_its_setup(name):
    whole, setup = Visitor(f"/{name}"), set(page_named(name).setup)
    assert setup & keys(whole)
    shown = bare(f"/{name}")
    assert not keys(shown) & {*setup, "tokenizer", "tokenizers", "corpus", "save"}
    assert not shown.blocks(Heading)
    pictures = [[block.key for block in one.blocks(View | Player)] for one in (shown, whole)]
    assert pictures[0] == pictures[1] != []


def test_a_bare_page_still_says_why_a_tokenizer_is_missing():
    (problem,) = bare("/why?tokenizer=gpt2").blocks(Problem)
    assert "gpt2 hasn't been downloaded" in problem.text


def test_an_emptied_column_gives_up_its_width():
    box, note, switch = Text("text", "Text", ""), Note("Hello."), Toggle("on", "On", True)
    assert list(without_setup([Columns([box, Group([switch])], [3, 2])], ["on"])) == [box]
    three = Columns([box, switch, note], [3, 2, 1])
    assert list(without_setup([three], ["on"])) == [Columns([box, note], [3, 1])]
