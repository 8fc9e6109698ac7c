"""The one way that pages choose tokenizers: trained here, from the catalogue or Hub, or uploaded.

Loading gives the tokenizer that was named or the reason why not, and never another tokenizer.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Self

from msgspec import Meta

from tokenviz import pretrained
from tokenviz.api.run import Run
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core import limits
from tokenviz.core.errors import TokenvizError
from tokenviz.pages.shared import mix_tokenizers
from tokenviz.pages.shared import recipe as recipes
from tokenviz.pages.shared.blocks import (
    Block,
    Change,
    NoResultError,
    Note,
    Problem,
    Row,
    error_blocks,
)
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.shared.controls import Button, Choice, Choices, Slider, typeable
from tokenviz.pages.shared.host import Host, is_offered
from tokenviz.pages.shared.named import load_named
from tokenviz.pages.shared.recipe import STORY, NoCorpusError, Recipe, Trained
from tokenviz.pages.shared.state import Given, nested
from tokenviz.pages.shared.tokenizer_files import read_upload, upload_controls

TRAINED, UPLOAD = "trained", "upload"
MOST = 8
# Small runs that need no network, so that there is always something to compare.
STORIES = {f"story-{name.lower()}": name for name in ("BPE", "Unigram", "WordPiece")}

Key = Annotated[str, Meta(min_length=1, max_length=200)]
_Keys = Annotated[tuple[Key, ...], Meta(max_length=MOST)]

_HELP = "Choose the tokenizer that you trained, one from the catalogue, or your own files."
_HUB_HELP = (
    "You can also type the name of a model on the Hugging Face Hub, such as google/mt5-small."
)


@dataclass(frozen=True, kw_only=True)
class Selection:
    """The chosen tokenizers. If "Trained here" is among them, also its training and its step."""

    tokenizers: _Keys
    at: Annotated[int, Meta(ge=0)] | None = None  # None means after the last step
    pattern: str = ""  # for uploaded files that don't say how to split text into words
    recipe: Recipe | None = field(default=None, metadata=nested())

    @classmethod
    def resolve(
        cls, given: Given, defaults: Sequence[str], *, most: int = MOST, steps: bool = True
    ) -> Self:
        """`most=1` is for a page that shows one tokenizer."""
        keys = list(given.get("tokenizers", _Keys, defaults))
        if given.is_newest("tokenizer", "tokenizers"):  # chosen on a page that shows only one
            keys.insert(0, given.get("tokenizer", Key, TRAINED))
        if most == 1:
            keys += defaults
        chosen = tuple(dict.fromkeys(keys))[:most]
        pattern = given.get("pattern", str, "") if UPLOAD in chosen else ""
        if TRAINED not in chosen:
            return cls(tokenizers=chosen, pattern=pattern)
        selection = given.record(cls, tokenizers=chosen, recipe=Recipe.resolve(given))
        at = selection.at if steps else None
        return replace(selection, tokenizers=chosen, at=at, pattern=pattern)


@dataclass(frozen=True)
class Picked:
    key: str  # as in the URL
    title: str  # may hold the user's text
    digest: str  # the key of anything cached about it
    tokenizer: Tokenizer
    trained: Trained | None = None


def downloaded(host: Host, *keys: str) -> list[str]:
    """Those of these catalogue entries that need no network, for a page's default."""
    return [key for key in keys if host.is_downloaded(key)]


def title_of(key: str) -> str:
    if key in pretrained.CATALOGUE:
        return pretrained.CATALOGUE[key].title
    if key in STORIES:
        return f"{STORIES[key]} of the short story"
    return {TRAINED: "Trained here", UPLOAD: "Upload a file", **mix_tokenizers.TITLES}.get(key, key)


def options(chosen: Sequence[str]) -> dict[str, str]:
    built_in = [*STORIES, *mix_tokenizers.TITLES]
    uploads = [] if limits.is_public() else [UPLOAD]
    keys = [TRAINED, *filter(is_offered, pretrained.CATALOGUE), *built_in, *uploads, *chosen]
    labels = {key: entry.label for key, entry in pretrained.CATALOGUE.items()}
    return {key: labels.get(key) or title_of(key) for key in keys}


def typing_a_name() -> dict[str, Any]:
    """A chooser's keywords that let the user type a Hub name, except on a public server."""
    return {} if limits.is_public() else typeable(_HELP, _HUB_HELP)


def one_chooser(selection: Selection, label: str = "Tokenizer") -> Choice:
    keys = selection.tokenizers
    return Choice("tokenizer", label, keys[0], options(keys), **typing_a_name())


def many_chooser(selection: Selection, label: str = "Tokenizers") -> Choices:
    keys = selection.tokenizers
    return Choices("tokenizers", label, keys, options(keys), most=MOST, **typing_a_name())


