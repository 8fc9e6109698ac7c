"""Figures of an explanation and of a verdict. The trees and lattices are those of the Why page."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from tokenviz.core.errors import InputError
from tokenviz.core.prose import listed, quote_text, signed
from tokenviz.core.tokens import Piece
from tokenviz.explain import findings, story, viterbi
from tokenviz.explain.evidence import GreedyMatch, MergeTree, Search
from tokenviz.explain.explanation import Explanation, Word
from tokenviz.explain.lattice import Lattice, Path
from tokenviz.explain.story import WordEvidence
from tokenviz.explain.why_not import Reason, Verdict
from tokenviz.files.text import check_text
from tokenviz.views.figures.layout import MIDDLE, NOTHING, START, Box, column, row, table, wrapped
from tokenviz.views.figures.reading import reading
from tokenviz.views.figures.sheet import BODY, GAP, LARGE, WIDTH, Figure, Sheet
from tokenviz.views.sentences import MOST_CHIPS
from tokenviz.views.why import canvas
from tokenviz.views.why.controls import MOST_WORDS
from tokenviz.views.why.explanation import evidence_notes, most_telling
from tokenviz.views.why.lattice import draw_lattice
from tokenviz.views.why.tree import draw_tree, step_sentences
from tokenviz.views.why.verdict import VERDICT_TITLES, scored_pieces
from tokenviz.views.why.viterbi import draw_viterbi

_LARGEST_SCALE = 2.2
_ROOMY_HEIGHT = 480  # a lower picture is enlarged towards this height
_MOST_MISSES = 8  # drawn for one search
_MOST_CONTEXT = 40  # tokens; a longer text is not drawn above its word


@dataclass
class _Lettering(canvas.Lettering):
    """Gives a tree or a lattice the figure's measured text."""

    sheet: Sheet

    def label_width(self, piece: Piece) -> float:
        return self.sheet.label(piece, canvas.TYPE).width

    def label(self, x: float, y: float, piece: Piece, dark: bool) -> str:
        return _centred(self.sheet.label(piece, canvas.TYPE), x, y)

    def caption(self, x: float, y: float, text: str, colour: str, dark: bool) -> str:
        return _centred(self.sheet.text(text, canvas.SMALL, colour), x, y)


def explanation_figure(
    sheet: Sheet, explanation: Explanation, word: Word | str | None = None
) -> Figure:
    """One word's merge tree, lattice or greedy searches, under the whole text."""
    chosen = _chosen_word(explanation, word)
    evidence = explanation.evidence(chosen)
    headline = story.headline(evidence)
    warnings, key = evidence_notes(evidence, explanation.tokenizer)
    parts = [
        _context(sheet, explanation),
        sheet.sentence(headline),
        _picture(sheet, evidence).placed(WIDTH, across=MIDDLE),
        sheet.notes([*warnings, key]),
    ]
    return Figure(column([_name(sheet, explanation), column(parts, GAP)], 6), str(headline))


def tree_frames(
    sheet: Sheet, explanation: Explanation, word: Word | str | None = None
) -> list[Figure]:
    """A frame for each button above the picture: BPE's merges, or Viterbi's positions."""
    evidence = explanation.evidence(_chosen_word(explanation, word))
    draw: Callable[..., canvas.Canvas]
    if isinstance(evidence, MergeTree):
        sentences, draw = step_sentences(evidence), partial(draw_tree, evidence)
    elif isinstance(evidence, Lattice):
        sentences = viterbi.step_sentences(evidence)
        draw = partial(draw_viterbi, evidence, [evidence.best])
    else:
        raise InputError(
            f"Only BPE and Unigram have steps to animate, and this tokenizer uses "
            f"{explanation.tokenizer.model.name}. Save a figure instead."
        )
    _check_drawable(evidence)
    drawn = [sheet.sentence(sentence) for sentence in sentences]
    height = max(box.height for box in drawn)  # so that the picture stays still
    warnings, key = evidence_notes(evidence, explanation.tokenizer)
    frames = []
    for step, (sentence, box) in enumerate(zip(sentences, drawn, strict=True)):
        picture = draw(dark=sheet.dark, step=step, lettering=_Lettering(sheet))
        parts = [
            column([_name(sheet, explanation), box._replace(height=height)], 6),
            _enlarged(picture).placed(WIDTH, across=MIDDLE),
            sheet.notes([*warnings, key]),
        ]
        frames.append(Figure(column(parts, GAP), str(sentence)))
    return frames


def verdict_figure(sheet: Sheet, verdict: Verdict) -> Figure:
    """The reason and the two splits. A merge that crossed the wanted split is ringed."""
    tone = "good" if verdict.reason is Reason.CHOSEN else "bad"
    title = sheet.text(VERDICT_TITLES[verdict.reason].upper(), 22, tone, "bold")
    finding, word, picture = verdict.evidence, verdict.word, NOTHING
    if (
        isinstance(finding, findings.Outranked)
        and isinstance(word, MergeTree)
        and canvas.is_drawable(word)
    ):
        ringed = finding.merge.joined
        tree = draw_tree(word, dark=sheet.dark, ringed=ringed, lettering=_Lettering(sheet))
        picture = _enlarged(tree)
    is_beside = 0 < picture.width <= WIDTH / 2
    room = WIDTH - picture.width - 2 * GAP if is_beside else WIDTH
    words = [
        column([title, sheet.sentence(verdict.headline, room)], 6),
        _contrast(sheet, verdict, room) if finding else NOTHING,
        sheet.notes(verdict.details, room),
    ]
    if is_beside:
        content = row([column(words, GAP), picture], 2 * GAP, START)
    else:
        content = column([column(words, GAP), picture], GAP, MIDDLE)
    return Figure(content, str(verdict.headline))


