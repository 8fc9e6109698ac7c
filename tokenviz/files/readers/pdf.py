"""The text of a PDF, which stores the glyphs that were drawn and not the text that was typed."""

import io
import logging
import re
import unicodedata
from itertools import chain

from tokenviz.core.errors import InputError
from tokenviz.core.prose import counted
from tokenviz.files.extras import optional
from tokenviz.files.input_file import InputFile

# A PDF often names a glyph by a character that only looks like the one that was typed.
_LOOKALIKES = (
    range(0xFB00, 0xFB07),  # Latin ligatures, such as "fi" in one character
    range(0xFB50, 0xFC00),  # the joined shapes of Persian and Urdu letters
    range(0xFE80, 0xFEFD),  # the joined shapes of Arabic letters
    range(0x2F00, 0x2FD6),  # radicals, which share their glyph with a Chinese character
)
# NFKC leaves these radicals as they are. Each stands above the character that has the same glyph.
_MORE_RADICALS = str.maketrans(
    "⺒⺞⺠⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲",
    "巳歺民西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀",
)
_TYPED_CHARACTERS = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in chain(*_LOOKALIKES)},
    **{radical: chr(character) for radical, character in _MORE_RADICALS.items()},
}
_UNNAMED_GLYPH = "\0"  # This is common in Indian scripts, where one glyph shows several letters.
_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05ea\u0620-\u06d3\ufe80-\ufefc]")

# Without a handler, Python prints each of pypdf's small repairs to the terminal.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read_pdf(file: InputFile) -> str:
    pypdf = optional("pypdf", "Reading a PDF")
    pages, size = [], 0
    with file.parsing("a PDF"):
        try:
            for page in pypdf.PdfReader(io.BytesIO(file.data())).pages:
                pages.append(page.extract_text().strip("\n"))
                size += len(pages[-1])
                file.limit.check(size)
        except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError):
            raise InputError(
                f"{file.name!r} is an encrypted PDF. Save a copy without its password or "
                "protection, and choose that copy."
            ) from None
    with_text = [page for page in pages if page.strip()]
    if not with_text:
        raise InputError(
            f"{file.name!r} has no text that can be extracted. If its pages are scanned pictures, "
            "run text recognition (OCR) on it first."
        )
    if blank := len(pages) - len(with_text):
        file.notes.append(f"Skipped {counted(blank, 'page')} of {file.name!r} with no text.")
    file.notes.append("A PDF stores layout, so its extracted spaces and line breaks can be wrong.")
    return _as_typed("\n".join(with_text), file)


def _as_typed(text: str, file: InputFile) -> str:
    """The characters that the author typed, as far as the PDF lets us tell."""
    if unnamed := text.count(_UNNAMED_GLYPH):
        file.notes.append(
            f"Skipped {counted(unnamed, 'glyph')} of {file.name!r}, because the PDF doesn't say "
            "which characters they show. Some words are incomplete, so use the original document "
            "if you have it."
        )
    if _RIGHT_TO_LEFT.search(text):
        file.notes.append("Right-to-left text may come out of a PDF in the wrong order.")
    return text.replace(_UNNAMED_GLYPH, "").translate(_TYPED_CHARACTERS)
