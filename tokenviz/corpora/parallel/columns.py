"""Decides which columns of a table, or fields of a dataset, hold translations."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice

from tokenviz.corpora.choices import ChoiceError
from tokenviz.corpora.headings import METADATA_HEADING, is_language_tag, names_a_language
from tokenviz.files.tables import excerpt, quoted_list

Columns = Mapping[str, Sequence[str]]

# No letter at all, or one ASCII word with a digit in it: 17, 2024-05-01, doc3.s12.
_IDENTIFIER = re.compile(r"[\W\d_]*|(?=\D*\d)[!-~]+")
# menu.start, BUTTON_OK, saveNote or SaveNote.
_KEY = re.compile(r"(?a)[A-Za-z0-9]+([._/:]+[A-Za-z0-9-]+)+|[A-Za-z][a-z]+([A-Z][a-z]*)+")
_WORD = re.compile(r"[!-~]*[A-Za-z0-9]")
_UNNAMED = re.compile(r"Column \d+\)?$")
_SAMPLE = 1000  # cells
_ID_HEADINGS = ("id", "no")  # These are also the codes of Indonesian and Norwegian.
_CREDIT = re.compile(r"(?i)\bCC[- ]?(BY|0)|©|\blicen[cs]e|\battribution|\bcopyright|^https?://")


def choose_columns(
    columns: Columns,
    wanted: Sequence[str],
    file_name: str,
    notes: list[str],
    all_names: Sequence[str] = (),
) -> list[str]:
    """The columns that the user chose, or else those that look like languages."""
    if wanted:
        chosen = wanted_columns(wanted, list(columns), all_names)
    else:
        skipped = _not_languages(columns)
        chosen = [name for name in columns if name not in skipped]
        if unclear := _unclear({name: columns[name] for name in chosen}):
            raise ChoiceError(
                f"It is not clear which columns of {file_name!r} are languages, because of "
                f"{quoted_list(unclear)}. Choose the columns from {quoted_list(columns)}.",
                columns,
            )
        notes += [
            f"Skipped column {_label(name)}, because it doesn't look like a translation."
            for name in skipped
        ]
    if len(chosen) < 2:
        raise ChoiceError(
            f"{file_name!r} holds fewer than two languages in the columns that were chosen. Choose "
            f"at least two columns (it has {quoted_list(columns) or 'none'}), or one file for each "
            "language.",
            columns,
        )
    return chosen


def wanted_columns(
    wanted: Sequence[str], names: Sequence[str], all_names: Sequence[str] = ()
) -> list[str]:
    """Each column is given by its name or by its number. Numbers count empty columns too."""
    by_number = {str(number): name for number, name in enumerate(all_names or names, 1)}
    chosen = []
    for one in wanted:
        name = one if one in names else by_number.get(one)
        if name is None or name not in names:
            raise ChoiceError(
                f"There is no column {excerpt(one)}. The columns are {quoted_list(names)}.", names
            )
        chosen.append(name)
    return list(dict.fromkeys(chosen))


def holds_ids(cells: Sequence[str]) -> bool:
    """True for a column of "17", "menu.start", "saveNote" or "MSG 1", among a few plain words."""
    cells = list(islice(filter(None, cells), _SAMPLE))
    ids = sum(bool(_IDENTIFIER.fullmatch(cell) or _KEY.fullmatch(cell)) for cell in cells)
    patterns = {re.sub(r"\d+", "0", cell) for cell in cells}
    differ_only_in_number = len(patterns) == 1 and len(set(cells)) > 1
    are_single_words = ids == len(cells) or all(map(_WORD.fullmatch, cells))
    return differ_only_in_number or (are_single_words and 2 * ids >= len(cells))


def _unclear(columns: Columns) -> list[str]:
    """The columns that may hold ids or labels, because their headings don't name a language."""
    names = list(columns)
    unknown = [name for name in names if not names_a_language(name)]
    if len(names) > 2 and names[0].casefold() in _ID_HEADINGS:
        unknown.insert(0, names[0])
    has_phrases = any(" " in cell for cells in columns.values() for cell in cells)

    def is_unclear(name: str) -> bool:
        cells = list(filter(None, columns[name]))
        if all(map(_WORD.fullmatch, cells)) and (has_phrases or "".join(cells).islower()):
            return True
        # Two columns must both be languages, but a third could be anything.
        return len(names) > 2 and not _UNNAMED.search(name)

    return list(filter(is_unclear, unknown)) if len(names) > 1 else []


def _label(name: str) -> str:
    numbered = re.fullmatch(r"Column (\d+)", name)
    return numbered[1] if numbered else excerpt(name)


def _not_languages(columns: Columns) -> list[str]:
    skipped = [name for name in columns if _is_metadata(name, columns)]
    tagged = [name for name in columns if name not in skipped and is_language_tag(name)]
    if len(tagged) < 2:
        return skipped
    # Where languages are named by tags such as "en-US", any other heading is not a language.
    return [name for name in columns if name in skipped or not _has_language_heading(name)]


def _has_language_heading(name: str) -> bool:
    """An unnamed or repeated column might be a language, so it is reported rather than skipped."""
    return names_a_language(name) or bool(_UNNAMED.search(name))


def _is_metadata(name: str, columns: Columns) -> bool:
    cells = [cell for cell in columns[name] if cell]
    if all(map(_IDENTIFIER.fullmatch, cells)):
        return True
    if name.casefold() in _ID_HEADINGS:
        return holds_ids(cells) or _is_headed_as_ids(name, columns)
    if names_a_language(name):
        return False
    if METADATA_HEADING.fullmatch(name) or holds_ids(cells):
        return True
    if len(cells) > 2 and len(set(cells)) == 1:  # The same label or language code in every row.
        return True
    return len(columns) > 2 and sum(bool(_CREDIT.search(cell)) for cell in cells) > 0.8 * len(cells)


def _is_headed_as_ids(name: str, columns: Columns) -> bool:
    """Whether a column headed "id" or "no" holds ids, rather than Indonesian or Norwegian."""
    cells = columns[name]
    others = [other for other in columns if other != name and names_a_language(other)]
    is_spelled_like_others = all(other[:2].isupper() == name.isupper() for other in others)
    if len(others) >= 2 and not (is_spelled_like_others and all(map(is_language_tag, others))):
        return True
    if any(" " in cell for cell in cells):
        return False
    return any(" " in cell for other in columns for cell in columns[other])
