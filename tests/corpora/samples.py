"""Files as programs save them, and as accidents leave them."""

import csv
import html
import io
import json

import docx
import pyarrow.parquet
import pypdf
from hypothesis import strategies as st
from openpyxl import Workbook
from pypdf.generic import ContentStream, DictionaryObject, NameObject


def as_xlsx(rows, **more_sheets):
    workbook = Workbook()
    for sheet, sheet_rows in [
        (workbook.active, rows),
        *((workbook.create_sheet(title), extra) for title, extra in more_sheets.items()),
    ]:
        for row in sheet_rows:
            sheet.append(row)
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()


def as_csv(rows, separator=",", encoding="utf-8"):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(rows)
    return buffer.getvalue().encode(encoding)


def damaged(data):
    """The bytes, with a stretch replaced."""
    return st.builds(
        lambda at, cut, patch: data[:at] + patch + data[at + cut :],
        st.integers(0, len(data)),
        st.integers(0, 20),
        st.binary(max_size=8),
    )


_PIECES = [*'\n\n\n,,;\t|:" #.-0', "word", "count", "hug", "12", "1,000", "é", "²", "sep=", "Total"]
scrambled_tables = st.lists(st.sampled_from(_PIECES), max_size=40).map("".join).map(str.encode)


LINES = ("The otter is asleep.", "Der Otter schläft, “gerade”.", "We eat at noon & nap.")


def as_json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def as_parquet(records, **options):
    buffer = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), buffer, **options)
    return buffer.getvalue()


def as_srt(*cues):
    """Each cue is a start and an end in seconds, and a text."""
    blocks = (
        f"{number}\n00:00:{start:02},000 --> 00:00:{end:02},000\n{text}\n"
        for number, (start, end, text) in enumerate(cues, 1)
    )
    return "\n".join(blocks).encode()


def as_word(first, *in_table):
    document = docx.Document()
    document.add_paragraph(first)
    for cell, text in zip(
        document.add_table(1, len(in_table)).rows[0].cells, in_table, strict=True
    ):
        cell.text = text
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def as_pdf(pages, password=None):
    writer = pypdf.PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font["/Encoding"] = "/WinAnsiEncoding"
    for text in pages:
        page = writer.add_blank_page(300, 100)
        page[NameObject("/Resources")] = _pdf_dictionary({"/Font": {"/F": font}})
        content = ContentStream(None, writer)
        content.set_data(b"BT /F 12 Tf 10 50 Td (%b) Tj ET" % text.encode("cp1252"))
        page.replace_contents(content)
    if password:
        writer.encrypt(password)
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()


def _pdf_dictionary(value):
    if isinstance(value, str):
        return NameObject(value)
    return DictionaryObject({NameObject(key): _pdf_dictionary(v) for key, v in value.items()})


_RECORDS = [{"id": f"doc_{n}", "text": line, "year": 2000 + n} for n, line in enumerate(LINES)]
_ROWS = [list(_RECORDS[0]), *(list(record.values()) for record in _RECORDS)]
_ESCAPED = [html.escape(line) for line in LINES]
_WEBVTT = f"""WEBVTT - a title

STYLE
::cue {{ color: red }}

opening
00:01.000 --> 00:02.000 align:start
<v Ann>The <00:01.200><c>otter</c> <00:01.500>is asleep.

NOTE This is not spoken.

second cue
00:00:02.000 --> 00:00:03.000
<i>{_ESCAPED[1]}</i>

00:03.000 --> 00:04.000

00:04.000 --> 00:05.000
{_ESCAPED[2]}
"""
_SUBSTATION = (
    "[Script Info]\nScriptType: v4.00+\n\n[Events]\n"
    "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
    "Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,Unseen\n"
) + "".join(
    f"Dialogue: 0,0:00:0{n}.00,0:00:0{n}.50,Default,Ann,0,0,0,,{{\\i1}}{line}\n"
    for n, line in enumerate(LINES)
)
_HTML = f"""<!DOCTYPE html>
<html><head><meta charset="utf-8"><title>Unseen</title><style>p {{ margin: 0 }}</style>
<body><script>if (1 < 2) document.write("<p>no</p>")</script><!-- a comment -->
<h1>The <b>ot</b>ter
   is asleep.</h1><ul><li>{_ESCAPED[1]}<li>{_ESCAPED[2]}</ul></body></html>
"""
_GETTEXT = 'msgid ""\nmsgstr "Language: de\\n"\n' + "".join(
    f'\n#: page.py:{n}\nmsgid "Line {n}"\nmsgstr "{line}"\n' for n, line in enumerate(LINES)
)
_XLIFF = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="de"><file>\n'
    + "".join(
        f'<unit id="{n}"><segment><source>Line {n}</source><target><pc id="1">{line}</pc>'
        '<ph id="2"/></target></segment></unit>\n'
        for n, line in enumerate(_ESCAPED)
    )
    + "</file></xliff>\n"
)
_TMX = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4"><body>\n'
    + "".join(
        f'<tu><note>Unseen</note><tuv xml:lang="en"><seg>Line {n}</seg></tuv><tuv xml:lang="de">'
        f"<seg><bpt>&lt;b></bpt>{line}<ept>&lt;/b></ept></seg></tuv></tu>\n"
        for n, line in enumerate(_ESCAPED)
    )
    + "</body></tmx>\n"
)

# LINES in each format, by a file name.
SAMPLES = {
    "a.txt": "\n".join(LINES).encode(),
    "a.jsonl": as_json_lines(_RECORDS),
    "a.json": json.dumps(_RECORDS, indent=2, ensure_ascii=False).encode(),
    "a.csv": as_csv(_ROWS),
    "a.xlsx": as_xlsx(_ROWS),
    "a.parquet": as_parquet(_RECORDS),
    "a.srt": as_srt(*((n, n + 1, f"<i>{line}</i>") for n, line in enumerate(LINES))),
    "a.vtt": _WEBVTT.encode(),
    "a.ass": _SUBSTATION.encode(),
    "a.html": _HTML.encode(),
    "a.docx": as_word(*LINES),
    "a.pdf": as_pdf(LINES),
    "a.po": _GETTEXT.encode(),
    "a.xlf": _XLIFF.encode(),
    "a.tmx": _TMX.encode(),
}
