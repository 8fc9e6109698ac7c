"""On every page, a link reopens exactly the state that it was made from."""

from dataclasses import fields, is_dataclass
from typing import get_args
from urllib.parse import urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import inspect

from tests.compatibility.links import PARAMETERS
from tests.pages.visitor import FakeHost, Visitor
from tokenviz.pages import PAGES
from tokenviz.pages.shared.blocks import Change
from tokenviz.pages.shared.page import page_named
from tokenviz.pages.shared.state import parameters

WORDS = ["trained", "gpt2", "story-bpe", "upload", "eng", "tha", "null", "1", '"a"', " a&b=c "]


def values(kind):
    """Values that fit a field's type."""
    match kind:
        case inspect.BoolType():
            return st.booleans()
        case inspect.NoneType():
            return st.none()
        case inspect.IntType():
            return st.integers(kind.ge or 0, kind.le or (kind.lt or 1000) - 1)
        case inspect.FloatType():
            return st.floats(kind.ge or 0, kind.le or 1000)
        case inspect.StrType(pattern=str(pattern)):
            return st.from_regex(pattern)
        case inspect.StrType():
            return st.sampled_from(WORDS) | st.text(min_size=kind.min_length or 0, max_size=8)
        case inspect.LiteralType():
            return st.sampled_from(kind.values)
        case inspect.EnumType():
            return st.sampled_from(kind.cls)
        case inspect.UnionType():
            return st.one_of(*map(values, kind.types))
        case inspect.VarTupleType() | inspect.ListType():
            return st.lists(values(kind.item_type), max_size=3)
        case inspect.TupleType():
            return st.tuples(*map(values, kind.item_types))
        case inspect.DictType():
            return st.dictionaries(values(kind.key_type), values(kind.value_type), max_size=2)
        case inspect.AnyType():
            return st.integers(0, 50)
        case inspect.NamedTupleType():
            return st.tuples(*(values(field.type) for field in kind.fields))
        case inspect.BytesType():
            return st.binary(max_size=4)
    raise TypeError(kind)


def choices(record, prefix=""):
    found = {}
    for field in fields(record):
        if "prefix" in field.metadata:
            inner = next(kind for kind in (field.type, *get_args(field.type)) if is_dataclass(kind))
            found |= choices(inner, prefix + field.metadata["prefix"])
        else:
            found[prefix + field.name] = values(inspect.type_info(field.type))
    return found


def changes(page):
    state = page_named(page).state_type
    return st.fixed_dictionaries({}, optional=choices(state)).map(Change)


@pytest.mark.parametrize("page", PAGES)
@given(data=st.data())
def test_state_to_url_to_state_is_unchanged(page, data):
    # The sender has downloaded tokenizers that the others haven't, so their defaults differ.
    sender = Visitor(f"/{page}", FakeHost(**dict.fromkeys(["gpt2", "bert", "t5", "xlm-r"])))
    sender.session.apply(data.draw(changes(page)))
    state, link = sender.state, sender.link
    assert Visitor(link).state == state
    assert Visitor(link).link == link

    sender.session.apply(data.draw(changes(page)))
    sender.visit(link)  # the Back button
    assert sender.state == state


def test_back_restores_a_choice_that_a_later_one_hides():
    visitor = Visitor("/why?" + urlencode({"changes": '[["add_entry",[],0]]'}))
    state, link = visitor.state, visitor.link
    visitor.session.apply(Change({"changed": "bert"}))  # changes for another tokenizer are hidden
    visitor.visit(link)
    assert state.changes and visitor.state == state


def test_back_to_one_pages_default_leaves_the_other_pages_their_own():
    visitor = Visitor("/train?text=otter")
    visitor.visit("/train?step=0")
    visitor.go("tokenize")
    assert visitor.state.text == Visitor("/tokenize").state.text != ""


def test_a_reload_on_a_page_that_shows_one_tokenizer_keeps_the_whole_list():
    before = Visitor("/tokenize?" + urlencode({"tokenizers": '["story-unigram","trained"]'}))
    before.go("why")
    after = Visitor(before.link)
    after.session.recall(before.session.packed(before.session.choices))
    after.go("tokenize")
    assert after.state.selection.tokenizers == ("story-unigram", "trained")


@pytest.mark.parametrize("page", PAGES)
@settings(max_examples=25)
@given(data=st.data())
def test_choices_from_before_a_reload_never_change_the_open_page(page, data):
    before, after = Visitor(f"/{page}").session, Visitor(f"/{page}")
    before.apply(data.draw(changes(page)))
    after.session.apply(data.draw(changes(page)))
    state = after.state
    after.session.recall(before.packed(before.choices))
    assert after.state == state


@pytest.mark.parametrize("page", PARAMETERS)
def test_each_released_parameter_still_has_its_effect(page):
    def opened(url):
        visitor = Visitor(f"/{page}")
        visitor.session.open(page, url)
        assert list(visitor.session.link_problems.children) == []
        return {one.name: one.text for one in parameters(visitor.state)}

    released = dict(PARAMETERS[page])
    if page == "vocabulary":
        del released["at"]  # its links carried the step, but it always showed the last one
    # A pasted text counts only when it is the corpus, and a mix's weights only when it isn't.
    as_given, with_text = (
        opened(released),
        opened(released | {"corpus": "text", "b_corpus": "text"}),
    )
    for name, text in released.items():
        assert text in (as_given.get(name), with_text.get(name)), name


def test_an_invalid_value_is_named_until_the_user_acts():
    visitor = Visitor("/tokenize?view=sideways&text=hi")
    assert "“view”" in visitor.problems[0]
    assert visitor.state.text == "hi"
    visitor.set("View", "chips")
    assert visitor.problems == []


def test_a_default_in_a_link_stays_a_default():
    visitor = Visitor(Visitor("/tokenize").link)
    assert "tokenizers" in visitor.session.url()
    assert visitor.session.choices == {}


def test_a_long_text_stays_in_its_tab_and_is_never_replaced_by_the_default():
    text = "a long text " * 400
    sender = Visitor("/tokenize")
    sender.set("Your text", text)
    link = sender.link
    assert len(link) < 200
    sender.set("Your text", "short")
    sender.visit(link)
    assert sender.state.text == text

    elsewhere = Visitor(link)
    assert elsewhere.state.text == ""
    assert "paste it again" in elsewhere.problems[0]


def test_a_link_leaves_out_a_pasted_text_that_is_not_in_use():
    visitor = Visitor("/tokenize?corpus=text&pasted=secret")
    assert "secret" in visitor.link
    visitor.set("Tokenizers", ["story-bpe"])
    assert "secret" not in visitor.link
