"""Parallel text in the formats that translators and datasets use."""

import gzip
import json
from pathlib import Path

import pytest

from tests.corpora.samples import as_json_lines, as_parquet, as_srt
from tests.real import real
from tokenviz.core.errors import InputError
from tokenviz.corpora.choices import ChoiceError
from tokenviz.corpora.headings import is_english
from tokenviz.corpora.parallel import parse_parallel, read_parallel

CASES = Path(__file__).parents[1] / "cases" / "files"
PAIRS = {"en": ("Open it", "Quit"), "de": ("Öffne es", "Ende")}
SHEET = (
    "ID,Description,en-US,th-TH\n"
    "start,On the first screen,Start a game,เริ่มเกม\n"
    "quit,A red button,Quit now,ออก\n"
)


def parse(files, **options):
    def as_bytes(value):
        if isinstance(value, bytes):
            return value
        return (value if isinstance(value, str) else json.dumps(value)).encode()

    return parse_parallel([(name, as_bytes(value)) for name, value in files.items()], **options)


@pytest.mark.parametrize(
    ("pattern", "counts"),
    [
        ("04-*/pairs.txt", {"Column 1": 19, "Column 2": 33}),
        ("04-*/with-credit.tsv", {"English": 17, "German": 31}),
        *((f"05-*/*.{suffix}", {"en": 17, "de": 31}) for suffix in ("txt", "srt", "json")),
        *((f"14-*/*.{suffix}", {"en": 17, "de": 31}) for suffix in ("po", "jsonl", "tmx", "xlf")),
    ],
)
def test_only_the_text_is_counted(pattern, counts):
    gpt2 = real("gpt2")
    paths = sorted(CASES.glob(pattern))
    texts = read_parallel(paths).texts
    assert {name: sum(len(gpt2.encode(p)) for p in own) for name, own in texts.items()} == counts
    zipped = [(f"{path.name}.gz", gzip.compress(path.read_bytes())) for path in paths]
    assert parse_parallel(zipped).texts == texts


def test_the_header_is_guessed_with_a_note_and_can_be_corrected():
    pairs = read_parallel(CASES / "04-headerless-pairs" / "pairs.txt")
    assert (len(pairs.texts["Column 1"]), pairs.header) == (4, False)
    assert "to be text, not a header" in pairs.notes[0]
    words = {"a.tsv": "Cat\tKatze\nDog\tHund\n"}
    assert "to be a header" in parse(words).notes[0]
    corrected = parse(words, header=False)
    assert (corrected.texts["Column 2"], corrected.notes) == (("Katze", "Hund"), ())
    assert list(parse({"a.tsv": "Hi.\tHallo.\nYes\tJa"}, header=True).texts) == ["Hi.", "Hallo."]


def test_prose_with_a_comma_on_each_line_is_not_two_languages():
    with pytest.raises(InputError, match="no header"):
        parse({"a.txt": "Well, hello.\nYes, sir.\n"})


def test_columns_are_guessed_and_can_be_corrected():
    sheet = parse({"a.csv": SHEET})
    assert list(sheet.texts) == ["en-US", "th-TH"]
    assert sheet.columns == ("ID", "Description", "en-US", "th-TH")
    assert [note.split(",")[0] for note in sheet.notes] == [
        "Skipped column 'ID'",
        "Skipped column 'Description'",
    ]
    assert list(parse({"a.csv": SHEET}, columns=["th-TH", 2]).texts) == ["th-TH", "Description"]
    with pytest.raises(ChoiceError, match="no column 'fr'") as caught:
        parse({"a.csv": SHEET}, columns=["en-US", "fr"])
    assert caught.value.choices == sheet.columns


@pytest.mark.parametrize(
    ("text", "languages"),
    [
        ("en,id,de\ngood day,selamat pagi,guten Tag\n", ["en", "id", "de"]),
        ("id,en,de\ngreeting,good day,guten Tag\n", ["en", "de"]),
        ("Screen,en,pt_BR,Thai\nMain menu,Hi,Oi,ดี\n", ["en", "pt_BR", "Thai"]),
        ("English,Klingon\nYes,HIja\n", ["English", "Klingon"]),
        ("Go.\tGeh.\tCC-BY 2.0 by one\nHi.\tHallo.\tCC-BY 2.0 by two\n", ["Column 1", "Column 2"]),
    ],
)
def test_which_columns_are_languages(text, languages):
    assert list(parse({"a.csv": text}).texts) == languages


def test_a_half_empty_column_can_be_left_out():
    text = "en,de,fr\nOpen it,Öffne es,\nQuit,Ende,Fin\n"
    with pytest.raises(ChoiceError, match="no text under 'fr'") as caught:
        parse({"a.csv": text})
    assert parse({"a.csv": text}, columns=caught.value.choices[:2]).texts == PAIRS


