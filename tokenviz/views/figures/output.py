"""Turns figures into the bytes of an SVG, PDF, PNG or GIF file."""

import math
import warnings
from collections.abc import Callable, Sequence
from html import escape
from importlib.util import find_spec
from io import BytesIO
from os import PathLike

import regex

from tokenviz.core.errors import InputError, UnavailableError
from tokenviz.core.labels import label
from tokenviz.files import extras
from tokenviz.files.text import as_path
from tokenviz.views.figures.gif import gif
from tokenviz.views.figures.sheet import MARGIN, Figure, Sheet
from tokenviz.views.figures.text.typesetter import Typesetter

FIGURE_FORMATS = ("svg", "pdf", "png")
ANIMATION_FORMATS = ("gif", "pdf")
USUAL_SECONDS = 2.0

_MODULES = {
    "svg": (),
    "pdf": ("uharfbuzz", "svg2pdf_py", "pypdf"),
    "png": ("uharfbuzz", "resvg_py", "PIL"),
    "gif": ("uharfbuzz", "resvg_py", "PIL"),
}
_SIGNATURE = "tokenviz"  # in every file, so that the command line knows what it may overwrite
_PNG_SCALE = 2
_MOST_PIXELS = 40_000_000


class MissingFontWarning(UserWarning):
    """An SVG was saved with characters that no font on this computer can show."""


def is_available(file_format: str) -> bool:
    return not absent_modules(file_format)


def absent_modules(*formats: str) -> list[str]:
    needed = dict.fromkeys(module for one in formats for module in _MODULES[one])
    return [module for module in needed if not find_spec(module)]


def format_of(path: str | PathLike[str], formats: Sequence[str]) -> str:
    """The format that the file's ending names. Its libraries must be installed."""
    name = as_path(path).name
    found = as_path(path).suffix.lower().removeprefix(".")
    if found not in formats:
        endings = ", ".join(f".{one}" for one in formats[:-1]) + f" or .{formats[-1]}"
        raise InputError(f"The file's name must end in {endings}, and “{name}” doesn't.")
    extras.require(f"Saving a {found.upper()}", *_MODULES[found])
    return found


def figure_file(draw: Callable[[Sheet], Figure], file_format: str, dark: bool = False) -> bytes:
    return animation_file(lambda sheet: [draw(sheet)], file_format, dark)


def animation_file(
    draw: Callable[[Sheet], Sequence[Figure]],
    file_format: str,
    dark: bool = False,
    seconds: float = USUAL_SECONDS,
) -> bytes:
    if not isinstance(seconds, int | float) or not 0.02 <= seconds <= 60:
        raise InputError(f"A frame can last from 0.02 to 60 seconds, not {seconds!r}.")
    sheet = Sheet(bool(dark), Typesetter(for_conversion=file_format != "svg"))
    frames = draw(sheet)
    if problem := sheet.typesetter.missing_fonts():
        if file_format != "svg":
            raise UnavailableError(f"{problem} Or save an SVG, which uses its viewer's fonts.")
        warnings.warn(problem, MissingFontWarning, stacklevel=2)
    pages = svg_pages(sheet, frames)
    font_files = sorted(map(str, sheet.typesetter.font_files))
    if file_format == "svg":
        return pages[0].encode()
    if file_format == "pdf":
        return _pdf(pages, font_files, frames[0].description)
    largest_scale = math.sqrt(_MOST_PIXELS / math.prod(_size(frames)))
    if file_format == "png":
        return _signed_png(_png(pages[0], font_files, min(_PNG_SCALE, largest_scale)))
    pngs = [_png(page, font_files, min(1, largest_scale)) for page in pages]
    return gif(pngs, seconds, sheet.dark, _SIGNATURE)


def svg_pages(sheet: Sheet, frames: Sequence[Figure]) -> list[str]:
    """One SVG for each frame, all of the same size."""
    size = _size(frames)
    return [_svg(sheet, frame, *size) for frame in frames]


def _size(frames: Sequence[Figure]) -> tuple[int, int]:
    width = math.ceil(max(frame.content.width for frame in frames))
    height = math.ceil(max(frame.content.height for frame in frames))
    return width + 2 * MARGIN, height + 2 * MARGIN


def _svg(sheet: Sheet, figure: Figure, width: int, height: int) -> str:
    title = regex.sub(r"\p{C}", lambda found: label(found[0]), figure.description)
    stripes = (
        '<pattern id="stripes" width="12" height="12" patternUnits="userSpaceOnUse" '
        f'patternTransform="rotate(45)">{sheet.rectangle(12, 12, "ground").svg}'
        f"{sheet.rectangle(6, 12, 'c6').svg}</pattern>"
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="{_SIGNATURE}" width="{width}" '
        f'height="{height}" viewBox="0 0 {width} {height}" role="img" direction="ltr" '
        f'aria-label="{escape(title)}"><defs>{stripes}</defs>'
        f"{sheet.rectangle(width, height, 'ground').svg}{figure.content.at(MARGIN, MARGIN)}</svg>\n"
    )


def _pdf(pages: list[str], font_files: list[str], title: str) -> bytes:
    import pypdf
    import svg2pdf_py

    fonts, writer, file = svg2pdf_py.FontDatabase(), pypdf.PdfWriter(), BytesIO()
    for path in font_files:
        fonts.load_font_file(path)
    for page in svg2pdf_py.svg_pages_to_pdfs(pages, fonts):
        writer.append(BytesIO(page))
    writer.add_metadata({"/Title": title, "/Creator": _SIGNATURE})
    writer.write(file)
    return file.getvalue()


def _png(page: str, font_files: list[str], scale: float) -> bytes:
    import resvg_py

    return resvg_py.svg_to_bytes(page, skip_system_fonts=True, font_files=font_files, zoom=scale)


def _signed_png(png: bytes) -> bytes:
    from PIL import Image, PngImagePlugin

    notes, file = PngImagePlugin.PngInfo(), BytesIO()
    notes.add_text("Software", _SIGNATURE)
    Image.open(BytesIO(png)).convert("RGB").save(file, "PNG", pnginfo=notes)
    return file.getvalue()
