"""The remedies for one verdict. Each is checked by encoding with the tokenizer that it makes."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Protocol, overload

from tokenviz.core.display import Displayable
from tokenviz.core.errors import InputError
from tokenviz.core.prose import Sentence, counted, joined, listed, say
from tokenviz.core.tokens import Piece
from tokenviz.core.work import finish
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.explain import findings
from tokenviz.explain.remedies import wording
from tokenviz.explain.remedies.edits import Edit, edited
from tokenviz.explain.remedies.goal import Goal
from tokenviz.explain.remedies.search import Edits, find_edits
from tokenviz.explain.remedies.side_effects import Baseline, SideEffects, Texts
from tokenviz.models.encoder import Encoder
from tokenviz.models.wordpiece import WordPiece

DEFAULT_EXAMPLE = "pydoc"  # the largest running text that needs no network
TRAINING_CORPUS = "the training corpus"
MOST_EXAMPLES = 3

_LARGEST_RETRAINED = 20_000  # characters of distinct words, unless the user asks
_NOT_RETRAINED = say(
    "Changes to the training were not searched, because that trains again many times. Ask for "
    "them with train_again=True, or --train-again in a terminal."
)
NO_TRAINING_FOUND = say("We found no change to the training that gives this split.")


class Retrainable(Protocol):
    """What remedies ask of a tokenizer's training. `training/history.py` answers."""

    @property
    def corpus_words(self) -> Mapping[str, int]: ...

    def training_edits(self, goal: Goal) -> Generator[float, None, list[Edit]]:
        """Search by training again, and yield the progress."""

    def retrained(self, tokenizer: Encoder, edit: Edit) -> Encoder: ...


def training_of(tokenizer: Encoder) -> Retrainable | None:
    return getattr(tokenizer, "origin", None)


def changed(tokenizer: Encoder, edits: Sequence[Edit]) -> Encoder:
    """The tokenizer with these edits. Those that change the training must come first."""
    if not edits or not edits[0].trains:
        return edited(tokenizer, edits) if edits else tokenizer
    if (training := training_of(tokenizer)) is None:
        raise InputError("This tokenizer wasn't trained here, so its training can't be changed.")
    return changed(training.retrained(tokenizer, edits[0]), edits[1:])


def baseline_for(tokenizer: Encoder, corpus: Texts | None = None) -> Baseline:
    """By default, the tokenizer's own corpus, or an example if that is unknown."""
    if corpus is not None:
        return Baseline.of(tokenizer, corpus)
    if training := training_of(tokenizer):
        return Baseline(TRAINING_CORPUS, tokenizer.model, training.corpus_words)
    example = EXAMPLES[DEFAULT_EXAMPLE]
    return Baseline.of(tokenizer, example.load(), example.title)


@dataclass(frozen=True, repr=False)
class Remedy(Displayable):
    """One change that gives the wanted split. `tokenizer` has the change made."""

    edits: Edits
    tokenizer: Encoder
    original: Encoder
    goal: Goal
    baseline: Callable[[], Baseline] = field(compare=False)

    @property
    def sentences(self) -> list[Sentence]:
        """One for each edit."""
        sentences = [wording.edit_sentence(edit, self.original.model) for edit in self.edits]
        if self.trains:
            sentences.append(say("Other tokens may get new ids."))
        return sentences

    @property
    def sentence(self) -> Sentence:
        first, *rest = self.sentences
        return joined(first, *(say(" {}", sentence) for sentence in rest))

    @property
    def trains(self) -> bool:
        return self.edits[0].trains

    @property
    def new_tokens(self) -> tuple[Piece, ...]:
        """The entries that an edit of the vocabulary puts after the last id."""
        return () if self.trains else self.tokenizer.pieces[self.original.vocab_size :]

    def side_effects(self, corpus: Texts | None = None) -> SideEffects:
        """What else changes in a text, a file or word counts. The default is that of `remedies`."""
        if corpus is None:
            return self._usual_side_effects
        return self.measured_on(Baseline.of(self.original, corpus))

    def measured_on(self, baseline: Baseline) -> SideEffects:
        subjects = (b"".join(piece.data for piece in edit.subject) for edit in self.edits)
        asked = {target.word for target in self.goal.targets}
        touched = None if self.trains else set(subjects)
        return baseline.side_effects(self.tokenizer.model, asked, touched)

    @cached_property
    def _usual_side_effects(self) -> SideEffects:
        return self.measured_on(self.baseline())

    def __str__(self) -> str:
        effects = self.side_effects()
        lines = [self.sentence, say("Measured on {}: {}", effects.corpus, effects.sentence)]
        if examples := [word.sentence for word in effects.changed[:MOST_EXAMPLES]]:
            lines.append(say("For example: {}.", listed(examples)))
        return "\n   ".join(map(str, lines))

    def __repr__(self) -> str:
        return f"<Remedy: {self.sentence}>"


