"""The result of a check, and the sentences that report it."""

from dataclasses import dataclass, field
from typing import Any

from tokenviz.analysis.homework.conventions import PRESETS
from tokenviz.analysis.homework.evidence import CountedPair, piece_of
from tokenviz.analysis.homework.experiment import Diagnosis, Experiment
from tokenviz.analysis.homework.mistakes import Cause
from tokenviz.analysis.homework.segmentation import Pair
from tokenviz.core.display import Displayable
from tokenviz.core.prose import Sentence, counted, listed, say, shortened

CAUSE_TITLES: dict[Cause, str] = {
    "tie_break": "the tie-break rule",
    "special_tokens": "the handling of special tokens",
    "pre_tokenizer": "the pre-tokenization",
    "word_counts": "the counting of words",
    "overlap": "the handling of overlapping pairs",
    "stale_counts": "stale pair counts",
    "merge_step": "the code that applies a merge",
    "merge_order": "the order of the merges",
    "unknown": "unknown",
}


@dataclass(frozen=True, repr=False)
class MergeCheck(Displayable):
    """Whether a student's merges follow a convention; if not, where they first differ and why."""

    like: str
    checked: int  # how many merges the student gave
    step: int | None = None  # the first merge that differs, counting from 1
    yours: CountedPair | None = None  # None if the student's merges have ended by that step
    expected: CountedPair | None = None  # None if the training should have ended by then
    why_it_ends: str = ""  # if `expected` is None
    is_too_long: bool = False  # whether the vocabulary was already full at that step
    diagnosis: Diagnosis = field(default_factory=Diagnosis)
    overridden: tuple[str, ...] = ()  # the options that were changed from the preset's
    notes: tuple[str, ...] = ()  # about how the corpus and the merges were read
    merges: tuple[Pair, ...] = ()  # as they were read, until they have been diagnosed

    @property
    def ok(self) -> bool:
        return self.step is None

    @property
    def is_complete(self) -> bool:
        """False if the merges differ and the search for the cause is still to come."""
        return not self.merges

    @property
    def causes(self) -> tuple[Cause, ...]:
        """The cause of every mistake in the experiments that reproduce the merges."""
        found = (m.cause for one in self.diagnosis.explanations for m in one.mistakes)
        return tuple(dict.fromkeys(found))

    @property
    def cause(self) -> Cause | None:
        """Why that step differs. It is "unknown" unless the experiments point to one cause."""
        if self.ok:
            return None
        candidates = {self._cause_of_step(one) for one in self.diagnosis.explanations}
        return candidates.pop() if len(candidates) == 1 else "unknown"

    @property
    def valid_as(self) -> tuple[str, ...]:
        """The other presets that give exactly these merges."""
        return self.diagnosis.valid_as

    @property
    def is_valid_bpe(self) -> bool:
        """Whether the merges are correct under this convention or some other."""
        explanations = self.diagnosis.explanations
        is_convention = any(all(m.is_convention for m in one.mistakes) for one in explanations)
        others = self.valid_as or self.diagnosis.is_always_most_frequent
        return self.ok or is_convention or bool(others)

    @property
    def is_tie(self) -> bool:
        return bool(self.yours and self.expected and self.yours.count == self.expected.count)

    def _cause_of_step(self, experiment: Experiment) -> Cause:
        """Of two mistakes, the tie rule explains this step only if the step is a tie."""
        causes = [mistake.cause for mistake in experiment.mistakes]
        return "tie_break" if self.is_tie and "tie_break" in causes else causes[0]

    @property
    def headline(self) -> str:
        convention = PRESETS[self.like].title
        if self.overridden:
            convention += f" (with your {listed(self.overridden, None)})"
        if self.step is None:
            merges = (
                "Your merge matches" if self.checked == 1 else f"All {self.checked:,} merges match"
            )
            return f"{merges} {convention}."
        return f"Your merges first differ from {convention} at step {self.step:,}."

    @property
    def difference(self) -> Sentence:
        """The two choices at that step, with their true counts."""
        yours, expected = self.yours, self.expected
        if yours and expected and self.is_tie:
            template = "You merged {} instead of {}. This is a tie: each pair occurs {}."
            return say(template, yours.name, expected.name, counted(yours.count, "time"))
        mine = say("Your list ends after {}.", counted(self.checked, "merge"))
        if yours:
            mine = say("You merged {}, which {} at that step.", yours.name, _occurs(yours))
        if expected:
            return mine + say(
                " The expected merge is {}, which {}.", expected.name, _occurs(expected)
            )
        return mine + say(" Training should have stopped, because {}.", self.why_it_ends)

    @property
    def finding(self) -> str:
        """What the experiments showed. `details` lists the mistakes that it refers to."""
        explanations, closest = self.diagnosis.explanations, self.diagnosis.closest
        merges = "your merge" if self.checked == 1 else f"all {self.checked:,} of your merges"
        if not self.is_complete:
            return "The search for the cause has not finished."
        if not explanations:
            if not self.yours or not self.expected:
                return "The merges before that step are correct. Check when your training stops."
            unknown = "The cause is unknown: no common mistake reproduces your merges."
            if closest:
                steps = f"{closest.reproduced:,}"
                return f"{unknown} Training as follows gives the first {steps}, but no more:"
            return f"{unknown} Check that you chose the right corpus and convention."
        causes = [CAUSE_TITLES[cause] for cause in self.causes]
        if len({tuple(m.cause for m in one.mistakes) for one in explanations}) > 1:
            return (
                f"Several causes are possible: {listed(causes, None)}. Each of the following "
                f"reproduces {merges}. A larger corpus or more merges would tell them apart."
            )
        named = f"The {'cause is' if len(causes) == 1 else 'causes are'} {listed(causes, None)}."
        if not explanations[0].reproduced:  # the list itself shows the mistake
            return named
        if not explanations[0].is_exact:
            return f"{named} This accounts for {merges}:"
        how = "as follows" if len(explanations) == 1 else "in any of these ways"
        return f"{named} Training {how} reproduces {merges}:"

    @property
    def details(self) -> list[str]:
        closest = self.diagnosis.closest
        experiments = [closest] if closest else self.diagnosis.explanations
        if len(experiments) == 1:
            return [mistake.description for mistake in experiments[0].mistakes]
        return [" ".join(mistake.description for mistake in one.mistakes) for one in experiments]

    @property
    def correction(self) -> str:
        """What the convention does instead, where `details` doesn't say."""
        mistakes = (mistake for one in self.diagnosis.explanations for mistake in one.mistakes)
        return " ".join(dict.fromkeys(mistake.instead for mistake in mistakes if mistake.instead))

    @property
    def validity(self) -> str:
        """Empty unless the merges are valid BPE under another convention."""
        if self.ok or not self.is_valid_bpe:
            return ""
        valid = "Your merges are valid BPE under another convention"
        if self.valid_as:
            return f"{valid}: they match {listed(PRESETS[name].title for name in self.valid_as)}."
        if self.diagnosis.is_always_most_frequent:
            return f"{valid}: each one is a most frequent pair, so only the ties differ."
        return f"{valid}."

    def to_dict(self) -> dict[str, Any]:
        """The result as plain data, which `tokenviz check --json` prints."""
        names = ("ok", "like", "checked", "step", "cause", "causes", "is_valid_bpe", "valid_as")
        sides = {"yours": _plain(self.yours), "expected": _plain(self.expected)}
        return {name: getattr(self, name) for name in names} | sides | {"message": str(self)}

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        if self.ok:
            return "\n".join([self.headline, *self.notes])
        lines = [self.headline, str(self.difference), self.finding]
        lines += [f"- {detail}" for detail in self.details]
        lines += [self.correction, self.validity]
        lines += [_sources(side) for side in (self.yours, self.expected) if side and side.words]
        return "\n".join(filter(None, [*lines, *self.notes]))


def _occurs(side: CountedPair) -> str:
    return f"occurs {counted(side.count, 'time')}" if side.count else "doesn't occur in any word"


def _label(tokens: tuple[bytes, ...]) -> str:
    return "|".join(shortened(piece_of(token)).label for token in tokens)


def _sources(side: CountedPair) -> str:
    words = [
        f"…{_label(w.tokens)}… ({w.adds:,})" if w.is_excerpt else f"{_label(w.tokens)} ({w.adds:,})"
        for w in side.words
    ]
    words += [f"the rest of the corpus ({side.elsewhere:,})"] if side.elsewhere else []
    return f"The count of {side.name} comes from {listed(words, None)}."


def _plain(side: CountedPair | None) -> dict[str, Any] | None:
    return side and {
        "pair": [piece_of(token).label for token in side.pair],
        "hex": [token.hex() for token in side.pair],
        "count": side.count,
        "words": [
            {"tokens": [piece_of(token).label for token in word.tokens], "count": word.adds}
            for word in side.words
        ],
    }
