"""The seed vocabulary: every character, and the substrings that might be worth a piece."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tokenviz.core import limits
from tokenviz.core.errors import InputError
from tokenviz.core.tokens import Kind, Piece
from tokenviz.training.settings import Options
from tokenviz.training.unigram import substrings
from tokenviz.training.unigram.arrays import Floats, Ints, Mask, PackedWords
from tokenviz.training.unigram.substrings import Level

LONGEST_SEED = limits.SEED_PIECE.most
# These two sizes count the characters in a corpus's distinct words.
TINY_CORPUS = 200
TEACHING_CORPUS = 5000
ENOUGH_PER_ENTRY = 2  # with fewer seeds per vocabulary entry, pruning has little to choose from
MIXED_SEED_COUNT = 50  # how often a substring that mixes letters with other symbols must occur
# Of the longer seeds we keep ten per vocabulary entry, within these bounds.
KEPT_PER_ENTRY, FEWEST_KEPT, MOST_KEPT = 10, 250_000, 1_000_000
_JOINERS = "\u200c\u200d"  # these are part of the spelling of words in Persian and Indian scripts


@dataclass(frozen=True)
class Occurrences:
    """Everywhere that the pieces occur in the corpus.

    All pieces that end at one position are suffixes of the longest one that ends there. So the
    corpus needs only one number per character.
    """

    no_piece: int  # the number after the last piece's
    longest_at: Ints  # for each character of the corpus: the longest piece that ends with it
    # suffixes[n - 1, p] is the piece made of the last n characters of piece p, or else `no_piece`.
    suffixes: NDArray[np.int32]

    def ending_at(self, positions: Ints, longest: int) -> NDArray[np.int32]:
        """The pieces that end at these positions: one row per length, from 1 to `longest`."""
        return self.suffixes[:longest].take(self.longest_at[positions], axis=1)


@dataclass(frozen=True)
class Seeds(Occurrences):
    """The pieces, characters first."""

    corpus: PackedWords
    texts: list[str]
    counts: Floats
    lengths: Ints
    starts: Ints  # of one occurrence
    all_repeat: bool  # whether every longer piece was chosen because the corpus repeats it
    for_teaching: bool  # whether the corpus is small, or the user chose the seeds


class _Candidates:
    """Substrings that may become seeds, numbered by length and then as their level numbers them."""

    def __init__(self, corpus: PackedWords, levels: Iterable[Level]) -> None:
        self.longest_at = np.full(len(corpus.text), -1, dtype=np.int32)
        columns, numbered = [], 0
        for level in levels:
            last = level.one_last()
            lengths = np.full(len(last), level.length, dtype=np.int32)
            columns.append((level.counts, lengths, last - lengths + 1, self.longest_at[last]))
            self.longest_at[level.lasts] = level.numbers + numbered
            numbered += len(last)
        # `shorter` is each one's longest suffix among the others, or -1 for a character.
        joined = map(np.concatenate, zip(*columns, strict=True))
        self.counts, self.lengths, self.starts, self.shorter = joined

    def texts(self, corpus: PackedWords, chosen: Ints) -> list[str]:
        spans = zip(self.starts[chosen].tolist(), self.lengths[chosen].tolist(), strict=True)
        return [corpus.text[start : start + length] for start, length in spans]


def make_seeds(
    options: Options, word_counts: Mapping[str, int], target: int, reserved: Iterable[Piece] = ()
) -> Seeds:
    corpus = PackedWords(word_counts)
    for_teaching = options.seed_pieces is not None or options.prune == "exact" or _is_small(corpus)
    if options.seed_pieces is None:
        found, all_repeat = _find_candidates(corpus, target, for_teaching)
        chosen = _best(corpus, found, target, for_teaching)
    else:
        given = list(dict.fromkeys([*sorted(set(corpus.text)), *options.seed_pieces]))
        found, all_repeat = _Candidates(corpus, _find_given(corpus, given)), False
        number_of = {text: i for i, text in enumerate(sorted(given, key=len))}
        chosen = np.array([number_of[text] for text in given], dtype=np.int32)

    # tokenizer.json couldn't tell a learned "<0x41>" or "<unk>" from the reserved one.
    taken = {
        f"<0x{data[0]:02X}>" if kind is Kind.FALLBACK else data.decode() for data, kind in reserved
    }
    texts = found.texts(corpus, chosen)
    allowed = [len(text) == 1 or text not in taken for text in texts]
    texts, chosen = [text for text, ok in zip(texts, allowed, strict=True) if ok], chosen[allowed]
    columns = found.counts[chosen], found.lengths[chosen], found.starts[chosen]
    occurrences = len(texts), *_index(found, chosen)
    return Seeds(*occurrences, corpus, texts, *columns, all_repeat, for_teaching)


def _is_small(corpus: PackedWords) -> bool:
    """Whether every substring may be a seed: they are few, and they are not whole sentences."""
    has_short_words = len(corpus.text) <= LONGEST_SEED * len(corpus.words)
    return len(corpus.text) <= (TEACHING_CORPUS if has_short_words else TINY_CORPUS)


def _find_candidates(
    corpus: PackedWords, target: int, for_teaching: bool
) -> tuple[_Candidates, bool]:
    """The repeated substrings and True; or, if a teaching corpus has too few, all and False."""
    longest = min(LONGEST_SEED, int(corpus.lengths.max()))
    if len(corpus.text) > TINY_CORPUS:
        found = _Candidates(corpus, substrings.branching_substrings(corpus, longest))
        if len(found.counts) >= ENOUGH_PER_ENTRY * target or not for_teaching:
            return found, True
    return _Candidates(corpus, substrings.every_substring(corpus, longest)), False


def _best(corpus: PackedWords, found: _Candidates, target: int, for_teaching: bool) -> Ints:
    """The characters, then the longer candidates that cover the most text."""
    eligible = found.lengths > 1
    if not for_teaching:
        # A rare substring such as "_item(self," memorises this corpus, and seldom fits new text.
        eligible &= (found.counts >= MIXED_SEED_COUNT) | ~_is_mixed(corpus, found)
    longer = np.flatnonzero(eligible)
    coverage = found.counts[longer] * found.lengths[longer]
    most = min(max(KEPT_PER_ENTRY * target, FEWEST_KEPT), MOST_KEPT)
    best = longer[np.argsort(-coverage, kind="stable")[:most]]
    return np.concatenate([np.flatnonzero(found.lengths == 1), best])


def _is_mixed(corpus: PackedWords, found: _Candidates) -> Mask:
    """Whether each candidate holds both a letter and a digit, punctuation mark or symbol."""
    characters = set(corpus.text)
    letters = {c for c in characters if unicodedata.category(c)[0] in "LM" or c in _JOINERS}
    symbols = {c for c in characters - letters if not c.isspace()}

    def holds_any(wanted: set[str]) -> Mask:
        is_wanted = np.zeros(ord(max(characters)) + 1, dtype=bool)
        is_wanted[[ord(character) for character in wanted]] = True
        so_far = np.zeros(len(corpus.text) + 1, dtype=np.int32)
        np.cumsum(is_wanted[corpus.code_points()], dtype=np.int32, out=so_far[1:])
        holds: Mask = so_far[found.starts + found.lengths] > so_far[found.starts]
        return holds

    return holds_any(letters) & holds_any(symbols)


def _find_given(corpus: PackedWords, given: list[str]) -> Iterator[Level]:
    limits.SEED_PIECE.check(max(map(len, given)))
    for length in sorted(set(map(len, given))):
        texts = [text for text in given if len(text) == length]
        level = substrings.given_substrings(corpus, texts, length)
        if not level.counts.all():
            missing = texts[level.counts.argmin()]
            raise InputError(f"The seed piece {missing!r} occurs in no word of the corpus.")
        yield level


def _index(found: _Candidates, chosen: Ints) -> tuple[Ints, NDArray[np.int32]]:
    """`Seeds.longest_at` and `Seeds.suffixes`, for the chosen candidates."""
    no_piece, lengths = len(chosen), found.lengths[chosen]
    # The longest seed that each candidate ends with. The extra entry is for `shorter == -1`.
    seed_of = np.full(len(found.counts) + 1, no_piece, dtype=np.int32)
    seed_of[chosen] = np.arange(len(chosen), dtype=np.int32)
    for length in range(2, LONGEST_SEED + 1):
        left_out = np.flatnonzero((found.lengths == length) & (seed_of[:-1] == no_piece))
        seed_of[left_out] = seed_of[found.shorter[left_out]]

    suffixes = np.full((lengths.max(), len(chosen)), no_piece, dtype=np.int32)
    shorter = seed_of[found.shorter[chosen]]
    pieces = suffix = np.arange(len(chosen), dtype=np.int32)
    while len(pieces):
        suffixes[lengths[suffix] - 1, pieces] = suffix
        has_shorter = shorter[suffix] != no_piece
        pieces, suffix = pieces[has_shorter], shorter[suffix[has_shorter]]
    return seed_of[found.longest_at], suffixes
