"""A verdict of `why_not`: its reason, and the wanted split beside the actual one."""

from tokenviz.core.prose import signed
from tokenviz.core.tokens import Piece
from tokenviz.explain import findings
from tokenviz.explain.evidence import MergeTree, pieces_of
from tokenviz.explain.lattice import Path
from tokenviz.explain.why_not import Reason, Verdict
from tokenviz.views.sentences import (
    MOST_CHIPS,
    StepLink,
    headline_html,
    notes_html,
    split_html,
)
from tokenviz.views.why.canvas import is_drawable
from tokenviz.views.why.tree import draw_tree

VERDICT_TITLES = {
    Reason.CHOSEN: "Chosen",
    Reason.CROSSES_PRE_TOKEN: "Decided before the model runs",
    Reason.NOT_IN_VOCABULARY: "Not in the vocabulary",
    Reason.LOST_ON_RANK: "Other merges come first",
    Reason.LONGER_MATCH: "A longer token matches",
    Reason.LOWER_PROBABILITY: "Less probable",
    Reason.TIE: "A tie",
}


def verdict_panel(verdict: Verdict, link: StepLink = str, *, tree: bool = True) -> str:
    """The reason, and the two splits. With `tree`, a merge that crossed is ringed in its tree."""
    tone = "tv-good" if verdict.reason is Reason.CHOSEN else "tv-bad"
    title = VERDICT_TITLES[verdict.reason]
    parts = [
        f'<p class="tv-reason {tone}" data-reason="{verdict.reason}">{title}</p>',
        headline_html(verdict.headline),
    ]
    finding, word = verdict.evidence, verdict.word
    if finding:
        yours, actual = split_html(verdict.wanted), split_html(verdict.actual)
        if isinstance(finding, findings.Outscored):
            yours, actual = _scored(finding.wanted), _scored(finding.best)
        parts.append(
            f'<ol class="tv-rows tv-contrast"><li><b>Your split</b><span>{yours}</span></li>'
            f"<li><b>Actual split</b><span>{actual}</span></li></ol>"
        )
    parts.append(notes_html(verdict.details, link))
    picture = ""
    crossed = isinstance(finding, findings.Outranked) and finding.merge.joined
    if tree and crossed and isinstance(word, MergeTree) and is_drawable(word):
        picture = draw_tree(word, ringed=crossed).inline()
    return f'<div class="tv-beside tv-verdict"><div>{"".join(parts)}</div>{picture}</div>'


def _scored(path: Path) -> str:
    return f"{split_html(*scored_pieces(path))}<b>= {signed(path.score)}</b>"


def scored_pieces(path: Path) -> tuple[tuple[Piece, ...], list[str]]:
    """A path's tokens and their scores. The bytes of one unknown character share one score."""
    symbols = [symbol for symbol in path.symbols if symbol.id is not None]
    scores = [[e[3] for e in path.edges if s.start <= e[1] < s.end] for s in symbols[:MOST_CHIPS]]
    captions = [signed(sum(own)) if own else "" for own in scores]
    return pieces_of(symbols), captions
