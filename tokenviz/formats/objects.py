"""Reads another library's tokenizer object as it is now, without importing that library."""

import json
from dataclasses import replace
from typing import Any

from tokenviz.core.collector import collector_paused
from tokenviz.core.errors import InputError
from tokenviz.core.tokens import Piece
from tokenviz.models.encoder import Encoder, Template

KINDS = (
    "a transformers tokenizer, a tokenizers.Tokenizer, a tiktoken.Encoding or a "
    "SentencePieceProcessor"
)


def is_foreign(thing: object) -> bool:
    return not _READERS.keys().isdisjoint(_ancestry(thing))


def as_encoder(thing: object) -> Encoder:
    if isinstance(thing, Encoder):
        return thing
    for kind in _ancestry(thing):
        if kind in _READERS:
            with collector_paused():
                return _READERS[kind](thing)
    raise InputError(
        f'{thing!r:.60} is not a tokenizer. Give one such as run.tokenizer or tv.load("gpt2"), '
        f"or {KINDS}."
    )


def _ancestry(thing: object) -> list[tuple[str, str]]:
    """The library and name of the thing's class, and of each class that it inherits from."""
    return [(kind.__module__.partition(".")[0], kind.__name__) for kind in type(thing).__mro__]


def _from_transformers(theirs: Any) -> Encoder:
    from tokenviz.formats.huggingface.settings import chat_templates

    if not hasattr(theirs, "backend_tokenizer"):
        raise InputError(
            f"A {type(theirs).__name__} keeps its rules in Python code, which tokenviz can't read. "
            "Give a tokenizer whose is_fast is True, or the name or folder of its files."
        )
    if theirs.split_special_tokens:
        raise _never_matches("split_special_tokens")
    named = theirs.special_tokens_map.items()
    return replace(
        _from_backend(theirs.backend_tokenizer),
        name=theirs.name_or_path or type(theirs).__name__,
        named_tokens={role: text for role, text in named if isinstance(text, str)},
        chat_templates=chat_templates({"chat_template": theirs.chat_template}),
    )


def _from_tokenizers(theirs: Any) -> Encoder:
    if theirs.encode_special_tokens:
        raise _never_matches("encode_special_tokens")
    ours = replace(_from_backend(theirs), name="tokenizers.Tokenizer")
    if theirs.padding or theirs.truncation:
        note = "This tokenizer pads or truncates its result. tokenviz shows the tokens before that."
        return replace(ours, notes=(*ours.notes, note))
    return ours


def _from_backend(backend: Any) -> Encoder:
    from tokenviz.formats.huggingface import tokenizer_json

    document = json.loads(backend.to_str())
    document["model"]["tokenviz"] = {}  # so that Unigram's scores are not rounded a second time
    return tokenizer_json.read(document)


def _never_matches(setting: str) -> InputError:
    return InputError(
        f"This tokenizer has {setting} turned on. Turn it off, and pass "
        "match_special_tokens=False to encode or explain instead."
    )


def _from_tiktoken(theirs: Any) -> Encoder:
    from tokenviz.formats import ranks
    from tokenviz.formats.checks import in_id_order
    from tokenviz.formats.split_patterns import split_for

    # tiktoken's README reads an encoding through these three attributes; it has no other way.
    rank_of, special, pattern = theirs._mergeable_ranks, theirs._special_tokens, theirs._pat_str
    pieces = in_id_order(list(rank_of.values()), list(map(Piece, rank_of)))
    return replace(ranks.from_ranks(pieces, special, split_for(pattern)), name=theirs.name)


def _from_sentencepiece(theirs: Any) -> Encoder:
    from tokenviz.formats import sentencepiece_model

    if not (data := theirs.serialized_model_proto()):
        raise InputError("This SentencePieceProcessor has no model. Give it a model_file first.")
    around = theirs.encode("", out_type=int)  # what its add_bos and add_eos put around a text
    before = tuple(token_id for token_id in around if token_id == theirs.bos_id())
    ours = sentencepiece_model.from_proto(sentencepiece_model.parse(data))
    template = Template(before, tuple(around[len(before) :]))
    return replace(ours, name="SentencePieceProcessor", template=template)


# Each reader imports its format late, since training only asks whether it has one of our own.
_READERS = {
    ("transformers", "PreTrainedTokenizerBase"): _from_transformers,
    ("tokenizers", "Tokenizer"): _from_tokenizers,
    ("tokenizers", "BaseTokenizer"): lambda theirs: _from_tokenizers(theirs._tokenizer),
    ("tiktoken", "Encoding"): _from_tiktoken,
    ("sentencepiece", "SentencePieceProcessor"): _from_sentencepiece,
}
