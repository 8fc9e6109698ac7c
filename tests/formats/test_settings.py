"""The settings beside a tokenizer, against transformers' AutoTokenizer."""

import json
import shutil
from pathlib import Path

import pytest

import tokenviz as tv
from tests.formats.comparing import CASES
from tests.formats.test_built import FAMILIES
from tests.real import real, real_file
from tokenviz.analysis.mismatch import compare_tokenizers, fingerprint
from tokenviz.api.read import TokenizerWarning, parse_tokenizer
from tokenviz.core.errors import FormatError
from tokenviz.formats.huggingface.export import to_json

TEXTS = ["Hello world", "It's 12345 naïve Otters.", "你好 world"]
MISTRAL = Path(pytest.importorskip("mistral_common").__file__).parent / "data/tokenizer.model.v1"
PAIR = ["vocab.json", "merges.txt"]
SMALL = {name: (CASES / "02-added-tokens-json" / name).read_bytes() for name in PAIR}


def auto_tokenizer(folder):
    from transformers import AutoTokenizer  # late, because the quick tests run without it

    return AutoTokenizer.from_pretrained(folder)


def folder_of(folder, name, files, family, **settings):
    for file in files:
        shutil.copy(MISTRAL if name == "mistral" else real_file(name, file), folder / file)
    settings["tokenizer_class"] = f"{family}Tokenizer"
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    return folder


def small(**files):
    written = {f"{name}.json": json.dumps(content).encode() for name, content in files.items()}
    return parse_tokenizer(SMALL | written)


THINK = {"50257": {"content": "<think>", "special": False, "normalized": False}}
ROWS = {
    "OPT": (
        ("roberta", PAIR, "GPT2"),
        {"add_bos_token": True, "bos_token": "</s>", "eos_token": "</s>", "unk_token": "</s>"},
        ("Hello world", True, [2, 31414, 232]),
    ),
    "Mistral": (
        ("mistral", ["tokenizer.model"], "Llama"),
        {"add_bos_token": True, "add_eos_token": False},
        ("Hello world", True, [1, 22557, 1526]),
    ),
    "Mistral, with no space in front": (
        ("mistral", ["tokenizer.model"], "Llama"),
        {"add_bos_token": False, "add_eos_token": True, "add_prefix_space": False},
        ("Hello world", True, [16230, 1526, 2]),
    ),
    "Mistral, not legacy": (
        ("mistral", ["tokenizer.model"], "Llama"),
        {"add_bos_token": True, "legacy": False},
        (" Hello</s>Hello</s> Hello", False, [22557, 2, 16230, 2, 22557]),
    ),
    "T5, whose class ignores legacy": (
        ("t5", ["spiece.model"], "T5"),
        {"legacy": False},
        ("</s>Hello", False, [1, 8774]),
    ),
    "T5": (("t5", ["spiece.model"], "T5"), {}, ("<extra_id_0>", False, [32099])),
    "a space in front": (
        ("roberta", ["tokenizer.json"], "Roberta"),
        {"add_prefix_space": True},
        ("12345", False, [17072, 1898]),
    ),
    "no lowercasing": (
        ("bert", ["tokenizer.json"], "Bert"),
        {"do_lower_case": False},
        ("Hello", False, [100]),
    ),
    "a token in the settings alone": (
        ("gpt2", ["tokenizer.json"], "GPT2"),
        {"added_tokens_decoder": THINK},
        ("<think>hi", False, [50257, 5303]),
    ),
    "special tokens without ids": (
        ("gpt2", PAIR, "GPT2"),
        {"additional_special_tokens": ["<b>", "<a>"], "pad_token": "<pad>"},
        ("<a><b><pad>", False, [50259, 50258, 50257]),
    ),
    "Qwen's class": (("gpt2", PAIR, "Qwen2"), {}, ("12", False, [16, 17])),
}


@pytest.mark.slow
@pytest.mark.parametrize("row", ROWS)
def test_ids_equal_transformers(row, tmp_path):
    files, settings, (text, special, ids) = ROWS[row]
    folder = folder_of(tmp_path, *files, **settings)
    ours, theirs = tv.load(folder), auto_tokenizer(folder)
    assert ours.encode(text, add_special_tokens=special).ids == ids
    for one in (text, *TEXTS):
        assert ours.encode(one, add_special_tokens=True).ids == theirs.encode(one), one
    assert ours.named_tokens.get("eos_token") == theirs.eos_token
    assert not ours.notes


