"""Everything before the model: find added tokens, normalize, and split into words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from tokenviz.text.aligned import Aligned
from tokenviz.text.normalizers import SPACES, Normalizer, Replace
from tokenviz.text.pre_tokenizers import Metaspace, PreTokenizer, stretches
from tokenviz.text.special import AddedToken, Finder

_BLOCK = 30_000  # characters
_STRETCHES_PER_BATCH = 1000
_STRETCH_START = re.compile(r"(?<=\S) ")

# A stretch of normalized text in UTF-8, or an added token.
Unit = bytes | AddedToken


class Segment(NamedTuple):
    """A word for the model to split, or an added token, which is never split."""

    text: Aligned
    added: AddedToken | None = None


class PipelineStep(NamedTuple):
    """The segments after one rule. The rule is None for the search for added tokens."""

    rule: Normalizer | PreTokenizer | None
    segments: list[Segment]


@dataclass(frozen=True)
class Pipeline:
    """`passages` and `words_of_each` work on plain strings, for speed; `stages` keeps spans."""

    normalizers: tuple[Normalizer, ...] = ()
    pre_tokenizers: tuple[PreTokenizer, ...] = ()
    added_tokens: tuple[AddedToken, ...] = ()

    def normalize(self, text: str) -> str:
        for normalizer in self.normalizers:
            text = normalizer.apply(text)
        return text

    def spelling(self, token: AddedToken) -> str:
        """An added token's text after normalizing, which is what we search for and decode."""
        text = token.text
        for normalizer in self.normalizers if token.normalized else ():
            text = normalizer.apply_to_token(text)
        return text

    def passages(self, text: str, match_special: bool = True) -> Iterator[str | AddedToken]:
        """The added tokens of a text, and the normalized text between them."""
        for start, end, token in self._raw_finder.cut(text, match_special):
            if token:
                yield token
                continue
            normal = self.normalize(text[start:end])
            for left, right, inner in self._normalized_finder.cut(normal, match_special):
                yield inner or normal[left:right]

    def stretches(self, passage: str) -> Iterable[bytes]:
        """Parts of a passage that can be cut into words one by one."""
        if not self._stops_at_spaces:
            return [passage.encode()]
        if len(passage) <= _BLOCK:
            return stretches(passage)
        return chain.from_iterable(map(stretches, _blocks(passage)))

    def units(self, text: str, match_special: bool) -> Iterator[Unit]:
        """A whole text as added tokens and stretches, whose ids don't depend on each other."""
        return chain.from_iterable(
            self.stretches(passage) if isinstance(passage, str) else [passage]
            for passage in self.passages(text, match_special)
        )

    def words_of_each(self, passages: Iterable[str], at_start: bool) -> list[list[str]]:
        if not self.pre_tokenizers:
            return [[passage] for passage in passages]
        each = self.pre_tokenizers[0].split_each(passages, at_start)
        for rule in self.pre_tokenizers[1:]:
            each = [[part for word in words for part in rule.split(word, False)] for words in each]
        return each

    @cached_property
    def needs_spans(self) -> bool:
        """Whether only `stages` can tell which word was typed first, and gets a leading space."""
        later = self.pre_tokenizers if self.normalizers else self.pre_tokenizers[1:]
        return any(isinstance(rule, Metaspace) and rule.prepend == "first" for rule in later)

    def count_words(self, text: str) -> dict[str, int]:
        """How often each word occurs, in order of first appearance, without added tokens."""
        return self.words_in(self.count_stretches([text]))

    def count_stretches(self, texts: Iterable[str]) -> Counter[bytes]:
        """The first half of counting words. No stretch spans two texts."""
        repeats: Counter[bytes] = Counter()
        for passage in chain.from_iterable(map(self.passages, texts)):
            if isinstance(passage, str):
                repeats.update(self.stretches(passage))
        return repeats

    def has_same_stretches(self, other: "Pipeline") -> bool:
        ours = self.normalizers, self.added_tokens, self._stops_at_spaces
        return ours == (other.normalizers, other.added_tokens, other._stops_at_spaces)

    def words_in(self, repeats: Mapping[bytes, int]) -> dict[str, int]:
        """The second half of counting words, in which each distinct stretch is split once."""
        counts: defaultdict[str, int] = defaultdict(int)
        distinct, each_times = map(bytes.decode, repeats), iter(repeats.values())
        while batch := list(islice(distinct, _STRETCHES_PER_BATCH)):  # batches reuse memory
            for words, times in zip(self.words_of_each(batch, True), each_times, strict=False):
                for word in words:
                    counts[word] += times
        return dict(counts)

    def stages(self, text: str, match_special: bool = True) -> Iterator[PipelineStep]:
        """The text after each rule in turn. The last stage holds what the model is given."""
        whole = [Segment(Aligned.original(text))]
        segments = _find(self._raw_finder, whole, match_special)
        yield PipelineStep(None, segments)
        for normalizer in self.normalizers:
            changed = (s if s.added else Segment(normalizer.align(s.text)) for s in segments)
            segments = [segment for segment in changed if segment.text.text]
            yield PipelineStep(normalizer, segments)
        if any(token.normalized for token in self.added_tokens):
            segments = _find(self._normalized_finder, segments, match_special)
            yield PipelineStep(None, segments)
        for rule in self.pre_tokenizers:
            segments = [part for segment in segments for part in _cut(rule, segment)]
            yield PipelineStep(rule, segments)

    @cached_property
    def _stops_at_spaces(self) -> bool:
        return bool(self.pre_tokenizers) and self.pre_tokenizers[0].stops_at_spaces

    @cached_property
    def _raw_finder(self) -> Finder:
        return Finder({token.text: token for token in self.added_tokens if not token.normalized})

    @cached_property
    def _normalized_finder(self) -> Finder:
        tokens = {self.spelling(token): token for token in self.added_tokens if token.normalized}
        # A space that has become ▁ is no longer whitespace, so a token doesn't strip it.
        marked = any(isinstance(r, Replace) and r.stands_for_marker for r in self.normalizers)
        return Finder(tokens, SPACES.replace(" ", "") if marked else SPACES)


def _blocks(passage: str) -> Iterator[str]:
    """Splitting a text block by block is faster, as the parts stay in the processor's cache."""
    start = 0
    while end := _STRETCH_START.search(passage, start + _BLOCK):
        yield passage[start : end.start()]
        start = end.start()
    yield passage[start:]


def _cut(rule: PreTokenizer, segment: Segment) -> Iterable[Segment]:
    if segment.added:
        return [segment]
    return map(Segment, rule.align(segment.text, at_start=segment.text.starts[0] == 0))


def _find(finder: Finder, segments: list[Segment], match_special: bool) -> list[Segment]:
    found = []
    for segment in segments:
        if segment.added:
            found.append(segment)
            continue
        for start, end, token in finder.cut(segment.text.text, match_special):
            found.append(Segment(segment.text.slice(start, end), token))
    return found
