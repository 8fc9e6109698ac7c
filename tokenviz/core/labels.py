"""The one way to write bytes for a person: nothing invisible, and never a replacement character."""

from typing import NamedTuple

import regex

_MARKS = {
    " ": "·",
    "\t": "⇥",
    "\n": "↵",
    "\r": "⟨CR⟩",
    "\u00a0": "⟨NBSP⟩",
    "\u00ad": "⟨SHY⟩",
    "\u200b": "⟨ZWSP⟩",
    "\u200c": "⟨ZWNJ⟩",
    "\u200d": "⟨ZWJ⟩",
    "\u200e": "⟨LRM⟩",
    "\u200f": "⟨RLM⟩",
    "\ufe0f": "⟨VS16⟩",
    "\ufeff": "⟨BOM⟩",
}
# "surrogateescape" decodes each stray byte as one of U+DC80 to U+DCFF.
_STRAY = regex.compile(r"(?P<stray>[\udc80-\udcff]+)")
_NEEDS_MARK = regex.compile(_STRAY.pattern + r"|[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\ufffd]")
_CONTROLS = regex.compile(r"(?!\n)[\p{Cc}\p{Cs}\p{Bidi_Control}]")


class Part(NamedTuple):
    text: str
    is_mark: bool = False


def hex_part(data: bytes) -> Part:
    return Part(f"⟨{data.hex(' ').upper()}⟩", is_mark=True)


def mark_for(character: str) -> str:
    return _MARKS.get(character) or f"⟨U+{ord(character):04X}⟩"


def label_parts(data: bytes) -> list[Part]:
    text = data.decode(errors="surrogateescape")
    parts, done = [], 0
    for match in _NEEDS_MARK.finditer(text):
        if match.start() > done:
            parts.append(Part(text[done : match.start()]))
        if match["stray"]:
            parts.append(hex_part(match[0].encode(errors="surrogateescape")))
        else:
            parts.append(Part(mark_for(match[0]), is_mark=True))
        done = match.end()
    if done < len(text):
        parts.append(Part(text[done:]))
    return parts


def label(content: bytes | str) -> str:
    r"""label(" the\n") == "·the↵"; label(b"\xe3\x81") == "⟨E3 81⟩" """
    data = content.encode(errors="surrogatepass") if isinstance(content, str) else content
    return "".join(part.text for part in label_parts(data))


def with_controls_marked(text: str) -> str:
    """Text that is safe to print, because a terminal would obey an escape character."""
    return _CONTROLS.sub(lambda match: mark_for(match[0]), text)


def with_stray_bytes_marked(data: bytes) -> str:
    r"""with_stray_bytes_marked(b"a \xc3") == "a ⟨C3⟩" """
    text = data.decode(errors="surrogateescape")
    return _STRAY.sub(lambda match: hex_part(match[0].encode(errors="surrogateescape")).text, text)
