"""Does the model give the same text the same probability when it is split in another way?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tokenviz.core.display import Displayable
from tokenviz.core.errors import InputError
from tokenviz.core.tokens import Piece, Token
from tokenviz.effects.model import LanguageModel
from tokenviz.explain.notation import parse_split


class SplitWithProbability(NamedTuple):
    pieces: tuple[Piece, ...]
    log_probabilities: tuple[float, ...]  # of each token, given everything before it

    @property
    def total(self) -> float:
        return sum(self.log_probabilities)


@dataclass(frozen=True)
class SplitComparison(Displayable):
    model: str
    context: tuple[Token, ...]
    usual: SplitWithProbability  # the tokenizer's own split
    yours: SplitWithProbability
    letters: (
        SplitWithProbability | None
    )  # None if the vocabulary can't spell the text letter by letter
    crosses_context: bool  # the tokenizer would join the end of the context to this text


def compare_splits(
    model: LanguageModel, context: str, parts: Sequence[str | bytes]
) -> SplitComparison:
    """Score your split of a text beside the tokenizer's own, and beside one token per letter."""
    tokenizer, yours = model.tokenizer, model.ids_of(parts)
    spelled = Piece(b"".join(tokenizer.pieces[token_id].data for token_id in yours))
    if spelled.is_partial:
        raise InputError("When the parts are joined, their bytes don't make whole characters.")
    text, before = spelled.data.decode(), tokenizer.encode(context)
    together = tokenizer.encode(context + text).ids
    crosses_context = together[: len(before)] != before.ids
    usual = tokenizer.encode(text).ids if crosses_context else together[len(before) :]

    scored: dict[tuple[int, ...], SplitWithProbability] = {}

    def score(ids: list[int]) -> SplitWithProbability:
        if tuple(ids) not in scored:
            pieces = tuple(tokenizer.pieces[token_id] for token_id in ids)
            scored[tuple(ids)] = SplitWithProbability(
                pieces, tuple(model.score_ids(before.ids, ids))
            )
        return scored[tuple(ids)]

    letters = _letter_ids(model, text)
    by_letter = score(letters) if letters else None
    return SplitComparison(
        model.name, before.tokens, score(usual), score(yours), by_letter, crosses_context
    )


def read_parts(typed: str) -> tuple[bytes, ...]:
    """A split as a user types it. Only a bar separates parts, because spaces belong to tokens.

    >>> read_parts("·happ|iness"), read_parts(" happiness")
    ((b' happ', b'iness'), (b' happiness',))
    """
    parts = parse_split(typed if "|" in typed else f"{typed}|")
    return tuple(part if isinstance(part, bytes) else part.encode() for part in parts)


def _letter_ids(model: LanguageModel, text: str) -> list[int] | None:
    """One token for each character, or for each byte of a character that has no token."""
    ids = []
    for character in text:
        data = character.encode()
        is_token = model.find(data) is not None
        for part in [data] if is_token else [bytes([byte]) for byte in data]:
            if (token_id := model.find(part)) is None:
                return None
            ids.append(token_id)
    return ids
