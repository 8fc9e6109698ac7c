"""BPE encoding: start from single symbols, and keep making the lowest-ranked merge there is.

That is not longest match: with the merges b+c then a+b, "abc" is "a bc".

`merge_symbols` keeps offsets and evidence, and serves every explanation. Two faster loops find only
ids: `encode` for one short word, and `bpe_batch.py` for many. The tests check that they all agree.
"""

import re
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from heapq import heapify, heappop, heappush
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import Literal, NamedTuple

import numpy as np

from tokenviz.core.tokens import Kind, Piece
from tokenviz.models.base import DROPPED, Cut, Model, byte_offsets
from tokenviz.models.bpe_batch import merge_all
from tokenviz.models.merge_table import MergeTable, Rule

_GONE = -2
_NO_RULE = (sys.maxsize, _GONE)
_RANK = itemgetter(0)
_LONGEST_SCANNED = 64
_LONGEST_BATCHED = 256  # bytes of a word
_FEWEST_BATCHED, _MOST_BATCHED = 400, 20_000  # words
_MOST_CACHED_PAIRS = 65_536
_BEFORE_SPACE = re.compile(rb"(?<=[^ ])(?= )")


class Join(NamedTuple):
    """One merge made while encoding: the bytes start:middle and middle:end became `token`."""

    rank: int
    token: int
    start: int
    middle: int
    end: int


