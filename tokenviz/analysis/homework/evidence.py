"""A pair's true count at one step, and the words that the count comes from."""

from collections import Counter
from typing import NamedTuple

from tokenviz.analysis.homework.conventions import END_OF_WORD
from tokenviz.analysis.homework.segmentation import Pair, Segmentation
from tokenviz.core.prose import Sentence, say
from tokenviz.core.tokens import Kind, Piece

MOST_WORDS = 6
_LONGEST_WORD = 12  # tokens; of a longer word, only the pair's neighbours are shown
_NEIGHBOURS = 2


class Occurrence(NamedTuple):
    """A word that holds the pair, as it is split at that step."""

    tokens: tuple[bytes, ...]
    adds: int  # to the pair's count
    is_excerpt: bool = False  # of a long word, such as a text that wasn't split


class CountedPair(NamedTuple):
    pair: Pair
    count: int  # type: ignore[assignment]  # hides tuple.count, which nothing needs
    words: tuple[Occurrence, ...]  # those that add the most

    @property
    def elsewhere(self) -> int:
        """The part of the count that comes from words that aren't listed."""
        return self.count - sum(word.adds for word in self.words)

    @property
    def name(self) -> Sentence:
        return say("{} + {}", *map(piece_of, self.pair))


def piece_of(token: bytes) -> Piece:
    """piece_of(b"st</w>").label == "st</w>", with the marker drawn as a marker."""
    if token.endswith(END_OF_WORD):
        return Piece(token.removesuffix(END_OF_WORD), Kind.WORD_END)
    return Piece(token)


def count_pair(pair: Pair, corpus: Segmentation) -> CountedPair:
    found: Counter[tuple[tuple[bytes, ...], bool]] = Counter()
    for position in sorted(corpus.positions.get(pair, ())):
        before, after = corpus.around(position, _LONGEST_WORD)
        is_excerpt = len(before) + 2 + len(after) > _LONGEST_WORD
        if is_excerpt:
            before, after = before[-_NEIGHBOURS:], after[:_NEIGHBOURS]
        found[(*before, *pair, *after), is_excerpt] += corpus.weights[position]
    words = (Occurrence(tokens, adds, cut) for (tokens, cut), adds in found.most_common(MOST_WORDS))
    return CountedPair(pair, corpus.counts.get(pair, 0), tuple(words))