def pick(
    key: str,
    host: Host,
    recipe: Recipe | None = None,
    at: int | None = None,
    place: str = "",
    pattern: str = "",
) -> Picked:
    """The tokenizer with this key. `place` tells apart two uploads on one page."""
    if key == TRAINED:
        assert recipe is not None
        return at_step(_trained_here(recipe, host), at)
    if key in STORIES:
        story = recipes.example_run(STORY, STORIES[key].lower())
        return Picked(key, title_of(key), story.digest, story.run.tokenizer, story)
    if key in mix_tokenizers.TITLES:
        mix = mix_tokenizers.training(key)
        return Picked(key, title_of(key), mix.digest, mix.run.tokenizer, mix)
    if key == UPLOAD:
        return Picked(UPLOAD, *read_upload(host, pattern, place))
    tokenizer = load_named(key, host)
    commit = host.versions[key].commit if key in host.versions else ""
    run = tokenizer.origin.run if tokenizer.origin else None  # a notebook's tokenizer may have one
    trained = recipes.own_run(run) if isinstance(run, Run) else None
    return Picked(key, tokenizer.name, f"named:{key}{commit}", tokenizer, trained)


def pick_all(
    selection: Selection, host: Host, *, steps: bool = True
) -> tuple[list[Picked], list[Block]]:
    """The chosen tokenizers that could be loaded, and the blocks to show under the chooser.

    Those blocks are the uploader, the step slider, warnings, and why any tokenizer is missing.
    """
    picked: list[Picked] = []
    blocks: list[Block] = []
    for key in selection.tokenizers:
        if key == UPLOAD:
            blocks += upload_controls(host, selection.pattern)
        try:
            one = pick(key, host, selection.recipe, selection.at, pattern=selection.pattern)
        except TokenvizError as error:
            blocks += error_blocks(error)
            continue
        picked.append(one)
        blocks += _warnings(one)
        if steps and key == TRAINED:
            blocks += _step_slider(one, selection.at)
    if not selection.tokenizers:
        blocks.append(Note("Choose at least one tokenizer."))
    return picked, blocks


def pick_one(selection: Selection, host: Host) -> Picked:
    """The tokenizer of a page that shows only one. Put `notices` under its chooser."""
    key = selection.tokenizers[0]
    return pick(key, host, selection.recipe, selection.at, pattern=selection.pattern)


def notices(key: str, host: Host, pattern: str = "", place: str = "") -> Iterator[Block]:
    """What belongs under a chooser: the uploader with its Pattern, and the tokenizer's warnings."""
    if key == UPLOAD:
        yield from upload_controls(host, pattern, place)
    if key != TRAINED:
        with suppress(TokenvizError):  # the page shows the error in place of its result
            yield from _warnings(pick(key, host, place=place, pattern=pattern))


def _warnings(picked: Picked) -> Iterator[Block]:
    for note in picked.tokenizer.notes:
        yield Note(f"A warning about {picked.title}: {note}")


def _trained_here(recipe: Recipe, host: Host) -> Trained:
    try:
        # Ask for exactly the job that Train asks for, so that changing page doesn't train again.
        return recipes.trained(recipe, host, for_replay=True)
    except NoCorpusError as error:
        message = f"There is no tokenizer “Trained here” yet. {error}"
        choices = [
            Button("open-train", "Open Train", Change(recipes.OWN_TRAINING, page="train")),
            Button("use-story", "Train on the short story instead", recipes.choose_corpus(STORY)),
        ]
        raise NoResultError(message, Problem(message), Row(choices)) from None


def at_step(trained: Trained, step: int | None) -> Picked:
    """The tokenizer trained here, as it was after this step. None means after the last."""
    run = trained.run
    if step is None or step >= run.steps:
        return Picked(TRAINED, run.tokenizer.name, trained.digest, run.tokenizer, trained)
    digest = f"{trained.digest}@{step}"
    tokenizer = cached(("at", digest), lambda: run.at(step))
    return Picked(TRAINED, f"{tokenizer.name}, step {step:,}", digest, tokenizer, trained)


def _step_slider(picked: Picked, step: int | None) -> Iterator[Block]:
    assert picked.trained
    last = picked.trained.run.steps
    if step is not None and step > last:
        yield Note(f"This training has no step {step:,}, so its last step, {last:,}, is shown.")
    if last:
        yield Slider(
            "at",
            "After step",
            last if step is None else min(step, last),
            0,
            last,
            help="Use the tokenizer trained here as it was after this many steps.",
            on_change=lambda chosen: Change({"at": None if chosen == last else chosen}),
        )
