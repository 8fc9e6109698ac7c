"""Lists and searches the translations of the Declaration, and reads their articles."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from xml.etree import ElementTree

from tokenviz.core.errors import InputError
from tokenviz.corpora.udhr import source
from tokenviz.corpora.udhr.catalogue import (
    KEYS_BY_CODE,
    LANGUAGE_GROUPS,
    NAMES,
    READS_HIGH,
    SCRIPTS,
    SUPERSEDED,
    UNSOUND,
)

CREDIT = (
    "Universal Declaration of Human Rights: translations © the UN human rights office (OHCHR), "
    "prepared by the UDHR in Unicode project."
)
# Articles 2 and 17 are damaged in two of the files, so they are left out of every language.
ARTICLE_NUMBERS = tuple(number for number in range(1, 31) if number not in (2, 17))
DEFAULT_LANGUAGES = (
    *("eng", "spa", "deu_1996", "tur", "vie", "swh", "rus", "arb"),
    *("hin", "cmn_hans", "jpn", "kor", "tha2", "khm", "amh", "mya"),
)

_XML = "{http://www.unhchr.ch/udhr}"
_FINISHED_STAGES = ("4", "5")
_HIGH_NOTE = (
    "This translation's premium is 25 to 75% higher than the same language's premium on FLORES-200."
)


@dataclass(frozen=True)
class Translation:
    key: str  # "tha2"
    name: str  # "Thai"; no two translations share one
    script: str  # "Thai"
    direction: str  # "ltr" or "rtl"
    note: str = ""


def translations() -> tuple[Translation, ...]:
    """Every complete and well-aligned translation, sorted by name."""
    return tuple(_catalogue().values())


def translation(key: str) -> Translation:
    """The translation with this key. An unknown key raises an error that suggests similar ones."""
    if key in _catalogue():
        return _catalogue()[key]
    problem = f"There is no UDHR translation with the key {key!r}"
    if key in UNSOUND:
        problem = f"The UDHR translation {key!r} is incomplete or doesn't line up with the others"
    near = search(str(key))[:3] or _spelled_like(str(key))
    offers = " or ".join(f"{match.key} ({match.name})" for match in near)
    raise InputError(f"{problem}; try {offers or 'one such as eng, spa or tha2'}.")


def key_for(language: str) -> str | None:
    """The key of the translation with this key, English name or ISO 639 code.

    >>> key_for("th"), key_for("Thai"), key_for("zho"), key_for("pt-PT")
    ('tha2', 'tha2', 'cmn_hans', 'por_PT')
    """
    spellings = _keys_by_spelling()
    return spellings.get(language) or spellings.get(language.casefold().replace("_", "-"))


def search(query: str) -> tuple[Translation, ...]:
    """Translations whose name, key or script holds every word of the query, best first."""
    wanted = _fold(query).strip()

    def matches(entry: Translation) -> bool:
        described = _fold(f"{entry.name} {entry.key} {entry.script}")
        return all(word in described for word in wanted.split())

    def distance(entry: Translation) -> tuple[bool, ...]:
        name, key = _fold(entry.name), _fold(entry.key)
        starts = name.startswith(wanted) or key.startswith(wanted)
        return wanted not in (name, key), not starts, wanted not in name

    return tuple(sorted(filter(matches, translations()), key=distance))


def articles(key: str) -> tuple[str, ...]:
    """One line of text for each of `ARTICLE_NUMBERS`, so that all languages line up."""
    return _read_articles(translation(key).key)


def split_articles(key: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The articles to train on, and every fourth article, which is held out for measuring."""
    texts = articles(key)
    return tuple(text for index, text in enumerate(texts) if index % 4 != 3), texts[3::4]


def language_name(code: str) -> str | None:
    """The English name for an ISO 639-3 code, if the collection knows it: "tha" is Thai."""
    return language_names().get(code)


