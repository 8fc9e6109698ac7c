"""What the user asked to train, and the run that comes of it. Every page shares this."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, Self

from msgspec import Meta

from tokenviz.api.read import parse_run
from tokenviz.api.run import Run
from tokenviz.core.errors import InputError, TokenvizError
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.models.encoder import Encoder
from tokenviz.pages.shared import sources, tasks
from tokenviz.pages.shared.blocks import Change, NoResultError, Note, Problem
from tokenviz.pages.shared.cache import cached, digest_of, identity_of
from tokenviz.pages.shared.controls import Button
from tokenviz.pages.shared.host import Files, Host
from tokenviz.pages.shared.named import load_named
from tokenviz.pages.shared.option_labels import labelled_errors
from tokenviz.pages.shared.saved_run import sample_in
from tokenviz.pages.shared.sources import MIXES, TITLES, CorpusSource
from tokenviz.pages.shared.state import Given
from tokenviz.training.choices import Action, Choice
from tokenviz.training.continued.start import DEFAULT_MERGES, checked_start
from tokenviz.training.options import AlgorithmName, Options, resolve

STORY = "fable"
MOST_LANGUAGES = 16
# These choices make Train show the user's own training, and not a built-in run or the checker.
OWN_TRAINING: Mapping[str, object] = {"story": None, "check": None, "replay": None}

CorpusKey: Any = Literal[tuple(TITLES)]
Alpha = Annotated[float, Meta(ge=0, le=1)]
Decision = tuple[int, Action, tuple[int, ...]]  # the first three fields of a `Choice`

_QUICK = 10_000  # characters; a corpus this small trains sooner than a process starts
_QUICK_STEPS = 2_000
_Weight = Annotated[float, Meta(ge=0.01, le=1000)]
_Weights = Annotated[dict[str, _Weight], Meta(max_length=MOST_LANGUAGES)]
_Question = Annotated[str, Meta(pattern=r"\A(bpe|unigram|wordpiece)-[0-9]{1,20}\Z")]
_FIRST_QUESTION = "bpe-0"
_MISSING = {
    "text": "The corpus is set to your own text, but you haven't pasted any yet.",
    "files": "The corpus is set to your own files, but you haven't uploaded any in this visit.",
    "run": "The corpus is set to a saved run, but you haven't uploaded one in this visit.",
}


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The choices behind one training. Those that its corpus doesn't use keep their defaults."""

    corpus: CorpusKey = STORY
    algorithm: AlgorithmName = "bpe"
    start_from: Annotated[str, Meta(max_length=200)] = ""  # a real tokenizer to continue
    options: dict[str, Any] = field(default_factory=dict)  # changes to what suits the corpus
    pasted: str = ""
    question: _Question = _FIRST_QUESTION  # which practice words: an algorithm and a seed
    weights: _Weights = field(default_factory=dict)
    alpha: Alpha = 1.0
    encoding: str = ""
    counts: bool = False
    raw: bool = False  # train on the files exactly as they are, with their syntax
    field: str = ""  # the field of a dataset that holds its text
    choices: tuple[Decision, ...] = ()  # the steps that the user decided, which make a fork

    @classmethod
    def resolve(cls, given: Given) -> Self:
        return given.record(cls).without_unused()

    def without_unused(self) -> Self:
        """So that a link never carries a pasted text that isn't on the screen."""
        recipe = self if self.corpus == "text" else replace(self, pasted="")
        if self.corpus == "run":
            recipe = replace(recipe, start_from="")
        if self.corpus != sources.PRACTICE:
            recipe = replace(recipe, question=_FIRST_QUESTION)
        if self.corpus not in MIXES:
            recipe = replace(recipe, weights={}, alpha=1.0)
        if self.corpus != "files":
            recipe = replace(recipe, encoding="", counts=False, raw=False, field="")
        if self.counts or self.raw:
            recipe = replace(recipe, field="", raw=recipe.raw and not self.counts)
        return recipe


