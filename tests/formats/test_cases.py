"""The kinds of file that people bring, each with its right result."""

import re
from pathlib import Path

import pytest
import sentencepiece
from typer.testing import CliRunner

import tokenviz as tv
from tests.formats.comparing import CASES, awkward_texts
from tokenviz.api.read import TokenizerWarning
from tokenviz.cli import command
from tokenviz.cli.arguments import open_tokenizer
from tokenviz.core.errors import FormatError, InputError
from tokenviz.formats.read import belong_together
from tokenviz.formats.readers import READERS
from tokenviz.pretrained import CATALOGUE

pytestmark = pytest.mark.filterwarnings("ignore::tokenviz.api.read.TokenizerWarning")


@pytest.mark.parametrize(
    ("path", "text", "ids"),
    [
        ("01-older-sentencepiece/otter.model", "the otter", [3, 5, 4, 7]),
        ("02-added-tokens-json", "the<|turn|>", [258, 266]),
        ("02-added-tokens-json/merges.txt", "the<|turn|>", [258, 266]),
        ("07-prefixed-pair", "the otter", [258, 261, 265]),
        ("07-prefixed-pair/otter-vocab.json", "the otter", [258, 261, 265]),
        ("07-prefixed-pair/otter-merges.txt", "the otter", [258, 261, 265]),
        ("10-minbpe/otter.model", "otter", [256, 116, 257]),
        ("10-minbpe", "otter", [256, 116, 257]),
        ("11-cs336", " ot", [257]),
        ("11-cs336/merges.txt", " ot", [257]),
        ("13-gguf/tiny.gguf", "ott", [3, 1]),
        ("13-gguf", "ott", [3, 1]),
        ("16-json-options/bpe-prefix.json", "ott", [2, 1]),
        ("16-json-options/wordlevel.json", "otter eel", [1, 0]),
    ],
)
def test_the_right_ids(path, text, ids):
    tokenizer = tv.load(CASES / path)
    assert tokenizer.encode(text).ids == ids
    explanation = tokenizer.explain(text)
    assert explanation.ids == ids
    assert f"Ids: {ids}" in str(explanation)


def test_the_older_sentencepiece_model_agrees_with_its_library():
    path = CASES / "01-older-sentencepiece" / "otter.model"
    ours, theirs = tv.load(path), sentencepiece.SentencePieceProcessor(model_file=str(path))
    for text in awkward_texts(50):
        assert ours.encode(text).ids == theirs.encode(text)


@pytest.mark.parametrize("path", ["09-codes/otter.codes", "09-codes/fastbpe"])
def test_codes(path):
    with pytest.warns(TokenizerWarning, match="the ids are tokenviz's own"):
        assert tv.load(CASES / path).encode("otter").labels == ["ott", "er</w>"]


@pytest.mark.parametrize("path", ["12-sentencepiece-vocab", "12-sentencepiece-vocab/otter.vocab"])
def test_a_vocab_listing_points_to_the_model(path):
    with pytest.raises(FormatError, match=r"Choose the \.model file beside it"):
        tv.load(CASES / path)


def test_the_terminal_takes_a_pattern_and_prints_notes(capsys):
    path = str(CASES / "08-tiktoken-no-pattern" / "own.tiktoken")
    with pytest.raises(InputError, match="add --pattern gpt2"):
        open_tokenizer(path)
    assert open_tokenizer(path, pattern="gpt2").encode("otter").ids == [256, 116, 257]
    open_tokenizer(str(CASES / "11-cs336"))
    assert "GPT-2's pattern is used" in capsys.readouterr().err


def test_each_command_takes_a_pattern():
    ranks = str(CASES / "08-tiktoken-no-pattern" / "own.tiktoken")
    other, corpus = str(CASES / "07-prefixed-pair"), str(CASES / "09-codes" / "otter.codes")

    def output(*arguments):
        arguments = [*arguments, "--pattern", "gpt2"]
        return CliRunner().invoke(command, arguments, catch_exceptions=False).stdout

    assert "256 116 257" in output("encode", ranks, "otter")
    assert "Not compatible" in output("diff", ranks, other)
    assert "own.tiktoken" in output("survey", corpus, ranks, other, "--json")
    assert "own.tiktoken" in output("languages", ranks, other, "--language", "German", "--json")


def test_a_file_with_its_own_name_ignores_another_models_settings(tmp_path):
    (tmp_path / "added_tokens.json").write_text('{"otter": 500}')
    trained = tv.train("otter", "bpe", merges=1).tokenizer
    for name, size in (("mine.json", trained.vocab_size), ("tokenizer.json", 501)):
        trained.save(tmp_path / name)
        assert tv.load(tmp_path / name).vocab_size == size


@pytest.mark.parametrize(
    ("kept", "new", "together"),
    [
        (["vocab.json"], ["merges.txt"], True),
        (["merges.txt", "added_tokens.json"], ["vocab.json"], True),
        (["vocab.json", "merges.txt"], ["tokenizer_config.json"], True),
        (["tokenizer_config.json"], ["wordlevel.json"], True),
        (["vocab.json", "merges.txt"], ["otter-merges.txt"], False),
        (["vocab.json"], ["otter-vocab.json"], False),
        (["wordlevel.json", "tokenizer_config.json"], ["bpe-prefix.json"], False),
        (["wordlevel.json"], ["merges.txt"], False),
        (["wordlevel.json"], ["otter.vocab"], False),
        ([], ["vocab.json"], False),
    ],
)
def test_which_uploads_belong_together(kept, new, together):
    def files(names):
        return {name: min(CASES.glob(f"*/{name}")).read_bytes() for name in names}

    assert belong_together(files(kept), files(new)) is together


def test_the_docs_list_every_format_and_catalogue_entry():
    page = (Path(__file__).parents[2] / "docs" / "tokenizers.md").read_text("utf-8")

    def first_column(heading):
        table = re.search(r"(?m)(^\|.*\n)+", page.partition(f"## {heading}\n")[2])[0]
        return [row.split("|")[1].strip().replace("`", "") for row in table.splitlines()[2:]]

    assert first_column("Formats") == [reader.title for reader in READERS]
    assert first_column("The catalogue") == list(CATALOGUE)
