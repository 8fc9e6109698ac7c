"""Continue a real tokenizer: the control that chooses it, and the table of what was gained."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from tokenviz import pretrained
from tokenviz.core import limits
from tokenviz.corpora import udhr
from tokenviz.pages.shared import tasks
from tokenviz.pages.shared.blocks import Block, Change, Note, Row, View
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.shared.controls import Button, Choice, typeable
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.recipe import Trained, retrain
from tokenviz.pages.shared.tokenizers import TRAINED, title_of
from tokenviz.pages.train.lane import Lane
from tokenviz.training.algorithms import ALGORITHMS
from tokenviz.training.gain import gain as measure_gain
from tokenviz.views.replay.gain import gains_html

_NOTHING = "Nothing (train a new tokenizer)"
_HELP = (
    "Continue the training of a real BPE tokenizer. It keeps its rules and all of its token ids, "
    "and learns new merges from your corpus."
)
_HUB_HELP = "You can also type the name of a model on the Hugging Face Hub."
_MOST_MEASURED = 20_000  # characters of each text
_QUICK = 30_000  # characters in the distinct words of a corpus
_HELD_OUT = "Held-out text"


def start_choice(lane: Lane) -> Choice:
    key, chosen = f"{lane.prefix}start_from", lane.recipe.start_from
    choose = partial(_choose, lane)
    return real_bpe_choice(lane.host, key, "Start from", chosen, _NOTHING, _HELP, choose)


def real_bpe_choice(
    host: Host,
    key: str,
    label: str,
    chosen: str,
    nothing: str,
    about: str,
    on_change: Callable[[str | None], Change],
) -> Choice:
    """One of the real BPE tokenizers, or `nothing`."""
    entries = pretrained.CATALOGUE.items()
    titles = {
        name: entry.label
        for name, entry in entries
        if entry.algorithm == "BPE" and host.offers(name)
    }
    if chosen and chosen not in titles:
        titles[chosen] = title_of(chosen)
    typing: dict[str, Any] = {"help": about} if limits.is_public() else typeable(about, _HUB_HELP)
    return Choice(key, label, chosen, {"": nothing} | titles, on_change=on_change, **typing)


def _choose(lane: Lane, name: str | None) -> Change:
    """Most options don't apply to a continued training, so they are reset."""
    values = {"start_from": name or None, "algorithm": lane.recipe.algorithm, "options": None}
    return retrain(values, lane.prefix)


def banner(lane: Lane) -> Iterator[Block]:
    """The control is inside a menu, so this says what is chosen, and offers the way back."""
    recipe = lane.recipe
    if not recipe.start_from or lane.replay:
        return
    subject = "The second run" if lane.prefix else "This training"
    text = f"{subject} starts from {title_of(recipe.start_from)}, and only adds merges to it."
    if recipe.corpus == "parity" and ALGORITHMS[recipe.algorithm].continues:
        text += " It is plain BPE, because a continued training can't be parity-aware."
    back = Button(f"{lane.prefix}no-start", "Start from nothing", _choose(lane, None))
    yield Row([Note(text), back], key=f"{lane.prefix}start")


def gain(trained: Trained, host: Host, *, links: bool) -> Iterator[Block]:
    """Nothing, unless the run continues a tokenizer. Only the first run `links` to other pages."""
    if trained.run.start.tokenizer is None or trained.run.start.replayed:
        return
    slot = "gain" if links else "second-gain"
    yield View(slot, cached(("gain", trained.digest), partial(_table, trained, host, slot)))
    if links:
        keys = [*filter(None, [trained.start_from]), TRAINED]
        change = Change({"tokenizers": keys, "examples": None, "at": None}, page="languages")
        yield Row([Button("gain-languages", "See the change for each language", change)])


def _table(trained: Trained, host: Host, slot: str) -> str:
    run, gains = trained.run, {}
    texts = _texts(trained)
    if run.start.trial_words is not None and _HELD_OUT not in texts:
        gains[_HELD_OUT] = host.work(
            slot,
            f"gain:{trained.digest}",
            "Measuring on held-out text",
            tasks.call,
            measure_gain,
            replace(run),  # a copy, without the cached tokenizers
            quick=sum(map(len, run.words)) <= _QUICK,
        )
    gains |= {name: run.gain(text[:_MOST_MEASURED]) for name, text in texts.items()}
    return gains_html(gains)


def _texts(trained: Trained) -> dict[str, str]:
    """Held-out text if the corpus has any, and English, which should need no more tokens."""
    run, source = trained.run, trained.source
    texts = {f"{one.name}, held out": one.held_out for one in run.languages if one.held_out}
    if not texts and source and source.held_out:
        texts[_HELD_OUT] = source.held_out()
    if "English, held out" not in texts:
        texts["English, from the Declaration"] = "\n".join(udhr.split_articles("eng")[1])
    return texts
