"""The tokenizers that the explanations are tested on."""

from functools import cache

import tokenviz as tv
from tests.real import real, real_file
from tokenviz import pretrained

HUG = {"hug": 10, "pug": 5, "pun": 12, "bun": 4, "hugs": 5}
HUG_SEED = [*"hugpnbs", "hu", "ug", "pu", "un", "bu", "hug", "gs", "ugs"]
PROSE = "the banana band sat in a nest; the bandana is near the bananas, né an ant's nest. " * 3

REAL = [
    *("gpt2", "roberta", "smollm2", "bert", "mbert", "t5", "xlm-r"),
    *("sentence-transformers/all-MiniLM-L6-v2", "t5.model", "mistral-v3", "tekken"),
]
TRAINED = {
    "bpe": ("bpe", {"merges": 30}),
    "bpe-chars": ("bpe", {"merges": 30, "base": "chars", "normalize": "lowercase"}),
    "bpe-fallback": ("bpe", {"merges": 30, "base": "chars", "byte_fallback": True}),
    "bpe-word-end": ("bpe", {"merges": 30, "pre_tokenizer": "whitespace", "end_of_word": True}),
    "superbpe": ("bpe", {"merges": 45, "superbpe_after": 25}),
    "unigram": ("unigram", {"vocab_size": 285}),
    "unigram-raw": ("unigram", {"vocab_size": 30, "byte_fallback": False, "pre_tokenizer": "none"}),
    "wordpiece": ("wordpiece", {"merges": 20, "special_tokens": ["[SEP]"]}),
}


@cache
def subject(name):
    if name in TRAINED:
        algorithm, options = TRAINED[name]
        return tv.train(PROSE, algorithm, **options).tokenizer
    if name == "t5.model":
        return pretrained.load(real_file("t5", "spiece.model"))
    return real(name)


def hug_bpe(merges=4):
    return tv.train(HUG, "bpe", merges=merges, base="chars", pre_tokenizer="whitespace")


def hug_unigram(vocab_size=12):
    by_hand = {"pre_tokenizer": "whitespace", "prune": "exact", "byte_fallback": False}
    return tv.train(HUG, "unigram", vocab_size=vocab_size, seed_pieces=HUG_SEED, **by_hand)


def hug_wordpiece():
    return tv.train(HUG, "wordpiece", merges=3)


def labels(symbols):
    return [symbol.piece.label for symbol in symbols]


def every_split(text):
    """Each way to cut a str or bytes into parts."""
    if len(text) < 2:
        return [[text]]
    head = text[:1]
    return [
        split
        for first, *rest in every_split(text[1:])
        for split in ([head, first, *rest], [head + first, *rest])
    ]
