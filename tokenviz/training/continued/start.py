"""What a continued training takes from its starting tokenizer, and what it may not change."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import fields, replace
from operator import itemgetter

from tokenviz.core.errors import InputError
from tokenviz.core.tokens import Piece
from tokenviz.formats.objects import as_encoder, is_foreign
from tokenviz.models.bpe import BPE
from tokenviz.models.encoder import Encoder
from tokenviz.text.pipeline import Pipeline
from tokenviz.text.pre_tokenizers import PRE_TOKENIZERS

# The starting tokenizer decides everything that the other options would.
OPTIONS = ("merges", "vocab_size", "tie_break", "min_frequency")
DEFAULT_MERGES = 500

_MOST_ENTRIES = 1_000_000  # the trainer packs an id into 21 bits
_WHY_NOT = {
    "Unigram": "its probabilities were estimated together, so new pieces would change old splits",
    "WordPiece": "it encodes by longest match, and keeps no merges to continue from",
    "WordLevel": "it looks up whole words, and has no merges to continue from",
}


def checked_start(start: object) -> Encoder:
    """The tokenizer with its merges as a list, or an error that says why it can't be continued."""
    if not isinstance(start, Encoder) and not is_foreign(start):
        raise InputError(f'start must be a tokenizer, such as tv.load("gpt2"), not {start!r:.60}.')
    start = as_encoder(start)
    model, name = start.model, start.name or "The starting tokenizer"
    advice = "Choose a BPE tokenizer such as GPT-2, or add whole words with add_tokens."
    if not isinstance(model, BPE):
        why = _WHY_NOT.get(model.name, "it has no merges to continue from")
        raise InputError(f"{name} can't be continued. It is {model.name}: {why}. {advice}")
    if model.word_end or model.prefixed:
        mark = "the end of a word with </w>" if model.word_end else "the inside of a word with ##"
        raise InputError(f"{name} can't be continued, because it marks {mark}. {advice}")
    if start.vocab_size > _MOST_ENTRIES:
        raise InputError(f"{name} can't be continued: it has over {_MOST_ENTRIES:,} entries.")
    parts = {part.name: getattr(start, part.name) for part in fields(Encoder)}
    return replace(Encoder(**parts), model=model.with_merge_list, name=name)


def model_of(start: Encoder) -> BPE:
    assert isinstance(start.model, BPE)
    return start.model


def missing_characters(start: Encoder, words: Collection[str]) -> list[Piece]:
    """The characters that must get an entry before they can be merged.

    Invisible characters are left as they are. Llama spells a line break with a fallback byte, and
    giving it an entry would change the ids of English text.
    """
    if model_of(start).base == "bytes":
        return []
    taken = spellings(start)
    characters = (c for c in sorted(set("".join(words))) if c.isprintable())
    return [Piece(c.encode()) for c in characters if c.encode() not in taken]


def spellings(start: Encoder) -> set[bytes]:
    """The texts that already have an id. No new token may spell one of them again."""
    typed = (token.text.encode() for token in start.pipeline.added_tokens)
    return {*map(itemgetter(0), start.pieces), *typed, *start.model.lookalikes}


def trainable_words(start: Encoder, words: Mapping[str, int]) -> Mapping[str, int]:
    """Llama and Mistral treat a whole text as one word, but none of their tokens joins two words.

    Their text is cut before each word, so that the new tokens follow the same rule.
    """
    model = model_of(start)
    is_one_word = sum(start.pipeline.count_words("a b").values()) == 1
    if not is_one_word or model.whole_word_first or not model.stops_at_spaces:
        return words
    counts: Counter[str] = Counter()
    for text, times in words.items():
        for part, repeats in Counter(model.cut_before_spaces(text.encode())).items():
            counts[part.decode()] += times * repeats
    return dict(counts)


def whole_word_pipeline(start: Encoder) -> Pipeline:
    """Splits a text into words as a person would, whatever the starting tokenizer's pattern."""
    return Pipeline((), PRE_TOKENIZERS["marks"], start.pipeline.added_tokens)


def words_to_add(start: Encoder, whole_words: Mapping[str, int], most: int) -> tuple[str, ...]:
    """What someone would give to `add_tokens` instead: the most frequent words with no token."""
    taken, chosen = spellings(start), list[str]()
    for word in sorted(whole_words, key=whole_words.__getitem__, reverse=True):
        if len(chosen) == most:
            break
        if word.encode() not in taken and any(map(str.isalpha, word)):
            chosen.append(word)
    return tuple(chosen)
