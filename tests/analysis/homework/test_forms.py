"""Merges in every form, bad input, the drawing, and the command."""

import json
import subprocess
import sys
import unicodedata

import pytest

import tokenviz as tv
from tests.analysis.homework import students
from tests.analysis.homework.students import CORPORA, cs336
from tests.pages.visitor import without_markup
from tokenviz.analysis.homework import MergesFile
from tokenviz.text.byte_alphabet import BYTE_ORDER

TEXT = CORPORA["scripts"]
RIGHT = cs336(TEXT, 50)


def as_ids(first_byte, first_merge):
    ids = {bytes([byte]): first_byte + byte for byte in range(256)}
    ids |= {left + right: first_merge + i for i, (left, right) in enumerate(RIGHT)}
    return [(ids[left], ids[right]) for left, right in RIGHT]


def gpt2_spelling(token):
    hidden = BYTE_ORDER[188:]
    return "".join(chr(256 + hidden.index(b)) if b in hidden else chr(b) for b in token)


def nfd(text):
    return unicodedata.normalize("NFD", text).encode()


def lines(spell):
    return "".join(f"{spell(left)} {spell(right)}\n" for left, right in RIGHT).encode()


SPELLED = [[gpt2_spelling(token) for token in pair] for pair in RIGHT]
MINBPE = {pair: 256 + i for i, pair in enumerate(as_ids(0, 256))}
DECOMPOSED = nfd(lines(gpt2_spelling).decode())
FORMS = {
    "GPT-2 strings": SPELLED,
    "Latin-1 strings": [[token.decode("latin-1") for token in pair] for pair in RIGHT],
    "ids": as_ids(0, 256),
    "ids after the special token": as_ids(0, 257),
    "ids with the special token first": as_ids(1, 257),
    "dictionary": MINBPE,
    "dictionary out of order": dict(sorted(MINBPE.items())),
    "ranks": {pair: rank for rank, pair in enumerate(RIGHT)},
    "vocab and merges": ({0: b"\0"}, RIGHT),
    "merges.txt": MergesFile("merges.txt", b"#version: 0.2\n" + lines(gpt2_spelling)),
    "untidy merges.txt": MergesFile(
        "merges.txt", lines(gpt2_spelling).replace(b"\n", b" \r\n", 3) + b"   \n"
    ),
    "merges.txt in NFD": MergesFile("merges.txt", b"#version: 0.2\n" + DECOMPOSED),
    "NFD with no header": MergesFile("out.txt", DECOMPOSED),
    "JSON in NFD": MergesFile("merges.json", nfd(json.dumps(SPELLED, ensure_ascii=False))),
    "hex": MergesFile("out.txt", lines(bytes.hex)),
    "literals": MergesFile("out.txt", lines(repr)),
    "printed list": MergesFile("out.txt", repr(RIGHT).encode()),
    "printed dictionary": MergesFile("out.txt", repr(MINBPE).encode()),
    "JSON": MergesFile("merges.json", json.dumps(SPELLED).encode("utf-16")),
    "tokenizer.json": MergesFile(
        "tokenizer.json", json.dumps({"model": {"merges": list(map(" ".join, SPELLED))}}).encode()
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_the_same_merges_passes(form):
    result = tv.check_merges(TEXT, FORMS[form])
    assert (result.ok, result.checked) == (True, len(RIGHT))


def test_a_plain_character_is_not_taken_for_gpt2s_spelling_of_a_byte():
    for merges in ([("é", "t"), ("ét", "é")], MergesFile("out.txt", "é t\nét é\n".encode())):
        assert tv.check_merges("été été ét", merges, base="chars")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"merges": []}, "no merges"),
        ({"merges": None}, "not NoneType"),
        ({"merges": ["th"]}, "Merge 1 is 'th'"),
        ({"merges": [(97, 98), (999, 98)]}, "Merge 2 uses the id 999"),
        ({"merges": [(97, 97), *((i, i) for i in range(256, 300))]}, "The limit"),
        ({"merges": "missing.txt"}, "no file at"),
        ({"merges": MergesFile("vocab.json", b'{"a": 0}')}, "no list of merges"),
        ({"merges": MergesFile("merges.pkl", b"\x80\x04\x95\xff")}, "pickle"),
        ({"merges": MergesFile("m.txt", b"[print('ran')]")}, "Line 1"),
        ({"like": "gpt"}, "must be one of cs336"),
        ({"score": "ratio"}, "no option 'score'"),
        ({"vocab_size": 100}, "too small"),
        ({"corpus": " "}, "corpus is empty"),
        ({"corpus": __file__}, "pass Path"),
        ({"corpus": 3}, "not int"),
        ({"corpus": {"a": -1}}, "whole number"),
    ],
)
def test_bad_input_is_named(arguments, words):
    with pytest.raises(tv.TokenvizError, match=words):
        tv.check_merges(**{"corpus": TEXT, "merges": RIGHT} | arguments)


def test_the_drawing_is_safe_and_readable_without_styles():
    result = tv.check_merges({"<b>": 3, "<i": 1}, [("<", "i")], like="minbpe-basic")
    html = result._repr_html_()
    plain, styled = html.split("</style>")[1].split('class="tv-styled" hidden')
    assert [line for line in str(result).split("\n") if line not in without_markup(plain)] == []
    assert "Count 3" in styled
    excerpt = tv.check_merges("<img src=x> " * 9, [("<img", " src")], like="minbpe-basic")
    assert "<img" not in excerpt._repr_html_()
    assert "…" in str(excerpt)


def test_the_command_exits_with_0_1_or_2(tmp_path):
    (tmp_path / "corpus.txt").write_text(TEXT, encoding="utf-8")
    (tmp_path / "merges.txt").write_bytes(lines(gpt2_spelling))
    (tmp_path / "codes").write_text(students.subword_nmt(TEXT, 20), encoding="utf-8")

    def check(*arguments):
        command = [sys.executable, "-m", "tokenviz", "check", "corpus.txt", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
        return done.returncode, done.stdout or done.stderr

    assert check("codes", "--like", "subword-nmt") == (0, "All 20 merges match subword-nmt.\n")
    status, output = check("merges.txt", "--tie-break", "first_seen", "--json")
    report = json.loads(output)
    assert (status, report["ok"], report["cause"]) == (1, False, "tie_break")
    assert report["yours"]["hex"] == [token.hex() for token in RIGHT[report["step"] - 1]]
    assert report["valid_as"] == ["cs336"]
    assert check("missing.txt")[0] == 2


def test_an_id_can_be_paired_with_a_bytearray():
    assert tv.check_merges("ab ab", [(97, bytearray(b"b"))]).ok
