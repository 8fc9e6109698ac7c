"""The control that chooses a real tokenizer to replay, and the way back to training."""

from collections.abc import Iterator
from contextlib import suppress

from tokenviz.core.errors import TokenvizError
from tokenviz.pages.shared.ask_why import ask_why
from tokenviz.pages.shared.blocks import Block, Change, Note, Row
from tokenviz.pages.shared.controls import Button, Choice
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.player import ClickedToken
from tokenviz.pages.shared.recipe import OWN_TRAINING
from tokenviz.pages.shared.sources import MIXES, TITLES
from tokenviz.pages.shared.tokenizers import pick, title_of
from tokenviz.pages.train.continued import real_bpe_choice
from tokenviz.pages.train.lane import Lane

_NOTHING = "None (train a new tokenizer)"
_HELP = (
    "Watch a real BPE tokenizer's own merges, in the order it learned them, on your corpus. "
    "Each step also shows what your corpus would have chosen."
)
_FROM_THE_START = {"step": None, "piece": None, "predict": None}


def replay_choice(lane: Lane) -> Choice:
    return real_bpe_choice(
        lane.host, "replay", "Replay a real tokenizer", lane.replay, _NOTHING, _HELP, _choose
    )


def _choose(name: str | None) -> Change:
    return Change({"replay": name or None, **_FROM_THE_START})


def built_in_banner(lane: Lane, save: Block) -> Iterator[Block]:
    """For a link from another page, which replays on a built-in corpus."""
    corpus = lane.recipe.corpus
    text = "the same text in several languages" if corpus in MIXES else f"“{TITLES[corpus]}”"
    title = title_of(lane.replay)
    with suppress(TokenvizError):  # the replay meets the same error, and shows it
        title = pick(lane.replay, lane.host).title
    note = f"These are the merges of {title}, and “your corpus” is {text}."
    own = Button("own-corpus", "Choose the corpus", Change({"story": None}))
    leave = Change({**OWN_TRAINING, **_FROM_THE_START})
    back = Button("own-training", "Back to your training", leave, primary=True)
    yield Row([Note(note), own, back, save], key="story")


def ask_history(name: str, host: Host, sample: str, token: ClickedToken) -> Change:
    """A click on a token opens Why on the real tokenizer, where its word is seen forming."""
    return ask_why(pick(name, host), sample, token.start, token.end, show="history")
