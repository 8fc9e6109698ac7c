"""Runs that the player's tests share."""

from functools import cache

import tokenviz as tv
from tokenviz.corpora import udhr
from tokenviz.corpora.examples import EXAMPLES

HOSTILE = "</script><img src=x> <!-- {0:token} [loss] $1 %s &amp; " * 3


def example(key, algorithm, **options):
    """The run, and its sample text."""
    chosen = EXAMPLES[key]
    options = {**chosen.options[algorithm], **options}
    return tv.train(chosen.load(), algorithm, **options), chosen.sample


@cache
def mix():
    keys = {"English": "eng", "Russian": "rus", "Thai": "tha2"}
    texts, held_out = (
        {name: udhr.split_articles(key)[part] for name, key in keys.items()} for part in (0, 1)
    )
    corpus = tv.LanguageMix(texts, held_out=held_out)
    return tv.train(corpus, merges=120, pre_tokenizer="marks", parity=True)
