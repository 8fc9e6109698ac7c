"""Choose among the ways to read a student's merges.

"é" may be a character or GPT-2's spelling of one byte, and id 256 may be the first merge or a
special token. The expected merges and the corpus show which reading is meant.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from tokenviz.analysis.homework.corpus import AssignedCorpus, text_of
from tokenviz.analysis.homework.segmentation import Pair
from tokenviz.core.errors import InputError

_SAMPLED_MERGES = 300  # these are enough to tell two readings apart
_BELIEVABLE_SHARE = 0.8  # of a reading's tokens must be in the corpus
_AMBIGUOUS_IDS = (
    "The ids in these merges can be numbered in more than one way, and the corpus doesn't show "
    "which one you used. Give the merges as pairs of bytes or strings, or as (vocab, merges)."
)


class MergesReading(NamedTuple):
    merges: list[Pair]
    numbering: str = ""  # a sentence that says what the ids were taken to mean, if it is a guess
    is_usual: bool = True  # whether that guess is minbpe's numbering


def best_reading(
    readings: Iterable[MergesReading],
    agreement: Callable[[list[Pair]], int],
    corpus: AssignedCorpus,
) -> tuple[list[Pair], str]:
    """The reading that stays right for longest, and a note on it. The likeliest must come first."""
    longest: list[MergesReading] = []
    right = 0
    for reading in readings:
        agreed = agreement(reading.merges)
        if agreed == len(reading.merges):
            return reading.merges, "" if reading.is_usual else reading.numbering
        if agreed > right:
            longest, right = [], agreed
        if agreed == right:
            longest.append(reading)
    shares = [_share_in_corpus(reading, corpus) for reading in longest]
    share = max(shares)
    best = [reading for reading, own in zip(longest, shares, strict=True) if own == share]
    chosen = best[0]
    if chosen.is_usual:
        # A bug can make tokens that aren't in the corpus, but not before the first merge.
        is_clear = not chosen.numbering or share or right
    else:
        is_clear = share and all(other.merges[right] == chosen.merges[right] for other in best)
    if not is_clear:
        raise InputError(_AMBIGUOUS_IDS)
    return chosen.merges, chosen.numbering


def _share_in_corpus(reading: MergesReading, corpus: AssignedCorpus) -> float:
    """A low share counts as none for ids, so an unusual numbering never wins on weak evidence."""
    texts = list(map(text_of, reading.merges[:_SAMPLED_MERGES]))
    share = sum(text in corpus.sample for text in texts) / len(texts)
    return 0.0 if reading.numbering and share < _BELIEVABLE_SHARE else share
