"""What the Why page shows, from top to bottom."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from tokenviz.core.errors import TokenvizError
from tokenviz.core.prose import quote_text
from tokenviz.core.tokens import Token
from tokenviz.explain.evidence import GreedyMatch, MergeTree
from tokenviz.explain.explanation import Explanation, Word
from tokenviz.explain.lattice import Lattice
from tokenviz.explain.neighbours import FAMOUS_CASES
from tokenviz.pages.shared import tokenizers
from tokenviz.pages.shared.ask_why import LONGEST_EXPLAINED
from tokenviz.pages.shared.blocks import (
    Block,
    Change,
    Columns,
    Download,
    Group,
    Heading,
    Menu,
    Note,
    Row,
    View,
)
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.shared.controls import Choice, Control, Text
from tokenviz.pages.shared.embed import embed_offer
from tokenviz.pages.shared.figures import MENU_WIDTH, FigureStyle, animation_blocks, figure_blocks
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.page import Page
from tokenviz.pages.shared.state import Given
from tokenviz.pages.shared.text import Switches, check_typed
from tokenviz.pages.shared.tokenizers import TRAINED, Picked, Selection
from tokenviz.pages.why import other_split, trying, word_views
from tokenviz.pages.why.state import OWN_TEXT, Subject, WhyState, ask_about, find_pick, pick_word
from tokenviz.views import why
from tokenviz.views.figures.sheet import Figure, Sheet
from tokenviz.views.figures.why import explanation_figure, tree_frames, verdict_figure
from tokenviz.views.why import controls
from tokenviz.views.why.explanation import added_token_html, is_drawable, most_telling

_TITLES = {
    "split": "This split",
    "not": "Why not…?",
    "stages": "Stages",
    "neighbours": "Near neighbours",
    "history": "History",
    "random": "Random splits",
}
_PICTURE_NAMES = {MergeTree: "tree", Lattice: "lattice", GreedyMatch: "searches"}
_VIEWS = {
    "split": word_views.this_split,
    "not": other_split.why_not,
    "neighbours": word_views.near_neighbours,
    "history": word_views.history,
    "random": word_views.random_splits,
}
_About = Callable[[Explanation, Word], Subject]


def resolve(given: Given, host: Host) -> WhyState:
    selection = Selection.resolve(given, [*tokenizers.downloaded(host, "gpt2"), TRAINED], most=1)
    word = given.get("text", str) or FAMOUS_CASES[0].text
    state = given.record(
        WhyState,
        selection=selection,
        switches=given.record(Switches),
        figure=given.record(FigureStyle),
        word=word,
    )
    if state.changed not in ("", selection.tokenizers[0]):
        state = replace(state, changes=(), changed="")
    # So that a link never carries a pasted text that isn't on the screen.
    is_shown = state.show == "not" and state.measure_on == OWN_TEXT
    return state if is_shown else replace(state, measure_text="")


def screen(state: WhyState, host: Host) -> Iterator[Block]:
    yield Columns([Heading("Why does it split like that?"), _cases(state)], [1, 2.15], "center")
    loaded, notices = tokenizers.pick_all(state.selection, host)
    original = loaded[0] if loaded else None
    picked, label, label_html = trying.shown(original, state.changes, host)
    rows = 2 if "\n" in state.word else 1
    box = Text("word", "A word or a short text", state.word, rows=rows, on_change=ask_about)
    row: list[Block] = [Choice("show", "View", state.show, _TITLES, "segments", hide_label=True)]
    if picked and original:
        about = partial(Subject, state, picked, host=host, original=original)
        row.append(Menu("save", "Save", _downloads(state, picked, about, label_html), MENU_WIDTH))
    blocks = [tokenizers.one_chooser(state.selection), *notices]
    chooser = Group([_keeping_word(block, state, picked) for block in blocks])
    yield Columns([Group([box, Row(row)]), chooser], [3, 1.4])
    yield Group(label)
    if picked:
        yield from _answer(state, picked, about)


def _keeping_word(block: Block, state: WhyState, picked: Picked | None) -> Block:
    """Another tokenizer would open on another word of the text, so pick the one on screen."""
    if not isinstance(block, Control) or not picked or state.pick or state.position is not None:
        return block

    def change(value: Any) -> Change:
        values = dict(block.change(value).values)
        with suppress(TokenvizError):  # a text that can't be explained has no word to keep
            explanation = _explain(state, picked)
            if len(explanation.distinct_words) > 1 and (word := _word(state, explanation)):
                values |= {"word": state.word, "pick": word.text, "position": word.start}
        return Change(values)

    return replace(block, on_change=change)


def _cases(state: WhyState) -> Choice:
    def try_case(name: str | None) -> Change:
        return ask_about(texts[name]) if name else Change()

    texts = {case.name: case.text for case in FAMOUS_CASES}
    current = next((name for name, text in texts.items() if text == state.word), None)
    options = {name: name for name in texts}
    return Choice(
        "case", "Famous cases", current, options, "pills", hide_label=True, on_change=try_case
    )


def _answer(state: WhyState, picked: Picked, about: _About) -> Iterator[Block]:
    explanation = _explain(state, picked)
    if len(state.word) > LONGEST_EXPLAINED:
        size = f"{LONGEST_EXPLAINED:,} of the {len(state.word):,}"
        yield Note(f"Only the first {size} characters are explained.")
    has_special = any(token.text in state.word for token in picked.tokenizer.pipeline.added_tokens)
    if state.show == "stages" or has_special:
        yield Row(state.switches.toggles())
    stages = View("stages", why.stages_html(explanation), why.STYLES)
    if state.show == "stages":
        yield stages
        return
    found = find_pick(state, explanation)
    if state.pick and found is None:
        yield Note(f"The text has no word {quote_text(state.pick)}, so another word is explained.")
    word = _word(state, explanation)
    if len(explanation.distinct_words) > (1 if word else 0):
        yield _word_picker(state, explanation, word)
    if word and state.changes and state.show == "history":
        yield Note(
            "A changed tokenizer has no history. Go back to the original to see its history."
        )
    elif word:
        yield from _VIEWS[state.show](about(explanation, word))
    elif isinstance(found, Token):
        yield View("evidence", added_token_html(found), why.STYLES)
        yield stages
    else:
        yield Note("None of this text reaches the model, so there is no split to explain.")
        yield stages


def _explain(state: WhyState, picked: Picked) -> Explanation:
    check_typed(state.word)
    text, switches = state.word[:LONGEST_EXPLAINED], state.switches
    return cached(
        ("explanation", picked.digest, text, switches),
        lambda: picked.tokenizer.explain(
            text,
            add_special_tokens=switches.add_special,
            match_special_tokens=switches.match_special,
        ),
    )


def _word(state: WhyState, explanation: Explanation) -> Word | None:
    """The word to explain. There is none if a special token is picked, or the text has no word."""
    found = find_pick(state, explanation)
    if found is None and explanation.words:
        return most_telling(explanation, explanation.distinct_words[: controls.MOST_WORDS])
    return found if isinstance(found, Word) else None


def _word_picker(state: WhyState, explanation: Explanation, chosen: Word | None) -> View:
    def pick(clicked: Mapping[str, Any]) -> Change | None:
        words, number = explanation.distinct_words, int(clicked["word"])
        return pick_word(state, words[number]) if number < len(words) else None

    return View("words", controls.words_html(explanation, chosen), why.STYLES, pick)


def _downloads(state: WhyState, picked: Picked, about: _About, label: str) -> Iterator[Block]:
    explanation = _explain(state, picked)
    word = _word(state, explanation)
    subject = about(explanation, word) if word else None
    yield Download("This page as one file", "why.html", partial(_page, explanation, subject, label))
    if subject:
        yield from _figures(subject)
    yield embed_offer(state, state.figure.figure_theme)


def _figures(subject: Subject) -> Iterator[Block]:
    style, evidence = subject.state.figure, subject.evidence
    if subject.state.show == "not":

        def draw(sheet: Sheet) -> Figure:
            return verdict_figure(sheet, other_split.verdict_of(subject))

        yield from figure_blocks(style, "The verdict", "verdict", draw)
    elif is_drawable(evidence):
        name = _PICTURE_NAMES[type(evidence)]
        about: dict[str, Any] = {"explanation": subject.explanation, "word": subject.word}
        yield from figure_blocks(style, f"The {name}", name, partial(explanation_figure, **about))
        if isinstance(evidence, MergeTree) and evidence.merges:
            yield from animation_blocks(
                style, "Each merge", "merges", partial(tree_frames, **about)
            )
        elif isinstance(evidence, Lattice):
            yield from animation_blocks(
                style, "Each Viterbi step", "viterbi", partial(tree_frames, **about)
            )


def _page(explanation: Explanation, subject: Subject | None, label: str) -> str:
    """The whole explanation, open at the picked word, under whatever else is on screen."""
    if subject is None:
        return why.explanation_page(explanation, opening=label)
    openings = {
        "not": other_split.saved_html,
        "neighbours": word_views.neighbours_html,
        "random": word_views.random_html,
    }
    draw = openings.get(subject.state.show)
    opening = draw(subject) if draw else ""
    return why.explanation_page(explanation, word=subject.word, opening=label + opening)


PAGE = Page(WhyState, resolve, screen, setup=("case",), not_embedded=("show",))
