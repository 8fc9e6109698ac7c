"""Where a lesson's results come from: the model on this computer, or else the recording."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from tokenviz.core import limits
from tokenviz.core.prose import listed
from tokenviz.core.tokens import Token
from tokenviz.effects import loading, recorded
from tokenviz.effects.model import LanguageModel
from tokenviz.files.text import check_text
from tokenviz.pages.effects.state import EffectsState
from tokenviz.pages.shared import tokenizers
from tokenviz.pages.shared.blocks import Block, Change, NoResultError, Note
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.shared.controls import Button
from tokenviz.pages.shared.host import Host

T = TypeVar("T")

MODEL = recorded.MODEL
RELEASE = loading.MODELS[MODEL]


def has_weights(host: Host) -> bool:
    return host.has_downloads and host.is_downloaded(MODEL) and loading.is_downloaded(MODEL)


def shared_model() -> LanguageModel:
    """The one copy of the model that every user of this server shares."""
    return cached(("model", MODEL), lambda: loading.load_model(MODEL, download=False))


def check_prompts(*texts: str) -> None:
    for text in texts:
        check_text(text)
        limits.APP_PROMPT.check(len(text))


def measure(state: EffectsState, host: Host, experiment: Callable[..., T], *arguments: object) -> T:
    """The result of `experiment(model, *arguments)`. Raises with an offer if it needs weights."""
    if not has_weights(host):
        if (result := recorded.result(experiment, *arguments)) is not None:
            return result
        _download(state, host)
    model = shared_model()
    return cached((experiment, arguments), lambda: experiment(model, *arguments))


def source_note(host: Host) -> Iterator[Block]:
    if has_weights(host):
        yield Note(f"Measured on {RELEASE.title}, which is running on this computer.")
    else:
        yield Note(f"Recorded earlier from the real {RELEASE.title}. The model isn't running here.")


def tokens_of(key: str, text: str, host: Host) -> tuple[Token, ...]:
    """A catalogue tokenizer's tokens. The built-in examples work without its download."""
    if not host.is_downloaded(key) and (tokens := recorded.tokens(key, text)) is not None:
        return tokens
    return tokenizers.pick(key, host).tokenizer.encode(text).tokens


def recorded_tokens_note(keys: Iterable[str], host: Host) -> Iterator[Block]:
    """Call this after `tokens_of` has answered for these tokenizers."""
    if titles := [tokenizers.title_of(key) for key in keys if not host.is_downloaded(key)]:
        yield Note(f"The tokens of {listed(titles)} were recorded earlier from the real files.")


def _download(state: EffectsState, host: Host) -> None:
    """Returns only when the weights are on this computer."""
    needs = f"To measure your own text, {RELEASE.title} has to run on your computer"
    if not host.has_downloads:
        message = (
            f"{needs}, which needs the full tokenviz app. This website has recorded results for "
            "the examples only, so choose one of those."
        )
        raise NoResultError(message, Note(message))
    # Comparing with this visit's id means that someone else's link can't start a download.
    if state.fetch != host.visit_id:
        size = f"{RELEASE.megabytes} MB"
        message = (
            f"{needs}. Its weights are a download of {size} from huggingface.co, which is needed "
            "only once. The examples work without it."
        )
        change = Change({"fetch": host.visit_id})
        button = Button("fetch", f"Download {RELEASE.title} ({size})", change, primary=True)
        raise NoResultError(message, Note(message), button)
    doing = f"Downloading {RELEASE.title}"
    host.work("weights", f"weights:{MODEL}", doing, loading.downloading, MODEL, quick=False)
