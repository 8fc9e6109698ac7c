"""Remedies that change the training. Each is found by training again, never by reasoning."""

from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from tokenviz.core import limits
from tokenviz.core.collector import collector_paused
from tokenviz.core.errors import InputError
from tokenviz.core.tokens import Kind, Piece
from tokenviz.core.work import finish
from tokenviz.explain.remedies.edits import Edit
from tokenviz.explain.remedies.goal import Goal
from tokenviz.training import follow
from tokenviz.training.events import Event, Merge
from tokenviz.training.fork import retraining
from tokenviz.training.settings import Options
from tokenviz.training.start import task_for
from tokenviz.training.trace import Trace

_FEWEST_FURTHER = 2000  # merges; a longer training is tried at twice its length
_MOST_WORDS = 4  # words whose count is raised, one at a time
_GROWTH = 8  # from one count that is tried to the next


def training_edits(run: Trace, step: int, goal: Goal) -> Generator[float, None, list[Edit]]:
    """The nearest number of merges that meets the goal, and the fewest extra words that do."""
    edits = []
    yield 0.0
    if run.algorithm.merges_pairs and (more := (yield from _nearest_length(run, step, goal))):
        edits.append(Edit("train_merges", amount=more))
    words = list(_words_to_repeat(run, step, goal)) if _can_add_words(run, step) else []
    # With more than the whole corpus, a word would decide every step that it can.
    most, best = sum(run.words.values()), None
    for number, word in enumerate(words):
        search = _least(partial(_meets, run, step, goal, word), most)
        for times in search:
            yield (number + 0.5) / len(words)
            if times:
                best, most = Edit("add_occurrences", (Piece(word.encode()),), times), times - 1
    return [*edits, best] if best else edits


def retrained(run: Trace, step: int, edit: Edit) -> Trace:
    """The training up to `step` again, with this change."""
    is_whole = edit.amount % 1 == 0
    if edit.action == "train_merges" and is_whole and run.algorithm.merges_pairs:
        return finish(_with_merges(run, _merges_until(run, step) + int(edit.amount)))
    is_one_word = len(edit.pieces) == 1 and edit.pieces[0].data and not edit.pieces[0].is_partial
    if is_whole and is_one_word and edit.amount > 0 and _can_add_words(run, step):
        return _with_word(run, step, edit.pieces[0].data.decode(), int(edit.amount))
    raise InputError("This change doesn't fit this training.")


def _merges_until(run: Trace, step: int) -> int:
    return sum(isinstance(event, Merge) for event in run.events[:step])


def _sized(options: Options, merges: int) -> Options:
    if merges < 0:
        raise InputError("This change asks for fewer merges than none.")
    limits.VOCABULARY.check(merges)
    return replace(options, merges=merges, vocab_size=None)


def _with_merges(run: Trace, merges: int) -> Generator[float, None, Trace]:
    choices = [one for one in run.choices if _merges_until(run, one.step) <= merges]
    same = min(merges, _merges_until(run, run.steps))
    return retraining(replace(run, options=_sized(run.options, merges)), choices, same + 1)


def _nearest_length(run: Trace, step: int, goal: Goal) -> Generator[float, None, int]:
    """How many more merges, or if negative how many fewer. It is 0 if no number works."""
    now = _merges_until(run, step)
    try:
        longer = yield from _with_merges(run, now + max(now, _FEWEST_FURTHER))
    except InputError:  # it is at the limit, or it is a run that can't be repeated
        return 0
    histories = follow.word_histories(longer, {target.word for target in goal.targets})
    changes = {at for history in histories.values() for at, _ in history}

    def is_met(at: int) -> bool:
        splits = {
            word: [c for k, c in history if k <= at][-1] for word, history in histories.items()
        }
        return all(one.is_met_by(splits[one.word], longer.pieces) for one in goal.targets)

    # The nearest step is where a split begins, or the last step before the next split.
    steps = sorted(at for at in changes | {at - 1 for at in changes if at} if is_met(at))
    return min((_merges_until(longer, at) - now for at in steps), key=abs, default=0)


def _can_add_words(run: Trace, step: int) -> bool:
    """Other runs need more than word counts, or have steps that no option can stop at."""
    can_stop = run.algorithm.merges_pairs or step == run.steps
    is_plain = not (run.choices or run.options.parity or run.options.superbpe_after is not None)
    return can_stop and is_plain


def _words_to_repeat(run: Trace, step: int, goal: Goal) -> Iterator[str]:
    """The word itself, and then a word for each wanted part, which teaches that part alone."""
    pipeline, model = run.pipeline_at(step), run.encoder_at(step).model
    asked = [target.word for target in goal.targets if not target.is_met(model)]
    words = dict.fromkeys(asked)
    for piece in sorted(goal.pieces, key=lambda one: (one in model.ids, -len(one.data))):
        text = "" if piece.is_partial else piece.data.decode()
        if piece.kind is Kind.CONTINUATION:  # it can't start a word, so take one that it ends
            endings = (word for word in run.words if word[1:].endswith(text))
            text = min(endings, key=len, default="")
        if len(text) > 1 and len(as_words := pipeline.count_words(text)) == 1:
            words.update(dict.fromkeys(as_words))
    yield from list(words)[:_MOST_WORDS]


def _least(works: Callable[[int], bool], most: int) -> Iterator[int]:
    """After each try, yield the number if it worked, or else 0. The last that worked is the least.

    More is not always better, so this can miss a smaller number.
    """
    failed, tried = 0, min(1, most)
    while tried > failed and not works(tried):
        yield 0
        failed, tried = tried, min(tried * _GROWTH, most)
    if tried > failed:
        yield tried
    while tried - failed > 1:
        middle = (failed + tried) // 2
        if works(middle):
            yield (tried := middle)
        else:
            failed = middle
            yield 0


def _meets(run: Trace, step: int, goal: Goal, word: str, times: int) -> bool:
    with suppress(InputError):  # such as a new character, for which the vocabulary has no room
        return goal.unmet(_with_word(run, step, word, times).model) is None
    return False


@collector_paused()
def _with_word(run: Trace, step: int, word: str, times: int) -> Trace:
    words = {**run.words, word: run.words.get(word, 0) + times}
    limits.WEIGHTED_CORPUS.check(sum(len(one) * count for one, count in words.items()))
    options = run.options if step == run.steps else _sized(run.options, _merges_until(run, step))
    task = task_for(options, words, run.start.tokenizer)
    task.check_room()
    begin = run.algorithm.begin_from_start if task.start else run.algorithm.begin
    assert begin is not None
    first, source = begin(task)
    events: list[Event] = []
    while True:
        try:
            events.append(next(source))
        except StopIteration as end:
            return type(run)(options, words, first, tuple(events), end.value, run.excerpt)
