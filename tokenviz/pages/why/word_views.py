"""The views of one word: its split, its near neighbours, its history, and its random splits."""

from collections.abc import Callable, Iterator, Mapping
from html import escape
from typing import Any

from tokenviz.explain import sampling
from tokenviz.explain.evidence import MergeTree
from tokenviz.explain.neighbours import FAMOUS_CASES, neighbours
from tokenviz.explain.wanted import always_adds_space
from tokenviz.models.bpe import BPE
from tokenviz.models.encoder import Encoder
from tokenviz.models.merge_order import why_no_order
from tokenviz.models.unigram import Unigram
from tokenviz.pages.shared.blocks import Block, Change, Note, Row, View
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.shared.controls import Button, Number, Slider
from tokenviz.pages.shared.history import can_open_steps, open_step
from tokenviz.pages.shared.tokenizers import TRAINED
from tokenviz.pages.why.state import LARGEST_SEED, Subject, ask_about
from tokenviz.views import markup, why
from tokenviz.views.glossary import GLOSSARY
from tokenviz.views.sentences import text_html
from tokenviz.views.tokens import mark_meanings
from tokenviz.views.why import controls
from tokenviz.views.why.explanation import ending_html
from tokenviz.views.why.forming import forming_html

_LONGEST_WORD = 200  # characters
_OUT_OF_CONTEXT = (
    "Each spelling is encoded as a text of its own. Inside your text, this word is split "
    "differently: see This split."
)
_ALPHA_HELP = (
    "At 0, all splits are equally likely. At 1, each split is drawn with the probability that the "
    "model gives it. Above 1, the best split is favoured even more."
)


def this_split(subject: Subject) -> Iterator[Block]:
    explanation = subject.explanation
    asked = (case.question for case in FAMOUS_CASES if case.text == explanation.text)
    opening = "".join(f'<p class="tv-heading">{escape(question)}</p>' for question in asked)
    html = why.evidence_html(subject.evidence, explanation.tokenizer)
    if meanings := mark_meanings(html):
        html += markup.note(" ".join(meanings))
    is_whole_text = explanation.text == subject.state.word
    ending = ending_html(explanation) if is_whole_text else ""
    yield View("evidence", ending + opening + html, why.STYLES)


def near_neighbours(subject: Subject) -> Iterator[Block]:
    def ask(clicked: Mapping[str, Any]) -> Change:
        return ask_about(bytes.fromhex(clicked["text"]).decode())

    yield View("neighbours", neighbours_html(subject, controls.text_button), why.STYLES, ask)


def neighbours_html(subject: Subject, draw_text: Callable[[bytes], str] = text_html) -> str:
    explanation, word = subject.explanation, subject.word
    tokenizer = explanation.tokenizer
    typed = explanation.text[word.start : word.end][:_LONGEST_WORD]
    if word.start and always_adds_space(tokenizer):  # it will put this space back
        typed = typed.removeprefix(" ") or typed
    found = neighbours(tokenizer, typed, match_special_tokens=explanation.match_special_tokens)
    html = why.neighbours_html(found, draw_text)
    if tuple(token.piece for token in found[0].encoding) != subject.evidence.pieces:
        html += markup.notes([_OUT_OF_CONTEXT])
    return html


def history(subject: Subject) -> Iterator[Block]:
    if origin := subject.picked.tokenizer.origin:
        html = why.history_html(origin, subject.evidence, controls.step_button)
        yield with_step_links("history", html, subject)
        return
    picked, evidence = subject.picked, subject.evidence
    if isinstance(evidence, MergeTree):
        has_links = can_open_steps(picked)
        html = forming_html(evidence, controls.step_button if has_links else str)
        yield with_step_links("history", html, subject)
        return
    why_none = why_no_order(picked.tokenizer) or "No merge made this token."
    yield Note(f"{why_none} A BPE tokenizer has a history, and so has any that was trained here.")
    yield Button("use-trained", "Use the tokenizer trained here", Change({"tokenizer": TRAINED}))


def with_step_links(key: str, html: str, subject: Subject) -> View:
    """A click on a step opens Train at that step of the run that made this tokenizer."""
    return View(key, html, why.STYLES, lambda click: open_step(subject.picked, int(click["train"])))


def random_splits(subject: Subject) -> Iterator[Block]:
    state, model = subject.state, subject.picked.tokenizer.model
    if isinstance(model, BPE):
        about = GLOSSARY["dropout"]
        slider = Slider("dropout", "Dropout", state.dropout, 0.0, 1.0, 0.05, help=about, width=320)
    elif isinstance(model, Unigram):
        alpha = state.sharpness
        slider = Slider("sharpness", "Alpha", alpha, 0.0, 2.0, 0.05, help=_ALPHA_HELP, width=320)
    else:
        yield Note(
            f"{model.name} has only one way to split a word. For random splits, choose a BPE or "
            "Unigram tokenizer."
        )
        return
    about = "The same seed always gives the same random splits."
    yield Row([slider, Number("seed", "Seed", state.seed, 0, LARGEST_SEED, help=about, width=160)])
    yield View("frequencies", random_html(subject), why.STYLES)


def random_html(subject: Subject) -> str:
    state, tokenizer, word = subject.state, subject.picked.tokenizer, subject.word.text
    if not isinstance(tokenizer.model, BPE | Unigram):
        return ""
    dropout = state.dropout if isinstance(tokenizer.model, BPE) else None
    alpha = state.sharpness if dropout is None else None
    # The word has been through the pipeline already, so it goes straight to the model.
    counts = cached(
        ("random splits", subject.picked.digest, word, dropout, alpha, state.seed),
        lambda: sampling.split_frequencies(
            Encoder(tokenizer.model), word, dropout=dropout, alpha=alpha, seed=state.seed
        ),
    )
    return why.frequencies_html(counts)