@dataclass(frozen=True)
class Trained:
    """A finished run. Use `digest` as the key of anything cached about it."""

    digest: str
    run: Run
    source: CorpusSource | None = None  # None for an uploaded run
    frames: bytes | None = None  # the player's data for `sample`, if a worker has made it
    saved_sample: str | None = None  # from an uploaded run's file
    start_from: str = ""  # as in the recipe
    original: "Trained | None" = None  # the run without the recipe's `choices`, if it has any

    @property
    def sample(self) -> str | None:
        return self.source.sample if self.source else self.saved_sample


def retrain(values: Mapping[str, object], prefix: str = "") -> Change:
    """Change these fields of the recipe. A step of the old training means nothing in the new."""
    positions = ["step", "piece"] if prefix else ["step", "piece", "at"]
    changed = {prefix + name: value for name, value in values.items()}
    return Change(changed | dict.fromkeys([*positions, f"{prefix}choices"]))


def choose_corpus(corpus: str, prefix: str = "") -> Change:
    """The options that suited the last corpus seldom suit the next, so they are reset."""
    values = {"corpus": corpus, "options": None, "weights": None, "alpha": None}
    if corpus == sources.PARITY:  # its title names the algorithm
        values |= {"algorithm": "bpe", "start_from": None}
    return retrain(values, prefix)


def choose_algorithm(algorithm: str, prefix: str = "") -> Change:
    return retrain({"algorithm": algorithm, "options": None, "start_from": None}, prefix)


def source_of(recipe: Recipe, host: Host, prefix: str = "") -> CorpusSource:
    """The recipe's corpus. Uploads are in the host, under `prefix` and the corpus's key."""
    if recipe.corpus in EXAMPLES:
        return sources.from_example(recipe.corpus)
    if recipe.corpus == sources.PRACTICE:
        return sources.from_question(recipe.question)
    if recipe.corpus in MIXES:
        weights = recipe.weights or dict(MIXES[recipe.corpus][1])
        return sources.from_mix(recipe.corpus, weights, recipe.alpha)
    if recipe.corpus == "text" and recipe.pasted:
        return cached(("pasted", recipe.pasted), lambda: sources.from_text(recipe.pasted))
    if recipe.corpus == "files" and (files := host.files.get(f"{prefix}files")):
        return source_in(files, recipe)
    raise NoCorpusError(_MISSING[recipe.corpus], Note(_MISSING[recipe.corpus]))


def source_in(files: Files, recipe: Recipe) -> CorpusSource:
    """The corpus in these files, when they are read as the recipe says."""
    contents = [(file.name, file.data) for file in files]
    reading = recipe.encoding or None, recipe.counts, recipe.field or None, recipe.raw
    return cached(
        ("files", *(file.digest for file in files), reading),
        lambda: sources.from_files(contents, *reading),
    )


class NoCorpusError(NoResultError):
    """The recipe calls for the user's own text or file, and they haven't given it yet."""


def options_of(recipe: Recipe, source: CorpusSource) -> dict[str, Any]:
    """Keywords for `train`: those that suit the corpus, with the user's changes."""
    suited = dict(source.options[recipe.algorithm])
    if recipe.start_from:  # its rules replace those that suit the corpus
        suited = {"merges": suited.get("merges", DEFAULT_MERGES)}
    if any(recipe.options.get(size) is not None for size in ("merges", "vocab_size")):
        suited.pop("merges", None)  # each of the two sizes decides the other
        suited.pop("vocab_size", None)
    return suited | recipe.options


def trained(
    recipe: Recipe, host: Host, prefix: str = "", slot: str = "", *, for_replay: bool = False
) -> Trained:
    """The run that the recipe asks for, and never another. Raises if there is none yet.

    With `for_replay`, a long training's worker also makes the player's frames.
    """
    slot = slot or f"{prefix}run"
    original = _by_the_rule(recipe, host, prefix, slot, for_replay)
    if recipe.choices:
        return _forked(original, recipe.choices, host, f"{slot}-fork")
    host.forget(f"{slot}-fork")
    return original


