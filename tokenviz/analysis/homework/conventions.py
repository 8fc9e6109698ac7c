"""The conventions that BPE assignments and libraries follow, and the words that each one counts."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from tokenviz.core.errors import InputError
from tokenviz.text.pipeline import Pipeline
from tokenviz.text.pre_tokenizers import PreTokenizer, Split
from tokenviz.text.special import AddedToken
from tokenviz.training.options import Base, resolve
from tokenviz.training.settings import EndOfWord
from tokenviz.training.start import build_pipeline

END_OF_TEXT = "<|endoftext|>"
END_OF_WORD = b"</w>"
_SHORT_TEXT = 40  # characters

# The documents of a corpus, each with the number of times that it counts.
Documents = Sequence[tuple[str, int]]

# The options of `train` that can override a preset.
OPTIONS = (
    *("base", "pre_tokenizer", "pattern", "normalize", "special_tokens"),
    *("end_of_word", "tie_break", "min_frequency"),
)


class Preset(NamedTuple):
    title: str
    summary: str
    options: Mapping[str, Any]  # for `train`
    split: Split | None = None  # the exact split, where `train` has only a close one
    reads_files_by_line: bool = False  # so it has two correct results, for a text and for a file


PRESETS = {
    "cs336": Preset(
        "Stanford CS336",
        f"It starts from bytes, cuts out {END_OF_TEXT}, and splits with GPT-2's pattern. "
        "The greatest pair wins a tie.",
        {"pre_tokenizer": "gpt2", "tie_break": "greatest_pair", "special_tokens": [END_OF_TEXT]},
    ),
    "minbpe": Preset(
        "minbpe's RegexTokenizer",
        "It starts from bytes and splits with GPT-4's pattern. The pair seen first wins a tie.",
        {"pre_tokenizer": "gpt4", "tie_break": "first_seen"},
    ),
    "minbpe-basic": Preset(
        "minbpe's BasicTokenizer",
        "It starts from bytes and doesn't split the text. The pair seen first wins a tie.",
        {"pre_tokenizer": "none", "tie_break": "first_seen"},
    ),
    "huggingface": Preset(
        "Hugging Face's byte-level BPE",
        "It starts from bytes and splits with GPT-2's pattern, adding no space at the start. "
        "The pair with the lowest ids wins a tie.",
        {"pre_tokenizer": "gpt2", "tie_break": "lowest_id"},
        reads_files_by_line=True,
    ),
    "subword-nmt": Preset(
        "subword-nmt",
        "It starts from characters, splits at spaces, and attaches </w> to each word's last "
        "character. The greatest pair wins a tie, and a pair must occur at least twice.",
        {
            "base": "chars",
            "pre_tokenizer": "whitespace",
            "end_of_word": "attached",
            "tie_break": "greatest_pair",
            "min_frequency": 2,
        },
        # A tab or a no-break space stays inside its word.
        Split(r"[ \r\n]+", "removed", name="the split at spaces"),
    ),
}


@dataclass(frozen=True)
class Method:
    """Everything that decides which merges are learned: a convention, perhaps with a mistake."""

    pipeline: Pipeline
    base: Base
    end_of_word: EndOfWord
    tie_break: str  # a key of `TIE_RULES`
    min_frequency: int
    special_tokens: tuple[str, ...]
    by_line: bool = False  # each line is a document of its own
    rewrite: Callable[[str], Iterable[str]] | None = None  # turns a document into others, first
    only_cuts: bool = False  # whether that rewrite cuts the text without changing it
    weighs_words: bool = True  # if not, each distinct word counts once
    tally: str = "correct"  # a key of `TALLIES`
    merging: str = "correct"  # a key of `MERGINGS`

    def splitting_with(self, rules: tuple[PreTokenizer, ...]) -> "Method":
        return replace(self, pipeline=replace(self.pipeline, pre_tokenizers=rules))

    @property
    def word_rules(self) -> tuple[object, ...]:
        """Methods that agree in these count the same words."""
        return self.pipeline, self.special_tokens, self.by_line, self.rewrite, self.weighs_words

    def count_words(self, documents: Documents) -> dict[str, int]:
        """How often each word occurs, in the order first seen."""
        added = tuple(AddedToken(text, i) for i, text in enumerate(self.special_tokens))
        pipeline = replace(self.pipeline, added_tokens=added)
        repeats: Counter[bytes] = Counter()
        for text, weight in self._texts(documents):
            if len(text) <= _SHORT_TEXT:  # there is nothing to gain by cutting it into stretches
                for passage in pipeline.passages(text):
                    if passage and isinstance(passage, str):
                        repeats[passage.encode()] += weight
            else:
                for stretch, count in pipeline.count_stretches([text]).items():
                    repeats[stretch] += count * weight
        words = pipeline.words_in(repeats)
        return words if self.weighs_words else dict.fromkeys(words, 1)

    def _texts(self, documents: Documents) -> Iterator[tuple[str, int]]:
        for document, weight in documents:
            for text in filter(None, _lines(document) if self.by_line else [document]):
                for part in self.rewrite(text) if self.rewrite else [text]:
                    yield part, weight

    def spell(self, word: str) -> list[bytes]:
        """The word as single symbols, before any merge."""
        if self.base == "bytes":
            symbols = [_SINGLE_BYTES[byte] for byte in word.encode()]
        else:
            symbols = [character.encode() for character in word]
        if self.end_of_word == "attached":
            symbols[-1] += END_OF_WORD
        elif self.end_of_word:
            symbols.append(END_OF_WORD)
        return symbols


_SINGLE_BYTES = [bytes([byte]) for byte in range(256)]


def _lines(text: str) -> list[str]:
    """Each line with its line break, as reading a file gives them."""
    *ended, last = text.split("\n")
    return [*(line + "\n" for line in ended), last]


def method_of(like: str, overrides: Mapping[str, Any]) -> Method:
    """The preset of this name, with any of `OPTIONS` changed."""
    if not isinstance(like, str) or like not in PRESETS:
        raise InputError(f"The convention must be one of {', '.join(PRESETS)}, not {like!r}.")
    if unknown := [name for name in overrides if name not in OPTIONS]:
        raise InputError(
            f"A check of merges has no option {unknown[0]!r}. Its options are "
            f"{', '.join(OPTIONS)}, vocab_size and by_line."
        )
    preset = PRESETS[like]
    changes = {name: value for name, value in overrides.items() if value is not None}
    options = resolve("bpe", {**preset.options, **changes})
    method = Method(
        build_pipeline(options),
        options.base,
        options.end_of_word,
        options.tie_break,
        options.min_frequency,
        options.special_tokens,
    )
    if preset.split and not changes.keys() & {"pre_tokenizer", "pattern"}:
        return method.splitting_with((preset.split,))
    return method
