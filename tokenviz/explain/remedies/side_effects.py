"""What else a change does: the other words of a corpus that split differently."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

from tokenviz.core.errors import InputError
from tokenviz.core.prose import Sentence, counted, quote, say
from tokenviz.core.tokens import Piece
from tokenviz.corpora.documents import Document, DocumentReader
from tokenviz.corpora.word_counts import checked_counts
from tokenviz.models.base import Model
from tokenviz.models.bpe import BPE
from tokenviz.models.encoder import Encoder

Texts = str | PathLike[str] | Mapping[str, int] | Iterable[Document]

_LONGEST_WORD = 100  # characters; anything longer is several words that the model gets at once
_MOST_SHOWN = 8  # tokens of one example


class ChangedWord(NamedTuple):
    word: str
    times: int  # how often the corpus has it
    before: tuple[Piece, ...]
    after: tuple[Piece, ...]

    @property
    def sentence(self) -> Sentence:
        """Of a long word, only the tokens from its first difference on."""
        before, after = self.before, self.after
        if len(before) <= _MOST_SHOWN:
            return say("{} → {}", quote(before), quote(after))
        pairs = enumerate(zip(before, after, strict=False))
        first = next((at for at, (old, new) in pairs if old != new), 0)
        shown = slice(first, first + _MOST_SHOWN // 2)
        return say("… {} … → … {} …", quote(before[shown]), quote(after[shown]))


@dataclass(frozen=True, repr=False)
class SideEffects:
    corpus: str  # its name
    changed: tuple[ChangedWord, ...]  # the most frequent first, without the words asked about
    distinct_words: int
    tokens_before: int
    tokens_after: int

    @property
    def sentence(self) -> Sentence:
        number, difference = len(self.changed), self.tokens_after - self.tokens_before
        words = "No other word changes"
        if number:
            words = f"{counted(number, 'other word')} change{'s' * (number == 1)}"
        if not difference:
            return say("{}, and the corpus stays at {} tokens.", words, self.tokens_before)
        template = "{}, and the corpus goes from {} to {} tokens ({})."
        change = f"{difference:+,}".replace("-", "−")
        return say(template, words, self.tokens_before, self.tokens_after, change)

    def __repr__(self) -> str:
        return f"<SideEffects on {self.corpus}: {self.sentence}>"


@dataclass(frozen=True)
class Baseline:
    """A corpus's words, and how the unchanged model splits them."""

    name: str
    model: Model
    words: Mapping[str, int]

    @classmethod
    def of(cls, tokenizer: Encoder, corpus: Texts, name: str = "") -> Self:
        pipeline = tokenizer.pipeline
        words: Counter[str] = Counter()
        if isinstance(corpus, Mapping):
            for text, times in checked_counts(corpus).items():
                words.update({word: n * times for word, n in pipeline.count_words(text).items()})
        else:
            documents = DocumentReader(None, False).read_corpus(corpus)
            words.update(pipeline.words_in(pipeline.count_stretches(documents)))
        if not words:
            raise InputError("The corpus is empty, so side effects can't be measured on it.")
        if isinstance(corpus, PathLike):
            name = name or Path(corpus).name
        return cls(name or "your corpus", tokenizer.model, words)

    def side_effects(
        self, model: Model, asked: Collection[str], touched: Collection[bytes] | None
    ) -> SideEffects:
        """Only a word that holds one of the `touched` texts can change. None means any word."""
        start = self
        if self._by_spaces and isinstance(model, BPE) and model.stops_at_spaces:
            start = self._by_spaces
        words, old = start.words, start._ids
        new = model.encode_all(
            word for word in words if touched is None or any(t in word.encode() for t in touched)
        )
        changed = []
        for word, ids in new.items():
            before = tuple(self.model.pieces[i] for i in old[word])
            after = tuple(model.pieces[i] for i in ids)
            if before != after and word not in asked:
                changed.append(ChangedWord(word, words[word], before, after))
        changed.sort(key=lambda one: (-one.times, one.word))
        growth = sum(words[word] * (len(ids) - len(old[word])) for word, ids in new.items())
        total = sum(times * len(old[word]) for word, times in words.items())
        return SideEffects(self.name, tuple(changed), len(words), total, total + growth)

    @cached_property
    def _ids(self) -> dict[str, tuple[int, ...]]:
        return self.model.encode_all(self.words)

    @cached_property
    def _by_spaces(self) -> "Baseline | None":
        """Llama and Mistral get a whole text as one word, but no token of theirs spans a space."""
        model = self.model
        is_uncut = any(len(word) > _LONGEST_WORD and " " in word.strip() for word in self.words)
        if not (is_uncut and isinstance(model, BPE) and model.stops_at_spaces):
            return None
        words: Counter[str] = Counter()
        for text, times in self.words.items():
            for part in model.cut_before_spaces(text.encode()):
                words[part.decode()] += times
        return Baseline(self.name, model, words)