@dataclass(frozen=True, repr=False)
class Remedies(Displayable, Sequence[Remedy]):
    """A list of remedies, with the fewest edits first. If it is empty, `notes` says why."""

    found: tuple[Remedy, ...]
    notes: tuple[Sentence, ...]
    is_impossible: bool = False  # no tokenizer with this pipeline and kind of model could do it

    @overload
    def __getitem__(self, index: int) -> Remedy: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Remedy]: ...
    def __getitem__(self, index: int | slice) -> Remedy | Sequence[Remedy]:
        return self.found[index]

    def __len__(self) -> int:
        return len(self.found)

    def __str__(self) -> str:
        numbered = (f"{number}. {remedy}" for number, remedy in enumerate(self, 1))
        return "\n".join([*numbered, *map(str, self.notes)])

    def __repr__(self) -> str:
        return f"<Remedies: {counted(len(self), 'change')}>"


def find_remedies(
    tokenizer: Encoder,
    goal: Goal,
    finding: findings.Finding | None,
    corpus: Texts | None = None,
    train_again: bool | None = None,
) -> Remedies:
    if finding is None:
        return Remedies((), (say("The tokenizer already gives this split."),))
    if isinstance(finding, findings.EarlyCut | findings.MatchedWhole):
        return Remedies((), (wording.before_the_model(finding),), is_impossible=True)
    if reason := wording.impossibility(tokenizer.model, goal):
        return Remedies((), (reason,), is_impossible=True)
    found = list(checked(tokenizer, goal, find_edits(tokenizer.model, goal)))
    notes = [] if found else [wording.NONE_FOUND]
    training = training_of(tokenizer)
    if training is None and train_again:
        raise InputError("This tokenizer wasn't trained here, so it can't be trained again.")
    if training and train_again is not False:
        if train_again or sum(map(len, training.corpus_words)) <= _LARGEST_RETRAINED:
            edits = finish(training.training_edits(goal))
            retrained = list(checked(tokenizer, goal, [(edit,) for edit in edits]))
            found += retrained
            notes += [] if retrained else [NO_TRAINING_FOUND]
        else:
            notes.append(_NOT_RETRAINED)
    baseline = cache(partial(baseline_for, tokenizer, corpus))
    remedies = tuple(replace(remedy, baseline=baseline) for remedy in found)
    return Remedies(remedies, (*_caveats(remedies), *notes))


def checked(tokenizer: Encoder, goal: Goal, candidates: Sequence[Edits]) -> Iterator[Remedy]:
    """Make each changed tokenizer in full, and keep it only if it gives the wanted split."""
    for edits in candidates:
        with suppress(InputError):  # such as a new entry that is spelled like a special token
            new = changed(tokenizer, edits)
            if new.pipeline == tokenizer.pipeline and goal.unmet(new.model) is None:
                yield Remedy(edits, new, tokenizer, goal, partial(baseline_for, tokenizer))


def _caveats(remedies: Sequence[Remedy]) -> Iterator[Sentence]:
    if not remedies:
        return
    size = wording.ONE_FOUND if len(remedies) == 1 else wording.SMALLEST_FOUND
    if isinstance(remedies[0].original.model, WordPiece) and not remedies[-1].trains:
        size = wording.SMALLEST_POSSIBLE  # longest match leaves no choice
    yield say("{} {}", wording.CHECKED, size)
    if any(edit.action == "set_score" for remedy in remedies for edit in remedy.edits):
        yield wording.NOT_NORMALIZED
    if remedies[0].trains:
        yield wording.NEEDS_TRAINING
    else:
        yield say("{} {}", wording.IDS_KEPT, wording.NEEDS_TRAINING)
