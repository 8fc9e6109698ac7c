"""Links from other pages to one step of a training, on the Train page."""

from tokenviz.models.bpe import BPE
from tokenviz.pages.shared import mix_tokenizers
from tokenviz.pages.shared.blocks import Change
from tokenviz.pages.shared.cache import cached
from tokenviz.pages.shared.recipe import OWN_TRAINING
from tokenviz.pages.shared.tokenizers import STORIES, UPLOAD, Picked
from tokenviz.training.real_ids import is_as_listed, learned_merges


def can_replay(picked: Picked) -> bool:
    """Whether this is a real BPE tokenizer that Train can load by its name."""
    return not picked.trained and picked.key != UPLOAD and isinstance(picked.tokenizer.model, BPE)


def can_open_steps(picked: Picked) -> bool:
    """Whether Train has a run whose step k is this BPE tokenizer's merge number k."""
    model = picked.tokenizer.model
    if not can_replay(picked) or not isinstance(model, BPE):
        return picked.trained is not None
    return cached(("as listed", picked.digest), lambda: is_as_listed(model, learned_merges(model)))


def open_replay(picked: Picked, story: str, step: int) -> Change:
    """Open Train on a real tokenizer's merges, with the corpus of a built-in run."""
    values = {"story": story, "replay": picked.key, "step": step, "piece": None, "predict": None}
    return Change(values, page="train")


def open_step(picked: Picked, step: int) -> Change:
    """Open Train at this step of the run that made `picked`, or of a real tokenizer's replay.

    The run of a built-in tokenizer is only viewed, so the user's own training stays as it is.
    """
    if not picked.trained:
        return open_replay(picked, "bpe", step)
    story = picked.trained.run.algorithm.name if picked.key in STORIES else None
    if picked.key in mix_tokenizers.TITLES:
        story = picked.key
    values: dict[str, object] = {"story": story, "step": step, "piece": None, "predict": None}
    if story:
        values["replay"] = None
    else:
        values |= OWN_TRAINING
        values["compare"] = None  # two runs side by side have a timeline of their own
    return Change(values, page="train")
