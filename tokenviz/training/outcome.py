"""What came of a fork's choices, compared with the run that it was forked from."""

from dataclasses import dataclass

from tokenviz.core.display import Displayable
from tokenviz.core.prose import Sentence, counted, joined, listed, say
from tokenviz.core.tokens import Piece
from tokenviz.training.choices import Choice
from tokenviz.training.trace import Trace

_MOST_NAMED = 3  # tokens of each run


@dataclass(frozen=True, repr=False)
class Outcome(Displayable):
    """`str()` gives it as sentences."""

    original: Trace
    fork: Trace
    choices: tuple[Choice, ...]  # those that only the fork has
    parts_at: int | None  # the first step after which the two vocabularies differ
    meets_at: int | None  # the step from which they are the same again, until the end
    only_original: tuple[Piece, ...]  # the tokens that the fork lacks at the end
    only_fork: tuple[Piece, ...]

    def halves(self) -> tuple[Sentence, Sentence]:
        """The first half names only the original's tokens, and the second only the fork's."""
        opening = self._what_was_chosen()
        if self.parts_at is None:
            return opening, say(" The two runs have the same vocabulary at every step.")
        if self.meets_at is not None:
            met = say(" The vocabularies meet again at step {}, and end the same.", self.meets_at)
            return opening, met + self._length()
        lost = say("lacks {}", listed(self.only_original, _MOST_NAMED))
        gained = say("has {}", listed(self.only_fork, _MOST_NAMED))
        opening += say(" The vocabularies end differently: yours ")
        if not self.only_fork:
            return opening + lost, say(".") + self._length()
        if not self.only_original:
            return opening, gained + say(" as well.") + self._length()
        return opening + lost, joined(say(", and "), gained, say(" instead."), self._length())

    def _what_was_chosen(self) -> Sentence:
        first = self.choices[0]
        if len(self.choices) > 1:
            return say("You decided steps {}.", listed(choice.step for choice in self.choices))
        return say("At step {} you {}.", first.step, described(self.fork, first))

    def _length(self) -> Sentence:
        """Unigram is trained to lower the loss, so that is given too."""
        losses = [f"{run.losses[-1]:,.1f}" for run in (self.fork, self.original) if run.losses]
        if len(set(losses)) == 2:
            return self._tokens() + say(" Its [[loss]] is {} [[nats|nat]] instead of {}.", *losses)
        return self._tokens()

    def _tokens(self) -> Sentence:
        before, after = self.original.corpus_tokens[-1], self.fork.corpus_tokens[-1]
        if before == after:
            return say(" The corpus ends just as long, at {}.", counted(after, "token"))
        change = (
            f"{counted(abs(after - before), 'token')} {'shorter' if after < before else 'longer'}"
        )
        return say(" The corpus ends {}: {} instead of {}.", change, after, before)

    def __str__(self) -> str:
        return str(joined(*self.halves()))

    __repr__ = __str__


def described(run: Trace, choice: Choice) -> Sentence:
    """Such as "merged n + e instead of e + a"."""
    pieces, others = ([run.pieces[i] for i in part] for part in (choice.pieces, choice.instead_of))
    if choice.action == "merge":
        if pieces == others:
            return say("merged {} + {}, as the rule would have", *pieces)
        return say("merged {} + {} instead of {} + {}", *pieces, *others)
    if choice.action == "remove":
        return say("removed {} instead of {}" if others else "removed {}", *pieces, *others)
    return say("kept {}, so {} was removed instead" if others else "kept {}", *pieces, *others)


def outcome(original: Trace, fork: Trace) -> Outcome | None:
    """None unless the second run is a fork of the first."""
    choices = tuple(choice for choice in fork.choices if choice not in original.choices)
    if not choices or (original.options, original.start) != (fork.options, fork.start):
        return None
    first = choices[0].step
    if original.events[: first - 1] != fork.events[: first - 1] or original.words != fork.words:
        return None
    # Each piece that just one of the runs has, and which run that is.
    alone: dict[Piece, int] = {}
    parts_at = meets_at = None
    for step in range(first, max(original.steps, fork.steps) + 1):
        for side, run in enumerate((original, fork)):
            added, removed = run.change_at(step) if step <= run.steps else ((), ())
            for indexes, owner in ((added, side), (removed, 1 - side)):
                for piece in map(run.pieces.__getitem__, indexes):
                    if alone.pop(piece, None) is None:
                        alone[piece] = owner
        if alone:
            parts_at, meets_at = parts_at or step, None
        elif parts_at:
            meets_at = meets_at or step
    only = (tuple(piece for piece in alone if alone[piece] == side) for side in (0, 1))
    return Outcome(original, fork, choices, parts_at, meets_at, *only)
