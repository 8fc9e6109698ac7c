"""Survey a corpus: each tokenizer's total, and the words that cost it the most extra tokens."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import regex

from tokenviz.analysis.vocabulary.texts import Texts
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.prose import percent
from tokenviz.core.tokens import Kind, Piece, Span

_LETTERS = r"\p{L}\p{M}\p{N}_"
# Every character belongs to exactly one match, so the rows add up to the total.
_WORD = regex.compile(
    rf" ?[\p{{L}}\p{{N}}_][{_LETTERS}]*(?:(?:['’\u200c\u200d]|(?<=\d)[.,](?=\d))[{_LETTERS}]+)*"
    rf"| ?[^\s\p{{L}}\p{{N}}_]+"
    r"|\s+?(?= \S)|\s+"
)
_STRETCH_START = regex.compile(r"(?<=\S)(?= )")
_BATCH = 5000  # stretches that are encoded together, which bounds the memory used
_CONTEXT = 60  # characters of the corpus to keep on each side of a word's example


class WordCost(NamedTuple):
    """One word under one tokenizer, summed over the whole corpus."""

    word: str
    occurrences: int
    tokens: int
    extra_tokens: int  # the tokens beyond one for each occurrence
    lost_characters: int  # those that became the unknown token, or were dropped
    split: tuple[Piece, ...]  # its most common split
    spelling: str  # the word where it has that split, with the space before it if there is one


@dataclass(frozen=True)
class TokenizerSurvey:
    """One tokenizer on a corpus."""

    vocab_size: int
    characters: int
    words: int  # counted by splitting at whitespace
    rows: tuple[WordCost, ...]  # the most extra tokens first
    drops_line_breaks: bool  # as BERT does, which lowers its total

    @property
    def tokens(self) -> int:
        return sum(row.tokens for row in self.rows)

    @property
    def extra_tokens(self) -> int:
        return sum(row.extra_tokens for row in self.rows)

    @property
    def lost_characters(self) -> int:
        return sum(row.lost_characters for row in self.rows)

    @property
    def losses(self) -> list[str]:
        """What the tokenizer leaves out, which makes its total look better than it is."""
        losses = ["line breaks"] if self.drops_line_breaks else []
        if self.lost_characters:
            losses.insert(0, f"{percent(self.lost_characters / self.characters)} of the text")
        return losses


class _Use(NamedTuple):
    spelling: str
    split: tuple[Piece, ...]
    lost_characters: int


def survey_one(texts: Texts, tokenizer: Tokenizer) -> TokenizerSurvey:
    uses = _uses_by_stretch(texts, tokenizer)
    if not _has_corpus_tokens(uses, texts, tokenizer):  # tokens cross spaces, as SuperBPE's do
        uses = _weighted_uses(([text] for text in texts), tokenizer)
    by_word: defaultdict[str, dict[_Use, int]] = defaultdict(dict)
    for use, times in uses.items():
        word = use.spelling if use.spelling.isspace() else use.spelling.removeprefix(" ")
        by_word[word][use] = times
    rows = [_word_cost(word, own) for word, own in by_word.items()]
    rows.sort(key=lambda row: (-row.extra_tokens, -row.occurrences, row.word))
    characters = sum(len(text) * weight for text, weight in texts)
    words = sum(len(text.split()) * weight for text, weight in texts)
    breaks = [row for row in rows if "\n" in row.word and not row.lost_characters]
    drops = bool(breaks) and "\n" not in tokenizer.decode(tokenizer.encode("a\na").ids)
    return TokenizerSurvey(tokenizer.vocab_size, characters, words, tuple(rows), drops)


def example_of(row: WordCost, texts: Texts, tokenizer: Tokenizer) -> tuple[str, Span]:
    """An excerpt of the corpus where the word has this row's split, and its span in the excerpt."""
    for text, _ in texts:
        for match in regex.finditer(regex.escape(row.spelling), text):
            left = max(match.start() - _CONTEXT, 0)
            excerpt, start = text[left : match.end() + _CONTEXT], match.start() - left
            use = dict(_placed_uses(excerpt, tokenizer)).get(start)
            if use and (use.spelling, use.split) == (row.spelling, row.split):
                end = start + len(row.spelling)
                return excerpt, (end - len(row.word), end)
    return row.spelling, (0, len(row.spelling))


