"""The starting tokenizer of a continued run or a replay, as the run file stores it.

It isn't stored as a tokenizer.json, because that format can't describe every SentencePiece model.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import msgspec

from tokenviz.core.errors import InputError
from tokenviz.core.tokens import Piece
from tokenviz.models.bpe import BPE
from tokenviz.models.encoder import Encoder, Template
from tokenviz.text import bert, character_map, normalizers
from tokenviz.text.decoding import Decoder
from tokenviz.text.pipeline import Pipeline
from tokenviz.text.pre_tokenizers import Metaspace, PreTokenizer, Split
from tokenviz.text.special import AddedToken
from tokenviz.training.continued.start import model_of
from tokenviz.training.log import Start

T = TypeVar("T")
_Rules = list[tuple[str, dict[str, Any]]]

# The names and the fields of these classes are part of the format.
NORMALIZERS: tuple[type[normalizers.Normalizer], ...] = (
    *(normalizers.UnicodeForm, normalizers.Lowercase, normalizers.StripAccents),
    *(normalizers.Replace, normalizers.Strip, normalizers.Prepend),
    *(bert.CleanText, bert.SpaceIdeographs, bert.BertAccents),
    *(character_map.Precompiled, character_map.SentencePieceRules),
)
PRE_TOKENIZERS: tuple[type[PreTokenizer], ...] = (Split, Metaspace)


@dataclass(frozen=True)
class Inherited:
    name: str
    size: int  # its pieces are the first `size` of the run's pieces
    merges: list[tuple[int, int, int, int]]  # left, right, rank, token
    base: Literal["bytes", "chars"]
    whole_word_first: bool
    fuse_unknown: bool
    lookalikes: dict[bytes, int]
    normalizers: _Rules
    pre_tokenizers: _Rules
    added_tokens: tuple[AddedToken, ...]
    template: Template
    decoder: Decoder
    notes: tuple[str, ...]
    named_tokens: dict[str, str]
    chat_templates: dict[str, str]
    words_to_add: tuple[str, ...]
    trial_words: tuple[str, ...] | None = None
    # Only a replay can have these, because such a tokenizer can't be continued.
    word_end: Literal["separate", "attached"] | None = None
    prefixed: bool = False


def store(start: Start) -> Inherited | None:
    if (tokenizer := start.tokenizer) is None:
        return None
    model, pipeline = model_of(tokenizer), tokenizer.pipeline
    return Inherited(
        tokenizer.name,
        tokenizer.vocab_size,
        [(*pair, *rule) for pair, rule in model.merges.items()],
        model.base,
        model.whole_word_first,
        model.fuse_unknown,
        dict(model.lookalikes),
        _store_rules(pipeline.normalizers),
        _store_rules(pipeline.pre_tokenizers),
        pipeline.added_tokens,
        tokenizer.template,
        tokenizer.decoder,
        tokenizer.notes,
        dict(tokenizer.named_tokens),
        dict(tokenizer.chat_templates),
        start.words_to_add,
        start.trial_words,
        model.word_end,
        model.prefixed,
    )


def restore(stored: Inherited, pieces: tuple[Piece, ...]) -> Encoder:
    _check_ids(stored, len(pieces))
    model = BPE(
        pieces[: stored.size],
        {(left, right): (rank, token) for left, right, rank, token in stored.merges},
        base=stored.base,
        whole_word_first=stored.whole_word_first,
        fuse_unknown=stored.fuse_unknown,
        lookalikes=stored.lookalikes,
        word_end=stored.word_end,
        prefixed=stored.prefixed,
    )
    pipeline = Pipeline(
        _restore_rules(stored.normalizers, NORMALIZERS),
        _restore_rules(stored.pre_tokenizers, PRE_TOKENIZERS),
        stored.added_tokens,
    )
    pipeline.count_words("A first text.")  # a damaged pattern fails here, and not later
    return Encoder(
        model,
        pipeline,
        stored.template,
        stored.decoder,
        stored.name,
        notes=stored.notes,
        named_tokens=stored.named_tokens,
        chat_templates=stored.chat_templates,
    )


def _check_ids(stored: Inherited, pieces: int) -> None:
    ids = [i for left, right, _, token in stored.merges for i in (left, right, token)]
    ids += [token.id for token in stored.added_tokens]
    ids += [*stored.lookalikes.values(), *stored.template.before, *stored.template.after]
    has_ranks = all(0 <= rank < 2**30 for _, _, rank, _ in stored.merges)
    has_ids = min(ids, default=0) >= 0 and max(ids, default=0) < stored.size <= pieces
    if not (has_ids and has_ranks and all(stored.words_to_add + (stored.trial_words or ()))):
        raise InputError("its starting tokenizer doesn't fit its vocabulary")


def _store_rules(rules: Iterable[object]) -> _Rules:
    return [(type(rule).__name__, msgspec.to_builtins(rule)) for rule in rules]


def _restore_rules(stored: _Rules, kinds: Iterable[type[T]]) -> tuple[T, ...]:
    by_name = {kind.__name__: kind for kind in kinds}
    if any(name not in by_name for name, _ in stored):
        raise InputError("its starting tokenizer has an unknown kind of rule")
    return tuple(msgspec.convert(fields, by_name[name]) for name, fields in stored)
