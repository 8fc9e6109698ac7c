"""Tokens as HTML: the reading view, which keeps the text whole, and chips, one box per token."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby, pairwise
from typing import NamedTuple

import regex

from tokenviz.core import labels
from tokenviz.core.tokens import Encoding, Kind, Piece, Span, Token
from tokenviz.views.assets import fragment, only_with_styles
from tokenviz.views.palette import colour_slot

MOST_DRAWN = 3000  # tokens
COUNTS_KEY = "A small number above a character shows how many tokens that one character needs."

_GRAPHEME = regex.compile(r"\X")
# Khmer writes the consonant after its sign "coeng" below the one before, so the two read as one.
_CLUSTER = regex.compile(r"\X(?:(?<=\u17d2)\X)*")
_INVISIBLE = regex.compile(r"[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]+")
_NARROW_AND_UNJOINED = regex.compile(r"[\p{Thai}\p{Lao}\p{Cyrillic}\p{Greek}\p{Hebrew}]")
_NARROW_AND_JOINED = regex.compile(r"[\p{Arabic}\p{Khmer}\p{Myanmar}]")
_COUNT = '<sup class="tv-count"'
_MARKS = {
    ">·<": "A dot (·) is a space.",
    ">⟨[0-9A-F]{2}[ ⟩]": "A label such as ⟨C3⟩ shows UTF-8 bytes in hexadecimal.",
}
_SPECIAL_KINDS = {Kind.SPECIAL: "tv-special", Kind.UNKNOWN: "tv-unknown"}


class Stretch(NamedTuple):
    """Part of the original text, and the tokens that stand for it."""

    start: int
    end: int
    tokens: range  # empty where the text was removed or dropped


def label_html(content: Piece | str | bytes) -> str:
    """A label, with our marks drawn unlike the user's own text."""
    if isinstance(content, str):
        content = content.encode()
    parts = content.label_parts if isinstance(content, Piece) else labels.label_parts(content)
    return "".join(
        f'<span class="tv-mark">{escape(text)}</span>' if is_mark else _isolated(text)
        for text, is_mark in parts
    )


def chip(piece: Piece, token_id: int | None = None, more: str = "") -> str:
    """One token in a box. `more` is further attributes, already escaped."""
    colour = colour_class(piece)
    number = "" if token_id is None else f'<span class="tv-id">{token_id}</span>'
    label = f'<span class="tv-label">{label_html(piece)}</span>'
    return f'<span class="tv-chip {colour}"{more}>{label}{number}</span>'


def chips_html(tokens: Sequence[Token], *, ids: bool = True, most: int = MOST_DRAWN) -> str:
    shown = tokens[:most]
    boxes = "".join(
        chip(token.piece, token.id if ids else None, token_attributes(shown, range(i, i + 1)))
        for i, token in enumerate(shown)
    )
    return f'<div class="tv-chips">{boxes}</div>{partial_note(len(shown), len(tokens))}'


def reading_html(
    text: str, tokens: Sequence[Token], *, dropped: Sequence[Span] = (), most: int = MOST_DRAWN
) -> str:
    """The text itself, coloured by token. Plain inline spans leave its shaping and order alone."""
    shown = tokens[:most]
    if len(shown) < len(tokens):
        text = text[: shown[-1].end]
    lost = {at for start, end in dropped for at in range(start, end)}
    lines: list[list[str]] = [[]]
    for start, end, members in stretches(text, shown):
        if members:
            unknown = [shown[i].piece for i in members if shown[i].piece.kind is Kind.UNKNOWN]
            colour = colour_class(unknown[0] if unknown else shown[members[0]].piece)
            opening = f'<span class="tv-token {colour}"{token_attributes(shown, members)}>'
        else:
            gone = "tv-unknown" if lost.intersection(range(start, end)) else "tv-removed"
            opening = f'<span class="{gone}">'
        content = text[start:end]
        inserted = (label_html(shown[i].piece) for i in members if start == end)
        for n, line in enumerate(content.split("\n")):
            if n:
                lines.append([])
            ends_line = n < content.count("\n")
            mark = '<span class="tv-mark">↵</span>' if ends_line and members else ""
            if body := visible_html(line) + mark + "".join(inserted):
                lines[-1].append(f"{opening}{body}</span>")
        if len(members) > 1:
            lines[-1].append(f'{_COUNT} data-n="{len(members)}"></sup>')
    blocks = "".join(_line_html("".join(line)) for line in lines)
    return f'<div class="tv-reading">{blocks}</div>{partial_note(len(shown), len(tokens))}'


