"""Random splits: BPE-dropout (Provilkov et al. 2020) and Unigram sampling (Kudo 2018)."""

import math
from collections import Counter
from numbers import Integral, Real
from random import Random
from typing import NamedTuple

from tokenviz.core.errors import InputError
from tokenviz.core.tokens import Encoding, Piece
from tokenviz.explain.lattice import Lattice
from tokenviz.files.text import check_text
from tokenviz.formats.objects import as_encoder
from tokenviz.models.base import DROPPED, Cut
from tokenviz.models.bpe import BPE
from tokenviz.models.encoder import Encoder
from tokenviz.models.unigram import Unigram
from tokenviz.text.pipeline import Segment

DEFAULT_DROPOUT = 0.1
DEFAULT_ALPHA = 0.5
_MOST_ALPHA = 1000


class SplitCount(NamedTuple):
    pieces: tuple[Piece, ...]
    times: int
    probability: float | None  # exact, for Unigram; BPE-dropout has no closed form


def sample(
    tokenizer: Encoder,
    text: str,
    *,
    dropout: float | None = None,
    alpha: float | None = None,
    seed: int = 0,
) -> Encoding:
    """One random split.

    BPE skips each possible merge with probability `dropout`. Unigram draws a split in proportion
    to its probability ** `alpha`: 0 makes all equally likely, and more favours the best.
    """
    tokenizer = as_encoder(tokenizer)
    sampler = _sampler(tokenizer, dropout, alpha, seed)
    placement = tokenizer.place(_segments(tokenizer, text), lambda word: sampler.draw(word)[0])
    return Encoding(text, [token.id for token in placement.tokens], lambda: placement)


def split_frequencies(
    tokenizer: Encoder,
    text: str,
    *,
    dropout: float | None = None,
    alpha: float | None = None,
    seed: int = 0,
    draws: int = 1000,
) -> list[SplitCount]:
    """How often each split comes up in so many draws, the most frequent first."""
    if isinstance(draws, bool) or not isinstance(draws, Integral) or draws < 1:
        raise InputError(f"draws must be a whole number from 1, not {draws!r}.")
    tokenizer = as_encoder(tokenizer)
    sampler, segments = _sampler(tokenizer, dropout, alpha, seed), _segments(tokenizer, text)
    times: Counter[tuple[int, ...]] = Counter()
    chances: dict[tuple[int, ...], float] = {}
    for _ in range(draws):
        ids: list[int] = []
        log_chance = 0.0
        for word, added in segments:
            cuts, log_word = ([(added.id, 0, 0)], 0.0) if added else sampler.draw(word.text)
            ids += (cut[0] for cut in cuts if cut[0] != DROPPED)
            log_chance += log_word
        times[tuple(ids)] += 1
        chances[tuple(ids)] = math.exp(log_chance)
    exact = isinstance(sampler, _PathSampler)
    return [
        SplitCount(tuple(tokenizer.pieces[i] for i in ids), count, chances[ids] if exact else None)
        for ids, count in times.most_common()
    ]


class _Dropout:
    def __init__(self, model: BPE, dropout: float, random: Random) -> None:
        self._model = model
        self._skip = (lambda: random.random() < dropout) if dropout else None

    def draw(self, word: str) -> tuple[list[Cut], float]:
        return self._model.split(word, skip=self._skip), 0.0


class _PathSampler:
    """Sum over all paths going forward, then walk back, picking each edge by its share."""

    def __init__(self, model: Unigram, alpha: float, random: Random) -> None:
        self._model, self._alpha, self._random = model, alpha, random
        self._prepared: dict[str, tuple[Lattice, dict[int, float]]] = {}

    def draw(self, word: str) -> tuple[list[Cut], float]:
        """A split, and the log of its probability."""
        if word not in self._prepared:
            lattice = Lattice.record(self._model, word)
            self._prepared[word] = lattice, lattice.forward(self._alpha)
        lattice, totals = self._prepared[word]
        path, at = [], lattice.end
        while at:
            edges = lattice.arriving[at]
            shares = [math.exp(totals[e[1]] + self._alpha * e[3] - totals[at]) for e in edges]
            path += self._random.choices(edges, shares)
            at = path[-1][1]
        log_chance = self._alpha * sum(edge[3] for edge in path) - totals[lattice.end]
        return self._model.spell(word, path[::-1]), log_chance


def _sampler(
    tokenizer: Encoder, dropout: float | None, alpha: float | None, seed: int
) -> _Dropout | _PathSampler:
    if isinstance(seed, bool) or not isinstance(seed, Integral):
        raise InputError(f"seed must be a whole number, not {seed!r}.")
    model, random = tokenizer.model, Random(int(seed))
    if isinstance(model, BPE):
        if alpha is not None:
            raise InputError("alpha is for Unigram; a BPE tokenizer takes dropout.")
        return _Dropout(model, _checked("dropout", dropout, DEFAULT_DROPOUT, 1), random)
    if isinstance(model, Unigram):
        if dropout is not None:
            raise InputError("dropout is for BPE; a Unigram tokenizer takes alpha.")
        return _PathSampler(model, _checked("alpha", alpha, DEFAULT_ALPHA, _MOST_ALPHA), random)
    raise InputError(
        f"Random splits need a BPE or Unigram tokenizer, and this one is {model.name}."
    )


def _checked(name: str, value: float | None, default: float, most: float) -> float:
    if value is None:
        return default
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= most:
        raise InputError(f"{name} must be a number from 0 to {most:,}, not {value!r}.")
    return float(value)


def _segments(tokenizer: Encoder, text: str) -> list[Segment]:
    check_text(text)
    *_, last = tokenizer.pipeline.stages(text)
    return last.segments
