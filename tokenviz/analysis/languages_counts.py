"""One tokenizer's counts on one language, passage by passage. Each is worked out only once."""

from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tokenviz.analysis.languages_texts import Texts
from tokenviz.models.bpe import BPE
from tokenviz.text.special import AddedToken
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


# By the digest of a language's passages. A tokenizer never changes, so its counts stay good for as
# long as it lives.
_KNOWN: WeakKeyDictionary[Tokenizer, dict[bytes, Counts]] = WeakKeyDictionary()
_MAY_DROP: WeakKeyDictionary[Tokenizer, bool] = WeakKeyDictionary()


def counts(tokenizer: Tokenizer, texts: Texts, language: str) -> Counts:
    found = _KNOWN.get(tokenizer, {}).get(texts.digests[language])
    if found is None:
        found = _count(tokenizer, texts.passages[language])
        remember(tokenizer, texts, language, found)
    return found


def remember(tokenizer: Tokenizer, texts: Texts, language: str, found: Counts) -> None:
    known = _KNOWN.setdefault(tokenizer, {})
    if len(known) >= _MOST_KEPT:
        known.clear()
    known[texts.digests[language]] = found


def uncounted(tokenizers: Sequence[Tokenizer], texts: Texts) -> list[tuple[int, str]]:
    """The work still to do, as (a tokenizer's place, language)."""
    return [
        (place, language)
        for place, tokenizer in enumerate(tokenizers)
        for language, digest in texts.digests.items()
        if digest not in _KNOWN.get(tokenizer, {})
    ]


def count_each(
    tokenizers: Sequence[Tokenizer], texts: Texts, work: Sequence[tuple[int, str]]
) -> Generator[float, None, list[Counts]]:
    """Do that work, yielding the share that is done, for a progress bar."""
    found = []
    for place, language in work:
        found.append(counts(tokenizers[place], texts, language))
        yield len(found) / len(work)
    return found


def _count(tokenizer: Tokenizer, passages: tuple[str, ...]) -> Counts:
    if (may_drop := _MAY_DROP.get(tokenizer)) is None:
        may_drop = tokenizer.model.unknown_id is None and not _has_every_byte(tokenizer)
        _MAY_DROP[tokenizer] = may_drop
    encoded, unknown, lost = _ids_of_each(tokenizer, passages), tokenizer.model.unknown_id, 0
    uses = Counter(chain.from_iterable(encoded))
    lengths = list(map(len, encoded))
    for passage, ids in zip(passages, encoded, strict=True):
        # Finding each token's place is slow, so it is done only where text may be lost.
        if may_drop or (unknown in uses and unknown in ids):
            lost += tokenizer.encode(passage, match_special_tokens=False).lost_characters
    return Counts(
        tokens=sum(lengths),
        characters=sum(map(len, passages)),
        bytes=sum(len(passage.encode()) for passage in passages),
        lost_characters=lost,
        partial_tokens=sum(n for i, n in uses.items() if tokenizer.pieces[i].is_partial),
        resampled=_resampled(lengths),
    )


def _ids_of_each(tokenizer: Tokenizer, passages: Sequence[str]) -> list[list[int]]:
    """The ids that `encode` gives each passage, but what they share is worked out only once."""
    pipeline = tokenizer.pipeline
    parts = [list(pipeline.passages(passage, match_special=False)) for passage in passages]
    if pipeline.needs_spans or any(isinstance(p, AddedToken) for own in parts for p in own):
        return [tokenizer.encode(text, match_special_tokens=False).ids for text in passages]
    cut = [pipeline.stretches(str(own[0])) if own else [] for own in parts]
    openings = [pipeline.words(own[0], True) if own else [] for own in cut]
    words = {s: pipeline.words(s, False) for s in set(chain.from_iterable(own[1:] for own in cut))}
    ids_of = tokenizer.model.encode_all(set(chain(*openings, *words.values()))).__getitem__
    flat = chain.from_iterable
    return [
        list(flat(map(ids_of, chain(opening, flat(map(words.__getitem__, own[1:]))))))
        for opening, own in zip(openings, cut, strict=True)
    ]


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
