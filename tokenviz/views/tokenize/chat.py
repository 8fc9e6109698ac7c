"""A chat as the model receives it, with each token marked by where it came from."""

from tokenviz.explain.chat import Chat, TokenSource
from tokenviz.views.sentences import headline_html, sentence_html
from tokenviz.views.tokens import label_html, partial_note, token_attributes

STYLES = ("tokenize/readings.css", "tokenize/chat.css")
TITLES = {
    TokenSource.MESSAGE: "Message text",
    TokenSource.TEMPLATE: "Template text",
    TokenSource.SPECIAL: "Special tokens",
    TokenSource.TYPED_SPECIAL: "Special tokens typed in a message",
}
_MOST = 1500  # tokens


def chat_html(chat: Chat) -> str:
    tokens = chat.encoding.tokens[:_MOST]
    boxes = []
    for i, (token, source) in enumerate(zip(tokens, chat.sources, strict=False)):
        boxes.append(
            f'<span class="tv-chip {_style(source)}"{token_attributes(tokens, range(i, i + 1))}>'
            f'<span class="tv-label">{label_html(token.piece)}</span>'
            f'<span class="tv-id">{token.id}</span></span>'
        )
        if token.piece.data.endswith(b"\n"):
            boxes.append('<span class="tv-break"></span>')
    legend = "".join(
        f'<span class="tv-chip {_style(source)}">{title}: {chat.sources.count(source):,}</span>'
        for source, title in TITLES.items()
        if source in chat.sources
    )
    warnings = "".join(f'<p class="tv-warning">{sentence_html(s)}</p>' for s in chat.warnings)
    return (
        f'{headline_html(chat.headline)}<p class="tv-legend">{legend}</p>{warnings}'
        f'<div class="tv-panel"><div class="tv-chips tv-chat">{"".join(boxes)}</div></div>'
        + partial_note(len(tokens), len(chat.encoding))
    )


def _style(source: TokenSource) -> str:
    return f"tv-from-{source.replace(' ', '-')}"