@pytest.mark.slow
def test_legacy_false_beside_a_tokenizer_json(tmp_path):
    FAMILIES["Llama 2"]().save(str(tmp_path / "tokenizer.json"))
    folder = folder_of(tmp_path, "", [], "Llama", legacy=False)
    ours, theirs = tv.load(folder), auto_tokenizer(folder)
    for text in (" the</s>the</s> the", "<s>the", "the the"):
        assert ours.encode(text).ids == theirs.encode(text, add_special_tokens=False), text


def test_xlm_r_is_renumbered_as_in_its_tokenizer_json(tmp_path):
    ours = tv.load(folder_of(tmp_path, "xlm-r", ["sentencepiece.bpe.model"], "XLMRoberta"))
    for text in (*TEXTS, "<mask>", "\U000f0000"):
        expected = real("xlm-r").encode(text, add_special_tokens=True).ids
        assert ours.encode(text, add_special_tokens=True).ids == expected


def test_a_class_that_we_do_not_know_is_named(tmp_path):
    with pytest.warns(TokenizerWarning, match="doesn't know .* NovelTokenizer") as caught:
        tokenizer = tv.load(folder_of(tmp_path, "t5", ["spiece.model"], "Novel"))
    assert tokenizer.notes == (str(caught[0].message),)


@pytest.mark.parametrize("family", ["Albert", "XLNet", "BertJapanese", "RoFormer"])
def test_a_class_that_changes_the_text_first_is_refused(family, tmp_path):
    with pytest.raises(FormatError, match=f"{family}Tokenizer .* first, and tokenviz doesn't"):
        tv.load(folder_of(tmp_path, "t5", ["spiece.model"], family))


def test_a_file_that_models_renumber_is_refused_without_its_settings(tmp_path):
    file = Path(shutil.copy(real_file("t5", "spiece.model"), tmp_path / "sentencepiece.bpe.model"))
    with pytest.raises(FormatError, match="renumber"):
        tv.load(file)
    assert tv.load(file.rename(tmp_path / "mine.model")).encode("Hello").ids == [8774]


def with_language_tokens(folder, family, **settings):
    whisper = ["startoftranscript", "en", "zh", "translate", "transcribe", "notimestamps"]
    theirs = FAMILIES["ALBERT" if family.startswith("MBart") else "Llama 2"]()
    theirs.add_special_tokens(["<s>", "</s>", "<|endoftext|>", *(f"<|{w}|>" for w in whisper)])
    theirs.add_special_tokens(["eng_Latn", "fra_Latn", "en_XX", "ro_RO", "__eng__", "__fra__"])
    theirs.save(str(folder / "tokenizer.json"))
    return folder_of(folder, "", [], family, **settings)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("family", "settings"),
    [
        ("Nllb", {"src_lang": None}),
        ("Nllb", {"src_lang": "fra_Latn", "legacy_behaviour": True}),
        ("MBart", {}),
        ("MBart50", {"src_lang": "ro_RO"}),
        ("SeamlessM4T", {"src_lang": "fra"}),
        ("Whisper", {}),
        ("Whisper", {"language": "zh", "task": "translate", "predict_timestamps": True}),
    ],
)
def test_language_tokens_go_around_a_text_as_in_transformers(family, settings, tmp_path):
    folder = with_language_tokens(tmp_path, family, **settings)
    ours, theirs = tv.load(folder), auto_tokenizer(folder)
    labels = ours.encode("<s>", add_special_tokens=True).labels
    assert labels == theirs.convert_ids_to_tokens(theirs("<s>").input_ids)
    assert not ours.notes


def test_a_language_that_has_no_token_is_refused(tmp_path):
    with pytest.raises(FormatError, match="NllbTokenizer adds 'xyz'"):
        tv.load(with_language_tokens(tmp_path, "Nllb", src_lang="xyz"))


