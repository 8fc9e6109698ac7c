"""Follow words through a run: find their splits at every step, without building each tokenizer.

Ids here are indexes in `Run.pieces`. For Unigram, they differ from each step's token ids.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import accumulate, pairwise

from tokenviz.core.tokens import Token
from tokenviz.models.base import Cut
from tokenviz.models.encoder import Encoder
from tokenviz.models.wordpiece import WordPiece
from tokenviz.text.pipeline import Pipeline
from tokenviz.training.bpe.pairs import SHIFT, PairIndex
from tokenviz.training.events import Merge
from tokenviz.training.log import History
from tokenviz.training.trace import Trace


def word_history(run: Trace, word: str) -> History:
    """How `run.at(step)` splits one pre-token."""
    return word_histories(run, [word])[word]


def word_histories(run: Trace, words: Collection[str]) -> dict[str, History]:
    """`word_history` for many pre-tokens, which is faster than one at a time."""
    return run.algorithm.histories(run, run.model, words)


def training_history(run: Trace, word: str) -> History:
    """How the trainer held a word. Only WordPiece differs: it merges, but encodes by matching."""
    if run.algorithm.training_history is None:
        return word_history(run, word)
    return run.algorithm.training_history(run, run.model, word)


def text_history(run: Trace, text: str) -> Iterator[tuple[int, tuple[Token, ...]]]:
    """A text's tokens at step 0, and at each step that changes them."""
    for first, last, pipeline in _phases(run):
        *_, stage = pipeline.stages(text)
        words = {segment.text.text for segment in stage.segments if not segment.added}
        changes: defaultdict[int, dict[str, list[Cut]]] = defaultdict(dict, {first: {}})
        for word, history in word_histories(run, words).items():
            for step, cuts in history:
                if step <= last:
                    changes[max(step, first)][word] = cuts
        every_piece = Encoder(WordPiece(run.pieces))  # only to look up pieces by their index
        placed: list[tuple[Token, ...]] = [()] * len(stage.segments)
        for step, changed in sorted(changes.items()):
            for i, segment in enumerate(stage.segments):
                if step == first or (segment.text.text in changed and not segment.added):
                    placed[i] = every_piece.place([segment], changed.__getitem__).tokens
            yield step, tuple(token for tokens in placed for token in tokens)


def token_counts(run: Trace, text: str, *more: str) -> list[int]:
    """`len(run.at(step).encode(text))` for every step, from 0, summed over all the texts."""
    counts: list[int] = []
    for first, last, pipeline in _phases(run):
        changes = [0] * (run.steps + 1)
        words: Counter[str] = Counter()
        for one in (text, *more):
            changes[0] += sum(not isinstance(passage, str) for passage in pipeline.passages(one))
            words.update(pipeline.count_words(one))
        for step, change in _length_changes(run, words):
            changes[step] += change
        counts += list(accumulate(changes))[first : last + 1]
    return counts


def language_savings(run: Trace) -> dict[int, dict[str, int]]:
    """For each merge within words, how many of its replacements fell in each language."""
    savings: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for language in run.languages if run.merge_steps else ():
        index = first_pairs(run, language.words)
        for step, event in enumerate(run.events, 1):
            if not isinstance(event, Merge):
                break
            if (pair := event.winner.left << SHIFT | event.winner.right) in index.counts:
                replaced, _ = index.merge(pair, event.token)
                savings[step][language.name] = replaced * language.weight
    return dict(savings)


def first_pairs(run: Trace, words: Mapping[str, int]) -> PairIndex:
    """The pairs in these words at step 0 of a run that merges."""
    if run.start.tokenizer is None:
        return PairIndex(words, run.start.pieces, by_bytes=run.options.base == "bytes")
    return PairIndex.of_encoded(words, run.first_model.encode_all(words), len(run.start.pieces))


def _phases(run: Trace) -> list[tuple[int, int, Pipeline]]:
    """(first step, last step, pipeline); SuperBPE has two."""
    words = run.pipeline_at(0)
    if run.transition is None:
        return [(0, run.steps, words)]
    phrases = run.pipeline_at(run.transition)
    return [(0, run.transition - 1, words), (run.transition, run.steps, phrases)]


def _length_changes(run: Trace, words: Mapping[str, int]) -> Iterator[tuple[int, int]]:
    """(step, how many tokens these words gain at that step). A step may be listed many times."""
    if run.algorithm.length_changes is not None:
        yield from run.algorithm.length_changes(run, run.model, words)
        return
    for word, history in word_histories(run, words).items():
        for (_, before), (step, after) in pairwise([(0, []), *history]):
            yield step, (len(after) - len(before)) * words[word]
