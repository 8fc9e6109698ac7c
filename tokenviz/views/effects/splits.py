"""Several splits of one text, each with the log probability that the model gives it."""

from html import escape

from tokenviz.core.prose import Sentence, quote, say, signed
from tokenviz.effects.splits import SplitComparison, SplitWithProbability
from tokenviz.views import markup
from tokenviz.views.effects.figures import times
from tokenviz.views.effects.prompts import ending_html
from tokenviz.views.palette import colour_slot
from tokenviz.views.sentences import headline_html, split_html

_SCALE = (
    "The number under each token is its log probability (natural log), given everything before "
    "it. They add up to the total. A longer bar means that the model is more surprised."
)
_CROSSES = (
    "If the context and this text were encoded together, one token would cross the boundary "
    "between them. Here they are encoded separately."
)


def comparison_html(comparison: SplitComparison) -> str:
    named = {
        "The tokenizer's split": comparison.usual,
        "Your split": comparison.yours,
        "Letter by letter": comparison.letters,
    }
    splits = {name: split for name, split in named.items() if split}
    lowest = min(split.total for split in splits.values())
    rows = [
        (escape(name), _tokens_html(split), _total_html(split, lowest))
        for name, split in splits.items()
    ]
    context = f'<div class="tve-prompt">{ending_html(comparison.context)}</div>'
    table = markup.table(["Split", "Tokens", "Total log probability"], rows, "tve-splits")
    return (
        headline_html(_headline(comparison))
        + markup.panel("After this context", context + table)
        + markup.notes([_SCALE, _CROSSES] if comparison.crosses_context else [_SCALE])
    )


def _headline(comparison: SplitComparison) -> Sentence:
    usual, yours = comparison.usual, comparison.yours
    if usual.pieces == yours.pieces:
        template = "Your split is the tokenizer's own split. {} gives it a log probability of {}."
        return say(template, comparison.model, signed(usual.total, 1))
    if _text_of(usual) != _text_of(yours):
        template = (
            "The tokenizer changes this text, for example by adding a space. So its split, {}, "
            "doesn't spell the same text as yours, {}."
        )
        return say(template, quote(usual.pieces), quote(yours.pieces))
    better, worse = (usual, yours) if usual.total > yours.total else (yours, usual)
    return say(
        "The text is the same, but {} finds {} about {} as probable as {}.",
        comparison.model,
        quote(better.pieces),
        times(better.total - worse.total),
        quote(worse.pieces),
    )


def _text_of(split: SplitWithProbability) -> bytes:
    return b"".join(piece.data for piece in split.pieces)


def _tokens_html(split: SplitWithProbability) -> str:
    return split_html(split.pieces, [signed(score, 1) for score in split.log_probabilities])


def _total_html(split: SplitWithProbability, lowest: float) -> str:
    """A bar with one segment for each token, in that token's colour."""
    segments = "".join(
        f'<i class="tv-c{colour_slot(piece)}" style="width:{score / (lowest or -1):.2%}"></i>'
        for piece, score in zip(split.pieces, split.log_probabilities, strict=True)
    )
    stack = f'<span class="tve-stack">{segments}</span>'
    return f'<span class="tve-meter">{stack}<b>{signed(split.total, 1)}</b></span>'
