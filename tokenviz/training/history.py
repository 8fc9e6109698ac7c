"""For a tokenizer trained here: the steps, and the corpus words, behind a split or a missing piece.

A pretrained file records none of this, so nothing here applies to one.
"""

import heapq
from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from tokenviz.core.prose import (
    Sentence,
    TrainingStep,
    counted,
    listed,
    quote,
    quote_text,
    say,
)
from tokenviz.core.tokens import Kind, Piece
from tokenviz.explain import findings
from tokenviz.explain.evidence import Evidence, GreedyMatch, pieces_of
from tokenviz.explain.remedies.edits import Edit, changed_name
from tokenviz.explain.remedies.goal import Goal
from tokenviz.models.base import DROPPED, Cut
from tokenviz.models.encoder import Encoder
from tokenviz.training import follow, remedies
from tokenviz.training.events import RUNNERS_UP, Merge, Reestimate, RemovalReason, UnigramEvent
from tokenviz.training.trace import Trace

_MOST_WORDS = 3  # how many corpus words are named for one merge
_LONGEST_FOLLOWED = 4000  # bytes of a word; its history grows with the square of that


class Origin(NamedTuple):
    """The run and the step that made a tokenizer. It is `explain`'s History and Retrainable."""

    run: Trace
    step: int

    def word_sentences(self, evidence: Evidence) -> Iterator[Sentence]:
        return word_sentences(self, evidence)

    def finding_sentences(self, finding: findings.Finding) -> Iterator[Sentence]:
        return finding_sentences(self, finding)

    @property
    def corpus_words(self) -> Mapping[str, int]:
        return self.run.words_at(self.step)

    def training_edits(self, goal: Goal) -> Generator[float, None, list[Edit]]:
        return remedies.training_edits(self.run, self.step, goal)

    def retrained(self, tokenizer: Encoder, edit: Edit) -> Encoder:
        run = remedies.retrained(self.run, self.step, edit)
        parts: dict[str, Any] = {"origin": Origin(run, run.steps), "name": changed_name(tokenizer)}
        return replace(tokenizer, model=run.model, pipeline=run.pipeline_at(run.steps), **parts)


class Moment(NamedTuple):
    """A step of training that changed a word's split."""

    step: int
    pieces: tuple[Piece, ...]
    cause: Sentence


def timeline(origin: Origin, evidence: Evidence) -> list[Moment]:
    """The word's split at the start, and at each change up to this tokenizer's step."""
    run = origin.run
    if len(evidence.word) > _LONGEST_FOLLOWED:
        return []
    moments: list[Moment] = []
    before: list[Cut] = []
    for step, whole in follow.word_history(run, evidence.word.decode()):
        cuts = [cut for cut in whole if _overlaps(cut, evidence)]
        if step <= origin.step and cuts != before:
            moments.append(Moment(step, _pieces(run, cuts), _cause(run, step, before, cuts)))
            before = cuts
    return moments


def word_sentences(origin: Origin, evidence: Evidence) -> Iterator[Sentence]:
    for step, pieces, cause in timeline(origin, evidence):
        yield say("In training, from {}: {}. {}", TrainingStep(step), quote(pieces), cause)
    yield from trainer_disagrees(origin, evidence)


def trainer_disagrees(origin: Origin, evidence: Evidence) -> Iterator[Sentence]:
    """WordPiece trains by merging but encodes by longest match, so the two can differ."""
    if isinstance(evidence, GreedyMatch) and not evidence.result[0].is_lost:
        history = follow.training_history(origin.run, evidence.word.decode())
        held = _pieces(origin.run, [cuts for step, cuts in history if step <= origin.step][-1])
        if held != pieces_of(evidence.result):
            yield say(
                "Replaying the merges would give {}, but WordPiece encodes by longest match and "
                "ignores the merges.",
                quote(held),
            )


def finding_sentences(origin: Origin, finding: findings.Finding) -> Iterator[Sentence]:
    """The sentences that the training history adds to a "why not" answer."""
    run = origin.run
    match finding:
        case findings.Missing(piece=piece):
            yield why_missing(origin, piece)
        case findings.Outranked(merge=merge, rival=rival):
            ranks = [merge.rank] if rival is None else sorted({merge.rank, rival.rank})
            yield from (_rank_history(run, rank) for rank in ranks)
        case findings.Unjoined(piece=piece):
            yield from _made(run, [piece])
        case findings.LongerMatch(wanted=wanted, taken=taken):
            yield from _made(run, [taken.piece, wanted.piece])


