"""`tokenviz train`."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from tokenviz.api.run import Run
from tokenviz.api.train import Training
from tokenviz.cli import figures, saving
from tokenviz.cli.arguments import TOKENIZER_HELP, EncodingName, expand_wildcards, open_tokenizer
from tokenviz.cli.corpus import Counts, read_corpus
from tokenviz.cli.output import AsJson, complain, print_json, print_text, progress_bar
from tokenviz.cli.saving import Force
from tokenviz.core.collector import collector_paused
from tokenviz.core.errors import InputError, TokenvizError
from tokenviz.files.readers import format_titles
from tokenviz.files.saving import PAGE, RUN, TOKENIZER, OutputKind, write_atomically
from tokenviz.formats.huggingface import export
from tokenviz.text.normalizers import NORMALIZERS
from tokenviz.text.pre_tokenizers import PRE_TOKENIZERS
from tokenviz.training.algorithms import ALGORITHMS
from tokenviz.training.corpus import Corpus
from tokenviz.training.gain import has_held_out_text

_Writer = Callable[[Run, Path], None]

_SHOWN = 12  # tokens named in the summary
_FILES_HELP = (
    f"Files or folders, or - for standard input. A file can be {format_titles()}, and can be "
    "gzipped."
)


def _option(about: str, *names: str) -> Any:
    return typer.Option(*names, help=about, show_default=False)


def train(
    files: Annotated[list[Path], typer.Argument(help=_FILES_HELP, callback=expand_wildcards)],
    algorithm: Annotated[str, typer.Option(help=f"One of {', '.join(ALGORITHMS)}.")] = "bpe",
    vocab_size: Annotated[
        int | None, _option("The final number of tokens in the vocabulary. The default is 1,000.")
    ] = None,
    merges: Annotated[int | None, _option("The number of merges, instead of --vocab-size.")] = None,
    start: Annotated[
        str | None,
        _option(f"Continue this BPE tokenizer; --merges counts the new merges. {TOKENIZER_HELP}"),
    ] = None,
    out: Annotated[Path | None, _option("Save the run, with every step, to this file.")] = None,
    html: Annotated[Path | None, _option("Save a web page that replays the run offline.")] = None,
    tokenizer: Annotated[Path | None, _option("Save the result as a tokenizer.json.")] = None,
    csv: Annotated[Path | None, _option("Save a table of the steps as CSV.")] = None,
    figure: figures.FigurePath = None,
    step: Annotated[
        int | None, _option("The step for --figure (default: the last) and --html (default: 0).")
    ] = None,
    animation: figures.AnimationPath = None,
    steps: Annotated[
        str | None, _option("The steps for --animation, such as 0-20,50. By default, up to 60.")
    ] = None,
    sample: Annotated[str | None, _option("The text to colour in a page or a figure.")] = None,
    dark: figures.Dark = False,
    force: Force = False,
    base: Annotated[str | None, _option("BPE's base symbols: bytes or chars.")] = None,
    pre_tokenizer: Annotated[
        str | None, _option(f"How text is split into words: {', '.join(PRE_TOKENIZERS)}.")
    ] = None,
    pattern: Annotated[
        str | None, _option("A regular expression for one word, instead of --pre-tokenizer.")
    ] = None,
    normalize: Annotated[
        list[str] | None, _option(f"A normalizer: {', '.join(NORMALIZERS)}. Repeat for several.")
    ] = None,
    special_token: Annotated[
        list[str] | None, _option("Add a special token. Repeat for several.")
    ] = None,
    min_frequency: Annotated[
        int | None, _option("Never merge a pair that occurs fewer times than this.")
    ] = None,
    tie_break: Annotated[
        str | None, _option("Which pair wins a tie: lowest_id, first_seen or greatest_pair.")
    ] = None,
    end_of_word: Annotated[
        bool, _option("Add the symbol </w> after each word.", "--end-of-word")
    ] = False,
    attach_end_of_word: Annotated[
        bool,
        _option(
            "Attach </w> to each word's last letter, as subword-nmt does.", "--attach-end-of-word"
        ),
    ] = False,
    superbpe_after: Annotated[
        int | None, _option("SuperBPE: after this many merges, allow merges across spaces.")
    ] = None,
    score: Annotated[
        str | None, _option("How WordPiece scores a pair: likelihood, ratio or frequency.")
    ] = None,
    prune: Annotated[
        str | None, _option("How Unigram computes a token's loss: approximate or exact.")
    ] = None,
    em: Annotated[
        str | None, _option("How Unigram's EM step updates probabilities: bayesian or plain.")
    ] = None,
    byte_fallback: Annotated[
        bool | None, _option("Encode characters that were not in the corpus as bytes.")
    ] = None,
    counts: Counts = False,
    field: Annotated[
        list[str] | None,
        _option("The dataset's field or column that holds the text. Repeat for several."),
    ] = None,
    raw: Annotated[
        bool, _option("Train on the files as they are, including any JSON or HTML syntax.", "--raw")
    ] = False,
    encoding: EncodingName = None,
    as_json: AsJson = False,
) -> None:
    """Train a tokenizer on your own text, recording every step."""
    options: dict[str, Any] = {
        "vocab_size": vocab_size,
        "merges": merges,
        "base": base,
        "pre_tokenizer": pre_tokenizer,
        "pattern": pattern,
        "normalize": normalize,
        "special_tokens": special_token,
        "min_frequency": min_frequency,
        "tie_break": tie_break,
        "superbpe_after": superbpe_after,
        "score": score,
        "prune": prune,
        "em": em,
        "byte_fallback": byte_fallback,
        "end_of_word": "attached" if attach_end_of_word else end_of_word,
    }
    if (step is not None and not (figure or html)) or (steps is not None and not animation):
        raise InputError("--step needs --figure or --html, and --steps needs --animation.")
    if sample is not None and not (html or figure or animation):
        complain("--sample is not used, because it needs --html, --figure or --animation.")
    chosen = None if steps is None else figures.read_steps(steps)
    figure_output, animation_output = figures.figure_outputs(figure, animation, dark=dark)
    outputs: list[tuple[Path | None, OutputKind, _Writer]] = [
        (out, RUN, Run.save),
        (html, PAGE, partial(Run.save_html, sample=sample, step=step or 0)),
        (csv, saving.STEPS, _save_steps),
        (tokenizer, TOKENIZER, lambda run, path: export.save(run.tokenizer, path)),
        (*figure_output, partial(Run.save_figure, step=step, sample=sample, dark=dark)),
        (*animation_output, partial(Run.save_animation, steps=chosen, sample=sample, dark=dark)),
    ]
    inputs = [*files, Path(start)] if start else files
    saving.check_outputs(inputs, [(path, kind) for path, kind, _ in outputs], force)
    corpus = read_corpus(files, counts=counts, field=field, raw=raw, encoding=encoding)
    if start is not None:
        # A file that doesn't say how to split text into words takes its pattern from --pattern.
        options["start"] = open_tokenizer(start, pattern=options.pop("pattern"))
    run = _train_with_progress(corpus, algorithm, options)
    wanted = [(path, write) for path, _, write in outputs if path]
    with figures.font_warnings():
        saved = _save_each(run, wanted)
    _report(run, saved, as_json)


def _save_each(run: Run, wanted: list[tuple[Path, _Writer]]) -> list[Path]:
    """If one file can't be written, the others are still saved, because training takes time."""
    saved, problems = [], []
    for path, write in wanted:
        try:
            write(run, path)
            saved.append(path)
        except TokenvizError as error:
            problems.append(str(error))
    if problems:
        kept = [f"Saved only {', '.join(map(str, saved))}."] if saved else []
        raise InputError(" ".join(problems + kept))
    return saved


