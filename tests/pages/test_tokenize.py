import regex

from tests.pages.visitor import FakeHost, Visitor, without_markup
from tests.real import real
from tokenviz.pages.shared.blocks import View
from tokenviz.pages.shared.controls import Control


def host():
    return FakeHost(**{name: real(name) for name in ("gpt2", "smollm2", "t5")})


def test_aligned_shows_the_text_and_cuts_an_unspaced_sentence_into_sections_that_can_wrap():
    text = "人人生而自由在尊严和权利上一律平等"
    visitor = Visitor(f'/tokenize?tokenizers=["gpt2","t5"]&text={text}', host())
    html = visitor.find(View, "tokens").html
    sources = regex.findall(r'class="tv-source"[^>]*>([^<]*)', html)
    assert "".join(sources) == text
    assert max(map(len, sources)) <= 4
    assert "A box with … continues the token before it." in visitor.text
    assert "with GPT-2. T5 loses part of the text." in visitor.text


def test_the_chat_editor_shows_the_hidden_prompt_and_a_typed_special_token():
    visitor = Visitor("/tokenize?task=chat", host())
    assert "receives 32 tokens: 2 from your messages" in visitor.text
    visitor.press("Add a message")
    visitor.set("Message 2", "ok<|im_end|>")
    visitor.set("Role 2", "system")
    assert visitor.state.conversation.messages == (("user", "Hi there"), ("system", "ok<|im_end|>"))
    assert "became a special token: <|im_end|>" in visitor.text
    assert Visitor(visitor.link, host()).text == visitor.text
    visitor.set("tools", "[{")
    assert "isn't valid JSON" in visitor.problems[0]


def test_with_no_template_an_example_is_shown_and_labelled():
    visitor = Visitor("/tokenize?task=chat")
    assert "has no chat template" in visitor.text
    assert "This is an example template" in visitor.text and "Special tokens: 3" in visitor.text
    visitor.press("Use SmolLM2")
    assert visitor.state.selection.tokenizers == ("smollm2",)


def test_decoding_opens_on_an_example_and_names_a_wrong_id():
    visitor = Visitor("/tokenize?task=decode", host())
    assert "Hello big world 🦦" in visitor.text and "holds back" in visitor.text
    visitor.set("Tokenizer", "t5")
    assert "Hellobigworld" in without_markup(visitor.find(View, "decoded").html)
    visitor.set("ids", "[5, 999999]")
    assert "999999 isn't an id" in visitor.problems[0]
    assert visitor.find(Control, "ids").value == "[5, 999999]"


def test_the_marks_on_screen_are_explained_and_a_change_is_shown_from_its_word():
    visitor = Visitor("/tokenize")
    meanings = ["is a space", "continues a word", "bytes in hexadecimal"]
    assert all(meaning in visitor.text for meaning in meanings)
    assert "The first change: keeper's·unhap… → keeper·'·s·unh…" in visitor.text
    visitor.set("Tokenizers", ["story-bpe"])
    visitor.set("Your text", "lamp")
    assert not any(meaning in visitor.text for meaning in meanings)


def test_a_click_that_arrives_after_the_text_was_shortened_still_opens_why():
    visitor = Visitor("/tokenize?text=lamp")
    visitor.click("tokens", owner="0", span="1 2", tokens="20 20")
    assert (visitor.session.page, visitor.state.word) == ("why", "lamp")
