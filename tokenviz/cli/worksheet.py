"""`tokenviz worksheet` and `tokenviz mark`: set a class different questions, and mark them."""

import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from tokenviz.analysis.worksheets import classes, marking
from tokenviz.analysis.worksheets.sheet import Handout, Worksheet, save_new
from tokenviz.cli.arguments import printable_name
from tokenviz.cli.output import AsJson, complain, print_json, print_table, print_text, progress_bar
from tokenviz.cli.saving import Force, check_outputs
from tokenviz.core.errors import InputError
from tokenviz.core.prose import counted
from tokenviz.files.input_file import files_in
from tokenviz.files.saving import table_kind, write_atomically
from tokenviz.files.text import as_path, reason_for
from tokenviz.views.spreadsheet import rows_to_csv

_MOST_STUDENTS = 1000
_MARKS = table_kind("a table of marks", ",".join(marking.SheetMark._fields))


def worksheet(
    students: Annotated[
        int, typer.Option(min=1, max=_MOST_STUDENTS, help="How many different sheets to write.")
    ] = 1,
    algorithm: Annotated[str, typer.Option(help="bpe, unigram or wordpiece.")] = "bpe",
    out: Annotated[Path, typer.Option(help="A new or empty folder.")] = Path("worksheets"),
    seed: Annotated[
        int | None,
        typer.Option(
            help="Write an earlier class's sheets again. Anyone who guesses the seed can make the "
            "keys, so by default it is a long random number."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write a different pen-and-paper question for each student, and the answer keys."""
    seed = secrets.randbits(96) if seed is None else seed
    folder = as_path(out)
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(
                f"{out} already exists and isn't an empty folder. Choose another --out."
            )
        with progress_bar() as bar:
            drawn = islice(classes.class_sheets(algorithm, seed), students)
            sheets = list(bar.track(drawn, students, description="Drawing words"))
        (folder / "sheets").mkdir(parents=True)
        (folder / "keys").mkdir(mode=0o700)  # on a shared computer, only the teacher may look
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"Can't save to {out}: {reason_for(error)}.") from None
    save_new(folder / classes.RECORD, classes.record_of(sheets, seed))
    _save_all(folder / "sheets", "sheet", sheets)
    _save_all(folder / "keys", "key", [sheet.key for sheet in sheets])
    if as_json:
        places = {name: printable_name(str(out / name)) for name in ("sheets", "keys")}
        print_json({"algorithm": algorithm, "students": students, "seed": str(seed), **places})
        return
    print_text(
        f"Wrote {counted(students, 'sheet')} to {out / 'sheets'}. To print them, open all.html.\n"
        f"Keep {out / 'keys'} to yourself. It holds the answer keys and the seed."
    )


def _save_all(folder: Path, name: str, handouts: Sequence[Handout]) -> None:
    from tokenviz.views.worksheets.page import booklet

    digits = len(str(len(handouts)))
    with progress_bar() as bar:
        for number, handout in enumerate(bar.track(handouts, description=f"Saving {name}s"), 1):
            for ending in ("html", "md"):
                handout.save(folder / f"{name}-{number:0{digits}}.{ending}")
    save_new(folder / "all.html", booklet(f"All {name}s", handouts).encode())


def mark(
    worksheets: Annotated[Path, typer.Argument(help="The folder that `tokenviz worksheet` wrote.")],
    answers: Annotated[Path, typer.Argument(help="A student's text file, or a folder of them.")],
    csv: Annotated[Path | None, typer.Option(help="Save one row for each submission.")] = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Mark answers to worksheets. The exit status is 0 if they are all right, and 1 if not."""
    check_outputs([worksheets / classes.RECORD, answers], [(csv, _MARKS)], force)
    sheets = classes.read_class(as_path(worksheets))
    marks = list(_marks(sheets, as_path(answers)))
    if csv:
        write_atomically(csv, rows_to_csv(marking.SheetMark._fields, marks), _MARKS)
    if as_json:
        print_json([row._asdict() for row in marks])
    else:
        columns = ["submission", "result", ">sheet", ">parts", ">right", ">first wrong"]
        print_table(columns, (["" if c is None else c for c in row[:-1]] for row in marks))
        for row in marks:
            if row.result != "matches":
                print_text(f"\n{row.submission}: {row.feedback}")
    for number, times in Counter(row.sheet for row in marks).items():
        if number is not None and times > 1:
            complain(f"{times} submissions say that they answer sheet {number}.")
    if any(row.result != "matches" for row in marks):
        raise typer.Exit(1)


def _marks(sheets: dict[int | None, Worksheet], answers: Path) -> Iterator[marking.SheetMark]:
    if not answers.exists():
        raise InputError(f"There is no file or folder {str(answers)!r}.")
    folder = answers if answers.is_dir() else answers.parent
    for file in files_in(answers) if answers.is_dir() else [answers]:
        yield marking.mark(sheets, file, printable_name(file.relative_to(folder).as_posix()))
