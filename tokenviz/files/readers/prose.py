"""The running text of a web page or a Word document."""

import io
import re
from html.parser import HTMLParser

from tokenviz.core import limits
from tokenviz.files.binaries import refuse_binary
from tokenviz.files.extras import optional
from tokenviz.files.input_file import InputFile

_UNSEEN_TAGS = {"script", "style", "template", "title", "noscript", "svg", "annotation"}
_BLOCK_TAG = re.compile(
    "address|article|aside|blockquote|br|button|caption|d[dlt]|details|div|fieldset|figcaption"
    "|figure|footer|form|h[1-6r]|header|legend|li|main|nav|[ou]l|option|p|pre|section|summary"
    "|table|t[dhr]"
)
_HTML_SPACES = re.compile(r"[ \t\n\f\r]+")

# A text box is stored twice, and a tracked change keeps the text that was deleted or moved away.
# "rt" is ruby text: a pronunciation guide that is printed above a word.
_LEFT_OUT = "ancestor::w:txbxContent or ancestor::w:del or ancestor::w:moveFrom or ancestor::w:rt"
_IN_BODY_TEXT = f"[not({_LEFT_OUT})]"


class _VisibleText(HTMLParser):
    """Collects a page's text as a browser lays it out, with one line for each block."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._parts: list[str] = []
        self._unseen: list[str] = []
        self._in_pre = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _UNSEEN_TAGS:
            self._unseen.append(tag)
        elif _BLOCK_TAG.fullmatch(tag):
            self.end_line()
            self._in_pre = self._in_pre or tag == "pre"

    def handle_endtag(self, tag: str) -> None:
        if tag in self._unseen:
            del self._unseen[self._unseen.index(tag) :]
        elif _BLOCK_TAG.fullmatch(tag):
            self.end_line()
            self._in_pre = self._in_pre and tag != "pre"

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._parts.append(data)

    def end_line(self) -> None:
        line = "".join(self._parts)
        self._parts.clear()
        line = line.strip("\n") if self._in_pre else _HTML_SPACES.sub(" ", line).strip(" ")
        if line.strip():
            self.lines.append(line)


def read_html(file: InputFile) -> str:
    page = _VisibleText()
    with file.parsing("HTML"):
        page.feed(file.text())
        page.close()
    page.end_line()
    return "\n".join(page.lines)


def read_word(file: InputFile) -> str:
    """The paragraphs of the body, including those in tables."""
    docx = optional("docx", "Reading a Word document")
    if not file.head().startswith(b"PK"):  # Not a zip archive, so it may have a password.
        refuse_binary(file.head(), file.name)
    with file.parsing("a Word document"):
        file.check_office_archive(limits.WORD_DOCUMENT)
        body = docx.Document(io.BytesIO(file.data())).element.body
        for page_break in body.xpath(".//w:br[@w:type]"):
            page_break.attrib.clear()  # Now it is a line break, which keeps two words apart.
        # `Document.paragraphs` would miss tables, tracked insertions and content controls.
        paragraphs = [
            "".join(run.text for run in paragraph.xpath(f".//w:r{_IN_BODY_TEXT}"))
            for paragraph in body.xpath(f".//w:p{_IN_BODY_TEXT}")
        ]
    return "\n".join(paragraphs)
