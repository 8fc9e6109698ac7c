"""Keys, ids and markup are the same in every language, so none of them may be counted as text."""

import io
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tokenviz as tv
from tests.corpora.samples import SAMPLES, damaged
from tests.real import real
from tokenviz.core.errors import InputError
from tokenviz.corpora.choices import ChoiceError
from tokenviz.corpora.documents import parse_documents
from tokenviz.corpora.parallel import parse_parallel, read_parallel

ENGLISH = ("Save the note", "Delete the note", "The list is empty")
JAPANESE = ("メモを保存", "メモを削除", "リストは空です")
KEYS = ("save", "delete", "empty")


def filled(line, texts):
    return "".join(line.format(key, text) + "\n" for key, text in zip(KEYS, texts, strict=True))


def android(strings):
    return f'<?xml version="1.0" encoding="utf-8"?>\n<resources>\n{strings}</resources>\n'


def gettext(language, *pairs):
    entries = "".join(f'\nmsgid "{source}"\nmsgstr "{target}"\n' for source, target in pairs)
    return f'msgid ""\nmsgstr "Language: {language}\\n"\n{entries}'


def parse(files, **options):
    return parse_parallel([(name, text.encode()) for name, text in files.items()], **options)


def written(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return [folder / name for name in files]


LOCALES = {
    "Android": {
        "values/strings.xml": android(filled('<string name="{}">{}</string>', ENGLISH)),
        "values-ja/strings.xml": android(filled('<string name="{}">{}</string>', JAPANESE)),
    },
    "properties": {
        "app_en.properties": filled("note.{}={}", ENGLISH),
        "app_ja.properties": filled("note.{} = {}", JAPANESE),
    },
    "YAML": {
        "en.yml": "en:\n  notes:\n" + filled("    {}: {}", ENGLISH),
        "ja.yml": "ja:\n  notes:\n" + filled('    {}: "{}"', JAPANESE),
    },
}


@pytest.mark.parametrize("kind", LOCALES)
def test_locale_files_are_read_by_key(kind, tmp_path):
    texts = read_parallel(written(tmp_path, LOCALES[kind])).texts
    assert list(texts.values()) == [ENGLISH, JAPANESE]
    gpt2 = real("gpt2")
    assert [sum(len(gpt2.encode(text)) for text in own) for own in texts.values()] == [10, 23]
    assert read_parallel(tmp_path).texts == texts


@pytest.mark.parametrize(
    ("suffix", "text", "passages"),
    [
        (
            "xml",
            android(
                '<string name="a">Don\\\'t  <b>go</b>, \\"Zo\\u00eb\\"</string>'
                '<string name="b" translatable="false">Otter</string>'
                '<string name="c">@string/a</string><color name="d">#fff</color>'
                '<plurals name="e"><item quantity="other">%1$d notes</item></plurals>'
            ),
            ('Don\'t go, "Zoë"', "notes"),
        ),
        ("properties", "# A comment\na: Zo\\u00eb \\\n   is here\n", ("Zoë is here",)),
        ("yml", "a: No\nb: >\n  one\n  two\nc: 3\nd: &x [Hi]\ne: *x\n", ("No", "one two", "Hi")),
        ("json", '{"a": "{n, plural, one {A note} other {Notes}}", "b": "Hi {{name}}"}', ("Hi",)),
    ],
)
def test_each_formats_own_syntax_is_not_text(suffix, text, passages):
    assert parse({f"en.{suffix}": text, f"de.{suffix}": text}).texts["en"] == passages


@pytest.mark.parametrize(
    ("suffix", "line"),
    [
        ("strings", '"{}" = "{}";'),
        ("resx", '<data name="{}"><value>{}</value></data>'),
        ("ftl", "{} = {}"),
        ("ts", "  {}: '{}',"),
        ("txt", "{}={}"),
        ("txt", "{}\t{}"),
        ("md", "- [{}](#) {}"),
        ("xml", "<!-- {} --><text>{}</text>"),
    ],
)
def test_any_other_file_of_keys_or_markup_is_refused(suffix, line):
    files = {f"en.{suffix}": filled(line, ENGLISH), f"ja.{suffix}": filled(line, JAPANESE)}
    if suffix == "xml":
        files = {name: f"<texts>{text}</texts>" for name, text in files.items()}
    with pytest.raises(InputError, match="Export the translations as XLIFF"):
        parse(files)


def test_dialogue_is_not_taken_for_keys():
    files = {"en.txt": "Ann: Hello.\nBo: Go away.\n", "de.txt": "Ann: Hallo.\nBo: Geh weg.\n"}
    assert parse(files).texts["de"] == ("Ann: Hallo.", "Bo: Geh weg.")


@settings(max_examples=60)
@given(st.data(), st.sampled_from(list(LOCALES.values())))
def test_a_damaged_locale_file_gets_our_own_error(data, files):
    (name, text), (other_name, other) = files.items()
    with suppress(InputError):
        parse_parallel([(name, data.draw(damaged(text.encode()))), (other_name, other.encode())])


def table(header, ids):
    return {"a.csv": "\n".join([header, *map(",".join, zip(ids, ENGLISH, JAPANESE, strict=True))])}


@pytest.mark.parametrize("header", ["Name,English,Japanese", "ID,Source,Target", "Thing,From,To"])
@pytest.mark.parametrize(
    "ids", [("MSG 0", "MSG 1", "MSG 2"), ("saveNote", "deleteNote", "emptyList")]
)
def test_a_column_of_ids_is_not_a_language(header, ids):
    assert list(parse(table(header, ids)).texts.values()) == [ENGLISH, JAPANESE]


@pytest.mark.parametrize("header", ["Thing,English,Japanese", "id,en,ja"])
def test_an_unclear_column_is_asked_about(header):
    files = table(header, ("Save button", "Delete button", "Empty list"))
    with pytest.raises(ChoiceError, match="not clear which columns") as caught:
        parse(files)
    assert list(caught.value.choices) == header.split(",")
    assert list(parse(files, columns=[2, 3]).texts.values()) == [ENGLISH, JAPANESE]


def test_gettext_ids_are_not_the_reference():
    ids = ("note.save", "note.delete", "list.empty")
    with pytest.raises(InputError, match="are ids, not text"):
        parse({"ja.po": gettext("ja", *zip(ids, JAPANESE, strict=True))})


def test_a_folder_and_a_header_that_disagree_are_refused(tmp_path):
    files = {"el/LC_MESSAGES/app.po": gettext("de", ("Save the note", "Αποθήκευση σημείωσης"))}
    with pytest.raises(InputError, match="its language is 'el', but its header says 'de'"):
        read_parallel(written(tmp_path, files))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.pot", 'msgid ""\nmsgstr ""\n\n#: app.py:3\nmsgid "Otters float"\nmsgstr ""\n'),
        ("a.csv", "Order,,Review,\nid,date,stars,text\n1,2024-03-01,4,Otters float\n"),
    ],
)
def test_a_corpus_loses_its_syntax_and_headings(name, text):
    assert list(parse_documents([(name, text.encode())]).texts) == ["Otters float"]


def test_strict_open_xml_is_named():
    strict = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(SAMPLES["a.docx"])) as old, zipfile.ZipFile(strict, "w") as new:
        for name in old.namelist():
            transitional = b"schemas.openxmlformats.org/officeDocument/2006"
            new.writestr(name, old.read(name).replace(transitional, b"purl.oclc.org/ooxml"))
    with pytest.raises(InputError, match=r"Strict Open XML.*Save As"):
        parse_documents([("a.docx", strict.getvalue())])


@pytest.mark.parametrize("codes", [["tha", "deu", "zho"], ["th", "DE", "zh"], ["th", "ger", "chi"]])
def test_languages_can_be_chosen_by_their_iso_codes(codes):
    gpt2 = real("gpt2")
    by_key = tv.compare_languages(gpt2, languages=["tha2", "deu_1996", "cmn_hans"])
    assert tv.compare_languages(gpt2, languages=codes, reference="en").equals(by_key)


def test_an_iso_code_finds_a_language_of_your_own_text():
    gpt2, texts = real("gpt2"), {"English": ENGLISH, "Japanese": JAPANESE}
    by_name = tv.compare_languages(gpt2, texts, "Japanese")
    assert tv.compare_languages(gpt2, texts, "jpn").equals(by_name)
