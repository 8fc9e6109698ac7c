"""Parallel text that is aligned by key: locale files, datasets and translators' formats."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tokenviz.core.errors import InputError
from tokenviz.corpora.choices import ChoiceError
from tokenviz.corpora.headings import names_a_language, numbered_heading
from tokenviz.corpora.parallel.columns import choose_columns, wanted_columns
from tokenviz.corpora.parallel.names import locale_languages
from tokenviz.corpora.parallel.text import ParallelText
from tokenviz.files.input_file import InputFile
from tokenviz.files.readers.bilingual import Bilingual
from tokenviz.files.readers.records import Records, strings_in
from tokenviz.files.tables import quoted_list

Keyed = dict[Hashable, str]  # One language's passages.

_MOST_FIELDS = 2000
# A program fills in or removes these, so no user reads them: {name}, {{name}}, %{name}, %1$s, <b>.
_PLACEHOLDER = re.compile(
    r"[%$]?\{\{? *[\w.]*(, *\w+)? *\}\}?|</?[A-Za-z0-9]+( [^<>=]+=[^<>]{1,200})? ?/?>"
    r"|%(\d+\$|\(\w+\))?(\d?\.?\d)?l{0,2}[sdfiu@](?![a-z])"
)
_ICU_CHOICE = re.compile(r"\{\s*\w+\s*,\s*(plural|select)")  # {n, plural, one {...} other {...}}


def align_messages(by_language: Mapping[str, Keyed], wanted: Sequence[str]) -> ParallelText:
    """Align a program's messages. Their syntax is the same in every language, so it is removed."""
    shown = {
        language: {key: _without_syntax(text) for key, text in own.items()}
        for language, own in by_language.items()
    }
    aligned = align(shown, wanted)
    if shown == by_language:
        return aligned
    note = (
        "Removed placeholders and tags such as {name}, %s and <b>, and skipped any message that "
        "chooses between plural or gender forms."
    )
    return replace(aligned, notes=(*aligned.notes, note))


def _without_syntax(message: str) -> str:
    if _ICU_CHOICE.search(message):
        return ""
    text, removed = _PLACEHOLDER.subn("", re.sub(r"<br ?/?>", "\n", message))
    return re.sub("  +", " ", text) if removed else text


def align(by_language: Mapping[str, Keyed], wanted: Sequence[str] = ()) -> ParallelText:
    """Keep the keys that every language has a text for."""
    available = list(by_language)
    languages = wanted_columns(wanted, available) if wanted else available
    if len(languages) < 2:
        raise ChoiceError(
            "There are fewer than two languages to compare. Choose a file that has translations, "
            "or one file for each language.",
            available,
        )
    filled = {
        language: {key: text.strip() for key, text in by_language[language].items() if text.strip()}
        for language in languages
    }
    keys = [key for key in filled[languages[0]] if all(key in own for own in filled.values())]
    if not keys:
        raise ChoiceError(
            f"No passage has a translation in all of {quoted_list(languages)}. Check that the "
            "files belong together, or choose fewer languages.",
            available,
        )
    notes = []
    every_key = set().union(*filled.values())
    if skipped := len(every_key) - len(keys):
        lacking = [language for language, own in filled.items() if len(own) < len(every_key)]
        notes.append(
            f"Skipped {skipped:,} of {len(every_key):,} passages, because of missing translations "
            f"in {quoted_list(lacking, 4)}."
        )
    texts = {language: tuple(own[key] for key in keys) for language, own in filled.items()}
    return ParallelText(texts, tuple(notes), tuple(available))


def merge_bilingual(files: Sequence[tuple[InputFile, Bilingual]]) -> dict[str, Keyed]:
    """Several files may translate one source into different languages."""
    merged: dict[str, Keyed] = defaultdict(dict)
    for file, contents in files:
        # An en.po file's translations replace the keys that other files use as their English.
        translates_source = len(contents.texts) == 1 and file.unpacked_name.suffix != ".pot"
        for language, texts in contents.texts.items():
            own = merged[language]
            for key, text in texts.items():
                if not own.get(key) or translates_source:
                    own[key] = text
                elif text and text != own[key] and language != contents.source_language:
                    raise InputError(
                        f"{file.name!r} and an earlier file have different translations into "
                        f"{language!r}. Choose only one of the two files."
                    )
    return merged


