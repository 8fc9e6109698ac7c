"""The Task: everything that a trainer is given."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tokenviz.core import limits
from tokenviz.core.errors import InputError
from tokenviz.core.tokens import Piece
from tokenviz.models.encoder import Encoder
from tokenviz.training.choices import Chooser
from tokenviz.training.log import Language
from tokenviz.training.settings import Options

SHORTER_WORDS = (
    "Train on a sample of the text, or choose a pre-tokenizer that cuts it into shorter words, "
    "because a repeated word is stored only once."
)


@dataclass(frozen=True)
class Task:
    options: Options
    reserved: tuple[Piece, ...]  # special tokens and fallback bytes, which are not learned
    alphabet: tuple[Piece, ...]  # the single symbols
    words: Mapping[str, int]
    languages: tuple[Language, ...] = ()
    # Parity-aware BPE: the words of a text that has the same content in every language.
    yardsticks: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    phrases: Mapping[str, int] | None = None  # see `Counted.phrases`
    start: Encoder | None = None  # the tokenizer to continue; `reserved` holds all of its pieces
    chooser: Chooser = field(default_factory=Chooser)  # in a fork, the user decides some steps

    def check_size(self, limit: limits.Limit) -> None:
        """Memory grows with the total length of the distinct words, and of SuperBPE's phrases."""
        size = sum(map(len, map(str.encode, self.words)))
        if self.options.superbpe_after is None:
            limit.check(size, "Train on a sample of the text." if self.start else SHORTER_WORDS)
        else:
            size += sum(map(len, map(str.encode, self.phrases or ())))
            limit.check(size, "SuperBPE's runs of words count too. Train on a sample of the text.")

    def check_room(self) -> None:
        """Refuse a vocabulary that is too large to train, or too small to hold the alphabet."""
        options, reserved, symbols = self.options, len(self.reserved), len(self.alphabet)
        inherited = reserved if self.start else 0  # the limit is on the entries to be trained
        size = max(options.vocab_size or 0, reserved + symbols + (options.merges or 0))
        limits.VOCABULARY.check(size - inherited)
        if options.vocab_size is not None and options.vocab_size < reserved + symbols:
            if self.start:
                raise InputError(
                    f"vocab_size includes the {reserved + symbols:,} tokens that this training "
                    f"starts with, so {options.vocab_size:,} is too small. To say how many tokens "
                    "to add, set the number of merges instead."
                )
            others = f" and {reserved:,} reserved" if reserved else ""
            raise InputError(
                f"A vocabulary of {options.vocab_size:,} is too small; the smallest that works "
                f"here is {reserved + symbols:,} ({symbols:,} single symbols{others})."
            )
