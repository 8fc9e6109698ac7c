"""What a page can train on: an example, a language mix, or the user's own text or files."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from tokenviz.analysis.worksheets.questions import draw_question
from tokenviz.core import limits
from tokenviz.corpora import demos, udhr
from tokenviz.corpora.documents import parse_documents
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.corpora.mix import LanguageMix
from tokenviz.corpora.word_counts import parse_count_files
from tokenviz.files.text import check_text
from tokenviz.pages.shared.cache import digest_of
from tokenviz.training.algorithms import ALGORITHMS

PARITY = "parity"
PRACTICE = "practice"
# (title, the weights that it opens with, its options for BPE)
MIXES: dict[str, tuple[str, Mapping[str, float], Mapping[str, Any]]] = {
    "heavy": ("Language tax: English-heavy mix", demos.ENGLISH_HEAVY, {}),
    PARITY: ("Fairer mix: parity-aware BPE", demos.EQUAL, {"parity": True}),
}
# The list shows about seven at once, so the user's own text and the mixes come early.
TITLES = {
    "fable": EXAMPLES["fable"].title,
    "text": "Paste your own text",
    "files": "Upload your own files",
    **{key: mix[0] for key, mix in MIXES.items()},
    **{key: example.title for key, example in EXAMPLES.items()},
    PRACTICE: "Practice words",
    "run": "Upload a saved run",
}
OWN_TITLES = {"text": "Your pasted text", "files": "Your files", "run": "Your saved run"}
NAMES = TITLES | OWN_TITLES  # for naming a corpus that has been chosen

# For a text with at least this many characters, this many merges.
_MERGES_BY_LENGTH = {100_000: 2000, 20_000: 1000, 2_000: 300, 0: 50}


@dataclass(frozen=True)
class CorpusSource:
    """A corpus that is ready to train on, and what the pages show about it."""

    digest: str
    corpus: str | tuple[str, ...] | Mapping[str, int] | LanguageMix  # a tuple holds documents
    size: int  # characters
    options: Mapping[str, Mapping[str, Any]]  # what suits it, by algorithm
    description: str = ""
    sample: str | None = None
    held_out: Callable[[], str] | None = None
    notes: tuple[str, ...] = ()  # about how the files were read
    fields: tuple[str, ...] = ()  # the fields of a dataset that could hold its text
    has_syntax: bool = False  # whether anything but the text was left out of the files


@lru_cache(maxsize=len(EXAMPLES))
def from_example(key: str) -> CorpusSource:
    example = EXAMPLES[key]
    corpus = example.load()
    size = len("".join(corpus))
    return CorpusSource(
        key, corpus, size, example.options, example.description, example.sample, example.held_out
    )


@lru_cache(maxsize=64)
def from_question(name: str) -> CorpusSource:
    """The words of a worksheet. The name "bpe-7" stands for `worksheet("bpe", 7)`."""
    algorithm, seed = name.split("-")
    question = draw_question(algorithm, int(seed))
    counts, options = question.counts, {key: question.options(key) for key in ALGORITHMS}
    description = (
        f"These words were chosen so that {ALGORITHMS[algorithm].title} meets no ties. For others, "
        "switch on Predict the next step, and press New words."
    )
    sample = " ".join([*counts, question.unseen])
    return CorpusSource(name, counts, len("".join(counts)), options, description, sample)


def from_mix(key: str, weights: Mapping[str, float], alpha: float) -> CorpusSource:
    mix = demos.udhr_mix(weights, alpha)
    text = "".join("".join(articles) for articles in mix.texts.values())
    merging = {"merges": demos.MERGES, "pre_tokenizer": "marks"}
    options = {
        "bpe": {**merging, **MIXES[key][2]},
        "wordpiece": {"merges": demos.MERGES},
        "unigram": {"vocab_size": _fewest_unigram_entries(text) + demos.MERGES},
    }
    shares = ", ".join(f"{name} {share:.1%}" for name, share in mix.shares.items())
    description = (
        f"Each language's share of the mix: {shares}. Every fourth article is held out of "
        f"training, and is used to count tokens. {udhr.CREDIT}"
    )
    held_out = [udhr.split_articles(language)[1] for language in weights]
    shortest = min(range(len(held_out[0])), key=lambda at: len(held_out[0][at]))
    return CorpusSource(
        digest_of(weights, alpha),
        mix,
        len(text),
        options,
        description,
        "\n".join(articles[shortest] for articles in held_out),
        lambda: "\n".join("\n".join(articles) for articles in held_out),
    )


def from_text(text: str) -> CorpusSource:
    check_text(text, "The corpus")
    data = text.encode()
    limits.APP_CORPUS.check(len(data))
    return CorpusSource(digest_of(data), text, len(text), _suited_to(text))


def from_files(
    files: Sequence[tuple[str, bytes]],
    encoding: str | None,
    as_counts: bool,
    field: str | None = None,
    raw: bool = False,
) -> CorpusSource:
    limits.APP_CORPUS.check(sum(len(data) for _, data in files))
    if as_counts:
        table = parse_count_files(files, encoding=encoding, limit=limits.APP_CORPUS)
        counts, text = table.counts, "".join(table.counts)
        return CorpusSource(
            digest_of(counts), counts, len(text), _suited_to(text), notes=table.notes
        )
    read = parse_documents(files, field=field, raw=raw, encoding=encoding, limit=limits.APP_CORPUS)
    text = "".join(read.texts)
    return CorpusSource(
        digest_of(*(document.encode() for document in read.texts)),
        read.texts if len(read.texts) > 1 else text,
        len(text),
        _suited_to(text),
        notes=read.notes,
        fields=read.fields,
        has_syntax=read.has_syntax,
    )


def _suited_to(text: str) -> dict[str, dict[str, Any]]:
    """More text can support more tokens."""
    merges = next(merges for least, merges in _MERGES_BY_LENGTH.items() if len(text) >= least)
    entries = _fewest_unigram_entries(text) + merges // 2
    rounded_up = math.ceil(entries / 10) * 10
    merging = {"merges": merges}
    return {"bpe": merging, "wordpiece": merging, "unigram": {"vocab_size": rounded_up}}


def _fewest_unigram_entries(text: str) -> int:
    """The unknown token, 256 bytes for byte fallback, and every character."""
    return 1 + 256 + len(set(text))
