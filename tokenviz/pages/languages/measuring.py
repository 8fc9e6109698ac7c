"""Count the tokens once for all users, and in the background if there is much text."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tokenviz.analysis.languages import LanguageComparison, compare
from tokenviz.analysis.languages.counts import cache_counts, count_each, uncounted
from tokenviz.analysis.languages.texts import Texts, unseen
from tokenviz.core.errors import InputError
from tokenviz.core.prose import distinct
from tokenviz.pages.shared.blocks import Block, Problem
from tokenviz.pages.shared.cache import cached, digest_of
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.tokenizers import Picked

_SLOT = "languages"
_QUICK = 1_000_000  # characters to tokenize


def measurable(picked: Sequence[Picked], texts: Texts) -> tuple[dict[str, Picked], list[Block]]:
    """The tokenizers by title, without any that was trained on the whole text, and why."""
    by_title: dict[str, Picked] = {}
    problems: list[Block] = []
    for title, one in zip(distinct([one.title for one in picked]), picked, strict=True):
        try:
            _fair_texts({title: one}, texts)
            by_title[title] = one
        except InputError as error:
            problems.append(Problem(str(error)))
    return by_title, problems


def comparison_of(
    by_title: Mapping[str, Picked], texts: Texts, reference: str, host: Host
) -> LanguageComparison:
    fair = _fair_texts(by_title, texts)
    _count_long_text(by_title, fair, host)
    return cached(
        ("comparison", _digest(by_title, texts), reference),
        lambda: compare(
            {title: one.tokenizer for title, one in by_title.items()}, texts, reference
        ),
    )


def _fair_texts(by_title: Mapping[str, Picked], texts: Texts) -> Texts:
    return cached(
        ("unseen texts", _digest(by_title, texts)),
        lambda: unseen(texts, {title: one.tokenizer for title, one in by_title.items()}),
    )


def _count_long_text(by_title: Mapping[str, Picked], texts: Texts, host: Host) -> None:
    tokenizers = [one.tokenizer for one in by_title.values()]
    work = uncounted(tokenizers, texts)
    if sum(sum(map(len, texts.passages[language])) for _, language in work) > _QUICK:
        digest = digest_of(_digest(by_title, texts), work)
        # Copies, since another user's encoding may change a word cache while it is being sent.
        sent = [replace(tokenizer, origin=None) for tokenizer in tokenizers]
        found = host.work(_SLOT, digest, "Counting", count_each, sent, texts, work, quick=False)
        for (index, language), counts in zip(work, found, strict=True):
            cache_counts(tokenizers[index], texts, language, counts)
    host.forget(_SLOT)


def _digest(by_title: Mapping[str, Picked], texts: Texts) -> str:
    tokenizers = [(title, one.digest) for title, one in by_title.items()]
    return digest_of(tokenizers, texts.digests, texts.notes, texts.is_udhr)
