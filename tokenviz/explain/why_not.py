"""Why a text isn't split some other way: the first reason that applies, in pipeline order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise, product
from os import PathLike

from tokenviz.core.display import Displayable, render
from tokenviz.core.errors import InputError
from tokenviz.core.prose import Sentence, quote, quote_text, say
from tokenviz.core.tokens import Labels, Piece
from tokenviz.explain import findings, story
from tokenviz.explain.explanation import Explanation, Word, record
from tokenviz.explain.findings import Finding
from tokenviz.explain.history import history_of
from tokenviz.explain.judging import Judgement, Reason, WantedWord, judge, likeliest
from tokenviz.explain.notation import (
    Part,
    WrittenSplit,
    check_whole_characters,
    parse_split,
    splits_meant,
)
from tokenviz.explain.remedies.goal import Goal, Target
from tokenviz.explain.remedies.result import Remedies, find_remedies
from tokenviz.explain.remedies.side_effects import Texts
from tokenviz.explain.story import WordEvidence
from tokenviz.explain.wanted import Proposal, wanted_symbols
from tokenviz.models.encoder import Encoder
from tokenviz.text.normalizers import Normalizer
from tokenviz.text.pipeline import Segment

__all__ = ["OtherTextError", "Reason", "Verdict", "parse_split", "why_not", "why_not_in"]

# How far a split is from being possible. Any other reason means that it is made of real tokens.
_DISTANCE = {Reason.CHOSEN: 0, Reason.NOT_IN_VOCABULARY: 2, Reason.CROSSES_PRE_TOKEN: 2}
_REAL_TOKENS = 1
_SPACE_ADDED = say("Here the model gets a space before this word, so it is added to your split.")


class OtherTextError(InputError):
    """The parts of a split spell `spelled`, which is not the text in question."""

    def __init__(self, spelled: str, asked: str) -> None:
        template = "This split spells {}, but the text in question is {}."
        super().__init__(str(say(template, quote_text(spelled), quote_text(asked))))
        self.spelled = spelled


@dataclass(frozen=True, repr=False)
class Verdict(Displayable):
    reason: Reason
    evidence: Finding | None  # None for the split that was chosen
    word: WordEvidence | None  # what the model did with the word in question
    tokenizer: Encoder
    text: str
    parts: tuple[bytes, ...]  # as they were read
    wanted: tuple[Piece, ...]  # the parts as the model would see them
    actual: tuple[Piece, ...]
    notes: tuple[Sentence, ...] = ()  # how the parts were read
    goal: Goal = field(default_factory=Goal, kw_only=True)  # the wanted split of each word

    @property
    def headline(self) -> Sentence:
        if self.evidence:
            return self.evidence.sentence
        if not self.actual:
            return say("None of this text reaches the model, so there is nothing to split.")
        return say("That is the split that the tokenizer chooses: {}.", quote(self.actual))

    @property
    def details(self) -> list[Sentence]:
        """How the parts were read, any text that was lost, and what happened in training."""
        details = list(self.notes)
        if self.word:
            details += [*story.causes(self.word), *story.excerpt_note(self.word)]
        if self.evidence and (history := history_of(self.tokenizer)):
            details += history.finding_sentences(self.evidence)
        return details

    def remedies(self, corpus: Texts | None = None, *, train_again: bool | None = None) -> Remedies:
        """Small changes to the tokenizer that would give the wanted split.

        Side effects are measured on `corpus` when they are first needed. The default is the
        training corpus, or for a real tokenizer Python's reference manual. `train_again` also
        searches for changes to the training, which by default happens only for a small corpus.
        """
        return find_remedies(self.tokenizer, self.goal, self.evidence, corpus, train_again)

    def save_figure(self, path: str | PathLike[str], *, dark: bool = False) -> None:
        """Draw the reason and the two splits as an SVG, PDF or PNG file."""
        render(self, "figure", path=path, dark=dark)

    def __str__(self) -> str:
        sentences = [self.headline, *self.details]
        if self.evidence and self.actual:
            sentences.append(say("The tokenizer gives {}.", quote(self.actual)))
        return "\n".join(map(str, sentences))

    def __repr__(self) -> str:
        return f"<Verdict {self.reason}: {self.headline}>"


def why_not(
    tokenizer: Encoder, parts: Sequence[Part], *, match_special_tokens: bool = True
) -> Verdict:
    """Judge a split of the text that `parts` spell. A part may be bytes, to cut a character."""
    if isinstance(parts, Labels) and (verdict := _as_own_labels(tokenizer, parts)):
        return verdict
    verdicts = []
    for split in splits_meant(tokenizer, parts):
        verdict = _verdict(Proposal(tokenizer, split, match_special_tokens))
        distance = _DISTANCE.get(verdict.reason, _REAL_TOKENS)
        if split.is_literal and distance <= _REAL_TOKENS:
            return verdict
        verdicts.append((distance, not split.has_clear_marks, verdict))
    return min(verdicts, key=lambda entry: entry[:2])[2]


def why_not_in(
    explanation: Explanation, parts: Sequence[Part], word: Word | None = None
) -> Verdict:
    """Judge a split of one word of a text, as the model gets that word in this text.

    The parts may also cover the words around it. With no `word`, they may spell any of the words.
    If they spell something else, this raises OtherTextError.
    """
    tokenizer = explanation.tokenizer
    splits = splits_meant(tokenizer, parts, as_words_too=True)
    words = [word] if word else explanation.distinct_words
    for adds_space in (False, True):
        for split in splits:
            spaced = split.after_space() if adds_space else split
            for one in words:
                if spaced.text == one.text:
                    return _word_verdict(explanation, one, spaced, adds_space)
            proposal = Proposal(tokenizer, spaced, explanation.match_special_tokens)
            if _is_among(proposal.stages[-1].segments, explanation.segments, word):
                verdict = _verdict(proposal)
                return replace(verdict, notes=verdict.notes + (_SPACE_ADDED,) * adds_space)
    check_whole_characters(parts)
    meant = next((split for split in splits if split.has_clear_marks), splits[0])
    raise OtherTextError(meant.text, word.text if word else explanation.text)


def _as_own_labels(tokenizer: Encoder, labels: Labels) -> Verdict | None:
    """The verdict if these are the labels that this tokenizer gives to the text they came from."""
    for add, match in product((False, True), (True, False)):
        encoding = tokenizer.encode(labels.text, add_special_tokens=add, match_special_tokens=match)
        if encoding.labels == labels:
            pieces = tuple(token.piece for token in encoding)
            parts = tuple(piece.data for piece in pieces)
            note = say("The parts are read as the labels of {}.", quote_text(labels.text))
            return Verdict(
                Reason.CHOSEN, None, None, tokenizer, labels.text, parts, pieces, pieces, (note,)
            )
    return None


def _is_among(run: list[Segment], segments: list[Segment], word: Word | None) -> bool:
    """Whether the model gets these same words, one after another, in the text."""
    wanted, given = ([(s.text.text, s.added) for s in side] for side in (run, segments))
    if not wanted:
        return not given
    if word and (word.whole, None) not in wanted:
        return False
    return any(given[at : at + len(wanted)] == wanted for at in range(len(given)))


def _word_verdict(
    explanation: Explanation, word: Word, split: WrittenSplit, added_space: bool
) -> Verdict:
    """The parts spell the word exactly, so only the model's own evidence matters."""
    tokenizer, evidence = explanation.tokenizer, explanation.evidence(word)
    bounds = list(accumulate(map(len, split.parts), initial=word.offset))
    end_alone = split.end_alone.get(len(split.parts) - 1)
    candidates = wanted_symbols(tokenizer.model, evidence.word, bounds, added_space, end_alone)
    best = likeliest(candidates, evidence)
    wanted = tuple(symbol.piece for symbol in best.wanted)
    notes = split.notes + (_SPACE_ADDED,) * added_space
    judgement = judge(tokenizer.model, [best])
    splits = split.parts, wanted, evidence.pieces
    return Verdict(*judgement, tokenizer, word.text, *splits, notes, goal=_goal([best]))


