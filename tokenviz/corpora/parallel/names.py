"""Names each file's language from the file's name."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath

from tokenviz.core.errors import InputError
from tokenviz.corpora import udhr
from tokenviz.corpora.headings import is_language_tag, names_a_language
from tokenviz.files.input_file import InputFile
from tokenviz.files.readers import PLAIN_TEXT, reader_for

_FLORES_NAME = re.compile(r"([a-z]{3})_([A-Z][a-z]{3})(?:\.(?:dev|devtest|test|txt))*")
_NTREX_NAME = re.compile(r"newstest\d+-(?:src|ref)\.([a-z]{3})(?:-(\w+))?\.txt")
_ANDROID_FOLDER = re.compile(r"values(?:-(.+))?")
_TAGGED_STEM = re.compile(r"(?:(.+?)[._-])??([a-z]{2}(?:[-_][A-Z][A-Za-z]{1,3}){0,2})")  # app_pt_BR


def shown_names(paths: Sequence[Path]) -> list[str]:
    """Each file's name, with as many of its folders as it takes to tell its language."""
    names_repeat = len({path.name for path in paths}) < len(paths)
    names = []
    for path in map(Path.absolute, paths):
        folders = int(names_repeat or bool(_ANDROID_FOLDER.fullmatch(path.parent.name)))
        if path.parent.name == "LC_MESSAGES":
            folders = 2
        names.append("/".join(path.parts[1:][-folders - 1 :]))
    return names


def language_names(files: Sequence[InputFile]) -> list[str]:
    """For each file, the simplest name that no other file could also have."""
    choices = [_possible_names(file) for file in files]
    claims = Counter(name for names in choices for name in set(names))
    languages = []
    for file, names in zip(files, choices, strict=True):
        free = [name for name in names if name and claims[name] == 1]
        if not free:
            raise InputError(f"Two files are named {file.name!r}. Name each after its language.")
        languages.append(free[0])
    return languages


def _possible_names(file: InputFile) -> list[str]:
    path: PurePath = file.unpacked_name
    if match := _FLORES_NAME.fullmatch(path.name) or _NTREX_NAME.fullmatch(path.name):
        code, variety = match.groups()
        language = udhr.language_name(code) or code
        return [language, f"{language} ({variety or code})", file.name]
    suffix = path.suffix[1:] if reader_for(file) is PLAIN_TEXT else ""
    # "french.txt", "corpus.fr" or "fr/messages.json".
    return [path.stem, suffix, path.parent.name, file.name]


def locale_languages(files: Sequence[InputFile]) -> dict[InputFile, tuple[str, str]]:
    """Each locale file's language, and the bundle of files in which its keys are unique."""
    found = {file: _language_and_bundle(file.unpacked_name) for file in files}
    languages = {language for language, _ in found.values()}
    translated = {bundle for language, bundle in found.values() if language}
    has_folders = all(file.unpacked_name.parent.name for file in files)
    is_one_each = "" not in languages and len(translated) == 1 and not has_folders
    is_unclear = any(bundle not in translated for _, bundle in found.values())
    if is_one_each or is_unclear or len(languages) < 2:
        return {file: (name, "") for file, name in zip(files, language_names(files), strict=True)}
    # values/strings.xml and app.properties hold the language that the program was written in.
    original = "default" if "en" in languages else "en"
    if "" in languages and original == "en":
        files[0].notes.append("Took the strings whose file names no language to be English.")
    return {file: (language or original, bundle) for file, (language, bundle) in found.items()}


def _language_and_bundle(path: PurePath) -> tuple[str, str]:
    if android := _ANDROID_FOLDER.fullmatch(path.parent.name):
        return android[1] or "", ""
    if names_a_language(path.parent.name):
        return path.parent.name, path.stem
    if (tagged := _TAGGED_STEM.fullmatch(path.stem)) and is_language_tag(tagged[2]):
        return tagged[2], tagged[1] or ""
    return "", path.stem


def check_language(file: InputFile, declared: Iterable[str]) -> None:
    """A translation often begins as a copy of another one, and keeps that one's header."""
    path = PurePath(file.unpacked_name.as_posix().replace("/LC_MESSAGES", ""))
    named, _ = _language_and_bundle(path)
    tags = [tag for tag in declared if is_language_tag(tag)]
    if is_language_tag(named) and len(tags) > 1 and _language(named) not in map(_language, tags):
        raise InputError(
            f"The folder or name of {file.name!r} says that its language is {named!r}, but its "
            f"header says {tags[-1]!r}. Correct the one that is wrong."
        )


def _language(tag: str) -> str:
    """The same for "de", "de_AT" and "deu"."""
    code = re.split("[-_]", tag.lower())[0]
    return udhr.key_for(code) or code
