"""The user's own translations, and the controls that correct how their files are read."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tokenviz.analysis.languages.texts import Texts, own_texts
from tokenviz.core import limits
from tokenviz.core.errors import InputError, TokenvizError
from tokenviz.core.prose import listed
from tokenviz.corpora.choices import ChoiceError
from tokenviz.corpora.parallel import parse_parallel
from tokenviz.files.text import ENCODINGS
from tokenviz.pages.languages.state import LanguagesState
from tokenviz.pages.shared.blocks import Block, Change, Columns, Group, Note, Problem, Row
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.shared.controls import Choice, Choices, Toggle, Upload
from tokenviz.pages.shared.host import Files, Host

_KEY = "parallel"
# These choices are forgotten when the files change.
_ABOUT_ONE_UPLOAD = ("own_columns", "own_header", "own_field", "own_encoding")
_ABOUT = (
    "Upload one file that holds every language: a CSV or TSV table with a column for each "
    "language, JSONL, XLIFF or TMX. Or select one file for each language, all at once: plain text "
    "with a passage on each line, or locale JSON."
)
_ABOUT_EXTRAS = " Excel, Parquet, gettext PO and subtitle files can be read too."


@dataclass(frozen=True)
class UploadOutcome:
    """The outcome of reading the files: their texts or a problem, and what can be corrected."""

    texts: Texts | None = None
    problem: str = ""
    columns: tuple[str, ...] = ()
    header: bool | None = None  # None unless the file is a table
    fields: tuple[str, ...] = ()
    note: str = ""


def read(state: LanguagesState, host: Host) -> UploadOutcome:
    """Read the files by the user's corrections, as far as those apply to these files."""
    files, encoding = host.files.get(_KEY), state.own_encoding
    if not files:
        return UploadOutcome()
    reading = _parse(files, encoding)
    header, field = None, None
    if len(files) > 1 and state.own_field in reading.fields:
        field = state.own_field
        reading = replace(_parse(files, encoding, field=field), fields=reading.fields)
    elif len(files) == 1 and state.own_header is not None and _may_be_table(reading):
        header = state.own_header
        reading = _parse(files, encoding, header=header)
    if not state.own_columns:
        return reading
    if missing := [name for name in state.own_columns if name not in reading.columns]:
        names = listed(f"“{name}”" for name in missing)
        return replace(reading, note=f"This upload has no {names}, so its languages were guessed.")
    chosen = _parse(files, encoding, state.own_columns, header, field)
    return replace(chosen, columns=reading.columns, header=reading.header, fields=reading.fields)


def panel(state: LanguagesState, host: Host, reading: UploadOutcome) -> Iterator[Block]:
    about = _ABOUT + (_ABOUT_EXTRAS if host.has_extras else "")
    uploader = Upload(
        _KEY,
        "Your translations (a new upload replaces the last one)",
        _check,
        several=True,
        help=about,
        most_bytes=limits.APP_CORPUS.most,
        change=Change(dict.fromkeys(_ABOUT_ONE_UPLOAD)),
    )
    has_files = host.files.get(_KEY)
    beside = Group(_corrections(state, reading, len(has_files))) if has_files else Note(about)
    yield Columns([Group([uploader]), beside], [11, 10])
    if reading.note:
        yield Note(reading.note)
    if reading.problem:
        yield Problem(reading.problem)


def _check(files: Files) -> None:
    """Files with columns or fields to choose from can still be corrected."""
    reading = _parse(files, "")
    if reading.problem and not reading.columns and not reading.fields:
        raise InputError(reading.problem)


def _corrections(state: LanguagesState, reading: UploadOutcome, file_count: int) -> Iterator[Block]:
    if reading.columns:
        used = list(reading.texts.passages) if reading.texts else state.own_columns
        yield Choices(
            "own_columns",
            "Columns that hold translations" if file_count == 1 else "Languages to compare",
            tuple(name for name in used if name in reading.columns),
            {name: name for name in reading.columns},
            placeholder="Choose at least two",
        )
    encodings = {"": "Detect automatically", **{name: name for name in ENCODINGS}}
    row: list[Block] = [
        Choice("own_encoding", "Encoding", state.own_encoding, encodings, width=210)
    ]
    if reading.fields:
        fields = {"": "Choose a field", **{name: name for name in reading.fields}}
        field = state.own_field if state.own_field in fields else ""
        row.append(Choice("own_field", "Text field", field, fields, width=180))
    if file_count == 1 and _may_be_table(reading):
        row.append(
            Toggle(
                "own_header",
                "The first row is a header",
                bool(reading.header),
                help="A header names the languages. Without one, the first row is counted as text.",
                on_change=lambda is_on: Change({"own_header": is_on, "own_columns": None}),
            )
        )
    yield Row(row, align="bottom")


def _may_be_table(reading: UploadOutcome) -> bool:
    """A file that couldn't be read may be a table whose first row was misjudged."""
    return reading.header is not None or reading.texts is None


def _parse(
    files: Files,
    encoding: str,
    columns: tuple[str, ...] = (),
    header: bool | None = None,
    field: str | None = None,
) -> UploadOutcome:
    def parse() -> UploadOutcome:
        contents = [(file.name, file.data) for file in files]
        try:
            parallel = parse_parallel(
                contents,
                encoding or None,
                columns=columns,
                header=header,
                field=field,
                limit=limits.APP_CORPUS,
            )
            limits.APP_LANGUAGES.check(len(parallel.texts))
            texts = own_texts(parallel.texts, parallel.notes)
        except TokenvizError as error:
            choices = error.choices if isinstance(error, ChoiceError) else ()
            if len(files) > 1 and not columns:
                return UploadOutcome(problem=str(error), fields=choices)
            had_header = _has_named_columns(choices) if header is None else header
            return UploadOutcome(problem=str(error), columns=choices, header=had_header)
        return UploadOutcome(texts, columns=parallel.columns, header=parallel.header)

    digests = tuple(file.digest for file in files)
    return cached(("parallel", digests, encoding, columns, header, field), parse)


def _has_named_columns(names: tuple[str, ...]) -> bool:
    return any(not name.startswith("Column ") for name in names)
