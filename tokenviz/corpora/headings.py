"""What a table's headings mean: a language, a text, or something else such as an id."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

from tokenviz.core.errors import UnavailableError
from tokenviz.corpora import udhr
from tokenviz.files.tables import MOST_TITLE_ROWS, CellRow, CellTable, excerpt

# The two-letter language codes of ISO 639-1, and the older "iw" and "in" that Android still uses.
_CODES = """
    aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de
    dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia
    id ie ig ii ik in io is it iu iw ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li
    ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa
    pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw ta te tg th
    ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu
"""
_TWO_LETTER_CODES = frozenset(_CODES.split())
# A language, then perhaps a script and a region: en, pt_BR, zh-Hant-TW, tha_Thai, es-419.
_TAG = re.compile(r"([a-z]{2,3})([-_][a-z]{4})?([-_](?:[a-z]{2}|\d{3}))?", re.IGNORECASE)
_ENGLISH = re.compile(r"(?i)english\b.*|(.*[._-])?eng?([-_][a-z0-9]{2,4}){0,2}")

# "id" and "no" are missing because they are also the codes of Indonesian and Norwegian.
METADATA_HEADING = re.compile(
    r"(\w+[ _])?(notes?|comments?|remarks?|context|keys?|description|url|link|domain|topic"
    r"|category|status|author|translator|contributor|attribution|credits?|licen[cs]e|copyright"
    r"|split|screenshot|timestamp|identifier)|has_\w+|\w+[ _.]id|type|tags?|label|date|index",
    re.IGNORECASE,
)
TEXT_HEADING = re.compile(r"(?i)text|contents?|body|document|sentence|passage|paragraph|article")
_OTHER_HEADING = re.compile(r"(?i)source|target|src|tgt|original|translation|title|id|name")
_SENTENCE_END = tuple(".!?。！？।؟:")
_NUMBER_HEADING = re.compile(r"(?i)(no|nr|num)\.")


def is_language_tag(name: str) -> bool:
    """True for "de", "en-US" and "tha_Thai", and false for "key" and "doc_id"."""
    match = _TAG.fullmatch(name)
    if not match or (name.endswith("_id") and name != "id_id"):
        return False
    code = match[1].lower()
    return code in _TWO_LETTER_CODES if len(code) == 2 else code in _languages()


def names_a_language(name: str) -> bool:
    """True for a language tag, and for an English name such as "Thai" or "French (Canada)"."""
    return is_language_tag(name) or name.partition("(")[0].strip().casefold() in _language_names()


def is_english(name: str) -> bool:
    """True for "English (UK)", "en-US", "eng_Latn" and a file's stem such as "film.en"."""
    return bool(_ENGLISH.fullmatch(name))


def is_known_heading(cell: str) -> bool:
    patterns = (METADATA_HEADING, TEXT_HEADING, _OTHER_HEADING)
    return any(pattern.fullmatch(cell) for pattern in patterns) or names_a_language(cell)


def reads_as_header(row: CellRow) -> bool:
    """Whether the cells could be the names of columns: short, and not sentences or numbers."""
    return not any(map(_reads_as_data, row.cells))


def _reads_as_data(cell: str) -> bool:
    is_sentence = cell.endswith(_SENTENCE_END) and not _NUMBER_HEADING.fullmatch(cell)
    is_number = re.fullmatch(r"\d+([-/.]\d+)*", cell)
    return len(cell) > 50 or len(cell.split()) > 4 or is_sentence or bool(is_number)


def skip_titles(table: CellTable) -> tuple[list[CellRow], list[CellRow]]:
    """Split the rows into the table itself, and the titles above it and footnotes below it."""
    widths = Counter(row.filled for row in table.rows if row.filled > 1)
    if not widths:
        return list(table.rows), []
    usual_width = max(widths, key=lambda width: (widths[width], width))
    top = table.rows[: MOST_TITLE_ROWS + 1]
    start = 0
    for index, row in enumerate(top):
        is_narrow = row.filled < usual_width and bool(row.cells[0])
        gap_follows = index + 1 < len(top) and top[index + 1].after_gap
        is_title = row.filled < 2 or row.cells[0].startswith("# ") or (is_narrow and gap_follows)
        # A row of labels and values, such as "Exported: 2024-05-01", above a wider or later header.
        if not is_title and (is_narrow or gap_follows) and not reads_as_header(row):
            is_title = any(map(_is_certain_header, top[index + 1 :]))
        # A row that names groups of columns, such as "Order,,Review,", above the real header.
        if not is_title and index + 1 < len(top):
            is_title = _is_group_heading(row, top[index + 1])
        if not is_title:
            start = index
            break
    # A single cell below a gap is a footnote. With no gap, it is a row with missing cells.
    end = len(table.rows)
    while end > start + 2 and table.rows[end - 1].filled == 1:
        end -= 1
    if end < len(table.rows) and not table.rows[end].after_gap:
        end = len(table.rows)
    return list(table.rows[start:end]), [*table.rows[:start], *table.rows[end:]]


def _is_certain_header(row: CellRow) -> bool:
    return row.filled > 1 and reads_as_header(row) and any(map(is_known_heading, row.cells))


def _is_group_heading(row: CellRow, below: CellRow) -> bool:
    is_plain = reads_as_header(row) and not any(map(names_a_language, row.cells))
    return is_plain and below.filled > row.filled and _is_certain_header(below)


def skipped_row_notes(rows: Sequence[CellRow]) -> list[str]:
    return [
        f"Skipped row {row.number:,}, {excerpt(' '.join(filter(None, row.cells)))}, because it "
        "looks like a title or a footnote."
        for row in rows
    ]


def numbered_heading(column: int) -> str:
    """The name for a column that has no heading."""
    return f"Column {column + 1}"


def unique_headings(cells: Sequence[str]) -> list[str]:
    """A different name for each column, so that no column hides another.

    >>> unique_headings(["en", "", "en"])
    ['en', 'Column 2', 'en (Column 3)']
    """
    names: list[str] = []
    for column, cell in enumerate(cells):
        numbered = numbered_heading(column)
        names.append(f"{cell} ({numbered})" if cell in names else cell or numbered)
    return names


def _languages() -> Mapping[str, str]:
    """English names by three-letter code. Without them, two-letter tags are still recognised."""
    try:
        return udhr.language_names()
    except UnavailableError:
        return {}


@cache
def _language_names() -> frozenset[str]:
    return frozenset(name.casefold() for name in _languages().values())
