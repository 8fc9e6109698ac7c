"""Copies of a tokenizer with the changes that can happen in deployment, for trying `diff`."""

from dataclasses import replace

from tokenviz.api.read import parse_tokenizer
from tokenviz.api.tokenizer import Tokenizer, as_tokenizer
from tokenviz.core.errors import InputError
from tokenviz.formats.huggingface.export import to_json
from tokenviz.models.bpe import BPE
from tokenviz.text.normalizers import Lowercase


def exported(tokenizer: Tokenizer) -> Tokenizer:
    """Written as a tokenizer.json, and read back."""
    written = to_json(as_tokenizer(tokenizer))
    return replace(parse_tokenizer({"tokenizer.json": written}), name="Its own export")


def with_lowercasing(tokenizer: Tokenizer) -> Tokenizer:
    rules = tokenizer.pipeline.normalizers
    if Lowercase() in rules:
        raise InputError("This tokenizer lowercases already.")
    pipeline = replace(tokenizer.pipeline, normalizers=(Lowercase(), *rules))
    return replace(tokenizer, pipeline=pipeline, name="With lowercasing added", origin=None)


def with_merges_swapped(tokenizer: Tokenizer, ranks: tuple[int, int] | None = None) -> Tokenizer:
    """Two merges trade ranks, counted from 0. By default, the first two that compete."""
    tokenizer = as_tokenizer(tokenizer)
    model = tokenizer.model
    if not isinstance(model, BPE) or len(model.merges) < 2:
        raise InputError("Only a BPE tokenizer with a list of merges has two to swap.")
    pairs = sorted(model.merges, key=model.merges.__getitem__)
    rivals = (
        (i, j)
        for j, (left, right) in enumerate(pairs[:500])
        for i in range(j)
        if pairs[i][1] == left or pairs[i][0] == right
    )
    i, j = ranks or next(rivals, (0, 1))
    if not (0 <= i < len(pairs) and 0 <= j < len(pairs)):
        raise InputError(f"This tokenizer's merges have ranks 0 to {len(pairs) - 1:,}.")
    pairs[i], pairs[j] = pairs[j], pairs[i]
    merges = {pair: (rank, model.merges[pair][1]) for rank, pair in enumerate(pairs)}
    swapped = replace(model, merges=merges)
    return replace(tokenizer, model=swapped, name="With two merges swapped", origin=None)