def _save_steps(run: Run, path: Path) -> None:
    from tokenviz.views.spreadsheet import to_csv

    write_atomically(path, to_csv(run.to_frame()), saving.STEPS)


@collector_paused()
def _train_with_progress(corpus: Corpus, algorithm: str, options: dict[str, Any]) -> Run:
    with progress_bar() as bar:
        task = bar.add_task("Training", total=None)
        training = Training(corpus, algorithm, **options)
        for _ in training:
            bar.update(task, total=1, completed=training.progress)
    return training.finish()


def _report(run: Run, saved: list[Path], as_json: bool) -> None:
    first, last = run.corpus_tokens[0], run.corpus_tokens[-1]
    gain = run.gain() if has_held_out_text(run) else None
    if as_json:
        print_json(
            {
                "algorithm": run.options.algorithm,
                "steps": run.steps,
                "vocab_size": run.vocab_sizes[-1],
                "stop_reason": run.stop_reason,
                "corpus_tokens_before": first,
                "corpus_tokens": last,
                "saved": list(map(str, saved)),
                **({"gain": asdict(gain)} if gain else {}),
            }
        )
        return
    sizes = run.vocab_sizes
    print_text(f"{run.algorithm.title} stopped after step {run.steps:,}: {run.stop_reason}.")
    print_text(f"The vocabulary had {sizes[0]:,} tokens at the start and has {sizes[-1]:,} now.")
    print_text(f"The corpus was {first:,} tokens long at the start and is {last:,} now.")
    if made := list(run.made_at)[:_SHOWN]:
        print_text(f"The first tokens learned: {' '.join(run.pieces[i].label for i in made)}")
    for sentence in str(gain).splitlines() if gain else ():
        print_text(sentence)
    if saved:
        print_text(f"Saved {', '.join(map(str, saved))}.")
    else:
        print_text("Nothing was saved. To keep the run, add --out run.json or --html replay.html.")
