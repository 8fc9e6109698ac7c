"""Sentences from `core/prose.py` as HTML, with their tokens drawn as chips."""

from collections.abc import Callable, Iterable, Sequence
from html import escape

from tokenviz.core.prose import Quote, Sentence, TrainingStep, shortened
from tokenviz.core.tokens import Piece
from tokenviz.views import markup
from tokenviz.views.assets import only_with_styles
from tokenviz.views.tokens import chip, label_html

# Draws a mention of a training step, for a host that can go there.
StepLink = Callable[[TrainingStep], str]

MOST_CHIPS = 60


def sentence_html(sentence: Sentence, link: StepLink = str) -> str:
    def drawn(part: str | Quote | TrainingStep) -> str:
        if isinstance(part, str):
            return escape(part)
        if isinstance(part, TrainingStep):
            return link(part)
        if part.is_text:
            return text_html(part.pieces[0].data)
        return split_html(part.pieces) + more_html(part.left_out)

    return "".join(map(drawn, sentence.parts))


def headline_html(sentence: Sentence) -> str:
    return markup.sentence(sentence_html(sentence))


def notes_html(sentences: Iterable[Sentence], link: StepLink = str) -> str:
    return "".join(markup.note(sentence_html(sentence, link)) for sentence in sentences)


def text_html(data: bytes) -> str:
    """Text that isn't a token, or not yet."""
    return f'<span class="tv-text">{label_html(shortened(Piece(data)))}</span>'


def split_html(pieces: Sequence[Piece], captions: Sequence[str] = ()) -> str:
    """Tokens in a row, each with its caption if there are any."""
    shown = pieces[:MOST_CHIPS]
    chips = [chip(shortened(piece)) for piece in shown]
    if captions:
        chips = [
            f'<span class="tv-captioned">{box} <small>{escape(caption)}</small> </span>'
            for box, caption in zip(chips, captions, strict=False)
        ]
    left_out = more_html(len(pieces) - len(shown))
    return f'<span class="tv-split">{"".join(chips)}</span>{left_out}'


def more_html(left_out: int) -> str:
    return f' <span class="tv-aside">and {left_out:,} more</span>' if left_out else ""


def with_plain_text(html: str, text: str) -> str:
    """Show `html`, or `text` where style sheets are removed, as on GitHub.

    The picture is hidden unless theme.css reveals it, and theme.css hides the text.
    """
    plain = "\n".join(f"<p>{escape(line)}</p>" for line in text.split("\n") if line)
    return f'<div class="tv-plain">{plain}</div>{only_with_styles(html)}'
