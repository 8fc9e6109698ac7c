"""The board of “Beat BPE”: the corpus, the pairs to choose from, and the scores."""

from tokenviz.core.prose import counted
from tokenviz.core.tokens import Piece
from tokenviz.training.challenge import BestMerges, pairs_at, splits_at
from tokenviz.training.trace import Trace
from tokenviz.views.markup import bar, panel, sentence
from tokenviz.views.sentences import split_html

STYLES = ("replay/challenge.css",)


def board_html(usual: Trace, yours: Trace, done: int, best: BestMerges | None) -> str:
    """The user has decided the first `done` steps of `yours`. A pair reports its `indexes`."""
    panels = [panel("The corpus: each word's count × its tokens", words_html(yours, done))]
    if done < yours.steps:
        heading = f"Choose merge {done + 1:,} of {usual.steps:,}. Each pair shows its count."
        panels.append(panel(heading, f'<div class="tvc-pairs">{_pairs(yours, done)}</div>'))
    else:
        merges = "".join(
            f"<li>{halves_html(yours, choice.pieces)}</li>" for choice in yours.choices
        )
        panels.append(panel("The merges that you chose", f'<ol class="tvc-pairs">{merges}</ol>'))
    panels.append(panel("The corpus's length in tokens", _scores(usual, yours, done, best)))
    status = sentence(verdict(usual, yours, done, best))
    return f'<div role="status">{status}</div><div class="tvc">{"".join(panels)}</div>'


def verdict(usual: Trace, yours: Trace, done: int, best: BestMerges | None) -> str:
    greedy, score = usual.corpus_tokens[-1], yours.corpus_tokens[done]
    if done < yours.steps:
        return (
            f"BPE always merges the most frequent pair. With {counted(usual.steps, 'merge')}, it "
            f"shortens this corpus from {usual.corpus_tokens[0]:,} tokens to {greedy:,}. "
            "Can you make it shorter?"
        )
    difference = counted(abs(greedy - score), "token")
    if score < greedy:
        result = f"You beat BPE by {difference}: a greedy choice can spoil a better one later."
    else:
        result = "You matched BPE." if score == greedy else f"BPE wins by {difference}."
    if best is None:
        return result
    if score == best.corpus_tokens:
        return f"{result} No choice of merges does better."
    return f"{result} Other merges would leave only {counted(best.corpus_tokens, 'token')}."


def words_html(run: Trace, step: int) -> str:
    words = "".join(
        _word([run.pieces[index] for index in split], run.words[word])
        for word, split in splits_at(run, step).items()
    )
    return f"<ul>{words}</ul>"


def _word(split: list[Piece], count: int) -> str:
    share = f"{count:,} × {len(split)} = {len(split) * count:,}"
    return f"<li>{split_html(split)}<span>{share}</span></li>"


def _pairs(run: Trace, done: int) -> str:
    return "".join(
        f'<button type="button" data-click data-indexes="{pair[0]} {pair[1]}">'
        f"{halves_html(run, pair)} <b>{count:,}</b></button>"
        for pair, count in pairs_at(run, done)
    )


def halves_html(run: Trace, pair: tuple[int, ...]) -> str:
    return " + ".join(split_html([run.pieces[half]]) for half in pair)


def _scores(usual: Trace, yours: Trace, done: int, best: BestMerges | None) -> str:
    scores = {f"You, after {counted(done, 'merge')}": yours.corpus_tokens[done]}
    scores[f"BPE, after {usual.steps:,}"] = usual.corpus_tokens[-1]
    if best:
        scores["The best possible"] = best.corpus_tokens
    rows = "".join(
        f"<span>{name}</span>{bar(score / usual.corpus_tokens[0])}<b>{score:,}</b>"
        for name, score in scores.items()
    )
    unknown = "" if best else '<p class="tv-note">There are too many choices to try them all.</p>'
    return f'<div class="tvc-scores">{rows}</div>{unknown}'
