"""BPE's own loop, on a corpus that the starting tokenizer has already encoded."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from tokenviz.core import limits
from tokenviz.core.tokens import Kind, Piece
from tokenviz.models.encoder import Encoder
from tokenviz.training.bpe.pairs import RIGHT, SHIFT, PairIndex
from tokenviz.training.bpe.ranking import CountRanking
from tokenviz.training.bpe.trainer import RankedCorpus, Vocabulary, merges_to_the_end
from tokenviz.training.continued.start import model_of, spellings, words_to_add
from tokenviz.training.events import Events
from tokenviz.training.log import Start
from tokenviz.training.task import Task


class _InheritedVocabulary(Vocabulary):
    def __init__(self, task: Task, tokenizer: Encoder) -> None:
        super().__init__(task)
        model = model_of(tokenizer)
        self._model = replace(model, pieces=self.start) if task.alphabet else model
        self._may_merge = merge_rule(tokenizer, self.pieces)

    def may_merge(self, pair: int) -> bool:
        return self._may_merge(pair)

    def index(self, words: Mapping[str, int]) -> PairIndex:
        return PairIndex.of_encoded(words, self._model.encode_all(words), len(self.start))


def merge_rule(start: Encoder, pieces: Sequence[Piece]) -> Callable[[int], bool]:
    """Whether a pair may merge. Fallback bytes may not, nor may a pair that spells an old token.

    That token might be one half of an old merge, which the encoder would then make too.
    """
    taken = spellings(start)

    def may_merge(pair: int) -> bool:
        left, right = pieces[pair >> SHIFT], pieces[pair & RIGHT]
        return left.kind is right.kind is Kind.PLAIN and left.data + right.data not in taken

    return may_merge


def begin(task: Task) -> tuple[Start, Events]:
    """Step 0, and the steps that follow it."""
    assert task.start is not None
    task.check_size(limits.BPE_CORPUS)
    longest = max(map(len, map(str.encode, task.words)))
    limits.CONTINUED_WORD.check(longest, "Break the text into lines or into documents.")
    vocabulary = _InheritedVocabulary(task, task.start)
    may_merge = vocabulary.may_merge
    corpus = RankedCorpus(task.words, vocabulary, partial(CountRanking, may_merge=may_merge))
    size = task.options.vocab_size or len(vocabulary.start) + (task.options.merges or 0)
    instead = words_to_add(task.start, task.phrases or {}, size - task.start.vocab_size)
    start = Start(vocabulary.start, corpus.index.length, tokenizer=task.start, words_to_add=instead)
    return start, merges_to_the_end(vocabulary, corpus)
