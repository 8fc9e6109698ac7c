"""WordPiece encoding: take the longest piece that fits, and never backtrack."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tokenviz.core.tokens import Kind
from tokenviz.models.base import DROPPED, Cut, Model, byte_offsets

_LONGEST_SHOWN = 100  # characters


class Attempt(NamedTuple):
    """One look-up of the bytes start:end. `token` is None where the vocabulary lacks them."""

    start: int
    end: int
    token: int | None


@dataclass(frozen=True, repr=False)
class WordPiece(Model):
    longest_word: int = 100  # characters; a longer word always becomes the unknown token
    name = "WordPiece"

    def split(self, word: str, attempts: list[Attempt] | None = None) -> list[Cut]:
        """Cut a word. Each look-up is added to `attempts`."""
        data = word.encode()
        unknown = [(DROPPED if self.unknown_id is None else self.unknown_id, 0, len(data))]
        if len(word) > self.longest_word:
            return unknown
        bounds = byte_offsets(word)
        cuts: list[Cut] = []
        at = 0
        while at < len(word):
            known = self._continuations if at else self._plain_ids
            # Longer look-ups must fail, so they are made only when they will be shown.
            longest = self._longest if attempts is None else max(self._longest, _LONGEST_SHOWN)
            reach = min(len(word), at + longest)
            for stop in range(reach, at, -1):
                start, end = bounds[at], bounds[stop]
                token = known.get(data[start:end])
                if attempts is not None:
                    attempts.append(Attempt(start, end, token))
                if token is not None:
                    cuts.append((token, start, end))
                    at = stop
                    break
            else:
                return unknown  # one failure makes the whole word unknown
        return cuts

    @cached_property
    def _continuations(self) -> dict[bytes, int]:
        return self.ids_of_kind(Kind.CONTINUATION)

    @cached_property
    def _longest(self) -> int:
        return max(map(len, [*self._plain_ids, *self._continuations]), default=0)
