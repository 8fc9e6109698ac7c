"""The steps of a training that merges pairs: its start, a merge, and SuperBPE's transition."""

from tokenviz.api.run import Run
from tokenviz.core.prose import Sentence, joined, say
from tokenviz.core.tokens import Piece
from tokenviz.training.events import Candidate, Merge, PhaseChange
from tokenviz.views.glossary import GLOSSARY
from tokenviz.views.names import marked
from tokenviz.views.replay.steps.candidates import Candidates
from tokenviz.views.replay.steps.pairs import (
    TIE_RULES,
    coming_candidates,
    merge_candidates,
    score_name,
    score_text,
)
from tokenviz.views.replay.steps.record import StepRecord, some


class AlphabetStart(StepRecord[None]):
    kind = "start"

    def story(self) -> Sentence:
        run, size, tokens = self.run, len(self.added), self.run.start.corpus_tokens
        if start := run.start.tokenizer:
            added = size - start.vocab_size
            missing = f" First, it gains {some(added, 'character')} that it lacked."
            return joined(
                say(
                    "[[BPE]] continues from {}, and keeps its {} tokens.",
                    marked(start.name),
                    start.vocab_size,
                ),
                say(missing, added) if added else None,
                say(f" In those tokens, the [[corpus]] is {some(tokens, 'token')} long.", tokens),
            )
        title = run.algorithm.title
        name = f"[[{title}]]" if title in GLOSSARY else title
        unit = "[[byte]]" if run.options.base == "bytes" else "character"
        return say(
            f"{name} starts with one token for each {unit}. The [[vocabulary]] has {{}} entries, "
            f"and the [[corpus]] is {some(tokens, 'token')} long.",
            *(size, tokens),
        )

    def candidates(self) -> Candidates:
        return coming_candidates(self.run, self.step)


class TransitionStep(StepRecord[PhaseChange]):
    kind = "transition"

    def story(self) -> Sentence:
        return say(
            "This is [[SuperBPE]]'s transition. The corpus is split again, into groups of words, "
            f"so later merges may cross spaces. It has {some(self.event.corpus_tokens, 'token')}.",
            self.event.corpus_tokens,
        )

    def candidates(self) -> Candidates:
        return coming_candidates(self.run, self.step)


class MergeStep(StepRecord[Merge]):
    @property
    def kind(self) -> str:
        return "tie" if self.event.tied else "merge"

    def story(self) -> Sentence:
        run, step, merge = self.run, self.step, self.event
        winner, score = merge.winner, score_name(run)
        made = "{} + {} → {}. " if self.added else "{} + {} → {}, which already exists. "
        turn = None
        if merge.language is not None:
            turn = say("{} is the worst-off language, so it chooses ([[parity]]). ", merge.language)
        overlaps = winner.left == winner.right and merge.replaced < winner.count
        opening = " The pair overlaps itself, so the" if overlaps else " The"
        return joined(
            say(made, *_halves(run, winner), run.pieces[merge.token]),
            turn,
            _merit(run, step, merge, score),
            _rivals(run, merge, score),
            _most_frequent(run, merge, score),
            say(
                f"{opening} corpus is now {some(merge.replaced, 'token')} shorter.", merge.replaced
            ),
        )

    def candidates(self) -> Candidates:
        return merge_candidates(self.run, self.step, self.event)


def _merit(run: Run, step: int, merge: Merge, score: str) -> Sentence:
    winner = merge.winner
    times = some(winner.count, "time")
    if score == "frequency":
        where = "" if merge.language is None else " in that language"
        if run.algorithm.uses("score"):
            return say("The pair's frequency score is its count, {}", winner.count)
        return say(f"The pair occurs {times}{where}", winner.count)
    counts = winner.left_count or 0, winner.right_count or 0
    if score == "ratio":
        ratio = "The pair's ratio score is {} / ({} × {}) = {}"
        return say(ratio, winner.count, *counts, score_text(score, winner))
    return say(
        f"The pair occurs {times}; its parts occur {{}} and {{}} times in {{}} tokens. Its "
        "[[likelihood]] score is {} [[nats|nat]]",
        *(winner.count, *counts, run.corpus_tokens[step - 1], score_text(score, winner)),
    )


def _rivals(run: Run, merge: Merge, score: str) -> Sentence:
    if not merge.runners_up:
        return say(", and there is no other candidate.")
    rival = merge.runners_up[0]
    if not merge.tied:
        return say(", ahead of {} + {} ({}).", *_halves(run, rival), score_text(score, rival))
    rule = f"; {TIE_RULES[run.options.tie_break]} wins."
    if merge.tied == 1:
        return say(", [[tied|tie]] with {} + {}" + rule, *_halves(run, rival))
    several = ", [[tied|tie]] with {} + {} and {} more"
    return say(several + rule, *_halves(run, rival), merge.tied - 1)


def _most_frequent(run: Run, merge: Merge, score: str) -> Sentence | None:
    """WordPiece: the pair that BPE would have merged, if that one lost."""
    pair = merge.most_frequent
    if pair is None:
        return None
    if not merge.tied and merge.runners_up and merge.runners_up[0][:2] == pair[:2]:
        return say(" That runner-up is the most frequent pair ({} times), yet it lost.", pair.count)
    return say(
        " The most frequent pair, {} + {} ({} times), lost with a score of {}.",
        *(*_halves(run, pair), pair.count, score_text(score, pair)),
    )


def _halves(run: Run, pair: Candidate) -> tuple[Piece, Piece]:
    return run.pieces[pair.left], run.pieces[pair.right]
