"""BPE and WordPiece: the pairs that each merge was chosen from."""

from dataclasses import replace
from functools import cache
from typing import Any

from tokenviz.api.run import Run
from tokenviz.core.prose import Sentence, say
from tokenviz.training.events import Candidate, Merge
from tokenviz.views.replay.labels import decimal
from tokenviz.views.replay.steps.candidates import (
    CHOSEN,
    LOST,
    TIED,
    Board,
    CandidateRow,
    Candidates,
    rows_that_fit,
)
from tokenviz.views.replay.texts import is_tiny

TIE_RULES = {
    "lowest_id": "the pair with the lowest ids",
    "first_seen": "the pair seen first",
    "greatest_pair": "the pair that sorts last",
}
_PAIR = "{1:token} + {2:token}"
_TAGS = {CHOSEN: "merged", TIED: "tied"}
_BOARDS = {
    "frequency": Board(
        "[[Candidates|candidate]]: the most frequent pairs",
        *(_PAIR, "{0}", "", _TAGS),
        question="Which pair is the most frequent, and is merged next?",
    ),
    "likelihood": Board(
        "[[Candidates|candidate]]: the best [[likelihood]] scores, in [[nats|nat]]",
        *(_PAIR, "{3}", "count {4}", _TAGS),
        question="Which pair would raise the corpus's [[likelihood]] most, and is merged next?",
    ),
    "ratio": Board(
        "[[Candidates|candidate]]: the best ratio scores",
        *(_PAIR, "{3}", "{4} / ({5} × {6})", _TAGS),
        question="Which pair has the best count(ab) / (count(a) × count(b)), and is merged next?",
    ),
}
# For the prediction game, when the corpus is too large to be counted on the screen.
_CLUES: dict[str, dict[str, Any]] = {
    "frequency": {"advice": "The corpus is too long to count, so estimate from the sample."},
    "likelihood": {
        "clue": "count {4}",
        "hint": (4, 1),
        "advice": "Frequent pairs tend to gain more.",
    },
    "ratio": {"clue": "{4} / ({5} × {6})"},
}
_ROW_BUDGETS = {"frequency": 100_000, "likelihood": 32_000, "ratio": 32_000}


def score_name(run: Run) -> str:
    """What a merge is chosen by."""
    return run.options.score if run.algorithm.uses("score") else "frequency"


def score_text(score: str, candidate: Candidate) -> int | str:
    if score == "frequency" or candidate.score is None:
        return candidate.count
    return f"{candidate.score:.3g}" if score == "ratio" else decimal(candidate.score)


def merge_candidates(run: Run, step: int, merge: Merge) -> Candidates:
    score = score_name(run)
    rows = _rows(run, merge, score)
    marks = CHOSEN + TIED * min(merge.tied, len(rows) - 1)
    note = None
    if (unlisted := merge.tied + 1 - len(rows)) > 0:
        rule = TIE_RULES[run.options.tie_break]
        note = say(f"The [[tie]] includes {{}} more, not listed here; {rule} wins.", unlisted)
    elif score == "likelihood":
        note = _likelihood_sum(merge, run.corpus_tokens[step - 1])
    board = _board(score, run.options.parity, asks=True, has_clues=not is_tiny(run))
    return Candidates(board, rows, marks, note)


def coming_candidates(run: Run, step: int) -> Candidates:
    """For a step that merges nothing: the pairs that the next step will choose from."""
    score = score_name(run)
    board = _board(score, run.options.parity, asks=False)
    if step < run.steps and is_tiny(run):  # students can work out the answer
        note = say("Count the pairs of adjacent tokens. Which one wins?")
        return Candidates(board, [], note=note)
    if step < run.steps and isinstance(coming := run.events[step], Merge):
        note = say("The next step merges the first pair in this list.")
        return Candidates(board, _rows(run, coming, score), note=note)
    return Candidates(board, [], note=say("This step merges no pair."))


@cache  # the player is sent each distinct board once
def _board(score: str, parity: bool, asks: bool, has_clues: bool = False) -> Board:
    board = replace(_BOARDS[score], **_CLUES[score]) if has_clues else _BOARDS[score]
    if parity:
        title = "[[Candidates|candidate]]: the worst-off language's pairs"
        question = "Which pair is the most frequent in the worst-off language, and is merged next?"
        board = replace(board, title=title, question=question)
    offers = dict.fromkeys((TIED, LOST), "Choose this instead")
    return replace(board, offers=offers) if asks else replace(board, question="")


def _rows(run: Run, merge: Merge, score: str) -> list[CandidateRow]:
    most = rows_that_fit(run.steps, _ROW_BUDGETS[score])
    most = min(most, 7) if score == "likelihood" else most  # its formula needs one row's room
    pairs = (merge.winner, *merge.runners_up[: most - 1])
    if score == "frequency":
        return [(pair.count, pair.left, pair.right) for pair in pairs]
    best = max(abs(pair.score or 0) for pair in pairs) or 1
    return [
        (round(100 * (p.score or 0) / best), p.left, p.right, score_text(score, p), p.count)
        + ((p.left_count, p.right_count) if score == "ratio" else ())
        for p in pairs
    ]


def _likelihood_sum(merge: Merge, length: int) -> Sentence:
    """The log likelihood is Σ f(a token's count) − f(the corpus's length)."""
    winner, uses = merge.winner, merge.replaced
    left, right = winner.left_count or 0, winner.right_count or 0
    if winner.left == winner.right:
        halves, counts = "f({}) − f({})", [left - 2 * uses, left]
    else:
        halves, counts = "f({}) − f({}) + f({}) − f({})", [left - uses, left, right - uses, right]
    return say(
        "With f(n) = n ln n, the score sums changes for the new token, its parts and the corpus: "
        f"f({{}}) + {halves} − f({{}}) + f({{}}) = {{}}",
        *(uses, *counts, length - uses, length),
        decimal(winner.score or 0),
    )
