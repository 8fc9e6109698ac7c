"""A word forming, merge by merge, in a BPE tokenizer whose file gives only the merges' order."""

from itertools import pairwise

from tokenviz.core.prose import Sentence, TrainingStep, counted, listed, say
from tokenviz.explain.evidence import MergeTree, Symbol, pieces_of, symbols_of
from tokenviz.models.merge_order import splits_by_merges
from tokenviz.views.sentences import StepLink, headline_html, notes_html, sentence_html, split_html

_LONGEST_FOLLOWED = 4000  # bytes of a word; its history grows with the square of that
_NO_COUNTS = say(
    "The file lists the merges in the order they were learned, but not how often each pair was "
    "seen. BPE learns the most frequent pairs first."
)
_RANKS = say(" Steps count from 1 and ranks from 0, so step 1 makes the merge with rank 0.")

_Stage = tuple[int, list[Symbol]]  # a number of merges, and the word's split from then on


def forming_html(tree: MergeTree, link: StepLink = str) -> str:
    """Step k is the tokenizer after its first k merges."""
    if len(tree.word) > _LONGEST_FOLLOWED:
        return '<p class="tv-note">This word is too long to follow through the merges.</p>'
    stages, total = _stages(tree), len(tree.model.in_order.merges)
    causes = [say("Nothing is merged yet.")]
    causes += [_cause(before, after) for (_, before), (_, after) in pairwise(stages)]
    rows = [
        _row(link(TrainingStep(merges)), symbols, cause)
        for (merges, symbols), cause in zip(stages, causes, strict=True)
    ]
    last, symbols = stages[-1]
    if pieces_of(symbols) != tree.pieces:
        why = "looks the whole word up first" if tree.looked_up else "ranks some merges equally"
        rows.append(_row("in use", list(tree.result), say(f"The finished tokenizer {why}.")))
    summary = say("None of this tokenizer's {} applies to this word.", counted(total, "merge"))
    if last:
        summary = say(
            "This word's split changes at {} of this tokenizer's {}, the last time at step {}.",
            *(len(stages) - 1, counted(total, "merge"), last),
        )
    history = f'<ol class="tv-rows tv-history">{"".join(rows)}</ol>'
    about = _NO_COUNTS if tree.model.token_ranks else _NO_COUNTS + _RANKS
    return headline_html(summary) + history + notes_html([about])


def _stages(tree: MergeTree) -> list[_Stage]:
    stages: list[_Stage] = []
    for merges, cuts in splits_by_merges(tree.model, tree.word.decode()):
        shown = [cut for cut in cuts if tree.start <= cut[1] and cut[2] <= tree.end]
        symbols = list(symbols_of(tree.model, tree.word, shown))
        if not stages or symbols != stages[-1][1]:
            stages.append((merges, symbols))
    return stages


def _cause(before: list[Symbol], after: list[Symbol]) -> Sentence:
    made = next(symbol for symbol in after if symbol not in before)
    parts = pieces_of(one for one in before if made.start <= one.start and one.end <= made.end)
    return say("This merge joins {} into {}.", listed(parts), made.piece)


def _row(when: str, symbols: list[Symbol], cause: Sentence) -> str:
    return (
        f"<li><span>{when}</span><span>{split_html(pieces_of(symbols))}</span>"
        f'<span class="tv-aside">{sentence_html(cause)}</span></li>'
    )
