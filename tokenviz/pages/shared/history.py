"""Links from other pages to one step of a training, on the Train page."""

from tokenviz.pages.shared import mix_tokenizers
from tokenviz.pages.shared.blocks import Change
from tokenviz.pages.shared.recipe import OWN_TRAINING
from tokenviz.pages.shared.tokenizers import STORIES, Picked


def open_step(picked: Picked, step: int) -> Change:
    """Open Train at this step of the run that made `picked`, which must have a `trained`.

    The run of a built-in tokenizer is only viewed, so the user's own training stays as it is.
    """
    assert picked.trained
    story = picked.trained.run.algorithm.name if picked.key in STORIES else None
    if picked.key in mix_tokenizers.TITLES:
        story = picked.key
    values: dict[str, object] = {"story": story, "step": step, "piece": None, "predict": None}
    if story is None:
        values |= OWN_TRAINING
        values["compare"] = None  # two runs side by side have a timeline of their own
    return Change(values, page="train")
