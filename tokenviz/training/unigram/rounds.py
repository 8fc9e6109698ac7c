"""SentencePiece's schedule: two EM passes, prune a quarter, and again; then trim to size."""

from collections.abc import Iterable, Iterator
from itertools import repeat

import numpy as np

from tokenviz.training.choices import Chooser
from tokenviz.training.events import (
    RUNNERS_UP,
    Event,
    Events,
    Finalize,
    Findings,
    Prune,
    Reestimate,
    RemovalReason,
    StopReason,
)
from tokenviz.training.settings import EmRule
from tokenviz.training.unigram import em
from tokenviz.training.unigram.arrays import Floats, Ints
from tokenviz.training.unigram.chosen import reordered, with_choice
from tokenviz.training.unigram.lattice import CorpusLattice
from tokenviz.training.unigram.prune import Appraisal, appraise
from tokenviz.training.unigram.seeds import Seeds

EM_PASSES = 2
KEPT_SHARE = 0.75
FINALIZE_AT = 1.1  # times the vocabulary size
# Rare and unused pieces are removed all at once, but only down to this many times the target. A
# small corpus would otherwise lose nearly everything in its first step, and end below the target.
CUSHION = 2


class RoundTrainer:
    def __init__(self, seeds: Seeds, first_id: int, rule: EmRule, by_length: bool) -> None:
        """`by_length` weights each seed's count by its length, as SentencePiece does."""
        self._seeds, self._rule, self._reserved = seeds, rule, first_id
        self._ids = list(range(first_id, first_id + len(seeds.texts)))  # indexes in `Run.pieces`
        self._lattice = CorpusLattice(seeds, seeds.corpus.starts, seeds.corpus.lengths)
        self._alive: Ints = np.arange(len(seeds.texts), dtype=np.int32)
        self._set_scores(em.log_shares(seeds.counts * (seeds.lengths if by_length else 1)))

    @property
    def scores(self) -> tuple[float, ...]:
        return tuple(self._scores[self._alive].tolist())

    def train(self, target: int, chooser: Chooser) -> Events:
        self._target, self._chooser = target, chooser
        if len(self._alive) < target:  # the seeds can't fill the vocabulary
            stop_early = self._keep_usable if self._seeds.all_repeat else self._keep_used
            yield from stop_early()
            return StopReason.FEW_PIECES
        cushion, near_target = CUSHION * target, self._size_for_final_trim(target)
        while True:
            for _ in range(EM_PASSES):
                yield self._reestimate(keep_at_least=cushion)
            if len(self._alive) <= near_target:
                break
            most = max(int(KEPT_SHARE * len(self._alive)), near_target)
            in_use = len(self._alive) - len(self._unused())
            yield self._prune(keep=min(most, max(in_use, cushion)))
        if len(self._alive) > target:
            yield self._finalize(target)
        return StopReason.FULL

    def _size_for_final_trim(self, target: int) -> int:
        """The number of learned pieces at which the pruning rounds stop.

        SentencePiece counts the reserved entries here too, such as the 256 fallback bytes. More is
        then left to the final trim, which prefers frequent pieces, and those fit new text better.
        A teaching corpus would have few rounds left to show, so it counts only the target.
        """
        size = target if self._seeds.for_teaching else target + self._reserved
        return int(FINALIZE_AT * size)

    def _keep_usable(self) -> Iterator[Event]:
        """New text may need any repeated substring, unless its own parts are more probable."""
        for _ in range(EM_PASSES):
            yield self._reestimate(keep_at_least=len(self._alive))
        if not len(pieces := self._removable()):
            return
        appraisal = self._appraise(pieces)
        if beaten := np.count_nonzero(appraisal.beaten):
            ranking = np.lexsort((self._expected[pieces], appraisal.losses, ~appraisal.beaten))
            reasons = [RemovalReason.BEATEN] * len(pieces)
            removed, spared = self._cut(appraisal, ranking, len(self._alive) - int(beaten), reasons)
            yield Prune(removed, spared, self.loss, self.corpus_tokens)

    def _keep_used(self) -> Iterator[Event]:
        """Seeds that weren't chosen for being repeated stay only if the corpus uses them."""
        while True:
            for _ in range(EM_PASSES):
                yield self._reestimate(keep_at_least=0)
            if not (unused := len(self._unused())):
                return
            yield self._prune(keep=len(self._alive) - unused)

    def _reestimate(self, keep_at_least: int) -> Reestimate:
        expected, removed = self._expected, Findings()
        pieces = self._removable()
        rare = pieces[expected[pieces] < em.RARE_BELOW]
        room = len(self._alive) - keep_at_least
        # Plain EM removes nothing: that could lower the likelihood.
        room = max(room, 0) if self._rule == "bayesian" else 0
        rare, chosen = rare[np.argsort(expected[rare], kind="stable")[:room]], None
        if self._chooser.now:
            spare = len(self._alive) - len(rare) - self._target
            going, chosen = with_choice(
                rare.tolist(), pieces.tolist(), spare, self._chooser, self._reserved
            )
            rare = np.array(going, np.int32)
        if len(rare):
            appraisal = self._appraise(rare)
            removing = _lowest_loss_first(appraisal, np.arange(len(rare), dtype=np.int32))
            reasons = (
                RemovalReason.CHOSEN if piece == chosen else RemovalReason.RARE
                for piece in rare[removing].tolist()
            )
            removed = self._findings(appraisal, removing, reasons, expected)
            self._remove(rare)
        self._set_scores(em.maximize(expected[self._alive], self._rule))
        return Reestimate(self.scores, removed, self.loss, self.corpus_tokens)

    def _prune(self, keep: int) -> Prune:
        appraisal = self._appraise(self._removable())
        pieces = appraisal.pieces
        used = self._uses[pieces] > 0
        ranking = np.lexsort((self._expected[pieces], appraisal.losses, used))
        reasons = np.empty(len(pieces), dtype=object)
        reasons[:] = RemovalReason.UNUSED
        reasons[appraisal.beaten] = RemovalReason.BEATEN
        reasons[used] = RemovalReason.LOW_LOSS
        removed, spared = self._cut(appraisal, ranking, keep, reasons.tolist())
        return Prune(removed, spared, self.loss, self.corpus_tokens)

    def _finalize(self, target: int) -> Finalize:
        appraisal = self._appraise(self._removable())
        pieces = appraisal.pieces
        ranking = np.lexsort((self._expected[pieces], self._scores[pieces]))
        removed, spared = self._cut(
            appraisal, ranking, target, [RemovalReason.LOW_SCORE] * len(pieces)
        )
        return Finalize(removed, spared, self.loss, self.corpus_tokens)

    def _cut(
        self, appraisal: Appraisal, ranking: Ints, keep: int, reasons: list[RemovalReason]
    ) -> tuple[Findings, Findings]:
        """Remove from the front of the ranking. Also list the pieces that were next in line."""
        going = len(self._alive) - keep
        if self._chooser.now:
            order = appraisal.pieces[ranking].tolist()
            order, chosen = reordered(order, going, self._chooser, self._reserved)
            ranking = np.searchsorted(appraisal.pieces, order)
            if chosen is not None:
                reasons[np.searchsorted(appraisal.pieces, chosen)] = RemovalReason.CHOSEN
        removing, staying = np.split(ranking, [going])
        removing, nearest = _lowest_loss_first(appraisal, removing), staying[:RUNNERS_UP]
        removed = self._findings(
            appraisal, removing, (reasons[i] for i in removing.tolist()), self._uses
        )
        spared = self._findings(appraisal, nearest, repeat(None, len(nearest)), self._uses)
        self._remove(appraisal.pieces[removing])
        self._set_scores(self._scores[self._alive])
        return removed, spared

    def _removable(self) -> Ints:
        """Characters always stay, so that the tokenizer of every step can spell every word."""
        return self._alive[self._seeds.lengths[self._alive] > 1]

    def _unused(self) -> Ints:
        pieces = self._removable()
        unused: Ints = pieces[self._uses[pieces] == 0]
        return unused

    def _appraise(self, pieces: Ints) -> Appraisal:
        return appraise(self._seeds, self._scores, self._uses, pieces)

    def _remove(self, pieces: Ints) -> None:
        self._alive = self._alive[~np.isin(self._alive, pieces, kind="table")]
        self._lattice.narrow(int(self._seeds.lengths[self._alive].max()))

    def _set_scores(self, scores: Floats) -> None:
        """Score the pieces that remain, and measure the corpus. This is the next E step too."""
        corpus = self._seeds.corpus
        self._scores = np.full(len(self._ids) + 1, -np.inf)
        self._scores[self._alive] = em.make_summable(scores, int(corpus.lengths.max()))
        self.loss, self._expected = self._lattice.forward_backward(self._scores, corpus.counts)
        splits = self._lattice.viterbi(self._scores)
        counts = np.repeat(corpus.counts, splits.sizes)
        self._uses = np.bincount(splits.pieces, counts, len(self._ids)).astype(np.float64)
        self.corpus_tokens = int(counts.sum())

    def _findings(
        self,
        appraisal: Appraisal,
        chosen: Ints,
        reasons: Iterable[RemovalReason | None],
        uses: Floats,
    ) -> Findings:
        pieces = appraisal.pieces[chosen]
        return Findings(
            tuple(map(self._ids.__getitem__, pieces.tolist())),
            tuple(reasons),
            tuple(appraisal.losses[chosen].tolist()),
            tuple(uses[pieces].tolist()),
            appraisal.replacements(chosen, self._ids),
        )


def _lowest_loss_first(appraisal: Appraisal, chosen: Ints) -> Ints:
    return chosen[np.argsort(appraisal.losses[chosen], kind="stable")]