def _goal(words: list[WantedWord]) -> Goal:
    targets = (Target(word.evidence.word.decode(), word.wanted) for word in words)
    return Goal(tuple(dict.fromkeys(targets)))


def _verdict(proposal: Proposal) -> Verdict:
    tokenizer = proposal.tokenizer
    words: list[WantedWord] = []
    wanted: list[Piece] = []
    actual: list[Piece] = []
    for aligned, added in proposal.stages[-1].segments:
        if added:
            wanted.append(tokenizer.pieces[added.id])
            actual.append(tokenizer.pieces[added.id])
        else:
            evidence = record(tokenizer.model, aligned.text)
            words.append(likeliest(proposal.candidates(aligned), evidence))
            wanted += (symbol.piece for symbol in words[-1].wanted)
            actual += evidence.pieces
    judgement: Judgement
    if early := next(_before_the_model(proposal), None):
        judgement = Reason.CROSSES_PRE_TOKEN, early, None
        wanted = [Piece(part) for part in proposal.parts]
    else:
        judgement = judge(tokenizer.model, words)
    notes = list(proposal.split.notes)
    if proposal.took_typed_space:
        notes.append(say("Your first space is read as the one that is added before every text."))
    if wanted and tuple(piece.data for piece in wanted) != proposal.parts:
        template = "After normalizing and pre-tokenizing, your split reads {}."
        notes.append(say(template, quote(wanted)))
    splits = proposal.parts, tuple(wanted), tuple(actual)
    return Verdict(*judgement, tokenizer, proposal.text, *splits, tuple(notes), goal=_goal(words))


def _before_the_model(proposal: Proposal) -> Iterator[Finding]:
    segments = proposal.stages[-1].segments
    owners = [proposal.owners(segment.text) for segment in segments]
    for left, right in pairwise(owners):
        if left[-1] == right[0]:
            yield _early_cut(proposal, right[0])
    for (aligned, added), owned_by in zip(segments, owners, strict=True):
        # A token may swallow the spaces beside it; a boundary among those is no split of it.
        data = aligned.text.encode()
        inside = {owner for owner, byte in zip(owned_by, data, strict=True) if byte != ord(" ")}
        if added and len(inside if data.strip() else set(owned_by)) > 1:
            yield findings.MatchedWhole(proposal.tokenizer.pieces[added.id])


def _early_cut(proposal: Proposal, part: int) -> findings.EarlyCut:
    """The first rule to cut this part, leaving aside text that a later rule removes."""
    kept = {start for aligned, _ in proposal.stages[-1].segments for start in aligned.starts}
    for rule, segments in proposal.stages:
        holders = [
            aligned.text
            for aligned, _ in segments
            if part in proposal.owners(aligned) and not kept.isdisjoint(aligned.starts)
        ]
        if len(holders) > 1 and not isinstance(rule, Normalizer):
            return findings.EarlyCut(proposal.parts[part], rule, *holders[:2])
    raise AssertionError("The last stage has this part in two words.")