@cache
def _index() -> list[dict[str, str]]:
    return [entry.attrib for entry in ElementTree.fromstring(source.read(source.INDEX))]


def _finished_entries() -> list[dict[str, str]]:
    return [entry for entry in _index() if entry["stage"] in _FINISHED_STAGES]


@cache
def language_names() -> Mapping[str, str]:
    """The English name of each language in the collection, by its ISO 639-3 code."""
    names = {entry["iso639-3"]: _plain_name(entry).split(" (")[0] for entry in reversed(_index())}
    groups = {code: translation(KEYS_BY_CODE[code]).name for code in LANGUAGE_GROUPS}
    return names | {code: name.split(" (")[0] for code, name in groups.items()}


@cache
def _catalogue() -> dict[str, Translation]:
    left_out = UNSOUND | SUPERSEDED
    entries = [entry for entry in _finished_entries() if entry["f"] not in left_out]
    names = [_plain_name(entry) for entry in entries]
    uses = Counter(names)
    found = [
        Translation(
            key=entry["f"],
            name=name if uses[name] == 1 else f"{name} ({entry['f']})",
            script=SCRIPTS.get(entry["iso15924"], entry["iso15924"]),
            direction=entry["dir"],
            note=_HIGH_NOTE if entry["f"] in READS_HIGH else "",
        )
        for entry, name in zip(entries, names, strict=True)
    ]
    return {entry.key: entry for entry in sorted(found, key=lambda entry: _fold(entry.name))}


@cache
def _keys_by_spelling() -> dict[str, str]:
    """A name as it is written beats a code, so "Ga" is Ghana's language and "ga" is Irish."""
    offered = _catalogue()
    entries = [entry for entry in _index() if entry["f"] in offered]
    by_code: dict[str, str] = {}
    # Where a language has several translations, its code means the one with the plainest name.
    for entry in sorted(entries, key=lambda entry: "(" in offered[entry["f"]].name):
        code, tag = entry["iso639-3"], entry["bcp47"]
        for spelling in (code, f"{code}-{entry['iso15924']}", tag, tag.split("-")[0]):
            by_code.setdefault(spelling.casefold(), entry["f"])
    del by_code["und"]  # "Undetermined".
    by_name = {entry.name: key for key, entry in offered.items()}
    by_lower_name = {name.casefold().replace("_", "-"): key for name, key in by_name.items()}
    by_key = {spelling: key for key in offered for spelling in (key, key.lower().replace("_", "-"))}
    return by_lower_name | by_code | KEYS_BY_CODE | by_name | by_key


@cache
def _read_articles(key: str) -> tuple[str, ...]:
    texts = {}
    document = ElementTree.fromstring(source.read(source.file_name(key)))
    for article in document.iter(f"{_XML}article"):
        paragraphs = ("".join(para.itertext()) for para in article.iter(f"{_XML}para"))
        text = " ".join(" ".join(paragraphs).split())
        texts[int(article.attrib["number"])] = unicodedata.normalize("NFC", text)
    return tuple(texts.get(number, "") for number in ARTICLE_NUMBERS)


def _plain_name(entry: dict[str, str]) -> str:
    """The index's "Uzbek, Northern (Latin)" is "Northern Uzbek (Latin)"."""
    listed = NAMES.get(entry["f"], entry["n"])
    if listed.startswith("("):
        return re.sub(r", (.*)", r" (\1)", listed.strip("()"))
    return re.sub(r"^([^,(]+), ([^(]+?)(?= \(|$)", r"\2 \1", listed)


def _spelled_like(query: str) -> tuple[Translation, ...]:
    spellings = {_fold(word): entry for entry in translations() for word in (entry.key, entry.name)}
    close = difflib.get_close_matches(_fold(query), spellings)
    return tuple(dict.fromkeys(spellings[word] for word in close))


def _fold(text: str) -> str:
    """Without case or accents, so that "guarani" finds Guaraní."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return "".join(char for char in decomposed if not unicodedata.combining(char))
