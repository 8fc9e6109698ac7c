"""Check my merges: a student's merges against a convention, above that convention's replay."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from tokenviz.analysis.homework import PRESETS, MergeCheck, MergesFile, checking, comparing
from tokenviz.analysis.homework.evidence import piece_of
from tokenviz.analysis.homework.student_merges import readings_of
from tokenviz.core import limits
from tokenviz.core.errors import InputError, TokenvizError
from tokenviz.pages.shared import recipe as recipes
from tokenviz.pages.shared.blocks import (
    Block,
    Change,
    Columns,
    Group,
    NoResultError,
    Note,
    Row,
    View,
)
from tokenviz.pages.shared.cache import digest_of
from tokenviz.pages.shared.controls import Button, Choice, Upload
from tokenviz.pages.shared.host import Files, Host
from tokenviz.pages.shared.player import Player, frames_of
from tokenviz.pages.shared.sources import MIXES, TITLES, CorpusSource
from tokenviz.pages.train import inputs
from tokenviz.pages.train.lane import Lane, check_lane
from tokenviz.pages.train.state import TrainState
from tokenviz.training.events import Merge
from tokenviz.training.trace import Trace
from tokenviz.views import homework
from tokenviz.views.replay.texts import default_sample

OPEN = Button("check-merges", "Check my merges", Change({"check": "cs336"}))
CLOSE = Button("own-training", "Back to your training", Change({"check": None}))
ABOUT = "Find the first step at which your own BPE merges differ from a convention, and why."

_UPLOAD = "merges"
_CHECK_SLOT, _CAUSE_SLOT, _REPLAY_SLOT = "merges-check", "merges-cause", "merges-replay"
_NOT_TEXTS = {*MIXES, "run"}
_QUICK = 5_000  # characters
_MERGES_WITH_NO_UPLOAD = 50
_NEEDS_UPLOAD = "Choose the corpus that your program trained on, and upload the merges it learned."


def screen(state: TrainState, host: Host) -> Iterator[Block]:
    like = state.check
    lane = check_lane(state, host)
    yield Group(_controls(like, lane))
    if lane.recipe.corpus in _NOT_TEXTS:
        raise InputError("Merges can't be checked on a language mix or a saved run. Choose a text.")
    source = lane.source()
    check, progress = _check(source, like, host)
    verdict: Block = Note(_NEEDS_UPLOAD)
    if check is not None:
        verdict = View("merges-verdict", homework.check_html(check), homework.STYLES)
    yield Group([verdict, *progress])
    yield from _replay(like, source, check, host)


def forget(host: Host) -> None:
    """Cancel any work for a check that is no longer on the screen."""
    host.forget(_CHECK_SLOT)
    host.forget(_CAUSE_SLOT)
    host.forget(_REPLAY_SLOT)


def _controls(like: str, lane: Lane) -> Iterator[Block]:
    corpus = lane.recipe.corpus
    corpora = {key: title for key, title in TITLES.items() if key not in _NOT_TEXTS - {corpus}}
    choose = partial(recipes.choose_corpus, prefix=lane.prefix)
    choices = [
        Choice(f"{lane.prefix}corpus", "Corpus", corpus, corpora, width=280, on_change=choose),
        Choice(
            "check",
            "Convention",
            like,
            {name: preset.title for name, preset in PRESETS.items()},
            width=280,
        ),
    ]
    upload = Upload(
        _UPLOAD,
        "Your merges",
        partial(_read_merges, like=like),
        help="A merges.txt, a minbpe .model, subword-nmt's codes, a tokenizer.json, or a printed "
        "Python list or dictionary. The file is read as data, and no code is run.",
        most_bytes=limits.APP_CORPUS.most,
    )
    yield Columns([Group([Row(choices), Note(PRESETS[like].summary)]), upload], [1, 1])
    if corpus not in _NOT_TEXTS:
        yield from inputs.corpus_input(lane)
    with suppress(TokenvizError):  # the check meets the same error, and shows it
        yield from map(Note, lane.source().notes if corpus not in _NOT_TEXTS else ())


def _read_merges(files: Files, like: str) -> None:
    special_count = len(PRESETS[like].options.get("special_tokens", ()))
    next(readings_of(MergesFile(files[0].name, files[0].data), special_count), None)


def _check(
    source: CorpusSource, like: str, host: Host
) -> tuple[MergeCheck | None, Sequence[Block]]:
    """The verdict comes first. While its cause is being searched for, the progress comes too."""
    if not (files := host.files.get(_UPLOAD)):
        host.forget(_CHECK_SLOT)
        host.forget(_CAUSE_SLOT)
        return None, ()
    digest = digest_of("check", source.digest, files[0].digest, like)
    # As a list, a pasted text is never mistaken for the name of a file.
    corpus = [source.corpus] if isinstance(source.corpus, str) else source.corpus
    arguments = corpus, MergesFile(files[0].name, files[0].data), like
    quick = source.size <= _QUICK and len(files[0].data) <= _QUICK
    doing = "Checking your merges"
    check = host.work(_CHECK_SLOT, digest, doing, comparing, *arguments, quick=quick)
    if check.is_complete:
        host.forget(_CAUSE_SLOT)
        return check, ()
    digest, doing = digest_of(digest, "cause"), "Searching for the cause"
    try:
        return host.work(_CAUSE_SLOT, digest, doing, checking, *arguments, quick=quick), ()
    except NoResultError as unfinished:
        return check, unfinished.blocks


def _replay(
    like: str, source: CorpusSource, check: MergeCheck | None, host: Host
) -> Iterator[Block]:
    """The convention's own training, opened at the step that differs."""
    merges = _MERGES_WITH_NO_UPLOAD if check is None else check.checked
    options = {**PRESETS[like].options, "merges": merges}
    trained = recipes.train_source(host, _REPLAY_SLOT, source, "bpe", options, for_replay=True)
    run = trained.run
    step = 0 if check is None else min(check.step or 0, run.steps)
    about = f"The replay shows the merges that {PRESETS[like].title} expects."
    if check is not None and not _replays_exactly(check, run):
        about = (
            "The replay only approximates this convention, which treats tabs, unusual spaces and "
            "“<unk>” as ordinary characters. The verdict above is exact."
        )
    yield Note(f"{about} It opens at step {step:,}." if step else about)
    frames = frames_of(trained, source.sample or default_sample(run), host)
    # A new digest mounts a new player, so that every new verdict opens at its own step.
    frames = frames._replace(digest=digest_of(frames.digest, step))
    yield Player("merges-player", frames, step=step, options={"keys": "page"})


def _replays_exactly(check: MergeCheck, run: Trace) -> bool:
    """Whether the replay's merge at the step that differs is the verdict's, with the same count."""
    if not (check.step and check.expected):
        return True
    if check.step > run.steps or not isinstance(event := run.events[check.step - 1], Merge):
        return False
    left, right, count, *_ = event.winner
    expected = *map(piece_of, check.expected.pair), check.expected.count
    return (run.pieces[left], run.pieces[right], count) == expected
