"""Reads the files of a parallel text, and chooses how to align their passages."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from statistics import StatisticsError, correlation, median

from tokenviz.core.errors import InputError
from tokenviz.core.limits import CORPUS, Limit
from tokenviz.corpora.choices import ChoiceError
from tokenviz.corpora.documents.fields import FieldReader
from tokenviz.corpora.parallel import keyed, names, ordered
from tokenviz.corpora.parallel.columns import holds_ids, wanted_columns
from tokenviz.corpora.parallel.table import read_columns
from tokenviz.corpora.parallel.text import ParallelText
from tokenviz.files.input_file import InputFile, files_in
from tokenviz.files.readers import PLAIN_TEXT, Contents, reader_for
from tokenviz.files.readers.bilingual import Bilingual
from tokenviz.files.readers.locales import read_locale
from tokenviz.files.readers.records import Records
from tokenviz.files.readers.subtitles import Subtitles
from tokenviz.files.tables import CellTable, quoted_list, read_table
from tokenviz.files.text import as_path, check_text

_Path = str | os.PathLike[str]


def read_parallel(
    paths: Iterable[_Path] | _Path,
    encoding: str | None = None,
    *,
    columns: Sequence[str | int] | None = None,
    header: bool | None = None,
    field: str | None = None,
) -> ParallelText:
    """Parallel text from files or folders on disk. The options are those of `parse_parallel`."""
    found: list[Path] = []
    for path in map(as_path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if os.path.isdir(path / "values"):  # noqa: PTH112 (never raises)
            found += sorted(path.glob("values*/*.xml"))  # Android's res folder has pictures too.
        else:
            found += files_in(path) if os.path.isdir(path) else [path]  # noqa: PTH112
    files = [
        InputFile.from_path(path, encoding, name=name)
        for path, name in zip(found, names.shown_names(found), strict=True)
    ]
    return _read(files, columns, header, field)


def parse_parallel(
    files: Sequence[tuple[str, bytes]],
    encoding: str | None = None,
    *,
    columns: Sequence[str | int] | None = None,
    header: bool | None = None,
    field: str | None = None,
    limit: Limit = CORPUS,
) -> ParallelText:
    """Parallel text from (name, bytes) pairs.

    `columns` chooses the languages, by name or by number from 1. `header` says whether a table's
    first row is a header. `field` names the text's field when each language is its own dataset.
    Whatever is None is worked out from the files. A `ChoiceError` lists what can be chosen.
    """
    opened = [InputFile.from_bytes(name, data, encoding, limit) for name, data in files]
    return _read(opened, columns, header, field)


def _read(
    files: Sequence[InputFile],
    columns: Sequence[str | int] | None,
    header: bool | None,
    field: str | None,
) -> ParallelText:
    if not files:
        raise InputError("Choose a table with a column for each language, or one file for each.")
    files[0].limit.check(sum(file.size for file in files))
    wanted = [str(column) for column in columns or ()]
    if len(files) == 1:
        parallel = _from_one_file(files[0], wanted, header)
    else:
        parallel = _from_several_files(files, wanted, field)
    if not wanted:
        parallel = _without_ids(parallel)
    if header is not None and parallel.header is None:
        raise InputError("Only a table can have a header row, and this parallel text is not one.")
    if field is not None and len(files) == 1:
        raise InputError("With a single file, choose its columns rather than a field.")
    for language, passages in parallel.texts.items():
        check_text(language + "".join(passages), f"The text in {language!r}")
    notes = [note for file in files for note in file.all_notes]
    notes += [*parallel.notes, *_alignment_warnings(parallel.texts)]
    return replace(parallel, notes=tuple(dict.fromkeys(notes)))


def _without_ids(parallel: ParallelText) -> ParallelText:
    """A whole file can hold ids, and so can the originals in gettext or XLIFF."""
    ids = [name for name, own in parallel.texts.items() if holds_ids(own)]
    if not ids or parallel.header is not None:  # A table's columns were judged by their headings.
        return parallel
    texts = {name: own for name, own in parallel.texts.items() if name not in ids}
    problem = f"The passages in {quoted_list(ids)} are ids, not text"
    if len(texts) < 2:
        raise ChoiceError(f"{problem}. Add a file for another language.", parallel.columns)
    return replace(
        parallel, texts=texts, notes=(*parallel.notes, f"{problem}, so they were skipped.")
    )


def _contents(file: InputFile) -> Contents:
    contents = read_locale(file) or reader_for(file).read(file)
    if isinstance(contents, Bilingual):
        names.check_language(file, contents.texts)
    elif isinstance(contents, str) and reader_for(file) is PLAIN_TEXT:
        ordered.refuse_keys_and_markup(file, contents)
    return contents


def _from_one_file(file: InputFile, wanted: Sequence[str], header: bool | None) -> ParallelText:
    is_plain = reader_for(file) is PLAIN_TEXT
    contents = (read_locale(file) or read_table(file)) if is_plain else _contents(file)
    match contents:
        case CellTable():
            return read_columns(contents, wanted, header)
        case Records():
            return keyed.read_dataset(contents, file, wanted)
        case Bilingual():
            return keyed.align_messages(contents.texts, wanted)
        case str() | Subtitles():
            raise InputError(
                f"{file.name!r} holds one language. Choose a file for each of the others too."
            )


def _from_several_files(
    files: Sequence[InputFile], wanted: Sequence[str], field: str | None
) -> ParallelText:
    for file in files:
        if reader_for(file).read is read_table:
            raise InputError(
                f"{file.name!r} is a table. Choose it alone, or choose one file for each language."
            )
    pairs = [(file, _contents(file)) for file in files]
    if field is not None and not any(_is_dataset(contents) for _, contents in pairs):
        raise InputError(f"The field {field!r} was chosen, but these files are not datasets.")
    bilingual = [(file, own) for file, own in pairs if isinstance(own, Bilingual)]
    if len(bilingual) == len(files):
        return keyed.align_messages(keyed.merge_bilingual(bilingual), wanted)

    locales = [
        (file, next(iter(own.values)))
        for file, own in pairs
        if isinstance(own, Records) and own.is_one_object
    ]
    if len(locales) == len(files):
        return keyed.align_messages(keyed.merge_locales(locales), wanted)

    by_language = dict(zip(names.language_names(files), pairs, strict=True))
    languages = wanted_columns(wanted, list(by_language)) if wanted else list(by_language)
    notes: list[str] = []
    passages = _align_in_order([by_language[language] for language in languages], field, notes)
    texts = dict(zip(languages, passages, strict=True))
    return ParallelText(texts, tuple(notes), tuple(by_language))


def _align_in_order(
    pairs: Sequence[tuple[InputFile, Contents]], field: str | None, notes: list[str]
) -> ordered.Passages:
    if len(pairs) < 2:
        raise InputError("Choose at least two languages to compare.")
    subtitles = [own.cues for _, own in pairs if isinstance(own, Subtitles)]
    if len(subtitles) == len(pairs):
        return ordered.align_subtitles(subtitles, notes)
    lines = [_lines(file, own, field) for file, own in pairs]
    return ordered.align_lines([file.name for file, _ in pairs], lines, notes)


def _is_dataset(contents: Contents) -> bool:
    return isinstance(contents, Records) and not contents.is_one_object


def _lines(file: InputFile, contents: Contents, field: str | None) -> list[str]:
    if isinstance(contents, str):
        return ordered.lines_of(contents)
    if isinstance(contents, Subtitles):
        return [ordered.one_line(cue) for cue in contents.cues]
    if isinstance(contents, Records) and not contents.is_one_object:
        fields = FieldReader(contents, file.name, [field] if field else ())
        lines, size = [], 0
        for texts in fields.by_record():
            lines.append(" ".join(texts).strip())
            size += len(lines[-1])
            file.limit.check(size)
        file.notes += fields.notes
        return lines
    raise InputError(
        f"{file.name!r} is aligned by its keys, but the other files are of a different kind. "
        "Choose files of the same kind."
    )


def _alignment_warnings(texts: dict[str, tuple[str, ...]]) -> Iterator[str]:
    """Long sentences have long translations, unless a column was sorted or shifted."""
    (first, reference), *others = ((name, list(map(len, text))) for name, text in texts.items())
    if len(reference) < 30 or median(reference) < 20:
        return
    for language, lengths in others:
        with suppress(StatisticsError):
            if correlation(reference, lengths) < 0.4:
                yield (
                    f"The lengths of the passages in {language!r} don't follow those in "
                    f"{first!r}. Check that the passages are in the same order."
                )
