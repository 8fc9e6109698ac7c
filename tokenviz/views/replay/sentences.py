"""What each step of a training did, in plain words.

In a sentence, `[[nats|nat]]` shows "nats" with the glossary's definition of "nat".
"""

import math

from tokenviz.api.run import Run
from tokenviz.core import labels
from tokenviz.core.prose import Quote, Sentence, TrainingStep, joined, say
from tokenviz.core.tokens import Piece
from tokenviz.training.events import (
    Candidate,
    Finalize,
    Finding,
    Merge,
    PhaseChange,
    Prune,
    Reestimate,
    RemovalReason,
    UnigramEvent,
)
from tokenviz.views.names import marked
from tokenviz.views.replay.labels import decimal, label, probability
from tokenviz.views.replay.wire import plain_text

TIE_RULES = {
    "lowest_id": "the pair with the lowest ids",
    "first_seen": "the pair seen first",
    "greatest_pair": "the pair that sorts last",
}
_SAME_LOSS = 1e-9
_WHY_REMOVED = {
    RemovalReason.RARE: "Its expected count in the corpus fell below 0.5, so [[EM]] removed it.",
    RemovalReason.UNUSED: "No word's best split uses it.",
    RemovalReason.BEATEN: "Its own text is more probable when split into smaller pieces.",
    RemovalReason.LOW_LOSS: "The corpus needs it less than the pieces that stay.",
    RemovalReason.LOW_SCORE: "It is among the least probable pieces.",
}


def step_sentence(run: Run, step: int) -> str:
    """What a step did, as plain text. Step 0 describes the start."""
    if type(step) is not int or not 0 <= step <= run.steps:
        run.at(step)  # refuses a step that the run doesn't have
    return plain_text(describe_step(run, int(step)), label, _printable)


def describe_step(run: Run, step: int) -> Sentence:
    match run.events[step - 1] if step else None:
        case Merge() as merge:
            body = _merge(run, step, merge)
        case Reestimate() as reestimate:
            body = _reestimate(reestimate, loss_at(run, step - 1))
        case Prune() as prune if run.options.prune == "exact":
            body = _exact_prune(run, prune)
        case Prune() | Finalize() as pruning:
            body = _round(pruning, loss_at(run, step - 1))
        case PhaseChange() as change:
            body = say(
                "This is [[SuperBPE]]'s transition. The corpus is split again, into groups of "
                "words, so later merges may cross spaces. "
                f"It has {_some(change.corpus_tokens, 'token')}.",
                change.corpus_tokens,
            )
        case None:
            body = _start(run)
    ending = say(f" Training ends: {run.stop_reason}.") if step == run.steps else None
    return joined(say("{} ", TrainingStep(step)), body, ending)


def describe_removal(run: Run, step: int, number: int, total: int, finding: Finding) -> Sentence:
    """One of the pieces that a step removed."""
    assert finding.reason is not None
    return say(
        f"{{}} Piece {{}} of {{}}, {{}}, is removed. {_WHY_REMOVED[finding.reason]} Without it, "
        "the [[loss]] rises by an estimated {} [[nats|nat]], and its text is split as {}.",
        *(TrainingStep(step), number, total, run.pieces[finding.piece]),
        *(decimal(finding.loss), _replacement(run, finding)),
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


def loss_at(run: Run, step: int) -> float:
    """Unigram: the corpus's loss after this many steps."""
    event = run.events[step - 1] if step else None
    return event.loss if isinstance(event, UnigramEvent) else run.start.loss or 0.0


def ties(first: Finding, second: Finding) -> bool:
    """Whether their losses are equal, apart from rounding."""
    return abs(first.loss - second.loss) < _SAME_LOSS


def score_name(run: Run) -> str:
    """What a merge is chosen by."""
    return run.options.score if run.algorithm.uses("score") else "frequency"


def score_text(score: str, candidate: Candidate) -> int | str:
    if score == "frequency" or candidate.score is None:
        return candidate.count
    return f"{candidate.score:.3g}" if score == "ratio" else decimal(candidate.score)


def _some(number: int, noun: str) -> str:
    """Part of a template: _some(1, "token") == "{} token"; _some(2, "token") == "{} tokens" """
    return "{} " + noun if number == 1 else "{} " + noun + "s"


def _halves(run: Run, pair: Candidate) -> tuple[Piece, Piece]:
    return run.pieces[pair.left], run.pieces[pair.right]


def _replacement(run: Run, finding: Finding) -> Quote:
    return Quote(tuple([run.pieces[index] for index in finding.replacement]))


def _start(run: Run) -> Sentence:
    size, tokens = run.vocab_sizes[0], run.start.corpus_tokens
    if not run.algorithm.grows:
        return say(
            "[[Unigram]] starts with a large [[seed vocabulary|seed]] of {} entries, and will "
            "shrink it. Each piece has a probability. The corpus's [[loss]] is {} [[nats|nat]].",
            *(size, decimal(loss_at(run, 0))),
        )
    if start := run.start.tokenizer:
        added = size - start.vocab_size
        missing = f" First, it gains {_some(added, 'character')} that it lacked."
        return joined(
            say(
                "[[BPE]] continues from {}, and keeps its {} tokens.",
                marked(start.name),
                start.vocab_size,
            ),
            say(missing, added) if added else None,
            say(f" In those tokens, the [[corpus]] is {_some(tokens, 'token')} long.", tokens),
        )
    name = run.algorithm.title
    unit = "[[byte]]" if run.options.base == "bytes" else "character"
    return say(
        f"[[{name}]] starts with one token for each {unit}. The [[vocabulary]] has {{}} entries, "
        f"and the [[corpus]] is {_some(tokens, 'token')} long.",
        *(size, tokens),
    )


def _merge(run: Run, step: int, merge: Merge) -> Sentence:
    winner, score = merge.winner, score_name(run)
    is_new = run.vocab_sizes[step] > run.vocab_sizes[step - 1]
    made = "{} + {} → {}. " if is_new else "{} + {} → {}, which already exists. "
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
        say(f"{opening} corpus is now {_some(merge.replaced, 'token')} shorter.", merge.replaced),
    )


