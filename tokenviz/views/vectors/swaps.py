"""Ids from one tokenizer, read by another: token by token, and by the tiny model."""

import math

from tokenviz.core.prose import percent
from tokenviz.core.tokens import Piece, Token
from tokenviz.vectors.swapping import Misreading, Swap
from tokenviz.views.glossary import term
from tokenviz.views.markup import (
    bar,
    note,
    panel,
    running_text,
    sentence,
    side_by_side,
    unstyled_only,
)
from tokenviz.views.tokens import chip, partial_note

_MOST_TOKENS = 60


def misreading_html(misreading: Misreading) -> str:
    tokens = misreading.encoding.tokens
    if not tokens:
        return sentence("This text has no tokens to misread.")
    past = misreading.past_the_end
    said = (
        f'The model reads this as “<b dir="ltr">{running_text(misreading.text, 100)}</b>”. '
        f"Ids that keep their meaning: <b>{misreading.unchanged:,} of {len(tokens):,}</b>."
    )
    if past:
        said += f" Ids with no row in the model, which would raise an error: <b>{past:,}</b>."
    elif misreading.unchanged < len(tokens):
        said += " Every id has a row, so no error is raised."
    columns = "".join(map(_column, tokens[:_MOST_TOKENS], misreading.pieces))
    key = _column_html("<span>written</span>", "<span>id</span>", "<span>read</span>", " tv-v-key")
    return (
        sentence(said)
        + f'<div class="tv-panel tv-v-columns">{key}{columns}</div>'
        + partial_note(min(len(tokens), _MOST_TOKENS), len(tokens))
    )


def swap_html(swap: Swap) -> str:
    fails = math.isinf(swap.swapped_loss)
    worst = max(swap.character_loss, 0 if fails else swap.swapped_character_loss) or 1

    def outcome(heading: str, per_character: float, per_token: float, continuation: str) -> str:
        if math.isinf(per_token):
            measure = f'{bar(1)} <b class="tv-bad">infinite</b>'
        else:
            measure = (
                f"{bar(per_character / worst)} <b>{per_character:.2f}</b> "
                f'<span class="tv-v-number">({per_token:.2f} per token)</span>'
            )
        stopped = ' <span class="tv-bad">(the model can\'t read this prompt)</span>'
        return panel(
            heading,
            f'<div class="tv-v-measure"><span>{term("loss")} per character</span> {measure}</div>'
            f'<p class="tv-v-writing"><b>{running_text(swap.prompt)}</b>'
            f"{running_text(continuation) or stopped}</p>",
        )

    # An infinite loss fills its bar, so the finite one must not.
    worst *= 4 if fails else 1
    own = swap.character_loss, swap.loss, swap.continuation
    swapped = swap.swapped_character_loss, swap.swapped_loss, swap.swapped_continuation
    return side_by_side(
        outcome("The toy model with its own tokenizer", *own),
        outcome("The same weights after the swap", *swapped),
    ) + note(
        f"{_verdict(swap)} The loss is in nats, on held-out text. "
        "The model generated the text after the bold words."
    )


def _verdict(swap: Swap) -> str:
    """What the swap did. A low loss alone doesn't show that a swap was harmless."""
    if swap.past_the_end:
        share = percent(swap.past_the_end, rough=True)
        return (
            f'<b class="tv-bad">The model fails: {share} of the held-out text\'s ids have no row.'
            "</b> "
            "Looking one up is an error, and the model can never predict one."
        )
    if swap.changed:
        share = percent(swap.changed, rough=True)
        misread = f"In the held-out text, {share} of the ids are read as the wrong token."
        verdict = f'<b class="tv-bad">{misread}</b>'
    elif swap.swapped_character_loss != swap.character_loss:
        verdict = (
            '<b class="tv-bad">The ids keep their meaning, but the text is split differently</b> '
            "from the text that the model was trained on."
        )
    else:
        return "On this text, both tokenizers give the same tokens with the same ids."
    if swap.lost:
        share = percent(swap.lost, rough=True)
        verdict += f" The other tokenizer loses {share} of the text, which the loss can't measure."
    if swap.swapped_loss < swap.loss and swap.swapped_character_loss > swap.character_loss:
        verdict += " The loss per token falls only because there are more tokens, and shorter ones."
    return verdict


def _column(token: Token, read: Piece | None) -> str:
    below = chip(read) if read else '<span class="tv-v-missing">no row</span>'
    same = " =" if read == token.piece else ""
    return _column_html(
        chip(token.piece), f'<span class="tv-v-number">{token.id}{same}</span>', below
    )


def _column_html(written: str, token_id: str, read: str, style: str = "") -> str:
    content = unstyled_only(" → ").join([written, token_id, read])
    return f'<div class="tv-v-column{style}">{content}</div>'
