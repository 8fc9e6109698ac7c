"""One tokenizer's counts on one language, passage by passage. Each is worked out only once."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tokenviz.analysis.languages_texts import Texts
from tokenviz.models.bpe import BPE
from tokenviz.tokenizer import Tokenizer
from tokenviz.tokens import Kind

RESAMPLES = 1000

_MOST_BLOCKS = 2048  # more passages than this are resampled in runs of neighbours
_MOST_KEPT = 1000  # languages for each tokenizer
_SEED = 0


@dataclass(frozen=True, eq=False)
class Counts:
    tokens: int
    characters: int
    bytes: int
    lost_characters: int
    partial_tokens: int
    resampled: NDArray[np.float64]  # the total of tokens in each resampling of the passages


class _Counter:
    """Counts for one tokenizer, by the digest of a language's passages."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.known: dict[bytes, Counts] = {}
        self.may_drop = tokenizer.model.unknown_id is None and not _has_every_byte(tokenizer)


# A tokenizer never changes, so its counts stay good for as long as it lives.
_COUNTERS: WeakKeyDictionary[Tokenizer, _Counter] = WeakKeyDictionary()


def counts(tokenizer: Tokenizer, texts: Texts, language: str) -> Counts:
    counter = _COUNTERS.get(tokenizer) or _COUNTERS.setdefault(tokenizer, _Counter(tokenizer))
    digest = texts.digests[language]
    if (found := counter.known.get(digest)) is None:
        if len(counter.known) >= _MOST_KEPT:
            counter.known.clear()
        found = _count(tokenizer, texts.passages[language], counter.may_drop)
        counter.known[digest] = found
    return found


def _count(tokenizer: Tokenizer, passages: tuple[str, ...], may_drop: bool) -> Counts:
    uses: Counter[int] = Counter()
    lengths, lost = [], 0
    for passage in passages:
        encoding = tokenizer.encode(passage, match_special_tokens=False)
        uses.update(encoding.ids)
        lengths.append(len(encoding))
        # Finding each token's place is slow, so it is done only where text may be lost.
        if may_drop or tokenizer.model.unknown_id in encoding.ids:
            lost += encoding.lost_characters
    return Counts(
        tokens=sum(lengths),
        characters=sum(map(len, passages)),
        bytes=sum(len(passage.encode()) for passage in passages),
        lost_characters=lost,
        partial_tokens=sum(n for i, n in uses.items() if tokenizer.pieces[i].is_partial),
        resampled=_resampled(lengths),
    )


def _has_every_byte(tokenizer: Tokenizer) -> bool:
    model = tokenizer.model
    on_bytes = isinstance(model, BPE) and model.base == "bytes" and model.word_end != "attached"
    kind = Kind.PLAIN if on_bytes else Kind.FALLBACK
    return len({data for data, own in model.pieces if len(data) == 1 and own is kind}) == 256


def _resampled(lengths: list[int]) -> NDArray[np.float64]:
    size = -(-len(lengths) // _MOST_BLOCKS)
    blocks = np.add.reduceat(lengths, range(0, len(lengths), size))
    return np.asarray(_draws(len(blocks)) @ blocks, dtype=np.float64)


@lru_cache(maxsize=3)
def _draws(passages: int) -> NDArray[np.int64]:
    """How often each resampling draws each passage. Every language gets the same draws."""
    chances = np.full(passages, 1 / passages)
    return np.random.default_rng(_SEED).multinomial(passages, chances, size=RESAMPLES)
