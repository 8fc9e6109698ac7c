"""Translators' formats, which keep each text beside its translations: gettext, XLIFF and TMX."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from tokenviz.core.errors import InputError
from tokenviz.files.extras import optional
from tokenviz.files.input_file import InputFile

HOW_TO_CONVERT = (
    "Export the translations as XLIFF, gettext (.po) or JSON, or copy only their text into a CSV "
    "file with a column for each language."
)

_XML_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
# These elements hold the original document's formatting codes, not text.
_CODE_TAGS = {"bpt", "ept", "it", "ph", "ut"}
_UNTRANSLATED_STATES = {"new", "needs-translation"}
_UNCLOSED_GETTEXT_LINE = re.compile(r'^[ \t]*(msg|").*[^"\s][ \t]*$', re.MULTILINE)


@dataclass
class Bilingual:
    """Texts by language and then by key. Texts with the same key translate each other."""

    texts: dict[str, dict[Hashable, str]] = field(default_factory=dict)
    source_language: str = ""
    _uses: Counter[Hashable] = field(default_factory=Counter)

    def add(self, key: Hashable, by_language: dict[str, str]) -> None:
        self._uses[key] += 1  # A repeated key must not replace the earlier text.
        for language, text in by_language.items():
            self.texts.setdefault(language, {})[key, self._uses[key]] = text


def read_gettext(file: InputFile) -> Bilingual:
    polib = optional("polib", "Reading a gettext file")
    text = file.text()
    # Editors convert a file to UTF-8 without updating its header, so this only replaces a guess.
    if file.encoding_note and (declared := polib.detect_encoding("\n" + text)).lower() != "utf-8":
        text = file.text(declared)
    if unclosed := _UNCLOSED_GETTEXT_LINE.search(text):  # polib would drop its last character.
        line = text.count("\n", 0, unclosed.start()) + 1
        raise InputError(f"Line {line:,} of {file.name!r} has no closing quotation mark.")
    with file.parsing("a gettext file"):
        # The line break keeps polib from taking the text for the path of a file to open.
        catalogue = polib.pofile("\n" + text, encoding="utf-8")
    source = catalogue.metadata.get("X-Source-Language")
    if not source:
        source = "en"
        file.notes.append("Took the original texts (msgid) to be English, as is usual in gettext.")
    path = file.unpacked_name
    # A template (.pot) has only the original texts.
    target = source if path.suffix.lower() == ".pot" else catalogue.metadata.get("Language")
    if not target:
        target = path.parent.parent.name if path.parent.name == "LC_MESSAGES" else path.stem
        file.notes.append(f"{file.name!r} doesn't name its language, so it is called {target!r}.")
    result = Bilingual(source_language=source)
    for entry in catalogue:
        if not entry.obsolete:
            # Languages have different numbers of plural forms, so only the first is compared.
            translation = "" if entry.fuzzy else entry.msgstr or entry.msgstr_plural.get(0, "")
            texts = {source: entry.msgid}
            if translation or target != source:
                texts[target] = translation
            result.add((entry.msgctxt, entry.msgid), texts)
    return result


def read_xliff(file: InputFile) -> Bilingual:
    """Version 1 names its languages on each <file> element, and version 2 on the root."""
    root = parse_xml(file, "xliff", "XLIFF")
    result = Bilingual()
    for part in root.iter("file"):
        source = part.get("source-language") or root.get("srcLang") or "source"
        target = part.get("target-language") or root.get("trgLang")
        result.source_language = source
        for unit in _xliff_units(part):
            original, translation = unit.find("source"), unit.find("target")
            texts = {source: _text_of(original)}
            if translation is not None and translation.get("state") not in _UNTRANSLATED_STATES:
                language = target or translation.get(_XML_LANGUAGE) or file.unpacked_name.stem
                texts[language] = _text_of(translation)
            result.add((unit.get("id"), texts[source]), texts)
    return result


def _xliff_units(part: Element) -> Iterator[Element]:
    for unit in part.iter():
        if unit.get("translate") == "no":
            continue
        if unit.tag == "trans-unit":
            yield unit
        elif unit.tag == "unit":
            yield from unit.findall("segment")


def read_tmx(file: InputFile) -> Bilingual:
    result = Bilingual()
    spellings: dict[str, str] = {}  # One file may write both "en-US" and "EN-US".
    for unit in parse_xml(file, "tmx", "TMX").iter("tu"):
        texts = {}
        for variant in unit.findall("tuv"):
            tag = variant.get(_XML_LANGUAGE) or variant.get("lang")
            if not tag:
                raise InputError(f"{file.name!r} has a <tuv> element that names no language.")
            texts[spellings.setdefault(tag.lower(), tag)] = _text_of(variant.find("seg"))
        result.add(next(iter(texts.values()), ""), texts)
    return result


def parse_xml(file: InputFile, root_tag: str, kind: str) -> Element:
    text = file.text().lstrip()
    if "<!ENTITY" in text:  # Entities can make a small file expand without limit.
        raise InputError(f"{file.name!r} defines its own XML entities, which are not supported.")
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise InputError(f"{file.name!r} is not valid XML: {error}.") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]  # Each version has its own namespace.
    if root.tag != root_tag:
        raise InputError(f"{file.name!r} is XML, but it is not {kind}. {HOW_TO_CONVERT}")
    return root


def _text_of(element: Element | None) -> str:
    if element is None:
        return ""
    for inner in element.iter():
        if inner.tag in _CODE_TAGS:
            inner.text = ""
            del inner[:]
    return "".join(element.itertext())
