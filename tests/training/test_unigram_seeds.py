"""Unigram's seeds must fit new text, in any script and at any vocabulary size."""

import io
import sysconfig
from pathlib import Path

import pytest
import sentencepiece

import tokenviz as tv
from tokenviz.core.limits import Limit
from tokenviz.training.events import StopReason
from tokenviz.training.unigram import seeds

SIZES = {
    "zho_Hans": (3000, 6000, 30_000),
    "jpn_Jpan": (2200, 4000, 30_000),
    "tha_Thai": (600, 2000, 60_000),
    "code": (800, 2000, 30_000),
}


def lines_of(text):
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def training_and_held_out(data_dir, name):
    if name != "code":
        paths = (data_dir / "flores" / part / f"{name}.{part}" for part in ("dev", "devtest"))
        return [lines_of(path.read_text(encoding="utf-8")) for path in paths]
    modules = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    texts = [path.read_text(encoding="utf-8")[:5000] for path in modules]
    return lines_of("\n".join(texts[::2])), lines_of("\n".join(texts[1::2]))


def sentencepiece_count(lines, held_out, size):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        vocab_size=size,
        hard_vocab_limit=False,
        byte_fallback=True,
        character_coverage=1.0,
        normalization_rule_name="identity",
        num_threads=1,
        minloglevel=2,
    )
    return len(sentencepiece.SentencePieceProcessor(model_proto=model.getvalue()).encode(held_out))


@pytest.mark.parametrize("name", SIZES)
def test_held_out_counts_are_near_sentencepieces_and_fall_as_the_size_grows(data_dir, name):
    lines, held_out_lines = training_and_held_out(data_dir, name)
    held_out, counts = " ".join(held_out_lines), []
    for size in SIZES[name]:
        run = tv.train(" ".join(lines), "unigram", vocab_size=size)
        counts.append(len(run.tokenizer.encode(held_out)))
        ratio = counts[-1] / sentencepiece_count(lines, held_out, size)
        print(f"{name}, {size:,} asked, {run.vocab_sizes[-1]:,} learned: {ratio:.3f}")
        assert ratio <= 1.03
    assert counts == sorted(counts, reverse=True)
    assert run.stop_reason is StopReason.FEW_PIECES


def test_held_out_counts_are_near_sentencepieces_for_a_tiny_vocabulary_from_two_files():
    def code(*modules):
        library = Path(sysconfig.get_path("stdlib"))
        texts = ((library / f"{name}.py").read_text(encoding="utf-8") for name in modules)
        return lines_of("\n".join(texts))

    lines, held_out = code("argparse", "difflib"), " ".join(code("optparse", "textwrap"))
    run = tv.train(" ".join(lines), "unigram", vocab_size=600)
    ratio = len(run.tokenizer.encode(held_out)) / sentencepiece_count(lines, held_out, 600)
    print(f"two modules, 600 asked: {ratio:.3f}")
    assert ratio <= 1.03
    assert run.vocab_sizes[-2] - 257 == 660  # as in SentencePiece, 1.1 times the whole vocabulary


def test_a_short_text_without_spaces_is_not_memorised(data_dir):
    text = "".join(training_and_held_out(data_dir, "zho_Hans")[0])[:1500]
    run = tv.train(text, "unigram", vocab_size=3000, pre_tokenizer="none")
    longer = [piece.data.decode() for piece in run.pieces[257 + len(set(text)) :]]
    assert longer and all(text.count(piece) > 1 for piece in longer)
    assert run.stop_reason is StopReason.FEW_PIECES


def test_a_seed_that_mixes_letters_and_symbols_must_be_frequent():
    filler = {str(number): 1 for number in range(2000)}
    words = {"it's": seeds.MIXED_SEED_COUNT, "f(x)": seeds.MIXED_SEED_COUNT - 1, "ดีมาก": 2}
    run = tv.train({**filler, **words}, "unigram", vocab_size=400)
    labels = {piece.label for piece in run.start.pieces}
    assert {"·it's", "·ดีมาก"} <= labels and "·f(x)" not in labels


def test_the_number_of_seeds_is_bounded(novels, monkeypatch):
    monkeypatch.setattr(seeds, "FEWEST_KEPT", 1000)
    run = tv.train(novels[:30_000], "unigram", vocab_size=140, byte_fallback=False)
    assert sum(len(piece.data.decode()) > 1 for piece in run.start.pieces[1:]) == 10 * 139


def test_too_much_distinct_text_is_refused_with_advice(monkeypatch):
    monkeypatch.setattr("tokenviz.core.limits.UNIGRAM_CORPUS", Limit("words", 100, "characters"))
    assert tv.train("the cat " * 50, "unigram", vocab_size=270).steps
    with pytest.raises(tv.TokenvizError, match=r"100 characters.* 400 .*Train on a sample"):
        tv.Training("the cat " * 50, "unigram", vocab_size=270, pre_tokenizer="none")
