"""How often a run's own corpus uses each token."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from tokenviz.api.run import Run
from tokenviz.training.events import Merge

RARE = 3  # a rare token is used at most this many times


class Role(StrEnum):
    COMMON = "common"
    RARE = "rare"
    STEPPING_STONE = "stepping stone"  # a merge made it, and it occurs only inside later merges
    UNUSED = "unused"


class TokenUsage(NamedTuple):
    """How one token is used in the corpus that it was trained on."""

    uses: int
    role: Role
    step: int | None  # of the merge that made it
    grew_into: tuple[int, ...]  # ids
    example: str  # the most common word that uses it, or uses a token that it grew into


def usages(run: Run, step: int | None = None) -> tuple[TokenUsage, ...]:
    """How often each token is used when `run.at(step)` encodes its own corpus, indexed by id."""
    step = run.steps if step is None else step
    tokenizer, words = run.at(step), run.words_at(step)
    counts: Counter[int] = Counter()
    examples: dict[int, str] = {}
    ids_of = tokenizer.model.encode_all(words)
    for word in sorted(words, key=words.__getitem__, reverse=True):
        for token in ids_of[word]:
            counts[token] += words[word]
            examples.setdefault(token, word)

    grew_into: defaultdict[int, list[int]] = defaultdict(list)
    for merge in run.events[:step]:
        if isinstance(merge, Merge):
            for part in {merge.winner.left, merge.winner.right}:
                grew_into[part].append(merge.token)
    for token in sorted(grew_into.keys() - examples.keys(), reverse=True):
        examples[token] = next((examples[i] for i in grew_into[token] if examples.get(i)), "")
    return tuple(
        TokenUsage(
            counts[token],
            _role(counts[token], token in run.made_at and token in grew_into),
            run.made_at.get(token),
            tuple(grew_into.get(token, ())),
            examples.get(token, ""),
        )
        for token in range(tokenizer.vocab_size)
    )


def roles(found: Iterable[TokenUsage]) -> Mapping[Role, int]:
    return Counter(usage.role for usage in found)


def _role(uses: int, was_built_on: bool) -> Role:
    if uses:
        return Role.RARE if uses <= RARE else Role.COMMON
    return Role.STEPPING_STONE if was_built_on else Role.UNUSED
