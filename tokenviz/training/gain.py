"""What a continued training saves on a text, beside what `add_tokens` would have saved."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tokenviz.core.display import Displayable
from tokenviz.core.errors import InputError
from tokenviz.core.labels import with_controls_marked
from tokenviz.core.prose import counted
from tokenviz.files.text import check_text
from tokenviz.models.encoder import Encoder
from tokenviz.text.pipeline import Pipeline
from tokenviz.training.continued.start import trainable_words, whole_word_pipeline
from tokenviz.training.trace import Trace
from tokenviz.training.trial import second_training

# A pattern limits the gain if it cuts a text into this many times more parts than it has words.
_MANY_MORE = 1.25


@dataclass(frozen=True)
class Gain(Displayable):
    """The token counts of one text. `str()` gives them as sentences."""

    name: str  # of the starting tokenizer
    before: int  # with the starting tokenizer
    after: int  # with the continued tokenizer
    new_entries: int
    with_add_tokens: int  # with the starting tokenizer, after `add_tokens(added_words)`
    added_words: tuple[str, ...]
    floor: int  # the number of pre-tokens: no number of merges can give fewer tokens
    words: int  # the number of pre-tokens if combining marks stayed with their letters
    method: str = ""  # how the text was held out, unless the user gave it

    @property
    def is_limited_by_pattern(self) -> bool:
        return self.floor > _MANY_MORE * self.words

    def change(self, tokens: int) -> str:
        """A token count compared with `before`."""
        return describe_change(self.before, tokens)

    def limit_sentence(self, text: str = "this text") -> str:
        """Empty unless the starting tokenizer's pattern limits the gain."""
        if not self.is_limited_by_pattern:
            return ""
        return (
            f"The pattern of {self.name} limits the gain. It cuts {text} into {self.floor:,} "
            f"pre-tokens, and a merge never joins two of them, so no training can go below "
            f"{self.floor:,} tokens. A pattern that keeps words whole, with their combining "
            f"marks, gives {self.words:,}. Added tokens are matched before the pattern is "
            "applied, so this limit doesn't apply to them."
        )

    def __str__(self) -> str:
        text = "held-out text" if self.method else "this text"
        sentences = [
            f"For {text}, {self.name} needs {counted(self.before, 'token')}. With the "
            f"{counted(self.new_entries, 'new token')} from continued training, it needs "
            f"{self.after:,} ({self.change(self.after)}).",
            f"With {counted(len(self.added_words), 'frequent word')} from add_tokens instead, it "
            f"needs {self.with_add_tokens:,} ({self.change(self.with_add_tokens)}).",
            self.limit_sentence(),
            self.method,
        ]
        return with_controls_marked("\n".join(filter(None, sentences)))


def describe_change(before: int, after: int) -> str:
    """How a token count changed, in words.

    >>> describe_change(200, 50), describe_change(200, 201)
    ('75% fewer', 'under 1% more')
    """
    if after == before:
        return "no change"
    share = abs(after - before) / max(before, 1)
    size = f"{share:.0%}" if share >= 0.01 else "under 1%"
    return f"{size} {'fewer' if after < before else 'more'}"


def has_held_out_text(run: Trace) -> bool:
    """Whether `gain` can be measured without being given a text."""
    is_continued = run.start.tokenizer is not None and not run.start.replayed
    can_repeat = run.start.trial_words is not None and not run.choices  # it would not make them
    has_text = can_repeat or any(one.held_out for one in run.languages)
    return is_continued and has_text


def gain(run: Trace, text: str | None = None) -> Gain:
    """With no text, it is measured on held-out text. Training text would flatter `add_tokens`."""
    if run.start.tokenizer is None or run.start.replayed:
        raise InputError("This run started from nothing. A gain needs a run trained with start=.")
    if text is not None:
        return _measure(run, text)
    if not has_held_out_text(run):
        raise InputError("This run has no text to hold out. Give a text to measure the gain on.")
    if text := "\n".join(one.held_out for one in run.languages if one.held_out):
        return replace(_measure(run, text), method="The held-out text came with the language mix.")
    second, text = second_training(run)
    method = (
        f"Your tokenizer saw all of the corpus, so {len(text):,} characters were held out to "
        "measure on, and the counts for them come from a second training on the rest."
    )
    return replace(_measure(second, text), method=method)


def _measure(run: Trace, measured: str) -> Gain:
    check_text(measured)
    if not measured:
        raise InputError("Give a text to measure the gain on.")
    start, continued = run.start.tokenizer, run.encoder_at(run.steps)
    assert start is not None
    new_entries = continued.vocab_size - start.vocab_size
    with_add_tokens, added = _best_addition(start, run.start.words_to_add[:new_entries], measured)
    pre_tokens = trainable_words(start, start.pipeline.count_words(measured))
    whole = whole_word_pipeline(start)
    return Gain(
        start.name,
        len(start.encode(measured)),
        len(continued.encode(measured)),
        new_entries,
        with_add_tokens,
        added,
        floor=sum(pre_tokens.values()) + _added_tokens_in(start.pipeline, measured),
        words=sum(whole.count_words(measured).values()) + _added_tokens_in(whole, measured),
    )


def _best_addition(
    start: Encoder, words: tuple[str, ...], text: str
) -> tuple[int, tuple[str, ...]]:
    """To be fair to `add_tokens`, try the words both with and without their leading spaces."""
    bare = tuple(dict.fromkeys(word.lstrip(" ") for word in words))
    trials = [(_count_with(start, some, text), some) for some in (words, bare)]
    return min(trials, key=lambda trial: trial[0])


def _count_with(start: Encoder, words: Iterable[str], text: str) -> int:
    if not start.pipeline.normalizers:  # a word that isn't in the text only slows the search
        words = [word for word in words if word in text]
    return len(start.add_tokens(words).encode(text))


def _added_tokens_in(pipeline: Pipeline, text: str) -> int:
    return sum(not isinstance(passage, str) for passage in pipeline.passages(text))
