"""Two stops: choosing another merge than BPE's, and the merges of a real tokenizer."""

import json
from html import escape

from tokenviz.api.run import Run
from tokenviz.core.prose import counted
from tokenviz.core.tokens import Piece
from tokenviz.corpora.examples import CHALLENGE
from tokenviz.pages.shared import recipe
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.tour.stops.cast import Cast
from tokenviz.pages.tour.stops.slide import Notes, Slide, card, cards, line_with, link
from tokenviz.training.challenge import best_merges, pairs_at
from tokenviz.training.events import Merge
from tokenviz.views import markup
from tokenviz.views.replay import challenge
from tokenviz.views.sentences import split_html
from tokenviz.views.tokens import reading_html
from tokenviz.views.why.stepper import radio, stepper

_FIRST_MERGES = 10
_MOMENTS = (0, 10, 100, 1000, 10_000)  # numbers of merges


def choose(word: str, cast: Cast) -> Slide:
    """Every fork is trained in advance, so that a choice needs no Python."""
    usual = recipe.example_run(CHALLENGE, "bpe").run
    best, pairs = best_merges(usual, usual.steps), pairs_at(usual, 0)
    assert best
    question = markup.sentence("Choose the first merge. BPE's own rule then makes the next one.")
    start = card("Your run, before any merge", _corpus(usual, 0), chosen=True)
    theirs = card("BPE's run", _corpus(usual, usual.steps))
    buttons, frames = [], [f'<div class="tvt-unchosen">{cards(theirs, start)}{question}</div>']
    for number, ((left, right), count) in enumerate(pairs):
        fork = usual.fork(1, merge=(usual.pieces[left], usual.pieces[right]))
        label = f"{challenge.halves_html(usual, (left, right))} <b>{count}</b>"
        buttons.append(radio(number, label, checked=False))
        choices = [[step, "merge", pair] for step, pair in enumerate(_pairs(fork), 1)]
        parameters = escape(json.dumps(link("train", choices=choices).parameters))
        yours = card("Your run", _corpus(fork, fork.steps), chosen=True)
        verdict = markup.sentence(challenge.verdict(usual, fork, fork.steps, best))
        frames.append(
            f'<div data-step="{number}" data-parameters="{parameters}">'
            f"{cards(theirs, yours)}{verdict}</div>"
        )
    view = stepper(
        '<div class="tvc-pairs tvt-choices" role="radiogroup" aria-label="First merge">'
        f"<span>Each pair, with its count</span>{''.join(buttons)}</div>"
        f'<div class="tv-frames">{"".join(frames)}</div>',
        len(pairs),
    )
    sentence = (
        f"With {counted(usual.steps, 'merge')}, BPE shortens these words from "
        f"{usual.corpus_tokens[0]} tokens to <b>{usual.corpus_tokens[-1]}</b>. Can you do better?"
    )
    notes = Notes(
        "BPE takes the pair that looks best now, and never looks ahead. Let your listener pick "
        "another pair, and click it or press ↓. Then show "
        f"{challenge.halves_html(usual, best.pairs[0])}: it is less frequent, but it leaves a "
        f"better second merge, and the words end at {best.corpus_tokens} tokens.",
        "Why not search for the best merges, then?",
        f"Here we did, by trying every sequence of {usual.steps}. But the number of sequences "
        "grows exponentially, and a real vocabulary has tens of thousands of merges.",
    )
    opened = link("train", corpus=CHALLENGE, algorithm="bpe")
    headline = "BPE is greedy, so you can beat it"
    return Slide(headline, view, sentence, notes, opened, challenge.STYLES)


def merges(word: str, cast: Cast) -> Slide:
    story, text = recipe.example_run("fable", "bpe").run, line_with(word)
    if cast.bpe == "gpt2":
        tokenizer, name, stand_in = cast.tokenizer(cast.bpe), "GPT-2", ""
        run = cached(("tour replay",), lambda: tokenizer.replay(story.excerpt, _FIRST_MERGES))
        assert run.start.replayed
        total = run.start.replayed.merges
        headline = "GPT-2's tokenizer was built in the same way"
        opened = link("train", replay=cast.bpe, corpus="fable", text=text)
    else:
        run = recipe.example_run("pydoc", "bpe").run
        tokenizer, name, total = run.tokenizer, "The stand-in", run.steps
        stand_in = markup.note(
            "GPT-2 isn't available here, so a BPE trained on Python's reference manual stands in."
        )
        headline = "More merges build longer tokens"
        opened = link("train", corpus="pydoc", algorithm="bpe", text=text)
    moments = [*(moment for moment in _MOMENTS if moment < total), total]
    encodings = [tokenizer.at(moment).encode(text) for moment in moments]
    rows = "".join(
        f"<span>{counted(moment, 'merge')}</span>{reading_html(text, encoding.tokens)}"
        f"<b>{counted(len(encoding), 'token')}</b>"
        for moment, encoding in zip(moments, encodings, strict=True)
    )
    first, ours = _first_tokens(run), _first_tokens(story)
    view = cards(
        card(f"{name}'s first {len(first)} merges make", split_html(first)),
        card(f"Our short story's first {len(ours)} make", split_html(ours)),
    )
    view += f'<div class="tv-panel tvt-ladder">{rows}</div>{stand_in}'
    sentence = (
        f"{name}'s {total:,} merges take your line from {len(encodings[0])} tokens to "
        f"<b>{len(encodings[-1])}</b>. The two lists at the top share "
        f"{counted(len(set(first) & set(ours)), 'token')}."
    )
    notes = Notes(
        "A real tokenizer's file lists its merges in the order they were learned, so we can stop "
        "it at any point. Read down the rows: letters become fragments, and fragments become "
        "words. Common words come early, and a rare name may never become one token.",
        "Do you have GPT-2's training text?",
        "No, and the file keeps no counts. The order alone is enough, because the first merges in "
        "the list are exactly the tokenizer as it was at that point of its training.",
    )
    return Slide(headline, view, sentence, notes, opened)


def _pairs(run: Run) -> list[tuple[int, int]]:
    return [(one.winner.left, one.winner.right) for one in run.events if isinstance(one, Merge)]


def _first_tokens(run: Run) -> list[Piece]:
    return [run.pieces[one.token] for one in run.events[:_FIRST_MERGES] if isinstance(one, Merge)]


def _corpus(run: Run, step: int) -> str:
    """The words after this step, the merges that led there, and the total."""
    made = ", then ".join(challenge.halves_html(run, pair) for pair in _pairs(run)[:step])
    total = f"<span>{made}</span><b>{run.corpus_tokens[step]} tokens</b>"
    words = challenge.words_html(run, step)
    return f'<div class="tvc">{words}</div><p class="tvt-total">{total}</p>'
