"""The peak memory of training and saving a run, on a corpus just under its algorithm's limit.

    python -m benchmarks.corpus_limits wordpiece english vocab_size=50000

The text has no spaces and doesn't repeat, and by default the vocabulary is the largest allowed.
Each measurement takes minutes, so `make bench` doesn't include these.
"""

import os
import random
import sys
import tempfile
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from typing import Any

import tokenviz as tv
from benchmarks.engine import megabytes
from tokenviz.core import limits

LIMITS = {
    "bpe": limits.BPE_CORPUS,
    "wordpiece": limits.WORDPIECE_CORPUS,
    "unigram": limits.UNIGRAM_CORPUS,
}
LANGUAGES = {"chinese": "zho_Hans", "thai": "tha_Thai", "english": "eng_Latn"}


def markov_text(language: str, limit: limits.Limit) -> str:
    """Each character is drawn from those that follow the one before it in FLORES."""
    files = sorted(Path(os.environ["TOKENVIZ_DATA"]).glob(f"flores/*/{LANGUAGES[language]}.*"))
    source = "".join("".join(file.read_text(encoding="utf-8").split()) for file in files)
    followers = defaultdict(list)
    for character, following in pairwise(source + source[0]):
        followers[character].append(following)
    choose, characters = random.Random(0).choice, [source[0]]
    while len(characters) < limit.most:
        characters.append(choose(followers[characters[-1]]))
    text = "".join(characters)
    return text.encode()[: limit.most].decode(errors="ignore") if limit.unit == "bytes" else text


def measure(algorithm: str, language: str, *settings: str) -> None:
    """Each setting is an option of `train`, such as base=chars."""
    options: dict[str, Any] = {"vocab_size": limits.VOCABULARY.most, "pre_tokenizer": "none"}
    for name, value in (setting.split("=") for setting in settings):
        options[name] = int(value) if value.isdecimal() else value
    run = tv.train(markov_text(language, LIMITS[algorithm]), algorithm, **options)
    print(f"{run!r}\ntrained: {megabytes('self', 'VmHWM'):,.0f} MB, {time.process_time():.0f} s")
    with tempfile.TemporaryDirectory() as folder:
        run.save(Path(folder, "run.json"))
    print(f"saved: {megabytes('self', 'VmHWM'):,.0f} MB")


if __name__ == "__main__":
    measure(*sys.argv[1:])
