"""One of the runs on the page: its recipe, and the changes that its controls make."""

from dataclasses import dataclass, replace
from typing import Any

from tokenviz.pages.shared import mix_tokenizers
from tokenviz.pages.shared import recipe as recipes
from tokenviz.pages.shared.blocks import Change
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.recipe import Recipe, Trained
from tokenviz.pages.shared.sources import CorpusSource
from tokenviz.pages.train.real import replayed
from tokenviz.pages.train.state import CHECK, SECOND, TrainState, second_recipe


@dataclass(frozen=True)
class Lane:
    host: Host
    recipe: Recipe
    own_options: dict[str, Any]  # those that the user set for this run itself
    prefix: str = ""  # of its URL parameters
    uploads: str = ""  # the prefix of the uploads that it reads
    replay: str = ""  # a real tokenizer whose merges are shown in place of the recipe's training

    def source(self) -> CorpusSource:
        return recipes.source_of(self.recipe, self.host, self.uploads)

    def trained(self, *, for_replay: bool = False) -> Trained:
        slot = f"{self.prefix}run"
        if self.replay:
            return replayed(self.replay, self.recipe, self.host, slot)
        return recipes.trained(self.recipe, self.host, self.uploads, slot, for_replay=for_replay)

    def change(self, name: str, value: object) -> Change:
        """Set one field of the recipe."""
        return recipes.retrain({name: value}, self.prefix)

    def change_option(self, name: str, value: object) -> Change:
        # The algorithm is set too, so that the second run keeps the one that the option is for.
        options = self.own_options | {name: value}
        values = {"algorithm": self.recipe.algorithm, "options": options}
        return recipes.retrain(values, self.prefix)


def lanes_of(state: TrainState, host: Host) -> list[Lane]:
    """The runs to show: one, or two side by side."""
    if state.story:
        viewed = mix_tokenizers.RECIPES.get(state.story) or Recipe(algorithm=state.story)
        return [Lane(host, viewed, {}, prefix="story_", replay=state.replay)]
    lanes = [Lane(host, state.recipe, state.recipe.options, replay=state.replay)]
    if state.second:
        recipe, uploads = second_recipe(state, host)
        lanes.append(Lane(host, recipe, state.second.options, SECOND, uploads))
    return lanes


def check_lane(state: TrainState, host: Host) -> Lane:
    """The corpus of "Check my merges". It borrows the training's text, and never changes it."""
    own, checked = state.recipe, state.checked
    assert checked
    can_borrow = own.corpus == checked.corpus == "files" and host.files.get("files")
    if can_borrow and not host.files.get(f"{CHECK}files"):
        return Lane(host, own, {}, CHECK, uploads="")
    borrowed = replace(checked, pasted=checked.pasted or own.pasted, question=own.question)
    return Lane(host, borrowed, {}, CHECK, CHECK)
