"""The evidence that a verdict rests on: one kind for each way in which a split can lose."""

import math
from dataclasses import dataclass

from tokenviz.core.prose import Sentence, listed, quote, quote_text, say, signed
from tokenviz.core.tokens import Piece
from tokenviz.explain.evidence import Pair, Symbol
from tokenviz.explain.lattice import SAME_SCORE, Path
from tokenviz.explain.story import pair_phrase
from tokenviz.text.pre_tokenizers import PreTokenizer


@dataclass(frozen=True)
class EarlyCut:
    """A rule cut inside a wanted part. A rule of None is the search for added tokens."""

    part: bytes
    rule: PreTokenizer | None
    left: str
    right: str

    @property
    def sentence(self) -> Sentence:
        return say(
            "{} can't be one token: before the model runs, {} cuts between {} and {}.",
            quote_text(self.part),
            self.rule.description if self.rule else "the search for added tokens",
            quote_text(self.left),
            quote_text(self.right),
        )


@dataclass(frozen=True)
class MatchedWhole:
    token: Piece

    @property
    def sentence(self) -> Sentence:
        template = (
            "{} is an added token. It is found whole before the model runs, so it is never split."
        )
        return say(template, self.token)


@dataclass(frozen=True)
class Missing:
    piece: Piece
    near_misses: tuple[Piece, ...]
    others: tuple[Piece, ...]  # the other wanted parts that are missing too

    @property
    def sentence(self) -> Sentence:
        sentence = say("{} isn't in the vocabulary", self.piece)
        if self.near_misses:
            verb = "is" if len(self.near_misses) == 1 else "are"
            sentence += say(", though {} {}", listed(self.near_misses), verb)
        also = say(" The vocabulary also lacks {}.", listed(self.others)) if self.others else ""
        return say("{}.{}", sentence, also)


@dataclass(frozen=True)
class TooLong:
    characters: int
    most: int

    @property
    def sentence(self) -> Sentence:
        template = "The word has {} characters, and WordPiece accepts no word of more than {}."
        return say(template, self.characters, self.most)


@dataclass(frozen=True)
class Outranked:
    """The first merge across a wanted boundary, and the wanted merge that it prevented."""

    number: int  # among this word's merges, from 1
    merge: Pair
    rival: Pair | None

    @property
    def is_tie(self) -> bool:
        return self.rival is not None and self.rival.rank == self.merge.rank

    @property
    def sentence(self) -> Sentence:
        crossing = say(
            "The merge {} (rank {}) crosses a cut in your split, and merges are never undone.",
            pair_phrase(self.merge),
            self.merge.rank,
        )
        if self.rival is None:
            return crossing
        if self.is_tie:
            template = " {} has the same rank and crosses no cut, but the leftmost pair wins."
            return crossing + say(template, pair_phrase(self.rival))
        template = " It comes before {} (rank {}), which crosses no cut."
        return crossing + say(template, pair_phrase(self.rival), self.rival.rank)


@dataclass(frozen=True)
class Unjoined:
    """A wanted part is in the vocabulary, but the merges stop short of it."""

    piece: Piece
    left_over: tuple[Piece, ...]

    @property
    def sentence(self) -> Sentence:
        template = "{} is in the vocabulary, but the merges lead to {}, and no merge joins those."
        return say(template, self.piece, quote(self.left_over))


@dataclass(frozen=True)
class LongerMatch:
    wanted: Symbol
    taken: Symbol
    looked_up: bool = False  # a BPE that tries the whole word before any merge

    @property
    def sentence(self) -> Sentence:
        if self.looked_up:
            template = "The whole word {} is in the vocabulary, and is looked up before any merge."
            return say(template, self.taken.piece)
        template = "{} is in the vocabulary, but so is {}, and WordPiece takes the longest match."
        return say(template, self.wanted.piece, self.taken.piece)


@dataclass(frozen=True)
class Outscored:
    wanted: Path
    best: Path

    @property
    def gap(self) -> float:
        return self.best.score - self.wanted.score

    @property
    def is_tie(self) -> bool:
        return self.gap <= SAME_SCORE

    @property
    def sentence(self) -> Sentence:
        best = quote([symbol.piece for symbol in self.best.symbols])
        if self.is_tie:
            template = "Your split and {} both score {}. {}"
            return say(template, best, signed(self.best.score), self._tie_rule)
        digits = max(2, 1 - math.floor(math.log10(self.gap)))
        scores = signed(self.wanted.score, digits), signed(self.best.score, digits)
        template = (
            "Your split has a log probability of {}, against {} for {}, which is {} as probable."
        )
        return say(template, *scores, best, _times(self.gap, digits))

    @property
    def _tie_rule(self) -> str:
        from_end = zip(self.wanted.edges[::-1], self.best.edges[::-1], strict=False)
        wanted, best = next((a, b) for a, b in from_end if a != b)
        if best[1] < wanted[1]:
            return "In a tie, the longer piece wins at the last position where the splits differ."
        return "Their scores are added in different orders, so a tiny rounding error decides."


def _times(gap: float, digits: int) -> str:
    """_times(math.log(3), 2) == "3.0 times" """
    if gap > math.log(1e9):
        return "over a billion times"
    ratio = math.exp(gap)
    return f"{ratio:,.{0 if ratio >= 10 else digits - (ratio >= 2)}f} times"


Finding = (
    EarlyCut | MatchedWhole | Missing | TooLong | Outranked | Unjoined | LongerMatch | Outscored
)