@dataclass(frozen=True, repr=False)
class BPE(Model):
    """Ranks come from `merges`, or else from `token_ranks`.

    tokenizer.json lists the pairs that may merge. tiktoken and SentencePiece rank tokens, and merge
    any pair whose concatenation is one. With a+b, b+c, a+bc, "abca" is "ab c a" or "abc a".
    """

    merges: Mapping[tuple[int, int], Rule] = field(default_factory=dict)
    token_ranks: Mapping[bytes, Rule] | None = None
    base: Literal["bytes", "chars"] = "bytes"
    # "separate" closes each word with a symbol of its own; "attached" marks its last symbol.
    word_end: Literal["separate", "attached"] | None = None
    whole_word_first: bool = False
    fuse_unknown: bool = False
    prefixed: bool = False  # every symbol after the first is a continuation, written with ##
    name = "BPE"

    def split(
        self,
        word: str,
        joins: list[Join] | None = None,
        skip: Callable[[], bool] | None = None,
    ) -> list[Cut]:
        """Cut a word. Each merge made is added to `joins`; `skip` may veto one, for BPE-dropout."""
        if self.whole_word_first and skip is None:
            data = word.encode()
            if data in self._plain_ids:
                return [(self._plain_ids[data], 0, len(data))]
        if len(word) > _LONGEST_SCANNED and joins is None and not skip and self.stops_at_spaces:
            return self._split_at_spaces(word.encode())
        return self.merge_bytes(word.encode(), joins, skip)

    @staticmethod
    def cut_before_spaces(data: bytes) -> list[bytes]:
        """cut_before_spaces(b"a  b c") == [b"a", b"  b", b" c"]"""
        return _BEFORE_SPACE.split(data)

    def _split_at_spaces(self, data: bytes) -> list[Cut]:
        """Llama and Mistral treat a text as one word, but none of their merges joins two words."""
        stretches = self.cut_before_spaces(data)
        known = {stretch: self.merge_bytes(stretch) for stretch in set(stretches)}
        return [
            (token, offset + start, offset + end)
            for stretch, offset in zip(
                stretches, accumulate(map(len, stretches), initial=0), strict=False
            )
            for token, start, end in known[stretch]
        ]

    def encode(self, word: str) -> tuple[int, ...]:
        """The ids of `split`. For a short word, scanning a list of rules beats keeping a heap."""
        data = word.encode()
        if self.whole_word_first and data in self._plain_ids:
            return (self._plain_ids[data],)
        if len(data) > _LONGEST_SCANNED:
            return super().encode(word)
        if self._byte_ids:
            ids = list(map(self._byte_ids.__getitem__, data))
        else:
            ids = [cut[0] for cut in self._symbols(data) if cut[0] != DROPPED]
        rule_for = self.rule_for
        rules = [rule_for(pair) or _NO_RULE for pair in pairwise(ids)]
        while rules and (best := min(rules, key=_RANK)) is not _NO_RULE:
            at = rules.index(best)
            ids[at] = token = best[1]
            del ids[at + 1], rules[at]
            if at:
                rules[at - 1] = rule_for((ids[at - 1], token)) or _NO_RULE
            if at < len(rules):
                rules[at] = rule_for((token, ids[at + 1])) or _NO_RULE
        return tuple(ids)

    def encode_all(self, words: Iterable[str]) -> dict[str, tuple[int, ...]]:
        words = list(words)
        found: dict[str, tuple[int, ...]] = {}
        if len(words) >= _FEWEST_BATCHED and self.token_ranks is None and self._byte_ids:
            for first in range(0, len(words), _MOST_BATCHED):
                found.update(self._encode_batch(words[first : first + _MOST_BATCHED]))
        return found | {word: self.encode(word) for word in words if word not in found}

    def _encode_batch(self, words: list[str]) -> dict[str, tuple[int, ...]]:
        """The ids of those words that are short enough, and aren't looked up whole."""
        whole = self._plain_ids if self.whole_word_first else ()
        batch = {
            word: data
            for word, data in zip(words, map(str.encode, words), strict=True)
            if 0 < len(data) <= _LONGEST_BATCHED and data not in whole
        }
        if not batch:
            return {}
        data, words = np.frombuffer(b"".join(batch.values()), np.uint8), list(batch)
        symbols = np.array(self._byte_ids, np.int64)[data]
        found: dict[str, tuple[int, ...]] = {}
        for numbers, ids in merge_all(self._table, symbols, list(map(len, batch.values()))):
            rows = map(tuple, ids.tolist())
            found.update(zip(map(words.__getitem__, numbers), rows, strict=True))
        return found

    def merge_bytes(
        self, data: bytes, joins: list[Join] | None = None, skip: Callable[[], bool] | None = None
    ) -> list[Cut]:
        """`split` by merging alone. At the byte level, the bytes needn't be whole characters."""
        return self.merge_symbols(self._symbols(data), joins, skip)

    def merge_symbols(
        self,
        symbols: list[Cut],
        joins: list[Join] | None = None,
        skip: Callable[[], bool] | None = None,
    ) -> list[Cut]:
        """Make every merge that there is, starting from this split of a word."""
        dropped = [cut for cut in symbols if cut[0] == DROPPED]
        if not dropped:
            return self._merge(symbols, joins, skip)
        # As in the reference, the neighbours of a dropped symbol may still merge.
        kept = self._merge([cut for cut in symbols if cut[0] != DROPPED], joins, skip)
        return sorted(kept + dropped, key=lambda cut: cut[1])

    def symbols(self, word: str) -> list[Cut]:
        """The word before any merge: one symbol per byte, or one per character."""
        return self._symbols(word.encode())

    def _symbols(self, data: bytes) -> list[Cut]:
        size = len(data)
        bounds = range(size + 1) if self.base == "bytes" else byte_offsets(data.decode())
        known = self._plain_ids.get
        symbols = [(known(data[a:b], DROPPED), a, b) for a, b in pairwise(bounds)]
        if self.prefixed:
            known = self._continuation_ids.get
            symbols[1:] = [(known(data[a:b], DROPPED), a, b) for _, a, b in symbols[1:]]
        if self.word_end and symbols:
            start = size
            if self.word_end == "attached":  # the marked symbol replaces the last one
                _, start, _ = symbols.pop()
            symbols.append((self._word_end_ids.get(data[start:], DROPPED), start, size))
        if not symbols or min(symbols)[0] != DROPPED:
            return symbols
        spelled = [
            part
            for cut in symbols
            for part in (
                self._spell_unknown(data[cut[1] : cut[2]], cut[1]) if cut[0] == DROPPED else [cut]
            )
        ]
        return self._fuse_unknowns(spelled) if self.fuse_unknown else spelled

    def ranked_pairs(self) -> list[tuple[int, int, int]]:
        """Each merge as (rank, left, right), in order. A ranked token comes from just one pair."""
        ranked = [(rank, *pair) for pair, (rank, _) in self.merges.items()]
        for data, (rank, token) in (self.token_ranks or {}).items():
            joins: list[Join] = []
            self.merge_bytes(data, joins)
            if joins and joins[-1].token == token:
                left, right = data[: joins[-1].middle], data[joins[-1].middle :]
                ranked.append((rank, self._plain_ids[left], self._plain_ids[right]))
        return sorted(ranked)

    @cached_property
    def with_merge_list(self) -> "BPE":
        """A model that gives the same ids, and lists its merges instead of ranking its tokens."""
        if self.token_ranks is None:
            return self
        pieces, ids = self.pieces, self._plain_ids
        merges = {
            (left, right): (rank, ids[pieces[left].data + pieces[right].data])
            for rank, left, right in self.ranked_pairs()
        }
        return replace(self, merges=merges, token_ranks=None)

    @cached_property
    def in_order(self) -> "BPE":
        """A model that only merges, and lists its merges in order, ranked 0, 1, 2 and so on."""
        rules = sorted(self.with_merge_list.merges.items(), key=itemgetter(1))
        if self.has_equal_ranks:
            return self._in_order_of_length(rules)
        merges = {pair: (rank, token) for rank, (pair, (_, token)) in enumerate(rules)}
        return replace(self, merges=merges, token_ranks=None, whole_word_first=False)

    @cached_property
    def has_equal_ranks(self) -> bool:
        """SentencePiece gives all runs of spaces one rank. The leftmost pair then merges first."""
        merges = self.with_merge_list.merges
        return len(set(map(_RANK, merges.values()))) < len(merges)

    def _in_order_of_length(self, rules: list[tuple[tuple[int, int], Rule]]) -> "BPE":
        """Ties go shortest first, which changes their halves: four spaces are 2 + 2, not 3 + 1."""
        by_rank = sorted((rank, len(self.pieces[t].data), t, pair) for pair, (rank, t) in rules)
        merges: dict[tuple[int, int], Rule] = {}
        growing = replace(self, merges=merges, token_ranks=None, whole_word_first=False)
        last_rank = None
        for rank, _, token, pair in by_rank:
            if rank == last_rank and len(cuts := growing.merge_bytes(self.pieces[token].data)) == 2:
                pair = cuts[0][0], cuts[1][0]
            merges[pair], last_rank = (len(merges), token), rank
        return growing

    @cached_property
    def next_rank(self) -> int:
        """The rank that a merge gets if it is added to the end of `merges`."""
        return max(map(_RANK, self.merges.values()), default=-1) + 1

    @cached_property
    def _table(self) -> MergeTable:
        return MergeTable.of(self.merges)

    @cached_property
    def rule_for(self) -> Callable[[tuple[int, int]], Rule | None]:
        """Look up the merge that joins two ids, if there is one."""
        if self.token_ranks is not None:
            return self._rule_by_concatenation
        if isinstance(self.merges, MergeTable):
            return lru_cache(_MOST_CACHED_PAIRS)(self.merges.find)
        return self.merges.get

    def _rule_by_concatenation(self, pair: tuple[int, int]) -> Rule | None:
        left, right = self.pieces[pair[0]], self.pieces[pair[1]]
        if self.token_ranks and left.kind is right.kind is Kind.PLAIN:
            return self.token_ranks.get(left.data + right.data)
        return None

    def _merge(
        self, symbols: list[Cut], joins: list[Join] | None, skip: Callable[[], bool] | None
    ) -> list[Cut]:
        """A linked list and a heap, so that a very long word doesn't take quadratic time."""
        if len(symbols) < 2:
            return symbols
        rule_for, last = self.rule_for, len(symbols)
        ids, starts, ends = map(list, zip(*symbols, strict=True))
        before, after = list(range(-1, last - 1)), list(range(1, last + 1))
        queue = [
            (rule[0], at, rule[1], pair)
            for at, pair in enumerate(pairwise(ids))
            if (rule := rule_for(pair))
        ]
        heapify(queue)
        skipped = []
        while queue:
            rank, at, token, (left, right) = entry = heappop(queue)
            partner = after[at]
            if ids[at] != left or partner == last or ids[partner] != right:
                continue  # an earlier merge took one of the two
            if skip:
                if skip():
                    skipped.append(entry)
                    continue
                while skipped:  # each gets a new chance at the next step
                    heappush(queue, skipped.pop())
            if joins is not None:
                joins.append(Join(rank, token, starts[at], starts[partner], ends[partner]))
            ids[at], ids[partner], ends[at] = token, _GONE, ends[partner]
            previous, following = before[at], after[partner]
            after[at] = following
            if following < last:
                before[following] = at
                if rule := rule_for(pair := (token, ids[following])):
                    heappush(queue, (rule[0], at, rule[1], pair))
            if previous >= 0 and (rule := rule_for(pair := (ids[previous], token))):
                heappush(queue, (rule[0], previous, rule[1], pair))
        return [cut for cut in zip(ids, starts, ends, strict=True) if cut[0] != _GONE]

    @cached_property
    def stops_at_spaces(self) -> bool:
        """Whether no merge can join a word to the space after it."""
        drops_nothing = self.unknown_id is not None or bool(self._byte_ids)
        plain = drops_nothing and not self._marks_position and b" " in self._plain_ids
        return plain and not any(b" " in piece.data.lstrip(b" ") for piece in self.pieces)

    @cached_property
    def _byte_ids(self) -> list[int]:
        """Each byte's id, if a word's symbols are simply its bytes."""
        if self.base != "bytes" or self._marks_position:
            return []
        single = {piece: i for i, piece in enumerate(self.pieces) if len(piece.data) == 1}
        ids = [
            self.lookalikes.get(byte, single.get(Piece(byte), DROPPED))
            for byte in (bytes([value]) for value in range(256))
        ]
        return [] if DROPPED in ids else ids

    @property
    def _marks_position(self) -> bool:
        return bool(self.word_end) or self.prefixed

    @cached_property
    def _continuation_ids(self) -> dict[bytes, int]:
        return self.ids_of_kind(Kind.CONTINUATION)

    @cached_property
    def _word_end_ids(self) -> dict[bytes, int]:
        return self.ids_of_kind(Kind.WORD_END)
