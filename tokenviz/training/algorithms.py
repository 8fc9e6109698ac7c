"""One record per algorithm. Other code asks the record, and never compares algorithm names."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from tokenviz.core.errors import InputError
from tokenviz.models.base import Model
from tokenviz.training import bpe, unigram, wordpiece
from tokenviz.training.bpe import follow as bpe_follow
from tokenviz.training.continued import trainer as continued
from tokenviz.training.events import Events, Finalize, Merge, PhaseChange, Prune, Reestimate
from tokenviz.training.log import EventLog, History, Start
from tokenviz.training.settings import Options
from tokenviz.training.task import Task
from tokenviz.training.unigram import follow as unigram_follow
from tokenviz.training.wordpiece import follow as wordpiece_follow

_SHARED_OPTIONS = ("vocab_size", "pre_tokenizer", "pattern", "normalize", "special_tokens")
_MERGE_OPTIONS = ("merges", "tie_break", "min_frequency")


@dataclass(frozen=True, kw_only=True, repr=False)
class Algorithm:
    """Everything that differs from one algorithm to another."""

    title: str
    defaults: Options
    own_options: tuple[str, ...]  # the options that it accepts, besides those that all accept

    event_kinds: tuple[type, ...]  # the classes of the events that its trainer can yield
    # Whether a piece inside a word differs from the same text at a word's start, as ##s and s do.
    marks_continuations: bool = False
    unknown_token: str = "<unk>"

    # The trainer. It returns step 0 and a generator of the steps that follow.
    begin: Callable[[Task], tuple[Start, Events]]
    # The same for a task with a starting tokenizer, if this algorithm can continue one.
    begin_from_start: Callable[[Task], tuple[Start, Events]] | None = None
    model_at: Callable[[EventLog, int], Model]
    # How to follow words through a run. Each function also receives the finished model.
    histories: Callable[[EventLog, Any, Collection[str]], dict[str, History]]
    # Needed only if the trainer can split a word differently from the encoder.
    training_history: Callable[[EventLog, Any, str], History] | None = None
    # An optional shortcut that counts tokens without listing every split.
    length_changes: (
        Callable[[EventLog, Any, Mapping[str, int]], Iterator[tuple[int, int]]] | None
    ) = None

    @property
    def name(self) -> str:
        """The name that `train`, the command line and URLs use, such as "bpe"."""
        return self.defaults.algorithm

    @property
    def merges_pairs(self) -> bool:
        """Whether it makes new pieces by merging pairs, starting from an alphabet."""
        return Merge in self.event_kinds

    @property
    def prunes_seeds(self) -> bool:
        """Whether it starts from many pieces that have probabilities, and removes most of them."""
        return Prune in self.event_kinds

    @property
    def encodes_as_trained(self) -> bool:
        """Whether the tokenizer at each step splits a word exactly as the trainer did."""
        return self.training_history is None

    @property
    def continues(self) -> bool:
        """Whether it can continue the training of an existing tokenizer."""
        return self.begin_from_start is not None

    def uses(self, option: str) -> bool:
        """Whether this option can be changed for this algorithm."""
        return option in _SHARED_OPTIONS or option in self.own_options

    def __repr__(self) -> str:
        return f"<Algorithm: {self.title}>"


BPE = Algorithm(
    title="BPE",
    defaults=Options("bpe", base="bytes", pre_tokenizer="gpt2"),
    own_options=(
        *_MERGE_OPTIONS, "base", "end_of_word", "byte_fallback", "parity", "superbpe_after",
    ),
    event_kinds=(Merge, PhaseChange),
    begin=bpe.begin,
    begin_from_start=continued.begin,
    model_at=bpe.model_at,
    histories=bpe_follow.histories,
    length_changes=bpe_follow.length_changes,
)  # fmt: skip
UNIGRAM = Algorithm(
    title="Unigram",
    defaults=Options("unigram", base="chars", pre_tokenizer="metaspace", byte_fallback=True),
    own_options=("byte_fallback", "prune", "em", "seed_pieces"),
    event_kinds=(Reestimate, Prune, Finalize),
    begin=unigram.begin,
    model_at=unigram.model_at,
    histories=unigram_follow.histories,
)
WORDPIECE = Algorithm(
    title="WordPiece",
    defaults=Options("wordpiece", base="chars", pre_tokenizer="bert"),
    own_options=(*_MERGE_OPTIONS, "score"),
    event_kinds=(Merge,),
    marks_continuations=True,
    unknown_token="[UNK]",
    begin=wordpiece.begin,
    model_at=wordpiece.model_at,
    histories=wordpiece_follow.histories,
    training_history=wordpiece_follow.training_history,
)

ALGORITHMS = {algorithm.name: algorithm for algorithm in (BPE, UNIGRAM, WORDPIECE)}


def algorithm_named(name: object) -> Algorithm:
    """The record with this name. An unknown name is an error, never a default."""
    if not isinstance(name, str) or name not in ALGORITHMS:
        raise InputError(f"algorithm must be one of {', '.join(ALGORITHMS)}, not {name!r}.")
    return ALGORITHMS[name]
