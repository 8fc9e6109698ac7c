"""A row of tokens for each tokenizer and text, as a notebook's output."""

from collections.abc import Sequence

from tokenviz.core.prose import counted
from tokenviz.models.encoder import Encoder
from tokenviz.views.assets import fragment
from tokenviz.views.markup import running_text
from tokenviz.views.tokens import chips_html, label_html


def splits_html(tokenizers: Sequence[Encoder], texts: Sequence[str], *, ids: bool = False) -> str:
    rows = []
    for tokenizer in tokenizers:
        for text in texts:
            tokens = tokenizer.encode(text).tokens
            is_named = len(tokenizers) > 1 or len(texts) == 1
            headings = [running_text(tokenizer.name)] if is_named else []
            headings += [label_html(text)] if len(texts) > 1 else []
            rows.append(
                f'<div class="tv-heading">{": ".join(headings)}</div>'
                f'<div class="tv-note">{counted(len(tokens), "token")}</div>'
                f"<div>{chips_html(tokens, ids=ids)}</div>"
            )
    return fragment(f'<div class="tv-splits-grid">{"".join(rows)}</div>', "lessons.css")
