"""Chat templates and named tokens, in the folders that we and transformers save."""

from dataclasses import replace

import pytest

import tokenviz as tv
from tests.real import real
from tokenviz.api.read import parse_tokenizer
from tokenviz.core.errors import InputError

TEMPLATES = {"default": "{{ messages[0].content + eos_token }}", "tool_use": "{{ image_token }}"}
NAMED = {"eos_token": "<e>", "image_token": "<i>"}
TRAINED = tv.train("hug hug pug", "bpe", merges=2, special_tokens=["<e>", "<i>"]).tokenizer
CHATTY = replace(TRAINED, named_tokens=NAMED, chat_templates=TEMPLATES)
HUG = [{"role": "user", "content": "hug 12 pugs"}]


def in_transformers(folder):
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(folder)


@pytest.mark.parametrize("name", ["mine.json", "tokenizer.json", "", "new/model-0.5B"])
def test_they_survive_saving_and_loading(name, tmp_path):
    for tokenizer in (CHATTY, TRAINED):  # the second must not inherit from the first
        tokenizer.save(tmp_path / name)
        loaded = tv.load(tmp_path / name)
        assert loaded.named_tokens == tokenizer.named_tokens
        assert loaded.chat_templates == tokenizer.chat_templates
        assert (loaded.model, loaded.pipeline) == (tokenizer.model, tokenizer.pipeline)


@pytest.mark.slow
@pytest.mark.parametrize("name", [None, "smollm2", "bert"])
def test_transformers_loads_a_saved_folder(name, tmp_path):
    ours = real(name) if name else CHATTY
    ours.save(tmp_path)
    theirs = in_transformers(tmp_path)
    assert theirs.special_tokens_map == ours.named_tokens
    text = "Hug 2024 pugs , <e>[MASK]<|im_end|>"
    assert theirs.encode(text) == ours.encode(text, add_special_tokens=True).ids
    for tools in (None, []) if ours.chat_templates else ():
        expected = theirs.apply_chat_template(HUG, tools=tools)["input_ids"]
        assert ours.encode_chat(HUG, False, tools=tools).ids == expected


@pytest.mark.slow
def test_additional_templates_are_read_from_a_folder_and_from_an_upload(tmp_path):
    CHATTY.save(tmp_path / "ours")
    in_transformers(tmp_path / "ours").save_pretrained(tmp_path / "theirs")
    assert (tmp_path / "theirs/additional_chat_templates/tool_use.jinja").is_file()
    assert tv.load(tmp_path / "theirs").chat_templates == TEMPLATES
    uploaded = {path.name: path.read_bytes() for path in (tmp_path / "theirs").rglob("*.*")}
    assert parse_tokenizer(uploaded).chat_templates == TEMPLATES


def test_a_named_token_that_is_not_matched_in_text_stays_so(tmp_path):
    unmatched = replace(CHATTY, pipeline=replace(CHATTY.pipeline, added_tokens=()))
    unmatched.save(tmp_path)
    assert tv.load(tmp_path).encode("hug<e>").ids == unmatched.encode("hug<e>").ids


@pytest.mark.parametrize("name", ["tokenizer_config.json", "chat_template.jinja"])
def test_another_models_settings_are_neither_replaced_nor_mixed_in(name, tmp_path):
    (tmp_path / name).write_text("{}")
    with pytest.raises(InputError, match=name):
        CHATTY.save(tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "{}")]
