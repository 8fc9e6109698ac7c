"""Write to a terminal, where a user's text must stay text: no markup, no control sequences."""

import errno
import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from tokenviz.core.errors import InputError
from tokenviz.core.labels import with_controls_marked
from tokenviz.files.text import reason_for

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for another program to read.")]

_WRITE_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


def plain(text: str) -> Text:
    """Text that is shown as it is, with a mark for each control character."""
    marked = with_controls_marked(text)
    encoding = sys.stdout.encoding or "utf-8"  # A pipe on Windows may not be UTF-8.
    return Text(marked.encode(encoding, "backslashreplace").decode(encoding))


def print_text(text: str | Text) -> None:
    Console().print(plain(text) if isinstance(text, str) else text, soft_wrap=True)


def complain(text: str) -> None:
    """Print a note or an error to standard error, so that it stays out of piped results."""
    Console(stderr=True).print(plain(text), soft_wrap=True)


def progress_bar() -> Progress:
    """A bar that shows only in a terminal. Rich 13 prints a blank line unless it is also quiet."""
    hidden = not Console(stderr=True).is_terminal
    return Progress(console=Console(stderr=True, quiet=hidden), transient=True, disable=hidden)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A column whose name starts with ">" is aligned to the right, for numbers."""
    table = Table(box=None, pad_edge=False)
    for name in columns:
        is_number = name.startswith(">")
        heading = plain(name.removeprefix(">"))
        table.add_column(heading, justify="right" if is_number else "left", overflow="fold")
    for row in rows:
        table.add_row(*(plain(str(cell)) for cell in row))
    Console().print(table)


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False))


@contextmanager
def checked_output() -> Iterator[None]:
    """Turn a full disk on standard output into an `InputError`."""
    try:
        try:
            yield
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except OSError as error:
        if error.errno not in (*_WRITE_FAILURES, errno.EPIPE):
            raise
        # Python flushes once more when it exits, and that must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno == errno.EPIPE:  # The next program, such as `head`, has read enough.
            sys.exit(1)
        raise InputError(f"Can't write the output: {reason_for(error)}.") from None
