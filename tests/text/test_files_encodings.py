import bz2
import gzip
import io
import lzma
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokenviz.core.errors import InputError
from tokenviz.corpora import udhr
from tokenviz.files.text import ENCODINGS, decode_text

WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


def zipped(member):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(member, "hello")
    return buffer.getvalue()


@given(st.text(), st.sampled_from(["utf-8", *WIDE]), st.sampled_from(["\n", "\r\n", "\r"]))
def test_a_byte_order_mark_and_line_ends_change_nothing(text, encoding, line_end):
    text = "a" + text.replace("\r", "")
    file = decode_text(("\ufeff" + text.replace("\n", line_end)).encode(encoding), "a.txt")
    assert (file.text, file.guessed) == (text, False)


@pytest.mark.parametrize("encoding", ["utf-8", *WIDE])
def test_unicode_without_a_mark(encoding):
    for key in ("eng", "vie", "rus", "arb", "hin", "kor", "tha2"):
        text = "\n".join(udhr.articles(key)[:3])
        file = decode_text(text.encode(encoding), "a.txt")
        assert (file.text, file.guessed) == (text, encoding != "utf-8"), key


@pytest.mark.parametrize(
    "text",
    [
        "café",
        "Où est la bibliothèque ? À côté de l’hôtel.",
        "Größe und Übermut: „schön“",
        "¿Cuántos años tiene el niño?",
        "A informação não está disponível.",
        "Blåbærsyltetøy",
        "It’s the otter’s “holt” — and it’s dry…",
        "Zoë met José in São Paulo.",
    ],
)
def test_short_western_text(text):
    file = decode_text(text.encode("cp1252"), "a.txt")
    assert (file.text, file.encoding, file.guessed) == (text, "windows-1252", True)


@pytest.mark.parametrize(
    ("key", "encoding"),
    [
        *[(key, "windows-1252") for key in ("fra", "deu_1996", "spa", "ita", "swe", "isl")],
        *[(key, "windows-1250") for key in ("pol", "ces", "hun", "hrv")],
        *[("rus", page) for page in ("windows-1251", "koi8-r", "cp866", "iso-8859-5")],
        ("pol", "iso-8859-2"),
        ("fra", "mac-roman"),
        ("deu_1996", "cp850"),
        ("tur", "windows-1254"),
        ("lit", "windows-1257"),
        ("ell_monotonic", "windows-1253"),
        ("heb", "windows-1255"),
        ("arb", "windows-1256"),
        ("tha2", "cp874"),
        ("jpn", "cp932"),
        ("jpn", "euc-jp"),
        ("jpn", "iso-2022-jp"),
        ("cmn_hans", "gb18030"),
        ("cmn_hant", "big5"),
        ("kor", "cp949"),
    ],
)
def test_legacy_encodings(key, encoding):
    data = "\n".join(udhr.articles(key)[:8]).encode(encoding, "ignore")
    file = decode_text(data, "a.txt")
    assert (file.text, file.guessed) == (data.decode(encoding), True)
    assert encoding in ENCODINGS


def test_the_only_accent_may_come_late():
    text = "plain line\n" * 20_000 + "déjà vu\n"
    assert decode_text(text.encode("cp1252"), "a.txt").text == text


@pytest.mark.parametrize(
    ("data", "kept"),
    [
        ("one\ncafé ".encode() + b"\xff" + "thé".encode(), "one\ncafé thé"),
        ("one\nภาษา".encode()[:-1], "one\nภาษ"),
        ("\ufeffone\nx".encode() + b"\xff", "one\nx"),
    ],
)
def test_damaged_utf8_is_refused_with_a_way_out(data, kept):
    with pytest.raises(InputError, match=r"Line 2.*utf-8-lossy"):
        decode_text(data, "a.txt")
    assert decode_text(data, "a.txt", "utf-8-lossy").text == kept


def test_a_chosen_encoding_beats_the_guess_but_not_a_mark():
    file = decode_text(b"cr\xe8me", "a.txt", "windows-1250")
    assert (file.text, file.guessed) == ("crčme", False)
    assert decode_text("crème".encode("utf-16"), "a.txt", "windows-1250").text == "crème"
    with pytest.raises(InputError, match=r"Line 2 of 'a\.txt' isn't valid utf-8"):
        decode_text(b"la\r\ncr\xe8me", "a.txt", "utf-8")


@pytest.mark.parametrize("encoding", ["klingon", "hex", "a\0b"])
def test_an_unknown_encoding(encoding):
    with pytest.raises(InputError, match="isn't a text encoding"):
        decode_text(b"abcd", "a.txt", encoding)


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"%PDF-1.7\n1 0 obj", "a PDF"),
        (rb"{\rtf1\ansi hello}", "Rich Text"),
        (zipped("word/document.xml"), "a Word document"),
        (zipped("xl/workbook.xml"), "an Excel workbook"),
        (zipped("story.txt"), "a zip archive"),
        (gzip.compress(b"hello", mtime=0), "a gzip archive"),
        (bz2.compress(b"hello"), "a compressed archive"),
        (lzma.compress(b"hello"), "a compressed archive"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "an image"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0", "an image"),
        (bytes(range(256)) * 8, "binary data"),
        (bytes(100), "binary data"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_named_for_what_they_are(data, kind):
    with pytest.raises(InputError, match=kind):
        decode_text(data, "a.txt")


@pytest.mark.parametrize(
    "text", ["", "RIFFS", "hug\0\t10\ncafé\t5\0\n", "~{<:Ky2;S{#,NpJ)l6HK!#~}"]
)
def test_text_that_looks_like_something_else(text):
    assert decode_text(text.encode(), "a.txt").text == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("\x1b[1mhi", "utf-8"), ("\n".join(udhr.articles("jpn")[:3]), "utf-16-le")],
    ids=["terminal colours", "Japanese with no mark"],
)
def test_text_that_chardet_takes_for_binary_data_is_read_with_its_encoding(text, encoding):
    with pytest.raises(InputError, match="choose its encoding"):
        decode_text(text.encode(encoding), "a.txt")
    assert decode_text(text.encode(encoding), "a.txt", encoding).text == text


@given(
    st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"PK\3\4", b"some words "]),
    st.binary(),
    st.none() | st.sampled_from([*ENCODINGS, "utf-7", "unicode_escape"]),
)
def test_any_bytes_give_clean_text_or_our_error(start, data, encoding):
    with suppress(InputError):
        assert b"\r" not in decode_text(start + data, "a.txt", encoding).text.encode()
