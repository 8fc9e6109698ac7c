"""`tokenviz check`: check a student's BPE merges, for the student or for a grader."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tokenviz.analysis.homework import PRESETS, Assignment, MergesFile
from tokenviz.cli import marks
from tokenviz.cli.arguments import EncodingName, file_bytes
from tokenviz.cli.output import AsJson, complain, print_json, print_text
from tokenviz.cli.saving import Force, check_outputs
from tokenviz.core.collector import collector_paused
from tokenviz.core.errors import InputError
from tokenviz.core.work import finish
from tokenviz.corpora.documents import parse_documents
from tokenviz.corpora.word_counts import parse_count_files
from tokenviz.text.normalizers import NORMALIZERS
from tokenviz.text.pre_tokenizers import PRE_TOKENIZERS
from tokenviz.training.corpus import Corpus

_WORD_ENDS: dict[str | None, object] = {
    None: None,
    "none": False,
    "separate": True,
    "attached": "attached",
}


def _override(about: str, *names: str) -> Any:
    panel = "Changes to the convention"
    return typer.Option(*names, help=about, show_default=False, rich_help_panel=panel)


def check(
    corpus: Annotated[
        Path, typer.Argument(help="The text file that you trained on, or - for standard input.")
    ],
    merges: Annotated[
        Path,
        typer.Argument(
            help="Your merges: a merges.txt, a minbpe .model, codes or JSON. "
            "To mark a class, give a folder of such files."
        ),
    ],
    like: Annotated[str, typer.Option(help=f"The convention: {', '.join(PRESETS)}.")] = "cs336",
    vocab_size: Annotated[
        int | None, typer.Option(help="Also check that the merges fill a vocabulary of this size.")
    ] = None,
    counts: Annotated[
        bool, typer.Option("--counts", help="Read the corpus as a table of word counts.")
    ] = False,
    encoding: EncodingName = None,
    as_json: AsJson = False,
    csv: Annotated[Path | None, typer.Option(help="Save one row for each submission.")] = None,
    force: Force = False,
    base: Annotated[str | None, _override("What BPE starts from: bytes or chars.")] = None,
    pre_tokenizer: Annotated[
        str | None, _override(f"How text is split into words: {', '.join(PRE_TOKENIZERS)}.")
    ] = None,
    pattern: Annotated[str | None, _override("A regular expression for one word.")] = None,
    normalize: Annotated[
        list[str] | None, _override(f"A normalizer: {', '.join(NORMALIZERS)}.")
    ] = None,
    special_token: Annotated[
        list[str] | None, _override("A special token. Repeat for several, or give '' for none.")
    ] = None,
    tie_break: Annotated[
        str | None, _override("Which pair wins a tie: lowest_id, first_seen or greatest_pair.")
    ] = None,
    end_of_word: Annotated[
        str | None, _override("The </w> marker: none, separate or attached.")
    ] = None,
    min_frequency: Annotated[
        int | None, _override("The lowest count that a merged pair may have.")
    ] = None,
    by_line: Annotated[
        bool, _override("Treat each line of the corpus as a document of its own.", "--by-line")
    ] = False,
) -> None:
    """Check BPE merges. The exit status is 0 if they all match, and 1 if any differ."""
    if end_of_word not in _WORD_ENDS:
        raise InputError(f"--end-of-word must be none, separate or attached, not {end_of_word!r}.")
    if str(corpus) == str(merges) == "-":
        raise InputError("Only one of the corpus and the merges can come from standard input.")
    if csv and str(merges) == "-":
        raise InputError("--csv needs a file or a folder of merges, not standard input.")
    check_outputs([corpus, merges], [(csv, marks.MARKS)], force)
    corpus_data, corpus_name = file_bytes(corpus)
    assignment = Assignment(
        _read_corpus(corpus_name, corpus_data, counts, encoding),
        like,
        had_windows_line_endings=b"\r\n" in corpus_data and not counts,
        vocab_size=vocab_size,
        by_line=by_line or None,
        base=base,
        pre_tokenizer=pre_tokenizer,
        pattern=pattern,
        normalize=normalize,
        special_tokens=special_token and [token for token in special_token if token],
        tie_break=tie_break,
        end_of_word=_WORD_ENDS[end_of_word],
        min_frequency=min_frequency,
    )
    if csv or merges.is_dir():
        rows = marks.mark_all(assignment, merges, corpus)
        marks.report(rows, csv, as_json)
        if vocab_size is None and len({row.merges for row in rows if row.merges}) > 1:
            complain("The lists have different lengths. Add --vocab-size to check the length too.")
        ok = all(row.result == "matches" for row in rows)
    else:
        ok = _check_one(assignment, merges, as_json)
    if not ok:
        raise typer.Exit(1)


@collector_paused()
def _check_one(assignment: Assignment, merges: Path, as_json: bool) -> bool:
    data, name = file_bytes(merges)
    result = assignment.compare(MergesFile(name, data))
    first_lines = "" if as_json or result.ok else f"{result.headline}\n{result.difference}\n"
    if first_lines:  # the search for the cause takes longer
        print_text(first_lines.removesuffix("\n"))
    result = finish(assignment.diagnosing(result))
    if as_json:
        print_json(result.to_dict())
    else:
        print_text(str(result).removeprefix(first_lines))
    return result.ok


def _read_corpus(name: str, data: bytes, as_counts: bool, encoding: str | None) -> Corpus:
    """A student's program reads the file as it is, so any JSON or HTML syntax is kept."""
    corpus: Corpus
    if as_counts:
        table = parse_count_files([(name, data)], encoding=encoding)
        corpus, notes = table.counts, table.notes
    else:
        documents = parse_documents([(name, data)], raw=True, encoding=encoding)
        corpus, notes = documents.texts, documents.notes
    for note in notes:
        complain(note)
    return corpus
