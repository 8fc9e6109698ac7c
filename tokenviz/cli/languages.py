"""`tokenviz languages`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokenviz import pretrained
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.cli.arguments import (
    TOKENIZERS,
    EncodingName,
    Pattern,
    expand_wildcards,
    open_among_several,
    printable_name,
)
from tokenviz.cli.figures import Dark, FigurePath, figure_outputs, font_warnings
from tokenviz.cli.output import AsJson, complain, print_json, print_table, print_text, progress_bar
from tokenviz.cli.saving import LANGUAGES, Force, check_outputs
from tokenviz.core.display import render
from tokenviz.core.errors import InputError
from tokenviz.corpora.choices import ChoiceError
from tokenviz.corpora.parallel import ParallelText, read_parallel
from tokenviz.files.saving import write_atomically

if TYPE_CHECKING:
    from tokenviz.analysis.languages import LanguageComparison
    from tokenviz.analysis.languages.cost import Usage
    from tokenviz.analysis.languages.texts import Texts

_FILE_HELP = (
    "Your own translations: one file that holds every language, or a folder, or one file for each "
    "language (repeat the flag)."
)
_COLUMN_HELP = "A column of your file to use, by name or by number from 1. Repeat for each."
_HEADER_HELP = "Whether the first row of your table is a header. By default, this is guessed."


def languages(
    tokenizers: Annotated[list[str] | None, TOKENIZERS] = None,
    language: Annotated[
        list[str] | None,
        typer.Option(
            "--language", "-l", help="A language's name or key, such as Thai. Repeat for several."
        ),
    ] = None,
    reference: Annotated[
        str | None, typer.Option(help="The language to compare with. The default is English.")
    ] = None,
    file: Annotated[
        list[Path] | None, typer.Option("--file", "-f", help=_FILE_HELP, callback=expand_wildcards)
    ] = None,
    column: Annotated[list[str] | None, typer.Option(help=_COLUMN_HELP)] = None,
    header: Annotated[bool | None, typer.Option(help=_HEADER_HELP, show_default=False)] = None,
    field: Annotated[
        str | None, typer.Option(help="The text's field, if each language has its own dataset.")
    ] = None,
    encoding: EncodingName = None,
    price: Annotated[
        float | None, typer.Option(help="The price of one million tokens. Adds the daily cost.")
    ] = None,
    volume: Annotated[
        float | None, typer.Option(help="How many times the text is sent per day.")
    ] = None,
    context: Annotated[
        int | None, typer.Option(help="The model's context window, in tokens.")
    ] = None,
    search: Annotated[
        str | None, typer.Option(help="List the UDHR translations with this name or script.")
    ] = None,
    csv: Annotated[Path | None, typer.Option(help="Save the table as CSV.")] = None,
    figure: FigurePath = None,
    dark: Dark = False,
    pattern: Pattern = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Count the tokens that the same text needs in each language.

    The default text is the Universal Declaration of Human Rights (UDHR).
    """
    if search is not None:
        if csv or figure:
            raise InputError("--search only lists translations, so it can't save a file.")
        _list_translations(search, as_json)
        return
    if not tokenizers:
        raise InputError("Name a tokenizer, or several. For example: tokenviz languages gpt2 xlm-r")
    from tokenviz.analysis.languages import choose_texts
    from tokenviz.analysis.languages.cost import Usage, cost_columns
    from tokenviz.analysis.languages.texts import own_texts
    from tokenviz.views.spreadsheet import to_csv

    given = {"price": price, "volume": volume, "context": context}
    given = {name: value for name, value in given.items() if value is not None}
    usage = Usage(**given) if given else None  # type: ignore[arg-type]
    outputs = [(csv, LANGUAGES), *figure_outputs(figure, dark=dark)]
    check_outputs([*(file or ()), *map(Path, tokenizers)], outputs, force)
    if not file and (column or field or header is not None):
        raise InputError("--column, --header and --field describe your own text, so add --file.")
    parallel = _read_files(file, encoding, column, header, field) if file else None
    own = own_texts(parallel.texts, parallel.notes) if parallel else None
    texts = choose_texts(own, language, reference)
    comparison = _compare_with_progress(tokenizers, pattern, texts, texts.language(reference))

    frame = comparison.to_frame()
    frame = frame.assign(**cost_columns(comparison.measures, usage)) if usage else frame
    if csv:
        write_atomically(csv, to_csv(frame), LANGUAGES)
    if figure:
        with font_warnings():
            render(comparison, "figure", path=figure, dark=dark)
    if as_json:
        for note in comparison.texts.notes:
            complain(note)
        print_json([{k: _or_null(v) for k, v in row.items()} for row in frame.to_dict("records")])
        return
    _report(comparison, usage)
    for path in filter(None, (csv, figure)):
        print_text(f"Saved {path}.")