def test_english_is_recognised_by_its_tag():
    assert all(map(is_english, ["en-US", "EN_gb", "eng_Latn", "English (UK)", "film.en"]))
    assert not any(map(is_english, ["ben", "Slovene", "de", "en.de"]))


ROWS = [{"en": en, "de": de} for en, de in zip(*PAIRS.values(), strict=True)]


@pytest.mark.parametrize(
    "files",
    [
        {
            "en.json": {"menu": {"open": "Open it", "quit": "Quit"}},
            "de.json": {"de": {"menu.quit": "Ende", "menu.open": "Öffne es"}},
        },
        {
            f"{name}.arb": {"@@locale": name, "a": a, "@a": {"description": "Unseen"}, "b": b}
            for name, (a, b) in PAIRS.items()
        },
        {
            f"{name}/messages.json": {
                p: {"message": t, "description": "No"} for p, t in enumerate(own)
            }
            for name, own in PAIRS.items()
        },
        {
            f"{name}/{p}.json": {"title": t}
            for name, own in PAIRS.items()
            for p, t in enumerate(own)
        },
        {f"{name}.jsonl": as_json_lines({"text": t} for t in own) for name, own in PAIRS.items()},
        {"all.json": {name: {"a": a, "b": b} for name, (a, b) in PAIRS.items()}},
        {"all.json": {"menu": {"open": ROWS[0], "quit": ROWS[1]}}},
        {"all.json": ROWS},
        {"all.parquet": as_parquet([{"translation": row} for row in ROWS])},
    ],
)
def test_layouts_of_locale_files_and_datasets(files):
    assert parse(files).texts == PAIRS


def test_missing_translations_and_placeholders_are_reported():
    parallel = parse({"en.json": {"a": "Hi {name}", "b": "Bye"}, "de.json": {"a": "Hallo {name}"}})
    assert parallel.texts == {"en": ("Hi",), "de": ("Hallo",)}
    assert parallel.notes[0] == "Skipped 1 of 2 passages, because of missing translations in 'de'."
    assert "Removed placeholders" in parallel.notes[1]


def test_one_locale_file_is_one_language():
    with pytest.raises(InputError, match="seems to hold one language"):
        parse({"en.json": {"open": "Open it", "quit": "Quit"}})


def test_a_folder_of_locale_folders(tmp_path):
    for name, own in PAIRS.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "app.json").write_text(json.dumps(dict(zip("ab", own, strict=True))))
    assert read_parallel(tmp_path).texts == PAIRS


def test_gettext_files_are_aligned_by_their_source_text():
    german = (
        'msgid "Quit"\nmsgstr "Ende"\n\n#, fuzzy\nmsgid "Save"\nmsgstr "Falsch"\n\n'
        'msgid "Open it"\nmsgid_plural "Open them"\nmsgstr[0] "Öffne " \n"es"\nmsgstr[1] "sie"\n\n'
        '#~ msgid "Old"\n#~ msgstr "Alt"\n'
    )
    french = "".join(f'msgid "{t}"\nmsgstr "{t}!"\n\n' for t in ("Open it", "Save", "Quit", "Old"))
    parallel = parse({"fr.po": french, "de.po": german})
    assert parallel.texts == {**PAIRS, "fr": ("Open it!", "Quit!")}
    assert "Skipped 2 of 4" in parallel.notes[-1]


def test_xliff_skips_what_is_not_a_translation():
    text = """<xliff version="1.2"><file source-language="en" target-language="de"><body>
      <trans-unit id="1"><source>Open <bpt>[b]</bpt><g>it</g></source><target>Öffne es</target>
        <alt-trans><target>Unseen</target></alt-trans></trans-unit>
      <trans-unit id="2"><source>New</source><target state="new">New</target></trans-unit>
      <trans-unit id="3" translate="no"><source>Logo</source><target>Logo</target></trans-unit>
      <group><trans-unit id="4"><source>Quit</source><target>Ende</target></trans-unit></group>
    </body></file></xliff>"""
    assert parse({"a.xlf": text}).texts == PAIRS


def test_subtitles_that_are_split_differently_are_aligned_by_time():
    english = as_srt((0, 4, "Open\nit"), (5, 6, "[music]"), (8, 9, "Quit"))
    german = as_srt((0, 2, "Öffne"), (2, 4, "es"), (8, 9, "Ende"))
    parallel = parse({"en.srt": english, "de.srt": german})
    assert parallel.texts == PAIRS
    assert "Skipped 1 subtitle" in parallel.notes[1]
    with pytest.raises(InputError, match="same version of the video"):
        parse({"en.srt": english, "de.srt": as_srt((30, 31, "Anders"))})
