import gzip
import io
import json
import re
import sys
import tracemalloc
from collections import Counter
from contextlib import suppress
from pathlib import Path

import docx
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tokenviz as tv
from tests.corpora import samples
from tests.corpora.samples import LINES, SAMPLES, as_csv, as_json_lines, as_parquet, as_pdf
from tokenviz.core.errors import InputError, LimitError, TokenvizError, UnavailableError
from tokenviz.core.limits import Limit
from tokenviz.corpora.choices import ChoiceError
from tokenviz.corpora.documents import DocumentReader, parse_documents
from tokenviz.corpora.parallel import parse_parallel
from tokenviz.files.readers import READERS, reader_named

CASES = Path(__file__).parents[1] / "cases" / "files"
CATS = CASES / "06-jsonl-corpus" / "cats.jsonl"
BILINGUAL = ("a.po", "a.xlf", "a.tmx")


def read(name, data, **options):
    return parse_documents([(name, data.encode() if isinstance(data, str) else data)], **options)


def tokens(run):
    return list(run.to_frame().token)


@pytest.mark.parametrize("is_gzipped", [False, True])
@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_gives_its_text_and_no_syntax(name, is_gzipped):
    field = "de" if name in BILINGUAL else None
    file = (f"{name}.GZ", gzip.compress(SAMPLES[name])) if is_gzipped else (name, SAMPLES[name])
    documents = read(*file, field=field)
    assert "\n".join(documents.texts) == "\n".join(LINES)
    assert documents.has_syntax == (name != "a.txt")


def test_the_samples_and_the_docs_cover_the_table_of_readers():
    assert tuple(map(reader_named, SAMPLES)) == READERS
    page = (Path(__file__).parents[2] / "docs" / "files.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| ([\w ]+) \| (`\.[^|]+) \|([^|]*)\|", page, re.MULTILINE)
    documented = [(t, tuple(re.findall(r"`(.+?)`", s)), p.strip()) for t, s, p in rows]
    assert documented == [(reader.title, reader.suffixes, reader.package) for reader in READERS]


