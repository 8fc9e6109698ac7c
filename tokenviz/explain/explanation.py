"""Why a text splits as it does: every stage, and the model's evidence for each word."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import NamedTuple

from tokenviz.core.display import Displayable, render
from tokenviz.core.prose import MOST_QUOTED, counted, quote, quote_text, say
from tokenviz.core.tokens import Placement, Token
from tokenviz.explain import stages, story
from tokenviz.explain.endings import OpenEnding, open_ending
from tokenviz.explain.evidence import GreedyMatch, MergeTree
from tokenviz.explain.history import history_of
from tokenviz.explain.lattice import Lattice
from tokenviz.explain.stages import Stage
from tokenviz.explain.story import WordEvidence
from tokenviz.files.saving import PAGE, write_atomically
from tokenviz.models.base import DROPPED, Cut, Model
from tokenviz.models.bpe import BPE
from tokenviz.models.encoder import Encoder, Template
from tokenviz.models.unigram import Unigram
from tokenviz.models.wordpiece import WordPiece
from tokenviz.text import pipeline
from tokenviz.text.aligned import Aligned

_MOST_TOLD = 8  # distinct words whose evidence `str` spells out
_WIDEST_WORD = 32  # symbols; a longer word is explained a stretch at a time


class Word(NamedTuple):
    """A word for the model, or one stretch of a very long one."""

    text: str
    start: int  # `start` and `end` count characters of the original text
    end: int
    whole: str
    offset: int  # where `text` starts in `whole`, in bytes


@dataclass(frozen=True, repr=False)
class Explanation(Displayable):
    """Each part is worked out on first use, by the routines that `Tokenizer.encode` uses."""

    tokenizer: Encoder
    text: str
    add_special_tokens: bool = False
    match_special_tokens: bool = True

    @property
    def ids(self) -> list[int]:
        return [token.id for token in self.tokens]

    @cached_property
    def tokens(self) -> tuple[Token, ...]:
        if not self.add_special_tokens:
            return self._placement.tokens
        template, pieces, end = self.tokenizer.template, self.tokenizer.pieces, len(self.text)
        before = (Token(i, pieces[i], 0, 0) for i in template.before)
        after = (Token(i, pieces[i], end, end) for i in template.after)
        return (*before, *self._placement.tokens, *after)

    @cached_property
    def stages(self) -> tuple[Stage, ...]:
        found = [
            *stages.text_stages(self._text_stages),
            *stages.bytes_stage(self.tokenizer, self.segments),
            stages.model_stage(self.tokenizer, self.text, self._placement),
        ]
        if self.add_special_tokens:
            found.append(stages.template_stage(self.tokenizer, self.tokens))
        return tuple(found)

    @cached_property
    def words(self) -> tuple[Word, ...]:
        """What the model was given, in order. Added tokens never reach the model."""
        return tuple(word for words in self._words_by_segment for word in words)

    @cached_property
    def word_of_token(self) -> tuple[Word | None, ...]:
        """For each of `tokens`, the word that holds it, or None for an added or special token."""
        holders: list[Word | None] = []
        for segment, words in zip(self.segments, self._words_by_segment, strict=True):
            if segment.added:
                holders.append(None)
                continue
            offsets = [word.offset for word in words]
            for token_id, start, _ in self._cuts[segment.text.text]:
                if token_id != DROPPED:
                    holders.append(words[bisect_right(offsets, start) - 1])
        template = self.tokenizer.template if self.add_special_tokens else Template()
        return (*[None] * len(template.before), *holders, *[None] * len(template.after))

    def evidence(self, word: Word) -> WordEvidence:
        """A MergeTree for BPE, a Lattice for Unigram, or a GreedyMatch for WordPiece."""
        if word.whole not in self._recorded:
            self._recorded[word.whole] = record(self.tokenizer.model, word.whole)
        whole = self._recorded[word.whole]
        if word.text == word.whole:
            return whole
        return whole.excerpt(word.offset, word.offset + len(word.text.encode()))

    @cached_property
    def distinct_words(self) -> tuple[Word, ...]:
        first: dict[str, Word] = {}
        for word in self.words:
            first.setdefault(word.text, word)
        return tuple(first.values())

    @cached_property
    def ending(self) -> OpenEnding | None:
        """The longer tokens that the end of this text is likely to be the start of, if any."""
        if not self.words or self.segments[-1].added or self.words[-1].end < len(self.text):
            return None
        last = self.words[-1]
        # Without a pre-tokenizer, the model's word is the whole text. Its end is what matters.
        word = last.text[max(last.text.rfind(" "), 0) :]
        first_byte = len(last.whole.encode()) - len(word.encode())
        symbols = [symbol for symbol in self.evidence(last).result if symbol.start >= first_byte]
        if not symbols or symbols[0].start != first_byte or any(s.is_lost for s in symbols):
            return None
        return open_ending(self.tokenizer.model, word, symbols)

    def save_html(self, path: str | PathLike[str], verdict: Displayable | None = None) -> None:
        """Write one page that needs no server or network. A verdict is shown at its top."""
        write_atomically(path, render(self, "page", verdict=verdict).encode(), PAGE)

    def save_figure(
        self, path: str | PathLike[str], *, word: Word | str | None = None, dark: bool = False
    ) -> None:
        """Draw why one word splits as it does, as an SVG, PDF or PNG file.

        The default word is the one with the most tokens.
        """
        render(self, "figure", path=path, word=word, dark=dark)

    def save_animation(
        self,
        path: str | PathLike[str],
        *,
        word: Word | str | None = None,
        dark: bool = False,
        seconds: float = 2.0,
    ) -> None:
        """Draw one word's BPE merges or Viterbi steps, as a GIF or as a PDF with a page each."""
        render(self, "animation", path=path, word=word, dark=dark, seconds=seconds)

    def __str__(self) -> str:
        return "\n".join(self._story())

    def __repr__(self) -> str:
        return f"<Explanation of {quote_text(self.text)}: {counted(len(self.tokens), 'token')}>"

    def _story(self) -> Iterator[str]:
        if not self.text:
            yield "The text is empty."
        else:
            result = quote([token.piece for token in self.tokens]) if self.tokens else "nothing"
            yield str(say("{} becomes {}.", quote_text(self.text), result))
        yield from (str(stage.sentence) for stage in self.stages)
        yield f"Ids: {self.ids[:MOST_QUOTED]}" + " and more" * (len(self.tokens) > MOST_QUOTED)
        told = [self.evidence(word) for word in self.distinct_words[:_MOST_TOLD]]
        for evidence in told:
            yield ""
            yield str(story.headline(evidence))
            details = [*story.excerpt_note(evidence), *story.steps(evidence)]
            details += story.causes(evidence)
            if history := history_of(self.tokenizer):
                details += history.word_sentences(evidence)
            yield from (f"  {sentence}" for sentence in details)
        if untold := len(self.distinct_words) - len(told):
            yield f"\nThe text has {counted(untold, 'more distinct word')}, not explained here."
        if self.ending:
            yield f"\n{self.ending.sentence}"
        model = self.tokenizer.model
        merged = any(isinstance(e, MergeTree) and e.merges and not e.looked_up for e in told)
        if isinstance(model, BPE) and merged:
            trained_here = history_of(self.tokenizer) is not None
            yield f"\n{story.rank_meaning(model, trained_here=trained_here)}"

    @cached_property
    def _text_stages(self) -> list[pipeline.PipelineStep]:
        return list(self.tokenizer.pipeline.stages(self.text, self.match_special_tokens))

    @property
    def segments(self) -> list[pipeline.Segment]:
        """The words and added tokens after the last stage before the model."""
        return self._text_stages[-1].segments

    @cached_property
    def _cuts(self) -> dict[str, list[Cut]]:
        words = {segment.text.text for segment in self.segments if not segment.added}
        return {word: self.tokenizer.model.split(word) for word in words}

    @cached_property
    def _words_by_segment(self) -> list[list[Word]]:
        return [[] if added else self._words_in(aligned) for aligned, added in self.segments]

    def _words_in(self, aligned: Aligned) -> list[Word]:
        words, whole, at, offset = [], aligned.text, 0, 0
        for data in _stretches(self.tokenizer.model, whole, self._cuts[whole]):
            text = data.decode()
            words.append(Word(text, *aligned.source(at, at + len(text)), whole, offset))
            at, offset = at + len(text), offset + len(data)
        return words

    @cached_property
    def _placement(self) -> Placement:
        return self.tokenizer.place(self.segments, self._cuts.__getitem__)

    @cached_property
    def _recorded(self) -> dict[str, WordEvidence]:
        return {}


def record(model: Model, word: str) -> WordEvidence:
    """Split one word, and keep the evidence."""
    if isinstance(model, BPE):
        return MergeTree.record(model, word)
    if isinstance(model, Unigram):
        return Lattice.record(model, word)
    assert isinstance(model, WordPiece)
    return GreedyMatch.record(model, word)


def _stretches(model: Model, word: str, cuts: list[Cut]) -> Iterator[bytes]:
    """A word whole, or if it is long, in stretches that part no token and no character."""
    data = word.encode()
    in_bytes = isinstance(model, BPE) and model.base == "bytes"

    def width(start: int, end: int) -> int:
        return end - start if in_bytes else len(data[start:end].decode(errors="ignore"))

    begun = reached = 0
    if not isinstance(model, WordPiece) and width(0, len(data)) > _WIDEST_WORD:
        for _, start, end in cuts:
            if begun < start == reached < end and data[start] & 0xC0 != 0x80:
                starts_word = data[start] == ord(" ") != data[start - 1]
                if starts_word or width(begun, end) > _WIDEST_WORD:
                    yield data[begun:start]
                    begun = start
            reached = max(reached, end)
    yield data[begun:]
