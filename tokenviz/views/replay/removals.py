"""Unigram: which pieces the player is sent, and the sentence that tells what happened to each."""

import math
from collections.abc import Collection, Iterable, Iterator
from itertools import compress, islice
from typing import Any, NamedTuple

from tokenviz.api.run import Run
from tokenviz.core.prose import Sentence, TrainingStep, joined, say
from tokenviz.core.tokens import Piece
from tokenviz.training.events import Finding, Findings, RemovalReason, UnigramEvent
from tokenviz.views.replay.labels import probability
from tokenviz.views.replay.losses import estimated_change
from tokenviz.views.replay.steps import step_record
from tokenviz.views.replay.steps.candidates import CHOSEN, Candidates
from tokenviz.views.replay.steps.pruning import BY_LOSS, loss_row, replacement
from tokenviz.views.replay.wire import Phrasebook

_WHY_REMOVED = {
    RemovalReason.RARE: "Its expected count in the corpus fell below 0.5, so [[EM]] removed it.",
    RemovalReason.UNUSED: "No word's best split uses it.",
    RemovalReason.BEATEN: "Its own text is more probable when split into smaller pieces.",
    RemovalReason.LOW_LOSS: "The corpus needs it less than the pieces that stay.",
    RemovalReason.LOW_SCORE: "It is among the least probable pieces.",
    RemovalReason.CHOSEN: "You chose to remove it.",
}
# So that stepping through a large round piece by piece shows both of its ends.
_SHOWN_AT_EACH_END = 10
_ROUND_ROWS = 6


class OpenPiece(NamedTuple):
    """What a figure shows of one piece. A removed piece is shown in the texts before it went."""

    step: int
    texts_at: int
    sentence: Sentence
    candidates: Candidates


def open_piece(run: Run, piece: int) -> OpenPiece:
    step = run.removed_at.get(piece, run.steps)
    record = step_record(run, step)
    if piece not in run.removed_at:
        sentence = describe_kept(run.pieces[piece], run.scores_at(step).get(piece))
        return OpenPiece(step, step, sentence, record.candidates())
    if run.options.prune == "exact":
        return OpenPiece(step, step - 1, record.story(), record.candidates())
    removed: Findings = record.event.removed
    at = removed.pieces.index(piece)
    first = at - at % _ROUND_ROWS
    rows = [loss_row(removed[i]) for i in range(first, min(first + _ROUND_ROWS, len(removed)))]
    note = say("All these pieces are removed. The texts are shown as they were before this step.")
    listed = Candidates(BY_LOSS, rows, " " * (at - first) + CHOSEN, note)
    sentence = describe_removal(run, at + 1, len(removed), removed[at])
    return OpenPiece(step, step - 1, sentence, listed)


def pieces_to_send(run: Run, needed: Iterable[int], most: int) -> list[int]:
    """Those needed, those that stay, and up to `most` in all of the last to be removed."""
    staying = [index for index in range(len(run.pieces)) if index not in run.removed_at]
    latest = islice(reversed(run.removed_at), max(most - len(staying), 0))
    chosen = {*needed, *staying, *latest}
    for _, removed in _rounds(run):
        chosen.update(removed.pieces[:_SHOWN_AT_EACH_END], removed.pieces[-_SHOWN_AT_EACH_END:])
        # A removal names its replacement, whose pieces may be removed in the same round or later.
        replacements = dict(zip(removed.pieces, removed.replacements, strict=True))
        waiting = list(chosen.intersection(replacements))
        while waiting:
            new = set(replacements.get(waiting.pop(), ())) - chosen
            chosen |= new
            waiting += new
    return sorted(chosen)


def rounds(run: Run, sent: Collection[int], book: Phrasebook) -> dict[int, dict[str, Any]]:
    """For each step that removed pieces, a sentence and a row for every one that is sent."""
    if run.options.prune == "exact":  # each step removes one piece, and its sentence tells all
        return {}
    is_sent = set(sent).__contains__
    found = {}
    for step, removed in _rounds(run):
        total, pieces = len(removed), []
        for i in compress(range(total), map(is_sent, removed.pieces)):
            finding = removed[i]
            sentence = say("{} ", TrainingStep(step)) + describe_removal(run, i + 1, total, finding)
            pieces.append((book.pack(sentence), loss_row(finding)))
        note = say("The sample and the vocabulary are shown as they were before this step.")
        if len(pieces) < total:
            note += say(" Of its {} removals, {} are listed.", total, len(pieces))
        found[step] = {"note": book.pack(note), "pieces": pieces}
    return found


def kept(run: Run, book: Phrasebook) -> list[tuple[list[Any], int]]:
    """A sentence for each piece that no step removed."""
    scores = run.scores_at(run.steps)
    return [
        (book.pack(describe_kept(piece, scores.get(index))), index)
        for index, piece in enumerate(run.pieces)
        if index not in run.removed_at
    ]


def describe_removal(run: Run, number: int, total: int, finding: Finding) -> Sentence:
    """One of the pieces that a step removed."""
    assert finding.reason is not None
    return joined(
        say("Piece {} of {}, ", number, total),
        say(f"{{}}, is removed. {_WHY_REMOVED[finding.reason]}", run.pieces[finding.piece]),
        say(" Without it, its text is split as {}, and ", replacement(run, finding)),
        estimated_change(finding.loss),
        say("."),
    )


def describe_kept(piece: Piece, score: float | None) -> Sentence:
    """A Unigram piece that no step removed. A reserved piece, such as a byte, has no score."""
    if score is None:
        return say("{} is never removed. It is a reserved entry, which is not trained.", piece)
    if len(piece.data.decode(errors="replace")) == 1:
        reason = "Single characters always stay, so that every word can be spelled."
    else:
        reason = "It is still in the vocabulary when training ends."
    chance = probability(math.exp(score))
    return say(f"{{}} is never removed. {reason} Its final probability is {{}}.", piece, chance)


def _rounds(run: Run) -> Iterator[tuple[int, Findings]]:
    for step, event in enumerate(run.events, 1):
        if isinstance(event, UnigramEvent) and event.removed:
            yield step, event.removed
