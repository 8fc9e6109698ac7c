"""A corpus that can be merged in any order, because a student's merges may be in any order."""

from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence

from tokenviz.analysis.homework.conventions import Method

Pair = tuple[bytes, bytes]

_NO_TOKEN = b""  # between two words, and wherever a token was merged into the one before it


class Segmentation:
    """Every distinct word, end to end, as a linked list of tokens.

    A token's position is the position of its first symbol. A pair's is that of its left token.
    """

    def __init__(self, words: Mapping[str, int], method: Method) -> None:
        self.tokens = [_NO_TOKEN]
        self.weights = [0]  # at each position, the count of its word
        self._word_starts: list[int] = []
        for word, count in words.items():
            symbols = [*method.spell(word), _NO_TOKEN]
            self._word_starts.append(len(self.tokens))
            self.tokens += symbols
            self.weights += [count] * len(symbols)
        self.following = array("i", range(1, len(self.tokens) + 1))
        self._preceding = array("i", range(-1, len(self.tokens)))
        self.positions: defaultdict[Pair, set[int]] = defaultdict(set)
        for position, pair in enumerate(zip(self.tokens, self.tokens[1:], strict=False)):
            if pair[0] and pair[1]:
                self.positions[pair].add(position)
        self.counts: defaultdict[Pair, int] = defaultdict(int)
        for pair, positions in self.positions.items():
            self.counts[pair] = sum(map(self.weights.__getitem__, positions))
        self.made: dict[bytes, int] = {}  # each merged token, and how many were made before it

    def merge(self, pair: Pair) -> set[Pair]:
        """Join the pair wherever it occurs, and return the pairs whose counts changed."""
        token = pair[0] + pair[1]
        self.made.setdefault(token, len(self.made))
        tokens, following, preceding = self.tokens, self.following, self._preceding
        changed = {pair}
        remaining = self.positions[pair]
        for left in self._places(pair):
            if left not in remaining:  # it overlapped a pair that has just been joined
                continue
            remaining.remove(left)
            self.counts[pair] -= self.weights[left]
            before, right = preceding[left], following[left]
            after = following[right]
            if neighbour := tokens[before]:
                self._move((neighbour, pair[0]), before, (neighbour, token), before, changed)
            if neighbour := tokens[after]:
                self._move((pair[1], neighbour), right, (token, neighbour), left, changed)
            tokens[left], tokens[right] = token, _NO_TOKEN
            following[left], preceding[after] = after, left
        return changed

    def _places(self, pair: Pair) -> list[int]:
        """Where the pair is joined, in order."""
        return sorted(self.positions[pair])

    def _replace(self, position: int, token: bytes, changed: set[Pair]) -> None:
        """Put another token at one position, and count its pairs with both neighbours again."""
        for sign, held in ((-1, self.tokens[position]), (1, token)):
            self.tokens[position] = held
            for at in (self._preceding[position], position):
                pair = self.tokens[at], self.tokens[self.following[at]]
                if all(pair):
                    self.positions[pair] ^= {at}  # removes the old pair's place, or adds the new
                    self.counts[pair] += sign * self.weights[at]
                    changed.add(pair)

    def word_at(self, position: int) -> int:
        """The index of the word that holds this position."""
        return bisect_right(self._word_starts, position) - 1

    def around(self, position: int, reach: int) -> tuple[list[bytes], list[bytes]]:
        """Up to `reach` tokens of the same word before this pair, and up to `reach` after it."""
        before = self._walk(position, self._preceding, reach)
        return before[::-1], self._walk(self.following[position], self.following, reach)

    def _walk(self, position: int, links: Sequence[int], most: int) -> list[bytes]:
        tokens: list[bytes] = []
        while len(tokens) < most and self.tokens[position := links[position]]:
            tokens.append(self.tokens[position])
        return tokens

    def _move(self, old: Pair, old_at: int, new: Pair, new_at: int, changed: set[Pair]) -> None:
        """One occurrence of the old pair becomes an occurrence of the new pair."""
        weight = self.weights[old_at]
        self.positions[old].remove(old_at)
        self.counts[old] -= weight
        self.positions[new].add(new_at)
        self.counts[new] += weight
        changed.add(old)
        changed.add(new)


# Each subclass makes one mistake in the merge step.


class Backwards(Segmentation):
    """Merges a + a in "aaa" into "a", "aa"."""

    def _places(self, pair: Pair) -> list[int]:
        return super()._places(pair)[::-1]


class NeverApplied(Segmentation):
    def _places(self, pair: Pair) -> list[int]:
        return []


class FirstOnly(Segmentation):
    """Merges a + n in "banana" into "b", "an", "a", "n", "a"."""

    def _places(self, pair: Pair) -> list[int]:
        first_in_word: dict[int, int] = {}
        for position in super()._places(pair):
            first_in_word.setdefault(self.word_at(position), position)
        return list(first_in_word.values())


class KeepsSecond(Segmentation):
    """Merges t + h in "the" into "th", "h", "e"."""

    def merge(self, pair: Pair) -> set[Pair]:
        token, changed = pair[0] + pair[1], {pair}
        self.made.setdefault(token, len(self.made))
        for position in self._places(pair):
            self._replace(position, token, changed)
        return changed


class DropsLast(Segmentation):
    """Merges t + h in "the" into "th". Every word loses its last token, unless that was merged."""

    def __init__(self, words: Mapping[str, int], method: Method) -> None:
        super().__init__(words, method)
        self._ends = [start - 1 for start in [*self._word_starts[1:], len(self.tokens)]]

    def merge(self, pair: Pair) -> set[Pair]:
        last_before = {end: self._preceding[end] for end in self._rewritten_words(pair)}
        changed = super().merge(pair)
        for end, last in last_before.items():
            if self.tokens[last]:
                self._replace(last, _NO_TOKEN, changed)
                before = self._preceding[last]
                self.following[before], self._preceding[end] = end, before
        return changed

    def _rewritten_words(self, pair: Pair) -> list[int]:
        """The position after each word that the merge step copies."""
        self._ends = [end for end in self._ends if self.tokens[self._preceding[end]]]
        return self._ends


class DropsLastWhereMerged(DropsLast):
    """The same, in a trainer that skips the words that don't hold the pair."""

    def _rewritten_words(self, pair: Pair) -> list[int]:
        return [self._ends[self.word_at(position)] for position in self.positions[pair]]


MERGINGS: dict[str, type[Segmentation]] = {
    "correct": Segmentation,
    "backwards": Backwards,
    "never_applied": NeverApplied,
    "first_only": FirstOnly,
    "keeps_second": KeepsSecond,
    "drops_last": DropsLast,
    "drops_last_where_merged": DropsLastWhereMerged,
}