def _chosen_word(explanation: Explanation, word: Word | str | None) -> Word:
    words = explanation.distinct_words
    if isinstance(word, Word):
        return word
    if not words:
        raise InputError("None of this text reaches the model, so there is no split to draw.")
    if word is None:
        return most_telling(explanation, words[:MOST_WORDS])
    check_text(word, "The word")
    exact = [one for one in words if one.text == word]
    as_typed = [
        one for one in words if explanation.text[one.start : one.end].strip() == word.strip()
    ]
    if not exact and not as_typed:
        known = listed((quote_text(one.text) for one in words), most=8)
        raise InputError(f"The text has no word {quote_text(word)}. Its words are {known}.")
    return (exact or as_typed)[0]


def _name(sheet: Sheet, explanation: Explanation) -> Box:
    return sheet.heading(explanation.tokenizer.name or explanation.tokenizer.model.name)


def _context(sheet: Sheet, explanation: Explanation) -> Box:
    if len(explanation.words) < 2 or len(explanation.tokens) > _MOST_CONTEXT:
        return NOTHING
    return reading(sheet, explanation.text, explanation.tokens, WIDTH, LARGE)


def _check_drawable(evidence: WordEvidence) -> None:
    if not canvas.is_drawable(evidence):
        raise InputError(f"A word of {len(evidence.data):,} bytes is too long to draw.")


def _picture(sheet: Sheet, evidence: WordEvidence) -> Box:
    _check_drawable(evidence)
    if isinstance(evidence, MergeTree):
        return _enlarged(draw_tree(evidence, dark=sheet.dark, lettering=_Lettering(sheet)))
    if isinstance(evidence, Lattice):
        return _enlarged(draw_lattice(evidence, sheet.dark, _Lettering(sheet)))
    return _searches(sheet, evidence)


def _enlarged(picture: canvas.Canvas) -> Box:
    scale = min(max(_ROOMY_HEIGHT / picture.height, 1.3), _LARGEST_SCALE)
    return Box(picture.width, picture.height, "".join(picture.elements)).scaled(scale).within(WIDTH)


def _centred(box: Box, x: float, y: float) -> str:
    return box.at(x - box.width / 2, y - box.height / 2)


def _searches(sheet: Sheet, match: GreedyMatch) -> Box:
    panels = []
    for search in match.searches:
        heading = sheet.heading(f"From character {len(match.word[: search.start].decode()) + 1}")
        panels.append(sheet.panel(column([heading, *_tries(sheet, search)], 4)))
    return wrapped(panels, WIDTH, GAP, GAP, START)


def _tries(sheet: Sheet, search: Search) -> Iterator[Box]:
    misses = [sheet.label(miss, 26, "muted").padded(6, 0) for miss in search.misses]
    if (hidden := len(misses) - _MOST_MISSES) > 1:
        half = _MOST_MISSES // 2
        misses[half:-half] = [sheet.text(f"{hidden} more", BODY, "muted").padded(6, 0)]
    for miss in misses:
        yield row([_sign(sheet, "M3 3l12 12m0-12L3 15", "muted"), miss], 10)
    if search.found:
        number = sheet.text(str(search.found.id), BODY, "muted")
        tick = _sign(sheet, "M1 10l6 6L18 2", "good")
        yield row([tick, sheet.chip(search.found.piece, 28), number], 10)


def _sign(sheet: Sheet, path: str, colour: str) -> Box:
    stroke = f'stroke="{sheet.paint(colour)}" stroke-width="2.5" stroke-linecap="round"'
    return Box(18, 18, f'<path d="{path}" fill="none" {stroke}/>')


def _contrast(sheet: Sheet, verdict: Verdict, room: float) -> Box:
    finding = verdict.evidence
    if isinstance(finding, findings.Outscored):
        splits = [_scored(sheet, finding.wanted), _scored(sheet, finding.best)]
    else:
        splits = [_chips(sheet, verdict.wanted), _chips(sheet, verdict.actual)]
    rows = [
        [sheet.text(name, BODY, "muted", "bold"), sheet.split(split, room - 170)]
        for name, split in zip(("Your split", "Actual split"), splits, strict=True)
    ]
    return column(table(rows, [START, START], GAP), 12)


def _chips(sheet: Sheet, pieces: Sequence[Piece]) -> list[Box]:
    left_out = len(pieces) - MOST_CHIPS
    more = [sheet.text(f"and {left_out:,} more", BODY, "muted")] if left_out > 0 else []
    return sheet.chips(pieces[:MOST_CHIPS], 34) + more


def _scored(sheet: Sheet, path: Path) -> list[Box]:
    pieces, scores = scored_pieces(path)
    chips = _chips(sheet, pieces)
    chips[: len(scores)] = map(sheet.captioned, chips, scores)
    total = sheet.text(f" = {signed(path.score)}", LARGE, style="bold").placed(0, 50)
    return [*chips, sheet.captioned(total, "")]
