"""Everything that decides what the Train page shows."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

from msgspec import Meta

from tokenviz.analysis.homework.conventions import PRESETS
from tokenviz.pages.shared import mix_tokenizers
from tokenviz.pages.shared.figures import FigureStyle
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.recipe import Alpha, CorpusKey, Recipe
from tokenviz.pages.shared.sources import MIXES
from tokenviz.pages.shared.state import CHANGED_IN_BROWSER, Given, nested
from tokenviz.training.algorithms import ALGORITHMS
from tokenviz.training.continued.start import OPTIONS as CONTINUED_OPTIONS
from tokenviz.training.options import AlgorithmName

SECOND = "b_"  # the prefix of the second run's URL parameters and uploads
CHECK = "check_"  # the same for the corpus of "Check my merges"

_BUILT_IN_RUN: Any = Literal[("", *ALGORITHMS, *mix_tokenizers.TITLES)]
_Index = Annotated[int, Meta(ge=0)]
_Convention: Any = Literal[("", *PRESETS)]


@dataclass(frozen=True, kw_only=True)
class SecondRecipe(Recipe):
    """How the second run differs from the first. Whatever is left empty follows the first run."""

    # These depend on the first run, so they have no default and are always in the URL.
    corpus: CorpusKey = field()
    algorithm: AlgorithmName = field()
    alpha: Alpha = field()


@dataclass(frozen=True, kw_only=True)
class CheckRecipe(Recipe):
    """The corpus that merges are checked on. It follows the training's until one is chosen."""

    corpus: CorpusKey = field()


@dataclass(frozen=True, kw_only=True)
class TrainState:
    recipe: Recipe = field(metadata=nested())
    fork_view: Literal["both", "yours"] = "both"  # a fork is shown beside its original, or alone
    compare: bool = False
    second: SecondRecipe | None = field(default=None, metadata=nested(SECOND))
    story: _BUILT_IN_RUN = ""  # the short story's run by an algorithm, or a mix tokenizer's run
    replay: Annotated[str, Meta(max_length=200)] = ""  # a real tokenizer whose merges are shown
    check: _Convention = ""  # "Check my merges" is open, with this convention
    checked: CheckRecipe | None = field(default=None, metadata=nested(CHECK))
    text: str = ""  # the sample; if it is empty, the corpus's own sample is used
    # The step that other pages use. It is here so that Back to another training takes it away.
    at: _Index | None = None
    figure: FigureStyle = field(default=FigureStyle(), metadata=nested())
    animate: str = ""  # stands for the animation that this user asked for; see `save.py`
    piece: _Index | None = field(default=None, metadata=CHANGED_IN_BROWSER)
    predict: bool = field(default=False, metadata=CHANGED_IN_BROWSER)
    step: _Index | None = field(default=None, metadata=CHANGED_IN_BROWSER)

    @property
    def shows_pair(self) -> bool:
        return self.compare and not self.story and not self.check

    @property
    def shows_fork(self) -> bool:
        """Whether a fork plays beside the run that it came from."""
        is_alone = (
            self.compare or self.story or self.check or self.replay or self.fork_view == "yours"
        )
        return bool(self.recipe.choices) and not is_alone

    @property
    def shows_check(self) -> bool:
        return bool(self.check) and not self.story


def resolve(given: Given, host: Host) -> TrainState:
    state = given.record(TrainState, recipe=Recipe.resolve(given), figure=given.record(FigureStyle))
    if not state.recipe.choices:
        state = replace(state, fork_view="both")
    if state.shows_check or (state.recipe.corpus == "run" and not state.story):
        state = replace(state, replay="")  # neither of these has a corpus to replay on
    if state.compare:
        state = replace(state, second=_second(given, state.recipe, state.replay))
    if state.shows_check:  # its replay opens where the uploaded merges differ
        checked = given.record(CheckRecipe, CHECK, corpus=state.recipe.corpus).without_unused()
        return replace(state, checked=checked, step=None, piece=None, predict=False)
    if state.shows_pair or state.shows_fork:
        return replace(state, piece=None, predict=False)
    # Step 0 is spelled out, because an empty URL means a click in the top bar and not Back.
    return replace(state, step=state.step or 0)


def _second(given: Given, first: Recipe, replay: str) -> SecondRecipe:
    """At first the second run differs in one thing: its corpus, its start, or its algorithm."""
    corpus = given.get(f"{SECOND}corpus", CorpusKey, first.corpus)
    algorithm, alpha = first.algorithm, 1.0
    if corpus == first.corpus:
        is_new_bpe = first.algorithm == "bpe" and not (first.start_from or replay)
        algorithm, alpha = "wordpiece" if is_new_bpe else "bpe", first.alpha
    second = given.record(SecondRecipe, SECOND, corpus=corpus, algorithm=algorithm, alpha=alpha)
    # The algorithm can change along with the first run's, and leave options that it doesn't have.
    uses = ALGORITHMS[second.algorithm].uses
    options = {name: value for name, value in second.options.items() if uses(name)}
    return replace(second, options=options, choices=()).without_unused()


def second_recipe(state: TrainState, host: Host) -> tuple[Recipe, str]:
    """The second run's whole recipe, and the prefix of the uploads that it uses."""
    first, second = state.recipe, state.second
    assert second
    options = _shared_options(first, second) | second.options
    upload = SECOND + second.corpus
    if second.corpus != first.corpus or host.files.get(upload) or upload in host.runs:
        return replace(second, options=options), SECOND
    same_corpus = replace(
        first,
        algorithm=second.algorithm,
        start_from=second.start_from,
        options=options,
        pasted=second.pasted or first.pasted,
        weights=second.weights or first.weights,
        alpha=second.alpha,
        choices=(),
    )
    return same_corpus, ""


def _shared_options(first: Recipe, second: Recipe) -> dict[str, object]:
    """The user's changes to the first run that mean the same for the second."""
    left_out = set()
    if second.corpus not in MIXES:
        left_out.add("parity")
    if second.algorithm != first.algorithm:
        left_out.add("byte_fallback")  # Unigram has it on, but BPE over bytes refuses it
    if second.start_from:
        left_out |= first.options.keys() - set(CONTINUED_OPTIONS)
    if second.start_from != first.start_from:
        left_out.add("vocab_size")  # it includes the starting tokenizer's entries
    if second.options.keys() & {"merges", "vocab_size"}:
        left_out |= {"merges", "vocab_size"}
    uses = ALGORITHMS[second.algorithm].uses
    options = first.options.items()
    return {name: value for name, value in options if uses(name) and name not in left_out}