def _merit(run: Run, step: int, merge: Merge, score: str) -> Sentence:
    winner = merge.winner
    times = _some(winner.count, "time")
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


def _reestimate(event: Reestimate, before: float) -> Sentence:
    rare = len(event.removed)
    removal = f"It removes {_some(rare, 'piece')} with an expected count below 0.5. "
    return joined(
        say("An [[EM]] pass estimates how often each piece is used, "),
        say("and updates the probabilities. "),
        say(removal, rare) if rare else None,
        say("The [[loss]] "),
        _change(before, event.loss),
    )


def _round(event: Prune | Finalize, before: float) -> Sentence:
    count = len(event.removed)
    pieces = _some(count, "piece")
    if isinstance(event, Finalize):
        what = f"The final trim removes the {pieces} with the lowest probability."
    else:
        what = f"A [[pruning|prune]] round removes the {pieces} that the corpus needs least."
    return joined(
        say(what, count),
        say(
            " Estimated one piece at a time, the losses add up to {} [[nats|nat]]. Measured after "
            "the round, the corpus's [[loss]] ",
            decimal(math.fsum(event.removed.losses)),
        ),
        _change(before, event.loss),
    )


def _exact_prune(run: Run, event: Prune) -> Sentence:
    removed = event.removed[0]
    tied = [other for other in event.spared if ties(removed, other)]
    if tied:
        at_least = "at least " if len(tied) == len(event.spared) > 1 else ""
        rivals = joined(
            say(", [[tied|tie]] with {}", run.pieces[tied[0].piece]),
            say(f" and {at_least}{{}} more", len(tied) - 1) if tied[1:] else None,
            say(". A tie removes the rarer piece, then the first in alphabetical order."),
        )
    elif event.spared:
        rival = event.spared[0]
        rivals = say(", less than without {} ({}).", run.pieces[rival.piece], decimal(rival.loss))
    else:
        rivals = say(".")
    unused = " No word's best split uses it." if removed.reason is RemovalReason.UNUSED else ""
    return joined(
        say(f"{{}} is removed.{unused}", run.pieces[removed.piece]),
        say(" Without it, the [[loss]] rises by {} [[nats|nat]]", decimal(removed.loss)),
        rivals,
        say(" Its text is now split as {}.", _replacement(run, removed)),
    )


def _change(before: float, after: float) -> Sentence:
    change = decimal(abs(after - before))
    if change == "0":
        return say("stays at {} [[nats|nat]].", decimal(after))
    verb = "rises" if after > before else "falls"
    return say(f"{verb} by {{}} [[nats|nat]], to {{}}.", change, decimal(after))


def _printable(text: str) -> str:
    """A language's name is the user's text, and this sentence may be printed in a terminal."""
    return text if text.isprintable() else labels.label(text)
