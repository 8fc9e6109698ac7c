"""Other libraries' tokenizer objects give their own ids, as they are now."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import sentencepiece
import tiktoken
import tokenizers
from tiktoken_ext.openai_public import r50k_pat_str

import tokenviz as tv
from tests.formats.comparing import assert_same_ids, awkward_texts
from tests.real import real, real_file, reference
from tokenviz import lessons, vectors
from tokenviz.api.read import TokenizerWarning
from tokenviz.core.tokens import Kind
from tokenviz.explain.sampling import sample
from tokenviz.pretrained import CATALOGUE

MISTRAL = Path(pytest.importorskip("mistral_common").__file__).parent / "data/tokenizer.model.v1"
TEXTS = [*awkward_texts(150), "say tokenviz<new> now", "<|endoftext|> and </s>"]
STORY = "the cat sat on the mat, and the rat ran.\n" * 30


def auto_tokenizer(repo):
    from transformers import AutoTokenizer  # late, because the quick tests run without it

    return AutoTokenizer.from_pretrained(repo)


def small():
    theirs = tokenizers.ByteLevelBPETokenizer()
    theirs.train_from_iterator([STORY], vocab_size=270, show_progress=False)
    return theirs


@pytest.mark.parametrize("name", ["bert", "t5", "smollm2"])
def test_a_transformers_tokenizer_gives_its_own_ids_after_it_was_changed(name):
    real(name)
    theirs = auto_tokenizer(CATALOGUE[name].repo)
    theirs.add_tokens(["tokenviz"])
    theirs.add_special_tokens({"eos_token": "<new>"})
    theirs.chat_template = "{% for m in messages %}{{ m.content }}{{ eos_token }}{% endfor %}"
    ours = tv.load(theirs)
    for text in TEXTS:
        assert ours.encode(text, add_special_tokens=True).ids == theirs.encode(text), ascii(text)
    chat = [{"role": "user", "content": "Hi, tokenviz"}]
    assert ours.encode_chat(chat).ids == theirs.apply_chat_template(chat)["input_ids"]
    assert ours.vocab_size == len(theirs)


def test_a_tokenizers_object_gives_its_own_ids_and_later_changes_leave_the_copy_alone():
    theirs = tokenizers.Tokenizer.from_str(reference("t5").to_str())
    before = tv.load(theirs)
    theirs.add_tokens(["tokenviz"])
    theirs.normalizer = tokenizers.normalizers.Lowercase()
    assert_same_ids(tv.load(theirs), theirs, [*TEXTS, "-" * 13])
    assert_same_ids(before, reference("t5"), TEXTS)


def test_a_tiktoken_encoding_gives_its_own_ids():
    ranks = {p.data: i for i, p in enumerate(real("gpt2").pieces) if p.kind is Kind.PLAIN}
    special = {"<|endoftext|>": 50256, "<new>": 50300}
    theirs = tiktoken.Encoding(
        "mine", pat_str=r50k_pat_str, mergeable_ranks=ranks, special_tokens=special
    )
    ours = tv.load(theirs)
    for text in TEXTS:
        assert ours.encode(text).ids == theirs.encode(text, allowed_special="all"), ascii(text)
    assert (ours.name, ours.vocab_size) == ("mine", theirs.n_vocab)


@pytest.mark.parametrize("add_bos", [False, True])
def test_a_sentencepiece_processor_gives_its_own_ids(add_bos):
    theirs = sentencepiece.SentencePieceProcessor(model_file=str(MISTRAL), add_bos=add_bos)
    ours = tv.load(theirs)
    for text in TEXTS:
        assert ours.encode(text, add_special_tokens=True).ids == theirs.encode(text), ascii(text)


def test_a_unigram_processor_gives_its_own_ids():
    theirs = sentencepiece.SentencePieceProcessor(model_file=str(real_file("t5", "spiece.model")))
    ours = tv.load(theirs)
    assert [ours.encode(text).ids for text in TEXTS] == theirs.encode(TEXTS)


def test_every_function_that_takes_a_tokenizer_takes_an_object():
    theirs = small()
    ours, ids = tv.load(theirs), theirs.encode("the cat").ids
    assert ours.encode("the cat").ids == sample(theirs, "the cat", dropout=0).ids == ids
    assert tv.compare_tokenizers(theirs, ours).compatible
    texts = {"English": "the cat", "French": "le chat"}
    assert tv.compare_languages(theirs, texts).equals(tv.compare_languages(ours, texts))
    assert tv.survey("a bat", theirs).equals(tv.survey("a bat", ours))
    assert tv.train("zzz zzz", start=theirs, merges=1).tokenizer.vocab_size == ours.vocab_size + 1
    assert vectors.misread("the cat", theirs, theirs).encoding.ids == ids
    assert repr(lessons.splits(theirs, "the cat")) == repr(lessons.splits(ours, "the cat"))
    assert tv.explore(theirs).tokenizer.encode("the cat").ids == ids


def test_what_cannot_be_followed_is_refused_or_noted():
    theirs = tokenizers.Tokenizer.from_str(small().to_str())
    with pytest.raises(tv.TokenvizError, match="takes no pattern"):
        tv.load(theirs, pattern="gpt2")
    theirs.enable_truncation(2)
    with pytest.warns(TokenizerWarning, match="pads or truncates"):
        tv.load(theirs)
    theirs.encode_special_tokens = True
    with pytest.raises(tv.TokenvizError, match="encode_special_tokens turned on"):
        tv.load(theirs)
    with pytest.raises(tv.TokenvizError, match="has no model"):
        tv.load(sentencepiece.SentencePieceProcessor())


@pytest.mark.slow
def test_a_tokenizer_written_in_python_is_refused_by_name():
    from transformers import ByT5Tokenizer

    with pytest.raises(tv.TokenvizError, match="ByT5Tokenizer keeps its rules in Python"):
        tv.load(ByT5Tokenizer())


def test_asking_what_an_object_is_imports_no_other_library():
    program = (
        "import sys; from tokenviz.formats.objects import is_foreign; assert not is_foreign(3); "
        "assert not {'transformers', 'tokenizers', 'tiktoken', 'sentencepiece'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_tokenizer_shows_its_algorithm_size_pipeline_and_an_example():
    html = replace(real("bert"), name="<i>BERT")._repr_html_()
    assert "<b>&lt;i&gt;BERT</b> is a WordPiece tokenizer with 30,522 entries" in html
    assert "lowercase" in html and "[CLS] [SEP]" in html
    for token_id in reference("bert").encode("Tokenizers", add_special_tokens=False).ids:
        assert f"({token_id})" in html
