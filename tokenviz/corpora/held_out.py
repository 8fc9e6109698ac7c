"""Sets part of a corpus aside, because only unseen text gives a fair measurement."""

import math
import re
from collections.abc import Sequence
from itertools import chain

MOST_MEASURED = 30_000  # characters; more would hardly move a curve


def hold_out_documents(documents: Sequence[str]) -> tuple[tuple[str, ...], str]:
    """(documents to train on, text to measure on): about a tenth, taken evenly from all through."""
    longest = min(max(sum(map(len, documents)) // 40, 40), 400)
    line = rf"[^\n]{{1,{longest}}}"
    each = [re.findall(rf"{line}(?![^ \n])\n*|{line}\n*|\n+", text) for text in documents]
    passages = list(chain.from_iterable(each))
    distinct = [passage for passage in dict.fromkeys(map(str.strip, passages)) if passage]
    every = max(10, math.ceil(sum(map(len, distinct)) / MOST_MEASURED))
    chosen = set(distinct[every // 2 :: every])
    training = tuple("".join(one for one in own if one.strip() not in chosen) for own in each)
    # A passage that is also part of another has been seen after all, so it isn't measured.
    seen = "\n".join(training)
    unseen = {passage for passage in chosen if passage not in seen}
    kept = {passage.strip(): passage for passage in passages if passage.strip() in unseen}
    return training, _rejoined(list(kept.values()))


def _rejoined(passages: list[str]) -> str:
    """Passages that weren't neighbours must not run together into one word."""
    text = ""
    for passage in passages:
        touches = text and not text[-1].isspace() and not passage[0].isspace()
        text += f" {passage}" if touches else passage
    return text
