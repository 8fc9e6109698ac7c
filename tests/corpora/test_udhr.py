import re
import subprocess
import sys
import unicodedata
from statistics import correlation, median

import pytest

from tokenviz.core.errors import InputError
from tokenviz.corpora import udhr
from tokenviz.corpora.udhr import catalogue as udhr_catalogue
from tokenviz.corpora.udhr import collection


def is_sound(texts):
    if not all(texts) or len(set(texts)) < len(texts):
        return False
    if re.search(r"(?i)[\[(](missing|\?)", " ".join(texts)):
        return False
    lengths, english = list(map(len, texts)), list(map(len, udhr.articles("eng")))
    ratios = [length / other for length, other in zip(lengths, english, strict=True)]
    usual = median(ratios)
    steady = all(usual / 2.5 <= ratio <= usual * 2.5 for ratio in ratios)
    return steady and correlation(lengths, english) >= 0.9


def test_the_list_of_unsound_translations_is_current():
    keys = [entry["f"] for entry in collection._finished_entries()]
    assert {
        key for key in keys if not is_sound(collection._read_articles(key))
    } == udhr_catalogue.UNSOUND


def test_the_catalogue():
    entries = udhr.translations()
    assert len({entry.name for entry in entries}) == len(entries) > 340
    assert {entry.script for entry in entries} == set(udhr_catalogue.SCRIPTS.values())
    assert {entry.key for entry in entries if entry.note} == udhr_catalogue.READS_HIGH
    assert udhr.translation("arb") == udhr.Translation("arb", "Arabic", "Arabic", "rtl")
    assert udhr.translation("nso").name == "Northern Sotho"


def test_articles_are_aligned_and_tidy():
    assert udhr.DEFAULT_LANGUAGES[0] == "eng"
    english = dict(zip(udhr.ARTICLE_NUMBERS, udhr.articles("eng"), strict=True))
    assert english[3] == "Everyone has the right to life, liberty and the security of person."
    for key in udhr.DEFAULT_LANGUAGES:
        texts = udhr.articles(key)
        assert len(texts) == 28
        assert texts == tuple(unicodedata.normalize("NFC", " ".join(t.split())) for t in texts)
    assert "\u200d" in "".join(udhr.articles("sin"))


def test_every_fourth_article_is_held_out():
    training, held_out = udhr.split_articles("hin")
    assert (len(training), len(held_out)) == (21, 7)
    assert sorted(training + held_out) == sorted(udhr.articles("hin"))


@pytest.mark.parametrize(
    ("query", "first"),
    [("THAI", "tha2"), ("guarani", "gug"), ("chinese", "cmn_hans"), ("cyrillic serb", "srp_cyrl")],
)
def test_search(query, first):
    assert udhr.search(query)[0].key == first


def test_search_by_script_and_for_everything():
    assert {"hin", "mar", "nep"} <= {entry.key for entry in udhr.search("devanagari")}
    assert udhr.search(" ") == udhr.translations()


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("tha", r"tha2 \(Thai\)"),
        ("Germann", "deu_1996"),
        ("vec", "incomplete"),
        ("../index", "no UDHR translation"),
    ],
)
def test_an_unknown_key(key, message):
    with pytest.raises(InputError, match=message):
        udhr.articles(key)


def test_the_files_can_come_from_elsewhere_and_only_when_needed():
    script = """
from tokenviz.corpora import udhr
from tokenviz.corpora.udhr import source

files = {name: source.read_installed(name) for name in (source.INDEX, source.file_name("spa"))}
source._installed_folder = None
source.use(files.pop)  # It fails on any other file, and on a second request for the same one.
assert len(udhr.translations()) > 300 and len(files) == 1
assert udhr.articles("spa") == udhr.articles("spa") and not files
"""
    subprocess.run([sys.executable, "-c", script], check=True)
