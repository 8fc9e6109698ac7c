"""`tokenviz check` for a teacher: a table with one row for each submission."""

from pathlib import Path

from tokenviz.analysis.homework import Assignment
from tokenviz.analysis.homework.marking import Mark, mark
from tokenviz.cli.arguments import printable_name
from tokenviz.cli.output import print_json, print_table, print_text, progress_bar
from tokenviz.core.errors import InputError
from tokenviz.files.input_file import files_in
from tokenviz.files.saving import table_kind, write_atomically
from tokenviz.views.spreadsheet import rows_to_csv

MARKS = table_kind("a table of marks", ",".join(Mark._fields))


def mark_all(assignment: Assignment, handed_in: Path, corpus: Path) -> list[Mark]:
    """`handed_in` is a folder or one file. The corpus may be in that folder too."""
    folder = handed_in if handed_in.is_dir() else handed_in.parent
    files = files_in(folder) if handed_in.is_dir() else [handed_in]
    files = [file for file in files if file.resolve() != corpus.resolve()]
    if not files:
        raise InputError(f"{str(handed_in)!r} holds only the corpus, and no submissions.")
    with progress_bar() as bar:
        return [
            mark(assignment, file, printable_name(file.relative_to(folder).as_posix()))
            for file in bar.track(files, description="Marking")
        ]


def report(marks: list[Mark], csv: Path | None, as_json: bool) -> None:
    if csv:
        write_atomically(csv, rows_to_csv(Mark._fields, marks), MARKS)
    if as_json:
        print_json([row._asdict() for row in marks])
        return
    columns = ["submission", "result", ">merges", ">right", ">first wrong", "cause"]
    rows = (row[: len(columns)] for row in marks)  # the feedback is too long for a table
    print_table(columns, (["" if cell is None else cell for cell in row] for row in rows))
    print_text("\nEach merge was judged after the student's own earlier merges.")
    for row in marks:
        if row.result == "unreadable":
            print_text(f"{row.submission}: {row.feedback}")