@pytest.mark.slow
def test_the_older_settings_files_equal_transformers():
    folder = CASES / "02-added-tokens-json"
    ours, theirs = tv.load(folder), auto_tokenizer(folder)
    ids = theirs.encode("the<|turn|> otter<|endoftext|>")
    assert ours.encode("the<|turn|> otter<|endoftext|>").ids == ids
    assert ours.decode(ids, skip_special_tokens=True) == "the otter"
    assert ours.named_tokens == theirs.special_tokens_map


def test_gaps_between_ids_are_kept_and_exported():
    listed = {"270": {"content": "<a>", "special": True}, "300": {"content": "<b>"}}
    tokenizer = small(tokenizer_config={"added_tokens_decoder": listed})
    for one in (tokenizer, parse_tokenizer({"tokenizer.json": to_json(tokenizer)})):
        assert one.encode("<b><a>").ids == [300, 270]


def test_a_settings_file_that_cannot_be_read_is_not_passed_over():
    with pytest.raises(FormatError, match="should be a JSON object"):
        parse_tokenizer(SMALL | {"added_tokens.json": b'// mine\n{"<a>": 266}'})
    with pytest.raises(FormatError, match="the id of '<a>' isn't an integer"):
        small(added_tokens={"<a>": "266"})
    assert small(config={"model": {"layers": 2}}).vocab_size == 266


@pytest.mark.slow
@pytest.mark.parametrize("style", ["Llama 2", "Mistral"])
def test_llamas_tokenizer_json_with_no_space_in_front(style, tmp_path):
    FAMILIES[style]().save(str(tmp_path / "tokenizer.json"))
    folder = folder_of(tmp_path, "", [], "Llama", add_prefix_space=False)
    ours, theirs = tv.load(folder), auto_tokenizer(folder)
    for text in TEXTS:
        assert ours.encode(text, add_special_tokens=True).ids == theirs.encode(text)


def test_an_id_that_is_taken_is_reported():
    tokenizer = small(added_tokens={"<a>": 5})
    assert tokenizer.encode("<a>%").ids == [266, 5]
    assert "give '<a>' the id 5" in tokenizer.notes[0]


def test_tokenizer_json_decides_the_template_and_a_conflict_is_reported():
    settings = b'{"add_bos_token": true, "bos_token": "<|endoftext|>"}'
    files = {"tokenizer.json": to_json(small()), "tokenizer_config.json": settings}
    tokenizer = parse_tokenizer(files)
    assert tokenizer.encode("the", add_special_tokens=True).ids == [258]
    assert "add_bos_token true" in tokenizer.notes[0]


def test_a_real_chat_template_and_named_tokens():
    theirs = auto_tokenizer(real_file("smollm2", "tokenizer_config.json").parent)
    assert real("smollm2").chat_template == theirs.chat_template
    assert real("smollm2").named_tokens == theirs.special_tokens_map
    assert real("gpt2").named_tokens["eos_token"] == "<|endoftext|>"


def test_diff_sees_added_tokens():
    comparison = compare_tokenizers(small(), small(added_tokens={"<a>": 266}))
    assert comparison.first_difference.text == "<a>"


def test_diff_sees_the_chat_template_and_the_end_token():
    base = {"eos_token": "<|endoftext|>", "extra_special_tokens": ["<e>"], "chat_template": "a b"}
    first = small(tokenizer_config=base)
    assert compare_tokenizers(first, small(tokenizer_config=base)).compatible
    for change, part, words in [
        ({"chat_template": "a c"}, "chat template", "differ at character 3"),
        ({"chat_template": None}, "chat template", "Only A has"),
        ({"eos_token": "<e>"}, "end token", "B has “<e>”"),
    ]:
        second = small(tokenizer_config=base | change)
        comparison = compare_tokenizers(first, second)
        assert comparison.verdict == f"Not compatible: they differ in their {part}."
        assert words in comparison.differences[part]
    exported = parse_tokenizer({"tokenizer.json": to_json(first)})
    comparison = compare_tokenizers(first, exported)
    assert comparison.compatible and "not compared" not in str(comparison)
    assert "not compared, because B was loaded without" in str(compare_tokenizers(first, small()))
    assert fingerprint(first) == fingerprint(exported)


def test_a_class_that_renumbers_the_ids_is_refused(tmp_path):
    with pytest.raises(FormatError, match="PegasusTokenizer renumbers the ids"):
        tv.load(folder_of(tmp_path, "t5", ["spiece.model"], "Pegasus"))