def _forked(original: Trained, decisions: tuple[Decision, ...], host: Host, slot: str) -> Trained:
    run, digest = original.run, digest_of(original.digest, decisions)
    is_slow = run.options.prune == "exact" and run.steps > _QUICK_STEPS // 10
    quick = sum(map(len, run.words)) <= _QUICK and run.steps <= _QUICK_STEPS and not is_slow
    arguments = replace(run), [Choice(*decision) for decision in decisions]  # with no caches
    try:
        fork = host.work(
            slot, digest, "Training with your choice", tasks.fork, *arguments, quick=quick
        )
    except InputError as error:
        back = Button("undo-choices", "Train without the choices", Change({"choices": None}))
        raise NoResultError(str(error), Problem(str(error)), back) from None
    return replace(original, digest=digest, run=fork, frames=None, original=original)


def _by_the_rule(recipe: Recipe, host: Host, prefix: str, slot: str, for_replay: bool) -> Trained:
    if recipe.corpus == "run" and (own := host.runs.get(f"{prefix}run")):
        return own_run(own)
    if recipe.corpus == "run" and (files := host.files.get(f"{prefix}run")):
        host.forget(slot)
        return run_in(files)
    try:
        source = source_of(recipe, host, prefix)
    except TokenvizError:
        host.forget(slot)  # its corpus is gone, so a training that is under way isn't wanted
        raise
    options = options_of(recipe, source)
    return train_source(
        host,
        slot,
        source,
        recipe.algorithm,
        options,
        for_replay=for_replay,
        start_from=recipe.start_from,
    )


def run_in(files: Files) -> Trained:
    file = files[0]
    return cached(
        ("run", file.digest),
        lambda: Trained(file.digest, parse_run(file.data, file.name), saved_sample=sample_in(file)),
    )


def own_run(run: Run) -> Trained:
    """A run that was made outside the pages, as in a notebook."""
    return Trained(identity_of(run), run)


def example_run(key: str, algorithm: str) -> Trained:
    """A small example with its own settings."""
    return trained(Recipe(corpus=key, algorithm=algorithm), Host())  # type: ignore[arg-type]


def train_source(
    host: Host,
    slot: str,
    source: CorpusSource,
    algorithm: str,
    options: dict[str, Any],
    *,
    for_replay: bool = False,
    start_from: str = "",
) -> Trained:
    if options.keys() & {"corpus", "algorithm"}:
        raise InputError("The options in this link aren't valid. Choose the corpus again.")
    start = _start(start_from, host, slot) if start_from else None
    with labelled_errors():
        resolved = resolve(algorithm, options, start)
    digest = digest_of(source.digest, resolved, start_from)
    if start:
        options = options | {"start": replace(start)}  # a copy, whose caches nobody is changing
    is_slow = resolved.pattern or (resolved.prune == "exact" and source.size > 100)
    quick = source.size <= _QUICK and not is_slow
    if quick and for_replay:
        quick = _is_quick_to_replay(source, resolved)
    arguments = source.corpus, algorithm, options
    if for_replay and not quick:
        work, sample = tasks.train_for_replay, source.sample
        run, frames = host.work(
            slot, f"{digest}+", "Training", work, *arguments, sample, quick=False
        )
        return Trained(digest, run, source, frames, start_from=start_from)
    run = host.work(slot, digest, "Training", tasks.train, *arguments, quick=quick)
    return Trained(digest, run, source, start_from=start_from)


def _start(name: str, host: Host, slot: str) -> Encoder:
    try:
        tokenizer = load_named(name, host)
        return cached(("start", name), lambda: checked_start(tokenizer))
    except TokenvizError:
        host.forget(slot)
        raise


def _is_quick_to_replay(source: CorpusSource, options: Options) -> bool:
    """The player's frames cost more than the training. They grow with the bytes and the steps."""
    size = len(source.corpus.encode()) if isinstance(source.corpus, str) else source.size
    return size <= _QUICK and (options.merges or options.vocab_size or 0) <= _QUICK_STEPS