def merge_locales(files: Sequence[tuple[InputFile, dict[str, Any]]]) -> dict[str, Keyed]:
    """A language may have several files, as in en/menu.json and en/help.json."""
    with_text = {file: own for file, locale in files if (own := locale_strings(locale))}
    for file, _ in files:
        if file not in with_text and not file.name.startswith("values"):  # Android's colours, say.
            raise InputError(f"{file.name!r} has no strings with keys.")
    merged: dict[str, Keyed] = defaultdict(dict)
    for file, (language, bundle) in locale_languages(list(with_text)).items():
        merged[language] |= {(bundle, key): text for key, text in with_text[file].items()}
    return merged


def locale_strings(locale: dict[str, Any]) -> Keyed:
    """A locale file's strings by their keys. {"a": {"b": ...}} and {"a.b": ...} are the same."""
    if len(locale) == 1:
        ((key, inner),) = locale.items()
        if isinstance(inner, dict) and names_a_language(key):  # {"de": {...}}, as Rails writes it.
            locale = inner
    # Browser extensions and FormatJS put a note for the translator beside each message.
    for field in ("message", "defaultMessage"):
        if all(_is_annotated_message(entry, field) for entry in locale.values()):
            return {key: entry[field] for key, entry in locale.items()}
    return {
        ".".join(map(str, path)): text
        for path, text in strings_in(locale)
        if not str(path[0]).startswith(("@", "$schema"))  # Metadata, in ARB and MediaWiki files.
    }


def _is_annotated_message(entry: object, field: str) -> bool:
    if not isinstance(entry, dict) or not isinstance(entry.get(field), str):
        return False
    return entry.keys() <= {field, "description", "placeholders"}


def read_dataset(records: Records, file: InputFile, wanted: Sequence[str]) -> ParallelText:
    """One file that holds every language."""
    rows: Iterable[Any] = records.values
    if records.is_one_object:
        (whole,) = rows
        nested = all(isinstance(inner, dict | list) for inner in whole.values())
        if nested and len(whole) > 1 and all(map(names_a_language, whole)):
            return align_messages({name: _one_language(own) for name, own in whole.items()}, wanted)
        rows = _innermost_objects(whole)
    by_field = _by_field(rows, file)
    notes: list[str] = []
    columns = {field: list(texts.values()) for field, texts in by_field.items()}
    if records.is_one_object and not wanted and sum(map(names_a_language, columns)) < 2:
        raise ChoiceError(
            f"{file.name!r} seems to hold one language. Choose one file for each language, or "
            "choose the fields that hold the translations.",
            columns,
        )
    languages = choose_columns(columns, wanted, file.name, notes)
    chosen = {language: by_field[language] for language in languages}
    aligned = (align_messages if records.is_one_object else align)(chosen, ())
    return ParallelText(aligned.texts, (*notes, *aligned.notes), tuple(columns))


def _one_language(strings: dict[str, Any] | list[Any]) -> Keyed:
    return locale_strings(strings) if isinstance(strings, dict) else dict(strings_in(strings))


def _innermost_objects(whole: Any) -> Iterable[dict[str, str]]:
    """{"menu": {"open": {"en": ..., "de": ...}}} has one record, {"en": ..., "de": ...}."""
    objects: dict[Hashable, dict[str, str]] = defaultdict(dict)
    for path, text in strings_in(whole):
        objects[path[:-1]][str(path[-1])] = text
    return objects.values()


def _by_field(rows: Iterable[Any], file: InputFile) -> dict[str, Keyed]:
    """Each field's texts by record number. "translation.de" is called "de" if that is unique."""
    by_path: dict[tuple[str | int, ...], Keyed] = defaultdict(dict)
    size = 0
    for number, row in enumerate(rows):
        for path, text in strings_in(row):
            by_path[path or ("text",)][number] = text
            size += len(text)
        file.limit.check(size)
        if len(by_path) > _MOST_FIELDS:
            raise InputError(f"{file.name!r} has over {_MOST_FIELDS:,} fields, which is too many.")
    last_keys = [path[-1] for path in by_path]
    by_field = {}
    for path, texts in by_path.items():
        if isinstance(path[-1], int) and len(path) == 1:  # A record such as ["Hello", "Hallo"].
            by_field[numbered_heading(path[-1])] = texts
        elif isinstance(path[-1], str) and last_keys.count(path[-1]) == 1:
            by_field[path[-1]] = texts
        else:
            by_field[".".join(map(str, path))] = texts
    return by_field