def words_responsible(run: Trace, step: int, most: int = _MOST_WORDS) -> list[tuple[str, int]]:
    """The corpus words in which a step's merge was made most often, and how often."""
    merge = run.events[step - 1]
    assert isinstance(merge, Merge)
    words = run.words_at(step)
    found: list[tuple[str, int]] = []
    for word, at_most in _words_holding(run, step, run.pieces[merge.token]):
        if len(found) == most and at_most <= found[-1][1]:
            break
        changes = pairwise(follow.training_history(run, word))
        joined = sum(len(old) - len(new) for (_, old), (at, new) in changes if at == step)
        if joined:
            found.append((word, joined * words[word]))
            found = heapq.nlargest(most, found, key=lambda entry: entry[1])
    return found


def why_missing(origin: Origin, piece: Piece) -> Sentence:
    """Say that a piece was pruned, that it is learned later, or how close it came to a merge."""
    run = origin.run
    index = run.pieces.index(piece) if piece in run.pieces else None
    if index in run.made_at and origin.step < run.made_at[index]:
        return say("Training makes it later, at {}.", TrainingStep(run.made_at[index]))
    if index in run.removed_at:
        step = run.removed_at[index]
        return say("At {}, {}", TrainingStep(step), _removal(run, step, index))
    holders = _words_holding(run, origin.step, piece)
    if not holders:
        opens = run.algorithm.marks_continuations and piece.kind is Kind.PLAIN
        verb = "starts with" if opens else "contains"
        return say("No word of the corpus {} {}, so training never saw it.", verb, piece)
    total = sum(times for _, times in holders)
    occurs = say(
        "It occurs {} in the corpus, in {}",
        "once" if total == 1 else counted(total, "time"),
        listed((quote_text(word) for word, _ in holders), most=_MOST_WORDS),
    )
    if run.algorithm.prunes_seeds:
        return occurs + say(
            ", but it wasn't among the seed pieces, and Unigram never adds a piece."
        )
    return occurs + say(". ") + _nearest_merge(origin, piece)


def _nearest_merge(origin: Origin, piece: Piece) -> Sentence:
    run, data = origin.run, piece.data
    inside = [(i, known) for i, known in enumerate(run.pieces) if known.data in data]
    halves = {(i, j) for i, left in inside for j, right in inside if left.joined(right) == piece}
    merges = [(k, e) for k, e in enumerate(run.events[: origin.step], 1) if isinstance(e, Merge)]
    listings = [
        (position, step, candidate, merge)
        for step, merge in merges
        for position, candidate in enumerate(merge.runners_up, 2)
        if candidate[:2] in halves
    ]
    for choice in run.choices:
        if choice.step <= origin.step and choice.instead_of in halves:
            template = "The rule would have made it at {}, but you chose another pair."
            return say(template, TrainingStep(choice.step))
    if listings:
        # The best position that it reached, at the latest step that had it there.
        position, step, candidate, merge = min(reversed(listings), key=lambda listing: listing[0])
        return say(
            "It came closest to being merged at {}. The pair {} + {} was seen {}, and was "
            "candidate number {}. The winner was {}, which was seen {}.",
            TrainingStep(step),
            run.pieces[candidate.left],
            run.pieces[candidate.right],
            counted(candidate.count, "time"),
            position,
            run.pieces[merge.token],
            counted(merge.winner.count, "time"),
        )
    if not merges:
        return say("No merge has been made yet.")
    step, last = merges[-1]
    template = (
        "No pair that spells it was ever among the {} runners-up of a step. The last merge, at {}, "
        "joined a pair that was seen {}."
    )
    return say(template, RUNNERS_UP, TrainingStep(step), counted(last.winner.count, "time"))


