"""The common mistakes, each as a change to the convention's method of training."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from tokenviz.analysis.homework.conventions import END_OF_TEXT, Documents, Method
from tokenviz.analysis.homework.ties import TIE_RULES
from tokenviz.text.pre_tokenizers import PRE_TOKENIZERS, PreTokenizer, Split

Cause = Literal[
    "tie_break",
    "special_tokens",
    "pre_tokenizer",
    "word_counts",
    "overlap",
    "stale_counts",
    "merge_step",
    "merge_order",
    "unknown",
]


class Mistake(NamedTuple):
    cause: Cause
    description: str  # what the student's trainer does, and how to correct it
    is_convention: bool = False  # whether the result is still valid BPE
    instead: str = ""  # what the convention does; several mistakes may share this sentence


Variant = tuple[Mistake, Method]

UNCOUNTED_SPECIAL_TOKENS = Mistake(
    "special_tokens",
    "The special tokens aren't counted in the vocabulary size, so there are too many merges.",
)

_SPLITS: dict[str, tuple[PreTokenizer, ...]] = {
    "The text is split with GPT-2's pattern.": PRE_TOKENIZERS["gpt2"],
    "The text is split with GPT-4's pattern.": PRE_TOKENIZERS["gpt4"],
    "The text isn't split into words, so merges can cross spaces.": PRE_TOKENIZERS["none"],
    "The text is split at whitespace, which is dropped, as text.split() does.": PRE_TOKENIZERS[
        "whitespace"
    ],
    'The text is split at spaces only, as text.split(" ") does.': (Split(" ", "removed"),),
    "The text is split at whitespace and at each punctuation mark.": PRE_TOKENIZERS["bert"],
    r"The text is split with the pattern \w+|[^\w\s]+, which drops whitespace.": (
        Split(r"\w+|[^\w\s]+", "matches_only"),
    ),
    "The text is split before each space, so punctuation stays with its word.": (
        Split(" ", "merged_with_next"),
    ),
}
_BASES = {
    "bytes": "Words start as UTF-8 bytes instead of characters.",
    "chars": "Words start as characters instead of UTF-8 bytes.",
}
_WORD_ENDS = {
    False: "Words have no end-of-word marker.",
    True: "Each word ends with a separate </w> symbol, as in Sennrich's paper.",
    "attached": "The marker </w> is attached to each word's last symbol, as in subword-nmt.",
}
_TALLIES = {
    "without_overlaps": Mistake(
        "overlap",
        "Overlapping pairs are counted only once. BPE counts every position, so “aaa” holds the "
        "pair a + a twice, even though only one of them can be merged.",
    ),
    "once_per_word": Mistake(
        "word_counts",
        "A pair is counted only once in each word. BPE counts every position, so “banana” holds "
        "the pair a + n twice.",
    ),
    "never_recounted": Mistake(
        "stale_counts",
        "The pairs are counted only once, before the first merge. Every merge changes the "
        "neighbouring pairs, so the counts must be updated after each one.",
    ),
    "never_lowered": Mistake(
        "stale_counts",
        "After a merge, the pairs that it broke up keep their old counts. Merging b + c in “abcd” "
        "must also lower the counts of a + b and c + d.",
    ),
    "never_added": Mistake(
        "stale_counts",
        "After a merge, the pairs that it created are never counted. Merging b + c in “abcd” must "
        "add the pairs a + bc and bc + d.",
    ),
}
_DROPS_LAST = Mistake(
    "merge_step",
    "The merge drops a word's last symbol. A loop that stops at len(word) - 1 must still copy the "
    "last symbol, so that merging t + h in “the” gives “th”, “e”.",
)
_MERGINGS = {
    "backwards": Mistake(
        "overlap",
        "Overlapping pairs are merged from right to left. BPE merges from left to right, so "
        "merging a + a in “aaa” gives “aa”, “a”.",
    ),
    "never_applied": Mistake(
        "merge_step",
        "The merge is never applied, so the same pair wins at every step. Replace the words with "
        "their merged versions before you count again.",
    ),
    "first_only": Mistake(
        "merge_step",
        "The merge replaces only the first occurrence in each word. It must replace all of them, "
        "so that merging a + n in “banana” gives “b”, “an”, “an”, “a”.",
    ),
    "keeps_second": Mistake(
        "merge_step",
        "The merge keeps the pair's second token, so merging t + h in “the” gives “th”, “h”, “e”. "
        "After a match, move forward by two positions.",
    ),
    "drops_last": _DROPS_LAST,
    "drops_last_where_merged": _DROPS_LAST,
}
CROSSES_WORDS = Mistake(
    "pre_tokenizer",
    "Many of your tokens are in the text but in none of its words, so your merges cross the "
    "boundaries between words. Split the text into words first, and count pairs only inside them.",
)


def swap_mistake(first: int, second: int, is_tie: bool) -> Mistake:
    swapped = f"Merges {first:,} and {second:,} are swapped, and all the others are right."
    if is_tie:
        return Mistake("tie_break", f"{swapped} The two pairs are equally frequent.", True)
    return Mistake("merge_order", f"{swapped} Keep the merges in the order that they were learned.")


def tie_mistake(rule: str | None, expected: str) -> Mistake:
    """A `rule` of None is one that isn't among `TIE_RULES`."""
    wanted = f"In this convention, a tie is won by {TIE_RULES[expected].winner}."
    if rule is None:
        return Mistake(
            "tie_break",
            "Each merge is one of the most frequent pairs, but ties follow none of the usual "
            "rules. This can happen when the order of a set or a heap decides them.",
            is_convention=True,
            instead=wanted,
        )
    return Mistake("tie_break", f"A tie is won by {TIE_RULES[rule].winner}.", True, wanted)