def _read_files(
    files: list[Path],
    encoding: str | None,
    columns: list[str] | None,
    header: bool | None,
    field: str | None,
) -> ParallelText:
    try:
        return read_parallel(files, encoding, columns=columns, header=header, field=field)
    except ChoiceError as error:
        flags = "--column" if len(files) == 1 and files[0].is_file() else "--column or --field"
        raise InputError(f"{error} Use {flags} to choose what is read.") from None


def _or_null(value: object) -> object:
    return None if isinstance(value, float) and math.isnan(value) else value


def _list_translations(query: str, as_json: bool) -> None:
    from tokenviz.corpora import udhr

    found = udhr.search(query)
    if as_json:
        print_json([{"key": one.key, "name": one.name, "script": one.script} for one in found])
    elif found:
        print_table(("Key", "Name", "Script"), ((one.key, one.name, one.script) for one in found))
    else:
        print_text(f"No translation's name or script contains {query!r}.")


def _compare_with_progress(
    sources: list[str], pattern: str | None, texts: "Texts", reference: str
) -> "LanguageComparison":
    from tokenviz.analysis.languages import compare
    from tokenviz.analysis.languages.counts import count_each, uncounted
    from tokenviz.analysis.languages.texts import unseen

    with progress_bar() as bar:
        task = bar.add_task("Counting", total=None)
        named: dict[str, Tokenizer] = {
            _title(one): open_among_several(one, pattern) for one in sources
        }
        fair, tokenizers = unseen(texts, named), list(named.values())
        for done in count_each(tokenizers, fair, uncounted(tokenizers, fair)):
            bar.update(task, total=1, completed=done)
    return compare(named, texts, reference)


def _title(source: str) -> str:
    if source in pretrained.CATALOGUE:
        return pretrained.CATALOGUE[source].title
    return printable_name(source)


def _report(comparison: "LanguageComparison", usage: "Usage | None") -> None:
    from tokenviz.analysis.languages.cost import cost
    from tokenviz.views.languages import tables, wording

    # Shorter than a page's headings, to fit 80 columns.
    columns = ("Tokens", "Premium", "95% interval", "Chars /token", "Bytes /token", "Part chars")
    headings = [f">{name}".replace(" ", "\n") for name in (*columns, "Chars lost")]
    for name in comparison.by_tokenizer:
        ranked = comparison.ranked(name)
        print_text(
            f"{name} on {wording.extent(comparison)} ({wording.gini_label(comparison, name)})"
        )
        print_table(("Language", *headings), map(tables.cells, ranked))
        print_text("")
        if usage:
            print_text(
                f"At a price of {usage.price:,g} per million tokens, with the text sent "
                f"{usage.volume:,.0f} times per day and a context of {usage.context:,} tokens:"
            )
            rows = (
                (one.language_name, "lost text", wording.NOTHING)
                if one.lost
                else (one.language_name, wording.bill(own := cost(one, usage)), wording.fit(own))
                for one in ranked
            )
            print_table(("Language", ">Cost per day", ">How much of the text fits"), rows)
            print_text("")
    print_text("".join(wording.headline(comparison)))
    for note in (
        *comparison.texts.notes,
        *wording.statistics_notes(comparison),
        *wording.notes(comparison),
    ):
        print_text(note)
