"""`tokenviz survey`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokenviz.cli import saving
from tokenviz.cli.arguments import (
    TOKENIZERS,
    EncodingName,
    Pattern,
    open_among_several,
    printable_name,
)
from tokenviz.cli.corpus import Counts, read_corpus
from tokenviz.cli.output import AsJson, print_json, print_table, print_text
from tokenviz.core.labels import label
from tokenviz.core.prose import clipped
from tokenviz.files.saving import table_kind, write_atomically

if TYPE_CHECKING:
    from tokenviz.analysis.vocabulary.survey_table import SurveyTable

_SHOWN = 20  # rows
_LONGEST_CELL = 40  # characters
_OUTPUT = table_kind(
    "a survey", "word,tokenizer,occurrences,tokens,extra_tokens,lost_characters,split"
)


def survey(
    corpus: Annotated[Path, typer.Argument(help="A file or a folder, or - for standard input.")],
    tokenizers: Annotated[list[str], TOKENIZERS],
    top: Annotated[
        int | None,
        typer.Option(
            min=0, help=f"How many rows to print. The default is {_SHOWN}, or all in JSON."
        ),
    ] = None,
    counts: Counts = False,
    field: Annotated[
        list[str] | None, typer.Option(help="The dataset's field or column that holds the text.")
    ] = None,
    raw: Annotated[
        bool, typer.Option("--raw", help="Keep the file's JSON or HTML syntax.")
    ] = False,
    encoding: EncodingName = None,
    pattern: Pattern = None,
    csv: Annotated[Path | None, typer.Option(help="Save every row as CSV.")] = None,
    force: saving.Force = False,
    as_json: AsJson = False,
) -> None:
    """Count a corpus's tokens, and list the words that need the most extra tokens."""
    from tokenviz.analysis.vocabulary import survey_table
    from tokenviz.views.spreadsheet import to_csv

    saving.check_outputs([corpus, *map(Path, tokenizers)], [(csv, _OUTPUT)], force)
    named = {printable_name(source): open_among_several(source, pattern) for source in tokenizers}
    texts = read_corpus([corpus], counts=counts, field=field, raw=raw, encoding=encoding)
    table = survey_table.survey(texts, named)
    if csv:
        write_atomically(csv, to_csv(table), _OUTPUT)
    if as_json:
        totals = table.totals.reset_index().to_dict("records")
        print_json({"totals": totals, "words": table.iloc[:top].to_dict("records")})
    else:
        _report(table, _SHOWN if top is None else top)


def _report(table: "SurveyTable", top: int) -> None:
    totals = (
        (
            name,
            f"{one.tokens:,}",
            f"{one.tokens / one.words:.2f}",
            f"{one.extra_tokens:,}",
            " and ".join(one.losses) or "nothing",
        )
        for name, one in table.surveys.items()
    )
    print_table(("Tokenizer", ">Tokens", ">Tokens per word", ">Extra tokens", "Loses"), totals)
    rows = [
        (
            clipped(label(row["word"].encode()), _LONGEST_CELL),
            row["tokenizer"],
            f"{row['occurrences']:,}",
            f"{row['extra_tokens']:,}",
            clipped(row["split"], _LONGEST_CELL),
        )
        for row in table.head(top).to_dict("records")
        if row["extra_tokens"]
    ]
    if rows:
        print_text("\nThe words with the most extra tokens (tokens beyond one per occurrence):")
        print_table(("Word", "Tokenizer", ">Count", ">Extra tokens", "Most common split"), rows)