@pytest.mark.parametrize(
    "name", ["a.jsonl", "a.json", "a.csv", "a.srt", "a.vtt", "a.html", "a.tmx"]
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(name, encoding):
    data = SAMPLES[name].decode().replace("\r", "").replace("\n", "\r\n").encode(encoding)
    texts = read(name, data, field="de" if name in BILINGUAL else None).texts
    assert "\n".join(texts) == "\n".join(LINES)


def test_chinese_saved_by_json_dumps_learns_words():
    with pytest.warns(UserWarning, match="Read the field 'text' of 'cats.jsonl'") as caught:
        run = tv.train(CATS, base="chars", merges=3)
    assert tokens(run)[:2] == ["小猫", "小猫在"]
    assert not any(word.isascii() for word in run.words)
    assert caught[0].filename == __file__


def test_raw_keeps_the_syntax_and_a_str_is_never_a_path(recwarn):
    assert tv.train(CATS, raw=True, merges=5) == tv.train(CATS.read_text(), merges=5)
    assert "".join(tv.train(str(CATS), pre_tokenizer="none", merges=1).words) == str(CATS)
    assert tv.train(CATS, field="text", merges=1).steps == 1
    assert not recwarn


def test_gzip_gives_the_same_run():
    path = CASES / "15-gzip" / "otter.txt.gz"
    assert tv.train(path, merges=9) == tv.train(
        gzip.decompress(path.read_bytes()).decode(), merges=9
    )


@pytest.mark.parametrize("name", ["a.txt", "a.py"])
def test_text_and_source_files_are_never_reinterpreted(name):
    documents = read(name, CATS.read_bytes())
    assert documents.texts == (CATS.read_text(),)
    assert "rename it to end in .jsonl" in documents.notes[0]


def test_a_file_with_no_suffix_is_recognised_by_its_first_bytes():
    for name in ("a.jsonl", "a.parquet", "a.srt", "a.vtt", "a.html", "a.pdf"):
        assert "\n".join(read("download", SAMPLES[name]).texts) == "\n".join(LINES)


CHAT = {"messages": [{"role": "user", "content": "Hi there"}, {"role": "bot", "content": "Hello"}]}


@pytest.mark.parametrize(
    ("value", "texts"),
    [
        (["one", "two"], ("one", "two")),
        ([CHAT], ("Hi there", "Hello")),
        ([{"title": "A very long title indeed", "text": " Hi "}], (" Hi ",)),
        ([{"url": "https://example.org/a/long/path", "review": "Good"}], ("Good",)),
        ({"version": "v2", "data": [{"context": "One."}, {"context": "Two."}]}, ("One.", "Two.")),
        ({"text": {"0": "One.", "1": "Two."}, "label": {"0": "a", "1": "a"}}, ("One.", "Two.")),
        ({"a": {"body": "One.", "by": "me"}, "b": {"body": "Two.", "by": "me"}}, ("One.", "Two.")),
        ({"text": "Text", "menu": {"open": "Open a file", "quit": "Quit now"}}, None),
    ],
)
def test_shapes_of_json(value, texts):
    expected = texts or ("Text", "Open a file", "Quit now")
    assert read("a.json", json.dumps(value, indent=1)).texts == expected


def test_json_and_json_lines_under_each_others_names():
    assert read("a.json", SAMPLES["a.jsonl"]).texts == LINES
    assert read("a.jsonl", SAMPLES["a.json"]).texts == LINES


@pytest.mark.parametrize(("name", "save"), [("a.jsonl", as_json_lines), ("a.parquet", as_parquet)])
def test_an_unclear_field_is_offered_rather_than_guessed(name, save):
    data = save([{"question": "Who naps?", "answer": "The cat."}, {"question": "Why?"}])
    with pytest.raises(ChoiceError, match="not clear which field") as caught:
        read(name, data)
    assert caught.value.choices == ("question", "answer")
    documents = read(name, data, field="answer")
    assert (documents.texts, documents.chosen) == (("The cat.",), ("answer",))
    assert documents.notes == (f"Skipped 1 record of '{name}' with no text in 'answer'.",)
    assert read(name, data, field=["question", "answer"]).texts == read(name, data, field="*").texts
    with pytest.raises(ChoiceError, match=r"named 'anser'\. Its fields are 'question' and"):
        read(name, data, field="anser")


def test_nested_parquet_in_several_row_groups():
    data = as_parquet([CHAT] * 5, row_group_size=2)
    assert read("a.parquet", data).texts == ("Hi there", "Hello") * 5


@pytest.mark.parametrize(
    "text",
    [
        'text\nOne.\n"Two, three."\n',
        "text\nOne.\nTwo, three.\n",
        'text,\nOne.,\n"Two, three.",\n',
        "My report\n\ntext\nOne.\nTwo, three.\n",
        "# Exported today\ntext\nOne.\nTwo, three.\n",
        "One.\nTwo, three.\n",
        '1,One.\n0,"Two, three."\n',
        "Reviews\n\nlabel;review\npos;One.\nneg;Two, three.\n",
    ],
)
def test_tables_as_people_save_them(text):
    assert read("a.csv", text).texts == ("One.", "Two, three.")


def test_a_cell_may_hold_a_whole_article():
    article = "word, " * 40_000 + "end"
    assert read("a.csv", as_csv([("id", "text"), (1, article)])).texts == (article,)


def test_word_counts_read_as_text_are_asked_about():
    with pytest.raises(InputError, match="table of word counts"):
        read("a.csv", "word,count\nhug,10\npug,5\n")
    assert read("a.csv", "word,count\nhug,10\npug,5\n", field="word").texts == ("hug", "pug")


def test_html_keeps_preformatted_text_and_its_declared_encoding():
    page = '<meta charset="koi8-r"><p>Да<br>нет</p><pre>if x:\n    y</pre>'
    assert read("a.html", page.encode("koi8-r")).texts == ("Да\nнет\nif x:\n    y",)


def test_word_reads_tracked_changes_as_accepted():
    document = docx.Document()
    paragraph = document.add_paragraph("The ")
    for change, text in (("w:del", "cat"), ("w:ins", "otter")):
        wrapper = docx.oxml.OxmlElement(change)
        wrapper.append(paragraph.add_run(text).element)
        paragraph._p.append(wrapper)
    document.save(buffer := io.BytesIO())
    assert read("a.docx", buffer.getvalue()).texts == ("The otter",)


@pytest.mark.parametrize(
    ("name", "data", "options", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n{"text": "b', {}, "Line 2 of 'a.jsonl' is not valid JSON"),
        ("a.json", "[" * 100_000, {}, "nested too deeply"),
        ("a.jsonl", '{"text": "\\ud83d"}', {}, "in 'a.jsonl' has a lone surrogate"),
        ("a.txt.gz", gzip.compress(b"otter" * 9)[:-5], {}, "damaged or incomplete"),
        ("a.srt", SAMPLES["a.srt"].replace(b"02,000 -->", b"02,000 ->"), {}, "Line 10 of"),
        ("a.srt", "Just some text.", {}, "timing lines are missing"),
        ("a.csv", "id,text\n1,Yes, sir\n", {}, "more cells than the header"),
        ("a.pdf", as_pdf([""]), {}, "OCR"),
        ("a.pdf", as_pdf(["Hi"], "secret"), {}, "encrypted"),
        ("a.txt", SAMPLES["a.pdf"], {}, "is a PDF.*rename it to end in .pdf"),
        ("a.tmx", '<!DOCTYPE tmx [<!ENTITY a "b">]><tmx/>', {}, "entities"),
        ("a.txt", "Hi", {"field": "text"}, "has no fields"),
        ("a.jsonl", "{}", {"field": "text", "raw": True}, "Use one of the two"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_refusals_name_the_cause(name, data, options, message):
    with pytest.raises(InputError, match=message):
        read(name, data, **options)


def test_a_missing_library_is_named_with_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdf", None)
    with pytest.raises(UnavailableError, match="pip install pypdf"):
        read("a.pdf", SAMPLES["a.pdf"])


@pytest.mark.parametrize(
    "files",
    [
        [("a.txt.gz", gzip.compress(b"a" * 1_000_001))],
        [("a.txt.gz", gzip.compress(b"a" * 600_000))] * 2,
        [("a.parquet", as_parquet([{"text": "a" * 100_000}] * 11))],
    ],
    ids=["one", "together", "repeated value"],
)
def test_the_limit_applies_after_unpacking(files):
    assert sum(len(data) for _, data in files) < 100_000
    with pytest.raises(LimitError, match="1 MB"):
        parse_documents(files, limit=Limit("a test", 1_000_000))


def test_json_lines_are_streamed(tmp_path):
    path = tmp_path / "a.jsonl.gz"
    path.write_bytes(gzip.compress(as_json_lines([{"text": "otter " * 5000}]) * 1000, 1))
    tracemalloc.start()
    size = sum(map(len, DocumentReader().read_path(path)))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert size == 30_000_000
    assert peak < size / 3


def test_a_folder(tmp_path):
    files = {"b.txt": b"bb", "a/c.jsonl": b'{"text": "cc"}', ".git/d": b"dd", "e.png": b"\x89PNG\0"}
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    with pytest.warns(UserWarning) as caught:
        assert list(tv.train(tmp_path, pre_tokenizer="none").words) == ["cc", "bb"]
    notes = " ".join(str(warning.message) for warning in caught)
    assert "1 JSON Lines file and 1 plain text file" in notes and "not text: 'e.png'" in notes


def test_a_datasets_folder_may_hold_files_without_the_chosen_field(tmp_path):
    (tmp_path / "info.json").write_text('{"description": "About cats"}')
    (tmp_path / "train.jsonl").write_text('{"story": "Cats nap"}')
    with pytest.warns(UserWarning) as caught:
        assert list(tv.train(tmp_path, field="story").words) == ["Cats", " nap"]
    assert "without the field 'story': 'info.json'" in str(caught[-1].message)
    with pytest.raises(ChoiceError, match="named 'storey'") as error:
        tv.train(tmp_path, field="storey")
    assert error.value.choices == ("description", "story")


def test_a_pdfs_ligatures_become_letters(monkeypatch):
    monkeypatch.setattr("pypdf.PageObject.extract_text", lambda page: "\ufb01ve o\ufb03ces ²")
    assert read("a.pdf", as_pdf(["x"])).texts == ("five offices ²",)


@pytest.mark.parametrize(
    ("extracted", "typed", "note"),
    [  # What pypdf finds in pages that Chromium printed.
        ("\u2f08\u2f08\u2f63\u2f7d\u2f83由 \u2ed1い\u2fa8", "人人生而自由 長い門", "layout"),
        ("\ufedf\ufedc\ufede", "لكل", "wrong order"),
        ("व्य\0\0त", "व्यत", "Skipped 2 glyphs"),
    ],
)
def test_a_pdfs_glyphs_become_the_characters_that_were_typed(monkeypatch, extracted, typed, note):
    monkeypatch.setattr("pypdf.PageObject.extract_text", lambda page: extracted)
    documents = read("a.pdf", as_pdf(["x"]))
    assert documents.texts == (typed,)
    assert note in documents.notes[-1]


def test_word_leaves_out_ruby_and_keeps_words_apart_at_a_page_break():
    document = docx.Document()
    run = document.add_paragraph("one").add_run()
    run.add_break(docx.enum.text.WD_BREAK.PAGE)
    ruby = (
        f"<w:ruby {docx.oxml.ns.nsdecls('w')}><w:rt><w:r><w:t>ねこ</w:t></w:r></w:rt>"
        "<w:rubyBase><w:r><w:t>猫</w:t></w:r></w:rubyBase></w:ruby>"
    )
    run.element.append(docx.oxml.parse_xml(ruby))
    document.save(buffer := io.BytesIO())
    assert read("a.docx", buffer.getvalue()).texts == ("one\n猫",)


def test_a_word_document_with_a_password_is_not_called_damaged():
    with pytest.raises(InputError, match="password-protected"):
        read("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600))


def test_parquet_without_strings_is_not_read_as_empty():
    with pytest.raises(InputError, match=r"no column of strings.*'text' \(binary\)"):
        read("a.parquet", as_parquet([{"text": b"otter"}]))


def test_the_keys_of_a_parquet_map_are_not_text():
    import pyarrow as pa
    import pyarrow.parquet

    rows = [{"text": {"en": "The otter swims."}}, {"text": {"en": "It dives."}}]
    schema = pa.schema({"text": pa.map_(pa.string(), pa.string())})
    file = pa.BufferOutputStream()
    pyarrow.parquet.write_table(pa.Table.from_pylist(rows, schema), file)
    assert read("a.parquet", file.getvalue().to_pybytes()).texts == (
        "The otter swims.",
        "It dives.",
    )


def test_the_files_that_windows_and_office_hide_are_skipped(tmp_path):
    (tmp_path / "essay.docx").write_bytes(SAMPLES["a.docx"])
    (tmp_path / "~$essay.docx").write_bytes(b"\x03Ann" + bytes(158))
    (tmp_path / "desktop.ini").write_text("[.ShellClassInfo]", encoding="utf-16")
    assert list(DocumentReader().read_path(tmp_path)) == ["\n".join(LINES)]


@pytest.mark.parametrize("name", ["a.srt", "a.vtt"])
def test_the_last_subtitle_may_end_with_a_number(name):
    data = samples.as_srt((1, 2, "Born in\n1950"), (3, 4, "It was\n1984"))
    if name == "a.vtt":
        data = b"WEBVTT\n\n" + data.replace(b",", b".")
    assert read(name, data).texts == ("Born in\n1950", "It was\n1984")
    assert read(name, data + b"\n3\n").texts == ("Born in\n1950", "It was\n1984")


def test_a_comparison_in_a_subtitle_is_not_a_tag():
    data = samples.as_srt((1, 2, "<i>If</i> a < b and c > d"), (3, 4, "< i >I <3 you< /i >"))
    assert read("a.srt", data).texts == ("If a < b and c > d", "I <3 you")


def test_a_folder_names_the_file_that_is_too_large(tmp_path):
    (tmp_path / "film.mp4").write_bytes(bytes(200))
    with pytest.raises(LimitError, match=r"'film\.mp4' is too large"):
        list(DocumentReader(limit=Limit("a corpus", 100)).read_path(tmp_path))


def test_iterables():
    expected = tv.train(["ab", "cd"], pre_tokenizer="none")
    assert tokens(expected) == ["ab", "cd"]
    for corpus in (iter(["ab", "cd"]), {"cd", "ab"}, pd.Series(["ab", "", "cd"])):
        assert tv.train(corpus, pre_tokenizer="none") == expected
    assert tv.train([{"t": "ab"}, {"t": "cd"}], field="t", pre_tokenizer="none") == expected
    with pytest.raises(InputError, match="pass its column"):
        tv.train(pd.DataFrame({"text": ["ab"]}))
    with pytest.raises(InputError, match="Each document of the corpus must be a str, not tuple"):
        tv.train([("hug", 10)])


@given(
    st.lists(st.text("ab \n.<s>", max_size=12).map("{}a".format), min_size=1, max_size=6),
    st.sampled_from(["gpt2", "gpt4", "bert", "metaspace", "none"]),
)
def test_documents_are_counted_separately(documents, pre_tokenizer):
    options = {"pre_tokenizer": pre_tokenizer, "special_tokens": ["<s>"], "merges": 0}
    expected = Counter()
    for document in documents:
        expected.update(tv.train(document, **options).words)
    assert list(tv.train(documents, **options).words.items()) == list(expected.items())


@pytest.mark.parametrize("name", [*SAMPLES, "a.jsonl.gz"])
@settings(max_examples=40)
@given(st.data())
def test_only_our_errors_come_out_of_damaged_files(name, data):
    whole = SAMPLES.get(name) or gzip.compress(SAMPLES["a.jsonl"], mtime=0)
    cut_short = st.integers(0, len(whole)).map(lambda size: whole[:size])
    damaged = data.draw(samples.damaged(whole) | cut_short)
    with suppress(TokenvizError):
        "".join(read(name, damaged, field=data.draw(st.sampled_from([None, "*"]))).texts).encode()
    for files in ([(name, damaged)], [(f"en{name}", whole), (f"de{name}", damaged)]):
        with suppress(TokenvizError):
            assert len(set(map(len, parse_parallel(files).texts.values()))) == 1


JSON_VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "Hi", "a b"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["", "0", "en", "de", "text", "message", "@"]), inner)
    ),
    max_leaves=8,
)


@given(JSON_VALUES, JSON_VALUES)
def test_only_our_errors_come_out_of_any_json(one, other):
    files = [("en.json", json.dumps(one).encode()), ("de.json", json.dumps(other).encode())]
    with suppress(TokenvizError):
        assert set(parse_documents(files).texts) <= {"Hi", "a b"}
    for chosen in (files, files[:1]):
        with suppress(TokenvizError):
            assert all(map(all, parse_parallel(chosen).texts.values()))