def _word_cost(word: str, uses: Mapping[_Use, int]) -> WordCost:
    usual = max(uses, key=uses.__getitem__)
    return WordCost(
        word=word,
        occurrences=sum(uses.values()),
        tokens=sum(len(use.split) * times for use, times in uses.items()),
        extra_tokens=sum(max(len(use.split) - 1, 0) * times for use, times in uses.items()),
        lost_characters=sum(use.lost_characters * times for use, times in uses.items()),
        split=usual.split,
        spelling=usual.spelling,
    )


def _uses_by_stretch(texts: Texts, tokenizer: Tokenizer) -> Counter[_Use]:
    """Finding each token's span is slow, so each distinct stretch between spaces is done once."""
    openings: Counter[str] = Counter()
    later: Counter[str] = Counter()
    for text, weight in texts:
        opening, *rest = _STRETCH_START.split(text)
        openings[opening] += weight
        for stretch, times in Counter(rest).items():
            later[stretch] += times * weight
    # A stretch that ends in whitespace ends a text, so no other stretch may follow it.
    inner = [pair for pair in later.items() if not pair[0][-1].isspace()]
    batches = [inner[start : start + _BATCH] for start in range(0, len(inner), _BATCH)]
    batches += [[pair] for pair in later.items() if pair[0][-1].isspace()]
    # Some tokenizers treat the start of a text specially, so an uncounted word is put first.
    groups = [[pair] for pair in openings.items()] + [[("a", 0), *batch] for batch in batches]
    return _weighted_uses(groups, tokenizer)


def _has_corpus_tokens(uses: Counter[_Use], texts: Texts, tokenizer: Tokenizer) -> bool:
    """Whether these uses add up to exactly the tokens that encoding the corpus gives."""
    surveyed: Counter[Piece] = Counter()
    for use, times in uses.items():
        for piece in use.split:
            surveyed[piece] += times
    encoded: Counter[Piece] = Counter()
    for text, weight in texts:
        for token_id, times in Counter(tokenizer.encode(text).ids).items():
            encoded[tokenizer.pieces[token_id]] += times * weight
    return surveyed == encoded


def _weighted_uses(groups: Iterable[Texts], tokenizer: Tokenizer) -> Counter[_Use]:
    """Encode each group of parts as one text. A word counts as often as the part that it is in."""
    uses: Counter[_Use] = Counter()
    for parts in groups:
        ends = list(accumulate(len(part) for part, _ in parts))
        for start, use in _placed_uses("".join(part for part, _ in parts), tokenizer):
            _, times = parts[bisect_right(ends, start)]
            uses[use] += times
    return +uses  # without the uses that were counted 0 times


def _placed_uses(text: str, tokenizer: Tokenizer) -> Iterator[tuple[int, _Use]]:
    """Where each word starts, and its tokens. A token belongs to the word at its middle."""
    words = _WORD.findall(text)
    starts = [0, *accumulate(map(len, words))][:-1]
    splits: list[list[Piece]] = [[] for _ in words]
    encoding = tokenizer.encode(text)
    lost = {at for start, end in encoding.dropped for at in range(start, end)}
    for _, piece, start, end in encoding.tokens:
        middle = max((start + end - 1) // 2, start)
        splits[bisect_right(starts, middle) - 1].append(piece)
        if piece.kind is Kind.UNKNOWN:
            lost.update(range(start, end))
    losses = Counter(bisect_right(starts, at) - 1 for at in lost)
    for index, (start, word, split) in enumerate(zip(starts, words, splits, strict=True)):
        yield start, _Use(word, tuple(split), losses[index])