def _words_holding(run: Trace, step: int, piece: Piece) -> list[tuple[str, int]]:
    """The corpus words that could use the piece, with the most occurrences first."""
    words, found = run.words_at(step), []
    letters = piece.data.decode(errors="ignore")  # a quick first filter
    for word in [word for word in words if letters in word]:
        data = word.encode()
        if piece.kind is Kind.WORD_END:
            times = int(data.endswith(piece.data))
        elif run.algorithm.marks_continuations and piece.kind is Kind.PLAIN:
            times = int(data.startswith(piece.data))
        else:
            earliest = 1 if piece.kind is Kind.CONTINUATION else 0  # ##s can't start a word
            times = data.count(piece.data, earliest)
        if times:
            found.append((word, times * words[word]))
    return sorted(found, key=lambda entry: -entry[1])


def _cause(run: Trace, step: int, before: list[Cut], after: list[Cut]) -> Sentence:
    if step == 0:
        if start := run.start.tokenizer:
            if any(cut[0] >= start.vocab_size for cut in after):
                return say("Characters that {} lacked were added, but no merge yet.", start.name)
            return say("This is how {} splits it, before any new merge.", start.name)
        if run.algorithm.merges_pairs:
            return say("Nothing is merged yet.")
        return say("This is the most probable split into seed pieces.")
    event = run.events[step - 1]
    if isinstance(event, Merge):
        return _merge(run, step)
    removed = [cut[0] for cut in before if run.removed_at.get(cut[0]) == step]
    if removed:
        return _removal(run, step, removed[0])
    if isinstance(event, Reestimate):
        return say("An EM pass changed the probabilities.")
    return say("Other pieces were removed.")


def _merge(run: Trace, step: int) -> Sentence:
    merge = run.events[step - 1]
    assert isinstance(merge, Merge)
    left, right, count = merge.winner[:3]
    words = [say("{} ({})", quote_text(word), n) for word, n in words_responsible(run, step)]
    return say(
        "{} + {} was seen {}{}{}." + (" You chose this merge." if run.choice_at(step) else ""),
        run.pieces[left],
        run.pieces[right],
        counted(count, "time"),
        " in the language that chose this merge" if merge.language else "",
        say(", and was merged most often in {}", listed(words)) if words else "",
    )


def _rank_history(run: Trace, rank: int) -> Sentence:
    if run.start.tokenizer and rank < run.first_rank:
        template = "The merge with rank {} came with {}, whose training counts are unknown."
        return say(template, rank, run.start.tokenizer.name)
    return _learned(run, run.step_of_rank(rank))


def _learned(run: Trace, step: int) -> Sentence:
    return say("At {} of training, {}", TrainingStep(step), _merge(run, step))


def _made(run: Trace, pieces: Iterable[Piece]) -> Iterator[Sentence]:
    indexes = (run.pieces.index(piece) for piece in pieces if piece in run.pieces)
    return (_learned(run, run.made_at[index]) for index in indexes if index in run.made_at)


def _removal(run: Trace, step: int, index: int) -> Sentence:
    event = run.events[step - 1]
    if not isinstance(event, UnigramEvent):
        return say("{} was removed.", run.pieces[index])
    found = event.removed[event.removed.pieces.index(index)]
    why = {
        RemovalReason.RARE: f"its expected count in the corpus was only {found.uses:.2g}",
        RemovalReason.UNUSED: "no word's best split used it",
        RemovalReason.BEATEN: "its own text was more probable in smaller pieces",
        RemovalReason.LOW_LOSS: f"its loss, {found.loss:,.2f} nats, was one of the smallest",
        RemovalReason.LOW_SCORE: "it was one of the least probable pieces in the final trim",
        RemovalReason.CHOSEN: "you chose to remove it",
    }
    assert found.reason is not None
    sentence = say("{} was removed: {}.", run.pieces[index], why[found.reason])
    if found.replacement:
        replacement = quote([run.pieces[i] for i in found.replacement])
        sentence += say(" Without it, its text was split as {}.", replacement)
    return sentence


def _overlaps(cut: Cut, evidence: Evidence) -> bool:
    _, start, end = cut
    return (start < evidence.end and evidence.start < end) or start == end == evidence.end


def _pieces(run: Trace, cuts: Iterable[Cut]) -> tuple[Piece, ...]:
    return tuple(run.pieces[cut[0]] for cut in cuts if cut[0] != DROPPED)