def variants(method: Method, documents: Documents) -> Iterator[Variant]:
    """The method with each mistake in turn, apart from the tie rules."""
    yield from _special_token_variants(method, documents)
    for description, changed in _other_words(method):
        if changed != method:
            yield Mistake("pre_tokenizer", description, is_convention=True), changed
    ignored = "Each distinct word is counted once. Multiply a word's pairs by the word's count."
    yield Mistake("word_counts", ignored), replace(method, weighs_words=False)
    for name, mistake in _MERGINGS.items():
        yield mistake, replace(method, merging=name)
    for name, mistake in _TALLIES.items():
        yield mistake, replace(method, tally=name)


def _special_token_variants(method: Method, documents: Documents) -> Iterator[Variant]:
    tokens = method.special_tokens or (END_OF_TEXT,)
    if not any(token in text for token in tokens for text, _ in documents):
        return
    names = " and ".join(tokens)
    if not method.special_tokens:
        cut = f"The text is split at {names}, which this convention treats as ordinary text."
        yield Mistake("special_tokens", cut, True), replace(method, special_tokens=tokens)
        return
    advice = "Split the corpus at each special token first, and count only the text between them."
    plain = replace(method, special_tokens=())
    kept = f"{names} is counted as ordinary text. {advice}"
    yield Mistake("special_tokens", kept), plain
    escaped = re.compile("|".join(map(re.escape, tokens)))
    for filler, verb in (("", "deleted"), (" ", "replaced by a space")):
        joined = f"{names} is {verb}, which joins the documents on its two sides. {advice}"
        replaced = replace(plain, rewrite=lambda text, by=filler: [escaped.sub(by, text)])  # type: ignore[misc]
        yield Mistake("special_tokens", joined), replaced
    captured = re.compile(f"({escaped.pattern})")
    counted = f"The text is split at {names}, but the token's own text is still counted. {advice}"
    yield Mistake("special_tokens", counted), replace(plain, rewrite=captured.split, only_cuts=True)
    parts = [re.escape(part) for token in tokens for part in token.split("|") if part]
    if parts and any("|" in token for token in tokens):
        unescaped = f"{names} is used as a regular expression, where | means “or”. Use re.escape."
        split = re.compile("|".join(parts)).split
        yield Mistake("special_tokens", unescaped), replace(plain, rewrite=split, only_cuts=True)
        rejoined = f"{unescaped} The parts are then joined again. {advice}"
        joining = replace(plain, rewrite=lambda text: ["".join(split(text))])
        yield Mistake("special_tokens", rejoined), joining


def _other_words(method: Method) -> Iterator[tuple[str, Method]]:
    """Other ways to turn the text into words, and the words into symbols."""
    for description, rules in _SPLITS.items():
        yield description, method.splitting_with(rules)
    yield _BASES["bytes"], replace(method, base="bytes")
    yield _BASES["chars"], replace(method, base="chars")
    for end_of_word in (False, True, "attached"):
        yield _WORD_ENDS[end_of_word], replace(method, end_of_word=end_of_word)
    by_line = "The text is read one line at a time, as Hugging Face does when it trains on files."
    yield by_line, replace(method, by_line=True)
    prefixed_lines = "A space is added at the start of every line (add_prefix_space=True)."
    yield prefixed_lines, replace(method, by_line=True, rewrite=_with_prefix_space)
    rewrites = {
        "The text is converted to lowercase first.": _lowercased,
        r"The corpus is read with Windows line endings (\r\n).": with_windows_line_endings,
        "A space is added at the start of the text (add_prefix_space=True).": _with_prefix_space,
    }
    for description, rewrite in rewrites.items():
        yield description, replace(method, rewrite=rewrite)


def with_windows_line_endings(text: str) -> list[str]:
    return [text.replace("\n", "\r\n")]


def _lowercased(text: str) -> list[str]:
    return [text.lower()]


def _with_prefix_space(text: str) -> list[str]:
    return [" " + text.removeprefix(" ")]


def differences(other: Method, method: Method, documents: Documents) -> Iterator[Mistake]:
    """How another preset prepares its words, where that differs from the method."""
    rules = other.pipeline.pre_tokenizers
    described = []
    if rules != method.pipeline.pre_tokenizers:
        known = (description for description, split in _SPLITS.items() if split == rules)
        described.append(next(known, "The text is split at spaces, which are dropped."))
    if other.pipeline.normalizers != method.pipeline.normalizers:
        described.append("The text isn't normalized.")
    if other.base != method.base:
        described.append(_BASES[other.base])
    if other.end_of_word != method.end_of_word:
        described.append(_WORD_ENDS[other.end_of_word])
    if method.by_line:
        described.append("The text is read whole, instead of one line at a time.")
    if described:
        yield Mistake("pre_tokenizer", " ".join(described), is_convention=True)
    if other.special_tokens != method.special_tokens:
        for mistake, changed in _special_token_variants(method, documents):
            if changed.special_tokens == other.special_tokens and not changed.rewrite:
                yield mistake._replace(is_convention=True)
