"""The replay player as a block. Stepping happens in the browser, with no call back to Python."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, NamedTuple

from tokenviz.api.run import Run
from tokenviz.pages.shared import tasks
from tokenviz.pages.shared.blocks import Block, Change
from tokenviz.pages.shared.cache import cached, digest_of
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.recipe import Trained
from tokenviz.views import replay
from tokenviz.views.replay.texts import default_sample

_SLOT = "frames"

# The effort of making frames is counted in training steps. A step takes about 0.1 ms.
_QUICK_EFFORT = 6_000
_PIECES_PER_STEP = 4
_LANGUAGES_EFFORT = 3_000  # for following each language's held-out text through the run


class Frames(NamedTuple):
    """What the player draws. A host mounts a new player only when the digest changes."""

    digest: str
    data: bytes
    run: Run | None = (
        None  # for the workings that a click asks for; two runs side by side have none
    )


class ClickedToken(NamedTuple):
    """The token is `sample[start:end]`, as the sample is split at this step."""

    step: int
    start: int
    end: int
    lane: int = 0  # 1 for the second of two runs, whose own step `step` then is


@dataclass(frozen=True)
class Player(Block):
    """With `in_url`, the host keeps the URL's `step`, `piece` and `predict` up to date.

    The page's state must then have those three fields, marked CHANGED_IN_BROWSER.
    """

    key: str
    frames: Frames = field(repr=False)
    _: KW_ONLY
    step: int | None = None  # None opens one run at step 0, and two runs where they first differ
    piece: int | None = None  # the open Unigram piece, as its index in `run.pieces`
    predict: bool = False
    in_url: bool = False
    options: Mapping[str, Any] = field(default_factory=dict)  # for `mount`; see docs/player.md
    on_token: Callable[[ClickedToken], Change] | None = None
    # Takes a step, and the indexes of the candidate that the user wants to decide it with.
    on_choose: Callable[[int, tuple[int, ...]], Change] | None = None
    on_new_words: Callable[[], Change] | None = None  # for the prediction game


def frames_of(trained: Trained, sample: str | None, host: Host) -> Frames:
    run, digest = trained.run, digest_of(trained.digest, sample)
    if trained.frames and sample == (trained.sample or default_sample(run)):
        host.forget(_SLOT)
        return Frames(digest, trained.frames, run)
    inherited = run.start.tokenizer.vocab_size if run.start.tokenizer else 0  # few are drawn
    effort = _effort(run, len(run.pieces) - inherited)
    return _frames(host, digest, effort, replay.replay_data, [run], sample)._replace(run=run)


def pair_frames(
    first: Trained, second: Trained, sample: str | None, names: tuple[str, str], host: Host
) -> Frames:
    digest = digest_of(first.digest, second.digest, sample, names)
    runs = [first.run, second.run]
    effort = sum(_effort(run, len(run.pieces)) for run in runs)
    return _frames(host, digest, effort, replay.pair_data, runs, sample, names)


def _effort(run: Run, pieces: int) -> int:
    languages = _LANGUAGES_EFFORT if run.languages else 0
    return run.steps + pieces // _PIECES_PER_STEP + languages


def _frames(
    host: Host, digest: str, effort: int, make: Callable[..., bytes], runs: list[Run], *more: object
) -> Frames:
    """The result of `make(*runs, *more)`, as long work if it would delay other users."""
    if effort <= _QUICK_EFFORT:
        host.forget(_SLOT)
        if digest in host.frames_in_browser:
            return Frames(digest, b"")
        return Frames(digest, cached(("frames", digest), lambda: make(*runs, *more)))
    copies = map(replace, runs)  # so that their caches aren't sent to the worker
    job = _SLOT, f"frames:{digest}", "Preparing the replay"
    return Frames(digest, host.work(*job, tasks.call, make, *copies, *more, quick=False))