def counts_note(html: str) -> str:
    """The key to the small numbers, if this HTML has any."""
    return f'<p class="tv-note">{COUNTS_KEY}</p>' if _COUNT in html else ""


def mark_meanings(html: str) -> list[str]:
    """The key to the marks for spaces and bytes, for those that this HTML has."""
    return [meaning for mark, meaning in _MARKS.items() if regex.search(mark, html)]


def encoding_html(encoding: Encoding) -> str:
    """An Encoding as a notebook shows it: the coloured text, then its tokens with their ids."""
    tokens, most = encoding.tokens, 300
    reading = reading_html(encoding.text, tokens, dropped=encoding.dropped, most=most)
    chips = chips_html(tokens) if len(tokens) <= most else ""
    counts = f"Tokens: {len(tokens):,}. Characters: {len(encoding.text):,}."
    plain = " | ".join(f"<code>{escape(t.label)}</code> ({t.id})" for t in tokens[:most])
    return fragment(
        f'<p class="tv-plain">{plain}{" | …" if len(tokens) > most else ""}</p>'
        + only_with_styles(f'{reading}<div class="tv-under">{chips}</div>')
        + f'<p class="tv-note">{counts}</p>'
    )


def stretches(text: str, tokens: Sequence[Token]) -> Iterator[Stretch]:
    """Cover a text with its tokens. Those that share what reads as one character stay together."""
    reach = max((token.end for token in tokens), default=0)
    edges = {0, *(match.end() for match in _CLUSTER.finditer(text, 0, reach + 32))}
    done = first = 0
    end = tokens[0].end if tokens else 0
    for i, (_, following) in enumerate(pairwise([*tokens, None]), 1):
        if following is not None and (following.start < end or following.start not in edges):
            end = max(end, following.end)
            continue
        start = max(tokens[first].start, done)
        while end not in edges and end < len(text):  # a stripped accent stays on its letter
            end += 1
        if start > done:
            yield Stretch(done, start, range(0))
        yield Stretch(start, end, range(first, i))
        done, first = end, i
        end = max(end, following.end) if following else end
    if done < len(text):
        yield Stretch(done, len(text), range(0))


def hex_text(data: bytes, most: int = 16) -> str:
    """The first bytes, in hexadecimal.

    >>> hex_text("é!".encode(), most=2)
    'C3 A9 …'
    """
    return data[:most].hex(" ").upper() + (" …" if len(data) > most else "")


def describe(token: Token) -> str:
    """A token's label, id and bytes on one line."""
    data = token.piece.data
    return f"{token.label}   id {token.id}" + (f"   bytes {hex_text(data)}" if data else "")


def token_attributes(tokens: Sequence[Token], members: range) -> str:
    tip = "\n".join(describe(tokens[i]) for i in members[:12])
    span = f"{tokens[members[0]].start} {tokens[members[-1]].end}"
    return f' data-tokens="{members[0]} {members[-1]}" data-span="{span}" title="{escape(tip)}"'


def _line_html(body: str) -> str:
    """The counts above narrow letters need extra room, or they would overlap."""
    room = ""
    if _COUNT in body and _NARROW_AND_JOINED.search(body):
        room = " tv-staggered"
    elif _COUNT in body and _NARROW_AND_UNJOINED.search(body):
        room = " tv-roomy"
    return f'<div class="tv-line{room}" dir="auto">{body}</div>'


def colour_class(piece: Piece) -> str:
    return _SPECIAL_KINDS.get(piece.kind, f"tv-c{colour_slot(piece)}")


def _isolated(text: str) -> str:
    """In a label, right-to-left letters must not pull our marks to their other side."""
    if text.isascii():
        return escape(text)
    lone = ' class="tv-lone"' if regex.match(r"\p{M}", text) else ""
    return f"<bdi{lone}>{escape(text)}</bdi>"


def visible_html(text: str) -> str:
    """Spaces and joiners are left as they are. Any other invisible character gets its mark."""
    if text.isascii() and text.isprintable():
        return escape(text)

    def is_hidden(grapheme: str) -> bool:
        return grapheme not in (" ", "\t") and _INVISIBLE.fullmatch(grapheme) is not None

    return "".join(
        label_html("".join(run)) if hidden else escape("".join(run))
        for hidden, run in groupby(_GRAPHEME.findall(text), is_hidden)
    )


def partial_note(shown: int, total: int) -> str:
    if shown == total:
        return ""
    return f'<p class="tv-note">Only the first {shown:,} of {total:,} tokens are shown.</p>'
